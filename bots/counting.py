"""Card counting: where the other cards are likely to be, and who is likely to take this trick."""

from avinas_cli import Card, Seat, Suit, View

LOWEST_TRUMP = 7  # on the scale of `View.strength`

Holding = list[tuple[int, float]]  # the strength of each card, and the chance that it is held


class Count:
    def __init__(self, view: View) -> None:
        assert view.trump is not None
        self.view, self.trump = view, view.trump
        self.left, self.partner, self.right = view.seat.left, view.seat.partner, view.seat.right
        others = (self.left, self.partner, self.right)
        possible = [view.could_hold(seat) for seat in others]
        checked, played = view.checked, len(view.table)
        # Each seat's claim on an unseen card is its number of unknown cards.
        room = [
            len(view.hand) - (3 - place <= played) - sum(c in cards for c in checked[seat])
            for place, (seat, cards) in enumerate(zip(others, possible, strict=True))
        ]
        claims = [0.0] * 32
        for cards, free in zip(possible, room, strict=True):
            for card in cards:
                claims[card.index] += free + 0.01
        self.holdings: dict[Seat, dict[Suit, Holding]] = {}
        for seat, cards, free in zip(others, possible, room, strict=True):
            by_suit = self.holdings[seat] = {}
            for card in cards:
                chance = (free + 0.01) / claims[card.index]
                by_suit.setdefault(view.suit_of(card), []).append((view.strength(card), chance))

    def expected(self, seat: Seat, suit: Suit) -> float:
        total = 0.0
        for _, chance in self.holdings[seat].get(suit, ()):
            total += chance
        return total

    def lacks(self, seat: Seat, suit: Suit, above: int = 0) -> float:
        """The chance that `seat` has no card of `suit` stronger than `above`."""
        none = 1.0
        for strength, chance in self.holdings[seat].get(suit, ()):
            if strength > above:
                none *= 1 - chance
        return none

    def beats(self, seat: Seat, led: Suit, strength: int) -> float:
        """The chance that `seat` can beat a card of that strength in a trick of `led`."""
        by_trump = 1 - self.lacks(seat, self.trump, strength)
        if led is self.trump:
            return by_trump
        return 1 - self.lacks(seat, led, strength) + self.lacks(seat, led) * by_trump

    def rivals_beat(self, card: Card) -> int:
        """How many cards of its suit the opponents may hold above this one."""
        suit, strength = self.view.suit_of(card), self.view.strength(card)
        theirs = self.holdings[self.left].get(suit, []) + self.holdings[self.right].get(suit, [])
        return len({other for other, _ in theirs if other > strength})

    def chance_to_win(self, led: Suit, strength: int, ours: bool) -> float:
        """That our side takes the trick, if after our card the best one has that strength."""
        played = len(self.view.table)
        opponents = [(self.left, self.right), (self.left,), (self.left,), ()][played]
        holds = self._survives(opponents, led, strength) if ours else 0.0
        if played > 1:
            return holds
        # Partner is still to play, and may have a card that tops all others.
        rescue, untried = 0.0, 1.0
        holding = self.holdings[self.partner]
        for suit in dict.fromkeys((self.trump, led)):
            usable = 1.0 if suit is led else self.lacks(self.partner, led)
            for other, chance in sorted(holding.get(suit, ()), reverse=True):
                if other > strength:
                    rescue += untried * usable * chance * self._survives(opponents, led, other)
                    untried *= 1 - usable * chance
        return rescue + untried * holds

    def _survives(self, opponents: tuple[Seat, ...], led: Suit, strength: int) -> float:
        chance = 1.0
        for seat in opponents:
            chance *= 1 - self.beats(seat, led, strength)
        return chance
