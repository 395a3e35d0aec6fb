"""What the reader knows of a part: its wording and its axes."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Protocol

from quizgen import translation
from quizgen.answers import spelling
from quizgen.answers.discrete import printed_text
from quizgen.answers.kind import Kind, RowKind
from quizgen.answers.reader import quantities
from quizgen.answers.reader.symbols import pattern, spelt_label
from quizgen.answers.shapes import LONGEST_RUN, Index, Shape
from quizgen.messages import Message, plain_text

BEFORE_FIRST = -1
"""The position of the label before an axis's first: a starting row, a bias w₀, or a count from 0."""


class Headed(Protocol):
    """An axis of a part."""

    heading: str
    labels: list[Any] | None
    names: list[str]


class Asked(Protocol):
    """What the reader needs to know of a `Part`."""

    def __hash__(self) -> int: ...

    @property
    def name(self) -> str: ...
    @property
    def prompt(self) -> Message | str: ...
    @property
    def kind(self) -> Kind: ...
    @property
    def symbol(self) -> str: ...
    @property
    def aliases(self) -> Sequence[str]: ...
    @property
    def axes(self) -> Sequence[Headed]: ...
    @property
    def start(self) -> Any: ...
    @property
    def symmetric(self) -> bool: ...
    @property
    def ends_in_bias(self) -> bool: ...
    @property
    def spellings(self) -> Mapping[Index, Sequence[str]]: ...
    @property
    def shape(self) -> Shape: ...
    @property
    def padded(self) -> "Asked | None": ...


class Wording:
    """What a part's prompt and name say."""

    def __init__(self, part: Asked | None) -> None:
        self.part = part
        name = part.name.replace("_", " ") if part else ""
        self.name = name.lower() if len(name) > 1 else name

    @cached_property
    def prompt(self) -> str:
        return plain_text(self.part.prompt) if self.part else ""

    @cached_property
    def prose(self) -> str:
        """The prompt without its formulas, and the part's name, in lower case."""
        return " ".join(f"{re.sub(r'[$][^$]*[$]', ' ', self.prompt)} {self.name}".lower().split())

    def says(self, cues: str) -> bool:
        """Whether the prompt has this pattern."""
        return bool(re.search(cues, self.prose))

    @cached_property
    def units(self) -> list[str]:
        """The units that the prompt asks for: “The speed, in m/s”."""
        return re.findall(r"[,(] ?in ([^\s$,()]{1,12}?)[).]?$", spelling.normalise(self.prompt))

    @cached_property
    def asks_percent(self) -> bool:
        """Whether the answer is a number of per cent, so that `15%` is 15."""
        return bool(re.search(r"(?i)(?<![\d$] )\bper ?cent(age)?\b|百分[比数率]|(\bin |[(（])\$?\\?%", self.prompt))

    @cached_property
    def quantities(self) -> list[quantities.Quantity]:
        return quantities.quantities_in(self.prose)

    @cached_property
    def _spare_numbers(self) -> set[str] | None:
        """The numbers that a name may carry beside its indices, as in w(9) or u₁; `None` for any."""
        if self.part is None or self.says(r"\bfinal\b|in the end|discriminant function"):
            return None
        numbers = set(re.findall(r"\d+", re.sub(r"#\d|\^\{?2", "", f"{self.part.symbol} {self.part.name}")))
        numbers |= set(re.findall(r"round (\d+)", self.prose))
        firsts = {"1"} if self.says(r"first (?!\w*$)|largest eigenvalue\b|direction|eigenvector\b") else set()
        return numbers | firsts | ({"1", "2"} if self.says(r"least non-zero|\bnew\b") else set())

    def is_spare(self, number: str) -> bool:
        return number.isdecimal() and (self._spare_numbers is None or number in self._spare_numbers)


class Axes:
    """The axes along which a part's cells lie. A row kind's items are the last."""

    def __init__(self, kind: Kind, sizes: Shape, part: Asked | None) -> None:
        self.kind, self.sizes, self.part = kind, sizes, part

    @cached_property
    def headed(self) -> list[tuple[str, list[Any] | None]]:
        """Each axis's heading and labels. A row kind's items have a heading each, which stands as the label."""
        axes: list[tuple[str, list[Any] | None]] = (
            [(axis.heading, axis.labels) for axis in self.part.axes] if self.part else []
        )
        if self.part is None:
            outer = self.sizes[:-1] if isinstance(self.kind, RowKind) else self.sizes
            axes = [("", None if size is None else list(range(1, size + 1))) for size in outer]
        return [*axes, ("#", list(self.kind.headings))] if isinstance(self.kind, RowKind) else axes

    @cached_property
    def word_labels(self) -> list[str]:
        printed = [word for _, labels in self.headed for label in labels or () for word in as_words(label)]
        return printed + [word for names in self._names.values() for word in names]

    @cached_property
    def _names(self) -> dict[int, list[str]]:
        axes = enumerate(self.part.axes if self.part else ())
        return {n: [spelling.normalise(name).lower() for name in axis.names] for n, axis in axes}

    @cached_property
    def positions(self) -> list[dict[str, int]]:
        """For each axis, the position of each label as it is typed."""
        return [
            _positions(labels) | {name: position for position, name in enumerate(self._names.get(axis, ()))}
            for axis, (_, labels) in enumerate(self.headed)
        ]

    @cached_property
    def variables(self) -> list[str]:
        """The letter in each axis's heading."""
        headings = [heading if heading != "#" or not labels else str(labels[0]) for heading, labels in self.headed]
        return [pattern(heading.replace("#", "1")).head.lower() for heading in headings]

    def is_index(self, letter: str) -> bool:
        """Whether `letter` counts along an axis, as the t of `t=3` does."""
        headings = [heading.replace(" ", "") for heading, _ in self.headed]
        return f"{letter}=#" in headings

    @property
    def item_names(self) -> list[str]:
        """The words that head the first axis, if it has one for each position."""
        words = [next(iter(as_words(label)), "") for label in self.headed[0][1] or ()]
        return words if all(words) else []


def is_number(label: Any) -> bool:
    return bool(re.fullmatch(r"-?\d+", str(label)))


def translations(message: Message) -> list[str]:
    return [plain_text(message, translation.translator(language)) for language in translation.languages()]


def as_words(label: Any) -> list[str]:
    """The ways to type a label that is a word or a message."""
    texts = translations(label) if isinstance(label, Message) else [printed_text(str(label))]
    return [spelling.normalise(text).lower() for text in texts if text]


def _positions(labels: Sequence[Any] | None) -> dict[str, int]:
    """Labels that are no numbers may be counted from 1 too."""
    if labels is None:
        return {str(n): n - 1 for n in range(5 * LONGEST_RUN)}
    is_numbered = all(map(is_number, labels))
    numbers = [str(label) for label in labels] if is_numbered else [str(n + 1) for n in range(len(labels))]
    found = {number: position for position, number in enumerate(numbers)}
    if numbers and [int(number) - int(numbers[0]) for number in numbers] == list(range(len(numbers))):
        found.setdefault(str(int(numbers[0]) - 1), BEFORE_FIRST)
    for position, label in enumerate(labels):
        if isinstance(label, str) and len(atoms := pattern(label).atoms) > 1:
            found[spelt_label(atoms)] = position
    return found | {word: position for position, label in enumerate(labels) for word in as_words(label)}
