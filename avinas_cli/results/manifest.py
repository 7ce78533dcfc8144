"""league.json: what a league folder was played with."""

import hashlib
from enum import StrEnum
from pathlib import Path
from typing import Any, Final

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from avinas_cli.game.rules import FalseBids, PlayedFor, Rules, Terms
from avinas_cli.logs.documents import json_file, read_document
from avinas_cli.logs.schedule import Pairings, Schedule, pairs_of
from avinas_cli.results.older_formats import SAME_MOVES

FORMAT: Final = "avinas-league/1"


class RankBy(StrEnum):
    SCORE = "score"
    ELO = "elo"
    RAMS = "rams"

    @property
    def played_for(self) -> PlayedFor:
        return PlayedFor.RAMS if self is RankBy.RAMS else PlayedFor.MATCHES


class Launch(Struct, frozen=True, omit_defaults=True):
    """How to start a bot from a copy of its files: a `file`, a `module` or a `command`."""

    folder: str  # where it runs. This and `file` are named as its files are
    file: str = ""
    module: str = ""
    attribute: str = ""
    command: tuple[str, ...] = ()  # in these three, its own paths start from `folder`
    options: dict[str, Any] = {}
    env: dict[str, str] = {}
    packages: dict[str, str] = {}  # the libraries that it needs, with their versions
    environments: tuple[str, ...] = ()  # the virtualenvs that its scripts name, from `folder`
    whole: bool = False  # false in release 2.0, which kept only what a trial showed


class BotRecord(Struct, frozen=True, omit_defaults=True):
    """A Python `bot`, as it is written in a tournament file, or else a `command`."""

    bot: str | None = None
    command: tuple[str, ...] | None = None
    options: dict[str, Any] = {}
    version: str | None = None
    source_sha256: str | None = None
    files_sha256: dict[str, str] = {}  # by name; `source_sha256` is of them all
    dir: str = ""
    env: dict[str, str] = {}
    files: tuple[str, ...] = ()
    move_time: float | None = None
    submission: bool = False  # if so, `source_sha256` covers all its files, which say the rest
    package: str = ""  # for one that was fetched, and is kept as a submission is
    entry_point: str = ""  # which of the package's bots it is
    commit: str = ""  # of a repository
    packages: dict[str, str] = {}  # the versions that were installed for it
    moves: int = 0  # for a bundled bot, the version of its moves
    written: tuple[str, ...] = ()  # the files that it was seen to write, which are no part of it
    carried: tuple[str, ...] = ()  # those that it has only since an earlier record had them
    launch: Launch | None = None  # for any other bot. Without one, see `older_formats`
    withheld: str = ""  # in what is published of an aliased entrant: the hash of all the above

    @property
    def moves_version(self) -> int:
        """The version of a bundled bot's moves; 0 for any other bot."""
        name = (self.bot or "").rpartition(":")[2].lower()
        return 1 if self.source_sha256 in SAME_MOVES.get(name, ()) else self.moves

    @property
    def is_released_bot(self) -> bool:
        return self.moves_version > 0

    def published(self) -> "BotRecord":
        """A path, an option or a package may have its author's name in it."""
        if self.withheld:
            return self
        digest = hashlib.sha256(msgspec.json.encode(self, order="sorted")).hexdigest()
        return BotRecord(withheld=digest)

    def __str__(self) -> str:
        if self.package:
            return ":".join(filter(None, (self.package, self.entry_point)))
        return self.bot or " ".join(self.command or ["a submission"])


class EntrantRecord(Struct, frozen=True, omit_defaults=True):
    name: str
    bots: list[BotRecord]  # the first sits N or E, and the last S or W

    def published(self) -> "EntrantRecord":
        return EntrantRecord(self.name, [bot.published() for bot in self.bots])


class SequentialTest(Struct, frozen=True, omit_defaults=True):
    elo0: float
    elo1: float
    alpha: float
    beta: float
    rams0: float | None = None  # in a duel for rams, these are tested and the Elo is not
    rams1: float | None = None
    by_deals: bool = False  # whether a round is scored by its deals, and not by who won its matches


class Manifest(Struct, kw_only=True, omit_defaults=True):
    format: str
    avinas: str
    name: str
    finished: bool
    seed: str | None  # null while it is secret
    seed_sha256: str | None  # the commitment to a secret seed
    terms_sha256: str | None = None  # the commitment to who plays, and how much
    awaits_public: bool = False  # whether play must wait for the value below
    public: str | None = None  # mixed with the secret, to give the seed
    secret: str | None = None  # once it is revealed, if it is not itself the seed
    schedule: Pairings
    challengers: int = 1
    pairs: list[tuple[str, str]] | None = None  # in a stage, the only ones that meet
    rounds: int
    rounds_before: int = 0  # in a stage that adds rounds to a closed season
    same_deals: bool = False
    rules: Rules
    false_bids: FalseBids
    max_deals: int
    rank_by: RankBy = RankBy.SCORE
    match_stake: int = 0
    isolation: str
    allow_bundled: bool = True
    confined: bool = True  # false if an outside bot played with no sandbox
    kept: bool = False  # whether every outside bot played from a copy that is in kept-bots
    move_time: float
    start_time: float
    memory_limit: int
    ram_value: float | None
    duel: SequentialTest | None
    home: list[str]  # where bots' paths start from: seen from this file's folder; once, in full too
    tournament: str | None  # the file's name, in `home`
    entrants: list[EntrantRecord]
    aliased: list[str] = []  # the names that are aliases
    registered: bool = False  # whether it has a register. Release 1.0 did not say

    def published(self) -> "Manifest":
        """Returns this manifest with nothing but a hash of each aliased entrant's bots.

        That is what the seal covers.
        """
        entrants = [one.published() if one.name in self.aliased else one for one in self.entrants]
        return replace(self, entrants=entrants)

    @property
    def was_confined(self) -> bool:
        """Whether every outside bot played in the sandbox.

        Release 1.0 recorded only the isolation.
        """
        are_bundled = all(bot.is_released_bot for one in self.entrants for bot in one.bots)
        return self.confined and (self.isolation == "sandbox" or are_bundled)

    @property
    def has_submissions(self) -> bool:
        return any(bot.submission for entrant in self.entrants for bot in entrant.bots)

    @property
    def terms(self) -> Terms:
        stakes = self.rank_by.played_for, self.match_stake
        return Terms(self.rules, self.false_bids, self.max_deals, *stakes)

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    def scheduled(self) -> Schedule:
        pairs = self.pairs or pairs_of(self.schedule, self.names, self.challengers)
        return Schedule(pairs, self.rounds, self.same_deals, self.rounds_before)

    def reveal(self, seed: str, secret: str) -> None:
        """Marks the league as finished, and records its seed.

        The seed differs from the secret if a public value was mixed in.
        """
        self.finished = True
        self.seed = seed
        self.secret = secret if secret != seed else None

    def encode(self) -> bytes:
        return json_file(self)

    def __post_init__(self) -> None:
        most = 8 if self.schedule is Pairings.MIXER else 1000
        plausible = 0 <= self.rounds <= 10**8 and 0 < len(self.entrants) <= most
        if not plausible or not all(entrant.bots for entrant in self.entrants):
            raise ValueError("it is not a league that avinas wrote")


def read_manifest(file: Path) -> Manifest | None:
    return read_document(file, Manifest, FORMAT)
