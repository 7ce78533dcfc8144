"""The order of a knockout's or a Swiss's entrants, taken from earlier standings."""

import shutil
from pathlib import Path

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.snapshots.bot_records import is_bundled_record, seating_from_record
from avinas_cli.entrants.snapshots.kept_bots import kept_entrant, version_of
from avinas_cli.entrants.snapshots.kept_wheels import keep_wheels
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import sha256
from avinas_cli.hosting.host import Host
from avinas_cli.play.field import Enrolment
from avinas_cli.play.league import Notify
from avinas_cli.results.competition import Competition, Form
from avinas_cli.results.layout import KEPT_FOLDER
from avinas_cli.results.manifest import EntrantRecord
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.stats.compute_standings import compute_standings
from avinas_cli.workers import silent


def season_for(enrolment: Enrolment) -> Competition | None:
    """The season whose current versions play, where the file names no entrants of its own."""
    settings, earlier = enrolment.settings, enrolment.seeding
    if not settings.seeding or enrolment.entries or settings.submissions:
        return None
    if not (season := open_results(earlier).competition) or season.form is not Form.SEASON:
        fix = "give a season's folder as `seeding`, or list the `entrants`"
        raise InputError("there is no season here to take the entrants from", fix, file=earlier)
    return season


def kept_field(enrolment: Enrolment) -> list[EntrantRecord]:
    """Those that may play from a season's copies."""
    season = season_for(enrolment)
    return season.league.entrants if season else []


def seeded_field(enrolment: Enrolment, host: Host, notify: Notify) -> list[Entrant]:
    """The best first. A draw that has been made already stands."""
    earlier, begun = enrolment.seeding, enrolment.begun
    drawn = open_results(begun).competition if begun else None
    if season := season_for(enrolment):
        if begun and drawn:
            records, store = drawn.league.entrants, begun
        else:
            current = {name: season.versions[name][at - 1] for name, at in season.field.items()}
            order = _order(earlier, list(current), enrolment.settings.qualifiers, notify)
            records, store = [current[name] for name in order], earlier
        names = {record.name for record in records}
        enrolment.authors += [
            author for author in open_results(earlier).register if author.name in names
        ]
        return [
            kept_entrant(record, store / KEPT_FOLDER, enrolment.home, host) for record in records
        ]
    entrants = {
        one.name: one for one in enrolment.require_enough(drawn_field(enrolment, host, notify))
    }
    if drawn:
        return [entrants[name] for name in drawn.league.names if name in entrants]
    order = _order(earlier, list(entrants), enrolment.settings.qualifiers, notify)
    return [entrants[name] for name in order]


def drawn_field(enrolment: Enrolment, host: Host, notify: Notify) -> list[Entrant]:
    """One that has left a draw keeps its place in it, whatever has become of its bot."""
    stored = enrolment.stored
    if not stored or not enrolment.settings.schedule.has_stages or not stored.competition:
        return enrolment.admit(host, notify)
    gone = stored.rulings.unpaired
    entrants = [one for one in enrolment.admit(host, notify, gone) if one.name not in gone]
    for at, record in enumerate(stored.competition.league.entrants):
        if record.name in gone:
            entrants.insert(at, _as_it_was(record, stored, enrolment, host))
    return entrants


def _as_it_was(record: EntrantRecord, stored: Results, enrolment: Enrolment, host: Host) -> Entrant:
    """It needs its bot only to finish a stage that it has begun."""
    assert stored.competition
    begun = [stored.stage(one.name) for one in stored.competition.stages if not one.is_done]
    if not any(not stage.manifest or record.name in stage.entrants for stage in begun):
        return Entrant.kept(record)
    kept, home = stored.files.kept, enrolment.home
    if all(is_bundled_record(bot) or (kept / version_of(bot)).is_dir() for bot in record.bots):
        return kept_entrant(record, kept, home, host)
    try:
        originals = tuple(seating_from_record(bot, home) for bot in record.bots)
        keeper = enrolment.keeper(host, silent)
        return keeper.entrant(
            record.name, originals, [keeper.take(record.name, one) for one in originals]
        )
    except InputError as error:
        problem = f"{record.name} must finish the stage that it has begun, but {error.problem}"
        raise InputError(problem, "put its bot back until then", file=stored.path) from None


def _order(earlier: Path, names: list[str], most: int | None, notify: Notify) -> list[str]:
    standings, barred = compute_standings(earlier), open_results(earlier).rulings.disqualified
    if standings.unfinished:
        raise InputError(
            "it is unfinished, so it can seed nothing", "finish it first", file=earlier
        )
    ranked = [name for name in names if name in standings]
    if not ranked:
        raise InputError("none of these entrants played there", "mend `seeding`", file=earlier)
    # Exact ties go by lot. The results are its seed, so nobody could choose a lucky name.
    results = sha256(repr(list(standings)))
    ranked.sort(key=lambda name: (standings[name].place, sha256(f"{results}/{name}")))
    for name in filter(barred.get, names):
        notify(f"warning: {name} was disqualified in {earlier}, and is left out")
    newcomers = [name for name in names if name not in standings and name not in barred]
    return [*ranked, *newcomers][:most]


def copy_kept_bots(entrants: list[Entrant], earlier: Path | None, folder: Path) -> None:
    for bot in (bot for entrant in entrants if not entrant.originals for bot in entrant.bots):
        source, copy = (
            place / KEPT_FOLDER / version_of(bot) for place in (earlier or folder, folder)
        )
        if source.is_dir() and not copy.is_dir():
            keep_wheels(bot, copy.parent, source.parent)
            shutil.copytree(source, copy.with_suffix(".partial"), dirs_exist_ok=True).rename(copy)
