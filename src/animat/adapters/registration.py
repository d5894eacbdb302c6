"""Gymnasium's ids for the built-in scenarios, whichever of the two packages is imported first.

Importing Gymnasium takes longer than `animat --help` may, so this waits until someone else does.
"""

import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


def environment_id(scenario: str) -> str:
    """`animat/E4-v0` for e4, and `animat/EFAdaptive-v0` for ef-adaptive."""
    words = (word.upper() if len(word) <= 2 else word.title() for word in scenario.split("-"))
    return f"animat/{''.join(words)}-v0"


def _register(gymnasium: ModuleType) -> None:
    from pathlib import Path

    # Not through `animat.scenario`, which imports JAX.
    for file in sorted(Path(__file__).parents[1].glob("scenario/builtin/*.toml")):
        if environment_id(file.stem) not in gymnasium.registry:
            gymnasium.register(
                environment_id(file.stem),
                entry_point="animat.adapters.gymnasium:AnimatEnv",
                vector_entry_point="animat.adapters.gymnasium:AnimatVectorEnv",
                kwargs={"scenario": file.stem},
            )


class _AfterGymnasium:
    """An import hook that finds Gymnasium as usual, and registers once its module has run."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "gymnasium" else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_register(module: ModuleType) -> None:
                execute(module)
                _register(module)

            spec.loader.exec_module = execute_and_register  # type: ignore[method-assign]
        return spec


def register_environments() -> None:
    if "gymnasium" in sys.modules:
        _register(sys.modules["gymnasium"])
    else:
        sys.meta_path.insert(0, _AfterGymnasium())
