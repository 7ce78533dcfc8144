"""Whether the intervals and the duel's error rates are what they claim, and what legs save."""

import random
import statistics
import tempfile
from multiprocessing import Pool
from pathlib import Path

from common import avinas, judge, league_file, records

from avinas_cli.game.seeds import shared_seed
from avinas_cli.logs.schedule import Pairings, Schedule, pairs_of
from avinas_cli.logs.summary import Summary, summarise
from avinas_cli.results.manifest import SequentialTest
from avinas_cli.results.open_results import open_results
from avinas_cli.stats.sprt import Sprt, Verdict, expected_score
from avinas_cli.stats.standings import standings_of
from avinas_cli.stats.tally import Tally

LEAGUES = 2000
DUELS = 2000
KINDS = [kind for kind in Pairings if not kind.has_stages]
WIDEST_GAP = 240  # Elo, a true score of 80%


def legs(rng: random.Random, chance: float, luck: float) -> list[int]:
    """Two results with that chance each. With probability `luck` the cards decide, as in real
    rounds: what one side gains by them in the first leg, it loses in the second."""
    draw = rng.random()
    return [int(draw < chance), int((1 - draw if rng.random() < luck else rng.random()) < chance)]


def simulated_league(seed: int) -> tuple[str, list[bool], list[bool]]:
    rng = random.Random(seed)
    kind = rng.choice(KINDS)
    size = rng.randint(4, 5) if kind is Pairings.MIXER else rng.randint(2, 6)
    truth = {f"bot{number}": rng.uniform(0, WIDEST_GAP) for number in range(size)}
    schedule, luck, tally = (
        Schedule(pairs_of(kind, list(truth)), rng.randint(50, 100)),
        rng.uniform(0, 0.7),
        Tally(),
    )
    leads = {name: [] for name in truth}
    for round_ in schedule:
        north, east, south, west = map(truth.get, round_.players(1))
        chance = expected_score((north + south - east - west) / 2)
        for leg, won in enumerate(legs(rng, chance, luck), 1):
            ns = won if leg == 1 else 1 - won
            rams = rng.randint(0, 12) * (2 * ns - 1)  # 6 on average, in a match of 25 on average
            tally.add(
                Summary(
                    round_, round_.players(leg), ns, rams, False, -1, rng.randint(10, 40), [], 0
                )
            )
        for seat, name in enumerate(round_.players(1)):
            leads[name].append((2 * chance - 1) * (-1) ** seat * 6 / 25)
    rows, mean = standings_of(tally).rows(), statistics.mean(truth.values())
    elo = [row["elo_low"] <= truth[row["name"]] - mean <= row["elo_high"] for row in rows]
    rams = [
        row["rams_per_deal_low"]
        <= statistics.fmean(leads[row["name"]])
        <= row["rams_per_deal_high"]
        for row in rows
    ]
    return kind, elo, rams


def same_deals_league(seed: int) -> tuple[list[bool], list[bool]]:
    """Whether the intervals cover: as they are, and if the sharing of deals were overlooked.

    Each deal suits some entrants and not others, whoever they meet.
    """
    rng = random.Random(seed)
    truth = {f"bot{number}": rng.uniform(0, WIDEST_GAP) for number in range(rng.randint(3, 6))}
    pairs, tallies = pairs_of(rng.choice(KINDS[:2]), list(truth)), (Tally(), Tally())
    likeness = rng.uniform(0, 0.9)
    for number in range(rng.randint(50, 100)):
        form = {name: rng.gauss(0, 1) for name in truth}
        for a, b in pairs:
            bar = statistics.NormalDist().inv_cdf(expected_score(truth[a] - truth[b]))
            for players in ((a, b, a, b), (b, a, b, a)):
                luck = (likeness / 2) ** 0.5 * (form[a] - form[b]) + rng.gauss(
                    0, (1 - likeness) ** 0.5
                )
                won = float((luck < bar) == (players[0] == a))
                for tally, cards in zip(tallies, (shared_seed("", number), number), strict=True):
                    tally.add(Summary(cards, players, won, 0, False, -1, 1, [], 0))
    mean, tables = (
        statistics.mean(truth.values()),
        (standings_of(one).rows() for one in tallies),
    )
    return tuple(
        [r["elo_low"] <= truth[r["name"]] - mean <= r["elo_high"] for r in rows] for rows in tables
    )


def simulated_duel(case: tuple[int, float]) -> tuple[Verdict, int]:
    seed, elo = case
    rng, sprt = random.Random(seed), Sprt(SequentialTest(0, 20, 0.05, 0.05))
    luck = rng.uniform(0, 0.7)
    while sprt.verdict is Verdict.INCONCLUSIVE and sprt.rounds < 10_000:
        sprt.add(sum(legs(rng, expected_score(elo), luck)))
    return sprt.verdict, sprt.rounds


def simulated_rams_duel(case: tuple[int, float, list[float]]) -> tuple[Verdict, int]:
    """Rounds are drawn from real ones, which are shifted to have the given mean."""
    seed, lead, gains = case
    rng, sprt = random.Random(seed), Sprt(SequentialTest(0, 20, 0.05, 0.05, 0, 0.5))
    shift = lead - statistics.fmean(gains)
    while sprt.verdict is Verdict.INCONCLUSIVE and sprt.rounds < 10_000:
        sprt.add(1, rng.choice(gains) + shift)
    return sprt.verdict, sprt.rounds


def real_gains(folder: Path) -> list[float]:
    file = league_file(folder, "rams", seed="rams", rounds=1000, entrants=["greedy", "heuristic"])
    avinas("run", file, "--out", folder / "rams")
    rams = [summarise(logged.record).ns_rams for logged in open_results(folder / "rams").records()]
    return [(second - first) / 2 for first, second in zip(rams[::2], rams[1::2], strict=True)]


def saving(folder: Path, entrants: list) -> str:
    """A round's variance, against that of two independent matches with the same mean."""
    out = Path(tempfile.mkdtemp(dir=folder))
    avinas(
        "run", league_file(folder, "legs", seed="legs", rounds=400, entrants=entrants), "--out", out
    )
    won = [m["result"]["winner"] == ("NS", "EW")[at % 2] for at, m in enumerate(records(out))]
    rounds = [first + second for first, second in zip(won[::2], won[1::2], strict=True)]
    return f"{1 - statistics.variance(rounds) / (2 * statistics.variance(won)):.0%}"


MARGIN = 2 * (0.05 * 0.95 / DUELS) ** 0.5


def errors_of(duels: list[tuple[Verdict, int]], wrong: Verdict) -> tuple[float, str]:
    rate = statistics.fmean(verdict is wrong for verdict, _ in duels)
    undecided = statistics.fmean(verdict is Verdict.INCONCLUSIVE for verdict, _ in duels)
    rounds = statistics.fmean(rounds for _, rounds in duels)
    return rate, f"{rate:.1%} of {DUELS:,}, in {rounds:.0f} rounds; {undecided:.0%} inconclusive"


def judge_elo_duels(pool) -> None:
    for lead, wrong in ((0, Verdict.H1), (20, Verdict.H0)):
        cases = [(seed + lead * DUELS, lead) for seed in range(DUELS)]
        rate, figure = errors_of(pool.map(simulated_duel, cases), wrong)
        judge(
            f"duels wrong at {lead} Elo", figure, f"5% ± {MARGIN:.1%}", abs(rate - 0.05) <= MARGIN
        )


def judge_rams_duels(pool) -> None:
    """The risk is a ceiling, which only rare fines come near."""
    with tempfile.TemporaryDirectory() as scratch:
        gains = real_gains(Path(scratch))
    fined = [-215 if at % 100 == 0 else gain for at, gain in enumerate(gains)]
    for what, lead, rounds, wrong in (
        ("0 rams", 0, gains, Verdict.H1),
        ("0.5 rams", 0.5, gains, Verdict.H0),
        ("0 rams, with a fine in 1% of rounds", 0, fined, Verdict.H1),
    ):
        cases = [(seed + int(lead * DUELS), lead, rounds) for seed in range(DUELS)]
        rate, figure = errors_of(pool.map(simulated_rams_duel, cases), wrong)
        judge(f"duels wrong at {what}", figure, f"at most 5% + {MARGIN:.1%}", rate <= 0.05 + MARGIN)


def main() -> None:
    with Pool() as pool:
        leagues = pool.map(simulated_league, range(LEAGUES))
        for column, what in ((1, "Elo"), (2, "rams per deal")):
            for kinds in (KINDS, *([kind] for kind in KINDS)):
                share = statistics.fmean(
                    c for one in leagues if one[0] in kinds for c in one[column]
                )
                name = kinds[0] if len(kinds) == 1 else f"all {LEAGUES:,} leagues"
                judge(
                    f"coverage of {what}, {name}",
                    f"{share:.1%}",
                    "93% to 97%",
                    0.93 <= share <= 0.97,
                )
        allowed, overlooked = (
            statistics.fmean(covers for league in column for covers in league)
            for column in zip(*pool.map(same_deals_league, range(LEAGUES)), strict=True)
        )
        figure = f"{allowed:.1%}, or {overlooked:.1%} if that is overlooked"
        judge("coverage of Elo with same_deals", figure, "93% to 97%", 0.93 <= allowed <= 0.97)
        judge_elo_duels(pool)
        judge_rams_duels(pool)
    careless = {"name": "careless", "bot": "liar", "options": {"rate": 0.01}}
    with tempfile.TemporaryDirectory() as scratch:
        for name, pair in (
            ("greedy and random", ["greedy", "random"]),
            ("heuristic and greedy", ["heuristic", "greedy"]),
            ("heuristic and a near twin", ["heuristic", careless]),
        ):
            print(f"matches saved by duplicate legs, {name}: {saving(Path(scratch), pair)}")


if __name__ == "__main__":
    main()
