"""A world plus a policy for each species: the one loop that everything runs."""

from animat.simulation.packing import compiled, pack, unpack
from animat.simulation.rewards import require_finite, rewards
from animat.simulation.rollout import Carry, Decision, Simulation, advance, begin, rollout
from animat.simulation.trajectory import Moments, Scenery, Track, Trajectory

__all__ = [
    "Carry",
    "Decision",
    "Moments",
    "Scenery",
    "Simulation",
    "Track",
    "Trajectory",
    "advance",
    "begin",
    "compiled",
    "pack",
    "require_finite",
    "rewards",
    "rollout",
    "unpack",
]
