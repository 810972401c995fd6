"""Follows the operations page, on the test cluster, with the Dockerfile's own install."""

import contextlib
import re
import time

import httpx
import pytest

from tests.deploy.chart import COMPONENT, SERVICES
from tests.deploy.install import install
from tests.deploy.operating import NAMESPACE, Operator
from tests.support import kubelet_images
from tests.support.command import PATIENT, wait_until
from tests.support.kubelet import Kubelet
from tests.support.ladder import zipped

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]
BOTS = f"{NAMESPACE}-bots"
VALUES = {
    "tls": {"secretName": "leitai-tls"},
    "ingress": {"host": "ladder.example"},
    # No DNS keeps an old answer here.
    "minReadySeconds": 0,
    # So that no match begins before the seasons' matches are made short.
    "bots": {"podsPerRunner": 2, "quota": {"pods": 0}},
}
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


def test_a_ladder_is_installed_plays_and_is_removed(cluster, hosted_storage, leitai, tmp_path):
    images = kubelet_images.images(install(tmp_path / "image"))
    operator = Operator(cluster, tmp_path / "operator", hosted_storage, VALUES)
    with (
        Kubelet(cluster, tmp_path / "node", [NAMESPACE, BOTS], images) as node,
        logs_on_failure(node),
        httpx.Client(trust_env=False, timeout=120) as http,
    ):
        operator.follow("create secret generic leitai ")
        operator.follow("create secret generic leitai-tls")
        notes = operator.follow("helm install", "--values values.json --wait=hookOnly")
        until(lambda: are_ready(node, SERVICES - {"runner"}))

        site = Site(http, node.running("web")[0])
        site.sign_in(operator.run(re.search(r"kubectl .*admin-password.*", notes)[0]))
        season = leave_one_quiet_season(site)
        operator.follow("helm upgrade", "--set bots.quota.pods=8")
        until(lambda: are_ready(node, SERVICES))
        calls_need_tls(node)
        play_through_the_doors(node, leitai)
        assert "built in a pod" in upload_and_play(site, season)
        kinds = {pod.manifest["metadata"]["labels"][COMPONENT] for pod in node.pods}
        assert kinds == SERVICES | {"migrate", "bot-build", "bot-admit", "bot-match"}

        # Runners remove their own pods, so the namespace is empty before it is taken away.
        operator.run(f"kubectl -n {NAMESPACE} scale deploy/leitai-runner --replicas 0")
        until(lambda: not node.running("runner") and not cluster.pods(BOTS))
        operator.run(f"helm uninstall leitai -n {NAMESPACE}")
        until(lambda: not cluster.pods(NAMESPACE))
        assert {pod.process.exit_code() for pod in node.pods if pod.namespace == NAMESPACE} == {0}


@contextlib.contextmanager
def logs_on_failure(node):
    try:
        yield
    except BaseException:
        print(node.logs())
        raise


def until(condition):
    """It asks seldom, since each question takes time from some twenty processes."""
    wait_until(lambda: condition() or time.sleep(0.5), 600)


def are_ready(node, services):
    return all([pod.is_ready for pod in node.running(name)] == [True, True] for name in services)


class Site:
    def __init__(self, http, pod):
        self._http = http
        http.base_url = f"http://{pod.address}:7400/api/v1"

    def __call__(self, method, path, **given):
        response = self._http.request(method, path, **given)
        assert response.is_success, response.text
        return response.json() if "json" in response.headers["content-type"] else response.text

    def sign_in(self, password):
        answer = self("POST", "session", json={"name": "admin", "password": password})
        self._http.headers["Authorization"] = f"Bearer {answer['session']}"


def leave_one_quiet_season(site):
    """With one entry, it has no pairings."""
    seasons = {each["game"]: f"seasons/{each['id']}" for each in site("GET", "seasons")["seasons"]}
    site("POST", f"{seasons['skirmish']}/move", json={"state": "closed"})
    quick = {"max_turns": 5, "turn_ms": 60_000, "startup_ms": 120_000}
    site("PATCH", seasons["ants"], json={"settings": quick})
    for row in site("GET", f"{seasons['ants']}/standings")["standings"][1:]:
        site("PATCH", f"entries/{row['entry_id']}", json={"retired": True})
    return seasons["ants"]


def calls_need_tls(node):
    ladder, status = node.running("ladder")[0], ["leitai", "cartridge", "status"]
    code, said = ladder.run_beside(status)
    assert (code, said.count(" active")) == (0, 2), said
    assert "cannot be reached" in ladder.run_beside(status, LEITAI_SERVICE_TLS="")[1]


def upload_and_play(site, season):
    """Gives the bot's log of its trial match."""
    upload = {"params": {"file_name": "bot.zip"}, "content": zipped(BOT)}
    version = site("POST", f"{season}/versions", **upload)["version"]

    def is_judged():
        version.update(site("GET", f"versions/{version['id']}")["version"])
        return version["state"] in ("active", "rejected")

    until(is_judged)
    assert version["state"] == "active", version
    path = f"matches/{version['trial_match_id']}"
    match = site("GET", path)["match"]
    assert (match["state"], match["turns"]) == ("played", 5)
    seat = [each["entry_id"] for each in match["seats"]].index(version["entry_id"])
    return site("GET", f"{path}/logs/{seat}")


def play_through_the_doors(node, leitai):
    """There is no ingress controller here, so each player dials one of the door's pods."""
    command = f"leitai play ants remote remote --referee leitai-referee.{NAMESPACE}.svc:7430"
    command += " --max-turns 5 --replay /tmp/remote.json"
    play = node.running("runner")[0].start_beside([*command.split(), *map(str, PATIENT)])

    def tickets():
        assert play.exit_code() is None, play.log.read_text()
        return re.findall(r"wss://ladder\.example/seat/(\S+)\n", play.log.read_text())

    until(lambda: len(tickets()) == 2)
    seats = zip(node.running("door"), tickets(), strict=True)
    players = [
        leitai.start("join", "ants", "idle", "--address", f"{door.address}:7440", "--ticket", each)
        for door, each in seats
    ]
    for player in players:
        said = player.communicate()
        assert player.returncode == 0, said
    assert play.exit_code(None) == 0, play.log.read_text()
