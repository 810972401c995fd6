import json
import re
import signal
import socket
import urllib.error
import urllib.request

import pytest

from leitai_core.local.replay_files import read_replay
from tests.support.command import PATIENT
from tests.support.viewer import (
    SEAT_COLORS,
    colors,
    install_without_viewer,
    saved_replay,
    wait_for_address,
    wait_for_turn,
)

pytestmark = pytest.mark.slow

WAITER = """
    g.note("at", g.tick)
    g.mark(g.ants[0], color="#ff00ff", radius=3)
    while g.tick == 3 and not pathlib.Path("go on").exists():
        time.sleep(0.02)
"""


@pytest.fixture(autouse=True)
def no_real_browser(leitai):
    leitai.variables["BROWSER"] = "true"


def address(process):
    return next(found[0] for line in process.stderr if (found := re.search(r"http://\S+", line)))


def test_a_page_to_send_stands_alone_and_holds_a_replay_that_verifies_without_notes(
    page, site, leitai, downloads
):
    leitai("view", site.folder / "ants.json", "--html", "a page.html", "--turn", 5, "--seat", 0)
    page.context.set_offline(True)
    page.goto((leitai.folder / "a page.html").as_uri())
    wait_for_turn(page, 5)
    assert colors(page)[SEAT_COLORS[0]]
    assert page.title() == "ants: <img src=x onerror=alert(1)> v greedy"
    assert page.locator(".lv-note, img").count() == 0
    saved = saved_replay(page, downloads)
    (leitai.folder / "saved.json").write_bytes(saved)
    assert b"secret" not in saved
    assert leitai.json("verify", "saved.json")["ok"]

    leitai("view", site.folder / "ants.json", "--html", "a page.html", "--turn", 5, "--with-notes")
    page.reload()
    assert page.inner_text(".lv-note").startswith("secret 5")


def test_a_served_replay_is_only_at_its_secret_address(page, site, leitai):
    viewing = leitai.start("view", site.folder / "skirmish.json", "--turn", 3)
    url = address(viewing)
    page.goto(url)
    wait_for_turn(page, 3)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="404"):
        direct.open(url.rsplit("/", 2)[0])
    viewing.send_signal(signal.SIGINT)
    assert viewing.wait() == 0


def test_a_match_is_followed_live_and_then_served_whole(page, leitai, downloads):
    bot = leitai.bot("waiter.py", WAITER)
    playing = leitai.start("play", "ants", bot, "random", "--max-turns", 8, "--view", *PATIENT)
    page.goto(address(playing))
    wait_for_turn(page, 3)
    assert page.inner_text(".lv-clock") == "3 / 3 · live"
    assert page.locator(".lv-times .lv-link:enabled:visible").count() == 2
    assert page.inner_text(".lv-note") == "at 2"
    assert colors(page)[0xFF00FF]
    assert "#" not in page.url
    (leitai.folder / "go on").touch()
    wait_for_turn(page, 8)
    page.get_by_text("turn limit").wait_for()
    page.keyboard.press("ArrowLeft")
    wait_for_address(page, "#turn=7")
    assert page.inner_text(".lv-note") == "at 7"
    saved = saved_replay(page, downloads)
    assert "Ctrl-C" in next(line for line in playing.stderr if "Press" in line)
    assert [saved] == [*map(read_replay, (leitai.folder / "replays").iterdir())]
    page.reload()
    wait_for_turn(page, 7)
    page.get_by_text("Save the replay").wait_for()
    playing.send_signal(signal.SIGINT)
    assert playing.wait() == 0
    assert "turn_limit after 8 ticks" in playing.stdout.read()


def test_a_live_match_that_ends_while_a_turn_is_being_shown_is_played_out(page, leitai):
    bot = leitai.bot("waiter.py", WAITER)
    playing = leitai.start("play", "ants", bot, "random", "--max-turns", 5, "--view", *PATIENT)
    page.goto(address(playing) + "#turn=2")
    page.get_by_text("2 / 3 · live").wait_for()
    wait_for_turn(page, 2)
    page.get_by_label("Speed").select_option(index=0)
    page.get_by_role("button", name="Play").first.click()
    wait_for_turn(page, 3)
    (leitai.folder / "go on").touch()
    wait_for_turn(page, 5)


def test_a_game_with_no_viewer_is_shown_as_text_once_it_is_over(page, leitai, ants):
    install_without_viewer(leitai, ants)
    bot = leitai.bot("waiter.py", WAITER)
    playing = leitai.start("play", "bare", bot, "idle", "--max-turns", 300, "--view", *PATIENT)
    page.goto(address(playing))
    (leitai.folder / "go on").touch()
    page.wait_for_selector("[data-turn]")
    last = int(page.get_attribute(".lv-slider", "max"))
    page.keyboard.press("End")
    wait_for_turn(page, last)
    assert json.loads(page.inner_text(".lv-text"))["turn"] == last > 100
    page.keyboard.press("v")
    page.get_by_text(f"was last asked on tick {last - 1}").wait_for()
    assert "mine" in json.loads(page.inner_text(".lv-text"))


def test_bad_input_is_named_and_nothing_is_lost(site, leitai):
    path = site.folder / "ants.json"
    leitai.write("cut.json", path.read_text()[:3000])
    leitai.write(
        "old.json", json.dumps(site.replay("ants") | {"engine_digest": "sha256:" + "0" * 64})
    )
    leitai.write("mine.html", "precious")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        cases = {
            "not a whole replay": ["cut.json"],
            "which is not here": ["old.json"],
            "lost.json": ["lost.json"],
            "It has: battle, collision, gather": ["ants:nothing"],
            "no seat 2": [path, "--seat", 2],
            "another name": [path, "--html", "mine.html"],
            "listen": [path, "--port", taken.getsockname()[1]],
        }
        for says, arguments in cases.items():
            assert says in leitai("view", *arguments, code=2).stderr
    assert (leitai.folder / "mine.html").read_text() == "precious"
