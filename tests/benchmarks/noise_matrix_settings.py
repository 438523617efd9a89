"""Data sets and noise matrices on which the noise-matrix learners are measured."""

from typing import NamedTuple

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from samplers.multiclass import MatrixNoise

BUNDLED = {
    "iris": load_iris,
    "wine": load_wine,
    "cancer": load_breast_cancer,
    "digits": load_digits,
}


class Task(NamedTuple):
    X: np.ndarray
    given: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    omega: np.ndarray
    true: np.ndarray

    def error(self, model):
        return np.mean(model.predict(self.X_test) != self.y_test)

    def matrix_error(self, estimate):
        return np.linalg.norm(estimate - self.omega)


def noise_model(noise, n_classes, rate=0.3):
    """``sym`` spreads the rate over the other classes; ``pair`` sends it from j to j + 1."""
    if noise != "pair":
        return MatrixNoise.symmetric(rate if noise == "sym" else 0, n_classes)
    if n_classes == 2:
        return MatrixNoise([[1 - rate, rate], [0, 1]])
    return MatrixNoise.pair(rate, n_classes)


def gaussians(n_classes, n_rows, rng):
    """Ten features of variance 1; every two class means are 4 apart."""
    y = rng.permutation(np.arange(n_rows) % n_classes)
    return rng.standard_normal((n_rows, 10)) + 4 / np.sqrt(2) * np.eye(10)[y], y


def make_task(name, noise, seed, rate=0.3):
    """``G5_100`` is 100 rows of 5 Gaussian classes; ``iris_30`` trains on 30 rows of iris."""
    rng = np.random.default_rng(seed)
    source, size = name.split("_")
    if source in BUNDLED:
        X, y = BUNDLED[source](return_X_y=True)
        X, X_test, y, y_test = train_test_split(
            X, y, train_size=int(size), stratify=y, random_state=seed
        )
        scale = (
            (lambda rows: rows / 16) if source == "digits" else StandardScaler().fit(X).transform
        )
        X, X_test = scale(X), scale(X_test)
    else:
        X, y = gaussians(int(source[1:]), int(size), rng)
        X_test, y_test = gaussians(int(source[1:]), 5000, rng)
    model = noise_model(noise, int(y.max()) + 1, rate)
    return Task(X, model.corrupt(X, y, rng), X_test, y_test, model.matrix, y)


def mean_and_error(values, digits=3):
    """The mean over seeds, with its standard error."""
    error = np.std(values, ddof=1) / np.sqrt(len(values))
    return f"{np.mean(values):.{digits}f} ± {error:.{digits}f}"


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells):
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))
