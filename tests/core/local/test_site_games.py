"""A site's games at home, after `leitai login`."""

import asyncio
import contextlib
import http.server
import json
import socket
import threading

import pytest
from google.protobuf import json_format

from leitai_authoring.game.publish import signed_release
from leitai_common.storage.location import Storage
from leitai_core.archives import write_archive
from leitai_core.errors import LeitaiError
from leitai_core.local import catalogue
from leitai_core.local.sites import games as site_games
from leitai_core.local.sites import sync
from leitai_core.local.sites.games import Listed, SiteGames
from leitai_core.local.sites.sync import fetch_release, list_releases
from tests.services.web.visiting import DUEL, changed_game, open_site
from tests.support.command import PATIENT, ROOT, Leitai, new_home
from tests.support.ladder import PASSWORD, new_ladder

OLD_REPLAY = ROOT / "tests/compatibility/release-1/duel.json.gz"


@pytest.fixture
async def arena(tmp_path):
    async with new_ladder(Storage(tmp_path / "ladder")) as opened:
        yield opened


@pytest.fixture
def duel():
    return signed_release(str(DUEL), None)[0]


@pytest.fixture
def entrant(tmp_path):
    with Leitai(tmp_path, LEITAI_HOME=new_home(tmp_path / "home")) as leitai:
        yield leitai


@pytest.fixture
def at_home(entrant, monkeypatch):
    """Calls a function with the entrant's home, in a thread so that the site can answer."""

    async def call(function, *arguments):
        with monkeypatch.context() as patch:
            patch.setenv("LEITAI_HOME", entrant.variables["LEITAI_HOME"])
            patch.chdir(entrant.folder)
            return await asyncio.to_thread(function, *arguments)

    return call


async def log_in(entrant, site, *flags):
    words = ("login", site.url, "--name", "admin", "--password-stdin", *flags)
    piped = Leitai(
        entrant.folder,
        ["sh", "-c", f'echo "{PASSWORD}" | "$@"', "sh", *entrant.program],
        **entrant.variables,
    )
    return (await asyncio.to_thread(piped, *words)).stderr


@pytest.mark.slow
async def test_a_game_published_after_the_login_is_known_and_then_works_offline(
    arena, entrant, duel, at_home
):
    async with open_site(arena) as site:
        assert "run as you" in await log_in(entrant, site)
        await arena.publish(duel)
        made = await asyncio.to_thread(entrant, "new", "bot", "duel", "mine")
        assert f"Fetched duel 0.1.0 from {site.url}, signed by ed25519:" in made.stderr
    assert not list((entrant.folder / "home").glob("trusted-*"))

    listed = entrant("games", "--json")
    assert "may be out of date" in listed.stderr
    sources = {each["game"]: each["site"] for each in json.loads(listed.stdout)}
    assert sources == {"ants": None, "chess": None, "duel": site.url, "skirmish": None}
    played = entrant.json("play", "duel", "mine", "greedy", "--max-turns", 2, *PATIENT)
    assert entrant.replay(played)["release_digest"] == duel.digest
    assert entrant.json("verify", played["replay"])["ok"]

    entrant("logout", code=3)
    with pytest.raises(LeitaiError, match="leitai login URL"):
        await at_home(catalogue.find_game, "duel")


async def test_a_login_with_no_games_stops_using_them(arena, entrant, duel, at_home):
    await arena.publish(duel)
    async with open_site(arena) as site:
        await at_home(sync.add_site, site.url)
        assert "duel" in await at_home(catalogue.playable_names)
        await log_in(entrant, site, "--no-games")
        with pytest.raises(LeitaiError, match="There is no game"):
            await at_home(catalogue.find_game, "duel")


async def test_a_seasons_release_stands_in_for_a_bundled_game_but_is_never_published(
    arena, ants, duel, at_home, caplog
):
    await arena.publish(duel)
    await arena.publish(newer := changed_game(version="9"))
    async with open_site(arena) as site:
        await at_home(sync.add_site, site.url)
        assert (await at_home(catalogue.find_game, "ants")).folder == ants.folder
        await arena.call("MoveSeason", arena.admin, season_id=1, state="closed")
        await arena.call("CreateSeason", arena.admin, game="ants")
        await at_home(lambda: sync.refresh(site_games.known_sites()))
    assert (await at_home(catalogue.find_game, "ants")).release.digest == newer.digest
    assert f"Using ants 9 as {site.url} plays it" in caplog.text
    assert [it.site for it in await at_home(catalogue.all_games)] == [None] * 3
    assert (await at_home(signed_release, "ants", None))[0].digest == ants.release.digest


async def test_games_toml_wins_and_a_changed_or_quarantined_copy_is_not_played(
    arena, entrant, duel, at_home
):
    await arena.publish(duel)
    async with open_site(arena) as site:
        await at_home(sync.add_site, site.url)
        bot = (await at_home(catalogue.find_game, "duel")).folder / "bots/greedy.py"
        bot.write_text("changed")
        assert (await at_home(catalogue.find_game, "duel")).site == site.url
        assert bot.read_bytes() == duel.files["bots/greedy.py"]

        entrant.write("games.toml", f"[games.duel]\npath = '{DUEL}'")
        assert (await at_home(catalogue.find_game, "duel")).site is None
        (entrant.folder / "games.toml").unlink()

        await arena.registry.quarantine(duel.digest, "Its bots are unsafe.")
        [games] = await at_home(site_games.known_sites)
        games.asked_at = 0
        await at_home(games.save)
        with pytest.raises(LeitaiError, match="There is no game"):
            await at_home(catalogue.find_game, "duel")


async def test_a_replay_fetches_the_engine_that_it_needs(arena, entrant, duel, at_home):
    async with open_site(arena) as site:
        await at_home(sync.add_site, site.url)
        await arena.publish(duel)
        assert (await asyncio.to_thread(entrant.json, "verify", OLD_REPLAY))["ok"]


async def test_a_bundled_game_never_asks_a_site_and_a_silent_one_is_given_up(at_home):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        site = f"http://127.0.0.1:{silent.getsockname()[1]}"
        await at_home(SiteGames(site, 1).save)
        assert (await at_home(catalogue.find_game, "ants")).site is None
        silent.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent.accept()
        with pytest.raises(LeitaiError, match="cannot be reached"):
            list_releases(site, 0.05)


@contextlib.contextmanager
def answering(body):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"


@pytest.mark.parametrize("field", ["game", "release_digest"])
def test_a_name_that_is_a_path_is_refused(duel, field):
    digests = {"release_digest": duel.digest, "engine_digest": duel.engine_digest}
    entry = {"game": "duel", "version": "1", **digests, field: "../../keys"}
    with (
        answering(json.dumps({"releases": [entry]}).encode()) as site,
        pytest.raises(LeitaiError, match=f"malformed.*{field}"),
    ):
        list_releases(site, 60)


@pytest.mark.parametrize(
    ("fault", "said"),
    [("file", "not the release"), ("name", "not the release"), ("signature", "no valid signature")],
)
def test_an_archive_that_is_not_what_was_listed_and_signed_is_refused(fault, said):
    release, signatures = signed_release(str(DUEL), None)
    if fault == "signature":
        signatures.release = signatures.engine
    files = {**release.files, "signatures.json": json_format.MessageToJson(signatures).encode()}
    if fault == "file":
        files["bots/greedy.py"] = b"changed"
    name = "other" if fault == "name" else "duel"
    with answering(write_archive(files)) as site, pytest.raises(LeitaiError, match=said):
        fetch_release(site, Listed(name, "1", release.digest, release.engine_digest))
