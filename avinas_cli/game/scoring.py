"""The score sheet, and what a deal adds to it."""

from avinas_cli.game.seats import SIDE_NUMBER, SIDES, Side


def pips_for(losers_points: int, declarers_lost: bool) -> int:
    pips = 1 if losers_points >= 31 else 2 if losers_points else 3
    return 2 * pips if declarers_lost else pips


def rams_for(sevens: int, knocks: int, declarers_lost: bool) -> int:
    return (2 * sevens if declarers_lost else sevens) << knocks


class Sheet:
    """What stands against each side. Immutable: `with_pips` and `with_rams` give new sheets."""

    __slots__ = ("_ew_pips", "_ns_pips", "_ram_balance")

    def __init__(self) -> None:
        self._ns_pips = 0
        self._ew_pips = 0
        self._ram_balance = 0  # NS's rams less EW's, since rams cancel

    def pips(self, side: Side) -> int:
        return self._ew_pips if SIDE_NUMBER[side] else self._ns_pips

    def rams(self, side: Side) -> int:
        return max(-self._ram_balance if SIDE_NUMBER[side] else self._ram_balance, 0)

    def with_pips(self, side: Side, pips: int) -> "Sheet":
        return self._add(SIDE_NUMBER[side], pips, False)

    def with_rams(self, side: Side, rams: int) -> "Sheet":
        return self._add(SIDE_NUMBER[side], rams, True)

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


def restore_sheet(ns_pips: int, ew_pips: int, ram_balance: int) -> Sheet:
    sheet = Sheet.__new__(Sheet)
    sheet._ns_pips = ns_pips
    sheet._ew_pips = ew_pips
    sheet._ram_balance = ram_balance
    return sheet
