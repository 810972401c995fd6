import shlex
import shutil

import pytest

from tests.support.viewer import colors, pasted, wait_for_turn

pytestmark = pytest.mark.slow
FORK_COLOR = 0x5FD6A4


def test_a_fork_is_marked_and_each_tick_names_who_played_it(page, mount, site):
    replay = site.replay("ants")
    replay["settings"] |= {"turn_ms": 100, "time_bank_ms": 500, "opening_ticks": 20}
    replay["ticks"][3][1]["time_us"] = 60_200_000
    seats = [{"name": "<b>old</b>"}, {"name": "older"}]
    replay["forks"] = [{"tick": 20, "match_id": "f0", "seats": seats, "settings": {"turn_ms": 6e4}}]
    assert mount("ants", replay | {"game": "$(ants)"}, turn=19)
    said = "Forked at tick 20 from match f0. Until then: <b>old</b> v older."
    assert page.inner_text(".lv-forked") == said
    assert colors(page, ".lv-timeline canvas")[FORK_COLOR]
    assert page.locator(".lv-name").last.inner_text() == "older"
    assert page.locator(".lv-times tr").last.inner_text().split()[1:3] == ["\N{EN DASH}", "300"]
    page.click(".lv-forked button")
    wait_for_turn(page, 20)
    assert page.locator(".lv-name").last.inner_text() == "greedy"
    assert page.inner_text(".lv-command") == "leitai play GAME --from replay.json.gz --turn 20"
    page.keyboard.press("End")
    page.wait_for_selector(".lv-command", state="hidden")


def test_the_command_for_the_tick_on_screen_is_copied_and_safe_to_paste(page, site, leitai):
    script, name = "<img src=x onerror=alert(1)>.py", "it's $(my) match.json"
    shutil.copy(site.folder / script, leitai.folder)
    shutil.copy(site.folder / "ants.json", leitai.folder / name)
    viewing = leitai.start("view", name, "--turn", 5, "--no-open")
    page.goto(viewing.stderr.readline().split()[-1])
    wait_for_turn(page, 5)
    page.keyboard.press("ArrowRight")
    wait_for_turn(page, 6)
    page.get_by_title("Copy the command").click()
    copied = shlex.split(pasted(page))
    bots = f"./{script}", "greedy"
    assert copied == ["leitai", "play", "ants", *bots, "--from", name, "--turn", "6"]

    leitai("view", name, "--html", "sent.html", "--turn", 5)
    page.goto((leitai.folder / "sent.html").as_uri())
    wait_for_turn(page, 5)
    sent = page.inner_text(".lv-command")
    assert sent.endswith(" greedy --from replay.json.gz --turn 5")
    assert "img" not in sent
