"""What `avinas tune` found."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from avinas_cli.authoring.tuning import CandidateRow, TuningResult
from avinas_cli.display.formats.printout import Block, Grid, Printout, Rows
from avinas_cli.display.formats.tables import Column
from avinas_cli.stats.intervals import Estimate
from avinas_cli.stats.sprt import elo_of

_COLUMNS = (
    Column("Candidate", "name", left=True),
    Column("Matches", "matches"),
    Column("Score", lambda row: f"{row.score:.1%}"),
    Column("Rams/match", lambda row: f"{row.rams_per_match:+z.2f}"),
    Column("Forfeits", "forfeits"),
)


@dataclass
class TuningPrintout(Printout):
    result: TuningResult

    def document(self) -> object:
        return self.result

    def rows(self) -> Rows:
        keys = [key for key in CandidateRow.__struct_fields__ if key != "options"]
        if self.result.measure != "deal_score":
            keys.remove("deal_score")
        return Rows(keys, self.result.candidates)

    def blocks(self) -> Iterable[Block]:
        columns = list(_COLUMNS)
        if self.result.measure == "deal_score":
            columns.insert(2, Column("By deals", lambda row: f"{row.deal_score:.1%}"))
        return [Grid(self.result.candidates, columns), "", *self.remarks()]

    def remarks(self) -> Iterator[str]:
        result, confirmed = self.result, self.result.confirmation
        yield f"Best: {result.best}"
        yield (
            f"In {confirmed.matches:,} fresh matches against {result.against}, it scored"
            f"{' by deals' if result.measure == 'deal_score' else ''}"
            f" {self._figure(confirmed.best)}."
        )
        if confirmed.untuned and (gain := confirmed.gain):
            is_clear = gain.low > 0 or gain.high < 0
            verdict = "is too large to be luck" if is_clear else "could be luck"
            yield f"Untuned, the bot scored {self._figure(confirmed.untuned)} on the same deals."
            yield f"The difference of {self._figure(gain, sign='+')} {verdict}."
            scores = confirmed.best.mean, confirmed.untuned.mean
            if result.measure != "rams_per_match" and all(0.02 < one < 0.98 for one in scores):
                lead = elo_of(scores[0]) - elo_of(scores[1])
                yield f"That is a lead of about {lead:+z.0f} Elo."
        yield from (f"Seed: {result.seed}", f"Logs: {result.folder}")

    def _figure(self, estimate: Estimate, sign: str = "") -> str:
        form, unit = f"{sign}.1%", ""
        if self.result.measure == "rams_per_match":
            form, unit = "+z.2f", " rams a match"
        interval = f"{estimate.low:{form}} to {estimate.high:{form}}"
        return f"{estimate.mean:{form}}{unit} (95% interval: {interval})"
