import numba

from avinas_cli import Bot


@numba.njit(cache=True)
def middle(count):
    return count // 2


class Jitted(Bot):
    def play(self, view):
        return view.legal_cards[middle(len(view.legal_cards))]
