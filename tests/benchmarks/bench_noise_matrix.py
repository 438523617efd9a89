"""Measure the noise-matrix learners beside plain logistic regression and cleanlab.

Errors are on clean test labels. Times are single-thread CPU seconds. The defaults were chosen on
seeds from 1000 up, and these tables use seeds from 0 up.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from cleanlab.classification import CleanLearning
from cleanlab.count import estimate_cv_predicted_probabilities
from cleanlab.rank import get_label_quality_scores
from noise_matrix_settings import make_task, mean_and_error, print_header, print_row
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from learners import NoisyLabelClassifier, RobustLogisticRegression

SETTINGS = [
    *("G2_50", "G2_300", "G2_3000", "G5_100", "G5_500", "G5_3000", "G10_200", "G10_1000"),
    *("iris_75", "wine_89", "cancer_284", "digits_898"),
]
FIXED_C = (0.01, 0.1, 1, 10)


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


def prior(options):
    """The inferred prior against none, at one C, on the same samples."""
    print_header(
        *("setting", "C", "error, no prior", "error, prior", "gain"),
        *("matrix error, no prior", "matrix error, prior", "gain"),
    )
    for name, noise, C in [("G5_100", "pair", 0.1), ("G5_100", "sym", 0.1), ("G2_3000", "pair", 1)]:
        results = []
        for seed in range(options.seeds or 30):
            task = make_task(name, noise, seed, options.rate)
            for choice in ("none", "inferred"):
                model = RobustLogisticRegression(C, prior=choice).fit(task.X, task.given)
                results.append([task.error(model), task.matrix_error(model.noise_matrix_)])
        without, with_prior = np.transpose(results[::2]), np.transpose(results[1::2])
        cells = [
            mean_and_error(values, 4)
            for before, after in zip(without, with_prior, strict=True)
            for values in (before, after, before - after)
        ]
        print_row(f"{name} {noise}", C, *cells)


def against_peers(task, seed):
    """Return each method's error, matrix error and time."""
    ours, seconds = timed(RobustLogisticRegression().fit, task.X, task.given)
    results = {"ours": (task.error(ours), task.matrix_error(ours.noise_matrix_), seconds)}
    plain, seconds = timed(logistic().fit, task.X, task.given)
    results["logistic"] = (task.error(plain), np.nan, seconds)
    tuned, tuning = timed(tuned_logistic, task.X, task.given)
    results["tuned logistic"] = (task.error(tuned), np.nan, tuning)
    peers = [(f"cleanlab, C = {C}", logistic(C), 0) for C in FIXED_C]
    for name, estimator, spent in [*peers, ("cleanlab, tuned C", tuned, tuning)]:
        peer, seconds = timed(cleanlab(estimator, seed).fit, task.X, task.given)
        # cleanlab's matrix has the true class in its columns.
        results[name] = (task.error(peer), task.matrix_error(peer.noise_matrix.T), spent + seconds)
    return results


def peers(options):
    """The defaults against cleanlab over 24 noisy settings."""
    shown = ["ours", "cleanlab, C = 1", "cleanlab, tuned C"]
    print_header("error %, matrix error", *shown)
    table = {}
    for name in SETTINGS:
        for noise in ("sym", "pair"):
            seeds = range(options.seeds or 5)
            runs = [against_peers(make_task(name, noise, s, options.rate), s) for s in seeds]
            for method in runs[0]:
                table.setdefault(method, []).append([run[method] for run in runs])
            means = [np.mean(table[method][-1], axis=0) for method in shown]
            print_row(f"{name} {noise}", *(f"{100 * m[0]:.1f}, {m[1]:.2f}" for m in means))

    fixed = np.array([table[f"cleanlab, C = {C}"] for C in FIXED_C])
    best = fixed[..., 0].mean(axis=2).argmin(axis=0)
    table["cleanlab, each setting's best C on the test labels"] = fixed[best, np.arange(len(best))]
    ours = np.mean(table["ours"], axis=(0, 1))
    print_header("method", "error %", "ours ÷ this", "matrix error", "seconds", "ours ÷ this")
    for method, results in table.items():
        errors, matrix_errors, seconds = np.mean(results, axis=0).T
        print_row(
            *(method, mean_and_error(100 * errors, 1), f"{ours[0] / errors.mean():.2f}"),
            "" if np.isnan(matrix_errors).all() else mean_and_error(matrix_errors),
            *(f"{seconds.mean():.3f}", f"{ours[2] / seconds.mean():.2f}"),
        )


def clean(options):
    """The defaults against plain logistic regression when no label is wrong."""
    print_header("setting", "logistic, error %", "ours", "difference", "our matrix error")
    for name in ["G10_50", "iris_30", "digits_50", *SETTINGS]:
        results = []
        for seed in range(options.seeds or 30):
            task = make_task(name, "clean", seed)
            model = RobustLogisticRegression().fit(task.X, task.given)
            plain = 100 * task.error(logistic().fit(task.X, task.given))
            results.append([plain, 100 * task.error(model), task.matrix_error(model.noise_matrix_)])
        plain, ours, matrix = np.transpose(results)
        cells = (f"{plain.mean():.1f}", f"{ours.mean():.1f}", mean_and_error(ours - plain, 1))
        print_row(name, *cells, f"{matrix.mean():.2f}")


def wrapper(options):
    """Two classifiers on digits: alone, under cleanlab, and wrapped."""
    print_header(
        *("classifier", "noise", "alone, error %", "cleanlab", "wrapped"),
        *("wrapped ÷ alone", "time ÷ alone", "time ÷ cleanlab"),
    )
    boosting = HistGradientBoostingClassifier(max_iter=50, random_state=0)
    neighbours = KNeighborsClassifier()
    cases = [(neighbours, "clean"), (neighbours, "sym"), (neighbours, "pair"), (boosting, "pair")]
    for estimator, noise in cases:
        results = []
        for seed in range(options.seeds or 3):
            task = make_task("digits_898", noise, seed, options.rate)
            wrapped = NoisyLabelClassifier(estimator, random_state=seed)
            models = (clone(estimator), cleanlab(estimator, seed), wrapped)
            fits = [timed(model.fit, task.X, task.given) for model in models]
            results.append([(100 * task.error(model), seconds) for model, seconds in fits])
        errors, seconds = np.transpose(results)
        ratios = [errors[2].sum() / errors[0].sum(), *(seconds[2].sum() / seconds[:2].sum(axis=1))]
        cells = [mean_and_error(row, 1) for row in errors] + [f"{ratio:.2f}" for ratio in ratios]
        print_row(type(estimator).__name__, noise, *cells)


def crowd_methods(X, given):
    """Yield each method's name, fitted model, and suspicion of every training label."""
    for name, estimator in [("C = 1", logistic()), ("tuned C", tuned_logistic(X, given))]:
        proba = estimate_cv_predicted_probabilities(X, given, estimator, seed=0)
        yield f"logistic, {name}", estimator.fit(X, given), 1 - proba[np.arange(len(X)), given]
        quality = get_label_quality_scores(given, proba, method="normalized_margin")
        yield f"cleanlab, {name}", cleanlab(estimator, 0).fit(X, given), -quality
    ours = RobustLogisticRegression().fit(X, given)
    yield "ours", ours, ours.wrong_label_proba_


def crowd(options):
    """Music genres labelled on Mechanical Turk (Rodrigues, Pereira and Ribeiro, 2013)."""
    data = np.load(options.data / "music_genre_mturk.npz")
    scaler = StandardScaler().fit(data["X"])
    X, X_test = (scaler.transform(data[key].astype(float)) for key in ("X", "X_test"))
    answers = [row[row != 255].astype(int) for row in data["answers"]]
    draws = map(np.random.default_rng, range(options.seeds or 10))
    samples = {
        "one answer": [np.array([rng.choice(row) for row in answers]) for rng in draws],
        "majority": [data["y_majority"].astype(int)],
    }
    print_header("labels", "method", "test accuracy", "wrong labels: AUC", "average precision")
    for kind, labellings in samples.items():
        table = {}
        for given in labellings:
            wrong = given != data["y"]
            for name, model, suspicion in crowd_methods(X, given):
                accuracy = np.mean(model.predict(X_test) == data["y_test"])
                ranking = roc_auc_score(wrong, suspicion), average_precision_score(wrong, suspicion)
                table.setdefault(name, []).append([accuracy, *ranking])
        for name, results in table.items():
            columns = np.transpose(results)
            print_row(
                kind, name, *(mean_and_error(c) if len(c) > 1 else f"{c[0]:.3f}" for c in columns)
            )


def main():
    tables = {table.__name__: table for table in (prior, peers, clean, wrapper, crowd)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--seeds", type=int, help="how many; each table has its own default")
    parser.add_argument("--rate", type=float, default=0.3, help="of the simulated noise")
    parser.add_argument("--data", type=Path, help="the folder with music_genre_mturk.npz")
    options = parser.parse_args()
    if options.table == "crowd" and options.data is None:
        parser.error("the crowd table needs --data DIR")
    with threadpool_limits(1):
        # Keeps first-call imports out of the times.
        against_peers(make_task("G2_50", "sym", 0), 0)
        tables[options.table](options)


if __name__ == "__main__":
    main()
