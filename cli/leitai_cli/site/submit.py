"""Sends a bot to a season, and follows it until it is in or out."""

import time
from collections.abc import Callable

from leitai.v1.entries_pb2 import GetVersionResponse, Version
from leitai.v1.seasons_pb2 import Season
from leitai_authoring.bot.packing import Upload
from leitai_cli.output import counted, say
from leitai_cli.site.ladder import Ladder, only
from leitai_core.errors import Blame, LeitaiError
from leitai_runner.models.faults import logged_fault

_STEPS = {"uploaded": "the build", "built": "admission", "admitted": "the trial match"}
_PATIENCE_SECONDS = 120
"""Long enough for a site to be started again."""
_NAMES_SHOWN = 12


def open_season(ladder: Ladder, game: str, season_id: int | None) -> Season:
    every = ladder.list_seasons()
    seasons = [each for each in every if each.game == game.lower() and season_id in (None, each.id)]
    # The ladder says best why a season that was asked for by its id takes no uploads.
    if candidates := [each for each in seasons if season_id or each.state == "open"]:
        return only(candidates, "Give --season and one of these")
    taking = [f"{each.game} (season {each.id})" for each in every if each.state == "open"]
    wanted = f"season {season_id}" if season_id else "open season"
    raise LeitaiError(
        "NO_OPEN_SEASON",
        f"{ladder.site} has no {wanted} of {game}. "
        + (f"These are open: {', '.join(taking)}." if taking else "Ask its organiser."),
        Blame.MISSING,
    )


def send(ladder: Ladder, season: Season, entry: str | None, upload: Upload) -> Version:
    size = counted(len(upload.data), "byte")
    say(f"Packed {counted(len(upload.packed), 'file')}, {size}: {_some(upload.packed)}")
    if upload.left_out:
        say(f"Left out: {_some(upload.left_out)}")
    if len(upload.data) > season.settings.upload_mib << 20:
        raise LeitaiError(
            "UPLOAD_TOO_LARGE",
            f"The season takes at most {season.settings.upload_mib} MiB. "
            "Take out what the bot does not need, or name it in a .gitignore.",
        )
    version = ladder.submit(season.id, entry, upload.file_name, upload.data)
    say(f"Sent to {season.settings.name}: {ladder.site}/versions/{version.id}")
    return version


def follow(
    ladder: Ladder, version_id: int, sleep: Callable[[float], None] = time.sleep
) -> GetVersionResponse:
    told, pause, silent = "", 0.2, 0.0
    while True:
        try:
            status = ladder.version(version_id)
        except LeitaiError as error:
            silent += pause
            is_passing = error.blame in (Blame.UNREACHABLE, Blame.TOO_OFTEN)
            if not is_passing or silent > _PATIENCE_SECONDS:
                raise
            news = "The site is not answering. Waiting for it."
        else:
            if status.version.state not in _STEPS:
                return status
            silent, news = 0, _progress(status)
        if news != told:
            say(told := news)
        sleep(pause)
        pause = min(pause * 1.2, 2)


def outcome(site: str, status: GetVersionResponse) -> list[str]:
    version = status.version
    lines = [f"warning: {each}" for each in version.warnings]
    subject = f"Version {version.number} of {status.entry.name}"
    if version.state == "rejected":
        # A model's own fault is all that its log says.
        printed = "" if logged_fault(status.log) else status.log
        log = [f"  | {line}" for line in printed.splitlines()]
        told = f"{subject} is rejected ({version.code}): {version.message}\n{version.remedy}"
        return [*log, *lines, *told.strip().splitlines()]
    if version.state == "cancelled":
        return [f"{subject} is cancelled. {version.message}".strip()]
    if status.other_pick:
        lines.append(f"warning: your team's pick for the final is still {status.other_pick}.")
    return [*lines, f"{subject} is {version.state}: {site}/entries/{version.entry_id}"]


def _progress(status: GetVersionResponse) -> str:
    step = _STEPS[status.version.state]
    if status.job_state == "leased":
        return f"Running {step}"
    if status.job_state == "set_aside":
        return f"The ladder could not run {step}, through no fault of the bot. Tell the organiser."
    ahead = f", behind {counted(status.jobs_ahead, 'job')}" if status.jobs_ahead else ""
    return f"Waiting for {step}{ahead}"


def _some(names: list[str]) -> str:
    shown = sorted(names, key=lambda name: (name.rstrip("/").count("/"), name))[:_NAMES_SHOWN]
    more = f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else ""
    return ", ".join(shown) + more
