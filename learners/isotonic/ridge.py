"""Ridge regression with a cross-validated penalty: where the default solver starts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, cg

from learners.isotonic.rows import Rows, blocks
from learners.isotonic.validation import Floats

# Penalties, strongest first, in units of the mean eigenvalue of the covariance.
_PENALTIES = np.logspace(2, -5, 15)
# Above this many rows *and* columns, no square matrix is formed.
DIRECT_LIMIT = 2500
_FOLDS = 5


@dataclass(frozen=True)
class Ridge:
    """The minimiser of ``mean((y - mean(y) - X w)**2) + sum(penalty * w**2)``."""

    w: Floats
    penalty: Floats  # one a column
    solve: Callable[[Floats], Floats]  # applies the inverse of covariance + diag(penalty)
    held_out: Floats  # each row's score from a fit without it
    leverage: Floats  # how far a row's own label moves its score
    error: float  # the held-out squared error


@dataclass(frozen=True)
class _Axes:
    """The principal axes of the scaled rows."""

    spectrum: Floats  # the variance along each
    rotate: Callable[[slice], Floats]  # the coordinates of some rows
    project: Callable[[Floats], Floats]  # the coordinates of a gradient
    expand: Callable[[Floats], Floats]  # from coordinates to coefficients


def fit_ridge(rows: Rows) -> Ridge:
    """Choose the penalty, and whether it acts on raw or on standardised columns.

    Pixels and word counts do better raw, and columns in different units standardised.
    """
    n, d = rows.X.shape
    covariance = _covariance(rows) if d <= min(n, DIRECT_LIMIT) else None

    def fit(scale: Floats) -> Ridge:
        if covariance is not None:
            return _leave_one_out(rows, scale, _axes_of_columns(rows, scale, covariance))
        if n <= DIRECT_LIMIT:
            return _leave_one_out(rows, scale, _axes_of_rows(rows, scale))
        return _iterative(rows, scale)

    variances = rows.variances()
    varying = variances > 0
    rank = min(n - 1, varying.sum())
    # Both scalings make the mean eigenvalue 1, and drop constant columns.
    raw = varying * np.sqrt(rank / variances.sum())
    standardised = varying * np.sqrt(rank / varying.sum() / np.where(varying, variances, 1))
    ridge = fit(raw)
    barely_penalised = ridge.leverage.sum() > 0.95 * varying.sum()
    if barely_penalised or np.allclose(raw, standardised, rtol=0.1, atol=0):
        return ridge
    other = fit(standardised)
    return other if other.error < ridge.error * (1 - 1e-9) else ridge


def _penalty(strength: float, scale: Floats) -> Floats:
    return strength / np.where(scale > 0, scale, 1) ** 2


def _covariance(rows: Rows) -> Floats:
    root = np.sqrt(rows.weight)[:, None]
    if sparse.issparse(rows.X):
        weighted = rows.X.multiply(root).tocsr()
        return (weighted.T @ weighted).toarray() - np.outer(rows.offset, rows.offset)
    covariance = np.zeros(2 * rows.offset.shape)
    for block in blocks(*rows.X.shape):
        weighted = rows.X[block] * root[block]
        covariance += weighted.T @ weighted
    return covariance


def _axes_of_columns(rows: Rows, scale: Floats, covariance: Floats) -> _Axes:
    spectrum, vectors = _eigenpairs(covariance * np.outer(scale, scale))
    axes = np.ascontiguousarray(vectors * scale[:, None])
    shift = rows.offset @ axes
    return _Axes(
        spectrum,
        rotate=lambda block: rows.X[block] @ axes - shift,
        project=lambda gradient: gradient @ axes,
        expand=lambda coordinates: axes @ coordinates,
    )


def _axes_of_rows(rows: Rows, scale: Floats) -> _Axes:
    """Find the axes from the rows' inner products, for more columns than rows."""
    scaled = rows.X.multiply(scale).tocsr() if sparse.issparse(rows.X) else rows.X * scale
    gram = scaled @ scaled.T
    gram = gram.toarray() if sparse.issparse(gram) else gram
    gram -= rows.weight @ gram
    gram -= (gram @ rows.weight)[:, None]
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
    """Choose the penalty by the exact error of leaving out each row in turn."""
    labels = rows.y - rows.weight @ rows.y
    target = axes.project(rows.correlate(rows.weight * labels))

    def residuals(block: slice, strengths: Floats) -> tuple[Floats, Floats]:
        inverse = 1 / (axes.spectrum[:, None] + strengths)
        rotated, weight = axes.rotate(block), rows.weight[block, None]
        residual = labels[block, None] - rotated @ (target[:, None] * inverse)
        leverage = weight * (np.square(rotated) @ inverse)
        # The intercept's share of the leverage is the row's weight.
        return residual / np.maximum(1 - weight - leverage, 1e-12), leverage

    pieces = list(blocks(len(labels), len(axes.spectrum) + len(_PENALTIES)))
    errors = sum(rows.weight[b] @ np.square(residuals(b, _PENALTIES)[0]) for b in pieces)
    best = int(np.argmax(errors <= np.min(errors) * (1 + 1e-9)))
    held_out, leverage = np.empty((2, len(labels)))
    for block in pieces:
        residual, own = residuals(block, _PENALTIES[best : best + 1])
        # The refitted intercept moves against the row's label; leave that out of its score.
        held_out[block] = labels[block] * (1 + _odds(rows.weight[block])) - residual[:, 0]
        leverage[block] = own[:, 0]
    shrunk = axes.spectrum + _PENALTIES[best]
    return Ridge(
        axes.expand(target / shrunk),
        _penalty(_PENALTIES[best], scale),
        lambda gradient: axes.expand(axes.project(gradient) / shrunk),
        held_out,
        leverage,
        float(np.min(errors)),
    )


def _odds(share: Floats) -> Floats:
    return share / np.maximum(1 - share, 1e-12)


def _iterative(rows: Rows, scale: Floats) -> Ridge:
    """Use conjugate gradients, and folds in place of leaving one row out."""
    n, d = rows.X.shape
    labels = rows.y - rows.weight @ rows.y

    def solve(g: Floats, weight: Floats, strength: float, start: Floats | None = None) -> Floats:
        def apply(v: Floats) -> Floats:
            return scale * rows.correlate(weight * rows.scores(scale * v)) + strength * v

        operator = LinearOperator((d, d), matvec=apply, dtype=np.float64)
        x0 = None if start is None else start / np.where(scale > 0, scale, 1)
        return scale * cg(operator, scale * g, x0=x0, rtol=1e-3, maxiter=200)[0]

    fold = np.arange(n) % _FOLDS  # The rows are in the order of their hashes.
    starts = np.zeros((_FOLDS, d))
    error, strength, held_out = np.inf, _PENALTIES[0], np.zeros(n)
    for candidate in _PENALTIES:
        scores = np.empty(n)
        for k in range(_FOLDS):
            weight = np.where(fold == k, 0.0, rows.weight)
            starts[k] = solve(rows.correlate(weight * labels), weight, candidate, starts[k])
            scores[fold == k] = rows.scores(starts[k])[fold == k]
        candidate_error = float(rows.weight @ np.square(labels - scores))
        if candidate_error > error:
            break
        error, strength, held_out = candidate_error, candidate, scores

    w = solve(rows.correlate(rows.weight * labels), rows.weight, strength, starts.mean(axis=0))
    # One leverage for all rows: the share of its held-out residual that a row's score takes up.
    residual = rows.weight * (labels - held_out)
    leverage = np.clip(residual @ (rows.scores(w) - held_out) / error, 0, 0.999)
    return Ridge(
        w,
        _penalty(strength, scale),
        lambda g: solve(g, rows.weight, strength),
        held_out,
        np.full(n, leverage),
        error,
    )
