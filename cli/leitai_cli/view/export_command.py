"""`leitai export`: writes replays as a Parquet table, or in a format of their game's own."""

import dataclasses
from pathlib import Path
from typing import Annotated

from leitai_cli.options import argument, option
from leitai_cli.output import JsonFlag, counted, report, report_json, say


def export(
    replays: Annotated[list[str], argument("REPLAY", "Replays, or folders of them.")],
    out: Annotated[
        Path,
        option(
            "FILE",
            "Its suffix chooses the format. It may replace an export.",
            "-o",
            "--output",
            "--out",
        ),
    ] = Path("replays.parquet"),
    bot: Annotated[
        list[str] | None, option("NAME", "Keep only this bot's seats or games. Repeat it for more.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write replays as Parquet, or in their game's own format."""
    from leitai_cli.event_loop import run
    from leitai_cli.progress import progress_bar
    from leitai_cli.view.export import convert

    names = convert.expand_folders(replays)
    with progress_bar("reading the first replay") as show:

        def on_replay(done: convert.ExportCounts) -> None:
            read = done.replays + done.passed_over
            show(f"replay {read:,} of {len(names):,}", read, len(names))

        done = run(convert.export(names, bot or (), out, on_replay))
    for folder in filter(convert.keeps_only_losses, map(Path, replays)):
        say(f"{folder} has only the games that the new bot lost. `--keep-replays` keeps them all.")
    if as_json:
        return report_json({"file": str(out), **dataclasses.asdict(done)})
    rows = f"{counted(done.rows, 'row')} from " if done.rows else ""
    kind = ", as Parquet" if done.rows and out.suffix.lower() != ".parquet" else ""
    report(f"Wrote {rows}{counted(done.replays, 'replay')} to {out}{kind}.")
    if done.passed_over:
        why = "a copy of another, or without those bots" if bot else "a copy of another"
        report(f"Passed over {counted(done.passed_over, 'replay')}: {why}.")
    return None
