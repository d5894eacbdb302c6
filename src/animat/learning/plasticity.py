"""The settings of learning within a life."""

from typing import Annotated, Literal

from pydantic import Field

from animat.parts import Amount, Part, PositiveCount, Share

PLAIN_LIFELONG = {
    "every": 128,
    "epochs": 3,
    "optimiser": "adam",
    "learning_rate": 3e-4,
    "gae_lambda": None,
    "doubt": 0,
}


class Lifelong(Part):
    """Learning within one life (§4.4). The other settings are as at the end of training."""

    every: Annotated[PositiveCount, Field(le=10_000)] = 16
    """The animat's own steps between updates."""
    epochs: Annotated[PositiveCount, Field(le=100)] = 1
    """Gradient steps in each update."""
    optimiser: Literal["sgd", "adam"] = "sgd"
    """With `sgd` it changes only as much as it is surprised. Adam's state is fresh at birth."""
    learning_rate: Amount = 0.25
    """Constant. Q-learning's default is 0.08."""
    gae_lambda: Share | None = 0.95
    """λ. The presets `fast` and `thesis` keep that of training."""
    doubt: Amount = 4
    """How sharply unusual disappointment turns down a trained brain. With 0 it never does."""
