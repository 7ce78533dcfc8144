"""What the referee sees of a seat, and the inline kind of it."""

from avinas_cli.bot import Bot, GivenRandom
from avinas_cli.game.actions import ANSWERS, METHODS, PLAY, IllegalMove, action_of
from avinas_cli.game.cards import Card
from avinas_cli.game.deal import Deal
from avinas_cli.game.view import View
from avinas_cli.hosting.inline import Workspace
from avinas_cli.hosting.loading import crash, hears_deal_over
from avinas_cli.hosting.specs import Fault


class Player:
    def wants_deal_over(self) -> bool:
        return False

    def deal_over(self, view: View) -> None:
        """Tells the player how a deal ended. Raises Fault."""

    def asked_again_at(self) -> float:
        """Returns when a second chance last began. What went before is not counted as thinking."""
        return 0.0

    def decide(self, deal: Deal) -> int:
        """The action chosen by the seat whose turn it is. Raises Fault or IllegalMove."""
        raise NotImplementedError


class FailedPlayer(Player):
    """Stands in for a bot that failed between decisions, and forfeits at its next one."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault

    def decide(self, deal: Deal) -> int:
        raise self.fault


class InlinePlayer(Player):
    def __init__(self, bot: Bot, workspace: Workspace | None) -> None:
        self.play = bot.play
        self.methods = {phase: getattr(bot, name) for phase, name in METHODS.items()}
        self.bot = bot
        self.workspace = workspace  # a bundled bot needs none

    def wants_deal_over(self) -> bool:
        return hears_deal_over(self.bot)

    def deal_over(self, view: View) -> None:
        if self.workspace is not None:
            self.workspace.enter()
        try:
            self.bot.deal_over(view)
        except BaseException as error:
            raise crash(error) from None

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
                if answer is ANSWERS[deal.phase][0]:  # a pass, or no knock
                    return 0
            try:  # even comparing an answer can run the bot's code
                return action_of(deal.phase, answer)
            except IllegalMove as error:
                illegal = error
        except BaseException as error:
            raise crash(error) from None
        raise illegal


class InstancePlayer(InlinePlayer):
    """Plays an instance that a caller has built. It may hold several seats, each with its `rng`."""

    def __init__(self, bot: Bot, workspace: Workspace | None, seed: str) -> None:
        super().__init__(bot, workspace)
        self.rng = GivenRandom(int(seed, 16))

    def _lend_rng(self) -> None:
        if isinstance(self.bot.rng, GivenRandom):
            self.bot.rng = self.rng

    def decide(self, deal: Deal) -> int:
        self._lend_rng()
        return InlinePlayer.decide(self, deal)

    def deal_over(self, view: View) -> None:
        self._lend_rng()
        super().deal_over(view)
