"""Points and scores as they are printed."""

from fractions import Fraction

from quizgen.answers.numbers import by_value


@by_value
def points_text(points: Fraction | float) -> str:
    """A score to two decimals, halves rounded up, with no trailing zeros."""
    hundredths = int(Fraction(points) * 100 + Fraction(1, 2))
    return f"{hundredths / 100:.2f}".rstrip("0").rstrip(".")


def percentage(share: Fraction) -> str:
    return f"{points_text(100 * share)}%"
