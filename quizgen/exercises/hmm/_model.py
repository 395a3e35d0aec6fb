"""The model that the HMM exercises share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from random import Random

import quizgen.core as qg
from quizgen.core.reading import check_sum

STATES = qg.Size("states", 1, 8)
SYMBOLS = qg.Size("symbols", 1, 12)
LENGTH = qg.Size("observations", 1, 40)

TRANSPOSED = qg.Mistake(
    "a-transposed",
    "$A$ was read the wrong way round: $a_{ij}$, in row $i$ and column $j$, leads from state $i$ to state $j$.",
)
LIKELIHOOD = qg.Part("P", "The probability of the observations", qg.PROBABILITY, r"P(O \mid \lambda)")


@dataclass(frozen=True)
class Options:
    states: int = qg.drawn(3, 2, 4)
    symbols: int = qg.drawn(2, 3, 4)
    length: int = qg.drawn(3, 2, 4, 5)
    exits: bool = qg.drawn(False, True)


@dataclass(frozen=True)
class Hmm:
    pi: qg.Array = qg.numbers("Initial probabilities", STATES, sums_to_one=True, symbol=r"\pi_{#1}")
    A: qg.Array = qg.numbers("Transition matrix", STATES, STATES, low=0, high=1, symbol="a_{#1#2}")
    B: qg.Array = qg.numbers("Emission matrix, a row a state", STATES, SYMBOLS, sums_to_one=True, symbol="b_{#1}(#2)")
    obs: tuple[int, ...] = qg.integers("Observed symbols, by name or counted from 1", LENGTH, high=SYMBOLS)
    end: qg.Array = qg.numbers("Exit probabilities", STATES, low=0, high=1, symbol="e_{#1}", default=None)
    state_names: tuple[str, ...] | None = qg.names("Names for the states", STATES)
    symbol_names: tuple[str, ...] | None = qg.names("Names for the symbols, in the order of the columns of B", SYMBOLS)

    @property
    def states(self) -> range:
        return range(len(self.pi))

    @property
    def state(self) -> qg.Label:
        """The kind of an answer that is one state."""
        return qg.numbered(len(self.pi), self.state_names)

    @cached_property
    def exits(self) -> qg.Array:
        return qg.array([1] * len(self.pi)) if self.end is None else self.end

    def emits(self, t: int) -> qg.Array:
        """The probability, in each state, of the symbol seen at step `t` (from 0)."""
        return self.B[:, self.obs[t] - 1]

    def transitions(self, work: qg.Work) -> qg.Array:
        return self.A.T if work.makes(TRANSPOSED) else self.A

    def axes(self, first: int = 1) -> tuple[qg.Axis, qg.Axis]:
        """A row for each step from the `first`, and a column for each state."""
        states = map(qg.text_latex, self.state_names) if self.state_names else len(self.pi)
        return qg.Axis("t=#", range(first, len(self.obs) + 1)), qg.Axis("i=#", states)

    def forward(self) -> list[qg.Array]:
        alpha = [self.pi * self.emits(0)]
        for t in range(1, len(self.obs)):
            alpha.append(qg.dot(alpha[-1], self.A) * self.emits(t))
        return alpha

    def backward(self) -> list[qg.Array]:
        beta = [self.exits]
        for t in range(len(self.obs) - 1, 0, -1):
            beta.insert(0, qg.dot(self.A, self.emits(t) * beta[0]))
        return beta

    def factors(self, path: Sequence[int]) -> list[qg.Real]:
        """The probabilities met along a path of states, which count from 1."""
        met = [self.pi[path[0] - 1], self.emits(0)[path[0] - 1]]
        for t, (i, j) in enumerate(pairwise(path), 1):
            met += [self.A[i - 1, j - 1], self.emits(t)[j - 1]]
        return met if self.end is None else [*met, self.end[path[-1] - 1]]

    def joint(self, path: Sequence[int]) -> qg.Real:
        return math.prod(self.factors(path))

    def likelihood(self) -> qg.Real:
        return qg.dot(self.forward()[-1], self.exits)


def validate(given: Hmm, options: object) -> None:
    for i, row in enumerate(given.A):
        with qg.at("A" if given.end is None else "A, end", f"[{i + 1}]"):
            check_sum(qg.total(row if given.end is None else [*row, given.end[i]]))


def draw(rng: Random, options: Options) -> qg.Written | None:
    n = options.states
    rows = [qg.distribution(rng, n + options.exits) for _ in range(n)]
    emissions = [qg.distribution(rng, options.symbols) for _ in range(n)]
    obs = [rng.randint(1, options.symbols) for _ in range(options.length)]
    if len(set(obs)) == 1 or not (qg.are_distinct(rows) and qg.are_distinct(emissions)):
        return None
    model = {"pi": qg.distribution(rng, n), "A": [row[:n] for row in rows], "B": emissions, "obs": obs}
    return model | {"end": [row[n] for row in rows]} if options.exits else model
