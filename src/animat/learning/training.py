"""Training: collect a buffer, learn from it, and again, for every species that learns."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from animat.brains import Network
from animat.learning import curve
from animat.learning.agent import Agent, Prepared, prepare, roles, run_epochs, sequence_length
from animat.learning.algorithm import Batch, Hyperparameters, Optimised
from animat.learning.collection import Buffer, Changes, Collector
from animat.learning.objective import Objective
from animat.learning.settings import Learner
from animat.learning.stopping import Rounds
from animat.simulation import Carry, Simulation, compiled, pack
from animat.simulation.cores import meanwhile, side_by_side
from animat.simulation.room import make_room
from animat.world import Ecosystem, Layout
from animat.world.rng import generator

Epochs = Callable[[], tuple[Optimised, Batch]]
Performer = Callable[[Iterable[Epochs]], Iterable[tuple[Optimised, Batch]]]


class TrainingState(NamedTuple):
    """All that training needs in order to go on exactly as it would have."""

    updates: int
    carry: Carry
    agents: dict[str, Agent]
    waiting: dict[str, Buffer]  # collected during the last update, if the learner overlaps

    @property
    def actors(self) -> dict[str, Network]:
        return {species: agent.networks[0] for species, agent in self.agents.items()}


class Plan(NamedTuple):
    """What Python decides for one species' update."""

    settings: Hyperparameters
    minibatches: NDArray[np.int32]


class Trainer:
    """Trains all species at once. Each random number follows from the seed and the update."""

    def __init__(
        self,
        simulation: Simulation,
        objectives: dict[str, Objective],
        learner: Learner,
        steps: int | None,
        seed: int,
    ) -> None:
        self.collector = collector = Collector(simulation, objectives, learner, seed)
        self.layouts = {species: Layout(simulation.ecosystem, species) for species in objectives}
        self.learner, self._seed = learner, seed
        self.steps_per_update = collector.steps * collector.actors[simulation.ecosystem.focal].batch
        self.rounds = Rounds.of(steps, self.steps_per_update)
        self._parts = collector.simulation.ecosystem, pack(learner)
        self._algorithm = pack(learner.algorithm)

    def start(self, networks: dict[str, list[Network]]) -> TrainingState:
        agents = {
            species: _fresh(*self._parts, networks[species], species=species, batch=actors.batch)
            for species, actors in self.collector.actors.items()
        }
        state = TrainingState(0, self.collector.begin(), agents, {})
        if not self.learner.overlap:
            return state
        carry, waiting = self._collect(state, 0)
        return state._replace(carry=carry, waiting=waiting)

    def update(self, state: TrainingState) -> tuple[TrainingState, dict[str, NDArray[np.float64]]]:
        """Learn from one buffer. Each species gets a row for its log."""
        waiting: dict[str, Buffer] = {}
        if self.learner.overlap:
            with meanwhile(partial(self._collect, state, state.updates + 1)) as collected:
                agents, logs = self.learn(state.agents, state.waiting, self.plans(state))
            carry, waiting = collected.result()
        else:
            carry, buffers = self._collect(state, state.updates)
            agents, logs = self.learn(state.agents, buffers, self.plans(state))
        rows = {species: curve.row(logged) for species, logged in logs.items()}
        return TrainingState(state.updates + 1, carry, agents, waiting), rows

    def changes(self, rollouts: int) -> Changes:
        return self.collector.changes(rollouts, self.rounds.progress(rollouts))

    def plans(self, state: TrainingState) -> dict[str, Plan]:
        learner, collector, plans = self.learner, self.collector, {}
        for species, actors in collector.actors.items():
            discount = collector.objectives[species].discount
            settings = learner.hyperparameters(self.rounds.along_ramps(state.updates), discount)
            length = sequence_length(learner, state.agents[species].networks[0])
            sequences = collector.steps // length * actors.batch
            rng = generator(self._seed, f"minibatches of {species}", state.updates)
            plans[species] = Plan(
                settings._replace(progress=self.rounds.progress(state.updates)),
                _shuffled(rng, sequences, learner.minibatch // length, learner.epochs),
            )
        return plans

    def learn(
        self,
        agents: dict[str, Agent],
        buffers: dict[str, Buffer],
        plans: dict[str, Plan],
        perform: Performer = side_by_side,
    ) -> tuple[dict[str, Agent], dict[str, Batch]]:
        """The new agents and what to log. It can be traced if `perform` uses no threads."""
        learned, logs = {}, {}
        for species, (track, reward, logged) in buffers.items():
            settings, minibatches = plans[species]
            agent, prepared = _prepare(
                *self._parts, agents[species], track, reward, settings, species=species
            )
            own_roles = roles(self.layouts[species], self.learner.algorithm, len(agent.optimised))
            shared = prepared.experience, minibatches, settings
            epochs = (
                partial(_run_epochs, self._algorithm, each, memory, *shared, role=role)
                for each, memory, role in zip(
                    agent.optimised, prepared.memories, own_roles, strict=True
                )
            )
            optimised, diagnostics = zip(*perform(epochs), strict=True)
            learned[species] = agent._replace(optimised=[*optimised])
            logs[species] = logged | {"explained_variance": prepared.explained_variance}
            for each in diagnostics:
                logs[species] |= each
        return learned, logs

    def _collect(self, state: TrainingState, rollouts: int) -> tuple[Carry, dict[str, Buffer]]:
        collector, changes = self.collector, self.changes(rollouts)
        carry, tracks = collector.roll_out(state.carry, state.actors, changes)
        buffers = collector.score(tracks, changes.shaped)
        collector.require_finite(buffers)
        return make_room(collector.simulation, carry, carry) or carry, buffers


@compiled("species", "batch")
def _fresh(
    ecosystem: Ecosystem, learner: Learner, networks: list[Network], *, species: str, batch: int
) -> Agent:
    return Agent.fresh(Layout(ecosystem, species), learner, networks, batch)


@compiled("species")
def _prepare(ecosystem: Ecosystem, *arguments: Any, species: str) -> tuple[Agent, Prepared]:
    return prepare(Layout(ecosystem, species), *arguments)


_run_epochs = compiled("role")(run_epochs)


def _shuffled(rng: np.random.Generator, count: int, size: int, epochs: int) -> NDArray[np.int32]:
    """Whole minibatches for every epoch. NumPy shuffles far faster than XLA sorts."""
    size = min(max(size, 1), count)
    orders = [rng.permutation(count)[: count - count % size] for _ in range(epochs)]
    return np.concatenate(orders, dtype=np.int32).reshape(-1, size)
