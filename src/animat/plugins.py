"""A user's own utilities, senses, actions, brains and rewards, loaded only when asked for."""

import os
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from animat.errors import AnimatError

PREFIX = "animat_plugin_"


def load_plugin(file: str | os.PathLike[str]) -> None:
    """Run a Python file, so that scenarios can name the classes that it defines."""
    path = Path(file).resolve()
    spec = spec_from_file_location(PREFIX + path.stem, path)
    if not (path.is_file() and spec and spec.loader):
        raise AnimatError(f"--plugin {file}: there is no such Python file.")
    sys.modules[spec.name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
