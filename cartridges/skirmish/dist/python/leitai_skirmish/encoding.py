"""Encodes Skirmish views and actions as arrays, for machine learning. See the rules page."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._choices import CHOICES, Menu
from ._columns import COLUMNS, DOINGS, PLANES, ROLES
from ._numbers import RULES
from ._picture import draw
from ._sighting import MAP_SIDE, MAX_MINES, MAX_TARGETS, MAX_UNITS, Sighting
from ._things import Unit

if TYPE_CHECKING:
    from gymnasium.spaces import Box

__all__ = ["CHOICES", "COLUMNS", "PLANES", "Encoding"]

_SHAPES = {
    "status": (len(COLUMNS["status"]),),
    "units": (MAX_UNITS, len(COLUMNS["units"])),
    "targets": (MAX_TARGETS, len(COLUMNS["targets"])),
    "mines": (MAX_MINES, len(COLUMNS["mines"])),
    "map": (len(PLANES), MAP_SIDE, MAP_SIDE),
}
_NUMBERS = {name: number for number, name in enumerate(CHOICES)}
_Offers = dict[int, Callable[[], Any]]


class Encoding:
    """The shapes are the same on every board."""

    turn_limit_reason = "adjudicated"

    def __init__(self, *, players: int, rows: int, cols: int) -> None:
        """Only `picture` needs the board's size. The first view tells `encode` all of these."""
        self._size = rows, cols

    def spaces(self) -> "dict[str, Box]":
        # A bot has no need of Gymnasium, and may not have it.
        from gymnasium.spaces import Box

        spaces = {name: Box(-1, 1, shape, np.float32) for name, shape in _SHAPES.items()}
        return spaces | {"action_mask": Box(0, 1, (len(CHOICES), MAX_UNITS), np.int8)}

    def encode(
        self, views: Sequence[Any], memories: Sequence[dict[Any, Any]]
    ) -> tuple[dict[str, NDArray[Any]], Callable[[ArrayLike], list[Any]]]:
        """Each view is JSON text, or is parsed already. Decode before a memory's next view."""
        count = len(views)
        arrays = {name: np.zeros((count, *shape), np.float32) for name, shape in _SHAPES.items()}
        mask = np.zeros((count, len(CHOICES), MAX_UNITS), np.int8)
        mask[:, _NUMBERS["keep"]] = 1
        seats: list[tuple[Sighting, list[_Offers]]] = []
        for row, (view, memory) in enumerate(zip(views, memories, strict=True)):
            parsed = view if isinstance(view, dict) else msgspec.json.decode(view)
            if "terrain" in parsed or "sighting" not in memory:
                memory["sighting"] = Sighting(parsed)
            seen: Sighting = memory["sighting"]
            seen.observe(parsed)
            _fill(seen, {name: array[row] for name, array in arrays.items()})
            menu = Menu(seen)
            offers = [{_NUMBERS[name]: do for name, do in menu.offers(it)} for it in seen.g.units]
            for slot, offered in enumerate(offers):
                mask[row, list(offered), slot] = 1
            seats.append((seen, offers))
        for array in arrays.values():
            array.clip(-1, 1, out=array)

        def decode(choices: ArrayLike) -> list[Any]:
            chosen = np.asarray(choices)
            if chosen.shape != (count, MAX_UNITS):
                raise ValueError(f"Give choices of shape {count, MAX_UNITS}, not {chosen.shape}.")
            return [_orders(*seat, own) for seat, own in zip(seats, chosen.tolist(), strict=True)]

        return {**arrays, "action_mask": mask}, decode

    def picture(self, arrays: dict[str, NDArray[Any]], *, seat: int = 0) -> NDArray[np.uint8]:
        """Draw what all the seats see, whichever `seat` is. `arrays` are stacked by seat."""
        return draw(arrays, max(self._size))


def _orders(seen: Sighting, offers: list[_Offers], choices: list[int]) -> list[dict[str, Any]]:
    g = seen.g
    g.act(None)
    for offered, choice in zip(offers, choices, strict=False):
        if choice in offered:
            offered[choice]()
    # To repeat an order would only use up the budget.
    under_way = {unit.id: unit.order | {"unit": unit.id} for unit in g.units}
    return [order for order in g.action or [] if order != under_way[order["unit"]]]


def _fill(seen: Sighting, arrays: dict[str, NDArray[Any]]) -> None:
    g, frame = seen.g, seen.frame
    food = g.food_used / RULES.max_food, g.food_max / RULES.max_food
    arrays["status"][:] = g.gold / 2000, g.lumber / 2000, *food, g.race == "orc"
    for row, unit in enumerate(g.units):
        arrays["units"][row] = _of_any(seen, unit) + _of_own(unit, seen.every_mine_id)
    for row, unit in enumerate(seen.targets):
        told = [unit.owner is None, unit.stats.race == "orc", unit.asleep, seen.is_in_sight(unit)]
        arrays["targets"][row] = [*_of_any(seen, unit), *told]
    worked = [unit.order.get("target") for unit in g.units]
    for row, mine in enumerate(seen.mines):
        if mine:
            gold, miners = (mine.gold or 0) / 20_000, worked.count(mine.id) / 10
            arrays["mines"][row] = 1, *frame.place(mine), mine.gold is not None, gold, miners

    planes = dict(zip(PLANES, arrays["map"], strict=True))
    planes["land"][:] = frame.land
    for name, things in {
        "units": [unit for unit in g.units if not unit.is_building],
        "buildings": g.buildings(),
        "enemy_units": [unit for unit in g.enemies if not unit.is_building],
        "enemy_buildings": g.known_enemy_buildings(),
        "creeps": g.creeps,
    }.items():
        for thing in things:
            planes[name][frame.square(thing)] += 1 / 8


def _of_any(seen: Sighting, unit: Unit) -> list[float]:
    state = [unit.hp / unit.hp_max, unit.unfinished, unit.stunned > 0]
    return [1, *seen.frame.place(unit), *state, *(unit.role == role for role in ROLES)]


def _of_own(unit: Unit, mine_ids: set[int]) -> list[float]:
    doing = unit.order.get("do", "idle")
    if doing == "gather" and unit.order["target"] not in mine_ids:
        doing = "chop"
    return [
        *(doing == each for each in DOINGS),
        bool(unit.load),
        unit.cooldown / (unit.stats.cooldown or 1),
        unit.mana / (unit.stats.mana or 1),
        len(unit.queue) / RULES.max_queue,
        (unit.progress or 0) / 100,
    ]
