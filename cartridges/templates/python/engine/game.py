"""Two seats take turns to drop discs, and the first to make a line wins. See `../rules.md`."""

from dataclasses import dataclass
from typing import Any, Self

from leitai_kit import Context, Error, Game, Limits, Random, Standing, Viewpoint, ranks_by


@dataclass(frozen=True)
class Rack:
    id: str
    players: int
    rows: int
    cols: int
    line: int
    """How many discs in a row win."""
    opening: list[int]
    """The columns of the discs that are dropped, by turns, before the bots play."""


@dataclass
class Discs(Game[Rack]):
    """One match. It is packed between calls, so keep it small."""

    NAME = "local.mygame"
    LIMITS = Limits(max_turns=100, turn_ms=1000, players=(2, 2), sides=(6, 10))
    PERFECT_INFORMATION = True

    columns: list[list[int]]
    """In each, the seats of its discs, from the bottom up."""
    to_move: int
    winner: int | None = None
    is_forfeit: bool = False

    @classmethod
    def read_board(cls, file: dict[str, Any]) -> Rack:
        numbers = [file.get(key, 0) for key in ("rows", "cols", "line")]
        fits = all(type(number) is int and 2 <= number <= 32 for number in numbers)
        if not fits or file.get("players") != 2 or not isinstance(file.get("id"), str):
            message = "Give it an `id`, 2 `players`, and `rows`, `cols` and `line` of 2 to 32."
            raise Error("MAP_BAD_SHAPE", message)
        rows, cols, line = numbers
        opening = file.get("opening", [])
        if not isinstance(opening, list) or not all(
            type(col) is int and 0 <= col < cols and opening.count(col) <= rows for col in opening
        ):
            raise Error("MAP_BAD_SHAPE", "Make `opening` a list of columns that have room.")
        return Rack(file["id"], 2, rows, cols, line, opening)

    @classmethod
    def worldgen(cls, board: Rack, options: list[dict[str, Any]], random: Random) -> Self:
        if any(options):
            raise Error("SEAT_OPTIONS_INVALID", "This game has no seat options. Leave them out.")
        # The first move is worth something, so it goes by lot and not by seat.
        match = cls([[] for _ in range(board.cols)], to_move=random.below(2))
        for col in board.opening:
            match._play(board, col)
        if match.winner is not None or not match._open_columns(board):
            raise Error("MAP_UNPLAYABLE", "The `opening` ends the match. Make it shorter.")
        return match

    def asks(self, at: Context[Rack], seat: int) -> bool:
        return seat == self.to_move

    def observe(self, at: Context[Rack], seat: int) -> Any:
        columns = _as_seen_by(seat, self.columns)
        legal = self._open_columns(at.board) if seat == self.to_move else []
        return {"rows": at.board.rows, "line": at.board.line, "columns": columns, "legal": legal}

    @classmethod
    def determinize(
        cls, at: Viewpoint, view: Any, known: Any, guesses: Any, random: Random
    ) -> tuple[Rack, Self]:
        """Lets bots think ahead. Nothing is hidden, so the view is the whole match."""
        rack = Rack("imagined", 2, view["rows"], len(view["columns"]), view["line"], [])
        return rack, cls(_as_seen_by(at.seat, view["columns"]), to_move=at.seat)

    def step(self, at: Context[Rack], actions: list[Any]) -> dict[str, Any]:
        wanted = actions[self.to_move]
        is_legal = type(wanted) is int and wanted in self._open_columns(at.board)
        delta = {"column": wanted if is_legal else None}
        self.replay(at, delta)
        return delta

    def replay(self, at: Context[Rack], delta: dict[str, Any]) -> None:
        self._play(at.board, delta["column"])

    def finish(self, at: Context[Rack]) -> Standing:
        if self.winner is not None:
            scores = [int(seat == self.winner) for seat in (0, 1)]
            return Standing(ranks_by(scores), scores, "forfeit" if self.is_forfeit else "line")
        has_room = min(map(len, self.columns)) < at.board.rows
        return Standing([1, 1], [0, 0], None if has_room else "full")

    def frame(self, at: Context[Rack]) -> Any:
        return {"columns": self.columns, "winner": self.winner}

    @classmethod
    def describe(cls) -> dict[str, Any]:
        schema = {"type": "integer", "minimum": 0}
        return {"action_schema": schema, "legal_moves": True, "illegal_move_loses": True}

    def _play(self, board: Rack, col: int | None) -> None:
        if col is None:
            # The referee enforces this too. It is here so that a bot's simulations agree.
            self.winner, self.is_forfeit = 1 - self.to_move, True
        else:
            self.columns[col].append(self.to_move)
            if self._longest_line(col, len(self.columns[col]) - 1) >= board.line:
                self.winner = self.to_move
        self.to_move = 1 - self.to_move

    def _open_columns(self, board: Rack) -> list[int]:
        return [col for col, column in enumerate(self.columns) if len(column) < board.rows]

    def _longest_line(self, col: int, height: int) -> int:
        columns, longest = self.columns, 1
        for across, up in ((1, 0), (0, 1), (1, 1), (1, -1)):
            length = 1
            for way in (1, -1):
                x, y = col + way * across, height + way * up
                while 0 <= x < len(columns) and 0 <= y < len(columns[x]):
                    if columns[x][y] != self.to_move:
                        break
                    x, y, length = x + way * across, y + way * up, length + 1
            longest = max(longest, length)
        return longest


def _as_seen_by(seat: int, columns: list[list[int]]) -> list[list[int]]:
    """Make the seat's discs 0 and its rival's 1. Doing so again turns them back."""
    return [[1 - disc for disc in column] if seat else column[:] for column in columns]
