"""Bayesian skill ratings (mu and sigma), updated by OpenSkill's Bradley-Terry model."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from openskill.models import BradleyTerryFull

START_MU = 25.0
START_SIGMA = START_MU / 3
PROVISIONAL_SIGMA = 3.0
_BETA = START_SIGMA / 2
SCALE = math.sqrt(2) * _BETA
"""The gap in mu at which the stronger bot wins e times as often as the weaker."""

# tau is the drift that each game adds, so that sigma never reaches zero.
_MODEL = BradleyTerryFull(mu=START_MU, sigma=START_SIGMA, beta=_BETA, tau=START_SIGMA / 100)


@dataclass(frozen=True)
class Rating:
    mu: float = START_MU
    sigma: float = START_SIGMA

    @property
    def conservative(self) -> float:
        """The lower bound on skill by which the leaderboard is sorted."""
        return self.mu - 3 * self.sigma

    def on_boards(self, games: Collection[int]) -> "Rating":
        """Allow for games that shared a board, given how many each board has had.

        However many games are played on one board, they leave as much doubt as a new entry has,
        and most of the lead that they show may be the board's doing.
        """
        if not games:
            return self
        shared = sum(each * (each - 1) for each in games) / sum(games) ** 2
        sigma = math.sqrt(self.sigma**2 + shared * (START_SIGMA**2 - self.sigma**2))
        return Rating(START_MU + (self.mu - START_MU) / (1 + 2 * shared), sigma)

    def of_new_version(self) -> "Rating":
        return Rating(self.mu, min(2 * self.sigma, START_SIGMA))


def rate(before: Sequence[Rating], ranks: Sequence[int]) -> list[Rating]:
    teams = [[_MODEL.rating(each.mu, each.sigma)] for each in before]
    after = _MODEL.rate(teams, ranks=[float(rank) for rank in ranks])
    return [Rating(each.mu, each.sigma) for [each] in after]
