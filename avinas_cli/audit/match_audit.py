"""Re-derives every deal, move and score of one match."""

from typing import Any

import msgspec

from avinas_cli.audit.evidence import gather_evidence
from avinas_cli.audit.findings import Finding, Kind
from avinas_cli.audit.sorted_hands import SORTED, looks_sorted
from avinas_cli.game.actions import KNOCK, OVER, IllegalMove
from avinas_cli.game.bids import is_exact
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import match_cards
from avinas_cli.game.match import FAULTS, Reason, Scorekeeper
from avinas_cli.game.recording import record_deal, record_outcome, record_result
from avinas_cli.game.records import DealRecord
from avinas_cli.game.seats import SEAT_NUMBER, SEATS
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import after_penalty, dealt_cards, first_dealer, replay_deal
from avinas_cli.logs.schedule import parse_id


class MatchAudit:
    """Audits one match as it is constructed.

    `findings` then holds the findings and the notes, and `bids` has the number of bids of each
    seat.
    """

    def __init__(self, logged: LoggedMatch) -> None:
        self.logged = logged
        self.record = logged.record
        self.keeper = Scorekeeper(logged.record.terms)
        self.keeper.first_dealer = first_dealer(logged.record)
        self.findings: list[Finding] = []
        self.bids = [0, 0, 0, 0]
        self.followed = True  # whether every deal could be replayed, so that the result is known
        self._check_players()
        for recorded in self.record.deals:
            self._check_deal(recorded)
        if self.followed:
            self._check_result()
        if self.record.seed is None:
            self._excuse_sorted_hands()

    def _excuse_sorted_hands(self) -> None:
        """Accuses nobody in a flawed match whose hands look sorted.

        Sorting changes which cards were checked, and so the whole game.
        """
        kinds = {finding.kind for finding in self.findings}
        has_broken = kinds - {Kind.FALSE_BID, Kind.UNDERSTATED_BID}
        if has_broken and any(map(looks_sorted, self.record.deals)):
            self.findings.clear()
            self.report(Kind.WRONG_DEAL, SORTED)

    def report(self, kind: Kind, message: str, deal: int = 0, seat: int = -1, **more: Any) -> None:
        self.findings.append(
            Finding(
                kind=kind,
                file=str(self.logged.file),
                line=self.logged.line,
                match=self.record.id,
                deal=deal or None,
                seat=SEATS[seat] if seat >= 0 else None,
                player=self.record.player(SEATS[seat]) if seat >= 0 else None,
                message=message,
                **more,
            )
        )

    def _check_players(self) -> None:
        parsed = parse_id(self.record.id)
        if parsed and parsed[0].players(parsed[1]) != self.record.players.in_order():
            self.report(Kind.WRONG_MATCH, "the players are not seated as the id says")

    def _check_deal(self, recorded: DealRecord) -> None:
        keeper = self.keeper
        number = keeper.deals + 1
        if keeper.ending is not None and self.followed:
            self.report(Kind.WRONG_SCORE, "the match was over before this deal", number)
            self.followed = False
        cards = dealt_cards(recorded.hands)
        if recorded.dealer is not SEATS[keeper.dealer(number)]:
            self.report(Kind.WRONG_DEAL, f"the dealer is {SEATS[keeper.dealer(number)]}", number)
        if cards is None:
            self.report(Kind.WRONG_DEAL, "the hands are not one pack, eight cards to each", number)
            keeper.deals += 1
            self._pass_over(recorded)
            return
        if self.record.seed is not None and cards != match_cards(self.record.seed, number):
            self.report(Kind.WRONG_DEAL, "the hands are not those that the seed deals", number)

        deal = keeper.next_deal(cards)
        try:
            replay_deal(deal, recorded)
        except IllegalMove as error:
            self._check_bids(deal)
            seat = -1 if deal.phase is OVER else deal.turn
            self.report(Kind.ILLEGAL_MOVE, str(error), number, seat)
            self._pass_over(recorded)
            return
        self._check_bids(deal)
        if deal.phase is OVER:
            # The engine was dealt these hands, and has just accepted each card of these tricks.
            due = record_outcome(deal, keeper.settle(deal), recorded.hands, recorded.tricks or [])
            self._compare(recorded, due, number)
        else:
            self._check_unfinished(deal, recorded)

    def _pass_over(self, recorded: DealRecord) -> None:
        """Takes a deal's score on trust, so that the deals after it can still be checked."""
        self.followed = False
        self.keeper.sheet = after_penalty(self.keeper.sheet, recorded.penalty)

    def _check_bids(self, deal: Deal) -> None:
        for turn in range(len(deal.bids)):
            bid, seat = deal.bids[turn], deal.bidder(turn)
            if not bid:
                continue
            self.bids[seat] += 1
            held = deal.held(seat)
            if bid > held:
                kind, evidence = Kind.FALSE_BID, gather_evidence(self.logged, deal, seat, bid)
            elif not is_exact(bid, deal.dealt(seat), deal.named_by(seat), deal.pagat):
                kind, evidence = Kind.UNDERSTATED_BID, None
            else:
                continue
            message = f"bid {bid}, held {held}"
            self.report(kind, message, deal.number, seat, bid=bid, held=held, evidence=evidence)

    def _check_unfinished(self, deal: Deal, recorded: DealRecord) -> None:
        """Checks a deal that was cut short.

        Only a fault by the seat whose turn it is may do that, and it must end the match.
        """
        result = self.record.result
        last = deal.number == len(self.record.deals)
        if not last or result.reason not in (*FAULTS, Reason.FALSE_BID):
            self.report(Kind.WRONG_SCORE, "the deal is unfinished", deal.number)
            self._pass_over(recorded)
            return
        while deal.phase is KNOCK and SEATS[deal.turn] is not result.offender:
            deal.act(0)
        if deal.forced_action() >= 0:
            message = "the deal ends where a seat had one legal action, and so was not asked"
            self.report(Kind.WRONG_SCORE, message, deal.number)
        reason = result.reason if result.reason in FAULTS else Reason.CRASH
        self.keeper.forfeit(deal, deal.turn, reason, result.detail)
        expected = record_deal(deal, False)
        if recorded.declarer is None and recorded.trump is None and not recorded.tricks:
            expected.declarer = expected.trump = None  # a writer may wait for the play to begin
        self._compare(recorded, expected, deal.number)

    def _check_result(self) -> None:
        result = self.record.result
        if not self.record.deals and result.reason in FAULTS and result.offender:
            self.keeper.forfeit(None, SEAT_NUMBER[result.offender], result.reason, None)
        if self.keeper.ending is None:
            self.report(Kind.WRONG_SCORE, "the match has a result, but its deals do not end it")
        else:
            self._compare(result, record_result(self.keeper), 0)

    def _compare(self, recorded: msgspec.Struct, expected: msgspec.Struct, deal: int) -> None:
        if recorded == expected:
            return
        for key in expected.__struct_fields__:
            found, due = getattr(recorded, key), getattr(expected, key)
            # The dealer has its own finding, a detail is free text, and [] is as good as absent.
            if (found or None) != (due or None) and key not in ("dealer", "detail"):
                found, due = msgspec.json.encode(found).decode(), msgspec.json.encode(due).decode()
                self.report(Kind.WRONG_SCORE, f"{key} is {found}, but the play gives {due}", deal)
