import random
from collections import Counter

import pytest
from erratic import erratic_states

from avinas_cli import Card, Position, Seat, Suit
from avinas_cli.solver.position import open_position

PACK = [Card(rank + suit) for suit in Suit for rank in "789TJQKA"]


def minimax(position, declarer):
    """Plain minimax over the engine's own moves."""
    values = [minimax(position.play(card), declarer) for card in position.legal_cards]
    if not values:
        return position.points
    return (max if position.turn.side is declarer.side else min)(values)


def sweeps(position, side):
    def after(card):
        following = position.play(card)
        return (bool(following.table) or following.turn.side is side) and sweeps(following, side)

    cards = position.legal_cards
    return not cards or (any if position.turn.side is side else all)(map(after, cards))


def ending(rng, size):
    cards = rng.sample(PACK, 4 * size)
    hands = {seat: cards[number::4] for number, seat in enumerate(Seat)}
    declarer, leader = rng.choice(list(Seat)), rng.choice(list(Seat))
    position = Position(
        hands, rng.choice(list(Suit)), declarer, leader=leader, points=rng.randrange(9)
    )
    for _ in range(rng.randrange(4)):
        position = position.play(rng.choice(position.legal_cards))
    return position, declarer


@pytest.mark.parametrize(("size", "count"), [(1, 100), (2, 1000), (3, 2000), (4, 30)])
def test_endings_against_plain_minimax(size, count):
    rng = random.Random(size)
    for _ in range(count):
        position, declarer = ending(rng, size)
        values = {card: minimax(position.play(card), declarer) for card in position.legal_cards}
        best = (max if position.turn.side is declarer.side else min)(values.values())
        assert position.can_reach(best) and not position.can_reach(best + 1)
        assert position.card_values() == values
        assert position.best_points() == best
        assert position.can_take_all() == sweeps(position, declarer.side)
        assert position.can_take_all(declarer.side.other) == sweeps(position, declarer.side.other)


def chances(position):
    """Of each final score, when every seat plays at random."""
    cards, total = position.legal_cards, Counter()
    for card in cards:
        total.update({end: p / len(cards) for end, p in chances(position.play(card)).items()})
    return total if cards else {position.points: 1}


def test_playouts_end_as_often_as_random_play_would():
    rng = random.Random(0)
    for _ in range(40):
        position, _ = ending(rng, 3)
        card = rng.choice(position.legal_cards)
        expected = chances(position.play(card))
        seen = Counter(position.playouts(rng, 2000, after=card))
        assert seen.keys() <= expected.keys()
        assert all(abs(seen[end] / 2000 - chance) < 0.05 for end, chance in expected.items())


def test_playouts_of_whole_deals_keep_the_rules_that_single_cards_do():
    """A playout takes each choice from one draw of 64 bits."""
    for seed in range(500):
        cards = random.Random(seed).sample(PACK, 32)
        position = Position({seat: cards[at::4] for at, seat in enumerate(Seat)}, "H", "E")
        (points,) = position.playouts(random.Random(seed), 1)
        luck = random.Random(seed).getrandbits(64)
        while cards := position.legal_cards:
            luck, choice = divmod(luck, len(cards))
            position = position.play(cards[choice])
        assert position.points == points


def test_whole_deals_follow_the_engine_and_its_forced_leads():
    """Each value must be the best of the values one card later, from the first lead on."""
    trumpless_leads = 0
    for seed in range(60):
        for deal, _ in erratic_states(seed):
            if deal.phase != "play" or (len(deal.played) < 4 and seed > 8):
                continue
            position, view = open_position(deal), deal.view()
            assert (position.legal_cards, position.turn) == (view.legal_cards, view.seat)
            later = [position.play(card).best_points() for card in view.legal_cards]
            assert position.best_points() == (max if view.declaring else min)(later)
            trumpless_leads += view.can_lead_face_down
    assert trumpless_leads


def test_an_impossible_position_is_refused():
    hands = dict(zip(Seat, ([card] for card in PACK), strict=False))
    with pytest.raises(ValueError, match="twice"):
        Position({**hands, Seat.N: hands[Seat.E]}, Suit.CLUBS, Seat.N)
    with pytest.raises(ValueError, match="one size"):
        Position({**hands, Seat.N: PACK[-2:]}, Suit.CLUBS, Seat.N)
    with pytest.raises(ValueError, match="may not play"):
        Position(hands, Suit.CLUBS, Seat.N).play(Card("AD"))


def test_a_position_is_a_value_and_takes_text():
    hands = {"N": "QC AS", "E": "JD 9S", "S": "TS AH", "W": "8D KH"}
    position = Position(hands, "clubs", "n", points=30)
    assert {position} == {Position(position.hands, Suit.CLUBS, Seat.N, points=30)}
    assert position != Position(hands, "C", "N")
    with pytest.raises(ValueError, match="points must be from 0 to"):
        Position(hands, "C", "N", points=500)
    with pytest.raises(ValueError, match="E cannot have played 9S"):
        Position({**hands, "N": "AS", "E": "JD"}, "C", "N", table="QC 9S")
