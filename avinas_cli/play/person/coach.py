"""Gives a person hints and reviews, and tries a bot in that seat with the same cards."""

from collections.abc import Sequence
from typing import NamedTuple

from avinas_cli._build import why_pure
from avinas_cli.entrants.defaults import WORLDS
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.game.actions import OVER, IllegalMove
from avinas_cli.game.bids import is_answerable
from avinas_cli.game.deal import Deal
from avinas_cli.game.match import Scorekeeper
from avinas_cli.game.recording import record_deal
from avinas_cli.game.records import DealRecord, MatchRecord
from avinas_cli.game.rules import FalseBids, Terms
from avinas_cli.game.seats import SEATS, Side
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Fault
from avinas_cli.hosting.table import Table
from avinas_cli.logs.replay import after_penalty
from avinas_cli.play.person.lost_on_purpose import BetterLost, better_lost
from avinas_cli.play.person.saved_game import DealNote
from avinas_cli.play.round import guests_of, referee_match
from avinas_cli.solver.equity import worth
from avinas_cli.solver.grading import BAD_LUCK, MISTAKE, UNCLEAR, Grade, Play, grade_deals, play_of
from avinas_cli.solver.hints import Hint, hint_for

# Without the compiled solver, a person would wait for minutes.
STRONG_BOT = "expert,worlds=0" if why_pure() else "expert"
_WORLDS = 4 if why_pure() else WORLDS
_PLAY_FOR_THE_MATCH = ("expert", "search")


class DealReview(NamedTuple):
    deal: Deal
    record: DealRecord
    grades: list[Grade]  # of the person's own choices
    better_lost: BetterLost | None
    stand_in: DealRecord | None  # None after a forfeit, or if people play against each other
    against_stand_in: int

    def with_verdict(self, *verdicts: str) -> list[Grade]:
        return [grade for grade in self.grades if grade.verdict in verdicts]

    def note(self) -> DealNote:
        mistakes, unlucky = self.with_verdict(MISTAKE), self.with_verdict(BAD_LUCK, UNCLEAR)
        return DealNote(len(mistakes), int(bool(unlucky)), self.against_stand_in, mistakes)


class Coach:
    """Its host is its own, since the match's is busy."""

    def __init__(self, host: Host, seed: str, entrants: Sequence[Entrant], strong: Entrant) -> None:
        self.host = host
        self.seed = seed
        self.strong = strong
        self.people = [seat for seat in range(4) if not entrants[seat].seatings]
        self.with_stand_in = [one if one.seatings else strong for one in entrants]
        sources = {seat: one.at(seat).source for seat, one in enumerate(entrants) if one.seatings}
        self.schemers = [
            seat
            for seat, source in sources.items()
            if source.bundled and source.name in _PLAY_FOR_THE_MATCH
        ]

    def hint(self, deal: Deal) -> Hint:
        """The bot is shown the person's view, and has a seed that owes nothing to the match's."""
        strong = self.host.seat_inline(self.strong.name, self.strong.at(0), "0", None)
        view, proposed = deal.view(), strong.decide(deal)
        has_lied = (view.bids.get(view.seat) or 0) > deal.held(deal.turn)
        is_an_offence = has_lied and is_answerable(deal.turn, deal.declarer, deal.pagat)
        if is_an_offence and view.false_bids is FalseBids.FORFEIT:
            return Hint(proposed, {}, [], is_in_vain=True)
        return hint_for(view, proposed, _WORLDS)

    def review(self, choices: list[tuple[Deal, int]], deal: Deal, record: DealRecord) -> DealReview:
        own = _plays_of(self.people, choices, deal)
        side, *others = {SEATS[seat].side for seat in self.people}
        is_comparable = not others and (record.penalty or deal.declarer < 0)
        stand_in = self._played_by_stand_in(deal) if is_comparable else None
        lead = _worth(deal, record, side) - _worth(deal, stand_in, side) if stand_in else 0
        if any(play.is_punished for play in own):
            lead = -1
        return DealReview(
            deal,
            record,
            grades=next(grade_deals([own], _WORLDS, 1)),
            better_lost=better_lost(deal, record, _plays_of(self.schemers, choices, deal)),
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


def _plays_of(seats: list[int], choices: list[tuple[Deal, int]], ended: Deal) -> list[Play]:
    """A play has a player's name only if there are several."""
    return [
        play_of(deal, action, ended, SEATS[deal.turn] if len(seats) > 1 else "")
        for deal, action in choices
        if deal.turn in seats
    ]


def _worth(deal: Deal, record: DealRecord, side: Side) -> float:
    """Fewer rams are always better. Fewer pips need not be."""
    sheet = after_penalty(deal.sheet, record.penalty)
    if deal.sevens:
        return sheet.rams(side.other) - sheet.rams(side)
    return round(worth(sheet, side, deal.terms, deal.number), 3)
