from typing import Any

import numpy as np

from quizgen.reference._classes import labels_of


def solve(given: Any, options: Any) -> dict[str, Any]:
    """No nodes: each sample carries the name of its cell, and a level's cells are refined one after another."""
    y = labels_of(given.y)
    categorical = [np.array(list(map(repr, column))) for column in zip(*given.x or (), strict=True)]
    columns = categorical + ([] if given.numeric is None else list(given.numeric.T))
    query: list[Any] = [*map(repr, given.query or ()), *(() if given.numeric_query is None else given.numeric_query)]
    cells, with_query = np.array([""] * len(y), dtype=object), np.ones(len(y), bool)
    results: dict[str, Any] = {"impurity": _impurity(np.unique(y, return_counts=True)[1], options), "splits": []}
    for depth in range(given.max_depth or len(y)):
        for rows in [cells == cell for cell in dict.fromkeys(cells)]:
            tests = {j: _test(c[rows], y[rows], options) for j, c in enumerate(columns) if len(set(c[rows])) > 1}
            if len(set(y[rows])) == 1 or not tests:
                continue
            if depth == 0:
                results["scores"] = [abs(merit) for merit, _ in tests.values()]
                results["thresholds"] = [t for _, t in tests.values() if t is not None]
            j = list(tests)[_first_best([merit for merit, _ in tests.values()])]
            results["splits"].append(j + 1)
            t = tests[j][1]
            outcomes = columns[j] if t is None else columns[j] <= t
            cells[rows] += [f"/{outcome}" for outcome in outcomes[rows]]
            if query and (rows == with_query).all():
                along = rows & (outcomes == (query[j] if t is None else query[j] <= t + 1e-13 * abs(t)))
                with_query = along if along.any() else rows
    leaves = [list(dict.fromkeys(cells)).index(cell) + 1 for cell in cells]
    classes, counts = np.unique(y[with_query], return_counts=True)
    error = 1 - _crosstab(leaves, y).max(axis=1).sum() / len(y)
    return results | {"leaves": leaves, "error": error, "prediction": int(classes[counts.argmax()])}


def _crosstab(rows: Any, columns: Any) -> Any:
    """How often each value of `rows` goes with each of `columns`."""
    first, second = (np.unique(values)[:, None] == values for values in (rows, columns))
    return first.astype(int) @ second.T


def _entropy(counts: Any) -> Any:
    """In bits, along the last axis, as log n − Σ c log c / n."""
    n = counts.sum(axis=-1)
    return (n * np.log2(n) - (counts * np.log2(np.maximum(counts, 1))).sum(axis=-1)) / n


def _impurity(counts: Any, options: Any) -> Any:
    """Along the last axis. The Gini index is the chance that two draws differ."""
    p = counts / counts.sum(axis=-1, keepdims=True)
    return (p * (1 - p)).sum(axis=-1) if options.criterion == "gini" else _entropy(counts)


def _test(column: Any, y: Any, options: Any) -> tuple[float, float | None]:
    """A feature's merit, which is larger the better, and its threshold if it is numeric."""
    values = np.unique(column)
    thresholds = (values[1:] + values[:-1]) / 2 if column.dtype == float else [None]
    tables = [_crosstab(column if t is None else column <= t, y) for t in thresholds]
    left = [np.average(_impurity(table, options), weights=table.sum(axis=1)) for table in tables]
    best = _first_best(np.negative(left))
    gain = _impurity(tables[best].sum(axis=0), options) - left[best]
    merits = {"gini": -left[best], "gain": gain, "gain-ratio": gain / _entropy(tables[best].sum(axis=1))}
    return merits[options.criterion], thresholds[best]


def _first_best(merits: Any) -> int:
    return int((np.array(merits) > np.max(merits) - 1e-11).argmax())
