"""Solves a deal only as far as the rungs of points at which its worth changes."""

from avinas_cli import Card, Position


def climb(world: Position, card: Card | None, rungs: tuple[int, ...], rung: int) -> int:
    """The highest rung that the declarers reach after `card`, starting from a guess."""
    if not world.can_reach(rungs[rung], after=card):
        while not world.can_reach(rungs[rung - 1], after=card):
            rung -= 1
        return rung - 1
    while rung + 1 < len(rungs) and world.can_reach(rungs[rung + 1], after=card):
        rung += 1
    return rung
