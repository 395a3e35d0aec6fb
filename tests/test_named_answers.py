"""Names and words in answers, as properties of every exercise."""

from functools import cache
from itertools import cycle
from random import Random

import pytest
from support import posed

from quizgen.answers.kind import RowKind
from quizgen.answers.tables import Boxes, as_text
from quizgen.marking.marks import Verdict
from quizgen.messages import Math
from quizgen.papers.catalogue import Catalogue

EXERCISES = [name for name in Catalogue().names if Catalogue().exercise(name).draw]
UNKNOWN = ["banana", "zorp", "qux", "猫", "西瓜皮", "thousand", "万"]
NEGATIONS = ["not", "非", "不是", "!=", "≠", "never", "except", "¬", "isn't", "不等于"]
FUNCTIONS = ["1-#", "-#", "2#", "#*2", "#/2", "1/#", "ln #", "sqrt(#)", "#^-1", "#+#"]
SEPARATORS = [", ", "; ", "\n"]
question = cache(posed)


def marks(name, part, answer):
    found = question(name).mark({part.name: answer}, 3).parts[part.name]
    return {index: cell.verdict for index, cell in found.cells.items() if index not in part.fixed}


def is_right(name, part, answer):
    return set(marks(name, part, answer).values()) == {Verdict.CORRECT}


def steps(name, part):
    cells = question(name).problem.trace.cells(part.name)
    return {index: cells[part.step_of(index)] for index in (part.indices() if part.symmetric else sorted(cells))}


def cell_name(part, index):
    """What the question calls a step: its symbol, or else its heading."""
    name = part.cell_name(index)
    if isinstance(name, Math):
        return name.latex + " = "
    return "".join(f"{axis.title(n).latex}: " for axis, n in zip(part.axes, index, strict=True))


def named_cells(part, values):
    """A clause for each step, or for each item of a lone row."""
    if isinstance(part.kind, RowKind) and not part.axes:
        items = zip(part.kind.headings, part.kind.plain(values[()]), strict=True)
        return [f"{heading}: {item}" for heading, item in items]
    texts = {index: as_text(part.kind.plain(value)) for index, value in values.items()}
    return [cell_name(part, index) + (f"({text})" if "," in text else text) for index, text in texts.items()]


def in_order(part, values):
    return (
        as_text(
            [
                [part.kind.plain(value) for index, value in values.items() if index[0] == row]
                for row in sorted({index[0] for index in values})
            ]
        )
        if len(part.axes) == 2
        else as_text(
            [part.kind.plain(value) for value in values.values()] if part.axes else part.kind.plain(values[()])
        )
    )


@pytest.mark.parametrize("name", EXERCISES)
def test_permuting_named_cells_never_changes_the_marks(name):
    rng = Random(name)
    for part in question(name).parts:
        key = steps(name, part)
        slipped = rng.choice(sorted(key))
        wrong = key | {slipped: part.kind.changed(key[slipped], rng)}
        for values, separators in ((key, SEPARATORS), (wrong, rng.sample(SEPARATORS, 1))):
            expected, clauses = marks(name, part, in_order(part, values)), named_cells(part, values)
            assert values is not key or set(expected.values()) == {Verdict.CORRECT}
            for separator in separators:
                text = separator.join(rng.sample(clauses, len(clauses)))
                assert marks(name, part, text) == expected, text


@pytest.mark.parametrize("name", EXERCISES)
def test_an_unknown_word_or_a_negation_is_never_dropped(name):
    rng = Random(name)
    for part in question(name).parts:
        key = steps(name, part)
        texts = in_order(part, key), ", ".join(named_cells(part, key))
        for word in UNKNOWN + NEGATIONS:
            text = rng.choice(texts)
            gap = rng.choice([0, len(text), *(n for n, character in enumerate(text) if character == " ")])
            spoilt = rng.choice([f"{text[:gap]} {word} {text[gap:]}", f"{word} {text}", f"{word}: {text}"])
            assert not is_right(name, part, spoilt), spoilt


@pytest.mark.parametrize("name", EXERCISES)
def test_a_part_may_be_called_by_its_name_and_each_box_by_its_symbol(name):
    for part in question(name).parts:
        key = steps(name, part)
        assert is_right(name, part, f"{part.name.replace('_', ' ')}: {in_order(part, key)}"), part.name
        if not isinstance(part.kind, RowKind):
            boxes = Boxes({index: cell_name(part, index) + part.kind.plain(value) for index, value in key.items()})
            assert is_right(name, part, boxes), boxes


@pytest.mark.parametrize("name", EXERCISES)
def test_a_function_of_the_asked_quantity_is_no_name_for_it(name):
    rng = Random(name)
    for part in question(name).parts:
        text = in_order(part, steps(name, part))
        letters = [letter for letter in "epwxπΣ" if part.kind.numeric and is_right(name, part, f"{letter} = {text}")]
        for function, letter in zip(rng.sample(FUNCTIONS, len(FUNCTIONS)), cycle(letters)):
            typed = f"{function.replace('#', letter)} = {text}"
            assert not is_right(name, part, typed), typed
