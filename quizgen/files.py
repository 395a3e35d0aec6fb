"""Read users' files within a size limit."""

import re
import tomllib
from collections.abc import Callable
from decimal import Decimal
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

from quizgen.errors import InputError

MEGABYTE = 1_000_000

F = TypeVar("F", bound=Callable[..., Any])
_remembering: list[Any] = []


def remembered(function: F) -> F:
    """Cache a function that reads an instructor's folders, until `forget` is called."""
    kept, lasting = cache(function), cache(function)
    _remembering.append(kept)

    @wraps(function)
    def recalled(*arguments: Any, **named: Any) -> Any:
        return (kept if any(map(_is_of_a_folder, (*arguments, *named.values()))) else lasting)(*arguments, **named)

    return cast(F, recalled)


def _is_of_a_folder(argument: Any) -> bool:
    """A path, some folders, or a catalogue that has some."""
    folders = getattr(argument, "folders", argument)
    return isinstance(folders, Path) or (isinstance(folders, tuple) and bool(folders))


def forget() -> None:
    """A program that goes on running may have changed the folders since they were read."""
    for function in _remembering:
        function.cache_clear()


def read_bytes(path: Path, megabytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(megabytes * MEGABYTE + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {(error.strerror or str(error)).lower()}", str(path)) from None
    if len(data) > megabytes * MEGABYTE:
        raise InputError(f"this is larger than the limit of {megabytes} MB", str(path))
    return data


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file, with its decimals exact."""
    try:
        text = read_bytes(path, 1).decode("utf-8-sig")
        return tomllib.loads(text, parse_float=Decimal)
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; save it with the encoding UTF-8", str(path)) from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"this is not valid TOML: {error}{_toml_advice(text, str(error))}", str(path)) from None
    except (RecursionError, ValueError, ArithmeticError):
        raise InputError("a list is nested too deeply, or a number is too long", str(path)) from None


def _toml_advice(text: str, error: str) -> str:
    found = re.search(r"line (\d+)", error)
    line = text.split("\n")[int(found[1]) - 1] if found else ""
    for pattern, advice in [
        ("[“”‘’]", "use straight quotes"),
        ("[，＝：；［］（）\u3000\u00a0]", "the line has full-width punctuation or a special space"),
        ("[−–—]", "write a minus as -"),
        (r'"[^"]*\\', "put text that has a backslash in 'single quotes'"),
        (r"[=\[,] *-?\d+/\d", 'write a fraction in quotes, as "1/3"'),
        (r"[=\[,] *(sqrt\(|√)", 'write a square root in quotes, as "sqrt(10)"'),
        (r"= *\d{4}-\d+-\d+[T ]\d", "write a time with its seconds, as 2027-03-08 23:59:00"),
        (r"= *[\d.]+ *%", 'write a percentage in quotes, as "10%"'),
        (r"[=\[, -]\.\d", "write 0.5, not .5"),
    ]:
        if re.search(pattern, line):
            return f"; {advice}"
    return ""


def write(path: Path, content: str | bytes) -> Path:
    """Write a file, making its folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
