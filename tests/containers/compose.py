"""Follows the operator's guide with the real Compose, which talks to Podman's Docker API."""

import contextlib
import json
import re
import threading

import httpx
import pytest

from tests.containers import steps
from tests.containers.observing import assert_confined, assert_scraped
from tests.containers.steps import Operator, Site, until
from tests.support.podman import own_podman
from tools import toolchain
from tools.images import IMAGES

pytestmark = pytest.mark.timeout(3600)

# `up --build` needs Docker's own builder and a route out, so the images are built beforehand.
DOCKER = """#!/bin/sh
shift
exec {compose} $(echo "$@" | sed 's/--build/--no-build --pull=never/')
"""


@pytest.fixture
def podman():
    with own_podman() as podman, docker_api(podman), health_checks(podman):
        yield podman
        for container in podman("ps", "--all", "--format={{.Names}}").split():
            print(f"--- {container}", flush=True)
            podman.start("logs", "--tail=30", container, log=podman.folder / container).wait()
            print((podman.folder / container).read_text())


@pytest.fixture
def operator(podman, tmp_path):
    (folder := tmp_path / "operator").mkdir()
    operator = Operator(folder, DOCKER_HOST=f"unix://{podman.folder}/api")
    (folder / "docker").write_text(DOCKER.format(compose=toolchain.which("docker-compose")))
    (folder / "docker").chmod(0o755)
    operator.variables["PATH"] = f"{folder}:{operator.variables['PATH']}"
    operator.follow("STORAGE_PASSWORD=")
    operator.folder /= "deploy"
    return operator


def test_a_ladder_builds_plays_and_keeps_its_data(operator, podman, leitai):
    site, password = start(operator, podman)
    season = steps.leave_one_quiet_season(site)
    assert "made by the build" in steps.upload_and_play(site, season)
    steps.try_every_language(site, season, leitai)
    assert_scraped(ask_prometheus, 6)

    played = site("GET", "matches", params={"season_id": season.partition("/")[2]})["matches"]
    operator.run("docker compose down")
    operator.follow("docker compose up")
    site = Site("http://127.0.0.1:7400", password)
    assert site("GET", f"matches/{played[-1]['id']}")["match"]["id"] == played[-1]["id"]
    assert "made by the build" in steps.upload_and_play(site, season, entry="again")


def test_a_metered_ladder_plays_under_the_default_profiles(operator, podman):
    operator.follow("compose.metered.yaml")
    site, _ = start(operator, podman)
    season = steps.leave_one_quiet_season(site)
    assert "hello" in steps.upload_and_play(site, season, steps.METERED_BOT)
    assert "Seccomp:\t2" in podman("exec", "leitai-runner-1", "cat", "/proc/1/status")
    assert_scraped(ask_prometheus, 6)


def start(operator, podman):
    """Gives the site, and the admin's password."""
    services = json.loads(operator.run("docker compose config --format json"))["services"]
    ours = {name: each for name, each in services.items() if "build" in each}
    built = {name: {"image": IMAGES[each["build"]["target"]]} for name, each in ours.items()}
    if "systempaths=unconfined" in ours["runner"]["security_opt"]:
        # Podman ignores Docker's word for it.
        built["runner"]["security_opt"] = ["unmask=ALL"]
    (operator.folder / "built.yaml").write_text(json.dumps({"services": built}))
    files = operator.run('. ./.env; printf %s "${COMPOSE_FILE:-compose.yaml}"')
    operator.variables["COMPOSE_FILE"] = f"{files}:built.yaml"
    operator.follow("docker compose up")
    for name, service in ours.items():
        if service["command"][0] == "serve":
            assert_confined(podman, f"leitai-{name}-1", service.get("mem_limit"))
    password = re.search(r"password\W+(\S+)", operator.follow("docker compose logs"))[1]
    return Site("http://127.0.0.1:7400", password), password


def ask_prometheus(path, **parameters):
    url = f"http://127.0.0.1:9090/api/v1/{path}"
    return httpx.get(url, params=parameters, trust_env=False).raise_for_status().json()["data"]


@contextlib.contextmanager
def docker_api(podman):
    command = ("system", "service", "--time=0", f"unix://{podman.folder}/api")
    with podman.start(*command, log=podman.folder / "log") as service:
        try:
            until((podman.folder / "api").exists)
            yield
        finally:
            service.terminate()


@contextlib.contextmanager
def health_checks(podman):
    """Podman leaves it to systemd to run them, and there may be none."""
    stopping = threading.Event()

    def run():
        while not stopping.wait(3):
            waiting = ("--filter=health=starting", "--filter=health=unhealthy")
            for container in podman("ps", "--quiet", *waiting, check=False).split():
                podman("healthcheck", "run", container, check=False)

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
