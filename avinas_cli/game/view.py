"""What one seat knows."""

from typing import Any

from avinas_cli.game.actions import BID, OVER, PLAY, SIGNALS, Phase, Signal
from avinas_cli.game.bids import length_in, permitted_suits
from avinas_cli.game.bits import best_place, bit, cards_in, mask_of, strength_of, trumps
from avinas_cli.game.cards import PACK, SUIT_NUMBER, SUITS, Card, Suit
from avinas_cli.game.dealing import is_seven
from avinas_cli.game.positions.describing import public_position, row_text, whose_turn
from avinas_cli.game.rules import FalseBids, PlayedFor, Rules
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SEAT_NUMBER, SEATS, SIDE_NUMBER, SIDES, Seat, Side
from avinas_cli.game.tricks import Trick, completed_tricks, voids_of
from avinas_cli.game.view_fields import ViewFields

_BIDS = tuple(range(1, 9))
_PAGAT = Rules.PAGAT


class View(ViewFields):
    """What one seat knows. It cannot be changed, and it holds no hidden card.

    Cards come as tuples, in pack order unless they are in the order played.
    """

    __slots__ = ()

    def __init__(self) -> None:
        raise TypeError("views are made by a game; see Game.from_hands")

    @property
    def rules(self) -> Rules:
        """The rule set."""
        return self._terms.rules

    @property
    def false_bids(self) -> FalseBids:
        """What a false bid costs."""
        return self._terms.false_bids

    @property
    def max_deals(self) -> int:
        """The match's deal limit."""
        return self._terms.max_deals

    @property
    def played_for(self) -> PlayedFor:
        """Whether the league counts matches won, or rams."""
        return self._terms.played_for

    @property
    def match_stake(self) -> int:
        """The rams that the losers of the match pay, besides those that they hold."""
        return self._terms.match_stake

    @property
    def deal_number(self) -> int:
        """This deal, counting from 1."""
        return self._deal_number

    @property
    def sheet(self) -> Sheet:
        """The score before this deal or, once it is over, after it."""
        return self._sheet

    @property
    def phase(self) -> Phase:
        """What is to be decided."""
        return self._phase

    @property
    def turn(self) -> Seat | None:
        """The seat that must decide; None once the deal is over."""
        return None if self._phase is OVER else SEATS[self._turn]

    @property
    def seat(self) -> Seat:
        """Whose view this is."""
        return SEATS[self._seat]

    @property
    def side(self) -> Side:
        """This seat's side."""
        return SIDES[self._seat & 1]

    @property
    def hand(self) -> tuple[Card, ...]:
        """The cards that this seat still holds."""
        return cards_in(self._hand)

    @property
    def legal_cards(self) -> tuple[Card, ...]:
        """The cards that this seat may play; none unless it is to play now."""
        return cards_in(self._legal)

    @property
    def legal_bids(self) -> tuple[int, ...]:
        """The counts that may be bid now, true or false. A pass is always legal."""
        is_asked = self._phase is BID and self._turn == self._seat
        high_bid = 0
        for bid in self._bids:
            high_bid = max(high_bid, bid)
        return _BIDS[high_bid:] if is_asked else ()

    @property
    def legal_suits(self) -> tuple[Suit, ...]:
        """The suits that this hand may bid or name; none once trumps are known."""
        if self._trump >= 0:
            return ()
        permitted = permitted_suits(self._hand, self._terms.rules is _PAGAT)
        return tuple([SUITS[suit] for suit in range(4) if permitted >> suit & 1])

    @property
    def can_stop(self) -> bool:
        """Whether `STOP` is legal now."""
        return self._can_stop

    @property
    def can_lead_face_down(self) -> bool:
        """Whether a `FaceDown` lead is legal now."""
        return self._can_lead_face_down

    @property
    def dealer(self) -> Seat:
        """Who dealt."""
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
        """The bids in the order spoken, where None is a pass."""
        first = self._dealer + 1
        return {SEATS[(first + turn) & 3]: bid or None for turn, bid in enumerate(self._bids)}

    @property
    def knocks(self) -> tuple[Seat, ...]:
        """The seats that knocked, in order."""
        return tuple([SEATS[seat] for seat in self._knocks])

    @property
    def declarer(self) -> Seat | None:
        """The seat that declares; None until it is known."""
        return SEATS[self._declarer] if self._declarer >= 0 else None

    @property
    def declaring(self) -> bool:
        """Whether this seat is the declarer or the declarer's partner."""
        return self._declarer >= 0 and (self._declarer ^ self._seat) & 1 == 0

    @property
    def trump(self) -> Suit | None:
        """The trump suit; None until it is known."""
        return SUITS[self._trump] if self._trump >= 0 else None

    @property
    def tricks(self) -> tuple[Trick, ...]:
        """The completed tricks."""
        return completed_tricks(self._played, self._declarer, self._trump)

    @property
    def table(self) -> tuple[Card | None, ...]:
        """The unfinished trick in the order played; None is a face-down lead."""
        cards = self._played[len(self._played) & ~3 :]
        return tuple([PACK[card] if card < 32 else None for card in cards])

    @property
    def leader(self) -> Seat | None:
        """Who led, or is to lead, this trick."""
        under_way = self._phase is PLAY or len(self._played) & 3
        return SEATS[(self._turn - len(self._played)) & 3] if under_way else None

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
        return SEATS[(self._turn - stop + place) & 3]

    @property
    def stopped_by(self) -> Seat | None:
        """Who ended the deal with a stop."""
        short = self._phase is OVER and self._trump >= 0 and len(self._played) < 32
        return SEATS[self._turn] if short and not self._knocks else None

    def points(self, side: Side) -> int:
        """Card points in completed tricks."""
        return self._ew_points if SIDE_NUMBER[side] else self._ns_points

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
        """Whether a card is a trump. Until trumps are named, only queens and jacks are."""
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

    def to_dict(self) -> dict[str, Any]:
        """The view as a program gets it in the bot protocol."""
        from avinas_cli.game.encoding.view_data import view_dict  # which needs this class

        return view_dict(self)

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return restore_view, (self._values(),)

    def __repr__(self) -> str:
        hand = f"{self.seat} holds {row_text(self.hand)}"
        return f"<View {hand}; {whose_turn(self)}; {public_position(self)}>"


def restore_view(values: tuple[Any, ...]) -> View:
    view = View.__new__(View)
    view._fill(values)
    return view
