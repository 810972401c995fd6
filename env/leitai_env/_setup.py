"""Validates an environment's options, and turns them into what all its matches share."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, Self, Unpack

import msgspec
import numpy as np
from gymnasium import Space, spaces
from numpy.typing import NDArray

from leitai.v1 import registry_pb2
from leitai.v1.cartridge_host_pb2 import InvokeRequest, InvokeResponse
from leitai.v1.referee_pb2 import MatchSpec, SeatSpec
from leitai_core.errors import LeitaiError
from leitai_core.game.boards import Board
from leitai_core.game.manifests import MAX_MS, MAX_TURNS
from leitai_core.game.release import CARTRIDGE
from leitai_core.local.boards import validate_all
from leitai_core.local.bots import importing_from_release
from leitai_core.local.catalogue import Game, find_game
from leitai_core.local.engines import load_engine
from leitai_core.match.terms import Terms, resolve_terms
from leitai_core.match.wave import Wave, run_blocking
from leitai_core.wasm.engine import Engine
from leitai_env._boards import BoardChoice, Boards
from leitai_env._opponents import Opponents
from leitai_env._options import (
    MASK,
    Arrays,
    Options,
    bad_encoding,
    bad_option,
    by_seat,
    whole_number,
)

Decode = Callable[[NDArray[Any]], list[Any]]


class Encoding(Protocol):
    """Converts views to arrays and choices to actions. A game's author supplies it."""

    def spaces(self) -> dict[str, Space[Any]]: ...

    def encode(
        self, views: Sequence[bytes], memories: Sequence[dict[Any, Any]]
    ) -> tuple[Arrays, Decode]: ...


class Setup:
    """What never changes in an environment. Its copies share it."""

    def __init__(self, name: str, **options: Unpack[Options]) -> None:
        if unknown := options.keys() - Options.__optional_keys__:
            known = ", ".join(Options.__annotations__)
            raise bad_option(f"There is no option {min(unknown)!r}. Choose from: {known}.")
        if (reward := options.get("reward", "rank")) not in ("rank", "score"):
            raise bad_option(f"reward is {reward!r}. Give 'rank' or 'score'.")
        self.rewards_score = reward == "score"
        game = self.game = find_game(str(name))
        if game.release.outside:
            raise bad_option(
                f"{game.name} runs on an outside engine, which has no environment. Train on the "
                "engine's own interface, or on what `leitai export` makes of its replays."
            )
        self.boards = Boards(game, options.get("board"))
        self.seats = self.boards.players
        self.bots = by_seat("bots", options.get("bots"), self.seats)
        self.agents = {f"seat_{seat}": seat for seat in range(self.seats) if seat not in self.bots}
        """The seats that are left for the user, by name."""
        if not self.agents:
            raise bad_option("Every seat has a bot. Leave one out of `bots`, or use `leitai play`.")
        seat_options = by_seat("seat_options", options.get("seat_options"), self.seats)
        for seat, given in seat_options.items():
            if not isinstance(given, Mapping):
                raise bad_option(f"Seat {seat}'s options are {given!r:.60}. Give a dictionary.")
        self.opponents = Opponents(game, self.bots, seat_options)
        self.terms = _terms(game, self.boards.listed[0], self.opponents, options)
        """Each episode replaces the match id, seeds, board and seats."""
        settings = self.terms.settings
        self.turns_per_step = settings.tick_ms // settings.step_ms if settings.step_ms else 1
        self._engines: dict[int, Engine] = {}
        self._encodings: dict[tuple[int | None, int | None], tuple[Encoding, spaces.Dict]] = {}
        self._validate(self.boards)
        self.space = _covering([self.space_on(each) for each in self._sizes(self.boards)])
        """The space of one view, which holds that of every board."""
        self.encoding = self.encoding_on(self.boards.listed[0])
        self.mask_shape: tuple[int, ...] = self.space[MASK].shape or ()
        self.render_mode = options.get("render_mode")
        if self.render_mode not in (None, "rgb_array"):
            raise bad_option(f"render_mode is {self.render_mode!r:.60}. Give 'rgb_array'.")

    def boards_for(self, options: object) -> Boards:
        """Return the boards that the `options` of `reset` ask for."""
        if not isinstance(options, Mapping | None):
            raise bad_option(f"options is {options!r:.60}. Give a dictionary, as {{'board': ...}}.")
        for key in (options or {}).keys() - {"board"}:
            if key in Options.__optional_keys__:
                raise bad_option(f"reset() cannot change {key}. Make a new environment with it.")
            # PettingZoo's own tests pass an option that means nothing, so this is no error.
            if key != "options":
                warnings.warn(f"reset() takes only the option 'board', not {key!r}.", stacklevel=4)
        choice: BoardChoice = (options or {}).get("board")
        if choice is None:
            return self.boards
        boards = Boards(self.game, choice)
        for board in self._sizes(boards):
            if boards.players != self.seats:
                raise bad_option(
                    f"{board.header.id} has {boards.players} seats, and this environment has "
                    f"{self.seats}. Make a new environment for it."
                )
            if _covering([self.space, self.space_on(board)]) != self.space:
                raise bad_option(
                    f"The arrays of {board.header.id} are larger than this environment's spaces. "
                    "Make the environment with a `board` that is as large."
                )
        self._validate(boards)
        return boards

    def encoding_on(self, board: Board) -> Encoding:
        return self._encoding(board)[0]

    def space_on(self, board: Board) -> spaces.Dict:
        return self._encoding(board)[1]

    async def new_wave(self, board: Board, seeds: list[int]) -> Wave:
        terms = self.terms
        wave = Wave(self._invoke, terms.engine_digest, self.seats)
        await wave.start(msgspec.Raw(board.json), seeds, terms.max_turns, terms.seat_options)
        return wave

    def __deepcopy__(self, memo: object) -> Self:
        return self

    async def _invoke(self, request: InvokeRequest) -> InvokeResponse:
        # A forked child lacks the thread that enforces the time ceiling, so it loads its own.
        if (pid := os.getpid()) not in self._engines:
            release = self.game.release
            self._engines = {pid: load_engine(release.plugin, release.wasm, may_fork=True)}
        return await self._engines[pid].invoke(request)

    def _validate(self, boards: Boards) -> None:
        # Starting a match makes the engine validate the board and the seats' options.
        run_blocking(self.new_wave(boards.listed[0], [0]))
        if boards.listed[1:]:
            run_blocking(validate_all(boards.listed, self.game, self._invoke))

    def _sizes(self, boards: Boards) -> list[Board]:
        """Return one board of each size."""
        return list({(it.header.rows, it.header.cols): it for it in boards.listed}.values())

    def _encoding(self, board: Board) -> tuple[Encoding, spaces.Dict]:
        rows, cols = size = board.header.rows, board.header.cols
        if size not in self._encodings:
            encoding = _encoding_class(self.game)(players=self.seats, rows=rows, cols=cols)
            space = spaces.Dict(encoding.spaces())
            if not space.get(MASK, Space()).shape:
                raise bad_encoding(f"its spaces must have an array named `{MASK}`")
            self._encodings[size] = encoding, space
        return self._encodings[size]


def _terms(game: Game, board: Board, opponents: Opponents, options: Options) -> Terms:
    spec = MatchSpec(
        game=game.name,
        board_json=board.json.decode(),
        seats=[_seat(seat, opponents.seat_options(seat)) for seat in range(board.header.players)],
    )
    if (max_turns := options.get("max_turns")) is not None:
        spec.max_turns = whole_number("max_turns", max_turns, 1, MAX_TURNS)
    if (tick_ms := options.get("tick_ms")) is not None:
        spec.tick_ms = whole_number("tick_ms", tick_ms, 1, MAX_MS)
    release = registry_pb2.Release(
        game=game.name,
        engine_digest=game.release.engine_digest,
        release_digest=game.release.digest,
        cartridge_json=game.release.files[CARTRIDGE],
    )
    return resolve_terms(spec, release)


def _seat(seat: int, options: Mapping[str, object]) -> SeatSpec:
    try:
        return SeatSpec(name=f"seat_{seat}", options_json=msgspec.json.encode(options).decode())
    except (TypeError, ValueError, RecursionError) as error:
        raise bad_option(f"Seat {seat}'s options must be plain JSON: {error}.") from None


def _encoding_class(game: Game) -> Callable[..., Encoding]:
    if (name := game.release.cartridge.extras.encoding) is None:
        raise LeitaiError(
            "NO_ENCODING",
            f"{game.name} has no encoding, so its views cannot be made into arrays. Write one as "
            "docs/researchers/learning.md says, and name it as `extras.encoding` in its "
            "cartridge.toml.",
        )
    try:
        with importing_from_release():
            return game.tool(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise bad_encoding(f"{name} cannot be imported ({error})") from error


def _covering(by_board: list[spaces.Dict]) -> spaces.Dict:
    """Return a space that holds the arrays of each board, once they are padded with zeros."""
    first = by_board[0]
    if all(each == first for each in by_board):
        return first
    covering: dict[str, Space[Any]] = {}
    for name in first:
        boxes = [box for each in by_board if isinstance(box := each.get(name), spaces.Box)]
        if len(boxes) < len(by_board) or len({len(box.shape) for box in boxes}) > 1:
            raise bad_option("These boards have different arrays. Make an environment for each.")
        shape = np.max([box.shape for box in boxes], axis=0).tolist()
        low, high = min(0, *(it.low.min() for it in boxes)), max(it.high.max() for it in boxes)
        covering[name] = spaces.Box(low, high, shape, boxes[0].low.dtype.type)
    return spaces.Dict(covering)
