"""The validated, immutable pieces that scenarios are made of."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import entry_points
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import core_schema

from animat.errors import AnimatError, FieldError, require_known, unknown

PLUGIN_GROUP = "animat.plugins"
INHERITED = ".inherited"  # no name has a dot
"""Lists a table's keys that were written for another variant, and may not apply to this one."""

STRUCTURAL = object()
"""Marks decimal fields that shape the compiled program. All others are passed in as arrays."""

LARGEST_NUMBER = 1e30  # float32 must hold it
MOST_COUNTED = 2_000_000_000  # int32 must hold it


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _constant(value: object) -> object:
    return [value, value] if isinstance(value, int | float) else value


def _ordered(span: list[float]) -> list[float]:
    if span[0] > span[1]:
        raise ValueError(f"write the smaller number first: [{span[1]:g}, {span[0]:g}]")
    return span


def as_list(value: Any) -> Any:
    """A lone text or number as a list of one."""
    return [value] if isinstance(value, str | int | float) else value


Name = Annotated[str, StringConstraints(min_length=1, max_length=80, pattern=r"^[^.\x00-\x1f]+$")]
Names = Annotated[
    list[Name],
    Field(min_length=1),
    BeforeValidator(as_list, json_schema_input_type=str | list[str]),
]
Count = Annotated[int, Field(ge=0, le=MOST_COUNTED), BeforeValidator(_whole)]
PositiveCount = Annotated[int, Field(ge=1, le=MOST_COUNTED), BeforeValidator(_whole)]
Number = Annotated[float, Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Amount = Annotated[float, Field(ge=0, le=LARGEST_NUMBER)]
Positive = Annotated[float, Field(gt=0, le=LARGEST_NUMBER)]
Share = Annotated[float, Field(ge=0, le=1)]
Pair = Annotated[list[Number], Field(min_length=2, max_length=2)]
Span = Annotated[Pair, AfterValidator(_ordered)]
ShareSpan = Annotated[list[Share], Field(min_length=2, max_length=2), AfterValidator(_ordered)]
Ramp = Annotated[
    list[Amount],
    Field(min_length=2, max_length=2),
    BeforeValidator(_constant, json_schema_input_type=float | list[float]),
]


def _name_maxima(schema: JsonSchemaValue) -> None:
    """A bound that narrows a `Count` reaches the JSON Schema under pydantic's own name for it."""
    for field in schema["properties"].values():
        if "le" in field:
            field["maximum"] = field.pop("le")


class Part(BaseModel):
    """A piece of a scenario. Inside compiled code its decimal fields are JAX arrays."""

    model_config = ConfigDict(
        frozen=True,
        strict=True,
        extra="forbid",
        allow_inf_nan=False,
        validate_default=True,
        use_attribute_docstrings=True,
        defer_build=True,
        json_schema_extra=_name_maxima,
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        leftovers = {INHERITED, *(set(data.get(INHERITED, ())) - set(cls.model_fields))}
        data = {key: value for key, value in data.items() if key not in leftovers}
        for key in data:
            require_known(key, "key", key, cls.model_fields)
        return data

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed, unchecked."""
        return self.model_copy(update=changes)


class Variant(Part):
    """A part that files choose by name from a family, such as the senses.

    `class Sense(Variant, tag="kind")` founds a family, and `class Vision(Sense, name="vision")`
    joins it, so that a table with `kind = "vision"` is read as a `Vision`.
    """

    tag: ClassVar[str]
    family: ClassVar[str]
    members: ClassVar[dict[str, type["Variant"]]]
    default_name: ClassVar[str | None]
    name: ClassVar[str]

    def __init_subclass__(
        cls, *, name: str | None = None, tag: str | None = None, default: str | None = None
    ) -> None:
        super().__init_subclass__()
        if tag:
            cls.tag, cls.family, cls.members = tag, cls.__name__.lower(), {}
            cls.default_name = default
        if name:
            cls.name = name
            cls.members[name] = cls

    @classmethod
    def named(cls, name: str) -> type["Variant"]:
        """The member of this family called `name`, which may be an installed plug-in."""
        if name not in cls.members:
            for entry_point in entry_points(group=PLUGIN_GROUP):
                entry_point.load()
        if name not in cls.members:
            problem = unknown(cls.family, name, cls.members)
            raise FieldError(cls.tag, f"{problem} A class of your own needs `load_plugin(FILE)`.")
        member = cls.members[name]
        if missing := ", ".join(sorted(member.__abstractmethods__)):
            raise FieldError(cls.tag, f"the class {member.__name__} must define: {missing}.")
        return member

    @classmethod
    def from_table(cls, table: Any) -> "Variant":
        """The member that `table` describes."""
        if isinstance(table, cls):
            return table
        if not isinstance(table, dict):
            raise FieldError("", f'should be a table, such as {{ {cls.tag} = "..." }}')
        fields = dict(table)
        name = fields.pop(cls.tag, cls.default_name)
        if not isinstance(name, str):
            raise FieldError(cls.tag, f"name one of: {', '.join(cls.members)}.")
        return cls.named(name).model_validate(fields)

    def table(self) -> dict[str, Any]:
        """The table that `from_table` turns back into this part."""
        if "name" not in vars(own := type(self)):
            # It would be stored under its parent's name, and read back as its parent.
            raise AnimatError(f'name the class: `class {own.__name__}(..., name="NAME")`.')
        return {self.tag: self.name, **self.model_dump(exclude_none=True)}


class AnyMember:
    """`Annotated[Sense, AnyMember()]` is a field that holds any member of that family."""

    def __get_pydantic_core_schema__(
        self, family: type[Variant], handler: GetCoreSchemaHandler
    ) -> core_schema.CoreSchema:
        self.family = family
        return core_schema.no_info_plain_validator_function(
            family.from_table,
            serialization=core_schema.plain_serializer_function_ser_schema(family.table),
        )

    def __get_pydantic_json_schema__(
        self, schema: core_schema.CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        options = []
        for name, member in self.family.members.items():
            member.model_rebuild()
            options.append(handler(member.__pydantic_core_schema__))
            handler.resolve_ref_schema(options[-1])["properties"][member.tag] = {"const": name}
        return {"$comment": self.family.__name__, "anyOf": options}


@contextmanager
def inside(*path: str) -> Iterator[None]:
    """Prefix `path` to the field of any `FieldError` raised in the block."""
    try:
        yield
    except FieldError as error:
        raise FieldError(".".join(filter(None, (*path, error.field))), error.problem) from None


def with_value(part: Any, path: Sequence[str], value: Any) -> Any:
    """A copy of `part` whose field at `path` is `value`, unchecked so that it may be an array."""
    if not path:
        return value
    fields = dict(part)
    changed = {path[0]: with_value(fields[path[0]], path[1:], value)}
    return part.replace(**changed) if isinstance(part, Part) else fields | changed


def value_at(part: Any, path: Sequence[str]) -> Any:
    """The field of `part` at `path`, or None if it has none."""
    return value_at(dict(part).get(path[0]), path[1:]) if path and part is not None else part


def require_decimal(
    part: Part,
    path: Sequence[str],
    path_field: str,
    values_field: str,
    values: Callable[[float], Sequence[float]],
) -> None:
    """Refuse a `path` to anything but a number that may take on `values` as a world runs."""
    value: Any = part
    for depth, key in enumerate(path):
        fields = dict(value) if isinstance(value, Part | dict) else {}
        require_known(path_field, "key", key, fields)
        if isinstance(value, Part):
            owner, rest = value, path[depth:]
            if STRUCTURAL in type(owner).model_fields[key].metadata:
                raise FieldError(path_field, f"{key} shapes the world, so it cannot vary.")
        value = fields[key]
    if value is None:
        raise FieldError(path_field, f"{'.'.join(path)} is not written. Give it a value first.")
    if not isinstance(value, float):
        raise FieldError(path_field, "must name a decimal number.")
    for each in values(value):
        try:
            type(owner).model_validate(dict(with_value(owner, rest, each)))
        except ValidationError:
            raise FieldError(values_field, f"{each:g} is not valid for that field.") from None


def walk(value: Any) -> Iterator[Part]:
    """Every part inside `value`, itself included."""
    if isinstance(value, Part):
        yield value
    if isinstance(value, Part | dict):
        for child in dict(value).values():
            yield from walk(child)
