"""TOML tables: reading them, and laying one over another."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from animat.errors import AnimatError, FieldError, unknown
from animat.learning import Learner
from animat.parts import INHERITED, as_list
from animat.scenario.limits import MOST_FILE_BYTES
from animat.scenario.mistakes import explain

Table = dict[str, Any]
Model = TypeVar("Model", bound=BaseModel)

UNSET = "unset"
"""The value that removes an inherited entry."""
LIMITS = {"food": ("initial", "max"), "species": ("count", "capacity")}
"""An inherited limit rises to hold the amount that is written over it."""


class Layer(NamedTuple):
    """A table, and where the user wrote it."""

    origin: str
    table: Table


def read_table(path: Path) -> Table:
    """The content of a TOML file."""
    try:
        if path.stat().st_size > MOST_FILE_BYTES:
            raise AnimatError(f"{path}: the file is over the limit of {MOST_FILE_BYTES:,} bytes.")
        text = path.read_text(encoding="utf-8-sig")
        return tomllib.loads(text)
    except OSError as error:
        raise AnimatError(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise AnimatError(f"{path}: this is not UTF-8 text. Save it again as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        # Quoted with escapes, which show up a no-break space.
        lines = [text.split("\n")[int(n) - 1] for n in re.findall(r"at line (\d+),", str(error))]
        quoted = f" The line is: {lines[-1]!r:.100}" if lines else ""
        raise AnimatError(f"{path}: this is not valid TOML: {error}.{quoted}") from None


def parse_assignment(assignment: str) -> tuple[str, Any]:
    """The key and the value of `dotted.key=value`. Text needs no quotes."""
    key, equals, text = (part.strip() for part in assignment.partition("="))
    if not (key and equals and text):
        raise AnimatError(f"`overrides=` {assignment}: write it as dotted.key=value.")
    key = ".".join(name.strip('"') for name in key.split("."))  # as a file quotes one with spaces
    try:
        return key, tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return key, text


def assignments(overrides: Mapping[str, Any] | Sequence[str]) -> list[tuple[str, Any]]:
    """The dotted keys and the values of overrides, however they are written."""
    if isinstance(overrides, Mapping):
        return list(overrides.items())
    return [parse_assignment(text) for text in as_list(overrides)]


def nested(key: str, value: Any) -> Table:
    """The table that holds only `value`, at a dotted key."""
    first, dot, rest = key.partition(".")
    return {first: nested(rest, value) if dot else plain(value)}


def plain(value: Any) -> Any:
    """A value from Python as TOML would give it: parts as tables, NumPy's numbers as Python's."""
    if hasattr(value, "table"):
        return value.table()
    if isinstance(value, BaseModel):
        return value.model_dump(exclude_none=True)
    if isinstance(value, Mapping):
        return {key: plain(child) for key, child in value.items()}
    if isinstance(value, list | tuple):
        return [plain(child) for child in value]
    if value is None:
        return UNSET
    return value.tolist() if hasattr(value, "tolist") else value


def merge(base: Any, change: Any, path: tuple[str, ...] = ()) -> Any:
    """`change` laid over `base`. Tables merge key by key, and anything else is replaced."""
    match path:
        case ("species", _, "actions" | "senses"):  # either may be written as a list of names
            base = {str(name): {} for name in base} if isinstance(base, list) else base
            if isinstance(change, list) and isinstance(base, dict):
                return {name: base.get(name, {}) for name in map(str, change)}
    if not isinstance(change, dict):
        return change
    merged = _inherited(base, change, path)
    if stale := _stale_keys(merged, change):
        merged[INHERITED] = [key for key in stale if key not in change]
    for key, value in change.items():
        if value != UNSET:
            merged[key] = merge(merged.get(key), value, (*path, key))
        elif merged.pop(key, None) is None:
            raise FieldError(".".join((*path, key)), unknown("entry to unset", key, merged))
    return merged


def _inherited(base: Any, change: Table, path: tuple[str, ...]) -> Table:
    """A copy of `base`, less whatever would stand in the way of `change`."""
    table = dict(base) if isinstance(base, dict) else {}
    match path:
        case ("learner",) if change.keys() & {"preset", "algorithm"}:
            with suppress(ValidationError):  # it is explained once all is merged
                return Learner.written(table)
        case ("learner", "algorithm") if isinstance(base, str):
            return {"kind": base}
        case ("world",) if "seconds_per_step" in change:
            table.pop("day", None)
        case (kind, _) if kind in LIMITS:
            amount, limit = LIMITS[kind]
            if isinstance(change.get(amount), int) and isinstance(table.get(limit), int):
                table[limit] = max(table[limit], change[amount])
    return table


def _stale_keys(table: Table, change: Table) -> list[str]:
    """The keys that were written for another variant than the table will be."""
    for tag in ("kind", "utility"):
        if isinstance(change.get(tag), str) and change[tag] not in (UNSET, table.get(tag)):
            return list(table)
    return table.get(INHERITED, [])


def merge_layers(layers: Sequence[Layer]) -> Table:
    """Each layer laid over the ones before it."""
    merged: Table = {}
    for layer in layers:
        try:
            merged = merge(merged, layer.table)
        except FieldError as error:
            raise AnimatError(f"{layer.origin}: {error}") from None
        except RecursionError:
            raise AnimatError(f"{layer.origin}: its tables are nested too deeply.") from None
    return merged


def validate(model: type[Model], layers: Sequence[Layer]) -> Model:
    """The merged layers as a `model`, or an error that names the file, the field and the mend."""
    table = merge_layers(layers)
    try:
        return model.model_validate(table)
    except ValidationError as error:
        raise AnimatError(explain(error, table, layers)) from None
