"""A folder for each entrant's author, with nothing in it of any other entrant's."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from avinas_cli.audit.auditor import Auditor
from avinas_cli.audit.match_audit import MatchAudit
from avinas_cli.authoring.checkup import FIXES
from avinas_cli.entrants.defaults import WORLDS
from avinas_cli.errors import InputError
from avinas_cli.game.match import Reason
from avinas_cli.game.records import MatchRecord
from avinas_cli.logs.reading import LoggedMatch, OnDamage, read_log
from avinas_cli.play.round import log_line, output_by_seat
from avinas_cli.play.totals import Timing
from avinas_cli.results.folder import REPORT_SIGNATURE, Folder, folder_name, is_report
from avinas_cli.results.layout import LOG_NAME
from avinas_cli.results.open_results import open_results
from avinas_cli.results.register import Author
from avinas_cli.solver.grading import Grade, Play, grade_deals, plays_by_deal, worst_first
from avinas_cli.stats.counted_matches import CountedMatches
from avinas_cli.stats.pooling import Pool
from avinas_cli.web.rendering import save_page
from avinas_cli.web.report.page import Extras, fill, gather, mistake_marks
from avinas_cli.web.report.selection import Selection
from avinas_cli.workers import core_count, mapped

PAGE = "index.html"
GRADED_DEALS = 30  # of each entrant, unless all are asked for
_WORST = 10
_SHOWN_FORFEITS = 20  # for each cause


def write_feedback(path: Path, out: Path, extras: Extras, on_damage: OnDamage) -> int:
    """Returns how many folders there are in `out`."""
    results = open_results(path)
    if not path.is_dir() or not results.manifest:
        raise InputError(
            "--per-entrant needs the bots' output", "give one league folder", file=path
        )
    source, register = CountedMatches(results), results.register
    # An entrant of the organiser's gets no folder that is an author's.
    taken = {author.submission.casefold() for author in register}
    names = [name for name in results.manifest.names if name.casefold() not in taken]
    authors = {name: Author(name, name) for name in names}
    for author in register:
        key = f"/{author.submission}" if author.left_out else author.name
        authors.update({key: author} if author.submission else {})
    places = {key: out / folder_name(author.submission) for key, author in authors.items()}
    for place in places.values():
        if place.exists() and not is_report(place / PAGE) and any(place.iterdir()):
            raise InputError("it exists, and is not feedback", "choose another folder", file=place)
    for place in places.values():
        save_page(place / PAGE, f"{REPORT_SIGNATURE}\n")  # so that a cut run can be repeated
        for file in (LOG_NAME, "output.txt"):
            (place / file).unlink(missing_ok=True)

    auditor, pool = Auditor(on_damage), Pool(extras.exclude)
    revealed = {one.path for one in source.leagues if one.manifest and one.manifest.seed}
    origins: defaultdict[str, list[Path]] = defaultdict(list)
    for logged, _ in auditor.audit([path]):
        if (
            isinstance(logged, LoggedMatch)
            and (counted := source.counted(logged))
            and pool.add(counted)
        ):
            league = logged.file.parent
            for name in set(logged.record.players.in_order()) & places.keys():
                origins[name].append(league)
                with (places[name] / LOG_NAME).open("ab") as log:
                    log.write(log_line(_as_seen_by(name, logged.record, league not in revealed)))
    for name, ruling in results.rulings.disqualified.items():
        if name in authors:
            authors[name].left_out = f"it is disqualified by ruling {ruling.number}"
    context = {**gather([source], auditor, pool), "loose": [], "unlisted": 0}
    writer = _Writer(context, None if extras.mistakes else GRADED_DEALS)
    jobs = [(author, places[key], origins[key]) for key, author in authors.items()]
    for done, _ in enumerate(mapped(writer, jobs, min(core_count(), len(jobs))), 1):
        extras.progress(done, len(jobs))
    return len(jobs)


def _as_seen_by(name: str, record: MatchRecord, is_secret: bool) -> MatchRecord:
    others = set(record.players.in_order()) - {name}
    return replace(record.without_words_of(others), seed=None if is_secret else record.seed)


@dataclass
class _Writer:
    context: dict[str, Any]
    graded_deals: int | None

    def __call__(self, job: tuple[Author, Path, list[Path]]) -> None:
        """With the folder for the author, and the league folder that each match came from."""
        author, place, origins = job
        selection = Selection(keeps_records=True)
        forfeits: defaultdict[tuple[Reason, str | None], list[Any]] = defaultdict(list)
        for logged in read_log(place / LOG_NAME) if (place / LOG_NAME).exists() else ():
            selection.offer(logged, MatchAudit(logged).findings)
            record = logged.record
            output = _output(author.name, record, Folder(origins[logged.line - 1]))
            if output:
                with (place / "output.txt").open("a", encoding="utf-8") as file:
                    file.write(f"==== {record.id}\n{output}")
            if record.result.offender and record.player(record.result.offender) == author.name:
                cause = record.result.reason, record.result.detail
                is_shown = len(forfeits[cause]) < _SHOWN_FORFEITS
                forfeits[cause].append(_forfeit(author, record, output) if is_shown else None)
        kept = [one.logged for one in selection.best_first() if one.logged]
        plays = islice(_plays(kept, author.name), self.graded_deals)
        grades = [grade for deal in grade_deals(plays, WORLDS, 1) for grade in deal]
        by_line: defaultdict[int, list[Grade]] = defaultdict(list)
        for grade in grades:
            by_line[grade.line].append(grade)
        timing = Timing()
        for league in dict.fromkeys(origins):
            timing.absorb(Timing(Folder(league).timing))
        feedback = {
            "name": author.name,
            "left_out": author.left_out,
            "refused": author.refused,
            "row": next(
                (r for r in self.context["standings"] if r.name == author.name and kept), None
            ),
            "thinking": next((row for row in timing.rows() if row["name"] == author.name), None),
            "forfeits": [
                (*cause, FIXES.get(cause[0], ""), cases) for cause, cases in forfeits.items()
            ],
            "graded": len(grades),
            "worst": [grade for grade in worst_first(grades) if grade.verdict == "mistake"][
                :_WORST
            ],
            "has_output": (place / "output.txt").exists(),
        }
        marks = [mistake_marks(by_line[logged.line]) for logged in kept]
        save_page(place / PAGE, fill({**self.context, "feedback": feedback}, selection, marks))


def _output(name: str, record: MatchRecord, folder: Folder) -> str:
    file, players = folder.output_of(record.id), record.players.in_order()
    sections = output_by_seat(file.read_text("utf-8", "replace")) if file.is_file() else []
    return "".join(f"{'NESW'[seat]} {text}" for seat, text in sections if players[seat] == name)


def _plays(matches: list[LoggedMatch], name: str) -> Iterator[list[Play]]:
    """Taken from each match in turn, so that a few deals cover many opponents."""
    sources = [plays_by_deal(logged, None, name) for logged in matches]
    while sources:
        for source in list(sources):
            plays = None
            with suppress(InputError):  # the audit has a finding about that deal
                plays = next(source, None)
            if plays is None:
                sources.remove(source)
            elif plays:
                yield plays


def _forfeit(author: Author, record: MatchRecord, output: str) -> dict[str, Any]:
    bot, which = author.file or "YOUR_BOT", ["--match", record.id]
    again = ["analyze", LOG_NAME, *which, "--deal", str(len(record.deals))]
    again += ["--seat", str(record.result.offender), "--bot", bot]
    rerun = ["avinas", "replay", "BUNDLE.zip", *which, "--rerun"]
    return {
        "match": record.id,
        "deal": len(record.deals),
        "output": output[-4000:],
        "command": shlex.join(["avinas", *(again if record.deals else ["check", bot])]),
        # Under aliases, a bundle that an author may have holds no bots.
        "rerun": None if author.has_alias else shlex.join(rerun),
    }
