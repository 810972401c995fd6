"""Checks what a user asked of a tournament, and finds its bots."""

import dataclasses
from collections.abc import Iterator
from typing import ClassVar

from leitai_cli.catalogue import Game
from leitai_cli.series.terms import NamedBoard, Terms, as_unicode, named_boards, told_apart
from leitai_common.errors import LeitaiError
from leitai_runner.programs import Program, find_local_program

MOST_BOTS = 32
_NAME_CHARACTERS = 60


class TournamentTerms(Terms):
    kind: ClassVar[str] = "tournament"

    games: int
    """The least for each pair."""


def check_count(bots: list[str]) -> None:
    if not 2 <= len(bots) <= MOST_BOTS:
        message = f"A tournament is of 2 to {MOST_BOTS} bots, not {len(bots)}."
        remedy = "Name another, such as idle." if len(bots) < 2 else "Name fewer."
        raise LeitaiError("BAD_FLAGS", f"{message} {remedy}")


def boards_for(game: Game, wanted: list[str], bots: int) -> list[NamedBoard]:
    """By default, every basic board that the bots can fill; or else those with the fewest seats."""
    basic = [each for each in game.release.cartridge.maps if each.players > 1]
    most_seats = max(bots, min((each.players for each in basic), default=0))
    filled = [each.id for each in basic if each.players <= most_seats]
    boards = named_boards(game, wanted or filled or [None], bots)
    for board in boards:
        if board.seats < 2:
            message = f"{board.name} has one seat, so no bots can meet on it. Give another board."
            raise LeitaiError("BAD_BOARD", message)
    return boards


def programs_for(game: Game, bots: list[str], boards: list[NamedBoard]) -> Iterator[Program]:
    """Each with a name of its own. Then the default bot, if a board has seats left over."""
    cartridge = game.release.cartridge
    has_room = any(board.seats > len(bots) for board in boards)
    wanted = bots + [cartridge.extras.default_bot] * has_room
    programs = [find_local_program(each, cartridge, game.folder) for each in wanted]
    names = [each.name for each in programs]
    # What was typed tells old/bot.py from new/bot.py.
    names[: len(bots)] = [
        name if names[: len(bots)].count(name) == 1 else typed[-_NAME_CHARACTERS:]
        for name, typed in zip(names, as_unicode(bots), strict=False)
    ]
    if has_room:
        names[-1] += " (unrated)"
    for program, name in zip(programs, told_apart(names), strict=True):
        yield dataclasses.replace(program, name=name)
