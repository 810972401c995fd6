"""Outside engines under services that are processes: what a host may run, and losing a host."""

import json
import signal

import httpx
import pytest

from leitai_cli.serve.outside_engines import engine_names
from leitai_common.rpc.client import Peer
from leitai_common.rpc.registry_client import RegistryClient
from leitai_core.game.release import Release
from leitai_core.local import home
from tests.support.command import PATIENT, new_home, wait_until
from tests.support.saleroom import GAME, add_saleroom, engine_processes

pytestmark = pytest.mark.slow
TOKEN = "t"


@pytest.fixture
def saleroom(leitai):
    leitai.variables |= {"LEITAI_HOME": new_home(leitai.folder / "home"), "LEITAI_TOKEN": TOKEN}
    leitai.variables["LEITAI_REGISTRY"] = leitai.serve("registry").addresses["control"]
    adapter = add_saleroom(leitai.folder)
    leitai("cartridge", "publish", GAME)
    return adapter


def metrics_of(service):
    return httpx.get(service.addresses["metrics"], trust_env=False, verify=False).text


def refusal(leitai, host):
    listed = leitai.json("cartridge", "status", "--cartridge-host", host.addresses["control"])
    [quarantine] = [it["quarantine"] for it in listed if it["active"]]
    return quarantine and quarantine["code"]


def test_a_variable_may_hold_names_with_spaces_in_their_brackets():
    assert engine_names(f"Tanks {GAME} tanks".split()) == ["tanks", GAME]


async def test_a_host_runs_only_the_engines_that_it_is_given(leitai, saleroom, monkeypatch):
    monkeypatch.setenv("LEITAI_HOME", leitai.variables["LEITAI_HOME"])
    [stored] = (leitai.folder / "home/outside").iterdir()
    # A signed release that brings an adapter of its own, under the name of one in games.toml.
    files = Release.read(stored).files | {
        "engine.toml": b'command = ["touch", "%s"]' % bytes(leitai.folder / "ran"),
    }
    release, key = Release(files), home.key("publisher")
    async with Peer("registry", leitai.variables["LEITAI_REGISTRY"], TOKEN) as peer:
        await RegistryClient(peer).publish(release, release.sign(key))
        await RegistryClient(peer).activate(release.digest)
    (saleroom / "started").unlink()

    bare = leitai.serve("cartridge-host")
    assert 'label="step",outcome="ENGINE_HUNG"} 0.0' in metrics_of(bare)
    assert refusal(leitai, bare) == "ENGINE_NOT_CONFIGURED"
    assert 'outcome="ENGINE_NOT_CONFIGURED"} 1.0' in metrics_of(bare)
    assert not (saleroom / "started").exists()

    host = leitai.serve("cartridge-host", "--engine", "9lots", "--preload", GAME)
    assert refusal(leitai, host) is None
    (saleroom / "version").write_text("auction 2")
    assert refusal(leitai, host) == "ENGINE_DIFFERS"
    assert not (leitai.folder / "ran").exists()

    def refused_start(*flags, **variables):
        process = leitai.start("serve", "cartridge-host", "--port", 0, *flags, **variables)
        said = process.communicate(timeout=120)[1]
        assert process.returncode != 0
        return said

    assert "`--engine 9lots`" in refused_start("--preload", GAME)
    (saleroom / "fault").write_text("missing")
    assert "Install the saleroom" in refused_start(LEITAI_ENGINE="9lots")
    assert "Choose from: 0ad, 9lots" in leitai("serve", "--engine", "ants", code=2).stderr


@pytest.mark.heavy
def test_publishing_on_each_start_follows_the_installed_engine(leitai, saleroom):
    def start():
        done = leitai("cartridge", "publish", "--bundled", "--json", LEITAI_ENGINE=f"9lots {GAME}")
        [active] = [it for it in json.loads(done.stdout) if it["game"].startswith("9lots")]
        return active["release_digest"], done.stderr

    first, said = start()
    assert said == ""
    (saleroom / "rules.md").write_text("Other words.")
    active, said = start()
    assert (active, f'leitai cartridge activate "{GAME}"' in said) == (first, True)
    (saleroom / "version").write_text("auction 2")
    second, said = start()
    assert (second != first, f'leitai admin season create "{GAME}"' in said) == (True, True)
    assert start() == (second, "")
    assert leitai.json("cartridge", "rollback", GAME)["release_digest"] == first
    assert start()[0] == second


def start_match(leitai, saleroom, fault, *flags):
    """Start a match through two hosts. Gives its process, and the host that has its engine."""
    hosts = [leitai.serve("cartridge-host", "--engine", "9lots", *flags) for _ in range(2)]
    both = "ipv4:" + ",".join(host.addresses["control"] for host in hosts)
    referee = leitai.serve("referee", "--cartridge-host", both).addresses["control"]
    (saleroom / "fault").write_text(fault)
    playing = leitai.start("play", GAME, *["random"] * 2, *PATIENT, "--referee", referee, "--json")
    wait_until((saleroom / "failing").exists)
    [host] = [each for each in hosts if "host_streams 1.0" in metrics_of(each)]
    return playing, host


@pytest.mark.heavy
def test_a_long_match_stays_on_its_host_even_while_that_drains(leitai, saleroom):
    playing, host = start_match(leitai, saleroom, "slow")
    host.terminate()
    report, said = playing.communicate()
    assert playing.returncode == 0, said
    assert leitai.replay(json.loads(report))["turns"] == 5
    assert host.wait(120) == 0
    wait_until(lambda: not engine_processes(saleroom))


@pytest.mark.heavy
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=["killed", "out of time"])
def test_a_match_is_void_with_its_host_and_leaves_no_process(leitai, saleroom, how):
    playing, host = start_match(leitai, saleroom, "hang", "--drain-seconds", 1)
    assert len(engine_processes(saleroom)) > 1
    host.send_signal(how)
    said = playing.communicate()[1]
    assert ("ENGINE_DIED" in said, "host that ran the engine was lost" in said) == (True, True)
    host.wait(120)
    wait_until(lambda: not engine_processes(saleroom))
