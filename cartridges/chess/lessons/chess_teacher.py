"""Plays both sides of the tutorials, from a script."""

from leitai import Bot
from leitai_chess import Chess

SPECIAL = "e2e4 d7d5 e4e5 f7f5 e5f6 b8c6 f6g7 c8f5 g7h8q d8d7 g1f3 e8c8 f1e2 e7e5 e1g1"
REPETITION = "h5e8 g8h7 e8h5 h7g8 " * 2


class Teacher(Bot):
    def on_tick(self, g: Chess) -> None:
        script = SPECIAL if g.start.startswith("rnbqkbnr") else REPETITION
        g.move(script.split()[g.tick])
