import json
import random
from itertools import combinations
from pathlib import Path

from erratic import erratic_match, held, permitted
from helpers import DATA

from avinas_cli import Card, Seat
from avinas_cli.audit.match_audit import MatchAudit
from avinas_cli.game.rules import FalseBids, Rules, Terms
from avinas_cli.game.tricks import completed_tricks
from avinas_cli.logs.decoding import decode_record
from avinas_cli.logs.reading import LoggedMatch, read_log
from avinas_cli.logs.replay import replay_match


def test_planted_lies_are_all_found_and_no_honest_bid_is_flagged():
    """A tenth of the size that benchmarks/planted_lies.py runs."""
    rng = random.Random(0)
    lies = honest = 0
    planted = []

    def choose(deal):
        nonlocal honest
        view = deal.view() if deal.phase in ("bid", "trump") else None
        if view is None:
            return deal.legal_actions()[0]
        if deal.phase == "trump":
            return "CSHD".index(max(view.legal_suits, key=view.length))
        most = held(view.hand, None, view.rules)
        if most < 8 and rng.random() < 0.06:
            planted.append((view.deal_number, view.seat))
            return next(bid for bid in view.legal_bids if bid > most)
        honest += view.legal_bids[0] <= most
        return view.legal_bids[0] if view.legal_bids[0] <= most else 0

    while lies < 1000 or honest < 10_000:
        planted.clear()
        record = erratic_match(
            rng.random(), Terms(rng.choice(list(Rules)), FalseBids.RECORD), choose
        )
        audit = MatchAudit(LoggedMatch(Path(), 1, decode_record(json.dumps(record).encode())))
        assert [(f.deal, f.seat) for f in audit.findings if f.kind != "understated-bid"] == planted
        lies += len(planted)


def could_be_true(record, deal, finding, tricks):
    """By trying every way in which the unplayed cards could lie."""
    dealt = {seat: list(map(Card, getattr(deal.hands, seat).split())) for seat in Seat}
    known = {s: set(dealt[s][3::4]) if s.side != deal.dealer.side else set() for s in Seat}
    voids = {seat: set() for seat in Seat}

    def suit(card):
        return deal.trump if card.rank in "QJ" else card.suit

    for number, trick in enumerate(tricks):
        seat, led = trick.leader, deal.trump if number < 2 else suit(trick.cards[0])
        for card in trick.cards:
            known[seat].add(card)
            voids[seat] |= {led} - {suit(card)}
            seat = seat.left

    def completes(seats, pool):
        if not seats:
            return True
        seat = seats[0]
        named = deal.trump if seat == deal.declarer else None
        for rest in combinations(
            [c for c in pool if suit(c) not in voids[seat]], 8 - len(known[seat])
        ):
            hand = [*known[seat], *rest]
            fits = seat != finding.seat or (
                held(hand, named, record.rules) >= finding.bid
                and named in (None, *permitted(hand, record.rules))
            )
            if fits and completes(seats[1:], [card for card in pool if card not in rest]):
                return True
        return False

    seats = sorted(Seat, key=lambda seat: (seat != finding.seat, -len(voids[seat])))
    return completes(
        seats, [card for seat in Seat for card in dealt[seat] if card not in known[seat]]
    )


def test_a_lie_is_provable_exactly_when_no_lie_of_the_cards_excuses_it():
    outcomes = set()
    for logged in read_log(DATA / "false-bids.jsonl"):
        deals = [replayed.deal for replayed in replay_match(logged.record)]
        for finding in MatchAudit(logged).findings:
            deal = deals[finding.deal - 1]
            if not finding.evidence or len(deal.played) % 4:
                continue
            tricks = completed_tricks(deal.played, deal.declarer, deal.trump)
            after = finding.evidence.provable_after_trick
            case = (logged.record, logged.record.deals[finding.deal - 1], finding)
            if after is None or after >= 3:
                assert could_be_true(*case, tricks if after is None else tricks[: after - 1])
                assert after is None or not could_be_true(*case, tricks[:after])
                outcomes.add(after)
    assert {None, 3, 5, 8} <= outcomes
