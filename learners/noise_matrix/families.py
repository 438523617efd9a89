"""The kinds of noise matrix among which held-out labels choose."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from learners.noise_matrix.priors import DirichletPrior
from learners.validation import Floats

# Imagined right and wrong labels behind the symmetric rate.
_RIGHT_AND_WRONG = (3.0, 1.0)
# Imagined rows in each class that pull a free matrix towards the symmetric one.
_PULL_TO_SYMMETRY = 3.0
# A Dirichlet prior of this strength all but fixes the matrix.
_CERTAIN = 1e6
_TRACE = 1e-9


class NoiseFamily(ABC):
    """The noise matrices among which a head may choose.

    Its parameters are the square roots of some distributions, a row for each. ``counts`` is always
    the expected number of rows of true class j that were labelled k.
    """

    name: ClassVar[str]
    #: The distributions to start from, and the prior's imagined counts of their outcomes.
    start: Floats
    imagined: Floats

    @abstractmethod
    def matrix(self, distributions: Floats) -> Floats:
        """Return the noise matrix that the distributions stand for."""

    @abstractmethod
    def outcomes(self, counts: Floats) -> Floats:
        """Return how often each outcome of each distribution was seen."""

    def prior(self, omega: Floats) -> DirichletPrior:
        """Return the prior that stands for this family, once ``omega`` has been fitted."""
        return DirichletPrior(_CERTAIN, min(float(omega.diagonal().mean()), 1))


class KnownNoise(NoiseFamily):
    """One matrix."""

    name = "known"

    def __init__(self, omega: Floats) -> None:
        self._omega = omega
        self.start = self.imagined = np.empty((0, 1))

    def matrix(self, distributions: Floats) -> Floats:
        return self._omega

    def outcomes(self, counts: Floats) -> Floats:
        return self.imagined


class NoNoise(KnownNoise):
    """The identity, but for a trace of doubt, by which labels can still be ranked."""

    name = "none"

    def __init__(self, n_classes: int) -> None:
        super().__init__((1 - _TRACE) * np.eye(n_classes) + _TRACE / n_classes)


class SymmetricNoise(NoiseFamily):
    """One rate, spread evenly over the other classes."""

    name = "symmetric"

    def __init__(self, n_classes: int) -> None:
        self._is_right = np.eye(n_classes, dtype=bool)
        self.start, self.imagined = np.array([[0.8, 0.2]]), np.array([_RIGHT_AND_WRONG])

    def matrix(self, distributions: Floats) -> Floats:
        right, wrong = distributions[0]
        return np.where(self._is_right, right, wrong / (len(self._is_right) - 1))

    def outcomes(self, counts: Floats) -> Floats:
        return np.array([[counts.trace(), counts.sum() - counts.trace()]])


class FreeNoise(NoiseFamily):
    """Any matrix, shrunk towards a symmetric one."""

    name = "free"

    def __init__(self, symmetric: Floats) -> None:
        self.start, self.imagined = symmetric, _PULL_TO_SYMMETRY * symmetric

    def matrix(self, distributions: Floats) -> Floats:
        return distributions

    def outcomes(self, counts: Floats) -> Floats:
        return counts

    def prior(self, omega: Floats) -> DirichletPrior:
        return DirichletPrior(_PULL_TO_SYMMETRY, float(self.start[0, 0]))
