"""Logistic regression on distributions over the classes, and its leave-one-out logits.

As in the joint solver, ``weights`` has a row of row weights for each model of a stack. Targets
have shape (models, K, n), or (K, n) if the models share them.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import OptimizeResult, minimize

from learners.noise_matrix.checks import Indices
from learners.noise_matrix.solver import Design, ridge_weights, softmax_in_place
from learners.validation import Floats

# A row that decides its own logits nearly alone would otherwise divide by 0.
_LEAST_UNEXPLAINED = 0.05


def fit_soft(
    design: Design,
    targets: Floats,
    weights: Floats,
    C: float,
    *,
    max_iter: int,
    least_gain: float = 0.0,
    least_share: float = 0.0,
    start: Floats | None = None,
) -> tuple[Floats, int]:
    """Return coefficients of shape (models, K, d + 1), and the number of steps taken.

    It stops once a step gains less than ``least_gain``, or less than ``least_share`` of all that
    has been gained over the model without features, or of the loss that is left. The share suits
    any C, however small.
    """
    weight = weights[:, None, :]
    counts = weight * targets
    totals = counts.sum(axis=-1) + 1e-3
    log_shares = np.log(totals / totals.sum(axis=-1, keepdims=True))
    ridge = ridge_weights(design, totals.shape[1], C)
    # A class's rows give about half of p(1 - p) each, as they are partly explained.
    curvature = 0.5 * (totals * (1 - np.exp(log_shares)))[..., None] + 0.1
    unit = 1 / np.sqrt(curvature * np.append(design.variance, 1) + ridge)
    if start is None:
        start = np.zeros_like(unit)
        start[..., -1] = log_shares
    # The loss is linear in the targets, so they are needed only through this product.
    pull = design.pull_back(counts)

    def loss_and_gradient(point: Floats) -> tuple[float, Floats]:
        coef = point.reshape(unit.shape) * unit
        logits = design.logits(coef)
        top = logits.max(axis=1, keepdims=True)
        logits -= top
        odds = np.exp(np.maximum(logits, -300, out=logits), out=logits)
        total = odds.sum(axis=1, keepdims=True)
        shrinkage = ridge * coef
        loss = np.vdot(weight, np.log(total) + top) + np.vdot(coef, shrinkage / 2 - pull)
        odds *= weight / total
        return float(loss), ((design.pull_back(odds) - pull + shrinkage) * unit).ravel()

    featureless = -np.vdot(counts.sum(axis=-1), log_shares)
    losses = [np.inf]

    def stop_when_flat(intermediate_result: OptimizeResult) -> None:
        losses.append(intermediate_result.fun)
        at_stake = min(featureless - losses[-1], losses[-1])
        if losses[-2] - losses[-1] < max(least_gain, least_share * at_stake):
            raise StopIteration

    result = minimize(
        loss_and_gradient,
        (start / unit).ravel(),
        jac=True,
        method="L-BFGS-B",
        callback=stop_when_flat,
        options={"maxiter": max_iter, "maxcor": 5, "ftol": 0, "gtol": 1e-10},
    )
    return result.x.reshape(unit.shape) * unit, max(result.nit, 1)


def own_influence(
    design: Design,
    coef: Floats,
    targets: Floats,
    weights: Floats,
    C: float,
    *,
    own_share: Floats,
    groups: Indices | None,
) -> Floats:
    """Return how far each row's own target moved its logits, of shape (models, K, n).

    This is one Newton step towards the fit without the row, with the curvature taken as diagonal.
    What is left out is ``own_share`` of the row's weight, and the other rows of its group.
    """
    n_classes, rows = coef.shape[1], design.rows
    proba = softmax_in_place(design.logits(coef))
    # With two classes, moving one logit moves the other as far.
    curvature = weights[:, None] * proba * (1 - proba) * (2 if n_classes == 2 else 1)
    residual = weights[:, None] * (targets - proba)
    curvature, residual = (values.reshape(-1, len(own_share)) for values in (curvature, residual))
    squares = rows.multiply(rows) if sparse.issparse(rows) else rows**2
    give = 1 / (curvature @ squares + ridge_weights(design, n_classes, C)[:-1])
    if groups is None:
        leverage = (give @ squares.T) * own_share
        moved, explained = leverage * residual, leverage * curvature
    else:
        moved, explained = (_within_groups(design, give, v, groups) for v in (residual, curvature))
    return (moved / np.clip(1 - explained, _LEAST_UNEXPLAINED, 1)).reshape(proba.shape)


def _within_groups(design: Design, give: Floats, values: Floats, groups: Indices) -> Floats:
    """Return ``sum(x[n] @ (give * x[m]) * values[m])`` over the rows m in the group of row n."""
    rows, position = design.rows, np.arange(len(groups))
    sums = np.empty_like(values)
    for line, (scales, factors) in enumerate(zip(give, values, strict=True)):
        of_group = (sparse.csr_array((factors, (groups, position))) @ rows)[groups]
        products = rows.multiply(of_group) if sparse.issparse(rows) else rows * of_group
        sums[line] = products @ scales
    return sums
