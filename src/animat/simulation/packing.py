"""Passing parts into compiled code.

A part splits into its structure, which is hashable, and its decimal numbers, which become
arguments. So a scenario with another rate reuses the program of the first.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

import jax
import numpy as np
from platformdirs import user_cache_path

from animat.parts import STRUCTURAL, Part

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

CACHE_BYTES = 2**30


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Packed:
    structure: Hashable = field(metadata={"static": True})
    numbers: list[Any]


def _split(value: Any, numbers: list[float] | None) -> Hashable:
    """The structure of `value`. Its decimals go to `numbers`, or without that stay in it."""
    if isinstance(value, Part):
        fields = type(value).model_fields
        return type(value), tuple(
            (name, _split(child, None if STRUCTURAL in fields[name].metadata else numbers))
            for name, child in value
        )
    if isinstance(value, dict):
        return dict, tuple((key, _split(child, numbers)) for key, child in value.items())
    if isinstance(value, list):
        return list, tuple(_split(child, numbers) for child in value)
    if isinstance(value, float) and numbers is not None:
        numbers.append(value)
        return float, None
    return None, value


def _join(structure: Any, numbers: Iterator[Any]) -> Any:
    kind, content = structure
    if kind is None:
        return content
    if kind is float:
        return next(numbers)
    if kind is list:
        return [_join(child, numbers) for child in content]
    fields = {name: _join(child, numbers) for name, child in content}
    return fields if kind is dict else kind.model_construct(**fields)


def pack(tree: Any) -> Any:
    """`tree` with its parts packed. Do this once for arguments that are passed many times."""

    def pack_leaf(leaf: Any) -> Any:
        if not isinstance(leaf, Part):
            return leaf
        numbers: list[float] = []
        structure = _split(leaf, numbers)
        return Packed(structure, jax.device_put([np.float32(number) for number in numbers]))

    return jax.tree.map(pack_leaf, tree)


def unpack(tree: Any) -> Any:
    """The inverse of `pack`."""

    def unpack_leaf(leaf: Any) -> Any:
        return _join(leaf.structure, iter(leaf.numbers)) if isinstance(leaf, Packed) else leaf

    return jax.tree.map(unpack_leaf, tree, is_leaf=lambda leaf: isinstance(leaf, Packed))


@cache
def _keep_programs() -> None:
    """Compiling takes longer than training, so keep programs on disk, unless the user has a say."""
    if jax.config.values["jax_compilation_cache_dir"] is None:
        jax.config.update("jax_compilation_cache_dir", str(user_cache_path("animat")))
        jax.config.update("jax_compilation_cache_max_size", CACHE_BYTES)
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.1)


def compiled(
    *static: str,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Like `jax.jit`, for a function that takes packed parts. `static` names keyword arguments."""

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def traced(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
            _keep_programs()
            return function(*unpack(arguments), **keywords)

        return jax.jit(traced, static_argnames=static)

    return decorate
