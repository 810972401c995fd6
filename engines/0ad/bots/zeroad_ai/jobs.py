"""Keeps the units that are not fighting at work: building, and gathering what is short."""

from collections import Counter
from collections.abc import Sequence

from leitai_0ad import Resource, Unit, ZeroAD, distance

PLACES_IN_A_FIELD = 5
_PLACES = {"berries": 4, "field": PLACES_IN_A_FIELD, "tree": 3, "rock": 10}
_GOODS = {"berries": "food", "field": "food", "tree": "wood", "rock": "stone"}
_BUILDERS = {"barracks": 4, "house": 2, "storehouse": 2, "field": 2}
_NEAR = {"berries": 60, "rock": 90}

Source = Resource | Unit


def wanted_farmers(g: ZeroAD, hands: list[Unit]) -> int:
    """How many the fields must have room for, once the berries near home run low."""
    berries = sum(each.amount for each in _near_home(g, "berries"))
    return 0 if berries > 350 else _food_gatherers(g, len(hands))


def _food_gatherers(g: ZeroAD, hands: int) -> int:
    """More if wood piles up, and fewer if food does."""
    share = 0.42 + max(-0.25, min(0.25, (g.wood - g.food) / 2000))
    return min(35, round(share * hands))


def assign_jobs(g: ZeroAD, hands: list[Unit]) -> None:
    _finish_buildings(g, hands)
    hands = [unit for unit in hands if not g.has_new_order(unit)]
    idle = [unit for unit in hands if unit.order.get("do") not in ("gather", "repair", "flee")]
    # With nobody idle, gatherers are moved between goods only once in five seconds.
    if not idle and g.tick % 25 >= 5:
        return
    sources: dict[str, Sequence[Source]] = {
        "food": [*_near_home(g, "berries"), *g.own("field")],
        "wood": g.trees(),
        "stone": _near_home(g, "rock"),
    }
    good_of = {each.id: good for good, found in sources.items() for each in found}
    crowds = Counter(it.order.get("target") for it in hands if it.order.get("do") == "gather")
    short = _wanted(g, sources, len(hands))
    for target, crowd in crowds.items():
        if target in good_of:
            short[good_of[target]] -= crowd
    if not idle:
        idle = _spare(hands, good_of, short)
    for unit in idle[:12]:
        # Workers farm twice as fast as soldiers do.
        choices = ("food", "wood") if unit.type == "worker" else ("stone", "wood", "food")
        for good in [*(good for good in choices if short[good] > 0), "wood"]:
            if source := _best(g, unit, sources[good], crowds):
                g.gather(unit, source)
                crowds[source.id] += 1
                short[good] -= 1
                break
        else:
            if not unit.order and (tree := g.nearest(g.known_resources("tree"), unit)):
                g.move(unit, tree.x, tree.y)


def _wanted(g: ZeroAD, sources: dict[str, Sequence[Source]], hands: int) -> dict[str, int]:
    """How many should gather each good. A stock that piles up needs fewer."""
    places = sum(_PLACES[each.type] for each in sources["food"])
    food = min(places, _food_gatherers(g, hands))
    stone = 0 if g.stone > 250 or not sources["stone"] else hands // 8
    return {"food": food, "stone": stone, "wood": hands - food - stone}


def _spare(hands: list[Unit], good_of: dict[int, str], short: dict[str, int]) -> list[Unit]:
    """Up to two gatherers of the good that has too many, who would suit the one that lacks them."""
    most, least = max(short, key=short.__getitem__), min(short, key=short.__getitem__)
    if short[most] < 2 or short[least] > -2:
        return []
    spare = [
        unit
        for unit in hands
        if good_of.get(unit.order.get("target", 0)) == least
        and unit.order["do"] == "gather"
        and sum(unit.load.values()) < 4
        and (most != "stone" or unit.type != "worker")
    ]
    return sorted(spare, key=lambda unit: (unit.type == "worker") != (most == "food"))[:2]


def _best(
    g: ZeroAD, unit: Unit, sources: Sequence[Source], crowds: Counter[int | None]
) -> Source | None:
    """The source with room that is nearest to a store, and then to the unit."""
    free = [each for each in sources if crowds[each.id] < _PLACES[each.type]]
    if not free:
        return None
    good = _GOODS[free[0].type]
    stores = [each for each in g.buildings() if good in each.stats.stores]
    firsts = [(store, g.nearest(free, store)) for store in stores]
    walks = [(distance(store, it) + distance(unit, it) / 8, it) for store, it in firsts if it]
    return min(walks, key=lambda walk: walk[0])[1] if walks else None


def _near_home(g: ZeroAD, kind: str) -> list[Resource]:
    home = g.starts[g.match.me]
    found = g.resources(kind)
    return [each for each in found if each.amount > 10 and distance(each, home) < _NEAR[kind]]


def _finish_buildings(g: ZeroAD, hands: list[Unit]) -> None:
    for site in g.buildings():
        if site.unfinished and distance(site, g.starts[g.match.me]) < 150:
            builders = sum(unit.order == {"do": "repair", "target": site.id} for unit in hands)
            if builders < _BUILDERS.get(site.type, 1):
                free = (
                    unit
                    for unit in hands
                    if unit.order.get("do") != "repair" and not g.has_new_order(unit)
                )
                if builder := g.nearest(free, site):
                    g.repair(builder, site)
