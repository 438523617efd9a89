"""What a row's nearest neighbours say about its label."""

from typing import Any

import numpy as np
from sklearn.neighbors import NearestNeighbors

from learners.noise_matrix import core
from learners.noise_matrix.checks import Indices
from learners.noise_matrix.folds import Folds
from learners.validation import Floats

_PROBES = 200
_NEIGHBOURS = 40
_WITNESSES = 3
# Copies are this many times nearer to each other than to any other row.
_GAP = 3.0


def shared_mistakes(X: Any, y: Indices, folds: Folds, held_out: Floats, omega: Floats) -> float:
    """Return a cautious estimate of the share of the apparent flips that neighbours repeat.

    A noise matrix flips each label alone. Where neighbours have the same unexpected label, either
    the true boundary is not linear, or the noise depends on the row.
    """
    suspicion = folds.held_out.sum(axis=0) * core.wrong_label_probability(held_out, y, omega)
    probes, counts = _probes(suspicion)
    _, nearest = _nearest(X, probes)
    groups = np.arange(len(y)) if folds.groups is None else folds.groups
    is_witness = groups[nearest] != groups[probes, None]
    is_witness &= is_witness.cumsum(axis=1) <= _WITNESSES
    expected, label = held_out @ omega, y[probes, None]
    surprises = ((y[nearest] == label) - expected[nearest, label]) * is_witness
    surprise = surprises.sum(axis=1) / np.maximum(is_witness.sum(axis=1), 1)
    mean = np.average(surprise, weights=counts)
    error = np.linalg.norm(counts * (surprise - mean)) / counts.sum()
    own_surprise = np.average(1 - expected[probes, y[probes]], weights=counts)
    return float(np.clip((mean - 2 * error) / max(own_surprise, core.TINY), 0, 1))


def copied_share(X: Any, y: Indices, folds: Folds) -> float:
    """Return the share of rows with near-copies in other folds, or 0 if those do no harm.

    Equal rows with labels of their own, as in a table of categories, do none. So copies count
    only if they agree far more often than a row does with the nearest row beyond them.
    """
    weight = folds.held_out.sum(axis=0)
    probes, _ = _probes(weight)
    distances, nearest = _nearest(X, probes)
    # The floor keeps rounding from making a gap.
    distances = np.maximum(distances, 1e-5 * distances.max())
    is_gap = distances[:, 1:] > _GAP * distances[:, :-1]
    of_label = np.bincount(y, weight)
    among_copies, beyond_copies = [], []
    for probe, rows, gaps in zip(probes, nearest, is_gap, strict=True):
        end = np.flatnonzero(gaps)[-1] + 1 if gaps.any() else 1
        copies = rows[:end]
        total, agreeing = weight[copies].sum(), weight[copies] @ (y[copies] == y[probe])
        is_parted = folds.held_out[:, copies].any(axis=1).sum() > 1
        # A tight class is no set of copies.
        if is_parted and 2 * agreeing < of_label[y[probe]]:
            among_copies.append((total - agreeing) / (total - weight[copies].min() / 2))
            beyond_copies.append(y[rows[end]] != y[probe])
    disagreements = sum(beyond_copies)
    if disagreements < max(5, 0.1 * len(probes)) or sum(among_copies) > disagreements / 4:
        return 0.0
    return len(among_copies) / len(probes)


def _probes(weight: Floats) -> tuple[Indices, Indices]:
    """Return rows at even steps of the running weight, and how often each was hit."""
    running = np.cumsum(weight)
    # An irrational offset keeps rounding from deciding between two rows.
    places = (np.arange(_PROBES) + 1 / np.pi) / _PROBES * running[-1]
    return np.unique(np.searchsorted(running, places), return_counts=True)


def _nearest(X: Any, probes: Indices) -> tuple[Floats, Indices]:
    search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS, X.shape[0]), algorithm="brute")
    return search.fit(X).kneighbors(X[probes])
