"""A plain board, and positions on it that tests start from."""

from functools import cache

from leitai_skirmish import RULES, UNITS
from tests.cartridges.skirmish.engine.playing import Match, code_of, order

CELL = RULES.cell
HOME = (-1920, -1920)
MINE = (-1984, -2880)
CAMP = (64, -2624)
GROVE = [(x, y) for x in (-2496, -2624) for y in range(-2240, -1599, CELL)]
SITE = (-1280, -1920)
"""Clear ground at seat 0's home, on a corner of cells."""
HUMAN_AND_ORC = ({"race": "human"}, {"race": "orc"})


def turned(point, seat, seats=2):
    """Seat 0's point, for another seat."""
    x, y = point
    for _ in range(seat * 4 // seats):
        x, y = -y, x
    return x, y


def field(*, seats=2, side=48, gold=50_000, creeps=("ngno", "nftr"), trees=GROVE, water=()):
    """Open land for two or four seats. Whatever is given for seat 0, every seat has."""

    def orbit(point, **contents):
        images = (turned(point, seat, seats) for seat in range(seats))
        return [{"x": x, "y": y, **contents} for x, y in images]

    letters = {
        turned(cell, seat, seats): letter
        for letter, cells in (("T", trees), ("~", water))
        for cell in cells
        for seat in range(seats)
    }
    along = range((1 - side) * CELL // 2, side * CELL // 2, CELL)
    return {
        "id": "field",
        "players": seats,
        "rows": side,
        "cols": side,
        "terrain": ["".join(letters.get((x, y), ".") for x in along) for y in along],
        "starts": orbit(HOME),
        "mines": orbit(MINE, gold=gold),
        "camps": orbit(CAMP, creeps=list(creeps)) if creeps else [],
    }


def ring(centre, cells):
    """The cells on the edge of a square about the centre of a cell."""
    span = range(-cells, cells + 1)
    steps = [(x, y) for x in span for y in span if cells in (abs(x), abs(y))]
    return [(centre[0] + x * CELL, centre[1] + y * CELL) for x, y in steps]


def opening(**board):
    """Tick 0, with humans in seat 0 and orcs in seat 1."""
    return Match(field(**board), *HUMAN_AND_ORC)


def cost(*codes):
    return sum(UNITS[it].gold for it in codes), sum(UNITS[it].lumber for it in codes)


def less(purse, paid):
    return purse[0] - paid[0], purse[1] - paid[1]


def found(match, role, site, seat=0):
    """Plays until the seat's first worker has started the building, and gives it."""
    code, count = code_of(match.views[seat]["race"], role), len(match.own(role, seat))
    match.give(order("build", match.one("worker", seat), site, code=code))
    match.until(lambda: len(match.own(role, seat)) > count)
    return match.own(role, seat)[-1]


def build(match, role, site, seat=0):
    building = found(match, role, site, seat)
    match.until(lambda: "unfinished" not in match.now(building), every=5)
    return match.now(building)


def earn(match, gold, lumber):
    """Has every seat gather until it has this much, and then stop."""
    orders = []
    for seat in match.views:
        for number, worker in enumerate(match.own("worker", seat)):
            source = match.nearest("tree" if number == 1 else "ngol", seat)
            orders.append(order("gather", worker, target=source))
    match.give(*orders)

    def is_rich():
        return all(min(less(match.purse(seat), (gold, lumber))) >= 0 for seat in match.views)

    match.until(is_rich, within=6000, every=50)
    match.give(*(order("stop", each["unit"]) for each in orders))


def armies(seats=2):
    """Humans and orcs by turns. Each has a barracks, two food buildings, a hero, two melee units
    and two ranged, all idle at home, and can pay for a hall besides."""
    return _armies(seats).fork()


@cache
def _armies(seats):
    match = Match(field(seats=seats), *HUMAN_AND_ORC * (seats // 2))
    sites = [("barracks", (-1344, -1344)), ("food", (-1152, -2432)), ("food", (-2432, -1024))]
    recruits = ["hero", "melee", "melee", "ranged", "ranged"]
    roles = ["hall", "tower", *recruits, *(role for role, _ in sites)]
    bills = [cost(*(code_of(race, role) for role in roles)) for race in ("human", "orc")]
    earn(match, *map(max, *bills))

    def code(seat, role):
        return code_of(match.views[seat]["race"], role)

    def is_idle():
        units = [unit for view in match.views.values() for unit in view["units"]]
        return not any("order" in unit or "queue" in unit for unit in units)

    match.give(
        *(
            order("build", worker, turned(site, seat, seats), code=code(seat, role))
            for seat in range(seats)
            for worker, (role, site) in zip(match.own("worker", seat), sites, strict=False)
        )
    )
    match.until(is_idle, every=20)
    makers = {"hero": "hall", "melee": "barracks", "ranged": "barracks"}
    match.give(
        *(
            order("train", match.one(makers[role], seat), code=code(seat, role))
            for seat in range(seats)
            for role in recruits
        )
    )
    match.until(is_idle, within=1000, every=20)
    return match
