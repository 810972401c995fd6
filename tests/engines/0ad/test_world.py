"""Ids, the fog's filter and the ranks, on snapshots that are made up."""

from collections import Counter

import msgspec

from tests.support.zeroad import made_up_world, snapshot, unit
from zeroad_adapter.chance import FIRST_UNIT_ID, seat_order, unit_id
from zeroad_adapter.snapshot import Activity
from zeroad_adapter.standings import result
from zeroad_adapter.views import view

HALLS = [unit(800 + seat, "hall", seat) for seat in range(3)]


def test_ids_are_distinct_and_follow_neither_the_count_nor_another_seed():
    ids = [unit_id(1, owner, count) for count in range(500) for owner in range(4)]
    assert len(set(ids)) == len(ids)
    assert min(ids) >= FIRST_UNIT_ID
    assert 200 < sum(one < other for one, other in zip(ids[::4], ids[4::4], strict=False)) < 300
    assert not set(ids[:40]) & {unit_id(2, 0, count) for count in range(40)}


def test_no_seat_has_its_orders_taken_first_more_often():
    firsts = Counter(seat_order(1, tick, 4)[0] for tick in range(2000))
    assert all(400 < firsts[seat] < 600 for seat in range(4))


def test_a_view_is_the_same_whatever_a_rival_has_made_out_of_sight():
    quiet, busy = made_up_world(), made_up_world()
    quiet.advance(snapshot(*HALLS[:2], unit(1000, "worker", 0)))
    hidden = [unit(1000 + n, "spearman", 1) for n in range(5)]
    felled = [(901, 0, 0)]
    busy.advance(snapshot(*HALLS[:2], *hidden, unit(1005, "worker", 0), resources=felled))
    assert msgspec.json.encode(view(quiet, 0, [])) == msgspec.json.encode(view(busy, 0, []))
    assert len(view(busy, 1, [])["units"]) == 6


def test_an_enemy_in_sight_shows_only_what_is_public():
    more = {"public": {"rank": 2}, "private": {"load": {"wood": 1}}, "order": Activity("flee")}
    world = made_up_world(unit(1, "spearman", 1, seen_by=3, **more))
    [enemy] = view(world, 0, [])["visibleEnemies"]
    assert enemy.keys() == {"id", "type", "owner", "x", "y", "hp", "rank"}


def test_an_order_names_its_target_only_while_that_is_in_sight():
    def shown(seen_by):
        chaser = unit(1, "cavalry", 0, order=Activity("attack", target=2))
        world = made_up_world(chaser, unit(2, "worker", 1, seen_by=seen_by))
        [order] = (each["order"] for each in view(world, 0, [])["units"] if "order" in each)
        return order, world.ids[2]

    order, target = shown(3)
    assert order == {"do": "attack", "target": target}
    assert shown(2)[0] == {"do": "attack"}


def test_an_id_outlasts_the_games_replacing_of_its_entity():
    world = made_up_world(unit(1, "spearman", 0))
    before = set(world.units)
    world.advance(snapshot(*HALLS[:2], unit(7, "spearman", 0), renamed=[(1, 5), (5, 7)]))
    assert set(world.units) == before


def test_seats_rank_by_when_they_went_out_then_by_score_then_by_stock():
    world = made_up_world(stocks=(0, 0, 0))
    assert (result(world, 2).ranks, result(world, 2).reason) == ([1, 1, 1], "")
    world.advance(snapshot(*HALLS, unit(1, "worker", 2), stocks=(9, 8, 0)))
    assert result(world, 1).ranks == [2, 3, 1]
    assert (result(world, 1).scores, result(world, 1).reason) == ([50, 50, 100], "adjudicated")
    world.advance(snapshot(*HALLS[:2], stocks=(9, 8, 99)))
    world.advance(snapshot(HALLS[1], stocks=(9, 8, 99)))
    assert (result(world, 9).ranks, result(world, 9).reason) == ([2, 1, 3], "last_standing")
