"""What another bot would do at each decision of a logged match, with a debugger if need be."""

import pdb
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.settings import Settings
from avinas_cli.errors import InputError, Interrupted
from avinas_cli.game.actions import OVER, PLAY, Phase, spell_action
from avinas_cli.game.deal import Deal
from avinas_cli.game.positions.describing import row_text
from avinas_cli.game.seats import SEATS, Seat
from avinas_cli.hosting.player import InlinePlayer, Player
from avinas_cli.hosting.seat_replay import ask, questions
from avinas_cli.hosting.specs import Fault, Isolation
from avinas_cli.logs.choices import deals_with_choices
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import trick_of
from avinas_cli.play.arena import Arena, RunOptions
from avinas_cli.play.league import Notify
from avinas_cli.play.seat_alone import UNANSWERED, history_of, seated_alone


class Opinion(NamedTuple):
    deal: int
    trick: int | None
    phase: Phase
    seat: Seat
    player: str
    hand: str
    table: str
    logged: str
    bot: str | None  # None if it failed
    same: bool


class Opinions(NamedTuple):
    bot: str
    decisions: list[Opinion]  # in the order played
    failures: list[str]


class _Quit(Interrupted):
    """The user has left the debugger, which is no crash of the bot's."""


class _Debugger(pdb.Pdb):
    def set_quit(self) -> None:
        self.has_quit = True
        super().set_quit()

    def stop_in(self, method: Callable[..., Any], view: object) -> Any:
        self.has_quit = False
        answer = self.runcall(method, view)
        if self.has_quit:
            raise _Quit
        return answer


def second_opinion(
    logged: LoggedMatch,
    bot: str,
    deals: range,
    seats: list[int] | None,
    settings: Settings,
    notify: Notify,
    debug_trick: int | None = None,
) -> Opinions:
    """Each seat's bot sees the match from its start, so that it remembers what it would have.

    `debug_trick` is the trick in which to enter the debugger; 0 is the bids and knocks.
    With no `seats`, it gets those of the entrant of its name, or else all.
    """
    replayed = list(islice(deals_with_choices(logged, range(deals.stop)), deals.stop - 1))
    if replayed and replayed[-1].deal.phase is not OVER:  # the decision at which a bot forfeited
        replayed[-1].choices.append((replayed[-1].deal.copy(), UNANSWERED))
    shown = [deal for one in replayed[deals.start - 1 :] for deal, _ in one.choices]
    if debug_trick is not None:
        settings.isolation = Isolation.INLINE
    found: dict[int, Opinion] = {}
    failures = []
    with Arena.for_trial(settings, [bot], RunOptions(notify=notify), [logged.file]) as arena:
        entrant = arena.admit_sound(bot)
        seats = seats or _own_seats(entrant, logged)
        order = {deal: place for place, deal in enumerate(shown) if deal.turn in seats}
        stops = [deal for deal in order if (trick_of(deal) or 0) == debug_trick]
        if debug_trick is not None:
            _require_stops(stops, list(order), debug_trick)
        if stops and entrant.at(0).source.command:
            raise InputError(f"--pdb works for Python bots, and {entrant.name} is a program")
        for seat in dict.fromkeys([*(deal.turn for deal in stops), *seats]):
            name, number = logged.record.player(SEATS[seat]), 1
            try:
                with seated_alone(arena.host, logged.record, entrant, seat) as player:
                    for deal, action in questions(player, history_of(replayed, seat)):
                        number = deal.number
                        if deal in order:
                            found[order[deal]] = _opinion(deal, name, action, None)
                        answer = _debug(player, deal) if deal in stops else ask(player, deal)
                        if deal in order:
                            found[order[deal]] = _opinion(deal, name, action, answer)
            except Fault as fault:
                failures.append(f"As {SEATS[seat]} it failed in deal {number}: {fault}")
                failures += getattr(fault, "__notes__", [])
            except _Quit:
                return Opinions(entrant.name, [], [])
    failures = [entrant.at(0).source.without_paths(text) for text in failures if text]
    return Opinions(entrant.name, [found[place] for place in sorted(found)], failures)


def _own_seats(entrant: Entrant, logged: LoggedMatch) -> list[int]:
    """A duel calls two bots of one name NAME-new and NAME-old."""
    players = [name.casefold() for name in logged.record.players.in_order()]
    names = entrant.name, f"{entrant.name}-new", entrant.at(0).source.name
    own = next((name.casefold() for name in names if name.casefold() in players), None)
    return [seat for seat in range(4) if own in (None, players[seat])]


def _require_stops(stops: list[Deal], decisions: list[Deal], trick: int) -> None:
    if not stops:
        tricks = ", ".join(map(str, sorted({trick_of(deal) or 0 for deal in decisions})))
        fix = f"choose from {tricks}" if tricks else "choose another deal or seat"
        raise InputError(f"--trick {trick}: no seat that you named had a choice there", fix)


def _debug(player: Player, deal: Deal) -> int:
    assert isinstance(player, InlinePlayer)
    play, methods, debugger = player.play, player.methods, _Debugger(nosigint=True)
    player.methods = {phase: partial(debugger.stop_in, one) for phase, one in methods.items()}
    player.play = player.methods[PLAY]
    try:
        return ask(player, deal)
    finally:
        player.play, player.methods = play, methods


def _opinion(deal: Deal, player: str, logged: int, answer: int | None) -> Opinion:
    view = deal.view()
    return Opinion(
        deal=deal.number,
        trick=trick_of(deal),
        phase=deal.phase,
        seat=view.seat,
        player=player,
        hand=row_text(view.hand),
        table=row_text(view.table) if view.table else "",
        logged=spell_action(deal.phase, logged) if logged >= 0 else "forfeit",
        bot=None if answer is None else spell_action(deal.phase, answer),
        same=answer == logged,
    )
