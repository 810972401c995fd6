"""Double clicks, reloads, old tabs and ended sessions."""

import asyncio

import pytest

from leitai_ladder.site.idempotency import clean_up_forms
from leitai_ladder.tables import forms
from tests.services.web.visiting import Page, open_site
from tests.support.ladder import PASSWORD


async def twice(sites, page, action, session="", **typed):
    """Sends one form to two replicas at once, and again later. Gives the one answer."""
    fields = await sites[0].form(page, action, session) | typed
    answers = await asyncio.gather(*(it.post(action, session, **fields) for it in sites))
    answers.append(await sites[0].post(action, session, **fields))
    told = {(it.status_code, it.text, *it.headers.get_list("set-cookie")) for it in answers}
    assert len(told) == 1, action
    assert answers[0].status_code in (200, 303), answers[0].text
    return answers[0]


async def test_every_kind_of_form_acts_once_whichever_replica_gets_it(arena, site):
    async with open_site(arena) as replica:
        both, admin = (site, replica), arena.admin
        await twice(both, "/admin", "/admin", admin, game="ants", name="Spring", metered="")
        signed_up = await twice(both, "/sign-up", "/sign-up", name="ada", password=PASSWORD)
        ada = signed_up.cookies["leitai_session"]
        code = (await arena.call("InviteToTeam", admin)).code
        await twice(both, "/account", "/account/team/join", ada, code=code)
        await twice(both, "/account", "/account/tokens", ada, label="laptop")
        upload = "/seasons/1/upload"
        await twice(both, upload, upload, ada, entry="Rover", file=("bot.py", b"pass"))
        new = {"old_password": PASSWORD, "password": "a new password"}
        changed = await twice(both, "/account", "/account/password", ada, **new)
        ada = changed.cookies["leitai_session"]
        assert len((await arena.call("ListSeasons")).seasons) == 2
        assert len((await arena.call("ListTokens", ada)).tokens) == 1
        assert len((await arena.call("ListEntries", ada)).entries[0].versions) == 1
        reset = await twice(both, "/admin/entrants/2", "/admin/entrants/2/reset", admin)
        [link] = (it["value"] for _, it in Page(reset).tags if "readonly" in it)
        welcome = link[link.index("/welcome/") :]
        await twice(both, welcome, welcome, password=PASSWORD)
    used = await site.get(welcome)
    assert (used.status_code, "password" in Page(used).fields) == (410, False)


async def test_a_kept_answer_is_encrypted_and_soon_forgotten(arena, site):
    fields = await site.form("/account", "/account/tokens", arena.admin) | {"label": "laptop"}
    made = Page(await site.post("/account/tokens", arena.admin, **fields))
    [secret] = (it["value"] for _, it in made.tags if "readonly" in it)
    with arena.ladder.database.reading() as db:
        assert secret.encode() not in db.execute(forms.select()).one().answer
    arena.seconds_ahead = 3600
    await asyncio.to_thread(clean_up_forms, arena.ladder)
    late = await site.post("/account/tokens", arena.admin, **fields)
    assert (late.status_code, secret in late.text) == (409, False)
    assert len((await arena.call("ListTokens", arena.admin)).tokens) == 1


async def test_a_secret_is_not_shown_again_once_its_owner_has_signed_out(arena, site):
    ada, bob = await arena.sign_up("ada"), await arena.sign_up("bob")
    fields = await site.form("/account", "/account/tokens", ada) | {"label": "laptop"}
    assert "Your new token" in (await site.post("/account/tokens", ada, **fields)).text
    await arena.call("SignOut", ada)
    for session in (ada, bob, ""):
        assert "Your new token" not in (await site.post("/account/tokens", session, **fields)).text


async def test_a_form_that_failed_can_be_sent_again(arena, site):
    fields = await site.form("/sign-up", "/sign-up") | {"name": "ada", "password": PASSWORD}
    for policy, status in (("closed", 403), ("open", 303)):
        await arena.call("UpdateSite", arena.admin, site={"sign_up": policy})
        assert (await site.post("/sign-up", **fields)).status_code == status


@pytest.mark.parametrize(
    ("page", "one", "other"),
    [
        ("/admin/site", "title", "about"),
        ("/admin/seasons/1", "name", "about"),
        ("/entries/1", "name", "about"),
    ],
)
async def test_an_old_tab_undoes_nothing_and_is_shown_a_conflict(arena, site, page, one, other):
    old = await site.form(page, page, arena.admin)
    await site.post(page, arena.admin, **old | {one: "Newer"})
    await site.post(page, arena.admin, **old | {other: "From the old tab"})
    now = await site.form(page, page, arena.admin)
    assert (now[f"was:{one}"], now[f"was:{other}"]) == ("Newer", "From the old tab")
    refused = await site.post(page, arena.admin, **old | {one: "Mine"})
    assert (refused.status_code, "to “Newer”" in Page(refused).text) == (409, True)
    shown = Page(refused).fields
    assert (shown[one], shown[f"was:{one}"]) == ("Mine", "Newer")


async def test_an_old_tab_does_not_open_a_season_that_has_moved_on(arena, site):
    await arena.set_season(opens_at="2099-01-01")
    old = await site.form("/admin/seasons/1", "/admin/seasons/1/move", arena.admin)
    for state in ("open", "locked"):
        await arena.call("MoveSeason", arena.admin, season_id=1, state=state)
    assert (await site.post("/admin/seasons/1/move", arena.admin, **old)).status_code == 409
    assert (await arena.call("GetSeason", season_id=1)).season.state == "locked"


async def test_an_upload_finds_an_entry_that_was_renamed_meanwhile(arena, site):
    entry_id = (await arena.enter(arena.admin, "Before")).entry_id
    upload = "/seasons/1/upload"
    old = await site.form(f"{upload}?entry_id={entry_id}", upload, arena.admin)
    await arena.call("UpdateEntry", arena.admin, entry_id=entry_id, name="After")
    await site.post(upload, arena.admin, **old | {"file": ("bot.py", b"pass")})
    [entry] = (await arena.call("ListEntries", arena.admin)).entries
    assert (entry.name, len(entry.versions)) == ("After", 2)


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ({"max_turns": "0"}, "“Most ticks” is 0."),
        ({"tick_ms": "300"}, "“Length of a tick (ms)” would do nothing"),
        ({"strikes": ""}, "“Strikes” is empty."),
        ({"opens_at": "2099-02-01T00:00", "locks_at": "2099-01-01T00:00"}, "“Opens”, then “Locks”"),
    ],
)
async def test_an_error_names_a_field_as_the_page_does(arena, site, typed, told):
    assert told in Page(await site.post("/admin/seasons/1", arena.admin, **typed)).text
