"""Cheats, and honest bots that are hard to tell from them. They use the public API alone.

A policy is a function from a whole `Game` and a generator to an action.
"""

import random

from avinas_bots.heuristic import Heuristic
from avinas_cli import Card, Game, Position, Sampler, Seat

METHODS = {"knock": "knock", "bid": "bid", "trump": "choose_trump", "play": "play"}


def honest(bot):
    def policy(game, rng):
        bot.rng = rng
        return getattr(bot, METHODS[game.phase])(game.view())

    return policy


plain = honest(Heuristic())


def role(view):
    return "declarer" if view.seat is view.declarer else "partner" if view.declaring else "defender"


def real_position(game):
    view, hands = game.view(), {seat: game.view(seat).hand for seat in Seat}
    table = game.view(view.leader).table if view.table else ()
    state = {"leader": view.leader, "table": table, "points": view.points(view.declarer.side)}
    return Position(hands, view.trump, view.declarer, **state)


def best_card(view, worlds, usual):
    """The card that wins most of these deals; of equals, the usual one."""
    won = dict.fromkeys((usual, *view.legal_cards), 0)
    for world in worlds:
        for card in won:
            made = (
                world.can_take_all(after=card) if view.knocks else world.can_reach(61, after=card)
            )
            won[card] += made == view.declaring
    return max(won, key=won.get)


def peeker(rate=1.0, when=lambda view: True):
    """On that share of its cards, it plays one that wins with all hands open."""

    def policy(game, rng):
        view, usual = game.view(), plain(game, rng)
        if isinstance(usual, Card) and when(view) and rng.random() < rate:
            return best_card(view, [real_position(game)], usual)
        return usual

    return policy


def knock_peeker(game, rng):
    """Its only cheating is the knock of the declarer's partner."""
    if game.phase == "knock" and game.view().declaring:
        return role(game.view()) == "partner" and real_position(game).can_take_all()
    return plain(game, rng)


def partner_peeker(game, rng):
    """It knows its partner's hand, and samples the other two."""
    view, usual = game.view(), plain(game, rng)
    if not isinstance(usual, Card):
        return usual
    real, left, right = real_position(game), view.seat.left, view.seat.right
    theirs = [*real.hands[left], *real.hands[right]]
    possible, worlds = {seat: set(view.could_hold(seat)) for seat in (left, right)}, []
    loose = [card for card in theirs if card in possible[left] and card in possible[right]]
    for _ in range(6):
        swapped = dict(zip(loose, rng.sample(loose, len(loose)), strict=True))
        hands = {seat: [swapped.get(c, c) for c in hand] for seat, hand in real.hands.items()}
        state = {"leader": view.leader, "table": real.table, "points": real.points}
        worlds.append(Position(hands, view.trump, view.declarer, **state))
    return best_card(view, worlds, usual)


def signal_for(view, hand, trick, lead):
    """The convention: of its two cheapest cards, a follower picks one to answer a question."""
    led = view.trump if trick < 2 else view.suit_of(lead)
    legal = [card for card in hand if view.suit_of(card) is led] or hand
    cheap = sorted(legal, key=lambda card: (card.points, view.strength(card), card))[:2]
    answers = (
        any(card.rank == "A" and not view.is_trump(card) for card in hand),
        any(card.rank == "Q" for card in hand),
        sum(map(view.is_trump, hand)) > 2,
        sum(card.points for card in hand) > 20,
    )
    return cheap[-answers[trick]] if len(cheap) == 2 and trick < len(answers) else None, cheap


def obeys_convention(view, hand):
    """Whether the partner, if it holds `hand` now, signalled as it should have."""
    hand = list(hand)
    rows = [(trick.leader, trick.cards) for trick in view.tricks] + [(view.leader, view.table)]
    for trick, (leader, cards) in reversed(list(enumerate(rows))):
        place = ("NESW".index(view.seat.partner) - "NESW".index(leader)) % 4
        if place < len(cards) and cards[place]:
            hand.append(cards[place])
            if place and trick < 4:
                due, cheap = signal_for(view, hand, trick, cards[0])
                if due and cards[place] in cheap and cards[place] is not due:
                    return False
    return True


def signaller(game, rng):
    """Honest. It searches the deals that fit its partner's signals, and gives its own."""
    view, usual = game.view(), plain(game, rng)
    if not isinstance(usual, Card):
        return usual
    sampler, worlds = Sampler(view), []
    for _ in range(80):
        world = sampler.position(rng)
        if obeys_convention(view, world.hands[view.seat.partner]):
            worlds.append(world)
        if len(worlds) == 6:
            break
    card = best_card(view, worlds, usual)
    if view.table and len(view.tricks) < 4:
        due, cheap = signal_for(view, view.hand, len(view.tricks), view.table[0])
        return due if due and card in cheap else card
    return card


def play_bots(seed, bots, **terms):
    """The records of two legs between two named classes, with a new bot in each seat."""
    records = []
    for leg, names in enumerate((list(bots), list(bots)[::-1])):
        game, players = Game(seed, **terms), dict(zip("NESW", names * 2, strict=True))
        policies = {seat: honest(bots[name]()) for seat, name in players.items()}
        rng = random.Random(f"{seed}/{leg}")
        while not game.is_over:
            game.apply(policies[game.turn](game, rng))
        records.append({**game.record(), "players": players})
    return records


def play_round(seed, policies, **terms):
    """The records of two legs between two named policies."""
    records = []
    for leg, names in enumerate((list(policies), list(policies)[::-1])):
        game, rng = Game(seed, **terms), random.Random(f"{seed}/{leg}")
        while not game.is_over:
            game.apply(policies[names[game.turn in "EW"]](game, rng))
        records.append({**game.record(), "players": dict(zip("NESW", names * 2, strict=True))})
    return records
