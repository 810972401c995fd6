"""Checks that go by numbers: the room under the ceilings, and the evenness of the seats."""

import dataclasses
from math import comb

from leitai_authoring.game.certify.trial import FailedError, SkippedError, Subject, WarnedError
from leitai_core.errors import LeitaiError
from leitai_core.wasm.ceilings import MIB, Ceilings

_SIGNIFICANCE = 0.01


def headroom(subject: Subject) -> str:
    """Real matches are fuller than these, so half of a ceiling is too much."""
    ceilings, shares = Ceilings(), []
    half = dataclasses.replace(ceilings, memory_bytes=ceilings.memory_bytes // 2)
    for name, peak in sorted(subject.peaks.items()):
        share = peak.amount / getattr(ceilings, name)
        shares.append(f"{share:.1%} of {name}")
        with peak.trial.at(peak.turn):
            if share > 0.5:
                # Time depends on the machine.
                kind = WarnedError if name == "time_ms" else FailedError
                raise kind(f"`{peak.label}` uses {shares[-1]}. Keep it under half.")
            try:
                function = f"{subject.release.plugin.name}.{peak.label}"
                subject.component.under(half).call(function, peak.request)
            except LeitaiError:
                mib = half.memory_bytes // MIB
                raise FailedError(f"`{peak.label}` needs over {mib} MiB. Keep it under.") from None
    return f"at most {', '.join(shares)}, and under half of memory_bytes"


def seat_bias(subject: Subject) -> str:
    first = subject.trials[0]
    seats, seeds = first.board["players"], range(first.seed, first.seed + subject.games)
    results = [subject.record(first.board, seed).result["ranks"] for seed in seeds]
    wins = [sum(each.count(1) == 1 == each[seat] for each in results) for seat in range(seats)]
    if seats < 2 or not sum(wins):
        raise SkippedError(f"none of {subject.games} games had one winner")
    told = f"by seat, {subject.games} games of self-play were won {' to '.join(map(str, wins))}"
    if seats * _chance_of_at_least(max(wins), sum(wins), 1 / seats) < _SIGNIFICANCE:
        with first.at(len(first.ticks)):
            raise WarnedError(f"The seats are uneven: {told}. See that no rule favours one.")
    return told


def _chance_of_at_least(hits: int, tries: int, chance: float) -> float:
    terms = range(hits, tries + 1)
    return sum(comb(tries, n) * chance**n * (1 - chance) ** (tries - n) for n in terms)
