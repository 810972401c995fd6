"""Prints the table of turn times that `play` and `compare` end with."""

from collections.abc import Sequence

from leitai_cli.output import report, report_table
from leitai_core.match.time_used import TimeUsed


def report_turn_times(names: Sequence[str], used: Sequence[TimeUsed], *, metered: bool) -> None:
    if not any(each.turns for each in used):
        return
    clock = "the metered clock" if metered else "the wall clock"
    limit_ms = used[0].limit_us // 1000
    limit = f"A turn has {limit_ms:,} ms." if limit_ms else "All come out of the time control."
    report("", f"Turn times, by {clock}. {limit}")
    rows = [(name, *_cells(each)) for name, each in zip(names, used, strict=True)]
    report_table(["bot", "mean", "median", "99%", "slowest", "time used"], rows)


def _cells(used: TimeUsed) -> list[str]:
    times = used.mean_us, used.median_us, used.p99_us, used.max_us
    cells = [
        *(f"{us / 1000:,.{2 if us < 100_000 else 0}f} ms" for us in times),
        f"{used.share:.1%}",
    ]
    return cells if used.turns else ["-"] * len(cells)
