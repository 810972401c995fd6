"""Prints the result of `leitai play`, and explains any bot's failure."""

from pathlib import Path

import msgspec

from leitai._bot import RETURN_IGNORED
from leitai_cli.output import counted, report, report_json, report_table, say
from leitai_cli.play.match import Plan
from leitai_cli.play.turn_times import report_turn_times
from leitai_cli.view.forks import describe_forks
from leitai_core.game.match_settings import Settings
from leitai_core.match.forfeits import OUT_OF_TIME
from leitai_core.match.replay import Fork, SeatRecord, Slip
from leitai_core.match.time_used import time_used, turn_times
from leitai_runner.diagnosis.causes import (
    FORFEITS,
    cause_of,
    forfeited_by_stopping,
    overrun_of,
    seats_that_never_acted,
)
from leitai_runner.diagnosis.remedies import remedy_for
from leitai_runner.match import Played
from leitai_runner.processes.bot_group import log_path

_PYTHON_FORFEITS = FORFEITS | {
    "never_joined": "start-up ran out of time while its file was being imported (--startup-ms)"
}


class _Result(msgspec.Struct):
    ranks: list[int]
    scores: list[int]
    reason: str
    turns: int
    seed: int
    seats: list[SeatRecord]
    slips: list[Slip]
    settings: Settings
    forks: list[Fork] = []


def report_match(plan: Plan, played: Played, logs: Path | None, *, as_json: bool) -> None:
    result = msgspec.json.decode(played.replay, type=_Result)
    for number, seat in enumerate(result.seats):
        if not (plan.source and number in plan.source.past.forfeited):
            _explain(plan, played, number, seat, logs)
    _report_inaction(plan, played, result.seats)
    if result.slips:
        late_ms = sum(slip.late_us for slip in result.slips) / 1000
        say(f"The clock slipped {counted(len(result.slips), 'time')}, by {late_ms:,.0f} ms in all.")
    used = [time_used([each]) for each in turn_times(played.replay)]
    if as_json:
        document = msgspec.to_builtins(result)
        del document["settings"]
        document |= {"replay": str(plan.replay), "play_seconds": played.status.play_seconds}
        report_json(document | {"time_used": used})
        return

    report(
        f"{plan.game.name} on {plan.board.header.id}: {result.reason} after "
        f"{counted(result.turns, 'tick')} (seed {result.seed})",
        *describe_forks(result.forks),
        "",
    )
    headings = ["rank", "seat", "bot", "score", "strikes", "forfeit"]
    rows = [
        (rank, number, seat.name, score, seat.strikes, seat.forfeit or "-")
        for number, (seat, rank, score) in enumerate(
            zip(result.seats, result.ranks, result.scores, strict=True)
        )
    ]
    report_table(headings, sorted(rows))
    bots = [number for number, seat in enumerate(result.seats) if not seat.human]
    names = [f"{number}: {result.seats[number].name}" for number in bots]
    used = [used[number] for number in bots]
    report_turn_times(names, used, metered=result.settings.meter is not None)
    report("", f"Replay: {plan.replay}")


def _explain(plan: Plan, played: Played, number: int, seat: SeatRecord, logs: Path | None) -> None:
    """Print why a seat failed, its last output, and how to fix it if that is known."""
    program, status = plan.programs[number], played.status.seats[number]
    who, ended = _who(number, seat), played.exits[number]
    if plan.source and not (status.turns or seat.forfeit):
        say(f"{who} had no turn after the fork.")
    if status.refused:
        reasons = ", ".join(
            f"{count:,} {reason}" for reason, count in sorted(status.refused.items())
        )
        say(f"{who} had {counted(sum(status.refused.values()), 'order')} refused: {reasons}.")
    if dropped := status.dropped_notes:
        say(f"{who} filled its budget for notes. Those of {counted(dropped, 'turn')} are left out.")
    if seat.starved:
        say(
            f"{who} was starved: other programs kept it off the CPU in "
            f"{counted(seat.starved, 'turn')} that it missed. Play again on a quieter machine."
        )
    problems, has_stopped = [], forfeited_by_stopping(seat.forfeit, ended)
    if seat.strikes > (1 if seat.forfeit_detail else 0):
        problems.append(f"{who} has {counted(seat.strikes, 'strike')}: {status.last_strike}.")
    if seat.strikes and (overrun := overrun_of(ended.last_lines)):
        problems.append(f"{overrun}.")
    if seat.forfeit:
        words = _PYTHON_FORFEITS if program.is_python else FORFEITS
        why = cause_of(ended) if has_stopped else seat.forfeit_detail or words[seat.forfeit]
        if seat.forfeit == OUT_OF_TIME:
            why = f"{words[OUT_OF_TIME]} ({why})"
        problems.append(f"{who} forfeited on tick {seat.forfeit_tick}: {why}.")
    elif ended.code > 0:
        problems.append(f"{who} failed after its last turn: {cause_of(ended)}.")
    if not problems:
        # The SDK notes an overrun by the wall clock, even one whose time is then given back.
        has_printed = any(not overrun_of([line]) for line in ended.last_lines)
        if f"warning: {RETURN_IGNORED}" in ended.last_lines:
            say(f"{who}: {RETURN_IGNORED}")
        elif has_printed and logs is None:
            say(f"{who} printed something. --logs DIR keeps it.")
        return
    say(*problems)
    if ended.last_lines:
        say(f"The end of {log_path(logs, number)}:" if logs else "Its last lines:")
        say(*(f"  {line}" for line in ended.last_lines))
    has_failed = has_stopped or ended.code > 0
    if has_failed and (remedy := remedy_for(program, ended, sandboxed=plan.builder.is_sandbox)):
        say(remedy)
    say("")


def _report_inaction(plan: Plan, played: Played, seats: list[SeatRecord]) -> None:
    """Point out the bots that answered every turn in time, but always with an empty action."""
    for number in sorted(seats_that_never_acted(played.replay)):
        program, seat = plan.programs[number], seats[number]
        is_explained = seat.strikes or seat.forfeit or played.status.seats[number].refused
        if not (is_explained or program.is_idle or seat.human):
            hint = " Act through `g`: what on_tick returns is ignored." if program.is_python else ""
            say(f"{_who(number, seat)} never acted: all its answers were empty.{hint}")


def _who(number: int, seat: SeatRecord) -> str:
    return f"Seat {number} ({seat.name})"
