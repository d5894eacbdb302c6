"""A whole scenario, and the simulation that it describes."""

from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import Field, model_validator

from animat.brains import Network, Policy, PolicySwitch, Random, Still
from animat.brains.features import Features
from animat.brains.steering import networks_for
from animat.errors import FieldError, require_known
from animat.learning import Learner
from animat.learning.agent import Learned
from animat.learning.objective import Objective
from animat.measures import AnyBehaviour, Measure
from animat.parts import Count, Name, Part, PositiveCount, inside
from animat.scenario import limits
from animat.scenario.consistency import check_ecosystem
from animat.scenario.placement import check_patches
from animat.scenario.schedules import check_schedule
from animat.scenario.species import Species
from animat.simulation import Simulation
from animat.world import Ecosystem, Layout
from animat.world.capacity import food_slots
from animat.world.food import Food
from animat.world.habitat import Habitat
from animat.world.rng import generator
from animat.world.schedule import Schedule

FORMAT = 1
POLICIES = ("learned", "idle", "random", "scripted")
"""What can steer a learning species, in the order of its `PolicySwitch`."""

Weights = dict[str, list[Network]]
"""The networks of each learning species."""


class Scenario(Part):
    """A world, its animals, and how they learn."""

    format: Literal[1] = 1
    """The version of the file format."""
    name: Annotated[str, Field(max_length=200)] = "scenario"
    """What reports call it. The file's name if omitted."""
    description: str = ""
    """One line on what it is for."""
    focal: str = ""
    """The species whose steps are counted and who is studied. The first that learns if omitted."""
    steps: Count | None = None
    """Training steps, each of one focal animat. If omitted, until it settles, and at most 8M."""
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    """Decides every random number."""
    lives: Annotated[PositiveCount, Field(le=1_000_000)] = 300
    """Lives in the evaluation."""
    world: Habitat = Habitat()
    """The place."""
    food: dict[Name, Food] = {}
    """What there is to eat."""
    species: Annotated[dict[Name, Species], Field(min_length=1)]
    """The animals."""
    schedules: dict[Name, Schedule] = {}
    """Numbers that change with training, age or time."""
    learner: Learner = Learner()
    """How they learn."""
    behaviours: dict[Name, AnyBehaviour] = {}
    """What to look for in the focal species."""
    measures: dict[Name, Measure] = {}
    """What else to measure: any quantity by any grouping."""

    @model_validator(mode="wrap")
    @classmethod
    def _fits_together(cls, data: Any, validate: Any) -> Self:
        scenario: Self = validate(data)
        if not scenario.learners:
            raise FieldError("species", "none learns. Remove the `policy` or `route` of one.")
        scenario = scenario.replace(focal=scenario.focal or scenario.learners[0])
        if "size" not in scenario.world.model_fields_set and not scenario._needs_space():
            scenario = scenario.replace(world=scenario.world.replace(size=[1, 1]))
        scenario._check()
        return scenario

    def _needs_space(self) -> bool:
        animals = self.species.values()
        travel = any(action.moves for each in animals for action in each.actions.values())
        return travel or bool(
            self.food or self.world.regions or self.world.fields or len(animals) > 1
        )

    def _check(self) -> None:
        for name, food in self.food.items():
            if food.region:
                require_known(f"food.{name}.region", "region", food.region, self.world.regions)
        for name, schedule in self.schedules.items():
            with inside("schedules", name):
                check_schedule(schedule, self)
        ecosystem = self.ecosystem()
        require_known("focal", "learning species", ecosystem.focal, self.learners)
        if not self.species[ecosystem.focal].count:
            raise FieldError(f"species.{self.focal}.count", "the focal species needs at least 1.")
        if self.species[ecosystem.focal].phased_in:
            raise FieldError(f"species.{self.focal}.phased_in", "not for the focal species.")
        limits.check_size(ecosystem)
        check_ecosystem(ecosystem)
        check_patches(self.world)
        limits.check_memory(ecosystem, self.learner)
        for name, species in self.species.items():
            with inside("species", name):
                species.check(Layout(ecosystem, name))
        for name in self.learners:
            with inside("learner", "brain"):
                brain = self.learner.brain
                brain.check(Features.of(Layout(ecosystem, name), brain).inputs)
        for name, behaviour in self.behaviours.items():
            with inside("behaviours", name):
                behaviour.check(self.layout())
        for name, measure in self.measures.items():
            with inside("measures", name):
                measure.check(self.layout(measure.species))

    @property
    def learners(self) -> list[str]:
        """The species that learn."""
        return [name for name, species in self.species.items() if species.learns]

    def ecosystem(self, *, living: bool = False) -> Ecosystem:
        """The world alone. It holds no motivation, so all of them share its compiled programs."""
        bodies = {name: species.body for name, species in self.species.items()}
        ecosystem = Ecosystem.model_construct(
            habitat=self.world,
            food=self.food,
            species=bodies,
            focal=self.focal,
            living=living,
            food_slots={},
            schedules=self.schedules,
        )
        richest = ecosystem.at_most()
        slots = {name: food_slots(richest, name) for name in self.food}
        return ecosystem.replace(food_slots=slots)

    def layout(self, species: str | None = None) -> Layout:
        """The observations and choices of a species, by default the focal one."""
        require_known("species", "species", species or self.focal, self.species)
        return Layout(self.ecosystem(), species or self.focal)

    def untrained(self) -> Weights:
        """The networks that training starts from."""
        weights, learner = {}, self.learner
        for name in self.learners:
            heads = learner.algorithm.heads(len(self.species[name].needs))
            rng = generator(self.seed, f"weights of {name}")
            weights[name] = networks_for(self.layout(name), learner.brain, heads, rng)
        return weights

    def objectives(self) -> dict[str, Objective]:
        """What each learning species maximises."""
        return {
            name: Objective.of(self.layout(name), self.learner, *self.species[name].motive)
            for name in self.learners
        }

    def simulation(
        self,
        weights: Weights | None = None,
        playing: dict[str, str] | None = None,
        *,
        living: bool = False,
    ) -> Simulation:
        """The world with a policy for each species.

        A learning species plays what `playing` names from `POLICIES`. By default that is its
        learned policy if there are `weights`, and its scripted one if there are none.
        """
        usual = "learned" if weights else "scripted"
        weights = weights or self.untrained()
        policies: dict[str, Policy] = {}
        for name, species in self.species.items():
            if species.learns:
                choice = (playing or {}).get(name, usual)
                require_known("policy", "policy", choice, POLICIES)
                learned = Learned.of(self.layout(name), self.learner, weights[name])
                options = (learned, Still(), Random(), species.scripted)
                policies[name] = PolicySwitch(options, POLICIES.index(choice))
            elif species.policy and not species.route:
                policies[name] = species.policy
        return Simulation.of(self.ecosystem(living=living), policies)

    def table(self) -> dict[str, Any]:
        """Every field with its value, defaults included."""
        return self.model_dump(exclude_none=True)

    def to_toml(self) -> str:
        """A file that is enough to repeat the run."""
        return tomli_w.dumps(self.table())
