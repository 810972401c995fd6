"""A bot that prints the time of its first tick, by the clock that all processes share."""

import time

from leitai import Bot
from leitai_ants import Ants


class Stopwatch(Bot):
    def on_tick(self, g: Ants) -> None:
        print(time.monotonic())
