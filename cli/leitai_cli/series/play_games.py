"""Plays the games that a run still lacks, and records each one in the run's folder."""

import contextlib
import dataclasses
import functools
import random
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import msgspec
from google.protobuf.json_format import ParseDict

from leitai_cli.event_loop import exit_on_signals
from leitai_cli.output import counted, say
from leitai_cli.progress import progress_bar
from leitai_cli.series.batch import Outcome, play_batch
from leitai_cli.series.records import BotResult, GameRecord
from leitai_cli.series.run_folder import Run
from leitai_cli.series.settings import NamedBoard
from leitai_cli.series.start_positions import Start, StartSampler
from leitai_core.errors import LeitaiError
from leitai_core.files import write_atomic
from leitai_core.local.catalogue import Game
from leitai_core.local.replay_files import write_replay
from leitai_core.match.forfeits import ILLEGAL_MOVE, NO_MOVE
from leitai_core.match.time_used import turn_times
from leitai_core.rating.fixtures import Fixture, rotated
from leitai_core.rating.repeats import game_digest
from leitai_core.system import commands
from leitai_runner.bots.program import Program, with_parameters
from leitai_runner.diagnosis.causes import FORFEITS, cause_of, forfeited_by_stopping, overrun_of
from leitai_runner.diagnosis.remedies import remedy_for
from leitai_runner.match import Played

_PROGRESS_SECONDS = 0.5
"""Working out the line of progress can take a sixth as long as a short game."""


@dataclass(frozen=True)
class Round:
    """The games on one board and seed, in which each of the bots takes each seat once."""

    board: NamedBoard
    bots: list[int]
    """Indexes into the plan's programs. Spare seats go to its last one, which is not recorded."""
    shares_start: bool = False
    """Whether it has the same start as the round before it."""
    seed: int | None = None
    """The seed of its start. By default, one is drawn from the run's seed."""
    parameters: Sequence[Mapping[str, str]] = ()
    """Values to set for each of the bots."""


class Series(Protocol):
    """A comparison, league, gauntlet or search: it chooses the games, and says when to stop."""

    @property
    def is_over(self) -> bool: ...

    def round(self, number: int) -> Round | None:
        """Return the round with this number, or None after the last that is known so far.

        It is asked again as games are added.
        """

    def add(self, game: GameRecord) -> None: ...

    def progress(self) -> tuple[str, int, int | None]:
        """Return a line of text, the number of games played, and the total if it is known."""

    def name(self, number: int, seat: int) -> str:
        """Name the game of round `number` in which the round's first bot has `seat`."""

    def replay_path(self, game: GameRecord) -> str | None:
        """Return a path in the run's folder for the replay, or None to discard it."""

    def log_path(self, game: GameRecord, result: BotResult) -> str:
        """Return a path in the run's folder for the last output of a bot that forfeited."""


class _Turn(msgspec.Struct):
    strike: str | None = None


class _Turns(msgspec.Struct):
    ticks: list[list[_Turn | None]]


class _Seat(msgspec.Struct):
    forfeit_detail: str | None = None


class _Seats(msgspec.Struct):
    seats: list[_Seat]


@contextlib.contextmanager
def play_remaining(
    game: Game, run: Run[Any], series: Series, jobs: int | None, logs: Path | None
) -> Iterator[None]:
    """Play the remaining games, and then run the block, which writes the reports.

    The run is marked finished only after the block, so an interrupted report can be made again.
    """
    exit_on_signals()
    with run.locked():
        for record in run.played.values():
            series.add(record)
        if run.played:
            say(f"{run.folder} has {counted(len(run.played), 'game')} already.")
        try:
            if not series.is_over:
                _play(game, run, series, jobs, logs)
            yield
        except SystemExit:
            out = commands.join(["--out", str(run.folder)])
            say(f"Stopped. To go on, repeat the command with {out}")
            raise
        except LeitaiError:
            if not run.played:
                run.abandon()
            raise
        run.finish()


def _play(game: Game, run: Run[Any], series: Series, jobs: int | None, logs: Path | None) -> None:
    starts: dict[tuple[int, int], Start] = {}

    def fixtures() -> Iterator[Fixture[Program] | None]:
        for unplayed in _unplayed(game, run, series):
            if unplayed is None:
                yield None
                continue
            fixture, start = unplayed
            key = fixture.round, fixture.seats[0]
            starts[key] = start
            yield dataclasses.replace(fixture, logs=logs and logs / series.name(*key))

    settings, show_at = run.plan.settings, 0.0
    batch = play_batch(game, fixtures(), jobs, settings.sandbox, settings.metered)
    with progress_bar("Playing the first games") as show, contextlib.closing(batch) as outcomes:
        for outcome in outcomes:
            start = starts.pop((outcome.fixture.round, outcome.fixture.seats[0]))
            record = _record(game, run, series, outcome, start)
            _keep_files(run, series, record, outcome.played)
            run.add(record)
            series.add(record)
            if time.monotonic() >= show_at or series.is_over:
                show(*series.progress())
                show_at = time.monotonic() + _PROGRESS_SECONDS
            if series.is_over:
                return


def _unplayed(
    game: Game, run: Run[Any], series: Series
) -> Iterator[tuple[Fixture[Program], Start] | None]:
    """Yield each game that the run lacks, or None while the series has no further round."""
    programs, starts = run.plan.programs, StartSampler(game, run.plan.settings, run.plan.seed)
    rng, number = random.Random(run.plan.seed), 0
    draw = functools.lru_cache(maxsize=1)(starts.draw)
    # The same bots meet on every board of a book before they meet on any again.
    meetings = Counter[tuple[str, frozenset[int]]]()
    while True:
        while not (planned := series.round(number)):
            yield None
        if planned.seed is not None:
            seed, place = planned.seed, None
        elif not planned.shares_start:
            meeting = planned.board.name, frozenset(planned.bots)
            seed, place = rng.getrandbits(53), meetings[meeting]
            meetings[meeting] += 1
        seats = planned.board.seats
        if any((number, seat) not in run.played for seat in range(seats)):
            start = draw(planned.board, seed, place)
            bots = [programs[bot] for bot in planned.bots]
            bots[: len(planned.parameters)] = map(with_parameters, bots, planned.parameters)
            bots += programs[-1:] * (seats - len(bots))
            for fixture in rotated(number, bots, ParseDict(run.plan.settings.limits, start.spec)):
                if (number, fixture.seats[0]) not in run.played:
                    yield fixture, start
        number += 1


def _record(
    game: Game, run: Run[Any], series: Series, outcome: Outcome, start: Start
) -> GameRecord:
    fixture, played = outcome.fixture, outcome.played
    planned = series.round(fixture.round)
    assert planned is not None
    bots = dict(zip(fixture.seats, planned.bots, strict=False))
    results = [_bot_result(run, played, bot, seat) for seat, bot in bots.items()]
    spare = len(run.plan.programs) - 1
    for result, values in zip(results, planned.parameters, strict=False):
        result.parameters = dict(values)
    if run.plan.settings.keeps_turn_times:
        times = turn_times(played.replay)
        for result in results:
            result.times = times[result.seat].rounded()
    seated = [bots.get(seat, -1) for seat in sorted(fixture.seats)]
    return GameRecord(
        round=fixture.round,
        board=planned.board.name,
        board_id=start.board_id,
        cluster=start.cluster,
        digest=game_digest(played.replay, seated, has_chance=game.release.cartridge.chance),
        seats=planned.board.seats,
        results=results,
        ticks=played.status.ticks,
        spares=[_bot_result(run, played, spare, seat) for seat in fixture.seats[len(bots) :]],
    )


def _bot_result(run: Run[Any], played: Played, bot: int, seat: int) -> BotResult:
    status, timeouts = played.status.seats[seat], 0
    if status.strikes:
        ticks = msgspec.json.decode(played.replay, type=_Turns).ticks
        turns = (turn for tick in ticks if (turn := tick[seat]))
        timeouts = sum(turn.strike in ("timeout", "disconnected") for turn in turns)
    sandboxed = run.plan.settings.sandbox is not None
    cause = forfeit_cause(played, seat, run.plan.programs[bot], sandboxed=sandboxed)
    counts = status.strikes, timeouts, status.starved
    return BotResult(bot, seat, status.rank, status.forfeit or None, *counts, cause)


def forfeit_cause(played: Played, seat: int, program: Program, *, sandboxed: bool) -> str:
    """Return one line on why `seat` forfeited, or "" if it did not."""
    forfeit, ended = played.status.seats[seat].forfeit, played.exits[seat]
    if forfeited_by_stopping(forfeit, ended):
        remedy = remedy_for(program, ended, sandboxed=sandboxed)
        return f"{cause_of(ended)}. {remedy or ''}".rstrip()
    if not forfeit:
        return ""
    # A log may tell of an earlier overrun, whose time was refunded.
    overrun = forfeit not in (ILLEGAL_MOVE, NO_MOVE) and overrun_of(ended.last_lines)
    detail = msgspec.json.decode(played.replay, type=_Seats).seats[seat].forfeit_detail
    return f"{overrun or detail or FORFEITS[forfeit]}."


def _keep_files(run: Run[Any], series: Series, game: GameRecord, played: Played) -> None:
    if path := series.replay_path(game):
        write_replay(run.folder / path, played.replay)
    for result in game.results:
        if result.forfeit:
            ended = played.exits[result.seat]
            log = "\n".join([*ended.last_lines, f"[{result.forfeit}: {ended.how}]\n"])
            write_atomic(run.folder / series.log_path(game, result), log.encode())
