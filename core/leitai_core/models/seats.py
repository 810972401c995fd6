"""Plays a model folder in this process, in any number of seats at once."""

from pathlib import Path

from leitai._driver import Driver, match_of
from leitai.v1 import seat_pb2 as pb
from leitai_core.game.manifests import Cartridge
from leitai_core.models.model import Model
from leitai_core.models.playing import SeatDriver


class ModelFolder:
    """A model that is loaded and validated once. Its seats share it, but not their memories."""

    def __init__(self, folder: Path, release: Path, cartridge: Cartridge) -> None:
        self._model = Model(folder, release, cartridge)

    def start(self, start: pb.Start) -> Driver:
        """Return a driver that plays one seat of one match, as `leitai play` would.

        A failed turn raises, since an opponent that stood still unnoticed would spoil the training.
        """
        return SeatDriver(self._model, match_of(start))
