"""Names a mistake, in words that suggest a rule to the bot's author."""

from avinas_cli.game.actions import BID, KNOCK, PLAY, STOP_ACTION
from avinas_cli.game.cards import PACK, Card
from avinas_cli.game.view import View

FALSE_BID = "bid falsely"


def kind_of(view: View, chosen: int, better: int) -> str:
    if view.phase is KNOCK:
        return "knocked with too weak a hand" if chosen else "did not knock with a sure hand"
    if view.phase is BID:
        if chosen and better:
            return "bid fewer trumps than it had"
        return "bid with too weak a hand" if chosen else "passed with a hand worth a bid"
    if view.phase is not PLAY:
        return "named the wrong suit"
    if chosen == STOP_ACTION:
        return "stopped when it should have played on"
    if better == STOP_ACTION:
        return "played on when it should have stopped"
    return _kind_of_card(view, PACK[chosen], PACK[better])


def _kind_of_card(view: View, played: Card, better: Card) -> str:
    if not view.table:
        if view.is_trump(played) == view.is_trump(better):
            is_same_suit = view.suit_of(played) is view.suit_of(better)
            return "led the wrong card of a suit" if is_same_suit else "led the wrong suit"
        return "led a trump too soon" if view.is_trump(played) else "did not lead a trump"
    wins, would_win = view.would_win(played), view.would_win(better)
    if wins and would_win:
        is_high = view.strength(played) > view.strength(better)
        return "won with too high a card" if is_high else "tried to win with too low a card"
    if view.winning is view.seat.partner:
        if wins != would_win:
            return "overtook its partner" if wins else "trusted its partner's card to win"
        if better.points > played.points:
            return "kept points from its partner"
        if played.points > better.points:
            return "gave its partner a card that it needed later"
    elif wins != would_win:
        return "took a trick that was better left" if wins else "let a trick go"
    return "gave points away" if played.points > better.points else "threw away the wrong card"
