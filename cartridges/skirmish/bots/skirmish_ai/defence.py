"""Detects attacks on the base, and sends workers against those that the army cannot stop."""

from leitai_skirmish import Skirmish, Unit, distance

from .measures import near, power, towers_over
from .orders import is_free, strike

_BASE_RADIUS = 1300
_CALL_UP_RADIUS = 650
_WORKERS_A_BUILDER = 4


def threats(g: Skirmish) -> list[Unit]:
    """The enemies near its buildings. A lone scout is none."""
    buildings = g.buildings() if g.enemies else []
    found = [each for each in g.enemies if near(buildings, each, _BASE_RADIUS)]
    return [] if len(found) == 1 and found[0].role == "worker" else found


def call_up_workers(g: Skirmish, dangers: list[Unit], scout: int | None) -> None:
    workers = [each for each in g.workers() if each.id != scout]
    uncovered = [each for each in dangers if not towers_over(g.enemies, each)]
    targets = _against_builders(uncovered, workers) | _against_raiders(g, uncovered, workers)
    for worker in workers:
        if worker in targets:
            strike(g, worker, targets[worker])
        elif worker.order.get("do") == "attack" and is_free(g, worker):
            g.stop(worker)


def _against_builders(dangers: list[Unit], workers: list[Unit]) -> dict[Unit, Unit]:
    """A building goes up only while its worker lives."""
    builders = [each for each in dangers if each.role == "worker"]
    sites = [each for each in dangers if each.unfinished]
    at_work = [each for each in builders if near(sites, each, 350)]
    if at_work:
        prey = min(at_work, key=lambda each: each.hp)
        free = [each for each in workers if each.order.get("do") not in ("build", "repair")]
        crew = sorted(free, key=lambda each: distance(each, prey))[:_WORKERS_A_BUILDER]
        return dict.fromkeys(crew, prey)
    return {}


def _against_raiders(g: Skirmish, dangers: list[Unit], workers: list[Unit]) -> dict[Unit, Unit]:
    sites = [each for each in dangers if each.unfinished]
    raiders = [each for each in dangers if not (each.is_building or near(sites, each, 350))]
    guards = [each for each in g.army() if near(raiders, each, 1000)]
    if power(guards) >= power(raiders):
        return {}
    engaged = [each for each in raiders if near(workers, each, each.stats.range + 150)]
    return {
        worker: min(foes, key=lambda foe: distance(foe, worker) + foe.hp / 4)
        for worker in workers
        if (foes := near(engaged, worker, _CALL_UP_RADIUS))
        if worker.order.get("do") != "repair" or near(foes, worker, 200)
    }
