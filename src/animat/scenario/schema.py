"""The scenario format as a JSON Schema, made from the classes that read it."""

from typing import Any

from animat.scenario.model import Scenario
from animat.scenario.tables import UNSET

Schema = dict[str, Any]

EXTENDS = {
    "type": "string",
    "description": "A built-in scenario, or a path from this file, whose fields this one changes.",
}


def json_schema() -> Schema:
    """For editors. Any file may extend another, so nothing is required and all can be unset."""
    schema = _partial(Scenario.model_json_schema())
    schema["properties"]["extends"] = EXTENDS
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _partial(schema: Schema) -> Schema:
    schema = {key: each for key, each in schema.items() if key not in ("required", "minProperties")}
    if "anyOf" in schema:
        schema["anyOf"] = [_partial(each) for each in schema["anyOf"] if each.get("type") != "null"]
    if "$defs" in schema:
        schema["$defs"] = {name: _partial(each) for name, each in schema["$defs"].items()}
    for key in schema.keys() & {"properties", "patternProperties"}:
        schema[key] = {name: _or_unset(each) for name, each in schema[key].items()}
    if isinstance(schema.get("additionalProperties"), dict):
        schema["additionalProperties"] = _or_unset(schema["additionalProperties"])
    return schema


def _or_unset(schema: Schema) -> Schema:
    rules = {
        key: each for key, each in schema.items() if key not in ("title", "description", "default")
    }
    hints = {key: schema[key] for key in ("description", "default") if schema.get(key) is not None}
    if isinstance(hints.get("default"), dict):
        del hints["default"]  # the keys of a table show their own
    return {**hints, "anyOf": [_partial(rules), {"const": UNSET}]}
