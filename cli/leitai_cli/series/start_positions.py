"""Draws the start of each round: a board, a seed, and perhaps a few random opening moves."""

import functools
import itertools
import json
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from random import Random
from typing import Any

from leitai.v1.referee_pb2 import MatchSpec
from leitai_cli.series.settings import NamedBoard, RunSettings
from leitai_core.digests import digest_of
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.boards import parse_board
from leitai_core.game.canonical import canonical
from leitai_core.game.random_boards import draw_board
from leitai_core.local.bots import default_players
from leitai_core.local.catalogue import Game
from leitai_core.local.engines import load_engine, open_engine
from leitai_core.local.self_play import Tick, self_play
from leitai_core.outside.engine import OutsideEngine
from leitai_core.wasm.engine import Engine

_OPENING_TICKS = 4


@dataclass(frozen=True)
class Start:
    spec: MatchSpec
    board_id: str
    cluster: str
    """Shared by starts whose games' results are correlated."""


class StartSampler:
    def __init__(self, game: Game, settings: RunSettings, run_seed: int = 0) -> None:
        self._game = game
        self._settings = settings
        self._run_seed = run_seed
        self._books: dict[str, list[str]] = {}

    def draw(self, board: NamedBoard, seed: int, place: int | None = None) -> Start:
        """Return a start that depends only on the arguments and the run's seed.

        `place` counts through a book, in a shuffled order. Without it, `seed` chooses the board.
        """
        if board.start == "generated":
            return _start_on(self._generate(board.seats, seed), seed)
        if board.start == "book":
            book = self._shuffled(board)
            return _start_on(json.loads(book[(seed if place is None else place) % len(book)]), seed)
        spec = MatchSpec(board_json=board.json, seed=seed)
        # In a game of chance, the seed alone makes each start a new one.
        if board.start == "opening" and not self._game.release.cartridge.chance:
            spec.opening_json = json.dumps(self._draw_opening(json.loads(board.json), seed))
        # With one board, the question is about that board, and every seed is a new sample of it.
        is_own = board.start == "opening" or len(self._settings.boards) == 1
        return Start(spec, board.name, str(seed) if is_own else board.name)

    def _shuffled(self, book: NamedBoard) -> list[str]:
        if book.name not in self._books:
            lines = self._books[book.name] = book.json.rstrip("\n").split("\n")
            Random(f"book {self._run_seed}").shuffle(lines)
        return self._books[book.name]

    def _generate(self, seats: int, seed: int) -> Any:
        limits = self._game.release.cartridge.limits.boards
        try:
            return draw_board(self._generator, limits, seats, Random(f"board {seed}"))
        except ValueError as error:
            message = f"The game makes no board of {seats} seats: {error} Give --board."
            raise LeitaiError("CANNOT_GENERATE", message, Blame.CARTRIDGE) from None

    def _draw_opening(self, board: Any, seed: int) -> list[list[Any]]:
        """Return the actions of a few ticks played by copies of the game's `random` bot.

        There is no opening if the early views hold a key that later ones lack: the bots would miss
        it.
        """
        cartridge = self._game.release.cartridge
        max_turns = self._settings.limits.get("max_turns", cartridge.limits.max_turns)
        players = default_players(self._game.folder, cartridge, board, seed >> 6, "random")
        length = min(_OPENING_TICKS, max_turns // _OPENING_TICKS)
        with self._open_engine() as engine:
            match = self_play(engine.call, board, seed, max_turns, players)
            # One tick more than the opening, to see what the bots' first views would hold.
            ticks = list(itertools.islice(match, length + 1))
        if not _view_keys(ticks[:length]) <= _view_keys(ticks[length:]):
            return []
        return [[tick.actions.get(seat) for seat in range(len(players))] for tick in ticks[:-1]]

    @functools.cached_property
    def _generator(self) -> Callable[..., Any]:
        return self._game.tool(self._game.release.cartridge.extras.board_generator or "")

    def _open_engine(self) -> AbstractContextManager[Engine | OutsideEngine]:
        return open_engine(self._game) if self._game.release.outside else nullcontext(self._loaded)

    @functools.cached_property
    def _loaded(self) -> Engine:
        release = self._game.release
        return load_engine(release.plugin, release.wasm)


def _start_on(made: Any, seed: int) -> Start:
    """Start on one of many boards. Those that differ only in their ids are one cluster."""
    board = parse_board(json.dumps(made), "the generated board")
    content = canonical(json.dumps({**made, "id": None}))
    spec = MatchSpec(board_json=board.json.decode(), seed=seed)
    return Start(spec, board.header.id, digest_of(content))


def _view_keys(ticks: list[Tick]) -> set[str]:
    views = (view for tick in ticks for view in tick.views.values())
    return {key for view in views if isinstance(view, dict) for key in view}
