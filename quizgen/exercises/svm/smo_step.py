"""One step of sequential minimal optimisation, with the linear kernel."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from quizgen.core import (
    Array,
    Axis,
    Exercise,
    InputError,
    Message,
    Mistake,
    Number,
    Part,
    Real,
    Size,
    Trace,
    Work,
    Written,
    are_simple,
    array,
    drawn,
    integers,
    numbers,
)
from quizgen.core.figures import Curve, Plot, Points, subscript
from quizgen.core.linalg import mean
from quizgen.core.sampling import lattice_points
from quizgen.exercises.svm._samples import (
    BIAS,
    FEATURES,
    LABELS,
    MULTIPLIERS,
    PENALTY,
    POINTS,
    SAMPLES,
    number_from,
    require_both_labels,
)

PAIR = Size(Message("multipliers to update"), 2, 2)


@dataclass(frozen=True)
class Options:
    points: int = drawn(4, 3, 5)
    clipped: str = drawn("yes", "no")


@dataclass(frozen=True)
class Given:
    x: Array = numbers(POINTS, SAMPLES, FEATURES, symbol=r"(\mathbf{x}_{#1})_{#2}")
    y: tuple[int, ...] = integers(LABELS, SAMPLES, among=(1, -1))
    alpha: Array = numbers(MULTIPLIERS, SAMPLES, low=0, symbol=r"\alpha_{#1}")
    C: Fraction = numbers(PENALTY, positive=True, symbol="C")
    b: Fraction = numbers(BIAS, symbol="b", default=Fraction(0))
    pair: tuple[int, int] = integers(
        Message("The numbers of the two multipliers to update; the second is clipped"),
        PAIR,
        high=SAMPLES,
        default=(1, 2),
    )

    @property
    def chosen(self) -> list[int]:
        return [number - 1 for number in self.pair]

    @property
    def labels_differ(self) -> bool:
        return len({self.y[k] for k in self.chosen}) == 2


def is_clipped(given: Given, options: Options) -> bool:
    work = Work({})
    solve(given, options, work)
    return bool(work.trace["unclipped"] != work.trace["new_alpha"][1])


OTHER_BOUNDS = Mistake(
    "bounds-of-other-case",
    Message("These are the bounds of the other case. Equal labels keep the pair's sum; unequal ones, its difference."),
)
BACKWARDS = Mistake(
    "step-backwards", Message(r"The step has the wrong sign: $\alpha_j$ changes by $y_j (E_i - E_j) / \eta$.")
)
NOT_CLIPPED = Mistake(
    "not-clipped", Message("The new multiplier was not clipped; it must lie from $L$ to $H$."), when=is_clipped
)
SUM_KEPT = Mistake(
    "partner-opposed",
    Message("The two multipliers were moved in opposite directions. With unequal labels they move together."),
    when=lambda given, _: given.labels_differ,
)


def parts(given: Given, options: Options) -> list[Part]:
    i, j = given.pair
    eta = number_from(given.x)
    return [
        Part("E", Message("The errors before the step"), Number(), "E_{#1}", (Axis("E_{#}", (i, j)),), 2),
        Part("eta", Message(r"The curvature $\eta$"), eta, r"\eta"),
        Part("bounds", Message(r"The bounds on $\alpha_j$"), Number(), "#1", (Axis("#", ("L", "H")),), 2),
        Part("unclipped", Message(r"The best $\alpha_j$ before clipping"), Number(), rf"\hat\alpha_{{{j}}}", weight=2),
        Part(
            "new_alpha",
            Message("The two new multipliers"),
            Number(),
            r"\alpha'_{#1}",
            (Axis(r"\alpha'_{#}", (i, j)),),
            2,
        ),
        Part("new_b", Message("The new bias"), Number(), "b'"),
    ]


def bounds(first: Real, second: Real, C: Real, *, together: bool) -> tuple[Real, Real]:
    """The range of the second multiplier in which both stay in [0, C], as they move together or oppositely."""
    if together:
        return max(Fraction(0), second - first), min(C, C + second - first)
    return max(Fraction(0), first + second - C), min(C, first + second)


def solve(given: Given, options: Options, work: Work) -> None:
    x, y, old = given.x[given.chosen], array(given.y)[given.chosen], given.alpha[given.chosen]
    w = work.step("w", (), (given.alpha * array(given.y)) @ given.x)
    E = work.table("E", work.step("f", (), x @ w + given.b) - y)
    K = work.step("K", (), x @ x.T)
    eta = work.step("eta", (), K[0, 0] + K[1, 1] - 2 * K[0, 1])
    L, H = work.table(
        "bounds", bounds(old[0], old[1], given.C, together=given.labels_differ != work.makes(OTHER_BOUNDS))
    )

    change = work.step("change", (), y[1] * (E[0] - E[1]) / eta)
    best = work.step("unclipped", (), old[1] + (-change if work.makes(BACKWARDS) else change))
    second = work.step("new_alpha", (1,), best if work.makes(NOT_CLIPPED) else min(max(best, L), H))
    first = work.step("new_alpha", (0,), old[0] + (1 if work.makes(SUM_KEPT) else y[0] * y[1]) * (old[1] - second))

    moves = work.step("moves", (), (array([first, second]) - old) * y)
    new_w = work.step("new_w", (), w + moves @ x)
    is_free = [0 < alpha < given.C for alpha in (first, second)]
    biases = work.step("biases", (), given.b - E - K @ moves)
    routes = [biases, y - x @ new_w]
    b, *others = [b for route in routes for b in (route[is_free] if any(is_free) else [mean(route)])]
    work.step("new_b", (), b, also=others)
    if work.exact:
        after = given.alpha.copy()
        after[given.chosen] = first, second
        work.note("free", (), [number for number, free in zip(given.pair, is_free, strict=True) if free])
        work.note("after", (), after)
        work.note("signed", (), after * array(given.y))
        work.note("dual", (), (given.alpha.sum() - w @ w / 2, after.sum() - new_w @ new_w / 2))


def validate(given: Given, options: Options) -> None:
    require_both_labels(given.y)
    for k, alpha in enumerate(given.alpha, 1):
        if alpha > given.C:
            raise InputError(Message("a multiplier cannot be above C"), "alpha", f"[{k}]")
    if given.alpha @ array(given.y):
        raise InputError(Message("the multipliers of the two classes must have the same sum"), "alpha")
    first, second = given.x[given.chosen]
    if (first == second).all():
        raise InputError(Message("the pair must be two different points, or the step divides by zero"), "pair")


def draw(rng: Random, options: Options) -> Written | None:
    """Choose multipliers in tenths, the last to balance the classes, and a pair whose distance divides neatly."""
    x, C = lattice_points(rng, options.points, -2, 3), rng.choice([8, 10, 12, 15, 20])
    y, tenths = [rng.choice([1, -1]) for _ in x[1:]], [rng.randint(1, min(C - 1, 12)) for _ in x[1:]]
    excess = sum(label * alpha for label, alpha in zip(y, tenths, strict=True))
    i, j = sorted(rng.sample(range(options.points), 2))
    eta = sum((p - q) ** 2 for p, q in zip(x[i], x[j], strict=True))
    if not 0 < abs(excess) <= C or eta not in (2, 4, 5, 8, 10, 20):
        return None
    return {
        "x": x,
        "y": [*y, -1 if excess > 0 else 1],
        "alpha": [Fraction(alpha, 10) for alpha in (*tenths, abs(excess))],
        "C": Fraction(C, 10),
        "b": Fraction(rng.choice([-4, -3, -2, -1, 1, 2, 3, 4]), 2),
        "pair": [i + 1, j + 1],
    }


def workable(given: Given, options: Options, trace: Trace) -> bool:
    (L, H), best, second = trace["bounds"], trace["unclipped"], trace["new_alpha"][1]
    is_clear = min(abs(best - L), abs(best - H), abs(best), abs(second - given.alpha[given.chosen[1]])) >= 0.05
    is_neat = (
        are_simple(best * 100, 1) and abs(best - second) <= given.C and all(0 < abs(error) < 10 for error in trace["E"])
    )
    return is_clear and is_neat and bool(trace["new_b"]) and (best != second) == (options.clipped == "yes")


def box(given: Given, options: Options, trace: Trace) -> Plot:
    (first, second), C, slope = given.alpha[given.chosen], given.C, 1 if given.labels_differ else -1
    low, high, best = ((first + slope * (a - second), a) for a in (*trace["bounds"], trace["unclipped"]))
    layers: list[Curve | Points] = [
        Curve([(0, 0), (C, 0), (C, C), (0, C), (0, 0)], style=2),
        Curve([low, best], style=1),
        Curve([low, high]),
        Points([(first, second)], Message("before"), 1),
        *([Points([best], Message("unclipped"), 2)] if is_clipped(given, options) else []),
        Points([trace["new_alpha"]], Message("after"), 0),
    ]
    alt = Message("The box of allowed multipliers, and the segment in it along which the pair moves.")
    return Plot(alt, layers, subscript("α", given.pair[0]), subscript("α", given.pair[1]))


EXERCISE = Exercise(
    title=Message("A step of sequential minimal optimisation"),
    given=Given,
    options=Options,
    validate=validate,
    draw=draw,
    workable=workable,
    parts=parts,
    solve=solve,
    mistakes=(OTHER_BOUNDS, BACKWARDS, NOT_CLIPPED, SUM_KEPT),
    figures={"box": box},
)
