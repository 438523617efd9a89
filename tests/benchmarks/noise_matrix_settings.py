"""Data sets and noise matrices on which the noise-matrix learners are measured."""

import csv
from functools import cache
from typing import NamedTuple

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from samplers.multiclass import MatrixNoise

BUNDLED = {
    "iris": load_iris,
    "wine": load_wine,
    "cancer": load_breast_cancer,
    "digits": load_digits,
}
# Files in the data folder. Any other name is one of Raetsch's tables.
FILES = {"usps": "usps_hull_10class", "mnist": "mnist_test_10k", "music": "music_genre_mturk"}
TABLES = [
    *("banana", "breast_cancer", "diabetis", "flare_solar", "german", "heart", "image"),
    *("ringnorm", "splice", "thyroid", "titanic", "twonorm", "waveform"),
]
BRIGHTEST_PIXEL = {"digits": 16, "usps": 255, "mnist": 255}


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


def unequal_gaussians(n_classes, n_rows, rng):
    """The same with correlated features, and each class half as common as the one before."""
    shares = 0.5 ** np.arange(n_classes)
    y = rng.choice(n_classes, n_rows, p=shares / shares.sum())
    X = rng.standard_normal((n_rows, 10)) + 4 / np.sqrt(2) * np.eye(10)[y]
    return X @ 0.6 ** np.abs(np.subtract.outer(range(10), range(10))), y


def embeddings(n_classes, n_rows, n_features, rng, distance=6):
    """Gaussian classes around random means about ``distance`` apart, and 2,000 rows to test on."""
    means = distance / np.sqrt(2 * n_features) * rng.standard_normal((n_classes, n_features))
    y = rng.permutation(np.arange(n_rows + 2000) % n_classes)
    X = rng.standard_normal((len(y), n_features)) + means[y]
    return X[:n_rows], y[:n_rows], X[n_rows:], y[n_rows:]


@cache
def load(source, data):
    if source in BUNDLED:
        return BUNDLED[source](return_X_y=True)
    with np.load(data / f"{FILES.get(source, f'raetsch_{source}')}.npz") as arrays:
        return arrays["X"].astype(float), arrays["y"].astype(int)


@cache
def texts(first, size, data):
    """TF-IDF of some news items, their true and crowd labels, and the test set."""

    def read(name):
        with (data / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def column(rows, name):
        return np.array([int(row[name]) for row in rows])

    rows, test = read("ag_news_crowd.csv")[first : first + size], read("ag_news_test.csv")
    words = TfidfVectorizer(sublinear_tf=True, min_df=2, stop_words="english")
    X = words.fit_transform(row["text"] for row in rows)
    X_test = words.transform(row["text"] for row in test)
    return X, column(rows, "gt"), column(rows, "label"), X_test, column(test, "gt")


def make_task(name, noise, seed, rate=0.3, data=None):
    """``G5_100`` is 100 rows of 5 Gaussian classes; ``iris_30`` trains on 30 rows of iris.

    ``german_80%`` trains on that share of a table. ``text_4000`` is the first 4,000 news items and
    ``lasttext_4000`` the last; their noise can be ``crowd``.
    """
    rng = np.random.default_rng(seed)
    source, size = name.rsplit("_", 1)
    size = int(size[:-1]) / 100 if size.endswith("%") else int(size)
    if source in ("text", "lasttext"):
        X, y, crowd, X_test, y_test = texts(0 if source == "text" else 10_000 - size, size, data)
        if noise == "crowd":
            counts = np.eye(4)[y].T @ np.eye(4)[crowd]
            return Task(X, crowd, X_test, y_test, counts / counts.sum(axis=1, keepdims=True), y)
    elif source[1:].isdigit():
        draw = {"G": gaussians, "U": unequal_gaussians}[source[0]]
        X, y = draw(int(source[1:]), size, rng)
        X_test, y_test = draw(int(source[1:]), 5000, rng)
    else:
        X, y = load(source, data)
        X, X_test, y, y_test = train_test_split(
            X, y, train_size=size, stratify=y, random_state=seed
        )
        if source in BRIGHTEST_PIXEL:
            X, X_test = X / BRIGHTEST_PIXEL[source], X_test / BRIGHTEST_PIXEL[source]
        else:
            X, X_test = map(StandardScaler().fit(X).transform, (X, X_test))
    model = noise_model(noise, int(y.max()) + 1, rate)
    return Task(X, model.corrupt(None, y, rng), X_test, y_test, model.matrix, y)


def with_copies(task, seed, jitter=0.01):
    """Each row four times with its given label, moved a little, and which row each one copies."""
    groups = np.tile(np.arange(len(task.X)), 4)
    shift = jitter * np.random.default_rng([seed, 1]).standard_normal(task.X[groups].shape)
    return task.X[groups] + shift, task.given[groups], groups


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
