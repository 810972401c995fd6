"""Plays the games that a series still lacks."""

import contextlib
import dataclasses
import functools
import random
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import msgspec
from google.protobuf.json_format import ParseDict

from leitai_cli.event_loop import exit_on_signals
from leitai_cli.output import counted, say
from leitai_cli.progress import showing_bar
from leitai_cli.series.batch import Outcome, play_batch
from leitai_cli.series.records import GameRecord, Showing
from leitai_cli.series.runs import Run
from leitai_cli.series.starts import Start, Starts
from leitai_cli.series.terms import NamedBoard
from leitai_core.errors import LeitaiError
from leitai_core.files import write_whole
from leitai_core.local.catalogue import Game
from leitai_core.local.replay_files import write_replay
from leitai_core.rating.fixtures import Fixture, rotated
from leitai_core.rating.repeats import game_digest
from leitai_runner.bots.program import Program
from leitai_runner.diagnosis.causes import FORFEITS, cause_of, overrun_of
from leitai_runner.diagnosis.remedies import remedy_for
from leitai_runner.match import Played


@dataclass(frozen=True)
class Round:
    """Games on one board and seed, in which each of these bots has each seat."""

    board: NamedBoard
    bots: list[int]
    """Any seats left over go to the plan's last program, of which no record is kept."""
    shares_start: bool = False
    """It has the very start of the round before it."""


class Series(Protocol):
    """What differs from one command to another."""

    @property
    def is_over(self) -> bool: ...

    def round(self, number: int) -> Round | None:
        """None after the last."""

    def add(self, game: GameRecord) -> None: ...

    def so_far(self) -> tuple[str, int, int | None]:
        """In words; then the games played, and of how many if that is known."""

    def name(self, number: int, seat: int) -> str:
        """Of the game in that round in which its first bot has that seat."""

    def replay_path(self, game: GameRecord) -> str | None:
        """In the run's folder, if the replay is worth keeping."""

    def log_path(self, game: GameRecord, showing: Showing) -> str:
        """For the last words of a bot that forfeited."""


class _Turn(msgspec.Struct):
    strike: str | None = None


class _Turns(msgspec.Struct):
    ticks: list[list[_Turn | None]]


@contextlib.contextmanager
def played_out(
    game: Game, run: Run[Any], series: Series, jobs: int | None, logs: Path | None
) -> Iterator[None]:
    """The run is finished when the block is, so a report that was cut short can be had again."""
    exit_on_signals()
    with run.held():
        for record in run.played.values():
            series.add(record)
        if run.played:
            say(f"{run.folder} has {counted(len(run.played), 'game')} already.")
        try:
            if not series.is_over:
                _play(game, run, series, jobs, logs)
            yield
        except SystemExit:
            say(f"Stopped. To go on, repeat the command with --out {shlex.quote(str(run.folder))}")
            raise
        except LeitaiError:
            if not run.played:
                run.abandon()
            raise
        run.finish()


def _play(game: Game, run: Run[Any], series: Series, jobs: int | None, logs: Path | None) -> None:
    starts: dict[tuple[int, int], Start] = {}

    def fixtures() -> Iterator[Fixture[Program]]:
        for fixture, start in _unplayed(game, run, series):
            key = fixture.round, fixture.seats[0]
            starts[key] = start
            yield dataclasses.replace(fixture, logs=logs and logs / series.name(*key))

    batch = play_batch(game, fixtures(), jobs, run.plan.terms.sandbox)
    with showing_bar("Playing the first games") as show, contextlib.closing(batch) as outcomes:
        for outcome in outcomes:
            start = starts.pop((outcome.fixture.round, outcome.fixture.seats[0]))
            record = _record(run, series, outcome, start)
            _keep_files(run, series, record, outcome.played)
            run.add(record)
            series.add(record)
            show(*series.so_far())
            if series.is_over:
                return


def _unplayed(
    game: Game, run: Run[Any], series: Series
) -> Iterator[tuple[Fixture[Program], Start]]:
    programs, starts = run.plan.programs, Starts(game, run.plan.terms)
    dice, number = random.Random(run.plan.seed), 0
    draw = functools.lru_cache(maxsize=1)(starts.draw)
    while planned := series.round(number):
        if not planned.shares_start:
            seed = dice.getrandbits(53)
        seats = planned.board.seats
        if any((number, seat) not in run.played for seat in range(seats)):
            start = draw(planned.board, seed)
            bots = [programs[bot] for bot in planned.bots]
            bots += programs[-1:] * (seats - len(bots))
            for fixture in rotated(number, bots, ParseDict(run.plan.terms.limits, start.spec)):
                if (number, fixture.seats[0]) not in run.played:
                    yield fixture, start
        number += 1


def _record(run: Run[Any], series: Series, outcome: Outcome, start: Start) -> GameRecord:
    fixture, played = outcome.fixture, outcome.played
    planned = series.round(fixture.round)
    assert planned is not None
    bots = dict(zip(fixture.seats, planned.bots, strict=False))
    return GameRecord(
        round=fixture.round,
        board=planned.board.name,
        board_id=start.board_id,
        cluster=start.cluster,
        digest=game_digest(played.replay, [bots.get(seat, -1) for seat in sorted(fixture.seats)]),
        seats=planned.board.seats,
        showings=[_showing(run, played, bot, seat) for seat, bot in bots.items()],
        ticks=played.status.ticks,
    )


def _showing(run: Run[Any], played: Played, bot: int, seat: int) -> Showing:
    status, timeouts = played.status.seats[seat], 0
    if status.strikes:
        ticks = msgspec.json.decode(played.replay, type=_Turns).ticks
        turns = (turn for tick in ticks if (turn := tick[seat]))
        timeouts = sum(turn.strike in ("timeout", "disconnected") for turn in turns)
    sandboxed = run.plan.terms.sandbox is not None
    cause = forfeit_cause(played, seat, run.plan.programs[bot], sandboxed=sandboxed)
    counts = status.strikes, timeouts, status.starved
    return Showing(bot, seat, status.rank, status.forfeit or None, *counts, cause)


def forfeit_cause(played: Played, seat: int, program: Program, *, sandboxed: bool) -> str:
    """Why a seat was forfeited, in one line. Empty if it was not."""
    forfeit, ended = played.status.seats[seat].forfeit, played.exits[seat]
    if forfeit == "exited":
        remedy = remedy_for(program, ended, sandboxed=sandboxed)
        return f"{cause_of(ended)}. {remedy or ''}".rstrip()
    return f"{overrun_of(ended.last_lines) or FORFEITS[forfeit]}." if forfeit else ""


def _keep_files(run: Run[Any], series: Series, game: GameRecord, played: Played) -> None:
    if path := series.replay_path(game):
        write_replay(run.folder / path, played.replay)
    for showing in game.showings:
        if showing.forfeit:
            ended = played.exits[showing.seat]
            told = "\n".join([*ended.last_lines, f"[{showing.forfeit}: {ended.how}]\n"])
            write_whole(run.folder / series.log_path(game, showing), told.encode())
