"""What an organiser needs in order to show that a bid was false."""

import shlex
from pathlib import Path

from avinas_cli.audit.findings import Evidence
from avinas_cli.audit.kinds_of_lie import gain_from_declaring, is_better_lost, slips_behind
from avinas_cli.audit.proof import provable_after
from avinas_cli.game.bids import counted_suit, is_answerable, length_in, permitted_suits
from avinas_cli.game.bits import cards_in, strength_of, trumps
from avinas_cli.game.cards import SUITS
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import checked_cards
from avinas_cli.game.encoding.notation import write_cards
from avinas_cli.game.records import BySide
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SEATS, SIDES
from avinas_cli.logs.reading import STDIN, LoggedMatch


def gather_evidence(logged: LoggedMatch, deal: Deal, seat: int, bid: int) -> Evidence:
    shown, game = checked_cards(deal.cards, deal.dealer, -1), (deal.declarer, deal.trump)
    suit, counted, explanation = count_trumps(deal.dealt(seat), deal.named_by(seat), deal.pagat)
    # Ids repeat in logs that were joined, so the line goes with the id.
    which = ["--match", logged.record.id] if logged.record.id.isprintable() else []
    side = SEATS[seat].side
    gain = gain_from_declaring(deal.sheet, side, deal.terms, deal.number)
    return Evidence(
        hand=write_cards(deal.cards, 8 * seat, 8 * seat + 8),
        suit=suit,
        counted=counted,
        provable_after_trick=provable_after(
            shown, deal.visible_cards(), *game, seat, bid, deal.pagat
        ),
        **sheet_keys(deal.sheet),
        replay=replay_command(logged.file, *which, "--line", logged.line, "--deal", deal.number),
        explanation=explanation,
        slips=slips_behind(bid, deal.dealt(seat), deal.pagat),
        gain=gain,
        bid_to_lose=is_better_lost(deal.sheet, side, gain),
        is_offence=is_answerable(seat, deal.declarer, deal.pagat),
    )


def sheet_keys(sheet: Sheet) -> dict[str, BySide]:
    return {"pips": BySide(*map(sheet.pips, SIDES)), "rams": BySide(*map(sheet.rams, SIDES))}


def trumps_in(hand: int, suit: int) -> str:
    """Spells the hand's trumps, with the strongest first."""
    cards = sorted(cards_in(hand & trumps(suit)), key=lambda card: -strength_of(card.index, suit))
    return " ".join(map(str, cards))


def count_trumps(hand: int, named: int, pagat: bool) -> tuple[str, str, str]:
    """The suit that a whole hand is held to, the cards that count, and that in sentences."""
    suit = counted_suit(hand, named, pagat)
    counted, name = trumps_in(hand, suit), SUITS[suit].name.lower()
    which = f"Its {'longest' if pagat else 'longest permitted'} suit is {name}"
    cards = f": {counted}" if counted else ""
    text = (
        f"{f'It named {name}' if named >= 0 else which}. With the queens and jacks, which are"
        f" always trumps, that gives it {length_in(hand, suit)}{cards}."
    )
    longest = counted_suit(hand, -1, True)
    if (length := length_in(hand, longest)) > length_in(hand, suit):
        is_barred = not permitted_suits(hand, pagat) >> longest & 1
        why = "the belarusian rules bar the longest suit" if is_barred else "it did not name them"
        text += f" {SUITS[longest].name.title()} would give {length}, but {why}."
    return SUITS[suit].value, counted, text


def replay_command(file: Path, *flags: object) -> str:
    name = f"./{file}" if str(file).startswith("-") and file != STDIN else str(file)
    return shlex.join(["avinas", "replay", name, *map(str, flags)])
