"""What every classifier with a noise matrix offers once it is fitted."""

import inspect
import warnings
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
    class_weight_: Floats

    @abstractmethod
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the probability of each *true* class, of shape (n, K)."""

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return each row's most probable true class. A tie goes to the first in ``classes_``."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_noisy_proba(self, X: ArrayLike) -> Floats:
        """Return the probability of each *given* label, of shape (n, K).

        It is ``predict_proba(X) @ noise_matrix_``, once any class weights are taken out.
        """
        return self._unweighted_proba(X) @ self.noise_matrix_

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
        proba = self._unweighted_proba(X)
        columns = encode(check_labels(y, len(proba)), self.classes_)
        return core.wrong_label_probability(proba, columns, self.noise_matrix_)

    def _unweighted_proba(self, X: ArrayLike) -> Floats:
        proba = np.asarray(self.predict_proba(X), dtype=np.float64)
        return core.reweighted(proba, 1 / self.class_weight_)

    @staticmethod
    def _warn(*doubts: str | None) -> None:
        """Warn the caller of ``fit`` of each doubt that is not None."""
        for doubt in filter(None, doubts):
            warnings.warn(doubt, stacklevel=3)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Give a pickle the parameters and attributes that were added after it was written."""
        added = {
            parameter.name: parameter.default
            for cls in reversed(type(self).__mro__)
            if issubclass(cls, NoiseMatrixClassifier)
            for parameter in inspect.signature(cls).parameters.values()
            if parameter.default is not parameter.empty
        }
        if "noise_matrix_" in state:
            added["class_weight_"] = np.ones(len(state["classes_"]))
        super().__setstate__(added | state)
