"""How good one value of one variable is: Eq. 3.6 and the satiation signal of §3.1.6."""

from abc import abstractmethod
from typing import Annotated, Any, TypeAlias

import numpy as np
from pydantic import Field, field_validator

from animat.parts import Amount, AnyMember, Number, Pair, Positive, Variant

Value: TypeAlias = Any
"""A float, a NumPy array or a JAX array."""

AboveOne = Annotated[Number, Field(gt=1)]


def namespace(value: Value) -> Any:
    """The array library that `value` belongs to."""
    return value.__array_namespace__() if hasattr(value, "__array_namespace__") else np


class Utility(Variant, tag="utility"):
    """One signal about one variable: `weight * shape(value) + addend` (§3.1.7)."""

    weight: Number = 1
    """Multiplies the shape. A negative weight turns it upside down."""
    addend: Number = 0
    """Added after the weight."""
    over: Pair | None = None
    """The two values of the variable that the shape sees as 0 and 1, if not 0 and 1."""

    @field_validator("over")
    @classmethod
    def _distinct(cls, over: list[float] | None) -> list[float] | None:
        if over and over[0] == over[1]:
            raise ValueError("give two different numbers")
        return over

    @abstractmethod
    def shape(self, value: Value, xp: Any) -> Value:
        """The unweighted utility. `xp` is `numpy` or `jax.numpy`, to match `value`."""

    def __call__(self, value: Value) -> Value:
        if self.over:
            value = (value - self.over[0]) / (self.over[1] - self.over[0])
        return self.weight * self.shape(value, namespace(value)) + self.addend


AnyUtility = Annotated[Utility, AnyMember()]


class Linear(Utility, name="linear"):
    """More is better, always by as much."""

    def shape(self, value: Value, xp: Any) -> Value:
        return value


class Logarithmic(Utility, name="logarithmic"):
    """More is better, with diminishing returns."""

    base: AboveOne = 10
    """The larger, the sooner returns diminish."""

    def shape(self, value: Value, xp: Any) -> Value:
        return xp.log1p((self.base - 1) * value) / xp.log(self.base)


class Root(Utility, name="root"):
    """More is better, and the first little is worth most."""

    power: Annotated[float, Field(gt=0, lt=1)] = 0.5
    """0.5 is the square root."""

    def shape(self, value: Value, xp: Any) -> Value:
        return xp.power(value, self.power)


class Sigmoid(Utility, name="sigmoid"):
    """A smooth step from bad to good."""

    midpoint: Number = 0.5
    """Where the utility is one half."""
    steepness: Positive = 10
    """The larger, the sharper the step."""

    def shape(self, value: Value, xp: Any) -> Value:
        # The logistic function, in a form that cannot overflow.
        return 0.5 + 0.5 * xp.tanh(self.steepness * (value - self.midpoint) / 2)


class UpperSigmoid(Utility, name="upper_sigmoid"):
    """Rises from 0 and levels off at 1."""

    steepness: Positive = 5
    """The larger, the sooner it levels off."""

    def shape(self, value: Value, xp: Any) -> Value:
        return xp.tanh(self.steepness * value / 2)


class Parabolic(Utility, name="parabolic"):
    """Best at a set point, with a rounded top."""

    centre: Number = 0.5
    """The set point."""
    power: AboveOne = 2
    """The larger, the flatter the top."""

    def shape(self, value: Value, xp: Any) -> Value:
        return 1 - xp.abs(value - self.centre) ** self.power


class Exponential(Utility, name="exponential"):
    """Best at a set point, with a sharp peak."""

    centre: Number = 0.5
    """The set point."""
    base: AboveOne = 2
    """The larger, the faster it falls."""

    def shape(self, value: Value, xp: Any) -> Value:
        return 2 - self.base ** xp.abs(value - self.centre)


class Bell(Utility, name="bell"):
    """Best at a set point, and near 0 far from it."""

    centre: Number = 0.5
    """The set point."""
    width: Positive = 1 / 3
    """The distance from the centre at which the utility is 1/e."""

    def shape(self, value: Value, xp: Any) -> Value:
        return xp.exp(-(((value - self.centre) / self.width) ** 2))


class Satiation(Utility, name="satiation"):
    """A penalty for having too much (§3.1.6)."""

    above: Number = 0.8
    """Where the penalty starts."""
    strength: Amount = 20
    """Multiplies the squared excess."""

    def shape(self, value: Value, xp: Any) -> Value:
        return -self.strength * xp.maximum(value - self.above, 0) ** 2
