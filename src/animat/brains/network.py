"""Brains that learn: what a network is, and what builds one."""

import operator
from abc import abstractmethod
from typing import Annotated

import numpy as np

from animat.lazy import Array, jax, jnp
from animat.parts import STRUCTURAL, AnyMember, Count, Number, Variant
from animat.pytrees import Module


def product(weight: Array, inputs: Array) -> Array:
    """`weight @ inputs`, with a gradient in the shapes that XLA multiplies fastest on a CPU."""

    def backward(saved: tuple[Array, Array], gradient: Array) -> tuple[Array, Array]:
        (weight, inputs), keep = saved, jax.lax.optimization_barrier
        widens = len(gradient) >= len(inputs)
        of_weight = gradient @ inputs.T if widens else keep(inputs @ gradient.T).T
        return of_weight, keep(weight.T) @ gradient

    multiply = jax.custom_vjp(operator.matmul)
    multiply.defvjp(lambda weight, inputs: (weight @ inputs, (weight, inputs)), backward)
    return multiply(weight, inputs)


def concatenated(arrays: list[Array]) -> Array:
    """`jnp.concatenate`, as writes into one array. XLA vectorises those, and not its own."""
    whole, start = jnp.zeros((sum(map(len, arrays)), *arrays[0].shape[1:])), 0
    for each in arrays:
        whole = jax.lax.dynamic_update_slice_in_dim(whole, each, start, axis=0)
        start += len(each)
    return whole


class Dense(Module):
    """An affine map of `[inputs, batch]`. With the batch last, XLA vectorises along it."""

    weight: Array
    bias: Array

    def __init__(self, inputs: int, outputs: int, rng: np.random.Generator, gain: float = 1.0):
        """Orthogonal weights, made with NumPy so that nothing has to compile."""
        noise = rng.standard_normal((max(inputs, outputs), min(inputs, outputs)))
        basis, triangle = np.linalg.qr(noise)
        basis *= gain * np.sign(np.diag(triangle))
        self.weight = jax.device_put((basis if outputs >= inputs else basis.T).astype(np.float32))
        self.bias = jax.device_put(np.zeros((outputs, 1), np.float32))

    def __call__(self, inputs: Array) -> Array:
        return product(self.weight, inputs) + self.bias


class Network(Module):
    """A function from inputs and memory to outputs, whose arrays are what is learned."""

    @property
    def memory_size(self) -> int:
        return 0

    @abstractmethod
    def step(self, memory: Array, inputs: Array) -> tuple[Array, Array]:
        """The new memory and the outputs. All four arrays are `[size, batch]`."""

    def unroll(self, memory: Array, inputs: Array, alive: Array) -> tuple[Array, Array]:
        """Run on `[size, steps, batch]`: the memory after each step, and the outputs.

        Memory is wiped after a step on which `alive`, `[steps, batch]`, is off.
        """
        if not self.memory_size:
            no_memory = jnp.zeros((0, alive.size))
            _, outputs = self.step(no_memory, inputs.reshape(len(inputs), alive.size))
            return jnp.zeros((0, *alive.shape)), outputs.reshape(-1, *alive.shape)

        def one_step(earlier: Array, now: tuple[Array, Array]) -> tuple[Array, tuple[Array, Array]]:
            later, outputs = self.step(earlier, now[0])
            return later * now[1], (later * now[1], outputs)

        _, by_step = jax.lax.scan(one_step, memory, (inputs.swapaxes(0, 1), alive))
        return jax.tree.map(lambda values: values.swapaxes(0, 1), by_step)


class Brain(Variant, tag="kind", default="mlp"):
    """The architecture that the learner trains."""

    shared: bool = False
    """Whether one network gives both the policy and the value, or each has its own."""
    steering: bool = False
    """Whether it learns how hard to follow each sensed direction, and not each move apart."""
    trace: Count = 0
    """The steps over which a leaky trace of its inputs fades. With 0 it keeps none."""
    curiosity: Annotated[Number, STRUCTURAL] = 0
    """How hard an untrained brain steers towards all that it senses."""

    def check(self, inputs: int) -> None:
        """Raise a `FieldError` if it cannot be built for so many inputs."""

    @abstractmethod
    def build(self, inputs: int, outputs: int, rng: np.random.Generator) -> Network:
        """An untrained network, whose outputs should be near 0."""


AnyBrain = Annotated[Brain, AnyMember()]
