"""Decides what to build and to train."""

from leitai_0ad import Point, Unit, ZeroAD, distance, towards

from .jobs import PLACES_IN_A_FIELD, wanted_farmers

_MAX_POP = 100
_WORKERS = 28
_LONG_WALK = 40
_SCOUT_TICKS = 900


class Buyer:
    def __init__(self) -> None:
        self._scout_lost = 0

    def buy(self, g: ZeroAD, hands: list[Unit], *, is_threatened: bool) -> None:
        """Lay one building if one is wanted, and train with what need not be saved for it."""
        saved = 0
        if not is_threatened and hands and (wanted := _next_building(g, hands)):
            code, near = wanted
            if not g.can_afford(code):
                saved = g.types[code].cost["wood"]
            elif site := g.site(code, near):
                _lay(g, code, site, hands)
        if g.count("cavalry"):
            self._scout_lost = g.tick
        for building in g.buildings():
            if building.stats.trains and not building.unfinished and _is_nearly_idle(building):
                for code in self._choices(g, is_threatened=is_threatened):
                    wood = g.types[code].cost["wood"]
                    has_wood = not wood or g.wood - wood >= saved
                    if code in building.stats.trains and has_wood and g.can_afford(code):
                        g.train(building, code)
                        break

    def _choices(self, g: ZeroAD, *, is_threatened: bool) -> list[str]:
        soldiers = ["spearman", "slinger"]
        if g.count("slinger") < 1.5 * g.count("spearman"):
            soldiers.reverse()
        if is_threatened:
            return soldiers
        if g.has_fog and g.tick - self._scout_lost > _SCOUT_TICKS and not g.count("cavalry"):
            return ["cavalry", *soldiers]
        return ["worker", *soldiers] if g.count("worker") < _WORKERS else soldiers


def _is_nearly_idle(building: Unit) -> bool:
    return not building.queue or (len(building.queue) == 1 and (building.progress or 0) > 85)


def _next_building(g: ZeroAD, hands: list[Unit]) -> tuple[str, Point] | None:
    home = g.starts[g.match.me]
    middle = Point(2 * len(g.terrain), 2 * len(g.terrain))
    sites = [each.type for each in g.buildings() if each.unfinished]
    barracks = g.count("barracks")
    room = g.pop_max + sites.count("house") * g.types["house"].houses
    if room < _MAX_POP and room - g.pop_used < 6 + 4 * len(g.own("barracks")):
        return "house", towards(home, middle, -60)
    if "storehouse" not in sites and (forest := _far_forest(g, hands)):
        return "storehouse", forest
    if g.count("field") * PLACES_IN_A_FIELD < wanted_farmers(g):
        return "field", home
    if barracks < min(3, (g.pop_used - 10) // 16) and g.stone >= g.types["barracks"].cost["stone"]:
        return "barracks", towards(home, middle, 55)
    return None


def _far_forest(g: ZeroAD, hands: list[Unit]) -> Point | None:
    """Where several woodcutters work far from any store, if that is near enough to build."""
    stores = [each for each in g.buildings() if "wood" in each.stats.stores]
    targets = [unit.order.get("target") for unit in hands if unit.order.get("do") == "gather"]
    far = [
        tree
        for tree in g.trees()
        if tree.id in targets and all(distance(tree, store) > _LONG_WALK for store in stores)
    ]
    if sum(targets.count(tree.id) for tree in far) < 4:
        return None
    busiest = max(far, key=lambda tree: sum(distance(tree, other) < 30 for other in far))
    site = g.site("storehouse", busiest)
    return site if site and distance(site, busiest) < _LONG_WALK - 10 else None


def _lay(g: ZeroAD, code: str, site: Point, hands: list[Unit]) -> None:
    free = [unit for unit in hands if unit.order.get("do") != "repair"]
    if builder := g.nearest(free, site):
        g.build(builder, code, *site)
