"""Gives each round of a series its start: a board, a seed, and perhaps an opening."""

import functools
import json
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from leitai.v1.referee_pb2 import MatchSpec
from leitai_cli.series.terms import NamedBoard, Terms
from leitai_core.digests import digest_of
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.boards import parse_board
from leitai_core.game.canonical import canonical
from leitai_core.game.random_boards import draw_board
from leitai_core.local.catalogue import Game
from leitai_core.local.engines import load_engine
from leitai_core.match.bots import default_players
from leitai_core.wasm.engine import Engine

_OPENING_TICKS = 4


@dataclass(frozen=True)
class Start:
    spec: MatchSpec
    board_id: str
    cluster: str
    """The same for starts that share their luck."""


class Starts:
    def __init__(self, game: Game, terms: Terms) -> None:
        self._game = game
        self._terms = terms

    def draw(self, board: NamedBoard, seed: int) -> Start:
        """The seed decides all of it."""
        spec = MatchSpec(board_json=board.json, seed=seed)
        if board.start == "generated":
            made = self._generate(board.seats, seed)
            generated = parse_board(json.dumps(made), "the generated board")
            spec.board_json = generated.json.decode()
            content = canonical(json.dumps({**made, "id": None}))
            return Start(spec, generated.header.id, digest_of(content))
        if board.start == "opening":
            spec.opening_json = json.dumps(self._draw_opening(json.loads(board.json), seed))
        # With one board, the question is about that board, and every seed is a new sample of it.
        is_own = board.start == "opening" or len(self._terms.boards) == 1
        return Start(spec, board.name, str(seed) if is_own else board.name)

    def _generate(self, seats: int, seed: int) -> Any:
        limits = self._game.release.cartridge.limits.boards
        try:
            return draw_board(self._generator, limits, seats, Random(f"board {seed}"))
        except ValueError as error:
            message = f"The game makes no board of {seats} seats: {error} Give --board."
            raise LeitaiError("CANNOT_GENERATE", message, Blame.CARTRIDGE) from None

    def _draw_opening(self, board: Any, seed: int) -> list[list[Any]]:
        """The first ticks of a match between copies of the game's `random` bot.

        There is none if the game tells something only at the start, which the bots would miss.
        """
        cartridge = self._game.release.cartridge
        max_turns = self._terms.limits.get("max_turns", cartridge.limits.max_turns)
        players = default_players(self._game.folder, cartridge, board, seed >> 6, "random")
        answer = self._engine.call("worldgen", seeds=[seed], map=board, max_turns=max_turns)
        opening: list[list[Any]] = []
        keys: list[set[str]] = []
        for tick in range(min(_OPENING_TICKS, max_turns // _OPENING_TICKS)):
            state = answer["wave_state"]
            views = self._engine.call("observe", wave_state=state)["views"]
            keys += [set(it["view"]) for it in views if isinstance(it["view"], dict)]
            actions = {it["seat"]: players[it["seat"]](it["view"], tick) for it in views}
            given = [
                {"m": 0, "seat": n, "action": it} for n, it in actions.items() if it is not None
            ]
            answer = self._engine.call("step", wave_state=state, actions=given)
            if answer["done"][0]:
                break
            opening.append([actions.get(seat) for seat in range(len(players))])
        views = self._engine.call("observe", wave_state=answer["wave_state"])["views"]
        later = {key for it in views if isinstance(it["view"], dict) for key in it["view"]}
        return opening if set().union(*keys) <= later else []

    @functools.cached_property
    def _generator(self) -> Callable[..., Any]:
        return self._game.tool(self._game.release.cartridge.extras.board_generator or "")

    @functools.cached_property
    def _engine(self) -> Engine:
        release = self._game.release
        return load_engine(release.plugin, release.wasm)
