"""One seat, at a table of bots, as a Gymnasium environment."""

from collections.abc import Generator
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from avinas_cli.bot import Bot
from avinas_cli.entrants.settings import Settings
from avinas_cli.errors import as_input_errors
from avinas_cli.game.actions import OVER, IllegalMove, action_of
from avinas_cli.game.dealing import deal_cards
from avinas_cli.game.encoding.arrays import (
    ACTIONS,
    action_mask,
    allowed_action,
    observe,
    whole_number,
)
from avinas_cli.game.encoding.observation import OBSERVATION_SIZE
from avinas_cli.game.match import Reason, Scorekeeper
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SEAT_NUMBER, SEATS, read_seat
from avinas_cli.game.seeds import bot_seed
from avinas_cli.game.view import View
from avinas_cli.hosting.player import Player
from avinas_cli.hosting.specs import Fault, Guest
from avinas_cli.hosting.table import Table
from avinas_cli.play.arena import Arena
from avinas_cli.rl.episodes import Episodes
from avinas_cli.rl.rendering import RENDER_MODES, checked_mode, rendered

Observation = NDArray[np.float32]
Episode = Generator[View, int, None]  # is sent the learner's action, or -1 for an illegal one
_NOT_BEGUN = "no episode is under way; call reset()"


class SeatEnv(gymnasium.Env[Observation, np.int64]):
    """You play one seat, and bots, given as to `play_match`, play the others.

    With no `seat`, each episode draws one. `terms` are those of `Game`. An action that the mask
    does not allow forfeits the episode. Call `close` to end the processes of isolated bots.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        partner: str | type[Bot] | Bot = "heuristic",
        opponents: str | type[Bot] | Bot = "heuristic",
        *,
        seat: str | None = None,
        episode: str = "deal",
        reward: str = "result",
        sheet: Sheet | None = None,
        honest: bool = True,
        render_mode: str | None = None,
        **terms: Any,
    ) -> None:
        self._episodes = Episodes(episode, reward, sheet, terms)
        self._honest = honest
        self._seat = None if seat is None else SEAT_NUMBER[read_seat(seat)]
        self.render_mode = checked_mode(render_mode)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        self.observation_space = gymnasium.spaces.Box(0, 1, (OBSERVATION_SIZE,), np.float32)
        self._bots = partner, opponents
        self._begun: tuple[str, int] | None = None  # the episode's seed, and the learner's seat
        self._actions: list[int] = []  # the learner's, since then
        self._seat_the_bots()

    def _seat_the_bots(self) -> None:
        self._episode: Episode | None = None
        self._arena = Arena(Settings().limits())
        with as_input_errors():
            self._entrants = self._arena.admit(self._bots)

    def __getstate__(self) -> dict[str, Any]:
        """A bot's process cannot be copied, but a new one can be taken through the episode."""
        live = ("_episode", "_arena", "_entrants", "_keeper")
        state = {key: value for key, value in vars(self).items() if key not in live}
        return {**state, "_begun": self._begun if self._episode else None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._seat_the_bots()
        if self._begun:
            episode = self._begin(*self._begun)
            for action in state["_actions"]:
                self._actions.append(action)
                self.view = episode.send(action)
            if self.view.to_dict() != state["view"].to_dict():
                raise RuntimeError("this SeatEnv cannot be copied: a bot did not repeat its moves")

    def _begin(self, seed: str, seat: int) -> Episode:
        self._begun, self._actions = (seed, seat), []
        self._keeper = Scorekeeper(self._episodes.terms)
        self._keeper.sheet = self._episodes.sheet
        self._episode = self._play(seed, seat)
        self.view = next(self._episode)
        return self._episode

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begin an episode in which the seat has something to decide."""
        super().reset(seed=seed)
        self._episodes.reseed(seed)
        self._episodes.start_from(options)
        while True:
            self._end_episode()
            seat = int(self.np_random.integers(4)) if self._seat is None else self._seat
            self._begin(self._episodes.next_seed(), seat)
            if not self._keeper.ending:
                return observe(self.view), {"action_mask": action_mask(self.view, self._honest)}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """The info has the next `action_mask`."""
        if not self._episode or self._keeper.ending:
            raise ResetNeeded(_NOT_BEGUN)
        action = whole_number(action)
        try:
            number = action_of(self.view.phase, allowed_action(action, self.action_masks()))
        except ValueError:
            number = -1
        self._actions.append(number)
        self.view, keeper, reward = self._episode.send(number), self._keeper, 0.0
        if keeper.ending:
            reward = self._episodes.reward(keeper.ending, keeper.sheet, keeper.deals)
            reward *= -1 if SEAT_NUMBER[self.view.seat] & 1 else 1
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": action_mask(self.view, self._honest)}
        return observe(self.view), reward, keeper.ending is not None, False, info

    def action_masks(self) -> NDArray[np.int8]:
        """The mask, under the name by which sb3-contrib asks for it."""
        if not self._episode:
            raise ResetNeeded(_NOT_BEGUN)
        return action_mask(self.view, self._honest)

    def render(self) -> Any:
        """What the seat knows, as text."""
        return rendered([self.view], self.render_mode)

    def close(self) -> None:
        """End the bots' processes."""
        self._end_episode()
        self._arena.close()

    def _end_episode(self) -> None:
        if self._episode:
            self._episode.close()
        self._episode = None

    def _play(self, seed: str, learner: int) -> Episode:
        guests: list[Guest | Player] = [Player()] * 4
        for at in {0, 1, 2, 3} - {learner}:
            entrant = self._entrants[(at ^ learner) & 1]
            guests[at] = Guest(entrant.name, entrant.at(at), SEATS[at], bot_seed(seed, SEATS[at]))
        table, failure = Table(self._arena.host, guests), None
        try:
            table.fill(self._episodes.terms)
            table.begin()
            last = yield from self._play_deals(seed, learner, table.players)
        except (Fault, IllegalMove) as error:
            self._episode, failure = None, error
        finally:
            table.clear([0] * 4, [0.0] * 4, -1)
        if failure:
            printed = "".join(
                f"\n{guest.entrant} ({guest.seat}) printed:\n{text}"
                for guest, text in zip(guests, table.printed, strict=True)
                if text and isinstance(guest, Guest)
            )
            what = f"a bot failed in the episode with seed {seed!r}: {failure}{printed}"
            raise RuntimeError(what) from failure
        yield last

    def _play_deals(
        self, seed: str, learner: int, players: list[Player]
    ) -> Generator[View, int, View]:
        keeper = self._keeper
        while True:
            deal = keeper.next_deal(deal_cards(seed, keeper.deals + 1))
            while deal.phase is not OVER:
                action = deal.forced_action()
                if action < 0 and deal.turn != learner:
                    action = players[deal.turn].decide(deal)
                elif action < 0 and (action := (yield deal.view())) < 0:
                    keeper.forfeit(deal, learner, Reason.ILLEGAL_MOVE, None)
                    return deal.view()
                deal.act(action)
            keeper.settle(deal)
            for seat, player in enumerate(players):
                if player.wants_deal_over():
                    player.deal_over(deal.view_for(seat, keeper.sheet))
            if keeper.ending:
                return deal.view_for(learner, keeper.sheet)
