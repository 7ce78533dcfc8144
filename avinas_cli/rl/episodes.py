"""What an episode is: its terms, its seed and its reward."""

from enum import StrEnum
from typing import Any

from avinas_cli.game.match import Ending, Reason
from avinas_cli.game.rules import DEFAULT_TERMS, PlayedFor, Terms, read_terms, read_word
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import Side
from avinas_cli.game.seeds import read_seed
from avinas_cli.logs.summary import forfeit_fine

_SIGN_AND_LOSERS = {Side.NS: (1.0, Side.EW), Side.EW: (-1.0, Side.NS)}


class Length(StrEnum):
    DEAL = "deal"
    MATCH = "match"


class Episodes:
    """Each has the seed `SEED/NUMBER`, so `Game` can play it again."""

    def __init__(self, episode: str, terms: dict[str, Any]) -> None:
        if unknown := sorted(terms.keys() - Terms._fields):
            known = ", ".join(Terms._fields)
            raise TypeError(f"there is no argument {unknown[0]!r}; the game's terms are {known}")
        self.is_deal = read_word("episode", episode, Length) is Length.DEAL
        self.terms = read_terms(*DEFAULT_TERMS._replace(**terms))
        if self.is_deal:
            self.terms = self.terms._replace(max_deals=1)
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
        if ending.winner is None:
            return 0.0
        sign, losers = _SIGN_AND_LOSERS[ending.winner]
        if self.is_deal:
            penalty = sheet.pips(losers) + sheet.rams(losers)
            return sign * (forfeit_fine(deals_left=0) if ending.offender else penalty)
        if self.terms.played_for is PlayedFor.MATCHES:
            return sign
        rams = 0 if ending.reason is Reason.CATS else sheet.rams(losers)
        fine = forfeit_fine(self.terms.max_deals - deals) if ending.offender else 0
        return sign * (rams + self.terms.match_stake + fine)
