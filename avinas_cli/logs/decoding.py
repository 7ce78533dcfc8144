"""From one record's bytes to a `MatchRecord` in standard spelling."""

import re
from typing import Any

import msgspec

from avinas_cli.errors import InputError, clip
from avinas_cli.game.records import FORMAT, BySeat, MatchRecord
from avinas_cli.game.seeds import normalise
from avinas_cli.logs.documents import require_shallow
from avinas_cli.logs.replay import standardise_cards
from avinas_cli.logs.spelling import respelled

_DECODER = msgspec.json.Decoder(MatchRecord)


def decode_record(text: bytes) -> MatchRecord:
    """Decodes one line of a log. Raises InputError, to which the caller adds the place."""
    try:
        try:
            record = _DECODER.decode(text)  # which stops at anything that is nested further
        except msgspec.ValidationError:
            require_shallow(text)
            loose = respelled(text, MatchRecord)
            _check_format(loose)
            if loose.get("result") is None:
                fix = "to audit or replay it as far as it goes, save it as a .yaml file"
                raise InputError("the match has no result", fix) from None
            record = msgspec.convert(loose, MatchRecord, strict=False)  # pandas writes 200.0
        standardise_cards(record.deals)
    except UnicodeDecodeError:
        raise InputError("the text is not UTF-8") from None
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(clip(str(error), 160)) from None
    record.id = normalise(record.id)
    record.seed = record.seed and normalise(record.seed)
    record.players = BySeat(*map(normalise, record.players.in_order()))
    return record


def _check_format(loose: Any) -> None:
    found = loose.get("format") if isinstance(loose, dict) else None
    if found == FORMAT:
        return
    if isinstance(found, str) and re.fullmatch(r"avinas-match/\d+", found, re.I):
        raise InputError(f"the format is {clip(found)}, not {FORMAT}", "upgrade avinas")
    raise InputError(f'this is not a match record, which has "format": "{FORMAT}"')
