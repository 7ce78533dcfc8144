"""Works out what follows from the notes on a deal, and finds where they contradict each other.

No player can hold a card twice, or outbid with a lower bid. So these are the writer's mistakes.
"""

from avinas_cli.game.bits import bit, count, mask_of, trumps
from avinas_cli.game.cards import NAMES
from avinas_cli.game.seats import SEATS
from avinas_cli.game.tricks import players_of
from avinas_cli.logs.table_records.record import NotedDeal


class Slip(Exception):
    def __init__(self, key: str, problem: str, trick: int | None = None) -> None:
        super().__init__(problem)
        self.key = key
        self.trick = trick


def work_out(deal: NotedDeal, hands: dict[int, bytes], tricks: list[bytes]) -> None:
    """Raises Slip."""
    _take_cards(deal, hands, tricks)
    _settle_kind(deal)
    if deal.is_sevens:
        _settle_sevens_game(deal)
    elif deal.bids:
        _settle_auction(deal)
    if deal.stopped_by >= 0 and len(deal.played) == 32:
        raise Slip("stopped_by", "the deal was stopped, but all eight tricks were played")
    if deal.signal >= 0 and len(deal.followed) > 4 and trumps(deal.trump) & bit(deal.played[4]):
        raise Slip("face_down", f"{NAMES[deal.played[4]]} is a trump, so was not led face down")
    _check_holders(deal)


def _take_cards(deal: NotedDeal, hands: dict[int, bytes], tricks: list[bytes]) -> None:
    in_hands = b"".join(hands.values())
    for card in in_hands:
        if in_hands.count(card) > 1:
            raise Slip("hands", f"{NAMES[card]} is written twice in the hands")
    for seat, cards in hands.items():
        if len(cards) > 8:
            raise Slip("hands", f"{SEATS[seat]} has {len(cards)} cards, and not 8")
        deal.hands[seat] = mask_of(cards, 0, len(cards))
    written: list[str] = []
    for number, trick in enumerate(deal.tricks[len(tricks) :], len(tricks)):  # after a lost card
        if len(trick.split()) > 4:
            raise Slip("tricks", f"trick {number + 1} has more than four cards", number)
    for number, trick in enumerate(deal.tricks):
        for name in (word for word in trick.split() if word != "?"):
            if name in written:
                raise Slip("tricks", f"{name} is written twice in the tricks", number)
            written.append(name)
    for number, cards in enumerate(tricks):
        if len(cards) > 4 or (len(cards) < 4 and number + 1 < len(tricks)):
            problem = f"trick {number + 1} needs its four cards, with a comma only after the last"
            raise Slip("tricks", problem, number)
        deal.played += cards


def _settle_kind(deal: NotedDeal) -> None:
    if deal.sevens or deal.knocks:
        key = "sevens" if deal.sevens else "knocks"
        if deal.bids or deal.sevens == 0:
            raise Slip(key, f"`{key}` makes it a sevens game, which has sevens and no bids")
        deal.is_sevens = True
    elif deal.bids or deal.sevens == 0:
        deal.is_sevens = False
    elif deal.penalty:
        deal.is_sevens = bool(deal.penalty.rams)


def _settle_sevens_game(deal: NotedDeal) -> None:
    if deal.trump >= 0:
        seven = 8 * deal.trump
        holder = next((seat for seat in range(4) if deal.hands[seat] & bit(seven)), deal.declarer)
        if deal.declarer not in (-1, holder):
            raise Slip("declarer", f"{SEATS[holder]} has {NAMES[seven]}, and so is the declarer")
        if holder >= 0:
            deal.declarer = holder
            deal.hands[holder] |= bit(seven)
    sides = [seat & 1 for seat in deal.knocks]
    if len(set(sides)) < len(sides) or (deal.declarer >= 0 and sides[:1] == [~deal.declarer & 1]):
        raise Slip("knocks", "one of the declarers knocks first, and one defender may knock back")


def _settle_auction(deal: NotedDeal) -> None:
    dealers = range(4) if deal.dealer < 0 else [deal.dealer]
    orders = [[(dealer + 1 + turn) & 3 for turn in range(4)] for dealer in dealers]
    spoken = [[deal.bids[seat] for seat in order if deal.bids.get(seat)] for order in orders]
    turns = next((o for o, b in zip(orders, spoken, strict=True) if b == sorted(b)), orders[-1])
    deal.bids = {seat: deal.bids[seat] for seat in turns if seat in deal.bids}
    top, high = -1, 0
    for seat, bid in deal.bids.items():
        if 0 < bid <= high:
            problem = f"{SEATS[seat]}'s {bid} is not above {SEATS[top]}'s {high}"
            if deal.dealer >= 0:
                problem += f" (from the dealer's left, {SEATS[turns[0]]} speaks first)"
            raise Slip("bids", problem)
        top, high = (seat, bid) if bid else (top, high)
    if deal.declarer in deal.bids and deal.declarer != top:
        raise Slip("declarer", f"{SEATS[deal.declarer]} did not make the highest bid")
    deal.declarer = top if deal.declarer < 0 else deal.declarer
    if deal.is_void and (deal.trump >= 0 or deal.played or deal.points or deal.penalty):
        raise Slip("bids", "all four passed, so the deal was void and was not played")


def _check_holders(deal: NotedDeal) -> None:
    seats = players_of(deal.followed, deal.declarer, deal.trump)
    known = list(deal.hands)
    for place, card in enumerate(deal.followed):
        seat, where = seats[place], f"in trick {place // 4 + 1}"
        played = f"{NAMES[card]} falls to {SEATS[seat]} {where}, counting from the lead, but"
        for other in range(4):
            if other != seat and deal.hands[other] & bit(card):
                raise Slip("tricks", f"{played} it is {SEATS[other]}'s card", place // 4)
        known[seat] |= bit(card)
        if count(known[seat]) > 8:
            raise Slip("tricks", f"{played} it is not in that hand", place // 4)
    for seat in range(4):
        if count(known[seat]) > 8:
            raise Slip("hands", f"as declarer, {SEATS[seat]} must have the trump seven")
