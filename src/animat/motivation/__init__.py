"""Utilities and happiness functions (thesis ch. 3), for floats, NumPy and JAX arrays."""

from animat.motivation.happiness import (
    AnyMotivation,
    Drive,
    Happiness,
    Motivation,
    Product,
    Sum,
    Survival,
    Variables,
)
from animat.motivation.utilities import (
    Bell,
    Exponential,
    Linear,
    Logarithmic,
    Parabolic,
    Root,
    Satiation,
    Sigmoid,
    UpperSigmoid,
    Utility,
    Value,
)

__all__ = [
    "AnyMotivation",
    "Bell",
    "Drive",
    "Exponential",
    "Happiness",
    "Linear",
    "Logarithmic",
    "Motivation",
    "Parabolic",
    "Product",
    "Root",
    "Satiation",
    "Sigmoid",
    "Sum",
    "Survival",
    "UpperSigmoid",
    "Utility",
    "Value",
    "Variables",
]
