"""The types of a tournament file. The reader and the JSON Schema are both made from them."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from avinas_cli.entrants import defaults
from avinas_cli.entrants.defaults import LEAST_SECONDS, MOST_ENTRANTS, MOST_ROUNDS, MOST_SECONDS
from avinas_cli.game.rules import DEFAULT_TERMS, MOST_DEALS, MOST_STAKE, FalseBids, Rules, Terms
from avinas_cli.hosting.specs import Isolation, Limits
from avinas_cli.logs.schedule import Pairings
from avinas_cli.results.manifest import RankBy

SECRET = "secret"

Seconds = Annotated[float, Meta(ge=LEAST_SECONDS, le=MOST_SECONDS)]
Several = Annotated[int, Meta(ge=1, le=MOST_ENTRANTS)]


class EntrantEntry(Struct, forbid_unknown_fields=True):
    """An entrant: a `bot` or a `package`, with a `partner` if that is another, or a `command`."""

    name: str = ""
    bot: str = ""
    package: str = ""
    partner: str = ""
    command: list[str] | str = []
    options: dict[str, Any] = {}
    dir: str = ""
    env: dict[str, str | int | float | bool] = {}  # always read as text, like the seed
    files: list[str] | str = []
    move_time: Seconds | None = None


class Settings(Struct, kw_only=True, forbid_unknown_fields=True):
    name: str = ""
    seed: str | int | float | None = None  # always read as text; other YAML readers see numbers
    schedule: Pairings = Pairings.ROUND_ROBIN
    rounds: Annotated[int, Meta(ge=1, le=MOST_ROUNDS)] = defaults.ROUNDS
    same_deals: bool = False
    rules: Rules = DEFAULT_TERMS.rules
    false_bids: FalseBids = DEFAULT_TERMS.false_bids
    max_deals: Annotated[int, Meta(ge=1, le=MOST_DEALS)] = DEFAULT_TERMS.max_deals
    isolation: Isolation = Isolation(defaults.ISOLATION)
    move_time: Seconds = defaults.MOVE_TIME
    start_time: Seconds = defaults.START_TIME
    memory_limit: Annotated[int, Meta(ge=64, le=defaults.MOST_MEMORY)] = defaults.MEMORY_LIMIT
    ram_value: Annotated[float, Meta(ge=0, le=1e9)] | None = None
    submissions: str = ""
    file_names: str = ""
    roster: str = ""
    aliases: bool = False
    allow_bundled: bool = True
    rank_by: RankBy | None = None
    match_stake: Annotated[int, Meta(ge=0, le=MOST_STAKE)] = DEFAULT_TERMS.match_stake
    challengers: Several = 1
    seeding: str = ""
    qualifiers: Annotated[int, Meta(ge=2, le=MOST_ENTRANTS)] | None = None
    groups: Several | None = None
    advance: Several = defaults.ADVANCE
    extra_rounds: Annotated[int, Meta(ge=0, le=1000)] = defaults.EXTRA_ROUNDS
    stages: Several | None = None

    @property
    def ranking(self) -> RankBy:
        """What the table is ranked by.

        In a Swiss or a gauntlet the opponents are unequal, so scores alone would mislead.
        """
        is_unequal = self.schedule in (Pairings.SWISS, Pairings.GAUNTLET)
        return self.rank_by or (RankBy.ELO if is_unequal else RankBy.SCORE)

    @property
    def terms(self) -> Terms:
        stakes = self.ranking.played_for, self.match_stake
        return Terms(self.rules, self.false_bids, self.max_deals, *stakes)

    def seed_warning(self, may_be_secret: bool) -> str | None:
        """A seed keeps its deals, so a word that was meant as the keyword is still played on."""
        if "".join(filter(str.isalnum, str(self.seed))).casefold() != SECRET:
            return None
        if may_be_secret and self.seed == SECRET:
            return None
        fix = f"write {SECRET}, in lower case and without quotes" if may_be_secret else "give none"
        return f"warning: the seed is the very word {self.seed!r}; for one that no bot knows, {fix}"

    def limits(self) -> Limits:
        return Limits(
            isolation=self.isolation,
            move_time=self.move_time,
            start_time=self.start_time,
            memory_limit=self.memory_limit,
            sandboxed=self.isolation is Isolation.SANDBOX,
            allow_bundled=self.allow_bundled,
            secrets=() if self.seed in (None, SECRET) else (str(self.seed),),
        )


class Tournament(Settings, kw_only=True):
    """A league of Avinas bots."""

    entrants: Annotated[list[str | EntrantEntry], Meta(max_length=MOST_ENTRANTS)] = []
