"""The exercises that there are: quizgen's own, and those in an instructor's folders."""

import importlib
import importlib.util
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import quizgen.exercises
from quizgen.core.exercise import Exercise
from quizgen.core.givens import declarations
from quizgen.errors import InputError, KeyMismatchError, unknown
from quizgen.files import read_toml, remembered
from quizgen.messages import Message

BUILT_IN = Path(quizgen.exercises.__file__).parent
OWN_TOPIC = "own"
WORDS_TOPIC = "concepts"
"""Its questions are text with a stated answer, so there is nothing for a twin to compute."""


@dataclass(frozen=True)
class Catalogue:
    """A later folder overrides an earlier one, and any folder overrides quizgen."""

    folders: tuple[Path, ...] = ()

    def __post_init__(self) -> None:
        for folder in self.folders:
            if not folder.is_dir():
                raise InputError("there is no such folder", str(folder))

    @property
    def names(self) -> list[str]:
        return list(_files(self.folders))

    @property
    def topics(self) -> list[str]:
        return list(dict.fromkeys(map(self.topic_of, self.names)))

    def topic_of(self, name: str) -> str:
        return _topic(_files(self.folders)[name])

    @property
    def levels(self) -> dict[str, str]:
        """Each exercise that is one TOML file, with the level that it states, if any."""
        return {name: _stated(path, "level") for name, path in _files(self.folders).items() if path.suffix == ".toml"}

    def exercise(self, name: str) -> Exercise:
        files = _files(self.folders)
        if name not in files:
            raise unknown("exercise", name, files)
        return _load(name, files[name], _topic(files[name]))

    @property
    def namesakes(self) -> set[str]:
        """Own exercises that share only their name with one of quizgen's, so that its bank problems do not fit them."""
        files = _files(self.folders)
        return {name for name, path in _files(()).items() if files[name] != path and not self._is_copy(name)}

    def _is_copy(self, name: str) -> bool:
        with suppress(InputError):
            own, original = self.exercise(name), Catalogue().exercise(name)
            return not own.passages and set(declarations(own.given)) >= set(declarations(original.given))
        return False


def topic_title(topic: str) -> Message | str:
    if not topic.isidentifier() or not (BUILT_IN / topic).is_dir():
        return Message("Your own exercises") if topic == OWN_TOPIC else topic
    title: Message = importlib.import_module(f"quizgen.exercises.{topic}").TITLE
    return title


@remembered
def _files(folders: tuple[Path, ...]) -> dict[str, Path]:
    found = _by_name(sorted(BUILT_IN.glob("*/*.py")))
    for folder in folders:
        found |= _by_name(sorted([*folder.glob("exercises/*.py"), *folder.glob("exercises/*.toml")]))
    return found


def _by_name(paths: list[Path]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in paths:
        if path.stem[0] not in "_." and (other := found.setdefault(path.stem.replace("_", "-"), path)) != path:
            raise InputError(f"this is an exercise of the same name as {other.name}; rename one of them", str(path))
    return found


@remembered
def _topic(path: Path) -> str:
    return path.parent.name if path.is_relative_to(BUILT_IN) else _stated(path, "topic") or OWN_TOPIC


@remembered
def _stated(path: Path, key: str) -> str:
    """What an own exercise's file says for `key`. A fault in it is reported when that exercise is used, not before."""
    with suppress(InputError):
        if path.suffix == ".toml":
            stated = {name.lower(): value for name, value in read_toml(path).items()}
        else:
            stated = vars(_load_own(path))
        return " ".join(str(stated.get(key, "")).lower().split())
    return ""


@remembered
def _load(name: str, path: Path, topic: str) -> Exercise:
    if path.suffix == ".toml":
        from quizgen.papers.recipes.reading import read_exercise

        return replace(read_exercise(path), name=name, topic=topic, source=path)
    if not path.is_relative_to(BUILT_IN):
        return replace(_load_own(path), name=name, topic=topic, source=path)
    exercise: Exercise = importlib.import_module(f"quizgen.exercises.{topic}.{path.stem}").EXERCISE
    return replace(exercise, name=name, topic=topic, twin=None if topic == WORDS_TOPIC else _twin(topic, path.stem))


def _twin(topic: str, module: str) -> Any:
    """It is imported when it is first called: twins need scipy, and a page that only names an exercise does not."""
    if not (BUILT_IN.parent / "reference" / topic / f"{module}.py").exists():
        raise KeyMismatchError(f"no key is issued without a twin, and quizgen/reference/{topic}/{module}.py is missing")
    return lambda given, options: importlib.import_module(f"quizgen.reference.{topic}.{module}").solve(given, options)


@remembered
def _load_own(path: Path) -> Exercise:
    """The module is a package of its own, so that `from . import _helper` finds the file beside it and no other."""
    name = f"quizgen_own_{sha256(bytes(path)).hexdigest()[:12]}"
    for helper in [loaded for loaded in sys.modules if loaded.startswith(f"{name}.")]:
        del sys.modules[helper]
    spec = importlib.util.spec_from_file_location(name, path, submodule_search_locations=[str(path.parent)])
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with blaming(path):
        spec.loader.exec_module(module)
    exercise = getattr(module, "EXERCISE", None)
    if not isinstance(exercise, Exercise):
        raise InputError(
            "this must define EXERCISE = Exercise(...); the name of a helper's file starts with _", str(path)
        )
    return exercise


@contextmanager
def blaming(source: Path | None) -> Iterator[None]:
    """Report a failure of an instructor's own code, in `source` or a helper beside it, with that file's name and line."""
    try:
        yield
    except Exception as error:
        cause = error.__cause__ if isinstance(error, InputError) else error
        if source is None or cause is None:
            raise
        if isinstance(cause, SyntaxError):
            raise InputError(
                f"SyntaxError: {cause.msg}", cause.filename or str(source), f"line {cause.lineno}"
            ) from None
        frames = [f for f in traceback.extract_tb(cause.__traceback__) if Path(f.filename).parent == source.parent]
        place = [frames[-1].filename, f"line {frames[-1].lineno}"] if frames else [str(source)]
        text = f"{type(cause).__name__}: {cause}"
        if isinstance(cause, ModuleNotFoundError) and (source.parent / f"{cause.name}.py").exists():
            text += f"; a helper beside the exercise is imported as `from . import {cause.name}`"
        raise InputError(text, *place) from None
