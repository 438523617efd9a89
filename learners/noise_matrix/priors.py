"""Priors on the noise matrix ``omega``, where ``omega[j, k] = P(given k | true j)``.

A prior gives the term it adds to the log-likelihood, and pseudo-counts ``c >= 0`` such that
``sum(c * log(omega))`` is, up to a constant, a lower bound on that term which touches it at the
current matrix. The update maximises the bound, so it cannot lower the objective.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from learners.noise_matrix.checks import check_positive
from learners.validation import Floats, check_numbers


class Prior(ABC):
    """A preference among noise matrices. Both methods take stacks of shape ``(..., K, K)``."""

    @abstractmethod
    def log_density(self, omega: Floats) -> Floats:
        """Return the term added to the log-likelihood, one number for each matrix."""

    @abstractmethod
    def pseudo_counts(self, omega: Floats) -> Floats:
        """Return the non-negative counts that the update adds to ``omega * S``."""


@dataclass(frozen=True)
class NoPrior(Prior):
    """Maximum likelihood: the update is ``omega * S``, rows normalised."""

    def log_density(self, omega: Floats) -> Floats:
        return np.zeros(omega.shape[:-2])

    def pseudo_counts(self, omega: Floats) -> Floats:
        return np.zeros_like(omega)


@dataclass(frozen=True)
class InferredPrior(Prior):
    """The term ``strength * sum(log(omega + offset))``, which keeps entries away from 0 and 1.

    Its weights ``alpha = strength / (omega + offset)`` are inferred from the current matrix and
    are *added*: the update is ``omega * (S + alpha)``, rows normalised. The defaults and the sign
    are those of the program published with Bootkrajang and Chaijaruwanich, "Towards an improved
    label noise proportion estimation in small data: a Bayesian approach".

    Parameters
    ----------
    strength : float, default=2.0
        At least 0. No entry gets more pseudo-counts than this.
    offset : float, default=0.1
        Above 0. Entries well below it get few pseudo-counts, so they can still reach 0.
    """

    strength: float = 2.0
    offset: float = 0.1

    def __post_init__(self) -> None:
        check_positive("strength", self.strength, or_zero=True)
        check_positive("offset", self.offset)

    def log_density(self, omega: Floats) -> Floats:
        return self.strength * np.log(omega + self.offset).sum(axis=(-2, -1))

    def pseudo_counts(self, omega: Floats) -> Floats:
        return self.strength * omega / (omega + self.offset)


@dataclass(frozen=True)
class DirichletPrior(Prior):
    """The term ``sum(counts * log(omega))``: imagined rows whose true class is known.

    The update is ``omega * S + counts``, rows normalised.

    Parameters
    ----------
    strength : float, default=10.0
        The number of imagined rows in each class. At least 0.
    diagonal : float, default=0.8
        The share of them that is labelled correctly. The rest are spread evenly.
    """

    strength: float = 10.0
    diagonal: float = 0.8

    def __post_init__(self) -> None:
        check_positive("strength", self.strength, or_zero=True)
        check_positive("diagonal", self.diagonal, or_zero=True)
        if self.diagonal > 1:
            raise ValueError(f"diagonal must be a share from 0 to 1, got {self.diagonal!r}")

    def log_density(self, omega: Floats) -> Floats:
        return xlogy(self.pseudo_counts(omega), omega).sum(axis=(-2, -1))

    def pseudo_counts(self, omega: Floats) -> Floats:
        n_classes = omega.shape[-1]
        elsewhere = (1 - self.diagonal) / (n_classes - 1)
        shares = np.where(np.eye(n_classes, dtype=bool), self.diagonal, elsewhere)
        return np.broadcast_to(self.strength * shares, omega.shape)


@dataclass(frozen=True, eq=False)
class LinearPenalty(Prior):
    """The term ``-sum(alpha * omega)``, as Eq. 25 of Bootkrajang and Chaijaruwanich prints it.

    Their update ``omega * (S - alpha)`` can turn an entry negative or divide by zero. This one
    adds each row's largest ``alpha`` to that row's ``S - alpha``, which has the same fixed points
    and stays a probability distribution.

    Parameters
    ----------
    alpha : array-like of shape (K, K)
        The price of each entry. Only differences within a row matter.
    """

    alpha: ArrayLike

    def __post_init__(self) -> None:
        alpha = check_numbers("alpha", self.alpha).copy()
        if alpha.ndim != 2 or alpha.shape[0] != alpha.shape[1]:
            raise ValueError(f"alpha must be a square matrix, got shape {alpha.shape}")
        if not np.isfinite(alpha).all():
            raise ValueError("alpha contains NaN or infinity; give finite numbers")
        object.__setattr__(self, "alpha", alpha)

    def log_density(self, omega: Floats) -> Floats:
        return -(self._alpha_for(omega) * omega).sum(axis=(-2, -1))

    def pseudo_counts(self, omega: Floats) -> Floats:
        alpha = self._alpha_for(omega)
        return omega * (alpha.max(axis=1, keepdims=True) - alpha)

    def _alpha_for(self, omega: Floats) -> Floats:
        alpha = np.asarray(self.alpha, dtype=np.float64)
        if alpha.shape != omega.shape[-2:]:
            raise ValueError(
                f"alpha has shape {alpha.shape} but there are {omega.shape[-1]} classes; "
                "give one row and one column for each class"
            )
        return alpha


def as_prior(prior: Prior | str) -> Prior:
    """Return ``prior`` itself, or the prior of that name with its default parameters."""
    if isinstance(prior, Prior):
        return prior
    named = {"none": NoPrior(), "inferred": InferredPrior(), "dirichlet": DirichletPrior()}
    if isinstance(prior, str) and prior in named:
        return named[prior]
    error = ValueError if isinstance(prior, str) else TypeError
    raise error(
        f"prior={prior!r} is not known; use 'inferred', 'dirichlet', 'none' "
        "or an object such as LinearPenalty(alpha)"
    )


def rows_are_scarce(n_rows: float, n_classes: int) -> bool:
    """Say whether the inferred prior's pseudo-counts, up to 2 an entry, would rival the rows.

    They then pull the matrix towards uniform, and so invent noise in clean labels.
    """
    return n_rows < 4 * n_classes**2


def mostly_right_prior(n_classes: int) -> DirichletPrior:
    """Return a weak belief that labels are right, which stays safe however few the rows."""
    return DirichletPrior(strength=n_classes, diagonal=0.8)
