"""The typed `g` of a 0 A.D. bot. The game's rules page holds the reference."""

from ._things import Error, Point, Resource, Stats, Unit, distance, towards
from ._zeroad import ZeroAD

__all__ = ["Error", "Point", "Resource", "Stats", "Unit", "ZeroAD", "distance", "towards"]
