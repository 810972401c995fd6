"""Decides what the built-in bots build and train, and saves up for what they cannot afford."""

from collections.abc import Iterator

from leitai_skirmish import RULES, UNITS, Mine, Point, Skirmish, Unit, distance, towards

from .intelligence import Intelligence
from .measures import near, next_mine, towers_over, worked_mines
from .style import Style

_MOST_WORKERS = 24
_LOW_GOLD = 2500
_RICH = 250


def wants_to_expand(g: Skirmish, style: Style) -> bool:
    rich_mines = [mine for mine in worked_mines(g) if (mine.gold or 0) > _LOW_GOLD]
    is_under_way = g.count("hall") > len(g.own("hall"))
    return not is_under_way and len(rich_mines) < (2 if g.tick >= style.expand_tick else 1)


def buy(g: Skirmish, style: Style, known: Intelligence, *, is_threatened: bool) -> None:
    for role, maker in _wishes(g, style, known, is_threatened):
        cost = UNITS[g.code(role)]
        if g.gold < cost.gold:
            return
        if not g.can_afford(role):
            continue
        if isinstance(maker, Unit):
            g.train(maker, role)
        else:
            _build(g, role, maker, known.scout)


def _wishes(
    g: Skirmish, style: Style, known: Intelligence, is_threatened: bool
) -> Iterator[tuple[str, Unit | Point]]:
    """The most pressing first, each with the building that trains it or the place for it."""
    home, mines = g.starts[g.match.me], worked_mines(g)
    halls = [each for each in g.own("hall") if _has_room(each)]
    barracks = [each for each in g.own("barracks") if _has_room(each)]

    if not g.count("hall"):
        yield "hall", home
    food_to_come = sum(g.count(role) * UNITS[g.code(role)].feeds for role in ("hall", "food"))
    if food_to_come < min(RULES.max_food, g.food_used + 2 + 3 * g.count("barracks")):
        yield "food", towards(home, Point(0, 0), 300 + g.random.randrange(200))
    is_settled = (
        g.count("barracks") and len(g.workers()) > RULES.start_workers and not is_threatened
    )
    if halls and g.tick >= style.hero_tick and is_settled and not g.count("hero"):
        yield "hero", halls.pop()
    workers = min(_MOST_WORKERS, style.miners * max(1, len(mines)) + style.lumberjacks)
    if is_threatened:
        yield from ((_fighter(g), each) for each in barracks)
    yield from (("worker", hall) for hall in halls if g.count("worker") < workers)
    if not g.count("barracks"):
        yield "barracks", towards(home, Point(0, 0), 800)
    mine = next_mine(g)
    if mine and mine.id in known.cleared_mines and not is_threatened and wants_to_expand(g, style):
        yield "hall", towards(mine, home, 400)
    yield from ((_fighter(g), each) for each in barracks if not g.has_new_order(each))
    is_short_of_barracks = g.count("barracks") < style.barracks * max(1, len(mines))
    are_all_busy = sum(bool(each.queue) for each in g.own("barracks")) == g.count("barracks")
    if is_short_of_barracks and are_all_busy and g.gold > _RICH:
        yield "barracks", towards(home, Point(0, 0), 800)
    if g.gold > 4 * _RICH and (bare := _undefended(g, mines)):
        yield "tower", Point(bare.x, bare.y)


def _has_room(building: Unit) -> bool:
    """Gold in a queue does nothing, so the next is ordered only as the last is nearly done."""
    return not building.queue or (len(building.queue) == 1 and (building.progress or 0) > 85)


def _fighter(g: Skirmish) -> str:
    def food(role: str) -> int:
        return g.count(role) * UNITS[g.code(role)].food

    has_lumber = g.lumber >= UNITS[g.code("ranged")].lumber
    return "ranged" if has_lumber and food("ranged") + 4 < food("melee") else "melee"


def _undefended(g: Skirmish, mines: list[Mine]) -> Mine | None:
    towers = g.own("tower")
    bare = [mine for mine in mines if not near(towers, mine, 900)]
    return bare[0] if bare and g.count("tower") == len(towers) else None


def _build(g: Skirmish, role: str, at: Point, scout: int | None) -> None:
    free = [
        each
        for each in g.workers()
        if each.order.get("do", "gather") == "gather" and each.id != scout
        if not g.has_new_order(each)
    ]
    site = g.site(role, at) if free else None
    if site and not near(g.enemies, site, 500) and not towers_over(g.enemies, site):
        g.build(min(free, key=lambda w: distance(w, site) + 500 * bool(w.load)), role, *site)
