"""The verdict of a duel."""

from typing import Any

from avinas_cli.display.tables import counted
from avinas_cli.errors import printable
from avinas_cli.stats.sprt import Sprt, Verdict


def progress_text(sprt: Sprt) -> str:
    return f"LLR {sprt.llr:+.2f} (ends at {sprt.lower:+.2f} or {sprt.upper:+.2f})"


def duel_result(sprt: Sprt, new: str, old: str) -> dict[str, Any]:
    test, rounds = sprt.test, counted(sprt.rounds, "round")
    low, high, unit, verb = test.elo0, test.elo1, "Elo", ("stronger", "weaker")
    if test.rams0 is not None and test.rams1 is not None:
        low, high, unit, verb = test.rams0, test.rams1, "rams a match", ("better", "worse")
    lead = f"{low:g} {unit}"
    if sprt.verdict is Verdict.H1:
        claim = f"is {verb[0]}" if low >= 0 else f"is not {-low:g} {unit} {verb[1]}"
        sentence = f"{new} {claim} than {old}: {rounds} favour a lead of {high:g} over {lead}."
    elif sprt.verdict is Verdict.H0:
        claim = f"is not {high:g} {unit} {verb[0]}" if high > 0 else f"is {verb[1]}"
        sentence = f"{new} {claim} than {old}: {rounds} favour a lead of {lead} over {high:g}."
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
