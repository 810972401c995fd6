"""A method for each command of api.json, and what the orders given so far will cost."""

from typing import Any, Protocol

from leitai import Game

from ._numbers import UNITS
from ._stats import Stats


class Identified(Protocol):
    @property
    def id(self) -> int: ...


Thing = Identified | int
"""A unit, a mine or a tree, or its id."""


class Commands(Game):
    """A unit takes one order a tick, so a later one replaces an earlier one."""

    def observe(self, tick: int, view: Any) -> None:
        super().observe(tick, view)
        self._orders: dict[int, dict[str, Any]] = {}

    def act(self, action: Any) -> None:
        """Send `action` unchecked, in place of all the orders given so far."""
        self._orders = {}
        super().act(action)

    def move(self, unit: Thing, x: float, y: float) -> None:
        self._order("move", unit, x=x, y=y)

    def attack(
        self,
        unit: Thing,
        target: Thing | None = None,
        x: float | None = None,
        y: float | None = None,
    ) -> None:
        self._order("attack", unit, target=target, x=x, y=y)

    def stop(self, unit: Thing) -> None:
        self._order("stop", unit)

    def hold(self, unit: Thing) -> None:
        self._order("hold", unit)

    def gather(self, unit: Thing, target: Thing | None) -> None:
        self._order("gather", unit, target=target)

    def build(self, unit: Thing, code: str, x: float, y: float) -> None:
        self._order("build", unit, code=self.code(code), x=x, y=y)

    def repair(self, unit: Thing, target: Thing | None) -> None:
        self._order("repair", unit, target=target)

    def train(self, unit: Thing, code: str) -> None:
        self._order("train", unit, code=self.code(code))

    def rally(self, unit: Thing, x: float, y: float) -> None:
        self._order("rally", unit, x=x, y=y)

    def cancel(self, unit: Thing) -> None:
        self._order("cancel", unit)

    def cast(
        self,
        unit: Thing,
        spell: str,
        target: Thing | None = None,
        x: float | None = None,
        y: float | None = None,
    ) -> None:
        self._order("cast", unit, spell=spell, target=target, x=x, y=y)

    def has_new_order(self, unit: Thing) -> bool:
        """Whether it has been given one on this tick."""
        return _id(unit) in self._orders

    @property
    def race(self) -> str:
        if self.view is None:
            raise RuntimeError("There is no view yet. Read it in on_tick, and not in on_start.")
        return str(self.view["race"])

    def code(self, role: str) -> str:
        """This race's code for a role, such as `hfoo` for `melee`. A code stays as it is."""
        code = role if role in UNITS else _CODES.get((self.race, role))
        if code is None:
            choices = [name for race, name in _CODES if race == self.race]
            raise ValueError(f"{role!r} is not a unit's code, or one of: {', '.join(choices)}")
        return code

    def _bought(self) -> list[Stats]:
        return [UNITS[order["code"]] for order in self._orders.values() if "code" in order]

    def _order(self, do: str, unit: Thing, target: Thing | None = None, **fields: Any) -> None:
        order = {"do": do, "unit": _id(unit)}
        if target is not None:
            order["target"] = _id(target)
        for name, value in fields.items():
            if value is not None:
                order[name] = int(value) if name in ("x", "y") else value
        self._orders[_id(unit)] = order
        self.action = list(self._orders.values())


_CODES = {(stats.race, stats.role): code for code, stats in UNITS.items()}


def _id(thing: Thing) -> int:
    found = getattr(thing, "id", thing)
    if not hasattr(found, "__index__"):
        raise TypeError(f"Give a unit, a mine, a tree or an id, not {thing!r}. Name x= and y=.")
    return int(found.__index__())
