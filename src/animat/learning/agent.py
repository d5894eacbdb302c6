"""A brain with its algorithm: how it acts, and how it learns from a stretch of some lives."""

from typing import Any, NamedTuple

from animat.brains import Network, Percepts
from animat.brains.features import Features
from animat.lazy import Array, ArrayLike, jax, jnp
from animat.learning.algorithm import (
    Algorithm,
    Batch,
    Estimates,
    Experience,
    Hyperparameters,
    Optimised,
    Role,
    Transitions,
    average,
)
from animat.learning.settings import Learner
from animat.pytrees import Module, static
from animat.simulation import Track
from animat.world import Layout


class Learned(Module):
    """The policy of an actor that all the animats of a species share."""

    actor: Network
    algorithm: Algorithm
    features: Features = static()
    naive: Any = None  # `[worlds]` in which it acts at random

    @classmethod
    def of(cls, layout: Layout, learner: Learner, networks: list[Network]) -> "Learned":
        return cls(networks[0], learner.algorithm, Features.of(layout, learner.brain))

    def blank_memory(self, animats: int, worlds: int) -> Array:
        return jnp.zeros((self.actor.memory_size + self.features.trace_size, animats, worlds))

    def decide(self, percepts: Percepts, memory: Array) -> tuple[Array, Array]:
        layout, shape = percepts.layout, memory.shape[1:]
        recurrent, trace = jnp.split(merge_animats(memory), [self.actor.memory_size])
        last_action = jnp.broadcast_to(percepts.last_action, shape).ravel()
        inputs = merge_animats(layout.encode(percepts.observation))
        trace, features = self.features.step(trace, inputs, last_action)
        recurrent, outputs = self.actor.step(recurrent, features)
        preferences = roles(layout, self.algorithm, 1)[0].read(outputs).preferences
        progress = percepts.conditions.progress
        logits = self.algorithm.policy(preferences, progress).reshape(-1, *shape)
        if self.naive is not None:
            logits = jnp.where(self.naive, 0, logits)
        return logits, jnp.concatenate([recurrent, trace]).reshape(memory.shape)


class Agent(NamedTuple):
    """A brain that is learning, and what it remembers of a batch of lives: `[size, batch]`."""

    optimised: list[Optimised]
    memories: list[Array]  # each network's
    trace: Array

    @classmethod
    def fresh(
        cls, layout: Layout, learner: Learner, networks: list[Network], batch: int
    ) -> "Agent":
        return cls(
            [learner.algorithm.init(network) for network in networks],
            [jnp.zeros((network.memory_size, batch)) for network in networks],
            jnp.zeros((Features.of(layout, learner.brain).trace_size, batch)),
        )

    @property
    def networks(self) -> list[Network]:
        return [each.network for each in self.optimised]


class Prepared(NamedTuple):
    """A rollout, ready for each network's epochs."""

    experience: Experience
    memories: list[Array]  # each network's, at the start of each sequence
    explained_variance: Array  # of the returns, by the values


def roles(layout: Layout, algorithm: Algorithm, networks: int) -> list[Role]:
    """The role of each of a brain's networks."""
    heads, choices = algorithm.heads(len(layout.body.needs)), len(layout.choices)
    return [Role(heads, choices * (n == 0), n == networks - 1) for n in range(networks)]


def estimate(
    layout: Layout,
    learner: Learner,
    agent: Agent,
    observation: Array,
    last_action: Array,
    alive: Array,
) -> tuple[Estimates, Array, list[Array], Array]:
    """For `[..., moments, batch]`: estimates, features, the memories before each, the trace."""
    trace, features = Features.of(layout, learner.brain).unroll(
        agent.trace, layout.encode(observation), last_action, alive
    )
    estimates, memories = [], []
    own_roles = roles(layout, learner.algorithm, len(agent.networks))
    for network, memory, role in zip(agent.networks, agent.memories, own_roles, strict=True):
        later, outputs = network.unroll(memory, features, alive)
        memories.append(jnp.concatenate([memory[:, None], later[:, :-1]], axis=1))
        estimates.append(role.read(outputs))
    return Estimates(estimates[0].preferences, estimates[-1].values), features, memories, trace


def prepare(
    layout: Layout,
    learner: Learner,
    agent: Agent,
    track: Track,
    reward: Array,
    settings: Hyperparameters,
) -> tuple[Agent, Prepared]:
    """Work out the targets of a track whose arrays end in `[steps, batch]`."""
    moments = track.moments
    memories, trace = jax.tree.map((moments.age[0] > 0).__mul__, (agent.memories, agent.trace))
    agent = agent._replace(memories=memories, trace=trace)  # its world may be new
    estimates, features, memories, trace = estimate(
        layout, learner, agent, moments.observation, moments.last_action, moments.alive
    )
    alive, continues = moments.alive[:-1], jnp.arange(1, len(moments.alive)) % learner.horizon > 0
    steps = Transitions(
        alive, track.action, track.log_probability, reward, moments.died[1:], continues[:, None]
    )
    targets = learner.algorithm.targets(steps, estimates, settings)
    length = sequence_length(learner, agent.networks[0])
    experience = Experience(features[:, :-1], alive, targets)
    prepared = Prepared(
        jax.tree.map(lambda array: _as_sequences(array, length), experience),
        [_as_sequences(memory[:, :-1], length)[:, 0] for memory in memories],
        _explained_variance(targets, estimates.values[:, :-1], alive),
    )
    return agent._replace(memories=[memory[:, -1] for memory in memories], trace=trace), prepared


def run_epochs(
    algorithm: Algorithm,
    optimised: Optimised,
    memory: Array,
    experience: Experience,
    minibatches: ArrayLike,
    settings: Hyperparameters,
    *,
    role: Role,
) -> tuple[Optimised, Batch]:
    """An update for each row of `minibatches`, which lists sequences, and then the diagnostics."""
    minibatches = jnp.asarray(minibatches)

    def take(sequences: Array) -> tuple[Array, Experience]:
        return jax.tree.map(
            lambda values: jnp.asarray(values).at[..., sequences].get(mode="promise_in_bounds"),
            (memory, experience),
        )

    def descend(optimised: Optimised, sequences: Array) -> tuple[Optimised, None]:
        return algorithm.update(optimised, *take(sequences), settings, role), None

    optimised = jax.lax.scan(descend, optimised, minibatches)[0]
    return optimised, algorithm.assess(optimised.network, *take(minibatches[0]), settings, role)[1]


def sequence_length(learner: Learner, network: Network) -> int:
    return learner.sequence if network.memory_size else 1


def merge_animats(values: Array) -> Array:
    """`[..., animats, worlds]` as one batch."""
    return values.reshape(*values.shape[:-2], values.shape[-2] * values.shape[-1])


def _as_sequences(values: Array, length: int) -> Array:
    """Cut `[..., steps, batch]` into `[..., length, sequences]`."""
    *leading, steps, batch = values.shape
    pieces = values.reshape(*leading, steps // length, length, batch).swapaxes(-3, -2)
    return pieces.reshape(*leading, length, steps // length * batch)


def _explained_variance(targets: Batch, values: Array, alive: Array) -> Array:
    if "return" not in targets:
        return jnp.float32(jnp.nan)
    returns = targets["return"].reshape(values.shape).sum(axis=0)
    error, total = (
        average((each - average(each, alive)) ** 2, alive)
        for each in (returns - values.sum(axis=0), returns)
    )
    return 1 - error / total
