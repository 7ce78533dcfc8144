"""Finds each entry's bots and makes sure, before any play, that they can take a seat."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from avinas_cli.entrants.catalogue import find_bot, find_command
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.entries import MOST_NAME_LENGTH, Entry, Given, check_name
from avinas_cli.entrants.packages.package import Package
from avinas_cli.entrants.snapshots.keeper import Keeper, Taken
from avinas_cli.entrants.snapshots.kept_bots import kept_files
from avinas_cli.entrants.submissions.files import Files, bytes_of
from avinas_cli.entrants.submissions.preparing import prepare, submission_at
from avinas_cli.entrants.submissions.problems import blaming_the_submission, place_in
from avinas_cli.entrants.submissions.recipe import LIST_HIDDEN, hidden_but_named, without_hidden
from avinas_cli.entrants.submissions.uploads import submission_digest, without_ending
from avinas_cli.errors import InputError, Place, clip, suggest
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.named_paths import declared_paths, main_files
from avinas_cli.hosting.specs import Description, Seating, Source
from avinas_cli.hosting.trials import describe_bot, try_seat

MOST_OPTION_BYTES = 16 * 1024
_NEW_NAME = "give a new `name`"

Excuse = Callable[[str, InputError], bool]  # is given an entrant's name, and what is wrong with it

_WANTED: dict[str, tuple[str, tuple[type, ...]]] = {
    "int": ("a whole number", (int,)),
    "float": ("a number", (int, float)),
    "bool": ("true or false", (bool,)),
}


class _Found(NamedTuple):
    entry: Entry
    name: str
    label: str  # under which it is left out, if it must be
    sources: list[Source] | None  # None if it could not be found


def admit_all(
    entries: list[Entry],
    file: Path | None,
    keeper: Keeper,
    excuse: Excuse | None = None,
    reserved: Collection[str] = (),
) -> list[Entrant]:
    """The entries of a league, and the tournament file if they come from one.

    One that cannot be admitted is an error, unless `excuse` takes note of it and returns True.
    No package may call itself by one of the `reserved` names.
    """
    home, found = file.parent if file else Path(), []
    named: dict[str, Entry] = {}
    for number, entry in enumerate(entries, 1):  # the quick checks come first
        name, sources = _likely_name(entry, home), None
        # Until a package is known to be sound, its name may be anybody's.
        label = f"{name} (entrant {number})" if _names_itself(entry) else name
        with _excusing(excuse, label, entry):
            name, sources = _find(entry, home, keeper.host)
        if sources or not _names_itself(entry):
            found.append(_Found(entry, name, label if _names_itself(entry) else name, sources))
    # A package's author chooses its name, so that must give way to the organiser's choices.
    for entry, name, label, _ in sorted(found, key=lambda one: _names_itself(one.entry)):
        with _excusing(excuse if _names_itself(entry) else None, label, entry):
            if _names_itself(entry) and name in reserved:
                raise entry.place.error(f"the name {name!r} is another entrant's", _NEW_NAME)
            if (first := named.setdefault(name, entry)) is not entry:
                whose = (
                    f"on line {(first.name or first).place.line}" if file else "another entrant's"
                )
                raise (entry.name or entry).place.error(
                    f"the name {name!r} is {whose} too", _NEW_NAME
                )
    entrants = []
    for entry, name, label, sources in found:
        if sources and named.get(name) is entry:
            with _excusing(excuse, label, entry), blaming_the_submission():
                entrants.append(_vet(entry, name, sources, keeper))
    return entrants


def _names_itself(entry: Entry) -> bool:
    return bool(entry.packages) and not entry.name


def places_of(entries: Iterable[Entry], home: Path) -> set[Path]:
    """Where these entries' bots lie: their main files, modules, submissions and wheels."""
    places: set[Path] = set()
    for entry in entries:
        with suppress(InputError):  # which admitting it will report
            if entry.command is not None:
                places.update(main_files(find_command(entry.command, home, entry.setup)))
            places.update(path for package in entry.packages for path in package.paths(home))
            for spec in entry.specs:
                if submission := submission_at(spec, home):
                    places.update(item.path.resolve() for item, _ in submission[1].parts)
                else:
                    source = find_bot(spec, home, entry.setup)
                    places.update(
                        main_files(source), () if source.bundled else source.package_roots
                    )
    return places


@contextmanager
def _excusing(excuse: Excuse | None, name: str, entry: Entry) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if not excuse or not excuse(name, for_its_author(error, entry)):
            raise


def _likely_name(entry: Entry, home: Path) -> str:
    def name_of(bot: Given | Package) -> str:
        if isinstance(bot, Package):
            return bot.likely_name
        with suppress(InputError):
            if submission := submission_at(bot.text, home):
                return submission[0]
        return without_ending(Path(bot.text.rpartition(":")[2]).name)

    if entry.name:
        return entry.name.text
    return "+".join(map(name_of, entry.bots)) or Path((entry.command or [""])[-1]).stem


def admit_submission(entry: Entry, host: Host) -> Entrant:
    """Admits a submission.

    Raises InputError, worded for its author, unless it loads and can be built.
    """
    try:
        if entry.refusal:
            raise entry.refusal
        with blaming_the_submission():
            entrant = _vet(entry, *_find(entry, Path(), host), Keeper(host))
            problem = why_unbuilt(entrant, host)
        if problem:
            raise entry.place.error(f"it cannot be built: {problem}")
    except InputError as error:
        raise for_its_author(error, entry) from None
    return entrant


def for_its_author(error: InputError, entry: Entry) -> InputError:
    """The author has never seen the entry, so the place is one in the bot's own files."""
    if isinstance(error.__cause__, InputError):
        error = error.__cause__
    if error.file is None or Place(error.file, error.line) == entry.place:
        return error.at(*place_in(error.problem))
    return error


def admit_arguments(entries: list[Entry], keeper: Keeper) -> list[Entrant]:
    """Bots from the command line. Different ones that come with one name are numbered."""
    admitted: dict[str, Entrant] = {}
    entrants: list[Entrant] = []
    for entry in entries:
        entrant = _vet(entry, *_find(entry, Path(), keeper.host), keeper)
        if admitted.setdefault(entrant.name, entrant) != entrant:
            entrant = replace(entrant, name=f"{entrant.name}#{len(entrants) + 1}")
        entrants.append(entrant)
    return entrants


def options_of(entry: Entry, keeper: Keeper) -> dict[str, str]:
    """The annotation of each option that its bot takes."""
    name, (source,) = _find(entry, Path(), keeper.host)
    playing = keeper.take(name, Seating(source)).seating.source
    return _describe(entry, name, playing, keeper.host).options


def _find(entry: Entry, home: Path, host: Host) -> tuple[str, list[Source]]:
    sources = [entry.given_object] if entry.given_object else []
    place, shown = entry.place, dict(entry.options)
    try:
        if entry.handed_in and entry.name:
            files = entry.handed_in.read(entry.played if entry.resumes else ())
            sources.append(_submitted(entry, entry.name.text, files, host))
        if entry.command is not None:
            sources.append(find_command(entry.command, home, entry.setup))
        for bot in entry.bots:
            place = bot.place
            if isinstance(bot, Package):
                sources.append(_fetched(entry, bot, home, host))
            elif submission := submission_at(bot.text, home):
                sources.append(_submitted(entry, submission[0], submission[1].read(), host))
            else:
                sources.append(find_bot(bot.text, home, entry.setup))
        for source in (one for one in sources if not one.submission):
            declared_paths(source)  # a mistake there is reported before any bot is run
    except InputError as error:
        problem = (
            error.problem
            if error.file is None
            else f"{Place(error.file, error.line)}: {error.problem}"
        )
        raise place.error(problem, error.fix) from error
    name = "+".join(source.name for source in sources)
    if entry.name_shows_options:
        name += "".join(f",{key}={given.text}" for key, (given, _) in shown.items())
        name = re.sub("[~/&]", "_", name)[: MOST_NAME_LENGTH - 10]
    return check_name(entry.name or Given(name, entry.place)), sources


def _fetched(entry: Entry, package: Package, home: Path, host: Host) -> Source:
    """A package's newest version, unless its league has pinned one."""
    if package in entry.pinned:
        record, folder = entry.pinned[package]
        files = {name: bytes_of(one) for name, one in kept_files(record, folder).items()}
        commit = record.commit
    else:
        from avinas_cli.entrants.packages.fetching import fetch  # slow to import, and seldom needed

        files, commit = fetch(package, home)
    return replace(_submitted(entry, package.likely_name, files, host, package), commit=commit)


def _submitted(
    entry: Entry, name: str, files: Files, host: Host, package: Package | None = None
) -> Source:
    """Prepares a submission, and returns its source.

    Its own options become the entry's, unless the entry has them already.
    """
    if entry.setup.dir:
        raise InputError("it runs in its own folder", "remove `dir`")
    if not (package and package.is_installed) and submission_digest(files) not in entry.played:
        whole, files = (
            files,
            without_hidden(files, entry.setup.files),
        )  # what has played stays whole
        if names := hidden_but_named(whole, files):
            entry.hint = (
                f"it names {', '.join(names)}, which is hidden and so left out; {LIST_HIDDEN}"
            )
    played = entry.played.get(submission_digest(files))
    source, options = prepare(name, files, host, played, entry.setup.env, package)
    entry.options = {**options, **entry.options}
    return source


def _vet(entry: Entry, name: str, sources: list[Source], keeper: Keeper) -> Entrant:
    """Checks that an entry's bots load and take its options, and returns the entrant.

    Whatever is said of a bot here comes from its copy, if it is to play from one.
    """
    host, written = keeper.host, {option: value for option, (_, value) in entry.options.items()}
    originals = [Seating(source, written, entry.move_time) for source in sources]
    bots = [_taken(entry, name, original, keeper) for original in originals]
    descriptions = [_describe(entry, name, bot.seating.source, host) for bot in bots]
    known = {option for description in descriptions for option in description.options}
    for option, (given, _) in entry.options.items():
        if option not in known and not any(d.any_option for d in descriptions):
            names = " or ".join(source.name for source in sources)
            raise given.error(f"{names} has no option {clip(option)!r}", suggest(option, known))
    for at, (source, description) in enumerate(zip(sources, descriptions, strict=True)):
        if (options := _options_for(entry, source, description)) != written:
            originals[at] = replace(originals[at], options=options)
            bots[at] = _taken(entry, name, originals[at], keeper)
        # Any other bot that cannot be built forfeits, and the league goes on.
        if (source.command or source.bundled) and (why := try_seat(host, name, bots[at].seating)):
            raise entry.place.error(f"{name} cannot start: {why}")
    hint = entry.hint or max(description.hint for description in descriptions)
    return replace(keeper.entrant(name, originals, bots), hint=hint)


def _taken(entry: Entry, name: str, original: Seating, keeper: Keeper) -> Taken:
    try:
        return keeper.take(name, original)
    except InputError as error:
        raise (error if error.file else error.at(*entry.place)) from None


def _describe(entry: Entry, name: str, source: Source, host: Host) -> Description:
    if source.command:
        return Description(any_option=True)
    description = describe_bot(host, name, source)
    if description.error:
        problem = f"{source.name} cannot be loaded: {clip(description.error, 600)}"
        is_listed = not (entry.handed_in or entry.name_shows_options)
        usual_fix = "mend the bot, or leave it out" if is_listed else "mend the bot"
        raise entry.place.error(problem, description.fix or usual_fix)
    return description


def _options_for(entry: Entry, source: Source, description: Description) -> dict[str, Any]:
    """Returns the options that this bot takes. In a partnership, each may take only some."""
    options = {}
    for option, (given, value) in entry.options.items():
        kind = description.options.get(option, "")
        if kind in _WANTED and type(value) not in _WANTED[kind][1]:
            wanted = _WANTED[kind][0]
            raise given.error(f"the option {option} must be {wanted}, not {clip(repr(value))}")
        if kind or description.any_option:
            options[option] = given.text if kind == "str" and given.text else value
    for option in description.required:
        if option not in options:
            raise entry.place.error(f"{source.name} needs the option {option!r}", "add it")
    if len(msgspec.json.encode(options)) > MOST_OPTION_BYTES:
        limit = f"{MOST_OPTION_BYTES >> 10} KB"
        raise entry.place.error(f"options may take {limit}", "let the bot read a file")
    return options


def why_unbuilt(entrant: Entrant, host: Host) -> str:
    """Why an admitted entrant's Python bots cannot be built; empty if they can."""
    untried = [s for s in entrant.seatings if not s.source.command and not s.source.bundled]
    return next(filter(None, (try_seat(host, entrant.name, seating) for seating in untried)), "")
