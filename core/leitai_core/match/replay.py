"""The replay file format: its fields, how it is signed, and how an untrusted one is read."""

import io
import itertools
from collections.abc import Sequence
from typing import Annotated

import msgspec
from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.game.canonical import canonical
from leitai_core.game.manifests import MAX_SEATS, MAX_TURNS, Digest, EngineIdentity
from leitai_core.game.match_settings import Settings
from leitai_core.keys import SigningKey, is_signed
from leitai_core.match.order_limits import Refused
from leitai_core.match.record_budget import BY_TICK, GROWING

FORMAT = "leitai-replay/1"
NO_ACTION = Raw(b"null")
MAX_BYTES = 1 << 30
MAX_FORKS = 100
REPLAY_CHANGED = "REPLAY_CHANGED"
_UNSIGNED = ("private", "signature")
_MAX_KEYS = 1000
_MAX_HEADER_BYTES = 4 << 20
"""The limit on the total size of the fields that do not grow with the match, minified."""
_MAX_ITEM_BYTES = 8 << 20
"""The limit on the size of one tick or delta, minified."""


class Slip(Struct, frozen=True):
    """A real-time tick that began late, and so delayed all later ticks."""

    tick: int
    late_us: int


class Turn(Struct, kw_only=True, gc=False):
    """What one seat was shown on one tick, and what came of it."""

    view_digest: str
    action: Raw = NO_ACTION
    action_digest: str | None = None
    """None if no action was passed on."""
    time_us: int = 0
    strike: str | None = None
    refused: Refused | None = None
    illegal_action: Raw | UnsetType = UNSET
    """The move for which the seat forfeited. The game was not given it."""

    def replace_action(self, action: Raw) -> None:
        """Set the action, which must be canonical JSON, and its digest."""
        self.action = action
        self.action_digest = None if action == NO_ACTION else digest_of(memoryview(action))


def actions_of(turns: list[Turn | None]) -> dict[int, Raw]:
    """Return the actions that the game was given on one tick, by seat."""
    return {seat: turn.action for seat, turn in enumerate(turns) if turn and turn.action_digest}


class SeatRecord(Struct, kw_only=True):
    name: str
    bot_digest: str | None
    seed: int
    strikes: int
    starved: int = 0
    """The turns that it missed while other programs kept it off the CPU, with no refund."""
    grace_used_ms: int = 0
    forfeit: str | None
    forfeit_tick: int | None
    forfeit_detail: str | None = None
    """A clause that says more than the cause, such as what was sent and what was legal."""
    human: bool = False
    """Whether a person played the seat."""
    interpreter_digest: str | None = None
    """In a metered match, the interpreter that ran a Python bot."""
    script: str | None = None
    """In a metered match, the name of a Python bot's file."""
    startup_us: int | None = None
    """In a metered match, the time that the bot took to get ready."""
    stop: str | None = None
    """In a metered match, a code for why the bot stopped before the end, if it did."""


class Player(Struct, frozen=True):
    name: str
    bot_digest: str | None
    human: bool = False


class Fork(Struct, frozen=True, kw_only=True):
    """A tick at which other bots took over a match from a replay, and who played until then."""

    tick: Annotated[int, Meta(ge=0)]
    match_id: str
    """That of the replay which was forked."""
    key: str
    """The key that had signed that replay."""
    seats: list[Player]
    """Who played from the previous fork, or else from the start, up to `tick`."""
    settings: Settings
    """The settings that they played under."""


def settings_on(tick: int, forks: Sequence[Fork], latest: Settings) -> Settings:
    """Return the settings that a tick was played under, given those since the last fork."""
    return next((fork.settings for fork in forks if tick < fork.tick), latest)


def is_random_opening(tick: int, forks: Sequence[Fork], latest: Settings) -> bool:
    """Say whether a tick's actions were drawn at random, so that no bot was sent its views."""
    return tick < settings_on(tick, forks, latest).opening_ticks


class Private(Struct):
    notes: dict[int, Raw]


class Signature(Struct):
    key: str
    value: str


class Outside(Struct, frozen=True):
    """What a replay holds of an outside engine, besides the recording in its deltas."""

    version: str
    deterministic: bool
    start: Raw
    """The recording's piece for turn 0."""


class Replay(Struct, kw_only=True):
    format: str = FORMAT
    match_id: str
    game: str
    engine_digest: Digest
    release_digest: Digest
    seed: int
    salt: str
    seed_commitment: str
    map_id: str
    map: Raw
    max_turns: int
    seat_options: list[dict[str, object]]
    settings: Settings
    engine_ranks: list[int]
    ranks: list[int]
    scores: list[int]
    reason: str
    turns: int
    seats: Annotated[list[SeatRecord], Meta(min_length=1, max_length=MAX_SEATS)]
    forks: Annotated[list[Fork], Meta(max_length=MAX_FORKS)] = []
    """Oldest first. The bots in `seats` played only from the last one's tick."""
    outside: Outside | None = None
    slips: list[Slip] = []
    deltas: list[Raw]
    ticks: list[list[Turn | None]]
    """By tick, then by seat. None where the seat was not asked."""

    def __post_init__(self) -> None:
        # This keeps the replay of a cartridge from passing as one that cannot be played again.
        if self.outside and self.engine_identity.digest != self.engine_digest:
            raise ValueError("its engine_digest is not that of its outside engine")

    @property
    def engine_identity(self) -> EngineIdentity:
        """Only for a replay of an outside engine."""
        assert self.outside
        fields = msgspec.structs.asdict(self.outside)
        return msgspec.convert({**fields, "game": self.game}, EngineIdentity)

    @property
    def fork_tick(self) -> int:
        """The tick of the last fork, or 0 if there is none."""
        return self.forks[-1].tick if self.forks else 0


def sign_replay(replay: Replay, private: list[Private], key: SigningKey) -> bytes:
    fields = {name: Raw(_in_pieces(getattr(replay, name))) for name in replay.__struct_fields__}
    signature = Signature(key.public, key.sign(_signed_bytes(fields)))
    return msgspec.json.encode({**fields, "private": private, "signature": signature})


class ReplayFile:
    """A replay that was parsed from a file, with the means to check its signature."""

    def __init__(self, data: bytes) -> None:
        try:
            self._fields = _read_fields(data)
            stated = msgspec.json.decode(self._fields.get("format", b"null"))
            if stated != FORMAT:
                raise ValueError(_why_not_readable(stated))
            for name in self._fields.keys() & BY_TICK:
                _check_items(name, self._fields[name])
            self.replay = msgspec.json.decode(data, type=Replay)
            signature = self._fields.get("signature", b"null")
            self.signature: Signature | None = msgspec.json.decode(signature, type=Signature | None)
            self._signed = _signed_bytes(self._fields)
        except (ValueError, RecursionError) as error:
            raise LeitaiError(
                "NOT_A_REPLAY",
                f"This is not a whole replay: {error}. Give a file that `leitai play` wrote.",
            ) from None

    def without_private(self) -> bytes:
        """Return the file without the bots' private notes. Its signature still verifies."""
        return msgspec.json.encode({k: v for k, v in self._fields.items() if k != "private"})

    def is_signed(self) -> bool:
        signature = self.signature
        return signature is not None and is_signed(signature.key, self._signed, signature.value)


# Parsed JSON can take 25 times the memory of its text. So the parts of a file are counted and
# measured before they are parsed, and only one is parsed at a time.


class _Key:
    """Wraps a key, so that msgspec calls a hook for each one and the keys can be counted."""

    def __init__(self, name: str) -> None:
        self.name = name


def _read_fields(data: bytes) -> dict[str, Raw]:
    counter = itertools.count(1)

    def counted(kind: type, name: str) -> _Key:
        if next(counter) > _MAX_KEYS:
            raise ValueError(f"it has over {_MAX_KEYS:,} keys")
        return _Key(name)

    found = msgspec.json.decode(data, type=dict[_Key, Raw], dec_hook=counted)
    fields = {key.name: value for key, value in found.items()}
    header = (fields[name] for name in fields.keys() - GROWING)
    if sum(map(_size, header)) > _MAX_HEADER_BYTES:
        raise ValueError(f"its board and settings are over {_MAX_HEADER_BYTES >> 20} MiB")
    return fields


def _check_items(name: str, items: Raw) -> None:
    counter = itertools.count(1)

    class Skipped(Struct, array_like=name == "ticks", gc=False):
        def __post_init__(self) -> None:
            if next(counter) > MAX_TURNS:
                raise ValueError(f"it has over {MAX_TURNS:,} {name}")

    msgspec.json.decode(items, type=list[Skipped])
    for item in msgspec.json.decode(items, type=list[Raw]):
        if len(item) > _MAX_ITEM_BYTES and _size(item) > _MAX_ITEM_BYTES:
            raise ValueError(f"one of its {name} is over {_MAX_ITEM_BYTES >> 20} MiB")


def _size(value: Raw) -> int:
    return len(msgspec.json.format(value, indent=-1))


def _why_not_readable(stated: object) -> str:
    if isinstance(stated, str) and stated.startswith("leitai-replay/"):
        return f"its format is {stated[:40]}, which needs a newer Leitai"
    return f'it does not say "format": "{FORMAT}"'


def _in_pieces(value: object) -> bytes:
    """Encode a list an item at a time: one long call would keep the GIL from running matches."""
    if isinstance(value, list):
        return b"[" + b",".join([msgspec.json.encode(item) for item in value]) + b"]"
    return msgspec.json.encode(value)


def _signed_bytes(fields: dict[str, Raw]) -> bytes:
    """Return the canonical form, built an item at a time so that the whole is never parsed."""
    signed = io.BytesIO()
    names = sorted(fields.keys() - _UNSIGNED, key=lambda name: name.encode("utf-16-be"))
    for place, name in enumerate(names):
        signed.write((b"," if place else b"{") + msgspec.json.encode(name) + b":")
        if name not in BY_TICK:
            signed.write(canonical(fields[name]))
            continue
        signed.write(b"[")
        for number, item in enumerate(msgspec.json.decode(fields[name], type=list[Raw])):
            signed.write((b"," if number else b"") + canonical(item))
        signed.write(b"]")
    signed.write(b"}")
    return signed.getvalue()
