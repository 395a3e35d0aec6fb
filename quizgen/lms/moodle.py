"""Moodle XML: a category for each question, and in it a cloze question for each variant."""

import base64
import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from html import escape
from xml.etree.ElementTree import Element, SubElement, tostring

from quizgen.answers import numbers
from quizgen.lms.blanks import Blank, Blanks, blanks_of
from quizgen.lms.markup import LmsHtml, decimal, xml_safe
from quizgen.messages import Message
from quizgen.render.html import plain
from quizgen.render.views import QuestionView

HTML = LmsHtml("@@PLUGINFILE@@/")
MOST_COLUMNS = 10


def question_xml(view: QuestionView, code: str) -> str:
    is_essay = view.question.is_marked_by_hand
    question = Element("question", type="essay" if is_essay else "cloze")
    SubElement(
        SubElement(question, "name"), "text"
    ).text = f"q{view.number}-{view.question.problem.exercise.name}-{code}"
    text = _inert(HTML.statement(view, code))
    if is_essay:
        SubElement(question, "defaultgrade").text = decimal(float(view.question.points))
        SubElement(question, "responseformat").text = "editor"
    else:
        parts = blanks_of(view.parts, view.policy.digits)
        scale = Fraction(math.lcm(*(part.points.denominator for part in parts)))
        scale /= math.gcd(*(int(part.points * scale) for part in parts)) or 1
        text += "".join(_part(part, int(part.points * scale)) for part in parts if part.points)
    _html(question, "questiontext", text, HTML.taken_pictures())
    _html(question, "generalfeedback", str(HTML.blocks(view.solution)), HTML.taken_pictures())
    SubElement(question, "penalty").text = "0"
    return xml_safe(tostring(question, encoding="unicode"))


def quiz(title: str, questions: Mapping[int, Sequence[str]]) -> bytes:
    """The file, from the XML of each question's variants."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<quiz>"]
    for number, variants in questions.items():
        path = xml_safe(f"$course$/top/{title.strip('/').replace('/', '//')}/Question {number}")
        lines += [f'<question type="category"><category><text>{escape(path)}</text></category></question>', *variants]
    return "\n".join([*lines, "</quiz>\n"]).encode()


def _html(parent: Element, tag: str, text: str, pictures: Mapping[str, str]) -> None:
    element = SubElement(parent, tag, format="html")
    SubElement(element, "text").text = text
    for name, svg in pictures.items():
        SubElement(element, "file", name=name, path="/", encoding="base64").text = base64.b64encode(
            svg.encode()
        ).decode()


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
    return f"{_inert(HTML.prompt(part.part, list(part.notes)))}<table>{table}</table>"


def _cloze(blank: Blank, weight: int, view: QuestionView) -> str:
    """Moodle takes the first alternative that matches, so the right one leads."""
    if blank.choices:
        return (
            f"{{{weight}:MULTICHOICE:{'~'.join(('=' if c in blank.spellings else '%0%') + c for c in blank.choices)}}}"
        )
    if blank.number is None:
        return f"{{{weight}:SHORTANSWER:{'~'.join('=' + spelling for spelling in blank.spellings)}}}"
    digits = view.policy.digits
    alternatives = [f"={decimal(blank.number)}:{numbers.decimal(blank.tolerance, 9)}"]
    coarse = float(numbers.rounded(blank.number, digits - 1))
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
