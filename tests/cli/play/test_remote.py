import asyncio
import socket
import ssl
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
import trustme
from websockets.asyncio.client import connect

from tests.support.command import PATIENT, ROOT, the_match
from tests.support.hosting import Host
from tests.support.wire import play_on

TERMS = "--seed", 3, "--max-turns", 30, *PATIENT


def test_a_python_bot_joins_with_the_printed_command_and_plays_the_same_match(leitai):
    host = Host(leitai, "ants", "random", "remote:ada", *TERMS)
    assert host.seats[0].address.startswith("127.0.0.1:")
    joined = leitai.json(*host.join_command(0, str(ROOT / "cartridges/ants/starters/bot.py")))
    replay = host.replay()
    assert joined == {"me": 1, **{key: replay[key] for key in ("ranks", "scores", "reason")}}
    assert "Seat 1 (ada) has joined from 127.0.0.1:" in host.said
    at_home = leitai.json(
        "play", "ants", "random", ROOT / "cartridges/ants/starters/bot.py", *TERMS
    )
    assert the_match(replay) == the_match(leitai.replay(at_home))


def test_the_twenty_line_client_plays_skirmish(leitai):
    client = ROOT / "examples/websocket_bot.py"
    assert len(client.read_text().splitlines()) <= 20
    host = Host(leitai, "skirmish", "remote", "remote", *TERMS, "--startup-ms", 100)
    clients = [subprocess.Popen([sys.executable, client, seat.url]) for seat in host.seats]
    assert [each.wait() for each in clients] == [0, 0]
    replay = host.replay()
    assert [[order["do"] for order in turn["action"]] for turn in replay["ticks"][0]] == [
        ["gather"] * 5
    ] * 2
    assert (replay["turns"], [seat["strikes"] for seat in replay["seats"]]) == (30, [0, 0])


def test_mistakes_in_joining_are_named_and_cost_the_seat_nothing(leitai):
    host = Host(leitai, "ants", "remote", "remote", *TERMS)
    command = host.join_command(0, "idle")
    assert "ticket is wrong" in leitai(*command[:-1], "nonsense", code=2).stderr
    assert "match is of ants" in leitai("join", "skirmish", *command[2:], code=2).stderr
    assert "both ends or neither use TLS" in leitai(*command, "--tls", code=3).stderr
    other = leitai.start(*host.join_command(1, "idle"))
    crash = leitai.bot("crash.py", "assert g.tick < 5")
    said = leitai(*host.join_command(0, crash), code=2).stderr
    assert "AssertionError" in said
    assert "Join again" in said
    leitai(*command)
    seats = host.replay()["seats"]
    assert other.wait() == 0
    assert [(seat["strikes"], seat["grace_used_ms"] > 0) for seat in seats] == [
        (0, True),
        (0, False),
    ]


def gives_session_ticket(url, trust):
    server = urlsplit(url)
    plain = socket.create_connection((server.hostname, server.port))
    with trust.wrap_socket(plain, server_hostname=server.hostname) as secure:
        # A ticket follows the handshake, so it is only seen by reading.
        secure.sendall(b"GET / HTTP/1.1\r\n\r\n")
        assert secure.recv(12) == b"HTTP/1.1 403"
        return secure.session.has_ticket


async def pass_every_turn(url, trust):
    async with connect(url, ssl=trust, proxy=None) as client:
        await client.send('{"t":"ready"}')
        await play_on(client)


def test_both_ports_serve_tls(leitai):
    authority = trustme.CA()
    issued = authority.issue_cert("localhost")
    authority.cert_pem.write_to_path(leitai.folder / "ca.pem")
    issued.cert_chain_pems[0].write_to_path(leitai.folder / "cert.pem")
    issued.private_key_pem.write_to_path(leitai.folder / "key.pem")
    tls = "--tls-cert", "cert.pem", "--tls-key", "key.pem", "--advertise", "localhost"
    assert (
        "its own key"
        in leitai("play", "ants", "remote", *tls, "--tls-cert", "ca.pem", code=2).stderr
    )

    host = Host(leitai, "ants", "remote", "remote", *tls, *TERMS)
    command = host.join_command(0, "idle")
    assert "Cannot reach" in leitai(*command, code=3).stderr
    player = leitai.start(*command, "--ca", "ca.pem")
    trust = ssl.create_default_context(cafile=leitai.folder / "ca.pem")
    assert not gives_session_ticket(host.seats[1].url, trust)
    asyncio.run(pass_every_turn(host.seats[1].url, trust))
    assert (player.wait(), host.replay()["turns"]) == (0, 30)


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--listen", "http://x/"], "Give HOST:PORT"),
        (["--listen", "127.0.0.1:70000"], "Give HOST:PORT"),
        (["--tls-cert", __file__], "both --tls-cert and --tls-key"),
    ],
)
def test_a_bad_listener_is_refused(leitai, flags, says):
    assert says in leitai("play", "ants", "remote", *flags, code=2).stderr


def test_a_port_that_is_taken_is_named(leitai):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = leitai("play", "ants", "remote", "--listen", port, code=2).stderr
    assert f"Cannot listen on 127.0.0.1:{port}" in said
