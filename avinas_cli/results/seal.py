"""A league's seal: one hash that changes with any match or term. docs/seals.md defines it."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from avinas_cli.logs.fingerprints import digest_of
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.results.competition import Competition, Stage
from avinas_cli.results.manifest import Manifest
from avinas_cli.results.rulings import Ruling

_NOT_TERMS = ("format", "avinas", "finished", "home", "tournament")


class Sealer:
    def __init__(self) -> None:
        self._digests: list[bytes] = []

    def add(self, digest: bytes) -> None:
        self._digests.append(digest)

    def seal(self, manifest: Manifest) -> str:
        seal = hashlib.sha256(b"avinas/1/seal/" + _compact(sealed_terms(manifest)))
        for digest in sorted(self._digests):
            seal.update(digest)
        return seal.hexdigest()


def sealed_terms(manifest: Manifest) -> dict[str, Any]:
    document = msgspec.to_builtins(manifest.published())
    return {key: value for key, value in document.items() if key not in _NOT_TERMS}


def _compact(document: object) -> bytes:
    return msgspec.json.encode(document, order="sorted")


def competition_seal(competition: Competition) -> str:
    """Returns a competition's seal, which covers the matches through the stages' seals."""
    return seal_of_stages(competition, sealed_terms(competition.league), competition.stages)


def seal_of_stages(competition: Competition, terms: dict[str, Any], stages: list[Stage]) -> str:
    parts = competition.form, terms, competition.shape, stages
    return hashlib.sha256(b"avinas/1/stages/" + _compact(parts)).hexdigest()


def ruled_seal(seal: str, rulings: list[Ruling]) -> str:
    for ruling in rulings:
        seal = hashlib.sha256(f"avinas/1/ruling/{seal}/".encode() + _compact(ruling)).hexdigest()
    return seal


def terms_hash(manifest: Manifest) -> str:
    """Hashes all that an organiser who knew the seed could change to get other deals."""
    field = [
        (entrant.name, [(bot.withheld or bot.source_sha256, bot.options) for bot in entrant.bots])
        for entrant in manifest.published().entrants
    ]
    terms = [manifest.schedule, manifest.rounds, manifest.terms, field, manifest.challengers]
    if manifest.same_deals:
        terms.append("same_deals")
    return hashlib.sha256(_compact(terms)).hexdigest()


def competition_terms_hash(competition: Competition) -> str:
    parts = terms_hash(competition.league), competition.shape
    return hashlib.sha256(_compact(parts)).hexdigest()


def seal_of(matches: Iterable[LoggedMatch], manifest: Manifest) -> str:
    sealer = Sealer()
    for logged in matches:
        sealer.add(digest_of(logged.record))
    return sealer.seal(manifest)


def seal_of_new_log(log: Path, manifest: Manifest) -> str:
    """Returns the seal of a log that avinas has just written, which need not be parsed."""
    sealer = Sealer()
    with log.open("rb", 1 << 18) as lines:
        for line in lines:
            sealer.add(hashlib.sha256(line[:-1]).digest())
    return sealer.seal(manifest)
