"""`leitai admin queue`: lists the runners' jobs, and retries or drops those that are set aside."""

from typing import Annotated

import typer

from leitai_cli.options import argument, switch
from leitai_cli.output import JsonFlag, report_table, say
from leitai_cli.site.common import Site, connect_as_admin, report_one

app = typer.Typer(help="The work that runners do.", no_args_is_help=True)

_Job = Annotated[int, argument("JOB", "The id of a job that is set aside.", min=1)]
_WholeSeason = Annotated[
    bool, switch("--whole-season", "And all else that is set aside in its season.")
]


@app.command("list")
def list_jobs(site: Site = None, as_json: JsonFlag = False) -> None:
    """List the runners, and the jobs that are set aside, running or next."""
    with connect_as_admin(site) as ladder:
        queue = ladder.queue()
    runners = [each.name + " (metered only)" * each.metered_only for each in queue.runners]
    report_one(
        queue,
        as_json,
        f"Runners: {', '.join(runners) or 'none'}",
        f"Jobs: {queue.set_aside:,} set aside, {queue.leased:,} leased, {queue.queued:,} queued",
    )
    if queue.jobs and not as_json:
        headings = ["id", "kind", "state", "subject", "tries", "runner", "fault"]
        report_table(headings, [[getattr(job, name) for name in headings] for job in queue.jobs])
    say(*(f"warning: {each}" for each in queue.runner_warnings))


@app.command()
def retry(job: _Job, whole_season: _WholeSeason = False, site: Site = None) -> None:
    """Queue a job again."""
    with connect_as_admin(site) as ladder:
        ladder.resolve(job, "retry", whole_season)
    say(f"{_subject(job, whole_season)} queued again.")


@app.command()
def drop(job: _Job, whole_season: _WholeSeason = False, site: Site = None) -> None:
    """Give up on a job. Its match has no result, or its version is rejected."""
    with connect_as_admin(site) as ladder:
        ladder.resolve(job, "drop", whole_season)
    say(f"{_subject(job, whole_season)} dropped.")


def _subject(job: int, whole_season: bool) -> str:
    return f"All that was set aside in job {job}'s season is" if whole_season else f"Job {job} is"
