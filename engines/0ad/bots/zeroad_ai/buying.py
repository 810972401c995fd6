"""Decides what to build and to train."""

from statistics import median

from leitai_0ad import Point, Unit, ZeroAD, distance, towards

from .jobs import PLACES_IN_A_FIELD, wanted_farmers

MAX_POP = 80
_WORKERS = 26
_LONG_WALK = 35
_FOREST_RADIUS = 25
_STOREHOUSE_TICKS = 600


def buy(g: ZeroAD, hands: list[Unit], *, is_threatened: bool, wants_scout: bool) -> None:
    """Lay one building if one is wanted, and train with what need not be saved for it."""
    saved = 0
    if not is_threatened and hands and (wanted := _next_building(g, hands)):
        code, near = wanted
        free = [unit for unit in hands if unit.order.get("do") != "repair"]
        if not g.can_afford(code):
            saved = g.types[code].cost["wood"]
        elif (site := g.site(code, near)) and (builder := g.nearest(free, site)):
            g.build(builder, code, *site)
    for building in g.buildings():
        if building.stats.trains and not building.unfinished and _is_nearly_idle(building):
            for code in _choices(g, is_threatened=is_threatened, wants_scout=wants_scout):
                wood = g.types[code].cost["wood"]
                has_wood = not wood or g.wood - wood >= saved
                has_room = g.pop_used < MAX_POP
                if code in building.stats.trains and has_wood and has_room and g.can_afford(code):
                    g.train(building, code)
                    break


def _choices(g: ZeroAD, *, is_threatened: bool, wants_scout: bool) -> list[str]:
    """The units to train, the most wanted first."""
    soldiers = ["spearman", "slinger"]
    if g.count("slinger") < 1.5 * g.count("spearman"):
        soldiers.reverse()
    if is_threatened:
        return soldiers
    if g.count("worker") < _WORKERS:
        return ["worker", *soldiers]
    return ["cavalry"] if wants_scout and not g.count("cavalry") else soldiers


def _is_nearly_idle(building: Unit) -> bool:
    return not building.queue or (len(building.queue) == 1 and (building.progress or 0) > 85)


def _next_building(g: ZeroAD, hands: list[Unit]) -> tuple[str, Point] | None:
    home = g.starts[g.match.me]
    middle = Point(2 * len(g.terrain), 2 * len(g.terrain))
    sites = [each.type for each in g.buildings() if each.unfinished]
    room = g.pop_max + sites.count("house") * g.types["house"].houses
    if room < MAX_POP and room - g.pop_used < 5 + 2 * len(g.own("barracks")):
        return "house", towards(home, middle, -60)
    may_store = "storehouse" not in sites and g.count("storehouse") <= g.tick // _STOREHOUSE_TICKS
    if may_store and (forest := _forest(g, hands)):
        return "storehouse", forest
    if "field" not in sites and g.count("field") * PLACES_IN_A_FIELD < wanted_farmers(g, hands):
        return "field", home
    has_stone = g.stone >= g.types["barracks"].cost["stone"]
    if g.count("barracks") < min(2, (g.pop_used - 16) // 16) and has_stone:
        return "barracks", towards(home, middle, 55)
    return None


def _forest(g: ZeroAD, hands: list[Unit]) -> Point | None:
    """A site by the thickest wood that has no store, if the woodcutters have far to walk."""
    stores = [each for each in g.buildings() if "wood" in each.stats.stores]
    home, trees = g.starts[g.match.me], g.trees()

    def walk(tree: Point) -> float:
        return min((distance(tree, store) for store in stores), default=_LONG_WALK)

    places = {tree.id: Point(tree.x, tree.y) for tree in trees if distance(tree, home) < 135}
    targets = (places.get(unit.order.get("target", 0)) for unit in hands)
    walks = [walk(tree) for tree in targets if tree]
    if len(walks) < 4 or median(walks) < _LONG_WALK:
        return None
    far = [tree for tree in places.values() if walk(tree) >= _LONG_WALK]
    # Every fourth tree is sample enough, and takes a sixteenth of the time.
    sample = far[::4]
    crowd = {tree: sum(distance(tree, it) < _FOREST_RADIUS for it in sample) for tree in sample}
    for tree in sorted(sample, key=crowd.__getitem__, reverse=True)[:3]:
        if (site := g.site("storehouse", tree)) and distance(site, tree) < _LONG_WALK:
            return site
    return None
