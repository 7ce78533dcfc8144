"""What a pool of matches needs to know of each: whether it has come before, and its summary."""

import hashlib
from typing import NamedTuple

import msgspec

from avinas_cli.game.records import MatchRecord
from avinas_cli.logs.summary import Summary, summarise

_canonical = msgspec.json.Encoder(order="deterministic").encode


class Fingerprint(NamedTuple):
    content: bytes  # equal for matches that differ only in their ids
    summary: Summary


def fingerprint_of(record: MatchRecord) -> Fingerprint:
    content = hashlib.sha256(_canonical(msgspec.structs.replace(record, id=""))).digest()[:15]
    return Fingerprint(content, summarise(record))
