"""From the few cards and actions that somebody writes down to a whole deal that fits them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from avinas_cli.game.actions import (
    BID,
    EXPECTED,
    KNOCK,
    OVER,
    PLAY,
    STOP,
    TRUMP,
    Action,
    FaceDown,
    IllegalMove,
    Phase,
    Signal,
    action_of,
)
from avinas_cli.game.bits import count, lowest, mask_of, playable
from avinas_cli.game.cards import SUIT_NUMBER, Card, Suit, read_hand, read_suit
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import HIDDEN, is_seven
from avinas_cli.game.match import Scorekeeper
from avinas_cli.game.positions.hidden_hands import allowed_shapes, draw_shape, in_dealt_order
from avinas_cli.game.positions.progress import advance, progress_of
from avinas_cli.game.positions.shapes import fits, shape_of, ways
from avinas_cli.game.seats import SEAT_NUMBER, SEATS, read_seat
from avinas_cli.game.tricks import played_by, players_of, voids_of

Hands = Mapping[str, str | Iterable[Card | str]]

_WORDS: dict[str, Action] = {"pass": None, "knock": True, "stop": STOP}
_MOST_DRAWS = 200


def set_up(
    keeper: Scorekeeper, hands: Hands, actions: str | Iterable[Action | str], rng: Random
) -> Deal:
    """The keeper's next deal, after those actions. Raises ValueError."""
    places = _places(hands)
    words = re.findall(r"[^\s,|]+", actions) if isinstance(actions, str) else actions
    answers = [_read_action(word) if type(word) is str else word for word in words]
    number = keeper.deals + 1

    def deal_of(cards: bytes) -> Deal:
        return Deal(keeper.terms, keeper.sheet, number, cards, keeper.dealer(number))

    given = [mask_of(hand, 0, 8) for hand in places]
    # No knock or bid depends on the cards, so any pack will show who declares.
    draft = deal_of(_pack(places, given, [0] * 4, [(-1, 0)] * 4, True, rng))
    for count_before, answer in enumerate(answers):
        if draft.phase not in (KNOCK, BID) or isinstance(answer, Suit | Card | FaceDown):
            break
        _apply(draft, answer, count_before)
    for _ in range(_MOST_DRAWS):  # until the seat that is next has a choice, if it can have one
        cards = _fitting_pack(draft, places, answers, rng)
        deal = deal_of(cards)
        for count_before, answer in enumerate(answers):
            _apply(deal, answer, count_before)
        if deal.forced_action() < 0 or HIDDEN not in places[deal.turn]:
            break
    return advance(keeper.next_deal(cards), progress_of(deal))


def _places(hands: Hands) -> list[bytes]:
    places = [bytes([HIDDEN] * 8)] * 4
    seen: set[Card] = set()
    if len(set(map(read_seat, hands))) < len(hands):
        raise ValueError("a seat is in the hands twice")
    for seat, hand in hands.items():
        if isinstance(hand, str) and "|" in hand:
            raise ValueError(
                f"the hand of {seat} is sorted, as `avinas replay` prints it; give it in the order"
                " dealt, as the log has it, or use `avinas replay --as-test`"
            )
        cards = read_hand(hand)
        if len(cards) > 8:
            raise ValueError(f"{seat} has {len(cards)} cards, but a hand is dealt 8")
        for card in cards:
            if card in seen:
                raise ValueError(f"{card} is in the hands twice")
            seen.add(card)
        indexes = bytes(card.index for card in cards)
        places[SEAT_NUMBER[read_seat(seat)]] = indexes.ljust(8, bytes([HIDDEN]))
    return places


def _read_action(word: str) -> Action:
    text, _, signal = word.lower().partition(":")
    try:
        if text in _WORDS or text.isdecimal():
            return _WORDS[text] if text in _WORDS else int(text)
        if signal:
            return FaceDown(Card(text), Signal(signal))
        return Card(text) if text[:1] in "1789tjqka" else read_suit(text)
    except ValueError:
        forms = "pass, knock, 5, H, QC, AH:high or stop"
        raise ValueError(f"{word[:20]!r} is not an action; write one such as {forms}") from None


_DUTIES = {KNOCK: "knock or pass", BID: "bid or pass", TRUMP: "name a suit", PLAY: "play a card"}


def action_of_word(phase: Phase, word: str) -> int:
    """Raises ValueError or IllegalMove."""
    answer = _read_action(word.strip())
    try:
        return 0 if phase is KNOCK and answer is None else action_of(phase, answer)
    except IllegalMove:
        raise IllegalMove(word[:20], f"the seat is to {_DUTIES[phase]}") from None


def _apply(deal: Deal, answer: object, count_before: int) -> None:
    """Forced moves, and knocks that were declined, are made first if they were left out."""
    try:
        while deal.phase is KNOCK and isinstance(answer, Card | FaceDown):
            deal.act(0)
        while (forced := deal.forced_action()) >= 0 and not _means(deal, answer, forced):
            deal.act(forced)
        if deal.phase is OVER:
            raise ValueError(f"action {count_before + 1} is one too many: the deal is over")
        deal.act(0 if deal.phase is KNOCK and answer is None else action_of(deal.phase, answer))
    except IllegalMove as error:
        why, hint = str(error), ""
        if why.endswith(EXPECTED[deal.phase]):
            why = f"it must {'name trumps' if deal.phase is TRUMP else deal.phase} next"
            hint = "; write each seat's bid or pass" if deal.phase is BID else ""
        if deal.sevens and not deal.played:
            hint = f"; a hand's 4th or 8th card is a seven, so {SEATS[deal.declarer]} declares"
        elif answer is True:
            hint = "; only a seven as a hand's 4th or 8th card makes a sevens game"
        raise ValueError(f"action {count_before + 1}, by {SEATS[deal.turn]}: {why}{hint}") from None


def _means(deal: Deal, answer: object, action: int) -> bool:
    try:
        return action_of(deal.phase, answer) == action
    except IllegalMove:
        return False


def _fitting_pack(
    draft: Deal, places: list[bytes], answers: Sequence[object], rng: Random
) -> bytes:
    while draft.phase is BID and draft.forced_action() >= 0:
        draft.act(0)
    known, voids = [mask_of(hand, 0, 8) for hand in places], [0] * 4
    suits = [SUIT_NUMBER[answer] for answer in answers if isinstance(answer, Suit)]
    trump = suits[0] if suits and not draft.sevens else draft.trump
    cards = [a.card if isinstance(a, FaceDown) else a for a in answers]
    played = bytes(card.index for card in cards if isinstance(card, Card))
    if min(trump, draft.declarer) >= 0:
        played = _with_forced_cards(played, known, draft.declarer, trump)
    given = sum(known)
    if min(trump, draft.declarer) >= 0:
        for seat in range(4):
            if count(known[seat]) < 8:
                known[seat] |= played_by(seat, played, draft.declarer, trump) & ~given
                given |= known[seat]
                voids[seat] = voids_of(seat, played, draft.declarer, trump)
            if count(known[seat]) > 8:
                raise ValueError(f"{SEATS[seat]} plays a card that its hand has no room for")
    claims = [(-1, 0)] * 4
    for turn, bid in enumerate(draft.bids):
        seat = draft.bidder(turn)
        if HIDDEN in places[seat]:
            claims[seat] = trump if seat == draft.declarer else -1, bid
    return _pack(places, known, voids, claims, draft.pagat, rng)


def _with_forced_cards(written: bytes, hands: list[int], declarer: int, trump: int) -> bytes:
    """Put in those that were left out, of the seats whose whole hands are given."""
    played = b""
    while written and len(played) < 32:
        hand, place = hands[players_of(played, declarer, trump)[-1]], len(played)
        lead = played[place & ~3] if place & 3 else -1
        legal = playable(hand & ~mask_of(played, 0, place), lead, place // 4, trump)
        if count(hand) == 8 and count(legal) == 1 and lowest(legal) != written[0]:
            played += bytes([lowest(legal)])
        else:
            played, written = played + written[:1], written[1:]
    return played


def _pack(
    places: list[bytes],
    known: list[int],
    voids: list[int],
    claims: list[tuple[int, int]],
    pagat: bool,
    rng: Random,
) -> bytes:
    """`claims` are the suit that each seat named and its bid, which is made true if it can be."""
    pool = ~sum(known) & 0xFFFFFFFF
    for believed in (True, False):
        allowed = [
            allowed_shapes(known[seat], pool & ~voids[seat], named, bid * believed, pagat)
            for seat, (named, bid) in enumerate(claims)
        ]
        dead_ends: set[int] = set()
        for _ in range(_MOST_DRAWS):
            if (drawn := _share_out(shape_of(pool), allowed, dead_ends, rng)) is None:
                break
            cards, rest = b"", pool
            for seat in range(4):
                hand = draw_shape(rng, drawn[seat], rest)
                rest ^= hand
                cards += in_dealt_order(rng, known[seat] | hand, places[seat])
            fixed = b"".join(places)
            if not any(is_seven(cards[at]) and fixed[at] == HIDDEN for at in range(3, 32, 4)):
                return cards
    raise ValueError("no way of dealing the other cards fits these hands and actions")


def _share_out(
    whole: int, allowed: list[list[int]], dead_ends: set[int], rng: Random
) -> list[int] | None:
    """A shape for each seat, such that together they make `whole`."""
    if len(allowed) == 1:
        return [whole] if whole in allowed[0] else None
    if (key := 4 * whole + len(allowed) - 1) in dead_ends:
        return None
    shapes = [shape for shape in allowed[0] if fits(shape, whole)]
    weights = [ways(shape, whole) for shape in shapes]
    while shapes:
        (at,) = rng.choices(range(len(shapes)), weights)
        shape, _ = shapes.pop(at), weights.pop(at)
        if (others := _share_out(whole - shape, allowed[1:], dead_ends, rng)) is not None:
            return [shape, *others]
    dead_ends.add(key)
    return None
