"""Tools that make Ants boards."""

from ._generate import generate

__all__ = ["generate"]
