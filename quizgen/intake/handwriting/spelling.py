"""The likeliest texts in a recogniser's frames."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

SYMBOLS = "0123456789-./"
BEAM = 12


def likeliest(frames: NDArray[np.float32]) -> dict[str, float]:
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
    return {text: sum(ends) for text, ends in beam.items()}
