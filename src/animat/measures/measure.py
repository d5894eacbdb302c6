"""A measure: any quantity, by any grouping."""

import math
from typing import Annotated, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from animat.errors import FieldError, require_known
from animat.measures.quantities import YES_OR_NO, Quantity, quantities
from animat.measures.tally import Bins, Categories, Grouping, Tally
from animat.parts import Name, Number, Part, Positive, Span, as_list, inside
from animat.world import Layout

USUAL_BINS = 20
MOST_GROUPINGS = 3
MOST_GROUPS = 20_000

Quantities = Annotated[list[str], BeforeValidator(as_list, json_schema_input_type=str | list[str])]
Edges = Annotated[list[Number], Field(min_length=2)]


class Measure(Part):
    """The mean of a quantity, or the share of time at each of its values, in any groups."""

    title: str = ""
    """What the report calls it."""
    species: Name | None = None
    """Whose steps are measured. The focal species' if omitted."""
    mean: str | None = None
    """The quantity to average, such as `depth`, a need, `ate.FOOD` or `action.CHOICE`."""
    per: str | None = None
    """Divides the sum of `mean` by the sum of this, such as `meal`, and not by the steps."""
    share: Quantities = []
    """In place of `mean`: quantities between whose values the steps are shared out."""
    by: Quantities = []
    """Quantities to group by, such as `age`, `hour`, `action` or `region`."""
    bins: dict[str, Positive | Edges] = {}
    """For a number in `by` or `share`, the width of its bins or their edges. 20 bins if omitted."""
    where: dict[str, bool | str | Span] = {}
    """Only steps count at which each of these quantities has this label, or lies in this range."""

    @model_validator(mode="after")
    def _says_what_to_measure(self) -> Self:
        if (self.mean is None) == (not self.share):
            raise FieldError("mean", "give either `mean` or `share`.")
        if self.per and self.share:
            raise FieldError("per", "only a `mean` can have one. Remove it.")
        grouped = [*self.by, *self.share]
        if len(grouped) > MOST_GROUPINGS or len(set(grouped)) < len(grouped):
            raise FieldError("by", f"with `share`, name at most {MOST_GROUPINGS}, each once.")
        for name, edges in self.bins.items():
            require_known(f"bins.{name}", "grouping", name, grouped)
            if isinstance(edges, list) and np.diff(edges).min() <= 0:
                raise FieldError(f"bins.{name}", "each edge must be above the one before.")
        return self

    def check(self, layout: Layout) -> None:
        """Raise a `FieldError` if the species cannot be measured in this way."""
        self.tally(quantities(layout))

    def tally(self, known: dict[str, Quantity]) -> Tally:
        """How to count it, for a species that has these quantities."""
        numbers = {"mean": self.mean, "per": self.per}
        named = {"by": self.by, "share": self.share, "where": list(self.where)}
        for field, names in (named | {key: [n] for key, n in numbers.items() if n}).items():
            for name in names:
                require_known(field, "quantity", name, known)
                if field in numbers and known[name].labels not in ((), YES_OR_NO):
                    raise FieldError(field, f"{name!r} is no number. Use `share = {name!r}`.")

        def grouping(name: str) -> Grouping:
            with inside("bins", name):
                return _grouping(name, known[name], self.bins.get(name))

        def condition(name: str) -> tuple[Grouping, int]:
            with inside("where", name):
                return _condition(name, known[name], self.where[name])

        tally = Tally(
            self.mean,
            self.per,
            tuple(map(grouping, self.by)),
            tuple(map(grouping, self.share)),
            tuple(map(condition, self.where)),
            self._bounds(known),
        )
        _require_few("by", tally.size)
        return tally

    def _bounds(self, known: dict[str, Quantity]) -> tuple[float, float]:
        if self.mean is None:
            return 0, 1
        if self.mean in ("happiness", "reward") or self.mean.startswith("observed."):
            return -math.inf, math.inf
        quantity = known[self.mean]
        low, high = (0, 1) if quantity.labels else quantity.domain or (0, math.inf)
        return (0 if low >= 0 else -math.inf, math.inf) if self.per else (low, high)


def _require_few(field: str, groups: float) -> None:
    if groups > MOST_GROUPS:
        raise FieldError(
            field, f"{groups:,.0f} groups is over the limit of {MOST_GROUPS:,}. Use wider bins."
        )


def _grouping(name: str, quantity: Quantity, bins: float | list[float] | None) -> Grouping:
    if quantity.labels:
        if bins is not None:
            raise FieldError("", f"its groups are {', '.join(quantity.labels)}. Remove the bins.")
        return Categories(name, quantity.labels)
    if not isinstance(bins, list):
        if quantity.domain is None:
            raise FieldError("", "it has no fixed range, so give edges, such as [0, 0.5, 1].")
        low, high = quantity.domain
        width = bins or (1 if name == "hour" else (high - low) / USUAL_BINS) or 1
        width = math.ceil(width) if quantity.whole else width
        _require_few("", (high - low) / width)
        count = max(math.ceil(round((high - low) / width, 6)), 1)
        bins = [*(float(f"{low + n * width:.12g}") for n in range(count)), max(high, low + 1e-9)]
    edges = sorted({math.ceil(edge) if quantity.whole else edge for edge in bins})
    if len(edges) < 2:
        raise FieldError("", "no whole number lies from the first up to the last. Widen it.")
    return Bins(name, tuple(edges), quantity.whole)


def _condition(
    name: str, quantity: Quantity, wanted: bool | str | list[float]
) -> tuple[Grouping, int]:
    if bool(quantity.labels) == isinstance(wanted, list):
        choices = ", ".join(map(repr, quantity.labels))
        raise FieldError("", f"give one of {choices}." if choices else "give a range, [low, high].")
    if isinstance(wanted, list):
        return _grouping(name, quantity, wanted), 0
    label = YES_OR_NO[wanted] if isinstance(wanted, bool) else wanted
    require_known("", "value", label, quantity.labels)
    return Categories(name, quantity.labels), quantity.labels.index(label)
