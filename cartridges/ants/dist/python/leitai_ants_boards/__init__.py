"""Tools that make Ants boards."""

from ._generate import generate
from ._import import import_map

__all__ = ["generate", "import_map"]
