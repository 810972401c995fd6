"""Plays a model folder in this process, in any number of seats at once."""

from pathlib import Path

from leitai import Bot, Game
from leitai._driver import Driver, match_of
from leitai.v1 import seat_pb2 as pb
from leitai_core.game.manifests import Cartridge
from leitai_core.models.model import Model


class ModelFolder:
    """A model that is loaded and validated once. Its seats share it, but not their memories."""

    def __init__(self, folder: Path, release: Path, cartridge: Cartridge) -> None:
        self._model = Model(folder, cartridge)

    def start(self, start: pb.Start) -> Driver:
        """Return a driver that plays one seat of one match, as `leitai play` would."""
        driver = Driver(_Seat(self._model.for_seat(start.bot_seed)), Game, match_of(start))
        driver.start()
        return driver


class _Seat(Bot):
    def __init__(self, model: Model) -> None:
        self._model = model

    def on_tick(self, g: Game) -> None:
        g.act(self._model.act(g.view))
