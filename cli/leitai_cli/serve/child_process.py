"""Runs `leitai` as a child that stops when its input closes, so it never outlives its parent."""

import logging
import os
import signal
import threading

from leitai_cli.main import main


def _stop_at_end_of_input() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    if not os.environ.get("LEITAI_VERBOSE"):
        logging.disable(logging.INFO)
    threading.Thread(target=_stop_at_end_of_input, daemon=True).start()
    main()
