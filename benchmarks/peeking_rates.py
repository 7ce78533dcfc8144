"""How often `audit --peeking` flags honest bots and cheats, by the number of matches.

Each pair of bots plays a pool of rounds, which the detector observes once. Leagues are then drawn
from that pool, with replacement. Redrawing magnifies a pool's own luck, which an exact test has no
margin for. So the honest bots' redrawn leagues get the card test alone, and their pools are also
cut into separate leagues, which get every test. Give a word to play only the pools so named.
"""

import json
import random
import sys
import time
from collections import defaultdict
from multiprocessing import Pool
from pathlib import Path

from common import judge

from avinas_bots.expert import Expert
from avinas_bots.random_bot import RandomBot
from avinas_bots.search import Search
from avinas_cli.audit import peeking
from avinas_cli.audit.card_test import DecisiveCard, insight

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from cheats import honest, knock_peeker, partner_peeker, peeker, plain, play_round, role, signaller

MATCHES = (20, 50, 100, 200)
LEAGUES = 200
ENTRANTS = 2
HONEST = {
    "random": honest(RandomBot()),
    "heuristic": plain,
    "search,worlds=8": honest(Search(worlds=8)),
    "a pair with conventions": signaller,
}
EXPERTS = {f"expert,worlds={worlds}": honest(Expert(worlds)) for worlds in (8, 0)}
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
BOTS = {**HONEST, **CHEATS, **EXPERTS}
POOLS = (150, 150, 100, 150, 25, 25, 50, 75, 50)  # rounds, for each two of the bots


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


def sample_of(rounds: list[dict]) -> dict:
    sample = defaultdict(list)
    for number, observed in enumerate(rounds):  # a round that is drawn twice stands for two
        sample["knocks"] += observed["knocks"]
        sample["leads"] += observed["leads"]
        sample["cards"] += [DecisiveCard(card[0] + number, *card[1:]) for card in observed["cards"]]
    return sample


def rates(name: str, rounds: list[dict]) -> dict[int, float]:
    def is_flagged(sample: dict) -> bool:
        by_cards = peeking.judge(defaultdict(list, cards=sample["cards"]), ENTRANTS)["suspected"]
        return by_cards or (name in CHEATS and peeking.judge(sample, ENTRANTS)["suspected"])

    rng, flagged = random.Random(0), dict.fromkeys(MATCHES, 0)
    for count in MATCHES * LEAGUES:
        flagged[count] += is_flagged(sample_of(rng.choices(rounds, k=count // 2)))
    return {count: times / LEAGUES for count, times in flagged.items()}


def play_pools(word: str) -> tuple[dict, list[float]]:
    pools, seconds = defaultdict(list), []
    pairs = sorted({at // 2 for at, name in enumerate(BOTS) if word in name})
    jobs = [(pair, number) for pair in pairs for number in range(POOLS[pair])]
    with Pool() as workers:
        for observed, taken in workers.imap(observe_round, jobs):
            seconds.append(taken)
            for name, sample in observed.items():
                pools[name].append(sample)
    return pools, seconds


def main(word: str) -> None:
    pools, seconds = play_pools(word)
    honest_bots = [name for name in pools if name not in CHEATS]
    with Pool() as workers:
        flagged = dict(zip(pools, workers.starmap(rates, pools.items(), 1), strict=True))
    print(f"| Bot | Pool | Insight | {' | '.join(map(str, MATCHES))} |")
    for name, rounds in pools.items():
        cells = " | ".join(f"{rate:.0%}" for rate in flagged[name].values())
        print(
            f"| {name} | {2 * len(rounds)} | {insight(sample_of(rounds)['cards']):.0%} | {cells} |"
        )
    for count in MATCHES[:3]:
        cuts = [(name, at) for name in honest_bots for at in range(0, len(pools[name]), count // 2)]
        samples = [sample_of(pools[name][at : at + count // 2]) for name, at in cuts]
        times = sum(peeking.judge(sample, ENTRANTS)["suspected"] for sample in samples)
        print(f"separate honest leagues of {count} matches flagged: {times} of {len(samples)}")
    if word:
        return
    worst = max(flagged[name][100] for name in honest_bots)
    judge("honest leagues flagged", f"at worst {worst:.1%}", "1%", worst <= 0.01)
    worst = min(flagged[name][100] for name in CHEATS if name.startswith("all"))
    judge("a full peeker that avoids one role or trick", f"{worst:.1%}", "99%", worst >= 0.99)
    third = flagged["a third"][100]
    judge("a peeker on a third of its cards", f"{third:.1%}", "80%", third >= 0.8)
    cost = 50 * sum(seconds) / len(seconds)
    judge("CPU time for 100 matches", f"{cost:.0f} s", "a minute", cost <= 60)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "")
