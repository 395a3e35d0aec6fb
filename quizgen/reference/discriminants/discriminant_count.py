from typing import Any


def solve(given: Any, options: Any) -> dict[str, Any]:
    """Add the classes one at a time: each needs a pairwise function with every earlier class of its group."""
    classes = range(given.n_classes)
    singles, rest = classes[: given.one_vs_rest or 0], classes[given.one_vs_rest or 0 :]
    pairs = sum(earlier for size in given.groups or [len(rest)] for earlier in range(size))
    return {
        "one_vs_rest": len(classes),
        "pairwise": sum(classes),
        "argmax": len(classes),
        "pairs": pairs,
        "count": len([*singles, *(given.groups or ())]) + pairs,
    }
