"""Honest students written apart from quizgen's solvers: other textbook formulas, plain floats, mixed precision.

Each takes the givens in floats, the options and a random generator, and returns typed answers.
"""

import math

import numpy as np


class Pencil:
    """Rounds each value to 3, 4 or 5 significant digits, chosen afresh each time; equal values are rounded alike."""

    def __init__(self, rng):
        self.rng, self.known = rng, {}

    def __call__(self, value):
        if np.ndim(value):
            return np.array([self(item) for item in value])
        size = f"{abs(value) if abs(value) > 1e-12 else 0:.10e}"
        digits = self.known.setdefault(size, self.rng.choice([3, 3, 4, 5]))
        return math.copysign(float(f"{float(size):.{digits}g}"), value) + 0.0


def typed(**answers):
    def text(value):
        return (
            value if isinstance(value, str) else [text(item) for item in value] if np.ndim(value) else f"{value:.10g}"
        )

    return {name: text(value) for name, value in answers.items()}


def exits(hmm):
    return np.ones(len(hmm.pi)) if hmm.end is None else hmm.end


def forward_term_by_term(hmm, options, rng):
    r = Pencil(rng)
    alpha = [r(hmm.pi * hmm.B[:, hmm.obs[0] - 1])]
    for symbol in hmm.obs[1:]:
        alpha.append(r(r(alpha[-1][:, None] * hmm.A * hmm.B[:, symbol - 1]).sum(axis=0)))
    return typed(alpha=alpha, P=r(r(alpha[-1] * exits(hmm)).sum()))


def forward_scaled(hmm, options, rng):
    r, alpha, scale, row = Pencil(rng), [], 1, None
    for symbol in hmm.obs:
        row = (hmm.pi if row is None else row @ hmm.A) * hmm.B[:, symbol - 1]
        alpha.append(r(row * scale))
        scale, row = r(scale * row.sum()), r(row / row.sum())
    return typed(alpha=alpha, P=r(scale * row @ exits(hmm)))


def backward_term_by_term(hmm, options, rng):
    r, beta = Pencil(rng), [exits(hmm)]
    for symbol in hmm.obs[:0:-1]:
        beta.insert(0, r(r(hmm.A * r(hmm.B[:, symbol - 1] * beta[0])).sum(axis=1)))
    return typed(beta=beta, P=r(r(hmm.pi * hmm.B[:, hmm.obs[0] - 1] * beta[0]).sum()))


def viterbi_in_logarithms(hmm, options, rng):
    r = Pencil(rng)
    A, B = np.log(hmm.A).round(3), np.log(hmm.B).round(3)
    scores, psi = [np.log(hmm.pi).round(3) + B[:, hmm.obs[0] - 1]], []
    for symbol in hmm.obs[1:]:
        psi.append((scores[-1][:, None] + A).argmax(axis=0))
        scores.append((scores[-1][:, None] + A).max(axis=0) + B[:, symbol - 1])
    path = [(scores[-1] + np.log(exits(hmm))).argmax()]
    for pointers in psi[::-1]:
        path.insert(0, pointers[path[0]])
    best = r(np.exp(scores[-1][path[-1]]) * exits(hmm)[path[-1]])
    return typed(delta=r(np.exp(scores)), psi=np.array(psi) + 1, path=np.array(path) + 1, P=best)


def pca_by_moments_and_angle(given, options, rng):
    """C = E[xxᵀ] − mmᵀ; the axis from tan 2θ = 2b / (a − c), with either sign."""
    r, pairs = Pencil(rng), list(zip(given.priors, given.classes, strict=True))
    m = sum(p * x.mean(axis=0) for p, x in pairs)
    (a, b), (_, c) = C = r(sum(p * x.T @ x / len(x) for p, x in pairs) - np.outer(m, m))
    radius, angle = r(math.hypot((a - c) / 2, b)), round(math.atan2(2 * b, a - c) / 2, 4)
    u = r(np.array([math.cos(angle), math.sin(angle)]) * rng.choice([1, -1]))
    values = r([(a + c) / 2 + radius, (a + c) / 2 - radius])
    return typed(mean=r(m), C=C, eigenvalues=values, direction=u, projections=r((np.vstack(given.classes) - m) @ u))


def gaussian_by_mahalanobis(given, options, rng):
    """d₂² − d₁² = ln(|C₁|/|C₂|) − 2 ln(P₁/P₂), typed with the constant on the right."""
    r, estimates = Pencil(rng), {}
    means, covariances = given.means, given.covariances
    if given.classes is not None:
        means = [x.mean(axis=0) for x in given.classes]
        covariances = [r(np.cov(x.T, ddof=options.divisor == "n-1")) for x in given.classes]
        estimates = {"m1": means[0], "m2": means[1], "C1": covariances[0], "C2": covariances[1]}
    first, second = (r(np.linalg.inv(C)) for C in covariances)
    square, linear = second - first, 2 * (first @ means[0] - second @ means[1])
    logs = r(math.log(np.linalg.det(covariances[0]) / np.linalg.det(covariances[1]))) - 2 * r(
        math.log(given.priors[0] / given.priors[1])
    )
    right = r(logs + means[0] @ first @ means[0] - means[1] @ second @ means[1])
    n = len(linear)
    terms = [f"{r(square[i, j] * (2 - (i == j))):+.10g} x{i + 1} x{j + 1}" for i in range(n) for j in range(i, n)]
    terms += [f"{r(linear[i]):+.10g} x{i + 1}" for i in range(n)]
    decision = 1 if given.x @ square @ given.x + linear @ given.x > right else 2
    return typed(**estimates, boundary=f"{' '.join(terms)} = {right:.10g}", decision=decision)


def perceptron_every_visit(given, options, rng):
    """With labels, not negated samples; writes w(0) and the weights after every visit, changed or not."""
    samples = [(np.append(x, 1), y) for points, y in zip(given.classes, (1, -1), strict=True) for x in points]
    rows = [given.w0]
    while any(y * rows[-1] @ x <= 0 for x, y in samples):
        for x, y in samples:
            rows.append(rows[-1] + given.step * y * x * (y * rows[-1] @ x <= 0))
    return typed(updates=rows, w=rows[-1])


def adaboost_by_beta(given, options, rng):
    """Freund and Schapire's form: a right sample's weight is multiplied by β = ε / (1 − ε); Z = 2√(ε(1 − ε))."""
    r, y = Pencil(rng), np.array(given.y)
    splits = [
        (j + 1, t, s) for j, x in enumerate(map(np.unique, given.x.T)) for t in (x[1:] + x[:-1]) / 2 for s in (1, -1)
    ]

    def votes(stump):
        return np.where(given.x[:, int(stump[0]) - 1] <= stump[1], stump[2], -stump[2])

    D, f, rows = np.full(len(y), 1 / len(y)), 0, {name: [] for name in ("stumps", "error", "alpha", "Z", "D")}
    for m in range(options.rounds):
        stump = min(splits, key=lambda h, D=D: D @ (votes(h) != y)) if given.stumps is None else given.stumps[m]
        error = r(D @ (votes(stump) != y))
        beta = r(error / (1 - error))
        D = r(D * np.where(votes(stump) == y, beta, 1))
        D, alpha = r(D / D.sum()), r(-math.log(beta) / 2)
        f += alpha * votes(stump)
        for row, value in zip(
            rows.values(), (stump, error, alpha, r(2 * math.sqrt(error * (1 - error))), D), strict=True
        ):
            row.append(value)
    wrong = ", ".join(map(str, np.flatnonzero(f * y <= 0) + 1)) or "none"
    return typed(
        **{name: row for name, row in rows.items() if name != "stumps" or given.stumps is None}, final_errors=wrong
    )


STUDENTS = {
    "hmm-forward": [forward_term_by_term, forward_scaled],
    "hmm-backward": [backward_term_by_term],
    "hmm-viterbi": [viterbi_in_logarithms],
    "pca-two-class": [pca_by_moments_and_angle],
    "gaussian-boundary": [gaussian_by_mahalanobis],
    "perceptron": [perceptron_every_visit],
    "adaboost": [adaboost_by_beta],
}
