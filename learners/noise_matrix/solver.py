"""Fit softmax weights and a noise matrix together, for several weightings of the rows at once.

Each weighting (a fold, or the whole sample) is a model of its own. Stacking them turns many small
matrix products and optimiser calls into a few large ones.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from learners.noise_matrix import core
from learners.noise_matrix.checks import Indices
from learners.noise_matrix.priors import Floats, Prior

_MOST_FEATURES_TO_ROTATE = 1000
_WEIGHT_STEPS = 10
_MATRIX_STEPS = 3
# A typical p(1 - p). It only scales the optimiser's variables, and leaves the optimum alone.
_CURVATURE = 0.1


class Design:
    """The features, centred and rotated onto their principal axes where that is affordable.

    Neither changes the model, since the intercept is free and the penalty is round. Both make the
    objective's curvature nearly diagonal, so that L-BFGS needs few steps.
    """

    def __init__(self, X: Any, weight: Floats) -> None:
        share = weight / weight.sum()
        self.mean: Floats = X.T @ share
        self.axes: Floats | None = None
        if sparse.issparse(X) and X.shape[1] > _MOST_FEATURES_TO_ROTATE:
            self._rows, self._offset = X, self.mean
            self.variance: Floats = np.maximum(X.multiply(X).T @ share - self.mean**2, 0)
            return
        # Constant columns must come out exactly zero, or their rounding error would be fitted.
        centred = (X.toarray() if sparse.issparse(X) else X) - self.mean
        centred[:, np.ptp(centred, axis=0) == 0] = 0
        if min(X.shape) <= _MOST_FEATURES_TO_ROTATE:
            scaled = centred * np.sqrt(share)[:, None]
            self.axes = np.linalg.svd(scaled, full_matrices=False)[2]
            centred = centred @ self.axes.T
        self._rows, self._offset = centred, np.zeros(centred.shape[1])
        self.variance = share @ centred**2

    def logits(self, coef: Floats) -> Floats:
        """Map coefficients (..., K, d + 1), the intercept last, to logits (..., K, n)."""
        flat = coef.reshape(-1, coef.shape[-1])
        slopes = flat[:, :-1]
        logits = np.ascontiguousarray(slopes @ self._rows.T)
        logits += (flat[:, -1] - slopes @ self._offset)[:, None]
        return logits.reshape(*coef.shape[:-1], -1)

    def pull_back(self, residual: Floats) -> Floats:
        """Map a gradient in the logits to the gradient in the coefficients."""
        flat = residual.reshape(-1, residual.shape[-1])
        total = flat.sum(axis=1, keepdims=True)
        slopes = flat @ self._rows - total * self._offset
        return np.hstack([slopes, total]).reshape(*residual.shape[:-1], -1)

    def proba(self, coef: Floats) -> Floats:
        """Return the true classes' probabilities, of shape (..., n, K)."""
        logits = self.logits(coef)
        logits -= logits.max(axis=-2, keepdims=True)
        # Below this bound lie subnormal products, which are slow and change nothing.
        np.exp(np.maximum(logits, -300, out=logits), out=logits)
        logits /= logits.sum(axis=-2, keepdims=True)
        return logits.mT

    def in_original_features(self, coef: Floats) -> tuple[Floats, Floats]:
        """Return the slopes (K, n_features) and intercepts (K,) of one model."""
        slopes = coef[:, :-1] if self.axes is None else coef[:, :-1] @ self.axes
        return slopes, coef[:, -1] - slopes @ self.mean


class Models(NamedTuple):
    """A stack of fitted models, and how the fit ended."""

    coef: Floats
    omega: Floats
    n_iter: int = 0
    converged: bool = False


@dataclass(frozen=True)
class Problem:
    """The data of a stack of models: ``weights`` has a row of row weights for each."""

    design: Design
    y: Indices
    weights: Floats
    n_classes: int

    def start(self) -> Models:
        """Return models that know nothing and expect little noise."""
        stack = len(self.weights)
        coef = np.zeros((stack, self.n_classes, len(self.design.variance) + 1))
        return Models(coef, np.tile(core.initial_matrix(self.n_classes), (stack, 1, 1)))

    def solve(self, C: float, prior: Prior, start: Models, *, tol: float, max_iter: int) -> Models:
        """Alternate L-BFGS on the coefficients with updates of the noise matrix.

        Stops once a round raises the objective by less than ``tol`` for each unit of weight.
        """
        # With two classes the rows are w/2 and -w/2, so doubling gives scikit-learn's |w|^2/(2C).
        ridge = np.full(start.coef.shape[-1], (2 if self.n_classes == 2 else 1) / C)
        ridge[-1] = 0
        coef, omega, previous = start.coef, start.omega, -np.inf
        for n_iter in range(1, max_iter + 1):
            coef, fit = self._improve_coefficients(coef, omega, ridge)
            objective = fit + prior.log_density(omega).sum()
            proba = self.design.proba(coef)
            for _ in range(_MATRIX_STEPS):
                omega = core.step(omega, core.gradient(proba, self.y, omega, self.weights), prior)
            if objective - previous < tol * self.weights.sum():
                return Models(coef, omega, n_iter, converged=True)
            previous = objective
        return Models(coef, omega, max_iter, converged=False)

    def _improve_coefficients(
        self, coef: Floats, omega: Floats, ridge: Floats
    ) -> tuple[Floats, float]:
        """Return better coefficients and their penalised log-likelihood."""
        spread = np.append(self.design.variance, 1)
        unit = 1 / np.sqrt(_CURVATURE * self.weights.sum(axis=1).mean() * spread + ridge)
        emission = np.take(omega, self.y, axis=-1)
        weights = self.weights[:, None, :]

        def loss_and_gradient(scaled: Floats) -> tuple[float, Floats]:
            trial = scaled.reshape(coef.shape) * unit
            proba = self.design.proba(trial).mT
            joint = proba * emission
            likelihood = np.maximum(joint.sum(axis=1, keepdims=True), core.TINY)
            shrinkage = ridge * trial
            loss = np.vdot(shrinkage, trial) / 2 - np.vdot(weights, np.log(likelihood))
            joint /= likelihood
            proba -= joint
            proba *= weights
            return float(loss), ((self.design.pull_back(proba) + shrinkage) * unit).ravel()

        result = minimize(
            loss_and_gradient,
            (coef / unit).ravel(),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": _WEIGHT_STEPS, "ftol": 0, "gtol": 1e-10},
        )
        return result.x.reshape(coef.shape) * unit, -result.fun
