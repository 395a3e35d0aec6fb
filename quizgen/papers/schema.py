"""Check what a file holds against a pydantic model, and say in plain words what does not fit."""

from collections.abc import Callable, Collection, Mapping
from datetime import date, time
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, ValidationError, model_validator

from quizgen.core.reading import rational
from quizgen.errors import InputError, unknown

M = TypeVar("M", bound=BaseModel)

CAUSES = {
    "missing": "this is missing",
    "bool_type": "true or false is expected, without quotes",
    "string_type": "text in quotes is expected",
    "string_too_long": "text of at most {max_length} characters is expected",
    "int_from_float": "a whole number is expected",
    "dict_type": "a table is expected, such as {key} = {{ name = 1 }}",
    "model_type": "a table of keys and values is expected",
    "list_type": "a list is expected; for tables, write [[{key}]], in double brackets, above each one",
}
"""Our words for pydantic's kinds of error."""


class Schema(BaseModel):
    """The keys of one table. Any other key is an error that suggests the nearest."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _has_only_known_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, Mapping) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
        return table


def validated(model: type[M], data: Any) -> M:
    """`data` as a `model`. Raises `InputError` with the place and cause of the first thing that does not fit."""
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        error = failure.errors()[0]
    place = [f"[{step + 1}]" if isinstance(step, int) else step for step in error["loc"]]
    details = {"key": place[-1] if place else ""} | error.get("ctx", {})
    cause = CAUSES[error["type"]].format(**details) if error["type"] in CAUSES else error["msg"]
    raise InputError(str(details.get("error", cause)), *place)


def _number(low: int, high: int) -> Callable[[Any], Fraction]:
    def read(value: Any) -> Fraction:
        try:
            number = rational(value)
        except InputError as error:
            raise ValueError(error) from None
        if not low <= number <= high:
            raise ValueError(f"{float(number):g} is not from {low} to {high}")
        return number

    return read


def whole(low: int, high: int) -> BeforeValidator:
    """For `Annotated[int, ...]`."""
    return BeforeValidator(lambda value: float(_number(low, high)(value)))


def chosen(word: str, choices: Collection[str]) -> str:
    """`word`, if it is one of `choices` in any case."""
    if word.strip().lower() not in choices:
        raise unknown("value", word.strip().lower(), choices)
    return word.strip().lower()


def read_by(reader: Callable[[Any], Any]) -> PlainValidator:
    """For `Annotated[...]`: a value is what `reader` makes of it, which may raise `InputError`."""

    def read(value: Any) -> Any:
        try:
            return reader(value)
        except InputError as error:
            raise ValueError(error) from None

    return PlainValidator(read)


def one_of(*choices: str) -> PlainValidator:
    """For `Annotated[str, ...]`."""
    return read_by(lambda value: chosen(str(value), choices))


def _names(value: Any) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    if not names or not all(isinstance(name, str) for name in names):
        raise ValueError("a name in quotes, or a list of names, is expected")
    return tuple(dict.fromkeys(name.strip() for name in names))


def _as_typed(value: Any) -> Any:
    """TOML reads an unquoted 2027-03-01 as a date, and 101 as a number."""
    return str(value) if isinstance(value, int | Decimal | date | time) else value


Text = Annotated[str, Field(max_length=2000), BeforeValidator(_as_typed)]
Flag = Annotated[bool, Field(strict=True)]
Names = Annotated[tuple[str, ...], PlainValidator(_names)]
Points = Annotated[Fraction, PlainValidator(_number(0, 1000))]
Share = Annotated[Fraction, PlainValidator(_number(0, 1))]
