"""A game on an outside engine, whose name has a slash, brackets, spaces and capitals."""

import io
import json
import shlex
import zipfile
from urllib.parse import quote

import pytest

from leitai_core.game.release import Release
from leitai_core.local.catalogue import find_game
from tests.services.web.visiting import Page, open_site, play
from tests.support.saleroom import GAME, STEM, saleroom_ladder

pytestmark = pytest.mark.slow


@pytest.fixture
async def arena(tmp_path):
    async with saleroom_ladder(tmp_path) as opened:
        yield opened


async def every_page(site, session):
    """Follow every link but the manual's, and return the answers by address."""
    answers, waiting = {}, ["/"]
    while waiting:
        path = waiting.pop().partition("#")[0]
        if path.startswith("/") and not path.startswith("/manual") and path not in answers:
            answer = answers[path] = await site.get(path, session)
            assert answer.status_code < 400, path
            if answer.headers.get("content-type", "").startswith("text/html"):
                waiting += Page(answer).links
    return answers


async def test_its_name_survives_every_link_command_download_and_api_path(arena, site):
    await play(arena, real=True)
    pages = await every_page(site, arena.admin)
    assert "The higher bid takes the lot" in pages[f"/games/{quote(GAME)}"].text
    assert f'leitai submit "{GAME}" my-bot' in Page(pages[f"/start?game={quote(GAME)}"]).text
    assert f'leitai play "{GAME}" --board' in Page(pages["/seasons/1/boards/1"]).text
    assert f"{GAME}, season 1" in Page(pages["/seasons/1"]).text

    names = [it.headers.get("content-disposition", "") for it in pages.values()]
    for ending in ("1.json.gz", "season-1-ladder.csv", "python.zip"):
        assert f'attachment; filename="{STEM}-{ending}"' in names
    [starter] = [it for path, it in pages.items() if path.endswith("/starters/python")]
    assert "my-bot/bot.toml" in zipfile.ZipFile(io.BytesIO(starter.content)).namelist()

    [frame] = [it for _, it in Page(pages["/matches/1"]).tags if "data-viewer" in it]
    fork = shlex.split(json.loads(frame["data-options"])["forkCommand"])
    assert (fork[2], fork[-1]) == (GAME, f"{STEM}-1.json.gz")
    for name in (quote(GAME), quote(GAME, safe="")):
        game = (await site.api("GET", f"/games/{name}")).json()["game"]
        assert (game["game"], game["viewer"]) == (GAME, frame["data-viewer"])
        assert "higher bid" in (await site.api("GET", f"/games/{name}/rules")).text
        for path in (game["viewer"], f"/cartridges/{name}/viz.js"):
            assert (await site.get(path)).headers["content-type"].startswith("text/javascript")
    for path in ("/games/9lots", "/games/9lots/other", "/cartridges/9lots/other/viz.js"):
        assert (await site.get(path)).status_code == 404

    typed = GAME.replace("9lots", "9LOTS")
    assert (await site.post("/admin", arena.admin, game=typed)).is_redirect
    listed = (await site.api("GET", "/seasons", params={"game": typed})).json()["seasons"]
    assert [it["game"] for it in listed] == [GAME, GAME]


async def test_an_organiser_is_told_what_the_ladder_cannot_play(arena):
    async def refusal(method, path, **fields):
        answer = await site.api(method, path, arena.admin, json=fields)
        assert answer.is_error
        return "{code}: {message}".format(**answer.json())

    async with open_site(arena, package_builder=None) as site:
        assert (await arena.call("GetSeason", season_id=1)).season.settings.seat_options == "side"
        assert "peek" not in (await site.get("/admin/seasons/1", arena.admin)).text
        settings = {"seat_options": "side, peek"}
        assert "only at home" in await refusal("PATCH", "/seasons/1", settings=settings)
        assert "only at home" in await refusal("POST", "/seasons", game=GAME, settings=settings)

        (arena.saleroom / "version").write_text("auction 2")
        assert "ENGINE_DIFFERS" in await refusal("POST", "/seasons", game=GAME)
        files = find_game(GAME).release.files
        (arena.saleroom / "fault").write_text("missing")
        assert "Install the saleroom" in await refusal("POST", "/seasons", game=GAME)
        renamed = {path: data.replace(b'"9lots/', b'"other/') for path, data in files.items()}
        await arena.publish(Release(renamed))
        game = GAME.replace("9lots", "other")
        assert "`--engine other`" in await refusal("POST", "/seasons", game=game)
