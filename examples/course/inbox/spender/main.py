import utils

from avinas_cli import Bot


class Thrower(Bot):
    def play(self, view):
        return utils.pick(view)
