"""terms.json: what an author needs, beside its matches, to try a bot as its league did."""

from pathlib import Path
from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from avinas_cli.errors import InputError
from avinas_cli.game.rules import MOST_DEALS, MOST_STAKE, FalseBids, Rules
from avinas_cli.game.seats import Seat
from avinas_cli.logs.documents import read_document
from avinas_cli.results.manifest import Manifest, RankBy

FORMAT: Final = "avinas-feedback/1"
TERMS_NAME = "terms.json"

Seconds = Annotated[float, Meta(gt=0, le=10**6)]


class Seated(Struct, omit_defaults=True):
    """How the author's bot sat in one match."""

    seeds: dict[Seat, Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]]  # they reveal no deal
    move_time: Seconds | None = None  # that a ruling gave it


class FeedbackTerms(Struct, kw_only=True):
    format: str
    entrant: str
    rules: Rules
    false_bids: FalseBids
    max_deals: Annotated[int, Meta(ge=1, le=MOST_DEALS)]
    rank_by: RankBy
    match_stake: Annotated[int, Meta(ge=0, le=MOST_STAKE)]
    isolation: Literal["auto", "inline", "process", "sandbox"]
    allow_bundled: bool
    move_time: Seconds
    start_time: Seconds
    memory_limit: Annotated[int, Meta(ge=64, le=2**20)]
    env: dict[str, str] = {}  # the entrant's own variables
    matches: dict[str, Seated]  # by their ids

    @classmethod
    def of(cls, manifest: Manifest, entrant: str) -> "FeedbackTerms":
        """Returns the terms for one entrant's feedback, as yet with no matches."""
        shared = set(cls.__struct_fields__).intersection(Manifest.__struct_fields__) - {"format"}
        terms = cls(
            format=FORMAT, entrant=entrant, matches={}, **{k: getattr(manifest, k) for k in shared}
        )
        for record in manifest.entrants:
            if record.name == entrant:
                terms.move_time = record.bots[0].move_time or terms.move_time
                terms.env = record.bots[0].env
        return terms


def read_feedback_terms(folder: Path) -> FeedbackTerms:
    fix = "give the folder of feedback as the organiser sent it"
    try:
        terms = (
            read_document(folder / TERMS_NAME, FeedbackTerms, FORMAT) if folder.is_dir() else None
        )
    except InputError as error:
        raise InputError(error.problem, fix, file=error.file) from None
    if not terms:
        raise InputError(f"there is no {TERMS_NAME} here", fix, file=folder)
    return terms
