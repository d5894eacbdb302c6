"""Artificial animals that learn from their own happiness.

Names are imported on first use, so that `import animat` does not wait for JAX.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from animat.adapters.registration import register_environments
from animat.errors import AnimatError as AnimatError

if TYPE_CHECKING:
    from animat import figures as figures
    from animat import motivation as motivation
    from animat.adapters.functional import jax_env as jax_env
    from animat.adapters.gymnasium import gymnasium_env as gymnasium_env
    from animat.adapters.gymnasium import vector_env as vector_env
    from animat.adapters.pettingzoo import parallel_env as parallel_env
    from animat.adapters.wrapper import HappinessReward as HappinessReward
    from animat.brains.external import External as External
    from animat.experiments.authoring import check as check
    from animat.experiments.authoring import happiness as happiness
    from animat.experiments.authoring import new as new
    from animat.experiments.comparing import compare as compare
    from animat.experiments.filming import replay_html as replay_html
    from animat.experiments.populations import simulate as simulate
    from animat.experiments.reporting import report as report
    from animat.experiments.results import Run as Run
    from animat.experiments.runs import evaluate as evaluate
    from animat.experiments.runs import run as run
    from animat.experiments.studies import reproduce as reproduce
    from animat.experiments.studies import study as study
    from animat.experiments.viewing import play as play
    from animat.experiments.viewing import watch as watch
    from animat.plugins import load_plugin as load_plugin
    from animat.scenario import Scenario as Scenario
    from animat.scenario import built_in as built_in
    from animat.scenario import load as load

_HOMES = {
    "External": "brains.external",
    "HappinessReward": "adapters.wrapper",
    "Run": "experiments.results",
    "Scenario": "scenario",
    "built_in": "scenario",
    "check": "experiments.authoring",
    "compare": "experiments.comparing",
    "evaluate": "experiments.runs",
    "gymnasium_env": "adapters.gymnasium",
    "happiness": "experiments.authoring",
    "jax_env": "adapters.functional",
    "load": "scenario",
    "load_plugin": "plugins",
    "new": "experiments.authoring",
    "parallel_env": "adapters.pettingzoo",
    "play": "experiments.viewing",
    "replay_html": "experiments.filming",
    "report": "experiments.reporting",
    "reproduce": "experiments.studies",
    "run": "experiments.runs",
    "simulate": "experiments.populations",
    "study": "experiments.studies",
    "vector_env": "adapters.gymnasium",
    "watch": "experiments.viewing",
}
_MODULES = ("figures", "motivation")

register_environments()


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"animat.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'animat' has no attribute {name!r}")
    return getattr(import_module(f"animat.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return ["AnimatError", *_HOMES, *_MODULES]
