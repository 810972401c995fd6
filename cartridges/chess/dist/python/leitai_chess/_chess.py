"""The `Chess` helper class: the `g` through which a Python bot reads its view and moves."""

from functools import cached_property
from typing import Any

from leitai import Game

from ._position import Position


class Chess(Game):
    """One seat's view of a game of chess."""

    def observe(self, tick: int, view: Any) -> None:
        super().observe(tick, view)
        self.__dict__.pop("position", None)

    @cached_property
    def position(self) -> Position:
        """The board as it stands."""
        return Position(self.view)

    @property
    def fen(self) -> str:
        return self.position.fen

    @property
    def legal(self) -> list[str]:
        """The moves that this seat may make, in UCI's notation."""
        return self.position.legal

    @property
    def moves(self) -> list[str]:
        """Every move since `start`, those of the opening included."""
        return list(self.view["moves"])

    @property
    def start(self) -> str:
        """The FEN of the position before `moves`."""
        return str(self.view["start"])

    @property
    def chess960(self) -> bool:
        return bool(self.view["chess960"])

    @property
    def is_white(self) -> bool:
        return self.match.me == 0

    def move(self, move: object) -> None:
        """Answer with `str(move)`. An illegal move raises `ValueError`, which shows its line."""
        if str(move) not in self.view["legal"]:
            raise ValueError(
                f"{str(move)!r} is not a legal move in {self.fen}. "
                f"Give one of g.legal: {' '.join(sorted(self.view['legal']))}"
            )
        self.act(str(move))

    def mark(
        self,
        at: Any,
        text: object = None,
        *,
        color: str | None = None,
        to: Any = None,
        radius: float | None = None,
    ) -> None:
        """As for any game, but a place may also be a square's name."""
        super().mark(_place(at), text, color=color, to=_place(to), radius=radius)


def _place(at: Any) -> Any:
    """Turn a square's name into its row and column, which for a8 are 0 and 0."""
    match [*at] if isinstance(at, str) else None:
        case [file, rank] if file in "abcdefgh" and rank in "12345678":
            return 8 - int(rank), "abcdefgh".index(file)
    return at
