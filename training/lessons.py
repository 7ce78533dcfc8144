"""What the network should learn from a batch of deals.

The network has three kinds of output: a policy, who holds each card, and whether the declarers take
every trick. The policy learns by actor-critic. The critic sees all four hands, which takes much
of the luck out of each lesson, and it is thrown away after training.
"""

from typing import NamedTuple

import numpy as np
from layers import Arrays, backward, forward, softmax
from self_play import Deals

from avinas_bots.features import CHOICES

OUTPUTS = CHOICES + 96 + 1
SECRETS = 96 + 2  # what the critic is told besides
_LAMBDA = 0.7
_BELIEF_WEIGHT, _SWEEP_WEIGHT, _VALUE_WEIGHT = 0.02, 0.2, 0.3


class Gradients(NamedTuple):
    network: Arrays
    critic: Arrays


def lessons(
    deals: Deals, network: Arrays, critic: Arrays, entropy: float, shaping: float
) -> Gradients:
    """`shaping` rewards a sevens game's card points too, which speeds the first lessons."""
    *columns, by_turn = zip(*deals.turns, strict=True)
    tables, seats, order, allowed, is_chosen, is_own = map(np.concatenate, columns)
    values = [np.concatenate(layer) for layer in zip(*by_turn, strict=True)]
    count, outputs, hidden = len(tables), values[-1], values[-2]

    cards = values[0][:, :512].reshape(count, 32, 16)
    may_hold = np.ascontiguousarray(cards[:, :, 2:5].transpose(0, 2, 1)) > 0
    holders = (deals.env.holders()[tables[:, None], order] - seats[:, None]) & 3
    holds = may_hold & (holders[:, None, :] == np.arange(1, 4, dtype=np.int8)[:, None])
    strangers = deals.strangers[tables, None] == (seats[:, None] + (0, 1)) % 2
    judged = forward(critic, np.hstack((hidden, holds.reshape(count, 96), strangers)))

    sign = 1 - 2 * (seats % 2)
    rewards = deals.gains + shaping * deals.margins * (deals.sevens > 0)
    advantages = sign * _advantages(deals, sign * judged[-1][:, 0], rewards)
    critic_gradient, slope = backward(critic, judged, -advantages[:, None])
    from_critic = slope @ (_VALUE_WEIGHT * critic[0][: hidden.shape[1]].T)

    slopes = np.empty_like(outputs)
    policy = softmax(np.where(allowed, outputs[:, :CHOICES], np.float32(-1e9))) * allowed
    logs = np.log(policy + 1e-12)
    disorder = policy * (logs - (policy * logs).sum(axis=1, keepdims=True))
    # A teacher's choice counts as a good one.
    merit = np.where(is_own, advantages, np.float32(deals.is_taught)) * is_chosen.any(axis=1)
    slopes[:, :CHOICES] = (
        merit[:, None] * (policy - is_chosen) + entropy * disorder * is_own[:, None]
    )
    logits = np.where(may_hold, outputs[:, CHOICES:-1].reshape(count, 3, 32), np.float32(-1e9))
    beliefs = softmax(logits, axis=1) * may_hold
    slopes[:, CHOICES:-1] = _BELIEF_WEIGHT * (beliefs - holds).reshape(count, 96)
    sweep = 1 / (1 + np.exp(-np.clip(outputs[:, -1], -20, 20)))
    slopes[:, -1] = _SWEEP_WEIGHT * (sweep - deals.swept[tables]) * (deals.sevens[tables] > 0)
    return Gradients(backward(network, values, slopes, from_critic)[0], critic_gradient)


def _advantages(deals: Deals, values: np.ndarray, rewards: np.ndarray) -> np.ndarray:
    """NS's, by generalised advantage estimation, from the last turn back."""
    ahead, advantages, stop = rewards.astype(np.float32), np.empty_like(values), len(values)
    for turn in reversed(deals.turns):
        rows = slice(stop - len(turn.tables), stop)
        advantages[rows] = ahead[turn.tables] - values[rows]
        ahead[turn.tables] = values[rows] + _LAMBDA * advantages[rows]
        stop = rows.start
    return advantages
