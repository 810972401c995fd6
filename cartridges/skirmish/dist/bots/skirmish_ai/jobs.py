"""Assigns the built-in bots' workers to their jobs, so that none is idle."""

from leitai_skirmish import RULES, Mine, Skirmish, Unit

from .measures import near, towers_over, worked_mines
from .orders import is_free
from .style import Style

_ENOUGH_LUMBER = 300


def assign_jobs(g: Skirmish, style: Style, scout: int | None) -> None:
    workers = [each for each in g.workers() if each.id != scout and not g.has_new_order(each)]
    gatherers = [each for each in workers if each.order.get("do") == "gather"]
    idle = [each for each in workers if not each.order]
    _resume_building(g, idle + gatherers)

    mines = worked_mines(g) or _any_mine(g)
    crews = {mine: [w for w in gatherers if w.order["target"] == mine.id] for mine in mines}
    every_mine = {mine.id for mine in g.gold_mines()}
    lumberjacks = [each for each in gatherers if each.order["target"] not in every_mine]
    idle += [w for w in gatherers if w.order["target"] in every_mine - {m.id for m in mines}]
    wanted = _lumberjacks_wanted(g, style, len(workers))
    idle += [each for each in lumberjacks[wanted:] if not each.load]
    if crews:
        fullest = max(crews.values(), key=len)
        is_lopsided = len(fullest) > min(map(len, crews.values())) + 3
        if not idle and (is_lopsided or len(lumberjacks) < wanted):
            idle += [each for each in fullest if not each.load][:1]

    for worker in filter(lambda each: is_free(g, each), idle):
        if len(lumberjacks) < wanted and _chop(g, worker):
            lumberjacks.append(worker)
        elif crews:
            mine = min(crews, key=lambda each: len(crews[each]))
            crews[mine].append(worker)
            g.gather(worker, mine)


def _lumberjacks_wanted(g: Skirmish, style: Style, workers: int) -> int:
    if g.lumber > _ENOUGH_LUMBER:
        return 1
    spare = max(0, workers - style.miners, (workers - RULES.start_workers) // 2)
    return min(style.lumberjacks + (g.lumber < 60 and g.gold > 500) * 2, spare)


def _any_mine(g: Skirmish) -> list[Mine]:
    mine = g.nearest(g.gold_mines(), g.starts[g.match.me])
    return [mine] if mine else []


def _chop(g: Skirmish, worker: Unit) -> bool:
    home = g.starts[g.match.me]
    tree = g.nearest(g.trees(), g.nearest(g.own("hall"), home) or home)
    if tree:
        g.gather(worker, tree)
    return tree is not None


def _resume_building(g: Skirmish, workers: list[Unit]) -> None:
    attended = {each.order.get("target") for each in g.workers()}
    for building in g.buildings():
        if building.unfinished and building.id not in attended:
            worker = g.nearest(workers, building)
            if (
                worker
                and not near(g.enemies, building, 400)
                and not towers_over(g.enemies, building)
            ):
                g.repair(worker, building)
