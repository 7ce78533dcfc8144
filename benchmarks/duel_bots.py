"""The tutorial's second bot with one change at a time, for `duel_by_deals.py`."""

from avinas_cli import Bot


def is_best(view, card):
    suit, strength = view.suit_of(card), view.strength(card)
    rivals = (other for other in view.outstanding if view.suit_of(other) is suit)
    return all(view.strength(other) < strength for other in rivals)


def cheapest(view):
    return min(view.legal_cards, key=lambda c: (view.is_trump(c), c.points, view.strength(c)))


class Second(Bot):
    def play(self, view):
        if not view.table:
            return self.lead(view)
        if view.winning is view.seat.partner:
            return self.give(view)
        winners = [card for card in view.legal_cards if view.would_win(card)]
        return self.win(view, winners) if winners else cheapest(view)

    def lead(self, view):
        plain = (card for card in view.legal_cards if not view.is_trump(card))
        return next((card for card in plain if is_best(view, card)), None) or cheapest(view)

    def give(self, view):
        cards = view.legal_cards
        return max(cards, key=lambda c: (not view.is_trump(c), c.points, -view.strength(c)))

    def win(self, view, winners):
        return min(winners, key=view.strength)


class DrawsTrumps(Second):
    """The tutorial's next exercise."""

    def lead(self, view):
        trumps = filter(view.is_trump, view.legal_cards)
        best = [card for card in trumps if is_best(view, card)]
        return best[0] if best and any(map(view.is_trump, view.outstanding)) else super().lead(view)


class Overtrumps(Second):
    """Last to play in an early trick, it wins with its highest card."""

    def win(self, view, winners):
        is_wasteful = len(view.table) == 3 and len(view.hand) > 5
        return (max if is_wasteful else min)(winners, key=view.strength)


class KeepsAces(Second):
    """It gives its partner no ace."""

    def give(self, view):
        others = [card for card in view.legal_cards if card.rank != "A"] or view.legal_cards
        return max(others, key=lambda c: (not view.is_trump(c), c.points, -view.strength(c)))


class BidsToEnd(Second):
    """Ahead on rams, it declares whatever it can, which hastens the end. Behind, it never bids."""

    def is_keen(self, view):
        return view.sheet.rams(view.side.other) > 0 and view.sheet.pips(view.side.other) > 0

    def bid(self, view):
        lengths = set(map(view.length, view.legal_suits)).intersection(view.legal_bids)
        return min(lengths, default=None) if self.is_keen(view) else None

    def choose_trump(self, view):
        fitting = (suit for suit in view.legal_suits if view.length(suit) >= view.bids[view.seat])
        return min(fitting, key=view.length)


class BidsAmiss(BidsToEnd):
    """It hastens the end when it is behind."""

    def is_keen(self, view):
        return view.sheet.rams(view.side) > 0


class Throws(Second):
    """Ahead on rams and safe from cats, it loses deals on purpose, to bring the end nearer."""

    def play(self, view):
        sheet, us, them = view.sheet, view.side, view.side.other
        if not view.sevens and sheet.rams(them) >= 2 and 0 < sheet.pips(them) < sheet.pips(us):
            return max(view.legal_cards, key=lambda card: (not view.would_win(card), card.points))
        return super().play(view)
