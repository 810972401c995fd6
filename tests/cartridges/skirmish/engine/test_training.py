import pytest

from leitai_skirmish import RULES, UNITS
from tests.cartridges.skirmish.engine.playing import Match, gap, order
from tests.cartridges.skirmish.engine.scenes import armies, cost, field, less, opening

WORKER = UNITS["hpea"]


def test_a_queue_is_paid_for_at_once_and_comes_out_in_order_and_on_time():
    match = armies()
    barracks, purse, (used, _) = match.one("barracks"), match.purse(), match.res()["food"]
    codes = ["hrif", "hfoo"]
    match.give(*(order("train", barracks, code=code) for code in codes))
    assert match.now(barracks)["queue"] == codes
    assert match.purse() == less(purse, cost(*codes))
    used += sum(UNITS[code].food for code in codes)
    assert match.res()["food"][0] == used

    for code, spent in zip(codes, (1, 0), strict=True):
        count = len(match.views[0]["units"])
        match.wait(UNITS[code].ticks - spent - 1)
        assert len(match.views[0]["units"]) == count
        assert match.now(barracks)["progress"] == 100 * (UNITS[code].ticks - 1) // UNITS[code].ticks
        match.wait(1)
        (recruit,) = match.views[0]["units"][count:]
        assert (recruit["type"], recruit["hp"]) == (code, UNITS[code].hp)
        assert 0 < gap(recruit, barracks) < RULES.cell
    assert match.now(barracks) == barracks
    assert match.res()["food"][0] == used


def test_cancel_refunds_the_last_of_the_queue_and_lets_the_first_go_on():
    match = armies()
    barracks, res = match.one("barracks"), match.res()
    match.give(order("train", barracks, code="hfoo"), order("train", barracks, code="hrif"))
    match.wait(9)
    match.give(order("cancel", barracks))
    assert match.now(barracks)["queue"] == ["hfoo"]
    assert match.now(barracks)["progress"] == 1100 // UNITS["hfoo"].ticks
    match.give(order("cancel", barracks))
    assert (match.now(barracks), match.res()) == (barracks, res)
    match.give(order("train", barracks, code="hfoo"))
    assert match.now(barracks)["progress"] == 100 // UNITS["hfoo"].ticks


def test_recruits_walk_to_the_rally_point():
    match = opening()
    hall, point = match.one("hall"), (-1500, -700)
    match.give(order("rally", hall, point), order("train", hall, code="hpea"))
    assert match.now(hall)["rally"] == {"x": -1500, "y": -700}
    match.until(lambda: len(match.own("worker")) > RULES.start_workers)
    recruit = match.own("worker")[-1]
    match.until(lambda: "order" not in match.now(recruit))
    assert gap(match.now(recruit), point) <= 12


def test_a_seat_has_one_hero_at_a_time():
    match = armies()
    hall, hero = match.one("hall"), match.one("hero")
    again = order("train", hall, code="Hmkg")
    match.step({0: [again]})
    assert match.reasons() == ["AT_LIMIT"]
    while match.now(hero):
        match.give(order("move", hero, match.one("barracks", 1)))
        assert match.tick < 9000
    match.step({0: [again, again]})
    assert match.views[0]["errors"] == [{"index": 1, "unit": hall["id"], "reason": "AT_LIMIT"}]
    match.until(lambda: match.own("hero"), every=10)
    assert match.one("hero")["id"] != hero["id"]


def test_a_queue_is_refunded_if_its_building_falls():
    match = Match(field(), {"handicap": 10}, {})
    hall, raiders = match.one("hall"), match.own("worker", 1)
    match.give(order("build", match.one("worker"), (-2560, 0), code="hhou"))
    match.walk(*((raider, (-1300, -1300)) for raider in raiders))
    match.give(*(order("attack", raider, target=hall) for raider in raiders))
    match.until(lambda: match.now(hall)["hp"] < 30)
    purse = match.purse()
    match.give(*[order("train", hall, code="hpea")] * 2)
    assert match.until(lambda: not match.now(hall)) < WORKER.ticks
    assert match.purse() == purse


@pytest.mark.parametrize("race", ["human", "orc"])
def test_a_seat_starts_with_a_hall_workers_and_a_purse(race):
    match = Match(field(), {"race": race}, {})
    hall, *workers = (UNITS[unit["type"]] for unit in match.views[0]["units"])
    assert (hall.race, hall.role) == (race, "hall")
    assert [(it.race, it.role) for it in workers] == [(race, "worker")] * RULES.start_workers
    assert match.res() == {
        "gold": RULES.start_gold,
        "lumber": RULES.start_lumber,
        "food": [sum(it.food for it in workers), hall.feeds],
    }
