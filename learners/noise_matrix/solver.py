"""Fit softmax weights and a noise matrix together, for several weightings of the rows at once.

Each weighting (a fold, or the whole sample) is a model of its own. Stacking them turns many small
matrix products and optimiser calls into a few large ones.
"""

import copy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import OptimizeResult, minimize

from learners.noise_matrix import core
from learners.noise_matrix.checks import Indices
from learners.noise_matrix.priors import NoPrior, Prior
from learners.validation import Floats

_MOST_AXES = 1000
_MOST_CELLS_TO_DENSIFY = 10**7
_STEPS_TO_JUDGE = 5
# A start that trusts the labels memorises some wrong ones, and ends in a worse local optimum.
_INITIAL_DOUBT = 0.4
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
        n_rows, n_features = X.shape
        rotate = min(n_rows, n_features) <= _MOST_AXES
        if sparse.issparse(X) and not (rotate and n_rows * n_features <= _MOST_CELLS_TO_DENSIFY):
            self.rows, self._offset = X, self.mean
            self.variance: Floats = np.maximum(X.multiply(X).T @ share - self.mean**2, 0)
            return
        centred = (X.toarray() if sparse.issparse(X) else X) - self.mean
        # Constant columns must come out exactly zero, or their rounding error would be fitted.
        centred[:, np.ptp(centred, axis=0) == 0] = 0
        if rotate:
            scaled = centred * np.sqrt(share)[:, None]
            smaller = scaled.T @ scaled if n_rows > n_features else scaled
            self.axes = np.linalg.svd(smaller, full_matrices=False).Vh
            centred = centred @ self.axes.T
        self.rows, self._offset = centred, np.zeros(centred.shape[1])
        self.variance = share @ centred**2

    def of_rows(self, rows: Indices) -> "Design":
        """Return some of the rows, with the same centre and axes."""
        part = copy.copy(self)
        part.rows = self.rows[rows]
        return part

    def scores(self, coef: Floats) -> Floats:
        """Return the logits without their intercepts."""
        return self.logits(coef) - coef[..., -1:]

    def logits(self, coef: Floats) -> Floats:
        """Map coefficients (..., K, d + 1), the intercept last, to logits (..., K, n)."""
        flat = coef.reshape(-1, coef.shape[-1])
        slopes = flat[:, :-1]
        logits = np.ascontiguousarray(slopes @ self.rows.T)
        logits += (flat[:, -1] - slopes @ self._offset)[:, None]
        return logits.reshape(*coef.shape[:-1], -1)

    def pull_back(self, residual: Floats) -> Floats:
        """Map a gradient in the logits to the gradient in the coefficients."""
        flat = residual.reshape(-1, residual.shape[-1])
        total = flat.sum(axis=1, keepdims=True)
        slopes = flat @ self.rows - total * self._offset
        return np.hstack([slopes, total]).reshape(*residual.shape[:-1], -1)

    def proba(self, coef: Floats) -> Floats:
        """Return the true classes' probabilities, of shape (..., n, K)."""
        return softmax_in_place(self.logits(coef)).mT

    def in_original_features(self, coef: Floats) -> tuple[Floats, Floats]:
        """Return the slopes (K, n_features) and intercepts (K,) of one model."""
        slopes = coef[:, :-1] if self.axes is None else coef[:, :-1] @ self.axes
        return slopes, coef[:, -1] - slopes @ self.mean


def softmax_in_place(logits: Floats) -> Floats:
    """Turn logits of shape (..., K, n) into probabilities."""
    logits -= logits.max(axis=-2, keepdims=True)
    # Below this bound lie subnormal products, which are slow and change nothing.
    np.exp(np.maximum(logits, -300, out=logits), out=logits)
    logits /= logits.sum(axis=-2, keepdims=True)
    return logits


def ridge_weights(design: Design, n_classes: int, C: float) -> Floats:
    """Return the penalty's weight on each coefficient of a class, and 0 for its intercept."""
    # With two classes the rows are w/2 and -w/2, so doubling gives scikit-learn's |w|^2/(2C).
    return np.append(np.full(len(design.variance), (2 if n_classes == 2 else 1) / C), 0)


class Models(NamedTuple):
    """A stack of fitted models, with their classes named so that labels are most often right."""

    coef: Floats
    omega: Floats
    n_iter: int


@dataclass(frozen=True)
class Problem:
    """The data of a stack of models: ``weights`` has a row of row weights for each.

    A ``known`` noise matrix is held fixed.
    """

    design: Design
    y: Indices
    weights: Floats
    n_classes: int
    known: Floats | None = None

    def solve(self, C: float, prior: Prior, *, tol: float, max_iter: int) -> Models:
        """Climb the log-posterior by L-BFGS from zero coefficients.

        The optimiser moves the square roots of the noise matrix's entries: in them the curvature
        is nearly constant, and zero is an ordinary point. Its optima are fixed points of the
        multiplicative update, which alternation reaches several times more slowly.

        It stops once its steps gain less than ``tol`` for each unit of weight.
        """
        posterior = _Posterior(self, C, prior)
        losses: list[float] = []
        least_gain = _STEPS_TO_JUDGE * tol * self.weights.sum()

        def stop_when_flat(intermediate_result: OptimizeResult) -> None:
            losses.append(intermediate_result.fun)
            if (
                len(losses) > _STEPS_TO_JUDGE
                and losses[-1 - _STEPS_TO_JUDGE] < losses[-1] + least_gain
            ):
                raise StopIteration

        result = minimize(
            posterior.loss_and_gradient,
            posterior.start,
            jac=True,
            method="L-BFGS-B",
            callback=stop_when_flat,
            options={"maxiter": max_iter, "maxcor": 5, "ftol": 0, "gtol": 1e-10},
        )
        coef, _, omega = posterior.unpack(result.x)
        if self.known is not None:
            return Models(coef, omega, result.nit)
        omega = core.climb(self.design.proba(coef), self.y, omega, self.weights, prior, steps=1)
        order = np.array([core.class_order(matrix) for matrix in omega])
        stack = np.arange(len(omega))[:, None]
        return Models(coef[stack, order], omega[stack, order], result.nit)


class _Posterior:
    """Minus the log-posterior, as a function of one vector whose curvature is near 1."""

    def __init__(self, problem: Problem, C: float, prior: Prior) -> None:
        self.problem, self.prior = problem, prior if problem.known is None else NoPrior()
        n_classes, spread = problem.n_classes, np.append(problem.design.variance, 1)
        self.one_hot = np.eye(n_classes)[problem.y]
        self.ridge = ridge_weights(problem.design, n_classes, C)
        size = problem.weights.sum(axis=1).mean()
        omega = (1 - _INITIAL_DOUBT) * np.eye(n_classes) + _INITIAL_DOUBT / n_classes
        counts = size / n_classes + prior.pseudo_counts(omega).sum(axis=1, keepdims=True)
        self.coef_unit = 1 / np.sqrt(_CURVATURE * size * spread + self.ridge)
        self.root_unit = 1 / np.sqrt(4 * counts)
        one_model = np.hstack([np.zeros((n_classes, len(spread))), np.sqrt(omega) / self.root_unit])
        self.start = np.tile(one_model.ravel(), len(problem.weights))

    def unpack(self, point: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the coefficients, the unnormalised square roots, and the noise matrices."""
        n_classes = self.problem.n_classes
        table = point.reshape(len(self.problem.weights), n_classes, -1)
        roots = table[..., -n_classes:] * self.root_unit
        roots[roots == 0] = core.TINY**0.5
        squares = roots**2
        omega = squares / squares.sum(axis=-1, keepdims=True)
        if self.problem.known is not None:
            omega[:] = self.problem.known
        return table[..., :-n_classes] * self.coef_unit, roots, omega

    def loss_and_gradient(self, point: Floats) -> tuple[float, Floats]:
        design, weights = self.problem.design, self.problem.weights[:, None, :]
        coef, roots, omega = self.unpack(point)
        # Classes come before rows here, so that sums over classes run along whole rows of memory.
        proba = design.proba(coef).mT
        joint = core.joint(proba.mT, self.problem.y, omega).mT
        likelihood = np.maximum(joint.sum(axis=1, keepdims=True), core.TINY)
        shrinkage = self.ridge * coef
        loss = np.vdot(shrinkage, coef) / 2 - np.vdot(weights, np.log(likelihood))
        loss -= self.prior.log_density(omega).sum()

        joint *= weights / likelihood
        counts = joint @ self.one_hot + self.prior.pseudo_counts(omega)
        in_roots = 2 * (omega * counts.sum(axis=-1, keepdims=True) - counts) / roots
        if self.problem.known is not None:
            in_roots[:] = 0
        proba *= weights
        proba -= joint
        in_coef = design.pull_back(proba) + shrinkage
        slope = np.concatenate([in_coef * self.coef_unit, in_roots * self.root_unit], axis=-1)
        return float(loss), slope.ravel()
