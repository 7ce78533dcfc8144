"""A generalised sequential probability ratio test on the scores of rounds.

A round scores 0, 1/4, 1/2, 3/4 or 1. Each hypothesis fixes only the mean, and gets the likeliest
distribution with that mean. Nothing is divided by a variance, so identical bots end too.
"""

import math
from enum import StrEnum

from avinas_cli.logs.manifest import SequentialTest

# As if one round had been 10 rams a match off the mean, so that a few quiet ones prove nothing.
_PRIOR_SQUARES = 100


class Verdict(StrEnum):
    H1 = "H1"
    H0 = "H0"
    INCONCLUSIVE = "inconclusive"


def expected_score(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def log_likelihood(counts: list[int], mean: float) -> float:
    """Of the likeliest distribution with that mean, less that of the observed frequencies.

    By Lagrange duality it is minus the greatest sum of n log(1 + t (x - mean)), over those t that
    keep every possible x's term at or above zero. The sum is concave in t.
    """
    terms = [(count, quarter / 4 - mean) for quarter, count in enumerate(counts) if count]
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(40):
        tilt = (low + high) / 2
        if math.fsum([count * gap / (1 + tilt * gap) for count, gap in terms]) > 0:
            low = tilt
        else:
            high = tilt
    return -math.fsum([count * math.log1p(tilt * gap) for count, gap in terms])


class Sprt:
    def __init__(self, test: SequentialTest) -> None:
        self.test = test
        self.lower = math.log(test.beta / (1 - test.alpha))
        self.upper = math.log((1 - test.beta) / test.alpha)
        self.counts = [0] * 5
        self.llr = self._rams = self._squares = 0.0

    def add(self, score: float, rams: float = 0) -> None:
        """The new bot's total over a round's two matches, and its rams for each of them."""
        self.counts[round(2 * score)] += 1
        if self.test.rams0 is None or self.test.rams1 is None:
            self.llr = log_likelihood(self.counts, expected_score(self.test.elo1))
            self.llr -= log_likelihood(self.counts, expected_score(self.test.elo0))
            return
        self._rams += rams
        self._squares += rams * rams
        # The likeliest normal distribution with a given mean has these squares as its spread.
        low, high = (
            self._squares - 2 * mean * self._rams + self.rounds * mean * mean + _PRIOR_SQUARES
            for mean in (self.test.rams0, self.test.rams1)
        )
        self.llr = self.rounds / 2 * math.log(low / high)

    @property
    def rounds(self) -> int:
        return sum(self.counts)

    @property
    def verdict(self) -> Verdict:
        if self.llr >= self.upper:
            return Verdict.H1
        return Verdict.H0 if self.llr <= self.lower else Verdict.INCONCLUSIVE
