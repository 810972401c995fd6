"""The GitHub workflows, as far as they can be checked away from GitHub."""

import re

import pytest
import yaml

from tests.support.command import ROOT
from tools import toolchain

FOLDER = ROOT / ".github/workflows"
WORKFLOWS = {path.stem: yaml.safe_load(path.read_text()) for path in FOLDER.iterdir()}


@pytest.mark.slow
def test_actionlint_finds_nothing():
    assert toolchain.run("actionlint", *FOLDER.iterdir(), cwd=ROOT) == ""


def test_they_try_the_oldest_and_the_newest_pythons_that_set_up_serves():
    served = re.findall(r"(?:old|new)est=(1\d)", (ROOT / "scripts/setup").read_text())
    tried = WORKFLOWS["test"]["jobs"]["quick"]["strategy"]["matrix"]["python"]
    assert set(tried) == {f"3.{minor}" for minor in served}


def test_only_the_jobs_that_publish_may_write():
    writes = {
        (name, scope)
        for workflow in WORKFLOWS.values()
        for name, job in workflow["jobs"].items()
        for scope, access in job.get("permissions", workflow["permissions"]).items()
        if access == "write"
    }
    assert writes == {("images", "packages"), ("package", "id-token")}
