# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Null-window alpha-beta over open cards.

Here a card is a bit, laid out so that a lower bit beats a higher one: bits 0 to 13 are the
trumps from the top, and each plain suit takes six more, from the ace down. Seats 0 and 2 declare.
"""

from array import array

_POINTS = [3, 0, 3, 3, 3, 2, 2, 2, 2, 11, 10, 4, 0, 0] + [11, 10, 4, 0, 0, 0] * 3
_TRUMPS = 0x3FFF
_SUIT = [_TRUMPS] * 14 + [0x3F << 14] * 6 + [0x3F << 20] * 6 + [0x3F << 26] * 6
_BIT = [1 << card for card in range(32)]
_ALL = 0xFFFFFFFF
_DE_BRUIJN = 0x077CB531
_LOWEST = sorted(range(32), key=lambda card: (_DE_BRUIJN << card & _ALL) >> 27)
_GOLDEN = 0x9E3779B1
_NO_CARD = 32


def _first(cards: int) -> int:
    """The strongest card of a set that is not empty. Kept here so that C can inline it."""
    return _LOWEST[((cards & (~cards + 1)) * _DE_BRUIJN & _ALL) >> 27]


class Search:
    """Answers questions about one lie of the cards, and remembers what it has proved.

    With `count_cards` every card is worth one point, which turns questions about points into
    questions about tricks.
    """

    def __init__(self, hands: list[int], tricks: int, count_cards: bool) -> None:
        self.hands = [hands[0], hands[1], hands[2], hands[3]]
        self.worth = [1 if count_cards else _POINTS[card] for card in range(32)]
        self.moves = [0] * 288  # eight candidates for each depth, as score << 5 | card
        self.tricks = tricks  # those not yet complete
        self.left = 0  # the points in them
        for card in range(32):
            if (hands[0] | hands[1] | hands[2] | hands[3]) >> card & 1:
                self.left += self.worth[card]
        self.good_lead = _NO_CARD
        # Most questions take less time than clearing a large table does. `best` makes a larger one.
        self._make_table(max(2 * tricks - 2, 1))

    def _make_table(self, bits: int) -> None:
        self.shift = 32 - bits
        self.bounds = array("Q", [0]) * (1 << bits)

    def reaches(self, leader: int, table: list[int], need: int) -> bool:
        """Whether the declarers can take `need` points after `leader` and others play `table`.

        The cards of `table` must still be in the hands that the search was given.
        """
        if not table:
            return self._lead(leader, need)
        suit = _TRUMPS if self.tricks > 6 else _SUIT[table[0]]
        best, winner, taken, cards = _NO_CARD, leader, 0, 0
        for place in range(len(table)):
            card = table[place]
            if card < best and _BIT[card] & (suit | _TRUMPS):
                best, winner = card, (leader + place) & 3
            taken += self.worth[card]
            cards |= _BIT[card]
            self.hands[(leader + place) & 3] ^= _BIT[card]
        if len(table) == 4:
            reached = self._collect(winner, taken, need)
        else:
            seat = (leader + len(table)) & 3
            reached = self._play(seat, len(table), suit, best, winner, taken, cards, need, _NO_CARD)
        for place in range(len(table)):
            self.hands[(leader + place) & 3] ^= _BIT[table[place]]
        return reached

    def best(self, leader: int, table: list[int], guess: int) -> int:
        """The points that the declarers take with best play; a near `guess` saves time."""
        if 32 - self.shift < 2 * self.tricks:
            self._make_table(2 * self.tricks)
        low, high, step = 0, self.left, 1 if guess >= 0 else 128
        while low < high:
            need = min(max(guess, low + 1), high) if step < high - low else (low + high + 1) >> 1
            if self.reaches(leader, table, need):
                low, guess = need, need + step
            else:
                high, guess = need - 1, need - step
            step = min(2 * step, 128)
        return low

    def _collect(self, winner: int, taken: int, need: int) -> bool:
        self.left -= taken
        self.tricks -= 1
        reached = self._lead(winner, need if winner & 1 else need - taken)
        self.tricks += 1
        self.left += taken
        return reached

    def _lead(self, leader: int, need: int) -> bool:
        if need <= 0:
            return True
        if need > self.left:
            return False
        if self.tricks == 1:
            return self._last_winner(leader) & 1 == 0
        cards = self.hands[0] | self.hands[1] | self.hands[2] | self.hands[3]

        # An entry: 32 bits of cards, 2 of leader, 7 for each bound, 6 for the lead that worked.
        slot = ((cards ^ cards >> 15 ^ leader * 0x2545F491) * _GOLDEN & _ALL) >> self.shift
        key = cards
        key = key << 2 | leader
        entry = self.bounds[slot]
        if entry >> 20 == key:
            low, high, hint = entry >> 13 & 127, entry >> 6 & 127, entry & 63
        else:
            low, high, hint = 0, self.left, _NO_CARD
            if cards & _TRUMPS:
                if _BIT[_first(cards)] & (self.hands[0] | self.hands[2]):
                    low = self._sure_points(0, cards)
                else:
                    high -= self._sure_points(1, cards)
        if need <= low:
            return True
        if need > high:
            return False

        reached = self._play(leader, 0, 0, _NO_CARD, leader, 0, 0, need, hint)
        if reached:
            low = need
        else:
            high = need - 1
        if reached != leader & 1:
            hint = self.good_lead
        self.bounds[slot] = key << 20 | low << 13 | high << 6 | hint
        return reached

    def _last_winner(self, leader: int) -> int:
        contenders = _SUIT[_first(self.hands[leader])] | _TRUMPS
        winner = leader
        for seat in range(4):
            if self.hands[seat] & contenders and self.hands[seat] < self.hands[winner]:
                winner = seat
        return winner

    def _sure_points(self, side: int, cards: int) -> int:
        """Points that the side with the top trump can be sure of."""
        ours = self.hands[side] | self.hands[side + 2]
        theirs = cards & _TRUMPS & ~ours
        masters = ours & _TRUMPS & (_BIT[_first(theirs)] - 1 if theirs else _TRUMPS)
        sure = 0
        while masters:
            sure += self.worth[_first(masters)]
            masters &= masters - 1
        return sure

    def _strongest(self, seat: int, suit: int) -> int:
        """The best card with which `seat` can fight for a trick in `suit`."""
        cards = self.hands[seat] & suit
        if not cards:
            cards = self.hands[seat] & _TRUMPS
        return _first(cards) if cards else _NO_CARD

    def _play(
        self,
        seat: int,
        place: int,
        suit: int,
        best: int,
        winner: int,
        taken: int,
        table: int,
        need: int,
        hint: int,
    ) -> bool:
        hand = self.hands[seat]
        if place == 0 and self.tricks > 6:
            suit = _TRUMPS
        start = 8 * (4 * self.tricks - place)
        stop = self._list_moves(seat, place, suit, best, winner, table, hint, start)
        declaring = seat & 1 == 0
        while stop > start:
            card = self._take_likeliest(start, stop)
            stop -= 1
            led = suit if suit else _SUIT[card]
            wins = card < best and _BIT[card] & (led | _TRUMPS) != 0
            points = taken + self.worth[card]
            self.hands[seat] = hand ^ _BIT[card]
            if place == 3:
                reached = self._collect(seat if wins else winner, points, need)
            else:
                reached = self._play(
                    (seat + 1) & 3,
                    place + 1,
                    led,
                    card if wins else best,
                    seat if wins else winner,
                    points,
                    table | _BIT[card],
                    need,
                    _NO_CARD,
                )
            self.hands[seat] = hand
            if reached == declaring:
                self.good_lead = card  # the leader's own call is the last to set this
                return reached
        return not declaring

    def _take_likeliest(self, start: int, stop: int) -> int:
        """The first move usually settles a node, so the others are not sorted in advance."""
        best = start
        for at in range(start + 1, stop):
            if self.moves[at] > self.moves[best]:
                best = at
        card = self.moves[best] & 31
        self.moves[best] = self.moves[stop - 1]
        return card

    def _list_moves(
        self,
        seat: int,
        place: int,
        suit: int,
        best: int,
        winner: int,
        table: int,
        hint: int,
        start: int,
    ) -> int:
        """Write the distinct legal cards into `moves` from `start`, and say where they end."""
        legal = self.hands[seat] & suit
        if not legal:
            legal = self.hands[seat]
        if not legal & (legal - 1):
            self.moves[start] = _first(legal)
            return start + 1
        live = self.hands[0] | self.hands[1] | self.hands[2] | self.hands[3] | table

        ours = best if (winner ^ seat) & 1 == 0 else _NO_CARD
        theirs = best if (winner ^ seat) & 1 else _NO_CARD
        if place == 1:
            ours = min(ours, self._strongest(seat ^ 2, suit))
        if place in (1, 2):
            theirs = min(theirs, self._strongest((seat + 1) & 3, suit))

        stop = start
        rest = legal
        while rest:
            card = _first(rest)
            rest &= rest - 1
            # Neighbours of equal worth with no live card between them are the same move.
            below = live & _SUIT[card] & ~(_BIT[card] | (_BIT[card] - 1))
            if below:
                neighbour = _first(below)
                if legal & _BIT[neighbour] and self.worth[neighbour] == self.worth[card]:
                    continue
            if card == hint:
                score = 2000
            elif place == 0:
                score = self._lead_score(seat, card, suit if suit else _SUIT[card])
            else:
                score = self._follow_score(card, suit, ours, theirs)
            self.moves[stop] = score << 5 | card
            stop += 1
        return stop

    def _lead_score(self, seat: int, card: int, suit: int) -> int:
        left, right = (seat + 1) & 3, (seat + 3) & 3
        theirs = min(self._strongest(left, suit), self._strongest(right, suit))
        # A lead that leaves the opponents few answers is quick to prove.
        score = 500 - 12 * (self._choices(left, suit) + self._choices(right, suit))
        if min(card, self._strongest(seat ^ 2, suit)) < theirs:
            return score + 120 + self.worth[card]
        return score - self.worth[card]

    def _choices(self, seat: int, suit: int) -> int:
        cards = self.hands[seat] & suit
        if not cards:
            return self.tricks
        choices = 0
        while cards:
            cards &= cards - 1
            choices += 1
        return choices

    def _follow_score(self, card: int, suit: int, ours: int, theirs: int) -> int:
        trump_cost = 20 - card if card < 14 else 0
        if ours < theirs:
            return 600 + 3 * self.worth[card] - 2 * trump_cost
        if card < theirs and _BIT[card] & (suit | _TRUMPS):
            return 600 + 3 * self.worth[card] - trump_cost
        return 400 - 4 * self.worth[card] - 2 * trump_cost
