"""The settings of a series, and the bots and boards that its command line names."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import ClassVar, Literal

from msgspec import Struct, structs

from leitai_cli.play.bots import BotBuilder, with_seat_options
from leitai_cli.series.batch import MeteredOptions, SandboxOptions
from leitai_core.game.boards import book_of
from leitai_core.game.manifests import BasicBoard
from leitai_core.local.boards import choose_boards, file_stem
from leitai_core.local.catalogue import Game
from leitai_runner.bots.program import Program, check_local

MAX_NAME_LENGTH = 60


class NamedBoard(Struct, frozen=True):
    name: str
    seats: int
    json: str
    """Empty if the board is generated. For a book, its boards, one on each line."""
    start: Literal["as_given", "generated", "opening", "book"] = "as_given"
    """How the start varies from round to round, apart from its seed."""


class RunSettings(Struct, kw_only=True):
    """The flags that affect the results. A stopped run resumes only with the same ones."""

    kind: ClassVar[str]
    """The word for this kind of run, in messages and in the default folder's name."""
    keeps_turn_times: ClassVar[bool] = False
    """They take some kilobytes of memory for each game, which is too much for a large league."""

    release_digest: str
    bots: list[str]
    """The BOT arguments, as they were typed."""
    boards: list[NamedBoard]
    limits: dict[str, int]
    seed: int | None
    seat_options: list[str] = []
    sandbox: SandboxOptions | None = None
    metered: MeteredOptions | None = None

    @property
    def packs_bots(self) -> bool:
        return bool(self.sandbox or self.metered)

    @property
    def sole_board(self) -> str | None:
        """The board's name, if the user chose just one. A verdict is then about that board only."""
        [first, *others] = self.boards
        return None if others or first.start != "as_given" else first.name


def default_boards(game: Game, basic: Sequence[BasicBoard], seats: int) -> list[NamedBoard]:
    """Return boards like the `basic` ones that give each round a different start.

    They are generated if the game has a generator. Otherwise each round gets a random opening.
    """
    if game.release.cartridge.extras.board_generator:
        counts = sorted({each.players for each in basic} or [seats])
        return [NamedBoard(f"generated, {each} seats", each, "", "generated") for each in counts]
    boards = load_boards(game, [each.id for each in basic] or [None], seats)
    return [structs.replace(each, start="opening") for each in boards]


def load_boards(game: Game, wanted: Iterable[str | None], seats: int) -> list[NamedBoard]:
    """Load each board or book once. None stands for the smallest basic board with `seats` seats."""
    loaded = {it.json: it for it in (_load_board(game, each, seats) for each in wanted)}.values()
    names = unique_names([each.name for each in loaded])
    return [structs.replace(each, name=name) for name, each in zip(names, loaded, strict=True)]


def _load_board(game: Game, wanted: str | None, seats: int) -> NamedBoard:
    first, *others = boards = choose_boards(game, wanted, seats)
    if not others:
        return NamedBoard(first.header.id, first.header.players, first.json.decode())
    name = file_stem(Path(wanted or ""))
    return NamedBoard(name, first.header.players, book_of(boards).decode(), "book")


def find_programs(
    builder: BotBuilder, bots: list[str], seat_options: Sequence[str] = ()
) -> Iterator[Program]:
    """Find the bots, and name them uniquely. If names clash, the typed paths are used."""
    found = [check_local(builder.find(each)) for each in bots]
    programs = with_seat_options(found, seat_options)
    uses = Counter(each.name for each in programs)
    names = [
        program.name if uses[program.name] == 1 else typed[-MAX_NAME_LENGTH:]
        for program, typed in zip(programs, valid_unicode(bots), strict=True)
    ]
    for program, name in zip(programs, unique_names(names), strict=True):
        yield dataclasses.replace(program, name=name)


def unique_names(names: Sequence[str]) -> list[str]:
    """Add a number to each repeated name."""
    taken, uses = set(names), Counter[str]()
    given = []
    for name in names:
        uses[name] += 1
        while uses[name] > 1 and f"{name} ({uses[name]})" in taken:
            uses[name] += 1
        given.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    return given


def valid_unicode(arguments: Iterable[str]) -> list[str]:
    """Replace what is not valid Unicode, which a file name may hold but JSON may not."""
    return [each.encode(errors="replace").decode() for each in arguments]
