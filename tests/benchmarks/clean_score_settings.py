"""Populations with true and noisy labels and two models, whose true scores are known exactly."""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.stats import norm
from sklearn.metrics import accuracy_score, balanced_accuracy_score, roc_auc_score

from learners import clean_difference, clean_score

METRICS = {
    "accuracy": accuracy_score,
    "balanced_accuracy": balanced_accuracy_score,
    "roc_auc": roc_auc_score,
}
MAX_RATE, MEAN_RATE, TRUSTED_SHARE = 0.2, 0.1, 0.3


class Population(NamedTuple):
    """One entry for each kind of row. A score above 0 predicts class 1."""

    weight: np.ndarray
    true: np.ndarray
    given: np.ndarray
    classes: np.ndarray  # A column for each model.
    scores: np.ndarray

    @property
    def n_classes(self):
        return self.true.max() + 1

    def predictions(self, metric):
        return self.scores if metric == "roc_auc" else self.classes

    def take(self, kinds):
        return Population(*(column[kinds] for column in self))

    def draw(self, n_rows, rng):
        return self.take(rng.choice(len(self.weight), n_rows, p=self.weight))

    def relabelled(self, chances):
        """``chances[i, k]`` is the chance that a row of kind i is given the label k."""
        kinds, given = np.nonzero(chances)
        return self.take(kinds)._replace(
            weight=self.weight[kinds] * chances[kinds, given], given=given
        )

    def flipped(self, chance, to):
        eye = np.eye(self.n_classes)
        return self.relabelled(eye[self.true] + chance[:, None] * (eye[to] - eye[self.true]))


def two_classes(base_rate, distance, blind=0.0):
    """Gaussian scores. The first model is sure and wrong on a share ``blind``."""
    grid = product((0, 1), (1, -1), *(norm.ppf((np.arange(n) + 0.5) / n) for n in (400, 5)))
    true, sight, error, other_error = np.array(list(grid)).T
    weight = np.where(true, base_rate, 1 - base_rate) * np.where(sight > 0, 1 - blind, blind)
    first = error + (true - 0.5) * np.where(sight > 0, distance, -20)
    scores = np.column_stack([first, error + (true - 0.5) * distance + 0.7 * other_error])
    true = true.astype(int)
    everyone = Population(weight / weight.sum(), true, true, (scores > 0).astype(int), scores)
    return everyone.take(weight > 0)


def many_classes(shares, accuracy):
    """The second model copies the first, but guesses on one row in five."""
    n = len(shares)
    true, first, second = np.array(list(product(range(n), repeat=3))).T
    weight = np.array(shares)[true] * np.where(first == true, accuracy, (1 - accuracy) / (n - 1))
    weight *= 0.8 * (second == first) + 0.2 / n
    classes = np.column_stack([first, second])
    return Population(weight / weight.sum(), true, true, classes, classes - 0.5)


MODELS = {
    "2 classes": two_classes(0.5, 2),
    "15% positives": two_classes(0.15, 2),
    "nearly perfect": two_classes(0.4, 5),
    "sure and wrong on 10%": two_classes(0.4, 3, blind=0.1),
    "4 classes": many_classes([0.4, 0.3, 0.2, 0.1], 0.8),
    "10 classes": many_classes([0.1] * 10, 0.7),
}


def adversary(clean, metric, is_difference, flatter):
    """Return the label that moves the score most for each kind of row, and by how much."""
    sign = 1 if flatter else -1
    if metric == "roc_auc":
        order = np.argsort(clean.scores[:, 0])
        below = np.empty(len(order))
        below[order] = np.cumsum(clean.weight[order])
        gains = np.outer(below - 1 + clean.weight @ clean.true, [0, 1])
    else:
        eye = np.eye(clean.n_classes)
        gains = eye[clean.classes[:, 0]] - is_difference * eye[clean.classes[:, 1]]
    gains = sign * (gains - gains[np.arange(len(gains)), clean.true][:, None])
    return gains.argmax(axis=1), gains.max(axis=1)


def worst_within(name, clean, to, gain):
    """Flip every useful row at the largest rate, or the most useful ones up to the mean rate."""
    if name == "max_rate":
        return clean.flipped(MAX_RATE * (gain > 0), to)
    order = np.argsort(-gain, kind="stable")
    spent = np.empty(len(order))
    spent[order] = np.cumsum(clean.weight[order]) - clean.weight[order]
    return clean.flipped(np.clip((MEAN_RATE - spent) / clean.weight, 0, 1) * (gain > 0), to)


def matrices(n):
    pair = np.eye(n) + 0.3 * (np.roll(np.eye(n), 1, axis=1) - np.eye(n))
    if n == 2:
        pair[0] = [0.95, 0.05]
    return {"symmetric": np.where(np.eye(n), 0.8, 0.2 / (n - 1)), "pair": pair}


class Setting(NamedTuple):
    metric: str
    is_difference: bool
    assumption: str
    name: str
    population: Population
    stated: object

    def score(self, labels):
        """By scikit-learn, over the whole population."""
        first, second = (
            METRICS[self.metric](labels, each, sample_weight=self.population.weight)
            for each in self.population.predictions(self.metric).T
        )
        return first - self.is_difference * second

    def call(self, rows):
        """The function and its arguments. The first rows of a draw are a random subset."""
        stated = self.stated
        if self.assumption == "trusted":
            count = int(TRUSTED_SHARE * len(rows.true))
            stated = np.arange(count), rows.true[:count]
        models = np.ascontiguousarray(rows.predictions(self.metric).T[: 1 + self.is_difference])
        function = clean_difference if self.is_difference else clean_score
        options = {self.assumption: stated, "labels": range(self.population.n_classes)}
        return lambda: function(rows.given, *models, metric=self.metric, **options)


def settings(metric, is_difference, assumption):
    """Each model, under each noise that the assumption allows."""
    by_rate = assumption.endswith("_rate")
    for model, clean in MODELS.items():
        if metric != "accuracy" and by_rate and is_difference:
            continue
        if clean.n_classes > 2 and (metric == "roc_auc" or (metric != "accuracy" and by_rate)):
            continue
        noises = {}
        if assumption == "noise_matrix":
            for name, matrix in matrices(clean.n_classes).items():
                noises[name] = clean.relabelled(matrix[clean.true]), matrix
        else:
            limit = assumption if by_rate else "mean_rate"
            rate = MAX_RATE if limit == "max_rate" else MEAN_RATE
            for name, flatter in [("flattering", True), ("harming", False)]:
                moves = adversary(clean, metric, is_difference, flatter)
                noises[name] = worst_within(limit, clean, *moves), rate
        for noise, (noisy, stated) in noises.items():
            yield Setting(metric, is_difference, assumption, f"{model}, {noise}", noisy, stated)
