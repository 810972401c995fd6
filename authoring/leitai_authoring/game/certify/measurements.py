"""Checks that measure a game: its headroom under the host's ceilings, and its seat bias."""

import dataclasses
from math import comb

from leitai_authoring.game.certify.harness import (
    CheckFailedError,
    CheckSkippedError,
    CheckWarningError,
    Harness,
)
from leitai_core.errors import LeitaiError
from leitai_core.wasm.ceilings import MIB, Ceilings

_SIGNIFICANCE = 0.01


def headroom(harness: Harness) -> str:
    """Check that no call uses over half of a ceiling, since real matches are busier than these."""
    ceilings, shares = Ceilings(), []
    half = dataclasses.replace(ceilings, memory_bytes=ceilings.memory_bytes // 2)
    for name, peak in sorted(harness.peaks.items()):
        share = peak.amount / getattr(ceilings, name)
        shares.append(f"{share:.1%} of {name}")
        with peak.match.at(peak.turn):
            if share > 0.5:
                # Time depends on the machine.
                kind = CheckWarningError if name == "time_ms" else CheckFailedError
                raise kind(f"`{peak.label}` uses {shares[-1]}. Keep it under half.")
            try:
                function = f"{harness.release.plugin.name}.{peak.label}"
                harness.component.under(half).call(function, peak.request)
            except LeitaiError:
                mib = half.memory_bytes // MIB
                raise CheckFailedError(
                    f"`{peak.label}` needs over {mib} MiB. Keep it under."
                ) from None
    return f"at most {', '.join(shares)}, and under half of memory_bytes"


def seat_bias(harness: Harness) -> str:
    first = harness.matches[0]
    seats, seeds = first.board["players"], range(first.seed, first.seed + harness.games)
    results = [harness.record(first.board, seed).result["ranks"] for seed in seeds]
    wins = [sum(each.count(1) == 1 == each[seat] for each in results) for seat in range(seats)]
    if seats < 2 or not sum(wins):
        raise CheckSkippedError(f"none of {harness.games} games had one winner")
    summary = f"by seat, {harness.games} games of self-play were won {' to '.join(map(str, wins))}"
    if seats * _chance_of_at_least(max(wins), sum(wins), 1 / seats) < _SIGNIFICANCE:
        with first.at(len(first.ticks)):
            raise CheckWarningError(
                f"The seats are uneven: {summary}. See that no rule favours one."
            )
    return summary


def _chance_of_at_least(hits: int, tries: int, chance: float) -> float:
    counts = range(hits, tries + 1)
    return sum(comb(tries, n) * chance**n * (1 - chance) ** (tries - n) for n in counts)
