"""The settings of `leitai tournament`, and the choice of its boards and programs."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import ClassVar

from msgspec import field

from leitai_cli.play.bots import BotBuilder
from leitai_cli.series.settings import (
    NamedBoard,
    RunSettings,
    default_boards,
    find_programs,
    load_boards,
    unique_names,
)
from leitai_core.errors import LeitaiError
from leitai_core.local.catalogue import Game
from leitai_runner.bots.program import Program

MAX_BOTS = 32


class TournamentSettings(RunSettings, kw_only=True):
    kind: ClassVar[str] = "tournament"

    games: int
    """The minimum for each pair of bots."""
    baselines: list[str] = field(default_factory=list)
    """The `--against` arguments, as typed. If there are any, the bots play only these."""


def check_count(bots: list[str]) -> None:
    if not 2 <= len(bots) <= MAX_BOTS:
        message = f"A tournament is of 2 to {MAX_BOTS} bots, not {len(bots)}."
        remedy = "Name another, such as idle" if len(bots) < 2 else "Name fewer"
        raise LeitaiError("BAD_FLAGS", f"{message} {remedy}, or grade any number with --against.")


def boards_for(game: Game, wanted: list[str], bots: int) -> list[NamedBoard]:
    """Return the boards that the user named, or else defaults.

    The defaults match each basic board that the bots can fill, or else those with the fewest seats.
    """
    basic = [each for each in game.release.cartridge.maps if each.players > 1]
    most_seats = max(bots, min((each.players for each in basic), default=0))
    filled = [each for each in basic if each.players <= most_seats]
    boards = load_boards(game, wanted, bots) if wanted else default_boards(game, filled, bots)
    for board in boards:
        if board.seats < 2:
            message = f"{board.name} has one seat, so no bots can meet on it. Give another board."
            raise LeitaiError("BAD_BOARD", message)
    return boards


def programs_for(
    builder: BotBuilder, bots: list[str], boards: list[NamedBoard], seat_options: Sequence[str] = ()
) -> Iterator[Program]:
    """Find the bots, and add the game's default bot if a board has spare seats."""
    yield from (programs := list(find_programs(builder, bots, seat_options)))
    if any(board.seats > len(bots) for board in boards):
        [extra] = find_programs(builder, [builder.game.release.cartridge.extras.default_bot])
        names = unique_names([*(each.name for each in programs), f"{extra.name} (unrated)"])
        yield dataclasses.replace(extra, name=names[-1])
