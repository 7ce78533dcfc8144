"""Whether the league in a folder is the one being asked for."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.snapshots.bot_records import change_in
from avinas_cli.results.manifest import Manifest
from avinas_cli.results.seal import terms_hash

# What decides results. The isolation changes no move, and the stake no more than the name does.
_FIXED = (
    "schedule",
    "rules",
    "false_bids",
    "max_deals",
    "move_time",
    "match_stake",
    "same_deals",
    "allow_bundled",
)


def conflicts(old: Manifest, new: Manifest, now: Iterable[Entrant]) -> Iterator[str]:
    """Why `new` cannot carry on from `old`. More rounds and new entrants can."""
    yield from other_terms(old, new)
    if old.duel != new.duel:
        test = msgspec.to_builtins(old.duel) if old.duel else {}
        by = " --by deals" if test.pop("by_deals", False) else ""
        flags = "".join(f" --{key} {value:g}" for key, value in test.items()) + by
        yield f"it is a duel with{flags}" if test else "it is a league, not a duel"
    if old.seed is None and old.isolation == "sandbox" != new.isolation:
        yield "its secret seed has been kept by the sandbox, which must stay"
    if old.duel and old.entrants[0].name != new.entrants[0].name:
        yield f"its duel had {old.entrants[0].name!r} as the new bot"
    if new.rounds < old.rounds:
        yield f"it has {old.rounds} rounds, which is more than {new.rounds}"
    entrants = {entrant.name: entrant for entrant in now}
    for entrant in old.entrants:
        if entrant.name not in entrants and new.aliased and not old.aliased:
            yield "it was played under real names, and aliases cannot be added after play"
        elif entrant.name not in entrants:
            yield f"it has the entrant {entrant.name!r}, which is now missing"
        elif change := change_in(entrant, entrants[entrant.name]):
            yield change
    if old.terms_sha256 not in (None, terms_hash(as_committed(new, old))):
        yield "its rounds and entrants were fixed by --commit"
    if not set(old.scheduled().pairs) <= set(new.scheduled().pairs):
        yield f"its gauntlet was run by {', '.join(map(repr, old.names[: old.challengers]))}"


def as_committed(new: Manifest, old: Manifest) -> Manifest:
    """Returns the new manifest with the entrants' records that were committed to.

    The same bot may be recorded in another way today, which would change the hash.
    """
    earlier = {entrant.name: entrant for entrant in old.entrants}
    entrants = [earlier.get(entrant.name, entrant) for entrant in new.entrants]
    return replace(new, entrants=entrants, aliased=old.aliased)


def other_terms(old: Manifest, new: Manifest, *more: str) -> Iterator[str]:
    for key in (*_FIXED, *more):
        if (was := getattr(old, key)) != (now := getattr(new, key)):
            yield f"it was played with {key} {was}, not {now}"
    if old.terms.played_for != new.terms.played_for:
        yield f"it was played for {old.terms.played_for}, not {new.terms.played_for}"
