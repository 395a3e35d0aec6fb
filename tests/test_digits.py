"""What too few digits earn, and what many digits rule out. Values are from numpy or worked by hand."""

from decimal import ROUND_HALF_UP, Decimal
from random import Random

import numpy as np
import pytest
from support import THREE_BOXES, posed, verdicts

from quizgen.answers.numeric import Direction, Number, Vector
from quizgen.answers.polynomial import Polynomial
from quizgen.answers.symbolic import Equation, Expression
from quizgen.answers.tables import read_answer

C, W, F, SHORT = "correct", "wrong", "carried", "imprecise"
FORWARD = posed("hmm-forward", THREE_BOXES)
X1, X2 = Polynomial.variables(2)


def judged(kind, typed, target, digits=3):
    entry = read_answer(typed, kind, ())[()]
    return C if kind.accepts(entry.value, target, digits) else SHORT if kind.is_coarse(entry, target, digits) else W


def feedback(question, **answers):
    return " ".join(message.plain() for message in question.mark(answers, 3).feedback)


@pytest.mark.parametrize(
    ("typed", "target", "verdict"),
    [
        ("0.78", 7 / 9, C),
        ("0.14", 1 / 7, SHORT),
        ("0.003", 0.00327, SHORT),
        ("0.08", 0.077, SHORT),
        ("8%", 0.077, SHORT),
        ("-0.01", -0.0149, SHORT),
        ("0.01", 0.005, SHORT),
        ("0.019", 0.01997, SHORT),  # truncated, one digit short
        ("10", 9.96, C),
        ("0.00", 0.00327, W),
        ("0.004", 0.00327, W),
        ("0.07", 0.077, W),
        ("0.080", 0.077, W),
        ("3.00e-3", 0.00327, W),
        ("0.1", 0.13, W),
        ("-0.08", 0.077, W),
        ("2/25", 0.077, W),
        ("0.95", 1.0, W),
        ("9.8", 10.0, W),
    ],
)
def test_a_number_is_imprecise_only_if_a_rounding_gives_it(typed, target, verdict):
    assert judged(Number(), typed, target) == verdict


@pytest.mark.parametrize("digits", [3, 5])
def test_any_right_rounding_to_two_or_more_decimals_earns_something(digits):
    rng = Random(1)
    for _ in range(300):
        a, b = (rng.choice([-1, 1]) * 10 ** rng.uniform(-2.3, 2) for _ in range(2))
        step = Decimal(10) ** -rng.randint(2, 4)
        p, q = (Decimal(value).quantize(step, ROUND_HALF_UP) for value in (a, b))
        for kind, typed, target in [
            (Number(), f"{p}", a),
            (Vector("ab"), f"{p}, {q}", [a, b]),
            (Direction("ab"), f"{-p}, {-q}", [a, b]),
            (Expression(2), f"{p}*x1 {q:+}", a * X1 + b),
            (Equation(2), f"x2 = {p}*x1 {q:+}", 7 * (a * X1 + b - X2)),
        ]:
            assert judged(kind, typed, target, digits) != W, (typed, target)


@pytest.mark.parametrize(
    ("typed", "constant", "verdict"),
    [
        ("x1 + x2 = 5.9", 6, W),
        ("x1 + x2 = 5.92", 6, W),
        ("x1 + x2 = 9.9", 10, W),
        ("x1 + 1.1x2 = 6", 6, W),
        ("x1 + x2 = 1.3", 1.34, SHORT),
        ("x1 + x2 = 0.03", 0.0327, SHORT),
        ("0.17x1 + 0.17x2 = 1", 6, SHORT),
        ("0.01x1 + 0.01x2 = 0.04", 6, W),
    ],
)
def test_an_equation_s_free_scale_excuses_no_wrong_coefficient(typed, constant, verdict):
    assert judged(Equation(2), typed, 4 * (X1 + X2 - constant)) == verdict


def test_a_vector_s_items_are_judged_as_they_were_written():
    assert [judged(Vector("ab"), typed, [0.077, 2]) for typed in ("0.08, 2", "0.0800, 2", "0, 2")] == [SHORT, W, W]


def test_two_decimals_are_no_slip_and_get_a_word_about_digits():
    # Li Hang's α₂ = (0.077, 0.1104, 0.0606) and α₃ = (0.04187, 0.03551, 0.05284).
    alpha = "0.10 0.16 0.28; 0.08 0.11 0.06; 0.04 0.04 0.05"
    assert verdicts(FORWARD, alpha=alpha)["alpha"] == [[C, C, C], [SHORT, C, SHORT], [SHORT] * 3]
    assert feedback(FORWARD, alpha=alpha) == "Some values are cut too short: give 3 significant digits."


def test_work_goes_on_from_a_short_value_as_written():
    # (0.08·0.5 + 0.11·0.3 + 0.06·0.2)·0.5 = 0.0425, and so on.
    alpha = "0.1 0.16 0.28; 0.08 0.11 0.06; 0.0425 0.0356 0.0532"
    assert verdicts(FORWARD, alpha=alpha)["alpha"][2] == [C, C, C]


def test_after_a_slip_work_goes_on_from_a_short_value_in_full():
    # α₂(2) = 0.2 is the slip; (0.077·0.5 + 0.2·0.3 + 0.0606·0.2)·0.5 = 0.05531, and so on.
    alpha = "0.1 0.16 0.28; 0.08 0.2 0.06; 0.05531 0.05343 0.06538"
    assert verdicts(FORWARD, alpha=alpha)["alpha"][1:] == [[SHORT, W, SHORT], [F, F, F]]


def test_two_decimals_in_unwritten_working_are_imprecise_too():
    # XᵀX + λ = 18 and Xᵀy = 36, so w = 2; with 1/18 taken as 0.06 it is 2.16.
    ridge = posed("ridge-map", {"X": [[1], [2], [3]], "y": [5, 5, 7], "sigma2": 4, "tau": 1})
    assert [verdicts(ridge, w=w)["w"] for w in ("2", "2.16", "2.17")] == [[C], [SHORT], [W]]


def test_a_value_rounded_to_zero_is_wrong_and_gets_a_word_about_digits():
    # With a fourth symbol, P* = 0.0504·0.5·0.4·0.5·0.6 = 0.003024.
    viterbi = posed("hmm-viterbi", THREE_BOXES | {"obs": [1, 2, 1, 2]})
    assert verdicts(viterbi, P="0.00") == {"P": W}
    assert "significant digits" in feedback(viterbi, P="0.00")
    assert "significant digits" not in feedback(viterbi, P="0.02")


POINTS = np.array([[1, 2], [3, 3], [4, 7], [9, 4], [8, 5], [2, 9], [0, 0]])


def projections(points, digits=None):
    """The first principal component of each point, by numpy; with `digits`, from an axis and a mean so rounded."""
    axis, mean = np.linalg.eigh(np.cov(points.T))[1][:, -1], points.mean(axis=0)
    if digits:
        axis, mean = (np.array([float(f"{item:.{digits}g}") for item in row]) for row in (axis, mean))
    return (points - mean) @ axis


def projection_verdicts(points, values):
    question = posed("pca", {"x": points.tolist()})
    return verdicts(question, projections=[f"{value:#.5g}" for value in values])["projections"]


@pytest.mark.parametrize("cell", range(len(POINTS)))
def test_among_values_right_to_five_digits_rounding_excuses_no_miss(cell):
    values = projections(POINTS)
    values[cell] *= 1.007
    assert projection_verdicts(POINTS, values) == [W if n == cell else C for n in range(len(POINTS))]


def test_two_close_projections_written_to_five_digits_may_not_be_swapped():
    points = np.array([*POINTS[:-1], [7, 1]])
    values = projections(points)
    assert 0.006 < abs(values[0] / values[2] - 1) < 0.008
    values[[0, 2]] = values[[2, 0]]
    assert projection_verdicts(points, values) == [W if n in (0, 2) else C for n in range(len(points))]


def test_five_digits_copied_from_a_calculator_after_rounding_to_three_are_right():
    assert projection_verdicts(POINTS, projections(POINTS, 3)) == [C] * len(POINTS)


def test_a_short_value_keeps_its_half_when_follow_through_is_lost():
    # Two steps of the three boxes: α₂ = (0.077, 0.1104, 0.0606) and P = 0.248. The wrong α₂ adds up to 0.25.
    forward = posed("hmm-forward", THREE_BOXES | {"obs": [1, 2]})
    assert verdicts(forward, alpha="_ _ _; 0.02 0.21 0.02", P="0.25")["P"] == SHORT
    assert verdicts(forward, alpha="_ _ _; 0.02 0.23 0.02", P="0.27")["P"] == W


def test_a_line_that_is_one_per_cent_off_is_wrong():
    # The classes have means (1, 1) and (5, 5) and the same spread, so the boundary is x₁ + x₂ = 6.
    classes = [[[0, 0], [2, 0], [2, 2], [0, 2]], [[4, 4], [6, 4], [6, 6], [4, 6]]]
    question = posed("gaussian-boundary", {"classes": classes, "priors": [0.5, 0.5]})
    assert [verdicts(question, boundary=f"x1 + x2 = {c}")["boundary"] for c in (6, 5.99, 5.92, 5.9)] == [C, C, W, W]


def test_how_strictly_an_equation_is_marked_does_not_change_what_a_seed_draws():
    """The numbers are those of the first release; with a narrower `matches`, an earlier draw would be kept."""
    options = {"divisor": "n-1", "dimension": 3, "source": "points", "covariances": "unequal", "priors": "unequal"}
    assert posed("gaussian-boundary", seed=10, **options).stored()["given"] == {
        "classes": [[[1, 3, 1], [1, 5, 1], [3, 5, 5], [-1, 3, 5]], [[3, 3, -1], [2, 1, 1], [5, 2, 3], [2, 2, 1]]],
        "priors": ["2/3", "1/3"],
        "x": [2, 3, 1],
    }
