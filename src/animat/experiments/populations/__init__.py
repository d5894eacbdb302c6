"""`simulate`: letting a trained population live, breed and die."""

from animat.experiments.populations.history import History
from animat.experiments.populations.reporting import report_simulation
from animat.experiments.populations.simulating import simulate

__all__ = ["History", "report_simulation", "simulate"]
