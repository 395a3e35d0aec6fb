"""The filters and functions with which templates print values."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from quizgen.answers import numbers
from quizgen.answers.discrete import text_latex
from quizgen.answers.formula import Formula
from quizgen.answers.numbers import Real
from quizgen.answers.polynomial import Polynomial
from quizgen.core.roots import Root

STYLES: dict[str, Callable[[Real], str]] = {
    "num": numbers.latex,
    "frac": numbers.fraction_latex,
    "dec": numbers.decimal_latex,
}


def _python(value: Any) -> Any:
    return value.item() if hasattr(value, "dtype") else value


def num(value: Any, style: str = "num") -> str:
    """A number, polynomial, formula or word. The `style` "frac" prefers fractions, and "dec" rounds to four digits."""
    if type(value) is Fraction:
        return STYLES[style](value)
    if isinstance(value, str):
        return text_latex(value)
    if isinstance(value, Root) and style != "dec":
        return rf"\sqrt{{{num(value.square, style)}}}"
    if isinstance(value, Polynomial):
        return value.latex(show=STYLES[style])
    return value.latex if isinstance(value, Formula) else STYLES[style](_python(value))


def factor(value: Real, style: str = "num") -> str:
    """A number, in brackets where it could not stand as a factor."""
    shown = num(value, style)
    needs_brackets = shown.startswith("-") or (numbers.is_sum(value) and style != "dec") or r"\times" in shown
    return _bracketed(shown) if needs_brackets else shown


def _bracketed(latex: str) -> str:
    return rf"\left({latex}\right)" if r"\frac" in latex else f"({latex})"


def power(value: Real, exponent: int = 2, style: str = "num") -> str:
    """A number raised to a power, in brackets unless it is a plain decimal."""
    shown = num(value, style)
    return f"{shown if shown.replace('.', '').isdigit() else _bracketed(shown)}^{{{exponent}}}"


def result(value: Real, style: str = "num") -> str:
    """The end of a line of working: `= 0.5`, `= 3/14 ≈ 0.2143` or `≈ 0.2143`."""
    value = _python(value)
    if style == "dec":
        is_exact = float(numbers.decimal(value)) == float(value)
        return f"{'=' if is_exact else APPROXIMATELY} {numbers.decimal_latex(value)}"
    if style == "frac" and numbers.fraction_latex(value) != numbers.latex(value):
        return f"= {numbers.fraction_latex(value)} {numbers.result_latex(value)}"
    return numbers.result_latex(value)


APPROXIMATELY = r"\approx"


def vec(values: Iterable[Real], style: str = "num") -> str:
    """A row: (1, 2, 3)."""
    items = [num(value, style) for value in values]
    joined = r",\ ".join(items)
    return _bracketed(joined) if len(items) <= 4 else f"({joined})"


def tvec(values: Iterable[Real], style: str = "num") -> str:
    """A column, written in a line: (1, 2, 3)ᵀ."""
    return vec(values, style) + r"^\mathsf{T}"


def mat(rows: Iterable[Iterable[Real]], style: str = "num") -> str:
    body = r" \\ ".join(" & ".join(num(value, style) for value in row) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def col(values: Iterable[Real], style: str = "num") -> str:
    return mat([[value] for value in values], style)


def product(*values: Real, style: str = "num") -> str:
    """a · b · c"""
    return r" \cdot ".join([factor(value, style) for value in values])


def products(*rows: Iterable[Real], style: str = "num") -> str:
    """a₁ · b₁ + a₂ · b₂ + …, from rows of equal length."""
    return " + ".join([product(*values, style=style) for values in zip(*rows, strict=True)]) or "0"


def plus(values: Iterable[Real], style: str = "num") -> str:
    """a + b − c"""
    return numbers.join_terms([num(value, style) for value in values])


def combination(coefficients: Iterable[Real], symbols: Iterable[str], style: str = "num") -> str:
    """2x − y + 3, leaving out the terms that are 0. The constant's symbol is ""."""
    return numbers.combination_latex(list(zip(map(_python, coefficients), symbols, strict=True)), STYLES[style])


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]], style: str = "num") -> str:
    """A Markdown table. A string is Markdown; any other cell is printed as math."""

    def line(cells: Iterable[Any]) -> str:
        texts = (" ".join(cell.split()) if isinstance(cell, str) else f"${num(cell, style)}$" for cell in cells)
        return "| " + " | ".join(texts) + " |"

    return "\n".join(["\n", line(header), line([":-:"] * len(header)), *map(line, rows), "\n"])


def labels(pattern: str, which: int | Iterable[Any]) -> list[str]:
    """`pattern` with its `#` replaced by each of `which`, or by 1 … `which`."""
    return [pattern.replace("#", str(label)) for label in (range(1, which + 1) if isinstance(which, int) else which)]


def named(number: int, names: Sequence[str] | None, pattern: str = "#") -> str:
    """The user's word for the thing with this `number`, counted from 1; if there are no `names`, it in `pattern`."""
    return text_latex(names[number - 1]) if names else pattern.replace("#", str(number))


def all_named(which: int | Iterable[int], names: Sequence[str] | None, pattern: str = "#") -> list[str]:
    """Like `labels`, but with the user's words if there are any."""
    return [named(number, names, pattern) for number in (range(1, which + 1) if isinstance(which, int) else which)]


def upto(count: int, pattern: str = "#") -> str:
    """1, 2, 3 or 1, …, 8, each in `pattern`."""
    listed = labels(pattern, count)
    return ", ".join(listed if count <= 4 else [listed[0], r"\dots", listed[-1]])


FILTERS: dict[str, Callable[..., Any]] = {
    "num": num,
    "frac": lambda value: num(value, "frac"),
    "dec": lambda value, digits=numbers.SHOWN_DIGITS: numbers.decimal_latex(_python(value), digits),
    "factor": factor,
    "power": power,
    "result": result,
    "vec": vec,
    "tvec": tvec,
    "col": col,
    "mat": mat,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "product": product,
    "products": products,
    "plus": plus,
    "combination": combination,
    "table": table,
    "labels": labels,
    "named": named,
    "all_named": all_named,
    "upto": upto,
    "figure": lambda name: f"\n\n![](figure:{name})\n\n",
    "zip": zip,
    "enumerate": enumerate,
}
