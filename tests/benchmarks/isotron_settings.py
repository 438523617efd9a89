"""The problems, peers and clock that the isotonic benchmarks share."""

import time
import warnings
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit
from scipy.stats import ortho_group
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from samplers import BCN, CCN, PIN

# The solver was tuned on other pairs, and on seeds from 100 up.
PAPER_PAIRS = [("usps_0_9", 0, 9), ("mnist_6_7", 6, 7)]
OTHER_PAIRS = [
    (name, *pair)
    for name in ("usps_hull_10class", "mnist_test_10k")
    for pair in ((0, 6), (1, 7), (2, 8), (3, 5), (4, 9))
]
CLASS_CONDITIONAL = CCN(neg=0.4, pos=0.2)


@dataclass(frozen=True)
class Problem:
    """Noisy labels to train on, and clean ones to test on."""

    X: np.ndarray
    noisy: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray

    def accuracy(self, model):
        return np.mean(model.predict(self.X_test) == self.y_test)


def cpu_seconds(function, *arguments, repeats=1):
    """Return the least CPU time of the repeats, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = function(*arguments)
        times.append(time.process_time() - start)
    return min(times), result


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_header(*cells):
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))


def tuned_logistic(X, y):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Changing defaults, and slow convergence at large C.
        return LogisticRegressionCV(scoring="neg_log_loss").fit(X, y)


def skewed_features(rows, rng):
    """Return 20 mixed, skewed features, and an index of them with median 0 and variance 1."""
    sources = np.empty((rows, 20))
    for j in range(20):
        column = rng.lognormal(sigma=0.75, size=rows) if j < 7 else rng.exponential(size=rows)
        if j >= 14:
            column *= np.where(rng.random(rows) < 0.2, 3, 1)
        sources[:, j] = (column - column.mean()) / column.std()
    left, right = ortho_group.rvs(20, size=2, random_state=rng)
    index = sources @ rng.normal(size=20)
    X = sources @ (left * np.logspace(0, -1.5, 20) @ right)
    return X, (index - np.median(index)) / index.std()


def skewed(link, seed, rows=20_000, test_rows=20_000):
    """The skewed benchmark: a step or sigmoid link, and noise that peaks at the boundary."""
    rng = np.random.default_rng(seed)
    X, z = skewed_features(rows + test_rows, rng)
    y = (rng.random(len(z)) < (z > 0 if link == "step" else expit(4 * z))).astype(int)
    noise = BCN(
        lambda index: index[:, 0],
        neg=lambda z: 0.25 + 0.2 * np.exp(-4 * abs(z)),
        pos=lambda z: 0.05 + 0.4 * np.exp(-2 * abs(z)),
    )
    return Problem(X[:rows], noise.corrupt(z[:rows, None], y[:rows], rng), X[rows:], y[rows:])


def synthetic(name, rng, positive_share=0.5):
    """Return features and clean labels that are nearly pure at both ends of a linear index."""
    if name == "gaussians":  # 3,000 rows, 10 features, class means 4 apart
        y = rng.random(3000) < positive_share
        return rng.normal(size=(3000, 10)) + 4 / np.sqrt(10) * y[:, None], y.astype(int)
    X, z = skewed_features(5000, rng)
    z = z - np.quantile(z, 1 - positive_share)
    eta = {"skewed step": z > 0, "skewed sigmoid": expit(4 * z)}[name]
    return X, (rng.random(len(z)) < eta).astype(int)


@cache
def _load(data, name):
    with np.load(data / f"{name}.npz") as arrays:
        return arrays["X"], arrays["y"]


def _split(X, y, seed):
    return train_test_split(X, y.astype(int), test_size=0.2, stratify=y, random_state=seed)


def digits(data, name, negative, positive, noise, seed):
    """Two digits under `noise`: a noise model, "printed" or "prose".

    The last two are readings of Section 7.2 of Menon, van Rooyen and Natarajan at alpha = 1/2.
    Its formula, alpha sigmoid(z^2), grows away from the least-squares boundary z = 0. Its prose
    describes noise that peaks there, alpha sigmoid(-z^2).
    """
    X, y = _load(data, name)
    chosen = (y == negative) | (y == positive)
    X, X_test, y, y_test = _split(X[chosen] / 255, y[chosen] == positive, seed)
    if isinstance(noise, str):
        centred, signs = X - X.mean(axis=0), 2.0 * y - 1
        w = np.linalg.lstsq(centred.T @ centred, centred.T @ signs)[0]
        z = centred @ w + signs.mean()
        rho = 0.5 * expit({"printed": 1, "prose": -1}[noise] * z**2)
        noise = PIN(lambda _: np.minimum(rho, 0.5 - 1e-12))
    return Problem(X, noise.corrupt(X, y, seed), X_test, y_test)


def tabular(data, name, noise, seed):
    """One of Raetsch's problems, standardised, with `noise` added unless it is None."""
    X, y = _load(data, f"raetsch_{name}")
    X, X_test, y, y_test = _split(X.astype(float), y, seed)
    scaler = StandardScaler().fit(X)
    noisy = y if noise is None else noise.corrupt(X, y, seed)
    return Problem(scaler.transform(X), noisy, scaler.transform(X_test), y_test)
