"""Checks that each stage of a competition is the one that the results before it called for."""

from collections import Counter
from collections.abc import Iterator

from avinas_cli.audit.findings import Finding, Kind
from avinas_cli.audit.league_audit import broken_commitments, idle_ruling, repeated_entrants
from avinas_cli.game.seeds import stage_seed
from avinas_cli.results.competition import Competition, Form, Stage
from avinas_cli.results.layout import COMPETITION_NAME
from avinas_cli.results.manifest import EntrantRecord, Manifest
from avinas_cli.results.older_formats import essence_of
from avinas_cli.results.open_results import Results
from avinas_cli.results.rulings import Rulings
from avinas_cli.results.seal import competition_terms_hash
from avinas_cli.stats.counted_matches import fixtures, next_fixture
from avinas_cli.stats.pairings.scores import Fixture, Scores
from avinas_cli.stats.pairings.season import closing_stages
from avinas_cli.workers import silent

Problem = tuple[Kind, str]


class CompetitionAudit:
    def __init__(self, results: Results, competition: Competition, rulings: Rulings) -> None:
        self.results = results
        self.competition = competition
        self._rulings = rulings
        now = Scores(results.path, competition, rulings, silent)  # damage is reported elsewhere
        # A stage was rightly played if it was due under the rulings made up to some moment.
        counts = [0] if competition.form is Form.SEASON else range(len(rulings.made) + 1)
        moments = [now.under(Rulings(rulings.made[:count])) for count in counts]
        due = [fixtures(scores) for scores in moments]
        self._due = [fixture for some in due for fixture in some]
        left = [next_fixture(now, some) for some in due]
        self._was_ever_over = not all(left)
        self.is_finished = not left[-1]

    def check(self, stage: Stage, manifest: Manifest | None, seal: str | None) -> Iterator[Finding]:
        """The seal is that of the stage's matches as they are in its log."""
        file = str(self.results.stage(stage.name).files.manifest)
        for kind, message in self._problems(stage, manifest, seal):
            yield Finding(kind=kind, file=file, message=message)

    def _problems(
        self, stage: Stage, manifest: Manifest | None, seal: str | None
    ) -> Iterator[Problem]:
        due = [fixture for fixture in self._due if fixture.name == stage.name]
        if not manifest:
            if stage.seal or (not stage.rounds and Fixture(stage.name, [], 0) not in due):
                yield Kind.MISSING_MATCH, "this stage should have been played, but is not here"
            return
        played = manifest.scheduled().pairs
        pairs = [
            fixture
            for fixture in due
            if fixture.pairs == played and fixture.rounds_before == manifest.rounds_before
        ]
        if not pairs:
            yield Kind.WRONG_PAIRING, self._wrong_pairs(played, due)
        elif stage.seal and not (
            (1 if manifest.rounds_before else self.competition.league.rounds)
            <= manifest.rounds
            == stage.rounds
            <= max(f.rounds for f in pairs)
        ):
            yield Kind.WRONG_PAIRING, f"the results do not call for its {manifest.rounds} rounds"
        if stage.seal and stage.seal != seal:
            yield Kind.WRONG_SEAL, f"a match or a term is not as {COMPETITION_NAME} sealed it"
        yield from self._wrong_terms(stage, manifest)

    def _wrong_pairs(self, pairs: list[tuple[str, str]], due: list[Fixture]) -> str:
        if not due:
            return "the results before it call for no such stage"
        for a, b in sorted(set(pairs) - set(due[-1].pairs)):
            return f"{a} meets {b}, which does not follow from the results before"
        for a, b in sorted(set(due[-1].pairs) - set(pairs)):
            return f"{a} should meet {b} here, by the results before, but does not"
        return "its pairings are repeated, or out of order"

    def _wrong_terms(self, stage: Stage, manifest: Manifest) -> Iterator[Problem]:
        competition, whole = self.competition, self.competition.league
        if manifest.terms != whole.terms:
            yield Kind.WRONG_MATCH, "its rules, deal limit or stakes are not the competition's"
        for key in ("move_time", "same_deals", "allow_bundled"):
            if getattr(manifest, key) != getattr(whole, key):
                yield Kind.WRONG_MATCH, f"its {key} is not the competition's"
        field = {record.name: record for record in whole.entrants}
        if is_season := competition.form is Form.SEASON:
            field = {name: competition.versions[name][at - 1] for name, at in stage.field.items()}
        for entrant in manifest.entrants:
            if not _is_as_entered(entrant, field.get(entrant.name)):
                yield Kind.WRONG_MATCH, f"{entrant.name} is not the bot that was entered"
        if whole.confined and not manifest.confined and whole.isolation == "sandbox":
            yield (
                Kind.WRONG_MATCH,
                "its bots were not confined, as the competition's are said to be",
            )
        has_own_secret = is_season and (stage.closing or not whole.seed)
        if not manifest.seed_sha256 and (whole.seed_sha256 or has_own_secret):
            yield Kind.WRONG_DEAL, "its seed was not kept secret, as the competition's terms ask"
        seed = whole.seed and (whole.seed if is_season else stage_seed(whole.seed, stage.name))
        if seed and not has_own_secret and manifest.seed not in (seed, None):
            yield Kind.WRONG_DEAL, "the stage's seed does not follow from the competition's"

    def finish(self) -> Iterator[Finding]:
        whole, file = self.competition.league, str(self.results.files.competition)
        listed = Counter(stage.name for stage in self.competition.stages)
        for name in (name for name, count in listed.items() if count > 1):
            yield Finding(kind=Kind.WRONG_PAIRING, file=file, message=f"it has stage {name} twice")
        played = {stage.name for stage in self.competition.stages if stage.rounds}
        names = {*whole.names, *self.competition.versions}
        for ruling in self._rulings.made:
            if ruling.match and ruling.stage not in played:
                yield idle_ruling(ruling, self.results)
            if ruling.entrant and ruling.entrant not in names:
                yield idle_ruling(ruling, self.results)
        for stage, late in closing_stages(self.competition):
            ruled = (one.admitted for one in self._rulings.in_force if one.number in stage.admits)
            for name in sorted(late.difference(ruled)):
                message = f"no ruling admits {name}'s new version after the close"
                yield Finding(kind=Kind.WRONG_MATCH, file=file, message=message)
        yield from repeated_entrants(whole, file)
        for message in self._wrong_field():
            yield Finding(kind=Kind.WRONG_MATCH, file=file, message=message)
        for folder in self.results.stage_folders:
            if folder.path.name not in listed:
                message = f"it leaves out the stage {folder.path.name}, which was played"
                yield Finding(kind=Kind.WRONG_PAIRING, file=file, message=message)
        if whole.finished and not self._was_ever_over:
            message = "it is said to be finished, but the results call for another stage"
            yield Finding(kind=Kind.WRONG_PAIRING, file=file, message=message)
        if self.competition.form is not Form.SEASON:  # each of whose stages has its own secret
            yield from broken_commitments(whole, competition_terms_hash(self.competition), file)

    def _wrong_field(self) -> Iterator[str]:
        """A season's entrants are the versions of its last stage."""
        season = self.competition
        if season.form is not Form.SEASON or not season.league.finished:
            return
        entered = {entrant.name: entrant for entrant in season.league.entrants}
        current = {name: season.versions[name][at - 1] for name, at in season.field.items()}
        for name in sorted(entered.keys() | current.keys()):
            if entered.get(name) != current.get(name):
                yield f"its entrant {name} is not the one that the last stage has"
        for name, versions in season.versions.items():
            if any(
                version.name != name or version in versions[:at]
                for at, version in enumerate(versions)
            ):
                yield f"a version of {name} is repeated, or is another entrant's"


def _is_as_entered(played: EntrantRecord, entered: EntrantRecord | None) -> bool:
    if entered is None:
        return False
    if any(bot.withheld for bot in (*played.bots, *entered.bots)):
        return played.published() == entered.published()
    return list(map(essence_of, played.bots)) == list(map(essence_of, entered.bots))
