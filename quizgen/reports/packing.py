"""Results as JSON, and back again as equal objects. Unpacking can make nothing but the plain classes that it is given."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import fields
from fractions import Fraction
from functools import lru_cache
from typing import Any

KIND = "@"
CONTAINERS: dict[str, Callable[..., Any]] = {
    "Fraction": lru_cache(maxsize=4096)(lambda of: Fraction(of)),
    "tuple": lambda of: tuple(of),
    "frozenset": lambda of: frozenset(of),
    "Counter": lambda of: Counter(of),
}


class Packer:
    def __init__(self, *dataclasses: type) -> None:
        self._dataclasses = set(dataclasses)
        self._makers = CONTAINERS | {kind.__name__: kind for kind in dataclasses}

    def pack(self, value: object) -> bytes:
        """Raises `TypeError` for anything that would not come back as it was."""
        return json.dumps(self._plain(value), separators=(",", ":")).encode()

    def unpack(self, packed: bytes) -> Any:
        return json.loads(packed, object_hook=self._made)

    def _plain(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (str, int, bool, float):
            return value
        if kind is list:
            return list(map(self._plain, value))
        if kind is dict and all(type(key) is str and key != KIND for key in value):
            return {key: self._plain(each) for key, each in value.items()}
        if kind in (Fraction, tuple, frozenset, Counter):
            inner = str(value) if kind is Fraction else dict(value) if kind is Counter else list(value)
            return {KIND: kind.__name__, "of": self._plain(inner)}
        if kind in self._dataclasses:
            given = ((field, getattr(value, field.name)) for field in fields(value) if field.init)
            unusual = {f.name: each for f, each in given if type(each) is not type(f.default) or each != f.default}
            return {KIND: kind.__name__} | {name: self._plain(each) for name, each in unusual.items()}
        raise TypeError(f"a {kind.__name__} cannot be packed")

    def _made(self, plain: dict[str, Any]) -> Any:
        return self._makers[plain.pop(KIND)](**plain) if KIND in plain else plain
