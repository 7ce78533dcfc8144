"""Checks whatever a table record gives. It accuses only where no unknown card could excuse."""

from typing import Any

from avinas_cli.audit.evidence import count_trumps, replay_command, sheet_keys, trumps_in
from avinas_cli.audit.findings import Evidence, Finding, Kind
from avinas_cli.audit.kinds_of_lie import gain_from_declaring, is_better_lost, slips_behind
from avinas_cli.audit.proof import fitting_hands, provable_after
from avinas_cli.game.bids import (
    counted_suit,
    held_count,
    is_answerable,
    is_exact,
    length_in,
    permitted_suits,
)
from avinas_cli.game.bits import bit, cards_in, count, mask_of, playable, suit_to_follow
from avinas_cli.game.cards import NAMES, SUITS
from avinas_cli.game.dealing import HIDDEN, deal_cards
from avinas_cli.game.match import FAULTS, Reason
from avinas_cli.game.positions.describing import row_text
from avinas_cli.game.records import Penalty
from avinas_cli.game.rules import Terms
from avinas_cli.game.seats import SEATS, SIDES
from avinas_cli.game.tricks import players_of, voids_of
from avinas_cli.logs.table_records.record import NotedDeal, NotedResult, Scored, TableRecord

_FORFEITS = (*FAULTS, Reason.FALSE_BID)
EVERY_SHAPE = 1000


class TableAudit:
    """Audits a table record as it is constructed.

    `findings` then holds the findings and the notes, and `bids` has the number of bids of each
    seat.
    """

    def __init__(self, record: TableRecord) -> None:
        self.record = record
        self.findings: list[Finding] = []
        self.bids = [0, 0, 0, 0]
        for scored in record.scored():
            if not scored.deal.slip:
                self._check_deal(scored)
        if record.result:
            self._check_result(record.result, scored)

    def _report(
        self, kind: Kind, message: str, at: NotedDeal | NotedResult, seat: int = -1, **more: Any
    ) -> None:
        if seat >= 0:
            more.update(seat=SEATS[seat], player=self.record.players[seat])
        if isinstance(at, NotedDeal):
            more.update(deal=at.number)
        more.update(file=str(self.record.file), match=self.record.id)
        self.findings.append(Finding(kind=kind, line=at.line, message=message, **more))

    def _check_deal(self, scored: Scored) -> None:
        deal, before = scored.deal, len(self.findings)
        voids = self._check_play(deal)
        is_lawful = len(self.findings) == before
        self._check_suit(deal, voids)
        for seat in filter(deal.bids.__getitem__, deal.bids):
            self.bids[seat] += 1
            if verdict := judge_bid(self.record, scored, seat, voids, is_lawful):
                self._report(*verdict[:2], deal, seat, **verdict[2])
        self._check_stop(deal)
        self._check_score(deal)
        if self.record.seed is not None:
            cards = deal_cards(self.record.seed, deal.number)
            if any(deal.known(seat) & ~mask_of(cards, 8 * seat, 8 * seat + 8) for seat in range(4)):
                self._report(Kind.WRONG_DEAL, "the hands are not those that the seed deals", deal)

    def _check_play(self, deal: NotedDeal) -> list[int]:
        """Returns what each seat has shown that it lacks, as far as that can be believed."""
        played, game = deal.followed, (deal.declarer, deal.trump)
        known = [deal.known(seat) for seat in range(4)]
        voids, held = [voids_of(seat, played, *game) for seat in range(4)], list(known)
        for place, (card, seat) in enumerate(zip(played, players_of(played, *game), strict=False)):
            lead, trick = played[place & ~3] if place & 3 else -1, place // 4
            legal = playable(held[seat], lead, trick, deal.trump)
            if not legal & bit(card):
                voids[seat] &= ~suit_to_follow(played[place & ~3], trick, deal.trump)
                duty = "play a trump" if trick < 2 else "follow suit"
                message = f"{NAMES[card]} is a revoke: it held {row_text(cards_in(legal))}"
                message += f", and had to {duty}"
                self._report(Kind.ILLEGAL_MOVE, message, deal, seat, trick=trick + 1)
            held[seat] ^= bit(card)
        if fitting_hands(0, known, voids, -1, 0, True, 1):
            return voids
        message = "the other cards fit in no hand, so somebody revoked or a card is misnoted"
        self._report(Kind.ILLEGAL_MOVE, message, deal)
        return [0] * 4

    def _check_suit(self, deal: NotedDeal, voids: list[int]) -> None:
        if deal.is_sevens is not False or min(deal.declarer, deal.trump) < 0:
            return
        known = [deal.known(seat) for seat in range(4)]
        if not fitting_hands(deal.declarer, known, voids, deal.trump, 0, self.record.pagat, 1):
            can_hold = fitting_hands(deal.declarer, known, voids, deal.trump, 0, True, 1)
            why = "its longest suit, which the belarusian rules bar" if can_hold else "but had none"
            hint = "; if the table allows it, write `rules: pagat`" if can_hold else ""
            message = f"it named {SUITS[deal.trump].name.lower()}, {why}{hint}"
            self._report(Kind.ILLEGAL_MOVE, message, deal, deal.declarer)

    def _check_stop(self, deal: NotedDeal) -> None:
        seat, pagat = deal.stopped_by, self.record.pagat
        if seat < 0:
            return
        if deal.declarer >= 0 and (seat ^ deal.declarer) & 1:
            why = "only the declarers may stop"
        elif deal.is_sevens is pagat or deal.knocks:
            kind = "a no-sevens game" if pagat else "a sevens game with no knock"
            why = f"the {self.record.rules} rules allow a stop only in {kind}"
        elif not pagat and deal.points.get(seat & 1, 61) < 61:
            why = "the belarusian rules allow a stop only with 61 points"
        else:
            return
        self._report(Kind.ILLEGAL_MOVE, f"it stopped, but {why}", deal, seat)

    def _check_score(self, deal: NotedDeal) -> None:
        if not deal.possible_points():
            taken, noted = deal.taken(), _by_side(deal.points)
            if (
                any(points < taken[side] for side, points in deal.points.items())
                or sum(taken) == 120
            ):
                why = f"the tricks that are noted give {_by_side(dict(enumerate(taken)))}"
            else:
                why = "the pack holds 120, all of which are taken unless there is a knock or a stop"
            self._report(Kind.WRONG_SCORE, f"the points are {noted}, but {why}", deal)
        elif deal.penalty and deal.penalty not in (
            due := deal.possible_penalties(self.record.pagat)
        ):
            fitting = " or ".join(sorted(map(_penalty_text, due)))
            message = f"the penalty is {_penalty_text(deal.penalty)}, but the deal gives {fitting}"
            self._report(Kind.WRONG_SCORE, message, deal)

    def _check_result(self, result: NotedResult, last: Scored) -> None:
        """Where deals are missing, or have no score, the sheet can only have more pips."""
        is_unscored = result.reason in _FORFEITS and not last.deal.penalty
        sheet = last.before if is_unscored else last.after
        goes_on = max(result.pips.values(), default=0) >= 12 and not sheet.is_final
        is_whole = last.is_whole and not goes_on
        for key, noted, due in (
            ("pips", result.pips, sheet.pips),
            ("rams", result.rams, sheet.rams),
        ):
            for side, written in noted.items():
                is_short = key == "pips" and written < due(SIDES[side]) and not sheet.is_final
                if is_short or (is_whole and written != due(SIDES[side])):
                    message = f"the sheet has {written} {key} against {SIDES[side]}"
                    message += f", but the deals give {due(SIDES[side])}"
                    if not sheet.is_final:
                        message += "; write `- {}` for any that were not noted"
                    self._report(Kind.WRONG_SCORE, message, result)
        if last.is_whole and sheet.is_final and result.reason not in _FORFEITS:
            winner, reason = sheet._verdict()
            if result.winner not in (None, winner) or result.reason not in (None, reason):
                message = f"by the deals, {winner} win, and the reason is {reason}"
                self._report(Kind.WRONG_SCORE, message, result)


def judge_bid(
    record: TableRecord, scored: Scored, seat: int, voids: list[int], is_lawful: bool
) -> tuple[Kind, str, dict[str, Any]] | None:
    """Returns what is wrong with a seat's bid, or None if it is certainly true.

    `is_lawful` says whether the play broke no rule.
    """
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
    side, gain = SEATS[seat].side, None
    if scored.is_whole:
        gain = gain_from_declaring(scored.before, side, Terms(record.rules), 0)
    return Evidence(
        hand=" ".join(map(str, cards_in(known))),
        suit=suit,
        counted=counted,
        provable_after_trick=provable_after(*public, seat, deal.bids[seat], record.pagat),
        **sheet_keys(scored.before),
        replay=replay_command(record.file, "--deal", deal.number),
        explanation=explanation,
        slips=slips_behind(deal.bids[seat], known, record.pagat) if known == best else None,
        gain=gain,
        bid_to_lose=is_better_lost(scored.before, side, gain) if gain else None,
        is_offence=is_answerable(seat, deal.declarer, record.pagat),
    )


def _by_side(counts: dict[int, int]) -> str:
    return ", ".join(f"{SIDES[side]} {count}" for side, count in sorted(counts.items()))


def _penalty_text(penalty: Penalty) -> str:
    count, unit = (penalty.pips, "pip") if penalty.pips else (penalty.rams, "ram")
    return f"{count} {unit if count == 1 else unit + 's'} to {penalty.side}"
