"""What a view is made of, in the engine's numbers."""

from typing import Any

from avinas_cli.game.actions import Phase
from avinas_cli.game.bits import mask_of
from avinas_cli.game.rules import Terms
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.tricks import played_by

_ALL = 0xFFFFFFFF  # as a literal, Cython would make it a Python int
# Pickles hold them in this order.
FIELDS = (
    *("_terms", "_sheet", "_deal_number", "_dealer", "_seat", "_phase", "_hand", "_checked"),
    *("_bids", "_knocks", "_declarer", "_trump", "_played", "_signal", "_ns_points"),
    *("_ew_points", "_legal", "_can_stop", "_can_lead_face_down", "_turn"),
)


class ViewFields:
    __slots__ = FIELDS
    _terms: Terms
    _sheet: Sheet
    _deal_number: int
    _dealer: int
    _seat: int
    _turn: int  # once the deal is over, the last seat to have acted
    _phase: Phase
    _hand: int
    _checked: bytes  # two for each seat; HIDDEN where this seat has not seen the card
    _bids: bytes  # in the order spoken; 0 is a pass
    _knocks: bytes
    _declarer: int  # -1 until known, as are _trump and _signal
    _trump: int
    _played: bytes  # another seat's face-down card is HIDDEN while it is
    _signal: int
    _ns_points: int
    _ew_points: int
    _legal: int
    _can_stop: bool
    _can_lead_face_down: bool

    def _outstanding(self) -> int:
        return _ALL & ~(self._hand | mask_of(self._played, 0, len(self._played)))

    def _dealt(self, seat: int) -> int:
        """The cards that `seat` is known to have been dealt."""
        known = self._hand if seat == self._seat else mask_of(self._checked, 2 * seat, 2 * seat + 2)
        return known | played_by(seat, self._played, self._declarer, self._trump)

    def _values(self) -> tuple[object, ...]:
        return tuple([getattr(self, name) for name in FIELDS])

    def _fill(self, values: tuple[Any, ...]) -> None:
        self._terms, self._sheet, self._deal_number, self._dealer, self._seat = values[:5]
        self._phase, self._hand, self._checked, self._bids, self._knocks = values[5:10]
        self._declarer, self._trump, self._played, self._signal, self._ns_points = values[10:15]
        self._ew_points, self._legal, self._can_stop, self._can_lead_face_down = values[15:19]
        self._turn = values[19]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ViewFields) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash((self._seat, self._hand, len(self._played)))
