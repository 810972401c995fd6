"""A newcomer who has only the site's pages gets to a match at home and an active entry."""

import html
import io
import os
import pty
import re
import shlex
import subprocess
import sys
import sysconfig
import termios
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import httpx
import pytest

from leitai_cli.serve.downloads.wheel import write_wheel
from tests.services.web.visiting import DUEL
from tests.support.command import PATIENT, Leitai, new_home, wait_until
from tests.support.site import PASSWORD, QUICK, api, kept_token, log_in, serving

pytestmark = pytest.mark.slow


def open_a_season_of_duel(organiser):
    log_in(organiser, organiser.site, "--name", "admin", "--password-stdin", "--no-games")
    for bundled in organiser.json("admin", "season", "list"):
        organiser("admin", "season", "close", bundled["id"], "--yes")
    organiser("admin", "site", "set", "sign_up=open")
    organiser("cartridge", "sign", organiser.folder / DUEL.name)
    organiser("admin", "game", "add", organiser.folder / DUEL.name)
    organiser("admin", "season", "create", "duel", *QUICK)
    # Or their matches would keep the runner busy.
    token = kept_token(organiser, organiser.site)
    for anchor in organiser.json("admin", "season", "standings", "duel"):
        api(organiser, "PATCH", f"/entries/{anchor['entry_id']}", token, retired=True)
    organiser("admin", "season", "open", "duel")


def read_start_page(site):
    """Return the lines of its steps, and its links."""
    page = httpx.get(f"{site}/start", trust_env=False).raise_for_status().text
    steps = page.partition('id="steps"')[2].partition("</ol>")[0]
    blocks = re.findall(r"<pre[^>]*><code>(.*?)</code>", steps, re.DOTALL)
    return html.unescape("\n".join(blocks)).splitlines(), re.findall(r'href="(.*?)"', page)


class Terminal:
    """A shell with a home folder of its own, and nothing of this checkout on its path."""

    def __init__(self, folder):
        self.folder, self.prelude = folder, ""
        (folder / "bin").mkdir(parents=True)
        (folder / "bin/python3").symlink_to(Path(sys.executable).resolve())
        self.variables = {
            "HOME": str(folder),
            "PATH": f"{folder}/bin:/usr/bin:/bin",
            "LEITAI_HOME": new_home(folder / "home"),
            "PIP_NO_INDEX": "1",
            "PIP_COMPILE": "false",
        }

    def run(self, line, *, logging_in_as=None):
        ours, theirs = pty.openpty()
        with subprocess.Popen(
            ["sh", "-ec", f"{self.prelude}\n{line}"],
            cwd=self.folder,
            env=self.variables,
            stdin=theirs,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        ) as shell:
            if logging_in_as:
                os.write(ours, f"{logging_in_as}\n".encode())
                wait_until(lambda: shell.poll() or not termios.tcgetattr(theirs)[3] & termios.ECHO)
                os.write(ours, f"{PASSWORD}\n".encode())
            output = shell.communicate()[0]
        os.close(ours)
        os.close(theirs)
        assert shell.returncode == 0, f"{line}\n{output}"
        return output


def prepare_the_venv(folder):
    """Lend it this run's dependencies, to save a download, and give it an older Leitai."""
    [packages] = folder.glob("*/lib/python*/site-packages")
    (packages / "lent.pth").write_text(sysconfig.get_path("purelib"))
    older = write_wheel({"leitai_cli/older.py": b""}, distribution("leitai"))[1]
    zipfile.ZipFile(io.BytesIO(older)).extractall(packages)
    return packages


def test_the_start_page_leads_to_a_match_at_home_and_an_active_entry(tmp_path):
    (tmp_path / DUEL.name).write_bytes(DUEL.read_bytes())
    with serving(tmp_path) as organiser:
        open_a_season_of_duel(organiser)
        api(organiser, "POST", "/accounts", name="newcomer", password=PASSWORD)
        lines, links = read_start_page(organiser.site)
        make_venv, activate, install, login, new_bot, play, submit = lines

        terminal = Terminal(tmp_path / "a newcomer")
        terminal.run(make_venv)
        packages = prepare_the_venv(terminal.folder)
        terminal.prelude = activate
        terminal.run(install)
        assert not (packages / "leitai_cli/older.py").exists()
        where = terminal.run("python -c 'import leitai_cli; print(leitai_cli.__file__)'")
        assert Path(where.strip()).is_relative_to(packages)

        assert "Fetched duel" in terminal.run(login, logging_in_as="newcomer")
        terminal.run(new_bot)
        terminal.run(f"{play} {shlex.join(map(str, PATIENT))}")
        assert "is active" in terminal.run(submit)

        [starter] = (link for link in links if link.endswith("/starters/python"))
        zipped = httpx.get(organiser.site + starter, trust_env=False).raise_for_status()
        (tmp_path / "starter.zip").write_bytes(zipped.content)
        assert "is active" in organiser("submit", "duel", "starter.zip").stdout

    [replay] = (terminal.folder / "replays").iterdir()
    offline = Leitai(terminal.folder, [packages.parents[2] / "bin/leitai"], **terminal.variables)
    verdict = offline.json("verify", replay)
    assert (verdict["ok"], verdict["game"]) == (True, "duel")
    assert verdict["ticks"] > 0
