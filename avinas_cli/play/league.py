"""A league that is ready to be played, and the seed that it gets."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from avinas_cli._build import VERSION
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.settings import SECRET, Settings
from avinas_cli.entrants.snapshots.bot_records import change_in, is_outside
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import draw_seed, is_guessable, normalise, sha256
from avinas_cli.hosting.specs import Isolation, Limits
from avinas_cli.play.confinement import leagues_near
from avinas_cli.results.folder import Folder
from avinas_cli.results.manifest import FORMAT, Manifest, RankBy, SequentialTest
from avinas_cli.results.register import Author, Row

Notify = Callable[[str], None]


@dataclass
class League:
    settings: Settings
    entrants: list[Entrant]
    home: Path  # where the bots' paths start from
    duel: SequentialTest | None = None  # of the first entrant against the second
    tournament: str | None = None  # the file's name
    public: str | None = None  # to be mixed into the secret seed
    authors: list[Author] = field(default_factory=list)
    pairs: list[tuple[str, str]] | None = None  # in a stage, the only ones that meet
    rounds_before: int = 0  # in a stage, those that its own are numbered on from
    drawn: str | None = None  # a stage's seed, where it follows from its competition's
    is_private: bool = False  # one author's experiment, which needs no warning against cheats

    def manifest(self, folder: Path, limits: Limits) -> Manifest:
        """Returns what `league.json` will say of this league, as yet without its seed."""
        records = [entrant.record() for entrant in self.entrants]
        aliases = {author.name for author in self.authors if author.has_alias}
        settings, home = self.settings, self.home.resolve()
        same_drive = home.drive == folder.resolve().drive
        relative = os.path.relpath(home, folder.resolve()) if same_drive else home
        return Manifest(
            format=FORMAT,
            avinas=VERSION,
            name=settings.name,
            finished=False,
            seed=None,
            seed_sha256=None,
            schedule=settings.schedule,
            challengers=settings.challengers,
            pairs=self.pairs,
            rounds=settings.rounds,
            rounds_before=self.rounds_before,
            same_deals=settings.same_deals,
            rank_by=settings.ranking,
            match_stake=settings.match_stake,
            rules=settings.rules,
            false_bids=settings.false_bids,
            max_deals=settings.max_deals,
            isolation=Isolation.SANDBOX if limits.sandboxed else settings.isolation,
            allow_bundled=settings.allow_bundled,
            confined=limits.sandboxed or not self._outsiders,
            kept=bool(self._outsiders) and all(entrant.is_kept for entrant in self._outsiders),
            move_time=settings.move_time,
            start_time=settings.start_time,
            memory_limit=settings.memory_limit,
            ram_value=settings.ram_value,
            duel=self.duel,
            home=[Path(relative).as_posix()],
            tournament=self.tournament,
            entrants=records,
            aliased=[record.name for record in records if record.name in aliases],
            registered=self._has_register,
        )

    def settle_seed(self, folder: Folder, old: Manifest | None, new: Manifest) -> str:
        """The seed, before any public value is mixed in. Unless secret, it goes into `new` too."""
        given = None if self.settings.seed is None else str(self.settings.seed)
        if old is None:
            if self.public is not None:
                raise InputError("no seed is committed to", "first use --commit", file=folder.path)
            seed = (self.drawn or draw_seed()) if given is None or given == SECRET else given
            if given == SECRET or (given is None and not self.drawn and not self.duel):
                new.seed_sha256 = sha256(seed)
            else:
                new.seed = seed
                self.refuse_a_revealed_seed(folder, new)
            return seed
        seed = folder.kept_secret(old.seed_sha256) if old.seed is None else old.seed
        if given not in (None, seed) and not (given == SECRET and old.seed_sha256):
            was = "a secret seed" if old.seed is None else f"the seed {seed!r}"
            raise folder.refusal(f"it was played with {was}, not {given!r}")
        if not old.awaits_public and self.public not in (None, old.public):
            was = "no public value" if old.public is None else f"the public value {old.public!r}"
            raise folder.refusal(f"it was begun with {was}, not {self.public!r}")
        if old.seed is not None and (old.seed_sha256 or given is None):
            self._refuse_newcomers(old, folder)
        new.seed, new.seed_sha256, new.secret = old.seed, old.seed_sha256, old.secret
        if not old.seed_sha256:
            self.refuse_a_revealed_seed(folder, new)
        new.terms_sha256 = old.terms_sha256
        new.public = old.public or self.public
        new.awaits_public = old.awaits_public and new.public is None
        return old.secret or seed

    def refuse_a_revealed_seed(self, folder: Folder, new: Manifest) -> None:
        """A seed that is given may have been copied from the results of a league nearby."""
        if self.duel or self.drawn or is_guessable(new.seed or "") or folder.read().is_a_stage:
            return
        for _, old in leagues_near(folder.path):
            if old and old.seed_sha256 and old.seed == new.seed:
                self._refuse_newcomers(old, folder)

    def _refuse_newcomers(self, old: Manifest, folder: Folder) -> None:
        """A bot that was written after the seed was revealed may know every card."""
        earlier = {entrant.name: entrant for entrant in old.entrants}
        for entrant in self._outsiders:
            if entrant.name not in earlier or change_in(earlier[entrant.name], entrant):
                problem = f"its seed has been revealed, so {entrant.name!r} could know every deal"
                fix = (
                    "play anew with no seed, in a folder of its own; `avinas season` lets bots"
                    " join late, since each of its stages has a new secret"
                )
                raise InputError(problem, fix, file=folder.path)

    @property
    def _outsiders(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants if is_outside(entrant.record())]

    @property
    def _has_register(self) -> bool:
        return bool(self.authors) or any(b.submission for e in self.entrants for b in e.bots)

    def save_register(self, folder: Folder) -> None:
        if self._has_register or folder.read().stored_register is not None:
            folder.save_json(folder.register, list(map(Row.of, self.authors)))

    def commit(
        self, folder: Folder, manifest: Manifest, terms: str, keep_bots: Callable[[], None]
    ) -> None:
        """Keeps the bots, records the hash `terms`, and makes play wait for a public value."""
        manifest.awaits_public = True
        manifest.terms_sha256 = terms
        keep_bots()
        self.save_register(folder)

    def ranking_after(self, old: Manifest) -> RankBy:
        """Returns what ranks a league in which nothing more was played.

        A change of default must not change its order, or its seal.
        """
        return self.settings.rank_by or old.rank_by

    def announce_seed(self, manifest: Manifest, notify: Notify) -> None:
        seed = manifest.seed
        if self.drawn:
            return
        if seed is None:
            notify(f"The seed is secret until the end. Its SHA-256 is {manifest.seed_sha256}")
            return
        if self.settings.seed is None:
            notify(f"Seed: {seed}")
        if is_guessable(seed) and not self.is_private and (outside := self._outsiders):
            notify(
                f"warning: {outside[0].name} could guess a seed as short as this from its own"
                " hand, and so see every card; give no seed for bots that you do not trust"
            )


def read_public(text: object) -> str:
    """A public value, as it is mixed into a seed."""
    if not (public := " ".join(normalise(str(text)).split())):
        raise InputError("--public is empty", "give the value that was announced")
    return public
