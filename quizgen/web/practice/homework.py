"""Check my homework: a textbook's numbers, typed into a form that is made from an exercise's declarations."""

import json
import re
from functools import lru_cache
from hashlib import sha256
from random import Random
from typing import Any

from flask import Blueprint, abort, request

from quizgen.answers import grammar, spelling
from quizgen.core.exercise import Exercise
from quizgen.core.givens import Declaration, declarations, naming, plain_given, required
from quizgen.core.options import choices, plain_options, spans
from quizgen.errors import InputError, KeyMismatchError
from quizgen.papers.bank import Source
from quizgen.papers.catalogue import Catalogue, topic_title
from quizgen.papers.paper import Paper, Slot
from quizgen.papers.variants import Dealer, make_question
from quizgen.render.templating import Templates
from quizgen.render.views import QuestionView
from quizgen.web.practice.site import page, site, site_templates
from quizgen.web.practice.workbench import work_on

pages = Blueprint("homework", __name__)

LONGEST_GIVENS = 8000
SEPARATORS = [r"[,\s]+", r"\s*[;\n]\s*", r"\s*(?:\||\n\s*\n)\s*"]
"""Between numbers, rows, and blocks such as classes."""
EMPTY = "-"
JOINS = ["  ", "\n", "\n\n"]
ARITHMETIC = re.compile(r"(?<=[a-z\d*/^+-])\([^(),;\n]*\)|\([^(),;\n]*\)(?=[*/^])")
"""Brackets that belong to a number, as in sqrt(5/2) or (1+2)/4."""
ONLY_NUMBERS = re.compile(r"(?:[-−]?\d|[\s,;，；()\[\]])*")
WORD_GAP = r"[,;，；、\t\n]"
BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
QUOTES = "\"'“”‘’"


def as_given(text: str, declared: Declaration, *, is_named: bool) -> Any:
    """A field's text as a paper would write that given. With `is_named`, names may stand for its numbers."""
    if (is_named or declared.holds in ("categories", "names")) and not ONLY_NUMBERS.fullmatch(text):
        return as_words(text, len(declared.sizes), has_empty_rows=declared.holds == "integers")
    return as_lists(spelling.normalise(text), len(declared.sizes))


def as_words(text: str, depth: int, *, has_empty_rows: bool) -> Any:
    """Typed words as a word, a list or a table. In a row with a comma or a tab, spaces are within the words."""
    text = text.strip()
    if depth == 0:
        return text.strip(QUOTES)
    if depth == 1:
        if has_empty_rows and text == EMPTY:
            return []
        inner = BRACKETED.fullmatch(text)
        text = inner[1] if inner else text
        words = re.split(WORD_GAP, text) if re.search(WORD_GAP, text) else re.findall(r'"[^"]*"|\S+', text)
        return [word.strip().strip(QUOTES) for word in words if word.strip()]
    if re.match(r"[(\[]\s*[(\[]", text):
        text = text[1:-1].strip().rstrip(",")
    rows = re.split(r"[;；\n]|(?<=[)\]])\s*,\s*(?=[(\[])|(?<=[)\]]),(?=\s*\n)", text)
    return [as_words(row, 1, has_empty_rows=has_empty_rows) for row in rows if row.strip()]


def as_lists(text: str, depth: int) -> Any:
    """Typed numbers as lists nested `depth` deep. Brackets may part the rows and blocks too."""
    for _ in range(grammar.DEEPEST_NESTING):  # Brackets within a number become braces, which mean the same.
        text = ARITHMETIC.sub(lambda found: "{" + re.sub(r" *([-+*/^]) *", r"\1", found[0][1:-1].strip()) + "}", text)
    text = re.sub(r"([(\[]) *([)\]])", rf"\1{EMPTY}\2", text)
    for closing, separator in ((r"[)\]]\s*[)\]]\s*,?\s*(?=[(\[])", "|"), (r"[)\]]\s*,?[ \t]*\n?[ \t]*(?=[(\[])", ";")):
        text = re.sub(closing, separator, text)
    return _split(re.sub(r"[()\[\]]", "", text), depth)


def _split(text: str, depth: int) -> Any:
    if depth == 0:
        return text.strip()
    if text.strip() == EMPTY:
        return []
    separator = r"[,;\s]+" if depth == 1 else SEPARATORS[min(depth, len(SEPARATORS)) - 1]
    return [_split(piece, depth - 1) for piece in re.split(separator, text.strip()) if piece.strip()]


def as_typed(value: Any, depth: int) -> str:
    if depth == 0:
        return str(value)
    return JOINS[min(depth, len(JOINS)) - 1].join(as_typed(item, depth - 1) for item in value) or EMPTY


@lru_cache(maxsize=64)
def _view(catalogue: Catalogue, name: str, typed: str, templates: Templates) -> QuestionView:
    fields, exercise = json.loads(typed), catalogue.exercise(name)
    options = {
        option: fields[f"option.{option}"] for option in choices(exercise.options) if f"option.{option}" in fields
    }
    given = {
        given: as_given(fields[f"given.{given}"], declared, is_named=declared.high in naming(exercise.given))
        for given, declared in declarations(exercise.given).items()
        if fields.get(f"given.{given}", "").strip()
    }
    paper = Paper((Slot((Source(name, options, given),)),), catalogue=catalogue)
    return QuestionView(1, Dealer(paper, "").variant()[0], templates)


def _fields(exercise: Exercise) -> dict[str, Declaration]:
    """The givens that a student may fill in. One with a dot in its name only orders a part's choices."""
    return {name: declared for name, declared in declarations(exercise.given).items() if "." not in name}


def _takes_numbers(exercise: Exercise) -> bool:
    return bool(exercise.draw and _fields(exercise))


def _cause(failure: InputError | KeyMismatchError, exercise: Exercise) -> str:
    """What is wrong with a visitor's numbers. The place in the instructor's own file is not theirs to see."""
    if isinstance(failure, KeyMismatchError):
        return str(failure)
    is_in_file = str(exercise.source) in failure.place
    return (InputError(failure.cause) if is_in_file else failure).describe(site_templates().translate)


@pages.before_request
def _allowed() -> None:
    if not site().homework:
        abort(403)


@pages.get("/homework")
def choose() -> str:
    catalogue = site().catalogue
    exercises = [exercise for exercise in map(catalogue.exercise, catalogue.names) if _takes_numbers(exercise)]
    return page("homework", exercises=exercises, title_of=topic_title)


@pages.route("/homework/<name>", methods=["GET", "POST"])
def enter(name: str) -> Any:
    catalogue = site().catalogue
    if name not in catalogue.names or not _takes_numbers(catalogue.exercise(name)):
        abort(404)
    exercise, error = catalogue.exercise(name), ""
    numbers = {field: text for field, text in request.form.items() if field.startswith(("given.", "option."))}
    if sum(map(len, numbers.values())) > LONGEST_GIVENS:
        abort(413)
    if numbers and request.form.get("action") != "edit":
        typed = json.dumps(numbers, sort_keys=True)
        try:
            view = _view(catalogue, name, typed, site_templates())
            return work_on(
                view,
                exercise.topic,
                f"homework/{sha256(typed.encode()).hexdigest()[:16]}",
                numbers=numbers,
                source=None,
            )
        except (InputError, KeyMismatchError) as failure:
            error = _cause(failure, exercise)
    declared, posed = _fields(exercise), make_question(Slot(()), Source(name), catalogue, Random(0))
    example = posed.problem
    conventions = {option: choices(exercise.options)[option] for option in plain_options(example.options)}
    examples = {
        f"given.{given}": as_typed(value, len(declared[given].sizes))
        for given, value in plain_given(example.given).items()
        if given in declared
    }
    return page(
        "numbers",
        exercise=exercise,
        declared=declared,
        example=QuestionView(1, posed, site_templates()).statement if exercise.passages else [],
        required=required(exercise.given),
        conventions=conventions,
        open_ended=spans(exercise.options),
        numbers=numbers or examples,
        error=error.removeprefix("given: "),
    ), 400 if error else 200
