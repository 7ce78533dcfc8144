"""Whether the league in a folder is the one being asked for."""

from collections.abc import Iterator
from pathlib import PurePath

import msgspec

from avinas_cli.hosting.references import CODE_SUFFIXES
from avinas_cli.results.layout import MANIFEST_NAME
from avinas_cli.results.manifest import BotRecord, EntrantRecord, Manifest
from avinas_cli.results.released_bots import SAME_MOVES
from avinas_cli.results.seal import terms_hash

# What decides results. The isolation changes no move, and the stake no more than the name does.
_FIXED = ("schedule", "rules", "false_bids", "max_deals", "move_time", "match_stake", "same_deals")


def conflicts(old: Manifest, new: Manifest) -> Iterator[str]:
    """Why `new` cannot carry on from `old`. More rounds and new entrants can."""
    yield from other_terms(old, new)
    if old.duel != new.duel:
        test = msgspec.to_builtins(old.duel) if old.duel else {}
        flags = "".join(f" --{key} {value:g}" for key, value in test.items())
        yield f"it is a duel with{flags}" if test else "it is a league, not a duel"
    if old.seed is None and old.isolation == "sandbox" != new.isolation:
        yield "its secret seed has been kept by the sandbox, which must stay"
    if old.duel and old.entrants[0].name != new.entrants[0].name:
        yield f"its duel had {old.entrants[0].name!r} as the new bot"
    if new.rounds < old.rounds:
        yield f"it has {old.rounds} rounds, which is more than {new.rounds}"
    entrants = {entrant.name: entrant for entrant in new.entrants}
    for entrant in old.entrants:
        if entrant.name not in entrants:
            yield f"it has the entrant {entrant.name!r}, which is now missing"
        else:
            yield from changes(entrant, entrants[entrant.name])
    if old.terms_sha256 not in (None, terms_hash(new)):
        yield "its rounds and entrants were fixed by --commit"
    if not set(old.scheduled().pairs) <= set(new.scheduled().pairs):
        yield f"its gauntlet was run by {', '.join(map(repr, old.names[: old.challengers]))}"


def other_terms(old: Manifest, new: Manifest, *more: str) -> Iterator[str]:
    for key in (*_FIXED, *more):
        if (was := getattr(old, key)) != (now := getattr(new, key)):
            yield f"it was played with {key} {was}, not {now}"
    if old.terms.played_for != new.terms.played_for:
        yield f"it was played for {old.terms.played_for}, not {new.terms.played_for}"


def changes(old: EntrantRecord, new: EntrantRecord) -> Iterator[str]:
    for was, now in ((old.bots[0], new.bots[0]), (old.bots[-1], new.bots[-1])):
        if change := _change(was, now):
            yield f"{old.name!r} {change}"
            return


def _change(was: BotRecord, now: BotRecord) -> str | None:
    if _identity(was) != _identity(now):
        return f"was the bot {was}, and is now {now}"
    if was.submission and was.source_sha256 != now.source_sha256:
        return "has been handed in anew since it played"
    if was.options != now.options:
        return f"had the options {was.options}, and now has {now.options}"
    for key in ("dir", "env", "move_time"):
        if getattr(was, key) != getattr(now, key):
            return f"has had its `{key}` changed since it played"
    if was.source_sha256 == now.source_sha256 and was.packages != now.packages:
        return f"had the packages {was.packages}, and now has {now.packages}"
    hashes = {was.source_sha256, now.source_sha256}
    if hashes <= SAME_MOVES.get(str(_identity(now)), set()):
        return None
    if was.version != now.version:
        return f"has changed from version {was.version} to {now.version}"
    if was.source_sha256 != now.source_sha256:
        return "has had its source edited since it played"
    for name in edited_files(was, now):
        if name not in now.files_sha256:
            return f"has had {name} removed since it played"
        hint = f" (if the bot wrote it, take its line out of {MANIFEST_NAME})"
        return f"has had a change to {name} since it played{hint * _is_guess(name, was)}"
    return None


def edited_files(was: BotRecord, now: BotRecord) -> list[str]:
    """A file that has appeared since is one that the bot wrote, or else its code has changed."""
    return [name for name, old in was.files_sha256.items() if now.files_sha256.get(name) != old]


def forget_own_output(was: EntrantRecord, now: EntrantRecord) -> list[str]:
    """Take out of `was` the data that changed during play, and return their names."""
    forgotten = []
    for old, new in zip(was.bots, now.bots, strict=True):
        for name in edited_files(old, new):
            if _is_guess(name, old):
                del old.files_sha256[name]
                forgotten.append(name)
    return forgotten


def _is_guess(name: str, bot: BotRecord) -> bool:
    return name not in bot.files and PurePath(name).suffix.lower() not in CODE_SUFFIXES


def _identity(bot: BotRecord) -> object:
    """The name alone: if a file or a package is only spelled differently, its hash will show it."""
    return bot.command or (bot.bot or "").rpartition(":")[2]
