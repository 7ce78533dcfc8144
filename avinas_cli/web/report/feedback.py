"""A folder for each entrant's author, with nothing in it of any other entrant's."""

import re
import shlex
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from msgspec.structs import replace

from avinas_cli.audit.auditor import Auditor
from avinas_cli.audit.findings import Finding
from avinas_cli.audit.match_audit import MatchAudit
from avinas_cli.authoring.checkup import FIXES
from avinas_cli.display.authors.grades import mistake_marks
from avinas_cli.entrants.catalogue import is_bundled
from avinas_cli.entrants.defaults import WORLDS
from avinas_cli.entrants.submissions.uploads import can_be_run
from avinas_cli.errors import InputError
from avinas_cli.game.match import Reason
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.seats import SEATS
from avinas_cli.game.seeds import bot_seed
from avinas_cli.logs.documents import json_file
from avinas_cli.logs.reading import LoggedMatch, OnDamage, read_log
from avinas_cli.play.round import log_line, output_by_seat
from avinas_cli.play.totals import Timing
from avinas_cli.results.atomic_files import replacing, require_creatable, save
from avinas_cli.results.feedback_terms import TERMS_NAME, FeedbackTerms, Seated
from avinas_cli.results.folder import REPORT_SIGNATURE, Folder, folder_name, is_report
from avinas_cli.results.layout import LOG_NAME
from avinas_cli.results.manifest import BotRecord, Manifest
from avinas_cli.results.open_results import open_results
from avinas_cli.results.register import Author, clashing
from avinas_cli.results.rulings import Rulings
from avinas_cli.solver.grading import Grade, Play, grade_deals, plays_by_deal, worst_first
from avinas_cli.stats.counted_matches import CountedMatches
from avinas_cli.stats.pooling import Pool
from avinas_cli.web.rendering import save_page
from avinas_cli.web.report.page import Extras, fill, gather
from avinas_cli.web.report.selection import MatchStatus, Selection, ruling_note
from avinas_cli.workers import core_count, mapped

PAGE = "index.html"
GRADED_DEALS = 30  # of each entrant, unless all are asked for
_WORST = 10
_SHOWN_FORFEITS = 20  # for each cause


def write_feedback(path: Path, out: Path, extras: Extras, on_damage: OnDamage) -> int:
    """Writes a folder for each author into `out`, which may be a zip. Returns how many."""
    if out.suffix.lower() != ".zip":
        return _write_folders(path, out, extras, on_damage)
    require_creatable(out)
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as top:
        count = _write_folders(path, Path(top), extras, on_damage)
        with replacing(out) as stream, ZipFile(stream, "w", ZIP_DEFLATED) as archive:
            for file in sorted(Path(top).glob("*/*")):
                archive.write(file, file.relative_to(top))
    return count


def _folders_of(author: Author) -> list[str]:
    """Moodle takes feedback back only under each number that it gave, with no _ before that."""
    name = folder_name(author.submission)
    numbers = author.at_moodle or filter(None, [author.ids.get("moodle")])
    return [f"{name.replace('_', ' ')}_{one}_assignsubmission_file" for one in numbers] or [name]


def _write_folders(path: Path, out: Path, extras: Extras, on_damage: OnDamage) -> int:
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
    folders = {key: [out / name for name in _folders_of(one)] for key, one in authors.items()}
    places = {key: own[0] for key, own in folders.items()}
    for place in chain(*folders.values()):
        if place.exists() and not is_report(place / PAGE) and any(place.iterdir()):
            raise InputError("it exists, and is not feedback", "choose another folder", file=place)
    for place in chain(*folders.values()):
        save_page(place / PAGE, f"{REPORT_SIGNATURE}\n")  # so that a cut run can be repeated
        for file in (LOG_NAME, TERMS_NAME, "output.txt"):
            (place / file).unlink(missing_ok=True)

    auditor, pool = Auditor(on_damage), Pool(extras.exclude)
    revealed = {one.path for one in source.leagues if one.manifest and one.manifest.seed}
    jobs = {key: _Job(author, places[key], results.manifest) for key, author in authors.items()}
    rulings = {league.path: league.rulings for league in source.leagues}
    for logged, _, fingerprint in auditor.audit([path]):
        if not isinstance(logged, LoggedMatch):
            continue
        league, readers = logged.folder, set(logged.record.players.in_order()) & jobs.keys()
        if not ((counted := source.counted(logged)) and pool.add(counted, fingerprint)):
            # One that is disqualified gets its matches all the same, to see why.
            readers &= results.rulings.disqualified.keys()
            if not source.is_current(logged) or rulings[league].replay_in(logged.file):
                continue
        for name in readers:
            jobs[name].add(logged, rulings[league], is_secret=league not in revealed)
    for name, ruling in results.rulings.disqualified.items():
        if name in authors:
            authors[name].left_out = f"it is disqualified by ruling {ruling.number}"
            jobs[name].is_unfit = False
    context = {**gather([source], auditor, pool), "loose": [], "unlisted": 0}
    writer = _Writer(context, None if extras.mistakes else GRADED_DEALS)
    for done, _ in enumerate(mapped(writer, jobs.values(), min(core_count(), len(jobs))), 1):
        extras.progress(done, len(jobs))
    for place, *teammates in folders.values():
        for copy in teammates:
            shutil.copytree(place, copy, dirs_exist_ok=True)
    return sum(map(len, folders.values()))


class _Origin(NamedTuple):
    league: Path
    output: str  # the name under which the league has what the bots printed
    ruling: str  # any that bears on the match, in words
    is_awarded: bool


class _Job:
    """One author's folder."""

    def __init__(self, author: Author, place: Path, manifest: Manifest) -> None:
        self.author = author
        self.place = place
        self.terms = FeedbackTerms.of(manifest, author.name)
        self.origins: list[_Origin] = []  # for each line of its log
        self.is_unfit = bool(author.refused or (author.file and author.left_out))
        self.is_unfit &= author.name != clashing(author.submission)
        records = next((one.bots for one in manifest.entrants if one.name == author.name), [])
        file = author.played_file or author.file
        if author.left_out and PurePath(file).suffix and not can_be_run(file):
            file = "my-bot"  # what arrived is no bot
        self.bots = ([file] if file else list(map(_as_an_argument, records))) or ["my-bot"]
        self.file = file or ("my-bot" if "my-bot" in self.bots else "")

    def add(self, logged: LoggedMatch, rulings: Rulings, is_secret: bool) -> None:
        record, name, ruling = logged.record, self.author.name, rulings.on(logged.record.id)
        seats = (seat for seat in SEATS if record.player(seat) == name)
        seeds = {seat: bot_seed(record.seed or "", seat) for seat in seats}
        self.terms.matches[record.id] = Seated(seeds, ruling.move_time if ruling else None)
        origin = _Origin(
            league=logged.folder,
            output=logged.file.stem if rulings.replay_in(logged.file) else record.id,
            ruling=ruling_note(ruling),
            is_awarded=bool(ruling and ruling.winner),
        )
        self.origins.append(origin)
        with (self.place / LOG_NAME).open("ab") as log:
            log.write(log_line(_as_seen_by(name, record, is_secret)))

    def command(self, *flags: str) -> str:
        bot, *partner = (
            f"./{one}" if one.startswith("-") or is_bundled(self.file) else one for one in self.bots
        )
        options = ["--partner", *partner] if partner else []
        words = ["avinas", "check", bot, *options, "--league", ".", *flags]
        return " ".join(map(_quoted_for_any_shell, words))


def _quoted_for_any_shell(word: str) -> str:
    """Windows' cmd knows only double quotes. Inside them, some signs are a shell's commands."""
    if re.fullmatch(r"\w[\w./:~-]*|[\w./-]+", word):
        return word
    return shlex.quote(word) if re.search(r'["$`\\!%\u201c-\u201e]', word) else f'"{word}"'


def _as_an_argument(bot: BotRecord) -> str:
    """For an entrant that the tournament file lists, less the folders that the organiser chose."""
    if bot.command:
        words = [
            PurePath(word).name if PurePath(word).is_absolute() else word for word in bot.command
        ]
        spec = f"cmd:{shlex.join(words)}"
    else:
        spec = PurePath(bot.bot).name if bot.bot else "my-bot"
    texts = {
        option: value if isinstance(value, str) else msgspec.json.encode(value).decode()
        for option, value in bot.options.items()
        if not bot.submission  # whose own bot.yaml has them
    }
    return ",".join([spec, *(f"{option}={text}" for option, text in texts.items())])


def _as_seen_by(name: str, record: MatchRecord, is_secret: bool) -> MatchRecord:
    others = set(record.players.in_order()) - {name}
    return replace(record.without_words_of(others), seed=None if is_secret else record.seed)


@dataclass
class _Writer:
    context: dict[str, Any]
    graded_deals: int | None

    def __call__(self, job: _Job) -> None:
        author, place = job.author, job.place
        save(place / TERMS_NAME, json_file(job.terms))
        selection = Selection(keeps_records=True)
        forfeits: defaultdict[tuple[Reason, str | None], list[Any]] = defaultdict(list)
        if (place / LOG_NAME).exists():
            for logged in read_log(place / LOG_NAME):
                record, origin = logged.record, job.origins[logged.line - 1]
                findings = MatchAudit(logged).findings
                selection.offer(logged, findings, MatchStatus(note=origin.ruling))
                output = _output(author.name, record, origin)
                if output:
                    with (place / "output.txt").open("a", encoding="utf-8") as file:
                        file.write(f"==== {record.id}\n{output}")
                offender = None if origin.is_awarded else record.result.offender
                if offender and record.player(offender) == author.name:
                    cause = record.result.reason, record.result.detail
                    is_shown = len(forfeits[cause]) < _SHOWN_FORFEITS
                    forfeits[cause].append(
                        _forfeit(job, record, output, findings) if is_shown else None
                    )
        kept = [one.logged for one in selection.best_first() if one.logged]
        plays = islice(_plays(kept, author.name), self.graded_deals)
        grades = [grade for deal in grade_deals(plays, WORLDS, 1) for grade in deal]
        by_line: defaultdict[int, list[Grade]] = defaultdict(list)
        for grade in grades:
            by_line[grade.line].append(grade)
        mistakes = [grade for grade in worst_first(grades) if grade.verdict == "mistake"][:_WORST]
        timing = Timing()
        for league in dict.fromkeys(origin.league for origin in job.origins):
            timing.absorb(Timing(Folder(league).timing))
        feedback = {
            "name": author.name,
            "left_out": author.left_out,
            "refused": author.refused,
            "is_ignored": author.is_ignored,
            "is_unfit": job.is_unfit,
            "file": job.file,
            "check": job.command(),
            "move_time": job.terms.move_time,
            "rivals": {name for one in kept for name in one.record.players.in_order()},
            "held": {logged.record.id for logged in kept},
            "row": next(
                (r for r in self.context["standings"] if r.name == author.name and kept), None
            ),
            "thinking": next((row for row in timing.rows() if row["name"] == author.name), None),
            "forfeits": [
                (*cause, FIXES.get(cause[0], ""), cases) for cause, cases in forfeits.items()
            ],
            "graded": len(grades),
            "worst": sorted(mistakes, key=lambda grade: -(grade.equity_lost or 0)),
            "has_output": (place / "output.txt").exists(),
        }
        marks = [mistake_marks(by_line[logged.line]) for logged in kept]
        save_page(place / PAGE, fill({**self.context, "feedback": feedback}, selection, marks))


def _output(name: str, record: MatchRecord, origin: _Origin) -> str:
    file, players = Folder(origin.league).output_of(origin.output), record.players.in_order()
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


def _forfeit(
    job: _Job, record: MatchRecord, output: str, findings: list[Finding]
) -> dict[str, Any]:
    lies = [
        f"It {one.message}. {one.evidence.explanation}"
        for one in findings
        if one.evidence and (one.deal, one.seat) == (len(record.deals), record.result.offender)
    ]
    is_a_lie = record.result.reason is Reason.FALSE_BID
    return {
        "match": record.id,
        "deal": len(record.deals),
        "step": f"bid-{record.result.offender}" if is_a_lie else "end",
        "lie": " ".join(lies),
        "output": output[-4000:],
        "command": job.command("--match", record.id),
    }
