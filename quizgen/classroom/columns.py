"""Recognise the columns of rosters and submissions, under the names that people, forms and LMSs give them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

PATTERNS = {
    "student": [
        r"^sis user id$",
        r"\bstudent ?(id|number|no|nr|code)\b|学号|学生编号|考号|\bid number$|^idnumber$|matric",
        r"^(your )?student$",
        r"^(your )?(user ?)?id$|^(user ?name|login|net ?id|sis login id)$",
    ],
    "name": [r"^(your |full |student |student s )*name\d?$|姓名|what is your name", r"^student$"],
    "first": [r"^(first|given) ?names?$|^名$"],
    "last": [r"^(last|family) ?name$|^surname$|^姓$"],
    "seat": [r"^seat\b|座位|座号"],
    "variant": [r"\bvariant\b|试卷编号|试卷代码|卷号"],
    "email": [r"^(your )?e ?mail\b|邮箱"],
    "time": [
        r"^(completion time|completed|timestamp|submitted( at| on)?|提交答卷时间|结束答题时间|提交时间|时间戳记?)$"
    ],
}
FORM_METADATA = re.compile(
    r"^(id|start time|last modified time|(total )?(score|points)|quiz feedback|username|section|state|status|started( on)?"
    r"|time taken|duration|序号|所用时间|来源(详情)?|来自ip|总分|编号|开始答题时间|答题时长|地理位置.*|自定义字段|ip|ua|referrer)$"
)
FORM_GRADING = re.compile(r"\[(score|feedback)\]$|^(points|feedback) - ", re.IGNORECASE)
PART = re.compile(r"(?<![a-z\d])q ?(\d{1,3}) ?[._。 ] ?([a-z][a-z\d_]*)", re.IGNORECASE)


@lru_cache(maxsize=4096)
def _words(heading: str) -> str:
    """A heading in small letters, without punctuation or a form's question number."""
    text = unicodedata.normalize("NFKC", heading[:300]).casefold().strip()
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"^\d+[.、)] ?", "", text)))


def mentions(heading: str) -> list[tuple[int, str]]:
    """Each question number and part name, such as q1.alpha, in a heading."""
    text = " ".join(unicodedata.normalize("NFKC", heading[:2000]).split())
    return [] if FORM_GRADING.search(text) else [(int(number), part) for number, part in PART.findall(text)]


def roles(header: Sequence[str]) -> dict[str, int]:
    """The position of the student, name, seat, variant, email and time columns, where there are any."""
    free = {n: _words(text) for n, text in enumerate(header) if not mentions(text) and not FORM_GRADING.search(text)}
    if "start time" in free.values():  # Microsoft Forms numbers its responses under ID.
        free = {n: words for n, words in free.items() if words != "id"}
    found = {}
    for role, patterns in PATTERNS.items():
        matching = [n for pattern in patterns for n, words in free.items() if re.search(pattern, words)]
        if matching:
            found[role] = matching[0]
            del free[matching[0]]
    return found if "student" in found or "email" not in found else found | {"student": found["email"]}


def is_metadata(heading: str) -> bool:
    words = _words(heading)
    is_role = any(re.search(pattern, words) for patterns in PATTERNS.values() for pattern in patterns)
    return bool(FORM_GRADING.search(heading) or (not mentions(heading) and (is_role or FORM_METADATA.search(words))))
