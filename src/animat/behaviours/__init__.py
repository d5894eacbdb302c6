"""Measures that show a behaviour directly, each against a control."""

from animat.behaviours.feeding import Refusal, Restraint
from animat.behaviours.measure import AnyBehaviour, Behaviour, Stretch, Trial
from animat.behaviours.migration import Migration
from animat.behaviours.responses import Reflex, Taxis, Trail

__all__ = [
    "AnyBehaviour",
    "Behaviour",
    "Migration",
    "Reflex",
    "Refusal",
    "Restraint",
    "Stretch",
    "Taxis",
    "Trail",
    "Trial",
]
