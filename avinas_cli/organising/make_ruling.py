"""`avinas rule`: adds a ruling beside a log, which it never edits."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from avinas_cli.errors import InputError, clip, suggest
from avinas_cli.logs.fingerprints import digest_of
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.organising.anonymity import whole_names_in
from avinas_cli.organising.match_by_id import match_by_id
from avinas_cli.play.arena import Arena
from avinas_cli.play.league import Notify
from avinas_cli.play.logged_bots import LoggedBots
from avinas_cli.play.round import Played, log_line
from avinas_cli.play.stages import renew_standings
from avinas_cli.results.atomic_files import all_or_nothing, require_new, save
from avinas_cli.results.competition import Form
from avinas_cli.results.folder import Folder
from avinas_cli.results.layout import STAGES_FOLDER
from avinas_cli.results.lookup import public_name
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.results.rulings import Action, Ruling, Rulings
from avinas_cli.results.seal import ruled_seal
from avinas_cli.stats.counted_matches import CountedMatches

MOST_REASON = 2000

_ON_AN_ENTRANT = (Action.DISQUALIFY, Action.DROP)


class Ruled(NamedTuple):
    ruling: Ruling
    replayed: Played | None
    seal: str | None  # once the league is finished


class Request(NamedTuple):
    action: Action
    subject: str  # a match's id, an entrant's name or a ruling's number
    reason: str
    winner: str | None = None
    move_time: float | None = None


def rule(path: Path, request: Request, notify: Notify) -> Ruled:
    reason = " ".join(request.reason.encode(errors="replace").decode().split())
    if not 0 < len(reason) <= MOST_REASON:
        raise InputError(f"--reason needs 1 to {MOST_REASON:,} characters", "say why you rule so")
    folder = Folder(open_results(path).whole.path)
    if not (folder.manifest.is_file() or folder.competition.is_file()):
        raise InputError(
            "there is no league here", "give the folder that it was played in", file=path
        )
    with folder.writing("rule again", state="no ruling was made"):
        return _make(folder, path, request._replace(reason=reason), notify)


def _make(folder: Folder, path: Path, request: Request, notify: Notify) -> Ruled:
    action, subject, reason, winner, move_time = request
    source = folder.read()
    half_played = _require_open_to_rulings(source, action)
    _require_no_real_name(reason, source)
    made, replayed, logs = source.rulings.made, None, {}
    ruling = Ruling(number=made[-1].number + 1 if made else 1, action=action, reason=reason)
    if action is Action.WITHDRAW:
        ruling = _withdrawal(ruling, int(subject), source)
    elif action is Action.ADMIT:
        ruling = replace(ruling, admitted=_late_author(subject, source))
    elif action in _ON_AN_ENTRANT:
        ruling = replace(ruling, entrant=_entrant(subject, source), during=half_played)
    else:
        logged = match_by_id(path, subject)
        stage = logged.folder.resolve().name if source.competition else None
        ruling = replace(ruling, stage=stage, match=logged.record.id)
        if winner is not None:
            ruling = replace(ruling, winner=_player(winner, logged, source))
        if action is Action.REPLAY:
            log = logged.file.with_name(ruling.log_name)
            if log.name != source.log_of_cut_ruling:
                require_new(log)
            replayed = _play_again(logged, move_time)
            ruling = replace(ruling, move_time=move_time, sha256=digest_of(replayed.record).hex())
            logs[log] = log_line(replayed.record)
    _require_news(ruling, source)
    seal = source.seal and ruled_seal(source.seal, [ruling])
    _enter(ruling, logs, source, notify)
    if replayed and replayed.output:
        with suppress(OSError):  # the ruling stands without it
            Folder(log.parent).save_output(log.stem, replayed.output)
    return Ruled(ruling, replayed, seal)


def _require_no_real_name(reason: str, source: Results) -> None:
    authors = source.register
    public = [*source.entrants, *(author.name for author in authors)]
    for word in whole_names_in(reason, authors, public):
        problem = (
            f"it is published for good, and {clip(word)!r} is in an author's row of the roster"
        )
        raise InputError(f"--reason: {problem}", "use the alias, or another word")


def _require_open_to_rulings(source: Results, action: Action) -> str | None:
    """Returns the stage that is half played, if that is no obstacle."""
    if source.manifest and source.manifest.duel:
        raise InputError("a duel's verdict takes no rulings", "play it again", file=source.path)
    if source.manifest and source.manifest.awaits_public:
        raise InputError("its entrants are committed to", "play it first", file=source.path)
    competition = source.competition
    is_drawn = competition is not None and competition.form is not Form.SEASON
    if action is Action.DROP and (not is_drawn or CountedMatches(source).is_finished):
        problem = "--drop is for a swiss or a knockout that has stages left to play"
        fix = "in a season, take its bot out; to strike its results, use --disqualify"
        raise InputError(problem, fix, file=source.path)
    if competition:
        for stage in competition.stages:
            if not stage.is_done:
                if is_drawn and action in _ON_AN_ENTRANT:
                    return stage.name
                problem = f"its stage {stage.name} is unfinished"
                raise InputError(problem, "play it first", file=source.path)
    return None


def _withdrawal(ruling: Ruling, number: int, source: Results) -> Ruling:
    in_force = {str(one.number): one for one in source.rulings.in_force}
    if str(number) not in in_force:
        fix = f"choose from {', '.join(in_force)}" if in_force else "none is"
        raise InputError(f"no ruling {number} is in force", fix, file=source.path)
    if source.competition:
        for stage in source.competition.stages:
            if number in stage.admits:
                problem = f"the upload that it admitted has played, in stage {stage.name}"
                raise InputError(problem, "--disqualify strikes its results", file=source.path)
    return replace(ruling, withdraws=number)


def _late_author(name: str, source: Results) -> str:
    """The public name of an author whose upload is to be taken after the close."""
    if not source.competition or not source.competition.is_closed:
        problem = "--admit is for a season that has been closed"
        raise InputError(problem, "an open one takes every upload", file=source.path)
    known = {*source.entrants, *(author.name for author in source.register)}
    if (public := public_name(name, [source.path])) not in known:
        fix = (
            f"{suggest(name, known)} (a newcomer is known once `avinas season` has seen its upload)"
        )
        raise InputError(f"nobody is called {clip(name)!r}", fix, file=source.path)
    if public in source.rulings.waiting_admissions(source.competition):
        raise InputError(f"{public} is admitted already", "call `avinas season`", file=source.path)
    return public


def _entrant(name: str, source: Results) -> str:
    """An author's real name stands for the alias, which alone goes on record."""
    if (public := public_name(name, [source.path])) not in source.entrants:
        problem = f"{clip(name)!r} did not play"
        raise InputError(problem, suggest(name, source.entrants), file=source.path)
    return public


def _player(name: str, logged: LoggedMatch, source: Results) -> str:
    players = logged.record.players.in_order()
    if (public := _entrant(name, source)) not in players:
        fix = f"choose {' or '.join(dict.fromkeys(players))}"
        raise InputError(f"{clip(name)!r} did not play in {logged.record.id}", fix)
    return public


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
    is_the_same = earlier and (earlier.action, earlier.winner) == (ruling.action, ruling.winner)
    if earlier and is_the_same and ruling.action not in (Action.REPLAY, Action.ADMIT):
        fix = f"--withdraw {earlier.number} undoes it"
        raise InputError(f"{earlier} already, by ruling {earlier.number}", fix, file=source.path)


def _clear_up_after_a_kill(source: Results) -> None:
    """Removes the match of a ruling that was never made, and writes any standings that it lost."""
    if not (name := source.log_of_cut_ruling):
        return
    for league in dict.fromkeys([*source.leagues, source]):
        if not source.rulings.replay_in(league.path / name):
            (league.path / name).unlink(missing_ok=True)
        if league.manifest and league.manifest.finished:
            renew_standings(Folder(league.path))


def _enter(ruling: Ruling, logs: dict[Path, bytes], source: Results, notify: Notify) -> None:
    """Save it with any match that was played again, and renew the standings that it changes."""
    folder, made = Folder(source.path), source.rulings.made
    about = next((one for one in made if one.number == ruling.withdraws), ruling)
    stages = [source.path / STAGES_FOLDER / about.stage] if about.stage else []
    if source.competition and about.entrant:
        for league in source.leagues:
            if (
                league.manifest
                and league.manifest.finished
                and about.entrant in league.manifest.names
            ):
                stages.append(league.path)
    was_finished = CountedMatches(source).is_finished
    changed = [*map(Folder, stages), folder]
    _clear_up_after_a_kill(source)
    files = [*logs, folder.rulings, folder.ruling_begun, *(one.standings for one in changed)]
    with all_or_nothing(files):
        save(folder.ruling_begun, ruling.log_name.encode())
        for log, line in logs.items():
            save(log, line)
        for one in changed:  # first, so that a kill leaves none that is out of date
            one.standings.unlink(missing_ok=True)
        save(folder.rulings, Rulings([*made, ruling]).encode())
        if source.competition or was_finished:
            for one in changed:
                renew_standings(one)
        folder.ruling_begun.unlink()
        is_still_finished = CountedMatches(folder.read()).is_finished
    for one in changed:
        one.drop_report(notify)
    if folder.site.exists():
        notify(f"{folder.site} is out of date; `avinas report` renews it")
    if about.entrant and source.competition and source.competition.is_an_open_season:
        notify("`avinas season` brings the field up to date, and plays any pairings that are due")
    if ruling.admitted:
        notify("`avinas season` takes that upload from the download, and plays its pairings")
    if ruling.during:
        notify(f"`avinas run` with --resume finishes stage {ruling.during} as drawn, and goes on")
    if was_finished and not is_still_finished:
        notify("The bracket has changed; `avinas run` with --resume plays the ties that are due")
