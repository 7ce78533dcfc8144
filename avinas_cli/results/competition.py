"""competition.json: a season, a knockout or a Swiss, whose stages are ordinary league folders."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Final

from msgspec import Meta, Struct
from msgspec.structs import replace

from avinas_cli.logs.documents import read_document
from avinas_cli.results.manifest import EntrantRecord, Manifest

FORMAT: Final = "avinas-competition/1"

Count = Annotated[int, Meta(ge=0, le=10**8)]


class Form(StrEnum):
    SEASON = "season"
    KNOCKOUT = "knockout"
    SWISS = "swiss"


class Shape(Struct, frozen=True, omit_defaults=True):
    """The settings of the same names, as far as they apply."""

    groups: Annotated[int, Meta(ge=0, le=1000)] = 0
    advance: Count = 0
    extra_rounds: Count = 0
    stages: Count = 0
    full_pairings: bool = False  # in a Swiss; those that release 1.0 began may leave entrants idle
    fined_ties: bool = False  # whether fines count in a tie on score, as they do since release 3.0


class Stage(Struct, omit_defaults=True):
    name: Annotated[str, Meta(pattern=r"\A[a-z0-9-]{1,60}\Z")]
    rounds: Count  # 0 for a season's stage that had nothing to play, and so has no folder
    seal: str | None = None  # of its league as played, once that is finished
    field: dict[str, int] = {}  # in a season: each entrant's version, counting from 1
    inherits: dict[str, int] = {}  # for a new version, an earlier one that made the same moves
    closing: bool = False  # whether it is one of the last stages, which alone are the final table
    admits: list[int] = []  # the rulings that have let its new versions in, after the close

    @property
    def is_done(self) -> bool:
        return self.seal is not None or not self.rounds


class EarlierTerms(Struct):
    """Terms that a season has since changed, kept so that its seals of that time can be checked."""

    stages: Count  # how many it had when they were changed
    terms: dict[str, Any]  # as they were sealed, but with only the names of the entrants


class Competition(Struct, kw_only=True, omit_defaults=True):
    format: str
    form: Form
    league: Manifest  # the terms and the seed; the entrants are in the order of their seeding
    shape: Shape = Shape()
    stages: list[Stage]
    versions: dict[str, list[EntrantRecord]] = {}  # in a season: all that have played
    unfit: list[str] = []  # in a season: those whose latest upload does not play
    earlier_terms: list[EarlierTerms] = []  # in a season
    inputs: str = ""  # in a season: a hash of what was last looked at

    def __post_init__(self) -> None:
        for stage in self.stages:
            if not stage.inherits.keys() <= stage.field.keys():
                raise ValueError(f"stage {stage.name} has an heir that does not play")
            for name, number in (*stage.field.items(), *stage.inherits.items()):
                if not 1 <= number <= len(self.versions.get(name, ())):
                    raise ValueError(f"stage {stage.name} has a version that is not on record")

    def published(self) -> "Competition":
        """Returns this competition with nothing but a hash of each aliased entrant's bots."""
        versions = {
            name: [one.published() if name in self.league.aliased else one for one in records]
            for name, records in self.versions.items()
        }
        return replace(self, league=self.league.published(), versions=versions)

    @property
    def is_closed(self) -> bool:
        return any(stage.closing and stage.is_done for stage in self.stages)

    @property
    def is_an_open_season(self) -> bool:
        return self.form is Form.SEASON and not self.is_closed

    @property
    def field(self) -> dict[str, int]:
        """The current versions: those of the last stage that is done."""
        return next((stage.field for stage in reversed(self.stages) if stage.is_done), {})


def read_competition(file: Path) -> Competition | None:
    return read_document(file, Competition, FORMAT)
