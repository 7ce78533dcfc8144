"""The verdict of a duel."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import astuple

from avinas_cli.display.formats.printout import Block, Paragraphs
from avinas_cli.display.formats.tables import counted
from avinas_cli.display.leagues.league import LeaguePrintout
from avinas_cli.play.league_result import LeagueResult
from avinas_cli.play.totals import Collector
from avinas_cli.stats.intervals import Estimate, mean_with_interval
from avinas_cli.stats.sprt import A_FORFEIT, Sprt, Verdict, elo_of


def progress_text(seen: Collector) -> str:
    sprt = seen.sprt
    assert sprt is not None
    if not sprt.rounds:
        return "round 1"
    won = sum(halves * count for halves, count in enumerate(sprt.counts)) / 4 / sprt.rounds
    left = min(sprt.rounds_left, seen.scheduled - seen.counted)
    about = counted(int(float(f"{max(left, 1):.1g}")), "round")
    return f"round {sprt.rounds:,}: the new bot has won {won:.1%}; about {about} to go"


class DuelPrintout(LeaguePrintout):
    def __init__(self, result: LeagueResult, sprt: Sprt, new: str, old: str) -> None:
        super().__init__(result)
        self.sprt = sprt
        self.new = new
        self.old = old
        self.is_for_rams = sprt.test.rams0 is not None
        self.unit = "rams a match" if self.is_for_rams else "Elo"
        self.lead = self._lead()

    def _lead(self) -> Estimate:
        if self.is_for_rams:
            return mean_with_interval(self.sprt.gains)
        if self.sprt.test.by_deals:
            # In these units the interval allows for an unseen forfeit, as the test does.
            lead = mean_with_interval([(score - 0.5) / A_FORFEIT for score in self.sprt.gains])
            return Estimate(*(round(elo_of(0.5 + A_FORFEIT * one), 1) for one in astuple(lead)))
        row = self.result.standings[self.new]  # whose rating is its distance from their mean
        return Estimate(2 * row.elo, 2 * row.elo_low, 2 * row.elo_high)

    def document(self) -> dict[str, Any]:
        sprt = self.sprt
        duel = {
            "new": self.new,
            "old": self.old,
            "verdict": sprt.verdict,
            "sentence": self._sentence(),
            "by": "deals" if sprt.test.by_deals else "matches",
            "lead": self.lead,
            "rounds": sprt.rounds,
            "round_scores": sprt.counts,
            "llr": round(sprt.llr, 4),
            "lower": round(sprt.lower, 4),
            "upper": round(sprt.upper, 4),
        }
        return {**super().document(), "duel": duel}

    def blocks(self) -> Iterator[Block]:
        row, times = self.result.standings[self.new], {one["name"]: one for one in self.thinking()}
        record = f"won {row.wins:,}, drew {row.draws:,} and lost {row.losses:,}"
        lines = [f"{self.new} {record} against {self.old}: {row.score:.1%}."]
        if self.sprt.test.by_deals:
            lines.append(
                "That share has more luck in it than the lead below, which is from the deals."
            )
        if len(times) == 2:
            means = (f"{name} {times[name]['mean_ms']:.3f} ms" for name in (self.new, self.old))
            lines.append(f"Time for a decision: {', '.join(means)}.")
        yield Paragraphs(lines)

    def closing(self) -> list[str]:
        lines = [f"Seed: {self.result.seed}", f"Log: {self.result.log}"]
        if self.output.exists():
            lines.append(f"Bots' output and tracebacks: {self.output}")
        form = "+z.2f" if self.is_for_rams else "+z.0f"
        lead, low, high = (format(figure, form) for figure in astuple(self.lead))
        how = ", judged by deals" if self.sprt.test.by_deals else ""
        lead = f"Lead{how}: {lead} {self.unit} (95% interval: {low} to {high})."
        return [*lines, "", lead, self._sentence()]

    def _sentence(self) -> str:
        test, new, old, unit = self.sprt.test, self.new, self.old, self.unit
        low, high, better, worse = test.elo0, test.elo1, "stronger", "weaker"
        if test.rams0 is not None and test.rams1 is not None:
            low, high, better, worse = test.rams0, test.rams1, "better", "worse"
        if self.sprt.verdict is Verdict.INCONCLUSIVE:
            rounds = counted(self.sprt.rounds, "round")
            return f"The duel is inconclusive after {rounds}; raise --max-rounds and add --resume."
        if self.sprt.verdict is Verdict.H1 and (low >= 0 or self.lead.low > 0):
            return f"{new} is {better} than {old}."
        if self.sprt.verdict is Verdict.H1:
            return f"If {new} is {worse} than {old}, it is by less than {-low:g} {unit}."
        if high <= 0 or self.lead.high < 0:
            return f"{new} is {worse} than {old}."
        if self.lead.low > 0:
            return f"{new} is {better} than {old}, but by less than {high:g} {unit}."
        return f"{new} is no clear gain on {old}: any lead is under {high:g} {unit}."
