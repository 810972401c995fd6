"""Slow to react, short of workers, and attacks with too little."""

from skirmish_ai.player import Player
from skirmish_ai.style import Style


class Easy(Player):
    style = Style(
        think_ticks=10,
        miners=5,
        lumberjacks=2,
        barracks=1,
        scout_tick=600,
        hero_tick=700,
        expand_tick=1300,
        attack_food=24,
    )
