import pickle
import random
from collections import Counter
from math import prod

import pytest

from avinas_cli import Card, Game, Sampler


def late_view(seed):
    game, rng = Game(seed, max_deals=1), random.Random(seed)
    while not game.is_over and len(game.view().hand) > 2:
        game.apply(
            game.view().legal_cards[0]
            if game.phase == "play"
            else game.legal_actions(True)[-(game.phase == "bid")]
        )
    view = game.view()
    return view, {seat: {card: rng.choice((0.3, 1, 4)) for card in view.unseen} for seat in "NESW"}


@pytest.mark.parametrize("seed", range(6))
def test_each_deal_comes_in_proportion_to_the_product_of_its_weights(seed):
    view, weights = late_view(seed)
    rng, draws = random.Random(0), 6000
    samplers = Sampler(view), pickle.loads(pickle.dumps(Sampler(view, weights)))
    plain, weighted = (
        Counter(tuple(one.hands(rng).items()) for _ in range(draws)) for one in samplers
    )
    odds = {
        deal: times * prod(weights[seat].get(card, 1) for seat, hand in deal for card in hand)
        for deal, times in plain.items()
    }
    assert weighted.keys() <= plain.keys()
    for deal, share in odds.items():
        assert weighted[deal] / draws == pytest.approx(share / sum(odds.values()), abs=0.04)


def test_a_weight_of_nothing_rules_a_card_out_and_bad_weights_are_refused():
    view, rng = Game("1").view(), random.Random(0)
    card, left = view.unseen[0], view.seat.left
    sampler = Sampler(view, {left: {card: 0}, view.seat.right: {card: 0}})
    assert all(card in sampler.hands(rng)[view.seat.partner] for _ in range(50))
    with pytest.raises(ValueError, match="rule out every deal"):
        Sampler(view, {seat: {card: 0} for seat in "NESW"})
    for weight in (-1, float("nan"), float("inf")):
        with pytest.raises(ValueError, match="a weight must be"):
            Sampler(view, {left: {Card("QC"): weight}})
