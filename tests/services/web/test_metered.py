"""What the pages say of a metered season, and of one that no runner can play."""

from tests.services.web.visiting import Page, play


async def text(site, path, session=""):
    response = await site.get(path, session)
    assert response.status_code == 200, path
    return Page(response).text


async def test_a_metered_seasons_pages_say_how_to_enter_it(site, arena):
    assert "--metered" not in await text(site, "/seasons/1/rules")
    await site.post("/admin", arena.admin, game="ants", name="Counted", metered="yes")
    assert "Metered clock" in await text(site, "/seasons/2")
    for path in ("/start", "/games/ants", "/seasons/2/rules"):
        shown = await site.get(path)
        for command in ("new bot", "check", "play"):
            assert f"leitai {command} ants my-bot --metered" in shown.text
        starters = [it.rpartition("/")[2] for it in Page(shown).links if "/starters/" in it]
        assert starters == ["python"]
    rules = await text(site, "/seasons/2/rules")
    assert "s, metered" in rules
    assert "Runtimes" not in rules
    assert "model.onnx" not in rules
    assert "builds nothing" in await text(site, "/seasons/2/upload", arena.admin)
    assert "runtimes" not in await site.form("/admin/seasons/2", "/admin/seasons/2", arena.admin)
    refused = await site.post("/admin/seasons/2", arena.admin, memory_mib="5000")
    assert "With “Metered clock”, it may be 4,096 at most" in Page(refused).text

    await site.post("/seasons/2/upload", arena.admin, file=("a.wasm", b"\0asm"), entry="A")
    await play(arena)
    for number, is_metered in ((1, False), (2, True)):
        match = (await arena.call("ListMatches", season_id=number)).matches[0]
        assert ("--bot SEAT=BOT" in await text(site, f"/matches/{match.id}")) is is_metered
    [version] = (await arena.call("ListEntries", arena.admin)).entries[0].versions
    assert (version.file_name, version.state) == ("a.wasm", "active")


async def test_a_season_that_no_runner_can_play_says_so_and_tells_admins_the_remedy(site, arena):
    ada = await arena.sign_up("ada")
    await arena.claim_as("metered-only")
    for path in ("/admin", "/admin/seasons/1", "/admin/queue", "/seasons/1"):
        assert "leitai admin season set 1 metered=true" in await text(site, path, arena.admin)
    version = await arena.submit(ada)
    for path in ("/seasons/1", "/seasons/1/upload", f"/versions/{version.id}"):
        assert "no runner for the season's clock. Tell the organiser." in await text(
            site, path, ada
        )
    answer = await site.api("GET", f"/versions/{version.id}", ada)
    assert answer.json()["job_state"] == "no_runner"
