"""From a model's frames to texts, and from those to what one would type."""

import re
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from quizgen.exams.prints import Holds

SYMBOLS = "0123456789-./+%×^e√@?"
"""`.` is a point or a comma, `^` raises what follows, `@` is an overwritten digit and `?` is anything else."""
BEAM = 12

Texts = dict[str, float]

DECIMAL = r"(?:\d+(?:\.\d+)?|\.\d+)"
TERM = rf"(?:{DECIMAL}?sqrt\({DECIMAL}(?:/\d+)?\)|{DECIMAL})"
FACTOR = rf"(?:{TERM}|\(-?{TERM}\))"
FORMS = {
    "number": re.compile(rf"[-+]?(?:{FACTOR}(?:/{FACTOR})?|{DECIMAL}(?:%|e-?\d+|\*10\^-?\d+)|10\^-?\d+)"),
    "label": re.compile(r"[-+]?\d+"),
    "numbers": re.compile(r"\d+(?:, \d+)*"),
}


def likeliest(frames: NDArray[np.float32]) -> Texts:
    """CTC prefix search. A frame holds the probability of no symbol, then that of each of `SYMBOLS`."""
    beam = {"": [1.0, 0.0]}
    for blank, *frame in frames.tolist():
        heard = [(symbol, p) for symbol, p in zip(SYMBOLS, frame, strict=True) if p > 1e-4]
        grown: defaultdict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for text, (closed, running) in beam.items():
            grown[text][0] += (closed + running) * blank
            for symbol, p in heard:
                if text.endswith(symbol):
                    grown[text][1] += running * p
                    grown[text + symbol][1] += closed * p
                else:
                    grown[text + symbol][1] += (closed + running) * p
        beam = dict(sorted(grown.items(), key=lambda item: -sum(item[1]))[:BEAM])
    return {text: sum(ends) for text, ends in beam.items() if any(ends)}


def best(texts: Texts, count: int) -> Texts:
    return dict(sorted(texts.items(), key=lambda item: -item[1])[:count])


def typed(text: str, holds: Holds) -> str:
    """`text` as one would type it, or nothing if such a box cannot hold it."""
    if holds == "numbers":
        text = text.replace(".", ", ")
    text = re.sub(rf"(?<!sqrt)\(({DECIMAL}|sqrt\({DECIMAL}\))\)", r"\1", text.replace("×", "*"))
    return text if FORMS[holds].fullmatch(text) else ""
