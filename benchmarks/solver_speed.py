"""The solver on full deals, beside DDS on eight-trick bridge endings. Needs the peers extra."""

import random
import time

from common import judge
from endplay._dds import SetMaxThreads
from endplay.dds import solve_board
from endplay.dds.solve import SolveMode
from endplay.types import Deal, Denom, Player

from avinas_cli import Card, Position, Seat, Suit

DEALS = 1000
PACK = [Card(rank + suit) for suit in Suit for rank in "789TJQKA"]


def random_deal(rng):
    """Hands, trumps and a declarer. As in a sevens game, the declarer holds the trump seven."""
    cards = rng.sample(PACK, 32)
    hands = {seat: cards[8 * number : 8 * number + 8] for number, seat in enumerate(Seat)}
    trump = rng.choice(list(Suit))
    return hands, trump, next(seat for seat in Seat if Card(f"7{trump}") in hands[seat])


def as_bridge(hands, trump, declarer):
    def holding(hand, suit):
        return "".join(card.rank for card in sorted(hand, reverse=True) if card.suit == suit)

    text = " ".join(".".join(holding(hands[seat], suit) for suit in "SHDC") for seat in Seat)
    return Deal(f"N:{text}", first=Player.find(declarer), trump=Denom.find(trump))


def seconds(function, *arguments):
    began = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - began


def main():
    SetMaxThreads(1)
    rng = random.Random(2027)
    dds = threshold = exact = 0.0
    for _ in range(DEALS):
        deal = random_deal(rng)
        dds += seconds(solve_board, as_bridge(*deal), SolveMode.OptimalOne)
        threshold += seconds(lambda deal: Position(*deal).can_reach(61), deal)
        exact += seconds(lambda deal: Position(*deal).best_points(), deal)
    print(f"DDS, one best card and its tricks: {1000 * dds / DEALS:.3f} ms")
    for what, total, most in (("61 or more?", threshold, 5), ("exact value", exact, 40)):
        figure = f"{1000 * total / DEALS:.3f} ms, {total / dds:.2f} times DDS"
        judge(what, figure, f"within {most} times", total / dds <= most)


if __name__ == "__main__":
    main()
