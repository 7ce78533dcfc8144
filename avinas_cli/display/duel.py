"""The verdict of a duel."""

from typing import Any

from avinas_cli.display.league import LeaguePrintout
from avinas_cli.display.tables import counted
from avinas_cli.play.league_result import LeagueResult
from avinas_cli.stats.sprt import Sprt, Verdict


def progress_text(sprt: Sprt) -> str:
    return f"LLR {sprt.llr:+.2f} (ends at {sprt.lower:+.2f} or {sprt.upper:+.2f})"


class DuelPrintout(LeaguePrintout):
    def __init__(self, result: LeagueResult, sprt: Sprt, new: str, old: str) -> None:
        super().__init__(result)
        self.sprt = sprt
        self.new = new
        self.old = old

    def document(self) -> dict[str, Any]:
        sprt = self.sprt
        duel = {
            "new": self.new,
            "old": self.old,
            "verdict": sprt.verdict,
            "sentence": self._sentence(),
            "rounds": sprt.rounds,
            "round_scores": sprt.counts,
            "llr": round(sprt.llr, 4),
            "lower": round(sprt.lower, 4),
            "upper": round(sprt.upper, 4),
        }
        return {**super().document(), "duel": duel}

    def closing(self) -> list[str]:
        return [*super().closing(), progress_text(self.sprt), "", self._sentence()]

    def _sentence(self) -> str:
        test, rounds = self.sprt.test, counted(self.sprt.rounds, "round")
        low, high, unit, better, worse = test.elo0, test.elo1, "Elo", "stronger", "weaker"
        if test.rams0 is not None and test.rams1 is not None:
            low, high, unit, better, worse = (
                test.rams0,
                test.rams1,
                "rams a match",
                "better",
                "worse",
            )
        if self.sprt.verdict is Verdict.H1:
            claim = f"is {better}" if low >= 0 else f"is not {-low:g} {unit} {worse}"
            favoured = f"{high:g} over {low:g} {unit}"
        elif self.sprt.verdict is Verdict.H0:
            claim = f"is not {high:g} {unit} {better}" if high > 0 else f"is {worse}"
            favoured = f"{low:g} {unit} over {high:g}"
        else:
            return f"The duel is inconclusive after {rounds}; raise --max-rounds and add --resume."
        return f"{self.new} {claim} than {self.old}: {rounds} favour a lead of {favoured}."


def round_text(rounds: int, sprt: Sprt | None) -> str:
    assert sprt is not None
    return f"round {rounds:,}: {progress_text(sprt)}"
