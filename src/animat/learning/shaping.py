"""Potential-based shaping (Ng, Harada and Russell, 1999), which changes no policy's rank.

A reward that is a change in happiness makes the value of a state fall with its happiness: the sated
have little left to gain. Shaping takes that known part out, so the critic learns only the rest.
"""

import jax.numpy as jnp
from jax import Array

from animat.motivation import Happiness, Motivation
from animat.simulation import Track
from animat.simulation.rewards import personal
from animat.world import Layout


def shaping(
    layout: Layout, name: str, motivation: Motivation, track: Track, discount: float
) -> Array:
    """What to add to each step's reward. Over a life it adds up to a constant, set at birth."""
    potential = _happiness_of_needs(layout, name, motivation, track)
    return potential[:-1] - discount * jnp.where(track.after.died, 0, potential[1:])


def _happiness_of_needs(layout: Layout, name: str, motivation: Motivation, track: Track) -> Array:
    """How much happier the needs make an animat than empty ones would, while it senses nothing."""
    nothing = jnp.zeros(track.moments.alive.shape)
    variables = layout.variables(track.moments.observation)
    happiness = personal(layout, name, motivation, variables)
    if not isinstance(happiness, Happiness):
        return nothing
    least = {variable: nothing + low for variable, (low, _) in layout.domains().items()}
    needs = {need: variables[need] for need in layout.body.needs}
    gain = happiness(least | needs) - happiness(least)
    return jnp.where(jnp.isfinite(gain), gain, 0)
