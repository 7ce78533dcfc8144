"""Writes the decisions of one trick of a logged match as tests for pytest."""

import os
import textwrap
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from avinas_cli.authoring.seat_again import is_a_plain_file
from avinas_cli.entrants.catalogue import find_bot
from avinas_cli.entrants.entries import entry_from_argument
from avinas_cli.entrants.snapshots.bot_records import is_bundled_record
from avinas_cli.entrants.submissions.uploads import Upload, submission_digest
from avinas_cli.errors import InputError, printable
from avinas_cli.game.actions import ANSWERS, METHODS, OVER, STOP, FaceDown, spell_action
from avinas_cli.game.cards import Card
from avinas_cli.game.deal import Deal
from avinas_cli.game.rules import DEFAULT_TERMS
from avinas_cli.game.seats import SEAT_NUMBER, SEATS
from avinas_cli.hosting.specs import Setup
from avinas_cli.logs.choices import deals_with_choices
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import trick_of
from avinas_cli.play.logged_bots import LoggedBots
from avinas_cli.play.seat_alone import UNANSWERED
from avinas_cli.results.manifest import BotRecord

_GIVE_A_BOT = "give --bot FILE.py, and the --seat in which it played"


class _Author(NamedTuple):
    """How a test that is run from this folder finds the bot."""

    bot: str
    folder: str
    options: dict[str, Any]


def tests_of(
    logged: LoggedMatch, number: int | None, trick: int | None, seat: str | None, bot: str | None
) -> Iterator[str]:
    """The lines of a file that has a test for each choice in that trick; 0 is the bids and knocks.

    With no `number`, the deal is the one in which a bot forfeited. With no `seat`, the choices are
    those of the bots that are not bundled, or else of all.
    """
    record = logged.record
    if record.seed is None:
        raise logged.place.error("the match has no seed", "set its hands up with Game.from_hands")
    if number is None:
        if not record.result.offender or not record.deals:
            raise logged.place.error("no bot forfeited in a deal of this match", "give --deal")
        number = len(record.deals)
    replayed = list(islice(deals_with_choices(logged, range(number + 1)), number))
    choices = [choice for deal in replayed for choice in deal.choices]
    if replayed[-1].deal.phase is not OVER:  # the decision at which a bot forfeited
        choices.append((replayed[-1].deal, UNANSWERED))
        trick = (trick_of(replayed[-1].deal) or 0) if trick is None else trick
    trick = 1 if trick is None else trick
    bots, names = LoggedBots(logged.file), record.players.in_order()
    records = [_record_of(name, at, bots) for at, name in enumerate(names)]
    outsiders = [at for at, one in enumerate(records) if not (one and is_bundled_record(one))]
    seats = [SEAT_NUMBER[seat.upper()]] if seat else outsiders or range(4)
    own = [
        at for at, (deal, _) in enumerate(choices) if deal.number == number and deal.turn in seats
    ]
    if not (wanted := [at for at in own if (trick_of(choices[at][0]) or 0) == trick]):
        tricks = ", ".join(map(str, sorted({trick_of(choices[at][0]) or 0 for at in own})))
        fix = f"choose from {tricks}" if tricks else "choose another deal or seat"
        raise InputError(f"--trick {trick}: the bot had no choice there", fix)
    turns = {choices[at][0].turn for at in wanted}
    authors = {turn: _author(names[turn], records[turn], bots, bot) for turn in turns}

    yield f"# Deal {number} of {printable(record.id)}."
    yield f"# Save this as test_deal_{number}.py in the folder where you made it, and run pytest."
    yield "# If the bot loops over a set, give pytest PYTHONHASHSEED=0, as avinas gives a bot."
    yield f"from avinas_cli import {', '.join(_names_used(choices, wanted))}"
    for at in wanted:
        yield from ("", "")
        yield from _test(record.seed, choices[:at], *choices[at], authors[choices[at][0].turn])


def _record_of(name: str, seat: int, bots: LoggedBots) -> BotRecord | None:
    entrants = bots.manifest.entrants if bots.manifest else ()
    own = next((one.bots for one in entrants if one.name == name), None)
    return own[0 if seat < 2 else -1] if own else None


def _author(name: str, record: BotRecord | None, bots: LoggedBots, given: str | None) -> _Author:
    if not given and record and _has_played(f"{name}.py", record):
        return _Author(f"{name}.py", ".", record.options)  # a lone file plays under its own name
    if given:
        written = entry_from_argument(given)
        options = {key: value for key, (_, value) in written.options.items()}
        if not written.specs:
            raise InputError("a test needs a Python class", _GIVE_A_BOT)
        if not is_a_plain_file(written.specs[0]):
            find_bot(written.specs[0], Path())
        return _Author(written.specs[0], ".", options or (record.options if record else {}))
    if not record or not record.bot or record.submission or not bots.manifest:
        raise InputError(
            "the log does not say where the bot's class is", _GIVE_A_BOT, file=bots.log
        )
    home = bots.log.parent / next(iter(bots.manifest.home), Path.cwd())
    try:
        source = find_bot(record.bot, home, Setup(record.dir))
    except InputError as error:
        raise InputError(error.problem, _GIVE_A_BOT) from None
    if not source.file:
        return _Author(record.bot, ".", record.options)
    file = Path(os.path.relpath(source.file, source.folder)).as_posix()
    folder = Path(os.path.relpath(source.folder)).as_posix()
    return _Author(f"{file}:{source.attribute}", folder, record.options)


def _has_played(file: str, record: BotRecord) -> bool:
    """Whether this file is the very submission that is on record."""
    if not record.submission or not is_a_plain_file(file):
        return False
    return submission_digest(Upload.at(Path(file)).read()) == record.source_sha256


def _test(
    seed: str, earlier: list[tuple[Deal, int]], deal: Deal, action: int, author: _Author
) -> Iterator[str]:
    seat, is_elsewhere = SEATS[deal.turn], author.folder != "."
    place = f"trick_{trick_of(deal)}" if trick_of(deal) else deal.phase
    name = f"test_deal_{deal.number}_{place}_as_{seat.lower()}"
    yield f"def {name}({'monkeypatch' if is_elsewhere else ''}):"
    if is_elsewhere:
        yield f"    monkeypatch.chdir({author.folder!r})"
    yield '    moves = """'
    words = " ".join(spell_action(before.phase, taken) for before, taken in earlier)
    yield from textwrap.wrap(words, 96, initial_indent=" " * 8, subsequent_indent=" " * 8)
    yield '    """'
    arguments = [repr(author.bot), repr(str(seat)), f"seed={seed!r}", "moves=moves"]
    arguments += [f"options={author.options!r}"] if author.options else []
    for key, value in deal.terms._asdict().items():
        if value != getattr(DEFAULT_TERMS, key):
            arguments.append(f"{key}={str(value) if isinstance(value, str) else value!r}")
    yield f"    bot, view = seat_again({', '.join(arguments)})"
    yield from (f"    # {line}".rstrip() for line in str(deal.view()).splitlines())
    if action == UNANSWERED:
        yield "    # It forfeited here. After a timeout this may never end, so press Ctrl-C."
        yield f"    bot.{METHODS[deal.phase]}(view)"
    else:
        yield "    # This is what it chose in the match. Change it to what it should choose."
        answer = _as_code(ANSWERS[deal.phase][action])
        yield f"    assert bot.{METHODS[deal.phase]}(view) == {answer}"


def _as_code(answer: object) -> str:
    if isinstance(answer, FaceDown):
        return f"FaceDown({_as_code(answer.card)}, Signal.{answer.signal.name})"
    if isinstance(answer, Card):
        return f'Card("{answer}")'
    if answer is STOP:
        return "STOP"
    return f'"{answer}"' if isinstance(answer, str) else repr(answer)


def _names_used(choices: list[tuple[Deal, int]], wanted: list[int]) -> list[str]:
    answered = [choices[at] for at in wanted if choices[at][1] != UNANSWERED]
    code = " ".join(_as_code(ANSWERS[deal.phase][action]) for deal, action in answered)
    return [
        *(name for name in ("STOP", "Card", "FaceDown", "Signal") if name in code),
        "seat_again",
    ]
