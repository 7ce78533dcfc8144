"""Packs a league, or one match, with all that is needed to play it again elsewhere."""

import platform
import zipfile
from collections.abc import Iterable
from importlib.metadata import requires, version
from pathlib import Path

import msgspec
from msgspec.structs import replace
from packaging.requirements import Requirement

from avinas_cli._build import VERSION
from avinas_cli.errors import InputError
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Isolation
from avinas_cli.league.anonymity import anonymised, real_names_in
from avinas_cli.league.atomic_files import replacing, require_creatable
from avinas_cli.league.folder import KEPT_FOLDER
from avinas_cli.league.kept_bots import files_of, version_of
from avinas_cli.league.league import Notify
from avinas_cli.league.logged_bots import LoggedBots
from avinas_cli.league.playing import log_line
from avinas_cli.league.single_match import bots_file
from avinas_cli.logs.attendance import read_as_played
from avinas_cli.logs.competition import STAGES_FOLDER, read_competition
from avinas_cli.logs.lookup import as_ruled, find_match
from avinas_cli.logs.manifest import MANIFEST_NAME, EntrantRecord
from avinas_cli.logs.reading import LOG_NAME, LoggedMatch, log_in, read_logs, refuse
from avinas_cli.logs.register import Author, read_register
from avinas_cli.logs.rulings import RULINGS_NAME, Rulings, read_rulings
from avinas_cli.submissions.files import BUNDLE, Files, read_files


def write_bundle(path: Path, match_id: str | None, file: Path, notify: Notify) -> None:
    if file.suffix.lower() != ".zip":
        raise InputError(f"{file}: a bundle's name must end in .zip; choose another")
    require_creatable(file)
    matches: Iterable[LoggedMatch]
    if match_id:
        found, _ = as_ruled(find_match(read_logs([path]), match_id, None), path)
        bots, matches, rulings = LoggedBots(found.file), [found], Rulings([])
    elif read_competition(path):
        fix = f"give one of the folders in {path / STAGES_FOLDER}, or add --match"
        raise InputError(f"{path}: a bundle holds one stage; {fix}")
    else:
        bots, matches, rulings = (
            LoggedBots(log_in(path)),
            read_as_played(path, refuse),
            read_rulings(path),
        )
    authors = {author.name: author for author in read_register(bots.log.parent)}
    file.parent.mkdir(parents=True, exist_ok=True)
    with replacing(file) as stream, zipfile.ZipFile(stream, "w") as bundle:
        names: set[str] = set()
        with bundle.open(_member(LOG_NAME), "w", force_zip64=True) as log:
            for logged in matches:
                names.update(logged.record.players.in_order())
                log.write(log_line(logged.record))
        for logged in rulings.replays(path, refuse):
            bundle.writestr(_member(logged.file.name), log_line(logged.record))
        if rulings.made:
            bundle.writestr(_member(RULINGS_NAME), rulings.encode())
        entrants = bots.manifest.entrants if bots.manifest else []
        entrants = [one for one in entrants if one.name in names or not match_id]
        if bots.manifest:
            is_league = bots.manifest.rounds and not match_id
            manifest = replace(bots.manifest, home=[], tournament=None, entrants=entrants)
            manifest.move_time = bots.move_time or manifest.move_time
            name = MANIFEST_NAME if is_league else bots_file(Path(LOG_NAME)).name
            bundle.writestr(_member(name), manifest.encode())
        for entrant in entrants:
            files = _files_of(entrant, bots)
            if (author := authors.get(entrant.name)) and author.name != author.submission:
                _require_nameless(entrant, author, path)
                files = anonymised(files, author, notify)
            for name in sorted(files.keys() - set(bundle.namelist())):
                bundle.writestr(_member(name), files[name])
        bundle.writestr(
            _member("versions.json"), msgspec.json.format(msgspec.json.encode(_versions()))
        )


def _require_nameless(entrant: EntrantRecord, author: Author, path: Path) -> None:
    """Its record cannot be edited, since the seal covers it."""
    places = [(bot.bot, bot.command, bot.dir, *bot.files_sha256) for bot in entrant.bots]
    for name in real_names_in(msgspec.json.encode(places).decode(), [author]):
        fix = "play it as a submission, or from a file and a class with other names"
        raise InputError(f"{path}: the record of {entrant.name} has the real name {name!r}; {fix}")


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
                found, edits = bots.find(entrant.name, Host(bots.limits(None, Isolation.AUTO)))
                if edits:
                    raise InputError(edits[0])
            except InputError as error:
                fix = "put it back as it was when it played"
                raise InputError(f"{entrant.name} cannot be packed ({error}); {fix}") from None
            own = {} if found.seatings[at].source.bundled else files_of(found.seatings[at])
        files.update({f"{KEPT_FOLDER}/{version_of(bot)}/{name}": one for name, one in own.items()})
    return files


def _versions() -> dict[str, object]:
    """Each bot's own packages are with its record."""
    needs = [Requirement(line) for line in requires("avinas") or ()]
    names = [need.name for need in needs if not need.marker or need.marker.evaluate({"extra": ""})]
    return {
        "python": f"{platform.python_implementation()} {platform.python_version()}",
        "system": f"{platform.system()} {platform.machine()}",
        "avinas": VERSION,
        "packages": {name: version(name) for name in names},
    }
