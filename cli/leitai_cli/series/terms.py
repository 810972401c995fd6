"""What a user asked of a series. It goes on only on the same terms."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar, Literal

from msgspec import Struct, structs

from leitai_cli.play.bots import find_bot
from leitai_cli.play.seat_options import with_seat_options
from leitai_cli.series.batch import Sandboxing
from leitai_core.game.manifests import BasicBoard
from leitai_core.local.boards import choose_board
from leitai_core.local.catalogue import Game
from leitai_runner.bots.program import Program, check_local

if TYPE_CHECKING:
    from leitai_cli.sandboxing import Boxing

NAME_CHARACTERS = 60


class NamedBoard(Struct, frozen=True):
    name: str
    seats: int
    json: str
    """Empty if it is generated."""
    start: Literal["as_given", "generated", "opening"] = "as_given"
    """What makes each round's start its own, beyond the seed."""


class Terms(Struct, kw_only=True):
    kind: ClassVar[str]
    """What the command calls one of its series."""

    release_digest: str
    bots: list[str]
    """As they were typed."""
    boards: list[NamedBoard]
    limits: dict[str, int]
    seed: int | None
    seat_options: list[str] = []
    sandbox: Sandboxing | None = None

    @property
    def sole_board(self) -> str | None:
        """The name of the one board that the user chose, which is then all that is judged."""
        [first, *others] = self.boards
        return None if others or first.start != "as_given" else first.name


def varied_boards(game: Game, basic: Sequence[BasicBoard], seats: int) -> list[NamedBoard]:
    """Stand-ins for those basic boards, which give each round a start of its own."""
    if game.release.cartridge.extras.board_generator:
        counts = sorted({each.players for each in basic} or [seats])
        return [NamedBoard(f"generated, {each} seats", each, "", "generated") for each in counts]
    boards = named_boards(game, [each.id for each in basic] or [None], seats)
    return [structs.replace(each, start="opening") for each in boards]


def named_boards(game: Game, wanted: Iterable[str | None], seats: int) -> list[NamedBoard]:
    """Each once. None stands for the smallest basic board with those seats."""
    boards = {it.json: it.header for it in (choose_board(game, each, seats) for each in wanted)}
    names = told_apart([header.id for header in boards.values()])
    return [
        NamedBoard(name, header.players, json.decode())
        for name, (json, header) in zip(names, boards.items(), strict=True)
    ]


def named_programs(
    game: Game, bots: list[str], boxing: "Boxing | None" = None, seat_options: Sequence[str] = ()
) -> Iterator[Program]:
    """Each with a name of its own. What was typed tells old/bot.py from new/bot.py."""
    found = [check_local(find_bot(game, each, boxing)) for each in bots]
    programs = with_seat_options(found, seat_options)
    uses = Counter(each.name for each in programs)
    names = [
        program.name if uses[program.name] == 1 else typed[-NAME_CHARACTERS:]
        for program, typed in zip(programs, as_unicode(bots), strict=True)
    ]
    for program, name in zip(programs, told_apart(names), strict=True):
        yield dataclasses.replace(program, name=name)


def told_apart(names: Sequence[str]) -> list[str]:
    """A name that has been taken gets a number."""
    taken, uses = set(names), Counter[str]()
    given = []
    for name in names:
        uses[name] += 1
        while uses[name] > 1 and f"{name} ({uses[name]})" in taken:
            uses[name] += 1
        given.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    return given


def as_unicode(arguments: Iterable[str]) -> list[str]:
    """File names need not be valid Unicode, as JSON must."""
    return [each.encode(errors="replace").decode() for each in arguments]
