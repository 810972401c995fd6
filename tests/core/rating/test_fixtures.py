from itertools import count, islice
from pathlib import Path

import pytest

from leitai.v1.referee_pb2 import MatchSpec
from leitai_core.rating.fixtures import seat_swapped
from leitai_runner.bots.program import Program


@pytest.mark.parametrize("names", ["ab", "abc", "abcd"])
def test_in_each_round_every_bot_has_every_seat_once(names):
    bots = [Program(name, [], Path()) for name in names]
    endless = seat_swapped(bots, ["small", "large"], count(7), MatchSpec(max_turns=9))
    for number, board in enumerate(["small", "large", "small"]):
        fixtures = list(islice(endless, len(bots)))
        for fixture in fixtures:
            assert fixture.round == number
            assert fixture.spec == MatchSpec(board_json=board, seed=7 + number, max_turns=9)
            assert [fixture.programs[seat] for seat in fixture.seats] == bots
        for seats in zip(*(fixture.seats for fixture in fixtures), strict=True):
            assert sorted(seats) == list(range(len(bots)))
