"""A brain with memory (§2.3.1).

A minibatch holds few sequences, so each step of an unrolled layer is a thin product. It is taken
with the width last, along which XLA vectorises, and gate by gate, which XLA keeps on one thread:
handing it to others costs more than the product does.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from animat.brains.mlp import Depth, Width
from animat.brains.network import Brain, Dense, Network, concatenated
from animat.lazy import Array, jax, jnp
from animat.pytrees import Module

GATES = 4


class Layer(Module):
    drive: Dense
    recurrent: Array  # [gates * width, width]

    @property
    def by_gate(self) -> Array:
        return self.recurrent.reshape(GATES, -1, self.recurrent.shape[1])


class Memory(NamedTuple):
    """One layer's."""

    output: Array
    cell: Array

    def kept(self, alive: Array) -> "Memory":
        return Memory(self.output * alive, self.cell * alive)


class Tape(NamedTuple):
    """What one layer's gradient needs. Steps are the first axis."""

    layer: Layer
    inputs: Array
    earlier: Memory  # before each step
    gates: Array
    alive: Array


def _cell(cell: Array, gates: Iterable[Array]) -> Memory:
    write, forget, reveal, candidate = gates
    cell = jax.nn.sigmoid(forget + 1) * cell + jax.nn.sigmoid(write) * jnp.tanh(candidate)
    return Memory(jax.nn.sigmoid(reveal) * jnp.tanh(cell), cell)


def _transposed(matrices: Array) -> Array:
    """A real copy. XLA would fold the transpose into a product, which is then far slower."""
    return jax.lax.optimization_barrier(matrices.mT)


def _rows(values: Array) -> Array:
    """`[steps, batch, ...]` as a matrix."""
    return values.reshape(values.shape[0] * values.shape[1], -1)


def _forward(layer: Layer, first: Memory, inputs: Array, alive: Array) -> tuple[Memory, Tape]:
    recurrent, drives = _transposed(layer.by_gate), _rows(inputs) @ _transposed(layer.drive.weight)
    drives, bias = drives.reshape(*inputs.shape[:2], GATES, -1), layer.drive.bias.reshape(GATES, -1)

    def one_step(earlier: Memory, now: tuple[Array, Array]) -> tuple[Memory, Any]:
        drive, alive = now
        gates = (drive + bias).swapaxes(0, 1) + jnp.tile(earlier.output, (GATES, 1, 1)) @ recurrent
        later = _cell(earlier.cell, gates)
        return later.kept(alive), (later, gates)

    _, (later, gates) = jax.lax.scan(one_step, first, (drives, alive))
    earlier = jax.tree.map(
        lambda start, rest: jnp.concatenate([start[None], rest[:-1]]), first, later.kept(alive)
    )
    return later, Tape(layer, inputs, earlier, gates, alive)


def _backward(tape: Tape, of_memories: Memory) -> tuple[Layer, Memory, Array, None]:
    """Autodiff would transpose the weights, and add to their gradient, at every step."""
    layer = tape.layer

    def one_step(of_next: Memory, now: Any) -> tuple[Memory, Array]:
        cell, gates, alive, of_memory = now
        of_later = jax.tree.map(jnp.add, of_memory, of_next.kept(alive))
        of_cell, of_each = jax.vjp(_cell, cell, [*gates])[1](of_later)
        of_gates = concatenated([each[None] for each in of_each])
        of_output = reduce(jnp.add, of_gates @ layer.by_gate)
        return Memory(of_output, of_cell), of_gates.swapaxes(0, 1)

    steps = (tape.earlier.cell, tape.gates, tape.alive, of_memories)
    nothing = Memory(*(jnp.zeros_like(each[0]) for each in of_memories))
    of_first, of_gates = jax.lax.scan(one_step, nothing, steps, reverse=True)
    of_inputs = (_rows(of_gates) @ layer.drive.weight).reshape(tape.inputs.shape)
    of_gates = _transposed(_rows(of_gates))
    of_weights = (
        of_gates @ _rows(tape.inputs),
        of_gates.sum(axis=1, keepdims=True),
        of_gates @ _rows(tape.earlier.output),
    )
    return jax.tree.unflatten(jax.tree.structure(layer), of_weights), of_first, of_inputs, None


def _recur(layer: Layer, first: Memory, inputs: Array, alive: Array) -> Memory:
    """The memory after each step, before any wipe. Arrays are `[steps, batch, size]`."""
    recur = jax.custom_vjp(lambda *arguments: _forward(*arguments)[0])
    recur.defvjp(_forward, _backward)
    return recur(layer, first, inputs, alive)


class Recurrent(Network):
    layers: list[Layer]
    head: Dense
    dense: list[Dense]  # before the layers

    @property
    def memory_size(self) -> int:
        return sum(2 * layer.recurrent.shape[1] for layer in self.layers)

    def _with_memories(self, memory: Array) -> Iterator[tuple[Layer, Memory]]:
        for layer, own in zip(self.layers, jnp.split(memory, len(self.layers)), strict=True):
            yield layer, Memory(*jnp.split(own, 2))

    def _encode(self, inputs: Array) -> Array:
        for dense in self.dense:
            inputs = jax.nn.swish(dense(inputs))
        return inputs

    def step(self, memory: Array, inputs: Array) -> tuple[Array, Array]:
        inputs = self._encode(inputs)
        memories: list[Array] = []
        for layer, own in self._with_memories(memory):
            gates = layer.drive(inputs) + layer.recurrent @ own.output
            inputs, cell = _cell(own.cell, gates.reshape(GATES, *own.cell.shape))
            memories += [inputs, cell]
        return jnp.concatenate(memories), self.head(inputs)

    def unroll(self, memory: Array, inputs: Array, alive: Array) -> tuple[Array, Array]:
        """Layer by layer, so that only the recurrence itself runs step by step."""
        encoded = self._encode(inputs.reshape(len(inputs), alive.size))
        inputs = _transposed(encoded).reshape(*alive.shape, -1)
        memories: list[Array] = []
        for layer, own in self._with_memories(memory):
            inputs, cell = _recur(layer, Memory(own.output.T, own.cell.T), inputs, alive[..., None])
            memories += [inputs.transpose(2, 0, 1), cell.transpose(2, 0, 1)]
        outputs = self.head(_transposed(_rows(inputs))).reshape(-1, *alive.shape)
        return jnp.concatenate(memories) * alive, outputs


class LSTM(Brain, name="lstm"):
    """Stacked long short-term memory layers. Memory is blank at birth."""

    shared: bool = True
    """Whether one network gives both the policy and the value, or each has its own."""
    width: Width = 256
    """Units in each layer."""
    layers: Depth = 2
    """Stacked layers."""
    dense: Annotated[list[Width], Field(max_length=8)] = []
    """The widths of fully connected swish layers before the memory, as ML-Agents has."""

    def build(self, inputs: int, outputs: int, rng: np.random.Generator) -> Network:
        sizes = [inputs, *self.dense]
        dense = [Dense(*pair, rng, gain=2**0.5) for pair in pairwise(sizes)]
        layers = [
            Layer(Dense(below, GATES * width, rng, gain=2), Dense(width, GATES * width, rng).weight)
            for below, width in pairwise([sizes[-1], *[self.width] * self.layers])
        ]
        return Recurrent(layers, Dense(self.width, outputs, rng, gain=0.01), dense)
