"""Write a bot for Leitai: subclass `Bot` and give it an `on_tick`."""

from leitai._bot import Bot, Game, Match, Result

__all__ = ["Bot", "Game", "Match", "Result"]
