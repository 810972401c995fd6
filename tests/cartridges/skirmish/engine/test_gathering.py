from itertools import pairwise

from leitai_skirmish import RULES
from tests.cartridges.skirmish.engine.playing import gap, order
from tests.cartridges.skirmish.engine.scenes import GROVE, HOME, MINE, armies, build, opening


def _send(match, kind, count=1):
    workers, source = match.own("worker")[:count], match.nearest(kind)
    match.give(*(order("gather", worker, target=source) for worker in workers))
    return workers[0], source


def test_a_worker_carries_load_after_load_of_gold_to_the_hall():
    match = opening()
    worker, mine = _send(match, "ngol")
    for trip in (1, 2, 3):
        match.until(lambda: "load" in match.now(worker))
        assert match.now(worker)["load"] == {"gold": RULES.load}
        assert gap(match.now(worker), mine) <= RULES.reach
        assert match.now(mine)["gold"] == mine["gold"] - trip * RULES.load
        assert match.res()["gold"] == RULES.start_gold + (trip - 1) * RULES.load
        match.until(lambda: "load" not in match.now(worker))
        assert gap(match.now(worker), match.one("hall")) <= RULES.reach
        assert match.purse() == (RULES.start_gold + trip * RULES.load, RULES.start_lumber)


def test_a_load_of_lumber_takes_its_time_even_if_the_order_is_repeated():
    match = opening()
    worker, tree = _send(match, "tree")
    match.until(lambda: gap(match.now(worker), tree) <= RULES.reach)
    for _ in range(RULES.chop_ticks):
        assert "load" not in match.now(worker)
        match.give(order("gather", worker, target=tree))
    assert match.now(worker)["load"] == {"lumber": RULES.load}
    assert match.now(tree)["lumber"] == RULES.tree_lumber - RULES.load
    match.until(lambda: "load" not in match.now(worker))
    assert match.purse() == (RULES.start_gold, RULES.start_lumber + RULES.load)


def test_a_mine_serves_one_worker_at_a_time():
    match = opening()
    _, mine = _send(match, "ngol", RULES.start_workers)
    digs = []
    for _ in range(100):
        before = match.now(mine)["gold"]
        match.wait(1)
        digs += [match.tick] * ((before - match.now(mine)["gold"]) // RULES.load)
    assert min(later - earlier for earlier, later in pairwise(digs)) == RULES.dig_ticks


def test_an_empty_mine_has_given_just_what_it_held_and_stays_in_the_way():
    gold = 2 * RULES.load + 3
    match = opening(gold=gold)
    worker, mine = _send(match, "ngol", RULES.start_workers)
    match.until(lambda: not any("order" in each for each in match.own("worker")))
    assert (match.res()["gold"], match.now(mine)["gold"]) == (RULES.start_gold + gold, 0)
    match.step({0: [order("gather", worker, target=mine)]})
    assert match.reasons() == ["WRONG_TARGET"]
    match.walk((worker, MINE))
    assert 0 < gap(match.now(worker), mine) < 2 * RULES.cell


def test_workers_go_from_tree_to_tree_and_a_felled_one_leaves_open_ground():
    trees = GROVE[2:5]
    match = opening(trees=trees)
    worker, _ = _send(match, "tree", RULES.start_workers)
    match.until(lambda: not any("order" in it for it in match.own("worker")), within=2000, every=20)
    assert match.res()["lumber"] == RULES.start_lumber + len(trees) * RULES.tree_lumber
    assert match.neutrals("tree") == []
    match.walk((worker, trees[1]))
    assert gap(match.now(worker), trees[1]) <= 12


def test_a_worker_sent_to_a_tree_deep_in_a_wood_chops_one_at_its_edge():
    wood = [(x, y) for x in (-2496, -2624, -2752) for y in (-2112, -1984, -1856)]
    match = opening(trees=wood)
    inner = min(match.neutrals("tree"), key=lambda tree: gap((-2624, -1984), tree))
    match.give(order("gather", match.one("worker"), target=inner))
    match.until(lambda: match.res()["lumber"] > RULES.start_lumber)
    assert match.now(inner) == inner


def test_loads_go_to_the_nearest_finished_hall():
    match = armies()
    near_hall = build(match, "hall", (-768, -1792))
    worker, mine = match.one("worker"), match.nearest("ngol")
    match.give(order("gather", worker, target=mine))
    match.until(lambda: match.now(worker).get("load") and gap(match.now(worker), mine) < 200)
    match.walk((worker, (-256, -1792)))
    match.give(order("gather", worker, target=mine))
    match.until(lambda: "load" not in match.now(worker))
    assert gap(match.now(worker), near_hall) <= RULES.reach < gap(match.now(worker), HOME) - 1000
