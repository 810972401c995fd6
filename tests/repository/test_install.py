"""The package as users get it, away from this checkout."""

import os
import re
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from leitai_authoring.game.build.release import differences
from leitai_cli.serve.downloads.package_files import checkout_files
from tests.support.command import PATIENT, ROOT, Leitai
from tests.support.languages import LANGUAGES

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
PIP_SETTINGS = ("-m", "pip", "config", "list")
WRITE_SITE_WHEEL = """
from pathlib import Path
from leitai_cli.serve.downloads.build import read_package
Path("site.whl").write_bytes(read_package().wheel)
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel_files(path):
    with zipfile.ZipFile(path) as wheel:
        return {name: wheel.read(name) for name in wheel.namelist() if ".dist-info/" not in name}


@pytest.fixture(autouse=True)
def compiling_only_what_is_imported(monkeypatch):
    """Or else an install would spend most of its time on modules that nothing here imports."""
    monkeypatch.setenv("PIP_COMPILE", "false")
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


@pytest.fixture
def clone(tmp_path):
    """A repository of the files as they are now, without whatever git ignores."""
    folder = tmp_path / "a clone"
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), listed.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.com")
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Everything"]):
        run(*git, *step, cwd=folder)
    return folder


def plays_and_verifies(tmp_path, program, ants, **variables):
    (tmp_path / "empty").mkdir()
    with Leitai(
        tmp_path / "empty", [program], LEITAI_HOME=str(tmp_path / "home"), **variables
    ) as leitai:
        report = leitai.json("play", "ants", "--max-turns", 20, *PATIENT)
        assert (report["turns"], report["reason"]) == (20, "turn_limit")
        assert leitai.replay(report)["release_digest"] == ants.release.digest
        assert leitai.json("verify", report["replay"])["ok"]
        assert leitai.json("board", "generate", "ants")["players"] == 2
        for language in ("rust", "python"):
            leitai("new", "game", f"in-{language}", "--language", language)
        assert (leitai.folder / "in-rust/kit/wit/plugin.wit").is_file()
        leitai("view", report["replay"], "--html", "match.html")
        for language in LANGUAGES:
            leitai("new", "bot", "ants", language, "--language", language)
        for language in LANGUAGES[1:]:
            assert differences(ROOT / "sdk" / language, leitai.folder / language / "leitai") == []


def site_wheel(python, folder):
    """Return the wheel that a site would hand out, if it ran on that interpreter."""
    run(python, "-c", WRITE_SITE_WHEEL, cwd=folder)
    return (folder / "site.whl").read_bytes()


def test_an_installed_package_plays_with_no_tools_on_the_path(tmp_path, clone, ants):
    # By way of the source distribution, so that it too is shown to be whole.
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, clone)
    [wheel] = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env", symlinks=True)
    python, command = tmp_path / "env/bin/python", tmp_path / "env/bin/leitai"
    run(ROOT / "scripts/install", sys.executable, python, wheel)
    [installer] = tmp_path.glob("env/lib/*/site-packages/leitai-*/INSTALLER")
    # Unless pip has settings that uv would not read, a fall back to pip is a fault.
    if not re.search("index|proxy|client-cert|trusted-host", run(sys.executable, *PIP_SETTINGS)):
        assert installer.read_text().strip() == "uv"
    plays_and_verifies(tmp_path, command, ants, PATH="")

    # A site hands out the same files, whether it runs installed or from the clone.
    from_wheel = site_wheel(python, tmp_path / "empty")
    handed_out = wheel_files(tmp_path / "empty/site.whl")
    assert "leitai_core/data/docs/bot-authors/entering.md" in handed_out
    assert handed_out == wheel_files(wheel)
    assert handed_out == {name: it.read_bytes() for name, it in checkout_files(clone).items()}

    # From git come the same files and metadata. Where pip has an index of its own, it installs.
    repository = f"git+{clone.rename(tmp_path / 'clone').as_uri()}"
    run(sys.executable, "-m", "uv", "pip", "uninstall", "--python", python, "leitai")
    own_index = {"PIP_EXTRA_INDEX_URL": (tmp_path / "empty").as_uri()}
    run(ROOT / "scripts/install", sys.executable, python, repository, env=os.environ | own_index)
    assert installer.read_text().strip() == "pip"
    assert site_wheel(python, tmp_path / "empty") == from_wheel
    [replay] = (tmp_path / "empty/replays").iterdir()
    run(command, "verify", replay, env={"LEITAI_HOME": str(tmp_path / "home")})


def test_the_readmes_first_command_sets_up_a_fresh_clone(tmp_path, clone, ants):
    plays_and_verifies(tmp_path, clone / "scripts/leitai", ants)
    assert run("git", "status", "--porcelain", cwd=clone) == ""
