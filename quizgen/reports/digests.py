"""Checksums that stand for all that a grading depends on: any of quizgen's values, and the program itself.

Nothing is listed by hand. An object stands for all its attributes, and a path for all that is in its file or folder.
"""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta, tzinfo
from functools import cache, cached_property
from hashlib import sha256
from numbers import Number
from pathlib import Path
from zoneinfo import TZPATH, ZoneInfo

import quizgen
from quizgen.exams.exam import Variant
from quizgen.papers.bank import BANK
from quizgen.translation import TEMPLATES

PROGRAM = [Path(quizgen.__file__).parent, TEMPLATES, BANK]

Stamps = dict[Path, tuple[int, int, int]]
"""Each file's size, and the two times at which it was changed."""


class Digests:
    """Each path and each frozen variant is read once. A path's checksum does not depend on where it is."""

    def __init__(self) -> None:
        self._read: dict[Path, tuple[Stamps, str]] = {}
        self._variants: dict[int, tuple[object, str]] = {}
        self._encoder = json.JSONEncoder(default=self._spelt, check_circular=False)
        libraries = _stamped(_libraries())
        versions = [path.name if "-" in path.stem else path for path in libraries]
        self.program = self.of(sys.version, sys.platform, versions, PROGRAM)
        """Python's version, every installed library's, and quizgen's source, templates, translations and bank."""
        stamps = [*libraries.values(), *(stamp for stamps, _ in self._read.values() for stamp in stamps.values())]
        now = time.time_ns()
        self._is_as_loaded = not any(quizgen.LOADED <= changed <= now for _, *times in stamps for changed in times)

    def of(self, *values: object) -> str:
        return sha256(self._encoder.encode(values).encode()).hexdigest()

    def still_hold(self) -> bool:
        """Whether what has been computed since came from these very files. An upgrade or an edit may have come between."""
        return self._is_as_loaded and all(_stamps(root) == stamps for root, (stamps, _) in self._read.items())

    def _spelt(self, value: object) -> object:
        """What JSON cannot hold, in terms that it can. A value of an unknown kind is refused, never passed over."""
        kind: type = type(value)
        if kind is Variant:  # It is most of both the exam and a dossier.
            if id(value) not in self._variants:
                self._variants[id(value)] = value, self.of(_attributes(value))
            return self._variants[id(value)][1]
        if kind.__module__.startswith("quizgen."):
            return _attributes(value)
        if isinstance(value, Path):
            return self._contents(value)
        if isinstance(value, ZoneInfo):
            return value.key, [Path(root, value.key) for root in TZPATH]
        if isinstance(value, Number | date | timedelta | tzinfo):
            return [repr(value)]
        raise TypeError(f"a {kind.__name__} has no digest")

    def _contents(self, root: Path) -> str:
        if root not in self._read:
            stamps, digest = _stamps(root), sha256()
            for path in stamps:
                with suppress(OSError):
                    name = os.fsencode(str(path).removeprefix(str(root)))
                    digest.update(name + b"\0" + sha256(path.read_bytes()).digest())
            self._read[root] = stamps, digest.hexdigest()
        return self._read[root][1]


def _attributes(value: object) -> object:
    kind: type = type(value)
    derived = _cached_properties(kind)
    return kind.__name__, {name: _paired(each) for name, each in vars(value).items() if name not in derived}


@cache
def _cached_properties(kind: type) -> set[str]:
    """They are computed from the other attributes, and an object has them only once they have been asked for."""
    return {name for base in kind.__mro__ for name, each in vars(base).items() if isinstance(each, cached_property)}


def _paired(value: object) -> object:
    """JSON has no keys that are tuples."""
    return list(value.items()) if type(value) is dict and isinstance(next(iter(value), ""), tuple) else value


def _libraries() -> Iterator[Path]:
    """The folders of their metadata. Nearly all have the version in their names."""
    for place in sys.path:
        with suppress(OSError):
            yield from sorted(path for path in Path(place).iterdir() if path.suffix in (".dist-info", ".egg-info"))


def _stamps(root: Path) -> Stamps:
    return _stamped(_files(root))


def _files(root: Path) -> Iterator[Path]:
    if root.is_file():
        yield root
    elif root.name != "__pycache__":
        with suppress(OSError):
            for path in sorted(root.iterdir(), key=str):
                yield from _files(path)


def _stamped(paths: Iterable[Path]) -> Stamps:
    stamps = {}
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return stamps
