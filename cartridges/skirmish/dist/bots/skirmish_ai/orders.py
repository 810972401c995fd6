"""Gives an order only if it changes something, so as to stay within the order budgets."""

from leitai_skirmish import Point, Skirmish, Unit, distance

_ORDERS_A_THOUGHT = 20
_NEAR_ENOUGH = 300


def is_free(g: Skirmish, unit: Unit) -> bool:
    return not g.has_new_order(unit) and len(g.action or ()) < _ORDERS_A_THOUGHT


def send(g: Skirmish, unit: Unit, do: str, to: Point) -> None:
    order = unit.order
    if order:
        is_told = order["do"] == do and "x" in order
        needless = is_told and distance(Point(order["x"], order["y"]), to) < _NEAR_ENOUGH
    else:
        needless = distance(unit, to) < _NEAR_ENOUGH * 1.5
    if not needless and is_free(g, unit):
        if do == "move":
            g.move(unit, *to)
        else:
            g.attack(unit, x=to.x, y=to.y)


def strike(g: Skirmish, unit: Unit, foe: Unit) -> None:
    if unit.order.get("target") != foe.id and is_free(g, unit):
        g.attack(unit, foe)
