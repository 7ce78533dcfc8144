"""What an episode is: its terms, its seed and its reward."""

from enum import StrEnum

from avinas_cli.game.match import Ending, Reason
from avinas_cli.game.rules import DEFAULT_TERMS, PlayedFor, Terms, read_terms, read_word
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import Side
from avinas_cli.game.seeds import read_seed
from avinas_cli.logs.summary import forfeit_fine

_DEAL_FORFEIT = 12  # more than any deal with bids can cost


class Length(StrEnum):
    DEAL = "deal"
    MATCH = "match"


class Episodes:
    """Each has the seed `SEED/NUMBER`, so `Game` can play it again."""

    def __init__(
        self,
        episode: str,
        rules: str = DEFAULT_TERMS.rules,
        false_bids: str = DEFAULT_TERMS.false_bids,
        max_deals: int = DEFAULT_TERMS.max_deals,
        played_for: str = DEFAULT_TERMS.played_for,
        match_stake: int = DEFAULT_TERMS.match_stake,
    ) -> None:
        self.is_deal = read_word("episode", episode, Length) is Length.DEAL
        deals = 1 if self.is_deal else max_deals
        self.terms: Terms = read_terms(rules, false_bids, deals, played_for, match_stake)
        self.reseed(read_seed(None))

    def reseed(self, seed: str | int | None) -> None:
        """With None, the episodes go on from the last."""
        if seed is not None:
            self._seed, self._count = read_seed(seed), 0

    def next_seed(self) -> str:
        self._count += 1
        return f"{self._seed}/{self._count}"

    def reward(self, ending: Ending, sheet: Sheet, deals: int) -> float:
        """NS's. EW's is its negative."""
        sign = 0 if ending.winner is None else 1 if ending.winner is Side.NS else -1
        if self.is_deal:
            penalty = sum(sheet.pips(side) + sheet.rams(side) for side in (Side.NS, Side.EW))
            return float(sign * (_DEAL_FORFEIT if ending.offender else penalty))
        if self.terms.played_for is PlayedFor.MATCHES or not ending.winner:
            return float(sign)
        rams = 0 if ending.reason is Reason.CATS else sheet.rams(ending.winner.other)
        fine = forfeit_fine(self.terms.max_deals - deals) if ending.offender else 0
        return float(sign * (rams + self.terms.match_stake + fine))
