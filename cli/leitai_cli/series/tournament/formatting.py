"""Formats a tournament's figures, for its text, JSON and HTML reports."""

from collections.abc import Mapping

from leitai_cli.series.report import signed
from leitai_cli.series.tournament.standings import Row
from leitai_core.game.time_control import TimeControl
from leitai_core.rating.records import Record


def elo_range(row: Row) -> str:
    return " to ".join(map(signed, row.elo_interval))


def rank_range(row: Row) -> str:
    if row.rank_interval is None:
        return "?"
    best, worst = row.rank_interval
    return f"{best}" if best == worst else f"{best} to {worst}"


def percent(share: float) -> str:
    """Format a share, never rounding it to 0% or 100%."""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def won_drawn_lost(record: Record) -> str:
    return f"{record.wins}-{record.draws}-{record.losses}"


def result_counts(record: Record) -> dict[str, int]:
    return {"wins": record.wins, "draws": record.draws, "losses": record.losses}


def limit_flags(limits: Mapping[str, int]) -> list[str]:
    """Write a match's limits as the flags that set them, without the leading dashes."""
    shown: dict[str, object] = dict(limits)
    if "increment_ms" in limits:
        clock = TimeControl(limits["time_bank_ms"], limits["increment_ms"])
        shown = {name: it for name, it in limits.items() if name not in clock.limits()}
        shown["time_control"] = clock
    return [f"{name.replace('_', '-')} {value}" for name, value in shown.items()]


def letter(place: int) -> str:
    """Label a row A, B, … Z, AA, BB. Ranks cannot label columns, since they may be tied."""
    laps, within = divmod(place, 26)
    return chr(ord("A") + within) * (laps + 1)
