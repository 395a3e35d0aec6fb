from typing import Any

import numpy as np

from quizgen.reference.hmm._paths import exits, forward


def solve(given: Any, options: Any) -> dict[str, Any]:
    delta = forward(given, np.max)
    psi = (delta[:-1, :, None] * given.A).argmax(axis=1)
    final = delta[-1] * exits(given)
    path = [final.argmax()]
    for pointers in psi[::-1]:
        path.append(pointers[path[-1]])
    return {"delta": delta, "psi": psi + 1, "path": np.array(path[::-1]) + 1, "P": final.max()}
