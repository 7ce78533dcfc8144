"""What the referee sees of a seat, and the inline kind of it."""

from avinas_cli.bot import Bot
from avinas_cli.game.actions import METHODS, PLAY, IllegalMove, action_of
from avinas_cli.game.cards import Card
from avinas_cli.game.deal import Deal
from avinas_cli.hosting.inline import Workspace
from avinas_cli.hosting.loading import crash


class Player:
    def decide(self, deal: Deal) -> int:
        """The action chosen by the seat whose turn it is. Raises Fault or IllegalMove."""
        raise NotImplementedError


class InlinePlayer(Player):
    def __init__(self, bot: Bot, workspace: Workspace | None) -> None:
        self.play = bot.play
        self.methods = {phase: getattr(bot, name) for phase, name in METHODS.items()}
        self.workspace = workspace  # a bundled bot needs none

    def decide(self, deal: Deal) -> int:
        view = deal.view()
        if self.workspace is not None:
            self.workspace.enter()
        try:
            if deal.phase is PLAY:
                answer = self.play(view)
                if type(answer) is Card:
                    return answer.index
            else:
                answer = self.methods[deal.phase](view)
            try:  # even comparing an answer can run the bot's code
                return action_of(deal.phase, answer)
            except IllegalMove as error:
                illegal = error
        except BaseException as error:
            raise crash(error) from None
        raise illegal
