"""Services with replicas, as processes: failing over, draining, the door, and TLS between them."""

import asyncio
import json
import signal
import subprocess
import sys
import urllib.error
import urllib.request

import grpc
import psutil
import pytest
import trustme
from websockets import InvalidStatus
from websockets.sync.client import connect

from leitai.v1 import referee_pb2 as control
from leitai.v1 import seat_pb2 as pb
from leitai_common.rpc.client import Peer
from leitai_common.rpc.seat_proxy import MAX_PENDING_JOINS
from leitai_common.rpc.tickets import Seal
from leitai_core.errors import LeitaiError
from tests.support import wire
from tests.support.command import PATIENT, ROOT, Leitai, new_home, the_match, wait_until
from tests.support.hosting import Host

TOKEN = "t"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """The variables that lead to a registry with the bundled games, and to a host."""
    folder = tmp_path_factory.mktemp("replicas")
    variables = {"LEITAI_HOME": new_home(folder / "home"), "LEITAI_TOKEN": TOKEN}
    with Leitai(folder, **variables) as leitai:
        variables["LEITAI_REGISTRY"] = leitai.serve("registry").addresses["control"]
        leitai.variables |= variables
        published = leitai.json("cartridge", "publish", "--bundled")
        assert {(each["game"], each["active"]) for each in published} == {
            ("ants", True),
            ("chess", True),
            ("skirmish", True),
        }
        variables["LEITAI_CARTRIDGE_HOST"] = leitai.serve("cartridge-host").addresses["control"]
        yield variables


@pytest.fixture
def leitai(leitai, shared):
    leitai.variables |= shared
    return leitai


def get(service, path):
    try:
        with urllib.request.urlopen(service.addresses["metrics"].replace("/metrics", path)) as page:
            return page.status, page.read().decode()
    except urllib.error.HTTPError as error:
        with error:
            return error.status, ""


def dial(referee):
    return Peer("referee", referee.addresses["control"], TOKEN)


async def answer(bots, ticks):
    for _ in range(ticks):
        for bot in bots:
            await bot.act((await bot.observe()).tick)


def test_a_match_whose_host_is_killed_is_the_same_as_an_undisturbed_one(leitai):
    hosts = [leitai.serve("cartridge-host") for _ in range(2)]
    both = "ipv4:" + ",".join(host.addresses["control"] for host in hosts)
    referee = leitai.serve("referee", "--cartridge-host", both, "--log-format", "json")
    bot = leitai.bot(
        "waits.py",
        """
        if g.tick == 8:
            pathlib.Path("asked").touch()
            while not pathlib.Path("go").exists():
                time.sleep(0.01)
        g.act([g.random.choice("NESW")])
        """,
    )
    match = "play", "ants", bot, "greedy", "--seed", 5, "--max-turns", 20, *PATIENT
    playing = leitai.start(*match, "--referee", referee.addresses["control"], "--json")
    wait_until((leitai.folder / "asked").exists)
    wait_until(lambda: sum("host_streams 1.0" in get(it, "/metrics")[1] for it in hosts) == 1)
    [victim] = [host for host in hosts if "host_streams 1.0" in get(host, "/metrics")[1]]
    victim.kill()
    victim.wait()
    (leitai.folder / "go").touch()
    replay = leitai.replay(json.loads(playing.communicate()[0]))

    assert the_match(replay) == the_match(leitai.replay(leitai.json(*match)))
    assert (replay["turns"], [seat["strikes"] for seat in replay["seats"]]) == (20, [0, 0])
    metrics = get(referee, "/metrics")[1]
    for line in ("host_failovers_total 1.0", "overhead_seconds_count 20.0", "bot_seconds_count 40"):
        assert line in metrics
    log = [json.loads(line) for line in (leitai.folder / "referee.log").read_text().splitlines()]
    assert [(line["service"], line["level"], line["match_id"]) for line in log] == [
        ("referee", level, replay["match_id"]) for level in ("info", "warning", "info")
    ]


async def test_the_wait_for_another_host_is_charged_to_no_bot(leitai, ants):
    host = leitai.serve("cartridge-host")
    referee = leitai.serve("referee", "--cartridge-host", host.addresses["control"])
    async with dial(referee) as peer:
        match = await wire.OpenMatch.open(peer, wire.spec(ants, time_bank_ms=5000))
        bots = await match.join_both()
        await answer(bots, 2)
        asked = [await bot.observe() for bot in bots]
        host.kill()
        host.wait()
        for bot, observation in zip(bots, asked, strict=True):
            await bot.act(observation.tick)
        port = host.addresses["control"].rpartition(":")[2]
        leitai.serve("cartridge-host", "--port", port, "--metrics-port", 0)
        await asyncio.gather(*(bot.play() for bot in bots))
        _, replay = await match.outcome()
    assert (replay["turns"], [seat["strikes"] for seat in replay["seats"]]) == (5, [0, 0])
    # Had the next turn been open while the host was starting, less would be left of it.
    after = [each.observation for each in bots[0].heard if each.observation.tick == 3]
    assert [(each.deadline_ms, each.bank_ms) for each in after] == [(60_000, 5000)]


async def test_play_waits_for_room_at_a_referee_that_has_files_for_all_its_seats(leitai, ants):
    leitai.program = ("sh", "-c", 'ulimit -Sn 256; exec "$@"', "sh", *leitai.program)
    referee = leitai.serve("referee", "--max-matches", 1)
    assert psutil.Process(referee.pid).rlimit(psutil.RLIMIT_NOFILE)[0] > 256
    async with dial(referee) as peer:
        running = await wire.OpenMatch.open(peer, wire.spec(ants))
        match = "ants", "idle", "idle", "--max-turns", 3, *PATIENT, "--json"
        playing = leitai.start("play", *match, "--referee", referee.addresses["control"])
        wait_until(lambda: "overload_refusals_total 0.0" not in get(referee, "/metrics")[1])
        running.call.cancel()
    assert json.loads(playing.communicate()[0])["turns"] == 3


async def test_a_draining_referee_refuses_new_matches_and_finishes_even_an_unbegun_one(
    leitai, ants
):
    referee = leitai.serve("referee", "--max-matches", 2)
    async with dial(referee) as peer:
        running, unbegun = [await wire.OpenMatch.open(peer, wire.spec(ants)) for _ in range(2)]
        bots = await running.join_both()
        await answer(bots, 2)
        with pytest.raises(LeitaiError, match=r"--max-matches of 2.*OVERLOADED"):
            await wire.OpenMatch.open(peer, wire.spec(ants))
        assert get(referee, "/readyz")[0] == 200

        referee.terminate()
        wait_until(lambda: get(referee, "/readyz")[0] == 503)
        assert get(referee, "/healthz")[0] == 200
        await asyncio.gather(*(bot.play() for bot in bots))
        assert (await running.outcome())[1]["turns"] == 5
        remote = "--referee", referee.addresses["control"]
        assert "SERVICE_UNREACHABLE" in leitai("play", "ants", *remote, code=3).stderr
        await asyncio.gather(*(bot.play() for bot in await unbegun.join_both()))
        assert (await unbegun.outcome())[1]["turns"] == 5
        assert await asyncio.to_thread(referee.wait) == 0
    assert "Traceback" not in (leitai.folder / "referee.log").read_text()


@pytest.mark.parametrize(
    ("seconds", "signals"),
    [(1, [signal.SIGTERM]), (600, [signal.SIGTERM] * 2), (600, [signal.SIGHUP])],
    ids=["its time runs out", "a second signal", "another signal"],
)
async def test_a_drain_that_is_cut_short_voids_the_match(leitai, ants, seconds, signals):
    referee = leitai.serve("referee", "--drain-seconds", seconds)
    async with dial(referee) as peer:
        match = await wire.OpenMatch.open(peer, wire.spec(ants))
        for number in signals[:-1]:
            referee.send_signal(number)
            wait_until(lambda: get(referee, "/readyz")[0] == 503)
        referee.send_signal(signals[-1])
        status, replay = await match.outcome()
    assert (status.reason, replay, referee.wait()) == ("REFEREE_STOPPED", None, 0)
    assert "Traceback" not in (leitai.folder / "referee.log").read_text()


async def test_a_door_finds_each_tickets_referee_and_keeps_its_seats_while_it_drains(leitai, ants):
    told = "--door-address", "seats.test:443", "--door-url", "wss://seats.test/"
    first, second, unlisted = (leitai.serve("referee", *told) for _ in range(3))
    by_name = second.addresses["bots"].replace("127.0.0.1", "localhost")
    door = leitai.serve("door", "--referees", first.addresses["bots"], "--referees", by_name)
    address, url = door.addresses["grpc"], door.addresses["websocket"]

    seats = [control.SeatSpec(name="near"), control.SeatSpec(name="far", remote=True)]
    async with dial(first) as peer, dial(unlisted) as other:
        here, elsewhere = [
            await wire.OpenMatch.open(each, wire.spec(ants, seats=seats)) for each in (peer, other)
        ]
        forged = Seal("a guess").new_ticket(first.addresses["bots"])
        for ticket in ("é" * 48, forged, here.opened.tickets[0], elsewhere.opened.tickets[1]):
            bot = wire.WireBot(address)
            await bot.send(join=pb.Join(ticket=ticket))
            with pytest.raises(grpc.aio.AioRpcError, match="Ask the host for your seat's"):
                await bot.receive()
            with pytest.raises(InvalidStatus, match="403"):
                connect(f"{url}/seat/{ticket}", proxy=None)

        silent = [wire.WireBot(address) for _ in range(MAX_PENDING_JOINS + 1)]
        endings = [asyncio.ensure_future(each.call.code()) for each in silent]
        assert await next(asyncio.as_completed(endings)) is grpc.StatusCode.UNAVAILABLE
        bot = wire.WireBot(address)
        await bot.send(join=pb.Join(ticket=here.opened.tickets[1]))
        assert (await bot.receive()).start.seat == 1
        for each in (*silent, bot):
            await each.channel.close()

    match = "remote", "remote", "--max-turns", 10, *PATIENT, "--startup-ms", 100, "--referee"
    ours = Host(leitai, "ants", *match, first.addresses["control"])
    seat = ours.seats[0]
    assert (seat.address, seat.url) == ("seats.test:443", f"wss://seats.test/seat/{seat.ticket}")
    assert seat.command.endswith("--tls")
    theirs = Host(leitai, "skirmish", *match, second.addresses["control"])
    client = sys.executable, ROOT / "examples/websocket_bot.py"
    clients = [subprocess.Popen([*client, f"{url}/seat/{each.ticket}"]) for each in theirs.seats]
    assert ([each.wait() for each in clients], theirs.replay()["turns"]) == ([0, 0], 10)

    bot = wire.WireBot(address)
    await bot.send(join=pb.Join(ticket=seat.ticket))
    await bot.receive()
    with connect(f"{url}/seat/{ours.seats[1].ticket}", proxy=None) as socket:
        socket.recv()
        assert "leitai_door_seats 2.0" in get(door, "/metrics")[1]
        door.terminate()
        wait_until(lambda: get(door, "/readyz")[0] == 503)
        await bot.send(ready=pb.Ready())
        socket.send('{"t":"ready"}')
        for tick in range(10):
            await bot.act((await bot.observe()).tick)
            assert json.loads(socket.recv())["tick"] == tick
            socket.send(json.dumps({"t": "act", "tick": tick}))
        assert (await bot.receive()).HasField("end")
    assert [each["strikes"] for each in ours.replay()["seats"]] == [0, 0]
    assert door.wait() == 0
    assert "Traceback" not in (leitai.folder / "door.log").read_text()


def write_tls(folder, authority, name="127.0.0.1"):
    folder.mkdir()
    authority.cert_pem.write_to_path(folder / "ca.crt")
    certificate = authority.issue_cert(name)
    certificate.cert_chain_pems[0].write_to_path(folder / "tls.crt")
    certificate.private_key_pem.write_to_path(folder / "tls.key")
    return str(folder)


def test_with_tls_a_service_is_reached_only_by_its_name_and_its_authority(leitai):
    del leitai.variables["LEITAI_CARTRIDGE_HOST"]
    ours = write_tls(leitai.folder / "ours", trustme.CA())
    others = write_tls(leitai.folder / "others", trustme.CA())
    registry = leitai.serve("registry", "--service-tls", ours).addresses["control"]
    status = "cartridge", "status", "--registry"
    assert "ants" in leitai(*status, registry, LEITAI_SERVICE_TLS=ours).stdout
    assert "has no TLS" in leitai(*status, registry, code=3).stderr
    by_another_name = registry.replace("127.0.0.1", "localhost")
    for address, folder in [(registry, others), (by_another_name, ours)]:
        said = leitai(*status, address, code=3, LEITAI_SERVICE_TLS=folder).stderr
        assert "with a certificate for that name" in said

    (leitai.folder / "others/tls.key").unlink()
    failed = leitai("serve", "registry", "--service-tls", others, "--log-format", "json", code=2)
    assert "tls.key" in json.loads(failed.stderr)["message"]
    (leitai.folder / "others/ca.crt").write_text("nonsense")
    assert "as PEM" in leitai(*status, registry, code=2, LEITAI_SERVICE_TLS=others).stderr
