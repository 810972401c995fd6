"""The players and the choice of views behind the reference observations.

These players are apart from the built-in bots so that improving a bot changes no observation.
They play humans, as a case has no seat options.
"""

from typing import Any

Json = dict[str, Any]

_CODES = {
    "worker": "hpea",
    "melee": "hfoo",
    "ranged": "hrif",
    "hero": "Hmkg",
    "hall": "htow",
    "barracks": "hbar",
    "food": "hhou",
    "tower": "hgtw",
}
_ROLE_OF = {code: role for role, code in _CODES.items()}
_WORKERS = 11
_TICKS_A_MOVE = 10
_SITES = [(x, y) for x in range(-1280, 1281, 640) for y in range(-1280, 1281, 640)]


def muster(view: Json, tick: int) -> list[Json]:
    """Gather, build and train without counting the cost, and stay at home."""
    if tick % _TICKS_A_MOVE or not _own(view, "hall"):
        return []
    return _gather(view) + _build(view, tick) + _train(view, tick)


def raid(view: Json, tick: int) -> list[Json]:
    """The same, but a few fighters are enough to go from mine to mine, and so to every camp."""
    orders, army = muster(view, tick), _own(view, "melee", "ranged", "hero")
    if tick % _TICKS_A_MOVE or len(army) < 5:
        return orders
    mines = _neutrals(view, "ngol")
    goal = mines[-1 - tick // 250 % len(mines)]
    orders += [_order("attack", unit, x=goal["x"], y=goal["y"]) for unit in army]
    foes = view["visibleEnemies"] + [it for it in view["neutrals"] if "hp" in it]
    for hero in _own(view, "hero") if foes else []:
        orders.append(_order("cast", hero, spell="thunderbolt", target=_nearest(foes, hero)["id"]))
    return orders


def _gather(view: Json) -> list[Json]:
    orders = []
    for number, worker in enumerate(_own(view, "worker")):
        sources = _neutrals(view, "tree" if number % 4 == 3 else "ngol")
        if sources and "order" not in worker:
            orders.append(_order("gather", worker, target=_nearest(sources, worker)["id"]))
    return orders


def _build(view: Json, tick: int) -> list[Json]:
    workers, (used, given) = _own(view, "worker"), view["res"]["food"]
    if not workers or workers[0].get("order", {}).get("do") in ("build", "repair"):
        return []
    if used + 6 > given:
        role = "food"
    elif len(_own(view, "barracks")) < 1 + len(_own(view, "hero")):
        role = "barracks"
    elif len(_own(view, "tower")) < len(_own(view, "hero")):
        role = "tower"
    else:
        return []
    hall, (x, y) = _own(view, "hall")[0], _SITES[tick // _TICKS_A_MOVE * 7 % len(_SITES)]
    return [_order("build", workers[0], code=_CODES[role], x=hall["x"] + x, y=hall["y"] + y)]


def _train(view: Json, tick: int) -> list[Json]:
    hall = _own(view, "hall")[0]
    if len(_own(view, "worker")) + len(hall.get("queue", [])) < _WORKERS:
        return [_order("train", hall, code=_CODES["worker"])]
    hero = _CODES["hero"]
    if not _own(view, "hero") and hero not in hall.get("queue", []):
        rally = _order("rally", hall, x=hall["x"] * 3 // 4, y=hall["y"] * 3 // 4)
        return [rally, _order("train", hall, code=hero)]
    code = _CODES["ranged" if tick % 3 == 0 else "melee"]
    free = [it for it in _own(view, "barracks") if len(it.get("queue", [])) < 2]
    return [_order("train", barracks, code=code) for barracks in free]


def _order(do: str, unit: Json, **fields: object) -> Json:
    return {"do": do, "unit": unit["id"], **fields}


def _own(view: Json, *roles: str) -> list[Json]:
    return [unit for unit in view["units"] if _ROLE_OF[unit["type"]] in roles]


def _neutrals(view: Json, kind: str) -> list[Json]:
    return [it for it in view["neutrals"] if it["type"] == kind]


def _nearest(things: list[Json], to: Json) -> Json:
    return min(things, key=lambda it: (it["x"] - to["x"]) ** 2 + (it["y"] - to["y"]) ** 2)


def largest_army(view: Json) -> int:
    return len(_own(view, "melee", "ranged", "hero"))


def most_enemies(view: Json) -> int:
    return len(view["visibleEnemies"])


def most_errors(view: Json) -> int:
    return len(view["errors"])


def longest_queues(view: Json) -> int:
    return sum(len(unit.get("queue", [])) for unit in view["units"])


def unfinished_building(view: Json) -> bool:
    return any("unfinished" in unit and unit["progress"] > 0 for unit in view["units"])


def hero_has_cast(view: Json) -> bool:
    return any(any(hero["cooldowns"].values()) for hero in _own(view, "hero"))


def creeps_asleep(view: Json) -> int:
    return sum("asleep" in it for it in view["neutrals"])


def creeps_awake(view: Json) -> int:
    return sum("hp" in it and "asleep" not in it for it in view["neutrals"])
