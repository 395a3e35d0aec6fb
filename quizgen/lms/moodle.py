"""Moodle XML: a category for each question, and in it a cloze question for each variant."""

import base64
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape
from xml.etree.ElementTree import Element, SubElement, tostring

from quizgen.answers import numbers
from quizgen.exams.corrections import Correction
from quizgen.lms.blanks import Blank, Blanks, blanks_of
from quizgen.lms.markup import LmsHtml, decimal, ruled, xml_safe
from quizgen.messages import Message
from quizgen.render.html import plain
from quizgen.render.views import QuestionView, points_message

HTML = LmsHtml("@@PLUGINFILE@@/")
MOST_COLUMNS = 10


@dataclass(frozen=True)
class QuizItem:
    """One Moodle question, as XML. Its `category` has the same part of the paper in every variant."""

    category: str
    xml: str


def items(view: QuestionView, code: str, correction: Correction) -> Iterator[QuizItem]:
    """A cloze question for the calculated parts, and an essay for each written one."""
    if calculated := [part for part in view.parts if part.control != "prose" and part.worth]:
        parts = blanks_of([part for part in view.parts if part.control != "prose"], correction)
        points = sum((part.worth for part in calculated), Fraction(0))
        scale = _whole_weights([part.points for part in parts])
        text = "".join(_part(part, int(part.points * scale)) for part in parts if part.points)
        yield _item(view, code, "cloze", "", points, text)
    for part in (part for part in view.parts if part.control == "prose" and part.worth):
        yield _item(view, code, "essay", part.label, part.worth, _inert(HTML.prompt(part, [])))


def _whole_weights(points: Sequence[Fraction]) -> Fraction:
    """The factor that makes each blank's points a whole weight. It is 1 if they are whole, so that they add up."""
    scale = Fraction(math.lcm(*(each.denominator for each in points)))
    return scale if scale == 1 else scale / math.gcd(*(int(each * scale) for each in points))


def _item(view: QuestionView, code: str, kind: str, label: str, points: Fraction, text: str) -> QuizItem:
    """Moodle marks a random question out of 1, and a cloze out of its weights, so each name says what to set."""
    question, worth = Element("question", type=kind), f"({points_message(points).plain()})"
    name = f"q{view.number}{label}-{view.question.problem.exercise.name}-{code} {worth}"
    SubElement(SubElement(question, "name"), "text").text = name
    SubElement(question, "defaultgrade").text = decimal(float(points))
    if kind == "essay":
        SubElement(question, "responseformat").text = "editor"
    _html(question, "questiontext", _inert(HTML.statement(view, code)) + text, HTML.taken_pictures())
    _html(question, "generalfeedback", str(HTML.blocks(view.solution)), HTML.taken_pictures())
    SubElement(question, "penalty").text = "0"
    return QuizItem(f"Question {view.number}{label} {worth}", xml_safe(tostring(question, encoding="unicode")))


def quiz(title: str, variants: Iterable[Sequence[QuizItem]]) -> bytes:
    """The categories name no context, so they go into the question bank that the instructor has opened."""
    categories: dict[str, list[str]] = {}
    for item in (item for variant in variants for item in variant):
        categories.setdefault(item.category, []).append(item.xml)
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<quiz>"]
    for category, questions in categories.items():
        path = xml_safe(f"top/{title.strip('/').replace('/', '//')}/{category}")
        lines += [f'<question type="category"><category><text>{escape(path)}</text></category></question>', *questions]
    return "\n".join([*lines, "</quiz>"]).encode()


def _html(parent: Element, tag: str, text: str, pictures: Mapping[str, bytes]) -> None:
    element = SubElement(parent, tag, format="html")
    SubElement(element, "text").text = text
    for name, data in pictures.items():
        SubElement(element, "file", name=name, path="/", encoding="base64").text = base64.b64encode(data).decode()


def _inert(html: str) -> str:
    """Text in which nothing looks like a blank."""
    return re.sub(r"\{(?=\d*:|#)", "&#123;", html)


def _part(part: Blanks, weight: int) -> str:
    rows: dict[object, list[Blank]] = {}
    for blank in part.blanks:
        rows.setdefault(blank.step if blank.item is not None else blank.step[:-1], []).append(blank)
    lines = [row[start : start + MOST_COLUMNS] for row in rows.values() for start in range(0, len(row), MOST_COLUMNS)]
    table = "".join(
        "<tr>"
        + "".join(f"<td>{_inert(HTML.inline(b.label))}<br>{_cloze(b, weight, part.part.owner)}</td>" for b in line)
        + "</tr>"
        for line in lines
    )
    return f"{_inert(HTML.prompt(part.part, list(part.notes)))}{ruled(f'<table>{table}</table>')}"


def _cloze(blank: Blank, weight: int, view: QuestionView) -> str:
    """Moodle takes the first alternative that matches, so the right ones lead."""
    if blank.choices:
        return f"{{{weight}:MULTICHOICE:{'~'.join(('=' if c in blank.right_spellings else '%0%') + c for c in blank.choices)}}}"
    if blank.number is None:
        return f"{{{weight}:SHORTANSWER:{'~'.join('=' + spelling for spelling in blank.right_spellings)}}}"
    digits = view.policy.digits
    alternatives = [f"={decimal(value)}:{numbers.decimal(tolerance, 9)}" for value, tolerance in blank.right_numbers]
    to_decimals = (round(blank.number * (1 + 1e-14), places) for places in range(numbers.FEWEST_DECIMALS, 12))
    for coarse in sorted({float(numbers.rounded(blank.number, digits - 1)), *to_decimals} - {0}):
        if blank.tolerance and abs(coarse - blank.number) > blank.tolerance and view.policy.imprecise:
            short = Message("Some values are cut too short: give %(digits)s significant digits.", digits=digits)
            alternatives.append(f"%{round(100 * view.policy.imprecise)}%{decimal(coarse)}:0#{_feedback(view, short)}")
    for value, feedback in blank.mistakes:
        tolerance = numbers.tolerance(value, digits) if blank.tolerance else 0
        alternatives.append(f"%0%{decimal(value)}:{numbers.decimal(tolerance)}#{_feedback(view, feedback)}")
    return f"{{{weight}:NUMERICAL:{'~'.join(alternatives)}}}"


def _feedback(view: QuestionView, message: Message) -> str:
    text = escape(plain(view.templates.say(message)), quote=False).replace("~", "∼").replace("\\", "∖")
    return re.sub(r"[}#]", r"\\\g<0>", text)
