from leitai_skirmish import RULES, UNITS
from tests.cartridges.skirmish.engine.playing import Match, gap, order
from tests.cartridges.skirmish.engine.scenes import CAMP, armies, field


def _below_the_camp(distance):
    return CAMP[0], CAMP[1] + distance


def _asleep(match):
    return [creep.get("asleep", False) for creep in match.neutrals("creep")]


def test_creeps_sleep_and_are_left_alone_until_a_unit_comes_near():
    match = armies()
    footman = match.one("melee")
    match.walk((footman, _below_the_camp(900)))
    match.walk((footman, _below_the_camp(RULES.camp_radius + 30)))
    creeps = match.neutrals("creep")
    match.wait(20)
    assert (match.neutrals("creep"), _asleep(match)) == (creeps, [True, True])
    match.walk((footman, _below_the_camp(RULES.camp_radius - 30)))
    assert _asleep(match) == [False, False]
    match.until(lambda: match.now(footman)["hp"] < footman["hp"], within=10)


def test_a_camp_wakes_when_hurt_from_afar_and_heals_quickly_once_it_sleeps_again():
    match = armies()
    hero = match.one("hero")
    match.walk((hero, _below_the_camp(900)))
    troll = next(creep for creep in match.neutrals("creep") if creep["type"] == "nftr")
    match.give(order("cast", hero, spell="thunderbolt", target=troll))
    match.until(lambda: match.now(troll)["hp"] < troll["hp"])
    assert gap(match.now(hero), CAMP) > RULES.camp_radius
    assert _asleep(match) == [False, False]
    match.give(order("move", hero, _below_the_camp(RULES.leash + 100)))
    assert match.until(lambda: all(_asleep(match))) == RULES.camp_ticks - 1
    hurt = match.now(troll)["hp"]
    match.wait(RULES.heal_ticks)
    assert match.now(troll)["hp"] > hurt + RULES.heal_ticks


def test_creeps_follow_no_further_than_the_leash_and_walk_back():
    match = armies()
    hero = match.one("hero")
    match.walk((hero, _below_the_camp(900)))
    gnoll = next(creep for creep in match.neutrals("creep") if creep["type"] == "ngno")
    match.give(order("move", hero, CAMP))
    match.until(lambda: not any(_asleep(match)))
    start = match.tick
    match.post((hero, _below_the_camp(RULES.leash + 200)))
    match.wait(100)
    trail = [
        it for frame in match.frames(start) for it in frame["units"] if it["id"] == gnoll["id"]
    ]
    assert RULES.camp_radius < max(gap(gnoll, it) for it in trail) <= RULES.leash
    assert gap(gnoll, trail[-1]) <= 12
    assert trail[-1]["asleep"]


def test_a_kill_pays_the_bounty():
    match = armies()
    army, gold = match.own("melee") + match.own("ranged") + match.own("hero"), match.res()["gold"]
    match.give(*(order("attack", unit, CAMP) for unit in army))
    match.until(lambda: match.neutrals("creep"))
    match.until(lambda: not match.neutrals("creep"))
    assert match.res()["gold"] == gold + UNITS["ngno"].bounty + UNITS["nftr"].bounty


def test_seats_that_hit_on_the_last_tick_share_the_bounty():
    match = Match(field(creeps=["ngno"]), {"handicap": 200}, {"handicap": 200})
    pair = [match.one("worker", seat) for seat in (0, 1)]
    match.walk((pair[0], (CAMP[0] - 700, CAMP[1])), (pair[1], (CAMP[0] + 900, CAMP[1] + 900)))
    match.walk((pair[1], (CAMP[0] + 700, CAMP[1])))
    (gnoll,) = match.neutrals("creep")
    while now := match.now(gnoll):
        assert match.tick < 600
        # A unit that is told to move does not strike, so the two always strike together.
        pair = [match.now(worker) for worker in pair]
        if all("cooldown" not in it and gap(it, now) <= UNITS["hpea"].range for it in pair):
            match.give(*(order("attack", worker, target=gnoll) for worker in pair))
        else:
            match.give(*(order("move", worker, now) for worker in pair))
    share = UNITS["ngno"].bounty // 2
    assert [match.res(seat)["gold"] for seat in (0, 1)] == [RULES.start_gold + share] * 2
