"""What a formula means, and how it is printed. The expected values are sympy's, scipy's, Python's, or worked by hand."""

import math
import re
from contextlib import suppress
from fractions import Fraction
from random import Random

import numpy as np
import pytest
import sympy
from recipe_support import formulas, posed, view
from scipy import stats
from support import key

from quizgen.errors import InputError, KeyMismatchError
from quizgen.papers.recipes import arrays, evaluation, functions, twin

A, B = sympy.Matrix([[1, 2], [3, 5]]), sympy.Matrix([[1, 2, 3], [4, 5, 7]])
C = sympy.Matrix([[2, 0, 1, 3], [1, -1, 4, 0], [0, 5, 2, 1], [7, 1, 0, -2]])
U, V, W = sympy.Matrix([1, -2]), sympy.Matrix([1, 2, 4]), sympy.Matrix([3, -1, 2])
GIVEN = f"""
[given]
a = 2
b = -3
p = 0.2
u = {{ vector = [1, -2] }}
v = {{ vector = [1, 2, 4] }}
w = "[3, -1, 2]"
A = {A.tolist()}
B = {B.tolist()}
C = {C.tolist()}
"""
MEANINGS = {
    "p(1-p)^2": 0.128, "2a b": -12, "-a^2": -4, "b^2": 9, "2^-a": 0.25, "2**3**2": 512, "a - b - 1": 4, "12/a/b": -2,
    "5% * a": 0.1, "5!": 120, "1E-3*a": 0.002, "a×b−1": -7, "a²": 4, "2π": math.tau, "np.sqrt(8)": 8**0.5, "SQRT(9)": 3,
    "2*[a+b]": -2, "e^{-a}": math.exp(-2), "(-8)^(1/3)": -2, "8^(2/3)": 4, "a^p": 2**0.2, "1.01^1000": 1.01**1000,
    "log(100)": math.log(100), "log10(5)": math.log10(5), "log(81, 3)": 4, "log2(5)": math.log2(5),
    "sin(pi)": 0, "ln(4) - 2ln(2)": 0, "cos(pi/3) + tan(pi/4)": 1.5, "asin(1) + acos(0) + atan(1)": 1.25 * math.pi,
    "tanh(p)": math.tanh(0.2), "sigmoid(b)": stats.logistic.cdf(-3), "normcdf(1.96)": stats.norm.cdf(1.96),
    "choose(5, 2) p^2 (1-p)^3": stats.binom.pmf(2, 5, 0.2), "round(2.5) + round(-0.125, 2)": 2.87, "mod(-7, 3)": 2,
    "floor(sqrt(2)^2) + ceil(0.1*30)": 5, "abs(b) sign(b)": -3, "if(0.1 + 0.2 = 0.3 and not 1 < a < 2, 7, 1/0)": 7,
    "(a > 1) + (b > 1)": 1, "sum(v) + prod(v)": 15, "mean(B)": 22 / 6, "median([4, 1, 3, 9])": 3.5, "len(B)": 2,
    "max(0, w)": [3, 0, 2], "min(w) + max(a, b)": 1, "argmax(w) + 10 argmin(w)": 21, "sort(w)": [-1, 2, 3],
    "v * w": [3, -2, 8], "v / w": [1 / 3, -2, 2], "v^2 - 1": [0, 3, 15], "v @ w": 9, "dot(v, w)": 9, "v' w": 9,
    "norm(v)": V.norm(), "norm(w, 1)": 6, "norm(B)": B.norm(), "v * w'": V * W.T, "outer(u, v)": U * V.T,
    "B[1, 2]": 2, "B[2][1]": 4, "B[2]": [4, 5, 7], "B[:, 3]": [3, 7], "v[a + 1]": 4, "[pi, 7][a]": 7,
    "B'": B.T, "B.T": B.T, "B^T u": list(B.T * U), "transpose(A)": A.T, "A * B": A * B, "B v": list(B * V),
    "u * B": list(U.T * B), "u' A u": (U.T * A * U)[0], "A .* A'": [[1, 6], [6, 25]], "A^3": A**3, "A^-2": A**-2,
    "inverse(A)": A.inv(), "inv(C)": C.inv(), "det(A)": A.det(), "det(C)": C.det(), "det(B' B + eye(3))": (B.T * B + sympy.eye(3)).det(),
    "solve(A, u)": list(A.solve(U)), "trace(C)": C.trace(), "diag(u)": [[1, 0], [0, -2]], "diag(A)": [1, 5],
    "rowsums(B)": [6, 16], "colsums(B)": [5, 7, 10], "rowmeans(A)": [1.5, 4], "B - colmeans(B)": [[-1.5, -1.5, -2], [1.5, 1.5, 2]],
    "[1, 2; 3, b]": [[1, 2], [3, -3]], "(a, b)": [2, -3],
}  # fmt: skip


def asking(*answers):
    return (
        'question = "Q"' + GIVEN + "".join(f'[[part]]\nname = "s{n}"\nanswer = "{f}"\n' for n, f in enumerate(answers))
    )


@pytest.mark.parametrize("start", range(0, len(MEANINGS), 20))
def test_a_formula_has_its_usual_meaning_and_its_key_earns_full_marks(tmp_path, start):
    chosen = list(MEANINGS.items())[start : start + 20]
    question = posed(tmp_path, asking(*dict(chosen)))
    marks = question.mark(question.key, 3)
    for n, (formula, expected) in enumerate(chosen):
        expected = np.array(expected, dtype=float)
        assert key(question, f"s{n}").shape == expected.shape, formula
        assert key(question, f"s{n}") == pytest.approx(expected, rel=1e-12, abs=0), formula
        assert marks.parts[f"s{n}"].worst == "correct", formula
    assert formulas(question)


def test_the_twin_has_every_function():
    assert functions.FUNCTIONS.keys() - {"if", "transpose"} <= twin.OPERATIONS.keys()


def test_no_key_is_issued_if_the_solver_transposes_a_product(tmp_path, monkeypatch):
    monkeypatch.setitem(evaluation.OPERATORS, "multiply", lambda a, b: arrays.dot(a.T, b))
    with pytest.raises(KeyMismatchError):
        posed(tmp_path, asking("A * u"))


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["a", "b", "p", "3", "b"])
    left, right = (random_formula(rng, rng.randrange(depth)) for _ in range(2))
    left, right = (f"({side})" if rng.random() < 0.6 else side for side in (left, right))
    return rng.choice(
        [f"{left} + {right}", f"{left} - {right}", f"{left}*{right}", f"{left}/{right}", f"({left})^2", f"-{left}"]
    )


def by_python(formula):
    exact = re.sub(r"[\d.]+", r"F('\g<0>')", formula).replace("^", "**")
    return eval(exact, {"F": Fraction, "a": Fraction(2), "b": Fraction(-3), "p": Fraction(1, 5)})


def as_arithmetic(latex):
    text = re.sub(r"\\left|\\right", "", latex).replace(r"\cdot", "*").replace(r"\,", "*")
    while "{" in text:
        text = re.sub(
            r"\\frac\{([^{}]*)\}\{([^{}]*)\}|(?<=\^)\{([^{}]*)\}",
            lambda m: f"({m[3]})" if m[3] else f"(({m[1]})/({m[2]}))",
            text,
        )
    return text


@pytest.mark.parametrize("seed", range(4))
def test_every_stage_of_the_working_has_the_formula_s_value(tmp_path, seed):
    rng, drawn = Random(seed), {}
    for formula in (random_formula(rng, 4) for _ in range(25)):
        with suppress(ZeroDivisionError):
            drawn[formula] = by_python(formula)
    question = posed(tmp_path, asking(*drawn).replace("p = 0.2", 'p = "1/5"'))
    for n, (line, expected) in enumerate(zip(formulas(question)[1:], drawn.values(), strict=True)):
        assert question.problem.trace[f"s{n}"] == expected
        for stage in line.split(r" \approx ")[0].split(" = ")[1:]:
            assert by_python(as_arithmetic(stage)) == expected, line
        assert not re.search(r"[-+] -|\\cdot -|--", line)


@pytest.mark.parametrize(
    ("formula", "line"),
    [
        ("p*a + (1 - p)*b", r"p\,a + (1 - p)\,b = 0.2 \cdot 2 + (1 - 0.2) \cdot (-3) = 0.4 + (-2.4) = -2"),
        ("p / (b^2 - a)", r"\frac{p}{b^{2} - a} = \frac{0.2}{(-3)^{2} - 2} = \frac{0.2}{7} \approx 0.02857"),
        ("mean(v)", r"\operatorname{mean}(v) = \frac{1 + 2 + 4}{3} = \frac{7}{3} \approx 2.333"),
        ("sum((u - a)^2)", r"\operatorname{sum}((u - a)^{2}) = (1 - 2)^{2} + (-2 - 2)^{2} = 1 + 16 = 17"),
    ],
)
def test_the_working_reads_as_a_person_would_write_it(tmp_path, formula, line):
    assert formulas(posed(tmp_path, asking(formula)))[-1] == f"s_{{0}} = {line}"


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("$x + << b >>$, $x - << b >>$, $<< b >>^2$, $x^<< b >>$", "$x - 3$, $x - (-3)$, $(-3)^2$, $x^{-3}$"),
        (r"$2<< a >> \cdot << b >>$ and << 100*p >>%", r"$2(2) \cdot (-3)$ and $20$%"),
        (r"<< p | frac >>, << p | percent >>, << 1/3 | dec >>, $5%$", r"$\frac{1}{5}$, $20\%$, $0.3333$, $5\%$"),
        (r"\(<< u >>\) costs \$<< 123456.789 >>", r"$(1,\ -2)$ costs \$$123456.789$"),
    ],
)
def test_a_placeholder_gets_the_sign_and_brackets_that_it_needs(tmp_path, text, printed):
    assert view(posed(tmp_path, f"question = '{text}'\nanswer = 1{GIVEN}")).statement == [printed]


@pytest.mark.parametrize("formula", ["1/2a", "a/b(1 - p)", "e^-a b", "a % b", "v(1)", "(1,000)", "A + 1", "var(v)"])
def test_a_formula_that_people_read_in_two_ways_is_refused(tmp_path, formula):
    with pytest.raises(InputError, match="line 14: answer: "):
        posed(tmp_path, asking(formula))
