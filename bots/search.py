from collections.abc import Iterator

from avinas_cli import (
    STOP,
    Bot,
    Card,
    FaceDown,
    Position,
    Rules,
    Sampler,
    Seat,
    Sheet,
    Side,
    Signal,
    Stop,
    Suit,
    View,
)

from .heuristic import card_values
from .ladder import climb
from .stakes import after_pips, after_rams, after_stop, prospects

# A world is solved only as far as the rung that the declarers' points reach. The rungs around 61
# prefer a margin, since the real opponents and partner do not play as the solver would.
_SEVENS_RUNGS = (0, 49, 61, 73)
_PIP_RUNGS = (0, 1, 31, 49, 61, 73, 90, 120)
_MARGIN_SHARE = 0.2
_CLUB_SHARE = 0.002  # of the deal's stake, for each point by which a club player prefers a card
_EDGE = 0.3  # rams a sevens game that it expects to gain, so that it likes a match to go on
_PATIENT_DEALS = 60


class Search(Bot):
    """Samples the hidden hands, solves each with open cards, and plays to win the match.

    `worlds` is the number of deals that it samples for a decision.
    """

    def __init__(self, worlds: int = 24) -> None:
        if worlds < 1:
            raise ValueError("worlds must be 1 or more")
        self.worlds = worlds

    def bid(self, view: View) -> int | None:
        suits = [suit for suit in view.legal_suits if view.length(suit) in view.legal_bids]
        if not suits:
            return None
        suit, value = self._best_game(view, suits)
        return view.length(suit) if value > self._value_of_passing(view) else None

    def choose_trump(self, view: View) -> Suit:
        bid = view.bids[view.seat] or 0
        honest = [suit for suit in view.legal_suits if view.length(suit) >= bid]
        return self._best_game(view, honest)[0] if len(honest) > 1 else honest[0]

    def knock(self, view: View) -> bool:
        declarers, knocks = _declarers(view), len(view.knocks)
        gain, doubts = 0.0, 0
        for world in self._worlds(view):
            all_tricks = world.can_take_all()
            doubts += not all_tricks
            if view.declaring and doubts > self.worlds // 4:
                return False
            won_anyway = all_tricks or (not knocks and world.can_reach(61))
            gain += _value(view, after_rams(view, declarers, all_tricks, knocks + 1))
            gain -= _value(view, after_rams(view, declarers, won_anyway, knocks))
        return gain > 0

    def play(self, view: View) -> Card | FaceDown | Stop:
        if view.can_stop and view.sevens:
            return STOP
        values = self._slam_values(view) if view.knocks else self._point_values(view)
        card = max(values, key=values.__getitem__)
        if view.can_stop and self._should_stop(view, values[card]):
            return STOP
        if view.can_lead_face_down:
            return FaceDown(card, Signal.HIGH if card.points >= 10 else Signal.LOW)
        return card

    def _worlds(self, view: View) -> Iterator[Position]:
        sampler = Sampler(view)
        return (sampler.position(self.rng) for _ in range(self.worlds))

    def _slam_values(self, view: View) -> dict[Card, float]:
        values = {card: _CLUB_SHARE * value / 10 for card, value in card_values(view).items()}
        for world in self._worlds(view):
            for card in values:
                values[card] += (world.can_take_all(after=card) == view.declaring) / self.worlds
        return values

    def _point_values(self, view: View) -> dict[Card, float]:
        """For each legal card, the chance of winning the match after it."""
        rungs, worth = _ladder(view, _declarers(view))
        # A side that wants to lose the deal plays what a club player would not.
        won, lost = worth[rungs.index(61)], worth[rungs.index(49)]
        stake = won - lost if view.declaring else lost - won
        club = card_values(view)
        favourite = max(club.values()) if stake >= 0 else min(club.values())
        values = {card: _CLUB_SHARE * stake * (club[card] - favourite) for card in club}
        for world in self._worlds(view):
            rung = rungs.index(61)
            for card in values:
                rung = climb(world, card, rungs, rung)
                values[card] += worth[rung] / self.worlds
        return values

    def _should_stop(self, view: View, value_of_playing: float) -> bool:
        stopped = after_stop(view)
        if stopped.is_final:
            return stopped.leader is view.side
        return _value(view, stopped) > value_of_playing + (
            0 if view.points(view.side) >= 61 else 0.01
        )

    def _best_game(self, view: View, suits: list[Suit]) -> tuple[Suit, float]:
        sampler, worlds = Sampler(view), max(self.worlds // 3, 1)
        rungs, worth = _ladder(view, view.side)
        # Whatever the cards, the declarers can choose to lose: at once, where they may stop.
        if view.rules is Rules.PAGAT:
            thrown = _value(view, after_pips(view.sheet, view.side, 0, 0))
        else:
            thrown = min(worth[rungs.index(1)], worth[rungs.index(31)])
        values = dict.fromkeys(suits, 0.0)
        for suit in suits:
            for _ in range(worlds):
                world = sampler.position(self.rng, trump=suit, declarer=view.seat)
                values[suit] += worth[climb(world, None, rungs, rungs.index(61))] / worlds
        best = max(values, key=values.__getitem__)
        return best, max(values[best], thrown)

    def _value_of_passing(self, view: View) -> float:
        bidders = [seat for seat, bid in view.bids.items() if bid]
        if not bidders:
            return _value(view, view.sheet)
        declarer, sampler, worlds = bidders[-1], Sampler(view), max(self.worlds // 3, 1)
        rungs, worth = _ladder(view, declarer.side)
        value = 0.0
        for _ in range(worlds):
            hands = sampler.hands(self.rng)
            world = Position(hands, _likely_trump(view, declarer, hands[declarer]), declarer)
            value += worth[climb(world, None, rungs, rungs.index(61))] / worlds
        return value


def _declarers(view: View) -> Side:
    return view.side if view.declaring else view.side.other


def _value(view: View, sheet: Sheet) -> float:
    # Two bots that each expect to gain would otherwise wait for ever.
    return prospects(sheet, view, _EDGE if view.deal_number < _PATIENT_DEALS else 0.0)


def _ladder(view: View, declarers: Side) -> tuple[tuple[int, ...], list[float]]:
    """The rungs for this game, and what the match is worth to us on each."""
    if view.sevens:
        rungs: tuple[int, ...] = _SEVENS_RUNGS
        sheets = [after_rams(view, declarers, points >= 61, 0) for points in rungs]
    else:
        rungs = _PIP_RUNGS
        sheets = [after_pips(view.sheet, declarers, points, 120 - points) for points in rungs]
    worth = [_value(view, sheet) for sheet in sheets]
    just_lost, just_won = rungs.index(49), rungs.index(61)
    doubt = _MARGIN_SHARE * (worth[just_won] - worth[just_lost])
    worth[just_lost] += doubt
    worth[just_won] -= doubt
    return rungs, worth


def _likely_trump(view: View, declarer: Seat, hand: tuple[Card, ...]) -> Suit:
    """The suit whose length is nearest to the bid."""
    bid = view.bids[declarer] or 0
    return min(Suit, key=lambda s: abs(sum(c.rank in "QJ" or c.suit is s for c in hand) - bid))
