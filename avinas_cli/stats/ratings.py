"""Bradley-Terry ratings, with sandwich errors that take a round as the independent unit.

A side's strength is the mean of its two seats' ratings, and the log-odds that it wins a match is
its lead in strength. docs/statistics.md gives the method and its calibration.
"""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from avinas_cli.stats.intervals import student_95
from avinas_cli.stats.tally import Meetings, Pair

ELO = 400 / math.log(10)
Z_95 = 1.959964
# Each entrant is given this much of a round won twice and of a round lost twice, spread over its
# opponents. That keeps ratings finite, and intervals wide, where the results are all alike.
PRIOR_ROUNDS = 0.25

Array = NDArray[np.float64]
_SIGNS = np.array([0.5, 0.5, -0.5, -0.5])


class Ratings:
    """Ratings in Elo, which average 0 within each group of entrants that the matches connect."""

    def __init__(self, names: list[str], meetings: Mapping[tuple[Pair, Pair], Meetings]) -> None:
        self._index = {name: place for place, name in enumerate(names)}
        self._size = len(names)
        seats = [[self._index[name] for name in (*a, *b)] for a, b in meetings]
        self._seats = np.array(seats, dtype=np.intp).reshape(-1, 4)
        degree = np.bincount(self._seats.ravel(), minlength=self._size) / 2
        prior = PRIOR_ROUNDS / degree[self._seats].mean(axis=1)

        # A row for each kind of round in each pairing: pairing, matches, score, how many.
        rows: list[tuple[float, ...]] = [
            (pairing, matches, score, rounds)
            for pairing, met in enumerate(meetings.values())
            for (matches, score), rounds in sorted(met.outcomes.items())
        ]
        rows += [(p, 2, score, weight) for p, weight in enumerate(prior) for score in (0, 2)]
        table = np.array(rows, dtype=np.float64).reshape(-1, 4)
        self._pairing = table[:, 0].astype(np.intp)
        self._matches = table[:, 1]
        self._score = table[:, 2]
        self._rounds = table[:, 3]
        self._shared = sorted(
            (str(seed), pairing, matches, score)
            for pairing, met in enumerate(meetings.values())
            for seed, matches, score, *_ in met.shared
        )
        self._fit()

    def rating(self, name: str) -> float:
        return float(ELO * self._strength[self._index[name]])

    def margin(self, name: str) -> float:
        """Returns half the width of the 95% interval of this entrant's rating."""
        place = self._index[name]
        return Z_95 * ELO * math.sqrt(max(self._covariance[place, place], 0))

    def lead(self, first: str, second: str) -> tuple[float, float]:
        """The difference of two ratings, and half the width of its 95% interval."""
        difference = self._difference(first, second)
        error = math.sqrt(max(difference @ self._covariance @ difference, 0))
        return float(ELO * difference @ self._strength), Z_95 * ELO * error

    def comparable(self, first: str, second: str) -> bool:
        """Whether any chain of matches bears on the difference between the two."""
        difference = self._difference(first, second)
        return bool(np.allclose(self._projection @ difference, difference, atol=1e-6))

    def is_above(self, first: str, second: str) -> bool:
        """Whether the 95% interval of the difference lies above 0."""
        lead, margin = self.lead(first, second)
        return self.comparable(first, second) and lead > margin

    def _difference(self, first: str, second: str) -> Array:
        difference = np.zeros(self._size)
        difference[self._index[first]] += 1
        difference[self._index[second]] -= 1
        return difference

    def _by_pairing(self, per_round: Array) -> Array:
        totals = np.bincount(self._pairing, self._rounds * per_round, len(self._seats))
        return totals.astype(np.float64)

    def _outer(self, weights: Array) -> Array:
        """The sum over pairings of weight times x x', where x has a half for each seat."""
        total = np.zeros((self._size, self._size))
        cells = self._seats[:, :, None], self._seats[:, None, :]
        np.add.at(total, cells, weights[:, None, None] * np.outer(_SIGNS, _SIGNS))
        return total

    def _fit(self) -> None:
        self._strength = np.zeros(self._size)
        for _ in range(200):
            chance = 1 / (1 + np.exp(-self._strength[self._seats] @ _SIGNS))[self._pairing]
            surprise = self._score - self._matches * chance
            information = self._matches * chance * (1 - chance)
            hessian = self._outer(self._by_pairing(information))
            inverse = np.linalg.pinv(hessian, rcond=1e-11, hermitian=True)
            pulls = np.outer(self._by_pairing(surprise), _SIGNS)
            step = inverse @ np.bincount(self._seats.ravel(), pulls.ravel(), self._size)
            longest = np.abs(step).max(initial=0)
            self._strength += step / max(longest, 1)
            if longest < 1e-9:
                break
        # A round pulls the fit towards itself, so its residual is scaled up by its leverage.
        cells = inverse[self._seats[:, :, None], self._seats[:, None, :]]
        reach = cells @ _SIGNS @ _SIGNS
        spread = surprise**2 / (1 - np.minimum(information * reach[self._pairing], 0.75))
        scatter = self._outer(self._by_pairing(spread))
        if len({seed for seed, *_ in self._shared}) > 1:
            scatter += self._for_shared_deals(reach)
        self._covariance = inverse @ scatter @ inverse
        self._projection = inverse @ hessian

    def _for_shared_deals(self, reach: Array) -> Array:
        """What changes when all the rounds on one seed are taken together, as one unit."""
        seeds, pairing, matches, score = map(np.array, zip(*self._shared, strict=True))
        units = np.unique(seeds, return_inverse=True)[1]
        chance = 1 / (1 + np.exp(-self._strength[self._seats] @ _SIGNS))[pairing]
        surprise, count = score - matches * chance, int(units.max()) + 1
        leverage = np.minimum(matches * chance * (1 - chance) * reach[pairing], 0.75)
        apart = np.bincount(pairing, surprise**2 / (1 - leverage), len(self._seats))
        pulls = np.zeros((count, self._size))
        np.add.at(pulls, (units[:, None], self._seats[pairing]), np.outer(surprise, _SIGNS))
        few = count / (count - 1) * (student_95(count - 1) / Z_95) ** 2
        return np.asarray(few * pulls.T @ pulls - self._outer(apart.astype(np.float64)))
