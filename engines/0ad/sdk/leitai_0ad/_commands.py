"""A method for each command of the rules page, and what the orders given so far will cost."""

import operator
from typing import Any, Protocol

from leitai import Game, Match

from ._things import Stats


class Identified(Protocol):
    @property
    def id(self) -> int: ...


Thing = Identified | int
"""A unit, a building or a resource, or its id."""


class Commands(Game):
    """Collects a tick's orders. A later order to a unit replaces an earlier one."""

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self.types: dict[str, Stats] = {}
        """The numbers of each unit and building, by its code. Empty until the first view."""
        self._orders: dict[int, dict[str, Any]] = {}

    def observe(self, tick: int, view: Any) -> None:
        super().observe(tick, view)
        self._orders = {}

    def act(self, action: Any) -> None:
        """Send `action` unchecked, in place of all the orders given so far."""
        super().act(action)
        self._orders = {}

    def move(self, unit: Thing, x: float, y: float) -> None:
        self._give("move", unit, x=int(x), y=int(y))

    def attack(
        self,
        unit: Thing,
        target: Thing | None = None,
        x: float | None = None,
        y: float | None = None,
        *,
        capture: bool = True,
    ) -> None:
        """Fight `target`, or all on the way to a point. Buildings are captured unless told not."""
        manner = {} if capture else {"capture": False}
        if x is not None and y is not None and target is None:
            self._give("attack", unit, x=int(x), y=int(y), **manner)
        elif x is None and y is None:
            self._aim("attack", unit, target, **manner)
        else:
            raise TypeError("Give attack either a target, or both x= and y=.")

    def stop(self, unit: Thing) -> None:
        self._give("stop", unit)

    def gather(self, unit: Thing, target: Thing | None) -> None:
        self._aim("gather", unit, target)

    def build(self, unit: Thing, code: str, x: float, y: float) -> None:
        self._give("build", unit, code=self._stats(code).code, x=int(x), y=int(y))

    def repair(self, unit: Thing, target: Thing | None) -> None:
        self._aim("repair", unit, target)

    def train(self, unit: Thing, code: str) -> None:
        self._give("train", unit, code=self._stats(code).code)

    def has_new_order(self, unit: Thing) -> bool:
        """Whether it has been given one on this tick."""
        return _id_of(unit) in self._orders

    def _stats(self, code: str) -> Stats:
        if not self.types:
            raise RuntimeError("There is no view yet. Read it in on_tick, and not in on_start.")
        if code not in self.types:
            raise ValueError(f"{code!r} is not one of: {', '.join(self.types)}")
        return self.types[code]

    def _bought(self) -> list[Stats]:
        return [self.types[order["code"]] for order in self._orders.values() if "code" in order]

    def _aim(self, do: str, unit: Thing, target: Thing | None, **fields: object) -> None:
        # `nearest` gives None when there is nothing, and the game would only refuse that.
        if target is not None:
            self._give(do, unit, target=_id_of(target), **fields)

    def _give(self, do: str, unit: Thing, **fields: object) -> None:
        id_ = _id_of(unit)
        self._orders[id_] = {"do": do, "unit": id_, **fields}
        self.action = [*self._orders.values()]


def _id_of(thing: Any) -> int:
    try:
        return operator.index(getattr(thing, "id", thing))
    except TypeError:
        message = f"Give a unit, a resource or an id, not {thing!r}. Name a point's x= and y=."
        raise TypeError(message) from None
