"""Plays the games that a series still lacks."""

import contextlib
import dataclasses
import random
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import msgspec
from google.protobuf.json_format import ParseDict

from leitai.v1.referee_pb2 import MatchSpec
from leitai_cli.batch import Outcome, play_batch
from leitai_cli.catalogue import Game
from leitai_cli.output import counted, say
from leitai_cli.progress import showing_bar
from leitai_cli.replay_files import write_replay
from leitai_cli.running import exit_on_signals
from leitai_cli.series.records import GameRecord, Showing
from leitai_cli.series.runs import Run
from leitai_cli.series.terms import NamedBoard
from leitai_common.errors import LeitaiError
from leitai_common.files import write_whole
from leitai_runner.fixtures import Fixture, rotated
from leitai_runner.match import Played


@dataclass(frozen=True)
class Round:
    """Games on one board and seed, in which each of these bots has each seat."""

    board: NamedBoard
    bots: list[int]
    """Any seats left over go to the plan's last program, of which no record is kept."""


class Series(Protocol):
    """What differs from one command to another."""

    @property
    def is_over(self) -> bool: ...

    def round(self, number: int) -> Round | None:
        """None after the last."""

    def add(self, game: GameRecord) -> None: ...

    def so_far(self) -> tuple[str, int, int | None]:
        """In words; then the games played, and of how many if that is known."""

    def replay_path(self, game: GameRecord) -> str | None:
        """In the run's folder, if the replay is worth keeping."""

    def log_path(self, game: GameRecord, showing: Showing) -> str:
        """For the last words of a bot that forfeited."""


class _Turn(msgspec.Struct):
    strike: str | None = None


class _Turns(msgspec.Struct):
    ticks: list[list[_Turn | None]]


@contextlib.contextmanager
def played_out(game: Game, run: Run[Any], series: Series, jobs: int | None) -> Iterator[None]:
    """The run is finished when the block is, so a report that was cut short can be had again."""
    exit_on_signals()
    with run.held():
        for record in run.played.values():
            series.add(record)
        if run.played:
            say(f"{run.folder} has {counted(len(run.played), 'game')} already.")
        try:
            if not series.is_over:
                _play(game, run, series, jobs)
            yield
        except SystemExit:
            say(f"Stopped. To go on, repeat the command with --out {shlex.quote(str(run.folder))}")
            raise
        except LeitaiError:
            if not run.played:
                run.abandon()
            raise
        run.finish()


def _play(game: Game, run: Run[Any], series: Series, jobs: int | None) -> None:
    batch = play_batch(game, _unplayed(game, run, series), jobs)
    with showing_bar("Playing the first games") as show, contextlib.closing(batch) as outcomes:
        for outcome in outcomes:
            record = _record(series, outcome)
            _keep_files(run, series, record, outcome.played)
            run.add(record)
            series.add(record)
            show(*series.so_far())
            if series.is_over:
                return


def _unplayed(game: Game, run: Run[Any], series: Series) -> Iterator[Fixture]:
    programs = [dataclasses.replace(each, release=game.folder) for each in run.plan.programs]
    dice, number = random.Random(run.plan.seed), 0
    while planned := series.round(number):
        spec = MatchSpec(board_json=planned.board.json, seed=dice.getrandbits(53))
        bots = [programs[bot] for bot in planned.bots]
        bots += programs[-1:] * (planned.board.seats - len(bots))
        for fixture in rotated(number, bots, ParseDict(run.plan.terms.limits, spec)):
            if (number, fixture.seats[0]) not in run.played:
                yield fixture
        number += 1


def _record(series: Series, outcome: Outcome) -> GameRecord:
    fixture, played = outcome.fixture, outcome.played
    planned = series.round(fixture.round)
    assert planned is not None
    seated = zip(planned.bots, fixture.seats, strict=False)
    showings = [_showing(played, bot, seat) for bot, seat in seated]
    return GameRecord(fixture.round, planned.board.name, showings, played.status.ticks)


def _showing(played: Played, bot: int, seat: int) -> Showing:
    status, timeouts = played.status.seats[seat], 0
    if status.strikes:
        ticks = msgspec.json.decode(played.replay, type=_Turns).ticks
        turns = (turn for tick in ticks if (turn := tick[seat]))
        timeouts = sum(turn.strike in ("timeout", "disconnected") for turn in turns)
    return Showing(bot, seat, status.rank, status.forfeit or None, status.strikes, timeouts)


def _keep_files(run: Run[Any], series: Series, game: GameRecord, played: Played) -> None:
    if path := series.replay_path(game):
        write_replay(run.folder / path, played.replay)
    for showing in game.showings:
        if showing.forfeit:
            ended = played.exits[showing.seat]
            told = "\n".join([*ended.last_lines, f"[{showing.forfeit}: {ended.how}]\n"])
            write_whole(run.folder / series.log_path(game, showing), told.encode())
