"""What `leitai play` says once the match is over."""

from pathlib import Path

import msgspec

from leitai.v1.referee_pb2 import SeatStatus
from leitai_cli.output import counted, report, report_json, report_table, say
from leitai_cli.playing import Plan
from leitai_referee.replay import SeatRecord, Slip
from leitai_runner.lineup import log_path
from leitai_runner.match import Played
from leitai_runner.process import Exit

_FORFEITS = {
    "never_joined": "it did not join within its start-up allowance (--startup-ms)",
    "silent": "it was silent for a minute past a deadline",
    "strikes": "it had too many strikes (--strikes)",
}


class _Result(msgspec.Struct):
    ranks: list[int]
    scores: list[int]
    reason: str
    turns: int
    seed: int
    seats: list[SeatRecord]
    slips: list[Slip]


def report_match(plan: Plan, played: Played, logs: Path | None, *, as_json: bool) -> None:
    result = msgspec.json.decode(played.replay, type=_Result)
    for number, seat in enumerate(result.seats):
        _explain(number, seat, played.status.seats[number], played.exits[number], logs)
    if result.slips:
        late_ms = sum(slip.late_us for slip in result.slips) / 1000
        say(f"The clock slipped {counted(len(result.slips), 'time')}, by {late_ms:,.0f} ms in all.")
    if as_json:
        extra = {"replay": str(plan.replay), "play_seconds": played.status.play_seconds}
        report_json(msgspec.to_builtins(result) | extra)
        return

    report(
        f"{plan.game.name} on {plan.board.header.id}: {result.reason} after "
        f"{counted(result.turns, 'tick')} (seed {result.seed})",
        "",
    )
    rows = [
        (rank, number, seat.name, score, seat.strikes, seat.forfeit or "-")
        for number, (seat, rank, score) in enumerate(
            zip(result.seats, result.ranks, result.scores, strict=True)
        )
    ]
    report_table(["rank", "seat", "bot", "score", "strikes", "forfeit"], sorted(rows))
    report("", f"Replay: {plan.replay}")


def _explain(
    number: int, seat: SeatRecord, status: SeatStatus, ended: Exit, logs: Path | None
) -> None:
    """Say which seat failed, why, and what it printed last."""
    who = f"Seat {number} ({seat.name})"
    if status.refused:
        reasons = ", ".join(
            f"{count:,} {reason}" for reason, count in sorted(status.refused.items())
        )
        say(f"{who} had {counted(sum(status.refused.values()), 'order')} refused: {reasons}.")
    troubles = []
    if seat.strikes:
        troubles.append(f"{who} has {counted(seat.strikes, 'strike')}: {status.last_strike}.")
    if seat.forfeit:
        why = _FORFEITS.get(seat.forfeit) or ended.how
        troubles.append(f"{who} forfeited on tick {seat.forfeit_tick}: {why}.")
    elif ended.code > 0:
        troubles.append(f"{who} failed after its last turn: {ended.how}.")
    if not troubles:
        if ended.last_lines and logs is None:
            say(f"{who} printed something. --logs DIR keeps it.")
        return
    say(*troubles)
    if ended.last_lines:
        say(f"The end of {log_path(logs, number)}:" if logs else "Its last lines:")
        say(*(f"  {line}" for line in ended.last_lines))
    say("")
