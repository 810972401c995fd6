"""What a user asked of a series. It goes on only on the same terms."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from msgspec import Struct

from leitai_cli.boards import choose_board
from leitai_cli.catalogue import Game
from leitai_runner.programs import Program, find_local_program

_NAME_CHARACTERS = 60


class NamedBoard(Struct, frozen=True):
    name: str
    seats: int
    json: str


class Terms(Struct):
    kind: ClassVar[str]
    """What the command calls one of its series."""

    release_digest: str
    bots: list[str]
    """As they were typed."""
    boards: list[NamedBoard]
    limits: dict[str, int]
    seed: int | None


def named_boards(game: Game, wanted: Iterable[str | None], seats: int) -> list[NamedBoard]:
    """Each once. None stands for the smallest basic board with those seats."""
    boards = {it.json: it.header for it in (choose_board(game, each, seats) for each in wanted)}
    names = told_apart([header.id for header in boards.values()])
    return [
        NamedBoard(name, header.players, json.decode())
        for name, (json, header) in zip(names, boards.items(), strict=True)
    ]


def named_programs(game: Game, bots: list[str]) -> Iterator[Program]:
    """Each with a name of its own. What was typed tells old/bot.py from new/bot.py."""
    programs = [find_local_program(each, game.release.cartridge, game.folder) for each in bots]
    uses = Counter(each.name for each in programs)
    names = [
        program.name if uses[program.name] == 1 else typed[-_NAME_CHARACTERS:]
        for program, typed in zip(programs, as_unicode(bots), strict=True)
    ]
    for program, name in zip(programs, told_apart(names), strict=True):
        yield dataclasses.replace(program, name=name)


def told_apart(names: Sequence[str]) -> list[str]:
    """A name that has been taken gets a number."""
    given: list[str] = []
    for name in names:
        unique, count = name, 1
        while unique in given or (count > 1 and unique in names):
            count += 1
            unique = f"{name} ({count})"
        given.append(unique)
    return given


def as_unicode(arguments: Iterable[str]) -> list[str]:
    """File names need not be valid Unicode, as JSON must."""
    return [each.encode(errors="replace").decode() for each in arguments]
