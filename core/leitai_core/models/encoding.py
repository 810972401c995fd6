"""Plays a model through the game's encoding, the class that the learning environments use."""

import contextlib
import importlib.util
import pkgutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import msgspec
import numpy as np

from leitai import Match
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.manifests import Cartridge
from leitai_core.models.faults import ModelError
from leitai_core.models.manifest import DTYPES, InputSpec
from leitai_core.models.tensors import Array, BuiltTensor, format_shape

MASK = "action_mask"
_LOWEST = np.finfo(np.float64).min


@dataclass(frozen=True)
class EncodedView:
    arrays: dict[str, Array]
    """Each has a first axis of size 1."""
    decode: Callable[[Array], list[Any]]

    def tensor(self, declared: InputSpec) -> BuiltTensor:
        """Return the array of an input's name, converted to the input's dtype."""
        if (array := self.arrays.get(declared.name)) is None:
            raise ModelError(
                "MODEL_MISMATCH",
                f"The input {declared.name!r} has no adapter, and the encoding's arrays are "
                f"{list(self.arrays)}",
            )
        dtype = DTYPES[declared.dtype]
        if array.dtype.kind == "f" and dtype.kind != "f":
            why = f"The encoding's {declared.name!r} has fractions, which {declared.dtype} lacks"
            raise ModelError("MODEL_WRONG_DTYPE", why)
        return BuiltTensor(array.astype(dtype, copy=False), declared.dtype)

    def choose(self, head: Array) -> Any:
        """Return the action made of the best choices that the mask allows."""
        allowed = self.arrays[MASK].astype(bool)
        if head.shape != allowed.shape:
            shapes = f"{format_shape(head.shape)}, and `{MASK}` is {format_shape(allowed.shape)}"
            raise ModelError(
                "MODEL_WRONG_SHAPE", f"The head, by default the first output, is {shapes}"
            )
        # Where there is nothing to choose between, training leaves the scores arbitrary.
        is_read = allowed & (allowed.sum(axis=1, keepdims=True) > 1)
        if (is_nan := np.isnan(head) & is_read).any():
            raise ModelError("MODEL_NAN", f"The head has NaN at {np.argwhere(is_nan)[0].tolist()}")
        # An allowed choice that scores minus infinity must still beat those that are not allowed.
        scores = np.where(allowed, np.fmax(head.astype(np.float64), _LOWEST), -np.inf)
        with _blaming_the_game("failed to decode a choice"):
            [action] = self.decode(scores.argmax(axis=1))
        return action


class SeatEncoder:
    """Encodes one seat's views, which it must be given in order."""

    def __init__(self, encoding: Any) -> None:
        self._encoding = encoding
        self._memory: dict[Any, Any] = {}

    def encode(self, view: Any) -> EncodedView:
        with _blaming_the_game("failed on a view"):
            arrays, decode = self._encoding.encode([msgspec.json.encode(view)], [self._memory])
            if MASK not in arrays:
                raise KeyError(MASK)
        return EncodedView(arrays, decode)


class GameEncoding:
    """A release's encoding, with one instance for each size of board."""

    def __init__(self, release: Path, cartridge: Cartridge) -> None:
        extras = cartridge.extras
        if extras.encoding is None:
            why = f"An input has no adapter, and {cartridge.game} has no encoding to build it"
            raise ModelError("MODEL_BAD_MANIFEST", why)
        folder = release / (extras.python or ".")
        with _blaming_the_game("cannot be imported"), _importing_from(folder), _any_gymnasium():
            self._kind = pkgutil.resolve_name(extras.encoding)
        self._instances: dict[object, Any] = {}

    def for_seat(self, match: Match) -> SeatEncoder:
        if (size := (match.players, match.rows, match.cols)) not in self._instances:
            with _blaming_the_game("cannot be constructed"), _any_gymnasium():
                made = self._kind(players=match.players, rows=match.rows, cols=match.cols)
            self._instances[size] = made
        return SeatEncoder(self._instances[size])


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Put `folder` first on `sys.path`, and afterwards behind the user's own folders."""
    sys.path.insert(0, name := str(folder))
    try:
        yield
    finally:
        sys.path.remove(name)
        if name not in sys.path:
            sys.path.append(name)


@contextlib.contextmanager
def _any_gymnasium() -> Iterator[None]:
    """Stand in for Gymnasium where it is absent, as in a sandbox.

    An encoding may import it for `spaces`, which a model never calls.
    """
    names = [] if importlib.util.find_spec("gymnasium") else ["gymnasium", "gymnasium.spaces"]
    for name in names:
        sys.modules[name] = _Placeholder(name)
    try:
        yield
    finally:
        for name in names:
            del sys.modules[name]


class _Placeholder(ModuleType):
    class Space(SimpleNamespace):
        def __init__(self, *arguments: object, **keywords: object) -> None:
            super().__init__(**keywords)

        def __class_getitem__(cls, item: object) -> type:
            return cls

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return self if name == "spaces" else self.Space


@contextlib.contextmanager
def _blaming_the_game(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        message = f"The game's encoding {what}: {error!r}. Tell the game's author."
        raise LeitaiError("BAD_ENCODING", message, Blame.CARTRIDGE) from error
