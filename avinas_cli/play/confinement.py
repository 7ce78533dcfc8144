"""Decides whether bots are sandboxed, and which paths are no part of any."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from avinas_cli.entrants.defaults import RESULTS_FOLDER
from avinas_cli.entrants.entries import Entry
from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.submissions.preparing import submission_at
from avinas_cli.errors import InputError
from avinas_cli.hosting.sandbox.policy import (
    can_sandbox,
    require_out_of_reach,
    require_sandbox,
    what_the_system_lacks,
)
from avinas_cli.hosting.specs import Isolation, Limits
from avinas_cli.results.layout import COMPETITION_NAME, MANIFEST_NAME
from avinas_cli.results.manifest import Manifest
from avinas_cli.results.open_results import open_results

_NO_SANDBOX = (
    "warning: this system has no sandbox, so the bots are not confined: they have all your rights,"
    " and can read each other's files and the seed"
)


def has_submissions(entries: Iterable[Entry], home: Path) -> bool:
    """Whether any is a stranger's code, as a submission or a package to be fetched is."""
    return any(
        entry.packages or any(submission_at(s, home) for s in entry.specs) for entry in entries
    )


def league_limits(
    settings: Settings,
    notify: Callable[[str], None],
    *,
    outside_bots: bool,
    submissions: bool,
    private: Iterable[Path],
    folder: Path | None = None,
) -> Limits:
    """Returns the limits for a league, where `auto` means the sandbox for every outside bot."""
    if outside_bots:
        _require_a_way_to_forbid(settings)
    if submissions and settings.isolation is Isolation.AUTO:
        require_sandbox()  # strangers' code runs unconfined only if the organiser says so
    return limits_for(settings, private, folder, outside_bots and _may_confine(settings, notify))


def trial_limits(
    settings: Settings,
    entries: Iterable[Entry],
    notify: Callable[[str], None],
    private: Iterable[Path],
    folder: Path | None,
) -> Limits:
    """Returns the limits for an author's trial.

    There `auto` means the sandbox only if a submission plays, or `allow_bundled` is false.
    """
    _require_a_way_to_forbid(settings)
    is_wanted = has_submissions(entries, Path()) or not settings.allow_bundled
    return limits_for(settings, private, folder, is_wanted and _may_confine(settings, notify))


def _require_a_way_to_forbid(settings: Settings) -> None:
    is_sandboxed = settings.isolation in (Isolation.AUTO, Isolation.SANDBOX) and can_sandbox()
    if not settings.allow_bundled and not is_sandboxed:
        problem = "only the sandbox can keep a bot from importing the bundled ones"
        raise InputError(problem, "allow those, or play in the sandbox")


def _may_confine(settings: Settings, notify: Callable[[str], None]) -> bool:
    if settings.isolation is not Isolation.AUTO:
        return False
    if not what_the_system_lacks():
        require_sandbox()  # one that is broken is to be mended, and not done without
        return True
    notify(_NO_SANDBOX)
    return False


def limits_for(
    settings: Settings, private: Iterable[Path], folder: Path | None, confine: bool = False
) -> Limits:
    """Returns the limits that these settings ask for.

    No sandboxed bot may read the `private` files, the folder, or the leagues nearby.
    """
    paths = [*private, *([folder] if folder else [])]
    for league, manifest in leagues_near(folder):
        paths.append(league)
        if manifest and manifest.tournament:
            paths += [league / home / manifest.tournament for home in manifest.home]
    resolved = tuple(sorted({str(path.resolve()) for path in paths if "\0" not in str(path)}))
    limits = replace(settings.limits(), private=resolved)
    if confine or limits.sandboxed:
        require_out_of_reach(resolved)
        return replace(limits, sandboxed=True)
    return limits


def leagues_near(folder: Path | None) -> Iterator[tuple[Path, Manifest | None]]:
    """Yields the leagues beside this folder or in `results`, each with its manifest if readable."""
    places = {Path(RESULTS_FOLDER).resolve()}
    if folder:
        places.add(folder.resolve().parent)
    for place in sorted(places):
        for file in (*place.glob(f"*/{COMPETITION_NAME}"), *place.glob(f"*/{MANIFEST_NAME}")):
            manifest = None
            with suppress(InputError, OSError):
                manifest = open_results(file.parent).manifest
            yield file.parent, manifest
