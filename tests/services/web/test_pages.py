import csv
import gzip
import html
import re

from leitai.v1.entries_pb2 import RatingPoint
from leitai.v1.seasons_pb2 import SeasonSettings
from leitai.v1.work_pb2 import Rejection
from leitai_core.local.catalogue import find_game
from leitai_web.pages.admin.season_settings import GROUPS
from leitai_web.ui.rating_chart import chart
from tests.services.web.visiting import Page, duels_only, open_site, play, set_a_job_aside
from tests.support.ladder import PASSWORD, made_up_replay


def secret_in(response):
    [shown] = (it["value"] for _, it in Page(response).tags if "readonly" in it)
    return shown


def rows(response):
    return list(csv.DictReader(response.content.decode("utf-8-sig").splitlines()))


def alerts(response):
    return [html.unescape(it) for it in re.findall(r'role="alert"[^>]*>(.*?)</p>', response.text)]


async def test_a_session_is_a_guarded_cookie_that_signing_out_ends(arena, site):
    signed_in = await site.post("/sign-in", name="admin", password=PASSWORD)
    session, *guards = signed_in.headers["set-cookie"].split("; ")
    assert set(guards) == {"HttpOnly", "Max-Age=2592000", "Path=/", "SameSite=lax"}
    session = session.removeprefix("leitai_session=")
    assert session not in (await site.get("/account", session)).text
    await site.post("/sign-out", session)
    assert (await site.get("/account", session)).headers["location"] == "/sign-in?next=%2Faccount"


async def test_a_public_url_with_tls_secures_cookies_and_names_links(arena):
    async with open_site(arena, public_url="https://Ladder.example/") as site:
        first = await site.send("GET", "/sign-in")
        cookie = {"Cookie": first.headers["set-cookie"].partition(";")[0]}
        form = {"proof": Page(first).fields["proof"], "name": "admin", "password": PASSWORD}
        headers = cookie | {"Origin": "https://ladder.example"}
        signed_in = await site.send("POST", "/sign-in", data=form, headers=headers)
        assert re.match("__Host-leitai_session=.*; Secure", signed_in.headers["set-cookie"])
        assert "strict-transport-security" in signed_in.headers
        rules = await site.send("GET", "/games/ants", headers={"Host": "other.example"})
        assert "leitai login https://ladder.example " in Page(rules).text


async def test_a_form_that_fails_says_why_and_keeps_all_but_passwords(arena, site):
    taken = await site.post("/sign-up", name="Admin", password="kept from view", next="/games")
    assert taken.status_code == 400
    assert alerts(taken) == ["The name Admin is taken. Sign in, or pick another."]
    assert (Page(taken).fields["name"], Page(taken).fields["next"]) == ("Admin", "/games")
    assert "kept from view" not in taken.text

    typed = {"name": "Spring", "about": "Two\r\nlines", "max_turns": "soon", "realtime": "yes"}
    failed = await site.post("/admin/seasons/1", arena.admin, **typed)
    assert "“Most ticks” must be a whole number" in alerts(failed)[0]
    assert [Page(failed).fields[name] for name in ("name", "max_turns")] == ["Spring", "soon"]
    assert "Two\nlines</textarea>" in failed.text
    assert '<option value="yes" selected>' in failed.text

    # This one is a button, which has no room of its own for a message.
    await duels_only(arena)
    last = await site.post("/admin/seasons/1/boards/1", arena.admin, state="shelved")
    assert "is the only board in play" in alerts(last)[0]
    no_file = await site.post("/seasons/1/upload", arena.admin, entry="Rover")
    assert (no_file.status_code, Page(no_file).fields["entry"]) == (400, "Rover")


async def test_the_seasons_form_has_every_setting_and_changes_only_what_was_changed(arena, site):
    names = [setting.name for group in GROUPS.values() for setting in group]
    assert sorted(names) == sorted(SeasonSettings.DESCRIPTOR.fields_by_name)
    expected = (await arena.set_season(closes_at="2099-03-01T17:00:30+01:00")).settings
    shown = Page(await site.get("/admin/seasons/1", arena.admin)).fields
    assert shown["closes_at"] == "2099-03-01T16:00"
    typed = {name: shown[name] for name in names if name in shown}
    typed |= {"strikes": "0", "locks_at": "2099-02-01T09:30", "realtime": "no"}
    assert (await site.post("/admin/seasons/1", arena.admin, **typed)).status_code == 303
    expected.strikes, expected.locks_at = 0, "2099-02-01T09:30:00Z"
    assert (await arena.call("GetSeason", season_id=1)).season.settings == expected


async def test_links_let_people_in(arena, site):
    await arena.call("UpdateSite", arena.admin, site={"sign_up": "invitation"})
    link = secret_in(await site.post("/admin/invitations", arena.admin, uses="1"))
    form = Page(await site.get(link.removeprefix(site.url))).fields
    joined = await site.post("/sign-up", **form | {"name": "ada", "password": PASSWORD})
    ada = (await arena.call("GetSite", joined.cookies["leitai_session"])).account

    reset = secret_in(await site.post(f"/admin/entrants/{ada.id}/reset", arena.admin))
    welcomed = await site.post(reset.removeprefix(site.url), password="a new password")
    session = welcomed.cookies["leitai_session"]
    assert (
        await site.post(reset.removeprefix(site.url), password="a third one")
    ).status_code == 400

    code = secret_in(await site.post("/account/team/invite", arena.admin))
    await site.post("/account/team/join", session, code=f" {code} ")
    assert (await site.post("/account/team/join", session, code=" ")).status_code == 400
    token = secret_in(await site.post("/account/tokens", session, label="laptop"))
    account = (await site.api("GET", "/site", token)).json()["account"]
    assert account["team"]["members"] == ["ada", "admin"]


async def test_an_uploads_page_follows_it_and_says_why_it_was_rejected(arena, site):
    ada = await arena.sign_up("ada")
    await arena.submit(arena.admin)
    sent = await site.post("/seasons/1/upload", ada, entry="Rover", file=("bot.py", b"pass"))

    async def status():
        response = await site.get(sent.headers["location"], ada)
        return Page(response).text, "data-live" in response.text

    assert "Waiting for its build, behind 1 other job" in (await status())[0]
    for _ in ("build", "admit", "trial"):
        await arena.finish(await arena.claim())
    work = await arena.claim()
    text, is_live = await status()
    assert "Running its build" in text
    assert is_live
    why = Rejection(code="BUILD_FAILED", message="`make` failed.", remedy="Mend it.")
    await arena.report(work, {"log": b"no such header"}, rejection=why)
    text, is_live = await status()
    assert re.search("make failed. BUILD_FAILED What to do: Mend it.*no such header", text)
    assert not is_live


async def test_the_leaderboard_is_searched_and_paged(arena, site, monkeypatch):
    monkeypatch.setattr("leitai_web.ui.rendering.PAGE_ROWS", 2)
    await duels_only(arena)
    for name in ("red one", "red two", "red three"):
        await arena.enter(arena.admin, name)
    await play(arena, 6)
    table = (await arena.call("GetStandings", season_id=1, search="red")).standings
    path, listed = "/seasons/1?search=red", []
    while path:
        page = Page(await site.get(path))
        listed.append([link for link in page.links if link.startswith("/entries/")])
        path = next((it["href"] for _, it in page.tags if it.get("rel") == "next"), None)
    links = [f"/entries/{row.entry_id}" for row in table]
    assert listed == [links[:2], links[2:]]
    assert f"{table[2].rating:.1f}?".replace("-", "−") in page.text


async def test_a_final_that_was_cut_short_shows_only_what_was_played(arena, site):
    move = {"season_id": 1, "with_anchors": True, "games": 4}
    for state in ("locked", "final"):
        await arena.call("MoveSeason", arena.admin, state=state, **move)
    await arena.finish(await arena.claim())
    await arena.call("MoveSeason", arena.admin, season_id=1, state="closed")
    page = Page(await site.get("/seasons/1"))
    assert "/seasons/1?table=final" not in page.links
    assert "2 entries · 1 match " in page.text


async def test_a_match_says_why_it_has_no_replay_yet(arena, site):
    await duels_only(arena)
    await arena.tick()
    await arena.finish(await arena.claim(), forfeit="crash")
    played, scheduled = [Page(await site.get(f"/matches/{n}")) for n in (1, 2)]
    assert "when every game of this pairing is over" in played.text
    assert "forfeit: crash" in played.text
    assert "has not been played yet" in scheduled.text
    await arena.drain()
    assert "/matches/1/replay" in set(Page(await site.get("/matches/1")).links) - set(played.links)


async def test_an_admin_drops_a_job_that_was_set_aside(arena, site):
    job_id = await set_a_job_aside(arena, arena.admin, "The disk is full.")
    assert "The disk is full. Retry Drop" in Page(await site.get("/admin/queue", arena.admin)).text
    await site.post(f"/admin/queue/{job_id}", arena.admin, action="drop")
    assert "nothing to do" in Page(await site.get("/admin/queue", arena.admin)).text


async def test_a_ladder_that_is_down_gets_a_clear_page(arena, tmp_path):
    async with open_site(arena, f"unix:{tmp_path.name}.sock") as site:
        page, call = await site.get("/seasons/1"), await site.api("GET", "/seasons")
        assert (await site.get("/static/base.css")).status_code == 200
    for response in (page, call):
        assert (response.status_code, response.headers["retry-after"]) == (503, "10")
        assert "The ladder is not answering just now" in response.text
        assert ".sock" not in response.text


def test_the_chart_puts_ratings_where_its_labels_say():
    points = [(1, 25, 8, 1), (6, 30, 5, 1), (11, 38, 6, 2)]
    history = [RatingPoint(games=n, mu=mu, sigma=sigma, version=v) for n, mu, sigma, v in points]
    drawn = chart(history)
    assert drawn.levels == [(100, 0), (75, 10), (50, 20), (25, 30), (0, 40)]
    assert drawn.rating == "0.0,97.5 50.0,62.5 100.0,50.0"
    assert (drawn.games[0], drawn.versions) == ((10, 2), [(100, 2)])
    assert chart(history[:1]) is None


async def test_the_handbook_tells_of_models_where_the_game_takes_them(arena, site):
    await arena.publish(find_game("skirmish").release)
    ants, skirmish = [Page(await site.get(f"/games/{it}")).text for it in ("ants", "skirmish")]
    assert "An adapter may spend 1,000,000 operations on a view." in ants
    assert "takes the same arrays here" in skirmish
    assert "An adapter may spend" not in skirmish


async def test_the_pages_and_the_exports_agree(arena, site):
    await arena.enter(await arena.sign_up("ada"))
    boards = (await arena.call("GetSeason", season_id=1)).boards
    for board in (it for it in boards if it.name != "basic-small-3p"):
        await arena.call("UpdateBoard", arena.admin, board_id=board.id, state="shelved")
    await play(arena, strengths={"greedy": 2, "ada": 1})
    assert "3 3\u20130\u20133 in 6 head-to-heads" in Page(await site.get("/seasons/1")).text
    [row] = rows(await site.get("/seasons/1/anchors.csv", arena.admin))
    assert (row["members"], row["greedy_score"], row["greedy_losses"]) == ("ada", "0.000", "3")
    assert (row["random_score"], row["random_wins"]) == ("1.000", "3")

    for state in ("locked", "final"):
        await arena.call("MoveSeason", arena.admin, season_id=1, state=state, with_anchors=True)
    await arena.drain({"greedy": 2, "ada": 1})
    await arena.tick()
    table = Page(await site.get("/seasons/1")).text.replace("−", "-")
    for row in rows(await site.get("/seasons/1/standings.csv")):
        assert f"{float(row['mu']):.1f} {float(row['rating']):.1f}" in table


async def test_an_empty_log_says_so_on_its_page_alone(arena, site):
    await duels_only(arena)
    await arena.tick()
    while work := await arena.claim():
        await arena.report(work, {"replay": gzip.compress(made_up_replay(work))})
    assert (await site.get("/matches/1/logs/0", arena.admin)).text == "The bot printed nothing.\n"
    assert (await site.api("GET", "/matches/1/logs/0", arena.admin)).text == ""


async def test_an_admin_finds_a_retired_entry_and_its_accounts(arena, site):
    entry_id = (await arena.enter(await arena.sign_up("ada"), "Rover")).entry_id
    await arena.call("UpdateEntry", arena.admin, entry_id=entry_id, retired=True)
    entry, account = f"/entries/{entry_id}", "/admin/entrants/2"
    for path, links in {
        "/admin/seasons/1/entries": {entry, account},
        entry: {account},
        account: {entry},
    }.items():
        assert links <= set(Page(await site.get(path, arena.admin)).links)


async def test_no_page_offers_the_source_of_a_deleted_account(arena, site):
    ada = await arena.sign_up("ada")
    version = await arena.enter(ada)

    async def offers():
        paths = f"/entries/{version.entry_id}", f"/versions/{version.id}"
        pages = [await site.get(path, arena.admin) for path in paths]
        assert [page.status_code for page in pages] == [200, 200]
        return [f"/versions/{version.id}/source" in page.text for page in pages]

    assert await offers() == [True, True]
    account = await arena.account(ada)
    await arena.call("DeleteAccount", ada, account_id=account.id, name="ada", password=PASSWORD)
    assert await offers() == [False, False]
