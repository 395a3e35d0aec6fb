"""The one request that a page makes during a sitting, and its reply. `templates/site/sitting.js` is the other end.

The page posts JSON: the `draft`'s name, its unsaved `boxes` (each a `text`, a `stamp` and what it has `seen`), and perhaps
`hand_in`, the number of a question to `check`, or that the student agrees to be `late`. Sending it twice does no harm. The
reply is the whole state of the sitting, after the boxes have been stored, and the page calls a box saved only when it finds
it there. A sitting is not handed in by a request whose boxes are too late to take unasked, or set another text aside.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from flask import abort, request

from quizgen.exams.drafts import ASIDE, Draft
from quizgen.render.views import QuestionView
from quizgen.web.sitting.readings import read_boxes

LONGEST_BOX, LONGEST_PROSE = 1000, 20_000
"""As in the `maxlength` of the page's inputs."""
LATEST_STAMP = 2**52
PAGE = re.compile(r"[a-z0-9]{1,16}")
MOST_PAGES = 20
"""In what one box has `seen`, as in drafts.js."""


@dataclass(frozen=True)
class Post:
    edits: Draft
    hand_in: bool = False
    check: int = 0
    late: bool = False


def posted_draft() -> str:
    """The name of the draft that the request is for."""
    return str(_body().get("draft", ""))[:200]


def read_post(views: Sequence[QuestionView]) -> Post:
    """The request, which is refused whole if it has a box that these questions lack, or more than fits in one."""
    body = _body()
    boxes, check = body.get("boxes", {}), body.get("check", 0)
    if not isinstance(boxes, dict) or type(check) is not int or not 0 <= check <= len(views):
        abort(400)
    limits = _limits(tuple(views))
    for name, box in boxes.items():
        field, is_aside, page = name.partition(ASIDE)
        if field not in limits or (is_aside and not PAGE.fullmatch(page)):
            abort(400)
        match box:
            case {"text": str(text), "stamp": int(stamp)} if _is_stamp(stamp) and _is_seen(box.get("seen", {})):
                if len(text) > limits[field]:
                    abort(413)
            case _:
                abort(400)
    edits = Draft(*({name: box.get(key, {}) for name, box in boxes.items()} for key in ("text", "stamp", "seen")))
    return Post(edits, body.get("hand_in") is True, check, body.get("late") is True)


def _is_stamp(value: object) -> bool:
    return isinstance(value, int) and 0 < value < LATEST_STAMP


def _is_seen(value: object) -> bool:
    if not isinstance(value, dict) or len(value) > MOST_PAGES:
        return False
    return all(PAGE.fullmatch(page) and _is_stamp(stamp) for page, stamp in value.items())


def _body() -> dict[str, Any]:
    try:
        body = request.get_json()
    except RecursionError:
        abort(400)
    return body if isinstance(body, dict) else abort(400)


@lru_cache(maxsize=1024)
def _limits(views: tuple[QuestionView, ...]) -> dict[str, int]:
    """How many characters each field takes."""
    limits: dict[str, int] = {}
    for part in (part for view in views for part in view.parts):
        if part.control == "boxes":
            boxes = (box for grid in part.blank for _, row in grid.rows for box in row if not box.math)
            limits |= {box.field(part.name): LONGEST_BOX for box in boxes}
        else:
            limits[part.name] = LONGEST_PROSE if part.control == "prose" else LONGEST_BOX
    return limits


def reply(
    name: str,
    views: Sequence[QuestionView],
    draft: Draft = Draft(),
    *,
    now: float,
    deadline: float | None = None,
    closed: bool,
    checks: Mapping[str, str] = {},
    spent: Sequence[int] = (),
    late: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """A sitting's state. `checks` is HTML for under each question, and `spent` lists those that have no check left.

    `late` is from `lateness.state`.
    """
    readings, faults = read_boxes(views, draft.answers)
    return {
        "draft": name,
        "now": round(1000 * now),
        "ends": None if deadline is None else round(1000 * deadline),
        "closed": closed,
        "boxes": {name: {"text": draft.texts[name], **version} for name, version in draft.versions.items()},
        "readings": readings,
        "panels": {**faults, **checks},
        "spent": spent,
        "late": late,
    }
