import pytest

from leitai_skirmish import UNITS
from tests.cartridges.skirmish.engine.playing import Match, basic_board, order
from tests.cartridges.skirmish.engine.scenes import SITE, cost, field, found, turned

WEAK, STRONG = {"handicap": 10}, {"handicap": 200}


def _raid(match, *raids):
    """For each pair of seats, the first's workers go and knock down the second's hall."""
    halls = {seat: match.one("hall", victim) for seat, victim in raids}
    gangs = {seat: match.own("worker", seat) for seat in halls}
    match.give(*(order("move", it, halls[seat]) for seat in halls for it in gangs[seat]))

    def sees(seat):
        return halls[seat]["id"] in [it["id"] for it in match.views[seat]["visibleEnemies"]]

    def stands(hall):
        return hall["owner"] in match.views and match.now(hall)

    match.until(lambda: all(map(sees, halls)), every=5)
    match.give(*(order("attack", it, target=halls[seat]) for seat in halls for it in gangs[seat]))
    match.until(lambda: not any(map(stands, halls.values())))


def _outcome(match):
    result = match.result()
    return result["reason"], result["ranks"]


@pytest.mark.parametrize("victims", [(0, 2), (2, 0), (3, 0, 2)])
def test_later_outs_rank_higher_and_the_last_standing_wins(victims):
    seats = len(victims) + 1
    board = field(seats=4) if seats == 4 else basic_board("round-3p")
    match = Match(board | {"camps": []}, *(WEAK if n in victims else STRONG for n in range(seats)))
    outs = [None] * seats
    for victim in victims:
        assert match.result()["reason"] is None
        _raid(match, (1, victim))
        outs[victim] = match.tick - 1
        assert victim not in match.views
        frame = match.frame()
        assert [seat["out"] for seat in frame["seats"]] == outs
        assert victim not in [unit["owner"] for unit in frame["units"]]
    ranking = [1, *reversed(victims)]
    assert _outcome(match) == ("last_standing", [ranking.index(n) + 1 for n in range(seats)])
    assert match.views == {}


def test_the_outs_of_one_tick_tie():
    match = Match(field(seats=4, creeps=()), STRONG, WEAK, STRONG, WEAK)
    _raid(match, (0, 1), (2, 3))
    assert (match.views.keys(), _outcome(match)) == ({0, 2}, (None, [1, 3, 1, 3]))


def test_two_seats_that_raze_each_other_at_once_draw():
    match = Match(field(), WEAK, WEAK)
    aside = [(it, turned((1500, -1000), n)) for n in (0, 1) for it in match.own("worker", n)]
    match.walk(*aside)
    _raid(match, (0, 1), (1, 0))
    assert _outcome(match) == ("last_standing", [1, 1])


def test_an_unfinished_building_keeps_a_seat_in():
    match = Match(field(), WEAK, STRONG)
    farm = found(match, "food", (-2560, 0))
    match.give(order("stop", match.one("worker")))
    _raid(match, (1, 0))
    assert match.result()["reason"] is None
    match.give(order("cancel", farm))
    assert _outcome(match) == ("last_standing", [2, 1])


def test_at_the_limit_seats_rank_by_strength_and_then_by_resources():
    ticks = 60
    match = Match(field(seats=4), {}, {}, {}, WEAK, max_turns=ticks)
    match.give(order("gather", match.one("worker", 2), target=match.nearest("ngol", 2)))
    found(match, "food", turned(SITE, 1, 4), seat=1)
    match.until(lambda: not match.views)
    result, units = match.result(), match.frame()["units"]
    assert (result["turns"], *_outcome(match)) == (ticks, "adjudicated", [3, 1, 2, 3])
    (farm,) = (unit for unit in units if "unfinished" in unit)
    start = sum(cost(*(unit["type"] for unit in units if unit.get("owner") == 0)))
    built = sum(cost("hhou")) * farm["hp"] // UNITS["hhou"].hp
    assert result["scores"] == [start, start + built, start, start]
