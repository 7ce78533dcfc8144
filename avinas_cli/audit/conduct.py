"""Counts how each entrant has bid, and says what its lies have in common."""

from dataclasses import asdict, dataclass, field
from typing import Any

from avinas_cli.audit.findings import Finding, Kind, Slip

LEAST_LIES = 5  # fewer often share a slip or a motive by chance
_SHARE_BID_TO_LOSE = 0.8


@dataclass
class Conduct:
    matches: int = 0
    bids: int = 0
    false_bids: int = 0
    understated_bids: int = 0
    unproven_bids: int = 0
    offences: int = 0  # of the false bids, as are the next two
    bids_to_lose: int = 0
    slips: dict[Slip, int] = field(default_factory=dict)  # how many each would explain

    def add(self, finding: Finding) -> None:
        self.understated_bids += finding.kind is Kind.UNDERSTATED_BID
        self.unproven_bids += finding.kind is Kind.UNPROVEN_BID
        if evidence := finding.evidence:
            self.false_bids += 1
            self.offences += evidence.is_offence
            self.bids_to_lose += bool(evidence.bid_to_lose)
            for slip in evidence.slips or ():
                self.slips[slip] = self.slips.get(slip, 0) + 1

    @property
    def slip(self) -> Slip | None:
        """The one slip that explains all of its false bids, if there is one."""
        # Whatever naming another suit explains, counting the longest suit does too.
        slips = sorted(Slip, key=lambda slip: slip is not Slip.OTHER_SUIT)
        return next((slip for slip in slips if self.slips.get(slip) == self.false_bids), None)

    @property
    def pattern(self) -> str | None:
        """What its false bids look like as a whole; None if they are too few to tell."""
        if self.false_bids < LEAST_LIES:
            return None
        if self.bids_to_lose >= _SHARE_BID_TO_LOSE * self.false_bids:
            return "bids-to-lose"
        return "miscounts" if self.slip else "overbids"

    def row(self) -> dict[str, Any]:
        """The rate is of the bids that could be judged, and is None if it bid but none could."""
        judged = self.bids - self.unproven_bids
        rate = round(self.false_bids / max(judged, 1), 6) if judged or not self.bids else None
        return {**asdict(self), "false_bid_rate": rate, "slip": self.slip, "pattern": self.pattern}
