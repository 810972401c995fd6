"""Makes chess boards: level openings by seed, and books from EPD and PGN files."""

from ._epd import import_epd
from ._generate import generate
from ._pgn import import_pgn

__all__ = ["generate", "import_epd", "import_pgn"]
