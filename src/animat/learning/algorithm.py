"""What a learning algorithm is.

It turns a rollout's transitions into targets, and says what a network loses by missing them.
Rollouts, minibatches, checkpoints, studies and learning within a life are the same for all.
"""

from abc import abstractmethod
from itertools import accumulate
from typing import Annotated, Any, ClassVar, NamedTuple

from animat.brains.network import Network, concatenated
from animat.lazy import Array, ArrayLike, jax, jnp, optax
from animat.parts import AnyMember, Variant

Batch = dict[str, Array]
"""Arrays that end in `[steps, batch]`, by name."""


class Hyperparameters(NamedTuple):
    """The learner's settings at one update."""

    learning_rate: float
    entropy: float
    clip: float
    least_spread: float
    setbacks: float  # the weight of a negative advantage
    value_weight: float
    max_gradient: float
    discount: float
    gae_lambda: float
    progress: float  # the share of training that is done
    standardise: bool = True  # whether a batch is large enough to scale advantages by


class Transitions(NamedTuple):
    """A stretch of some animats' lives. Arrays end in `[steps, batch]`.

    The moment after a life's last step still shows that life, but is not `alive`.
    """

    alive: Array
    action: Array
    log_probability: Array  # that the action had when it was taken
    reward: Array  # heads first
    died: Array  # in this step. A life that the time limit cuts off has not.
    continues: Array  # whether a return looks beyond this step, or has reached the horizon


class Estimates(NamedTuple):
    """What networks make of some moments. An actor has no values, and a critic no preferences."""

    preferences: Any  # [heads, choices, ...]
    values: Any  # [heads, ...]


class Role(NamedTuple):
    """How many of a network's outputs are of each kind."""

    heads: int
    choices: int  # 0 for a critic
    has_values: bool

    def read(self, outputs: Array) -> Estimates:
        preferences = outputs[: self.heads * self.choices]
        return Estimates(
            preferences.reshape(self.heads, -1, *outputs.shape[1:]) if self.choices else None,
            outputs[-self.heads :] if self.has_values else None,
        )


class Optimised(NamedTuple):
    """A network with the state of its optimiser."""

    network: Network
    optimiser: Any  # None for plain gradient descent


class Experience(NamedTuple):
    """What networks learn from. Arrays end in `[steps of a sequence, sequences]`."""

    features: Array
    alive: Array
    targets: Batch


class Algorithm(Variant, tag="kind", default="ppo"):
    """How rewards change a brain."""

    defaults: ClassVar[dict[str, Any]] = {}
    """The learner's settings that suit it, where they differ from the preset's."""

    @classmethod
    def from_table(cls, table: Any) -> Variant:
        return super().from_table({cls.tag: table} if isinstance(table, str) else table)

    def heads(self, needs: int) -> int:
        """1, or `needs` to be given each need's reward apart."""
        return 1

    def policy(self, preferences: Array, progress: ArrayLike) -> Array:
        """The logit of each choice."""
        return preferences.sum(axis=0)

    @abstractmethod
    def targets(self, steps: Transitions, estimates: Estimates, settings: Hyperparameters) -> Batch:
        """Whatever `loss` needs of each step. The estimates are of one more moment than that."""

    @abstractmethod
    def loss(
        self, estimates: Estimates, targets: Batch, settings: Hyperparameters
    ) -> tuple[Array, Batch]:
        """One network's loss at each step, and any of the diagnostics that training logs."""

    def optimiser(self) -> Any:
        """The Optax transformation of a gradient into a direction."""
        return _flattened(optax.scale_by_adam(eps=1e-5))

    def init(self, network: Network) -> Optimised:
        return Optimised(network, self.optimiser().init(network))

    def update(
        self,
        optimised: Optimised,
        memory: Array,
        minibatch: Experience,
        settings: Hyperparameters,
        role: Role,
    ) -> Optimised:
        """One gradient step. `memory` is the network's at the start of each sequence."""

        def loss(network: Network) -> Array:
            return self.assess(network, memory, minibatch, settings, role)[0]

        direction, state = clipped(jax.grad(loss)(optimised.network), settings.max_gradient), None
        if optimised.optimiser is not None:
            direction, state = self.optimiser().update(direction, optimised.optimiser)
        network = optax.tree.add_scale(optimised.network, -settings.learning_rate, direction)
        return Optimised(network, state)

    def assess(
        self,
        network: Network,
        memory: Array,
        minibatch: Experience,
        settings: Hyperparameters,
        role: Role,
    ) -> tuple[Array, Batch]:
        """The mean loss and diagnostics."""
        _, outputs = network.unroll(memory, minibatch.features, minibatch.alive)
        per_step = self.loss(role.read(outputs), minibatch.targets, settings)
        return jax.tree.map(lambda values: average(values, minibatch.alive), per_step)


AnyAlgorithm = Annotated[Algorithm, AnyMember()]


def _flattened(inner: Any) -> Any:
    """`optax.flatten` with a faster join. On one vector, Adam is a few operations in all."""

    def update(gradient: Any, state: Any, _: Any = None) -> tuple[Any, Any]:
        leaves, structure = jax.tree.flatten(gradient)
        direction, state = inner.update(concatenated([each.ravel() for each in leaves]), state)
        pieces = jnp.split(direction, [*accumulate(each.size for each in leaves[:-1])])
        shapes = (each.shape for each in leaves)
        return jax.tree.unflatten(structure, map(jnp.reshape, pieces, shapes)), state

    return optax.GradientTransformation(optax.flatten(inner).init, update)


def clipped(gradient: Any, norm: float) -> Any:
    """`gradient`, shortened to `norm` if it is longer."""
    return optax.tree.scale(norm / jnp.maximum(optax.tree.norm(gradient), norm), gradient)


def average(values: ArrayLike, counted: Array) -> Array:
    return jnp.where(counted, values, 0).sum() / jnp.maximum(counted.sum(), 1)


def entropy(log_probabilities: Array) -> Array:
    return -(jnp.exp(log_probabilities) * log_probabilities).sum(axis=0)
