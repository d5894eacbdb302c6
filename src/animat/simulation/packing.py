"""Passing parts into compiled code.

A part splits into its structure, which is hashable, and its decimal numbers, which become
arguments. So a scenario with another rate reuses the program of the first.
"""

import gc
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property, partial, update_wrapper, wraps
from threading import Lock
from typing import Any, Generic, ParamSpec, TypeVar
from weakref import WeakSet

import numpy as np

from animat.lazy import jax
from animat.parts import STRUCTURAL, Part
from animat.pytrees import Module, static
from animat.simulation.cache import keep_programs

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

NARROWER = {"float64": "float32", "int64": "int32", "uint64": "uint32"}
MOST_PROGRAMS = 100  # those of about seven scenarios


class Packed(Module):
    structure: Hashable = static()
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


def _narrowed(leaf: Any) -> Any:
    if isinstance(leaf, jax.Array) and leaf.dtype.name in NARROWER:
        return leaf.astype(NARROWER[leaf.dtype.name])
    return leaf


class Program(Generic[Arguments, Result]):
    """A function of packed parts that is compiled when it is first called.

    It computes in 32 bits even where JAX is set to 64, so that a seed means one result.
    """

    def __init__(self, function: Callable[Arguments, Result], **options: Any) -> None:
        self.function, self._options = function, options
        update_wrapper(self, function)

    def __call__(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        if not jax.enable_x64.value:
            return self._jitted(*arguments, **keywords)
        narrow = jax.tree.map(_narrowed, arguments)
        with jax.enable_x64(False):
            return self._jitted(*narrow, **keywords)

    def _cache_size(self) -> int:
        """How many times it has been compiled."""
        return self._jitted._cache_size()

    @cached_property
    def _jitted(self) -> Any:
        @wraps(self.function)
        def traced(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
            return self.function(*unpack(arguments), **keywords)

        keep_programs()
        with _noting:
            _used.add(self)
        return jax.jit(traced, **self._options)


_used: WeakSet[Program[..., Any]] = WeakSet()
_noting = Lock()


def unload_if_many() -> None:
    """Between jobs, drop our compiled programs once they are many. The disk still has them.

    Each maps hundreds of regions of memory, and XLA aborts when Linux allows a process no more.
    """
    with _noting:
        programs = [*_used]
    if sum(each._cache_size() for each in programs) > MOST_PROGRAMS:
        for each in programs:
            each._jitted.clear_cache()
        gc.collect()


def compiled(*fixed: str) -> Callable[[Callable[Arguments, Result]], Program[Arguments, Result]]:
    """Like `jax.jit`, for a function that takes packed parts. `fixed` names keyword arguments."""
    return partial(Program, static_argnames=fixed)
