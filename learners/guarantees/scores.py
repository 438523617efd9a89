"""A model's score on true labels, and its lead over another, from noisy test labels."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from learners.guarantees.labels import as_column, number_classes
from learners.guarantees.matrix import KnownMatrix
from learners.guarantees.rates import LimitedRate
from learners.guarantees.result import Guarantee, guarantee
from learners.guarantees.rows import METRICS, Rows
from learners.guarantees.trusted import TrustedRows, check_trusted
from learners.validation import Floats, check_numbers, check_vector


def clean_score(
    y_noisy: ArrayLike,
    predicted: ArrayLike,
    *,
    metric: str = "accuracy",
    confidence: float = 0.95,
    noise_matrix: ArrayLike | None = None,
    max_rate: float | None = None,
    mean_rate: float | None = None,
    trusted: tuple[ArrayLike, ArrayLike] | None = None,
    labels: ArrayLike | None = None,
) -> Guarantee:
    """Return an interval for a model's score on true labels, from noisy ones.

    Pass exactly one of ``noise_matrix``, ``max_rate``, ``mean_rate`` and ``trusted``. The interval
    joins the worst case that it allows with sampling error. The rows must be independent draws that
    played no part in making the model.

    Parameters
    ----------
    y_noisy : array-like of shape (n,)
        The given labels: strings, whole numbers or bools.
    predicted : array-like of shape (n,)
        The predicted classes. For ``"roc_auc"``, scores that are high for the last class.
    metric : {"accuracy", "balanced_accuracy", "roc_auc"}
        The AUC needs two classes. So does balanced accuracy under ``max_rate`` and ``mean_rate``.
    confidence : float
        At least 0.5, and below 1.
    noise_matrix : array-like of shape (K, K)
        ``[j, k]`` is the chance that true class j is labelled k, in every row. It counts as exact.
    max_rate : float
        No row's label is wrong with a higher chance, whatever its features and its true class.
    mean_rate : float
        The labels' source gets at most this share wrong. They may be the worst rows.
    trusted : (rows, labels)
        The positions, or a mask, of rows that were picked at random, and their true labels.
    labels : array-like of shape (K,), optional
        The classes, in the order of ``noise_matrix``. By default, all that occur, sorted.

    Returns
    -------
    Guarantee
        It has ``low``, ``high``, ``estimate``, and ``statement``, which names the entry of the
        catalogue behind it. It prints as a sentence that says what was assumed.

    Raises
    ------
    ValueError
        Among others, if no theorem joins the metric and the assumption, if the matrix cannot be
        inverted, or if the data contradict the assumption.
    """
    stated = _the_assumption(
        noise_matrix=noise_matrix, max_rate=max_rate, mean_rate=mean_rate, trusted=trusted
    )
    return _guarantee(y_noisy, {"predicted": predicted}, metric, confidence, labels, *stated)


def clean_difference(
    y_noisy: ArrayLike,
    predicted: ArrayLike,
    other: ArrayLike,
    *,
    metric: str = "accuracy",
    confidence: float = 0.95,
    noise_matrix: ArrayLike | None = None,
    max_rate: float | None = None,
    mean_rate: float | None = None,
    trusted: tuple[ArrayLike, ArrayLike] | None = None,
    labels: ArrayLike | None = None,
) -> Guarantee:
    """Return an interval for the true score of ``predicted`` less that of ``other``.

    Both predict the same rows, and the first is the better if ``low > 0``. All else is as in
    :func:`clean_score`, except that ``max_rate`` and ``mean_rate`` serve only accuracy.
    """
    stated = _the_assumption(
        noise_matrix=noise_matrix, max_rate=max_rate, mean_rate=mean_rate, trusted=trusted
    )
    models = {"predicted": predicted, "other": other}
    return _guarantee(y_noisy, models, metric, confidence, labels, *stated)


def _the_assumption(**options: Any) -> tuple[str, Any]:
    stated = [name for name, value in options.items() if value is not None]
    if len(stated) != 1:
        raise ValueError(
            f"pass exactly one assumption on the noise, of {', '.join(options)}; "
            f"got {' and '.join(stated) or 'none'}"
        )
    return stated[0], options[stated[0]]


def _guarantee(
    y_noisy: Any,
    models: Mapping[str, Any],
    metric: str,
    confidence: float,
    labels: Any,
    name: str,
    stated: Any,
) -> Guarantee:
    _check_settings(metric, confidence)
    columns = {"y_noisy": as_column("y_noisy", y_noisy)}
    n_rows = len(columns["y_noisy"])
    if metric != "roc_auc":
        columns |= {model: as_column(model, each, n_rows) for model, each in models.items()}
    if name == "trusted":
        positions, columns["trusted[1]"] = check_trusted(stated, n_rows)
    classes, numbers = number_classes(columns, labels)
    if metric == "roc_auc":
        predictions = tuple(_scores(model, each, n_rows) for model, each in models.items())
        rows = Rows(metric, classes, numbers["y_noisy"], predictions)
    else:
        rows = Rows(metric, classes, numbers["y_noisy"], tuple(numbers[model] for model in models))
    _check_classes(rows)

    assumption: KnownMatrix | TrustedRows | LimitedRate
    if name == "noise_matrix":
        assumption = KnownMatrix(stated, classes)
    elif name == "trusted":
        assumption = TrustedRows(positions, numbers["trusted[1]"])
    else:
        assumption = LimitedRate(name, stated)
    statement = assumption.statement(rows)
    interval = assumption.interval(rows, z=-ndtri((1 - float(confidence)) / 2))
    return guarantee(interval, rows, float(confidence), assumption.assumed, statement)


def _check_settings(metric: Any, confidence: Any) -> None:
    if not isinstance(metric, str) or metric not in METRICS:
        raise ValueError(f"metric must be one of {list(METRICS)}, got {metric!r}")
    if not isinstance(confidence, Real):
        raise TypeError(f"confidence must be a number, got {confidence!r}; write 95% as 0.95")
    if not 0.5 <= float(confidence) < 1:
        raise ValueError(
            f"confidence must be at least 0.5 and below 1, got {confidence}; write 95% as 0.95"
        )


def _scores(name: str, values: Any, n_rows: int) -> Floats:
    scores = check_numbers(name, values)
    if scores.shape == (n_rows, 2):
        raise ValueError(
            f"{name} has two columns; pass the last class's scores, as predict_proba(X)[:, 1]"
        )
    return check_vector(name, scores[:, 0] if scores.shape == (n_rows, 1) else scores, n_rows)


def _check_classes(rows: Rows) -> None:
    if rows.metric != "accuracy" and np.ptp(rows.given) == 0:
        raise ValueError(
            f"y_noisy has only the class {rows.classes[rows.given[0]]!r}, and "
            f"metric={rows.metric!r} needs two; add rows, or use metric='accuracy'"
        )
    if rows.metric == "roc_auc" and len(rows.classes) > 2:
        raise ValueError(
            f"metric='roc_auc' needs two classes, got {len(rows.classes)}; score one class against "
            "the rest, or use metric='balanced_accuracy'"
        )
