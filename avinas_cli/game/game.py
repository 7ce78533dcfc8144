"""A whole match that the caller steps."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any, NamedTuple

import msgspec

from avinas_cli.game.actions import (
    ANSWERS,
    BID,
    EXPECTED,
    KINDS,
    KNOCK,
    OVER,
    PLAY,
    TRUMP,
    Action,
    IllegalMove,
    Phase,
    action_of,
)
from avinas_cli.game.bids import length_in
from avinas_cli.game.bits import cards_in
from avinas_cli.game.cards import PACK, Card
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import deal_cards
from avinas_cli.game.match import Ending, Scorekeeper
from avinas_cli.game.positions.describing import public_position, row_text, whose_turn
from avinas_cli.game.positions.progress import advance, progress_of
from avinas_cli.game.positions.setting_up import Hands, action_of_word, set_up
from avinas_cli.game.recording import record_deal, record_match
from avinas_cli.game.rules import DEFAULT_TERMS, read_terms
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SEAT_NUMBER, SEATS, SIDES, Seat, Side, read_seat
from avinas_cli.game.seeds import read_seed
from avinas_cli.game.view import View


class DealResult(NamedTuple):
    """How a deal ended. `losers` is None if it was void, or if a false bid left it unscored."""

    number: int
    declarer: Seat | None
    points: dict[Side, int]
    losers: Side | None
    pips: int
    rams: int

    def paid(self, side: Side) -> int:
        """The pips or rams that the other side took, or minus those that this one did."""
        if side not in SIDES:
            raise ValueError(f"a side is NS or EW, and not {side!r}")
        return (self.pips + self.rams) * (-1 if side == self.losers else 1)


class Game:
    """A whole match, which you step one action at a time.

    The same seed gives the same deals as `avinas match --seed`. A seat with only one legal action
    is not asked: that action is made for you.
    """

    __slots__ = ("_deal", "_finished", "_is_seeded", "_keeper", "_seed")

    def __init__(
        self,
        seed: str | int | None = None,
        *,
        rules: str = DEFAULT_TERMS.rules,
        false_bids: str = DEFAULT_TERMS.false_bids,
        max_deals: int = DEFAULT_TERMS.max_deals,
        played_for: str = DEFAULT_TERMS.played_for,
        match_stake: int = DEFAULT_TERMS.match_stake,
    ) -> None:
        keeper = Scorekeeper(read_terms(rules, false_bids, max_deals, played_for, match_stake))
        text = read_seed(seed)
        self._begin(keeper, keeper.next_deal(deal_cards(text, 1)), text, True)

    def _begin(self, keeper: Scorekeeper, deal: Deal, seed: str, is_seeded: bool) -> None:
        self._keeper = keeper
        self._deal = deal
        self._seed = seed
        self._is_seeded = is_seeded  # whether the seed gives every deal, the first included
        # The latest deal, whether it was scored, and those before it. Copies share this chain.
        self._finished: tuple[Any, ...] = ()
        self._move_on()

    @classmethod
    def from_hands(
        cls,
        hands: Hands,
        actions: str | Iterable[Action | str] = (),
        *,
        dealer: str | None = None,
        sheet: Sheet | None = None,
        deal_number: int = 1,
        seed: str | int = 0,
        rules: str = DEFAULT_TERMS.rules,
        false_bids: str = DEFAULT_TERMS.false_bids,
        max_deals: int = DEFAULT_TERMS.max_deals,
        played_for: str = DEFAULT_TERMS.played_for,
        match_stake: int = DEFAULT_TERMS.match_stake,
    ) -> "Game":
        """Set up a position, as in `Game.from_hands({"N": "QC QS JD AH"}, "4 pass pass pass H")`.

        Each hand is as it was dealt, so its 4th and 8th cards are the checked ones. The cards
        that you leave out are dealt by `seed`, so as to fit the actions and to check no seven.
        """
        terms = read_terms(rules, false_bids, max_deals, played_for, match_stake)
        text = read_seed(seed)
        if not 1 <= deal_number <= terms.max_deals:
            raise ValueError(f"deal_number must be from 1 to max_deals, {terms.max_deals}")
        if not isinstance(hands, Mapping) or not isinstance(sheet, Sheet | None):
            raise TypeError('give hands as in {"N": "QC 7H"}, and the sheet as a Sheet')
        if sheet is not None and sheet.is_final:
            raise ValueError("with 12 pips on the sheet, the match is over")
        keeper = Scorekeeper(terms)
        number = keeper.dealer(deal_number) if dealer is None else SEAT_NUMBER[read_seat(dealer)]
        keeper.skip_to(deal_number, number, sheet or Sheet())
        return game_at(keeper, set_up(keeper, hands, actions, Random(text)), text)

    @property
    def is_over(self) -> bool:
        """Whether the match has ended."""
        return self._keeper.ending is not None

    @property
    def turn(self) -> Seat | None:
        """The seat that must decide; None once the match is over."""
        return None if self._deal.phase is OVER else SEATS[self._deal.turn]

    @property
    def phase(self) -> Phase:
        """What is to be decided. It is `over` only when the whole match is."""
        return self._deal.phase

    @property
    def deal_number(self) -> int:
        """This deal, counting from 1."""
        return self._deal.number

    @property
    def sheet(self) -> Sheet:
        """The score of the deals that are finished."""
        return self._keeper.sheet

    @property
    def result(self) -> Ending | None:
        """Who won, and why; None until the match is over."""
        return self._keeper.ending

    @property
    def ended_deal(self) -> DealResult | None:
        """The deal that the last action ended, if it ended one."""
        deal = self._deal
        is_fresh = deal.phase is KNOCK and deal.turn == deal.declarer
        is_fresh = is_fresh or (deal.phase is BID and not deal.bids)
        if not self._finished or not (is_fresh or deal.phase is OVER):
            return None
        record = record_deal(self._finished[0], self._finished[1])
        points = {side: record.points.of(side) if record.points else 0 for side in SIDES}
        taken = record.penalty
        penalty = (taken.side, taken.pips or 0, taken.rams or 0) if taken else (None, 0, 0)
        return DealResult(self._finished[0].number, record.declarer, points, *penalty)

    def view(self, seat: str | None = None) -> View:
        """What a seat knows; by default, the seat whose turn it is."""
        number = self._deal.turn if seat is None else SEAT_NUMBER[read_seat(seat)]
        return self._deal.view_for(number, self._keeper.sheet)

    def legal_actions(self, honest: bool = False) -> list[Action]:
        """What `apply` accepts now. With `honest`, less the bids and suits that make a bid false.

        If a false bid has been made already, and no suit makes it true, every suit is given.
        """
        deal = self._deal
        if deal.phase is PLAY and not deal.can_stop and not deal.can_lead_face_down:
            return list(cards_in(deal.legal))
        actions = deal.legal_actions()
        if honest and deal.phase is BID:
            held = deal.held(deal.turn)
            actions = [bid for bid in actions if bid <= held]
        elif honest and deal.phase is TRUMP:
            hand = deal.hands[deal.turn]
            actions = [s for s in actions if length_in(hand, s) >= deal.high_bid] or actions
        return [ANSWERS[deal.phase][action] for action in actions]

    def apply(self, action: Action | str) -> None:
        """Make the move of the seat whose turn it is. An illegal one raises ValueError.

        It may be a word, as in `from_hands`.
        """
        deal = self._deal
        try:
            if deal.phase is PLAY and type(action) is Card:
                deal.act(action.index)
            elif deal.phase is OVER:
                raise ValueError("the match is over")
            elif type(action) is str:
                deal.act(action_of_word(deal.phase, action))
            else:
                deal.act(action_of(deal.phase, action))
        except IllegalMove as error:
            why = str(error).replace(EXPECTED[deal.phase], f"a {deal.phase} is {KINDS[deal.phase]}")
            raise ValueError(f"illegal move by {SEATS[deal.turn]}: {why}") from None
        self._move_on()

    def _move_on(self) -> None:
        """Goes on to the next decision, or to the end of the match."""
        keeper, deal = self._keeper, self._deal
        while keeper.ending is None:
            if deal.phase is OVER:
                self._finished = deal, keeper.settle(deal), self._finished
                if keeper.ending is None:
                    deal = self._deal = keeper.next_deal(deal_cards(self._seed, keeper.deals + 1))
            else:
                forced = deal.forced_action()
                if forced < 0:
                    return
                deal.act(forced)

    def record(self) -> dict[str, Any]:
        """The match as a line of a log. Until it is over, `result` is None."""
        deals = [record_deal(deal, scored) for deal, scored in self._history()]
        if self._deal.phase is not OVER:
            deals.append(record_deal(self._deal, False))
        seed = self._seed if self._is_seeded else None
        record = record_match("match", seed, SEATS, deals, self._keeper)
        line: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(record))
        return line

    def _history(self) -> list[tuple[Deal, bool]]:
        history, link = [], self._finished
        while link:
            history.append(link[:2])
            link = link[2]
        return history[::-1]

    def copy(self) -> "Game":
        """A game at the same point, which goes its own way from here."""
        twin = Game.__new__(Game)
        twin._keeper = self._keeper.copy()
        twin._deal = self._deal.copy()
        twin._seed = self._seed
        twin._is_seeded = self._is_seeded
        twin._finished = self._finished
        return twin

    def __copy__(self) -> "Game":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Game":
        return self.copy()

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        deals = [pair[0] for pair in self._history()]
        if not self.is_over:
            deals.append(self._deal)
        first = deals[0]
        start = first.terms, first.number, first.dealer, first.sheet
        played = [(deal.cards, progress_of(deal)) for deal in deals]
        return restore_game, (start, self._seed, self._is_seeded, played)

    def __repr__(self) -> str:
        view, ending = self.view(), self.result
        if ending is not None:
            state = f"won by {ending.winner}" if ending.winner else "drawn"
            return f"<Game {state} ({ending.reason}) in {self.deal_number} deals; {view.sheet!r}>"
        # In the order dealt, as `from_hands` takes them.
        cards = [PACK[card] if card not in self._deal.played else None for card in self._deal.cards]
        rows = [row_text(filter(None, cards[at : at + 8])) for at in range(0, 32, 8)]
        hands = ", ".join([f"{seat} {row}" for seat, row in zip(SEATS, rows, strict=True)])
        return f"<Game {whose_turn(view)}; {hands}; {public_position(view)}>"


def game_at(keeper: Scorekeeper, deal: Deal, seed: str) -> Game:
    """A game that starts from the keeper's latest deal; `seed` gives those after it."""
    game = Game.__new__(Game)
    game._begin(keeper, deal, seed, False)
    return game


def restore_game(
    start: tuple[Any, ...], seed: str, is_seeded: bool, played: list[tuple[bytes, Any]]
) -> Game:
    keeper = Scorekeeper(start[0])
    keeper.skip_to(start[1], start[2], start[3])
    finished: tuple[Any, ...] = ()
    for cards, progress in played:
        deal = advance(keeper.next_deal(cards), progress)
        if deal.phase is OVER:
            finished = deal, keeper.settle(deal), finished
    game = game_at(keeper, deal, seed)
    game._is_seeded, game._finished = is_seeded, finished
    return game
