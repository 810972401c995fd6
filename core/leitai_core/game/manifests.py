"""The schemas of a cartridge's plugin.json and cartridge.json. Unknown keys are ignored."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.text import decode_text

LABELS = ("worldgen", "observe", "step", "finish", "replay-decode")
OUTSIDE_ABI = "leitai:outside@1"
NO_ENGINE = "not installed"
"""An outside engine's version, in a release that was assembled without that engine."""
IDLE = "idle"
"""The built-in bot that every game has. It never acts."""
MAX_TURNS = 1_000_000
MAX_MS = 86_400_000
MAX_SEATS = 64
STARTUP_MS = 10_000
MAX_ORDERS = 1_000_000

_LABEL = r"[a-z][a-z0-9-]*"
Slug = Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_-]*\Z", max_length=64)]
GAME_OR_ADAPTER = r"[a-z0-9][a-z0-9_-]{0,63}"
GAME_IN_ADAPTER = r"[a-z0-9][A-Za-z0-9_ (),=.+-]{0,299}"
GameName = Annotated[str, Meta(pattern=rf"^{GAME_OR_ADAPTER}(/{GAME_IN_ADAPTER})?\Z")]
"""An adapter of many games calls them ADAPTER/GAME, and GAME may have parameters."""
Version = Annotated[str, Meta(pattern=r"^[!-~]+\Z", max_length=64)]
Digest = Annotated[str, Meta(pattern=r"^sha256:[0-9a-f]{64}\Z")]
_Side = Annotated[int, Meta(ge=0, lt=2**32)]
SeatCount = Annotated[int, Meta(ge=1, le=MAX_SEATS)]


class InputField(Struct, frozen=True):
    name: str
    kind: Literal["string", "number", "bool", "object", "array", "any"] = "any"
    required: bool = False


class Function(Struct, frozen=True):
    name: str
    input_fields: list[InputField] = []


class Plugin(Struct, frozen=True):
    """plugin.json: the component and its functions."""

    abi: Literal["orion:plugin@1.0.0", "leitai:outside@1"]
    name: Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_-]*(\.[a-z][a-z0-9_-]*)+\Z", max_length=128)]
    version: Version
    component: str
    functions: list[Function]

    def __post_init__(self) -> None:
        for function in self.functions:
            if not re.fullmatch(rf"{re.escape(self.name)}\.{_LABEL}", function.name):
                raise ValueError(f"{function.name!r} must be {self.name}.LABEL, LABEL {_LABEL}")
        missing = [label for label in LABELS if label not in self.labels]
        if missing and not self.is_outside:
            raise ValueError(f"it must also declare the functions {', '.join(missing)}")

    @property
    def is_outside(self) -> bool:
        """Whether `component` is an `EngineIdentity`, and not WebAssembly."""
        return self.abi == OUTSIDE_ABI

    @property
    def labels(self) -> list[str]:
        return [function.name.removeprefix(f"{self.name}.") for function in self.functions]

    def fields(self, label: str) -> dict[str, InputField]:
        function = self.functions[self.labels.index(label)]
        return {field.name: field for field in function.input_fields}


class EngineIdentity(Struct, frozen=True):
    """Names an outside engine. It is all that a release holds of one."""

    game: GameName
    version: Annotated[str, Meta(pattern=r"^[ -~]+\Z", max_length=200)]
    deterministic: bool

    @property
    def file(self) -> bytes:
        return msgspec.json.encode(self, order="sorted")

    @property
    def digest(self) -> str:
        return digest_of(self.file)


class BoardLimits(Struct, frozen=True):
    players: tuple[int, int] | None = None
    sides: tuple[int, int] | None = None
    cells_max: int | None = None


class Limits(Struct, frozen=True):
    max_turns: Annotated[int, Meta(ge=1, le=MAX_TURNS)]
    turn_ms: Annotated[int, Meta(ge=1, le=MAX_MS)]
    boards: BoardLimits = BoardLimits()
    tick_ms: Annotated[int, Meta(ge=0, le=MAX_MS)] = 0
    time_bank_ms: Annotated[int, Meta(ge=0, le=MAX_MS)] = 0
    strikes: Annotated[int, Meta(ge=0, le=MAX_TURNS)] = 5


class Orders(Struct, frozen=True):
    """Declares that an action is a list of orders, each for one unit in the seat's view."""

    actor: str
    """The key of an order that holds its unit's id."""
    owned: str
    """The key of a view that lists the seat's units."""
    id: str
    """The key of a unit that holds its id."""
    per_tick: Annotated[int, Meta(ge=1, le=MAX_ORDERS)]
    apm: Annotated[int, Meta(ge=1, le=MAX_ORDERS)] | None = None
    refusals: str | None = None
    """The key of a view that lists the orders which the rules refused on the last step."""


class Budgets(Struct, frozen=True):
    adapter_ops_max: Annotated[int, Meta(ge=1, lt=2**53)] = 1_000_000
    """How many operations one of a model's input adapters may run on one view."""


class Policy(Struct, frozen=True):
    """Declares how a model's output becomes an action: one choice for each cell in the view."""

    channels: Annotated[list[str | int], Meta(min_length=1, max_length=4096)]
    """The choice that each channel of the model's output stands for."""
    cells: str
    """The key of a view that lists the cells, each as a row and a column."""
    cell_memory: str | None = None
    """The name of an output with a row for each cell, which is carried as `memory` is."""


class ForwardModel(Struct, frozen=True):
    """Declares that the engine answers `determinize`, so that bots can simulate the game."""

    perfect_information: bool = False
    """Whether a view hides nothing."""
    source: str | None = None
    """For a game in Python: the release's folder that holds its `game.py`."""


class BoardHeader(Struct, frozen=True):
    """All that the platform reads of a board."""

    id: Annotated[str, Meta(min_length=1, max_length=200)]
    players: SeatCount
    rows: _Side | None = None
    cols: _Side | None = None


class BasicBoard(BoardHeader, frozen=True, kw_only=True):
    id: Annotated[str, Meta(pattern=r"^[A-Za-z0-9][\w.-]*\Z", max_length=200)]
    sha256: Digest


class About(Struct, frozen=True):
    tagline: str = ""
    no_forward_model: str = ""
    """Why the game has none, for a user who asks for a bot that needs one."""


class Extras(Struct, frozen=True):
    """The files in a release that run outside WebAssembly. No service imports them."""

    python: str | None = None
    """The folder that the helper and the generator are imported from."""
    helper: str | None = None
    encoding: str | None = None
    """Turns views into arrays, and arrays into actions, for the learning environments."""
    bots: dict[Slug, str] = {}
    default_bot: str = "idle"
    board_generator: str | None = None
    board_importers: dict[str, str] = {}
    """By the suffix of the files that each reads, such as `.map`."""
    exporters: dict[str, str] = {}
    """By the suffix of the files that each writes."""
    bridges: dict[Slug, str] = {}
    """By protocol: a Python bot that is given a command as its arguments, and plays through it."""
    starters: dict[Slug, str] = {}
    """By language: the source of a first bot."""
    rules: str | None = None

    def __post_init__(self) -> None:
        if self.default_bot not in ("idle", *self.bots):
            raise ValueError(f"`default_bot` is {self.default_bot!r}, which is not among `bots`")


def check_keys(name: str, given: Iterable[str], known: Sequence[str]) -> None:
    """Catch a typo in a game's source, since readers of a release ignore unknown keys."""
    if unknown := set(given) - set(known):
        raise ValueError(f"`{name}` has no key `{min(unknown)}`. Its keys are {', '.join(known)}")


class Cartridge(Struct, frozen=True):
    """cartridge.json: the game."""

    game: GameName
    version: Version
    abi: Literal[1]
    limits: Limits
    maps: list[BasicBoard] = []
    season_maps: list[BasicBoard] = []
    """Pregenerated boards for new seasons, since no service may run the board generator."""
    about: About = About()
    extras: Extras = Extras()
    orders: Orders | None = None
    legal_moves: bool = False
    """Whether a view lists the seat's moves, under `legal`."""
    illegal_move_loses: bool = False
    """Whether a seat forfeits for an action that is not in that list, or for none."""
    chance: bool = False
    """Whether the seed deals cards, rolls dice or makes the map, so that each is a new game."""
    budgets: Budgets = Budgets()
    policy: Policy | None = None
    forward_model: ForwardModel | None = None
    action_schema: dict[str, Any] | None = None
    replays_only: bool = False
    """An earlier engine, kept for its replays. It is never a game's active release."""

    def __post_init__(self) -> None:
        if self.orders and self.orders.apm and not self.limits.tick_ms:
            raise ValueError("`orders.apm` counts game time, so it needs `limits.tick_ms`")
        if self.illegal_move_loses and not self.legal_moves:
            raise ValueError("`illegal_move_loses` needs `legal_moves`, to tell what is illegal")
        if self.legal_moves and self.orders:
            raise ValueError("an action is either one of the `legal_moves` or a list of `orders`")

    @property
    def takes_models(self) -> bool:
        return bool(self.policy or self.extras.encoding)

    @property
    def built_in_bots(self) -> list[str]:
        return sorted({IDLE, *self.extras.bots})


_Manifest = TypeVar("_Manifest", Plugin, Cartridge, EngineIdentity)


def parse_manifest(kind: type[_Manifest], data: bytes) -> _Manifest:
    try:
        return msgspec.json.decode(decode_text(data), type=kind)
    except (ValueError, RecursionError) as error:
        raise LeitaiError(
            "BAD_MANIFEST",
            f"{kind.__name__.lower()}.json is not valid: {error}. Mend it and rebuild the release.",
        ) from None
