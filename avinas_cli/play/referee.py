"""Plays one match between four seated players."""

from collections.abc import Callable
from time import perf_counter

from avinas_cli.game.actions import OVER, IllegalMove
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import match_cards
from avinas_cli.game.match import Reason, Scorekeeper
from avinas_cli.game.recording import record_deal
from avinas_cli.game.records import DealRecord
from avinas_cli.game.rules import Terms
from avinas_cli.hosting.player import FailedPlayer, Player
from avinas_cli.hosting.specs import Fault

AfterDeal = Callable[[Deal, DealRecord], None]


class Referee:
    def __init__(self, terms: Terms, seed: str) -> None:
        self.keeper = Scorekeeper(terms)
        self.seed = seed
        self.deals: list[DealRecord] = []
        self.faulty_seat = -1
        self.explanation = ""
        self.failed_between_turns: dict[int, str] = {}
        # By seat: how many decisions, their seconds in all, and the longest.
        self.decisions = [0, 0, 0, 0]
        self.seconds = [0.0, 0.0, 0.0, 0.0]
        self.longest = [0.0, 0.0, 0.0, 0.0]
        self.latest = 0.0

    def play(self, players: list[Player], after_deal: AfterDeal | None) -> None:
        keeper, players = self.keeper, list(players)
        listeners = [seat for seat in range(4) if players[seat].wants_deal_over()]
        while keeper.ending is None:
            deal = keeper.next_deal(match_cards(self.seed, keeper.deals + 1))
            scored = False
            try:
                self._play_deal(deal, players)
            except IllegalMove as error:
                self.forfeit(deal, deal.turn, Fault(Reason.ILLEGAL_MOVE, error.move, str(error)))
            except Fault as fault:
                self.forfeit(deal, deal.turn, fault)
            else:
                scored = keeper.settle(deal)
                for seat in listeners:
                    self._tell_deal_over(deal, seat, players)
            self.deals.append(record_deal(deal, scored))
            if after_deal is not None:
                after_deal(deal, self.deals[-1])

    def forfeit(self, deal: Deal | None, seat: int, fault: Fault) -> None:
        self.keeper.forfeit(deal, seat, fault.reason, fault.detail)
        when = "before the first deal"
        if deal is not None:
            when = f"in deal {deal.number}, {self.latest:.3f} s after it was asked"
        self.faulty_seat = seat
        self.explanation = f"{fault.reason} {when}:\n{fault}"

    def _tell_deal_over(self, deal: Deal, seat: int, players: list[Player]) -> None:
        began, player = perf_counter(), players[seat]
        try:
            player.deal_over(deal.view_for(seat, self.keeper.sheet))
        except Fault as fault:
            # A log has a match end only on the offender's turn.
            told = f"deal_over failed after deal {deal.number}:\n{fault}"
            players[seat] = FailedPlayer(Fault(fault.reason, fault.detail, told))
            self.failed_between_turns[seat] = told
        self.seconds[seat] += perf_counter() - max(began, player.asked_again_at())

    def _play_deal(self, deal: Deal, players: list[Player]) -> None:
        # One reading of the clock ends a decision and begins the next: the engine's own share of
        # that time is under a microsecond.
        began = perf_counter()
        while deal.phase is not OVER:
            action = deal.forced_action()
            if action < 0:
                seat = deal.turn
                player = players[seat]
                try:
                    action = player.decide(deal)
                finally:
                    ended = perf_counter()
                    self.latest = ended - max(began, player.asked_again_at())
                    self.decisions[seat] += 1
                    self.seconds[seat] += self.latest
                    self.longest[seat] = max(self.longest[seat], self.latest)
                    began = ended
            deal.act(action)
