"""What one seat knows when it is asked to decide."""

from typing import Any

from avinas_cli.game.actions import BID, PLAY, SIGNALS, Phase, Signal
from avinas_cli.game.bids import length_in, permitted_suits
from avinas_cli.game.bits import best_place, bit, cards_in, mask_of, strength_of, trumps
from avinas_cli.game.cards import PACK, SUIT_NUMBER, SUITS, Card, Suit
from avinas_cli.game.dealing import is_seven
from avinas_cli.game.rules import FalseBids, Rules, Terms
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SEAT_NUMBER, SEATS, SIDE_NUMBER, SIDES, Seat, Side
from avinas_cli.game.tricks import Trick, completed_tricks, played_by, voids_of

_PAGAT = Rules.PAGAT
_FIELDS = (
    *("_terms", "_sheet", "_deal_number", "_dealer", "_seat", "_phase", "_hand", "_checked"),
    *("_bids", "_knocks", "_declarer", "_trump", "_played", "_signal", "_ns_points"),
    *("_ew_points", "_legal", "_can_stop", "_can_lead_face_down"),
)


class View:
    """Immutable data that never held anything the seat may not know.

    Cards come in pack order unless they are in the order played. docs/api.md lists every name.
    """

    __slots__ = _FIELDS
    _terms: Terms
    _sheet: Sheet
    _deal_number: int
    _dealer: int
    _seat: int
    _phase: Phase
    _hand: int
    _checked: bytes  # two for each seat; HIDDEN where this seat has not seen the card
    _bids: bytes  # in the order spoken; 0 is a pass
    _knocks: bytes
    _declarer: int  # -1 until known, as are _trump and _signal
    _trump: int
    _played: bytes  # a face-down card is HIDDEN while it is
    _signal: int
    _ns_points: int
    _ew_points: int
    _legal: int
    _can_stop: bool
    _can_lead_face_down: bool

    def __init__(self) -> None:
        raise TypeError("views are made by the referee")

    # The match

    @property
    def rules(self) -> Rules:
        return self._terms.rules

    @property
    def false_bids(self) -> FalseBids:
        return self._terms.false_bids

    @property
    def max_deals(self) -> int:
        return self._terms.max_deals

    @property
    def deal_number(self) -> int:
        return self._deal_number

    @property
    def sheet(self) -> Sheet:
        return self._sheet

    # This seat and its choices

    @property
    def phase(self) -> Phase:
        return self._phase

    @property
    def seat(self) -> Seat:
        return SEATS[self._seat]

    @property
    def side(self) -> Side:
        return SIDES[self._seat & 1]

    @property
    def hand(self) -> tuple[Card, ...]:
        return cards_in(self._hand)

    @property
    def legal_cards(self) -> tuple[Card, ...]:
        return cards_in(self._legal)

    @property
    def legal_bids(self) -> tuple[int, ...]:
        """The counts that may be bid now, true or false. A pass is always legal."""
        return tuple(range(max(self._bids, default=0) + 1, 9)) if self._phase is BID else ()

    @property
    def legal_suits(self) -> tuple[Suit, ...]:
        """The suits that this hand may bid or name; none once trumps are known."""
        if self._trump >= 0:
            return ()
        permitted = permitted_suits(self._hand, self._terms.rules is _PAGAT)
        return tuple([SUITS[suit] for suit in range(4) if permitted >> suit & 1])

    @property
    def can_stop(self) -> bool:
        return self._can_stop

    @property
    def can_lead_face_down(self) -> bool:
        return self._can_lead_face_down

    # The deal so far

    @property
    def dealer(self) -> Seat:
        return SEATS[self._dealer]

    @property
    def checked(self) -> dict[Seat, tuple[Card, ...]]:
        """The checked cards that this seat has seen, played or not, with the dealer's look."""
        return {
            SEATS[seat]: cards_in(mask_of(self._checked, 2 * seat, 2 * seat + 2))
            for seat in range(4)
        }

    @property
    def shown(self) -> dict[Seat, tuple[Card, ...]]:
        """The checked cards that everybody has seen, played or not."""
        shown = self.checked
        for seat in (SEATS[self._dealer], SEATS[self._dealer ^ 2]):
            shown[seat] = tuple([card for card in shown[seat] if is_seven(card.index)])
        return shown

    @property
    def sevens(self) -> int:
        """How many sevens were checked: 0 in a no-sevens game."""
        return sum([is_seven(card) for card in self._checked])

    @property
    def bids(self) -> dict[Seat, int | None]:
        """In the order spoken; None is a pass."""
        first = self._dealer + 1
        return {SEATS[(first + turn) & 3]: bid or None for turn, bid in enumerate(self._bids)}

    @property
    def knocks(self) -> tuple[Seat, ...]:
        return tuple([SEATS[seat] for seat in self._knocks])

    @property
    def declarer(self) -> Seat | None:
        return SEATS[self._declarer] if self._declarer >= 0 else None

    @property
    def declaring(self) -> bool:
        """Whether this seat is the declarer or the declarer's partner."""
        return self._declarer >= 0 and (self._declarer ^ self._seat) & 1 == 0

    @property
    def trump(self) -> Suit | None:
        return SUITS[self._trump] if self._trump >= 0 else None

    @property
    def tricks(self) -> tuple[Trick, ...]:
        return completed_tricks(self._played, self._declarer, self._trump)

    @property
    def table(self) -> tuple[Card | None, ...]:
        """The unfinished trick in the order played; None is a face-down lead."""
        cards = self._played[len(self._played) & ~3 :]
        return tuple([PACK[card] if card < 32 else None for card in cards])

    @property
    def leader(self) -> Seat | None:
        """Who led, or is to lead, this trick."""
        return SEATS[(self._seat - len(self._played)) & 3] if self._phase is PLAY else None

    @property
    def signal(self) -> Signal | None:
        """The signal, if the second trick was led face down."""
        return SIGNALS[self._signal] if self._signal >= 0 else None

    @property
    def winning(self) -> Seat | None:
        """Whose card is the best on the table."""
        stop = len(self._played)
        if not stop & 3:
            return None
        place = best_place(self._played, stop & ~3, stop, self._trump)
        return SEATS[(self._seat - stop + place) & 3]

    def points(self, side: Side) -> int:
        """Card points in completed tricks."""
        return self._ew_points if SIDE_NUMBER[side] else self._ns_points

    # Counting cards

    @property
    def outstanding(self) -> tuple[Card, ...]:
        """The cards in other hands, or face down on the table."""
        return cards_in(self._outstanding())

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The outstanding cards, less the checked ones that this seat has seen."""
        return cards_in(self._outstanding() & ~mask_of(self._checked, 0, 8))

    def could_hold(self, seat: Seat) -> tuple[Card, ...]:
        """The cards not ruled out for `seat` by this hand, the checked cards and its own voids."""
        number = SEAT_NUMBER[seat]
        if number == self._seat:
            return self.hand
        theirs = mask_of(self._checked, 2 * number, 2 * number + 2)
        possible = self._outstanding() & (theirs | ~mask_of(self._checked, 0, 8))
        return cards_in(possible & ~voids_of(number, self._played, self._declarer, self._trump))

    def length(self, suit: Suit) -> int:
        """How many trumps the hand would hold now if `suit` were trumps."""
        return length_in(self._hand, SUIT_NUMBER[suit])

    def is_trump(self, card: Card) -> bool:
        """Until trumps are named, only queens and jacks are."""
        mask = trumps(self._trump) if self._trump >= 0 else trumps(0) & trumps(1)
        return mask & bit(card.index) != 0

    def suit_of(self, card: Card) -> Suit:
        """The suit that the card follows: the trump suit for every trump."""
        return SUITS[self._trump] if self._trump >= 0 and self.is_trump(card) else card.suit

    def strength(self, card: Card) -> int:
        """Rank in play: 1 (seven) to 6 (ace) in a plain suit, and 7 to 20 in trumps."""
        if self._trump < 0:
            raise ValueError("cards have no strength until trumps are named")
        return strength_of(card.index, self._trump)

    def would_win(self, card: Card) -> bool:
        """Whether the card would be the best on the table so far."""
        stop = len(self._played)
        if not stop & 3:
            return True
        played = self._played + bytes([card.index])
        return best_place(played, stop & ~3, stop + 1, self._trump) == stop & 3

    def _outstanding(self) -> int:
        return ~(self._hand | mask_of(self._played, 0, len(self._played))) & 0xFFFFFFFF

    def _dealt(self, seat: int) -> int:
        """The cards that `seat` is known to have been dealt."""
        known = self._hand if seat == self._seat else mask_of(self._checked, 2 * seat, 2 * seat + 2)
        return known | played_by(seat, self._played, self._declarer, self._trump)

    # Views are values

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return restore_view, (tuple([getattr(self, name) for name in _FIELDS]),)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash((self._seat, self._hand, len(self._played)))

    def __repr__(self) -> str:
        return f"<View {self.seat} to {self._phase}, holding {' '.join(map(str, self.hand))}>"


def restore_view(fields: tuple[Any, ...]) -> View:
    """A view from its fields, in the order of `_FIELDS`."""
    view = View.__new__(View)
    view._terms, view._sheet, view._deal_number, view._dealer, view._seat = fields[:5]
    view._phase, view._hand, view._checked, view._bids, view._knocks = fields[5:10]
    view._declarer, view._trump, view._played, view._signal, view._ns_points = fields[10:15]
    view._ew_points, view._legal, view._can_stop, view._can_lead_face_down = fields[15:]
    return view
