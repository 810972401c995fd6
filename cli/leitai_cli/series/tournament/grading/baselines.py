"""Tries each baseline before any submission is built: a broken one would pass them all."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from google.protobuf.json_format import ParseDict

from leitai_cli.series.batch import play_batch
from leitai_cli.series.playing import forfeit_cause
from leitai_cli.series.snapshots import take_snapshot
from leitai_cli.series.starts import Starts
from leitai_cli.series.tournament.terms import TournamentTerms
from leitai_core.errors import LeitaiError
from leitai_core.local.catalogue import Game
from leitai_core.rating.fixtures import Fixture
from leitai_runner.bots.program import Program


def try_baselines(
    game: Game, terms: TournamentTerms, baselines: Sequence[Program], jobs: int | None
) -> None:
    """Each plays one game against itself, which it must not forfeit."""
    board, sandboxed = terms.boards[0], terms.sandbox is not None
    spec = ParseDict(terms.limits, Starts(game, terms).draw(board, terms.seed or 0).spec)
    with tempfile.TemporaryDirectory(prefix="leitai-") as scratch:
        fixtures = []
        for number, program in enumerate(baselines):
            # What it writes must not reach the run's copy, by which a stopped run is recognised.
            copy = program if sandboxed else take_snapshot(program, Path(scratch, str(number)))
            fixtures.append(Fixture(number, spec, [copy] * board.seats, [*range(board.seats)]))
        outcomes = list(play_batch(game, fixtures, jobs, terms.sandbox))
    for outcome in outcomes:
        program = baselines[outcome.fixture.round]
        for seat in range(board.seats):
            if cause := forfeit_cause(outcome.played, seat, program, sandboxed=sandboxed):
                raise LeitaiError(
                    "BAD_BASELINE",
                    f"The baseline {program.name} forfeited a trial game: {cause} "
                    "Mend it, or give --against another bot.",
                )
