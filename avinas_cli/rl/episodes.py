"""What an episode is: its terms, its seed and its reward."""

from enum import StrEnum
from typing import Any

from avinas_cli.game.match import Ending, Reason
from avinas_cli.game.rules import DEFAULT_TERMS, PlayedFor, Terms, read_terms, read_word
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SIDES, Side
from avinas_cli.game.seeds import read_seed
from avinas_cli.logs.summary import forfeit_fine
from avinas_cli.solver.equity import match_equity

_SIGN_AND_LOSERS = {Side.NS: (1.0, Side.EW), Side.EW: (-1.0, Side.NS)}


class Length(StrEnum):
    DEAL = "deal"
    MATCH = "match"


class Reward(StrEnum):
    RESULT = "result"
    EQUITY = "equity"


class Episodes:
    """Each has the seed `SEED/NUMBER`, so `Game` can play it again."""

    def __init__(
        self, episode: str, reward: str, sheet: Sheet | None, terms: dict[str, Any]
    ) -> None:
        if unknown := sorted(terms.keys() - Terms._fields):
            known = ", ".join(Terms._fields)
            raise TypeError(f"there is no argument {unknown[0]!r}; the game's terms are {known}")
        self.is_deal = read_word("episode", episode, Length) is Length.DEAL
        self.is_by_equity = read_word("reward", reward, Reward) is Reward.EQUITY
        if self.is_by_equity and not self.is_deal:
            raise ValueError("equity is the reward for a deal; a whole match has its result")
        self._usual_sheet = sheet or Sheet()
        self.start_from(None)
        self.terms = read_terms(*DEFAULT_TERMS._replace(**terms))
        if self.is_deal:
            self.terms = self.terms._replace(max_deals=1)
        self.reseed(read_seed(None))

    def reseed(self, seed: str | int | None) -> None:
        """With None, the episodes go on from the last."""
        if seed is not None:
            self._seed, self._count = read_seed(seed), 0

    def start_from(self, options: dict[str, Any] | None) -> None:
        """A `sheet` among the options of a `reset` holds until the next."""
        self.sheet = _read_sheet((options or {}).get("sheet") or self._usual_sheet)
        self.starts_level = self.sheet == Sheet()

    def next_seed(self) -> str:
        self._count += 1
        return f"{self._seed}/{self._count}"

    def reward(self, ending: Ending, sheet: Sheet, deals: int) -> float:
        """NS's. EW's is its negative."""
        if self.is_deal and not ending.offender:
            return self._worth(sheet) - self._worth(self.sheet)
        if ending.winner is None:
            return 0.0
        sign, losers = _SIGN_AND_LOSERS[ending.winner]
        if self.is_by_equity and self.terms.played_for is PlayedFor.MATCHES:
            return sign - self._worth(self.sheet)
        if self.is_deal:  # in rams, the sheet can be lost as well as the deal
            at_stake = (
                abs(self._worth(self.sheet)) + self.terms.match_stake if self.is_by_equity else 0
            )
            return sign * (forfeit_fine(deals_left=0) + at_stake)
        if self.terms.played_for is PlayedFor.MATCHES:
            return sign
        rams = 0 if ending.reason is Reason.CATS else sheet.rams(losers)
        fine = forfeit_fine(self.terms.max_deals - deals) if ending.offender else 0
        return sign * (rams + self.terms.match_stake + fine)

    def _worth(self, sheet: Sheet) -> float:
        """To NS. By equity, it is the reward that a whole match would be expected to give."""
        if not self.is_by_equity:
            ns, ew = (sheet.pips(side) + sheet.rams(side) for side in SIDES)
            return float(ew - ns)
        chance, rams = match_equity(sheet, Side.NS)
        if self.terms.played_for is PlayedFor.MATCHES:
            return 2 * chance - 1
        return rams + (2 * chance - 1) * self.terms.match_stake


def _read_sheet(sheet: Sheet) -> Sheet:
    if not isinstance(sheet, Sheet):
        raise TypeError('give the sheet as in Sheet().with_pips("NS", 10)')
    if sheet.is_final:
        raise ValueError("with 12 pips on the sheet, the match is over")
    return sheet
