"""A scanned page with its marks drawn on, as one SVG that serves both the PDF and the web page.

Over the writing go only thin strokes at the boxes' corners. The points stand in a margin that is added to the page.
Lengths are in points from the page's top left corner.
"""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby

from quizgen.answers.fields import part_of, position_of
from quizgen.answers.tables import Index
from quizgen.exams.page_marks import PAGE_SIZES
from quizgen.exams.pages import Page
from quizgen.exams.prints import PrintedBox, PrintedPaper
from quizgen.marking.policy import Verdict
from quizgen.messages import Message
from quizgen.papers.points import points_text
from quizgen.render.blocks import Picture
from quizgen.reports.marked_script import MarkedScript, ShownPart, ShownQuestion

MARGIN = 88
LINE = 12.5
"""The height of a line of points in the margin."""


@dataclass(frozen=True)
class Sign:
    """The verdict on one step: a box, a bubble, or a row of boxes that are judged together."""

    verdict: str
    left: float
    top: float
    right: float
    bottom: float
    is_row: bool
    is_bubble: bool
    is_first_slip: bool

    @property
    def centre(self) -> tuple[float, float]:
        """On the top right corner. A bubble's is clear of it, and a dash is kept off the box's outline."""
        if self.is_bubble:
            return self.right + 3, self.top - 2
        return (self.right - 7, self.top + 5) if self.verdict == Verdict.BLANK else (self.right - 1.5, self.top)


@dataclass(frozen=True)
class Score:
    """A line in the margin, `y` down the page."""

    label: str
    text: str
    y: float


def annotated(script: MarkedScript, page: Page, printed: PrintedPaper | None, jpeg: bytes) -> Picture:
    """A page that was not straightened has no `printed` paper, and is shown as it was scanned."""
    width, height = PAGE_SIZES[printed.size] if printed else _size_of(jpeg, PAGE_SIZES[script.exam.paper.page][0])
    boxes = [box for box in printed.boxes if box.page == page.page] if printed else []
    scores = _spread(list(_scores(script, boxes)), height)
    svg = script.render(
        "pages/annotated.svg.j2",
        scan=Picture("", "", jpeg, "jpg").address,
        width=round(width, 2),
        height=round(height, 2),
        margin=MARGIN,
        line=min(LINE, height / (len(scores) + 2)),
        signs=signs(script, boxes),
        scores=scores,
    )
    title = Message("Your page %(number)s", number=page.page) if printed else Message("A further page of yours")
    return Picture("scan", title.plain(script.document.templates.translate), svg.encode())


def _size_of(jpeg: bytes, width: float) -> tuple[float, float]:
    from PIL import Image

    across, down = Image.open(io.BytesIO(jpeg)).size
    return width, width * down / across


def signs(script: MarkedScript, boxes: Sequence[PrintedBox]) -> list[Sign]:
    return [
        sign
        for question in script.questions
        for part in question.parts
        if part.has_verdicts
        for sign in _signs_of(question, part, _boxes_of(part, boxes))
    ]


def _boxes_of(part: ShownPart, boxes: Sequence[PrintedBox]) -> list[PrintedBox]:
    return [box for box in boxes if part_of(box.field) == part.view.name]


def _signs_of(question: ShownQuestion, shown: ShownPart, boxes: Sequence[PrintedBox]) -> Iterator[Sign]:
    marks, part = question.marked.marks, shown.view.part
    assert marks
    cells, fields = marks.parts[part.name].cells, question.marked.entered.parts[part.name].fields
    rows = _rows_of_run([cell.text for cell in cells.values()], fields) if part.is_run else {}
    slip = marks.first_slip if question.is_explained and not question.view.is_one_choice else None
    for (step, _), group in groupby(boxes, lambda box: (position_of(box.field)[: len(part.axes)], round(box.y))):
        index = rows.get(step) if part.is_run else step
        row = list(group)
        is_written = any(box.field in fields for box in row)
        if index is None or index not in cells or not (cells[index].counts or is_written):
            continue
        verdict, is_choice = cells[index].verdict, row[0].holds == "bubble"
        is_slip = slip == (part.name, part.step_of(index)) and verdict == Verdict.WRONG
        signed = _filled(row, boxes, fields.get(row[0].field, "")) if is_choice else row
        # A row that is not right gets one sign, as some of its boxes may be.
        for span in [[box] for box in signed] if is_choice or verdict == Verdict.CORRECT else [signed]:
            right, bottom = span[-1].x + span[-1].width, span[-1].y + span[-1].height
            yield Sign(verdict.value, span[0].x, span[0].y, right, bottom, len(span) > 1, is_choice, is_slip)


def _filled(bubbles: Sequence[PrintedBox], boxes: Sequence[PrintedBox], answer: str) -> list[PrintedBox]:
    """Those of these bubbles that the answer names. If it names none of its field's, the field's first stands for it."""
    chosen, own = answer.replace(",", " ").casefold().split(), [box for box in boxes if box.field == bubbles[0].field]
    named = [box for box in own if box.choice.casefold() in chosen] or own[:1]
    return [box for box in named if box in bubbles]


def _rows_of_run(marked: Sequence[str], fields: Mapping[str, str]) -> dict[Index, Index]:
    """Which cell judges each row of boxes. Where a row was left out, the marker has put in a cell for it."""
    written: dict[int, str] = {}
    for field in sorted((field for field in fields if position_of(field)), key=position_of):
        written[position_of(field)[0]] = written.get(position_of(field)[0], "") + fields[field]
    rows = [written.get(n, "") for n in range(max(written, default=-1) + 1)]
    rows += [""] * bool(not rows or (marked and not marked[-1]))  # A run that stops early is wrong in its next row.
    found, wanted = (["".join(filter(str.isalnum, text)) for text in texts] for texts in (rows, marked))
    return {
        (row + n,): (cell + n,)
        for how, row, end, cell, last in SequenceMatcher(None, found, wanted, autojunk=False).get_opcodes()
        if how == "equal" or end - row == last - cell
        for n in range(end - row)
    }


def _scores(script: MarkedScript, boxes: Sequence[PrintedBox]) -> Iterator[Score]:
    """Each part's points, level with its first box. A question that has one score for all its parts gets one line."""
    for question in script.questions:
        here = [(part, own[0]) for part in question.parts if (own := _boxes_of(part, boxes))]
        whole = f"{points_text(question.result.score)}/{points_text(question.result.points)}"
        for part, box in here[:1] if question.result.is_marked_whole else here:
            label = f"{question.view.number}{part.view.letter if part.score else ''}"
            yield Score(label, (part.score or whole) + "*" * (part.mark.by in ("hand", "override")), box.y + LINE / 2)


def _spread(scores: Sequence[Score], height: float) -> list[Score]:
    """The lines in their order, each moved just enough to keep clear of the others and on the page."""
    line, places = min(LINE, height / (len(scores) + 2)), [0.0]
    for score in scores:
        places.append(max(score.y, places[-1] + line))
    return [
        Score(score.label, score.text, round(min(y, height - line * (len(scores) - n)), 2))
        for n, (score, y) in enumerate(zip(scores, places[1:], strict=True))
    ]
