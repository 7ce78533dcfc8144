"""Whether the league in a folder is the one being asked for."""

from collections.abc import Iterator

import msgspec

from avinas_cli.logs.manifest import BotRecord, EntrantRecord, Manifest

# What decides results. The isolation changes no move, and the stake no more than the name does.
_FIXED = ("schedule", "rules", "false_bids", "max_deals", "move_time")


def conflicts(old: Manifest, new: Manifest) -> Iterator[str]:
    """Why `new` cannot carry on from `old`. More rounds and new entrants can."""
    for key in _FIXED:
        if (was := getattr(old, key)) != (now := getattr(new, key)):
            yield f"it was played with {key} {was}, not {now}"
    if old.duel != new.duel:
        test = msgspec.structs.asdict(old.duel) if old.duel else {}
        flags = "".join(f" --{key} {value:g}" for key, value in test.items())
        yield f"it is a duel with{flags}" if test else "it is a league, not a duel"
    if old.seed is None and old.isolation == "sandbox" != new.isolation:
        yield "its secret seed has been kept by --isolation sandbox, which must stay"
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
    if not set(old.scheduled().pairs) <= set(new.scheduled().pairs):
        yield f"its gauntlet was run by {old.entrants[0].name!r}"


def changes(old: EntrantRecord, new: EntrantRecord) -> Iterator[str]:
    for was, now in ((old.bots[0], new.bots[0]), (old.bots[-1], new.bots[-1])):
        if change := _change(was, now):
            yield f"{old.name!r} {change}"
            return


def _change(was: BotRecord, now: BotRecord) -> str | None:
    if _identity(was) != _identity(now):
        return f"was the bot {was}, and is now {now}"
    if was.options != now.options:
        return f"had the options {was.options}, and now has {now.options}"
    if was.version != now.version:
        return f"has changed from version {was.version} to {now.version}"
    if was.source_sha256 != now.source_sha256:
        return "has had its source edited since it played"
    return None


def _identity(bot: BotRecord) -> object:
    """The name alone: if a file or a package is only spelled differently, its hash will show it."""
    return bot.command or (bot.bot or "").rpartition(":")[2]
