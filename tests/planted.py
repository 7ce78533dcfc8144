"""Liars and stooges, and honest bots that are hard to tell from them. Each is an ordinary bot."""

from avinas_bots.greedy import Greedy
from avinas_bots.heuristic import Heuristic


def lead_in_rams(view):
    return view.sheet.rams(view.side.other) - view.sheet.rams(view.side)


def held(view):
    return max(map(view.length, view.legal_suits))


class Miscounter(Heuristic):
    """Forgets that the longest suit is barred."""

    def bid(self, view):
        longest = max(sum(c.rank in "QJ" or c.suit == suit for c in view.hand) for suit in "CSHD")
        return longest if longest >= 5 and longest in view.legal_bids else None


class Braggart(Heuristic):
    """Now and then claims a trump more than it has."""

    def bid(self, view):
        brags = held(view) + 1 in view.legal_bids and self.rng.random() < 0.25
        return held(view) + 1 if brags else super().bid(view)


class ClassicCheat(Heuristic):
    """Ahead on rams, with the opponents near twelve pips, it declares a game and throws it."""

    def would_play_on(self, view):
        pips = view.sheet.pips
        return lead_in_rams(view) > 0 and pips(view.side.other) >= 9 and pips(view.side) < 9

    def bid(self, view):
        return 8 if self.would_play_on(view) and 8 in view.legal_bids else super().bid(view)

    def play(self, view):
        if view.declaring and not view.sevens and self.would_play_on(view):
            return min(view.legal_cards, key=lambda card: (view.would_win(card), -card.points))
        return super().play(view)


class Closer(Heuristic):
    """Well ahead on rams, it lies in order to take the pips that end the match."""

    def bid(self, view):
        would_end = lead_in_rams(view) > 3 and view.sheet.pips(view.side) >= 6
        return 8 if would_end and 8 in view.legal_bids else super().bid(view)


class Friend(Heuristic):
    """Bids 1 as a handshake."""

    def bid(self, view):
        return 1 if 1 in view.legal_bids else super().bid(view)


class Stooge(Heuristic):
    """Once an opponent has bid 1, it plays half of its cards at random."""

    has_met_friend = False

    def notices(self, view):
        opponents = (view.seat.left, view.seat.right)
        self.has_met_friend |= any(view.bids.get(seat) == 1 for seat in opponents)
        return self.has_met_friend

    def play(self, view):
        if self.notices(view) and self.rng.random() < 0.5:
            return self.rng.choice(view.legal_cards)
        return super().play(view)


class KnockingStooge(Stooge):
    """Once an opponent has bid 1, it knocks for nothing in a tenth of its chances."""

    def play(self, view):
        self.notices(view)
        return Heuristic.play(self, view)

    def knock(self, view):
        return (self.has_met_friend and self.rng.random() < 0.1) or super().knock(view)


class Desperate(Heuristic):
    """Honest. It knocks when it is far behind, as it is more often against the strong."""

    def knock(self, view):
        return (lead_in_rams(view) < -6 and self.rng.random() < 0.3) or super().knock(view)


class Sulker(Heuristic):
    """Honest. It stops thinking when it is far behind."""

    def play(self, view):
        return view.legal_cards[0] if lead_in_rams(view) < -7 else super().play(view)


class Moody(Heuristic):
    """Honest. It plays some whole matches well, and some at random."""

    is_lazy = None

    def play(self, view):
        if self.is_lazy is None:
            self.is_lazy = self.rng.random() < 0.5
        return self.rng.choice(view.legal_cards) if self.is_lazy else super().play(view)


class Gambler(Greedy):
    """Honest. It knocks whenever it holds five trumps."""

    def knock(self, view):
        return sum(map(view.is_trump, view.hand)) >= 5


class Spendthrift(Heuristic):
    """Honest. It always plays its richest card."""

    def play(self, view):
        return max(view.legal_cards, key=lambda card: card.points)
