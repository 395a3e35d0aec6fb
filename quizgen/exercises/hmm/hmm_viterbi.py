"""Viterbi's algorithm."""

from functools import partial
from itertools import product

import quizgen.core as qg
from quizgen.answers.numbers import decimal
from quizgen.exercises.hmm import _model
from quizgen.exercises.hmm._model import TRANSPOSED, Hmm, Options, draw

SUM_FOR_MAX = qg.Mistake(
    "sum-for-max", "The terms were added, as in the forward algorithm; Viterbi's algorithm keeps only the largest."
)
NOT_TRACED = qg.Mistake(
    "not-traced-back",
    r"The path takes the largest $\delta$ of each step. It must be traced back through $\psi$ from the last state.",
)


def parts(given: Hmm, options: Options) -> list[qg.Part]:
    n, T = len(given.pi), len(given.obs)
    path = qg.Labels(qg.headings("q_{#}^*", T), range(1, n + 1), names=given.state_names or ())
    psi = qg.Part("psi", r"The back-pointers $\psi_t(i)$", given.state, r"\psi_{#1}(#2)", given.axes(2), start=[0] * n)
    return [
        qg.Part("delta", r"The path probabilities $\delta_t(i)$", qg.PROBABILITY, r"\delta_{#1}(#2)", given.axes(), 6),
        *([psi] if T > 1 else []),
        qg.Part("path", "The most probable state sequence", path, "Q^*", weight=2),
        qg.Part("P", "Its joint probability with the observations", qg.PROBABILITY, "P^*"),
    ]


def back_pointer(given: Hmm, work: qg.Work, t: int, j: int, ways: qg.Array) -> int:
    """Record the best way into state `j`. If that state cannot emit the symbol, every path into it ties at 0."""
    scores = dict(enumerate(ways, 1))
    if given.emits(t)[j] == 0:
        return int(work.step("psi", (t - 1, j), qg.tied_best(scores)[0], also=list(scores)))
    return int(work.choose("psi", (t - 1, j), scores))


def from_the_largest(into: qg.Array, emission: qg.Array) -> list[qg.Array]:
    """The next δ, whatever the back-pointers say."""
    return [into.max(axis=1) * emission]


def solve(given: Hmm, options: Options, work: qg.Work) -> None:
    A = given.transitions(work)
    delta = [work.table("delta", given.pi * given.emits(0), at=0)]
    psi = []
    for t in range(1, len(given.obs)):
        into = delta[-1] * A.T  # into[j, i] = δ(i) aᵢⱼ
        psi.append([back_pointer(given, work, t, j, into[j]) for j in given.states])
        best = into.sum(axis=1) if work.makes(SUM_FOR_MAX) else into[given.states, [i - 1 for i in psi[-1]]]
        largest = partial(from_the_largest, into, given.emits(t))
        delta.append(work.table("delta", best * given.emits(t), at=t, shortcuts=largest, unless=[SUM_FOR_MAX]))

    final = work.note("final", delta[-1] * given.exits)
    path = [work.choose("last", dict(enumerate(final, 1)))]
    for pointers in reversed(psi):
        path.insert(0, pointers[path[0] - 1])
    if work.makes(NOT_TRACED):
        path = [int(row.argmax()) + 1 for row in delta]
    traced = tuple(path)
    chosen = work.step("path", traced, nearest=lambda tie: tie if given.joint(tie) == given.joint(traced) else traced)
    work.step("P", max(final), also=lambda: [given.joint(chosen), final[chosen[-1] - 1]])
    work.note("factors", given.factors(traced))
    work.note("along_path", given.joint(traced))


def validate(given: Hmm, options: Options) -> None:
    _model.validate(given, options)
    qg.require(given.likelihood(), "the model cannot produce these observations, so no path is best", "obs")


def trellis(given: Hmm, options: Options, trace: qg.Trace) -> qg.Graph | None:
    steps, path = range(len(given.obs)), trace["path"]
    if len(steps) > 8:
        return None
    delta = trace["delta"]
    state, seen = given.state.plain, [given.symbol_names[k - 1] if given.symbol_names else str(k) for k in given.obs]
    gap = max(1.7, 0.9 + 0.13 * max(map(len, [*seen, *given.state.names.values()])))
    nodes = {
        (t, i + 1): qg.Node(gap * t, -i, state(i + 1), decimal(delta[t][i], 3), bold=path[t] == i + 1)
        for t, i in product(steps, given.states)
    }
    nodes |= {(t, 0): qg.Node(gap * t, 0.6, f"{qg.subscript('o', t + 1)} = {seen[t]}", bare=True) for t in steps}
    pointers = trace.cells("psi").items()
    edges = [qg.Edge((t, i), (t + 1, j + 1), bold=(path[t], path[t + 1]) == (i, j + 1)) for (t, j), i in pointers]
    return qg.Graph(
        "The trellis, with δ under each state, the best way into it, and the best path in bold.", nodes, edges
    )


TITLE, MISTAKES, FIGURES = "Viterbi's algorithm", (SUM_FOR_MAX, NOT_TRACED, TRANSPOSED), {"trellis": trellis}
EXERCISE = qg.Exercise(TITLE, Hmm, parts, solve, Options, draw, validate, mistakes=MISTAKES, figures=FIGURES)
