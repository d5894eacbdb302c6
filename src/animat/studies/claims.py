"""Claims, and the one rule that judges them.

A claim is a list of hypotheses across training seeds. Each is decided by an exact one-sided test
at 5%: Mann and Whitney's against another cell, and the sign test against a number. A claim fails
if any goes against it, holds if all go for it, and is otherwise undecided.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from animat.analysis.intervals import Estimate, Floats
from animat.analysis.seeds import exceeds
from animat.errors import FieldError
from animat.parts import Number, Part, as_list
from animat.studies.factors import Factors, cell_called, cells_called, label
from animat.studies.samples import Samples

Decision = Literal["holds", "fails", "undecided"]
Direction = Literal["above", "below"]


Labels = Annotated[list[str], Field(min_length=1), BeforeValidator(as_list)]
Limits = Annotated[list[Number | str], BeforeValidator(as_list)]


class Hypothesis(NamedTuple):
    """One cell's measure against a number, or against that measure in a rival cell."""

    cell: int
    measure: str
    direction: Direction
    bound: float  # the number, or the factor on the rival's measure
    rival: int | None

    @property
    def cells(self) -> list[int]:
        return [self.cell] if self.rival is None else [self.cell, self.rival]


class Evidence(NamedTuple):
    """How one hypothesis came out."""

    statement: str
    outcome: Decision
    own: Estimate
    rival: Estimate | None


class Verdict(NamedTuple):
    """How a claim came out, and for which learner."""

    claim: str
    source: str
    outcome: Decision
    learner: str
    evidence: list[Evidence]
    variant: str = ""  # within which it was judged, if the study is by variant
    failed_runs: int = 0  # of those that it rests on, in which learning failed


class Test(Part):
    """In each of some scenarios, each of some cells is above or below each of some bounds."""

    scenarios: Labels
    """Where."""
    of: Labels | None = None
    """The cells, each by its label or a part of it. All but the rivals if omitted."""
    measure: str = "mean_lifetime"
    """A column of results.csv."""
    above: Limits = []
    """Numbers, or rival cells."""
    below: Limits = []
    """Numbers, or rival cells."""
    margin: Annotated[float, Field(gt=-1, lt=1)] = 0.05
    """The share of a rival's measure to pass it by. If negative, to fall short by at most."""

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if not (self.above or self.below):
            raise FieldError("above", "give `above` or `below` a number or a rival.")
        return self

    def hypotheses(self, factors: Factors, variant: str) -> Iterator[Hypothesis]:
        for scenario in self.scenarios:
            find = partial(cell_called, factors, scenario, variant=variant)
            rivals = {
                each: find(each) for each in (*self.above, *self.below) if isinstance(each, str)
            }
            every = cells_called(factors, scenario, variant=variant)
            others = [cell for cell in every if cell not in rivals.values()]
            cells = [find(name) for name in self.of] if self.of else others or every
            for cell in cells:
                for bound in self.above:
                    yield self._hypothesis(cell, "above", bound, rivals)
                for bound in self.below:
                    yield self._hypothesis(cell, "below", bound, rivals)

    def _hypothesis(
        self, cell: int, direction: Direction, bound: float | str, rivals: dict[str, int]
    ) -> Hypothesis:
        if not isinstance(bound, str):
            return Hypothesis(cell, self.measure, direction, bound, None)
        factor = 1 + self.margin if direction == "above" else 1 - self.margin
        return Hypothesis(cell, self.measure, direction, factor, rivals[bound])


class Claim(Part):
    """A statement, and the tests that it must pass."""

    text: str
    """The statement."""
    source: str = ""
    """Where it is made."""
    tests: Annotated[list[Test], Field(min_length=1)]
    """What must all be so."""

    @property
    def scenarios(self) -> set[str]:
        return {scenario for test in self.tests for scenario in test.scenarios}

    def variants(self, factors: Factors) -> list[str]:
        """Those that have cells in every one of its scenarios."""
        run = dict.fromkeys((own["variant"], own["scenario"]) for own in factors)
        names = dict.fromkeys(variant for variant, _ in run)
        return [name for name in names if all((name, each) in run for each in self.scenarios)]

    def scopes(self, factors: Factors, by_variant: bool) -> list[str]:
        """The variants within each of which it is judged. "" stands for the whole study."""
        variants = self.variants(factors) if by_variant else []
        return variants or [""]

    def hypotheses(self, factors: Factors, variant: str = "") -> list[Hypothesis]:
        return [each for test in self.tests for each in test.hypotheses(factors, variant)]

    def judge(self, samples: Samples, variant: str = "") -> Verdict:
        hypotheses = self.hypotheses(samples.factors, variant)
        evidence = [_weigh(each, samples) for each in hypotheses]
        cells = {cell for each in hypotheses for cell in each.cells}
        learners = samples.results["learner"][samples.results["cell"].isin(cells)]
        return Verdict(
            self.text,
            self.source,
            _worst(each.outcome for each in evidence),
            ", ".join(learners.unique()),
            evidence,
            variant,
            sum(samples.count(cell, "learning.failed") for cell in cells),
        )


def _worst(decisions: Iterable[Decision]) -> Decision:
    return min(decisions, key=("fails", "undecided", "holds").index)


def conclusion(verdicts: list[Verdict]) -> str:
    """What one claim's verdicts come to: it "depends" if it holds in one and fails in another."""
    outcomes = {each.outcome for each in verdicts}
    if len(outcomes) == 1:
        return outcomes.pop()
    return "depends" if {"holds", "fails"} <= outcomes else "undecided"


def _weigh(test: Hypothesis, samples: Samples) -> Evidence:
    own, cell = samples.values(test.cell, test.measure), samples.factors[test.cell]
    bound: Floats | float = test.bound
    against, rival = f"{test.bound:,g}", None
    if test.rival is not None:
        other = samples.values(test.rival, test.measure)
        bound = other + (test.bound - 1) * abs(other)
        rival = samples.estimate(test.rival, test.measure)
        against = f"{test.bound:g} × that of {label(samples.factors[test.rival])}"
    higher, lower = exceeds(own, bound), exceeds(-own, -bound)
    supported, refuted = (higher, lower) if test.direction == "above" else (lower, higher)
    outcome: Decision = "undecided"
    if supported or refuted:
        outcome = "holds" if supported else "fails"
    return Evidence(
        f"{cell['scenario']}: {test.measure} of {label(cell)} is {test.direction} {against}",
        outcome,
        samples.estimate(test.cell, test.measure),
        rival,
    )
