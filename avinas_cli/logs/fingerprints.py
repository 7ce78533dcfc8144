"""What a seal and a pool of matches need to know of each: its hashes, and its summary."""

from hashlib import sha256
from typing import NamedTuple

import msgspec

from avinas_cli.game.records import MatchRecord
from avinas_cli.logs.replay import standardise_bids
from avinas_cli.logs.summary import Summary, summarise


class Fingerprint(NamedTuple):
    digest: bytes  # what a seal covers
    content: bytes  # equal for matches that differ only in their ids
    summary: Summary


def digest_of(record: MatchRecord) -> bytes:
    return sha256(_as_written(record)).digest()


def fingerprint_of(record: MatchRecord) -> Fingerprint:
    text = _as_written(record)
    after_the_id = text[text.index(b',"rules":') :]
    return Fingerprint(sha256(text).digest(), sha256(after_the_id).digest()[:15], summarise(record))


def _as_written(record: MatchRecord) -> bytes:
    """Encodes a match as avinas writes it, however the log spelled it."""
    standardise_bids(record.deals)
    return msgspec.json.encode(record)
