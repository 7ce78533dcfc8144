"""Gives a person hints and reviews, and tries a bot in that seat with the same cards."""

from collections.abc import Sequence
from typing import NamedTuple

from avinas_cli._build import why_pure
from avinas_cli.entrants.defaults import WORLDS
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.game.actions import OVER, PLAY, IllegalMove
from avinas_cli.game.deal import Deal
from avinas_cli.game.match import Scorekeeper
from avinas_cli.game.recording import record_deal
from avinas_cli.game.records import DealRecord, MatchRecord
from avinas_cli.game.rules import Terms
from avinas_cli.game.seats import SEATS, Side
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Fault
from avinas_cli.hosting.table import Table
from avinas_cli.logs.replay import after_penalty
from avinas_cli.play.person.lost_on_purpose import BetterLost, better_lost, worth_to
from avinas_cli.play.person.saved_game import DealNote
from avinas_cli.play.round import guests_of, referee_match
from avinas_cli.solver.grading import Grade, grade_deals, play_of

# Without the compiled solver, a person would wait for minutes.
STRONG_BOT = "expert,worlds=0" if why_pure() else "expert"
_WORLDS = 4 if why_pure() else WORLDS
_PLAY_FOR_THE_MATCH = ("expert", "search")


class DealReview(NamedTuple):
    deal: Deal
    record: DealRecord
    mistakes: list[Grade]  # by what the person knew
    unlucky: list[Grade]  # cards that lost the deal, but not by the person's fault
    better_lost: BetterLost | None
    stand_in: DealRecord | None  # None after a forfeit, or if people play against each other
    against_stand_in: int

    def note(self) -> DealNote:
        return DealNote(len(self.mistakes), len(self.unlucky), self.against_stand_in)


class Coach:
    """Its host is its own, since the match's is busy."""

    def __init__(self, host: Host, seed: str, entrants: Sequence[Entrant], strong: Entrant) -> None:
        self.host, self.seed, self.strong = host, seed, strong
        self.people = [seat for seat in range(4) if not entrants[seat].seatings]
        self.with_stand_in = [one if one.seatings else strong for one in entrants]
        sources = {seat: one.at(seat).source for seat, one in enumerate(entrants) if one.seatings}
        self.schemers = [
            seat
            for seat, source in sources.items()
            if source.bundled and source.name in _PLAY_FOR_THE_MATCH
        ]

    def hint(self, deal: Deal) -> int:
        """The bot is shown the person's view, and has a seed that owes nothing to the match's."""
        return self.host.seat_inline(self.strong.name, self.strong.at(0), "0", None).decide(deal)

    def review(self, choices: list[tuple[Deal, int]], deal: Deal, record: DealRecord) -> DealReview:
        own = _graded(choices, self.people, _WORLDS)
        bots = [] if deal.sevens else _graded(choices, self.schemers, 1)
        side, *others = {SEATS[seat].side for seat in self.people}
        is_comparable = not others and (record.penalty or deal.declarer < 0)
        stand_in = self._played_by_stand_in(deal) if is_comparable else None
        lead = _worth(deal, record, side) - _worth(deal, stand_in, side) if stand_in else 0
        return DealReview(
            deal,
            record,
            mistakes=[grade for grade in own if grade.verdict == "mistake"],
            unlucky=[grade for grade in own if grade.verdict in ("bad luck", "unclear")],
            better_lost=better_lost(deal, record, bots),
            stand_in=stand_in,
            against_stand_in=(lead > 0) - (lead < 0),
        )

    def match_by_stand_in(self, terms: Terms) -> MatchRecord:
        return referee_match(self.host, terms, self.seed, "match", self.with_stand_in).record

    def _played_by_stand_in(self, played: Deal) -> DealRecord | None:
        keeper = Scorekeeper(played.terms)
        keeper.skip_to(played.number, played.dealer, played.sheet)
        deal = keeper.next_deal(played.cards)
        table = Table(self.host, guests_of(self.with_stand_in, self.seed))
        try:
            table.fill(played.terms)
            while deal.phase is not OVER:
                forced = deal.forced_action()
                deal.act(forced if forced >= 0 else table.players[deal.turn].decide(deal))
        except (Fault, IllegalMove):
            return None
        finally:
            table.clear([0] * 4, [0] * 4, -1)
        is_scored = keeper.settle(deal)
        return record_deal(deal, is_scored) if is_scored or deal.declarer < 0 else None


def _graded(choices: list[tuple[Deal, int]], seats: list[int], worlds: int) -> list[Grade]:
    cards = [(deal, action) for deal, action in choices if deal.phase is PLAY]
    plays = [
        play_of(deal, action, SEATS[deal.turn] if len(seats) > 1 else "", "", 0)
        for deal, action in cards
        if deal.turn in seats
    ]
    return next(grade_deals([plays], worlds, 1))


def _worth(deal: Deal, record: DealRecord, side: Side) -> float:
    """Fewer rams are always better. Fewer pips need not be."""
    sheet = after_penalty(deal.sheet, record.penalty)
    if deal.sevens:
        return sheet.rams(side.other) - sheet.rams(side)
    return round(worth_to(side, sheet, deal), 3)
