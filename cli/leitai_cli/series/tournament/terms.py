"""Checks what a user asked of a tournament, and finds its bots."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar

from msgspec import field

from leitai_cli.series.terms import (
    NamedBoard,
    Terms,
    named_boards,
    named_programs,
    told_apart,
    varied_boards,
)
from leitai_core.errors import LeitaiError
from leitai_core.local.catalogue import Game
from leitai_runner.bots.program import Program

if TYPE_CHECKING:
    from leitai_cli.sandboxing import Boxing

MOST_BOTS = 32


class TournamentTerms(Terms, kw_only=True):
    kind: ClassVar[str] = "tournament"

    games: int
    """The least for each pair."""
    baselines: list[str] = field(default_factory=list)
    """As they were typed. If there are any, the bots play only these."""


def check_count(bots: list[str]) -> None:
    if not 2 <= len(bots) <= MOST_BOTS:
        message = f"A tournament is of 2 to {MOST_BOTS} bots, not {len(bots)}."
        remedy = "Name another, such as idle" if len(bots) < 2 else "Name fewer"
        raise LeitaiError("BAD_FLAGS", f"{message} {remedy}, or grade any number with --against.")


def boards_for(game: Game, wanted: list[str], bots: int) -> list[NamedBoard]:
    """By default, like every basic board that the bots can fill, or those with the fewest seats."""
    basic = [each for each in game.release.cartridge.maps if each.players > 1]
    most_seats = max(bots, min((each.players for each in basic), default=0))
    filled = [each for each in basic if each.players <= most_seats]
    boards = named_boards(game, wanted, bots) if wanted else varied_boards(game, filled, bots)
    for board in boards:
        if board.seats < 2:
            message = f"{board.name} has one seat, so no bots can meet on it. Give another board."
            raise LeitaiError("BAD_BOARD", message)
    return boards


def programs_for(
    game: Game,
    bots: list[str],
    boards: list[NamedBoard],
    boxing: "Boxing | None" = None,
    seat_options: Sequence[str] = (),
) -> Iterator[Program]:
    """Each with a name of its own. Then the default bot, if a board has seats left over."""
    yield from (programs := list(named_programs(game, bots, boxing, seat_options)))
    if any(board.seats > len(bots) for board in boards):
        [extra] = named_programs(game, [game.release.cartridge.extras.default_bot], boxing)
        names = told_apart([*(each.name for each in programs), f"{extra.name} (unrated)"])
        yield dataclasses.replace(extra, name=names[-1])
