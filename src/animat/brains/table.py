"""A brain with no generalisation: the look-up table of textbook reinforcement learning."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from animat.brains.network import Brain, Network
from animat.errors import FieldError
from animat.lazy import Array, jax, jnp
from animat.parts import PositiveCount
from animat.pytrees import static

MOST_STATES = 100_000


class LookUp(Network):
    entries: Array  # [outputs, states]
    bins: tuple[int, ...] = static()

    def step(self, memory: Array, inputs: Array) -> tuple[Array, Array]:
        # Needs and cues are encoded from -2 to 2. The nudge keeps a value on an edge above it.
        places = (inputs + 2) / 4 * np.array(self.bins)[:, None] + 1e-3
        state = jnp.ravel_multi_index(tuple(places.astype(jnp.int32)), self.bins, mode="clip")
        return memory, self.entries[:, state]


class Table(Brain, name="table"):
    """An entry for each state, all 0 at first. A state is a bin of each thing that it observes."""

    bins: PositiveCount | Annotated[list[PositiveCount], Field(min_length=1)] = 2
    """Equal parts of each observation's range, in the order that `check` lists. 1 ignores it."""

    def check(self, inputs: int) -> None:
        bins = self._bins(inputs)
        if len(bins) != inputs:
            raise FieldError("bins", f"give one number, or a list of {inputs}.")
        if (states := math.prod(bins)) > MOST_STATES:
            problem = f"{states:,} states is over the limit of {MOST_STATES:,}."
            raise FieldError("bins", f"{problem} Use fewer bins.")

    def build(self, inputs: int, outputs: int, rng: np.random.Generator) -> Network:
        bins = self._bins(inputs)
        return LookUp(jax.device_put(np.zeros((outputs, math.prod(bins)), np.float32)), bins)

    def _bins(self, inputs: int) -> tuple[int, ...]:
        return tuple(self.bins) if isinstance(self.bins, list) else (self.bins,) * inputs
