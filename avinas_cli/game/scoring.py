"""The score sheet, and what a deal adds to it."""

import operator

from avinas_cli.game.seats import SIDE_NUMBER, SIDES, Side


def declarers_win(points: int, knocked: bool, all_tricks: bool) -> bool:
    return all_tricks if knocked else points >= 61


def pips_for(losers_points: int, declarers_lost: bool) -> int:
    pips = 1 if losers_points >= 31 else 2 if losers_points else 3
    return 2 * pips if declarers_lost else pips


def rams_for(sevens: int, knocks: int, declarers_lost: bool) -> int:
    return (2 * sevens if declarers_lost else sevens) << knocks


class Sheet:
    """The score sheet: the pips and rams that stand against each side. It cannot be changed."""

    __slots__ = ("_ew_pips", "_ns_pips", "_ram_balance")

    def __init__(self) -> None:
        self._ns_pips = 0
        self._ew_pips = 0
        self._ram_balance = 0  # NS's rams less EW's, since rams cancel

    def pips(self, side: Side) -> int:
        """The pips against a side. Twelve end the match."""
        return self._ew_pips if SIDE_NUMBER[side] else self._ns_pips

    def rams(self, side: Side) -> int:
        """The rams against a side. Only one side has any."""
        return max(-self._ram_balance if SIDE_NUMBER[side] else self._ram_balance, 0)

    def with_pips(self, side: Side, pips: int) -> "Sheet":
        """A new sheet, with that many more pips against `side`."""
        return self._add(SIDE_NUMBER[side], _count("pips", pips), False)

    def with_rams(self, side: Side, rams: int) -> "Sheet":
        """A new sheet, with that many rams against `side`. They cancel the other's first."""
        return self._add(SIDE_NUMBER[side], _count("rams", rams), True)

    def after_deal(
        self,
        declarers: Side,
        points: int,
        *,
        sevens: int = 0,
        knocks: int = 0,
        all_tricks: bool | None = None,
        defenders_points: int | None = None,
    ) -> "Sheet":
        """The sheet after a deal in which the declarers take `points`.

        A knocked deal turns on `all_tricks`, which by default goes with 120 points. The defenders
        have the other points, unless the deal was stopped and you give theirs.
        """
        theirs = 120 - points if defenders_points is None else defenders_points
        if min(points, theirs) < 0 or points + theirs > 120:
            raise ValueError("the two sides' points must be 0 or more, and 120 at most in all")
        if not 0 <= sevens <= 4 or not 0 <= knocks <= (2 if sevens else 0):
            raise ValueError("sevens is 0 to 4, and knocks 0 to 2, which needs a sevens game")
        swept = points == 120 if all_tricks is None else all_tricks
        lost = not declarers_win(points, knocks > 0, swept)
        losers = SIDE_NUMBER[declarers] if lost else 1 - SIDE_NUMBER[declarers]
        if sevens:
            return self._add(losers, rams_for(sevens, knocks, lost), True)
        return self._add(losers, pips_for(points if lost else theirs, lost), False)

    @property
    def is_final(self) -> bool:
        """Whether a side has 12 pips, which ends the match."""
        return max(self._ns_pips, self._ew_pips) >= 12

    @property
    def leader(self) -> Side | None:
        """The side that wins if the match ends on this sheet; None for a draw."""
        return self._verdict()[0]

    def _verdict(self) -> tuple[Side | None, str]:
        if self.is_final and not (self._ns_pips and self._ew_pips):
            return SIDES[self._ns_pips > 0], "cats"
        if self._ram_balance:
            return SIDES[self._ram_balance > 0], "rams"
        if self._ns_pips == self._ew_pips:
            return None, "pips"
        return SIDES[self._ns_pips > self._ew_pips], "pips"

    def _add(self, side: int, penalty: int, in_rams: bool) -> "Sheet":
        sheet = restore_sheet(self._ns_pips, self._ew_pips, self._ram_balance)
        if in_rams:
            sheet._ram_balance += -penalty if side else penalty
        elif side:
            sheet._ew_pips += penalty
        else:
            sheet._ns_pips += penalty
        return sheet

    def __reduce__(self) -> tuple[object, tuple[int, int, int]]:
        return restore_sheet, (self._ns_pips, self._ew_pips, self._ram_balance)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sheet) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash((self._ns_pips, self._ew_pips, self._ram_balance))

    def __repr__(self) -> str:
        sides = [f"{side} {self.pips(side)} pips {self.rams(side)} rams" for side in SIDES]
        return f"<Sheet {', '.join(sides)}>"


def _count(what: str, number: int) -> int:
    if not 0 <= operator.index(number) <= 1_000_000:
        raise ValueError(f"{what} are added to a sheet: give 0 or more, up to a million")
    return number


def restore_sheet(ns_pips: int, ew_pips: int, ram_balance: int) -> Sheet:
    sheet = Sheet.__new__(Sheet)
    sheet._ns_pips = ns_pips
    sheet._ew_pips = ew_pips
    sheet._ram_balance = ram_balance
    return sheet
