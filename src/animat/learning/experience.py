"""From a rollout to what PPO learns from: sequences of steps with their advantages."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from animat.brains import Network
from animat.learning.settings import Learner


class Steps(NamedTuple):
    """A stretch of some animats' lives. Arrays end in `[steps, batch]`."""

    inputs: Array  # rows first, and with one more moment than there are steps
    alive: Array  # likewise one longer
    action: Array
    log_probability: Array
    reward: Array
    died: Array


class Experience(NamedTuple):
    """Arrays end in `[steps of a sequence, sequences]`."""

    inputs: Array
    alive: Array
    action: Array
    log_probability: Array
    advantage: Array
    target: Array


def advantages(steps: Steps, values: Array, discount: float, decay: float, horizon: int) -> Array:
    """Generalised advantage estimates, from the value of each of the moments.

    The moment after a life's last step still shows that life. Its value counts after a time limit
    and not after a death, and its own advantage is 0, which cuts one life off from the next.
    """
    errors = steps.reward + discount * jnp.where(steps.died, 0, values[1:]) - values[:-1]
    within_horizon = jnp.arange(1, len(values)) % horizon > 0

    def look_back(later: Array, now: tuple[Array, Array, Array]) -> tuple[Array, Array]:
        error, alive, continues = now
        advantage = jnp.where(alive, error + continues * discount * decay * later, 0)
        return advantage, advantage

    inputs = (errors, steps.alive[:-1], within_horizon)
    return jax.lax.scan(look_back, jnp.zeros_like(values[0]), inputs, reverse=True)[1]


def sequence_length(learner: Learner, network: Network) -> int:
    return learner.sequence if network.memory_size else 1


def digest(
    learner: Learner, networks: list[Network], memories: list[Array], steps: Steps
) -> tuple[Experience, list[Array], list[Array]]:
    """The experience, and each network's memory at the start of each sequence and at the end."""
    recalled = []
    for network, memory in zip(networks, memories, strict=True):
        later, outputs = network.unroll(memory, steps.inputs, steps.alive)
        recalled.append(jnp.concatenate([memory[:, None], later[:, :-1]], axis=1))
    values = outputs[-1]

    scaled = steps._replace(reward=steps.reward * learner.reward_scale)
    advantage = advantages(scaled, values, learner.discount, learner.gae_lambda, learner.horizon)
    alive = steps.alive[:-1]
    centred = jnp.where(alive, advantage - average(advantage, alive), 0)
    standardised = centred / (jnp.sqrt(average(centred**2, alive)) + 1e-8)
    experience = Experience(
        steps.inputs[:, :-1],
        alive,
        steps.action,
        steps.log_probability,
        standardised,
        advantage + values[:-1],
    )
    length = sequence_length(learner, networks[0])
    return (
        jax.tree.map(lambda array: as_sequences(array, length), experience),
        [as_sequences(memory[:, :-1], length)[:, 0] for memory in recalled],
        [memory[:, -1] for memory in recalled],
    )


def as_sequences(values: Array, length: int) -> Array:
    """Cut `[..., steps, batch]` into `[..., length, sequences]`."""
    *leading, steps, batch = values.shape
    pieces = values.reshape(*leading, steps // length, length, batch).swapaxes(-3, -2)
    return pieces.reshape(*leading, length, steps // length * batch)


def average(values: Array, counted: Array) -> Array:
    return jnp.where(counted, values, 0).sum() / jnp.maximum(counted.sum(), 1)
