"""Whatever is typed, marking ends with a score and feedback that can be shown."""

from random import Random

import pytest
from support import posed

from quizgen.marking.policy import Policy
from quizgen.papers.catalogue import Catalogue
from quizgen.render.html import HTML
from quizgen.render.templating import templates
from quizgen.render.views import QuestionView

WILD = [
    "0",
    "1",
    "-1",
    "2",
    "7",
    "0.5",
    "-0.001",
    "1e99",
    "-1e99",
    "1e-299",
    "999999",
    "1/3",
    "sqrt(2)",
    "",
    "none",
    "x1",
    "x1^8",
    "a1",
    "A",
    "1, 2",
    "$",
    "\\",
]


def wild(answer, rng, chance):
    if not isinstance(answer, list):
        return rng.choice(WILD) if rng.random() < chance else answer
    rows = answer if rng.random() < 0.9 else rng.choices(answer, k=rng.randint(1, 2 * len(answer)))
    return [wild(item, rng, chance) for item in rows]


def mark_wildly(question, rng):
    chance = rng.choice([0.05, 0.2, 1])
    answers = {name: wild(answer, rng, chance) for name, answer in question.key.items() if rng.random() < 0.85}
    view = QuestionView(1, question, templates(), marks=question.mark(answers, 3))
    assert 0 <= view.marks.score(question.part_points, Policy()) <= question.points
    assert all(HTML.inline(line) for line in view.feedback)
    assert all(part.marked for part in view.parts)


@pytest.mark.parametrize("name", [name for name in Catalogue().names if Catalogue().exercise(name).draw])
def test_wild_answers(name):
    question, rng = posed(name), Random(name)
    for _ in range(12):
        mark_wildly(question, rng)
