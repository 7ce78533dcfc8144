"""The whole audit: of the logs, and of the bots too if they are at hand."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from avinas_cli._build import slow_solver_warning
from avinas_cli.audit.audit_result import Audit
from avinas_cli.audit.auditor import Auditor
from avinas_cli.audit.scope import Scope
from avinas_cli.errors import InputError, StrPath, as_input_errors, clip, suggest
from avinas_cli.logs.reading import STDIN, LoggedMatch, as_paths, passing_on
from avinas_cli.logs.table_records.record import is_table_record
from avinas_cli.organising.whole_audit.seal_check import SealCheck
from avinas_cli.results.lookup import public_name
from avinas_cli.results.open_results import open_results
from avinas_cli.workers import OnProgress, silent


@as_input_errors()
def audit_logs(
    *paths: StrPath,
    peeking: bool = False,
    throwing: bool = False,
    solitary: bool = False,
    entrant: str | None = None,
    matches: int | None = None,
    seal: str | None = None,
    since: str | None = None,
    workers: int | None = None,
    on_damage: Callable[[str], None] | None = None,
    on_notice: Callable[[str], None] | None = None,
    on_progress: OnProgress | None = None,
) -> Audit:
    """Check logs, league folders or table records, as `avinas audit` does, with its flags.

    Only `solitary` runs the bots' code. Whatever cannot be read raises InputError or, if there is
    an `on_damage`, is reported to that. `on_notice` gets each warning.
    """
    places = as_paths(paths)
    entrant = entrant and public_name(entrant, places)
    if matches is not None and not solitary:
        raise InputError("--matches narrows --solitary", "add that, or leave it out")
    if seal is not None and since is not None:
        raise InputError("--since checks its seal as --seal does", "give just one")
    given = seal if since is None else since
    seal_check = None if given is None else SealCheck(given, places, is_since=since is not None)
    asked = {"--solitary": solitary, "--peeking": peeking, "--throwing": throwing}
    for flag in filter(asked.get, asked):
        for place in places:
            if is_table_record(place) or (solitary and place == STDIN):
                problem = f"{flag} needs whole logs of bots"
                raise InputError(problem, "give a league folder", file=place)

    notify = on_notice or silent
    if (peeking or throwing) and (warning := slow_solver_warning()):
        notify(warning)
    progress = on_progress or silent
    auditor = Auditor(
        passing_on(on_damage),
        peeking=peeking,
        throwing=throwing,
        scope=Scope(entrant or None, seal_check.old_logs() if seal_check else ()),
        workers=workers,
        progress=progress,
    )
    for place in places:
        _audit_place(auditor, place)
    if entrant and entrant not in auditor.players:
        raise InputError(f"{clip(entrant)!r} did not play", suggest(entrant, auditor.players))
    if seal_check:
        seal_check.report_to(auditor)
    auditor.run_statistical_tests()
    if solitary:
        replay_alone(auditor, places, matches, workers, progress, notify)
    return auditor.result()


def _audit_place(auditor: Auditor, place: Path) -> None:
    """Audits one log and then, unless it is flawed, the files that should follow from it."""
    flaws, files = auditor.flaws, None
    if place.is_dir():
        from avinas_cli.organising.whole_audit.stored_files import (
            StoredFiles,  # NumPy is slow to import
        )

        with suppress(InputError):  # the auditor reads the same files, and says what is wrong
            files = StoredFiles(open_results(place))
    for logged, _, fingerprint in auditor.audit([place]):
        if files and isinstance(logged, LoggedMatch) and auditor.flaws == flaws:
            files.add(logged, fingerprint)
    if files and auditor.flaws == flaws:
        auditor.add_apart(files.findings())
        for loss in files.losses():
            auditor.damaged(loss)


def replay_alone(
    auditor: Auditor,
    paths: Sequence[Path],
    matches: int | None,
    workers: int | None,
    progress: OnProgress,
    notify: Callable[[str], None],
) -> None:
    """Add the solitary verdicts to an auditor that has been through these logs."""
    from avinas_cli.organising.whole_audit.solitary_audit import (
        Solitary,  # hosting is slow to import
    )

    trial = Solitary(auditor.scope.entrant, matches, workers, progress, notify)
    for league in (league for path in paths for league in open_results(path).leagues):
        replays = [league.path / one.log_name for one in league.rulings.made if one.sha256]
        for log in (league.log, *replays):
            if log not in auditor.scope.old_logs:
                trial.replay(log, auditor.matches)
    auditor.solitary = trial.rows()
    auditor.add_apart(trial.findings())
