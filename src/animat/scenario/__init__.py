"""Scenario files: reading, checking and writing them, and the built-in ones."""

from animat.scenario.files import Overrides, Source, built_in, load
from animat.scenario.model import Scenario
from animat.scenario.species import Species

__all__ = ["Overrides", "Scenario", "Source", "Species", "built_in", "load"]
