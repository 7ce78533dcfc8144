"""How the bundled bots fare: give the names of the parts to run, or none for all."""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from common import avinas, judge, league_file, records

SEED = "strength, never used for tuning"
DUEL_SEED = "duels, never used for tuning"


def play(folder: Path, entrants: list, seed: str = SEED, **settings) -> tuple[Path, dict]:
    out = Path(tempfile.mkdtemp(dir=folder))
    file = league_file(
        folder, "league", seed=seed, isolation="inline", entrants=entrants, **settings
    )
    return out, json.loads(avinas("run", file, "--out", out, "--format", "json")[1])


def heuristic(folder: Path) -> None:
    for rules in ("belarusian", "pagat"):
        entrants = ["heuristic", "random", "greedy"]
        _, result = play(folder, entrants, rounds=500, rules=rules, schedule="gauntlet")
        for rival, least in (("random", 0.85), ("greedy", 0.6)):
            score = result["head_to_head"]["heuristic"][rival]["score"]
            what = f"heuristic against {rival}, 1,000 matches, {rules}"
            judge(what, f"{score:.1%}", f"{least:.0%}", score >= least)


def score_interval(row: dict) -> str:
    """Of two entrants, each is rated at half of the lead."""
    low, high = (1 / (1 + 10 ** (-2 * row[key] / 400)) for key in ("elo_low", "elo_high"))
    return f"{low:.0%} to {high:.0%}"


def search(folder: Path) -> None:
    _, result = play(folder, ["search", "heuristic"], rounds=100)
    row, time = (
        next(r for r in result[k] if r["name"] == "search") for k in ("standings", "thinking")
    )
    judge(
        "search against heuristic, 200 matches", f"{row['score']:.1%}", "70%", row["score"] >= 0.7
    )
    print(f"its 95% interval, from the ratings: {score_interval(row)}")
    judge("its mean decision", f"{time['mean_ms']:.1f} ms", "under 25 ms", time["mean_ms"] < 25)
    judge("its false bids", row["false_bids"], "none", not row["false_bids"])


def _duel(folder: Path, ours: dict, theirs: dict, rounds: int, target: float) -> None:
    for rules in ("belarusian", "pagat"):
        _, result = play(
            folder, [ours, theirs], f"{DUEL_SEED}, {rules}", rounds=rounds, rules=rules
        )
        row = next(row for row in result["standings"] if row["name"] == "expert")
        spent = {time["name"]: time for time in result["thinking"]}
        seconds = [
            spent[name]["mean_ms"] * spent[name]["decisions"] for name in ("expert", theirs["bot"])
        ]
        figure = (
            f"{row['score']:.1%} ({score_interval(row)}), {row['false_bids']} false bids,"
            f" {spent['expert']['mean_ms']:.2f} ms a decision,"
            f" {seconds[0] / seconds[1]:.2f} of its time"
        )
        what = f"{ours} against {theirs}, {2 * rounds} matches, {rules}"
        judge(what, figure, f"{target:.0%}", row["score"] >= target)


def expert(folder: Path) -> None:
    small = {"options": {"worlds": 8}}
    _duel(folder, {"bot": "expert", **small}, {"bot": "search", **small}, 200, 0.6)


def expert_default(folder: Path) -> None:
    _duel(folder, {"bot": "expert"}, {"bot": "search"}, 100, 0.6)


def expert_network(folder: Path) -> None:
    _duel(folder, {"bot": "expert", "options": {"worlds": 0}}, {"bot": "heuristic"}, 200, 0.65)


def stalls(folder: Path) -> None:
    """Every pairing, twins included. `search` has a small budget, and `liar` goes unpunished."""
    bots = [{"bot": name} for name in ("random", "greedy", "heuristic", "liar")]
    bots += [{"bot": "a/a_player.py:RandomCard"}, {"bot": "search", "options": {"worlds": 2}}]
    for rules in ("belarusian", "pagat"):
        stalled, longest = Counter(), 0
        for entrants in (bots, *([bot, {**bot, "name": "twin"}] for bot in bots)):
            out, _ = play(folder, entrants, rounds=50, rules=rules, false_bids="record")
            for match in records(out):
                stalled[match["id"].split("/")[0]] += match["result"]["reason"] == "deal-limit"
                longest = max(longest, len(match["deals"]))
        worst = max(stalled.values())
        figure = (
            f"at worst {worst} of 100 in {len(stalled)} pairings; longest match {longest} deals"
        )
        judge(f"matches at the deal limit, {rules}", figure, "under 2%", worst < 2)


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (heuristic, search, expert, expert_default, expert_network, stalls)
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
