"""Plays the games that a comparison still lacks."""

import contextlib
import dataclasses
import random
from collections.abc import Callable, Iterator
from itertools import islice

import msgspec
from google.protobuf.json_format import ParseDict

from leitai.v1.referee_pb2 import MatchSpec
from leitai_cli.batch import Outcome, play_batch
from leitai_cli.catalogue import Game
from leitai_cli.compare.runs import Run
from leitai_cli.compare.tally import Conduct, GameRecord
from leitai_cli.replay_files import write_replay
from leitai_common.files import write_whole
from leitai_runner.fixtures import Fixture, seat_swapped


class _Turn(msgspec.Struct):
    strike: str | None = None


class _Turns(msgspec.Struct):
    ticks: list[list[_Turn | None]]


def play_out(game: Game, run: Run, jobs: int | None, on_game: Callable[[], None]) -> None:
    if run.tally.is_over:
        return
    with contextlib.closing(play_batch(game, _unplayed(game, run), jobs)) as outcomes:
        for outcome in outcomes:
            run.add(_record(run, outcome))
            on_game()
            if run.tally.is_over:
                return


def _unplayed(game: Game, run: Run) -> Iterator[Fixture]:
    terms, dice = run.plan.terms, random.Random(run.plan.seed)
    programs = [dataclasses.replace(each, release=game.folder) for each in run.plan.programs]
    seeds = iter(lambda: dice.getrandbits(53), None)
    boards = [board for _, board in terms.boards]
    fixtures = seat_swapped(programs, boards, seeds, ParseDict(terms.limits, MatchSpec()))
    for fixture in islice(fixtures, terms.most_games):
        if not run.tally.has(fixture.round, fixture.seats[0]):
            yield fixture


def _record(run: Run, outcome: Outcome) -> GameRecord:
    fixture, played, boards = outcome.fixture, outcome.played, run.plan.terms.boards
    (new_rank, old_rank), (new_seat, old_seat) = outcome.ranks, fixture.seats
    points = 0.5 if new_rank == old_rank else float(new_rank < old_rank)
    bots = _conduct(outcome, new_seat), _conduct(outcome, old_seat)
    name, replay = f"pair-{fixture.round + 1}-seat-{new_seat}", None
    if points == 0 or bots[0].forfeit:
        replay = f"lost/{name}.json.gz"
        write_replay(run.folder / replay, played.replay)
    for which, seat, conduct in zip(("new", "old"), fixture.seats, bots, strict=True):
        if conduct.forfeit:
            ended = played.exits[seat]
            told = "\n".join([*ended.last_lines, f"[{conduct.forfeit}: {ended.how}]\n"])
            write_whole(run.folder / f"forfeits/{name}-{which}.log", told.encode())
    board, _ = boards[fixture.round % len(boards)]
    return GameRecord(fixture.round, new_seat, board, points, bots, replay)


def _conduct(outcome: Outcome, seat: int) -> Conduct:
    status, timeouts = outcome.played.status.seats[seat], 0
    if status.strikes:
        ticks = msgspec.json.decode(outcome.played.replay, type=_Turns).ticks
        turns = (turn for tick in ticks if (turn := tick[seat]))
        timeouts = sum(turn.strike in ("timeout", "disconnected") for turn in turns)
    return Conduct(status.forfeit or None, status.strikes, timeouts)
