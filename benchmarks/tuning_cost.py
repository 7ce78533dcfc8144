"""The matches that `avinas tune` needs to find a planted optimum, against a plain grid.

Every candidate plays one pool of real rounds on common deals. Both methods are then run many times
on rounds drawn from it. The grid gets common deals too, which is the best that a grid can do.
"""

import random
import statistics
import tempfile
from pathlib import Path

from common import avinas, judge, league_file

from avinas_cli import read_matches
from avinas_cli.authoring.search_space import candidates_of
from avinas_cli.entrants.defaults import CANDIDATES, TUNING_ROUNDS
from avinas_cli.stats.halving import halve
from avinas_cli.stats.tally import Record

POOL, TRIALS = 1000, 1000
PLANTED = """
from avinas_bots.greedy import Greedy

class Planted(Greedy):
    def __init__(self, lead: int, power: float):
        self.slips = abs(lead - 2) / 8 + abs(power - 3) / 16

    def play(self, view):
        if self.rng.random() < self.slips:
            return max(view.legal_cards, key=lambda card: (not view.would_win(card), card.points))
        return super().play(view)
"""


def play_pool(folder: Path) -> dict[str, list[int]]:
    """Each candidate's wins in each round."""
    (folder / "planted.py").write_text(PLANTED)
    candidates = candidates_of(["lead=1,2,3", "power=0.5..8"], {}, CANDIDATES)
    entrants = [
        {
            "name": " ".join(one.values()),
            "bot": "planted.py:Planted",
            "options": {"lead": int(one["lead"]), "power": float(one["power"])},
        }
        for one in candidates
    ]
    terms = {"schedule": "gauntlet", "same_deals": True, "isolation": "inline", "max_deals": 20}
    file = league_file(
        folder, "pool", seed="tuning", rounds=POOL, entrants=["greedy", *entrants], **terms
    )
    avinas("run", file, "--out", folder / "out")
    wins = {entrant["name"]: [0] * POOL for entrant in entrants}
    for match in read_matches(folder / "out"):
        winner = match.result.winner and match.players[match.result.winner[0]]
        if winner in wins:
            wins[winner][int(match.id.split("/")[1]) - 1] += 1
    return wins


def results(wins: dict, names: list[str], rounds: int, rng: random.Random) -> dict[str, Record]:
    drawn = rng.choices(range(POOL), k=rounds)
    return {name: Record(2 * rounds, sum(map(wins[name].__getitem__, drawn))) for name in names}


def by_halving(wins: dict, rng: random.Random) -> tuple[str, int]:
    names = rng.sample(list(wins), len(wins))
    records = halve(
        names,
        TUNING_ROUNDS,
        lambda _, one: one.wins / one.matches,
        lambda _, some, rounds: results(wins, some, rounds, rng),
    )
    return next(iter(records)), sum(record.matches for record in records.values())


def by_grid(wins: dict, rounds: int, rng: random.Random) -> str:
    records = results(wins, rng.sample(list(wins), len(wins)), rounds, rng)
    return max(records, key=lambda name: records[name].wins)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        wins = play_pool(Path(scratch))
    rng, scores = random.Random(0), {name: sum(won) / POOL / 2 for name, won in wins.items()}
    best = max(scores, key=scores.get)
    print(f"{len(wins)} candidates score {min(scores.values()):.0%} to {scores[best]:.0%} ({best})")

    def describe(what: str, matches: int, picks: list[str]) -> float:
        shortfall = statistics.fmean(scores[best] - scores[name] for name in picks)
        print(
            f"{what}, {matches:,} matches: finds it {picks.count(best) / TRIALS:.0%},"
            f" falls short by {shortfall:.2%}"
        )
        return shortfall

    picks, costs = zip(*(by_halving(wins, rng) for _ in range(TRIALS)), strict=True)
    ours, matches = describe("tune", costs[0], list(picks)), costs[0]
    for times in (1, 2, 3, 4):
        rounds = round(times * matches / len(wins) / 2)
        theirs = describe(
            "a grid", 2 * rounds * len(wins), [by_grid(wins, rounds, rng) for _ in range(TRIALS)]
        )
        if times == 3:
            judge(
                "tune against a grid with three times the matches",
                f"{ours:.2%} against {theirs:.2%}",
                "no worse",
                ours <= theirs,
            )


if __name__ == "__main__":
    main()
