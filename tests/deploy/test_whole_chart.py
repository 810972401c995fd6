"""Follows the operations page, on the test cluster, with the Dockerfile's own install."""

import contextlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.deploy.chart import COMPONENT, SERVICES
from tests.deploy.install import install
from tests.support import kubelet_images
from tests.support.command import ROOT, wait_until
from tests.support.kubelet import Kubelet
from tests.support.ladder import zipped
from tests.support.pages import blocks
from tools import toolchain

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]
NAMESPACE = "whole"
BOT = {
    "bot.toml": 'build = "python build.py"\nrun = "bot.py"\n',
    "build.py": "open('made.py', 'w').write('WORD = \"built in a pod\"')",
    "bot.py": """\
import made
from leitai import Bot

class Mine(Bot):
    def on_tick(self, g):
        print(made.WORD)
""",
}


class Operator:
    """Runs the page's own commands."""

    def __init__(self, cluster, folder, storage):
        folder.mkdir()
        (folder / "deploy").symlink_to(ROOT / "deploy")
        values = {
            "storage": {"endpoint": os.environ["AWS_ENDPOINT_URL"]},
            "tls": {"secretName": "leitai-tls"},
            "bots": {"podsPerRunner": 2},
        }
        (folder / "values.json").write_text(json.dumps(values))
        programs = (toolchain.which("helm").parent, Path(sys.executable).parent, os.environ["PATH"])
        self._folder = folder
        self._variables = os.environ | {
            "PATH": os.pathsep.join(map(str, programs)),
            "HOME": str(folder),
            "KUBECONFIG": str(cluster.write_kubeconfig(folder / "kubeconfig")),
            "NAMESPACE": NAMESPACE,
            "REGISTRY": "images.example",
            "DATABASE": storage.database_url,
            "BLOBS": storage.blobs_url,
        }

    def follow(self, words, more=""):
        [block] = [each for each in blocks("docs/operations.md", "sh") if words in each]
        return self.run(f"{block.strip()} {more}")

    def run(self, script):
        options = {"cwd": self._folder, "env": self._variables, "text": True}
        done = subprocess.run(["sh", "-ec", script], capture_output=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


class Site:
    def __init__(self, pod):
        self._url, self._headers = f"http://{pod.address}:7400/api/v1", {}

    def __call__(self, method, path, **given):
        url = f"{self._url}/{path}"
        response = httpx.request(
            method, url, headers=self._headers, trust_env=False, timeout=120, **given
        )
        assert response.is_success, response.text
        return response

    def sign_in(self, password):
        answer = self("POST", "session", json={"name": "admin", "password": password}).json()
        self._headers = {"Authorization": f"Bearer {answer['session']}"}


@contextlib.contextmanager
def logs_on_failure(node):
    try:
        yield
    except BaseException:
        print(node.logs())
        raise


def test_a_ladder_is_installed_plays_an_upload_and_is_removed(cluster, hosted_storage, tmp_path):
    images = kubelet_images.images(install(tmp_path / "image"))
    operator = Operator(cluster, tmp_path / "operator", hosted_storage)
    namespaces = [NAMESPACE, f"{NAMESPACE}-bots"]
    with Kubelet(cluster, tmp_path / "node", namespaces, images) as node, logs_on_failure(node):
        operator.follow("create secret generic leitai ")
        operator.follow("create secret generic leitai-tls")
        notes = operator.follow("helm install", "--values values.json --timeout 10m")
        wait_until(lambda: all(len(ready(node, name)) == 2 for name in SERVICES), 600)

        site = Site(node.running("web")[0])
        site.sign_in(operator.run(re.search(r"kubectl .*admin-password.*", notes)[0]))
        log = upload_and_play(site)
        assert "built in a pod" in log
        kinds = {pod.manifest["metadata"]["labels"][COMPONENT] for pod in node.pods}
        assert kinds == SERVICES | {"migrate", "bot-build", "bot-admit", "bot-match"}

        ladder = node.running("ladder")[0]
        code, said = ladder.run_beside(["leitai", "cartridge", "status"])
        assert (code, said.count(" active")) == (0, 2), said
        code, said = ladder.run_beside(["leitai", "cartridge", "status"], LEITAI_SERVICE_TLS="")
        assert code, "the registry answered without TLS"

        # The runners remove their own pods. Only then is the namespace taken away.
        operator.run(f"kubectl -n {NAMESPACE} scale deploy/leitai-runner --replicas 0")
        wait_until(lambda: not node.running("runner"), 600)
        wait_until(lambda: not cluster.pods(namespaces[1]))
        operator.run(f"helm uninstall leitai -n {NAMESPACE}")
        wait_until(lambda: not cluster.pods(NAMESPACE), 600)
        served = [pod for pod in node.pods if pod.namespace == NAMESPACE]
        assert {pod.process.exit_code() for pod in served} == {0}


def ready(node, component):
    return [pod for pod in node.running(component) if pod.is_ready]


def upload_and_play(site):
    """Gives the bot's log of its trial match."""
    seasons = {each["game"]: each["id"] for each in site("GET", "seasons").json()["seasons"]}
    quick = {"max_turns": 5, "turn_ms": 60_000, "startup_ms": 120_000}
    site("PATCH", f"seasons/{seasons['ants']}", json={"settings": quick})
    upload = {"params": {"file_name": "bot.zip"}, "content": zipped(BOT)}
    version = site("POST", f"seasons/{seasons['ants']}/versions", **upload).json()["version"]

    def is_judged():
        version.update(site("GET", f"versions/{version['id']}").json()["version"])
        return version["state"] in ("active", "rejected")

    wait_until(is_judged, 600)
    assert version["state"] == "active", version
    path = f"matches/{version['trial_match_id']}"
    match = site("GET", path).json()["match"]
    assert (match["state"], match["turns"]) == ("played", 5)
    [seat] = [n for n, each in enumerate(match["seats"]) if each["entry_id"] == version["entry_id"]]
    return site("GET", f"{path}/logs/{seat}").text
