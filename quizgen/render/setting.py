"""How a document is set in type: its size, the room that things may take, and where its boxes come to lie."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from quizgen.errors import InputError
from quizgen.exams import page_marks
from quizgen.exams.prints import PrintedBox, PrintedPaper
from quizgen.papers.paper import Paper
from quizgen.render import page_codes, pdf
from quizgen.render.answer_boxes import Room, answer_grids, room_on
from quizgen.render.answer_sheet import Item, sheet_groups
from quizgen.render.sittings import Sitting
from quizgen.render.templating import Templates
from quizgen.render.typst_markup import USUAL_SIZE, Typst
from quizgen.render.views import PartView, QuestionView

KEY_SIZE, COMPACT_SIZE = 9, 9.5
LEEWAY = 1
"""In points."""
LENGTHS = ("x", "y", "width", "height")
BOXES = """(
  pages: query(<codes>).first().location().page(),
  boxes: query(<box>).map(box => {
    let (page, x, y) = box.location().position()
    (..box.value, page: page, x: x.pt(), y: y.pt())
  }),
)"""


@dataclass(frozen=True)
class Setting:
    kind: str
    paper: Paper
    sitting: Sitting | None

    @cached_property
    def writer(self) -> Typst:
        if self.kind != "paper":
            return Typst(KEY_SIZE, columns=2) if self.kind == "key" else Typst()
        large = self.sitting.type_size if self.sitting else 0
        return Typst(large or (COMPACT_SIZE if self.paper.layout == "compact" else USUAL_SIZE))

    @cached_property
    def room(self) -> Room:
        return room_on(self.paper, self.writer.size)

    def sheet(self, questions: Sequence[QuestionView]) -> list[list[Sequence[Item]]]:
        return sheet_groups(questions, self.room)

    @property
    def front_height(self) -> float:
        """About how many centimetres the first page has above the first question."""
        paper = self.paper
        if paper.cover:
            return 0
        identity = 0 if not self.sitting else 3 if self.sitting.student else 4.3
        height = 4.5 + identity + 1.6 * bool(paper.logo) + 0.8 * bool(paper.institution) + len(paper.instructions) / 190
        return round(height * math.pow(self.writer.size / USUAL_SIZE, 1.5), 1)

    def height_of(self, view: QuestionView) -> float:
        """At most how many centimetres a question takes, with its boxes."""
        return round(
            self.writer.height(view.statement)
            + 2 * bool(view.section)
            + sum(self.height_of_part(part) for part in view.parts),
            1,
        )

    def height_of_part(self, part: PartView) -> float:
        texts = [part.prompt + part.printed_instruction, *(text for _, text in part.choices)]
        if part.control == "boxes":
            boxes = sum(grid.total_height + 3 for grid in answer_grids(part, self.room)) / 10
        else:
            boxes = part.writing_height * self.room.scale + 0.5 if part.control == "prose" else 1
        return round(self.writer.height(filter(None, texts)) - 1.5 + boxes, 1)

    def typeset(self, source: str, templates: Templates, pages: int) -> tuple[bytes, PrintedPaper]:
        """A paper's PDF, with the marks for a scanner if it is an exam's, and its boxes.

        So many `pages` get a code at first. A longer paper is set again, once its length is known.
        """
        sitting, markers, codes, number = self.sitting, "", "", 0
        if sitting and sitting.print:
            number = page_marks.exam_number(sitting.exam, source)
            first_page = page_marks.PageCode(number, sitting.code, sitting.print, 1)
            markers = templates.render(
                "pages/markers.typ.j2",
                out=self.writer,
                marks=page_marks,
                page=self.paper.page,
                markers=page_codes.markers(),
            )
            codes = "".join(f"{self.writer.literal(code)}," for code in page_codes.page_codes(first_page, pages))
        document, found = pdf.compile_and_ask(f"{markers}\n{source}\n#metadata(({codes})) <codes>", BOXES)
        if codes and found["pages"] > pages:
            return self.typeset(source, templates, found["pages"])
        boxes = [PrintedBox(**box | {name: round(box[name], 2) for name in LENGTHS}) for box in found["boxes"]]
        for box in boxes:
            self._require_on_page(box)
        return document, PrintedPaper(self.paper.page, found["pages"], tuple(boxes), number)

    def _require_on_page(self, box: PrintedBox) -> None:
        width, height = page_marks.PAGE_SIZES[self.paper.page]
        right, bottom = width - page_marks.SIDE_MARGIN + LEEWAY, height - page_marks.END_MARGIN
        if box.x + box.width > right or box.y + box.height > bottom + 2 * page_marks.MM:
            cause = "this answer box would not fit on the page; if a template of yours sets the size of the type or the margins, remove that"
            raise InputError(cause, box.field)
