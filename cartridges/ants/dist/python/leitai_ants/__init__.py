"""The typed `g` of an Ants bot. The Ants rules page holds the reference."""

from ._ants import Ants
from ._grid import ATTACK_RADIUS2, DIRECTIONS, GATHER_RADIUS2, SIGHT_RADIUS2, Cell, Direction

__all__ = [
    "ATTACK_RADIUS2",
    "DIRECTIONS",
    "GATHER_RADIUS2",
    "SIGHT_RADIUS2",
    "Ants",
    "Cell",
    "Direction",
]
