"""Judges a bid from a real table, of whose hands only some cards may be known."""

from typing import Any

from avinas_cli.audit.evidence import count_trumps, replay_command, sheet_keys, trumps_in
from avinas_cli.audit.findings import Evidence, Kind
from avinas_cli.audit.proof import fitting_hands, provable_after
from avinas_cli.game.bids import counted_suit, held_count, is_exact, length_in, permitted_suits
from avinas_cli.game.bits import cards_in, count
from avinas_cli.game.cards import SUITS
from avinas_cli.game.dealing import HIDDEN
from avinas_cli.logs.table_record import NotedDeal, Scored, TableRecord

EVERY_SHAPE = 1000


def judge_bid(
    record: TableRecord, scored: Scored, seat: int, voids: list[int], is_lawful: bool
) -> tuple[Kind, str, dict[str, Any]] | None:
    """None for a bid that is certainly true. `is_lawful` is whether the play broke no rule."""
    deal, pagat = scored.deal, record.pagat
    known, bid = [deal.known(other) for other in range(4)], deal.bids[seat]
    named = deal.trump if seat == deal.declarer else -1
    hands = fitting_hands(seat, known, voids, named, 0, pagat, EVERY_SHAPE)
    hands = hands or fitting_hands(seat, known, voids, -1, 0, pagat, EVERY_SHAPE)
    best = max(hands, key=lambda hand: held_count(hand, named, pagat))
    most, lacking = held_count(best, named, pagat), 8 - count(known[seat])
    if bid > most:
        evidence = _evidence(record, scored, seat, best, is_lawful)
        message = f"bid {bid}, held {'at most ' * bool(lacking)}{most}"
        return Kind.FALSE_BID, message, {"bid": bid, "held": most, "evidence": evidence}
    doubtful = _suits_it_may_have_named(deal, seat)
    least = min(_least_held(hand, named, doubtful, pagat) for hand in hands)
    if bid > least:
        missing = [f"{lacking} of its cards"] * bool(lacking)
        missing += ["the trump suit"] * bool(doubtful and deal.trump < 0)
        missing += ["who declared"] * bool(doubtful and deal.declarer < 0)
        message = f"bid {bid}, held from {least} to {most}; the record lacks {', '.join(missing)}"
        return Kind.UNPROVEN_BID, message, {"bid": bid}
    if not lacking and not doubtful and not is_exact(bid, best, named, pagat):
        return Kind.UNDERSTATED_BID, f"bid {bid}, held {most}", {"bid": bid, "held": most}
    return None


def _suits_it_may_have_named(deal: NotedDeal, seat: int) -> list[int]:
    """None, unless it may have declared and the record leaves that, or the suit, open."""
    may_declare = deal.declarer in (-1, seat) and deal.bids[seat] == max(deal.bids.values())
    if not may_declare or min(deal.declarer, deal.trump) >= 0:
        return []
    return [deal.trump] if deal.trump >= 0 else [0, 1, 2, 3]


def _least_held(hand: int, named: int, doubtful: list[int], pagat: bool) -> int:
    permitted = [suit for suit in doubtful if permitted_suits(hand, pagat) >> suit & 1]
    return min([held_count(hand, named, pagat), *(length_in(hand, suit) for suit in permitted)])


def _evidence(
    record: TableRecord, scored: Scored, seat: int, best: int, is_lawful: bool
) -> Evidence:
    deal, known = scored.deal, scored.deal.known(seat)
    named = deal.trump if seat == deal.declarer else -1
    suit, counted, explanation = count_trumps(best, named, record.pagat)
    if known != best:
        number = counted_suit(best, named, record.pagat)
        counted, name = trumps_in(known, number), SUITS[number].name.lower()
        explanation = (
            f"{f'It named {name}' if named >= 0 else f'Its best case is {name}'}, in which its"
            f" known trumps are {counted or 'none'}. Given the other known cards, and who failed to"
            f" follow suit, no way of dealing the rest gives it more than {length_in(best, number)}"
            f"{'' if record.pagat else ' in a suit that is not its longest, which is barred'}."
        )
    public = bytes([HIDDEN] * 8), deal.followed if is_lawful else b"", deal.declarer, deal.trump
    return Evidence(
        hand=" ".join(map(str, cards_in(known))),
        suit=suit,
        counted=counted,
        provable_after_trick=provable_after(*public, seat, deal.bids[seat], record.pagat),
        **sheet_keys(scored.before),
        replay=replay_command(record.file, "--deal", deal.number),
        explanation=explanation,
    )
