"""How many rounds a duel saves when it judges by deals, and how often it is then wrong.

Each pair of bots plays a pool of rounds once. Simulated duels draw their rounds from that pool.
"""

import math
import random
import shutil
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from common import avinas, judge, league_file

from avinas_cli.results.manifest import SequentialTest
from avinas_cli.results.open_results import open_results
from avinas_cli.stats.deal_scores import DealScorer, rounds_of
from avinas_cli.stats.sprt import Sprt, Verdict, elo_of, expected_score

POOL, DUELS = 4000, 300
TEST = SequentialTest(0, 20, 0.05, 0.05)
CARD_PLAY = [("DrawsTrumps", "Second"), ("Second", "Overtrumps"), ("Second", "KeepsAces")]
PLANTED = {
    "wins more deals and fewer matches": ("Second", "Throws", Verdict.H0),
    "only bids better": ("BidsToEnd", "BidsAmiss", Verdict.H1),
}


def play_pool(new: str, old: str) -> list[tuple[float, float]]:
    """For each round, the share of its matches that the new bot won, and its score by deals."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, entrants = Path(scratch), [f"duel_bots.py:{name}" for name in (new, old)]
        shutil.copy(Path(__file__).with_name("duel_bots.py"), folder)
        terms = {"seed": "by deals", "rounds": POOL, "isolation": "inline"}
        file = league_file(folder, "pool", entrants=entrants, **terms)
        avinas("run", file, "--out", folder / "out", "--workers", 1)
        scorer, pool = DealScorer(), []
        for as_ns, as_ew in rounds_of(new, open_results(folder / "out").records()):
            shares = {"NS": 1, None: 0.5, "EW": 0}
            won = (shares[as_ns.result.winner] + 1 - shares[as_ew.result.winner]) / 2
            pool.append((won, scorer.score(scorer.compare(as_ns, as_ew))))
    return pool


def duels(pool: list, by_deals: bool, elo: float | None = None) -> list[Sprt]:
    """With `elo`, the bots change places in so many rounds that this is the lead in matches."""
    rng, ended, swapped = random.Random(0), [], 0.0
    if elo is not None:
        lead = statistics.fmean(won for won, _ in pool) - 0.5
        swapped = max(0, 1 - (expected_score(elo) - 0.5) / lead) / 2
    for _ in range(DUELS):
        ended.append(sprt := Sprt(TEST))
        while sprt.verdict is Verdict.INCONCLUSIVE:
            won, score = rng.choice(pool)
            if rng.random() < swapped:
                won, score = 1 - won, 1 - score
            sprt.add(2 * won, by_deals=score if by_deals else None)
    return ended


def share(ended: list[Sprt], verdict: Verdict) -> float:
    return statistics.fmean(sprt.verdict is verdict for sprt in ended)


def leads(pool: list) -> str:
    matches, deals = (
        f"{elo_of(statistics.fmean(scores)):+.0f}"
        f" ± {elo_of(0.5 + 1.96 * statistics.stdev(scores) / math.sqrt(POOL)):.0f}"
        for scores in zip(*pool, strict=True)
    )
    return f"{matches} Elo by matches, {deals} by deals"


def card_play(new: str, old: str) -> tuple[float, float]:
    pool = play_pool(new, old)
    both = duels(pool, by_deals=False), duels(pool, by_deals=True)
    slow, quick = (statistics.fmean(sprt.rounds for sprt in ended) for ended in both)
    verdicts = " and ".join(f"{share(ended, Verdict.H1):.0%}" for ended in both)
    figure = f"{slow:.0f} and {quick:.0f} rounds, {slow / quick:.1f} times; stronger in {verdicts}"
    judge(f"{new} against {old} ({leads(pool)})", figure, "3 times", slow >= 3 * quick)
    return share(duels(pool, True, 0), Verdict.H1), share(duels(pool, True, 20), Verdict.H0)


def planted(what: str) -> None:
    new, old, right = PLANTED[what]
    pool = play_pool(new, old)
    rate = share(duels(pool, by_deals=True), right)
    judge(f"A bot that {what} ({leads(pool)})", f"right in {rate:.0%}", "94%", rate >= 0.94)


def main() -> None:
    with ProcessPoolExecutor() as workers:
        errors = list(workers.map(card_play, *zip(*CARD_PLAY, strict=True)))
        list(workers.map(planted, PLANTED))
    for elo, rates in zip((0, 20), zip(*errors, strict=True), strict=True):
        rate = statistics.fmean(rates)
        judge(f"Wrong verdicts at a lead of {elo} Elo", f"{rate:.1%}", "6%", rate <= 0.06)


if __name__ == "__main__":
    main()
