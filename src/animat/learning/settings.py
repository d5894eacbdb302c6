"""The learner's settings and its two presets."""

import math
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from animat.brains import LSTM, MLP, AnyBrain
from animat.errors import FieldError
from animat.parts import (
    STRUCTURAL,
    Amount,
    AnyMember,
    Part,
    Positive,
    PositiveCount,
    Share,
    ShareSpan,
    Variant,
)
from animat.world import Conditions


def _constant(value: Any) -> Any:
    return [value, value] if isinstance(value, int | float) else value


Schedule = Annotated[
    list[Amount],
    Field(min_length=2, max_length=2),
    BeforeValidator(_constant, json_schema_input_type=float | list[float]),
]
Actors = Annotated[PositiveCount, Field(le=100_000)]
Buffer = Annotated[PositiveCount, Field(le=2_000_000)]
Horizon = Annotated[PositiveCount, Field(le=10_000)]
Epochs = Annotated[PositiveCount, Field(le=100)]


class Rates(NamedTuple):
    """The settings of one update."""

    learning_rate: float
    entropy: float
    clip: float
    value_weight: float
    max_gradient: float


class Lifelong(Part):
    """Learning within one life (§4.4). The other settings are as at the end of training."""

    every: Horizon = 128
    """The animat's own steps between updates."""
    learning_rate: Amount = 3e-4
    """Constant, with an optimiser that is fresh at birth."""


class Learner(Variant, tag="preset", default="fast"):
    """PPO with GAE. A schedule is one number, or `[first, last]` for a straight line."""

    brain: AnyBrain = MLP()
    """The networks."""
    actors: Actors = 48
    """Enough worlds run at once to hold this many animats of the focal species."""
    buffer: Buffer = 6144
    """Steps gathered for each update, rounded up to whole horizons."""
    horizon: Horizon = 128
    """Steps after which an advantage is cut off by the value estimate."""
    sequence: PositiveCount = 16
    """Steps through which the gradient of a brain with memory flows."""
    minibatch: PositiveCount = 512
    """Steps in each gradient step."""
    epochs: Epochs = 3
    """Passes over each buffer."""
    discount: Share = 0.997
    """γ."""
    gae_lambda: Share = 0.8
    """λ."""
    learning_rate: Schedule = [3e-3, 0]
    """A schedule for Adam's step size."""
    entropy: Schedule = [0.03, 0.005]
    """A schedule for the entropy bonus."""
    clip: Schedule = [0.2, 0.2]
    """A schedule for PPO's ε."""
    value_weight: Amount = 0.5
    """The weight of the squared value error."""
    max_gradient: Positive = 0.5
    """Each network's gradient is clipped to this norm."""
    reward_scale: Positive = 20
    """Multiplies rewards on their way into the learner."""
    shaping: Annotated[Share, STRUCTURAL] = 0
    """The share of the needs' happiness that the critic is told. Leave at 0 if meals are rare."""
    exploring_starts: bool = True
    """Whether training lives begin anywhere in each need's `explore` range."""
    curriculum: ShareSpan = [0.1, 0.35]
    """The shares of training at which phased-in species arrive, and hunters are fully lethal."""
    lifelong: Lifelong = Lifelong()
    """Used by `evaluate --lifelong`."""

    @model_validator(mode="after")
    def _whole_sequences(self) -> Self:
        if self.horizon % self.sequence and not isinstance(self.brain, MLP):
            raise FieldError("sequence", f"must divide the horizon ({self.horizon}).")
        return self

    def worlds(self, animats: int) -> int:
        """How many worlds train at once, if each holds so many focal `animats`."""
        return math.ceil(self.actors / animats)

    def rollout_steps(self, animats: int) -> int:
        """World steps between updates."""
        return self.horizon * math.ceil(
            self.buffer / (animats * self.worlds(animats) * self.horizon)
        )

    def rates(self, progress: float) -> Rates:
        """The settings once a share `progress` of training is done."""
        schedules = (self.learning_rate, self.entropy, self.clip)
        rate, entropy, clip = (first + (last - first) * progress for first, last in schedules)
        return Rates(rate, entropy, clip, self.value_weight, self.max_gradient)

    def conditions(self, progress: float) -> Conditions:
        """The world once a share `progress` of training is done."""
        arrival, full = self.curriculum
        lethality = (
            1.0 if progress >= full else max(progress - arrival, 0.0) / (full - arrival or 1)
        )
        return Conditions(progress >= arrival, lethality, self.exploring_starts)


AnyLearner = Annotated[Learner, AnyMember()]


class Fast(Learner, name="fast"):
    """The default: small networks and many worlds."""


class Thesis(Learner, name="thesis"):
    """The thesis's set-up, completed with the defaults of ML-Agents in 2021."""

    brain: AnyBrain = LSTM()
    actors: Actors = 1
    buffer: Buffer = 10_240
    horizon: Horizon = 64
    sequence: PositiveCount = 64
    minibatch: PositiveCount = 1024
    discount: Share = 0.99
    gae_lambda: Share = 0.95
    learning_rate: Schedule = [3e-4, 0]
    entropy: Schedule = [5e-3, 1e-5]
    clip: Schedule = [0.2, 0.1]
    reward_scale: Positive = 1
    exploring_starts: bool = False
    curriculum: ShareSpan = [0.006, 0.066]
