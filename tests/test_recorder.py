"""The recorder's named steps and the declared givens, on small exercises whose values are worked by hand."""

from dataclasses import make_dataclass
from fractions import Fraction

import numpy as np
import pytest

import quizgen.core as qg
from quizgen.core.reading import rational, read_given
from quizgen.papers.question import Question

SIZE = qg.Size("entries", 1, 4)
HALVED = qg.Mistake("halved", "Halved.")


def marked(solve, parts, digits=3, **answers):
    exercise = qg.Exercise("Test", make_dataclass("Given", []), lambda *_: parts, solve, mistakes=[HALVED])
    problem = exercise.problem({}, qg.NoOptions())
    marks = Question(problem, dict.fromkeys(problem.parts, Fraction(1)), Fraction(1)).mark(answers, digits)
    return {name: marks.parts[name].verdicts for name in answers}


def row(name, length, kind=qg.PROBABILITY):
    return qg.Part(name, name, kind, name + "_#1", (qg.Axis("i=#", length),))


def test_the_last_of_a_distribution_may_be_what_a_wrong_one_leaves():
    def solve(given, options, work):
        work.distribution("p", qg.array([1, 3, 6]) / 10)

    assert marked(solve, [row("p", 3)], p="0.2, 0.3, 0.5") == {"p": ["wrong", "correct", "carried"]}
    assert marked(solve, [row("p", 3)], p="0.2, 0.3, 0.6") == {"p": ["wrong", "correct", "correct"]}


def test_a_share_found_from_its_rounded_complement_follows_the_paper_s_digits():
    def solve(given, options, work):
        work.distribution("p", qg.array([34567, 10**7 - 34567]) / 10**7)

    # 1 − 0.9965 is what four digits leave; three would leave 1 − 0.997, which is too coarse where four are asked.
    assert marked(solve, [row("p", 2)], 4, p="0.0035, 0.9965")["p"] == ["correct", "correct"]
    assert marked(solve, [row("p", 2)], 3, p="0.003, 0.997")["p"] == ["correct", "correct"]
    assert marked(solve, [row("p", 2)], 4, p="0.003, 0.9965")["p"][0] != "correct"


def test_renumbered_clusters_carry_their_numbers_on():
    def solve(given, options, work):
        _, origins = work.partition("c", [[1], [1, 2], [2]], 2)
        work.table("m", [qg.array([10, 70])[k - 1] for k in origins])

    parts = [qg.Part("c", "c", qg.Labels(["a", "b", "c"], [1, 2])), row("m", 2, qg.Number())]
    assert marked(solve, parts, c="2, 1, 1", m="70, 10") == {"c": "correct", "m": ["correct", "correct"]}
    assert marked(solve, parts, c="2, 1, 2")["c"] == "wrong"


def test_a_direction_s_scale_is_carried_on():
    def solve(given, options, work):
        work.step("y", work.up_to_scale("w", qg.array([1, 3])) @ qg.array([4, 1]))

    parts = [qg.Part("w", "w", qg.Direction(["a", "b"])), qg.Part("y", "y", qg.Number())]
    assert marked(solve, parts, w="-2, -6", y="-14") == {"w": "correct", "y": "correct"}
    assert marked(solve, parts, w="-2, -6", y="14")["y"] != "correct"


def test_a_shortcut_holds_unless_its_mistake_is_made():
    seen = {}
    for mistake in (None, HALVED, qg.Mistake("other", "Other.")):
        work = qg.Work({}, mistake)
        work.step("any", 1, shortcuts=[2])
        work.step("listed", 1, shortcuts=[2], unless=[HALVED])
        seen[mistake and mistake.name] = [name for name, _ in work.trace.alternatives]
    assert seen == {None: ["any", "listed"], "halved": [], "other": ["listed"]}


def read(declaration, value):
    return read_given(make_dataclass("Given", [("v", object, declaration)]), {"v": value}).v.tolist()


def test_covariances_may_be_triangles():
    assert read(qg.covariance("C", qg.Size("classes", 1, 2), SIZE), [[[2], [1, 3]]]) == [[[2, 1], [1, 3]]]
    assert read(qg.covariance("C", SIZE, singular=True), [[1, 2], [2, 4]]) == [[1, 2], [2, 4]]


@pytest.mark.parametrize(
    ("declaration", "value", "words"),
    [
        (qg.covariance("C", SIZE), [[2, 1], [0, 3]], "v: a covariance matrix must be symmetric"),
        (qg.covariance("C", SIZE), [[1, 2], [2, 4]], "not positive definite"),
        (qg.covariance("C", SIZE, singular=True), [[0, 0], [0, -1]], "negative eigenvalue"),
        (qg.covariance("C", SIZE, singular=True), [[0, 1], [1, 5]], "negative eigenvalue"),
        (qg.numbers("x", SIZE, qg.Size("features", 1, 2), distinct=True), [[1, 2], [3, 4], [1, "4/2"]], r"v: \[3\]: this repeats"),
    ],
)  # fmt: skip
def test_a_declaration_refuses_what_it_cannot_hold(declaration, value, words):
    with pytest.raises(qg.InputError, match=words):
        read(declaration, value)


@pytest.mark.parametrize("text", ["0", "-0.0", "007", "1.000", "-0.125", "-6/4", "0/7", "1/03", f"{10**19}.{10**19}1"])
def test_a_plain_number_is_what_the_grammar_makes_of_it(text):
    assert rational(text) == rational(f"({text})")


@pytest.mark.parametrize("odd", [Fraction(-7, 12), Fraction(np.int64(2**62), np.int64(3)), 0.25, 3])
def test_sums_and_products_in_whole_numbers_are_those_of_fractions(odd):
    A = np.array([[Fraction(1, 3), Fraction(5), Fraction(0)], [Fraction(-2, 7), Fraction(1, 10**12), odd]])
    plain = qg.each(lambda x: Fraction(str(x)) if isinstance(x, Fraction) else x, A)
    found = qg.dot(A, A.T), qg.dot(A[0], A.T), qg.dot(A[1], A[1]), qg.mean(A), qg.squared_distances(A, A[:1])
    squares = ((plain - plain[0]) ** 2).sum(axis=1)[:, None]
    expected = plain @ plain.T, plain[0] @ plain.T, plain[1] @ plain[1], plain.sum(axis=0) / Fraction(2), squares
    assert repr(found) == repr(expected)
    assert qg.total(A[1]) == pytest.approx(sum(plain[1]), rel=1e-15 if isinstance(odd, float) else 0, abs=0)
