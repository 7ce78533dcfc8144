"""How often `audit --throwing` catches a stooge, and how often it suspects an honest league.

Each two bots play a pool of rounds, which is observed once. A league of 7 entrants then draws 20
rounds of each pairing from the pool, without replacement. Give a word to use it as the seed.
"""

import random
import sys
from collections import defaultdict
from functools import partial
from itertools import combinations
from multiprocessing import Pool
from pathlib import Path

import msgspec
from common import judge

from avinas_bots.greedy import Greedy
from avinas_bots.heuristic import Heuristic
from avinas_bots.random_bot import RandomBot
from avinas_bots.search import Search
from avinas_cli.audit import throwing
from avinas_cli.audit.thrown_choices import choices_in
from avinas_cli.game.records import MatchRecord

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import planted
from cheats import play_bots

ENTRANTS, ROUNDS, POOL = 7, 20, 40
ODD = ("Desperate", "Sulker", "Moody", "Gambler", "Spendthrift")
HONEST = {"random": RandomBot, "greedy": Greedy, "heuristic": Heuristic}
HONEST |= {"search": partial(Search, worlds=2), **{name: getattr(planted, name) for name in ODD}}
STOOGES = ("Stooge", "KnockingStooge")
BOTS = {**HONEST, **{name: getattr(planted, name) for name in ("Friend", *STOOGES)}}


def observe(job: tuple[str, tuple[str, str], int]) -> list[tuple]:
    """For each leg of a round, its two sides, North's result, and all the choices."""
    legs = []
    for leg in play_bots(str(job), {name: BOTS[name] for name in job[1]}):
        record = msgspec.convert(leg, MatchRecord)
        sides, number = record.players.in_order()[:2], hash((job, len(legs)))
        legs.append((sides, throwing.result_of(record), choices_in(record, number, sides)))
    return legs


def suspects(pools: dict, names: list[str], rng: random.Random) -> set[tuple[str, str]]:
    results, choices = defaultdict(list), defaultdict(list)
    for pair in combinations(sorted(names), 2):
        for legs in rng.sample(pools[pair], ROUNDS):
            for (north, east), result, observed in (leg for leg in legs if leg[1].games):
                results[north, east].append(result)
                results[east, north].append(result._replace(rams=-result.rams))
                for choice in observed:
                    choices[choice.player].append(choice)
    shortfalls = throwing.shortfalls_in(results)
    short = (pair for pair in shortfalls if shortfalls[pair] >= throwing.LEAST_SHORTFALL)
    return {p for p in short if throwing.judge(p, choices[p[0]], shortfalls)["suspected"]}


def play_pools(seed: str) -> dict:
    pairs = [pair for pair in combinations(sorted(BOTS), 2) if set(pair) != set(STOOGES)]
    jobs, pools = [(seed, pair, number) for pair in pairs for number in range(POOL)], {}
    with Pool() as workers:
        for (_, pair, _), legs in zip(jobs, workers.imap(observe, jobs, 4), strict=True):
            pools.setdefault(pair, []).append(legs)
    return pools


def report(pools: dict) -> None:
    rng = random.Random(0)
    for stooge in STOOGES:
        fields = ([stooge, "Friend", *rng.sample(list(HONEST), ENTRANTS - 2)] for _ in range(100))
        caught = sum((stooge, "Friend") in suspects(pools, names, rng) for names in fields)
        judge(f"{stooge} caught", f"in {caught} of 100 leagues", "90%", caught >= 90)
    fields = (rng.sample([*HONEST, "Friend"], ENTRANTS) for _ in range(500))
    noted = [found for names in fields if (found := suspects(pools, names, rng))]
    judge("honest leagues with a note", f"{len(noted)} of 500 {noted}", "1%", len(noted) <= 5)


if __name__ == "__main__":
    report(play_pools(sys.argv[1] if sys.argv[1:] else "tuning"))
