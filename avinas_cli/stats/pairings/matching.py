"""Pairs off as many entrants as can be, by changing a pairing as little as each step needs.

The method is Edmonds's: grow a tree of alternating paths from an entrant that has no opponent, and
shrink each odd cycle (a blossom) in it to a point. The audit works out every pairing again, so the
result must never vary, as a library's could from one version to the next.
"""

from collections.abc import Callable, Sequence

MayMeet = Callable[[str, str], bool]


def complete(names: Sequence[str], opponent: dict[str, str], may_meet: MayMeet) -> None:
    """`opponent` has each pair both ways round, and is changed in place."""
    for name in names:
        if name not in opponent:
            _Search(names, opponent, may_meet, name).run()


class _Search:
    def __init__(
        self, names: Sequence[str], opponent: dict[str, str], may_meet: MayMeet, root: str
    ) -> None:
        self.names = names
        self.opponent = opponent
        self.may_meet = may_meet
        self.base = {name: name for name in names}  # of the blossom that each is in
        self.parent: dict[str, str] = {}
        self.outer = [root]  # those at an even distance from the root, in the order reached

    def run(self) -> None:
        for name in self.outer:
            for other in self._rivals_of(name):
                if self.base[name] == self.base[other] or self.opponent.get(name) == other:
                    continue
                if other in self.outer:
                    self._shrink(name, other)
                elif other not in self.parent:
                    self.parent[other] = name
                    if other not in self.opponent:
                        self._flip_path_from(other)
                        return
                    self.outer.append(self.opponent[other])

    def _rivals_of(self, name: str) -> list[str]:
        """The nearest in the table come first."""
        place = self.names.index(name)
        order = sorted(range(len(self.names)), key=lambda at: abs(at - place))
        return [self.names[at] for at in order[1:] if self.may_meet(name, self.names[at])]

    def _bases_above(self, name: str) -> list[str]:
        bases = [self.base[name]]
        while bases[-1] in self.opponent:
            bases.append(self.base[self.parent[self.opponent[bases[-1]]]])
        return bases

    def _shrink(self, first: str, second: str) -> None:
        above_second = self._bases_above(second)
        stem = next(base for base in self._bases_above(first) if base in above_second)
        blossom = set()
        for name, across in ((first, second), (second, first)):
            while self.base[name] != stem:
                partner = self.opponent[name]
                blossom |= {self.base[name], self.base[partner]}
                self.parent[name] = across
                name, across = self.parent[partner], partner
        for name in self.names:
            if self.base[name] in blossom:
                self.base[name] = stem
                if name not in self.outer:
                    self.outer.append(name)

    def _flip_path_from(self, end: str) -> None:
        name: str | None = end
        while name is not None:
            other = self.parent[name]
            following = self.opponent.get(other)
            self.opponent[name] = other
            self.opponent[other] = name
            name = following
