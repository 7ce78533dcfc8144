"""Works out the tables of match equity from how the network's own deals end."""

import numpy as np
from layers import Adam, Arrays, backward, forward, new_network, softmax
from self_play import VOID

from avinas_bots.equity import MOST_RAMS, final_table, gains_of, grid, stakes_of

_MOST_SWING = 32
_SEVENS_SHARE = 1 - (24 * 23 * 22 * 21) / (32 * 31 * 30 * 29)


class Equity:
    """For one rule set. `tables` has one for matches and one for rams."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.tables = [final_table(for_rams) for for_rams in (False, True)]
        # How a deal with bids ends depends on what each side wants, so a small network predicts it.
        self._endings: Arrays = new_network(rng, 10, 48, VOID + 1)
        self._optimiser = Adam(self._endings)
        self._swings = np.zeros(_MOST_SWING + 1)  # how often a sevens game is for so many rams
        self._swings[1:3] = 1

    def learn(
        self, stakes: np.ndarray, outcomes: np.ndarray, rams: np.ndarray, rate: float
    ) -> None:
        """From the stakes and outcomes of deals with bids, and the rams of sevens games."""
        values = forward(self._endings, stakes)
        slope = softmax(values[-1])
        slope[np.arange(len(slope)), outcomes] -= 1
        self._optimiser.step(self._endings, backward(self._endings, values, slope)[0], rate)
        self._swings *= 0.999
        self._swings += np.bincount(np.abs(rams).astype(int), minlength=_MOST_SWING + 1)

    def improve(self, sweeps: int) -> None:
        """Value iteration. Each sweep looks one deal with bids further ahead."""
        ours, theirs, lead = (axis[:12, :12].ravel() for axis in grid())
        no_sevens, wander = np.zeros_like(lead), self._wandering()
        for table in self.tables * sweeps:
            stakes = stakes_of(table, ours, theirs, lead, no_sevens)
            chances = softmax(forward(self._endings, stakes)[-1])[:, :VOID]
            gain = (chances * gains_of(table, ours, theirs, lead, no_sevens)).sum(axis=1)
            live = (table[:12, :12] + gain.reshape(12, 12, -1)) @ wander.T
            table[:12, :12] = (live - live.transpose(1, 0, 2)[:, :, ::-1]) / 2

    def _wandering(self) -> np.ndarray:
        """From each lead in rams, the chance of each lead by the next deal with bids."""
        leads = np.arange(2 * MOST_RAMS + 1)
        step = np.zeros((len(leads), len(leads)))
        for rams, share in enumerate(self._swings / self._swings.sum() / 2):
            for swing in (rams, -rams):
                step[leads, np.clip(leads + swing, 0, leads[-1])] += share
        return (1 - _SEVENS_SHARE) * np.linalg.inv(np.eye(len(leads)) - _SEVENS_SHARE * step)
