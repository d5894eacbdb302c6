"""The `[world]` table: a space, its day, and what fills it."""

from typing import Self

import jax.numpy as jnp
from jax import Array
from pydantic import model_validator

from animat.errors import require_known
from animat.motivation import Value
from animat.parts import Name, Number, Part, PositiveCount
from animat.world.light import Light
from animat.world.smell import Smell
from animat.world.space import Space
from animat.world.state import State
from animat.world.terrain import Terrain


class WorldField(Part):
    """A quantity that varies with place and time, such as temperature. Its parts are added."""

    base: Number = 0
    """The value at the surface at midnight."""
    sun: Number = 0
    """Added at noon, and less as the sun sinks."""
    depth: Number = 0
    """Added at the bottom, and less towards the surface."""
    regions: dict[Name, Number] = {}
    """Added inside each of these regions."""


class Habitat(Space):
    """The place where the animats live."""

    day: PositiveCount = 1000
    """Steps from noon to noon."""
    time_limit: PositiveCount = 8000
    """Steps after which a life is cut short, and counted as censored."""
    rebuild: bool = False
    """Whether the world is built anew once no focal animat is left. Otherwise each is reborn."""
    light: Light = Light()
    """Sunlight."""
    smell: Smell = Smell()
    """How smells spread."""
    fields: dict[Name, WorldField] = {}
    """Quantities that needs can follow and senses can read."""

    @model_validator(mode="after")
    def _fields_name_regions(self) -> Self:
        for name, field in self.fields.items():
            for region in field.regions:
                require_known(f"fields.{name}.regions.{region}", "region", region, self.regions)
        return self

    def time_of_day(self, clock: Value) -> Value:
        """From 0 at noon, through 0.5 at midnight, towards 1."""
        return clock % self.day / self.day

    @property
    def is_sea(self) -> bool:
        """Whether light fades along the last axis, which is otherwise a direction like any."""
        return self.light.attenuation != "none"

    def light_at(self, clock: Value, depth: Value) -> Value:
        """The light in a row of cells."""
        return self.light.intensity(self.time_of_day(clock), depth / self.size[-1])

    def field_at(self, name: str, state: State, position: Array) -> Array:
        field = self.fields[name]
        terrain = Terrain(self, state.patches)
        value = field.base + field.depth * position[-1] / self.size[-1]
        value += field.sun * self.light.sun(self.time_of_day(state.clock))
        for region, extra in field.regions.items():
            value += jnp.where(terrain.box(region).contains(position), extra, 0)
        return value
