"""What an operator and an entrant do with a ladder, however it is deployed."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import httpx

from tests.support.command import ROOT, wait_until
from tests.support.ladder import zipped
from tests.support.languages import LANGUAGES
from tests.support.pages import blocks
from tools import toolchain

NAMESPACE = "whole"
BOTS = f"{NAMESPACE}-bots"
PAGES = [f"docs/operators/{name}.md" for name in ("guide", "kubernetes", "maintenance")]
BOT = {
    "bot.toml": 'build = "python build.py"\nrun = "bot.py"\n',
    "build.py": "open('made.py', 'w').write('WORD = \"made by the build\"')",
    "bot.py": """\
import made
from leitai import Bot

class Mine(Bot):
    def on_tick(self, g):
        print(made.WORD)
""",
}
METERED_BOT = {"bot.py": BOT["bot.py"], "made.py": 'WORD = "hello"'}


class Operator:
    """Runs the commands that the operators' pages print, in a folder with a copy of `deploy`."""

    def __init__(self, folder, **variables):
        subprocess.run(["cp", "-R", ROOT / "deploy", folder], check=True)
        (folder / "deploy/.env").unlink(missing_ok=True)
        programs = (toolchain.which("helm").parent, Path(sys.executable).parent, os.environ["PATH"])
        own = {"PATH": os.pathsep.join(map(str, programs)), "HOME": str(folder)}
        self.folder, self.variables = folder, os.environ | own | variables

    @classmethod
    def of_cluster(cls, cluster, folder, storage, values):
        """`values` are written to values.json. The AWS variables must lead to the storage."""
        folder.mkdir()
        values = values | {"storage": {"endpoint": os.environ["AWS_ENDPOINT_URL"]}}
        (folder / "values.json").write_text(json.dumps(values))
        return cls(
            folder,
            KUBECONFIG=str(cluster.write_kubeconfig(folder / "kubeconfig")),
            NAMESPACE=NAMESPACE,
            REGISTRY="localhost",
            DATABASE=storage.database_url,
            BLOBS=storage.blobs_url,
        )

    def follow(self, words, more=""):
        """The block that has those words, with `more` added to its last command."""
        [block] = [each for page in PAGES for each in blocks(page, "sh") if words in each]
        return self.run(f"{block.strip()} {more}")

    def run(self, script):
        options = {"cwd": self.folder, "env": self.variables, "text": True}
        done = subprocess.run(["sh", "-ec", script], capture_output=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


class Site:
    """A ladder's JSON API, as its admin uses it."""

    def __init__(self, url, password):
        self._url, self._headers = f"{url}/api/v1", {}
        answer = self("POST", "session", json={"name": "admin", "password": password})
        self._headers = {"Authorization": f"Bearer {answer['session']}"}

    def __call__(self, method, path, **given):
        always = {"headers": self._headers, "trust_env": False, "timeout": 120}
        response = httpx.request(method, f"{self._url}/{path}", **always, **given)
        assert response.is_success, response.text
        return response.json() if "json" in response.headers["content-type"] else response.text


def until(condition, seconds=600):
    """It asks seldom, since each question takes time from some twenty processes."""
    wait_until(lambda: condition() or time.sleep(1), seconds)


def leave_one_quiet_season(site):
    """With one entry, it has no pairings."""
    seasons = {each["game"]: f"seasons/{each['id']}" for each in site("GET", "seasons")["seasons"]}
    for game in ("chess", "skirmish"):
        site("POST", f"{seasons[game]}/move", json={"state": "closed"})
    quick = {"max_turns": 5, "turn_ms": 60_000, "startup_ms": 120_000}
    site("PATCH", seasons["ants"], json={"settings": quick})
    for row in site("GET", f"{seasons['ants']}/standings")["standings"][1:]:
        site("PATCH", f"entries/{row['entry_id']}", json={"retired": True})
    return seasons["ants"]


def upload(site, season, files, entry, seconds=600):
    """Gives the version, once it is active or rejected."""
    given = {"params": {"file_name": "bot.zip", "entry": entry}, "content": zipped(files)}
    version = site("POST", f"{season}/versions", **given)["version"]

    def is_judged():
        version.update(site("GET", f"versions/{version['id']}")["version"])
        return version["state"] in ("active", "rejected")

    until(is_judged, seconds)
    return version


def upload_and_play(site, season, files=BOT, entry="mine", seconds=600):
    """Waits until the bot is rated, and retires it. Gives its log of its trial match."""
    version = upload(site, season, files, entry, seconds)
    assert version["state"] == "active", version
    path = f"matches/{version['trial_match_id']}"
    match = site("GET", path)["match"]
    assert (match["state"], match["turns"]) == ("played", 5)

    def is_rated():
        rows = site("GET", f"{season}/standings")["standings"]
        return any(row["entry_id"] == version["entry_id"] and row["games"] for row in rows)

    until(is_rated, seconds)
    site("PATCH", f"entries/{version['entry_id']}", json={"retired": True})
    seat = [each["entry_id"] for each in match["seats"]].index(version["entry_id"])
    return site("GET", f"{path}/logs/{seat}")


def try_every_language(site, season, leitai):
    """Each new bot is built, admitted and tried in a match, and then retired."""
    for language in LANGUAGES:
        folder = leitai.folder / "starters" / language
        leitai("new", "bot", "ants", folder, "--language", language)
        paths = [path for path in folder.rglob("*") if path.is_file()]
        files = {str(path.relative_to(folder)): path.read_text() for path in paths}
        version = upload(site, season, files, language)
        assert version["state"] == "active", version
        site("PATCH", f"entries/{version['entry_id']}", json={"retired": True})
