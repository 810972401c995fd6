"""The built-in bot `normal`: a sound build order, with no finesse in a fight."""

from skirmish_ai.player import Player
from skirmish_ai.style import Style


class Normal(Player):
    style = Style(
        think_ticks=5,
        miners=7,
        lumberjacks=2,
        barracks=2,
        scout_tick=300,
        hero_tick=450,
        expand_tick=1000,
        attack_food=30,
    )
