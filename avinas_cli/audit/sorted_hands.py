"""Whether hands were written in some order, and not as they were dealt."""

from itertools import groupby

from avinas_cli.game.records import DealRecord

SORTED = (
    "the hands look sorted, but a log needs them in the order dealt, so nobody is judged;"
    " save the match as a .yaml file, and it is audited as a table record, in which order is free"
)


def looks_sorted(deal: DealRecord) -> bool:
    """Whether all four hands of a deal seem to have been sorted.

    By chance, that happens less than once in ten thousand deals.
    """
    rows = [hand.split() for hand in deal.hands.in_order()]
    for trump in ("", "x", *"CSHD"):  # by printed suit; with queens and jacks apart; with trumps
        suits = [[trump if trump and card[0] in "QJ" else card[1] for card in row] for row in rows]
        if all(len(list(groupby(row))) == len(set(row)) for row in suits):
            return True
    for order in ("789TJQKA", "789KTAJQ", "789JQKTA", "789AJKQT"):
        ranks = [[order.index(card[0]) for card in row] for row in rows]
        if all(sorted(row) in (row, row[::-1]) for row in ranks):
            return True
    return False
