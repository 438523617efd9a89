"""An assertion that a sampler's labels follow the probabilities it states."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binom

from samplers._inputs import (
    Floats,
    Seed,
    as_floats,
    generator,
    read_count,
    read_distributions,
    read_probabilities,
    read_probability,
)
from samplers._labels import factorize, read_labels, read_values

__all__ = ["assert_flips_as_stated"]

Indices = NDArray[np.intp]

# With this many flips, a rate that is a tenth too low is over 20 standard deviations out.
_FLIPS_WANTED = 50_000
_FEWEST_REPEATS, _MOST_REPEATS = 10, 2_000


def assert_flips_as_stated(
    corrupt: Callable[[Any, Any, int], Any],
    X: Any,
    y: Any,
    stated: ArrayLike,
    *,
    false_alarm_rate: float = 1e-6,
    repeats: int | None = None,
    classes: ArrayLike | None = None,
    random_state: Seed = 0,
) -> None:
    """Assert that ``corrupt`` changes the labels ``y`` with the ``stated`` probabilities.

    The sampler is run with ``repeats`` different seeds. Its flips are counted over all rows, over
    each true class, and over each class's halves, quarters and so on down to single rows, in order
    of stated probability. Each count is held against the binomial distribution of the same mean,
    whose tails are the heavier (Hoeffding, "On the distribution of the number of successes in
    independent trials"), and the union bound shares ``false_alarm_rate`` among the counts.

    Parameters
    ----------
    corrupt : callable
        Called as ``corrupt(X, y, seed)`` with a copy of ``y`` and an integer below 2**32. Returns
        the noisy labels.
    X
        Passed on untouched.
    y : array-like of shape (n,)
        The clean labels, of any type and any number of classes.
    stated : float, or array-like of shape (n,) or (n, K)
        The chance that each label is changed; or, to check where flips go as well, the chance
        that each row is given each class.
    false_alarm_rate : float
        A sampler that draws rows independently, as stated, fails with at most this chance. That
        holds at any sample size.
    repeats : int, optional
        By default enough for 50,000 expected flips, but from 10 to 2,000.
    classes : array-like of shape (K,), optional
        The label of each column of ``stated``. By default the sorted labels.
    random_state : int, Generator, RandomState or None
        Chooses the seeds.

    Raises
    ------
    AssertionError
        Naming the rows whose count is least likely, with the stated and the seen rate.
    """
    __tracebackhide__ = True
    if not 0 < read_probability(false_alarm_rate, "false_alarm_rate") < 1:
        raise ValueError(f"false_alarm_rate must lie strictly in (0, 1), got {false_alarm_rate}")
    clean = read_values(y, "y")
    present, codes = factorize(clean, "y")
    chances, flip, targets = _read_stated(stated, y, len(clean), classes)
    if repeats is None:
        repeats = int(np.clip(_FLIPS_WANTED / max(flip.sum(), 1), _FEWEST_REPEATS, _MOST_REPEATS))
    seeds = generator(random_state, "seeds").choice(2**32, read_count(repeats, "repeats"), False)

    counts = np.zeros(chances.shape, dtype=np.int64)
    for seed in seeds.tolist():
        noisy = np.asarray(corrupt(X, copy.deepcopy(y), seed))
        if noisy.shape not in [clean.shape, (*clean.shape, 1)]:
            raise AssertionError(f"corrupt gave labels of shape {noisy.shape}, not {clean.shape}")
        column = noisy.reshape(-1, 1)
        counts += column != clean[:, None] if targets is None else column == targets

    findings = [
        _least_likely(counts[:, k], chances[:, k], codes, repeats) for k in range(chances.shape[1])
    ]
    k = min(range(len(findings)), key=lambda k: findings[k].p_value)
    worst = findings[k]
    if worst.p_value * len(findings) <= false_alarm_rate:
        event = "flipped" if targets is None else f"were given {targets.tolist()[k]!r}"
        raise AssertionError(
            f"{_describe(worst.rows, present, codes)} {event} at a rate of "
            f"{counts[worst.rows, k].mean() / repeats:.4g} over {repeats} runs, but "
            f"{chances[worst.rows, k].mean():.4g} was stated (a correct sampler fails this check "
            f"with chance at most {false_alarm_rate:g})"
        )


def _read_stated(
    stated: Any, y: Any, n_rows: int, classes: Any
) -> tuple[Floats, Floats, NDArray[Any] | None]:
    """The chance of each event to count, the chance of a flip, and each event's label, if any."""
    table = as_floats(stated, "stated")
    if table.ndim < 2:
        flip = read_probabilities(table if table.ndim else float(table), "stated", n_rows)
        return flip[:, None], flip, None
    table = read_distributions(table, "stated")
    if len(table) != n_rows:
        raise ValueError(f"unequal lengths: stated has {len(table)} rows and y has {n_rows}")
    labels = read_labels(y, table.shape[1], classes)
    return table, 1 - table[np.arange(n_rows), labels.codes], labels.classes


@dataclass(frozen=True)
class _Finding:
    rows: Indices
    #: Already multiplied by the count's share of the union bound.
    p_value: float


def _least_likely(counts: Indices, chances: Floats, codes: Indices, repeats: int) -> _Finding:
    order = np.lexsort((chances, codes))
    counts, chances = counts[order], chances[order]
    partitions = list(_partitions(np.bincount(codes)))
    findings = []
    for starts in partitions:
        sizes = np.diff(starts, append=len(order))
        seen, trials = np.add.reduceat(counts, starts), sizes * repeats
        mean = np.minimum(np.add.reduceat(chances, starts) / sizes, 1)
        expected = trials * mean
        # Hoeffding's comparison holds from one away from the mean.
        tail = np.ones(len(starts))
        low, high = seen <= expected - 1, seen >= expected + 1
        tail[low] = binom.cdf(seen[low], trials[low], mean[low])
        tail[high] = binom.sf(seen[high] - 1, trials[high], mean[high])
        block = tail.argmin()
        rows = order[starts[block] : starts[block] + sizes[block]]
        findings.append(_Finding(rows, tail[block] * 2 * len(starts) * len(partitions)))
    return min(findings, key=lambda finding: finding.p_value)


def _partitions(class_sizes: Indices) -> Iterator[Indices]:
    """Where the blocks start: one block, then one a class, then each halved until all are rows."""
    yield np.array([0])
    edges = np.concatenate([[0], np.cumsum(class_sizes)])
    yield edges[:-1]
    while len(edges) <= edges[-1]:
        edges = np.union1d(edges, (edges[:-1] + edges[1:]) // 2)
        yield edges[:-1]


def _describe(rows: Indices, present: NDArray[Any], codes: Indices) -> str:
    if len(rows) == len(codes):
        return f"the {len(rows)} rows"
    label = present.tolist()[codes[rows[0]]]
    first = ", ".join(map(str, np.sort(rows)[:5])) + ", ..." * (len(rows) > 5)
    return f"the rows [{first}] ({len(rows)} of class {label!r})"
