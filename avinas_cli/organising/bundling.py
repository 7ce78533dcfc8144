"""Packs a league, or one match, with all that is needed to play it again elsewhere."""

import platform
import shutil
import zipfile
from collections.abc import Iterable
from importlib.metadata import requires
from itertools import chain
from pathlib import Path

import msgspec
from msgspec.structs import replace
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from avinas_cli._build import VERSION
from avinas_cli.entrants import installed
from avinas_cli.entrants.snapshots.kept_bots import version_of
from avinas_cli.errors import InputError
from avinas_cli.logs.documents import json_file
from avinas_cli.logs.reading import LoggedMatch, refuse
from avinas_cli.organising.anonymity import real_names_in
from avinas_cli.organising.match_by_id import match_by_id
from avinas_cli.organising.packed_bots import files_to_pack
from avinas_cli.play.league import Notify
from avinas_cli.play.logged_bots import LoggedBots
from avinas_cli.play.round import log_line
from avinas_cli.results.atomic_files import replacing, require_creatable
from avinas_cli.results.layout import (
    COMPETITION_NAME,
    LOG_NAME,
    MANIFEST_NAME,
    RULINGS_NAME,
    SITE,
    STAGES_FOLDER,
    bots_file,
)
from avinas_cli.results.lookup import as_ruled
from avinas_cli.results.manifest import EntrantRecord, Manifest
from avinas_cli.results.older_formats import require_aliases_to_be_known
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.results.register import Author

_VERSIONS, _PRIVATE = "versions.json", "PRIVATE.txt"
_SOURCELESS_NOTE = (
    "This bundle holds no bot's files. It can be audited, ranked, reported and watched, but only"
    " matches between bundled bots can be re-run."
)
_ALIASED_NOTE = (
    "This league was played under aliases, so the bundle holds no bot's files, and no roster."
    " It can be audited, ranked, reported and watched, but not re-run."
)
_PRIVATE_NOTE = (
    "PRIVATE: the bundle holds every bot's files as they were handed in, with any names in them."
    " Give it to an examiner, and do not publish it."
)


def write_bundle(
    path: Path, match_id: str | None, file: Path, sources: bool | None, notify: Notify
) -> str | None:
    """Returns what the bundle says of itself, if anything.

    `sources` says whether it has the bots' files. With None it does, unless they have aliases.
    """
    if file.suffix.lower() != ".zip":
        raise InputError("a bundle's name must end in .zip", "choose another", file=file)
    results, match = open_results(path), None
    if match_id:
        match, _ = as_ruled(match_by_id(path, match_id), path)
    if not is_a_bundle_of(file, results, match):
        require_creatable(file)
    elif sources is not False and (_PRIVATE in open_results(file).names) != bool(sources):
        problem = "it exists already, and only one of the two bundles would be private"
        raise InputError(problem, "remove it, or choose another name", file=file)
    home = results
    if match or results.is_a_log:
        log = match.file if match else path
        folder = open_results(log.parent)
        home = folder if MANIFEST_NAME in folder.names else open_results(log)
    is_aliased = not sources and _is_aliased(home)
    is_public = is_aliased or sources is False
    note = _PRIVATE_NOTE if sources else _ALIASED_NOTE if is_aliased else None
    note = note or (_SOURCELESS_NOTE if is_public else None)
    file.parent.mkdir(parents=True, exist_ok=True)
    with replacing(file) as stream, zipfile.ZipFile(stream, "w") as archive:
        packer = _Packer(archive, home, is_public)
        if note:
            packer.add("README.txt" if is_public else _PRIVATE, f"{note}\n".encode())
        if match:
            packer.add_match(match)
        else:
            packer.add_results(results)
        packer.add(_VERSIONS, json_file(_versions()))
    if data := sorted(packer.data_files):
        more = f", and {len(data) - 20:,} more" if len(data) > 20 else ""
        notify(f"Besides their code, the listed bots bring: {', '.join(data[:20])}{more}")
    return note


def is_a_bundle_of(file: Path, results: Results, match: LoggedMatch | None = None) -> bool:
    """Whether the file is an earlier bundle of this league, or of this match of it."""
    earlier = open_results(file)
    if _VERSIONS not in earlier.names or (results.bundle and results.bundle.samefile(file)):
        return False
    try:
        if match or not results.manifest:
            wanted = [match] if match else results.records()
            return [one.record for one in earlier.records()] == [one.record for one in wanted]
        if not earlier.manifest or earlier.manifest.name != results.manifest.name:
            return False
        first = next((one.record for one in earlier.records()), None)
        return any(one.record == first for one in results.records())
    except InputError:
        return False


def _is_aliased(results: Results) -> bool:
    if not results.aliased:
        require_aliases_to_be_known(results)
    return bool(results.aliased)


def _authors_in(results: Results) -> list[Author]:
    """A season of release 1.0 knows a leaver only from the stages in which it played."""
    return [author for place in {results, *results.leagues} for author in place.register]


class _Packer:
    """Lays a bundle out as the folder is. A public one gets no bot's files."""

    def __init__(self, archive: zipfile.ZipFile, home: Results, is_public: bool) -> None:
        self.archive = archive
        self.home = home
        self.is_public = is_public
        self.authors = _authors_in(home) if is_public else []
        self.data_files: set[str] = set()  # which an organiser may not have meant to publish
        self._added: set[str] = set()
        self._versions: set[tuple[str, ...]] = set()

    def add(self, name: str, content: bytes | Path) -> None:
        if name in self._added:
            return
        self._added.add(name)
        if isinstance(content, bytes):
            self.archive.writestr(_member(name), content)
        else:
            member = _member(name)
            member.file_size = content.stat().st_size
            with content.open("rb") as file, self.archive.open(member, "w") as packed:
                shutil.copyfileobj(file, packed)

    def add_match(self, logged: LoggedMatch) -> None:
        self.add(LOG_NAME, self._line_of(logged))
        bots, names = LoggedBots(logged.file), logged.record.players.in_order()
        if bots.manifest:
            entrants = [one for one in bots.manifest.entrants if one.name in names]
            move_time = bots.move_time or bots.manifest.move_time
            manifest = replace(bots.manifest, entrants=entrants, move_time=move_time)
            self._add_manifest(bots_file(Path(LOG_NAME)).name, manifest, bots)

    def add_results(self, results: Results) -> None:
        if results.rulings.made:
            self.add(RULINGS_NAME, results.rulings.encode())
        if not (competition := results.competition):
            self._add_league(results, "")
            return
        competition = replace(competition, league=_portable(competition.league), inputs="")
        if self.is_public:
            competition = competition.published()
            self._require_nameless(
                chain(competition.league.entrants, *competition.versions.values())
            )
        self.add(COMPETITION_NAME, json_file(competition))
        for stage in results.leagues:
            self._add_league(stage, f"{STAGES_FOLDER}/{stage.path.name}/")

    def _add_league(self, league: Results, folder: str) -> None:
        with self.archive.open(_member(folder + LOG_NAME), "w", force_zip64=True) as log:
            for logged in league.whole_log(refuse):
                log.write(self._line_of(logged))
        for logged in league.replays(league.rulings, refuse):
            self.add(folder + logged.file.name, self._line_of(logged))
        bots = LoggedBots(league.log)
        if manifest := bots.manifest:
            name = MANIFEST_NAME if manifest.rounds else bots_file(Path(LOG_NAME)).name
            self._add_manifest(folder + name, manifest, bots)

    def _line_of(self, logged: LoggedMatch) -> bytes:
        """Release 1.0 logged an aliased offender's own words, and the seal covers them."""
        record, result = logged.record, logged.record.result
        if result.detail and result.offender:
            self._refuse_names_in(result.detail, record.player(result.offender))
        return log_line(record)

    def _add_manifest(self, name: str, manifest: Manifest, bots: LoggedBots) -> None:
        if self.is_public:
            manifest = manifest.published()
            self._require_nameless(manifest.entrants)
        self.add(name, _portable(manifest).encode())
        for entrant in () if self.is_public else manifest.entrants:
            if (versions := tuple(map(version_of, entrant.bots))) in self._versions:
                continue  # an earlier stage had it too
            self._versions.add(versions)
            for file, content in sorted(files_to_pack(entrant, bots).items()):
                self.add(file, content)
            for bot in entrant.bots:
                own = (name for name in bot.files_sha256 if not name.startswith(f"{SITE}/"))
                self.data_files.update(name for name in own if not name.endswith(".py"))

    def _require_nameless(self, entrants: Iterable[EntrantRecord]) -> None:
        """The seal of a league of release 1.0 covers whole records, so those are not withheld."""
        for entrant in entrants:
            words = [
                (str(bot), bot.dir, bot.options, bot.packages, *bot.files_sha256)
                for bot in entrant.bots
            ]
            self._refuse_names_in(msgspec.json.encode(words).decode(), entrant.name)

    def _refuse_names_in(self, text: str, entrant: str) -> None:
        own = [author for author in self.authors if author.name == entrant]
        for name in real_names_in(text, own, [entrant]):
            problem = f"what is on record of {entrant} has the real name {name!r}"
            fix = "play the league again, or add --sources"
            raise InputError(problem, fix, file=self.home.path)


def _portable(manifest: Manifest) -> Manifest:
    return replace(manifest, home=[], tournament=None)


def _member(name: str) -> zipfile.ZipInfo:
    """With no date, so that one league always gives the same bundle."""
    member = zipfile.ZipInfo(name)
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    return member


def _versions() -> dict[str, object]:
    """Each bot's own packages are with its record."""
    needs = [Requirement(line) for line in requires("avinas") or ()]
    names = [need.name for need in needs if not need.marker or need.marker.evaluate({"extra": ""})]
    versions = installed.versions()
    return {
        "python": f"{platform.python_implementation()} {platform.python_version()}",
        "system": f"{platform.system()} {platform.machine()}",
        "avinas": VERSION,
        "packages": {name: versions.get(canonicalize_name(name)) for name in names},
    }
