"""A study file: what to vary, what to measure, and what is claimed."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from animat.errors import FieldError, require_known
from animat.parts import Count, Name, Names, Part
from animat.studies.charts import Chart
from animat.studies.claims import Claim
from animat.studies.formulas import Formula

MOST_RUNS = 10_000
EVERY_MOTIVATION = ["all"]
EVALUATE = "evaluate."


def _distinct(values: list[Any]) -> list[Any]:
    texts = [repr(value) for value in values]
    if len(set(texts)) < len(texts):
        raise FieldError("", f"{max(texts, key=texts.count)} is listed twice. Remove one.")
    return values


def _counted(seeds: Any) -> Any:
    if isinstance(seeds, Iterable) and not isinstance(seeds, str):
        return seeds
    if isinstance(seeds, bool) or seeds not in range(1, MOST_RUNS + 1):
        raise FieldError("", f"give a count from 1 to {MOST_RUNS:,}, or a list such as [0, 1].")
    return list(range(int(seeds)))


def _as_table(names: Any) -> Any:
    names = [names] if isinstance(names, str) else names
    return {str(name): {} for name in _distinct(names)} if isinstance(names, list) else names


Choice = Annotated[Names, AfterValidator(_distinct)]
Values = Annotated[list[Any], Field(min_length=1, max_length=MOST_RUNS), AfterValidator(_distinct)]
Seeds = Annotated[
    list[Count],
    Field(min_length=1, max_length=MOST_RUNS),
    BeforeValidator(_counted),
    AfterValidator(_distinct),
]


class Settings(Part):
    """What a study, one of its scenarios or one of its variants can say about its runs."""

    motivations: Choice | None = None
    """Those to compare, or "all". The scenario's own if omitted everywhere."""
    set: dict[str, Any] = {}
    """Overrides of the scenario."""
    evaluate: dict[str, Any] = {}
    """How to test the trained brain again: the arguments of `evaluate`, with overrides in `set`."""
    sweep: dict[str, Values] = {}
    """A list of values for each field to vary. Every combination is run."""

    @model_validator(mode="after")
    def _leaves_seeds_alone(self) -> Self:
        for field, keys in {"set": self.set, "sweep": self.sweep}.items():
            if "seed" in keys:
                raise FieldError(f"{field}.seed", "list seeds in `seeds`, at the top of the file.")
        return self

    @property
    def changes(self) -> dict[str, Any]:
        """`set` and `evaluate` together, under the keys by which `sweep` knows them."""
        return self.set | {EVALUATE + key: value for key, value in self.evaluate.items()}


class Experiment(Settings):
    """One of a study's scenarios."""

    file: str | None = None
    """Its path from the study's file. The scenario's name if omitted."""
    variants: dict[Name, Settings] = {}
    """Named alternatives of this scenario alone."""


class Variation(Settings):
    """A variant: changes that belong together under one name."""

    scenarios: Annotated[list[str], Field(min_length=1)] | None = None
    """Those of the study's scenarios that it applies to. All if omitted."""


class Design(Settings):
    """Every scenario, in every variant, motivation and swept value, with every seed."""

    format: Literal[1] = 1
    """The version of the file format."""
    name: Annotated[str, Field(min_length=1, max_length=200)] = "study"
    """What its folder and its report are called. The file's name if omitted."""
    description: str = ""
    """The question that it asks."""
    scenarios: Annotated[dict[str, Experiment], Field(min_length=1), BeforeValidator(_as_table)]
    """Built-in names, or files relative to this one."""
    variants: dict[Name, Variation] = {}
    """Named alternatives."""
    seeds: Seeds = 5  # type: ignore[assignment]
    """A count, which starts from 0, or a list."""
    measures: dict[Name, Formula] = {}
    """Further measures, each worked out from a run's others."""
    claims: list[Claim] = []
    """Statements to judge from the runs."""
    by_variant: bool = False
    """Whether every claim is judged within each variant, to see which hold under all."""
    figures: list[Chart] = []
    """Figures that set the results beside theory or published data."""
    illustrated: bool = False
    """Whether the report also draws each motivation's happiness and each world's smells."""

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        for name, variant in self.variants.items():
            for scenario in variant.scenarios or ():
                require_known(f"variants.{name}.scenarios", "scenario", scenario, self.scenarios)
        for scenario, experiment in self.scenarios.items():
            if twice := experiment.variants.keys() & self.variants.keys():
                raise FieldError(f"variants.{min(twice)}", f"{scenario} has one of that name too.")
            if not (variants := self.variants_of(scenario)):
                raise FieldError("scenarios", f"no variant applies to {scenario!r}. Add one.")
            for name, each in variants.items():
                if both := each.changes.keys() & (self.sweep | experiment.sweep | each.sweep):
                    problem = "it is also swept. Remove it from one of them."
                    raise FieldError(f"variants.{name}.set.{min(both)}", problem)
        return self

    def variants_of(self, scenario: str) -> dict[str, Settings]:
        own = self.scenarios[scenario].variants
        if not (own or self.variants):
            return {"": Settings()}
        shared = {
            name: each
            for name, each in self.variants.items()
            if each.scenarios is None or scenario in each.scenarios
        }
        return {**shared, **own}

    def only(self, scenarios: Sequence[str]) -> Self:
        """Some of the scenarios, with the claims and figures that need no other."""
        for name in scenarios:
            require_known("`only=`", "scenario", name, self.scenarios)
        return self.replace(
            scenarios={name: each for name, each in self.scenarios.items() if name in scenarios},
            claims=[claim for claim in self.claims if claim.scenarios <= {*scenarios}],
            figures=[chart for chart in self.figures if chart.scenario in scenarios],
        )
