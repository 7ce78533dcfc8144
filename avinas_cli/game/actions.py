"""What a seat can be asked, what it can answer, and the numbers that the engine uses for both.

An action is a small number whose meaning depends on the phase:

    knock   0 no, 1 yes
    bid     0 a pass, 1 to 8 a length
    trump   0 to 3, a suit
    play    0 to 31 a card; 32 to 127 a card face down, 32 for each signal; 128 a stop
"""

import json
from enum import Enum, StrEnum
from numbers import Integral
from typing import Any, Final, NamedTuple

from avinas_cli.errors import clip
from avinas_cli.game.cards import NAMES, PACK, SUITS, Card, Suit


class Phase(StrEnum):
    """What is to be decided next in a deal."""

    KNOCK = "knock"
    BID = "bid"
    TRUMP = "trump"
    PLAY = "play"
    OVER = "over"


class Signal(StrEnum):
    """The look that goes with a face-down lead. It need not be true."""

    HIGH = "high"
    LOW = "low"
    BLANK = "blank"


class FaceDown(NamedTuple):
    """A lead to the second trick by a seat with no trump left."""

    card: Card
    signal: Signal = Signal.BLANK


class Stop(Enum):
    """The type of `STOP`, which ends the deal in place of a card."""

    STOP = "stop"


Action = Card | FaceDown | Stop | Suit | int | None  # a knock is a bool


class IllegalMove(Exception):
    """An action that the rules forbid; `move` is what was attempted."""

    def __init__(self, move: str, why: str) -> None:
        super().__init__(f"{move}: {why}")
        self.move = move


KNOCK, BID, TRUMP, PLAY, OVER = Phase
STOP: Final = Stop.STOP
STOP_ACTION: Final = 128
SIGNALS = tuple(Signal)

# For each phase, by action: what a Python bot answers, and how the protocol spells it.
ANSWERS: dict[Phase, tuple[Any, ...]] = {
    KNOCK: (False, True),
    BID: (None, *range(1, 9)),
    TRUMP: SUITS,
    PLAY: (*PACK, *(FaceDown(card, signal) for signal in SIGNALS for card in PACK), STOP),
}
SPELLINGS: dict[Phase, tuple[str | int | None, ...]] = {
    KNOCK: ANSWERS[KNOCK],
    BID: ANSWERS[BID],
    TRUMP: tuple(map(str, SUITS)),
    PLAY: (*NAMES, *(f"{name}:{signal}" for signal in SIGNALS for name in NAMES), "stop"),
}
_ACTIONS = {
    phase: {answer: action for action, answer in enumerate(answers)}
    for phase, answers in ANSWERS.items()
}
METHODS = {KNOCK: "knock", BID: "bid", TRUMP: "choose_trump", PLAY: "play"}
KINDS = {
    KNOCK: "True or False",
    BID: "None or a whole number from 1 to 8",
    TRUMP: "a Suit",
    PLAY: "a Card, a FaceDown or STOP",
}
EXPECTED = {phase: f"{METHODS[phase]}() must return {kind}" for phase, kind in KINDS.items()}


def action_of(phase: Phase, answer: object) -> int:
    """The action that a Python bot's answer stands for, whether or not it is legal now."""
    # True and 1.0 are both equal to 1, but neither is a bid.
    counts = phase is not BID or answer is None or type(answer) is int
    try:
        if counts or (isinstance(answer, Integral) and not isinstance(answer, bool)):
            return _ACTIONS[phase][answer]
    except (KeyError, TypeError):
        pass
    raise IllegalMove(describe_answer(answer), EXPECTED[phase])


def face_down_action(card: int, signal: int) -> int:
    return 32 * (signal + 1) + card


def card_of(action: int) -> Card:
    """The card of a play that is no stop, whether it is face up or down."""
    return PACK[action & 31]


def describe_answer(answer: object) -> str:
    """The same words in every run: `repr` could hold an address or a path."""
    if isinstance(answer, Card):
        return str(answer)
    if answer is None or type(answer) in (bool, float, str):
        return clip(json.dumps(answer, ensure_ascii=False))
    if type(answer) is int and answer.bit_length() < 64:
        return str(answer)
    return clip(f"<{type(answer).__name__}>")


def spell_action(phase: Phase, action: int) -> str:
    """Spells an action in one word, as `Game.from_hands` reads it."""
    if phase is KNOCK:
        return "knock" if action else "pass"
    return str(SPELLINGS[phase][action] or "pass")


def describe_action(phase: Phase, action: int) -> str:
    if phase is KNOCK:
        return "knock" if action else "no knock"
    if phase is BID:
        return f"bid {action}" if action else "pass"
    return f"trump {SUITS[action]}" if phase is TRUMP else str(SPELLINGS[PLAY][action])
