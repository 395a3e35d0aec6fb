"""Recognise the columns of rosters and submissions, under the names that people, forms and LMSs give them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Literal

from quizgen.exams.exam import Exam
from quizgen.exams.identifiers import cleaned
from quizgen.intake.tables import Table
from quizgen.papers.points import points_text

IDENTIFIERS = {
    "sis": r"^sis user id$",
    "number": r"\bstudent ?(id|number|no|nr|code)\b|学号|學號|学生编号|考号|\bid number$|^idnumber$"
    r"|\bmatric(ulation)?( ?(number|no|nr|id)\b|$)|^matrikel ?(nummer|nr)?$",
    "student": r"^(your )?student$",
    "sis login": r"^sis login id$",
    "id": r"^(your )?(user ?)?id$",
    "login": r"^(user ?name|login|net ?id|用户名)$",
    "email": r"^(your )?e ?mail\b|邮箱|电子邮件|電子郵件",
}
"""The headings that may stand over what tells students apart, the likeliest first."""
ANY_IDENTIFIER = re.compile("|".join(IDENTIFIERS.values()))
OUT_OF = re.compile(r"score[\s(]+out\s+of\s+(\d{1,4}(?:[.,]\d{1,6})?)(?!\d)", re.IGNORECASE)
NOT_AN_IDENTIFIER = re.compile(r"\b(date|year|status|type|expiry|expires|issued|verified)\b|日期|状态")
DETAILS = {
    "name": r"^(your |full |student |student s )*name\d?$|姓名|^全名$|^名[称稱]$|what is your name",
    "first": r"^(first|given) ?names?$|^名$",
    "last": r"^(last|family) ?name$|^surname$|^姓氏?$",
    "seat": r"^seat\b|座位|座号",
    "variant": r"\bvariant\b|试卷编号|试卷代码|卷号",
    "extra time": r"\b(extra|additional|extended) ?(time|minutes|mins)\b|\btime (extension|multiplier)\b|延时|延长时间|加时",
    "large print": r"\b(large|enlarged) ?(print|type|font)\b|\b(font|type|print) ?size\b|大字|字号",
    "time": r"^(completion time|completed|timestamp|submitted( at| on)?|提交答卷时间|结束答题时间|提交时间|完成时间|完成時間|时间戳记?"
    r"|時間戳記|(submission|submitted) (date|time)|(date|time) submitted|handed in|zeitstempel|horodateur|marca temporal)$",
}
FORM_START = re.compile(r"^(start time|开始时间|開始時間)$")
FORM_METADATA = re.compile(
    r"^(last modified time|(total )?(score|points)|quiz feedback|section|state|status|started( on)?|time taken|duration"
    r"|序号|所用时间|来源(详情)?|来自ip|总分|编号|开始答题时间|答题时长|地理位置.*|自定义字段|上次修改时间|测验反馈|ip|ua|referrer)$"
)
FORM_GRADING = re.compile(r"\[(score|feedback)\]$|^(points|feedback|分数|得分|反馈) - ", re.IGNORECASE)
MOMENT = re.compile(r"\d+[-/.]\d+[-/.]\d+,? .*\d:\d\d")
NO_ADDRESS = ("anonymous", "匿名")
PART = re.compile(
    r"(?<![a-z\d])q ?(\d{1,3}) ?[._。 ] ?([a-z][a-z\d_]*)"
    r"(?:((?:\.\d{1,3}){1,2})(?![\w.])|\.([a-z]+)(?= ?\W*$| out of| ?\()|(?: ?[.。] ?| )(score|comment)(?=$| out of))?",
    re.IGNORECASE,
)
"""A question's number and a name; then perhaps a box's position, or a further word."""

Holds = Literal["answer", "score", "comment"]
SUFFIXES: dict[str, Holds] = {"": "answer", "score": "score", "comment": "comment"}


@lru_cache(maxsize=4096)
def _words(heading: str) -> str:
    """A heading in small letters, without punctuation or a form's question number; nothing if it names a part."""
    if _mentions(heading) or FORM_GRADING.search(heading):
        return ""
    text = unicodedata.normalize("NFKC", heading[:300]).casefold().strip()
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"^\d+[.、)] ?", "", text)))


@lru_cache(maxsize=4096)
def _mentions(heading: str) -> list[tuple[str, ...]]:
    text = " ".join(unicodedata.normalize("NFKC", heading[:2000]).split())
    return [] if FORM_GRADING.search(text) else PART.findall(text)


@dataclass(frozen=True)
class Column:
    """What a heading such as q1.alpha, q1.alpha.0.2, q1.alpha.score, q1.score or q1.comment holds."""

    question: int
    part: str
    """Empty for the whole question."""
    holds: Holds = "answer"
    box: str = ""

    @cached_property
    def subject(self) -> str:
        """The question, part or box that it is about."""
        return ".".join(filter(None, [f"q{self.question}", self.part])) + self.box

    @property
    def field(self) -> str:
        return self.subject if self.holds == "answer" else f"{self.subject}.{self.holds}"


def column_of(exam: Exam, heading: str) -> Column | None:
    """What the first part or mark that a heading mentions is. A part's own name comes before `score` and `comment`."""
    for number, name, box, *words in _mentions(heading):
        if 1 <= int(number) <= len(exam.parts) and (
            column := _column(int(number), name, box, "".join(words), exam.parts[int(number) - 1])
        ):
            return column
    return None


@lru_cache(maxsize=4096)
def _column(number: int, name: str, box: str, word: str, parts: tuple[str, ...]) -> Column | None:
    if not _part(name, parts) and not word and not name.endswith("_"):
        name, _, word = name.rpartition("_")
    part, word = _part(name, parts), word.lower()
    is_known = word in SUFFIXES and (part or not name) and not (word and box)
    return Column(number, part, SUFFIXES[word], box) if is_known else None


def _part(typed: str, parts: Sequence[str]) -> str:
    alike = [name for name in parts if name.casefold() == typed.casefold()]
    return typed if typed in parts else alike[0] if len(alike) == 1 else ""


def _identifier(heading: str) -> str:
    words = _words(heading)
    if not ANY_IDENTIFIER.search(words) or NOT_AN_IDENTIFIER.search(words):
        return ""
    return next(kind for kind, pattern in IDENTIFIERS.items() if re.search(pattern, words))


def _detail(heading: str) -> str:
    return next((role for role, pattern in DETAILS.items() if re.search(pattern, _words(heading))), "")


def recognised(header: Sequence[str]) -> int:
    """How many of these headings are about the student; 0 if none could hold an ID."""
    return any(map(_identifier, header)) and sum(bool(_identifier(text) or _detail(text)) for text in header)


def other_scale(exam: Exam, heading: str, column: Column) -> str:
    """What the heading of scores says that they are out of, if that is not the printed points: a reprint may change those."""
    found = column.holds == "score" and OUT_OF.search(unicodedata.normalize("NFKC", heading[:2000]))
    stated = found[1].replace(",", ".") if found else ""
    printed = exam.worths(column.question, column.part) if stated else set()
    return stated if printed and points_text(Fraction(stated)) not in printed else ""


def is_variant(heading: str) -> bool:
    return _detail(heading) == "variant"


def is_metadata(heading: str) -> bool:
    """Whether this is a column that forms add, or one about the student."""
    known = FORM_GRADING.search(heading) or FORM_METADATA.search(_words(heading)) or FORM_START.search(_words(heading))
    return bool(known or _identifier(heading) or _detail(heading))


@dataclass(frozen=True)
class Roles:
    """Which of a table's columns say who a row is about."""

    identifiers: list[tuple[str, int]]
    """The kind and position of each that has entries which could tell students apart, the likeliest first."""
    details: dict[str, int]

    def first(self, *kinds: str) -> int | None:
        return next((position for kind, position in self.identifiers if kind in kinds), None)

    def fields(self, row: Sequence[str]) -> dict[str, str]:
        """A row's `DETAILS`, email and login, or "" for each that it lacks."""
        positions = self.details | {"email": self.first("email"), "login": self.first("sis login", "login")}
        found = {role: cleaned(row[n]) for role, n in positions.items() if n is not None}
        first, last = found.get("first", ""), found.get("last", "")
        is_chinese = re.fullmatch("[\u3400-\u9fff]+", last + first)
        found["name"] = found.get("name") or (last + first if is_chinese else f"{first} {last}".strip())
        return dict.fromkeys([*DETAILS, "email", "login"], "") | {k: v for k, v in found.items() if v not in NO_ADDRESS}


def roles(table: Table) -> Roles:
    """Headings give the candidates, and the cells under them settle what a heading leaves open."""
    kinds = {n: kind for n, heading in enumerate(table.header) if (kind := _identifier(heading))}
    details = {_detail(text): n for n, text in reversed(list(enumerate(table.header))) if n not in kinds}
    details.pop("", None)
    found = [
        (kind, n)
        for kind in IDENTIFIERS
        for n in kinds
        if kinds[n] == kind and set(table.column(n)) - {"", *NO_ADDRESS} and not _counts_responses(table, kind, n)
    ]
    others = {kind for kind, _ in found} - {"student"}
    for n in [n for kind, n in found if kind == "student" and others]:
        may_be_logins = "name" in details or others == {"email"}
        if others & {"sis", "sis login"} or _are_names(table.column(n), may_be_logins=may_be_logins):
            found.remove(("student", n))
            details.setdefault("name", n)
    return Roles(found, details)


def _are_names(cells: Sequence[str], *, may_be_logins: bool) -> bool:
    """Whether a column headed "student" holds names, not IDs. A single word with no digit could be either."""
    filled = [cell for cell in cells if cell]
    words = {cell for cell in filled if not re.search(r"\d", cell) and not (may_be_logins and cell.isascii())}
    return 2 * sum(" " in cell or cell in words for cell in filled) >= len(filled)


def _counts_responses(table: Table, kind: str, position: int) -> bool:
    """Microsoft Forms numbers its responses under ID. In any language, their start and end follow."""
    following = [table.column(n)[0] for n in range(position + 1, min(position + 3, len(table.header)))]
    has_times = len(following) == 2 and all(map(MOMENT.match, following))
    return kind == "id" and (has_times or any(FORM_START.search(_words(heading)) for heading in table.header))
