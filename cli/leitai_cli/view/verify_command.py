"""`leitai verify`: re-runs a replay, and checks its record and its signature."""

import typer

from leitai_cli.options import ReplayName
from leitai_cli.output import EXIT_FAULT_FOUND, JsonFlag, counted, report, report_json


def verify(replay: ReplayName, as_json: JsonFlag = False) -> None:
    """Play a replay again, and check its record and its signature."""
    from leitai_cli.event_loop import run
    from leitai_core.local import home
    from leitai_core.local.replay_engine import find_engine
    from leitai_core.local.replay_files import find_replay
    from leitai_core.match.replay import ReplayFile
    from leitai_core.match.verify import find_faults

    file = ReplayFile(find_replay(replay))
    game, ticks = file.replay.game, len(file.replay.ticks)
    faults = run(find_faults(file, find_engine(game, file.replay.engine_digest)))
    key = file.signature.key if file.signature else None
    trusted = file.is_signed() and key in home.trusted("referee").read()
    if as_json:
        verdict = {"ok": not faults, "game": game, "ticks": ticks, "key": key, "trusted": trusted}
        report_json({**verdict, "faults": faults})
    elif faults:
        report(f"{replay} does not verify:", *(f"  {fault}" for fault in faults))
    else:
        report(
            f"{replay} is sound: {counted(ticks, 'tick')} of {game} "
            "played again to the same result.",
            f"Signed by {key}, a referee that you trust."
            if trusted
            else f"Signed by {key}, which you do NOT trust: anyone can make a key. "
            "If you know it, run `leitai keys trust --referee KEY`.",
        )
    if faults:
        raise typer.Exit(EXIT_FAULT_FOUND)
