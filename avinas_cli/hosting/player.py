"""What the referee sees of a seat, and the inline kind of it."""

from avinas_cli.bot import Bot
from avinas_cli.game.actions import BID, KNOCK, PLAY, TRUMP, action_of
from avinas_cli.game.cards import Card
from avinas_cli.game.deal import Deal
from avinas_cli.hosting.loading import crash

METHODS = {KNOCK: "knock", BID: "bid", TRUMP: "choose_trump", PLAY: "play"}


class Player:
    def decide(self, deal: Deal) -> int:
        """The action chosen by the seat whose turn it is. Raises Fault or IllegalMove."""
        raise NotImplementedError

    def leave(self) -> str:
        """End this seat's match, and return what the bot printed."""
        return ""


class InlinePlayer(Player):
    def __init__(self, bot: Bot) -> None:
        self.play = bot.play
        self.methods = {phase: getattr(bot, name) for phase, name in METHODS.items()}

    def decide(self, deal: Deal) -> int:
        view = deal.view()
        try:
            if deal.phase is PLAY:
                answer = self.play(view)
                if type(answer) is Card:
                    return answer.index
            else:
                answer = self.methods[deal.phase](view)
        except BaseException as error:
            raise crash(error) from None
        return action_of(deal.phase, answer)
