"""What a user is told when bubblewrap cannot create a sandbox."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from leitai_cli.serve.downloads.package_files import checkout_files
from leitai_core.errors import LeitaiError
from leitai_runner.sandbox.sandbox import Sandbox
from tests.support.command import ROOT


@pytest.fixture
def refusal(sandbox, tmp_path, monkeypatch):
    """Gives the error of a bubblewrap that fails, under this value of Ubuntu's kernel setting."""
    (tmp_path / "bwrap").symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("leitai_runner.sandbox.sandbox._APPARMOR_RESTRICTION", tmp_path / "setting")

    async def under(setting):
        if setting:
            (tmp_path / "setting").write_text(f"{setting}\n")
        with pytest.raises(LeitaiError, match="CANNOT_ISOLATE") as caught:
            await Sandbox(sandbox.runtimes, []).self_test()
        return caught.value.message

    return under


async def test_where_apparmor_denies_namespaces_the_error_installs_a_shipped_profile(refusal):
    message = await refusal("1")
    command = shlex.split(re.search("`(sudo install .*?)`", message)[1])
    source, target = map(Path, command[4:6])
    assert source in checkout_files(ROOT).values()
    assert command[6:] == ["&&", "sudo", "apparmor_parser", "--replace", str(target)]
    [name] = re.findall(r"(?m)^profile (\S+) .*\{\n  userns,$", source.read_text())
    assert f"APPARMOR_PROFILE={name}." in message
    assert "does not cover" in message


@pytest.mark.parametrize("setting", ["0", None])
async def test_elsewhere_the_error_lists_the_requirements(refusal, setting):
    message = await refusal(setting)
    assert "apt-get install bubblewrap" in message
    assert "AppArmor" not in message
