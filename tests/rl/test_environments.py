import copy
import pickle
import random
import subprocess
import sys
import warnings
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import PROGRAM, write_bot

from avinas_cli import (
    ACTIONS,
    Card,
    Game,
    InputError,
    Sampler,
    Seat,
    Sheet,
    action_mask,
    action_number,
    match_equity,
    observe,
)
from avinas_cli.rl import BatchEnv, SeatEnv, env

DIGEST = """
import hashlib, random
from avinas_cli import Game, action_mask, observe
digest, rng = hashlib.sha256(), random.Random(0)
for rules in ("belarusian", "pagat"):
    game = Game("1", rules=rules, max_deals=12)
    while not game.is_over:
        digest.update(observe(game.view()).tobytes() + action_mask(game.view()).tobytes())
        actions = game.legal_actions(honest=True)
        game.apply(actions[int(rng.random() ** 3 * len(actions))])
print(digest.hexdigest()[:16])
"""


def positions(count):
    rng = random.Random(0)
    for seed in range(count):
        game = Game(seed, rules=("belarusian", "pagat")[seed % 2], false_bids="record", max_deals=5)
        while not game.is_over:
            yield game
            actions = game.legal_actions(honest=rng.random() < 0.8)
            game.apply(actions[int(rng.random() ** 2 * len(actions))])


def any_of(mask, rng):
    return rng.choice(np.flatnonzero(mask))


def test_masks_are_the_legal_actions_and_the_observation_is_as_documented():
    for game in positions(30):
        view = game.view()
        for honest in (False, True):
            legal = sorted(action_number(view, action) for action in game.legal_actions(honest))
            assert np.flatnonzero(action_mask(view, honest)).tolist() == legal
            assert [ACTIONS[number] for number in legal] == game.legal_actions(honest)
        assert not action_mask(game.view(view.seat.left)).any()
        seen = observe(view)
        rows, seats = (
            seen[:512].reshape(32, 16),
            [Seat("NESWNES"["NESW".index(view.seat) + k]) for k in range(4)],
        )
        columns = [tuple(Card(at) for at in np.flatnonzero(column)) for column in rows.T]
        assert columns[:5] == [view.hand, view.legal_cards, *map(view.could_hold, seats[1:])]
        assert set(columns[9]) == set(view.table) - {None}
        assert columns[13] == tuple(filter(view.would_win, view.legal_cards))
        assert set(columns[15]) == {card for cards in view.shown.values() for card in cards}
        for number, trick in enumerate(view.tricks, 1):
            lead = rows[trick.cards[0].index]
            assert lead[5 + seats.index(trick.leader)] == lead[10] == 1 and lead[11] == number / 8
            assert lead[12] == (trick.winner.side is trick.leader.side)
        for seat, bid in view.bids.items():
            assert seen[536 + 9 * seats.index(seat) + (bid or 0)] == 1
        us, them = view.side, view.side.other
        assert (seen[575:578] * (4, 128, 128)).tolist() == [
            view.sevens,
            view.points(us),
            view.points(them),
        ]
        assert (seen[582:586] * (16, 16, 64, 64)).tolist() == [
            *(min(view.sheet.pips(side), 16) for side in (us, them)),
            *(min(view.sheet.rams(side), 64) for side in (us, them)),
        ]
        assert 0 <= seen.min() <= seen.max() <= 1


def test_no_hidden_card_reaches_an_observation():
    rng = random.Random(0)
    for game in positions(4):
        for view in map(game.view, "NESW"):
            assert np.array_equal(observe(Sampler(view).game(rng).view(view.seat)), observe(view))


@pytest.mark.parametrize("pure", ["", "1"])
def test_version_0_of_the_observation_never_changes(pure, monkeypatch):
    monkeypatch.setenv("AVINAS_PURE", pure)
    assert (
        subprocess.check_output([sys.executable, "-c", DIGEST], text=True) == "e829683b4f976381\n"
    )


BATCH_DIGEST = """
import hashlib
import numpy as np
from avinas_cli.rl import BatchEnv

tables, draws, digest = BatchEnv(8, honest=False), np.random.default_rng(0), hashlib.sha256()
batch = tables.reset(1)
for _ in range(100):
    batch = tables.step((batch.masks * draws.random(batch.masks.shape)).argmax(1))
    digest.update(b"".join(array.tobytes() for array in batch))
print(digest.hexdigest())
"""


def test_a_batch_is_the_same_in_both_builds(monkeypatch):
    compiled = subprocess.check_output([sys.executable, "-c", BATCH_DIGEST])
    monkeypatch.setenv("AVINAS_PURE", "1")
    assert subprocess.check_output([sys.executable, "-c", BATCH_DIGEST]) == compiled


@pytest.mark.parametrize("episode", ["deal", "match"])
def test_the_libraries_own_checks(episode):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that an observation with a mask is not a plain array
        from pettingzoo.test import api_test, render_test, seed_test

        api_test(pettingzoo.make("aec", "avinas/avinas-v0", episode=episode), 300)
        seed_test(lambda: env(episode=episode, honest=False), 100)
        render_test(env)
    with gymnasium.make("avinas/Seat-v0", episode=episode, opponents="random") as seat:
        check_env(seat.unwrapped)


@pytest.mark.parametrize(
    "terms",
    [{}, {"episode": "match"}, {"episode": "match", "played_for": "rams", "match_stake": 2}],
)
def test_a_batch_plays_the_same_episodes_as_the_single_environment(terms):
    tables, single, rng = BatchEnv(1, **terms), env(**terms), random.Random(0)
    batch = tables.reset(seed=5)
    for seed in (5, None, None, None):
        single.reset(seed)
        while not single.game.is_over:
            seen = single.last()[0]
            assert np.array_equal(batch.observations[0], seen["observation"])
            assert f"player_{batch.seats[0]}" == single.agent_selection
            assert tables.holders()[0, tables.view(0).hand[0].index] == batch.seats[0]
            batch = tables.step([action := any_of(batch.masks[0], rng)])
            single.step(action)
        assert batch.done[0] and batch.rewards[0].tolist() == list(single.rewards.values())
        result = single.game.record()["result"]
        loser, sign = ("EW", 1) if result["winner"] == "NS" else ("NS", -1)
        owed = result["rams"][loser] * (result["reason"] != "cats") + 2
        size = (
            owed
            if "played_for" in terms
            else 1
            if terms
            else result["rams"][loser] + result["pips"][loser]
        )
        assert batch.rewards[0, 0] == sign * size


@pytest.mark.parametrize("make", [env, SeatEnv, partial(BatchEnv, 1)])
def test_a_mistyped_argument_is_named(make):
    with pytest.raises(TypeError, match=r"no argument 'rule'.* rules, "):
        make(rule="pagat")


def test_an_action_outside_the_mask_changes_nothing():
    tables = BatchEnv(3, restart=False)
    batch, rng = tables.reset(seed=1), random.Random(0)
    actions = [any_of(mask, rng) for mask in batch.masks]
    for wrong in (-1, 144, int(batch.masks[2].argmin())):
        with pytest.raises(ValueError, match=f"table 2: action {wrong} is not allowed"):
            tables.step([*actions[:2], wrong])
    assert np.array_equal(observe(tables.view(0)), batch.observations[0])
    for _ in range(50):
        batch = tables.step(batch.masks.argmax(axis=1))
    assert batch.done.all() and not batch.masks.any() and not batch.rewards.any()


def test_a_seat_meets_any_kind_of_bot_and_is_paid_for_its_own_side():
    Path("p.py").write_text(f"PLACE = 0\n{PROGRAM}")
    rng, opponents = random.Random(0), f"cmd:'{sys.executable}' p.py"
    with SeatEnv(write_bot("Friend"), opponents) as seat:
        for seed in range(6):
            (_, info), is_over = seat.reset(seed=seed), False
            while not is_over:
                _, reward, is_over, _, info = seat.step(any_of(info["action_mask"], rng))
            sheet, us = seat.view.sheet, seat.view.side
            assert reward == sheet.pips(us.other) + sheet.rams(us.other) - sheet.pips(
                us
            ) - sheet.rams(us)
        seat.reset()
        with pytest.raises(ValueError, match="whole number"):
            seat.step(float(seat.action_masks().argmax()))
        assert seat.step(int(seat.action_masks().argmin()))[1:3] == (-32, True)
    with pytest.raises(InputError, match="heuristic"):
        SeatEnv("huristic")
    with (
        SeatEnv(write_bot("Broken", "1 / 0"), episode="match") as seat,
        pytest.raises(RuntimeError, match="ZeroDivision"),
    ):
        for _ in range(100):
            seat.reset()


def test_an_environment_asks_to_be_reset():
    from gymnasium.error import ResetNeeded

    with SeatEnv(write_bot("Broken", "assert not view.tricks"), episode="match") as seat:
        for too_early in (lambda: env().step(0), seat.action_masks):
            with pytest.raises(ResetNeeded):
                too_early()
        seat.reset(seed=1)
        with pytest.raises(RuntimeError, match=r"(?s)Broken \([NESW]\) printed.*assert not"):
            while True:
                seat.step(seat.action_masks().argmax())
        with pytest.raises(ResetNeeded):
            seat.step(0)


def finished(table):
    """The observations and rewards of a `SeatEnv` that always takes its first action."""
    steps, is_over = [], False
    while not is_over:
        seen, reward, is_over, _, _ = table.step(int(table.action_masks().argmax()))
        steps.append((seen.tobytes(), reward))
    return steps


def test_a_copy_of_a_seat_plays_as_the_original():
    table = SeatEnv("random", "random", episode="match", max_deals=3)
    table.reset(seed=1)
    table.step(int(table.action_masks().argmax()))
    twins = copy.deepcopy(table), pickle.loads(pickle.dumps(table))
    assert finished(table) == finished(twins[0]) == finished(twins[1])


def test_an_episode_starts_from_a_sheet_and_is_rewarded_by_equity():
    sheet = Sheet().with_pips("NS", 11).with_pips("EW", 2).with_rams("EW", 4)
    table = env(reward="equity")
    for seed in range(10):
        table.reset(seed=seed, options={"sheet": sheet})
        assert table.game.view().sheet == sheet and table.state() in table.state_space
        while not table.game.is_over:
            table.step(int(table.last()[0]["action_mask"].argmax()))
        before, after = (match_equity(one, "NS").chance for one in (sheet, table.game.sheet))
        assert table.rewards["player_0"] == pytest.approx(2 * (after - before))
    assert BatchEnv(2, sheet=sheet).view(1).sheet == sheet
