"""Label noise for two or more classes.

Classes are numbered in sorted order, or in the order of ``classes`` where a method is given it.
Labels, features and seeds are read as by `samplers.LIN`. A batch that lacks some class needs
``classes``, unless its labels are categorical or the class numbers themselves.
"""

from __future__ import annotations

import copy
import warnings
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import brentq
from scipy.special import softmax
from scipy.stats import truncnorm

from samplers._inputs import (
    Floats,
    Seed,
    apply_to_features,
    as_floats,
    as_matrix,
    blocks,
    check_unused_features,
    generator,
    read_count,
    read_distributions,
    read_features,
    read_number,
    read_probability,
    sums_to_one,
)
from samplers._labels import (
    Labels,
    factorize,
    number_labels,
    read_labels,
    read_values,
    sorted_classes,
)

__all__ = ["GapNoise", "MatrixNoise", "PartDependentNoise"]

Codes = NDArray[Any]

# Probabilities in a matrix are drawn as whole multiples of one over this.
_STEPS = 2**40


class _MulticlassNoise(ABC):
    def label_probabilities(self, X: Any, y: Any, *, classes: ArrayLike | None = None) -> Floats:
        """The chance that each row is given each class, of shape (n, K). Rows sum to 1."""
        return self._distribution(X, y, classes)[1]

    def flip_probability(self, X: Any, y: Any, *, classes: ArrayLike | None = None) -> Floats:
        """The chance that `corrupt` changes each label, of shape (n,)."""
        labels, probabilities = self._distribution(X, y, classes)
        return 1 - probabilities[np.arange(len(probabilities)), labels.codes]

    def corrupt(
        self, X: Any, y: Any, random_state: Seed = None, *, classes: ArrayLike | None = None
    ) -> Any:
        """Draw each label independently from its `label_probabilities`, in the type of ``y``."""
        labels, probabilities = self._distribution(X, y, classes)
        labels.warn_if_guessed()
        thresholds = np.cumsum(probabilities, axis=1, out=probabilities)
        draws = generator(random_state, "corrupt").random(len(thresholds)) * thresholds[:, -1]
        return labels.restore((thresholds[:, :-1] <= draws[:, None]).sum(axis=1))

    @abstractmethod
    def _distribution(self, X: Any, y: Any, classes: Any) -> tuple[Labels, Floats]:
        """The labels read, and a new array with the distribution of each noisy label."""


class MatrixNoise(_MulticlassNoise):
    """Noise that depends on the true class alone. ``X`` may be None.

    `corrupt` warns if the matrix is singular or, for two classes, if ``neg + pos >= 1``.

    Parameters
    ----------
    matrix : array-like of shape (K, K)
        ``matrix[j, k]`` is the chance that true class j is given as k. Rows sum to 1.
    """

    def __init__(self, matrix: ArrayLike) -> None:
        values = as_floats(matrix, "matrix")
        if values.ndim != 2 or not 2 <= len(values) == values.shape[1]:
            raise ValueError(f"matrix must be square, at least 2 by 2, got shape {values.shape}")
        if sums_to_one(values.T).all() and not sums_to_one(values).all():
            raise ValueError(
                "matrix has columns, not rows, that sum to 1; transpose it, so that "
                "matrix[j, k] is the chance that true class j is given as k"
            )
        self.matrix = read_distributions(values, "matrix")

    @classmethod
    def symmetric(cls, rate: float, n_classes: int) -> Self:
        """Flip with chance ``rate``, to any other class alike."""
        stay = np.eye(read_count(n_classes, "n_classes", least=2))
        return cls._mixing(stay, (1 - stay) / (n_classes - 1), rate)

    @classmethod
    def pair(cls, rate: float, n_classes: int) -> Self:
        """Flip with chance ``rate`` to the next class, and from the last to the first."""
        stay = np.eye(read_count(n_classes, "n_classes", least=2))
        return cls._mixing(stay, np.roll(stay, 1, axis=1), rate)

    @classmethod
    def from_mapping(cls, rate: float, mapping: Mapping[Any, Any], classes: Any) -> Self:
        """Flip each class in ``mapping`` to its image with chance ``rate``. Other classes stay.

        This is the asymmetric noise of image benchmarks. A label flips at most once, so
        ``{"cat": "dog", "dog": "cat"}`` swaps the two.

        Parameters
        ----------
        rate : float
        mapping : mapping
            From a true class to the class that it is mistaken for.
        classes : int or array-like
            How many classes there are, if they are numbered from 0, or else all the labels in any
            order. The matrix has them in sorted order.
        """
        if not isinstance(mapping, Mapping):
            raise TypeError(f"mapping must be a dict such as {{3: 5, 5: 3}}, got {mapping!r}")
        if np.isscalar(classes):
            classes = range(read_count(classes, "classes", least=2))
        known = sorted_classes(classes)
        stay = np.eye(len(known))
        move = stay.copy()
        if mapping:
            sources = number_labels(list(mapping), known, "mapping")
            move[sources] = stay[number_labels(list(mapping.values()), known, "mapping")]
        return cls._mixing(stay, move, rate)

    @classmethod
    def from_labels(cls, *, clean: Any, noisy: Any) -> Self:
        """Flip as often as ``noisy`` differs from ``clean``, class by class.

        ``matrix[j, k]`` is the share of the rows of clean class j whose noisy label is k. The
        classes are those of ``clean``, in sorted order. Whatever else the real mistakes depended
        on is lost.

        Parameters
        ----------
        clean, noisy : array-like of shape (n,)
            Two labels for each row.
        """
        known, true = factorize(read_values(clean, "clean"), "clean")
        if len(np.unique(true)) < 2:
            raise ValueError(
                f"clean has only the class {known.tolist()[0]!r}; give rows of every class"
            )
        given = number_labels(noisy, known, "noisy", among="the classes of clean")
        if len(given) != len(true):
            raise ValueError(
                f"clean has {len(true)} labels but noisy has {len(given)}; give both for each row"
            )
        counts = np.zeros((len(known), len(known)))
        np.add.at(counts, (true, given), 1)
        return cls(counts / counts.sum(axis=1, keepdims=True))

    @classmethod
    def _mixing(cls, stay: Floats, move: Floats, rate: float) -> Self:
        chance = read_probability(rate, "rate")
        return cls((1 - chance) * stay + chance * move)

    # The next two never build the (n, K) table, which is too large where there are many classes.

    def flip_probability(self, X: Any, y: Any, *, classes: ArrayLike | None = None) -> Floats:
        return (1 - self.matrix.diagonal())[self._labels(X, y, classes).codes]

    def corrupt(
        self, X: Any, y: Any, random_state: Seed = None, *, classes: ArrayLike | None = None
    ) -> Any:
        labels = self._labels(X, y, classes)
        labels.warn_if_guessed()
        self._warn_if_inadmissible()
        # Lay the rows' distribution functions end to end on the integers, and search them at once.
        # Each is turned to start at its own class, so that a label that stays needs no search.
        n_classes, codes = len(self.matrix), labels.codes.astype(np.int64)
        own = np.arange(n_classes)[:, None]
        targets = (own + own.T) % n_classes
        thresholds = np.rint(self.matrix[own, targets].cumsum(axis=1) * _STEPS).astype(np.int64)
        laid_out = (thresholds + own * _STEPS).ravel()
        rng = generator(random_state, "corrupt")
        for block in blocks(len(codes)):
            given = codes[block]
            draws = rng.integers(_STEPS, size=len(given))
            moved = np.flatnonzero(draws >= thresholds[:, 0].take(given))
            places = laid_out.searchsorted(draws[moved] + given[moved] * _STEPS, "right")
            given[moved] = targets.take(places)
        return labels.restore(codes)

    def _labels(self, X: Any, y: Any, classes: Any) -> Labels:
        labels = read_labels(y, len(self.matrix), classes)
        check_unused_features(X, len(labels.codes))
        return labels

    def _distribution(self, X: Any, y: Any, classes: Any) -> tuple[Labels, Floats]:
        labels = self._labels(X, y, classes)
        return labels, self.matrix[labels.codes]

    def _warn_if_inadmissible(self) -> None:
        matrix = self.matrix
        if len(matrix) == 2 and matrix[0, 1] + matrix[1, 0] >= 1:
            problem = f"neg + pos should stay below 1, got {matrix[0, 1]:g} + {matrix[1, 0]:g}"
        elif np.linalg.matrix_rank(matrix) < len(matrix):
            problem = "the noise matrix is singular"
        else:
            return
        warnings.warn(
            f"{problem}; the labels are sampled, but such noise cannot be inverted", stacklevel=3
        )


class PartDependentNoise(_MulticlassNoise):
    """The generator of Xia et al., "Part-dependent label noise" (2020).

    Row i flips with a chance ``q[i]`` drawn from a normal distribution cut to [0, 1], to a wrong
    class drawn from ``softmax(x @ W[y])`` with ``W`` standard normal. ``q[i]`` goes with the row's
    position, not its features, so with two classes the features play no part.

    Parameters
    ----------
    rate : float
        The expected value of ``q``.
    deviation : float
        That of the normal distribution before it is cut.
    as_published : bool
        The paper centres the normal distribution at ``rate``, and cutting it then moves the mean:
        a rate of 0.1 gives 0.129. By default the centre is moved so that the mean is ``rate``.
    random_state : int, Generator, RandomState or None
        Fixes ``q`` and ``W``. The seed given to `corrupt` fixes the draws of labels.
    """

    def __init__(
        self,
        rate: float,
        *,
        deviation: float = 0.1,
        as_published: bool = False,
        random_state: Seed = 0,
    ) -> None:
        self.rate = read_probability(rate, "rate")
        self.deviation = read_number(deviation, "deviation", positive=True)
        self._center = self.rate if as_published else _center_for_mean(self.rate, self.deviation)
        self._seed = int(generator(random_state, "part-dependent").integers(2**63))

    def _distribution(self, X: Any, y: Any, classes: Any) -> tuple[Labels, Floats]:
        labels = read_labels(y, None, classes)
        n_rows, n_classes = len(labels.codes), len(labels.classes)
        matrix = as_matrix(read_features(X, n_rows))
        flip = self._flip_probabilities(n_rows)
        probabilities = np.empty((n_rows, n_classes))
        rng = generator(self._seed, "weights")
        for code in range(n_classes):
            rows = np.flatnonzero(labels.codes == code)
            logits = matrix[rows] @ rng.standard_normal((matrix.shape[1], n_classes))
            logits[:, code] = -np.inf
            probabilities[rows] = flip[rows, None] * softmax(logits, axis=1)
            probabilities[rows, code] = 1 - flip[rows]
        return labels, probabilities

    def _flip_probabilities(self, n_rows: int) -> Floats:
        if self._center is None:
            return np.full(n_rows, self.rate)
        draws = generator(self._seed, "rates").random(n_rows)
        return np.clip(_cut_normal(self._center, self.deviation).ppf(draws), 0, 1)


class GapNoise(_MulticlassNoise):
    """The generators of Zhang et al., "Learning with feature-dependent label noise" (2021).

    With ``g`` the gap between a row's two largest class probabilities, a label of the most likely
    class flips to the second with chance ``(1 - g**2)/2`` (kind 1), ``1 - g**3`` (kind 2) or
    ``1 - (g + g**2 + g**3)/3`` (kind 3). Other labels stay. Of tied classes the first is the
    more likely.

    Parameters
    ----------
    probabilities : fitted classifier, callable or array-like of shape (n, K)
        The class probabilities: from ``predict_proba``, from a function of ``X``, or given.
    kind : {1, 2, 3}
    """

    def __init__(self, probabilities: Any, *, kind: int = 1) -> None:
        if kind not in (1, 2, 3):
            raise ValueError(f"kind must be 1, 2 or 3, got {kind!r}")
        self.kind = kind
        self._factor = 1.0
        self._classes = getattr(probabilities, "classes_", None)
        if hasattr(probabilities, "fit") and self._classes is None:
            raise ValueError(f"classifier {probabilities!r} is not fitted; call its fit first")
        source = getattr(probabilities, "predict_proba", probabilities)
        if self._classes is not None and source is probabilities:
            raise TypeError(f"classifier {probabilities!r} has no predict_proba; calibrate it")
        self._source = source if callable(source) else read_distributions(source, "probabilities")

    def scaled_to(self, rate: float, X: Any, y: Any, *, classes: ArrayLike | None = None) -> Self:
        """A copy whose mean `flip_probability` on ``(X, y)`` is ``rate``.

        Every chance is multiplied by one factor and capped at 1. A rate above the share of rows
        that can flip at all is a ValueError.
        """
        target = read_probability(rate, "rate")
        _, _, chances = self._unscaled(X, y, classes)
        scaled = copy.copy(self)
        scaled._factor = _factor_for_mean(chances, target)
        return scaled

    def _unscaled(self, X: Any, y: Any, classes: Any) -> tuple[Labels, Codes, Floats]:
        """The labels, the class each would flip to, and the chance of that before scaling."""
        probabilities, features = self._source, None
        if X is not None or callable(probabilities):
            features = read_features(X)
        if callable(probabilities):
            predicted = apply_to_features(probabilities, features, "probabilities")
            probabilities = read_distributions(predicted, "probabilities")
        labels = read_labels(y, probabilities.shape[1], self._classes_or(classes))
        for name, values in {"X": features, "probabilities": probabilities}.items():
            if values is not None and values.shape[0] != len(labels.codes):
                raise ValueError(
                    f"unequal lengths: {name} has {values.shape[0]} rows and y has "
                    f"{len(labels.codes)}; pass one label a row"
                )
        rows = np.arange(len(probabilities))
        top = probabilities.argmax(axis=1)
        others = probabilities.copy()
        others[rows, top] = -1
        second = others.argmax(axis=1)
        g = probabilities[rows, top] - probabilities[rows, second]
        if self.kind == 1:
            chances = (1 - g**2) / 2
        else:
            chances = 1 - g**3 if self.kind == 2 else 1 - (g + g**2 + g**3) / 3
        return labels, second, np.where(labels.codes == top, chances, 0)

    def _classes_or(self, classes: Any) -> Any:
        if self._classes is None:
            return classes
        if classes is not None and list(classes) != list(self._classes):
            raise ValueError(
                f"classes={list(classes)} differ from the classifier's {self._classes}; "
                "leave classes out"
            )
        return self._classes

    def _distribution(self, X: Any, y: Any, classes: Any) -> tuple[Labels, Floats]:
        labels, second, chances = self._unscaled(X, y, classes)
        flip = np.minimum(self._factor * chances, 1)
        rows = np.arange(len(flip))
        probabilities = np.zeros((len(flip), len(labels.classes)))
        probabilities[rows, second] = flip
        probabilities[rows, labels.codes] = 1 - flip
        return labels, probabilities


def _cut_normal(center: float, deviation: float) -> Any:
    return truncnorm(-center / deviation, (1 - center) / deviation, loc=center, scale=deviation)


def _center_for_mean(mean: float, deviation: float) -> float | None:
    """Where to centre a normal distribution so that, cut to [0, 1], it has this mean.

    None where the mean is so near an end that the distribution is all but a point there: more than
    1,000 deviations out, SciPy's moments lose their digits.
    """

    def excess(center: float) -> float:
        with np.errstate(invalid="ignore"):  # SciPy also works out the skewness, which can fail.
            return _cut_normal(center, deviation).mean() - mean

    lowest, highest = -1000 * deviation, 1 + 1000 * deviation
    if excess(lowest) >= 0 or excess(highest) <= 0:
        return None
    return brentq(excess, lowest, highest)


def _factor_for_mean(chances: Floats, mean: float) -> float:
    """The least factor for which ``minimum(factor * chances, 1)`` has this mean."""
    able = np.sort(chances[chances > 0])[::-1]
    wanted = mean * len(chances)
    if wanted > len(able) * (1 + 1e-12):
        raise ValueError(
            f"rate={mean} is unreachable: only {len(able) / len(chances):.6g} of the rows can "
            "flip; ask for less or use a less confident classifier"
        )
    if wanted == 0:
        return 0.0
    # Capping the k largest bounds the total by k + factor * (the rest), and the right k is tight.
    rest = np.cumsum(able[::-1])[::-1]
    return float(((wanted - np.arange(len(able))) / rest).max())
