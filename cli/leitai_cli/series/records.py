"""What is remembered of each game, and of each submission that is graded."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct


class Showing(Struct):
    """Of one bot, in one game."""

    bot: int
    """Its place among the run's programs."""
    seat: int
    rank: int
    forfeit: str | None = None
    strikes: int = 0
    timeouts: int = 0
    starved: int = 0
    cause: str = ""
    """Of its forfeit, in one line."""


class GameRecord(Struct):
    round: int
    board: str
    """Its name among the series' boards, where one name stands for all that are generated."""
    board_id: str
    cluster: str
    """The same for games that share their luck, as those on one board do."""
    digest: str
    """The same for a game that repeats another."""
    seats: int
    showings: list[Showing]
    """In the order in which the round names its bots."""
    ticks: int = 0

    @property
    def key(self) -> tuple[int, int]:
        """No two games of a series have the same."""
        return self.round, self.showings[0].seat


class Submission(Struct):
    """A bot that is to be graded, whether or not it can play."""

    name: str
    path: str
    """Or what was typed, if it is no file or folder."""
    bot: int | None = None
    """Its place among the run's programs, unless it was rejected."""
    rejected: Literal["invalid", "build_failed"] | None = None
    cause: str = ""
    """Of its rejection, in one line."""
    log: str = ""
    """The output of its failed build, as a path in the run's folder."""


def troubles_of(games: Iterable[GameRecord], bot: int) -> dict[str, int]:
    own = [each for game in games for each in game.showings if each.bot == bot]
    return {
        "crashes": sum(each.forfeit in ("exited", "never_joined") for each in own),
        "forfeits": sum(each.forfeit is not None for each in own),
        "timeouts": sum(each.timeouts for each in own),
        "bad_actions": sum(each.strikes - each.timeouts for each in own),
        "starved": sum(each.starved for each in own),
    }
