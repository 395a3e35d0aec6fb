"""The choices of a part: which are right, and in what order they are printed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from string import ascii_uppercase

from quizgen.exercises.concepts.concept import POSITIONAL
from quizgen.papers.recipes.document import Node
from quizgen.papers.recipes.faults import UndefinedError
from quizgen.papers.recipes.passages import Passage, read_passage
from quizgen.papers.recipes.rules import Namespace, Rule, formula_text

MOST_CHOICES = 10
BY_NAME = re.compile(
    r"\b(option|choice|answer|statement)s? \(?[a-j\d]\b|\b(first|second|third|last|\d(st|nd|rd|th)) (\w+ )?(option|choice)|选项",
    re.IGNORECASE,
)
BY_PLACE = re.compile(
    r"\b(above|below|previous|preceding|former|latter|first|second|third|last|both|neither)\b|[上下]述|以[上下]|前[者两]|后[者两]|第.[个项]"
    r"|^(all|none)\b|都不|(?<!\w)\(?[a-j]\)|\b[a-j1-9] (and|or|&) [a-j1-9]\b"
    r"|(?-i:(?<![A-Za-z])(?:[B-HJ](?![A-Za-z])|A(?![A-Za-z]| (?!(?:is|and|or)\b)[a-z])))",
    re.IGNORECASE,
)
"""Wording that may refer to a choice by its letter or its place. Shuffling could make it untrue."""


@dataclass(frozen=True, eq=False)
class Choices:
    """`rule` gives the number of the right choice if it `is_position`, else 1 or 0 for each choice."""

    node: Node
    texts: Sequence[Passage]
    rule: Rule
    is_position: bool
    takes_several: bool
    is_shuffled: bool

    def right(self, value: object) -> list[int]:
        """The right choices, counted from 1 as they stand in the file, given the value of `rule`."""
        if self.is_position:
            return [int(value)]  # type: ignore[call-overload]
        right = [n for n, flag in enumerate(value, 1) if flag]  # type: ignore[arg-type, var-annotated]
        if not right or (len(right) > 1 and not self.takes_several):
            advice = "; to ask for all that apply, add multiple = true" if right else ""
            raise UndefinedError(f"{len(right) or 'no'} choices are right{advice}", *self.node.place)
        return right

    def is_place(self, value: object) -> bool:
        return isinstance(value, Fraction) and value in range(1, len(self.texts) + 1)


def read_choices(
    table: dict[str, Node],
    texts: Namespace,
    formulas: Namespace,
    around: Sequence[Passage],
    explanation: Passage | None,
) -> Choices:
    """`around` is the question's other text, which might mention a choice."""
    node, answer = table["choices"], table.get("answer")
    if not isinstance(node.value, list) or not 2 <= len(node.value) <= MOST_CHOICES:
        raise node.fault(f"a list of 2 to {MOST_CHOICES} choices is expected")
    entries = [
        item.table("text", "correct right") if isinstance(item.value, dict) else {"text": item} for item in node.items()
    ]
    for item, entry in zip(node.items(), entries, strict=True):
        if "text" not in entry:
            raise item.fault("this choice has no text")
    passages = [read_passage(entry["text"], texts, is_line=True) for entry in entries]
    if any("correct" in entry for entry in entries) == (answer is not None):
        raise (answer or node).fault(
            'say which choice is right in one way: answer = "B", or { text = "…", correct = true }'
        )
    for item in answer.items() if answer else ():
        name = formula_text(item).strip()
        if re.fullmatch("[A-Ja-j]", name) and name in formulas.known and (name.islower() or name not in texts.known):
            raise item.fault(
                f"'{name}' may be a choice's letter or a value; write the choice's number, or \"({name})\" for the value"
            )
    places = [_place(item, passages) for item in answer.items()] if answer else []
    if answer and places == [None] and not isinstance(answer.value, list):
        rule, is_position, is_list = _position_rule(answer, passages, formulas), True, False
    else:
        flags = _listed(answer, places, len(passages)) if answer else [_condition(entry, formulas) for entry in entries]
        rule, is_position = formulas.rule(answer or node, f"[{', '.join(flags)}]"), False
        is_list = isinstance(answer.value, list) if answer else flags.count("true") > 1
    takes_several = table["multiple"].flag() if "multiple" in table else is_list
    return Choices(node, passages, rule, is_position, takes_several, _is_shuffled(table, passages, around, explanation))


def _condition(entry: dict[str, Node], formulas: Namespace) -> str:
    if "correct" not in entry or isinstance(entry["correct"].value, bool):
        return formula_text(entry["correct"]) if "correct" in entry else "false"
    formulas.rule(entry["correct"])
    return f"if({formula_text(entry['correct'])}, 1, 0)"


def _listed(answer: Node, places: Sequence[int | None], count: int) -> list[str]:
    for item, place in zip(answer.items(), places, strict=True):
        if place is None:
            raise item.fault(
                f"this is no choice's letter, number or text; the letters are A to {ascii_uppercase[count - 1]}"
            )
    return [str(n in places).lower() for n in range(1, count + 1)]


def _bare(text: str) -> str:
    return "".join(text.replace("$", "").replace("<<", "").replace(">>", "").split())


def _place(node: Node, passages: Sequence[Passage]) -> int | None:
    """The choice that an answer names by its letter, its number or its text; `None` if it may be a formula."""
    typed = _bare(formula_text(node))
    texts = [_bare(passage.text) for passage in passages]
    by_text = [n for n, text in enumerate(texts, 1) if text == typed]
    by_text = by_text or [n for n, text in enumerate(texts, 1) if text.casefold() == typed.casefold()]
    by_label = [n for n in range(1, len(texts) + 1) if typed.upper() in (str(n), ascii_uppercase[n - 1])]
    if len({*by_text, *by_label}) > 1:
        letters = " or choice ".join(ascii_uppercase[n - 1] for n in sorted({*by_text, *by_label}))
        raise node.fault(f'this may mean choice {letters}; write the right one as {{ text = "…", correct = true }}')
    if not by_text and not by_label and (node.is_number or re.fullmatch("[A-J]", typed)):
        raise node.fault(f"there is no such choice; they count from 1, or from A, to {len(texts)}")
    return next(iter([*by_text, *by_label]), None)


def _position_rule(answer: Node, passages: Sequence[Passage], formulas: Namespace) -> Rule:
    if all(re.fullmatch(r"[-\d./]*", _bare(re.sub("<<.*?>>", "", passage.text))) for passage in passages):
        raise answer.fault('among choices that are numbers, write the right one as { text = "…", correct = true }')
    if not any(name in formulas.known or name in formulas.barred for name in re.findall(r"\w+", answer.text())):
        raise answer.fault('this is no choice\'s letter, number or text; for several, write a list such as ["A", "C"]')
    return formulas.rule(answer)


def _is_shuffled(
    table: dict[str, Node], passages: Sequence[Passage], around: Sequence[Passage], explanation: Passage | None
) -> bool:
    if "shuffle" not in table:
        close = [*passages, *filter(None, [explanation])]
        is_named = any(BY_NAME.search(passage.prose) for passage in (*close, *around))
        return not is_named and not any(BY_PLACE.search(passage.prose) for passage in close)
    for passage in passages if table["shuffle"].flag() else ():
        if POSITIONAL.search(passage.text):
            raise passage.node.fault("the choices are shuffled, so none may refer to those above it")
    return table["shuffle"].flag()
