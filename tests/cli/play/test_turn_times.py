import re

from tests.support.command import PATIENT

SHORT = "--max-turns", 3, "--board", "basic-tiny-2p", *PATIENT


def test_play_reports_the_times_that_the_replay_records(leitai):
    slow = leitai.bot("slow.py", "time.sleep(0.5 * (g.tick == 1))")
    told = leitai.json("play", "ants", "idle", slow, *SHORT)
    times = sorted(tick[1]["time_us"] for tick in leitai.replay(told)["ticks"])
    used = told["time_used"][1]
    assert [used[key] for key in ("turns", "median_us", "max_us")] == [3, *times[1:]]
    assert used["max_us"] >= 100_000
    assert used["limit_us"] == 60_000_000


def test_compare_follows_a_bot_through_both_seats_and_keeps_its_times(leitai):
    slow = leitai.bot("slow.py", "time.sleep(0.25)")
    command = "compare", "ants", "idle", slow, *SHORT, "--games", 2, "--out", "run"
    used = leitai.json(*command)["time_used"]["old"]
    assert used["turns"] == 6
    assert min(used["mean_us"], used["median_us"]) >= 50_000
    text = leitai(*command).stdout
    assert "Turn times, by the wall clock. A turn has 60,000 ms." in text
    assert re.search(r"(?m)^slow\.py +([\d.,]+ ms +){4}[\d.]+% *$", text)
