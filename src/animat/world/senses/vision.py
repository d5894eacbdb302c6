"""Proto-vision (§4.2.1), and sight that reaches only as far as the light allows."""

import math
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from animat.errors import require_known
from animat.lazy import Array, jnp
from animat.parts import Amount, Names, Share
from animat.world.habitat import Habitat
from animat.world.neighbours import attraction, offsets, over_sources
from animat.world.senses.base import Detection, Sense, compress
from animat.world.space import Space
from animat.world.subject import Subject

if TYPE_CHECKING:
    from animat.world.body import Body
    from animat.world.ecosystem import Ecosystem

FAINTEST = 1e-3  # one object, about 30 cells away


class Vision(Sense, name="vision"):
    """For each kind, the directions to its members over their distances squared, summed."""

    of: Names
    """The foods and species that it sees."""
    min_light: Share | None = None
    """Objects that stand in less light than this are unseen (§4.2.1.1)."""
    graded: bool = False
    """Whether each object counts in proportion to the light it stands in."""
    sighting_distance: Amount | None = None
    """How far off it sees an object of size 1 in bright light, in metres if the world has them.
    This is multiplied by size × √(light / (light + `half_saturation`)). Endless if omitted."""
    half_saturation: Annotated[float, Field(gt=0, le=1)] = 0.0005
    """The light at which it searches half the area that it does in bright light."""

    def labels(self, space: Space) -> list[str]:
        return [f"{kind}.{axis}" for kind in self.of for axis in space.axes]

    def detects(self, space: Space) -> list[Detection]:
        axes = len(space.axes)
        return [Detection(kind, "attraction", index * axes) for index, kind in enumerate(self.of)]

    def read(self, me: Subject, previous: Array) -> Array:
        return jnp.concatenate([self._see(me, kind) for kind in self.of])

    def squared_range(self, me: Subject, kind: str) -> Array:
        position, present = me.state.locate(kind)
        light = me.habitat.light_at(me.state.clock, position[-1])
        if self.min_light is not None:
            present &= light >= self.min_light
        if self.sighting_distance is None:
            return jnp.where(present, jnp.inf, 0)
        size = (me.ecosystem.food.get(kind) or me.other(kind).body).size
        furthest = self.sighting_distance * size / me.habitat.length(1)
        return jnp.where(present, furthest**2 * light / (light + self.half_saturation), 0)

    def _see(self, me: Subject, kind: str) -> Array:
        position, squared_range = me.state.locate(kind)[0], self.squared_range(me, kind)
        light = me.habitat.light_at(me.state.clock, position[-1])
        brightness = jnp.where(squared_range > 0, light if self.graded else 1.0, 0.0)
        if self.sighting_distance is None:
            return attraction(me.habitat, me.position, position, brightness)
        offset = jnp.stack(offsets(me.habitat, me.position, position)).astype(jnp.float32)
        squared = jnp.maximum((offset**2).sum(axis=0), 1)
        seen = jnp.where(squared <= squared_range, brightness, 0)
        return over_sources(jnp.add, offset * (seen / (squared * jnp.sqrt(squared))))

    def bounds(self, ecosystem: "Ecosystem") -> list[tuple[float, float]]:
        foods = {name: food.max or math.inf for name, food in ecosystem.food.items()}
        most = [foods.get(kind) or ecosystem.slots(kind) for kind in self.of]
        return [(-count, count) for count in most for _ in ecosystem.habitat.axes]

    def encode(self, reading: Array, habitat: Habitat) -> Array:
        return jnp.concatenate(
            [2 * compress(vector, FAINTEST) for vector in jnp.split(reading, len(self.of))]
        )

    def check(self, ecosystem: "Ecosystem", body: "Body") -> None:
        for kind in self.of:
            require_known("of", "food or species", kind, ecosystem.kinds)
