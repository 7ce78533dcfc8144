"""`avinas rule`: adds a ruling beside a log, which it never edits."""

from itertools import chain
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from avinas_cli.errors import InputError, clip, suggest
from avinas_cli.game.seeds import normalise
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.organising.anonymity import real_names_in
from avinas_cli.play.arena import Arena
from avinas_cli.play.league import Notify
from avinas_cli.play.logged_bots import LoggedBots
from avinas_cli.play.round import Played, log_line
from avinas_cli.play.stages import renew_standings
from avinas_cli.results.atomic_files import all_or_nothing, require_new, save
from avinas_cli.results.competition import Form
from avinas_cli.results.folder import Folder
from avinas_cli.results.layout import STAGES_FOLDER
from avinas_cli.results.lookup import find_match
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.results.rulings import Action, Ruling, Rulings
from avinas_cli.results.seal import digest_of, ruled_seal
from avinas_cli.stats.counted_matches import CountedMatches

MOST_REASON = 2000


class Ruled(NamedTuple):
    ruling: Ruling
    replayed: Played | None
    seal: str | None  # once the league is finished


def rule(
    path: Path, action: Action, subject: str, reason: str, move_time: float | None, notify: Notify
) -> Ruled:
    """`subject` is a match's id, an entrant's name or a ruling's number."""
    reason = " ".join(reason.encode(errors="replace").decode().split())
    if not 0 < len(reason) <= MOST_REASON:
        raise InputError(f"--reason needs 1 to {MOST_REASON:,} characters", "say why you rule so")
    folder = Folder(open_results(path).whole.path)
    if not (folder.manifest.is_file() or folder.competition.is_file()):
        raise InputError(
            "there is no league here", "give the folder that it was played in", file=path
        )
    with folder.writing("rule again", state="no ruling was made"):
        return _make(folder, path, action, subject, reason, move_time, notify)


def _make(
    folder: Folder,
    path: Path,
    action: Action,
    subject: str,
    reason: str,
    move_time: float | None,
    notify: Notify,
) -> Ruled:
    source = folder.read()
    _require_open_to_rulings(source)
    _require_no_real_name(reason, source)
    made, replayed, logs = source.rulings.made, None, {}
    ruling = Ruling(number=made[-1].number + 1 if made else 1, action=action, reason=reason)
    if action is Action.WITHDRAW:
        ruling = _withdrawal(ruling, int(subject), source)
    elif action is Action.DISQUALIFY:
        ruling = replace(ruling, entrant=_entrant(normalise(subject), source))
    else:
        logged = _match(subject, path, source)
        stage = logged.file.parent.resolve().name if source.competition else None
        ruling = replace(ruling, stage=stage, match=logged.record.id)
        if action is Action.REPLAY:
            require_new(log := logged.file.with_name(ruling.log_name))
            replayed = _play_again(logged, move_time)
            ruling = replace(ruling, move_time=move_time, sha256=digest_of(replayed.record).hex())
            logs[log] = log_line(replayed.record)
    _require_news(ruling, source)
    seal = source.seal and ruled_seal(source.seal, [ruling])
    _enter(ruling, logs, source, notify)
    return Ruled(ruling, replayed, seal)


def _require_no_real_name(reason: str, source: Results) -> None:
    authors = source.register
    public = [*_names_in(source), *(author.name for author in authors)]
    for word in real_names_in(reason, authors, public):
        problem = (
            f"it is published for good, and {clip(word)!r} is in an author's row of the roster"
        )
        raise InputError(f"--reason: {problem}", "use the alias, or another word")


def _names_in(source: Results) -> set[str]:
    assert source.manifest
    return {*source.manifest.names, *(source.competition.versions if source.competition else ())}


def _require_open_to_rulings(source: Results) -> None:
    if source.manifest and source.manifest.duel:
        raise InputError("a duel's verdict takes no rulings", "play it again", file=source.path)
    if source.manifest and source.manifest.awaits_public:
        raise InputError("its entrants are committed to", "play it first", file=source.path)
    for stage in source.competition.stages if source.competition else ():
        if not stage.is_done:
            raise InputError(
                f"its stage {stage.name} is unfinished", "play it first", file=source.path
            )


def _withdrawal(ruling: Ruling, number: int, source: Results) -> Ruling:
    in_force = {str(one.number): one for one in source.rulings.in_force}
    if str(number) not in in_force:
        fix = f"choose from {', '.join(in_force)}" if in_force else "none is"
        raise InputError(f"no ruling {number} is in force", fix, file=source.path)
    return replace(ruling, withdraws=number)


def _entrant(name: str, source: Results) -> str:
    """An author's real name stands for the alias, which alone goes on record."""
    names = _names_in(source)
    meant = {name} & names or {
        author.name
        for author in source.register
        if name.casefold() in map(str.casefold, (author.submission, *author.columns.values()))
    }
    if len(meant) != 1 or not meant <= names:
        raise InputError(f"{clip(name)!r} did not play", suggest(name, names), file=source.path)
    return meant.pop()


def _match(match_id: str, given: Path, source: Results) -> LoggedMatch:
    """A season has an id once for each two versions, and the current ones are meant."""
    matches = open_results(given).records()
    if source.competition and source.competition.versions and given == source.path:
        stages = [stage for stage in source.competition.stages if stage.rounds]
        sides, now = normalise(match_id).partition("/")[0].split("~"), source.competition.field
        if current := [s for s in stages if all(s.field.get(n) == now.get(n, 0) for n in sides)]:
            matches = chain.from_iterable(source.stage(one.name).records() for one in current)
    return find_match(matches, match_id, None)


def _play_again(logged: LoggedMatch, move_time: float | None) -> Played:
    bots, fix = LoggedBots(logged.file), "put it back as it was, or --void the match"
    bots.move_time = move_time
    with Arena(bots.limits(logged.record.seed, None)) as arena:
        try:
            entrants, edits = arena.find_again(logged.record, bots)
        except InputError as error:
            raise InputError(error.problem, fix, file=logged.file) from None
        if edits:
            raise InputError(f"it cannot be played again, as {edits[0]}", fix, file=logged.file)
        played = arena.play_again(logged.record, entrants)
    return played._replace(record=played.record.without_words_of(bots.aliased))


def _require_news(ruling: Ruling, source: Results) -> None:
    latest = {(one.stage, one.match, one.entrant): one for one in source.rulings.in_force}
    earlier = latest.get((ruling.stage, ruling.match, ruling.entrant))
    if earlier and earlier.action is ruling.action is not Action.REPLAY:
        fix = f"--withdraw {earlier.number} undoes it"
        raise InputError(f"{earlier} already, by ruling {earlier.number}", fix, file=source.path)


def _enter(ruling: Ruling, logs: dict[Path, bytes], source: Results, notify: Notify) -> None:
    """Save it with any match that was played again, and renew the standings that it changes."""
    folder, made = Folder(source.path), source.rulings.made
    about = next((one for one in made if one.number == ruling.withdraws), ruling)
    stages = [source.path / STAGES_FOLDER / about.stage] if about.stage else []
    for league in source.leagues if source.competition and about.entrant else ():
        if league.manifest and about.entrant in league.manifest.names:
            stages.append(league.path)
    was_finished = CountedMatches(source).is_finished
    changed = [*map(Folder, stages), folder]
    with all_or_nothing([*logs, folder.rulings, *(one.standings for one in changed)]):
        for log, line in logs.items():
            save(log, line)
        for one in changed:  # first, so that a kill leaves none that is out of date
            one.standings.unlink(missing_ok=True)
        save(folder.rulings, Rulings([*made, ruling]).encode())
        for one in changed if source.competition or was_finished else ():
            renew_standings(one)
        is_still_finished = CountedMatches(folder.read()).is_finished
    for one in changed:
        one.drop_report(notify)
    if folder.site.exists():
        notify(f"{folder.site} is out of date; `avinas report` renews it")
    if about.entrant and source.competition and source.competition.form is Form.SEASON:
        notify("`avinas season` brings the field up to date, and plays any pairings that are due")
    if was_finished and not is_still_finished:
        notify("The bracket has changed; `avinas run` with --resume plays the ties that are due")
