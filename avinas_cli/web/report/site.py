"""A season as a static site: its table, each entrant's history, and a page for each stage."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import asdict

from avinas_cli.audit.competition_audit import CompetitionAudit
from avinas_cli.audit.findings import Kind
from avinas_cli.errors import InputError, clip, suggest
from avinas_cli.logs.reading import OnDamage
from avinas_cli.organising.whole_audit.audit_logs import audit_logs
from avinas_cli.results.competition import Competition, Form, Stage
from avinas_cli.results.manifest import RankBy
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.stats.compute_standings import table_of
from avinas_cli.stats.counted_matches import CountedMatches
from avinas_cli.stats.pairings.season import still_counts
from avinas_cli.stats.pooling import Pool
from avinas_cli.stats.standings import standings_of
from avinas_cli.stats.table import Standing
from avinas_cli.stats.tally import Tally
from avinas_cli.web.rendering import address, anchor, render, save_page
from avinas_cli.web.report import story
from avinas_cli.web.report.page import Extras, require_replaceable
from avinas_cli.web.report.site_bundle import publish_logs, require_publishable
from avinas_cli.web.report.stage_pages import Reported, page_name, write_stage
from avinas_cli.workers import core_count, mapped, silent

INDEX = "index.html"
_STAGE_BYTES = 3_000_000  # of matches in a stage's viewer: about 400


class Point(NamedTuple):
    """An entrant after a stage."""

    at: int
    stage: str
    version: int
    row: Standing


def is_season(path: Path) -> bool:
    return bool((season := open_results(path).competition) and season.form is Form.SEASON)


def write_site(path: Path, out: Path | None, extras: Extras, on_damage: OnDamage) -> Path:
    """Returns its front page."""
    source = CountedMatches(results := open_results(path))
    site = out or (Path(f"{path}-site") if results.bundle else results.files.site)
    season = results.competition
    assert season
    for name in sorted(set(extras.exclude) - season.versions.keys()):
        raise InputError(f"--exclude: {clip(name)!r} never played", suggest(name, season.versions))
    if site.is_file() or site.suffix.lower() == ".html":
        raise InputError("a season's report is several pages", "give --out a folder", file=site)
    require_publishable(results, extras)
    stages = [stage for stage in season.stages if stage.seal]
    for page in (INDEX, *map(page_name, stages)):
        require_replaceable(site / page)
    # The slow tests use every core by themselves.
    is_slow = extras.peeking or extras.solitary or extras.mistakes
    quiet = replace(extras, throwing=False, progress=silent, room=_STAGE_BYTES, home=INDEX)
    write, reported = partial(write_stage, path, site, quiet), {}
    pages = mapped(write, stages, 1 if is_slow else min(core_count(), len(stages)), may_fork=True)
    for stage, result in zip(stages, pages, strict=True):
        reported[stage.name] = result
        extras.progress(len(reported), len(stages))
        for damage in result.damage:
            on_damage(damage)
    context = _context(source, season, reported)
    context["bundle"] = publish_logs(results, site, extras)
    context["thrown"] = _thrown_matches(results, extras) if extras.throwing else None
    save_page(site / INDEX, render("season.html", context))
    return site / INDEX


def _thrown_matches(results: Results, extras: Extras) -> dict[str, Any]:
    """Tests the whole season, since a later stage has only its newcomers' pairings."""
    audit = audit_logs(results.path, throwing=True, on_damage=silent)  # damage has been told
    notes = (note for note in audit.notes if note.kind is Kind.THROWING)
    return {
        "notes": [one for one in notes if {one.player, one.gainer}.isdisjoint(extras.exclude)],
        "was_tested": any(row["opponents"] for row in audit.throwing or ()),
    }


def _faults(
    source: CountedMatches, season: Competition, reported: dict[str, Reported]
) -> Iterator[str]:
    """What the audit finds in the season as a whole, which no stage's page can show."""
    audit = CompetitionAudit(source.results, season, source.results.rulings)
    for stage in filter(lambda stage: stage.is_done, season.stages):
        manifest = source.results.stage(stage.name).manifest
        seal = reported[stage.name].seal if stage.seal else None
        yield from (f"Stage {stage.name}: {f.message}" for f in audit.check(stage, manifest, seal))
    yield from (f"The season: {finding.message}" for finding in audit.finish())


def _tally_at(season: Competition, upto: Stage, reported: dict[str, Reported]) -> Tally:
    """Of the matches that counted after that stage."""
    tally = Tally()
    for stage in season.stages[: season.stages.index(upto) + 1]:
        counts = still_counts(season, stage, upto)
        if stage.seal:
            for names, part in reported[stage.name].by_pairing.items():
                if counts(names):
                    tally.absorb(part)
    return tally


def _context(
    source: CountedMatches, season: Competition, reported: dict[str, Reported]
) -> dict[str, Any]:
    pool, history = Pool(), defaultdict(list)
    done = [stage for stage in season.stages if stage.is_done]
    for number, stage in enumerate(done):
        pool.tally = _tally_at(season, stage, reported)
        for row in standings_of(pool.tally, None, RankBy.ELO).standings:
            history[row.name].append(Point(number, stage.name, stage.field[row.name], row))
    standings = table_of(pool, [source])
    rows = standings.standings
    pages = {
        stage.name: {
            "page": page_name(stage),
            "findings": result.findings,
            "matches": source.results.stage(stage.name).matches_due,
        }
        for stage in season.stages
        if (result := reported.get(stage.name))
    }
    return {
        **asdict(standings),
        "pages": pages,
        "subject_of": _address_of_subject,
        "played_in": {
            stage.name: source.results.stage(stage.name).entrants if stage.seal else set()
            for stage in done
        },
        "title": season.league.name,
        "confined": season.league.was_confined,
        "headline": story.headline(standings, season.is_closed) if rows else None,
        "history": {
            name: history[name] for name in (*(row.name for row in rows), *season.versions)
        },
        "disqualified": source.results.rulings.disqualified,
        "first_pages": {
            name: page_name(stage)
            for stage in reversed(done)
            for name in source.results.stage(stage.name).entrants
            if stage.seal
        },
        "steps": len(done),
        "scales": {name: _scale(points) for name, points in history.items() if points},
        "seal": source.results.seal if len(done) == len(season.stages) else None,
        "faults": list(_faults(source, season, reported)),
        "is_damaged": any(result.damage for result in reported.values()),
    }


def _address_of_subject(ruling: dict[str, Any]) -> str:
    if match := ruling.get("match"):
        return f"stage-{ruling['stage']}.html{address(match=match, seat='all')}"
    entrant = ruling.get("entrant") or ruling.get("admitted")
    return f"#{anchor(entrant)}" if entrant else f"#ruling-{ruling['withdraws']}"


def _scale(points: list[Point]) -> tuple[int, int]:
    """Round figures that take in 0 and every interval."""
    low, high = min(p.row.elo_low for p in points), max(p.row.elo_high for p in points)
    return min(50 * math.floor(low / 50), 0), max(50 * math.ceil(high / 50), 50)
