"""What an audit has found, as Python objects."""

import tempfile
import weakref
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, overload

import msgspec

from avinas_cli.audit.conduct import Conduct
from avinas_cli.audit.findings import Finding

_decode = msgspec.json.Decoder(Finding).decode


class Spool(Sequence[Finding]):
    """A list of findings that spills to a temporary file, since there can be millions."""

    def __init__(self, findings: Iterable[Finding] = ()) -> None:
        self._file = tempfile.SpooledTemporaryFile(max_size=2**22)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._ends = array("Q", [0])
        for finding in findings:
            self.append(finding)

    def append(self, finding: Finding) -> None:
        if self._file.tell() != self._ends[-1]:
            self._file.seek(self._ends[-1])
        self._ends.append(self._ends[-1] + self._file.write(msgspec.json.encode(finding)))

    def __len__(self) -> int:
        return len(self._ends) - 1

    @overload
    def __getitem__(self, index: int) -> Finding: ...
    @overload
    def __getitem__(self, index: slice) -> list[Finding]: ...
    def __getitem__(self, index: int | slice) -> Finding | list[Finding]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        at = range(len(self))[index]
        self._file.seek(self._ends[at])
        return _decode(self._file.read(self._ends[at + 1] - self._ends[at]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and self[:] == list(other)

    def __reduce__(self) -> tuple[object, tuple[list[Finding]]]:
        return Spool, (self[:],)

    def __repr__(self) -> str:
        return repr(self[:10])[:-1] + (", ...]" if len(self) > 10 else "]")


@dataclass(frozen=True)
class Audit:
    """What `audit_logs` found. `findings` are breaches, and `notes` are worth a look."""

    matches: int
    deals: int
    bids: int
    unreadable: int
    unfinished: list[str]
    leagues: list[dict[str, Any]]
    rulings: list[dict[str, Any]]
    entrants: dict[str, Conduct]
    peeking: list[dict[str, Any]] | None
    throwing: list[dict[str, Any]] | None
    solitary: list[dict[str, Any]] | None
    sealed: dict[str, Any] | None  # what has come since the seal that was given
    findings: Sequence[Finding]
    notes: Sequence[Finding]

    @property
    def clean(self) -> bool:
        """Whether everything could be read, and there is no finding."""
        return not self.findings and not self.unreadable

    def to_dict(self) -> dict[str, Any]:
        """What `avinas audit --format json` prints."""
        document = {**summary_of(self), "findings": self.findings[:], "notes": self.notes[:]}
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(document))
        return plain


def summary_of(audit: Audit) -> dict[str, Any]:
    """All but the findings and the notes."""
    keys = ("matches", "deals", "bids", "unreadable", "unfinished", "leagues", "rulings")
    if_asked = ("peeking", "throwing", "solitary", "sealed")
    return {
        **{key: getattr(audit, key) for key in keys},
        "entrants": entrant_rows(audit),
        **{key: getattr(audit, key) for key in if_asked if getattr(audit, key) is not None},
    }


def entrant_rows(audit: Audit) -> list[dict[str, Any]]:
    rows = [{"name": name, **conduct.row()} for name, conduct in audit.entrants.items()]
    return sorted(rows, key=lambda row: (-row["false_bids"], row["name"]))
