"""The entry point of a Python bot's process: loads the bot from its file and plays one match.

Run as `python -m leitai._player [FILE [ARGUMENT...]]`. With no file it plays the `idle` bot. The
runner may import this module once and fork each bot from it, so importing it must start no thread
and read no setting of a match.
"""

import faulthandler
import gc
import os
import sys
from pathlib import Path

from leitai._bot import Game, Idle
from leitai._failures import reporting_failure
from leitai._loading import load_bot, load_helper
from leitai._neighbours import hidden_neighbours, prefer_neighbours
from leitai._stream import play_seat
from leitai._venv import use_venv
from leitai._watchdog import Watchdog


def main() -> None:
    # Keeps the garbage collector from scanning the imports above during the bot's turns.
    gc.freeze()
    seat = os.environ["LEITAI_ADDRESS"], os.environ["LEITAI_TICKET"]
    if len(sys.argv) > 1:
        _play_file(Path(sys.argv.pop(1)), Path(os.environ["LEITAI_RELEASE"]), *seat)
    else:
        with reporting_failure(Path(__file__), is_built_in=True):
            play_seat(Idle(), Game, *seat)


def _play_file(file: Path, release: Path, address: str, ticket: str) -> None:
    # A crash in compiled code then shows the line of Python that called it.
    faulthandler.enable(all_threads=False)
    is_built_in = release in file.parents
    with reporting_failure(file, is_built_in=is_built_in):
        if not is_built_in:
            use_venv(file)
        # The helper comes first, so that the bot's own import of it gets the release's copy.
        helper = load_helper(release)
        prefer_neighbours(file, hidden_neighbours(file))
        play_seat(load_bot(file, as_main=True), helper, address, ticket, Watchdog(file))


if __name__ == "__main__":
    main()
