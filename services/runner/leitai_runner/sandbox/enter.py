"""Runs one of Leitai's own modules in a sandbox, with no supervisor or init.

Run as `python -m leitai_runner.sandbox.enter MODULE FD...`, with the plan on standard input.
"""

import json
import sys

from leitai_runner.sandbox import bubblewrap
from leitai_runner.sandbox.plan import Plan

if __name__ == "__main__":
    bubblewrap.execute(Plan(*json.load(sys.stdin)), sys.argv[1], [*map(int, sys.argv[2:])])
