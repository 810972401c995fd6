"""The typed `g` of a Skirmish bot. The Skirmish rules page holds the reference."""

from ._numbers import RULES, SPELLS, UNITS
from ._skirmish import Skirmish
from ._stats import Rules, SpellStats, Stats
from ._things import Error, Mine, Point, Tree, Unit, distance, towards

__all__ = [
    "RULES",
    "SPELLS",
    "UNITS",
    "Error",
    "Mine",
    "Point",
    "Rules",
    "Skirmish",
    "SpellStats",
    "Stats",
    "Tree",
    "Unit",
    "distance",
    "towards",
]
