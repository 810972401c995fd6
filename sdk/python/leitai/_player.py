"""Plays a seat with the bot in a file: `python -m leitai._player [FILE [ARGUMENT...]]`.

No file plays idle.
"""

import gc
import json
import os
import sys
import traceback
from bdb import BdbQuit
from pathlib import Path

from leitai._bot import Bot, Game
from leitai._loading import LoadError, load_bot, load_helper
from leitai._stream import SeatError, play_seat

_SDK = Path(__file__).parent


class Idle(Bot):
    def on_tick(self, g: Game) -> None:
        """Do nothing, which every game allows."""


def main() -> None:
    # The collector need never scan the imports above, in the bot's turns or at its exit.
    gc.freeze()
    if "LEITAI_TICKET" not in os.environ:
        # Started early, so that the imports above are done by the time that there is a seat.
        os.environ.update(json.loads(sys.stdin.read() or sys.exit()))
    try:
        if len(sys.argv) > 1:
            # The helper comes first, so that the bot's own import of it gets the release's copy.
            helper = load_helper(Path(os.environ["LEITAI_RELEASE"]))
            bot = load_bot(Path(sys.argv.pop(1)))
        else:
            helper, bot = Game, Idle()
        play_seat(bot, helper, os.environ["LEITAI_ADDRESS"], os.environ["LEITAI_TICKET"])
    except (LoadError, SeatError) as error:
        _fail(str(error))
    except BdbQuit:
        _fail("The debugger quit. It has a terminal only under `leitai debug`, with a replay.")
    except Exception as error:
        _fail(_authors_traceback(error))


def _fail(message: str) -> None:
    sys.stdout.flush()
    print(message, file=sys.stderr, flush=True)
    # An ordinary exit would wait for the bot's threads, and the match for the exit.
    os._exit(1)


def _authors_traceback(error: Exception) -> str:
    """The traceback, from where the bot's own code begins."""
    report = traceback.TracebackException.from_exception(error)
    while report.stack and (
        report.stack[0].filename.startswith("<frozen")
        or Path(report.stack[0].filename).parent == _SDK
    ):
        del report.stack[0]
    return "".join(report.format()).rstrip()


if __name__ == "__main__":
    main()
