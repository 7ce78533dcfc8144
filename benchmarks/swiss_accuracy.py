"""How many of the true top ten a Swiss finds among 200, with a tenth of a round robin's matches."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each process has one core

import random
import statistics
from itertools import combinations
from multiprocessing import Pool

from avinas_cli.logs.summary import Summary
from avinas_cli.results.manifest import RankBy
from avinas_cli.stats.pairings.swiss import Table
from avinas_cli.stats.sprt import expected_score
from avinas_cli.stats.standings import standings_of
from avinas_cli.stats.tally import Tally

ENTRANTS, STAGES, SPREAD, LEAGUES = 200, 20, 200, 100
METHODS = ("swiss", "random pairing", "round robin")


def simulated(case: tuple[int, str, int]) -> list[int]:
    """The true top ten that are in the first ten places, by Elo and by score."""
    seed, method, rounds = case
    rng = random.Random(seed)
    truth = {f"e{number:03}": rng.gauss(0, SPREAD) for number in range(ENTRANTS)}
    names = list(truth)  # so the seeding knows nothing
    table, tally = Table(names, is_for_rams=False), Tally()
    for _ in range(1 if method == "round robin" else STAGES):
        if method == "random pairing":  # the same matching, on a shuffled table with no results
            table.seeded = rng.sample(names, ENTRANTS)
        pairs = list(combinations(names, 2)) if method == "round robin" else table.pairs()
        stage = Tally()
        for a, b in pairs:
            for match in range(2 * rounds):
                won = float(rng.random() < expected_score(truth[a] - truth[b]))
                stage.add(Summary(match // 2, (a, b, a, b), won, 0, False, -1, 1, [], 0))
        table.enter(pairs, stage.records if method == "swiss" else {})
        tally.absorb(stage)
    best = set(sorted(names, key=truth.get)[-10:])
    tables = (standings_of(tally, None, by).rows() for by in (RankBy.ELO, RankBy.SCORE))
    return [sum(row["name"] in best for row in rows[:10]) for rows in tables]


def main() -> None:
    with Pool() as pool:
        for rounds, methods in ((1, METHODS), (20, METHODS[:2])):
            for method in methods:
                leagues = LEAGUES // 5 if method == "round robin" else LEAGUES
                found = pool.map(simulated, [(seed, method, rounds) for seed in range(leagues)])
                figures = [
                    f"{statistics.fmean(one):.1f} ±{2 * statistics.stdev(one) / leagues**0.5:.1f}"
                    for one in zip(*found, strict=True)
                ]
                print(f"rounds {rounds}, {method}: by Elo {figures[0]}, by score {figures[1]}")


if __name__ == "__main__":
    main()
