"""One self-contained HTML page for leagues, logs or table records."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import asdict

from avinas_cli.audit.audit_result import entrant_rows
from avinas_cli.audit.auditor import Auditor
from avinas_cli.display.authors.grades import mistake_marks
from avinas_cli.display.leagues.audit import verdict
from avinas_cli.display.leagues.lies import about_lies
from avinas_cli.entrants.defaults import WORLDS
from avinas_cli.errors import InputError, printable
from avinas_cli.game.match import Reason
from avinas_cli.logs.reading import STDIN, LoggedMatch, OnDamage
from avinas_cli.organising.whole_audit.audit_logs import replay_alone
from avinas_cli.results.competition import Form
from avinas_cli.results.folder import is_report
from avinas_cli.results.layout import Layout
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.results.rulings import Action, Rulings
from avinas_cli.solver.grading import Grade, Play, grade_deals, plays_by_deal
from avinas_cli.stats.compute_standings import agreed, table_of
from avinas_cli.stats.counted_matches import CountedMatches
from avinas_cli.stats.pooling import Pool
from avinas_cli.web.rendering import address, render, save_page
from avinas_cli.web.report import story
from avinas_cli.web.report.selection import (
    MOST_RAW_BYTES,
    Kept,
    MatchStatus,
    Selection,
    finding_row,
    pack,
    ruling_note,
    viewer_data,
)
from avinas_cli.web.report.stage_section import stage_section
from avinas_cli.workers import OnProgress, core_count, silent

MOST_BYTES = 9_900_000
_MOST_IN_HEAT_MAP = 60


@dataclass
class Extras:
    """What a report may be asked for besides."""

    exclude: Sequence[str] = ()
    peeking: bool = False
    throwing: bool = False
    solitary: bool = False
    mistakes: bool = False
    sources: bool = False  # whether a season's site publishes the bots' files
    progress: OnProgress = silent
    notify: Callable[[str], None] = silent
    room: int = MOST_RAW_BYTES  # for the viewer's matches, before they are packed
    home: str = ""  # a page to link back to


class Page(NamedTuple):
    html: str
    findings: int
    seal: str | None  # before any ruling


def write_report(
    paths: Sequence[Path], page: Path | None, extras: Extras, on_damage: OnDamage
) -> Path | None:
    """Returns where the page is; None if the logs held nothing to report."""
    if page is None:
        page = Path("report.html")
        if len(paths) == 1 and paths[0] != STDIN:
            page = Layout(paths[0]).report if paths[0].is_dir() else Path(f"{paths[0]}.html")
    require_replaceable(page)
    if not (made := page_of(paths, extras, Pool(extras.exclude), on_damage)):
        return None
    save_page(page, made.html)
    return page


def require_replaceable(page: Path) -> None:
    if page.exists() and not is_report(page):
        raise InputError("it exists, and is not a report", "choose another with --out", file=page)


def page_of(paths: Sequence[Path], extras: Extras, pool: Pool, on_damage: OnDamage) -> Page | None:
    """The matches that count are left in the pool."""
    sources = [CountedMatches(open_results(path)) for path in paths]
    auditor = Auditor(
        on_damage, peeking=extras.peeking, throwing=extras.throwing, progress=extras.progress
    )
    selection = Selection(extras.mistakes, extras.room)
    for source in sources:
        rulings = {league.path: league.rulings for league in source.results.leagues}
        for match, found, fingerprint in auditor.audit([source.results.path]):
            if not isinstance(match, LoggedMatch):
                selection.offer(match, found, MatchStatus())
                continue
            counted = source.counted(match)
            status = _status(match, rulings.get(match.folder), source.results)
            status = status._replace(counts=counted is not None and pool.add(counted, fingerprint))
            if counted and counted.result.reason is Reason.AWARDED:
                status = status._replace(awarded=counted.result.winner)
            if status.counts or status.note or found:
                # Release 1.0 logged them.
                record = match.record.without_words_of(source.results.aliased)
                selection.offer(match._replace(record=record), found, status)
    if not auditor.matches:
        return None
    auditor.run_statistical_tests()
    if extras.solitary:
        replay_alone(auditor, paths, None, None, extras.progress, extras.notify)
    context = {**gather(sources, auditor, pool), "excluded": extras.exclude, "home": extras.home}
    if extras.home:
        context["stage"] = stage_section(sources[0].results, has_site=True)
    kept = selection.best_first()
    marks = [mistake_marks(grades) for grades in _grades(kept, extras)] if extras.mistakes else None
    return Page(fill(context, selection, marks), len(auditor.findings), auditor.seal_as_played)


def _status(logged: LoggedMatch, rulings: Rulings | None, results: Results) -> MatchStatus:
    bearing = [rulings.on(logged.record.id), rulings.setting_aside(logged)] if rulings else []
    note = " ".join(map(ruling_note, dict.fromkeys(filter(None, bearing))))
    stage = logged.folder.name if results.competition else ""
    return MatchStatus(note=note, stage=stage)


def gather(sources: list[CountedMatches], auditor: Auditor, pool: Pool) -> dict[str, Any]:
    """All that the page says outside its viewer."""
    stored = [source.results for source in sources]
    stake, leagues = agreed(sources, "ram_value"), [one.manifest for one in stored if one.manifest]
    standings, audit = table_of(pool, sources), auditor.result()
    names = (one.manifest.name if one.manifest else one.path.name for one in stored)
    rows, title = standings.standings, ", ".join(dict.fromkeys(names))
    goes_on = standings.form is Form.SEASON and not standings.closed
    is_stage = len(sources) == 1 and stored[0].is_a_stage
    return {
        **asdict(standings),
        "rows": standings.rows(),
        "is_stage": is_stage,
        "gone": {
            name: "dropped out" if ruling.action is Action.DROP else "disqualified"
            for one in stored
            for name, ruling in one.rulings.unpaired.items()
        },
        "stage": stage_section(stored[0], has_site=False) if is_stage else "",
        "confined": all(manifest.was_confined for manifest in leagues),
        "title": title,
        "leagues": list(zip(leagues, audit.leagues, strict=False)),
        "headline": story.headline(standings, not audit.unfinished and not goes_on)
        if rows
        else None,
        "stake": stake,
        "match_stake": max((manifest.match_stake for manifest in leagues), default=0),
        "payments": story.payments(pool.tally) if stake else [],
        "money_notes": story.money_notes(rows),
        "pairs": story.pairs(pool.tally),
        "line_ups": story.line_ups(leagues),
        "repeats": pool.repeats,
        "reach": max((max(-row.elo_low, row.elo_high, 1) for row in rows), default=1),
        "rivals": rows[:_MOST_IN_HEAT_MAP],
        "audit": {
            **{key: len(getattr(audit, key)) for key in ("findings", "notes")},
            **{key: getattr(audit, key) for key in ("unreadable", "peeking", "throwing")},
        },
        "is_clean": not audit.findings and not audit.unreadable,
        "verdict": verdict(replace(audit, unfinished=[])),  # which would name a folder
        "conduct": entrant_rows(audit),
        "liars": {row["name"]: about_lies(row) for row in entrant_rows(audit) if row["false_bids"]},
        "loose": [(f.match, finding_row(f)) for f in auditor.first_apart],
        "unlisted": auditor.count_apart - len(auditor.first_apart),
    }


def fill(context: dict[str, Any], selection: Selection, marks: list[Any] | None) -> str:
    """The page, with as many matches as fit. `marks` are the mistakes of each."""
    scores = {
        printable(name): {printable(rival): met for rival, met in row.items()}
        for name, row in context["head_to_head"].items()
    }
    common = {
        **viewer_data(selection, marks),
        "standings": [{**row, "name": printable(row["name"])} for row in context["rows"]],
        "scores": scores,
        "lineUps": {printable(k): printable(v) for k, v in context["line_ups"].items()},
        "loose": context["loose"],
        "stake": context["stake"],
        "matchStake": context["match_stake"],
        "isStage": context["is_stage"],
        "reader": printable(context["feedback"]["name"]) if "feedback" in context else None,
    }
    context = {**context, "offered": selection.offered, "has_marks": marks is not None}
    context["matches_of"] = partial(_address_of_matches, context.get("feedback"))
    context["subject_of"] = partial(_address_of_subject, context.get("feedback"))
    frame = render("report.html", {**context, "embedded": 0, "index": "", "blocks": []})
    count, index, blocks = pack(selection.best_first(), common, MOST_BYTES - len(frame.encode()))
    return render("report.html", {**context, "embedded": count, "index": index, "blocks": blocks})


def _address_of_matches(feedback: dict[str, Any] | None, entrant: str, rival: str = "") -> str:
    """Empty if the page has none of them, as feedback has only its reader's own."""
    if not feedback:
        return address(entrant=entrant, rival=rival) if rival else address(entrant=entrant)
    own, others = feedback["name"], {entrant, rival} - {feedback["name"], ""}
    if not feedback["held"] or len(others) > 1 or not others <= feedback["rivals"]:
        return ""
    return address(entrant=own, rival=others.pop()) if others else address(entrant=own)


def _address_of_subject(feedback: dict[str, Any] | None, ruling: dict[str, Any]) -> str:
    if match := ruling.get("match"):
        if feedback:
            return address(match=match, seat="all") if match in feedback["held"] else ""
        stage = {"stage": ruling["stage"]} if ruling.get("stage") else {}
        return address(match=match, **stage, seat="all")
    if entrant := ruling.get("entrant") or ruling.get("admitted"):
        return "" if feedback else address(entrant=entrant)
    return f"#ruling-{ruling['withdraws']}"


def _grades(kept: list[Kept], extras: Extras) -> list[list[Grade]]:
    grades: list[list[Grade]] = [[] for _ in kept]
    owners: deque[int] = deque()

    def plays() -> Iterator[list[Play]]:
        for number, one in enumerate(kept):
            with suppress(InputError):  # the audit has a finding about that deal
                if one.logged:
                    for deal in plays_by_deal(one.logged):
                        owners.append(number)
                        yield deal

    for graded in grade_deals(plays(), WORLDS, core_count()):
        extras.progress(owners[0], len(kept))
        grades[owners.popleft()] += graded
    return grades
