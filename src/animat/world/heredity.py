"""Breeding, and traits that offspring inherit."""

from typing import Annotated, Self

import jax.numpy as jnp
from jax import Array
from jax.scipy.special import ndtri
from pydantic import Field, model_validator

from animat.errors import FieldError
from animat.parts import Amount, Count, Name, Number, Part, Positive, Share, Span
from animat.world.dice import Dice


class Breeding(Part):
    """When an animat has one offspring, on its own cell. Only `simulate` lets animats breed."""

    gives: Annotated[dict[Name, Positive], Field(min_length=1)]
    """What passes from the parent's needs to the offspring's. Its other needs begin at `start`."""
    cost: dict[Name, Amount] = {}
    """What the parent loses besides."""
    above: dict[Name, Number] = {}
    """The levels that the parent must have. It must also survive paying."""
    chance: Share = 0.01
    """The probability of breeding on each step that it can."""
    from_age: Count = 0
    """The age of maturity, in steps."""

    def price(self, need: str) -> float:
        return self.gives.get(need, 0) + self.cost.get(need, 0)


class Trait(Part):
    """A number that differs between individuals. Training covers its whole range."""

    field: str | None = None
    """The dotted field of the species that it sets. With none it is an unseen, neutral marker."""
    range: Span
    """The values it can take."""
    founders: Span | None = None
    """The values in the first generation of a simulation. The whole range if omitted."""
    mutation: Amount = 0.05
    """The standard deviation of the change from parent to offspring, as a share of the range."""

    @model_validator(mode="after")
    def _founders_in_range(self) -> Self:
        low, high = self.range
        if low == high:
            raise FieldError("range", "give two different numbers.")
        if self.founders and not low <= self.founders[0] <= self.founders[1] <= high:
            raise FieldError("founders", f"must lie within the range {self.range}.")
        return self

    def mutate(self, inherited: Array, dice: Dice) -> Array:
        """A Gaussian change, reflected at the ends of the range so that it has no bias."""
        low, high = self.range
        share = (inherited - low) / (high - low) + self.mutation * ndtri(
            dice.uniform(len(inherited))
        )
        return low + (high - low) * (1 - jnp.abs(share % 2 - 1))
