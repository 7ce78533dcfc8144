"""Judges a bid from a real table, of whose hands only some cards may be known."""

from typing import Any

from avinas_cli.audit.evidence import count_trumps, replay_command, sheet_keys, trumps_in
from avinas_cli.audit.findings import Evidence, Kind
from avinas_cli.audit.proof import fitting_hands, provable_after
from avinas_cli.game.bids import counted_suit, held_count, is_exact, length_in, permitted_suits
from avinas_cli.game.bits import cards_in, count
from avinas_cli.game.cards import SUITS
from avinas_cli.game.dealing import HIDDEN
from avinas_cli.logs.table_record import Scored, TableRecord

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
        message = f"bid {bid}, held at most {most}" if lacking else f"bid {bid}, held {most}"
        return Kind.FALSE_BID, message, {"bid": bid, "held": most, "evidence": evidence}
    is_unnamed = seat == deal.declarer and deal.trump < 0
    least = min(_shortest(h, pagat) if is_unnamed else held_count(h, named, pagat) for h in hands)
    if bid > least:
        missing = [f"{lacking} of its cards"] if lacking else []
        if is_unnamed:
            missing.append("the trump suit")
        message = (
            f"bid {bid}, held from {least} to {most}; the record lacks {' and '.join(missing)}"
        )
        return Kind.UNPROVEN_BID, message, {"bid": bid}
    if not lacking and not is_unnamed and not is_exact(bid, best, named, pagat):
        return Kind.UNDERSTATED_BID, f"bid {bid}, held {most}", {"bid": bid, "held": most}
    return None


def _shortest(hand: int, pagat: bool) -> int:
    return min(length_in(hand, s) for s in range(4) if permitted_suits(hand, pagat) >> s & 1)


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
        if deal.followed:
            explanation += (
                " That rests on the tricks being noted in the order played, with no revoke."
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
