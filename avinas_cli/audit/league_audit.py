"""Checks a league folder's log against its league.json."""

from collections import Counter
from collections.abc import Iterator

from avinas_cli.audit.findings import Finding, Kind
from avinas_cli.game.seeds import mixed_seed, sha256
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.schedule import parse_id
from avinas_cli.results.layout import RULINGS_NAME
from avinas_cli.results.manifest import Manifest
from avinas_cli.results.open_results import Results
from avinas_cli.results.rulings import Ruling, Rulings
from avinas_cli.results.seal import Sealer, terms_hash

_MOST_MISSING = 100_000  # named one by one; the rest are counted


def idle_ruling(ruling: Ruling, results: Results) -> Finding:
    file = results.whole.files.rulings
    what = "an entrant" if ruling.entrant else "a match"
    message = f"ruling {ruling.number} is about {what} that is not in the schedule"
    return Finding(kind=Kind.WRONG_MATCH, file=str(file), message=message)


def repeated_entrants(manifest: Manifest, file: str) -> Iterator[Finding]:
    for name, count in Counter(manifest.names).items():
        if count > 1:
            yield Finding(kind=Kind.WRONG_FILE, file=file, message=f"it enters {name} twice")


def broken_commitments(manifest: Manifest, terms: str, file: str) -> Iterator[Finding]:
    """Each link from what was announced before play to the seed. `terms` is their hash now."""
    if message := _why_the_seed_is_wrong(manifest):
        yield Finding(kind=Kind.WRONG_DEAL, file=file, message=message)
    if manifest.terms_sha256 not in (None, terms):
        message = "the rounds, rules or entrants are not those that were committed to"
        yield Finding(kind=Kind.WRONG_MATCH, file=file, message=message)


def _why_the_seed_is_wrong(manifest: Manifest) -> str:
    if manifest.seed is None:
        return "it is finished, but its seed is not revealed" if manifest.finished else ""
    secret = manifest.secret or manifest.seed
    if manifest.seed_sha256 not in (None, sha256(secret)):
        return "the revealed seed is not the one whose SHA-256 was given before play"
    if manifest.seed != mixed_seed(secret, manifest.public):
        return "the seed does not follow from its secret and its public value"
    if manifest.public is not None and manifest.seed_sha256 is None:
        return "there is a public value, but no secret was committed to before it"
    return ""


class LeagueAudit:
    def __init__(self, results: Results, manifest: Manifest, rulings: Rulings) -> None:
        self.rulings = rulings
        self.results = results
        self.manifest = manifest
        self.schedule = manifest.scheduled()
        self.sealer = Sealer()
        self.lines: dict[int, int] = {}  # by a match's place in the schedule
        self.replay_lines: dict[int, int] = {}  # by a ruling's number
        self.secret_rounds: dict[int, str | None] = {}  # their seeds, while the league's is unknown

    def check(self, logged: LoggedMatch, digest: bytes) -> Iterator[Finding]:
        file, match_id = str(logged.file), logged.record.id
        if replay := self.rulings.replay_in(logged.file):
            if (match_id, digest.hex()) != (replay.match, replay.sha256):
                message = f"this is not the match that was played under ruling {replay.number}"
                yield Finding(kind=Kind.WRONG_MATCH, file=file, line=logged.line, message=message)
            if replay.number in self.replay_lines:
                message = (
                    f"the ruling's match is on line {self.replay_lines[replay.number]} already"
                )
                yield Finding(
                    kind=Kind.REPEATED_MATCH, file=file, line=logged.line, message=message
                )
            self.replay_lines.setdefault(replay.number, logged.line)
        else:
            self.sealer.add(digest)
        for kind, message in self._problems(logged, is_replay=bool(replay)):
            yield Finding(kind=kind, file=file, line=logged.line, match=match_id, message=message)

    def _problems(self, logged: LoggedMatch, is_replay: bool) -> Iterator[tuple[Kind, str]]:
        record, seed = logged.record, self.manifest.seed
        parsed = parse_id(record.id)
        position = self.schedule.position(parsed[0]) if parsed else None
        if parsed is None or position is None:
            yield Kind.WRONG_MATCH, "the league's schedule has no such match"
            return
        round_, leg = parsed
        place = 2 * position + leg - 1
        if not is_replay:
            if place in self.lines:
                yield Kind.REPEATED_MATCH, f"the match is on line {self.lines[place]} too"
            self.lines.setdefault(place, logged.line)
        if record.terms != self.manifest.terms:
            yield Kind.WRONG_MATCH, "its rules, deal limit or stakes are not the league's"
        dealt = round_.number if self.manifest.same_deals else position
        if seed is None and self.secret_rounds.setdefault(dealt, record.seed) != record.seed:
            yield Kind.WRONG_DEAL, "the two legs of the round have different seeds"
        if seed is not None and record.seed != round_.seed(seed, self.manifest.same_deals):
            yield Kind.WRONG_DEAL, "the match seed does not follow from the league's"

    def finish(self) -> Iterator[Finding]:
        manifest = self.manifest
        file = str(self.results.files.manifest)
        yield from broken_commitments(manifest, terms_hash(manifest), file)
        yield from repeated_entrants(manifest, file)
        yield from self._stray_rulings()
        if manifest.finished:
            yield from self._missing()

    def _stray_rulings(self) -> Iterator[Finding]:
        # A stage gets all of its competition's disqualifications, and takes them into its bundle.
        is_whole = self.manifest.home and not self.results.is_a_stage
        for ruling in self.rulings.made:
            if ruling.match:
                parsed = parse_id(ruling.match)
                sides = parsed[0].players(1) if parsed else ()
                if (
                    ruling.stage
                    or not parsed
                    or ruling.winner not in (None, *sides)
                    or self.schedule.position(parsed[0]) is None
                ):
                    yield idle_ruling(ruling, self.results)
            elif ruling.entrant and is_whole and ruling.entrant not in self.manifest.names:
                yield idle_ruling(ruling, self.results)
        for log in self.results.replay_logs:
            if not self.rulings.replay_in(log):
                message = f"no ruling in {RULINGS_NAME} had this match played again"
                yield Finding(kind=Kind.WRONG_FILE, file=str(log), message=message)

    def seal(self) -> str | None:
        """The league's seal as it was played, before any ruling; None if it is unfinished."""
        return self.sealer.seal(self.manifest) if self.manifest.finished else None

    def _missing(self) -> Iterator[Finding]:
        file, total = str(self.results.log), 2 * len(self.schedule)
        absent = (place for place in range(total) if place not in self.lines)
        for named, place in enumerate(absent):
            if named == _MOST_MISSING:
                message = f"{total - len(self.lines) - named:,} more matches are not in the log"
                yield Finding(kind=Kind.MISSING_MATCH, file=file, message=message)
                return
            match_id = self.schedule[place // 2].match_id(place % 2 + 1)
            message = "the match is in the schedule, but not in the log"
            yield Finding(kind=Kind.MISSING_MATCH, file=file, match=match_id, message=message)
