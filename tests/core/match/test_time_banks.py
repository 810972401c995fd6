"""The banks that a replay's times give."""

from msgspec.structs import replace

from leitai_core.game.match_settings import Settings
from leitai_core.match.replay import Fork, Player, Turn
from leitai_core.match.time_banks import TimeBanks

USUAL = Settings(turn_ms=100, time_bank_ms=1000, startup_ms=1, strikes=5, tick_ms=0)
CLOCK = replace(USUAL, turn_ms=0, increment_ms=50, times_humans=True)


def banks_ms(settings, times_ms, *, then=None, was_human=False):
    """With `then`, the first two ticks were played under those settings, before a fork."""
    seats = [Player("a", None, was_human)]
    forks = [Fork(tick=2, match_id="", key="", seats=seats, settings=then)] if then else []
    banks, left = TimeBanks(settings, forks, [False]), []
    for tick, ms in enumerate(times_ms):
        banks.charge(tick, [None if ms is None else Turn(view_digest="", time_us=ms * 1000)])
        left.append(banks.left_us[0] // 1000)
    return left


def test_only_a_turn_that_a_bot_took_in_time_earns_the_increment():
    opened = replace(CLOCK, opening_ticks=1)
    assert banks_ms(opened, [0, 300, None, 0, 800]) == [1000, 750, 750, 800, 0]


def test_a_fork_takes_over_the_banks_unless_the_time_control_changes():
    times = [300, 300, 300]
    assert banks_ms(CLOCK, times, then=CLOCK) == [750, 500, 250]
    assert banks_ms(USUAL, times, then=replace(USUAL, turn_ms=250)) == [950, 900, 700]
    for then in (USUAL, replace(CLOCK, increment_ms=0)):
        assert banks_ms(CLOCK, times, then=then) == [1000, 1000, 750]


def test_a_bot_that_takes_over_from_an_untimed_person_has_the_whole_bank():
    assert banks_ms(USUAL, [9000, 9000], then=USUAL, was_human=True) == [1000, 1000]
