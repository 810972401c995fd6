"""The typed `g` of a chess bot. The chess rules page holds the reference."""

from ._chess import Chess
from ._position import VALUES, Position

__all__ = ["VALUES", "Chess", "Position"]
