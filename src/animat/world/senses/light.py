"""Photoreception."""

from jax import Array

from animat.world.habitat import Habitat
from animat.world.senses.base import Sense
from animat.world.subject import Subject


class LightSense(Sense, name="light"):
    """The light where the animat is. Motivations can use it."""

    def read(self, me: Subject, previous: Array) -> Array:
        return me.habitat.light_at(me.state.clock, me.position[-1:])

    def encode(self, reading: Array, habitat: Habitat) -> Array:
        return 2 * reading
