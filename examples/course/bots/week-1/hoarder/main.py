import utils

from avinas_cli import Bot


class Keeper(Bot):
    def play(self, view):
        return utils.pick(view)
