"""The number of coefficients of a polynomial discriminant."""

from dataclasses import dataclass
from math import comb
from random import Random

from quizgen.core import Axis, Count, Exercise, Message, Mistake, Part, Work, Written, drawn, integers


@dataclass(frozen=True)
class Options:
    degree: int | str = drawn("any", 1, 2, 3, 4, 5, 6)


@dataclass(frozen=True)
class Given:
    n: int = integers(Message("Number of features"), high=10_000)
    degree: int = integers(Message("Degree of the polynomial"), high=12)
    samples: int | None = integers(Message("Number of samples"), default=None)


NO_CONSTANT = Mistake("no-constant", Message("The constant term was not counted."))
NO_CROSS_TERMS = Mistake(
    "no-cross-terms",
    Message("Only powers of single features were counted; products such as $x_1 x_2$ are terms too."),
    when=lambda given, _: given.degree > 1 and given.n > 1,
)


def parts(given: Given, options: Options) -> list[Part]:
    return [
        Part(
            "terms", Message("The number of terms of each degree $k$"), Count(), "N_{#1}", (Axis("k=#", given.degree),)
        ),
        Part("count", Message("The number of coefficients in all"), Count(), "N"),
    ]


def solve(given: Given, options: Options, work: Work) -> None:
    degrees = range(1, given.degree + 1)
    terms = work.table("terms", [given.n if work.makes(NO_CROSS_TERMS) else comb(given.n + k - 1, k) for k in degrees])
    work.step("count", (), sum(terms) + (not work.makes(NO_CONSTANT)))
    work.note("closed_form", (), comb(given.n + given.degree, given.degree))


def draw(rng: Random, options: Options) -> Written:
    degree = rng.randint(2, 6) if options.degree == "any" else options.degree
    return {"n": rng.randint(2, 10), "degree": degree, "samples": 50 * rng.randint(2, 20)}


EXERCISE = Exercise(
    title=Message("Counting the terms of a polynomial discriminant"),
    given=Given,
    options=Options,
    draw=draw,
    parts=parts,
    solve=solve,
    mistakes=(NO_CONSTANT, NO_CROSS_TERMS),
)
