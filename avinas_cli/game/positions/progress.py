"""How far a deal has got, and bringing a fresh deal that far."""

from avinas_cli.game.actions import KNOCK, OVER, PLAY, STOP_ACTION, Phase, face_down_action
from avinas_cli.game.deal import Deal

# The bids, the knocks, the trump suit, the cards played, the signal, the phase and the turn.
Progress = tuple[bytes, bytes, int, bytes, int, Phase, int]


def progress_of(deal: Deal) -> Progress:
    return deal.bids, deal.knocks, deal.trump, deal.played, deal.signal, deal.phase, deal.turn


def advance(deal: Deal, progress: Progress) -> Deal:
    bids, knocks, trump, played, signal, phase, turn = progress
    for bid in bids:
        deal.act(bid)
    if bids and trump >= 0:
        deal.act(trump)
    while deal.phase is KNOCK and not (phase is KNOCK and deal.turn == turn):
        deal.act(deal.turn in knocks)
    for place, card in enumerate(played):
        deal.act(face_down_action(card, signal) if place == 4 and signal >= 0 else card)
    if phase is OVER and deal.phase is PLAY:
        deal.act(STOP_ACTION)
    return deal
