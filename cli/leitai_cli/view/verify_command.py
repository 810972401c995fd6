"""`leitai verify`: re-runs a replay, and checks its record and its signature."""

import dataclasses

import typer

from leitai_cli.options import ReplayName
from leitai_cli.output import EXIT_FAULT_FOUND, JsonFlag, counted, report, report_json


def verify(replay: ReplayName, as_json: JsonFlag = False) -> None:
    """Play a replay again, and check its record and its signature."""
    from leitai_cli.event_loop import run
    from leitai_cli.view.verify import verify_replay

    verdict = run(verify_replay(replay))
    if as_json:
        report_json(dataclasses.asdict(verdict))
    elif verdict.ok:
        report(
            f"{replay} is sound: {counted(verdict.ticks, 'tick')} of {verdict.game} "
            "played again to the same result.",
            f"Signed by {verdict.key}, a referee that you trust."
            if verdict.trusted
            else f"Signed by {verdict.key}, which you do NOT trust: anyone can make a key. "
            "If you know it, run `leitai keys trust --referee KEY`.",
        )
    else:
        report(f"{replay} does not verify:", *(f"  {fault}" for fault in verdict.faults))
    if not verdict.ok:
        raise typer.Exit(EXIT_FAULT_FOUND)
