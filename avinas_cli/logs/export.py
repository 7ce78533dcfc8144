"""A match as flat rows: one for the match, for each deal, or for each decision."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from avinas_cli.game.actions import OVER, spell_action
from avinas_cli.game.deal import Deal
from avinas_cli.game.positions.describing import row_text
from avinas_cli.game.records import BySide, DealRecord
from avinas_cli.game.seats import SEATS, SIDES, Side
from avinas_cli.logs.choices import deals_with_choices, lawful_deals
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import trick_of

Values = tuple[Any, ...]

_MATCH = ("file", "line", "match", "rules")
_PLAYERS = ("player_N", "player_E", "player_S", "player_W")
_SHEET = ("pips_NS", "pips_EW", "rams_NS", "rams_EW")
_DEAL = ("deal", "dealer", *(f"prior_{key}" for key in _SHEET), "kind", "sevens")
_OUTCOME = ("outcome", "deal_winner", "pips", "rams", "match_winner")


class Grain(NamedTuple):
    keys: tuple[str, ...]
    values: Callable[[LoggedMatch], Iterator[Values]]

    def rows(self, logged: LoggedMatch) -> Iterator[Values]:
        """Yields a match's rows. Raises InputError for a deal that the rules do not allow."""
        head = str(logged.file), logged.line, logged.record.id, logged.record.rules
        return (head + row for row in self.values(logged))


def _match_values(logged: LoggedMatch) -> Iterator[Values]:
    record, result = logged.record, logged.record.result
    terms = record.false_bids, record.max_deals, record.seed
    ending = len(record.deals), result.winner, result.reason, result.offender, result.detail
    yield *terms, *record.players.in_order(), *ending, *_both(result.pips), *_both(result.rams)


def _deal_values(logged: LoggedMatch) -> Iterator[Values]:
    players = logged.record.players.in_order()
    for deal, recorded in lawful_deals(logged):
        declarer = recorded.declarer and logged.record.player(recorded.declarer)
        bids = [(recorded.bids or {}).get(seat) for seat in SEATS]
        yield (
            *(*players, *_before(deal), *recorded.hands.in_order(), *bids),
            *(recorded.declarer, declarer, recorded.trump, len(deal.knocks)),
            *(" ".join(recorded.tricks or ()) or None, recorded.stopped_by),
            *(*_both(recorded.points), *_outcome(logged, deal, recorded)),
        )


def _decision_values(logged: LoggedMatch) -> Iterator[Values]:
    players = logged.record.players.in_order()
    for replayed in deals_with_choices(logged):
        before, outcome = _before(replayed.deal), _outcome(logged, *replayed[:2])
        for deal, action in replayed.choices:
            view = deal.view()
            trick = trick_of(deal)
            legal = " ".join([spell_action(deal.phase, other) for other in deal.legal_actions()])
            yield (
                *(*before, view.seat, view.side, players[deal.turn], deal.phase, trick),
                *(view.declarer, view.trump, len(deal.knocks), *map(view.points, SIDES)),
                *(row_text(view.hand), row_text(view.table) if view.table else None),
                *(legal, spell_action(deal.phase, action), *outcome),
            )


def _both(counts: BySide | None) -> Values:
    return (counts.NS, counts.EW) if counts else (None, None)


def _before(deal: Deal) -> Values:
    sheet = *map(deal.sheet.pips, SIDES), *map(deal.sheet.rams, SIDES)
    kind = "sevens" if deal.sevens else "no-sevens"
    return deal.number, SEATS[deal.dealer], *sheet, kind, deal.sevens


def _outcome(logged: LoggedMatch, deal: Deal, recorded: DealRecord) -> Values:
    penalty, match_winner = recorded.penalty, logged.record.result.winner
    if penalty is None:
        is_void = deal.phase is OVER and deal.declarer < 0
        return "void" if is_void else "forfeit", None, 0, 0, match_winner
    winner: Side = penalty.side.other
    outcome = "made" if winner is SEATS[deal.declarer].side else "lost"
    return outcome, winner, penalty.pips or 0, penalty.rams or 0, match_winner


GRAINS = {
    "match": Grain(
        (
            *(*_MATCH, "false_bids", "max_deals", "seed", *_PLAYERS),
            *("deals", "winner", "reason", "offender", "detail", *_SHEET),
        ),
        _match_values,
    ),
    "deal": Grain(
        (
            *(*_MATCH, *_PLAYERS, *_DEAL),
            *(f"{key}_{seat}" for key in ("hand", "bid") for seat in SEATS),
            *("declarer", "declarer_player", "trump", "knocks", "cards_played", "stopped_by"),
            *("points_NS", "points_EW", *_OUTCOME),
        ),
        _deal_values,
    ),
    "decision": Grain(
        (
            *(*_MATCH, *_DEAL, "seat", "side", "player", "phase", "trick"),
            *("declarer", "trump", "knocks", "points_NS", "points_EW"),
            *("hand", "table", "legal", "action", *_OUTCOME),
        ),
        _decision_values,
    ),
}
