"""Chooses each episode's board, from a list or from the game's generator."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from random import Random
from typing import Any

from leitai_core.errors import LeitaiError
from leitai_core.game.boards import Board, parse_board
from leitai_core.game.manifests import MAX_SEATS
from leitai_core.local.boards import choose_boards
from leitai_core.local.bots import importing_from_release
from leitai_core.local.catalogue import Game
from leitai_env._options import bad_option, whole_number

_GENERATOR_SEEDS = 10**9


@dataclass(frozen=True)
class GeneratedBoards:
    """As `board`, gives each episode a new board. The default size is the smallest basic one."""

    _: KW_ONLY
    players: int | None = None
    rows: int | None = None
    cols: int | None = None
    options: Mapping[str, object] = field(default_factory=dict)
    """As for `leitai board generate --option`."""


_Name = str | os.PathLike[str]
BoardChoice = _Name | Sequence[_Name] | GeneratedBoards | None


class Boards:
    """The boards that the option `board` stands for. All have the same number of seats."""

    def __init__(self, game: Game, choice: BoardChoice) -> None:
        self._game = game
        self._generated = choice if isinstance(choice, GeneratedBoards) else None
        self.listed = [self._first_generated()] if self._generated else _read(game, choice)
        """Every board, or one generated board that has the size of them all."""
        self.players = self.listed[0].header.players
        for each in self.listed:
            if each.header.players != self.players:
                raise bad_option(
                    f"{each.header.id} has {each.header.players} seats, and "
                    f"{self.listed[0].header.id} has {self.players}. Make an environment for each."
                )

    def draw(self, seed: int) -> Board:
        """Return the board of the episode that has this seed."""
        if self._generated:
            header, rng = self.listed[0].header, Random(f"board {seed}")
            seed = rng.randrange(_GENERATOR_SEEDS)
            return self._generate(seed, header.players, header.rows, header.cols)
        if len(self.listed) == 1:
            return self.listed[0]
        return Random(f"board {seed}").choice(self.listed)

    def _first_generated(self) -> Board:
        assert self._generated
        players, rows, cols = self._generated.players, self._generated.rows, self._generated.cols
        if players is not None:
            players = whole_number("players", players, 1, MAX_SEATS)
        basic = [it for it in self._game.release.cartridge.maps if players in (None, it.players)]
        if smallest := min(basic, key=lambda it: (it.rows or 1) * (it.cols or 1), default=None):
            players = smallest.players
            if rows is None and cols is None:
                rows, cols = smallest.rows, smallest.cols
        return self._generate(0, players or 2, rows, cols)

    def _generate(self, seed: int, players: int, rows: int | None, cols: int | None) -> Board:
        assert self._generated
        game = self._game
        if not (name := game.release.cartridge.extras.board_generator):
            message = f"{game.name} has no board generator. Give `board` a list of boards."
            raise LeitaiError("NO_GENERATOR", message)
        with importing_from_release():
            generate = game.tool(name)
        try:
            options = {key: str(value) for key, value in dict(self._generated.options).items()}
            made = generate(seed=seed, players=players, rows=rows, cols=cols, options=options)
        except (ValueError, TypeError) as error:
            raise LeitaiError("CANNOT_GENERATE", f"No board can be generated: {error}") from None
        return parse_board(json.dumps(made), "the generated board")


def _read(game: Game, choice: Any) -> list[Board]:
    if choice is None:
        return choose_boards(game, None, None)
    names = choice if isinstance(choice, list | tuple) else [choice]
    if not names or not all(isinstance(name, str | os.PathLike) for name in names):
        raise bad_option(
            f"board is {choice!r:.60}. Give a board's name or file, a list of them, or "
            "leitai_env.GeneratedBoards()."
        )
    return [board for name in names for board in choose_boards(game, os.fspath(name), None)]
