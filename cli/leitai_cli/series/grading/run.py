"""Runs `leitai tournament --against`: prepares the submissions, plays them, and reports."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from google.protobuf.json_format import ParseDict

from leitai_cli import event_loop
from leitai_cli.output import counted, say
from leitai_cli.play.bots import override_options, read_seat_options
from leitai_cli.progress import progress_bar
from leitai_cli.series.batch import play_batch
from leitai_cli.series.grading import report
from leitai_cli.series.grading.admission import admit
from leitai_cli.series.grading.grades import Grades
from leitai_cli.series.grading.pairings import Gauntlet
from leitai_cli.series.grading.sources import find_sources
from leitai_cli.series.play_games import forfeit_cause, play_remaining
from leitai_cli.series.prepare import add_built, new_run, run_in_folder
from leitai_cli.series.run_folder import Run
from leitai_cli.series.settings import find_programs
from leitai_cli.series.snapshots import take_snapshot
from leitai_cli.series.start_positions import StartSampler
from leitai_cli.series.tournament.csv_file import write_csv
from leitai_cli.series.tournament.league import check_size
from leitai_cli.series.tournament.run import Request, announce
from leitai_cli.series.tournament.settings import TournamentSettings
from leitai_core.errors import LeitaiError
from leitai_core.local.catalogue import Game
from leitai_core.rating.fixtures import Fixture
from leitai_runner.bots.program import Program, check_local
from leitai_runner.uploads.season_rules import check_seat_options


def grade_submissions(request: Request) -> None:
    game, settings = request.builder.game, request.settings
    # Only one pair's games are capped, so there may be any number of submissions.
    check_size(2, settings.boards, settings.games)
    run = _open_run(request)
    baselines = [each.name for each in run.plan.programs[: len(request.against)]]
    admitted, submissions = len(run.plan.programs) - len(baselines), run.plan.submissions
    gauntlet = Gauntlet(len(baselines), admitted, settings.boards, settings.games)
    found = counted(len(submissions), "submission")
    if admitted < len(submissions):
        found += f" ({len(submissions) - admitted:,} cannot play)"
    announce(found, gauntlet.total, settings)
    with play_remaining(game, run, gauntlet, request.jobs, request.logs):
        grades = Grades(baselines, submissions, run.played.values())
        if request.csv:
            write_csv(request.csv, report.csv_rows(run, grades))
        event_loop.run(report.write_grades_page(game, run, grades))
        (report.report_as_json if request.as_json else report.report_as_text)(run, grades)


def _open_run(request: Request) -> Run[TournamentSettings]:
    """Resume the run or start one, raising the user's own mistakes before any build."""
    builder, settings, bots = request.builder, request.settings, request.bots
    if stopped := run_in_folder(request.out, settings):
        return stopped
    game = builder.game
    seat_options = read_seat_options(settings.seat_options, len(bots) + len(request.against))
    for each in seat_options:
        check_seat_options(each, None, game.release)
    outputs = [path for path in (request.out, request.logs, request.csv) if path]
    sources = find_sources(bots, game.release.cartridge.built_in_bots, outputs)
    for source in sources:
        if not source.is_path:
            check_local(builder.find(source.bot))
    programs = find_programs(builder, request.against)
    baselines = list(map(override_options, programs, seat_options[len(bots) :]))
    if not (builder.is_sandbox or all(each.is_typed for each in sources)):
        what = "submissions' builds" if settings.metered else "submissions"
        say(f"warning: the {what} run with all your rights. --sandbox would confine them.")
    with new_run(game, settings, request.out) as new:
        add_built(new, baselines, builder)
        with progress_bar(f"Trying {counted(len(baselines), 'baseline')}") as show:
            _try_baselines(game, settings, new.programs, request.jobs)
            submissions = []
            for done, source in enumerate(sources):
                text = f"Preparing {done + 1:,} of {len(sources):,}: {source.name}"
                show(text, done, len(sources))
                submissions.append(admit(builder, new, source, seat_options[source.argument]))
        return new.start(submissions)


def _try_baselines(
    game: Game, settings: TournamentSettings, baselines: Sequence[Program], jobs: int | None
) -> None:
    """Play each baseline against itself, and raise if it forfeits: it would pass everyone."""
    board, sandboxed = settings.boards[0], settings.sandbox is not None
    start = StartSampler(game, settings).draw(board, settings.seed or 0)
    spec = ParseDict(settings.limits, start.spec)
    with tempfile.TemporaryDirectory(prefix="leitai-") as scratch:
        fixtures = []
        for number, program in enumerate(baselines):
            # Play a separate copy: a stopped run is recognised by its copies' contents, which the
            # bot might change.
            into = Path(scratch, str(number))
            copy = program if settings.packs_bots else take_snapshot(program, into)
            fixtures.append(Fixture(number, spec, [copy] * board.seats, [*range(board.seats)]))
        outcomes = list(play_batch(game, fixtures, jobs, settings.sandbox, settings.metered))
    for outcome in outcomes:
        program = baselines[outcome.fixture.round]
        for seat in range(board.seats):
            if cause := forfeit_cause(outcome.played, seat, program, sandboxed=sandboxed):
                raise LeitaiError(
                    "BAD_BASELINE",
                    f"The baseline {program.name} forfeited a trial game: {cause} "
                    "Mend it, or give --against another bot.",
                )
