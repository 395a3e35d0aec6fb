"""The backward algorithm."""

from quizgen.core import PROBABILITY, Exercise, Message, Mistake, Part, Work
from quizgen.exercises.hmm._model import TRANSPOSED, Hmm, Options, draw, validate

SAME_SYMBOL = Mistake(
    "symbol-t-for-next", Message(r"$\beta_t$ was computed with the symbol $o_t$; it needs the next one, $o_{t+1}$.")
)
NO_PI = Mistake("no-pi", Message(r"The initial probabilities $\pi_i$ were left out of the last sum."))


def parts(given: Hmm, options: Options) -> list[Part]:
    last = {(len(given.obs) - 1, i): given.exits[i] for i in given.states}
    prompt = Message(r"The backward variables $\beta_t(i)$")
    beta = Part("beta", prompt, PROBABILITY, r"\beta_{#1}(#2)", given.axes(), 3, fixed=last)
    return [
        *([beta] if len(given.obs) > 1 else []),
        Part("P", Message("The probability of the observations"), PROBABILITY, r"P(O \mid \lambda)"),
    ]


def solve(given: Hmm, options: Options, work: Work) -> None:
    A, last = given.transitions(work), len(given.obs) - 1
    beta = work.table("beta", given.exits, at=(last,))
    for t in reversed(range(last)):
        emission = given.emits(t if work.makes(SAME_SYMBOL) else t + 1)
        beta = work.table("beta", A @ (emission * beta), at=(t,))
    work.step("P", (), (given.emits(0) * (1 if work.makes(NO_PI) else given.pi)) @ beta)
    if work.exact:
        alpha = work.note("last_alpha", (), given.forward()[-1])
        work.note("forward_P", (), alpha @ given.exits)


EXERCISE = Exercise(
    title=Message("The backward algorithm"),
    given=Hmm,
    options=Options,
    validate=validate,
    draw=draw,
    parts=parts,
    solve=solve,
    mistakes=(TRANSPOSED, SAME_SYMBOL, NO_PI),
)
