"""A number of a scenario that changes with a clock."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from animat.errors import FieldError
from animat.motivation.utilities import Value, namespace
from animat.parts import Pair, Part, Positive, as_list
from animat.world.habitat import Habitat
from animat.world.state import State

HOURS = 24


class Schedule(Part):
    """Makes some decimal numbers of the world, its foods or its species a function of a clock."""

    field: Annotated[
        list[str],
        Field(min_length=1),
        BeforeValidator(as_list, json_schema_input_type=str | list[str]),
    ]
    """The dotted keys of the numbers, such as `"food.grass.per_step"`."""
    clock: Literal["training", "time", "age", "hour", "day"]
    """The share of training done; the steps of the world or of a life; the hour; or the day."""
    points: Annotated[list[Pair], Field(min_length=1, max_length=200)]
    """`[time, value]` pairs, in order. Until the first, a number is as it is written."""
    ramp: bool = False
    """Whether the value runs straight from point to point. Otherwise it steps at each."""
    period: Positive | None = None
    """The time after which the points repeat. On the clock of hours it is 24."""
    relative: bool = False
    """Whether the values multiply the numbers as written, in place of replacing them."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        times = [time for time, _ in self.points]
        if any(later <= earlier for earlier, later in pairwise(times)):
            raise FieldError("points", "each time must be later than the one before.")
        last = self.cycle or (1 if self.clock == "training" else times[-1])
        if times[0] < 0 or times[-1] > last:
            raise FieldError("points", f"times on this clock run from 0 to {last:g}.")
        return self

    @property
    def cycle(self) -> float | None:
        return HOURS if self.period is None and self.clock == "hour" else self.period

    def values(self, written: float) -> list[float]:
        """Every value that a number takes at a point."""
        return [value * written if self.relative else value for _, value in self.points]

    def at(self, time: Value, written: Value) -> Value:
        """The value at a time, of a number that is `written` in the scenario."""
        xp = namespace(time)
        points = list(zip((when for when, _ in self.points), self.values(written), strict=True))
        if (cycle := self.cycle) is not None:
            time = time % cycle
            (first, opening), (last, closing) = points[0], points[-1]
            points = [(last - cycle, closing), *points, (first + cycle, opening)]
        result = written
        for (start, value), (end, following) in pairwise([*points, points[-1]]):
            if self.ramp:
                value = value + (following - value) * (time - start) / xp.maximum(end - start, 1e-9)
            result = xp.where(time >= start, value, result)
        return result

    def time(self, habitat: Habitat, state: State, species: str | None) -> Value:
        """What the clock reads: for each animat of a `species` by age, or else for each world."""
        if self.clock == "age" and species:
            return state.animats[species].age
        if self.clock == "hour":
            return habitat.hour(state.clock)
        if self.clock == "day":
            if date := habitat.light.first_day:  # the days then repeat as the sky's do
                elapsed = state.clock % (habitat.calendar.days * habitat.day)
                return date.timetuple().tm_yday + 0.5 + elapsed / habitat.day
            return 0.5 + state.clock / habitat.day
        return state.progress if self.clock == "training" else state.age
