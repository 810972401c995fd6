"""Gets a grading run ready: the one that was stopped, or a new one with its submissions built."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from leitai_cli.output import counted, say
from leitai_cli.play.bots import find_bot
from leitai_cli.play.seat_options import overridden, read_seat_options
from leitai_cli.progress import showing_bar
from leitai_cli.series.opening import add_built, named_run, new_run
from leitai_cli.series.runs import Run
from leitai_cli.series.terms import named_programs
from leitai_cli.series.tournament.grading.admission import admit
from leitai_cli.series.tournament.grading.baselines import try_baselines
from leitai_cli.series.tournament.grading.sources import find_sources
from leitai_cli.series.tournament.terms import TournamentTerms
from leitai_core.local.catalogue import Game
from leitai_runner.bots.program import check_local
from leitai_runner.uploads.allowed import check_seat_options

if TYPE_CHECKING:
    from leitai_cli.sandboxing import Boxing


def open_grading(
    game: Game,
    terms: TournamentTerms,
    bots: list[str],
    against: list[str],
    boxing: "Boxing | None",
    *,
    out: Path | None,
    jobs: int | None,
    outputs: Collection[Path],
) -> Run[TournamentTerms]:
    """The user's own mistakes are raised before any submission is built."""
    if stopped := named_run(out, terms):
        return stopped
    options = read_seat_options(terms.seat_options, len(bots) + len(against))
    for each in options:
        check_seat_options(each, None, game.release)
    sources = find_sources(bots, game.release.cartridge.built_in_bots, outputs)
    for source in sources:
        if not source.is_path:
            check_local(find_bot(game, source.bot, boxing))
    baselines = list(map(overridden, named_programs(game, against, boxing), options[len(bots) :]))
    if not (boxing or all(each.is_typed for each in sources)):
        say("warning: the submissions run with all your rights. --sandbox would confine them.")
    with new_run(game, terms, out) as new:
        add_built(new, baselines, boxing)
        with showing_bar(f"Trying {counted(len(baselines), 'baseline')}") as show:
            try_baselines(game, terms, new.programs, jobs)
            submissions = []
            for done, source in enumerate(sources):
                show(
                    f"Preparing {done + 1:,} of {len(sources):,}: {source.name}", done, len(sources)
                )
                submissions.append(admit(game, new, source, options[source.argument], boxing))
        return new.start(submissions)
