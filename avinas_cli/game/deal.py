"""One deal as a state machine: whose turn, the legal actions, apply one."""

from avinas_cli.game.actions import (
    BID,
    KNOCK,
    OVER,
    PLAY,
    STOP_ACTION,
    TRUMP,
    IllegalMove,
    Phase,
    describe_action,
)
from avinas_cli.game.bids import held_count, is_answerable, permitted_suits
from avinas_cli.game.bits import (
    as_bytes,
    best_place,
    bit,
    lowest,
    mask_of,
    playable,
    points_of,
    trumps,
)
from avinas_cli.game.dealing import HIDDEN, checked_cards, dealer_of, is_seven
from avinas_cli.game.rules import Rules, Terms
from avinas_cli.game.scoring import Sheet, declarers_win, pips_for, rams_for
from avinas_cli.game.view import View

_BYTE = tuple([bytes([value]) for value in range(33)])
_PAGAT = Rules.PAGAT
_STOP = STOP_ACTION


class Deal:
    """One deal, as a state machine.

    Seats, suits and cards are numbers, and -1 means none yet. See `actions` for actions.
    """

    def __init__(
        self, terms: Terms, sheet: Sheet, number: int, cards: bytes, dealer: int = -1
    ) -> None:
        self.terms = terms
        self.pagat = terms.rules is _PAGAT
        self.sheet = sheet
        self.number = number
        self.dealer = dealer if dealer >= 0 else dealer_of(number)
        self.cards = cards
        self.hands = [0, 0, 0, 0]
        self._checked = [b"", b"", b"", b""]  # each is worked out when it is first wanted
        for seat in range(4):
            self.hands[seat] = mask_of(cards, 8 * seat, 8 * seat + 8)
        self.bids = self.knocks = b""
        self._played = [0] * 32
        self.count_played = 0
        self.declarer = self.trump = self.signal = self.stopped_by = -1
        self.high_bid = self.sevens = self.legal = 0
        self.can_stop = self.can_lead_face_down = self.defenders_won_a_trick = False
        self.points = [0, 0]

        for place in range(8):
            seat = (self.dealer + 1 + place) & 3
            card = cards[8 * seat + 4 * (place >> 2) + 3]
            if is_seven(card):
                self.sevens += 1
                self.declarer = seat
                self.trump = card >> 3
        self.phase: Phase = KNOCK if self.sevens else BID
        self.turn = self.declarer if self.sevens else (self.dealer + 1) & 3

    @property
    def played(self) -> bytes:
        return self.cards_played()

    def cards_played(self) -> bytes:
        return as_bytes(self._played[: self.count_played])

    def checked(self, seat: int) -> bytes:
        """Returns the checked cards, as far as that seat knows them."""
        if not self._checked[seat]:
            self._checked[seat] = checked_cards(self.cards, self.dealer, seat)
        return self._checked[seat]

    def legal_actions(self) -> list[int]:
        if self.phase is PLAY:
            cards = [card for card in range(32) if self.legal & bit(card)]
            if self.can_lead_face_down:
                cards += [32 * signal + card for signal in (1, 2, 3) for card in cards]
            return [*cards, _STOP] if self.can_stop else cards
        if self.phase is BID:
            return [0, *range(self.high_bid + 1, 9)]
        if self.phase is TRUMP:
            permitted = permitted_suits(self.hands[self.turn], self.pagat)
            return [suit for suit in range(4) if permitted >> suit & 1]
        return [0, 1] if self.phase is KNOCK else []

    def forced_action(self) -> int:
        """The only legal action, or -1 if there is a choice."""
        if self.phase is PLAY:
            if self.legal & (self.legal - 1) or self.can_stop or self.can_lead_face_down:
                return -1
            return lowest(self.legal)
        if self.phase is KNOCK or (self.phase is BID and self.high_bid < 8):
            return -1
        actions = self.legal_actions()
        return actions[0] if len(actions) == 1 else -1

    def act(self, action: int) -> None:
        """Apply the action of the seat whose turn it is; an illegal one changes nothing."""
        if self.phase is PLAY and action == _STOP:
            self._stop()
        elif self.phase is PLAY:
            self._play(action)
        elif self.phase is KNOCK:
            self._knock(action)
        elif self.phase is BID:
            self._bid(action)
        elif self.phase is TRUMP:
            self._name_trump(action)
        else:
            raise IllegalMove("an action", "the deal is over")

    def view(self) -> View:
        """What the seat whose turn it is knows."""
        view = View.__new__(View)
        view._terms = self.terms
        view._sheet = self.sheet
        view._deal_number = self.number
        view._dealer = self.dealer
        view._seat = view._turn = self.turn
        view._phase = self.phase
        view._hand = self.hands[self.turn]
        view._checked = self.checked(self.turn)
        view._bids = self.bids
        view._knocks = self.knocks
        view._declarer = self.declarer
        view._trump = self.trump
        view._played = self.visible_cards()
        view._signal = self.signal
        view._ns_points = self.points[0]
        view._ew_points = self.points[1]
        view._legal = self.legal
        view._can_stop = self.can_stop
        view._can_lead_face_down = self.can_lead_face_down
        return view

    def view_for(self, seat: int, sheet: Sheet) -> View:
        """Returns what a seat knows. Once the deal is over, `sheet` has its score."""
        view = self.view()
        view._sheet = sheet
        if seat != self.turn:
            view._seat = seat
            view._hand = self.hands[seat]
            view._checked = self.checked(seat)
            view._legal = 0
            view._can_stop = view._can_lead_face_down = False
            if self.signal >= 0 and self.dealt(seat) & bit(self._played[4]):
                view._played = self.cards_played()
        return view

    def copy(self) -> "Deal":
        twin = Deal.__new__(Deal)
        twin.terms, twin.pagat, twin.sheet = self.terms, self.pagat, self.sheet
        twin.number, twin.dealer, twin.sevens = self.number, self.dealer, self.sevens
        twin.cards, twin._checked = self.cards, self._checked
        twin.phase, twin.turn, twin.legal = self.phase, self.turn, self.legal
        twin.bids, twin.high_bid, twin.knocks = self.bids, self.high_bid, self.knocks
        twin.declarer, twin.trump, twin.signal = self.declarer, self.trump, self.signal
        twin.can_stop, twin.can_lead_face_down = self.can_stop, self.can_lead_face_down
        twin.stopped_by, twin.defenders_won_a_trick = self.stopped_by, self.defenders_won_a_trick
        twin.hands = [self.hands[0], self.hands[1], self.hands[2], self.hands[3]]
        twin.points = [self.points[0], self.points[1]]
        twin._played, twin.count_played = [0] * 32, self.count_played
        for place in range(self.count_played):
            twin._played[place] = self._played[place]
        return twin

    def visible_cards(self) -> bytes:
        """The cards played, with a face-down lead hidden until its trick is complete."""
        played = self.cards_played()
        if self.signal >= 0 and self.count_played < 8:
            return played[:4] + _BYTE[HIDDEN] + played[5:]
        return played

    def dealt(self, seat: int) -> int:
        return mask_of(self.cards, 8 * seat, 8 * seat + 8)

    def bidder(self, turn: int) -> int:
        return (self.dealer + 1 + turn) & 3

    def named_by(self, seat: int) -> int:
        return self.trump if seat == self.declarer else -1

    def held(self, seat: int) -> int:
        return held_count(self.dealt(seat), self.named_by(seat), self.pagat)

    def false_bidder(self) -> int:
        """The first seat whose false bid this rule set punishes, or -1."""
        for turn in range(len(self.bids)):
            seat = self.bidder(turn)
            answerable = is_answerable(seat, self.declarer, self.pagat)
            if answerable and self.bids[turn] > self.held(seat):
                return seat
        return -1

    def losers(self) -> int:
        """The side that lost a deal that was played out."""
        declarers = self.declarer & 1
        swept = not self.defenders_won_a_trick
        won = declarers_win(self.points[declarers], len(self.knocks) > 0, swept)
        return 1 - declarers if won else declarers

    def penalty(self) -> int:
        """What the losers take: rams in a sevens game, otherwise pips."""
        losers = self.losers()
        if self.sevens:
            return rams_for(self.sevens, len(self.knocks), losers == self.declarer & 1)
        return pips_for(self.points[losers], losers == self.declarer & 1)

    def _refuse(self, action: int, why: str) -> None:
        raise IllegalMove(describe_action(self.phase, action), why)

    def _knock(self, action: int) -> None:
        # From the declarer: 0 and 2 are asked until one knocks; only then 1 and 3.
        place = (self.turn - self.declarer) & 3
        if action:
            self.knocks += _BYTE[self.turn]
        if action and not place & 1:
            self.turn = (self.declarer + 1) & 3
        elif not action and place < 2:
            self.turn ^= 2
        else:
            self._give_turn(self.declarer)

    def _bid(self, action: int) -> None:
        if action and not self.high_bid < action <= 8:
            self._refuse(action, f"a bid must be above {self.high_bid} and at most 8")
        self.bids += _BYTE[action]
        self.high_bid = max(self.high_bid, action)
        if len(self.bids) < 4:
            self.turn = (self.turn + 1) & 3
        elif self.high_bid:
            self.turn = self.declarer = self.bidder(self.bids.index(self.high_bid))
            self.phase = TRUMP
        else:
            self._end()

    def _name_trump(self, action: int) -> None:
        if not permitted_suits(self.hands[self.turn], self.pagat) >> action & 1:
            self._refuse(action, "the suit is not permitted: it is empty, or the barred longest")
        self.trump = action
        self._give_turn(self.declarer)

    def _stop(self) -> None:
        if not self.can_stop:
            game = "a no-sevens game" if self.pagat else "an unknocked sevens game, with 61 points"
            self._refuse(_STOP, f"the {self.terms.rules} rules let declarers stop only in {game}")
        self.stopped_by = self.turn
        self._end()

    def _play(self, action: int) -> None:
        card = action & 31
        if not self.legal & bit(card):
            held = self.hands[self.turn] & bit(card)
            duty = "a trump must be played" if self.count_played < 8 else "suit must be followed"
            self._refuse(action, duty if held else "the card is not in the hand")
        if action > 31:
            if not self.can_lead_face_down:
                self._refuse(
                    action, "only a second lead from a hand without trumps may be face down"
                )
            self.signal = (action >> 5) - 1
        self.hands[self.turn] ^= bit(card)
        self._played[self.count_played] = card
        self.count_played += 1
        if self.count_played & 3:
            self._give_turn((self.turn + 1) & 3)
        else:
            self._finish_trick()

    def _finish_trick(self) -> None:
        stop = self.count_played
        winner = (self.turn + 1 + best_place(self._played, stop - 4, stop, self.trump)) & 3
        for place in range(stop - 4, stop):
            self.points[winner & 1] += points_of(self._played[place])
        if (winner ^ self.declarer) & 1:
            self.defenders_won_a_trick = True
        if stop == 32 or (self.knocks and self.defenders_won_a_trick):
            self._end()
        else:
            self._give_turn(winner)

    def _give_turn(self, seat: int) -> None:
        self.phase = PLAY
        self.turn = seat
        place = self.count_played
        lead = self._played[place & ~3] if place & 3 else -1
        self.legal = playable(self.hands[seat], lead, place >> 2, self.trump)
        self.can_lead_face_down = place == 4 and not self.hands[seat] & trumps(self.trump)
        if (seat ^ self.declarer) & 1:
            self.can_stop = False
        elif self.pagat:
            self.can_stop = not self.sevens
        else:
            self.can_stop = self.sevens > 0 and not self.knocks and self.points[seat & 1] >= 61

    def _end(self) -> None:
        self.phase = OVER
        self.legal = 0
        self.can_stop = self.can_lead_face_down = False
