"""What an organiser needs in order to show that a bid was false."""

import shlex

from avinas_cli.audit.findings import Evidence
from avinas_cli.audit.proof import provable_after
from avinas_cli.game.bids import counted_suit
from avinas_cli.game.bits import cards_in, strength_of, trumps
from avinas_cli.game.cards import SUITS
from avinas_cli.game.deal import Deal
from avinas_cli.game.notation import write_cards
from avinas_cli.game.records import BySide
from avinas_cli.game.seats import SIDES
from avinas_cli.logs.reading import STDIN, LoggedMatch


def gather_evidence(logged: LoggedMatch, deal: Deal, seat: int, bid: int) -> Evidence:
    hand = deal.dealt(seat)
    suit = counted_suit(hand, deal.named_by(seat), deal.pagat)
    counted = sorted(cards_in(hand & trumps(suit)), key=lambda card: -strength_of(card.index, suit))
    return Evidence(
        hand=write_cards(deal.cards, 8 * seat, 8 * seat + 8),
        suit=SUITS[suit].value,
        counted=" ".join(map(str, counted)),
        provable_after_trick=provable_after(deal, seat, bid),
        pips=BySide(*map(deal.sheet.pips, SIDES)),
        rams=BySide(*map(deal.sheet.rams, SIDES)),
        replay=replay_command(logged, deal.number),
    )


def replay_command(logged: LoggedMatch, deal_number: int) -> str:
    file = str(logged.file)
    if file.startswith("-") and logged.file != STDIN:
        file = f"./{file}"
    # Ids repeat in logs that were joined, so the line goes with the id.
    which = ["--match", logged.record.id] if logged.record.id.isprintable() else []
    which += ["--line", str(logged.line), "--deal", str(deal_number)]
    return shlex.join(["avinas", "replay", file, *which])
