"""`leitai export`: writes replays as a Parquet table, for training and analysis."""

import dataclasses
from pathlib import Path
from typing import Annotated

from leitai_cli.options import argument, option
from leitai_cli.output import JsonFlag, counted, report, report_json
from leitai_core.extras import needing_extra


def export(
    replays: Annotated[list[str], argument("REPLAY", "Replays, or folders of them.")],
    out: Annotated[
        Path, option("FILE", "It may replace an export.", "-o", "--output", "--out")
    ] = Path("replays.parquet"),
    bot: Annotated[
        list[str] | None, option("NAME", "Keep only this bot's seats. Repeat it for more.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write replays as Parquet. A row is one seat's view, action and outcome on one tick."""
    with needing_extra("rl", "Exporting"):
        from leitai_cli.view.export import convert
    from leitai_cli.event_loop import run
    from leitai_cli.progress import progress_bar

    names = convert.expand_folders(replays)
    with progress_bar("reading the first replay") as show:

        def on_replay(done: convert.ExportCounts) -> None:
            read = done.replays + done.passed_over
            show(f"replay {read:,} of {len(names):,}", read, len(names))

        done = run(convert.export(names, bot or (), out, on_replay))
    if as_json:
        return report_json({"file": str(out), **dataclasses.asdict(done)})
    report(f"Wrote {counted(done.rows, 'row')} from {counted(done.replays, 'replay')} to {out}.")
    if done.passed_over:
        why = "a copy of another, or without those bots" if bot else "a copy of another"
        report(f"Passed over {counted(done.passed_over, 'replay')}: {why}.")
    return None
