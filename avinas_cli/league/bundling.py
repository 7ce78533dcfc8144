"""Packs a league, or one match, with all that is needed to play it again elsewhere."""

import platform
import zipfile
from collections.abc import Iterable
from importlib.metadata import requires
from pathlib import Path

import msgspec
from msgspec.structs import replace
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from avinas_cli._build import VERSION
from avinas_cli.errors import InputError
from avinas_cli.hosting import installed
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Isolation
from avinas_cli.league.anonymity import real_names_in
from avinas_cli.league.atomic_files import replacing, require_creatable
from avinas_cli.league.kept_bots import files_of, version_of
from avinas_cli.league.logged_bots import LoggedBots
from avinas_cli.league.playing import log_line
from avinas_cli.league.single_match import bots_file
from avinas_cli.logs.attendance import read_as_played
from avinas_cli.logs.competition import STAGES_FOLDER, read_competition
from avinas_cli.logs.layout import KEPT_FOLDER
from avinas_cli.logs.lookup import as_ruled, find_match
from avinas_cli.logs.manifest import MANIFEST_NAME, EntrantRecord, Manifest
from avinas_cli.logs.reading import LOG_NAME, LoggedMatch, log_in, read_logs, refuse
from avinas_cli.logs.register import REGISTER_NAME, Author, read_register, register_in
from avinas_cli.logs.rulings import RULINGS_NAME, Rulings, read_rulings
from avinas_cli.submissions.files import BUNDLE, Files, read_files

_PUBLIC_NOTE = (
    "This league was played under aliases, so the bundle holds no bot's files, and no roster."
    " It can be audited, ranked, reported and watched, but not re-run."
)
_PRIVATE_NOTE = (
    "PRIVATE: the bundle holds every bot's files as they were handed in, with any names in them."
    " Give it to an examiner, and do not publish it."
)


def write_bundle(path: Path, match_id: str | None, file: Path, sources: bool) -> str | None:
    """Returns what the bundle says of itself, if anything. Under aliases, bots need `sources`."""
    if file.suffix.lower() != ".zip":
        raise InputError("a bundle's name must end in .zip", "choose another", file=file)
    require_creatable(file)
    bots, matches, rulings = _contents(path, match_id)
    authors = read_register(bots.log.parent)
    is_aliased = any(author.has_alias for author in authors) or bool(
        bots.manifest and bots.manifest.aliased
    )
    if not (is_aliased or sources) and _has_lost_its_register(bots):
        problem = "it has gone, so nothing says whether the submissions played under aliases"
        fix = "restore it, or add --sources"
        raise InputError(problem, fix, file=bots.log.with_name(REGISTER_NAME))
    is_public = is_aliased and not sources
    note = _PUBLIC_NOTE if is_public else _PRIVATE_NOTE if sources else None
    file.parent.mkdir(parents=True, exist_ok=True)
    with replacing(file) as stream, zipfile.ZipFile(stream, "w") as bundle:
        if note:
            bundle.writestr(_member("README.txt" if is_public else "PRIVATE.txt"), f"{note}\n")
        names: set[str] = set()
        with bundle.open(_member(LOG_NAME), "w", force_zip64=True) as log:
            for logged in matches:
                names.update(logged.record.players.in_order())
                log.write(log_line(logged.record))
        for logged in rulings.replays(path, refuse):
            bundle.writestr(_member(logged.file.name), log_line(logged.record))
        if rulings.made:
            bundle.writestr(_member(RULINGS_NAME), rulings.encode())
        if bots.manifest:
            entrants = [one for one in bots.manifest.entrants if one.name in names or not match_id]
            manifest = replace(bots.manifest, home=[], tournament=None, entrants=entrants)
            manifest.move_time = bots.move_time or manifest.move_time
            if is_public:
                manifest = _published(manifest, authors, path)
            is_league = manifest.rounds and not match_id
            name = MANIFEST_NAME if is_league else bots_file(Path(LOG_NAME)).name
            bundle.writestr(_member(name), manifest.encode())
            for entrant in () if is_public else entrants:
                files = _files_of(entrant, bots)
                for name in sorted(files.keys() - set(bundle.namelist())):
                    bundle.writestr(_member(name), files[name])
        bundle.writestr(
            _member("versions.json"), msgspec.json.format(msgspec.json.encode(_versions()))
        )
    return note


def _has_lost_its_register(bots: LoggedBots) -> bool:
    """A league of release 1.0 does not itself record its aliases."""
    is_a_league = bots.manifest and bots.manifest.rounds and bots.manifest.home
    has_submissions = bots.manifest and bots.manifest.has_submissions
    return bool(is_a_league and has_submissions and register_in(bots.log.parent) is None)


def _contents(
    path: Path, match_id: str | None
) -> tuple[LoggedBots, Iterable[LoggedMatch], Rulings]:
    if match_id:
        found, _ = as_ruled(find_match(read_logs([path]), match_id, None), path)
        return LoggedBots(found.file), [found], Rulings([])
    if read_competition(path):
        fix = f"give one of the folders in {path / STAGES_FOLDER}, or add --match"
        raise InputError("a bundle holds one stage", fix, file=path)
    return LoggedBots(log_in(path)), read_as_played(path, refuse), read_rulings(path)


def _published(manifest: Manifest, authors: list[Author], path: Path) -> Manifest:
    """The seal of a league of release 1.0 covers whole records, so those cannot be withheld."""
    manifest = manifest.published()
    for entrant in manifest.entrants:
        own = [author for author in authors if author.name == entrant.name]
        words = [
            (b.bot, b.command, b.dir, b.options, b.packages, *b.files_sha256) for b in entrant.bots
        ]
        for name in real_names_in(msgspec.json.encode(words).decode(), own, manifest.names):
            problem = f"the record of {entrant.name} has the real name {name!r}"
            raise InputError(problem, "play the league again, or add --sources", file=path)
    return manifest


def _member(name: str) -> zipfile.ZipInfo:
    """With no date, so that one league always gives the same bundle."""
    member = zipfile.ZipInfo(name)
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    return member


def _files_of(entrant: EntrantRecord, bots: LoggedBots) -> Files:
    files: Files = {}
    for at, bot in enumerate(entrant.bots):
        if kept := bots.kept_folder(bot):
            own = read_files(kept, BUNDLE)
        else:
            try:
                found, edits = bots.find(entrant.name, Host(bots.limits(None, Isolation.PROCESS)))
                if edits:
                    raise InputError(edits[0])
            except InputError as error:
                fix = "put it back as it was when it played"
                raise InputError(f"{entrant.name} cannot be packed ({error})", fix) from None
            own = {} if found.seatings[at].source.bundled else files_of(found.seatings[at])
        files.update({f"{KEPT_FOLDER}/{version_of(bot)}/{name}": one for name, one in own.items()})
    return files


def _versions() -> dict[str, object]:
    """Each bot's own packages are with its record."""
    needs = [Requirement(line) for line in requires("avinas") or ()]
    names = [need.name for need in needs if not need.marker or need.marker.evaluate({"extra": ""})]
    versions = {canonicalize_name(one.name): one.version for one in installed.packages()}
    return {
        "python": f"{platform.python_implementation()} {platform.python_version()}",
        "system": f"{platform.system()} {platform.machine()}",
        "avinas": VERSION,
        "packages": {name: versions.get(canonicalize_name(name)) for name in names},
    }
