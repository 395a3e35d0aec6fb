"""The forward algorithm."""

from quizgen.core import PROBABILITY, Exercise, Message, Mistake, Part, Work
from quizgen.exercises.hmm._model import TRANSPOSED, Hmm, Options, draw, validate

NO_EMISSION = Mistake("no-emission", Message("The emission probability $b_j(o_t)$ was left out of the recursion."))
WRONG_SYMBOL = Mistake(
    "wrong-symbol", Message("The emission is that of the previous symbol; step $t$ needs the symbol $o_t$.")
)
MAX_FOR_SUM = Mistake(
    "max-for-sum",
    Message("Only the largest term was kept, as in Viterbi's algorithm; the forward algorithm adds them all."),
)


def parts(given: Hmm, options: Options) -> list[Part]:
    return [
        Part(
            "alpha", Message(r"The forward variables $\alpha_t(i)$"), PROBABILITY, r"\alpha_{#1}(#2)", given.axes(), 4
        ),
        Part("P", Message("The probability of the observations"), PROBABILITY, r"P(O \mid \lambda)"),
    ]


def solve(given: Hmm, options: Options, work: Work) -> None:
    A = given.transitions(work)
    alpha = work.table("alpha", given.pi * given.emits(0), at=(0,))
    for t in range(1, len(given.obs)):
        arriving = (alpha * A.T).max(axis=1) if work.makes(MAX_FOR_SUM) else alpha @ A
        emission = 1 if work.makes(NO_EMISSION) else given.emits(t - work.makes(WRONG_SYMBOL))
        alpha = work.table("alpha", work.step("arriving", (t,), arriving) * emission, at=(t,))
    work.step("P", (), alpha @ given.exits)
    if work.exact:
        beta = work.note("first_beta", (), given.backward()[0])
        work.note("backward_P", (), (given.pi * given.emits(0)) @ beta)


EXERCISE = Exercise(
    title=Message("The forward algorithm"),
    given=Hmm,
    options=Options,
    validate=validate,
    draw=draw,
    parts=parts,
    solve=solve,
    mistakes=(TRANSPOSED, NO_EMISSION, WRONG_SYMBOL, MAX_FOR_SUM),
)
