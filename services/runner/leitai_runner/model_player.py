"""The bot that plays the model in its working folder: `python -m leitai_runner.model_player`."""

import gc
import os
import sys
from pathlib import Path

# Set before NumPy is imported. A model has one thread, and starting more would only take time.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from leitai import Bot, Game
from leitai._driver import SeatError
from leitai._stream import play_seat
from leitai_core.errors import LeitaiError
from leitai_core.game.manifests import Cartridge, parse_manifest
from leitai_core.models.faults import ModelError
from leitai_core.models.folder import PROBE
from leitai_core.models.model import Model


class ModelBot(Bot):
    def __init__(self, cartridge: Cartridge, *, probes: bool) -> None:
        self._cartridge = cartridge
        self._probes = probes

    def on_start(self, g: Game) -> None:
        self._model = Model(Path(), self._cartridge, g.match.bot_seed)
        if self._probes:
            self._model.probe(g.match.turn_ms)

    def on_tick(self, g: Game) -> None:
        g.act(self._model.act(g.view))


def main() -> None:
    gc.freeze()
    release = Path(os.environ["LEITAI_RELEASE"])
    cartridge = parse_manifest(Cartridge, (release / "cartridge.json").read_bytes())
    bot = ModelBot(cartridge, probes=PROBE in sys.argv)
    try:
        play_seat(bot, Game, os.environ["LEITAI_ADDRESS"], os.environ["LEITAI_TICKET"])
    except ModelError as error:
        sys.exit(error.for_the_log())
    except (LeitaiError, SeatError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
