"""One match's state, and its encoding as text between calls."""

import base64
import binascii
import dataclasses
import pickle
from typing import Any, TypeGuard

from leitai_kit._game import Context, Error, Game, Standing
from leitai_kit._random import Random


class Match:
    def __init__(
        self, rules: type[Game[Any]], seed: Any, file: Any, request: dict[str, Any]
    ) -> None:
        """`request` may have `players`, `max_turns` and `seat_options`."""
        if not isinstance(file, dict):
            raise Error("MAP_MISSING", "The engine holds no boards. Pass a whole one as `map`.")
        self.file = file
        self.board = rules.read_board(file)
        self.seats = range(self.board.players)
        self.max_turns = request.get("max_turns", rules.LIMITS.max_turns)
        if not (is_count(seed) and is_count(self.max_turns) and self.max_turns):
            raise Error(
                "BAD_REQUEST", "Seeds and `max_turns` must be whole numbers, the last over 0."
            )
        if request.get("players", self.board.players) != self.board.players:
            raise Error("PLAYERS_MISMATCH", "The board has other seats. Leave `players` out.")
        options = request.get("seat_options") or [{} for _ in self.seats]
        if not isinstance(options, list) or list(map(type, options)) != [dict] * len(self.seats):
            raise Error("SEAT_OPTIONS_INVALID", "Give `seat_options` an object for each seat.")
        self.seed = seed
        self.turn = 0
        self.done = False
        self.game = rules.worldgen(self.board, options, Random(seed))

    @property
    def context(self) -> Context[Any]:
        return Context(self.board, self.turn, self.max_turns)

    def asked(self) -> list[int]:
        return [seat for seat in self.seats if not self.done and self.game.asks(self.context, seat)]

    def count_turn(self) -> None:
        self.turn += 1
        self.done = self.standing().reason is not None

    def standing(self) -> Standing:
        standing = self.game.finish(self.context)
        if standing.reason is None and self.turn >= self.max_turns:
            return dataclasses.replace(standing, reason="turn_limit")
        return standing


def is_count(value: object) -> TypeGuard[int]:
    return type(value) is int and 0 <= value < 2**64


def pack(wave: list[Match]) -> str:
    data = pickle.dumps(wave, 5)
    return base64.b64encode(data + _checksum(data)).decode()


def unpack(text: Any, code: str = "WAVE_STATE_CORRUPT") -> list[Match]:
    """A forged pickle could run code, but only in this call's sandbox, which holds nothing."""
    try:
        data = base64.b64decode(text, validate=True)
    except (TypeError, ValueError):
        data = b""
    if len(data) <= 4 or data[-4:] != _checksum(data[:-4]):
        raise Error(code, "The state is damaged. Pass it on exactly as this engine returned it.")
    wave: list[Match] = pickle.loads(data[:-4])
    return wave


def _checksum(data: bytes) -> bytes:
    return binascii.crc32(data).to_bytes(4, "little")
