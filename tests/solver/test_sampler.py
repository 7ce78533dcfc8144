import math
import random
from collections import Counter
from itertools import combinations

from erratic import erratic_states, held, permitted

from avinas_cli import Sampler, Seat


def played(view):
    """Each seat's cards so far, with the suit that each had to follow."""
    plays = {seat: [] for seat in Seat}
    tricks = [(trick.leader, trick.cards) for trick in view.tricks] + [(view.leader, view.table)]
    for number, (seat, cards) in enumerate(tricks):
        for card in cards:
            plays[seat].append((card, view.trump if number < 2 else view.suit_of(cards[0])))
            seat = seat.left
    return plays


def weight(view, plays, seat, hand, believe):
    """How likely `seat` was to be dealt this and show what it did, from the rules alone."""
    dealt = [*hand, *(card for card, _ in plays[seat])]
    voids = {led for card, led in plays[seat] if view.suit_of(card) != led}
    named = view.trump if seat == view.declarer and not view.sevens else None
    if voids & set(map(view.suit_of, hand)) or not set(view.checked[seat]) <= set(dealt):
        return 0
    if named and named not in permitted(dealt, view.rules):
        return 0
    if believe and (view.bids.get(seat) or 0) > held(dealt, named, view.rules):
        return 0
    could_be_checked = [c for c in dealt if c.rank != "7" and c not in view.checked[seat]]
    return math.comb(len(could_be_checked), 2 - len(view.checked[seat]))


def enumerate_worlds(view, believe):
    plays, seats = played(view), (view.seat.left, view.seat.partner, view.seat.right)
    worlds = {}
    for first in combinations(view.outstanding, 8 - len(plays[seats[0]])):
        rest = [card for card in view.outstanding if card not in first]
        for second in combinations(rest, 8 - len(plays[seats[1]])):
            hands = (first, second, tuple(card for card in rest if card not in second))
            pairs = zip(seats, hands, strict=True)
            if chance := math.prod(weight(view, plays, s, hand, believe) for s, hand in pairs):
                worlds[hands] = chance
    return worlds


def test_draws_match_enumeration_on_small_endings():
    rng = random.Random(0)
    statistic = freedom = weighted = bids_mattered = 0
    high_bids = (s for s in range(70, 900) if any(d.high_bid > 4 for d, _ in erratic_states(s)))
    for seed in (*range(70), *high_bids):
        states = (deal.view() for deal, _ in erratic_states(seed) if len(deal.played) == 22)
        view = next(states, None)
        worlds = enumerate_worlds(view, believe=True) if view else {}
        if len(worlds) < 2:
            continue
        weighted += len(set(worlds.values())) > 1
        bids_mattered += len(worlds) < len(enumerate_worlds(view, believe=False))
        sampler, draws = Sampler(view), 30 * len(worlds)
        seats = (view.seat.left, view.seat.partner, view.seat.right)
        seen = Counter(tuple(map(sampler.hands(rng).get, seats)) for _ in range(draws))
        assert set(seen) <= set(worlds)
        for world, chance in worlds.items():
            expected = draws * chance / sum(worlds.values())
            statistic += (seen[world] - expected) ** 2 / expected
        freedom += len(worlds) - 1
    assert weighted > 5 and bids_mattered > 0
    assert abs(statistic - freedom) < 3.5 * math.sqrt(2 * freedom)


def test_every_view_can_be_sampled_even_among_liars():
    rng = random.Random(0)
    disproved = face_down = 0
    for seed in range(120):
        for deal, _ in erratic_states(seed):
            view = deal.view()
            if view.trump is None:
                assert set(map(len, Sampler(view).hands(rng).values())) == {8}
                continue
            world = Sampler(view).position(rng)
            assert world.hands[view.seat] == view.hand
            assert all(set(world.hands[seat]) <= set(view.could_hold(seat)) for seat in Seat)
            if deal.phase == "play":
                assert world.legal_cards == view.legal_cards
            if None in view.table:
                face_down += 1
                assert not view.is_trump(world.table[0])
            disproved += deal.false_bidder() >= 0 and len(deal.played) > 28
    assert disproved and face_down


def test_wild_bids_are_believed_as_far_as_the_pack_allows():
    deal = next(d for seed in range(99) for d, _ in erratic_states(seed) if not d.sevens)
    for bid in (6, 7, 8):
        deal.act(bid)
    view = deal.view()
    hands = Sampler(view).hands(random.Random(0))
    assert any(held(hands[seat], None, view.rules) >= bid for seat, bid in view.bids.items())
