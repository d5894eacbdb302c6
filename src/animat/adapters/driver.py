"""Stepping worlds from Python, one call at a time.

A step is a few dozen microseconds of work, and each array that enters or leaves a compiled
function adds a few more. So the state crosses as one array, and so does each species' timestep.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from jax import Array
from numpy.typing import NDArray

from animat.adapters.functional import Steering, Timestep
from animat.errors import AnimatError, require_known
from animat.parts import LARGEST_NUMBER
from animat.simulation import Carry
from animat.world import Conditions

METADATA = {"render_modes": ["rgb_array"], "render_fps": 30}
MOST_JOINED = 2048  # numbers in an array; copying a larger one costs more than passing it

Records = dict[str, NDArray[np.void]]
"""For each species, `[worlds, animats]` with the fields of a `Timestep`."""
Joined = tuple[Array, list[Array]]


def _bits(values: Array) -> Array:
    return values.astype(jnp.int32) if values.dtype == bool else values.view(jnp.int32)


def _is_small(leaf: Any) -> bool:
    return leaf.size <= MOST_JOINED and (leaf.dtype == bool or leaf.dtype.itemsize == 4)


def _join(carry: Carry) -> Joined:
    """The bits of all the small arrays as one, and the large arrays."""
    leaves = jax.tree.leaves(carry)
    small = [_bits(leaf).ravel() for leaf in leaves if _is_small(leaf)]
    return jnp.concatenate(small), [leaf for leaf in leaves if not _is_small(leaf)]


def _split(joined: Joined, shapes: Carry) -> Carry:
    """The inverse of `_join`."""
    sizes = [leaf.size for leaf in jax.tree.leaves(shapes) if _is_small(leaf)]
    small, large = iter(jnp.split(joined[0], list(accumulate(sizes))[:-1])), iter(joined[1])

    def restore(like: Any) -> Array:
        if not _is_small(like):
            return next(large)
        bits = next(small).reshape(like.shape)
        return bits != 0 if like.dtype == bool else bits.view(like.dtype)

    return jax.tree.map(restore, shapes)


def _as_rows(timestep: Timestep) -> Array:
    columns = [_bits(values)[..., None] for values in timestep[1:]]
    return jnp.concatenate([_bits(timestep.observation), *columns], axis=-1)


def _record_type(rows: int) -> np.dtype[np.void]:
    """How NumPy reads one of those rows."""
    types = [(np.float32, (rows,)), np.float32, *[np.int32] * (len(Timestep._fields) - 2)]
    return np.dtype(list(zip(Timestep._fields, types, strict=True)))


@dataclass(frozen=True)
class _Job:
    identity: str
    worlds: int
    steering: Steering = field(compare=False)


class _Programs(NamedTuple):
    reset: Any
    step: Any
    split: Any


@lru_cache(maxsize=16)
def _programs(job: _Job) -> _Programs:
    """Shared by equal environments, as learners often make many."""
    steering = job.steering
    shapes, _ = jax.eval_shape(steering.reset, jax.ShapeDtypeStruct((job.worlds,), np.uint32))

    def leaving(carry: Carry, timesteps: dict[str, Timestep]) -> tuple[Joined, list[Array]]:
        return _join(carry), [_as_rows(timesteps[species]) for species in steering.seats]

    def reset(seeds: Array, conditions: Conditions | None) -> Any:
        return leaving(*steering.reset(seeds, conditions))

    def step(joined: Joined, actions: dict[str, Array], conditions: Conditions | None) -> Any:
        return leaving(*steering.step(_split(joined, shapes), actions, conditions))

    split = jax.jit(lambda joined: _split(joined, shapes))
    return _Programs(jax.jit(reset), jax.jit(step, donate_argnums=0), split)


class Driver:
    """A batch of worlds that keeps its own state, and speaks NumPy."""

    def __init__(
        self, steering: Steering, worlds: int, curriculum: int | None, render_mode: str | None
    ) -> None:
        if render_mode:
            require_known("render_mode", "mode", render_mode, ["rgb_array"])
        if curriculum is not None and (curriculum is True or curriculum < 1):
            raise AnimatError(
                "curriculum: give the steps that training will take, such as 100_000."
            )
        self.steering, self.worlds, self.curriculum = steering, worlds, curriculum
        self.steps = 0  # of the focal animats that are steered, as in training
        self._steps_per_call = worlds * steering.seats[steering.scenario.focus]
        self._types = {
            name: _record_type(len(layout.labels)) for name, layout in steering.layouts.items()
        }
        self._job = _Job(steering.identity, worlds, steering)
        self._joined: Joined | None = None

    def observation_space(self, species: str) -> spaces.Box:
        """Needs keep to their domains. A sense states no bounds."""
        layout = self.steering.layouts[species]
        bounds = np.tile(np.float32([-LARGEST_NUMBER, LARGEST_NUMBER]), (len(layout.labels), 1))
        if not self.steering.scaled:
            for name, need in layout.body.needs.items():
                bounds[layout.rows(name)] = need.domain
        return spaces.Box(*bounds.T)

    def reset(self, rng: np.random.Generator) -> Records:
        seeds = rng.integers(2**32, size=self.worlds, dtype=np.uint32)
        self._joined, rows = _programs(self._job).reset(seeds, self._conditions())
        return self._read(rows)

    def step(self, actions: dict[str, Any]) -> Records:
        """`actions` holds `[worlds, animats]` for each species."""
        self._joined, rows = _programs(self._job).step(self._state(), actions, self._conditions())
        self.steps += self._steps_per_call
        return self._read(rows)

    def render(self, world: int = 0) -> NDArray[np.uint8]:
        from animat.views.renderer import render  # needs the viewer extra

        state = _programs(self._job).split(self._state()).state
        return render(self.steering.scenario.build_world(), state, world)

    def _state(self) -> Joined:
        if self._joined is None:
            raise ResetNeeded("call reset() first.")
        return self._joined

    def _conditions(self) -> Conditions | None:
        if self.curriculum is None:
            return None
        eased = self.steering.scenario.learner.conditions(self.steps / self.curriculum)
        return eased._replace(exploring=self.steering.conditions.exploring)

    def _read(self, rows: list[Array]) -> Records:
        records = {}
        for (species, kind), own in zip(self._types.items(), rows, strict=True):
            records[species] = record = np.asarray(own).view(kind)[..., 0]
            if not np.isfinite(record["reward"]).all():
                name = self.steering.scenario.species[species].motivation
                raise AnimatError(
                    f"species.{species}.motivations.{name}: the reward is not finite. "
                    "Make it finite over the whole domain."
                )
        return records
