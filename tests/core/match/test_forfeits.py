import pytest

from leitai_core.match.forfeits import final_ranks, too_few_remain


@pytest.mark.parametrize(
    ("engine_ranks", "forfeits", "ranks"),
    [
        ([1, 1, 2], [None, None, None], [1, 1, 2]),
        ([1, 2], [7, None], [2, 1]),
        ([1, 2], [0, 0], [1, 1]),
        ([1, 2, 3, 4], [3, 9, None, None], [4, 3, 1, 2]),
        ([1, 2, 3, 3, 5], [4, 4, None, None, 0], [3, 3, 1, 1, 5]),
    ],
)
def test_forfeits_rank_last_and_later_ones_higher(engine_ranks, forfeits, ranks):
    assert final_ranks(engine_ranks, forfeits) == ranks


@pytest.mark.parametrize(
    ("forfeits", "stops"),
    [([None], False), ([0], True), ([None, 0], True), ([None, 0, None], False)],
)
def test_a_match_stops_when_nobody_is_left_to_play_against(forfeits, stops):
    assert too_few_remain(forfeits) is stops
