"""The evaluation protocol: who is evaluated, in which worlds, and how those are run."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from animat.brains import Policy
from animat.errors import AnimatError, require_known
from animat.lazy import jax
from animat.learning.doubt import Expectation
from animat.learning.lifelong import lifelong_rollouts
from animat.measures import Trial
from animat.measures.quantities import is_mortal
from animat.scenario.model import POLICIES, Scenario, Weights
from animat.simulation import Simulation, Trajectory, begin, pack, rollout
from animat.simulation.cores import usable_cores
from animat.simulation.room import make_room
from animat.world import Ecosystem, Layout
from animat.world.rng import world_seeds

ORDINARY = Trial()
ROLLOUT_STEPS = 128
BLOCK = 48  # focal animats whose worlds' seeds are drawn together
MOST_NARROW_LIVES = 1000
WIDEST_ON_CPU = 192  # focal animats in a batch, beyond which it outgrows a core's cache
WIDEST_ON_GPU = 8192


def check_policy(policy: str | Policy, *, has_brain: bool) -> None:
    """Refuse a policy that is unknown, or that is learned where nothing has learned."""
    if isinstance(policy, str):
        require_known("`policy=`", "policy", policy, POLICIES)
    if policy == "learned" and not has_brain:
        raise AnimatError(
            "a scenario has no trained brain. Give the folder of a run, "
            'or choose `policy="idle"`, random or scripted.'
        )


@dataclass(frozen=True)
class Evaluation:
    """A scenario, and what steers its focal species."""

    scenario: Scenario
    weights: Weights | None
    policy: str | Policy = "learned"  # one of `POLICIES`, or any policy
    seed: int = 0
    without: tuple[str, ...] = ()
    lifelong: bool = False
    narrow: bool = False  # whether a batch is just one block
    home: "Evaluation | None" = None  # the brain in the world that it was trained in

    @classmethod
    def after_training(cls, scenario: Scenario, weights: Weights) -> "Evaluation":
        """A run's own. Training has compiled narrow batches, which pays unless lives are many."""
        narrow = jax.default_backend() == "cpu" and scenario.lives <= MOST_NARROW_LIVES
        return cls(scenario, weights, seed=scenario.seed, narrow=narrow)

    @property
    def animats(self) -> int:
        """Focal animats in a world."""
        return self.scenario.species[self.scenario.focal].count

    @property
    def worlds(self) -> int:
        """Worlds that hold the evaluated lives."""
        return math.ceil(self.scenario.lives / self.animats)

    @property
    def block(self) -> int:
        """Worlds in a block."""
        return math.ceil(BLOCK / self.animats)

    @property
    def width(self) -> int:
        """Worlds in a batch. It decides the speed, and no result."""
        if self.narrow or self.lifelong or not isinstance(self.policy, str):
            return self.block
        on_cpu = jax.default_backend() == "cpu"
        most, at_once = (WIDEST_ON_CPU, usable_cores()) if on_cpu else (WIDEST_ON_GPU, 1)
        widest = max(most // self.animats, 1)
        batches = at_once * math.ceil(self.worlds / widest / at_once)
        return max(math.ceil(self.worlds / batches), self.block)

    @property
    def mortals(self) -> list[str]:
        """The species whose lives are followed."""
        return [name for name in self.scenario.species if is_mortal(self.scenario.layout(name))]

    @cached_property
    def expectation(self) -> Expectation:
        """What a lifelong learner was born to expect."""
        home, focal = self.home, self.scenario.focal
        if not (home and home.weights and home.scenario.steps != 0):
            return Expectation.naive(self.scenario.layout())
        scenario = home.scenario.replace(focal=focal)
        tracks = (each.tracks[focal] for each in home.rollouts(ORDINARY, 0))
        at_home = Expectation.of(scenario.layout(), scenario.objectives()[focal], tracks)
        return at_home.carried(scenario.layout(), self.scenario.layout())

    def seeds(self, first: int) -> Any:
        """Those of a batch of worlds, which are numbered as in `lives.csv`."""
        blocks = range(first // self.block, (first + self.width - 1) // self.block + 1)
        seeds = np.concatenate(
            [world_seeds(self.seed, "evaluation", self.block, n) for n in blocks]
        )
        return seeds[first % self.block :][: self.width]

    def simulation(self, trial: Trial) -> Simulation:
        focal = self.scenario.focal
        policy = "random" if trial.at_random else self.policy
        if isinstance(policy, str):
            simulation = self.scenario.simulation(self.weights, {focal: policy})
        else:
            simulation = self.scenario.simulation(self.weights).with_policies({focal: policy})
        mask = Layout(simulation.ecosystem, focal).mask([*self.without, *trial.without])
        return simulation._replace(
            ecosystem=_harmless(simulation.ecosystem) if trial.harmless else simulation.ecosystem,
            masks=simulation.masks | {focal: mask},
        )

    def rollouts(self, trial: Trial, first: int) -> Iterator[Trajectory]:
        """The batch of worlds that begins with this one, from their start and without end."""
        scenario, focal = self.scenario, self.scenario.focal
        simulation, seeds = self.simulation(trial), self.seeds(first)
        if self.lifelong and self.weights and not trial.at_random:
            brain = scenario.learner, scenario.objectives()[focal], self.weights[focal]
            yield from lifelong_rollouts(simulation, *brain, seeds, ROLLOUT_STEPS, self.expectation)

        simulation = pack(simulation)
        carry = begin(simulation, seeds)
        # A narrow batch is called just as training calls it, to share the program.
        options = {"lean": True} if self.width > self.block else {}
        while True:
            after, trajectory = rollout(simulation, carry, steps=ROLLOUT_STEPS, **options)
            if roomier := make_room(simulation, carry, after):
                carry = roomier
                continue
            carry = after
            yield trajectory

    def trajectories(self, world: int = 0) -> Iterator[Trajectory]:
        """The ordinary rollouts in NumPy arrays, with this world first in them."""
        return (jax.tree.map(np.asarray, each) for each in self.rollouts(ORDINARY, world))


def _harmless(ecosystem: Ecosystem) -> Ecosystem:
    """The same world, except that attacks do no damage."""
    bodies = {
        name: body.replace(actions={key: each.harmless() for key, each in body.actions.items()})
        for name, body in ecosystem.species.items()
    }
    return ecosystem.replace(species=bodies)
