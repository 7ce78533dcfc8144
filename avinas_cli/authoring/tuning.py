"""`avinas tune`: finds a bot's best options. Each step is an ordinary league folder."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import replace

from avinas_cli.authoring.duel import require_matches_count
from avinas_cli.authoring.search_space import Candidate, candidates_of
from avinas_cli.entrants.admission import options_of
from avinas_cli.entrants.entries import MOST_NAME_LENGTH, entry_from_argument
from avinas_cli.entrants.settings import SECRET, Settings
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import draw_seed, stage_seed
from avinas_cli.logs.documents import read_document
from avinas_cli.logs.schedule import Pairings
from avinas_cli.logs.summary import summarise
from avinas_cli.play.arena import Arena, RunOptions
from avinas_cli.play.league import League
from avinas_cli.play.stages import Stages
from avinas_cli.results.folder import Folder, file_name
from avinas_cli.results.manifest import RankBy
from avinas_cli.results.open_results import open_results
from avinas_cli.stats.deal_scores import DealScorer, Swings, rounds_of
from avinas_cli.stats.halving import halve, steps_for
from avinas_cli.stats.intervals import Estimate, mean_with_interval
from avinas_cli.stats.tally import Record, Tally

FORMAT: Final = "avinas-tuning/1"
_RIVAL, _UNTUNED = "opponent", "untuned"


class Tuning(Struct):
    """tuning.json: what must stay the same when it is resumed."""

    format: str
    bot: str
    against: str
    candidates: list[Candidate]
    rounds: int
    seed: str
    finished: bool = False
    by: str = "matches"


class Confirmation(Struct, frozen=True, omit_defaults=True):
    matches: int
    best: Estimate
    untuned: Estimate | None = None
    gain: Estimate | None = None


class CandidateRow(Struct, frozen=True, omit_defaults=True):
    name: str
    options: dict[str, Any]
    matches: int
    score: float
    rams_per_match: float
    forfeits: int
    deal_score: float | None = None


class TuningResult(Struct, frozen=True, kw_only=True):
    """What `--format json` prints."""

    best: str
    against: str
    measure: str
    confirmation: Confirmation
    candidates: list[CandidateRow]
    matches: int
    seed: str
    folder: str


def tune(
    settings: Settings,
    bot: str,
    axes: Sequence[str],
    against: str,
    most: int,
    by: str,
    options: RunOptions,
    progress: Callable[[int, int], None],
) -> TuningResult:
    """`progress` gets the rounds played, and those in all."""
    if settings.seed == SECRET:
        raise InputError("--seed: a tuning's seed is never secret", "give another, or none")
    if by == "deals":
        require_matches_count(settings)
    settings = replace(settings, name=file_name(f"tune-{Path(bot.partition(',')[0]).name}"))
    folder = options.folder(settings)
    with Arena.for_trial(settings, (bot, against), options, folder=folder) as arena:
        candidates = candidates_of(axes, options_of(entry_from_argument(bot), arena.keeper), most)
        tuner = _Tuner(Stages(arena, folder), settings, bot, against, candidates, progress)
        asked = Tuning(
            FORMAT, bot, against, candidates, settings.rounds, str(settings.seed or ""), by=by
        )
        with folder.writing():
            return tuner.run(_settled(asked, folder, options))


def _settled(asked: Tuning, folder: Folder, options: RunOptions) -> Tuning:
    if folder.manifest.exists() or folder.competition.exists():
        raise InputError("it holds a league", "choose another folder with --out", file=folder.path)
    if options.fresh:
        folder.clear(None, options.notify)
    if not (old := read_document(folder.tuning, Tuning, FORMAT)):
        asked.seed = asked.seed or draw_seed()
        folder.save_json(folder.tuning, asked)
        return asked
    asked.seed = asked.seed or old.seed
    for key in ("bot", "against", "candidates", "rounds", "seed", "by"):
        if getattr(asked, key) != getattr(old, key):
            raise folder.refusal(f"it holds a tuning that differs in its {key}")
    if not old.finished and not options.resume:
        raise folder.refusal("it holds an unfinished tuning", resumable=True)
    return old


class _Tuner:
    def __init__(
        self,
        stages: Stages,
        settings: Settings,
        bot: str,
        against: str,
        candidates: list[Candidate],
        progress: Callable[[int, int], None],
    ) -> None:
        self.stages = stages
        admit = stages.arena.admit_sound
        self.bot = bot
        self.progress = progress
        self.settings = settings
        self.played = 0
        self.options = {_label(one, number): one for number, one in enumerate(candidates, 1)}
        self.entrants = {_RIVAL: admit(against, _RIVAL)}
        self.entrants |= {name: admit(self._argument(name), name) for name in self.options}
        try:
            self.entrants[_UNTUNED] = admit(bot, _UNTUNED)
        except InputError:
            stages.arena.notify(f"{bot} does not play without these options, so it is not compared")
        rounds = self.settings.rounds
        self.total = sum(
            step.candidates * step.rounds for step in steps_for(len(candidates), rounds)
        )
        self.total += rounds * (1 + (_UNTUNED in self.entrants))

    def _argument(self, name: str) -> str:
        return ",".join([self.bot, *(f"{key}={text}" for key, text in self.options[name].items())])

    def run(self, tuning: Tuning) -> TuningResult:
        self.seed, folder = tuning.seed, self.stages.folder
        for_rams = self.settings.ranking is RankBy.RAMS
        self.by_deals = _ByDeals() if tuning.by == "deals" else None

        def merit(name: str, record: Record) -> object:
            return self.by_deals.mean(name) if self.by_deals else record.merit(for_rams)

        records = halve(list(self.options), tuning.rounds, merit, self._step)
        best = next(iter(records))
        finalists = [name for name in (best, _UNTUNED) if name in self.entrants]
        confirming = self._play("confirmation", finalists, tuning.rounds)
        if self.by_deals:
            fresh = _ByDeals()
            fresh.add(confirming, finalists)
            results = {name: fresh.scores(name) for name in finalists}
        else:
            results = _by_round(confirming, for_rams)
        folder.save_json(folder.tuning, replace(tuning, finished=True))
        bounds, gain_bounds = (None, None) if for_rams else ((0.0, 1.0), (-1.0, 1.0))
        scored = mean_with_interval(results[best], bounds)
        confirmation = Confirmation(2 * tuning.rounds, scored)
        if untuned := results.get(_UNTUNED):
            gains = [ours - theirs for ours, theirs in zip(results[best], untuned, strict=True)]
            confirmation = replace(
                confirmation,
                untuned=mean_with_interval(untuned, bounds),
                gain=mean_with_interval(gains, gain_bounds),
            )
        return TuningResult(
            best=self._argument(best),
            against=tuning.against,
            measure="rams_per_match" if for_rams else "deal_score" if self.by_deals else "score",
            confirmation=confirmation,
            candidates=[self._row(name, record) for name, record in records.items()],
            matches=sum(record.matches for record in records.values()),
            seed=self.seed,
            folder=str(folder.path),
        )

    def _row(self, name: str, record: Record) -> CandidateRow:
        return CandidateRow(
            name=name,
            options=self.entrants[name].seatings[0].options,
            matches=record.matches,
            score=round(float(record.score), 6),
            rams_per_match=round(float(record.rams_per_match), 4),
            forfeits=record.forfeits,
            deal_score=round(self.by_deals.mean(name), 6) if self.by_deals else None,
        )

    def _step(self, number: int, names: list[str], rounds: int) -> dict[str, Record]:
        tally, league = Tally(), self._play(f"step-{number}", names, rounds)
        if self.by_deals:
            self.by_deals.add(league, names)
        for logged in open_results(league).records():
            tally.add(summarise(logged.record))
        return tally.records

    def _play(self, step: str, names: list[str], rounds: int) -> Path:
        settings = replace(
            self.settings,
            name=step,
            schedule=Pairings.GAUNTLET,
            rounds=rounds,
            same_deals=True,
            seed=None,
        )
        entrants = [self.entrants[name] for name in (_RIVAL, *names)]
        league = League(
            settings, entrants, Path(), drawn=stage_seed(self.seed, step), is_private=True
        )
        before = self.played
        outcome = self.stages.play(
            step, league, lambda seen: self.progress(before + seen.counted, self.total)
        )
        self.played += rounds * len(names)
        return outcome.folder.path


class _ByDeals:
    """One scorer serves all the candidates, so that the same deals weigh the same for each."""

    def __init__(self) -> None:
        self.scorer = DealScorer()
        self.swings: defaultdict[str, list[Swings]] = defaultdict(list)

    def add(self, league: Path, names: list[str]) -> None:
        for as_ew, as_ns in rounds_of(_RIVAL, open_results(league).records()):
            if (name := as_ns.players.N) in names:
                self.swings[name].append(self.scorer.compare(as_ns, as_ew))

    def scores(self, name: str) -> list[float]:
        return list(map(self.scorer.score, self.swings[name]))

    def mean(self, name: str) -> float:
        return statistics.fmean(self.scores(name))


def _label(candidate: Candidate, number: int) -> str:
    """Its options, if they can be an entrant's name."""
    text = ",".join(f"{key}={value}" for key, value in candidate.items())
    is_fit = len(text) <= MOST_NAME_LENGTH and text.isprintable() and not set(text) & set("~/&")
    return text if is_fit else f"candidate {number}"


def _by_round(league: Path, for_rams: bool) -> dict[str, list[float]]:
    """Each candidate's score, or its rams a match, in each round."""
    tallies: dict[object, Tally] = {}
    for logged in open_results(league).records():
        tallies.setdefault(logged.record.seed, Tally()).add(summarise(logged.record))
    names = next(iter(tallies.values())).records
    return {
        name: [float(tally.records[name].merit(for_rams)[0]) for tally in tallies.values()]
        for name in names
    }
