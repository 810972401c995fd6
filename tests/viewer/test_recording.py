"""The viewer shows an outside engine's match from its replay alone."""

import json
import re

import pytest

from tests.support.command import PATIENT
from tests.support.outside import add_counter
from tests.support.viewer import go_to_address, wait_for_turn

pytestmark = pytest.mark.slow
WAITER = """
    while g.tick == 5 and not pathlib.Path("go on").exists():
        time.sleep(0.02)
"""


def shown(page):
    return json.loads(page.inner_text(".lv-text"))


def test_it_is_watched_live_and_then_with_no_adapter(page, leitai):
    add_counter(leitai)
    bots = "one", leitai.bot("waiter.py", WAITER)
    flags = "--max-turns", 230, "--replay", "match.json", "--view", *PATIENT
    playing = leitai.start("play", "counter", *bots, *flags, BROWSER="true")
    page.goto(next(it[0] for line in playing.stderr if (it := re.search(r"http://\S+", line))))
    wait_for_turn(page, 5)
    assert shown(page) == {"turn": 5, "counts": [5, 0]}
    (leitai.folder / "go on").touch()
    page.wait_for_selector('.lv-slider[max="230"]')
    page.keyboard.press("End")
    wait_for_turn(page, 230)
    assert shown(page)["counts"] == [230, 0]
    next(line for line in playing.stdout if line.startswith("Replay:"))

    (leitai.folder / "games.toml").unlink()
    leitai("view", "match.json", "--html", "page.html", "--turn", 0)
    page.goto((leitai.folder / "page.html").as_uri())
    assert page.inner_text("#warning") == ""
    for turn in (199, 100, 0, 99, 230, 200):
        go_to_address(page, f"#turn={turn}")
        wait_for_turn(page, turn)
        assert shown(page) == {"turn": turn, "counts": [turn, 0]}
    page.keyboard.press("v")
    page.wait_for_function("() => document.querySelector('.lv-text').innerText.includes('own')")
    assert shown(page)["own"] == 200


def test_a_match_that_never_began_shows_its_start(page, leitai):
    add_counter(leitai)
    leitai("play", "counter", leitai.write("broken.py", "("), "--replay", "match.json", *PATIENT)
    leitai("view", "match.json", "--html", "page.html")
    page.goto((leitai.folder / "page.html").as_uri())
    wait_for_turn(page, 0)
    assert shown(page) == {"turn": 0, "counts": [0, 0]}
    assert leitai.json("verify", "match.json")["proved"]
