"""The three services as processes of their own."""

import json
import signal
import socket
import time
import urllib.request

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from tests.support import releases
from tests.support.command import PATIENT, the_match, wait_until
from tests.support.services import start_services

# Says that it has been asked on tick 2, and answers only once it is told to.
WAITS = """
    if g.tick == 2:
        pathlib.Path("asked").touch()
        while not pathlib.Path("go").exists():
            time.sleep(0.01)
    g.act([g.random.choice("NESW")])
"""


@pytest.fixture
def services(leitai):
    leitai.variables["LEITAI_FAILOVER_SECONDS"] = "1"
    return start_services(leitai, "ants")


def start_waiting_match(leitai, *options):
    bot = leitai.bot("waits.py", WAITS)
    playing = leitai.start("play", "ants", bot, "idle", "--max-turns", 6, "--seed", 1, *options)
    wait_until((leitai.folder / "asked").exists)
    return playing


def test_the_services_apart_play_the_same_match_as_in_one_process(leitai, services):
    match = ("play", "ants", "greedy", "random", "--seed", 9, "--max-turns", 60, *PATIENT)
    apart = leitai.json(*match, *services.remote)
    assert the_match(leitai.replay(apart)) == the_match(leitai.replay(leitai.json(*match)))
    assert leitai.json("verify", apart["replay"])["trusted"]

    for service, name, metric in [
        (services.registry, "Registry", 'leitai_registry_publishes_total{outcome="stored"} 1.0'),
        (
            services.host,
            "CartridgeHost",
            f'leitai_host_calls_total{{label="step",outcome="OK"}} {apart["turns"]}.0',
        ),
        (services.referee, "Referee", 'leitai_referee_matches_total{outcome="ended"} 1.0'),
    ]:
        assert all("127.0.0.1:" in address for address in service.addresses.values())
        with urllib.request.urlopen(service.addresses["metrics"]) as page:
            assert metric in page.read().decode()
        with grpc.insecure_channel(service.addresses["control"]) as channel:
            full_name = f"leitai.v1.{name}Service"
            assert full_name in ProtoReflectionDescriptorDatabase(channel).get_services()
            for asked in ("", full_name):
                health = health_pb2_grpc.HealthStub(channel).Check(
                    health_pb2.HealthCheckRequest(service=asked)
                )
                assert health.status == health.SERVING

    for service in (services.referee, services.host, services.registry):
        service.terminate()
        assert service.wait() == 0
    assert not any("Traceback" in log.read_text() for log in leitai.folder.glob("*.log"))


def test_a_wrong_address_or_token_is_named(leitai, services):
    assert (
        "TOKEN_REFUSED" in leitai("play", "ants", *services.remote, "--token", "x", code=2).stderr
    )
    for wrong in (services.referee.addresses["bots"], services.host.addresses["control"]):
        assert "WRONG_SERVICE" in leitai("play", "ants", "--referee", wrong, code=2).stderr
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        nobody = f"127.0.0.1:{unused.getsockname()[1]}"
        assert "leitai serve referee" in leitai("play", "ants", "--referee", nobody, code=3).stderr
    taken = services.registry.addresses["control"].rpartition(":")[2]
    assert "CANNOT_LISTEN" in leitai("serve", "registry", code=2, LEITAI_PORT=taken).stderr


@pytest.mark.slow
def test_a_referee_that_stalls_past_a_deadline_charges_nobody(leitai, services):
    playing = start_waiting_match(leitai, *services.remote, "--turn-ms", 3000, "--json")
    services.referee.send_signal(signal.SIGSTOP)
    time.sleep(4)
    services.referee.send_signal(signal.SIGCONT)
    time.sleep(0.2)
    (leitai.folder / "go").touch()
    assert [seat["strikes"] for seat in json.loads(playing.communicate()[0])["seats"]] == [0, 0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("victim", "number", "says"),
    [
        ("host", signal.SIGKILL, "void, and nobody's loss. The cartridge host at"),
        ("referee", signal.SIGHUP, "REFEREE_STOPPED"),
        ("referee", signal.SIGKILL, "SERVICE_UNREACHABLE"),
    ],
)
def test_a_fault_of_the_platform_voids_the_match(leitai, services, victim, number, says):
    playing = start_waiting_match(leitai, *services.remote, *PATIENT)
    getattr(services, victim).send_signal(number)
    getattr(services, victim).wait()
    (leitai.folder / "go").touch()
    report, told = playing.communicate()
    assert (playing.returncode, report) == (3, "")
    assert says in told
    assert len(leitai.survivors()) == 2
    assert not list(leitai.folder.glob("replays/*"))


def test_a_release_is_signed_offline_and_published(leitai):
    leitai.variables["LEITAI_HOME"] = str(leitai.folder / "home")
    leitai.variables["LEITAI_REGISTRY"] = leitai.serve("registry").addresses["control"]
    folder = releases.write(leitai.folder / "my game", releases.files())
    assert "NOT_SIGNED" in leitai("cartridge", "publish", folder, code=2).stderr

    key = leitai.json("keys", "make", "author.key")["key"]
    assert "FILE_EXISTS" in leitai("keys", "make", "author.key", code=2).stderr
    assert leitai("keys", "show", "author.key").stdout.strip() == key
    signed = leitai.json("cartridge", "sign", folder, "--key", "author.key")
    assert "SIGNATURE_UNTRUSTED" in leitai("cartridge", "publish", folder, code=2).stderr
    leitai("keys", "trust", key)
    assert leitai.json("keys", "list") == {"publisher": [key], "referee": [], "revoked": []}
    published = leitai.json("cartridge", "publish", folder)
    assert (published["release_digest"], published["keys"]) == (signed["release_digest"], [key])

    (folder / "added.txt").touch()
    assert "SIGNATURE_INVALID" in leitai("cartridge", "publish", folder, code=2).stderr

    nobody = leitai.write("nobody.txt", "")
    host = ("serve", "cartridge-host", "--port", 0, "--trusted-keys", nobody, "--preload", "echo")
    assert "SIGNATURE_UNTRUSTED" in leitai(*host, code=3).stderr
