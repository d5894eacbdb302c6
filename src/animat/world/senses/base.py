"""What every sense provides."""

import math
from abc import abstractmethod
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, NamedTuple

from animat.lazy import Array, jnp
from animat.motivation import Value
from animat.parts import AnyMember, Variant
from animat.world.habitat import Habitat
from animat.world.space import Space
from animat.world.subject import Subject

if TYPE_CHECKING:
    from animat.world.body import Body
    from animat.world.ecosystem import Ecosystem


Signal = Literal["contact", "intensity", "direction", "attraction", "field"]
"""What a sense can tell of something.

- `contact`: one value, above 0 when it is within reach.
- `intensity`: one value, which grows as it comes nearer.
- `direction`: a value for each axis, which together point towards it.
- `attraction`: a direction whose length is 1 over the distance squared.
- `field`: one value, that of one of `world.fields` where the animat is.
"""
VECTORS: tuple[Signal, ...] = ("direction", "attraction")


class Detection(NamedTuple):
    """One thing that a sense tells, and where in its reading."""

    of: str  # a food, a species or a field
    signal: Signal
    row: int = 0


class Sense(Variant, tag="kind"):
    """A few numbers that each animat perceives at each step."""

    feels_wakes: ClassVar[bool] = False
    """Whether the reading is the wake of other animats in each direction, which a dash flees."""
    takes_effects: ClassVar[bool] = False
    """Whether effects may add to the reading."""

    @abstractmethod
    def read(self, me: Subject, previous: Array) -> Array:
        """The reading, `[values, animats, worlds]`. `previous` is the last one, or 0 at birth."""

    def labels(self, space: Space) -> list[str]:
        """A name for each value of the reading. A lone value needs none."""
        return [""]

    def detects(self, space: Space) -> list[Detection]:
        """What the reading tells, so that scripts can steer by it and `check` can count it."""
        return []

    def squared_range(self, me: Subject, kind: str) -> Array:
        """The square of the distance, in cells, at which it detects each member of a kind."""
        return jnp.where(me.state.locate(kind)[1], jnp.inf, 0)

    def smells(self) -> list[str]:
        """The foods and species whose smell the world must spread, in `me.state.smells`."""
        return []

    def controls(self) -> str | None:
        """The dotted number of a motivation that takes the value of its variable."""
        return None

    def vectors(self, space: Space) -> list[int]:
        """The first value of each direction in the reading, which has a value for each axis."""
        return [each.row for each in self.detects(space) if each.signal in VECTORS]

    def variable(self, reading: Value) -> Value | None:
        """What a motivation that names this sense gets, if it may name it."""
        return reading[0] if len(reading) == 1 else None

    def domain(self, habitat: Habitat) -> tuple[float, float]:
        """The range of that variable, for plots."""
        return 0, 1

    def bounds(self, ecosystem: "Ecosystem") -> list[tuple[float, float]]:
        """The least and most that each value of the reading can be."""
        return [(-math.inf, math.inf)] * len(self.labels(ecosystem.habitat))

    def encode(self, reading: Array, habitat: Habitat) -> Array:
        """The reading as a network should get it: with the same shape, and about 1 in size."""
        return reading

    def check(self, ecosystem: "Ecosystem", body: "Body") -> None:
        """Raise a `FieldError` if the sense cannot work in this world and body."""


AnySense = Annotated[Sense, AnyMember()]


def compress(vector: Array, faintest: float) -> Array:
    """Keep the direction along the first axis, and make the length logarithmic."""
    length = jnp.sqrt(sum(component**2 for component in vector) + (faintest / 100) ** 2)
    return vector * (jnp.log1p(length / faintest) / (length * jnp.log1p(1 / faintest)))
