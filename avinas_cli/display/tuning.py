"""What `avinas tune` found."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from avinas_cli.authoring.tuning import CandidateRow, TuningResult
from avinas_cli.display.printout import Block, Grid, Printout, Rows
from avinas_cli.display.tables import Column
from avinas_cli.stats.intervals import Estimate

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
        return Rows(keys, self.result.candidates)

    def blocks(self) -> Iterable[Block]:
        return [Grid(self.result.candidates, _COLUMNS), "", *self.remarks()]

    def remarks(self) -> Iterator[str]:
        result, confirmed = self.result, self.result.confirmation
        yield f"Best: {result.best}"
        yield (
            f"In {confirmed.matches:,} fresh matches against {result.against}, it scored"
            f" {self._figure(confirmed.best)}."
        )
        if confirmed.untuned and (gain := confirmed.gain):
            is_clear = gain.low > 0 or gain.high < 0
            verdict = "is too large to be luck" if is_clear else "could be luck"
            yield f"Untuned, the bot scored {self._figure(confirmed.untuned)} on the same deals."
            yield f"The difference of {self._figure(gain, sign='+')} {verdict}."
        yield from (f"Seed: {result.seed}", f"Logs: {result.folder}")

    def _figure(self, estimate: Estimate, sign: str = "") -> str:
        form, unit = f"{sign}.1%", ""
        if self.result.measure != "score":
            form, unit = "+z.2f", " rams a match"
        interval = f"{estimate.low:{form}} to {estimate.high:{form}}"
        return f"{estimate.mean:{form}}{unit} (95% interval: {interval})"
