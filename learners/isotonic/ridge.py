"""Ridge regression with a cross-validated penalty: where the default solver starts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, cg

from learners.isotonic.rows import Rows, blocks
from learners.validation import Floats

# Strongest first, in units of the mean eigenvalue of the covariance.
PENAL_TIES = np.logspace(2, -5, 15)
# A square matrix up to this size is always diagonalised, and one over four times it never.
DIRECT_LIMIT = 1000
_FOLDS = 5
# Errors this close are equal, so that rounding never decides a choice.
_TIE = 1e-9


@dataclass(frozen=True)
class Ridge:
    """The minimiser of ``mean((y - mean(y) - X w)**2) + sum(penalty * w**2)``."""

    w: Floats
    penalty: Floats  # one a column
    precondition: Callable[[Floats], Floats]  # like the inverse of covariance + diag(penalty)
    held_out: Floats  # each row's score from a fit without it
    error: float  # the held-out squared error
    freedom: float  # the effective number of coefficients


@dataclass(frozen=True)
class _Axes:
    """The principal axes of the scaled rows."""

    spectrum: Floats  # the variance along each
    rotate: Callable[[slice], Floats]  # the coordinates of some rows
    project: Callable[[Floats], Floats]  # the coordinates of a gradient
    expand: Callable[[Floats], Floats]  # from coordinates to coefficients


def fit_ridge(rows: Rows) -> Ridge | None:
    """Choose the penalty, and whether it acts on raw or on standardised columns.

    Pixels and word counts do better raw, and columns in different units standardised. Return
    None if every column is constant.
    """
    n, d = rows.X.shape
    variances = rows.variances()
    varying = variances > 0
    if not varying.any():
        return None
    direct = _is_worth_diagonalising(rows)
    covariance = rows.covariance() if direct and d <= n else None

    def fit(scale: Floats) -> Ridge:
        if covariance is not None:
            return _leave_one_out(rows, scale, _axes_of_columns(rows, scale, covariance))
        if direct:
            return _leave_one_out(rows, scale, _axes_of_rows(rows, scale))
        return _iterative(rows, scale, variances)

    # Both scalings drop constant columns and make the mean eigenvalue 1.
    rank = min(rows.count - 1, varying.sum())
    raw = varying * np.sqrt(rank / variances.sum())
    standardised = varying * np.sqrt(rank / varying.sum() / np.where(varying, variances, 1))
    ridge = fit(raw)
    barely_penalised = ridge.freedom > 0.95 * varying.sum()
    if barely_penalised or np.allclose(raw, standardised, rtol=0.1, atol=0):
        return ridge
    other = fit(standardised)
    return other if other.error < ridge.error * (1 - _TIE) else ridge


def _is_worth_diagonalising(rows: Rows) -> bool:
    size = min(rows.X.shape)
    if not DIRECT_LIMIT < size <= 4 * DIRECT_LIMIT:
        return size <= DIRECT_LIMIT
    # Counted alike for dense and sparse storage, so that both give the same model.
    cells = np.count_nonzero(rows.X.data if sparse.issparse(rows.X) else rows.X)
    return bool(size**3 <= 1000 * cells)  # The iterative route passes over X some 1000 times.


def _penalty(strength: float, scale: Floats) -> Floats:
    return strength / np.where(scale > 0, scale, np.inf) ** 2


def _axes_of_columns(rows: Rows, scale: Floats, covariance: Floats) -> _Axes:
    spectrum, vectors = _eigenpairs(covariance * np.outer(scale, scale))
    axes = np.ascontiguousarray(vectors * scale[:, None])
    shift = rows.mean @ axes
    return _Axes(
        spectrum,
        rotate=lambda block: rows.X[block] @ axes - shift,
        project=lambda gradient: gradient @ axes,
        expand=lambda coordinates: axes @ coordinates,
    )


def _axes_of_rows(rows: Rows, scale: Floats) -> _Axes:
    """Find the axes from the rows' inner products, for more columns than rows."""
    if sparse.issparse(rows.X):
        scaled = rows.X.multiply(scale).tocsr()
        gram = (scaled @ scaled.T).toarray()
        gram -= rows.weight @ gram
        gram -= (gram @ rows.weight)[:, None]
    else:
        scaled = rows.X - rows.mean
        scaled *= scale
        gram = scaled @ scaled.T
    root = np.sqrt(rows.weight)[:, None]
    spectrum, vectors = _eigenpairs(root * gram * root.T)
    # Axis k is the sum over rows of mix[:, k] times the scaled, centred row.
    mix = root * vectors / np.sqrt(spectrum)
    rotated = gram @ mix
    return _Axes(
        spectrum,
        rotate=lambda block: rotated[block],
        project=lambda gradient: rows.scores(scale**2 * gradient) @ mix,
        expand=lambda coordinates: scale**2 * rows.correlate(mix @ coordinates),
    )


def _eigenpairs(matrix: Floats) -> tuple[Floats, Floats]:
    spectrum, vectors = linalg.eigh(matrix, driver="evd")
    kept = spectrum > 1e-11 * spectrum[-1]
    return spectrum[kept], vectors[:, kept]


def _leave_one_out(rows: Rows, scale: Floats, axes: _Axes) -> Ridge:
    """Choose the penalty by the exact error of leaving out each observation in turn."""
    labels = rows.y - rows.weight @ rows.y
    target = axes.project(rows.correlate(rows.weight * labels))
    # A heavy row is several observations, of which one is left out.
    left_out = np.minimum(rows.weight, 1 / rows.count)

    def residuals(block: slice, strengths: Floats) -> Floats:
        inverse = 1 / (axes.spectrum[:, None] + strengths)
        rotated = axes.rotate(block)
        residual = labels[block, None] - rotated @ (target[:, None] * inverse)
        leverage = left_out[block, None] * (1 + np.square(rotated) @ inverse)
        return residual / np.maximum(1 - leverage, 1e-12)

    pieces = list(blocks(len(labels), len(axes.spectrum) + len(PENAL_TIES)))
    errors = sum(rows.weight[b] @ np.square(residuals(b, PENAL_TIES)) for b in pieces)
    best = int(np.argmax(errors <= np.min(errors) * (1 + _TIE)))
    residual = np.concatenate([residuals(b, PENAL_TIES[[best]])[:, 0] for b in pieces])
    shrunk = axes.spectrum + PENAL_TIES[best]
    return Ridge(
        w=axes.expand(target / shrunk),
        penalty=_penalty(PENAL_TIES[best], scale),
        precondition=lambda gradient: axes.expand(axes.project(gradient) / shrunk),
        # The mean label moves against the one left out. That is no part of the score.
        held_out=labels / (1 - left_out) - residual,
        error=float(np.min(errors)),
        freedom=float(np.sum(axes.spectrum / shrunk)),
    )


def _iterative(rows: Rows, scale: Floats, variances: Floats) -> Ridge:
    """Use conjugate gradients, and folds in place of leaving one out."""
    n, d = rows.X.shape
    labels = rows.y - rows.weight @ rows.y

    def diagonal_inverse(strength: float) -> Floats:
        return scale**2 / (scale**2 * variances + strength)

    def solve(weight: Floats, strength: float, start: Floats) -> Floats:
        penalty, inverse = _penalty(strength, scale), diagonal_inverse(strength)
        hessian = LinearOperator(
            (d, d), lambda v: rows.correlate(weight * rows.scores(v)) + penalty * v, dtype=float
        )
        gradient = rows.correlate(weight * labels)
        return cg(hessian, gradient, start, rtol=1e-3, maxiter=200, M=sparse.diags_array(inverse))[
            0
        ]

    fold = np.random.default_rng(0).permutation(n) % _FOLDS
    starts = np.zeros((_FOLDS, d))
    error, strength, held_out = np.inf, PENAL_TIES[0], np.zeros(n)
    for candidate in PENAL_TIES:
        scores = np.empty(n)
        for k in range(_FOLDS):
            starts[k] = solve(np.where(fold == k, 0.0, rows.weight), candidate, starts[k])
            scores[fold == k] = rows.scores(starts[k])[fold == k]
        candidate_error = float(rows.weight @ np.square(labels - scores))
        if candidate_error > error * (1 + 1e-3):
            break
        if candidate_error < error:
            error, strength, held_out = candidate_error, candidate, scores

    w = solve(rows.weight, strength, starts.mean(axis=0))
    # A row's leverage is the share of its held-out residual that its fitted score takes up.
    leverage = (rows.weight * (labels - held_out)) @ (rows.scores(w) - held_out) / error
    inverse = diagonal_inverse(strength)
    return Ridge(
        w=w,
        penalty=_penalty(strength, scale),
        precondition=lambda gradient: inverse * gradient,
        held_out=held_out,
        error=error,
        freedom=float(np.clip(n * leverage, 1, d)),
    )
