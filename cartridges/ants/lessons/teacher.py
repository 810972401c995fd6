"""Plays each of the tutorials, which it tells apart by their boards' heights."""

from leitai import Bot
from leitai_ants import ATTACK_RADIUS2, Ants


def gather(g: Ants) -> None:
    ant = g.ants[0]
    if g.food:
        g.note("Food is in sight. It is gathered as soon as an ant stands next to it.")
        g.mark(g.food[0], "food")
        g.move_towards(ant, g.food[0])
    elif g.tick < 3:
        g.note("The ant sees only the lit cells. It goes looking.")
        g.move(ant, "S")
    elif len(g.ants) == 1:
        g.note("The food is in the hive. Spawning is over for this tick, so it waits for the next.")
    else:
        g.note("The hill was free, so the food has hatched.")
        g.mark(ant, "new")


def battle(g: Ants) -> None:
    if g.match.me == 1:
        g.act(["W", "S"] if g.tick < 5 else [])
        return
    g.act(["E", "E"])
    if g.tick < 5:
        g.note("Side by side, both ants come into range of the foe on the same tick.")
        g.mark(g.ants[0], "range", radius=ATTACK_RADIUS2**0.5)
    elif g.tick < 7:
        g.note("Each of the two counted one enemy, and the foe counted two. Only the foe died.")
    else:
        g.note("To stand on a hill razes it: two points to us, and one from its owner.")


def collision(g: Ants) -> None:
    note, action = [
        ("These two will swap cells.", ["E", "W"]),
        ("A swap is no collision.", []),
        ("Now one walks into the other, which stays. Both will die.", ["E", "-"]),
    ][g.tick]
    g.note(note)
    g.act(action)


class Teacher(Bot):
    def on_tick(self, g: Ants) -> None:
        {20: gather, 16: battle, 12: collision}[g.rows](g)
