"""What a run stores about each game, and about each submission that it grades."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, field

from leitai_core.match.time_used import TimeUsed, TurnTimes, time_used


class BotResult(Struct):
    """How one bot did in one game."""

    bot: int
    """An index into the run's programs."""
    seat: int
    rank: int
    forfeit: str | None = None
    strikes: int = 0
    timeouts: int = 0
    starved: int = 0
    cause: str = ""
    """Why it forfeited, in one line."""
    times: TurnTimes | None = None
    """Only if the run's settings keep them."""
    parameters: dict[str, str] = {}
    """The values that its round set, in a search."""


class GameRecord(Struct):
    """One line of a run's games.jsonl."""

    round: int
    board: str
    """The board's name in the settings. All generated boards of one seat count share a name."""
    board_id: str
    cluster: str
    """Shared by games whose results are correlated, such as those on one board."""
    digest: str
    """Shared by games that are identical."""
    seats: int
    results: list[BotResult] = field(name="showings")
    """In the order in which the round names its bots."""
    ticks: int = 0
    spares: list[BotResult] = []
    """The results of the bot that filled the seats left over. They count for nothing."""

    @property
    def key(self) -> tuple[int, int]:
        """The round, and its first bot's seat. It is unique within a run."""
        return self.round, self.results[0].seat


class Submission(Struct):
    """A bot that is to be graded, whether or not it can play."""

    name: str
    path: str
    """The bot's path, or what was typed if that is no file or folder."""
    bot: int | None = None
    """An index into the run's programs, or None if it was rejected."""
    rejected: Literal["invalid", "build_failed"] | None = None
    cause: str = ""
    """Why it was rejected, in one line."""
    log: str = ""
    """The output of its failed build, as a path in the run's folder."""


def time_used_in(games: Iterable[GameRecord], bot: int) -> TimeUsed:
    return time_used(
        [it.times for game in games for it in game.results if it.bot == bot and it.times]
    )


def count_failures(games: Iterable[GameRecord], bot: int) -> dict[str, int]:
    own = [each for game in games for each in game.results if each.bot == bot]
    return {
        "crashes": sum(each.forfeit in ("exited", "never_joined") for each in own),
        "forfeits": sum(each.forfeit is not None for each in own),
        "timeouts": sum(each.timeouts for each in own),
        "bad_actions": sum(each.strikes - each.timeouts for each in own),
        "starved": sum(each.starved for each in own),
    }
