"""`leitai play GAME human BOT`, played in a real browser."""

import gzip
import json
import re
import shutil
import signal
import urllib.error
import urllib.request

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from leitai_common.rpc.seat_json import ENVELOPE
from leitai_core.digests import digest_of
from tests.support.command import PATIENT
from tests.support.seat import (
    CANVAS,
    Recording,
    addresses,
    chromium_only,
    middle_of,
    press,
    resign,
    shows,
)
from tests.support.viewer import colors, wait_for_turn

pytestmark = pytest.mark.slow

SEED = 987_654_321_987
TINY = 24, 24
"""The size of Ants' smallest board."""


@pytest.fixture
def play(leitai):
    def start(*words):
        return leitai.start("play", *words, "--replay", "m.json", BROWSER="true")

    return start


def replay_in(leitai):
    return json.loads((leitai.folder / "m.json").read_bytes())


def step(page, tick):
    page.keyboard.press(".")
    shows(page, f"tick {tick}")


def socket_of(url):
    return f"{url.replace('http', 'ws', 1)}seat"


def check_that_strangers_are_refused(url):
    origin = url.rsplit("/", 2)[0]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for where, headers, code in [(f"{origin}/", {}, 404), (url, {"Host": "other.test"}, 403)]:
        with pytest.raises(urllib.error.HTTPError, match=str(code)):
            direct.open(urllib.request.Request(where, headers=headers))
    with pytest.raises(InvalidStatus, match="403"):
        connect(socket_of(url), origin="http://other.test", proxy=None)


@chromium_only
def test_a_page_gets_its_seats_views_and_nothing_else_until_the_end(page, leitai, play, ants):
    bot = leitai.bot("rival.py", 'g.note("the rival\'s secret")\ng.act(["N"])')
    command = play("ants", bot, "human:Ada", "--seed", SEED, "--max-turns", 3, "--view", *PATIENT)
    heard = Recording(page)
    page.goto(*addresses(command))
    shows(page, "Paused")
    press(page, "Help")
    page.wait_for_selector("dialog[open]")
    page.go_back()
    page.wait_for_selector("dialog[open]", state="detached")
    step(page, 1)
    step(page, 2)
    [html] = [each.text() for each in heard.responses]
    during = list(heard.frames)
    page.keyboard.press(".")
    wait_for_turn(page, 3)

    replay = replay_in(leitai)
    contents = json.loads(re.search(r'id="contents">(.*?)</script>', html)[1])
    assert contents.pop("viz") == (ants.folder / "viz.js").read_text()
    options = {"labels": ["rival", "Ada"], "legalMoves": False, "refusals": None}
    assert {key: value for key, value in contents.items() if value} == {"options": options}
    for secret in (SEED, replay["salt"], replay["map"]["id"], "rival's secret"):
        assert str(secret) not in html + "".join(during)
    messages = [it for it in map(json.loads, during) if it["t"] != "age"]
    assert [it["t"] for it in messages] == ["start", "obs", "act", "obs", "act", "obs"]
    for turns, told in zip(replay["ticks"], heard.messages("obs"), strict=True):
        assert ENVELOPE & set(told) == {"t", "tick", "gameMs", "me", "deadlineMs", "bankMs"}
        view = {key: value for key, value in told.items() if key not in ENVELOPE}
        as_sent = json.dumps(view, separators=(",", ":")).encode()
        assert digest_of(as_sent) == turns[1]["view_digest"] != turns[0]["view_digest"]
    assert [it["actions"] for it in heard.messages("act")] == [
        turns[1]["action"] for turns in replay["ticks"]
    ]
    assert [it["t"] for it in heard.messages()[-2:]] == ["end", "replay"]

    shows(page, "A draw")
    linked = page.context.browser.new_page()
    linked.goto(f"{page.url}#turn=2")
    linked.wait_for_selector(".leitai-viewer[data-turn='2'] .lv-board canvas")
    linked.close()
    page.get_by_role("button", name="Watch the replay").wait_for()
    # The rest must work in a tab that has outlived its command.
    command.send_signal(signal.SIGINT)
    assert command.wait() == 0
    with page.expect_download() as download:
        press(page, "Save the replay")
    download.value.save_as(leitai.folder / "saved.json.gz")
    assert json.loads(gzip.decompress((leitai.folder / "saved.json.gz").read_bytes())) == replay
    assert leitai.json("verify", "saved.json.gz")["ok"]
    press(page, "Watch the replay")
    page.wait_for_selector(".lv-board canvas")
    page.keyboard.press("End")
    page.wait_for_url("**/#turn=3")


@chromium_only
def test_ants_walk_where_they_are_sent_through_a_second_tab_and_until_ctrl_c(page, leitai, play):
    crowd = [[row, col, 0] for row in (3, 4, 5) for col in (3, 4, 5)]
    wall = [0, 8, 1, 1] + [0, 23, 1, 1] * 7 + [0, 399]
    board = {"id": "crowd", "scenario": True, "players": 2, "rows": 24, "cols": 24, "water": wall}
    board |= {"food_respawn": False}
    leitai.write("crowd.json", json.dumps(board | {"ants": [*crowd, [19, 21, 1]]}))
    command = play("ants", "human", "idle", "--board", "crowd.json", *PATIENT)
    [url] = addresses(command)
    heard = Recording(page)
    page.goto(url)
    shows(page, "Paused")
    page.mouse.move(*middle_of(page, (2, 2), TINY))
    page.mouse.down()
    page.mouse.move(*middle_of(page, (6, 6), TINY), steps=2)
    page.mouse.up()
    shows(page, "selected 9")
    page.mouse.click(*middle_of(page, (4, 11), TINY), button="right")
    shows(page, "idle 0")
    for key in "]]] ":
        page.keyboard.press(key)
    shows(page, re.compile(r"tick ([3-9]\d|\d{3})"))
    page.keyboard.press("?")
    shows(page, "Paused")
    page.wait_for_selector('[data-to-move="true"]')
    mine = heard.messages("obs")[30]["mine"]
    assert [4, 11] in mine
    assert len(mine) == 9
    assert all(abs(row - 4) + abs(col - 11) <= 3 and col > 8 for row, col in mine)

    # Another tab takes the seat. Nothing that it sends out of turn reaches the referee.
    with connect(socket_of(url), proxy=None, max_queue=None) as other:
        for slip in ('{"t":"act","tick":0}', '{"t":"act","tick":999}', '{"t":"act"}', "hello"):
            other.send(slip)
        shows(page, "open in another tab")
    page.keyboard.press("Escape")
    seen = heard.messages("obs")
    press(page, "Play here")
    shows(page, f"Pausedtick {seen[-1]['tick']}")
    assert heard.messages("obs") == 2 * seen
    check_that_strangers_are_refused(url)
    step(page, len(seen))

    command.send_signal(signal.SIGINT)
    assert command.wait() == 128 + signal.SIGINT
    shows(page, re.compile("The command has ended|was cancelled"))
    assert not page.get_by_role("button", name="Resign").is_visible()
    assert leitai.survivors() == []


def test_two_people_play_chess_on_the_clock_and_both_see_the_mate(page, leitai, play):
    command = play("chess", "human:Ada", "human:Ben", "--time-control", "600+1")
    pages = [page, page.context.new_page()]
    for each, url in zip(pages, addresses(command, 2), strict=True):
        each.goto(url)
    for ply, move in enumerate(["f2f3", "e7e5", "g2g4", "d8h4"]):
        mover, waiter = pages[ply % 2], pages[1 - ply % 2]
        shows(mover, "Your turn")
        shows(waiter, "Waiting for")
        assert re.fullmatch(r"\d+:\d\d", mover.locator(".lv-play-clock").nth(ply % 2).inner_text())
        before = colors(waiter, CANVAS) if ply == 3 else None
        if ply < 2:
            mover.get_by_text("Legal moves").click()
        press(mover, move)
    for each, result in zip(pages, ["You lost", "You won"], strict=True):
        wait_for_turn(each, 4)
        shows(each, result)
        shows(each, "checkmate")
    assert colors(page, CANVAS) != before
    for each in pages:
        each.goto("about:blank")
    assert command.wait() == 0
    assert leitai.json("verify", "m.json")["ok"]


def test_a_game_with_no_viewer_is_played_as_text_and_resigned(page, leitai, play, ants):
    release = shutil.copytree(ants.folder, leitai.folder / "release")
    (release / "viz.js").unlink()
    manifest = json.loads((release / "cartridge.json").read_text()) | {"game": "bare"}
    (release / "cartridge.json").write_text(json.dumps(manifest))
    leitai.write("games.toml", '[games.bare]\npath = "release"')
    page.goto(*addresses(play("bare", "human", "idle", *PATIENT)))
    page.get_by_label("Your action").fill('["N"]')
    press(page, "Send")
    shows(page, "tick 1")
    press(page, "Resign")
    press(page, "Play on")
    resign(page)
    wait_for_turn(page, 2)
    shows(page, "human resigned")
    shows(page, "You lost")
    assert '"turn": 2' in page.inner_text(".lv-play-text")
    assert replay_in(leitai)["ticks"][0][0]["action"] == ["N"]


@chromium_only
def test_a_person_takes_over_a_fork_and_its_bot_crashes(page, leitai, play, site):
    bot = leitai.bot("fragile.py", "assert g.tick < 7, 'it broke'")
    command = play("ants", "human", bot, "--from", site.folder / "ants.json", "--turn", 6)
    heard = Recording(page)
    page.goto(*addresses(command))
    shows(page, "tick 6")
    assert [each["tick"] for each in heard.messages("obs")] == [*range(7)]
    step(page, 7)
    page.keyboard.press(".")
    shows(page, "fragile stopped running")
    shows(page, "You won")
    command.send_signal(signal.SIGINT)
    assert "it broke" in command.communicate()[1]
    assert leitai.json("verify", "m.json")["ok"]


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        ("compare ants human greedy", "leitai play GAME human BOT"),
        ("tournament ants human greedy random", "leitai play GAME human BOT"),
        ("play ants human --metered", "without --metered"),
        ("play ants human --realtime", "Leave out --realtime"),
    ],
)
def test_a_person_is_refused_where_only_bots_play(leitai, words, remedy):
    assert remedy in leitai(*words.split(), code=2).stderr
