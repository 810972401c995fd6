"""The whole state of a match, under the ids that bots use."""

from collections import Counter
from typing import Any

from zeroad_adapter.catalog import TRAINS, WORKERS
from zeroad_adapter.chance import unit_id
from zeroad_adapter.snapshot import Opening, Resource, Snapshot, Unit


class World:
    def __init__(self, seed: int, opening: Opening) -> None:
        self._seed = seed
        self._made: Counter[int] = Counter()
        self.tick = 0
        self.terrain = opening.terrain
        self.types: dict[str, dict[str, Any]] = {
            name: stats
            | ({"trains": TRAINS[name]} if name in TRAINS else {})
            | ({"works": True} if name in WORKERS else {})
            for name, stats in opening.types.items()
        }
        by_place = sorted(opening.resources, key=lambda each: (each.y, each.x))
        self.resources: dict[int, Resource] = dict(enumerate(by_place, 1))
        self.ids = {each.entity: id_ for id_, each in self.resources.items()}
        """By the game's own id, which is a counter that all seats share, and so is never shown."""
        self.units: dict[int, Unit] = {}
        """In the order of their ids."""
        self.res = opening.snapshot.res
        self.seats = range(len(self.res))
        self.out: dict[int, int] = {}
        """The tick on which each seat went out, counted from 0."""
        self._take(opening.snapshot)
        halls = [unit for unit in reversed(opening.snapshot.units) if unit.type == "hall"]
        first_hall = {hall.owner: hall for hall in halls}
        self.starts = [{"x": first_hall[seat].x, "y": first_hall[seat].y} for seat in self.seats]

    def advance(self, snapshot: Snapshot) -> None:
        self._take(snapshot)
        # A snapshot leaves out all the units of a seat with no building.
        for seat in set(self.seats) - {unit.owner for unit in snapshot.units}:
            self.out.setdefault(seat, self.tick)
        self.tick += 1

    def _take(self, snapshot: Snapshot) -> None:
        self.res = snapshot.res
        for old, new in snapshot.renamed:
            if old in self.ids:
                self.ids[new] = self.ids.pop(old)
        for unit in snapshot.units:
            if unit.entity not in self.ids:
                self.ids[unit.entity] = unit_id(self._seed, unit.owner, self._made[unit.owner])
                self._made[unit.owner] += 1
        self.units = dict(sorted((self.ids[unit.entity], unit) for unit in snapshot.units))
        for entity, amount, seen_by in snapshot.resources:
            if amount:
                resource = self.resources[self.ids[entity]]
                resource.amount, resource.seen_by = amount, seen_by
            else:
                del self.resources[self.ids.pop(entity)]

    def visible(self, seat: int, id_: int) -> Unit | Resource | None:
        """Return what has that id, unless it is out of the seat's sight."""
        thing = self.units.get(id_) or self.resources.get(id_)
        return thing if thing and thing.seen_by >> seat & 1 else None
