from avinas_cli import STOP, Bot, Card, FaceDown, Signal, Stop, Suit, View

from .counting import LOWEST_TRUMP, Count
from .stakes import after_stop

_SIGNALLED_POINTS = {Signal.HIGH: 10, Signal.LOW: 0, Signal.BLANK: 4}
_SUITS = tuple(Suit)


class Heuristic(Bot):
    """Rules of thumb: counts cards, draws trumps, signals, knocks, stops, bids to the sheet."""

    def bid(self, view: View) -> int | None:
        suit = self.choose_trump(view)
        length = view.length(suit)
        if length not in view.legal_bids:
            return None
        partners = view.bids.get(view.seat.partner)
        if partners and partners + 1 == view.legal_bids[0] and length < partners + 2:
            return None
        return length if _power(view, suit) >= _power_needed(view) else None

    def choose_trump(self, view: View) -> Suit:
        return max(view.legal_suits, key=lambda suit: (view.length(suit), _power(view, suit)))

    def knock(self, view: View) -> bool:
        partners = view.checked[view.seat.partner]
        against: dict[Suit, list[int]] = {suit: [] for suit in _SUITS}
        for card in view.outstanding:
            if card not in partners:
                against[view.suit_of(card)].append(view.strength(card))
        trumps = sorted(filter(view.is_trump, view.hand), key=view.strength, reverse=True)
        above = [_cards_above(view, card, against) for card in trumps]
        if not view.declaring:
            # A trump with a smaller one to throw under each of its betters must make a trick.
            return any(betters < len(trumps) - place for place, betters in enumerate(above))
        # A failed knock costs five times what a good one gains, so it must be nearly certain.
        masters = above.count(0)
        if masters < 3 or masters + len(trumps) < 10:
            return False
        return not any(_cards_above(view, c, against) for c in view.hand if not view.is_trump(c))

    def play(self, view: View) -> Card | FaceDown | Stop:
        if view.can_stop and _should_stop(view):
            return STOP
        card = self.choose_card(view)
        if view.can_lead_face_down:
            return FaceDown(card, Signal.HIGH if card.points >= 10 else Signal.LOW)
        return card

    def choose_card(self, view: View) -> Card:
        values = card_values(view)
        return max(values, key=values.__getitem__)


def _cards_above(view: View, card: Card, strengths: dict[Suit, list[int]]) -> int:
    strength = view.strength(card)
    return len([other for other in strengths[view.suit_of(card)] if other > strength])


def _power(view: View, suit: Suit) -> float:
    """The hand's worth with that suit as trumps, in trumps of middling size."""
    power = float(view.length(suit))
    for card in view.hand:
        if card.rank == "Q":
            power += 1.2 if card.suit is Suit.CLUBS else 0.6
        elif card.rank == "7" and card.suit is suit:
            power += 0.9
        elif card.rank == "A" and card.suit is not suit:
            power += 0.5
    return power


def _power_needed(view: View) -> float:
    """Pips end the match, so a side ahead on rams wants them scored and a side behind does not."""
    us, them, sheet = view.side, view.side.other, view.sheet
    if sheet.rams(them) >= 3 and sheet.pips(them):
        return 0.0
    if sheet.rams(us) and sheet.pips(us):
        return 99.0 if max(sheet.pips(us), sheet.pips(them)) >= 9 else 7.5
    return 6.0


def _should_stop(view: View) -> bool:
    if view.sevens:
        return True  # it is offered only once the game is won
    sheet = after_stop(view)
    if sheet.is_final:
        return sheet.leader is view.side
    return view.points(view.side) >= 61  # playing on can only help the defenders


def card_values(view: View) -> dict[Card, float]:
    """For each legal card, the points that it should swing in this trick, less its later worth."""
    count, table = Count(view), view.table
    trump, strength, suit_of = count.trump, view.strength, view.suit_of
    shown = [card for card in table if card]
    at_stake = sum([card.points for card in shown]) + _face_down_points(view)
    at_stake += 3.0 * (3 - len(table)) + (60 if view.knocks else 0)
    # The first two tricks are trump tricks. After them, a leader chooses the suit.
    led = trump if len(view.hand) > 6 else suit_of(shown[0]) if shown else None
    best = max([strength(card) for card in shown if suit_of(card) in (led, trump)], default=0)
    partner_wins = view.winning is count.partner
    drawing = None
    values = {}
    for card in view.legal_cards:
        suit, own = suit_of(card), strength(card)
        top = own if own > best and (suit is trump or led in (None, suit)) else best
        chance = count.chance_to_win(led or suit, top, partner_wins or view.would_win(card))
        value = (2.0 * chance - 1.0) * (at_stake + card.points) - _worth_keeping(count, card)
        if not table and suit is trump:
            drawing = _worth_of_drawing_trumps(count) if drawing is None else drawing
            value += drawing
        values[card] = value
    return values


def _face_down_points(view: View) -> float:
    if None not in view.table or view.signal is None:
        return 0.0
    hinted = _SIGNALLED_POINTS[view.signal]
    return hinted if view.leader is view.seat.partner else (hinted + 4) / 2  # it may be a bluff


def _worth_keeping(count: Count, card: Card) -> float:
    view, betters = count.view, count.rivals_beat(card)
    strength = view.strength(card)
    if strength >= LOWEST_TRUMP:
        return 4 + 14 / (1 + betters) + 0.2 * strength
    if betters:
        return 0.1 * strength
    ruffed = 1 - (1 - count.beats(count.left, card.suit, 6)) * (
        1 - count.beats(count.right, card.suit, 6)
    )
    return (1 - ruffed) * (4 + card.points)


def _worth_of_drawing_trumps(count: Count) -> float:
    view, trump = count.view, count.trump
    theirs = max(count.expected(count.left, trump), count.expected(count.right, trump))
    ours = max(view.length(trump), count.expected(count.partner, trump))
    return 8.0 if theirs > 0.2 and ours > theirs else 0.0
