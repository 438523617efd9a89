"""The noise matrix's objective and its update, for any source of class probabilities.

``P[n, j]`` is a classifier's probability that row n is truly of class j, ``omega[j, k]`` is
``P(given k | true j)``, and ``Q = P @ omega`` is the distribution of the given label.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import linear_sum_assignment

from learners.noise_matrix.checks import Indices, check_model_inputs
from learners.noise_matrix.priors import Prior, as_prior
from learners.validation import Floats

# Stands in for a probability of 0 under a logarithm or a division.
TINY = 1e-200


def likelihood_gradient(
    proba: ArrayLike, y: ArrayLike, omega: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> Floats:
    """Return S, the gradient of the given labels' log-likelihood in ``omega``.

    ``S[j, k]`` sums ``P[n, j] / Q[n, k]`` over the rows labelled k, so ``omega * S`` is the
    expected number of rows of true class j that were labelled k.

    Parameters
    ----------
    proba : array-like of shape (n, K)
        P, the probabilities of the true classes. Rows sum to 1.
    y : array-like of shape (n,)
        The given labels, as column numbers from 0 to K - 1.
    omega : array-like of shape (K, K)
        ``[j, k] = P(given k | true j)``. Rows sum to 1.
    sample_weight : array-like of shape (n,), optional
        How many times each row counts.

    Returns
    -------
    ndarray of shape (K, K)
    """
    proba, y, omega, weight = check_model_inputs(proba, y, omega, sample_weight)
    return gradient(proba, y, omega, weight)


def update_noise_matrix(
    proba: ArrayLike,
    y: ArrayLike,
    omega: ArrayLike,
    prior: Prior | str = "inferred",
    *,
    sample_weight: ArrayLike | None = None,
) -> Floats:
    """Return ``omega`` after one multiplicative update, which never lowers `log_posterior`.

    A row about which neither the data nor the prior says anything stays as it is.

    Parameters
    ----------
    proba, y, omega, sample_weight
        As for `likelihood_gradient`.
    prior : {"inferred", "dirichlet", "none"} or a prior object, default="inferred"

    Returns
    -------
    ndarray of shape (K, K)
    """
    proba, y, omega, weight = check_model_inputs(proba, y, omega, sample_weight)
    return step(omega, gradient(proba, y, omega, weight), as_prior(prior))


def log_posterior(
    proba: ArrayLike,
    y: ArrayLike,
    omega: ArrayLike,
    prior: Prior | str = "inferred",
    *,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Return ``sum(log Q[n, y[n]])`` plus the prior's term: what the update climbs.

    The parameters are those of `update_noise_matrix`.
    """
    proba, y, omega, weight = check_model_inputs(proba, y, omega, sample_weight)
    likelihood = weight @ np.log(label_likelihood(proba, y, omega))
    return float(likelihood + as_prior(prior).log_density(omega))


# The functions below trust their input, and take stacks of models along any leading axes.


def initial_matrix(n_classes: int) -> Floats:
    """Return a matrix near the identity. It has no zero, which the update could never leave."""
    return (1 + 50 * np.eye(n_classes)) / (n_classes + 50)


def joint(proba: Floats, y: Indices, omega: Floats) -> Floats:
    """Return ``P[n, j] * omega[j, y[n]]``, of shape (..., n, K)."""
    return proba * np.take(omega, y, axis=-1).mT


def label_likelihood(proba: Floats, y: Indices, omega: Floats) -> Floats:
    """Return ``Q[n, y[n]]``, of shape (..., n)."""
    return np.maximum(joint(proba, y, omega).sum(axis=-1), TINY)


def gradient(proba: Floats, y: Indices, omega: Floats, weight: Floats) -> Floats:
    """Return S, of shape (..., K, K)."""
    scale = weight / label_likelihood(proba, y, omega)
    return (proba.mT * scale[..., None, :]) @ np.eye(omega.shape[-1])[y]


def step(omega: Floats, S: Floats, prior: Prior) -> Floats:
    """Return the updated matrix, given the S computed at ``omega``."""
    counts = omega * S + prior.pseudo_counts(omega)
    totals = counts.sum(axis=-1, keepdims=True)
    return np.divide(counts, totals, out=omega.copy(), where=totals > 0)


def climb(
    proba: Floats, y: Indices, omega: Floats, weight: Floats, prior: Prior, steps: int
) -> Floats:
    """Return the matrix after several updates with the class probabilities held still."""
    for _ in range(steps):
        omega = step(omega, gradient(proba, y, omega, weight), prior)
    return omega


def responsibilities(proba: Floats, y: Indices, omega: Floats) -> Floats:
    """Return ``P(true j | x[n], y[n])``, of shape (..., n, K)."""
    # The floor settles a label that the model holds impossible in that label's favour.
    both = joint(proba, y, omega) + TINY * np.eye(omega.shape[-1])[y]
    return both / both.sum(axis=-1, keepdims=True)


def wrong_label_probability(proba: Floats, y: Indices, omega: Floats) -> Floats:
    """Return ``P(true class != y[n] | x[n], y[n])``, of shape (..., n)."""
    # Summing the other classes keeps small probabilities distinct, which 1 - p would not.
    others = 1 - np.eye(omega.shape[-1])[y]
    return np.minimum((responsibilities(proba, y, omega) * others).sum(axis=-1), 1)


def reweighted(proba: Floats, class_weight: Floats) -> Floats:
    """Return the probabilities where each class is that many times as common."""
    if (class_weight == 1).all():
        return proba
    odds = proba * class_weight
    return odds / odds.sum(axis=-1, keepdims=True)


def balancing_weights(proba: Floats, y: Indices, omega: Floats, weight: Floats) -> Floats:
    """Return the class weights under which the estimated true classes are equally common."""
    sizes = np.maximum(weight @ responsibilities(proba, y, omega), weight.min())
    return sizes.mean() / sizes


def class_order(omega: Floats) -> NDArray[np.intp]:
    """Return the order of the rows that maximises the trace.

    The likelihood is the same however the true classes are named. This picks the naming under
    which labels are most often right.
    """
    return linear_sum_assignment(omega.T, maximize=True)[1]
