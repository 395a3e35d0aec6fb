"""Typed access to the keys of a TOML table, with errors that name the key."""

from collections.abc import Collection, Mapping
from datetime import date, time
from decimal import Decimal
from fractions import Fraction
from typing import Any

from quizgen.core.reading import rational
from quizgen.errors import InputError, at, unknown

LONGEST_SETTING = 2000


class Settings:
    def __init__(self, table: Any, known: Collection[str]) -> None:
        if not isinstance(table, Mapping):
            raise InputError("a table of keys and values is expected")
        for key in table:
            if key not in known:
                raise unknown("key", key, known)
        self.values: Mapping[str, Any] = table

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def text(self, key: str, default: str = "") -> str:
        value = self.values.get(key, default)
        if not isinstance(value, str | int | Decimal | date | time) or len(str(value)) > LONGEST_SETTING:
            raise InputError(f"text of at most {LONGEST_SETTING} characters is expected", key)
        return str(value)

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        value = self.text(key, default).strip().lower()
        if key in self and value not in choices:
            with at(key):
                raise unknown("value", value, choices)
        return value

    def flag(self, key: str, *, default: bool) -> bool:
        value = self.values.get(key, default)
        if not isinstance(value, bool):
            raise InputError("true or false is expected, without quotes", key)
        return value

    def number(self, key: str, default: Fraction | int, low: int, high: int) -> Fraction:
        with at(key):
            value = rational(self.values.get(key, default))
            if not low <= value <= high:
                raise InputError(f"{float(value):g} is not from {low} to {high}")
            return value

    def whole(self, key: str, default: int, low: int, high: int) -> int:
        value = self.number(key, default, low, high)
        if value.denominator != 1:
            raise InputError("a whole number is expected", key)
        return int(value)

    def names(self, key: str) -> tuple[str, ...]:
        """One name, or a list of them."""
        value = self.values.get(key, [])
        names = value if isinstance(value, list) else [value]
        if not all(isinstance(name, str) for name in names) or (key in self and not names):
            raise InputError("a name in quotes, or a list of names, is expected", key)
        return tuple(dict.fromkeys(name.strip() for name in names))

    def table(self, key: str) -> dict[str, Any]:
        value = self.values.get(key, {})
        if not isinstance(value, Mapping):
            raise InputError(f"a table is expected, such as {key} = {{ name = 1 }}", key)
        return dict(value)

    def tables(self, key: str) -> list[Any]:
        value = self.values.get(key, [])
        if not isinstance(value, list):
            raise InputError(f"write [[{key}]], in double brackets, above each one", key)
        return value
