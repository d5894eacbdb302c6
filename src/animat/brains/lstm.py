"""A brain with memory (§2.3.1)."""

from itertools import pairwise

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from animat.brains.mlp import Depth, Width
from animat.brains.network import Brain, Dense, Network


def _cell(recurrent: Array, memory: Array, drive: Array) -> Array:
    """One LSTM step. Memory is `[2 * width, batch]`: the output, then the cell state."""
    output, cell = jnp.split(memory, 2)
    write, forget, reveal, candidate = jnp.split(drive + recurrent @ output, 4)
    cell = jax.nn.sigmoid(forget + 1) * cell + jax.nn.sigmoid(write) * jnp.tanh(candidate)
    return jnp.concatenate([jax.nn.sigmoid(reveal) * jnp.tanh(cell), cell])


def _scan_cells(recurrent: Array, memory: Array, drives: Array, alive: Array) -> Array:
    """The memory after each step, before any wipe. Steps are the first axis."""

    def one_step(memory: Array, now: tuple[Array, Array]) -> tuple[Array, Array]:
        memory = _cell(recurrent, memory, now[0])
        return memory * now[1], memory

    return jax.lax.scan(one_step, memory, (drives, alive))[1]


# Left alone, autodiff adds to the recurrent weights' gradient at every step, which is bound by
# memory traffic. This computes it in one product, from the gradient of the drives.
_recur = jax.custom_vjp(_scan_cells)


def _recur_forward(
    recurrent: Array, memory: Array, drives: Array, alive: Array
) -> tuple[Array, tuple[jax.tree_util.Partial, Array]]:
    memories, pullback = jax.vjp(lambda *at: _scan_cells(recurrent, *at, alive), memory, drives)
    earlier = jnp.concatenate([memory[None], (memories * alive[:, None])[:-1]])
    return memories, (pullback, earlier[:, : recurrent.shape[1]])


def _recur_backward(
    saved: tuple[jax.tree_util.Partial, Array], gradient: Array
) -> tuple[Array, Array, Array, None]:
    pullback, earlier_outputs = saved
    of_memory, of_drives = pullback(gradient)
    return jnp.einsum("tgb,twb->gw", of_drives, earlier_outputs), of_memory, of_drives, None


_recur.defvjp(_recur_forward, _recur_backward)


class Layer(eqx.Module):
    drive: Dense
    recurrent: Array  # [4 * width, width]


class Recurrent(Network):
    layers: list[Layer]
    head: Dense

    @property
    def memory_size(self) -> int:
        return sum(2 * layer.recurrent.shape[1] for layer in self.layers)

    def step(self, memory: Array, inputs: Array) -> tuple[Array, Array]:
        memories = []
        for layer, own in zip(self.layers, jnp.split(memory, len(self.layers)), strict=True):
            memories.append(_cell(layer.recurrent, own, layer.drive(inputs)))
            inputs, _ = jnp.split(memories[-1], 2)
        return jnp.concatenate(memories), self.head(inputs)

    def unroll(self, memory: Array, inputs: Array, alive: Array) -> tuple[Array, Array]:
        """Layer by layer, so that only the recurrence itself runs step by step."""

        def over_all_steps(dense: Dense, values: Array) -> Array:
            return dense(values.reshape(len(values), alive.size)).reshape(-1, *alive.shape)

        memories = []
        for layer, own in zip(self.layers, jnp.split(memory, len(self.layers)), strict=True):
            drives = over_all_steps(layer.drive, inputs).swapaxes(0, 1)
            memories.append(_recur(layer.recurrent, own, drives, alive).swapaxes(0, 1))
            inputs, _ = jnp.split(memories[-1], 2)
        return jnp.concatenate(memories) * alive, over_all_steps(self.head, inputs)


class LSTM(Brain, name="lstm"):
    """Stacked long short-term memory layers. Memory is blank at birth."""

    shared: bool = True
    """Whether one network gives both the policy and the value, or each has its own."""
    width: Width = 256
    """Units in each layer."""
    layers: Depth = 2
    """Stacked layers."""

    def build(self, inputs: int, outputs: int, rng: np.random.Generator) -> Network:
        layers = [
            Layer(Dense(below, 4 * width, rng, gain=2), Dense(width, 4 * width, rng).weight)
            for below, width in pairwise([inputs, *[self.width] * self.layers])
        ]
        return Recurrent(layers, Dense(self.width, outputs, rng, gain=0.01))
