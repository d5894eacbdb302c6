"""The learner's settings, and the presets that they start from."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from animat.brains import MLP, AnyBrain
from animat.errors import FieldError, require_known
from animat.learning.algorithm import Algorithm, AnyAlgorithm, Hyperparameters
from animat.learning.plasticity import PLAIN_LIFELONG, Lifelong
from animat.learning.ppo import PPO
from animat.parts import (
    STRUCTURAL,
    Amount,
    Count,
    Part,
    Positive,
    PositiveCount,
    Ramp,
    Share,
    ShareSpan,
    inside,
)
from animat.world import Conditions

Actors = Annotated[PositiveCount, Field(le=100_000)]
Buffer = Annotated[PositiveCount, Field(le=2_000_000)]
Horizon = Annotated[PositiveCount, Field(le=10_000)]
Epochs = Annotated[PositiveCount, Field(le=100)]

PLAIN = {
    "explore_every": 0,
    "most_actors": 1_000_000,
    "naive_prey": 0,
    "overlap": False,
    "least_spread": 0,
    "lenience": 0,
    "new_worlds": False,
    "shaping": 0,
}
PLAIN_BRAINS = {"mlp": {"trace": 0, "curiosity": 0, "activation": "tanh"}}
PRESETS: dict[str, dict[str, Any]] = {
    "auto": {},
    "fast": PLAIN
    | {"discount": 0.997, "gae_lambda": 0.8, "reward_scale": 20}
    | {"learning_rate": [3e-3, 0], "entropy": [0.03, 0.005], "clip": 0.2},
    # The reading of the thesis's set-up that fits its results best, in the study `thesis-learner`.
    "thesis": PLAIN
    | {"brain": {"kind": "lstm", "dense": [256, 256], "width": 64, "layers": 1, "shared": False}}
    | {"actors": 1, "buffer": 10_240, "minibatch": 1024}
    | {"horizon": 64, "sequence": 64, "discount": 0.99, "gae_lambda": 0.95, "reward_scale": 1}
    | {"learning_rate": 1e-3, "entropy": 5e-3, "clip": 0.2}
    | {"exploring_starts": False, "curriculum": [0.006, 0.066]},
}


class Learner(Part):
    """How a species learns. A ramp is one number, or `[first, last]` for a straight line."""

    preset: Literal["auto", "fast", "thesis"] = "auto"
    """The settings that are not written. The defaults below are those of `auto`."""
    algorithm: AnyAlgorithm = PPO()
    """A name, or a table with a `kind` and settings."""
    brain: AnyBrain = MLP()
    """The networks."""
    actors: Actors = 48
    """Enough worlds run at once to hold this many animats of the focal species."""
    most_actors: PositiveCount = 64
    """Of a larger crowd in one world, only so many are learned from, and count their steps."""
    buffer: Buffer = 6144
    """Steps gathered for each update, rounded up to whole horizons."""
    horizon: Horizon = 128
    """Steps after which a return is cut off by the value estimate."""
    sequence: PositiveCount = 16
    """Steps through which the gradient of a recurrent brain flows."""
    minibatch: PositiveCount = 512
    """Steps in each gradient step."""
    overlap: bool = True
    """Whether the next buffer is collected during an update, by the policy from before it."""
    epochs: Epochs = 3
    """Passes over each buffer."""
    discount: Share | None = None
    """γ. If omitted, it follows from how long the needs last."""
    gae_lambda: Share = 0.8
    """λ."""
    learning_rate: Ramp = [6e-3, 0]
    """A ramp for the optimiser's step size."""
    entropy: Ramp = [0.04, 0.007]
    """A ramp for PPO's entropy bonus."""
    clip: Ramp = [0.3, 0.3]
    """A ramp for PPO's ε."""
    least_spread: Amount = 0.05
    """PPO divides advantages by their spread, but by no less, lest it learn from noise."""
    lenience: Annotated[Share, STRUCTURAL] = 0.3
    """The share of training over which shaping, and for PPO setbacks, come to count in full."""
    value_weight: Amount = 0.5
    """The weight of the squared value error."""
    max_gradient: Positive = 0.5
    """Each network's gradient is clipped to this norm."""
    reward_scale: Positive | None = None
    """Multiplies rewards on their way in. If omitted, it follows from the spread of happiness."""
    shaping: Annotated[Share, STRUCTURAL] = 0.5
    """The share of the needs' happiness that the critic is told, and so need not learn."""
    exploring_starts: bool = True
    """Whether training also meets levels of the needs that the animat would not reach itself."""
    explore_every: Count = 400
    """The mean steps between exploring starts. With 0: at birth, for needs that state `explore`."""
    new_worlds: bool = True
    """Whether training builds worlds anew now and then, since an evaluation begins in one."""
    curriculum: ShareSpan = [0.1, 0.35]
    """The shares of training at which phased-in species arrive, and hunters are fully lethal."""
    naive_prey: Share = 0.5
    """Where one learner hunts another: extra worlds, as a share, whose prey acts at random."""
    lifelong: Lifelong = Lifelong()
    """Used by an evaluation with lifelong learning."""

    @model_validator(mode="before")
    @classmethod
    def _from_preset(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        preset = data.get("preset", "auto")
        require_known("preset", "preset", str(preset), PRESETS)
        with inside("algorithm"):
            algorithm: Any = Algorithm.from_table(data.get("algorithm", {}))
        base = PRESETS[preset] | algorithm.defaults
        brain = data.get("brain", {})
        if isinstance(brain, dict):
            # One that names its kind, as every stored one does, takes nothing of the preset's.
            brain = brain if "kind" in brain else base.get("brain", {"kind": "mlp"}) | brain
            brain = (PLAIN_BRAINS.get(str(brain["kind"]), {}) if preset != "auto" else {}) | brain
        lifelong = data.get("lifelong", {})
        if isinstance(lifelong, dict):
            lifelong = (base.get("lifelong", {}) if preset == "auto" else PLAIN_LIFELONG) | lifelong
        return base | data | {"brain": brain, "lifelong": lifelong}

    @model_validator(mode="after")
    def _whole_sequences(self) -> Self:
        if self.horizon % self.sequence and not isinstance(self.brain, MLP):
            raise FieldError("sequence", f"must divide the horizon ({self.horizon}).")
        return self

    @classmethod
    def written(cls, table: dict[str, Any]) -> dict[str, Any]:
        """A table without what its preset and its algorithm filled in, if it was resolved."""
        if not {"preset", "brain", "lifelong", "value_weight", "max_gradient"} <= table.keys():
            return table
        chosen = {key: table[key] for key in ("preset", "algorithm") if key in table}
        usual, own = dict(cls.model_validate(chosen)), dict(cls.model_validate(table))
        return {
            key: value for key, value in table.items() if own.get(key) != usual.get(key)
        } | chosen

    def worlds(self, animats: int) -> int:
        """How many worlds train at once, if each holds so many focal `animats`."""
        return math.ceil(self.actors / min(animats, self.most_actors))

    def rollout_steps(self, animats: int) -> int:
        """World steps between updates."""
        actors = min(animats, self.most_actors) * self.worlds(animats)
        return self.horizon * math.ceil(self.buffer / (actors * self.horizon))

    def strictness(self, progress: float) -> float:
        """How fully setbacks and shaping count."""
        return progress / self.lenience if progress < self.lenience else 1.0

    def hyperparameters(self, progress: float, discount: float) -> Hyperparameters:
        """The settings at a share `progress` of the way along the ramps."""
        ramps = (self.learning_rate, self.entropy, self.clip)
        rate, entropy, clip = (first + (last - first) * progress for first, last in ramps)
        fixed = (
            self.least_spread,
            self.strictness(progress),
            self.value_weight,
            self.max_gradient,
            discount,
            self.gae_lambda,
        )
        return Hyperparameters(rate, entropy, clip, *fixed, progress)

    def conditions(self, progress: float) -> Conditions:
        """The world once a share `progress` of training is done."""
        arrival, full = self.curriculum
        lethality = (
            1.0 if progress >= full else max(progress - arrival, 0.0) / (full - arrival or 1)
        )
        return Conditions(progress >= arrival, lethality, self.exploring_starts, progress)
