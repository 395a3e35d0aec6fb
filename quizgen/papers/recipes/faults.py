"""The two ways in which a formula fails."""

from collections.abc import Collection

from quizgen.errors import InputError, unknown
from quizgen.messages import Message


class FormulaError(InputError):
    """The author must mend the formula: it names something unknown, or its shapes do not fit."""


class UndefinedError(InputError):
    """The formula has no value for these numbers. Drawn ones are drawn again."""


def divides_by_zero() -> UndefinedError:
    return UndefinedError(Message("This divides by zero."))


def not_real() -> UndefinedError:
    return UndefinedError(Message("This has no real value."))


def out_of_bounds() -> UndefinedError:
    return UndefinedError(
        Message("A number must be 0 or lie between 1e%(low)s and 1e%(high)s in size.", low=-300, high=100)
    )


def suggestion(what: str, name: str, known: Collection[str]) -> str:
    """The cause for an unknown name: the nearest known one, or else all of them."""
    cause = str(unknown(what, name, known).cause)
    return (
        cause if "did you mean" in cause or not known else f"{cause.partition(';')[0]}; choose from {', '.join(known)}"
    )
