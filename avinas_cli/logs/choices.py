"""The points of a logged match at which a seat had a choice."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from avinas_cli.game.deal import Deal
from avinas_cli.game.records import DealRecord
from avinas_cli.game.scoring import Sheet
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import Replayed, after_penalty, replay_match


class DealWithChoices(NamedTuple):
    deal: Deal  # as it ended
    recorded: DealRecord
    choices: list[tuple[Deal, int]]  # the deal as it stood, and the action taken

    @property
    def sheet_after(self) -> Sheet:
        return after_penalty(self.deal.sheet, self.recorded.penalty)


def deals_with_choices(
    logged: LoggedMatch, only: Container[int] | None = None
) -> Iterator[DealWithChoices]:
    """Yields each deal of a match, with the choices that were made in it.

    Raises InputError for a deal that the rules do not allow.
    """
    choices: list[tuple[Deal, int]] = []

    def note(deal: Deal, action: int) -> None:
        if deal.forced_action() < 0:
            choices.append((deal.copy(), action))

    for replayed in replay_match(logged.record, note):
        if only is None or replayed.number in only:
            recorded = logged.record.deals[replayed.number - 1]
            yield DealWithChoices(_lawful(replayed, logged), recorded, choices.copy())
        choices.clear()


def lawful_deals(logged: LoggedMatch) -> Iterator[tuple[Deal, DealRecord]]:
    """Yields each deal as it ended. Raises InputError for one that the rules do not allow."""
    deals = (_lawful(replayed, logged) for replayed in replay_match(logged.record))
    return zip(deals, logged.record.deals, strict=True)


def _lawful(replayed: Replayed, logged: LoggedMatch) -> Deal:
    number, deal, problem = replayed
    if problem or deal is None:
        raise logged.place.error(f"deal {number}: {problem}", "audit the log")
    return deal
