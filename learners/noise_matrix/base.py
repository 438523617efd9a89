"""What every classifier with a noise matrix offers once it is fitted."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from learners.noise_matrix import core
from learners.noise_matrix.checks import encode
from learners.validation import Floats, check_labels


class NoiseMatrixClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A model of the true class, followed by a noise matrix."""

    classes_: NDArray[Any]
    noise_matrix_: Floats

    @abstractmethod
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the probability of each *true* class, of shape (n, K)."""

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return each row's most probable true class. A tie goes to the first in ``classes_``."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def wrong_label_proba(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """Return the probability that each label is wrong, given its row and the label itself.

        For the training rows prefer ``wrong_label_proba_``: a model tends to believe the labels
        that it was fitted to.

        Parameters
        ----------
        X : array-like of shape (n, n_features)
        y : array-like of shape (n,)
            Labels from the same noisy source as the training labels.

        Returns
        -------
        ndarray of shape (n,)
        """
        proba = np.asarray(self.predict_proba(X), dtype=np.float64)
        columns = encode(check_labels(y, len(proba)), self.classes_)
        return core.wrong_label_probability(proba, columns, self.noise_matrix_)
