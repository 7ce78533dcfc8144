"""A generalised sequential probability ratio test on the scores of rounds.

A round scores from 0 to 1. Each hypothesis fixes only the mean, and gets the likeliest
distribution with that mean. Nothing is divided by a variance, so identical bots end too.

Rams have no such short list of values, and a rare fine outweighs many rounds: see `Gambler`.
"""

import math
import statistics
from collections import Counter
from collections.abc import Mapping
from enum import StrEnum

from avinas_cli.game.rules import DEFAULT_TERMS, Terms
from avinas_cli.logs.summary import forfeit_fine
from avinas_cli.results.manifest import SequentialTest

_STEPS = 200  # to which a score is rounded, so that a long duel is no slower for each round
A_FORFEIT = 0.25  # what it takes from a level round's score by deals, and a rare one may be to come
_MOST_STAKED = 0.95  # of a gambler's purse, should the worst happen


class Verdict(StrEnum):
    H1 = "H1"
    H0 = "H0"
    INCONCLUSIVE = "inconclusive"


def expected_score(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def elo_of(score: float) -> float:
    """The lead that is expected to score so much. A clean sweep counts as 999 in 1,000."""
    score = min(max(score, 0.001), 0.999)
    return 400 * math.log10(score / (1 - score))


def log_likelihood(counts: Mapping[float, int], mean: float, reach: float) -> float:
    """Returns the log-likelihood of the likeliest distribution with that mean.

    That of the observed frequencies is taken from it.

    By Lagrange duality it is minus the greatest sum of n log(1 + t (x - mean)), over those t that
    keep every possible x's term at or above zero. The sum is concave in t. The possible scores are
    those that have been seen, and all that are within `reach` of a half.
    """
    terms = [(count, score - mean) for score, count in counts.items()]
    least = min(*counts, 0.5 - reach, mean / 2)
    most = max(*counts, 0.5 + reach, (1 + mean) / 2)
    low, high = -1 / (most - mean), 1 / (mean - least)
    for _ in range(40):
        tilt = (low + high) / 2
        if math.fsum([count * gap / (1 + tilt * gap) for count, gap in terms]) > 0:
            low = tilt
        else:
            high = tilt
    return -math.fsum([count * math.log1p(tilt * gap) for count, gap in terms])


class Gambler:
    """Bets in each round that the gain will be above `mean`, on what the earlier rounds showed.

    If the true mean is no higher, the chance that the purse ever grows n times is at most 1/n,
    however the gains are distributed (Ville's inequality). It never stakes more than a forfeit
    would take, so a long run without one is needed before the purse can grow that much.
    """

    def __init__(self, mean: float, least_edge: float, most_loss: float) -> None:
        self.mean = mean
        self.least_edge = least_edge
        self.most_bet = _MOST_STAKED / (most_loss + abs(mean))
        self.log_purse = 0.0
        self.rounds = 0
        self.edges = self.squares = 0.0

    def bet_on(self, gain: float) -> None:
        bet = self.most_bet
        if self.squares:  # Kelly's bet, for the edge that has been seen
            bet = min(bet, max(self.edges, self.rounds * self.least_edge) / self.squares)
        edge = gain - self.mean
        self.log_purse += math.log1p(bet * edge)
        self.rounds += 1
        self.edges += edge
        self.squares += edge * edge


class Sprt:
    def __init__(self, test: SequentialTest, terms: Terms = DEFAULT_TERMS) -> None:
        self.test = test
        self.lower = math.log(test.beta / (1 - test.alpha))
        self.upper = math.log((1 - test.beta) / test.alpha)
        self.counts = [0] * 5  # of the rounds, by the half matches that they won
        self.scores: Counter[float] = Counter()  # that are tested, if no rams are
        self.gains: list[float] = []  # whichever are tested, for each round
        self.llr = 0.0
        self._most_rams = forfeit_fine(terms.max_deals) + terms.match_stake
        self._gamblers = None
        if test.rams0 is not None and test.rams1 is not None:
            gap = test.rams1 - test.rams0
            self._gamblers = [Gambler(m, gap, self._most_rams) for m in (test.rams0, -test.rams1)]

    def add(self, won: float, rams: float = 0, by_deals: float | None = None) -> None:
        """What the new bot won of a round's two matches, its rams for each, and its deal score."""
        self.counts[round(2 * won)] += 1
        if not self._gamblers:
            score = won / 2 if by_deals is None else by_deals  # which may lie outside 0 to 1
            self.gains.append(score)
            self.scores[round(score * _STEPS) / _STEPS] += 1
            reach = 0.5 if by_deals is None else A_FORFEIT
            self.llr = log_likelihood(self.scores, expected_score(self.test.elo1), reach)
            self.llr -= log_likelihood(self.scores, expected_score(self.test.elo0), reach)
            return
        self.gains.append(rams)
        rams = min(max(rams, -self._most_rams), self._most_rams)
        against_rams0, against_rams1 = self._gamblers
        against_rams0.bet_on(rams)
        against_rams1.bet_on(-rams)
        up, down = max(against_rams0.log_purse, 0), -max(against_rams1.log_purse, 0)
        self.llr = up if up / self.upper >= down / self.lower else down

    @property
    def rounds(self) -> int:
        return sum(self.counts)

    @property
    def rounds_left(self) -> float:
        """A rough guess: at the pace so far, but no longer than a walk with no drift would take."""
        bound = self.upper if self.llr > 0 else self.lower
        at_this_pace = self.rounds * (bound / self.llr - 1) if self.llr else math.inf
        if self._gamblers or self.rounds < 2 or not (spread := statistics.pvariance(self.gains)):
            return at_this_pace
        gap = expected_score(self.test.elo1) - expected_score(self.test.elo0)
        return min(
            at_this_pace, (self.upper - self.llr) * (self.llr - self.lower) * spread / gap**2
        )

    @property
    def verdict(self) -> Verdict:
        if self.llr >= self.upper:
            return Verdict.H1
        return Verdict.H0 if self.llr <= self.lower else Verdict.INCONCLUSIVE
