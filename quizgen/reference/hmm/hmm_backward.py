from typing import Any

from quizgen.reference.hmm._paths import backward, exits, forward


def solve(given: Any, options: Any) -> dict[str, Any]:
    return {"beta": backward(given), "P": forward(given)[-1] @ exits(given)}
