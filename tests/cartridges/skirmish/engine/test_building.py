import pytest

from leitai_skirmish import RULES, UNITS
from tests.cartridges.skirmish.engine.playing import Match, gap, order, place
from tests.cartridges.skirmish.engine.scenes import (
    CAMP,
    CELL,
    SITE,
    armies,
    build,
    cost,
    earn,
    field,
    found,
    less,
    opening,
    ring,
    turned,
)

FARM = UNITS["hhou"]
START = (RULES.start_gold, RULES.start_lumber)


def test_a_building_is_paid_for_at_once_and_grows_from_a_tenth_in_its_time():
    match = opening()
    worker, fed = match.one("worker"), match.res()["food"][1]
    match.give(order("build", worker, SITE, code="hhou"))
    assert (match.purse(), match.own("food")) == (less(START, cost("hhou")), [])
    match.until(lambda: match.own("food"))
    farm = match.one("food")
    assert (place(farm), farm["hp"], farm["progress"]) == (SITE, FARM.hp // 10, 0)
    assert match.now(worker)["order"] == {"do": "repair", "target": farm["id"]}
    assert match.res()["food"][1] == fed
    assert match.until(lambda: "unfinished" not in match.now(farm)) == FARM.ticks
    assert (match.now(farm)["hp"], match.res()["food"][1]) == (FARM.hp, fed + FARM.feeds)
    assert match.purse() == less(START, cost("hhou"))
    assert "order" not in match.now(worker)


@pytest.mark.parametrize("code", ["hhou", "hbar"])
@pytest.mark.parametrize("nudge", [(0, 0), (63, -63), (-63, 20)])
def test_a_site_is_moved_to_the_nearest_whole_cells(code, nudge):
    match = opening()
    x, y = (along + UNITS[code].size % 2 * CELL // 2 for along in SITE)
    match.give(order("build", match.one("worker"), (x + nudge[0], y + nudge[1]), code=code))
    assert match.one("worker")["order"] == {"do": "build", "code": code, "x": x, "y": y}


@pytest.mark.parametrize("instead", ["stop", "cancel", "hold"])
def test_a_building_that_never_starts_is_refunded_in_full(instead):
    match = opening()
    match.give(order("build", match.one("worker"), (0, 0), code="hbar"))
    match.give(order(instead, match.one("worker")))
    assert match.purse() == START


def test_a_second_site_is_paid_for_with_the_first():
    match = opening()
    for site in [(0, 0), (0, 0), (512, 0)]:
        match.give(order("build", match.one("worker"), site, code="htow"))
        assert match.purse() == less(START, cost("htow"))


def test_a_worker_that_is_killed_on_its_way_is_refunded():
    match = Match(field(), {"handicap": 10}, {})
    worker = match.one("worker")
    match.walk((worker, (CAMP[0] - 700, CAMP[1])))
    match.give(order("attack", worker, target=match.nearest("creep")))
    match.until(lambda: "asleep" not in match.nearest("creep"))
    while match.now(worker):
        match.give(order("build", worker, (2048 * (-1) ** match.tick, -512), code="hhou"))
        assert match.tick < 600
    assert match.purse() == START


def test_a_building_grows_only_while_worked_on_and_no_faster_with_two():
    match = opening()
    farm, (first, second, *_) = found(match, "food", SITE), match.own("worker")
    match.give(order("move", second, (SITE[0], SITE[1] - 180)), order("stop", first))
    match.until(lambda: "order" not in match.now(second))
    assert match.now(farm) == farm
    match.give(order("repair", first, target=farm), order("repair", second, target=farm))
    assert match.until(lambda: "unfinished" not in match.now(farm)) == FARM.ticks - 1


def test_cancelling_an_unfinished_building_gives_part_back_and_frees_the_site():
    match = opening()
    match.give(order("cancel", found(match, "food", SITE)))
    lost = [paid - paid * RULES.refund_percent // 100 for paid in cost("hhou")]
    assert (match.own("food"), match.purse()) == ([], less(START, lost))
    assert "order" not in match.one("worker")
    assert place(found(match, "food", SITE)) == SITE


def test_the_seats_own_units_step_aside():
    match = opening()
    bystander = match.own("worker")[1]
    match.walk((bystander, SITE))
    farm = found(match, "food", SITE)
    assert 0 < gap(match.now(bystander), farm) < CELL


@pytest.mark.parametrize("obstacle", ["building", "unit"])
def test_a_site_blocked_by_something_unseen_fails_only_on_arrival(obstacle):
    match, site = opening(), (512, 512)
    if obstacle == "building":
        found(match, "food", site, seat=1)
    else:
        match.walk((match.one("worker", 1), site))
    worker = match.one("worker")
    assert match.views[0]["visibleEnemies"] == []
    match.give(order("build", worker, site, code="hhou"))
    match.until(match.reasons)
    assert match.views[0]["errors"] == [
        {"index": None, "unit": worker["id"], "reason": "SITE_BLOCKED"}
    ]
    assert gap(match.now(worker), {"type": "hhou", "x": 512, "y": 512}) <= RULES.reach
    assert (match.purse(), match.own("food")) == (START, [])


def test_two_seats_that_start_on_one_site_at_once_both_fail():
    match = Match(field())
    match.give(*(order("build", match.one("worker", seat), (0, 0), code="hhou") for seat in (0, 1)))
    match.until(match.reasons)
    for seat in (0, 1):
        assert (match.reasons(seat), match.purse(seat)) == (["SITE_BLOCKED"], START)


def test_a_site_with_no_way_to_it_is_given_up_and_refunded():
    match = opening(water=ring((-576, -576), 3))
    match.give(order("build", match.one("worker"), (-576, -576), code="hhou"))
    match.until(match.reasons)
    assert (match.reasons(), match.purse()) == (["NO_PATH"], START)


def _damaged_farm():
    match = armies()
    farm, grunt = build(match, "food", (0, 0)), match.one("melee", 1)
    match.walk((match.one("worker"), (-900, 0)), (grunt, (900, 0)))
    match.give(order("attack", grunt, target=farm))
    match.until(lambda: match.now(farm)["hp"] < FARM.hp * 2 // 3)
    match.walk((grunt, turned(SITE, 1)))
    return match, match.now(farm)


def test_each_worker_repairs_at_the_rate_of_building_and_pays_for_it():
    match, farm = _damaged_farm()
    workers = match.own("worker")[:2]
    match.walk((workers[0], (-180, 0)), (workers[1], (0, -180)))
    assert match.now(farm) == farm
    gold = match.res()["gold"]
    match.give(*(order("repair", worker, target=farm) for worker in workers))
    assert match.now(farm)["hp"] == farm["hp"] + 2 * (FARM.hp // FARM.ticks)
    assert match.res()["gold"] == gold - 2 * RULES.repair_gold
    match.until(lambda: not any("order" in match.now(worker) for worker in workers))
    assert match.now(farm)["hp"] == FARM.hp


def test_a_seat_has_no_more_buildings_or_food_than_the_limits():
    wood = [(x, y) for x in (-2496, -2624, -2752) for y in range(-2496, -1400, CELL)]
    match = Match(field(trees=wood, creeps=()))
    earn(match, *cost(*["hhou"] * RULES.max_buildings))
    workers, pitch = match.own("worker"), (FARM.size + 1) * CELL
    sites = [(-1024 + n % 8 * pitch, -2560 + n // 8 * pitch) for n in range(RULES.max_buildings)]
    spare = sites.pop()
    while sites:
        idle = [worker for worker in workers[1:] if "order" not in match.now(worker)]
        match.give(*(order("build", it, sites.pop(), code="hhou") for it in idle[: len(sites)]))
        match.wait(20)
    match.step({0: [order("build", workers[0], spare, code="hhou")]})
    assert match.reasons() == ["AT_LIMIT"]
    assert match.res()["food"][1] == RULES.max_food
