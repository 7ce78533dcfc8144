"""Puts a season's logs on its site, so that anybody can audit them."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from avinas_cli.audit.evidence import replay_command
from avinas_cli.errors import InputError
from avinas_cli.logs.reading import refuse
from avinas_cli.organising.bundling import is_a_bundle_of, write_bundle
from avinas_cli.results.competition import Competition
from avinas_cli.results.layout import STAGES_FOLDER
from avinas_cli.results.open_results import Results
from avinas_cli.web.report.page import Extras

NAME = "season.zip"


class SiteBundle(NamedTuple):
    name: str
    has_sources: bool
    audit: str  # commands, for a reader who has fetched it
    replay: str


def require_publishable(results: Results, extras: Extras) -> None:
    if extras.sources and results.aliased:
        problem = "--sources would publish the names behind the aliases"
        raise InputError(problem, "give an examiner `avinas bundle` with --sources")


def publish_logs(results: Results, site: Path, extras: Extras) -> SiteBundle | None:
    """None, with a warning, if they cannot be published."""
    file, season = site / NAME, results.competition
    assert season
    try:
        _require_nothing_private(season, extras)
        write_bundle(results.path, None, file, None if extras.sources else False, extras.notify)
    except InputError as error:
        extras.notify(f"warning: the site has no logs to download: {error}")
        if is_a_bundle_of(file, results):
            file.unlink()
            extras.notify(f"warning: the earlier {file} has been removed")
        return None
    last = results.leagues[-1]
    match = next(last.records(refuse)).record.id
    return SiteBundle(
        name=NAME,
        has_sources=extras.sources,
        audit=f"avinas audit {NAME} --seal {results.seal}" + " --throwing" * extras.throwing,
        replay=replay_command(Path(NAME, STAGES_FOLDER, last.path.name), "--match", match),
    )


def _require_nothing_private(season: Competition, extras: Extras) -> None:
    """A seal covers every match and every term, so nothing can be taken out of a bundle."""
    if extras.exclude:
        raise InputError("they would show what --exclude leaves out")
    if not (season.league.finished and season.stages and season.stages[-1].is_done):
        raise InputError("a stage is still being played", "report again when it has ended")
    if not extras.sources and (name := next(iter(_with_private_text(season)), None)):
        problem = f"they would show the `env` or the options of {name}"
        raise InputError(problem, "add --sources if those and the bots' files may be public")


def _with_private_text(season: Competition) -> Iterable[str]:
    """The entrants that are given text, which may be a password."""
    for name, versions in season.published().versions.items():
        for bot in (bot for version in versions for bot in version.bots):
            if bot.env or not all(
                isinstance(one, int | float | None) for one in bot.options.values()
            ):
                yield name
