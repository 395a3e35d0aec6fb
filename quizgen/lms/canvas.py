"""Canvas QTI 1.2: a quiz for each variant, as Canvas cannot draw the parts of one variant together."""

import io
import math
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement, tostring

from quizgen.exams.corrections import Correction
from quizgen.lms.blanks import Blank, blanks_of
from quizgen.lms.markup import LmsHtml, decimal, xml_safe
from quizgen.messages import Math, Message
from quizgen.render.views import QuestionView

HTML = LmsHtml("%24IMS-CC-FILEBASE%24/images/")
DECIMALS = 4
"""Canvas rounds both a typed number and the bounds of its key to this many."""

Quiz = tuple[str, Mapping[str, str | bytes]]
"""A quiz's identifier, and its files by path."""


def add(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """Add the nested elements of `path`, such as "material/mattext". The last gets the text and attributes."""
    *outer, last = path.split("/")
    for tag in outer:
        parent = SubElement(parent, tag)
    element = SubElement(parent, last, attributes)
    element.text = text
    return element


def quiz(questions: Sequence[tuple[QuestionView, Correction]], title: str, exam: str, code: str) -> Quiz:
    ident, name = f"quizgen_{exam}_{code}", f"{title} {code}"
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    section = add(add(root, "assessment", ident=ident, title=name), "section", ident="root_section")
    for view, correction in questions:
        _question(section, view, correction, f"{ident}_q{view.number}", code)
    meta = Element("quiz", identifier=ident, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    points = decimal(float(sum(view.question.points for view, _ in questions)))
    settings = {"title": name, "description": "", "quiz_type": "assignment", "points_possible": points}
    for tag, text in (settings | {"allowed_attempts": "1", "shuffle_answers": "false"}).items():
        add(meta, tag, text)
    pictures = {f"images/{file}": data for file, data in HTML.taken_pictures().items()}
    return ident, {f"{ident}/{ident}.xml": _xml(root), f"{ident}/assessment_meta.xml": _xml(meta), **pictures}


def package(exam: str, quizzes: Iterable[Quiz]) -> bytes:
    manifest = Element(
        "manifest", identifier=f"quizgen_{exam}", xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    )
    metadata = add(manifest, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(manifest, "organizations")
    resources, contents = add(manifest, "resources"), dict[str, str | bytes]()
    for ident, files in quizzes:
        resource = add(resources, "resource", identifier=ident, type="imsqti_xmlv1p2")
        add(resource, "file", href=f"{ident}/{ident}.xml")
        add(resource, "dependency", identifierref=f"{ident}_meta")
        kind, meta = "associatedcontent/imscc_xmlv1p1/learning-application-resource", f"{ident}/assessment_meta.xml"
        add(add(resources, "resource", identifier=f"{ident}_meta", type=kind, href=meta), "file", href=meta)
        contents |= files
    for n, path in enumerate(path for path in contents if path.startswith("images/")):
        add(add(resources, "resource", identifier=f"image_{n}", type="webcontent", href=path), "file", href=path)
    return _zipped({"imsmanifest.xml": _xml(manifest)} | contents)


def _zipped(contents: Mapping[str, str | bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for path, text in contents.items():
            archive.writestr(zipfile.ZipInfo(path), text, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _xml(root: Element) -> str:
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + xml_safe(tostring(root, encoding="unicode"))


def _question(section: Element, view: QuestionView, correction: Correction, ident: str, code: str) -> None:
    """The statement, then an item for each blank. The last shows the solution."""
    statement, title, solution = HTML.statement(view, code), f"q{view.number}", str(HTML.blocks(view.solution))
    if len(view.parts) == 1 and view.question.is_marked_by_hand:
        _essay(_item(section, ident, title, "essay_question", view.question.points, statement), solution)
        return
    _item(section, ident, title, "text_only_question", Fraction(0), statement)
    calculated, written = ([p for p in view.parts if (p.control == "prose") == is_prose] for is_prose in (False, True))
    parts = blanks_of(calculated, correction) if calculated else []
    blanks = [(part, blank) for part in parts for blank in part.blanks]
    for n, (part, blank) in enumerate(blanks, 1):
        kind = "multiple_choice" if blank.choices else "short_answer" if blank.number is None else "numerical"
        power = max(_power(each, view.policy.digits) for each in (blank, *blank.accepted))
        scaled = (
            f" {HTML.say(view, Message('Multiply it by %(factor)s.', factor=Math(f'10^{{{power}}}')))}" if power else ""
        )
        text = f"{HTML.prompt(part.part, list(part.notes))}<p>{HTML.inline(blank.label)}{scaled}</p>"
        item = _item(section, f"{ident}_{n}", f"{part.part.name} {n}", f"{kind}_question", part.points, text)
        _answer(item, blank, 10**power, solution if n == len(blanks) and not written else "")
    for n, each in enumerate(written, len(blanks) + 1):
        item = _item(section, f"{ident}_{n}", each.name, "essay_question", each.worth, HTML.prompt(each, []))
        _essay(item, solution if each is written[-1] else "")


def _essay(item: Element, solution: str) -> None:
    add(_response(item, "response_str"), "render_fib/response_label", ident="answer1", rshuffle="No")
    _scoring(item, solution)


def _power(blank: Blank, digits: int) -> int:
    """The power of ten that brings all the digits that count in front of the fifth decimal, and one more if it can."""
    if not blank.number or blank.tolerance >= abs(blank.number):
        return 0
    if not blank.tolerance:
        return max(0, len(decimal(blank.number).partition(".")[2]) - DECIMALS)
    leading = math.floor(math.log10(abs(blank.number)))
    return 0 if digits - 1 - leading <= DECIMALS else max(0, digits - DECIMALS) - leading


def _bounds(number: float, tolerance: float, scale: int) -> tuple[float, float]:
    """The key and its margin, in Canvas's decimals. Whatever is within the tolerance is within it once rounded."""
    key = round(number * scale, DECIMALS)
    ends = [round((number + side * tolerance) * scale, DECIMALS) for side in (-1, 1)]
    return key, round(max(abs(end - key) for end in ends), DECIMALS)


def _item(section: Element, ident: str, title: str, kind: str, points: Fraction, html: str) -> Element:
    item = add(section, "item", ident=ident, title=title)
    metadata = add(item, "itemmetadata/qtimetadata")
    for label, entry in {"question_type": kind, "points_possible": decimal(float(points))}.items():
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)
    add(item, "presentation/material/mattext", html, texttype="text/html")
    return item


def _response(item: Element, tag: str) -> Element:
    return add(item[1], tag, ident="response1", rcardinality="Single")


def _scoring(item: Element, solution: str) -> Element:
    processing = add(item, "resprocessing")
    add(processing, "outcomes/decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
    if solution:
        always = add(processing, "respcondition", None, **{"continue": "Yes"})
        add(always, "conditionvar/other")
        add(always, "displayfeedback", feedbacktype="Response", linkrefid="general_fb")
        add(add(item, "itemfeedback", ident="general_fb"), "flow_mat/material/mattext", solution, texttype="text/html")
    return processing


def _answer(item: Element, blank: Blank, scale: int, solution: str) -> None:
    """Only right answers are listed: Canvas would import any other as fully correct."""
    if blank.choices:
        choices = add(_response(item, "response_lid"), "render_choice")
        for letter in blank.choices:
            label = add(choices, "response_label", ident=f"{item.get('ident')}_{letter}")
            add(label, "material/mattext", letter, texttype="text/plain")
    else:
        box = add(
            _response(item, "response_str"),
            "render_fib",
            None,
            **({} if blank.number is None else {"fibtype": "Decimal"}),
        )
        add(box, "response_label", ident="answer1")
    scoring = _scoring(item, solution)
    if blank.number is None:
        condition = _earning(scoring)
        for spelling in blank.right_spellings:
            text = f"{item.get('ident')}_{spelling}" if blank.choices else spelling
            add(condition, "varequal", text, respident="response1")
    for number, tolerance in blank.right_numbers:
        either, (key, margin) = add(_earning(scoring), "or"), _bounds(number, tolerance, scale)
        add(either, "varequal", decimal(key), respident="response1")
        within = add(either, "and")
        add(within, "vargte", decimal(round(key - margin, DECIMALS)), respident="response1")
        add(within, "varlte", decimal(round(key + margin, DECIMALS)), respident="response1")


def _earning(scoring: Element) -> Element:
    """A new, empty condition under which an item earns its points."""
    right = add(scoring, "respcondition", None, **{"continue": "No"})
    condition = add(right, "conditionvar")
    add(right, "setvar", "100", action="Set", varname="SCORE")
    return condition
