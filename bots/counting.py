"""Card counting: where the other cards are likely to be, and who is likely to take this trick."""

from avinas_cli import Card, Seat, Suit, View

LOWEST_TRUMP = 7  # on the scale of `View.strength`

Holding = list[tuple[int, float]]  # the strength of each card, and the chance that it is held

_OTHERS = {seat: (seat.left, seat.partner, seat.right) for seat in Seat}


class _Ranking:
    """The order of the cards under one trump suit."""

    def __init__(self, view: View) -> None:
        pack = [(view.suit_of(card), view.strength(card)) for card in map(Card, range(32))]
        self.suits = {s: [(at, c[1]) for at, c in enumerate(pack) if c[0] is s] for s in Suit}
        self.above = [[at for at, other in self.suits[s] if other > own] for s, own in pack]


_RANKINGS: dict[Suit, _Ranking] = {}


class Count:
    """Most decisions turn on one or two suits, so each is counted only when it is asked about."""

    def __init__(self, view: View) -> None:
        trump = view.trump
        assert trump is not None
        self.view, self.trump = view, trump
        self.left, self.partner, self.right = others = _OTHERS[view.seat]
        self._played = played = len(view.table)
        self._ranking = _RANKINGS.get(trump) or _RANKINGS.setdefault(trump, _Ranking(view))
        self._holders = holders = [0] * 32  # a bit for each other seat that may hold the card
        claims: list[float] = []  # each seat's on an unseen card: its number of unknown cards
        checked, size = view.checked, len(view.hand)
        for place, seat in enumerate(others):
            bit, room = 1 << place, size - (3 - place <= played)
            for card in view.could_hold(seat):
                holders[card.index] += bit
            for card in checked[seat]:
                room -= holders[card.index] >= bit
            claims.append(room + 0.01)
        a, b, c = self._claims = claims
        self._totals = (0.0, a, b, a + b, c, a + c, b + c, a + b + c)
        self._suits: dict[Suit, dict[Seat, tuple[Holding, float]]] = {}
        self._survivals: dict[Suit, dict[int, float]] = {}

    def _count(self, suit: Suit) -> dict[Seat, tuple[Holding, float]]:
        """Each seat's holding, and its chance of having none of the suit."""
        left, partner, right = [], [], []
        no_left = no_partner = no_right = 1.0
        holders, totals, (a, b, c) = self._holders, self._totals, self._claims
        for index, strength in self._ranking.suits[suit]:
            if seats := holders[index]:
                total = totals[seats]
                if seats & 1:
                    left.append((strength, chance := a / total))
                    no_left *= 1.0 - chance
                if seats & 2:
                    partner.append((strength, chance := b / total))
                    no_partner *= 1.0 - chance
                if seats & 4:
                    right.append((strength, chance := c / total))
                    no_right *= 1.0 - chance
        self._suits[suit] = counted = {
            self.left: (left, no_left),
            self.partner: (partner, no_partner),
            self.right: (right, no_right),
        }
        return counted

    def expected(self, seat: Seat, suit: Suit) -> float:
        total = 0.0
        for _, chance in (self._suits.get(suit) or self._count(suit))[seat][0]:
            total += chance
        return total

    def beats(self, seat: Seat, led: Suit, strength: int) -> float:
        """The chance that `seat` can beat a card of that strength in a trick of `led`."""
        suits, trump = self._suits, self.trump
        trumps, no_trump = (suits.get(trump) or self._count(trump))[seat]
        if strength >= LOWEST_TRUMP:
            no_trump = _none_above(trumps, strength)
        if led is trump:
            return 1.0 - no_trump
        cards, void = (suits.get(led) or self._count(led))[seat]
        by_suit = 1.0 - _none_above(cards, strength) if strength < LOWEST_TRUMP - 1 else 0.0
        return by_suit + void * (1.0 - no_trump)

    def rivals_beat(self, card: Card) -> int:
        """How many cards of its suit the opponents may hold above this one."""
        holders, betters = self._holders, 0
        for index in self._ranking.above[card.index]:
            if holders[index] & 5:
                betters += 1
        return betters

    def chance_to_win(self, led: Suit, strength: int, ours: bool) -> float:
        """That our side takes the trick, if after our card the best one has that strength."""
        if self._played == 3:
            return float(ours)
        if self._played == 2:
            return 1.0 - self.beats(self.left, led, strength) if ours else 0.0
        # Partner is still to play, and may have a card that tops all others.
        known = self._survivals.setdefault(led, {})
        rescue, untried = 0.0, 1.0
        void = (self._suits.get(led) or self._count(led))[self.partner][1]
        for suit in (led,) if led is self.trump or not void else (self.trump, led):
            usable = 1.0 if suit is led else void
            holding = (self._suits.get(suit) or self._count(suit))[self.partner][0]
            for other, chance in sorted(holding, reverse=True):
                if other <= strength:
                    break
                if other not in known:
                    known[other] = self._survives(led, other)
                rescue += untried * usable * chance * known[other]
                untried *= 1.0 - usable * chance
        return rescue + untried * self._survives(led, strength) if ours else rescue

    def _survives(self, led: Suit, strength: int) -> float:
        """That no opponent who is still to play beats such a card."""
        chance = 1.0 - self.beats(self.left, led, strength)
        return chance if self._played else chance * (1.0 - self.beats(self.right, led, strength))


def _none_above(holding: Holding, strength: int) -> float:
    none = 1.0
    for other, chance in holding:
        if other > strength:
            none *= 1.0 - chance
    return none
