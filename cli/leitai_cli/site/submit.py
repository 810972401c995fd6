"""Uploads a bot to a season, and polls until it is accepted or rejected."""

import time
from collections.abc import Callable
from pathlib import Path

from leitai.v1.entries_pb2 import GetVersionResponse, Version
from leitai.v1.seasons_pb2 import Season
from leitai_authoring.bot.packing import Upload, pack
from leitai_cli import event_loop
from leitai_cli.output import counted, say
from leitai_cli.site.client import LadderClient, single_season
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.names import normal_name
from leitai_core.models.faults import logged_fault
from leitai_core.models.folder import is_model, names_in
from leitai_runner.bots.bot_toml import read_bot_toml, split_command
from leitai_runner.bots.build import build_all
from leitai_runner.bots.program import Program, protocol_of
from leitai_runner.metered.eligibility import check_kind
from leitai_runner.uploads.recipe import Recipe

_STEPS = {"uploaded": "the build", "built": "admission", "admitted": "the trial match"}
_PATIENCE_SECONDS = 120
"""How long the site may be unreachable: long enough for it to restart."""
_NAMES_SHOWN = 12


def open_season(ladder: LadderClient, game: str, season_id: int | None) -> Season:
    game, every = normal_name(game), ladder.list_seasons()
    seasons = [each for each in every if each.game == game and season_id in (None, each.id)]
    # A season named by its id is tried in any state, so that the ladder explains a refusal.
    if candidates := [each for each in seasons if season_id or each.state == "open"]:
        return single_season(candidates, "Give --season and one of these")
    taking = [f"{each.game} (season {each.id})" for each in every if each.state == "open"]
    wanted = f"season {season_id}" if season_id else "open season"
    raise LeitaiError(
        "NO_OPEN_SEASON",
        f"{ladder.site} has no {wanted} of {game}. "
        + (f"These are open: {', '.join(taking)}." if taking else "Ask its organiser."),
        Blame.MISSING,
    )


def pack_built(folder: Path) -> Upload:
    """Build a bot here and pack it with its module, since a metered season builds nothing."""
    if not is_model(names_in(folder)):
        config = read_bot_toml(folder)[1]
        run, build = split_command(config.run), split_command(config.build)
        if run:
            check_kind(Recipe(run, protocol_of(config, run)))
        name = config.name or folder.resolve().name
        event_loop.run(build_all([Program(name, run, folder, folder=folder, build=build)], say))
    return pack(folder, is_built=True)


def send(ladder: LadderClient, season: Season, entry: str | None, upload: Upload) -> Version:
    size = counted(len(upload.data), "byte")
    say(f"Packed {counted(len(upload.packed), 'file')} into {size}: {_list_some(upload.packed)}")
    if upload.left_out:
        say(f"Left out: {_list_some(upload.left_out)}")
    if len(upload.data) > season.settings.upload_mib << 20:
        raise LeitaiError(
            "UPLOAD_TOO_LARGE",
            f"The season takes at most {season.settings.upload_mib} MiB. "
            "Take out what the bot does not need, or name it in a .gitignore.",
        )
    version = ladder.submit(season.id, entry, upload.file_name, upload.data)
    say(f"Sent to {season.settings.name}: {ladder.site}/versions/{version.id}")
    if version.model_bytes and season.weight_classes:
        say(_class_line(season, version))
    return version


def follow(
    ladder: LadderClient, version_id: int, sleep: Callable[[float], None] = time.sleep
) -> GetVersionResponse:
    shown_last, pause, silent = "", 0.2, 0.0
    while True:
        try:
            status = ladder.version(version_id)
        except LeitaiError as error:
            silent += pause
            is_transient = error.blame in (Blame.UNREACHABLE, Blame.TOO_OFTEN)
            if not is_transient or silent > _PATIENCE_SECONDS:
                raise
            news = "The site is not answering. Waiting for it."
        else:
            if status.version.state not in _STEPS:
                return status
            silent, news = 0, _progress(status)
        if news != shown_last:
            say(shown_last := news)
        sleep(pause)
        pause = min(pause * 1.2, 2)


def outcome(site: str, status: GetVersionResponse) -> list[str]:
    version = status.version
    lines = [f"warning: {each}" for each in version.warnings]
    subject = f"Version {version.number} of {status.entry.name}"
    if version.state == "rejected":
        # A model's log only repeats the fault that the message reports.
        printed = "" if logged_fault(status.log) else status.log
        log = [f"  | {line}" for line in printed.splitlines()]
        reason = f"{subject} is rejected ({version.code}): {version.message}\n{version.remedy}"
        return [*log, *lines, *reason.strip().splitlines()]
    if version.state == "cancelled":
        return [f"{subject} is cancelled. {version.message}".strip()]
    if status.other_pick:
        lines.append(f"warning: your team's pick for the final is still {status.other_pick}.")
    in_class = f" in the {version.weight_class} class" if version.weight_class else ""
    return [*lines, f"{subject} is {version.state}{in_class}: {site}/entries/{version.entry_id}"]


def _class_line(season: Season, version: Version) -> str:
    size = f"model's two files have {counted(version.model_bytes, 'byte')}"
    if version.weight_class:
        return f"The {size}, so it is in the {version.weight_class} class."
    largest = season.weight_classes[-1].name
    return f"warning: the {size}, and the largest class is {largest}. It is in the open table only."


def _progress(status: GetVersionResponse) -> str:
    step = _STEPS[status.version.state]
    if status.job_state == "leased":
        return f"Running {step}"
    if status.job_state == "set_aside":
        return f"The ladder could not run {step}, through no fault of the bot. Tell the organiser."
    if status.job_state == "no_runner":
        return f"No runner of the ladder can run {step} in this season. Tell the organiser."
    ahead = f", behind {counted(status.jobs_ahead, 'job')}" if status.jobs_ahead else ""
    return f"Waiting for {step}{ahead}"


def _list_some(names: list[str]) -> str:
    shown = sorted(names, key=lambda name: (name.rstrip("/").count("/"), name))[:_NAMES_SHOWN]
    more = f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else ""
    return ", ".join(shown) + more
