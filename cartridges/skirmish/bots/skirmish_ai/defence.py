"""Notices attacks on the base, and meets with workers those that the army cannot."""

from leitai_skirmish import Skirmish, Unit, distance

from .measures import near, power
from .orders import is_free, strike

_BASE_RADIUS = 1300
_CALL_UP_RADIUS = 650
_WORKERS_A_SITE = 3


def threats(g: Skirmish) -> list[Unit]:
    """The enemies near its buildings. A lone scout is none."""
    buildings = g.buildings() if g.enemies else []
    found = [each for each in g.enemies if near(buildings, each, _BASE_RADIUS)]
    return [] if len(found) == 1 and found[0].role == "worker" else found


def call_up_workers(g: Skirmish, dangers: list[Unit], scout: int | None) -> None:
    workers = [each for each in g.workers() if each.id != scout]
    targets = _against_builders(dangers, workers) | _against_raiders(g, dangers, workers)
    for worker in workers:
        if worker in targets:
            strike(g, worker, targets[worker])
        elif worker.order.get("do") == "attack" and is_free(g, worker):
            g.stop(worker)


def _against_builders(dangers: list[Unit], workers: list[Unit]) -> dict[Unit, Unit]:
    """A building goes up only while its worker lives."""
    targets: dict[Unit, Unit] = {}
    builders = [each for each in dangers if each.role == "worker"]
    for site in (each for each in dangers if each.unfinished):
        free = [w for w in workers if w not in targets and w.order.get("do") != "repair"]
        for worker in sorted(free, key=lambda each: distance(each, site))[:_WORKERS_A_SITE]:
            targets[worker] = next(iter(near(builders, site, 400)), site)
    return targets


def _against_raiders(g: Skirmish, dangers: list[Unit], workers: list[Unit]) -> dict[Unit, Unit]:
    raiders = [each for each in dangers if not each.is_building]
    guards = [each for each in g.army() if near(raiders, each, 1000)]
    if power(guards) >= power(raiders):
        return {}
    engaged = [each for each in raiders if near(workers, each, each.stats.range + 150)]
    return {
        worker: min(foes, key=lambda foe: distance(foe, worker) + foe.hp / 4)
        for worker in workers
        if (foes := near(engaged, worker, _CALL_UP_RADIUS))
    }
