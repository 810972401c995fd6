"""One match's state, and its encoding as text between calls."""

import base64
import binascii
import dataclasses
import pickle
from typing import Any, Self, TypeGuard

from leitai_kit._game import Context, Error, Game, Standing
from leitai_kit._random import Random


class Match:
    file: Any = None
    """The board's JSON. An imagined match has none, nor a seed."""
    seed: int | None = None
    _pickled = b""

    def __init__(self, game: Game[Any], context: Context[Any]) -> None:
        self.game, self.context = game, context
        self.seats = range(context.board.players)
        self.done = False

    @classmethod
    def start(cls, rules: type[Game[Any]], seed: Any, file: Any, request: dict[str, Any]) -> Self:
        """`request` may have `players`, `max_turns` and `seat_options`."""
        if not isinstance(file, dict):
            raise Error("MAP_MISSING", "The engine holds no boards. Pass a whole one as `map`.")
        board = rules.read_board(file)
        max_turns = request.get("max_turns", rules.LIMITS.max_turns)
        if not (is_count(seed) and is_count(max_turns) and max_turns):
            raise Error(
                "BAD_REQUEST", "Seeds and `max_turns` must be whole numbers, the last over 0."
            )
        if request.get("players", board.players) != board.players:
            raise Error("PLAYERS_MISMATCH", "The board has other seats. Leave `players` out.")
        options = request.get("seat_options") or [{} for _ in range(board.players)]
        if not isinstance(options, list) or list(map(type, options)) != [dict] * board.players:
            raise Error("SEAT_OPTIONS_INVALID", "Give `seat_options` an object for each seat.")
        match = cls(rules.worldgen(board, options, Random(seed)), Context(board, 0, max_turns))
        match.file, match.seed = file, seed
        return match

    @property
    def turn(self) -> int:
        return self.context.turn

    def asked(self) -> list[int]:
        asks, at = self.game.asks, self.context
        return [] if self.done else [seat for seat in self.seats if asks(at, seat)]

    def count_turn(self) -> None:
        at = self.context
        self.context = Context(at.board, at.turn + 1, at.max_turns)
        self.done = self.standing().reason is not None

    def standing(self) -> Standing:
        standing = self.game.finish(at := self.context)
        if standing.reason is None and at.turn >= at.max_turns:
            return dataclasses.replace(standing, reason="turn_limit")
        return standing

    def after(self, actions: list[Any]) -> "Match":
        """Return the match one turn later, and leave this one as it is."""
        child = Match(self._copy_of_game(), self.context)
        child.game.step(self.context, actions)
        child.count_turn()
        return child

    def _copy_of_game(self) -> Any:
        if own_way := getattr(self.game, "__deepcopy__", None):
            return own_way({})
        # A search takes many steps from one position, so it is pickled only once.
        self._pickled = self._pickled or pickle.dumps(self.game, 5)
        return pickle.loads(self._pickled)


def is_count(value: object) -> TypeGuard[int]:
    return type(value) is int and 0 <= value < 2**64


def pack(wave: list[Any]) -> str:
    data = pickle.dumps(wave, 5)
    return base64.b64encode(data + _checksum(data)).decode()


def unpack(text: Any, code: str = "WAVE_STATE_CORRUPT") -> list[Any]:
    """A forged pickle could run code, but only in this call's sandbox, which holds nothing."""
    try:
        data = base64.b64decode(text, validate=True)
    except (TypeError, ValueError):
        data = b""
    if len(data) <= 4 or data[-4:] != _checksum(data[:-4]):
        raise Error(code, "The state is damaged. Pass it on exactly as this engine returned it.")
    wave: list[Any] = pickle.loads(data[:-4])
    return wave


def _checksum(data: bytes) -> bytes:
    return binascii.crc32(data).to_bytes(4, "little")
