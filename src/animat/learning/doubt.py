"""When an animat stops trusting the brain that it inherited.

A reward is a change in happiness, so a trained critic takes a missed meal lightly: it expects the
next one to make up for it. The actor, sure of its habit, tries nothing else. So what each step
yields is held against what it did for the ancestors, and once it falls shorter than any of them
knew, the inherited outputs are turned down. That frees the actor to explore, and the critic to feel
each meal.
"""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from animat.brains import Dense, Network
from animat.lazy import Array, jax, jnp, optax
from animat.learning.agent import merge_animats
from animat.learning.curve import longest_life
from animat.learning.objective import Objective
from animat.learning.plasticity import Lifelong
from animat.simulation import Track, compiled, pack
from animat.world import Ecosystem, Layout

MOST_ANCESTRAL_STEPS = 10_000  # the inherited brain is watched for a life, or else for these
LEAST_TOLERANCE = 0.1  # in scaled reward, or as a share of a need's domain
RESTING_PLASTICITY = 0.05
RECOVERY = 150  # the time constant with which trust returns, in steps


class Expectation(NamedTuple):
    """What steps yielded in the world that a brain was trained in: reward, then each need's gain.

    Reward is held against that of any step, which shows a slow decline through the noise of luck.
    A gain is held against that of the same act, which shows at once a food that has lost its worth.
    """

    usual: Any  # [yields, acts]
    tolerance: Any  # the greatest disappointment of any ancestor, [yields]

    @classmethod
    def naive(cls, layout: Layout) -> "Expectation":
        """That of a blank brain, which nothing disappoints."""
        yields, acts = 1 + len(layout.body.needs), len(layout.choices) + len(layout.ecosystem.food)
        return cls(np.zeros((yields, acts)), np.full(yields, np.inf))

    @classmethod
    def of(cls, layout: Layout, objective: Objective, tracks: Iterable[Track]) -> "Expectation":
        """From the tracks of the frozen brain, which are read until there are enough."""
        (ecosystem, packed), pieces = pack((layout.ecosystem, objective)), []
        steps = min(longest_life(layout), MOST_ANCESTRAL_STEPS)
        for track in tracks:
            pieces.append(_ancestral_outcomes(ecosystem, packed, track))
            if sum(len(act) for act, _ in pieces) >= steps:
                break
        act, yields = (np.concatenate(each, axis=-2) for each in zip(*pieces, strict=True))
        usual, lived = cls.naive(layout).usual, np.isfinite(yields[0])
        for each in np.unique(act[lived]):
            usual[:, each] = yields[:, lived & (act == each)].mean(axis=1, dtype=float)
        usual[0] = yields[0, lived].mean(dtype=float)

        disappointment = usual[:, act] - yields
        for earlier, later in pairwise(disappointment.swapaxes(0, 1)):
            later += objective.discount * np.nan_to_num(earlier)
        return cls(usual, np.fmax(np.nanmax(disappointment, axis=(1, 2)), LEAST_TOLERANCE))

    def carried(self, home: Layout, layout: Layout) -> "Expectation":
        """For a world whose foods may be others than at `home`. It expects no gain of a new one."""
        choices, known = len(home.choices), list(home.ecosystem.food)
        usual = self.naive(layout).usual
        usual[0], usual[:, :choices] = self.usual[0, 0], self.usual[:, :choices]
        for act, food in enumerate(layout.ecosystem.food, start=choices):
            if food in known:
                usual[:, act] = self.usual[:, choices + known.index(food)]
        return self._replace(usual=usual)

    def shortfall(self, layout: Layout, track: Track, reward: Array) -> Array:
        """By how much each yield of a track fell short."""
        act, yields = _outcomes(layout, track, reward)
        return jnp.nansum(jnp.asarray(self.usual)[:, act] - yields, axis=(1, 2))

    def trust(self, earlier: Array, disappointment: Array, lifelong: Lifelong) -> Array:
        """1 while disappointment is tolerated. Beyond that it falls at once, and returns slowly."""
        excess = jnp.maximum((disappointment / self.tolerance).max(axis=-1) - 1, 0)
        earned = jnp.exp(-((lifelong.doubt * excess) ** 2))
        return earned - jnp.maximum(earned - earlier, 0) * math.exp(-lifelong.every / RECOVERY)

    def plasticity(self, trust: Array, lifelong: Lifelong) -> Array:
        """The share of the learning rate that applies. A brain that serves is mostly left alone."""
        can_doubt = jnp.isfinite(self.tolerance).all() & (lifelong.doubt > 0)
        return 1 - (1 - RESTING_PLASTICITY) * trust * can_doubt


def progress_at(trust: Array) -> Array:
    """The point of training as at which an animat explores: the end, or in full doubt, halfway."""
    return (1 + trust) / 2


def with_outputs_of(inherited: Network, share: Array, network: Network) -> Network:
    """`network` plus a share of the inherited output layer: the last `Dense`, or the last array."""

    def is_layer(part: Any) -> bool:
        return isinstance(part, Dense)

    layers, structure = jax.tree.flatten(network, is_layer)
    output = jax.tree.leaves(inherited, is_layer)[-1]
    changed = optax.tree.add_scale(layers[-1], share, output)
    return jax.tree.unflatten(structure, [*layers[:-1], changed])


def _outcomes(layout: Layout, track: Track, reward: Array) -> tuple[Array, Array]:
    """Each step's act, which is the food it ate or else its choice, and its yields if it lived."""
    moments, yields = track.moments, [reward.sum(axis=0)]
    for name, need in layout.body.needs.items():
        change = jnp.diff(moments.observation[layout.rows(name).start], axis=0)
        yields.append(jnp.sign(need.decay) * change / (need.domain[1] - need.domain[0]))
    act = jnp.where(moments.meal[1:] >= 0, len(layout.choices) + moments.meal[1:], track.action)
    return act, jnp.where(moments.alive[:-1] & ~moments.died[1:], jnp.stack(yields), jnp.nan)


@compiled()
def _ancestral_outcomes(
    ecosystem: Ecosystem, objective: Objective, track: Track
) -> tuple[Array, Array]:
    layout = Layout(ecosystem, ecosystem.focal)
    lived = jax.tree.map(merge_animats, (track, objective.rewards(layout, track)[1]))
    return _outcomes(layout, *lived)
