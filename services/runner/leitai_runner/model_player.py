"""The bot that plays the model in its working folder: `python -m leitai_runner.model_player`."""

import gc
import os
import sys
from pathlib import Path

# Set before NumPy is imported. A model has one thread, and starting more would only take time.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from leitai import Match
from leitai._driver import SeatError
from leitai._stream import FailedTurnError, drive_seat
from leitai_core.errors import LeitaiError
from leitai_core.game.manifests import Cartridge, parse_manifest
from leitai_core.models.faults import ModelError
from leitai_core.models.folder import LOCAL, PROBE
from leitai_core.models.model import Model
from leitai_core.models.playing import SeatDriver


class _RefereedDriver(SeatDriver):
    _last_logged = ""

    def act(self) -> str:
        try:
            return super().act()
        except ModelError as error:
            if (lines := error.for_the_log()) != self._last_logged:
                print(lines, file=sys.stderr)
            self._last_logged = lines
            raise FailedTurnError(f"the model failed ({error.code})") from None


def main() -> None:
    gc.freeze()
    release = Path(os.environ["LEITAI_RELEASE"])
    cartridge = parse_manifest(Cartridge, (release / "cartridge.json").read_bytes())

    def load(match: Match) -> SeatDriver:
        is_packed = LOCAL not in sys.argv
        model = Model(Path(), release, cartridge, seed=match.bot_seed, is_packed=is_packed)
        if PROBE in sys.argv:
            model.probe(match.turn_ms)
        return _RefereedDriver(model, match)

    try:
        drive_seat(load, os.environ["LEITAI_ADDRESS"], os.environ["LEITAI_TICKET"])
    except ModelError as error:
        sys.exit(error.for_the_log())
    except (LeitaiError, SeatError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
