"""The learners that the noise-matrix benchmarks compare, and the command line that they share."""

import argparse
import time
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
from cleanlab.classification import CleanLearning
from noise_matrix_settings import make_task
from other_checkout import learners_in
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV
from threadpoolctl import threadpool_limits

from learners import RobustLogisticRegression


def logistic(C=1):
    return LogisticRegression(C=C, max_iter=2000)


def tuned_logistic(X, y):
    grid = {"C": np.logspace(-3, 2, 11)}
    return GridSearchCV(logistic(), grid, scoring="neg_log_loss").fit(X, y).best_estimator_


def cleanlab(estimator, seed):
    return CleanLearning(clone(estimator), seed=seed, find_label_issues_kwargs={"n_jobs": 1})


def timed(fit, *arguments):
    start = time.process_time()
    return fit(*arguments), time.process_time() - start


class Fit(NamedTuple):
    """What one fit gave, or what several did, as arrays."""

    error: float
    log_loss: float
    matrix_error: float
    noise: float
    seconds: float
    one_class: float
    warned: float
    C: float

    @classmethod
    def of_all(cls, fits):
        return cls(*np.moveaxis(np.array(fits, dtype=float), -1, 0))


def measure(fit, task):
    """Call ``fit(X, y)`` on the task's noisy labels, and test the model that it returns."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model, seconds = timed(fit, task.X, task.given)
    # cleanlab's matrix has the true class in its columns.
    theirs = model.noise_matrix.T if isinstance(model, CleanLearning) else np.nan * task.omega
    matrix = getattr(model, "noise_matrix_", theirs)
    return Fit(
        error=100 * task.error(model),
        log_loss=log_loss(task.y_test, model.predict_proba(task.X_test)),
        matrix_error=task.matrix_error(matrix),
        noise=100 * (1 - matrix.diagonal().mean()),
        seconds=seconds,
        one_class=len(set(model.predict(task.X_test))) == 1,
        warned=bool(caught),
        C=getattr(model, "C", None) if isinstance(model, LogisticRegression) else np.nan,
    )


def our_fits(task, options):
    """The defaults, and those of the other checkout if there is one."""
    fits = {"ours": measure(RobustLogisticRegression().fit, task)}
    if options.before:
        fits["before"] = measure(options.before.RobustLogisticRegression().fit, task)
    return fits


def by_method(runs):
    """Turn a dict of fits for each seed into a fit of arrays for each method."""
    return {method: Fit.of_all([run[method] for run in runs]) for method in runs[0]}


def run_tables(description, tables, needing_data):
    tables = {table.__name__: table for table in tables}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("table", nargs="+", choices=tables)
    parser.add_argument("--seeds", type=int, help="how many; each table has its own default")
    parser.add_argument("--rate", type=float, default=0.3, help="of the simulated noise")
    parser.add_argument("--data", type=Path, help="the folder with the data sets")
    parser.add_argument("--before", type=learners_in, help="another checkout to compare with")
    options = parser.parse_args()
    for table in needing_data:
        if table.__name__ in options.table and options.data is None:
            parser.error(f"the {table.__name__} table needs --data DIR")
    with threadpool_limits(1):
        # Keeps first-call imports out of the times.
        task = make_task("G2_300", "sym", 0)
        our_fits(task, options)
        measure(cleanlab(logistic(), 0).fit, task)
        for name in options.table:
            tables[name](options)
