"""Plays a knockout or a Swiss into its folder, or as much of it as is missing."""

from pathlib import Path

from msgspec.structs import replace

from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.snapshots.kept_bots import keep_bots
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import mixed_seed
from avinas_cli.logs.schedule import Pairings
from avinas_cli.organising.seeding import copy_kept_bots
from avinas_cli.play.arena import Arena
from avinas_cli.play.league import League
from avinas_cli.play.resume_checks import conflicts, other_terms
from avinas_cli.play.runner import Outcome
from avinas_cli.play.stages import CompetitionStages
from avinas_cli.results.competition import FORMAT, Competition, Form, Shape
from avinas_cli.results.folder import Folder
from avinas_cli.results.manifest import Manifest
from avinas_cli.results.seal import competition_terms_hash
from avinas_cli.stats.pairings.swiss import usual_stages


def run_competition(arena: Arena, league: League, folder: Folder, seeding: Path | None) -> Outcome:
    """Plays the stages that are due, and returns the outcome.

    `seeding` is the folder whose results gave the order.
    """
    with folder.writing():
        stages, secret, has_begun = _settle(arena, league, folder)
        manifest = stages.competition.league
        if manifest.awaits_public:
            raise folder.awaiting_public()
        if stages.due:
            if has_begun and not arena.options.resume:
                raise folder.refusal("it has stages left to play", resumable=True)
            manifest.finished = False
            is_confined = league.manifest(folder.path, arena.limits).confined
            manifest.confined = manifest.was_confined and is_confined
            _keep_bots(stages, folder, seeding)
            league.announce_seed(manifest, arena.notify)
        elif not arena.options.resume:
            form = stages.competition.form
            arena.notify(f"{folder.path} holds this {form} already; --fresh plays it anew")
        league.save_register(folder)
        seed = mixed_seed(secret, manifest.public)
        stages.play_due(seed)
        manifest.reveal(seed, secret)
        stages.save()
        stages.restore_stage_files()
        folder.secret.unlink(missing_ok=True)
        return stages.outcome()


def commit_competition(
    arena: Arena, league: League, folder: Folder, seeding: Path | None
) -> Manifest:
    """Draws the secret seed and fixes the terms. Play must then wait for a public value."""
    with folder.writing("try again"):
        stages, _, has_begun = _settle(arena, league, folder)
        if has_begun:
            raise folder.too_late_to_commit()
        manifest = stages.competition.league
        terms = competition_terms_hash(stages.competition)
        league.commit(folder, manifest, terms, lambda: _keep_bots(stages, folder, seeding))
        stages.save()
    return manifest


def _settle(arena: Arena, league: League, folder: Folder) -> tuple[CompetitionStages, str, bool]:
    """Returns the competition's stages, its seed before any public value, and whether it began."""
    new = Competition(
        format=FORMAT,
        form=Form(league.settings.schedule),
        league=league.manifest(folder.path, arena.limits),
        shape=_shape(league.settings, len(league.entrants)),
        stages=[],
    )
    old = None if arena.options.fresh else _earlier_competition(folder, new, league)
    secret = league.settle_seed(folder, old.league if old else None, new.league)
    has_begun = old is not None and not old.league.awaits_public
    if old:
        for key in ("ram_value", "rank_by", "public", "awaits_public"):
            setattr(old.league, key, getattr(new.league, key))
    else:
        folder.clear(secret if new.league.seed is None else None, arena.notify)
    # Each stage has the records that the competition began with.
    entrants = {
        entrant.name: replace(entrant, bots=tuple(record.bots))
        for entrant, record in zip(league.entrants, (old or new).league.entrants, strict=True)
    }
    stages = CompetitionStages(arena, folder, old or new, league, entrants.__getitem__)
    return stages, secret, has_begun


def _keep_bots(stages: CompetitionStages, folder: Folder, seeding: Path | None) -> None:
    entrants = list(map(stages.seat, stages.competition.league.names))
    copy_kept_bots(entrants, seeding, folder.path)
    keep_bots(entrants, folder.kept)


def _shape(settings: Settings, entrants: int) -> Shape:
    if settings.schedule is Pairings.SWISS:
        return Shape(
            stages=settings.stages or usual_stages(entrants), full_pairings=True, fined_ties=True
        )
    advance = settings.advance if settings.groups else 0
    return Shape(settings.groups or 0, advance, settings.extra_rounds, fined_ties=True)


def _earlier_competition(folder: Folder, new: Competition, league: League) -> Competition | None:
    if not (old := folder.read().competition):
        if folder.earlier_league():
            raise folder.refusal(f"it holds a plain league, and not a {new.form}")
        return None
    if old.form is Form.SEASON:
        raise InputError("it holds a season", "choose another folder with --out", file=folder.path)
    for conflict in (
        *other_terms(old.league, new.league, "rounds"),
        # What was committed to is all compared here, and its hash is a competition's.
        *conflicts(replace(old.league, terms_sha256=None), new.league, league.entrants),
    ):
        raise folder.refusal(conflict)
    if old.league.names != new.league.names:
        raise folder.refusal("its draw was made with other entrants, or in another order")
    for key in ("groups", "advance", "extra_rounds", "stages"):
        if (was := getattr(old.shape, key)) != (now := getattr(new.shape, key)):
            raise folder.refusal(f"it was played with {key} {was}, not {now}")
    return old
