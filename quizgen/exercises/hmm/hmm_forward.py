"""The forward algorithm."""

import quizgen.core as qg
from quizgen.exercises.hmm._model import LIKELIHOOD, TRANSPOSED, Hmm, Options, draw, validate

NO_EMISSION = qg.Mistake("no-emission", "The emission probability $b_j(o_t)$ was left out of the recursion.")
WRONG_SYMBOL = qg.Mistake(
    "wrong-symbol", "The emission is that of the previous symbol; step $t$ needs the symbol $o_t$."
)
MAX_FOR_SUM = qg.Mistake(
    "max-for-sum", "Only the largest term was kept, as in Viterbi's algorithm; the forward algorithm adds them all."
)


def alpha_part(given: Hmm, weight: int) -> qg.Part:
    prompt = r"The forward variables $\alpha_t(i)$"
    return qg.Part("alpha", prompt, qg.PROBABILITY, r"\alpha_{#1}(#2)", given.axes(), weight)


def parts(given: Hmm, options: Options) -> list[qg.Part]:
    return [alpha_part(given, 4), LIKELIHOOD]


def forward(given: Hmm, work: qg.Work) -> qg.Array:
    """Record α, and return it with a row for each step."""
    A = given.transitions(work)
    alpha = [work.table("alpha", given.pi * given.emits(0), at=0)]
    for t in range(1, len(given.obs)):
        arriving = (alpha[-1] * A.T).max(axis=1) if work.makes(MAX_FOR_SUM) else qg.dot(alpha[-1], A)
        emission = 1 if work.makes(NO_EMISSION) else given.emits(t - work.makes(WRONG_SYMBOL))
        alpha.append(work.table("alpha", work.step("arriving", t, arriving) * emission, at=t))
    return qg.array(alpha)


def solve(given: Hmm, options: Options, work: qg.Work) -> None:
    work.step("P", qg.dot(forward(given, work)[-1], given.exits))
    if work.exact:
        beta = work.note("first_beta", given.backward()[0])
        work.note("backward_P", qg.dot(given.pi * given.emits(0), beta))


MISTAKES = TRANSPOSED, NO_EMISSION, WRONG_SYMBOL, MAX_FOR_SUM
EXERCISE = qg.Exercise("The forward algorithm", Hmm, parts, solve, Options, draw, validate, mistakes=MISTAKES)
