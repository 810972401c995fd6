import msgspec
import pytest

from leitai.v1.referee_pb2 import MatchSpec
from leitai_core.errors import LeitaiError
from leitai_core.game.manifests import Cartridge, Limits, Orders
from leitai_core.game.match_settings import resolve_settings

TURNS = Cartridge("turns", "1", 1, Limits(max_turns=9, turn_ms=1000))
ORDERS = Orders("who", "crew", "tag", per_tick=32, apm=3000)
TIMED = Cartridge("timed", "1", 1, Limits(9, 180, tick_ms=200, time_bank_ms=5000), orders=ORDERS)
UNTIMED_ORDERS = msgspec.structs.replace(TURNS, orders=Orders("who", "crew", "tag", per_tick=4))


@pytest.mark.parametrize(
    ("game", "asked", "times", "asks_on"),
    [
        (TIMED, {}, (200, 180, 5000), [0, 1, 2, 3]),
        (TIMED, {"tick_ms": 600}, (600, 180, 5000), [0, 3]),
        (TIMED, {"realtime": True, "turn_ms": 9999}, (200, 180, 0), [0, 1, 2, 3]),
        (TIMED, {"realtime": True, "tick_ms": 400}, (400, 360, 0), [0, 2]),
        (TURNS, {}, (0, 1000, 0), [0, 1, 2, 3]),
        (TURNS, {"realtime": True}, (200, 180, 0), [0, 1, 2, 3]),
        (TURNS, {"realtime": True, "tick_ms": 70}, (70, 63, 0), [0, 1, 2, 3]),
    ],
)
def test_the_clock_follows_the_game_and_the_request(game, asked, times, asks_on):
    settings = resolve_settings(MatchSpec(**asked), game)
    assert (settings.tick_ms, settings.turn_ms, settings.time_bank_ms) == times
    assert [tick for tick in range(4) if settings.asks_on(tick)] == asks_on


def test_budgets_can_be_lowered():
    assert resolve_settings(MatchSpec(), TIMED).orders == ORDERS
    lowered = resolve_settings(MatchSpec(apm=60, orders_per_tick=2), TIMED).orders
    assert (lowered.apm, lowered.per_tick) == (60, 2)


@pytest.mark.parametrize(
    ("game", "asked", "remedy"),
    [
        (TIMED, {"tick_ms": 300}, "multiple of that, such as 400"),
        (TIMED, {"tick_ms": 0}, "multiple of that"),
        (TIMED, {"tick_ms": 100, "realtime": True}, "multiple of that"),
        (TIMED, {"apm": 3001}, "from 1 to 3,000"),
        (TIMED, {"apm": 0}, "from 1 to 3,000"),
        (TIMED, {"orders_per_tick": 33}, "from 1 to 32"),
        (TURNS, {"tick_ms": 200}, "only in real time"),
        (TURNS, {"tick_ms": 5, "realtime": True}, "from 10 to"),
        (TURNS, {"apm": 60}, "no orders"),
        (UNTIMED_ORDERS, {"apm": 60}, "no game time"),
    ],
)
def test_what_the_game_cannot_do_is_refused_with_a_remedy(game, asked, remedy):
    with pytest.raises(LeitaiError, match=remedy):
        resolve_settings(MatchSpec(**asked), game)


def test_a_manifest_cannot_count_minutes_without_game_time():
    with pytest.raises(ValueError, match=r"limits\.tick_ms"):
        Cartridge("turns", "1", 1, TURNS.limits, orders=ORDERS)
