"""The wheel, releases, starters and manual that the site hands out."""

import asyncio
import dataclasses
import shlex
import urllib.parse

import pytest

from leitai_authoring.bot.new import write_bot
from leitai_authoring.game.publish import signed_release
from leitai_cli.author.new_command import BotLanguage
from leitai_cli.serve.downloads.build import PACKAGE_BUILDER
from leitai_core.archives import read_archive
from leitai_core.game.release import Release
from leitai_core.local.catalogue import Game
from leitai_web.files.distribution import FileCache
from leitai_web.pages.manual import ENTRANT_PAGES
from tests.services.web.visiting import API, DUEL, Page, changed_game, open_site


def unpacked(response):
    return read_archive(response.raise_for_status().content, 2001, 1 << 28)


async def listed(site):
    releases = (await site.api("GET", "/releases")).json()["releases"]
    return {each["release_digest"]: each for each in releases}


async def test_replicas_give_the_same_bytes(arena, site, ants):
    [wheel] = (link for link in Page(await site.get("/start")).links if link.endswith(".whl"))
    release = f"{API}/releases/{ants.release.digest}"
    async with open_site(arena, package_builder=PACKAGE_BUILDER) as replica:
        for path in (wheel, release, f"{release}/starters/go"):
            first, second = await site.get(path), await replica.get(path)
            assert (first.status_code, first.content) == (200, second.content)
    stale = await site.get("/install/leitai-0.1.0+0-py3-none-any.whl")
    assert (stale.status_code, "/start" in stale.json()["message"]) == (404, True)


@pytest.mark.parametrize("host", ["[::1]:7400", "a$(b);'c'&d.example"])
async def test_the_commands_are_safe_in_a_shell_whatever_the_origin(site, host):
    page = await site.send("GET", "/start", headers={"Host": host})
    words = Page(page).text.split()
    origin, requirement = (words[words.index(it) + 1] for it in ("login", "install"))
    for word in (origin, requirement):
        assert shlex.join(shlex.split(word)) == word
    assert shlex.split(requirement)[0].startswith(f"{shlex.split(origin)[0]}/install/leitai-")


async def test_a_release_is_public_only_while_active_or_once_a_season_plays_it(arena, site, ants):
    pinned, passing, active = ants.release, changed_game(version="2"), changed_game(version="3")
    await arena.publish(passing)
    await arena.publish(active)
    await arena.store(stored := changed_game(version="4"))
    found = await listed(site)
    assert {digest: (it["seasons"], it["current"]) for digest, it in found.items()} == {
        pinned.digest: ([1], True),
        active.digest: ([], False),
    }
    links = Page(await site.get("/games/ants")).links
    assert {f"{API}/releases/{it.digest}" for it in (pinned, active)} <= set(links)
    assert f"{API}/releases/{pinned.digest}/starters/python" in links
    for hidden in (passing.digest, stored.digest, "nonsense"):
        for path in (f"/releases/{hidden}", f"/releases/{hidden}/starters/python"):
            assert (await site.api("GET", path)).status_code == 404

    await arena.call("MoveSeason", arena.admin, season_id=1, state="closed")
    assert (await listed(site))[active.digest]["current"]
    for release in (pinned, active):
        files = unpacked(await site.api("GET", f"/releases/{release.digest}"))
        del files["signatures.json"]
        assert Release(files).digest == release.digest


async def test_a_downloaded_release_can_be_published_as_it_is(arena, site, ants, tmp_path):
    archive = await site.api("GET", f"/releases/{ants.release.digest}")
    (tmp_path / "game.tar.gz").write_bytes(archive.content)
    published = await arena.registry.publish(*signed_release(str(tmp_path / "game.tar.gz"), None))
    assert published.release_digest == ants.release.digest


async def test_a_quarantined_release_is_there_only_for_its_replays(arena, site, ants):
    await arena.registry.quarantine(ants.release.digest, "It is broken.")
    path = f"/releases/{ants.release.digest}"
    assert (await listed(site))[ants.release.digest]["quarantined"]
    assert (await site.api("GET", path)).status_code == 200
    assert (await site.api("GET", f"{path}/starters/python")).status_code == 404
    assert not [it for it in Page(await site.get("/start")).links if path in it]


async def test_each_starter_is_what_new_bot_writes(arena, site, ants, tmp_path):
    duel = Game("duel", tmp_path, signed_release(str(DUEL), None)[0])
    await arena.publish(duel.release)
    for game in (ants, duel):
        links = Page(await site.get(f"/games/{game.name}")).links
        starters = {link.rpartition("/")[2]: link for link in links if "/starters/" in link}
        for language in BotLanguage:
            write_bot(game, language, folder := tmp_path / game.name / language)
            paths = (path for path in folder.rglob("*") if path.is_file())
            written = {str(path.relative_to(folder)): path.read_bytes() for path in paths}
            assert unpacked(await site.get(starters[language])) == written
    unknown = await site.api("GET", f"/releases/{ants.release.digest}/starters/%2e%2e")
    assert (unknown.status_code, "python" in unknown.json()["message"]) == (404, True)


async def test_every_link_and_anchor_of_the_manual_leads_somewhere(site):
    ids, links, waiting = {}, set(), ["/start", "/manual"]
    while waiting:
        if (path := waiting.pop()) in ids:
            continue
        response = await site.get(path)
        assert response.status_code == 200, path
        page = Page(response) if "html" in response.headers["content-type"] else None
        ids[path] = [given["id"] for _, given in page.tags if "id" in given] if page else []
        for link in page.links if page else ():
            target = urllib.parse.urlsplit(urllib.parse.urljoin(path, link))
            if not target.scheme and target.path.startswith(("/manual", "/start")):
                links.add((path, target.path, target.fragment))
                waiting.append(target.path)
            else:
                assert target.scheme or link.startswith("/"), (path, link)
    assert [it for it in links if it[2] and it[2] not in ids[it[1]]] == []
    assert {f"/manual/{name}" for name, *_ in ENTRANT_PAGES} < ids.keys()
    assert {"/manual/protos/leitai/v1/seat.proto", "/manual/cartridges/ants/rules"} < ids.keys()
    for path in ("/manual/nothing", "/manual/%2e%2e/pyproject.toml"):
        assert (await site.get(path)).status_code == 404


async def test_a_site_that_cannot_build_its_wheel_says_so_and_serves_the_rest(arena, tmp_path):
    package_builder = dataclasses.replace(
        PACKAGE_BUILDER, read_package=(tmp_path / "missing").read_bytes
    )
    async with open_site(arena, package_builder=package_builder) as site:
        start = await site.get("/start")
        assert (start.status_code, "Tell the organiser" in start.text) == (503, True)
        assert (await site.get("/games/ants")).status_code == 200


async def test_a_file_is_built_once_for_a_crowd_and_outlives_its_place_in_the_cache():
    cache, built, data = FileCache(300_000), [], bytes(range(200)) * 1000

    async def write(file):
        built.append(await asyncio.to_thread(file.write, data))

    first, *others = await asyncio.gather(*(cache.get("a", write) for _ in range(30)))
    assert (len(built), set(others)) == (1, {first})
    await cache.get("b", write)
    assert b"".join([piece async for piece in first.pieces()]) == data
    assert await cache.get("a", write) is not first
