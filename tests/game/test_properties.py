import itertools
import json
import random
from pathlib import Path

import pytest
from erratic import erratic_match, erratic_states, false_bids, length, permitted
from hypothesis import given, settings
from hypothesis import strategies as st

from avinas_cli import Seat
from avinas_cli.audit.match_audit import MatchAudit
from avinas_cli.game.actions import SPELLINGS, IllegalMove
from avinas_cli.game.bits import cards_in
from avinas_cli.game.deal import Deal
from avinas_cli.game.encoding.packing import pack_view, unpack_view
from avinas_cli.game.rules import FalseBids, Rules, Terms
from avinas_cli.hosting.protocol import encode_request
from avinas_cli.logs.decoding import decode_record
from avinas_cli.logs.reading import LoggedMatch

TERMS = st.builds(
    Terms,
    st.sampled_from(Rules),
    st.sampled_from(FalseBids),
    st.integers(1, 200),
    match_stake=st.integers(0, 9),
)


def as_documented(view):
    """The protocol's view, from the public one."""

    def names(cards):
        return [card and str(card) for card in cards]

    class Checked(list):  # the protocol keeps a place for each card that the seat has not seen
        def __eq__(self, sent):
            return len(sent) == 2 and sorted(filter(None, sent)) == sorted(self)

    plain = ["rules", "false_bids", "max_deals", "seat", "dealer", "bids"]
    plain += ["declarer", "trump", "signal"]
    sides = ("NS", "EW")
    return {
        **{name: getattr(view, name) for name in plain},
        "deal": view.deal_number,
        "pips": {side: view.sheet.pips(side) for side in sides},
        "rams": {side: view.sheet.rams(side) for side in sides},
        "points": {side: view.points(side) for side in sides},
        "hand": names(view.hand),
        "table": names(view.table),
        "knocks": list(view.knocks),
        "checked": {seat: Checked(names(cards)) for seat, cards in view.checked.items()},
        "tricks": [{"leader": t.leader, "cards": names(t.cards)} for t in view.tricks],
    }


@given(st.integers(), TERMS, st.lists(st.integers(0, 40), min_size=1))
@settings(max_examples=150)
def test_any_legal_play_ends_and_audits_clean_but_for_false_bids(seed, terms, pattern):
    picks = itertools.cycle(pattern)

    def patterned(deal):
        return deal.legal_actions()[next(picks) % len(deal.legal_actions())]

    for record in (erratic_match(seed, terms), erratic_match(seed, terms, patterned)):
        assert 1 <= len(record["deals"]) <= terms.max_deals
        audit = MatchAudit(LoggedMatch(Path("log"), 1, decode_record(json.dumps(record).encode())))
        found = [(f.kind, f.deal, f.seat) for f in audit.findings if f.kind != "understated-bid"]
        assert found == [("false-bid", *lie) for lie in false_bids(record)]


def unknown_places(deal):
    """Where the cards lie that the seat to move cannot know, by the rules' own words."""
    face_down = deal.played[4:5] if deal.signal >= 0 and len(deal.played) < 8 else b""
    places = []
    for place, card in enumerate(deal.cards):
        seat, checked = place // 8, place % 4 == 3
        shown = checked and ((seat - deal.dealer) % 2 or card % 8 == 0 or deal.turn == deal.dealer)
        if seat != deal.turn and not shown and (card not in deal.played or card in face_down):
            places.append(place)
    return places


def test_exchanging_cards_that_a_seat_cannot_know_never_changes_its_view():
    rng = random.Random(0)
    compared = face_down = 0
    for seed in range(500):
        for deal, actions in erratic_states(seed):
            places = unknown_places(deal)
            for _ in range(3 if len(places) > 1 else 0):
                a, b = rng.sample(places, 2)
                cards = bytearray(deal.cards)
                cards[a], cards[b] = cards[b], cards[a]
                if any(place % 4 == 3 and cards[place] % 8 == 0 for place in (a, b)):
                    continue  # a checked seven would have been shown
                other = Deal(deal.terms, deal.sheet, deal.number, bytes(cards))
                swap = {cards[a]: cards[b], cards[b]: cards[a]}
                try:
                    for action in actions:
                        hidden = other.phase == "play" and action > 31 and action % 32 in swap
                        other.act(action - action % 32 + swap[action % 32] if hidden else action)
                except IllegalMove:
                    continue  # the play has ruled this exchange out
                assert other.view() == deal.view()
                assert encode_request(other) == encode_request(deal)
                compared += 1
                face_down += other.played != deal.played
    assert compared > 10_000
    assert face_down > 0


def test_only_the_legal_actions_are_accepted():
    for seed in range(12):
        for deal, _ in erratic_states(seed):
            before = deal.view()
            for action in set(range(len(SPELLINGS[deal.phase]))) - set(deal.legal_actions()):
                with pytest.raises(IllegalMove):
                    deal.act(action)
            assert deal.view() == before
            assert (deal.forced_action() >= 0) == (len(deal.legal_actions()) == 1)


def test_a_view_tells_the_truth_and_survives_the_protocol():
    for seed in range(150):
        for deal, _ in erratic_states(seed):
            view = deal.view()
            assert unpack_view(pack_view(view), deal.terms) == view
            assert json.loads(encode_request(deal))["view"] == as_documented(view)
            hands = {seat: cards_in(deal.hands[number]) for number, seat in enumerate(Seat)}
            assert view.hand == hands[view.seat]
            assert all(set(hands[seat]) <= set(view.could_hold(seat)) for seat in Seat)
            assert len(view.outstanding) == sum(map(len, hands.values())) - len(view.hand) + (
                None in view.table
            )
            assert set(view.outstanding) - set(view.unseen) <= set(sum(view.checked.values(), ()))
            assert all(view.length(suit) == length(view.hand, suit) for suit in "CSHD")
            if view.trump is None:
                assert list(view.legal_suits) == permitted(view.hand, view.rules)
            taken = sum(trick.points for trick in view.tricks if trick.winner.side is view.side)
            assert view.points(view.side) == taken


def test_a_view_knows_who_will_take_the_trick():
    checked = 0
    for seed in range(100):
        last = None
        for deal, _ in erratic_states(seed):
            view = deal.view()
            if last and len(view.tricks) > len(last.tricks):
                trick = view.tricks[-1]
                assert trick.winner == (
                    last.seat if last.would_win(trick.cards[3]) else last.winning
                )
                assert trick.leader == last.leader
                checked += 1
            last = view
    assert checked > 300
