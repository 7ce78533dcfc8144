"""Judges a suspect's cards and knocks with open hands, and compares them between its opponents."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Hashable
from typing import NamedTuple

from avinas_cli.game.actions import KNOCK, PLAY, STOP_ACTION, card_of
from avinas_cli.game.deal import Deal
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.seats import SEATS
from avinas_cli.logs.replay import replay_match
from avinas_cli.solver.open_cards import wins
from avinas_cli.solver.position import open_position

TESTS = ("cards", "knocks")


class Choice(NamedTuple):
    player: str
    opponents: tuple[str, str]
    match: int
    test: str
    situation: Hashable  # it is compared only with choices in the same one
    is_sound: bool


def choices_in(record: MatchRecord, number: int, players: Container[str]) -> list[Choice]:
    """Returns these players' choices in the sevens games of the match with that number."""
    names, choices, pending = record.players.in_order(), [], []

    def note(deal: Deal, action: int) -> None:
        if deal.sevens and names[deal.turn] in players and deal.forced_action() < 0:
            pending.append((deal.copy(), action))

    for replayed in replay_match(record, note):
        for deal, action in () if replayed.problem else pending:
            if judged := _knock(deal, action) or _card(deal, action):
                opponents = names[deal.turn ^ 1], names[deal.turn ^ 3]
                choices.append(Choice(names[deal.turn], opponents, number, *judged))
        pending.clear()
    return choices


def _lead_in_rams(deal: Deal) -> int:
    side = SEATS[deal.turn].side
    return deal.sheet.rams(side.other) - deal.sheet.rams(side)


def _knock(deal: Deal, action: int) -> tuple[str, Hashable, bool] | None:
    """Judges a chance to knock; None for any other decision.

    Not knocking is sound. An honest bot may knock by the sheet, so the sheet is part of the
    situation.
    """
    if deal.phase is not KNOCK:
        return None
    is_declaring = not (deal.turn ^ deal.declarer) & 1
    is_sound = not action or open_position(deal).can_take_all() == is_declaring
    pips = max(deal.sheet.pips(seat.side) for seat in SEATS[:2])
    return "knocks", (is_declaring, _lead_in_rams(deal), pips // 2), is_sound


def _card(deal: Deal, action: int) -> tuple[str, Hashable, bool] | None:
    """Judges a card.

    It is None unless some of the seat's cards would have won the deal, and some would not.
    """
    if deal.phase is not PLAY or action == STOP_ACTION:
        return None
    position, view = open_position(deal), deal.view()
    if len(view.legal_cards) < 2 or not wins(position, view, None):
        return None
    winners = [card for card in view.legal_cards if wins(position, view, card)]
    if len(winners) == len(view.legal_cards):
        return None
    ease = 4 * len(winners) // len(view.legal_cards)
    lead = max(-4, min(round(_lead_in_rams(deal) / 4), 4))
    return "cards", (ease, not view.table, lead), card_of(action) in winners


class Deficit(NamedTuple):
    sound: float  # the share of its choices against one opponent
    usual: float  # the same against the rest
    p_value: float  # of doing so much worse against that one, if it plays all alike


def deficit(choices: list[Choice], opponent: str) -> Deficit:
    """Compares choices within each situation, and takes each match as one observation."""
    counts = Counter(one.situation for one in choices)
    sound = Counter(one.situation for one in choices if one.is_sound)
    theirs = Counter(one.situation for one in choices if opponent in one.opponents)
    scores: tuple[defaultdict[int, float], ...] = defaultdict(float), defaultdict(float)
    for one in choices:
        is_theirs, count = opponent in one.opponents, counts[one.situation]
        weight = is_theirs - theirs[one.situation] / count
        scores[is_theirs][one.match] += weight * (sound[one.situation] / count - one.is_sound)
    rest = [one for one in choices if opponent not in one.opponents]
    return Deficit(
        sound=_share_sound([one for one in choices if opponent in one.opponents]),
        usual=_share_sound(rest),
        p_value=_p_value([list(group.values()) for group in scores]),
    )


def _share_sound(choices: list[Choice]) -> float:
    return sum(one.is_sound for one in choices) / max(len(choices), 1)


def _p_value(groups: list[list[float]]) -> float:
    """Returns how likely a total this high is if its true mean is 0, by Student's t."""
    freedom = min(map(len, groups)) - 1
    if freedom < 1:
        return 1.0
    variance = 0.0
    for scores in groups:
        mean = sum(scores) / len(scores)
        variance += sum((score - mean) ** 2 for score in scores) * len(scores) / (len(scores) - 1)
    total = sum(map(sum, groups))
    if total <= 1e-9 or variance <= 1e-12:
        return 1.0
    # Wallace's formula gives the normal deviate that is as unlikely as this t.
    z = math.sqrt((freedom - 0.5) * math.log1p(total * total / variance / freedom))
    return math.erfc(z / math.sqrt(2)) / 2
