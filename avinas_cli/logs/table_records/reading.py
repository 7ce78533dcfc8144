"""Reads a table record: YAML with a log's keys, nearly all of them optional."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from enum import StrEnum
from itertools import takewhile
from pathlib import Path
from typing import TypeVar

from avinas_cli.errors import InputError, clip, printable, suggest
from avinas_cli.game.actions import SIGNALS, Signal
from avinas_cli.game.cards import NAMES, SUIT_NUMBER, read_hand, read_suit
from avinas_cli.game.match import Reason
from avinas_cli.game.records import DealRecord, MatchRecord, Penalty, Result
from avinas_cli.game.rules import DEFAULT_TERMS, Rules
from avinas_cli.game.seats import SEAT_NUMBER, SIDES, read_seat
from avinas_cli.game.seeds import normalise
from avinas_cli.logs.reading import OnDamage
from avinas_cli.logs.table_records.consistency import Slip, work_out
from avinas_cli.logs.table_records.record import NotedDeal, NotedResult, TableRecord
from avinas_cli.yaml_nodes import Node, read_yaml

T = TypeVar("T")
E = TypeVar("E", bound=StrEnum)

_REMARKS = ("date", "place", "note", "notes")  # for people alone
DEAL_KEYS = (*DealRecord.__struct_fields__, "sevens", *_REMARKS)
_PASSES = ("pass", "passes", "passed", "p", "-", "0", "null", "~")
# As Belarusian players write them. The ace's letter is not the Latin T of the ten.
_RANKS = {"\u0422": "A", "\u041a": "K", "\u0414": "Q", "\u0412": "J"}
_SIGN = "[♣♠♥♦♧♤♡♢]"
_CYRILLIC = re.compile(f"[{''.join(_RANKS)}](?={_SIGN})", re.IGNORECASE)
_SIDE_WORDS = {"NS": 0, "SN": 0, "NORTHSOUTH": 0, "EW": 1, "WE": 1, "EASTWEST": 1}


def read_table_record(file: Path, on_damage: OnDamage) -> TableRecord | None:
    """A deal that cannot be read, or that contradicts itself, is damage, and the rest is kept."""
    try:
        record, deals = _record(file)
    except InputError as error:
        on_damage(_as_damage(error, error.problem))
        return None
    for number, node in enumerate(deals, 1):
        try:
            record.deals.append(_deal(number, node, _Seats(record.players)))
        except InputError as error:
            record.deals.append(NotedDeal(number, node.line, slip=error.explanation))
            on_damage(_as_damage(error, f"deal {number}: {error.problem}"))
    return record


def _as_damage(error: InputError, problem: str) -> InputError:
    fix = error.fix or ("mend or remove that line" if error.line else "")
    return InputError(problem, fix, file=error.file, line=error.line)


def _record(file: Path) -> tuple[TableRecord, list[Node]]:
    root = read_yaml(file, "table record", "record")
    if any(name.lower() == "entrants" for name, _, _ in root.pairs("the file")):
        raise InputError(
            "this is a tournament file, not a log", "give its league folder", file=file
        )
    keys = _keys(root, "the file", (*MatchRecord.__struct_fields__, *_REMARKS))
    if not (deals := keys["deals"].items("deals") if "deals" in keys else []):
        raise root.error("there are no `deals`", "`avinas new record FILE` writes an example")
    rules = _word(keys["rules"], "rules", Rules) if "rules" in keys else DEFAULT_TERMS.rules
    record = TableRecord(file, _text(keys["id"], "id") if "id" in keys else file.stem, rules)
    record.seed = _text(keys["seed"], "seed") if "seed" in keys else None
    for seat, name in _by(keys.get("players"), "players", _seat).items():
        record.players[seat] = _text(name, "a name")
    record.result = _result(keys["result"], _Seats(record.players)) if "result" in keys else None
    record.remarks = _remarks(keys)
    return record, deals


class _Seats:
    """Reads seats and sides, for which the players' names may stand."""

    def __init__(self, players: list[str]) -> None:
        self.names = [name.casefold() for name in players]

    def seat(self, node: Node, word: str | None = None) -> int:
        text = normalise(node.text("a seat") if word is None else word).strip()
        with suppress(ValueError):
            return SEAT_NUMBER[read_seat(text)]
        if self.names.count(text.casefold()) > 1:
            raise node.error(f"two players are called {clip(text)!r}", "write the seat")
        if text.casefold() not in self.names:
            problem = f"{clip(text, 20)!r} is not a seat"
            raise node.error(problem, "write N, E, S or W, or a name from `players`")
        return self.names.index(text.casefold())

    def seats(self, node: Node, what: str) -> list[int]:
        items = node.items(what) if node.is_list else [node]
        parts = [part.strip() for item in items for part in item.text(what).split(",")]
        words = (w for part in parts for w in ([part] if self._is_a_name(part) else part.split()))
        return [self.seat(node, word) for word in words]

    def side(self, node: Node) -> int:
        text = node.text("a side")
        if (word := "".join(filter(str.isalpha, text)).upper()) in _SIDE_WORDS:
            return _SIDE_WORDS[word]
        names = [text] if self._is_a_name(text) else re.split(r"[&+,/]| and ", text)
        are_seats = all(self._is_a_name(one) or one.strip().upper() in SEAT_NUMBER for one in names)
        if are_seats and (len(names) > 1 or text.strip().upper() not in SEAT_NUMBER):
            if len(sides := {self.seat(node, name) & 1 for name in names}) == 1:
                return sides.pop()
            raise node.error(f"{clip(text, 40)!r} are not partners", "name one side")
        raise node.error(f"{clip(text, 20)!r} is not a side", "write NS or EW, or its players")

    def _is_a_name(self, text: str) -> bool:
        return normalise(text).strip().casefold() in self.names


def _remarks(keys: dict[str, Node]) -> list[str]:
    remarks = []
    for key in filter(keys.get, _REMARKS):
        items = keys[key].items(key) if keys[key].is_list else [keys[key]]
        texts = [" ".join(str(i.text(key) if i.is_text else i.data()).split()) for i in items]
        remarks.append(printable(f"{key.capitalize()}: {'; '.join(texts).rstrip('.')}."))
    return remarks


def _deal(number: int, node: Node, at: _Seats) -> NotedDeal:
    keys, deal = _keys(node, "a deal", DEAL_KEYS), NotedDeal(number, node.line)
    seats = (
        at.seat(keys[key]) if key in keys else -1 for key in ("dealer", "declarer", "stopped_by")
    )
    deal.dealer, deal.declarer, deal.stopped_by = seats
    deal.bids = {seat: _bid(bid) for seat, bid in _by(keys.get("bids"), "bids", at.seat).items()}
    if "trump" in keys:
        deal.trump = SUIT_NUMBER[_read(keys["trump"], "trump", read_suit)]
    if "sevens" in keys:
        deal.sevens = _number(keys["sevens"], "sevens", 4)
    if "knocks" in keys:
        deal.knocks = at.seats(keys["knocks"], "knocks")
    if "face_down" in keys:
        deal.signal = SIGNALS.index(_word(keys["face_down"], "face_down", Signal))
    deal.points = _counts(keys.get("points"), "points", 120, at)
    deal.penalty = _penalty(keys["penalty"], at) if "penalty" in keys else None
    deal.remarks = _remarks(keys)
    held = _by(keys.get("hands"), "hands", at.seat)
    noted = keys["tricks"].items("tricks") if "tricks" in keys else []
    _require_one_script([*held.values(), *noted])
    hands = {seat: _cards(hand) for seat, hand in held.items()}
    tricks, is_followed = [], True
    for trick in noted:
        words = _words(trick, "a trick")
        cards = (_cards(trick, [word]) for word in words)
        deal.tricks.append(" ".join(NAMES[card[0]] if card else "?" for card in cards))
        if is_followed:
            known = list(takewhile(lambda word: word.strip("?"), words))
            tricks.append(_cards(trick, known))
            is_followed = known == words  # or nobody can tell who won it, and who played the rest
    try:
        work_out(deal, hands, tricks)
    except Slip as slip:
        place = keys.get(slip.key, node)
        if slip.trick is not None:
            place = place.items("tricks")[slip.trick]
        raise place.error(
            f"a slip of the pen: {slip}", "correct it, and the deal can be judged"
        ) from None
    return deal


def _result(node: Node, at: _Seats) -> NotedResult:
    keys, result = _keys(node, "result", Result.__struct_fields__), NotedResult(node.line)
    if "winner" in keys:
        result.winner = SIDES[at.side(keys["winner"])]
    result.reason = _word(keys["reason"], "reason", Reason) if "reason" in keys else None
    result.pips, result.rams = (_counts(keys.get(key), key, 10_000, at) for key in ("pips", "rams"))
    return result


def _penalty(node: Node, at: _Seats) -> Penalty:
    keys = _keys(node, "penalty", Penalty.__struct_fields__)
    pips, rams = (_number(keys[key], key, 99) if key in keys else 0 for key in ("pips", "rams"))
    if "side" not in keys or bool(pips) == bool(rams):
        raise node.error("a penalty is pips or rams for one side", "write {side: EW, pips: 2}")
    return Penalty(SIDES[at.side(keys["side"])], pips or None, rams or None)


def _is_noted(node: Node) -> bool:
    return not node.is_text or node.text("").strip() not in ("", "?")


def _keys(node: Node, what: str, known: Collection[str]) -> dict[str, Node]:
    noted = {name: value for name, _, value in node.pairs(what, known) if _is_noted(value)}
    return {
        name: value
        for name, value in noted.items()
        if not value.is_text or value.data() is not None
    }


def _by(node: Node | None, what: str, read_key: Callable[[Node], int]) -> dict[int, Node]:
    """A mapping whose keys are seats or sides."""
    values: dict[int, Node] = {}
    if node:
        for name, key, value in node.pairs(what):
            if values.setdefault(read_key(key), value) is not value:
                raise key.error(f"{what} has {clip(name)!r} twice", "keep one")
    return {number: value for number, value in values.items() if _is_noted(value)}


def _counts(node: Node | None, what: str, most: int, at: _Seats) -> dict[int, int]:
    return {side: _number(value, what, most) for side, value in _by(node, what, at.side).items()}


def _text(node: Node, what: str) -> str:
    return normalise(node.text(what))


def _words(node: Node, what: str) -> list[str]:
    items = node.items(what) if node.is_list else [node]
    return " ".join(item.text(what) for item in items).replace(",", " ").split()


def _read(node: Node, what: str, read: Callable[[str], T], text: str | None = None) -> T:
    try:
        return read(node.text(what) if text is None else text)
    except ValueError as error:
        raise node.error(str(error)) from None


def _seat(node: Node) -> int:
    return SEAT_NUMBER[_read(node, "a seat", read_seat)]


def _require_one_script(nodes: list[Node]) -> None:
    """Among Cyrillic ranks, a Latin T could be meant for the ace that it looks like."""
    texts = [" ".join(_words(node, "cards")) for node in nodes]
    if any(map(_CYRILLIC.search, texts)):
        for node, text in zip(nodes, texts, strict=True):
            if re.search(f"[Tt]{_SIGN}", text):
                problem = "a Latin T among Cyrillic ranks may be the ten or the ace"
                raise node.error(problem, "write 10, or the Cyrillic \u0422")


def _cards(node: Node, words: list[str] | None = None) -> bytes:
    text = " ".join(_words(node, "cards") if words is None else words).replace("?", " ")
    cards = _read(
        node, "cards", read_hand, _CYRILLIC.sub(lambda rank: _RANKS[rank[0].upper()], text)
    )
    return bytes(card.index for card in cards)


def _number(node: Node, what: str, most: int) -> int:
    text = node.text(what).strip()
    if not text.isdecimal() or len(text) > 9 or int(text) > most:
        raise node.error(f"{what} cannot be {clip(text, 20)!r}", f"write a number from 0 to {most}")
    return int(text)


def _bid(node: Node) -> int:
    text = node.text("a bid").strip().lower()
    if text not in (*_PASSES, *"12345678"):
        raise node.error(f"{clip(text, 20)!r} is not a bid", "write pass, or a length from 1 to 8")
    return 0 if text in _PASSES else int(text)


def _word(node: Node, what: str, kind: type[E]) -> E:
    text = node.text(what).strip().lower().replace("_", "-")
    if text not in tuple(kind):
        raise node.error(f"{what} cannot be {clip(text)!r}", suggest(text, map(str, kind)))
    return kind(text)
