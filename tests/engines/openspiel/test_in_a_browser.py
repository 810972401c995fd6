"""A person plays by hand, and then watches the replay."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.command import PATIENT
from tests.support.seat import addresses, press, shows
from tests.support.viewer import wait_for_turn
from tests.viewer.conftest import browser, downloads, page  # noqa: F401

pytestmark = pytest.mark.heavy


def test_a_person_plays_poker_by_the_moves_names_and_sees_each_side_after(page, leitai):  # noqa: F811
    caller = leitai.bot("caller.py", "g.act(1)")
    flags = "--seed", 1, "--replay", "match.json", *PATIENT
    command = leitai.start("play", "openspiel/leduc_poker", "human", caller, *flags, BROWSER="true")
    page.goto(*addresses(command))
    for number in (1, 2):
        expect(page.locator(".lv-play-text")).to_contain_text(f"[Round {number}]", timeout=60_000)
        assert "Cards" not in page.inner_text(".lv-play-text")
        press(page, "Raise")
    shows(page, "score")
    expect(page.locator(".lv-play-text")).to_contain_text("Seat 1 played: Call", timeout=60_000)
    replay = json.loads((leitai.folder / "match.json").read_bytes())
    assert [tick[0]["action"] for tick in replay["ticks"][::2]] == [2, 2]

    leitai("view", "match.json", "--html", "page.html", "--turn", 1)
    page.goto((leitai.folder / "page.html").as_uri())
    wait_for_turn(page, 1)
    assert "Seat 0 played: Raise" in page.inner_text(".lv-text")
    page.keyboard.press("v")
    expect(page.locator(".lv-text")).to_contain_text("[Observer: 0]")
    expect(page.locator(".lv-action")).to_have_text("2: Raise")
