"""A figure that a study's file asks for: its results beside theory or published data."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from animat.errors import FieldError
from animat.parts import Number, Part, as_list
from animat.studies.claims import Labels
from animat.studies.factors import Factors, cells_called


class Points(Part):
    """Values from outside the study."""

    x: list[Number | str] = []
    """Numbers, or the names of swept values or cells. If omitted, `y` holds everywhere."""
    y: Annotated[list[Number], Field(min_length=1), BeforeValidator(as_list)]
    """A value for each `x`."""

    @model_validator(mode="after")
    def _paired(self) -> Self:
        if len(self.y) != max(len(self.x), 1):
            raise FieldError("y", f"has {len(self.y)} values, and x has {len(self.x)}. Pair them.")
        return self


class Chart(Part):
    """A measure in some cells of one scenario."""

    scenario: str
    """Where."""
    of: Labels | None = None
    """The cells, as in a claim, but a name may fit several. All if omitted."""
    y: str = "mean_lifetime"
    """A measure. With a `*` it is several, drawn against whatever the `*` stands for."""
    x: str = ""
    """A swept key or a measure. If omitted, each cell has a row."""
    title: str = ""
    """Its heading."""
    caption: str = ""
    """What it shows."""
    x_label: str = ""
    """The name of `x` on its axis."""
    y_label: str = ""
    """The name of `y` on its axis."""
    theory: dict[str, Points] = {}
    """Predictions, drawn as dashed lines."""
    data: dict[str, Points] = {}
    """Observations, drawn as open markers."""
    data_label: str = ""
    """The unit of `data` where it is not that of `y`, which gives them a panel of their own."""

    def cells(self, factors: Factors) -> list[int]:
        found = (cells_called(factors, self.scenario, name) for name in self.of or [""])
        return list(dict.fromkeys(cell for cells in found for cell in cells))


def stands_for(pattern: str, measures: Iterable[str]) -> dict[str, float] | dict[str, str]:
    """The measures that fit a pattern, each with what its `*` is, as numbers if all of them are."""
    before, _, after = pattern.partition("*")
    texts = {
        name: name[len(before) :].removesuffix(after)
        for name in measures
        if name.startswith(before) and name[len(before) :].endswith(after)
    }
    with suppress(ValueError):
        return {name: float(text) for name, text in texts.items()}
    return texts
