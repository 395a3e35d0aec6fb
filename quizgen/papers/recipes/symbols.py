"""How a name prints, where the author gives no symbol."""

import re

from quizgen.answers import spelling
from quizgen.answers.discrete import text_latex

GREEK = {*spelling.GREEK, "xi", "chi", "Gamma", "Delta", "Theta", "Lambda", "Sigma", "Phi", "Psi", "Omega"}
ACCENTS = ("hat", "bar", "tilde")


def symbol_of(name: str) -> str:
    """`w1` is w₁, `theta_new` is θ with the index “new”, `x_bar` is x̄, and any other word is upright text."""
    parts = re.fullmatch(r"([^\W\d_]+)(?:_?(\d+)|_([^\W_]+))?", name)
    if not parts or not _is_letter(parts[1]):
        return text_latex(name.replace("_", " "))
    head, index = _letter(parts[1]), parts[2] or parts[3]
    if index in ACCENTS:
        return rf"\{index}{{{head}}}"
    if not index:
        return head
    return f"{head}_{{{_letter(index) if index.isdecimal() or _is_letter(index) else text_latex(index)}}}"


def _is_letter(word: str) -> bool:
    return word in GREEK or bool(re.fullmatch("[A-Za-zΑ-Ωα-ω]", word))


def _letter(word: str) -> str:
    return f"\\{word}" if word in GREEK else word


def with_indices(symbol: str, count: int) -> str:
    """The symbol of one entry, with `#1` and `#2` for its position."""
    if not count or not symbol:
        return symbol
    return (f"({symbol})" if re.search("[_^ ]", symbol) else symbol) + ("_{#1}" if count == 1 else "_{#1#2}")
