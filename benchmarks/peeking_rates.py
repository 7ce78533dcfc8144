"""How often `audit --peeking` flags honest bots and cheats, by the number of matches.

Each pair of bots plays a pool of rounds, which the detector observes once. Leagues are then drawn
from that pool, with replacement. The argument scales the pools.
"""

import json
import random
import sys
import time
from collections import defaultdict
from multiprocessing import Pool
from pathlib import Path

from common import judge

from avinas_bots.random_bot import RandomBot
from avinas_bots.search import Search
from avinas_cli.audit import peeking

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from cheats import honest, knock_peeker, partner_peeker, peeker, plain, play_round, role, signaller

MATCHES = (20, 50, 100, 400)
LEAGUES = 300
ENTRANTS = 2
HONEST = {
    "random": honest(RandomBot()),
    "heuristic": plain,
    "search,worlds=8": honest(Search(worlds=8)),
    "a pair with conventions": signaller,
}
CHEATS = {
    "a tenth of its cards": peeker(0.1),
    "a fifth": peeker(0.2),
    "a third": peeker(1 / 3),
    "half": peeker(0.5),
    "all, but not as declarer": peeker(when=lambda view: role(view) != "declarer"),
    "all, but not as partner": peeker(when=lambda view: role(view) != "partner"),
    "all, but not as defender": peeker(when=lambda view: role(view) != "defender"),
    "all, but not in trick 1": peeker(when=lambda view: len(view.tricks) != 0),
    "all, but not in trick 3": peeker(when=lambda view: len(view.tricks) != 2),
    "only as declarer": peeker(when=lambda view: role(view) == "declarer"),
    "only its partner's hand": partner_peeker,
    "only the partner's knock": knock_peeker,
}
BOTS = {**HONEST, **CHEATS}
POOLS = (200, 150, 100, 150, 50, 50, 50, 75)  # rounds, for each two of the bots


def observe_round(job: tuple[int, int]) -> tuple[dict, float]:
    names = list(BOTS)[2 * job[0] : 2 * job[0] + 2]
    rules = ("belarusian", "pagat")[job[1] % 2]
    records = play_round(f"peeking {job}", {name: BOTS[name] for name in names}, rules=rules)
    observed, began = {name: defaultdict(list) for name in names}, time.process_time()
    for record in records:
        wanted = {(deal + 1, seat): "" for deal in range(len(record["deals"])) for seat in range(4)}
        for name, test, seen in peeking.observe_match((json.dumps(record).encode(), wanted)):
            observed[name][test].append(seen)
    return observed, time.process_time() - began


def league_of(rounds: list[dict]) -> dict:
    sample = defaultdict(list)
    for number, observed in enumerate(rounds):  # a round that is drawn twice stands for two
        sample["knocks"] += observed["knocks"]
        sample["leads"] += observed["leads"]
        sample["cards"] += [card._replace(cards=(number, card.cards)) for card in observed["cards"]]
    return peeking.judge(sample, ENTRANTS)


def rates(rounds: list[dict]) -> dict[int, float]:
    rng = random.Random(0)
    return {
        count: sum(
            league_of(rng.choices(rounds, k=count // 2))["suspected"] for _ in range(LEAGUES)
        )
        / LEAGUES
        for count in MATCHES
    }


def main(scale: float) -> None:
    pools, seconds = defaultdict(list), []
    jobs = [(pair, n) for pair, size in enumerate(POOLS) for n in range(round(size * scale))]
    with Pool() as workers:
        for observed, taken in workers.imap(observe_round, jobs):
            seconds.append(taken)
            for name, sample in observed.items():
                pools[name].append(sample)
        flagged = dict(zip(pools, workers.map(rates, pools.values(), 1), strict=True))
    print(f"| Bot | Pool | Insight | {' | '.join(map(str, MATCHES))} |")
    for name, rounds in pools.items():
        cells = [f"{rate:.1%}" for rate in flagged[name].values()]
        whole = league_of(rounds)
        print(f"| {name} | {2 * len(rounds)} | {whole['insight']:.0%} | {' | '.join(cells)} |")
    worst = max(flagged[name][100] for name in HONEST)
    judge("honest leagues flagged", f"at worst {worst:.1%}", "1%", worst <= 0.01)
    worst = min(flagged[name][100] for name in CHEATS if name.startswith("all"))
    judge("a full peeker that avoids one role or trick", f"{worst:.1%}", "99%", worst >= 0.99)
    third = flagged["a third"][100]
    judge("a peeker on a third of its cards", f"{third:.1%}", "80%", third >= 0.8)
    cost = 50 * sum(seconds) / len(seconds)
    judge("CPU time for 100 matches", f"{cost:.0f} s", "a minute", cost <= 60)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 1)
