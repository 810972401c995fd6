import pytest

from tests.support.viewer import wait_for_turn

pytestmark = pytest.mark.slow
METER = {"fuel_per_ms": 1000, "runtime": "test", "host_version": 1, "memory_mib": 64}


def with_times(replay, time_us):
    for turns in replay["ticks"]:
        for turn in turns:
            turn["time_us"] = time_us
    return replay


def rows_at(page, turn):
    page.evaluate(f"viewers.a.seek({turn})")
    wait_for_turn(page, turn)
    rows = page.locator(".lv-times tr").all_inner_texts()[1:]
    return [" ".join(row.replace("\N{EN DASH}", "-").split()) for row in rows]


def test_each_seat_shows_its_turn_bank_mean_and_slowest_and_why_it_stopped(page, mount, site):
    replay = with_times(site.replay("ants"), 50_000)
    replay["settings"] |= {"turn_ms": 100, "time_bank_ms": 500, "opening_ticks": 2, "meter": METER}
    replay["seats"][1] |= {"forfeit": "exited", "forfeit_tick": 5, "stop": "<b>OUT_OF_FUEL"}
    ticks = replay["ticks"]
    ticks[3][0]["time_us"] = 300_000
    ticks[4][1] = None
    ticks[5][1]["time_us"] = 20_000
    ticks[9][0] |= {"time_us": 400_000, "strike": "timeout"}
    ticks[10] = [None, None]
    assert mount("ants", replay)
    assert page.inner_text(".lv-times caption") == "Metered time in ms · limit 100 a turn"

    assert rows_at(page, 10) == ["0 timeout 400 0 62.8 400", "1 - 500 40.0 50.0"]
    assert page.locator(".lv-result").last.inner_text() == "forfeit: exited (<b>OUT_OF_FUEL)"
    assert rows_at(page, 1) == ["0 - 500 62.8 400", "1 - 500 40.0 50.0"]
    assert rows_at(page, 3) == ["0 300 300 62.8 400", "1 50.0 500 40.0 50.0"]
    bar, used = (page.locator(it).last.bounding_box()["width"] for it in (".lv-bar", ".lv-used"))
    assert used == pytest.approx(bar / 2, abs=1)
    page.get_by_title("Go to tick 9").click()
    wait_for_turn(page, 9)


def test_a_time_control_shows_each_clock_with_its_increments(page, mount, site):
    replay = with_times(site.replay("ants"), 100_000)
    replay["settings"] |= {"turn_ms": 0, "time_bank_ms": 1000, "increment_ms": 150}
    assert mount("ants", replay)
    assert page.inner_text(".lv-times caption") == "Time in ms · time control 1+0.15 s"
    assert rows_at(page, 3) == ["0 100 1,200 100 100", "1 100 1,200 100 100"]


def test_an_old_replay_shows_its_times_and_one_with_no_times_shows_none(page, mount, site):
    replay = with_times(site.replay("ants"), 1500)
    replay["settings"] = {"turn_ms": 100, "step_ms": 0}
    replay["seats"] = [{"name": "a"}, {"name": "b"}]
    assert mount("ants", replay)
    assert page.inner_text(".lv-times .lv-heading") == "Time"
    assert rows_at(page, 0) == ["0 1.50 1.50 1.50", "1 1.50 1.50 1.50"]
    assert mount("ants", with_times(replay, 0), into="b", seat=0)
    assert "Time" not in page.inner_text("#b .lv-side")
