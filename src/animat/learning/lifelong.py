"""Lifelong learning (§4.4): each animat updates its own copy of the brain, from its own life."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from animat.brains import Network, Percepts
from animat.lazy import Array, ArrayLike, jax, jnp
from animat.learning.agent import Agent, Learned, merge_animats, prepare, roles, run_epochs
from animat.learning.algorithm import Hyperparameters, Optimised
from animat.learning.doubt import Expectation, progress_at, with_outputs_of
from animat.learning.objective import Objective
from animat.learning.settings import Learner
from animat.pytrees import Module
from animat.simulation import Carry, Simulation, Track, Trajectory, begin, compiled, pack, rollout
from animat.simulation.room import make_room
from animat.world import Ecosystem, Layout


class OwnMemory(NamedTuple):
    """An individual's memory. It is blank at birth, so a newborn has learned nothing."""

    memory: Array
    has_learned: Array  # [animats, worlds]


class Individuals(Module):
    """The policy of animats that each have an actor. Until it learns, each uses the inherited."""

    inherited: Learned
    own: Network  # with an axis of animats first
    progress: Any = None  # of training, as at which each explores

    def blank_memory(self, animats: int, worlds: int) -> OwnMemory:
        blank = self.inherited.blank_memory(animats, worlds)
        return OwnMemory(blank, jnp.zeros((animats, worlds), bool))

    def decide(self, percepts: Percepts, memory: OwnMemory) -> tuple[Array, OwnMemory]:
        def one_animat(actor: Network, progress: Array, *own: Array) -> tuple[Array, Array]:
            observation, last_action, memory = (each[..., None, None] for each in own)
            conditions = percepts.conditions._replace(progress=progress)
            alone = Percepts(percepts.layout, observation, conditions, last_action=last_action)
            return replace(self.inherited, actor=actor).decide(alone, memory)

        batch: Any = percepts.observation, percepts.last_action, memory.memory
        own = jax.vmap(one_animat, in_axes=(0, 0, -1, -1, -1), out_axes=1)(
            self.own, self.progress, *map(merge_animats, batch)
        )
        logits, remembered = (
            jnp.where(memory.has_learned, learned.reshape(inborn.shape), inborn)
            for learned, inborn in zip(
                own, self.inherited.decide(percepts, memory.memory), strict=True
            )
        )
        return logits, OwnMemory(remembered, memory.has_learned)


def lifelong_rollouts(
    simulation: Simulation,
    learner: Learner,
    objective: Objective,
    networks: list[Network],
    seeds: ArrayLike,
    steps: int,
    expectation: Expectation,
) -> Iterator[Trajectory]:
    """Rollouts of about so many steps, without end, in which the focal species goes on learning."""
    focal = simulation.ecosystem.focal
    inherited = Learned.of(Layout(simulation.ecosystem, focal), learner, networks)
    simulation = simulation.with_policies({focal: Individuals(inherited, networks[0])})
    updates = math.ceil(steps / learner.lifelong.every)
    simulation, learner, objective = pack((simulation, learner, objective))
    carry = begin(simulation, seeds)
    animats = carry.state.animats[focal].alive.size
    individuals = _inherit(simulation.ecosystem, learner, networks, animats=animats)
    while True:
        after, learned, trajectory = _live(
            simulation,
            learner,
            objective,
            networks,
            expectation,
            carry,
            individuals,
            updates=updates,
        )
        if grown := make_room(simulation, carry, after):
            carry = grown
            continue
        carry, individuals = after, learned
        yield trajectory


class Individual(NamedTuple):
    """One animat's brain, and how its life compares with what the inherited brain expects."""

    agent: Agent
    disappointment: Array  # in each yield, fading as the discount does
    trust: Array  # the share of the inherited output layers that is in its own


def inborn(layout: Layout, learner: Learner, networks: list[Network]) -> Individual:
    """One animat at birth."""
    agent = Agent.fresh(layout, learner, networks, 1)
    if learner.lifelong.optimiser == "sgd":
        agent = agent._replace(optimised=[Optimised(network, None) for network in networks])
    return Individual(agent, jnp.zeros(1 + len(layout.body.needs)), jnp.ones(()))


@compiled("animats")
def _inherit(
    ecosystem: Ecosystem, learner: Learner, networks: list[Network], *, animats: int
) -> Individual:
    one = inborn(Layout(ecosystem, ecosystem.focal), learner, networks)
    return jax.tree.map(lambda array: jnp.broadcast_to(array, (animats, *array.shape)), one)


def learn_alone(
    layout: Layout,
    learner: Learner,
    discount: float,
    expectation: Expectation,
    inborn: Individual,
    individual: Individual,
    track: Track,
    reward: Array,
) -> Individual:
    """Update one animat from its steps, `[steps, 1]`. After a life's end it starts from scratch."""
    lifelong, alive = learner.lifelong, track.moments.alive
    before = jax.tree.map(partial(jnp.where, alive.all()), individual, inborn)
    after_last_end = jnp.cumsum(~alive, axis=0) == (~alive).sum()
    track = track._replace(moments=track.moments._replace(alive=alive & after_last_end))

    disappointment = discount**lifelong.every * before.disappointment
    disappointment += expectation.shortfall(layout, track, reward)
    trust = expectation.trust(before.trust, disappointment, lifelong)

    changes: dict[str, Any] = {
        "learning_rate": lifelong.learning_rate * expectation.plasticity(trust, lifelong),
        "gae_lambda": learner.gae_lambda if lifelong.gae_lambda is None else lifelong.gae_lambda,
        "progress": progress_at(before.trust),
        "standardise": lifelong.optimiser == "adam",
    }
    settings = learner.hyperparameters(1, discount)._replace(**changes)
    agent = _descend(layout, learner, settings, before.agent, track, reward)
    optimised = [
        own._replace(network=with_outputs_of(network, trust - before.trust, own.network))
        for own, network in zip(agent.optimised, inborn.agent.networks, strict=True)
    ]
    return Individual(agent._replace(optimised=optimised), disappointment, trust)


def _descend(
    layout: Layout,
    learner: Learner,
    settings: Hyperparameters,
    agent: Agent,
    track: Track,
    reward: Array,
) -> Agent:
    """The algorithm's gradient steps on one track."""
    lifelong = learner.lifelong
    # The whole stretch is one sequence, so it need not divide into the learner's.
    learner = learner.replace(sequence=lifelong.every, horizon=lifelong.every)
    agent, prepared = prepare(layout, learner, agent, track, reward, settings)
    epochs = jnp.tile(jnp.arange(prepared.experience.alive.shape[1]), (lifelong.epochs, 1))
    own_roles = roles(layout, learner.algorithm, len(agent.optimised))
    descend = partial(run_epochs, learner.algorithm)
    optimised = [
        descend(each, memory, prepared.experience, epochs, settings, role=role)[0]
        for each, memory, role in zip(agent.optimised, prepared.memories, own_roles, strict=True)
    ]
    return agent._replace(optimised=optimised)


@compiled("updates")
def _live(
    simulation: Simulation,
    learner: Learner,
    objective: Objective,
    networks: list[Network],
    expectation: Expectation,
    carry: Carry,
    individuals: Individual,
    *,
    updates: int,
) -> tuple[Carry, Individual, Trajectory]:
    focal = simulation.ecosystem.focal
    layout = Layout(simulation.ecosystem, focal)
    policy: Any = simulation.policies[focal]
    newborn = inborn(layout, learner, networks)
    learn = jax.vmap(
        partial(learn_alone, layout, learner, objective.discount, expectation, newborn), (0, -2, -2)
    )

    def live_and_learn(
        now: tuple[Carry, Individual], _: None
    ) -> tuple[tuple[Carry, Individual], Trajectory]:
        carry, individuals = now
        own, progress = individuals.agent.networks[0], progress_at(individuals.trust)
        steered = simulation.with_policies({focal: replace(policy, own=own, progress=progress)})
        carry, trajectory = rollout.function(steered, carry, steps=learner.lifelong.every)
        track = trajectory.tracks[focal]
        lived = track.masked(simulation.masks[focal]), objective.rewards(layout, track)[1]
        individuals = learn(
            individuals, *jax.tree.map(lambda each: merge_animats(each)[..., None], lived)
        )
        memory = carry.memories[focal]._replace(has_learned=track.moments.alive[-1])
        return (carry._replace(memories=carry.memories | {focal: memory}), individuals), trajectory

    (carry, individuals), pieces = jax.lax.scan(
        live_and_learn, (carry, individuals), length=updates
    )
    return carry, individuals, _joined(pieces, learner.lifelong.every)


def _joined(pieces: Trajectory, steps: int) -> Trajectory:
    """One trajectory from several of so many steps. Each begins with the last one's end."""

    def join(values: Array, axis: int) -> Array:
        values = jnp.moveaxis(values, axis, 1)
        whole = values[:, :steps].reshape(len(values) * steps, *values.shape[2:])
        return jnp.concatenate([whole, values[-1, steps:]])

    tracks = jax.tree.map(lambda values: jnp.moveaxis(join(values, -3), 0, -3), pieces.tracks)
    return jax.tree.map(partial(join, axis=1), pieces._replace(tracks={}))._replace(tracks=tracks)
