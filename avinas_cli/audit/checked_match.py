"""All of an audit that needs one match alone, and so can be done in any process."""

from typing import NamedTuple

from avinas_cli.audit.findings import Finding
from avinas_cli.audit.match_audit import MatchAudit
from avinas_cli.logs.fingerprints import Fingerprint, fingerprint_of
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.results.seal import digest_of


class CheckedMatch(NamedTuple):
    findings: list[Finding]
    bids: list[int]  # how many each seat made
    digest: bytes = b""  # these two only for a league's match
    fingerprint: Fingerprint | None = None


def check_match(is_in_a_league: bool, logged: LoggedMatch) -> CheckedMatch:
    audit, record = MatchAudit(logged), logged.record
    if not is_in_a_league:
        return CheckedMatch(audit.findings, audit.bids)
    return CheckedMatch(audit.findings, audit.bids, digest_of(record), fingerprint_of(record))
