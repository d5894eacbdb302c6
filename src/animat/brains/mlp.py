"""A brain without memory."""

from itertools import pairwise
from typing import Annotated

import jax.numpy as jnp
import numpy as np
from jax import Array
from pydantic import Field

from animat.brains.network import Brain, Dense, Network
from animat.parts import PositiveCount

Width = Annotated[PositiveCount, Field(le=2048)]
Depth = Annotated[PositiveCount, Field(le=8)]


class Perceptron(Network):
    hidden: list[Dense]
    head: Dense

    def step(self, memory: Array, inputs: Array) -> tuple[Array, Array]:
        for layer in self.hidden:
            inputs = jnp.tanh(layer(inputs))
        return memory, self.head(inputs)


class MLP(Brain, name="mlp"):
    """Fully connected tanh layers."""

    steering: bool = True
    """Whether it learns how hard to follow each sensed direction, and not each move apart."""
    width: Width = 64
    """Units in each layer."""
    layers: Depth = 2
    """Hidden layers."""

    def build(self, inputs: int, outputs: int, rng: np.random.Generator) -> Network:
        sizes = [inputs, *[self.width] * self.layers]
        hidden = [Dense(*pair, rng, gain=2**0.5) for pair in pairwise(sizes)]
        return Perceptron(hidden, Dense(self.width, outputs, rng, gain=0.01))
