"""From the many ways people type mathematics to one plain spelling."""

import re
import unicodedata

SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵀᵗ", "0123456789+-()TT")
SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
SYMBOLS = str.maketrans(
    dict.fromkeys("−‐‑‒–—―﹣ー", "-")
    | dict.fromkeys("×·⋅∙•∗✕✖", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("≈≃≅≐", "=")
    | dict.fromkeys("【〔⟨〈", "[")
    | dict.fromkeys("】〕⟩〉", "]")
    | dict.fromkeys("′’‘", "'")
    | {"。": ".", "、": ",", "⊤": "T", "√": "sqrt", "$": None, "\r": "\n", "\u2028": "\n", "&": "\t"}
)
COMMANDS = {
    **dict.fromkeys(["times", "cdot", "ast"], "*"),
    **dict.fromkeys(["approx", "simeq", "doteq"], "="),
    **dict.fromkeys(["to", "rightarrow", "Rightarrow"], "→"),
    **dict.fromkeys(["frac", "dfrac", "tfrac"], "frac"),
    **dict.fromkeys(["left", "right", "big", "Big", "bigl", "bigr", "displaystyle", "boxed"], ""),
    **dict.fromkeys(["quad", "qquad"], " "),
    **dict.fromkeys(["top", "intercal"], "T"),
    **dict.fromkeys(["emptyset", "varnothing"], "∅"),
    "div": "/",
    "pm": "±",
    "mid": "|",
}
LATEX = [
    (r"\\begin\{array\}\{[lcr|]*\}|\\begin\{[pbB]?matrix\}", "["),
    (r"\\end\{(?:array|[pbB]?matrix)\}", "]"),
    (r"\\\\", ";"),
    (r"\\[()\[\]!]", ""),
    (r"\\[,;: ]", " "),
    (r"\\([{}%])", r"\1"),
    (r"\{,\}", ","),
    (r"\\(?:text|math[a-z]{2}|operatorname|boldsymbol|bm|vec|hat|bar)\s*\{([^{}]*)\}", r"\1"),
    (r"(\\[dt]?frac)\s*(\d)\s*(\d)", r"\1{\2}{\3}"),
    (r"(\\[dt]?frac)\s*(\d)", r"\1{\2}"),
]
PLAIN = [
    (r"\*\*", "^"),
    (r"~=|=~|=\.(?!\d)|约等于", "="),
    (r"(?<![\w)])[~约]", ""),
    (r"根号", "sqrt"),
    (r"(?<=\d) *[xX] *(?=10 *\^)", "*"),
    (r"_\{(\w+)\}", r"_\1"),
    (r"(?<=\d)(?:\.\.\.)", ""),
    (r"^'", ""),
]


def normalise(typed: str) -> str:
    """`typed` with Unicode forms and simple LaTeX written as plain ASCII operators and names."""
    text = "".join(c for c in typed.replace("\r\n", "\n") if unicodedata.category(c) != "Cf")
    # NFKC would turn 10² into 102 and 1½ into 11/2, so these go first.
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵀᵗ]+", lambda run: f"^({run[0].translate(SUPERSCRIPTS)})", text)
    text = re.sub("[₀₁₂₃₄₅₆₇₈₉]+", lambda run: f"_{run[0].translate(SUBSCRIPTS)}", text)
    text = re.sub(r"(?<!\d)(\d*)([¼-¾⅐-⅞])", lambda m: f"({m[1]}+{m[2]})" if m[1] else f"({m[2]})", text)
    text = unicodedata.normalize("NFKC", text).translate(SYMBOLS)
    if "\\" in text:
        for pattern, replacement in LATEX:
            text = re.sub(pattern, replacement, text)
        text = re.sub(r"\\([A-Za-z]+)", lambda command: COMMANDS.get(command[1], command[1]), text)
    for pattern, replacement in PLAIN:
        text = re.sub(pattern, replacement, text)
    return text.strip(" \n")


def is_blank(text: str) -> bool:
    """Whether normalised text is empty, or a mark that people leave in an empty cell."""
    return not text.strip(" \t\n_?-.") or text.strip() in ("(空)", "(跳过)")


def last_of_chain(text: str) -> str:
    """The final value of `name = working = value`, less any closing punctuation."""
    return re.split("[=:]", text)[-1].strip().rstrip(".,;").strip()


def number_spellings(text: str) -> list[str]:
    """The usual reading of a typed number, then any other that its writer may have meant."""
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(?:[, ']\d{3})+(?:\.\d+)?", text):
        grouped = re.sub("[, ']", "", text)
        return [text.replace(",", "."), grouped] if re.fullmatch(r"[-+]?\d+,\d{3}", text) else [grouped]
    text = re.sub(r"^([-+]?)(\d+) +(\d+/\d+)$", r"\1(\2+\3)", decimal_points(text))
    spellings = [
        text,
        re.sub(r"/(\d+sqrt(?:\d+|\(\d+\)))", r"/(\1)", text),
        re.sub(r"(ln|log|sqrt) *([\d.]+/[\d.]+)", r"\1(\2)", text),
    ]
    return list(dict.fromkeys(spellings))


def decimal_points(text: str) -> str:
    return re.sub(r"(?<=\d),(?=\d)", ".", text)
