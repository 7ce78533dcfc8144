"""All of an audit that needs one match alone, and so can be done in any process."""

from typing import NamedTuple

from avinas_cli.audit.findings import Finding
from avinas_cli.audit.match_audit import MatchAudit
from avinas_cli.logs.fingerprints import Fingerprint, fingerprint_of
from avinas_cli.logs.reading import LoggedMatch


class CheckedMatch(NamedTuple):
    findings: list[Finding]
    bids: list[int]  # how many each seat made
    fingerprint: Fingerprint | None  # only for a league's match


def check_match(is_in_a_league: bool, logged: LoggedMatch) -> CheckedMatch:
    audit = MatchAudit(logged)
    fingerprint = fingerprint_of(logged.record) if is_in_a_league else None
    return CheckedMatch(audit.findings, audit.bids, fingerprint)
