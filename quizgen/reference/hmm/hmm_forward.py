from typing import Any

from quizgen.reference.hmm._paths import exits, forward


def solve(given: Any, options: Any) -> dict[str, Any]:
    alpha = forward(given)
    return {"alpha": alpha, "P": alpha[-1] @ exits(given)}
