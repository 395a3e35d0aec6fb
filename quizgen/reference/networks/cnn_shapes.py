from typing import Any

import numpy as np


def solve(given: Any, options: Any) -> dict[str, Any]:
    """List where each window starts, count weights and biases apart, and convolve by adding shifted images."""
    counts: dict[str, list[int]] = {"out": [], "pooled": [], "parameters": []}
    side, depth = given.size, given.channels
    for k, (filters, kernel) in enumerate(zip(given.filters, given.kernel, strict=True)):
        pad, pool = given.pad[k] if given.pad else 0, given.pool[k] if given.pool else 1
        side = len(range(-pad, side + pad - kernel + 1, given.stride[k] if given.stride else 1))
        counts["out"].append(side)
        if pool > 1:
            side = len(range(0, side - pool + 1, given.pool_stride[k] if given.pool_stride else pool))
            counts["pooled"].append(side)
        counts["parameters"].append(filters * depth * kernel * kernel + filters)
        depth = filters
    results: dict[str, Any] = {name: row if len(given.filters) > 1 else sum(row) for name, row in counts.items()}
    if given.outputs:
        results["dense"] = given.outputs * depth * side**2 + given.outputs
    if given.image is not None:
        rows, columns = np.array(given.image.shape) - len(given.weights) + 1
        shifted = [w * given.image[u : u + rows, v : v + columns] for (u, v), w in np.ndenumerate(given.weights)]
        sums = np.sum(shifted, axis=0) + given.bias
        results |= {"sums": sums, "relu": sums.clip(0)}
    return results
