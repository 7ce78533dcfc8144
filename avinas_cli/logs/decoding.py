"""From one record's bytes to a `MatchRecord` in standard spelling."""

import re
from typing import Any

import msgspec

from avinas_cli.errors import clip
from avinas_cli.game.cards import SYMBOLS_TO_LETTERS
from avinas_cli.game.seeds import normalise
from avinas_cli.logs.replaying import standardise_cards
from avinas_cli.logs.schema import FORMAT, BySeat, MatchRecord

_DECODER = msgspec.json.Decoder(MatchRecord)
_UPPER = {"dealer", "declarer", "trump", "knocks", "stopped_by", "side", "winner", "offender"}
_LOWER = {"format", "rules", "false_bids", "face_down", "reason"}
_PLACES = {"N", "E", "S", "W", "NS", "EW"}


class Unreadable(Exception):
    """Why some bytes are not a match record."""


def decode_record(text: bytes) -> MatchRecord:
    try:
        try:
            record = _DECODER.decode(text)
        except msgspec.ValidationError:
            loose = _respell(msgspec.json.decode(text), "", 0)
            _check_format(loose)
            record = msgspec.convert(loose, MatchRecord, strict=False)  # pandas writes 200.0
        standardise_cards(record.deals)
    except RecursionError:
        raise Unreadable("the JSON is nested too deeply") from None
    except UnicodeDecodeError:
        raise Unreadable("the text is not UTF-8") from None
    except (msgspec.DecodeError, ValueError) as error:
        raise Unreadable(clip(str(error), 160)) from None
    record.id = normalise(record.id)
    record.seed = record.seed and normalise(record.seed)
    record.players = BySeat(*map(normalise, record.players.in_order()))
    return record


def _respell(value: Any, key: str, depth: int) -> Any:
    """The same JSON with its keys, seats, suits and keywords in their standard letter case."""
    if isinstance(value, str) and key in _UPPER:
        return value.translate(SYMBOLS_TO_LETTERS).upper()
    if isinstance(value, str) and key in _LOWER:
        return value.lower()
    if depth > 4:  # no key of ours lies deeper
        return value
    if isinstance(value, list):
        return [_respell(item, key, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    keys = [name.upper() if name.upper() in _PLACES else name.lower() for name in value]
    if len(set(keys)) < len(keys):
        raise Unreadable("two keys of one object differ only in letter case")
    return {k: _respell(v, k, depth + 1) for k, v in zip(keys, value.values(), strict=True)}


def _check_format(loose: Any) -> None:
    found = loose.get("format") if isinstance(loose, dict) else None
    if found == FORMAT:
        return
    if isinstance(found, str) and re.fullmatch(r"avinas-match/\d+", found):
        raise Unreadable(f"the format is {clip(found)}, not {FORMAT}; upgrade avinas")
    raise Unreadable(f'this is not a match record, which has "format": "{FORMAT}"')
