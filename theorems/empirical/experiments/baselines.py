"""The paper's nearly unregularised ridge and logistic regression.

They are fitted to hundreds of labellings of one matrix. Sharing its covariance among the fits
is several times faster than calling scikit-learn for each.
"""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, optimize, sparse
from scipy.special import expit, log_expit

from theorems.empirical.experiments.data import Array

# The paper's penalty, read as one on the mean loss. The intercept has none.
LAMBDA = 1e-8


class Design:
    """Training rows of shape (n, d), with the work that does not depend on their labels."""

    def __init__(self, X: Array) -> None:
        self.X = X
        self.compact: Any = sparse.csr_array(X) if np.count_nonzero(X) < X.size / 4 else X
        self.mean = X.mean(axis=0)
        centred = X - self.mean
        self.covariance = centred.T @ centred / len(X)

    def correlate(self, values: Array) -> Array:
        """Return the mean of the centred rows, each times its value."""
        return (self.compact.T @ values - self.mean * values.sum()) / len(values)


@dataclass(frozen=True)
class Linear:
    """A classifier of 0 and 1. A score of 0 gives 0."""

    w: Array
    intercept: float

    def scores(self, X: Array) -> Array:
        return X @ self.w + self.intercept

    def predict(self, X: Array) -> Array:
        return (self.scores(X) > 0).astype(np.int64)


def ridge(design: Design, y: Array) -> Linear:
    """Minimise ``mean((2 y - 1 - score)**2) + LAMBDA |w|**2``."""
    signs = 2.0 * y - 1
    factor = linalg.cho_factor(design.covariance + LAMBDA * np.eye(len(design.mean)))
    w = linalg.cho_solve(factor, design.correlate(signs))
    return Linear(w, signs.mean() - design.mean @ w)


def logistic(design: Design, y: Array) -> Linear:
    """Minimise ``mean(log loss) + LAMBDA |w|**2 / 2``.

    L-BFGS works on whitened coefficients. On raw ones it would stop far from the minimum, and so
    regularise.
    """
    signs, identity = 2.0 * y - 1, np.eye(len(design.mean))
    root = linalg.cholesky(design.covariance + 4 * LAMBDA * identity)
    whiten = linalg.solve_triangular(root, identity)

    def model(point: Array) -> Linear:
        w = whiten @ point[1:]
        return Linear(w, point[0] - design.mean @ w)

    def objective(point: Array) -> tuple[float, Array]:
        linear = model(point)
        margins = signs * linear.scores(design.compact)
        slopes = -signs * expit(-margins)
        gradient = (design.correlate(slopes) + LAMBDA * linear.w) @ whiten
        loss = LAMBDA * (linear.w @ linear.w) / 2 - log_expit(margins).mean()
        return loss, np.append(slopes.mean(), gradient)

    start, options = np.zeros(1 + len(design.mean)), {"gtol": 1e-5, "ftol": 0}
    found = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
    if not found.success:
        warnings.warn(f"logistic regression did not converge: {found.message}", stacklevel=2)
    return model(found.x)
