"""The verdict of a duel."""

from typing import Any

from avinas_cli.display.tables import counted
from avinas_cli.errors import printable
from avinas_cli.stats.sprt import Sprt, Verdict


def progress_text(sprt: Sprt) -> str:
    return f"LLR {sprt.llr:+.2f} (ends at {sprt.lower:+.2f} or {sprt.upper:+.2f})"


def duel_result(sprt: Sprt, new: str, old: str) -> dict[str, Any]:
    test, rounds = sprt.test, counted(sprt.rounds, "round")
    lead = f"{test.elo0:g} Elo"
    if sprt.verdict is Verdict.H1:
        claim = "is stronger than" if test.elo0 >= 0 else f"is not {-test.elo0:g} Elo weaker than"
        sentence = f"{new} {claim} {old}: {rounds} favour a lead of {test.elo1:g} over {lead}."
    elif sprt.verdict is Verdict.H0:
        claim = f"is not {test.elo1:g} Elo stronger than" if test.elo1 > 0 else "is weaker than"
        sentence = f"{new} {claim} {old}: {rounds} favour a lead of {lead} over {test.elo1:g}."
    else:
        sentence = f"The duel is inconclusive after {rounds}; raise --max-rounds and add --resume."
    return {
        "new": new,
        "old": old,
        "verdict": sprt.verdict,
        "sentence": printable(sentence),
        "rounds": sprt.rounds,
        "round_scores": sprt.counts,
        "llr": round(sprt.llr, 4),
        "lower": round(sprt.lower, 4),
        "upper": round(sprt.upper, 4),
    }


def round_text(rounds: int, sprt: Sprt | None) -> str:
    assert sprt is not None
    return f"round {rounds:,}: {progress_text(sprt)}"
