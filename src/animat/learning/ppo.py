"""Proximal policy optimisation (Eq. 2.2 to 2.4)."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array
from numpy.typing import NDArray

from animat.brains import Network
from animat.learning.experience import Experience, average
from animat.learning.settings import Rates
from animat.simulation.rollout import pick

# On one flat vector, Adam is a few operations and not a few for each array.
ADAM = optax.flatten(optax.scale_by_adam(eps=1e-5))


class Role(NamedTuple):
    """What a network's outputs are for."""

    choices: int  # how many are logits
    judges: bool  # whether the last is the value


class Optimised(NamedTuple):
    """A network with the state of its optimiser."""

    network: Network
    moments: Any

    @classmethod
    def fresh(cls, network: Network) -> "Optimised":
        return cls(network, ADAM.init(network))


def roles(networks: int, choices: int) -> list[Role]:
    """The role of each of a brain's networks."""
    return [Role(choices * (index == 0), index == networks - 1) for index in range(networks)]


def loss(network: Network, memory: Array, batch: Experience, rates: Rates, role: Role) -> Array:
    """The clipped surrogate, the entropy bonus and the value error, as far as the role has them."""
    _, outputs = network.unroll(memory, batch.inputs, batch.alive)
    losses = jnp.zeros_like(batch.target)
    if role.choices:
        log_probabilities = jax.nn.log_softmax(outputs[: role.choices], axis=0)
        ratio = jnp.exp(pick(log_probabilities, batch.action) - batch.log_probability)
        clipped = jnp.clip(ratio, 1 - rates.clip, 1 + rates.clip)
        surrogate = jnp.minimum(ratio * batch.advantage, clipped * batch.advantage)
        entropy = -(jnp.exp(log_probabilities) * log_probabilities).sum(axis=0)
        losses -= surrogate + rates.entropy * entropy
    if role.judges:
        losses += rates.value_weight * (outputs[-1] - batch.target) ** 2
    return average(losses, batch.alive)


def improve(
    optimised: Optimised,
    memory: Array,
    experience: Experience,
    minibatches: Array | NDArray[np.int32],
    rates: Rates,
    *,
    role: Role,
) -> Optimised:
    """One gradient step for each row of `minibatches`, which lists sequences.

    `memory` is the network's at the start of each sequence.
    """

    def descend(optimised: Optimised, sequences: Array) -> tuple[Optimised, None]:
        start, batch = jax.tree.map(
            lambda values: jnp.asarray(values).at[..., sequences].get(mode="promise_in_bounds"),
            (memory, experience),
        )
        gradient = jax.grad(loss)(optimised.network, start, batch, rates, role)
        shrink = rates.max_gradient / jnp.maximum(optax.tree.norm(gradient), rates.max_gradient)
        direction, moments = ADAM.update(optax.tree.scale(shrink, gradient), optimised.moments)
        network = optax.tree.add_scale(optimised.network, -rates.learning_rate, direction)
        return Optimised(network, moments), None

    return jax.lax.scan(descend, optimised, jnp.asarray(minibatches))[0]
