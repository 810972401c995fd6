"""The sequential probability ratio test (SPRT) and Elo estimates, for pairs of games.

A pair is one sample, with five outcomes. Every figure here comes from the likeliest distribution
of those outcomes that has a given strength, as in Van den Bergh's generalised SPRT.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

Counts = Sequence[float]
"""How many pairs scored 0, ½, 1, 1½ and 2."""
Model = Literal["logistic", "normalized"]

MAX_ELO = 1000.0
"""The cap on an Elo difference, which after a clean sweep would be infinite."""
_SCORES = (0, 0.25, 0.5, 0.75, 1)
_EMPTY_BIN = 0.001
_NORMALIZED_ELO = 800 / math.log(10) / math.sqrt(2)
"""The normalised Elo of a lead of one standard deviation in a pair's score."""
_HALF_CHI_SQUARE_95 = 1.920729
_SEQUENTIAL_DROP = math.log(19)
"""A test stops when its evidence is at an extreme, so its interval has to be wider. This is the
bound of a test at 5%, with which the interval misses about as often as the test errs."""
_HALVINGS = 50
_REFINEMENTS = 10


@dataclass(frozen=True)
class Sprt:
    """Tests whether the Elo difference is `elo1` rather than `elo0`."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05
    model: Model = "logistic"

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, counts: Counts) -> float:
        fit = _logistic_fit if self.model == "logistic" else _normalized_fit
        weights = _weights(counts)
        return fit(weights, self.elo1) - fit(weights, self.elo0)

    def accepts(self, counts: Counts) -> Literal["elo0", "elo1"] | None:
        (lower, upper), llr = self.bounds, self.llr(counts)
        return "elo0" if llr <= lower else "elo1" if llr >= upper else None


def elo(counts: Counts) -> float:
    points = sum(count * score for count, score in zip(counts, _SCORES, strict=True))
    lost = sum(counts) - points
    if not (points and lost):
        return math.copysign(MAX_ELO, points - lost) if points or lost else 0.0
    return max(-MAX_ELO, min(MAX_ELO, 400 * math.log10(points / lost)))


def pair_variance(counts: Counts) -> float:
    """Return the variance of one pair's score."""
    outcomes = [(count / sum(counts), score) for count, score in zip(counts, _SCORES, strict=True)]
    mean = sum(share * score for share, score in outcomes)
    return sum(share * (score - mean) ** 2 for share, score in outcomes)


def elo_interval(counts: Counts, *, is_sequential: bool = False) -> tuple[float, float]:
    """Return the 95% likelihood interval, which unlike a normal one has width after a sweep."""
    weights, best = _weights(counts), elo(counts)
    drop = _SEQUENTIAL_DROP if is_sequential else _HALF_CHI_SQUARE_95

    def is_likely(difference: float) -> bool:
        return _logistic_fit(weights, difference) > -drop

    return _edge(is_likely, best, -MAX_ELO), _edge(is_likely, best, MAX_ELO)


def _weights(counts: Counts) -> list[float]:
    return [count or _EMPTY_BIN for count in counts]


def _logistic_fit(weights: list[float], difference: float) -> float:
    """Return the log-likelihood of an Elo difference, relative to the most likely one."""
    expected = 1 / (1 + 10 ** (-difference / 400))
    return _log_likelihood(weights, _tilt(weights, [score - expected for score in _SCORES]))


def _normalized_fit(weights: list[float], difference: float) -> float:
    """As `_logistic_fit`. It iterates, since the constraint depends on the fitted variance."""
    lead, shares = difference / _NORMALIZED_ELO, [1 / len(_SCORES)] * len(_SCORES)
    for _ in range(_REFINEMENTS):
        outcomes = list(zip(shares, _SCORES, strict=True))
        mean = sum(share * score for share, score in outcomes)
        variance = sum(share * (score - mean) ** 2 for share, score in outcomes)
        slope = lead * math.sqrt(variance) / 2
        gaps = [score - 0.5 - slope * (1 + (score - mean) ** 2 / variance) for score in _SCORES]
        divisors = _tilt(weights, gaps)
        shares = [each / sum(weights) / by for each, by in zip(weights, divisors, strict=True)]
    return _log_likelihood(weights, divisors)


def _tilt(weights: list[float], gaps: list[float]) -> list[float]:
    """Return each outcome's divisor, for the most likely shares under which the mean gap is 0."""

    def is_too_little(tilt: float) -> bool:
        return sum(w * gap / (1 + tilt * gap) for w, gap in zip(weights, gaps, strict=True)) > 0

    tilt = _edge(is_too_little, -1 / max(gaps), -1 / min(gaps))
    return [1 + tilt * gap for gap in gaps]


def _log_likelihood(weights: list[float], divisors: list[float]) -> float:
    return -sum(each * math.log(by) for each, by in zip(weights, divisors, strict=True))


def _edge(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return (inside + outside) / 2
