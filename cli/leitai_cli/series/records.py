"""What is remembered of each game."""

from collections.abc import Iterable

from msgspec import Struct


class Showing(Struct):
    """Of one bot, in one game."""

    bot: int
    """Its place among those that the user named."""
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


def troubles_of(games: Iterable[GameRecord], bot: int) -> dict[str, int]:
    own = [each for game in games for each in game.showings if each.bot == bot]
    return {
        "crashes": sum(each.forfeit in ("exited", "never_joined") for each in own),
        "forfeits": sum(each.forfeit is not None for each in own),
        "timeouts": sum(each.timeouts for each in own),
        "bad_actions": sum(each.strikes - each.timeouts for each in own),
        "starved": sum(each.starved for each in own),
    }
