"""A TOML file whose every value knows its line, so that a fault can name it."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from quizgen.errors import InputError
from quizgen.files import read_bytes, read_toml
from quizgen.papers.recipes.faults import suggestion

Keys = tuple[str | int, ...]

TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*|[\[\]{}=,\n]|[^\s"'#\[\]{}=,]+''',
    re.DOTALL,
)
LARGEST_FILE = 50_000
DEEPEST_VALUE = 8


@dataclass(frozen=True)
class Node:
    """A value, and the keys and positions that lead to it."""

    value: Any
    keys: Keys
    file: Path
    sources: Mapping[Keys, tuple[int, str]]
    """The line and the first token of each value."""

    @property
    def line(self) -> int:
        outer = (self.keys[:length] for length in range(len(self.keys), 0, -1))
        return next((self.sources[keys][0] for keys in outer if keys in self.sources), 1)

    @property
    def source(self) -> str:
        """A string or a number as it was typed."""
        return self.sources.get(self.keys, (0, ""))[1]

    @property
    def place(self) -> tuple[str, ...]:
        named = [key for key in self.keys if isinstance(key, str)]
        return str(self.file), f"line {self.line}", *named[-1:]

    def fault(self, cause: object, near: str = "") -> InputError:
        """The error at this value; in a text of several lines, at the first that holds `near`."""
        below = self.source[: max(self.source.find(near), 0)].count("\n")
        file, _, *key = self.place
        return InputError(str(cause), file, f"line {self.line + below}", *key)

    def __getitem__(self, key: str | int) -> "Node":
        return Node(self.value[key], (*self.keys, key), self.file, self.sources)

    def items(self) -> list["Node"]:
        """The entries of a list. Anything else is its own only entry."""
        return [self[n] for n in range(len(self.value))] if isinstance(self.value, list) else [self]

    def table(self, *known: str, advice: Mapping[str, str] | None = None) -> dict[str, "Node"]:
        """A table's entries. Each of `known` is a key, followed by its other spellings with spaces between."""
        if not isinstance(self.value, dict):
            raise self.fault(f"a table is expected, with the keys {', '.join(key.split()[0] for key in known)}")
        spellings = {spelling: key.split()[0] for key in known for spelling in key.split()}
        found: dict[str, Node] = {}
        for key in self.value:
            spelling, node = re.sub("[- ]", "_", key.lower()), self[key]
            if spelling not in spellings:
                raise node.fault(
                    (advice or {}).get(spelling) or suggestion("key", key, dict.fromkeys(spellings.values()))
                )
            if found.setdefault(spellings[spelling], node) is not node:
                raise node.fault(f"this says the same as '{found[spellings[spelling]].keys[-1]}'; keep one of them")
        return found

    def text(self) -> str:
        if isinstance(self.value, bool | list | dict):
            raise self.fault("text in quotes is expected")
        if not str(self.value).strip():
            raise self.fault("this text is blank")
        return str(self.value)

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            raise self.fault("true or false is expected, without quotes")
        return self.value

    @property
    def is_number(self) -> bool:
        return isinstance(self.value, int | Decimal) and not isinstance(self.value, bool)


def read_document(path: Path) -> Node:
    data = read_bytes(path, 1)
    if len(data) > LARGEST_FILE:
        raise InputError(f"a question's file may have {LARGEST_FILE // 1000} kB at most", str(path))
    values = read_toml(path)
    return Node(values, (), path, _Locator(data.decode("utf-8-sig"), path).sources)


class _Locator:
    """Walks text that is known to be valid TOML. `tomllib` gives the values, but not where they stand."""

    def __init__(self, text: str, path: Path) -> None:
        self.sources: dict[Keys, tuple[int, str]] = {}
        self.path, self.line = path, 1
        self.tokens = self._scan(text)
        self.counts: dict[Keys, int] = {}
        table: Keys = ()
        for token in self.tokens:
            if token == "[":
                table = self._header()
            elif token != "\n":
                self._pair(table, token)

    def _scan(self, text: str) -> Iterator[str]:
        for token in TOKEN.findall(text):
            if not token.startswith("#"):
                yield token
            self.line += token.count("\n")

    def _key(self, first: str, end: str) -> list[str]:
        """The steps of a dotted key."""
        table, steps = tomllib.loads(" ".join([first, *iter(self.tokens.__next__, end), "= 0"])), []
        while isinstance(table, dict):
            ((step, table),) = table.items()
            steps.append(step)
        return steps

    def _header(self) -> Keys:
        first = next(self.tokens)
        is_list = first == "["
        *outer, last = self._key(next(self.tokens) if is_list else first, "]")
        keys: Keys = ()
        for step in outer:
            keys = (*keys, step)
            keys = (*keys, self.counts[keys] - 1) if keys in self.counts else keys
        keys = (*keys, last)
        self.sources.setdefault(keys, (self.line, ""))
        if is_list:
            next(self.tokens)
            self.counts[keys] = self.counts.get(keys, 0) + 1
            keys = (*keys, self.counts[keys] - 1)
            self.sources[keys] = self.line, ""
        return keys

    def _pair(self, table: Keys, first: str) -> None:
        steps = self._key(first, "=")
        self.sources.setdefault((*table, steps[0]), (self.line, ""))
        self._value((*table, *steps), next(self.tokens))

    def _value(self, keys: Keys, token: str) -> None:
        if len(keys) > DEEPEST_VALUE:
            raise InputError("lists and tables are nested too deeply", str(self.path), f"line {self.line}")
        self.sources[keys] = self.line, token
        if token in ("[", "{"):
            position, is_due = 0, True
            for inner in iter(self.tokens.__next__, "]" if token == "[" else "}"):
                if inner == ",":
                    position, is_due = position + 1, True
                elif inner != "\n" and is_due:
                    is_due = False
                    self._value((*keys, position), inner) if token == "[" else self._pair(keys, inner)
        elif re.fullmatch(r"\d{4}-\d\d-\d\d", token):
            raise InputError("a date is of no use here; put text in quotes", str(self.path), f"line {self.line}")
