"""Plays a model folder in this process, in any number of seats at once."""

import warnings
from pathlib import Path

from leitai._driver import Driver, match_of
from leitai.v1 import seat_pb2 as pb
from leitai_core.game.manifests import Cartridge
from leitai_core.models.faults import ModelError
from leitai_core.models.model import Model
from leitai_core.models.playing import SeatDriver


class ModelFolder:
    """A model that is loaded and validated once. Its seats share it, but not their memories."""

    def __init__(self, folder: Path, release: Path, cartridge: Cartridge) -> None:
        self._model = Model(folder, release, cartridge)

    def start(self, start: pb.Start) -> Driver:
        """Return a driver that plays one seat of one match, as `leitai play` would.

        On a failed turn it warns and does nothing. On one that would forfeit the match, it raises.
        """
        return _UnrefereedDriver(self._model, start)


class _UnrefereedDriver(SeatDriver):
    def __init__(self, model: Model, start: pb.Start) -> None:
        super().__init__(model, match_of(start))
        self._failures = 0
        self._limit = 1 if start.illegal_move_loses else start.strikes

    def act(self) -> str:
        try:
            return super().act()
        except ModelError as error:
            self._failures += 1
            if 0 < self._limit <= self._failures:
                raise
            warnings.warn(f"A model failed a turn: {error}", RuntimeWarning, stacklevel=1)
            return ""
