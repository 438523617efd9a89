"""Measure the noise-matrix learners beside plain logistic regression and cleanlab.

Errors are on clean test labels. Times are single-thread CPU seconds. The defaults were chosen on
seeds from 1000 up, and these tables use seeds from 0 up.
"""

import numpy as np
from cleanlab.count import estimate_cv_predicted_probabilities
from cleanlab.rank import get_label_quality_scores
from noise_matrix_methods import (
    Fit,
    by_method,
    cleanlab,
    logistic,
    measure,
    our_fits,
    run_tables,
    timed,
    tuned_logistic,
)
from noise_matrix_settings import make_task, mean_and_error, print_header, print_row
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from learners import NoisyLabelClassifier, RobustLogisticRegression

SETTINGS = [
    *("G2_50", "G2_300", "G2_3000", "G5_100", "G5_500", "G5_3000", "G10_200", "G10_1000"),
    *("iris_75", "wine_89", "cancer_284", "digits_898"),
]
# The defaults were never tried on these while they were being chosen.
UNSEEN = ["usps_400", "waveform_300", "splice_500", "twonorm_150", "ringnorm_500", "U3_200"]
FIXED_C = (0.01, 0.1, 1, 10)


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


def against_peers(task, seed, options, fixed_C):
    fits = our_fits(task, options)
    fits["logistic"] = measure(logistic().fit, task)
    fits["tuned logistic"] = tuned = measure(tuned_logistic, task)
    for C in fixed_C:
        fits[f"cleanlab, C = {C}"] = measure(cleanlab(logistic(C), seed).fit, task)
    peer = measure(cleanlab(logistic(tuned.C), seed).fit, task)
    fits["cleanlab, tuned C"] = peer._replace(seconds=peer.seconds + tuned.seconds)
    return fits


def compare(names, seeds, options, fixed_C):
    """Print each setting under both noises, and then the means."""
    shown = [
        "ours",
        *(["before"] if options.before else []),
        "cleanlab, C = 1",
        "cleanlab, tuned C",
    ]
    print_header("error %, log-loss, matrix error", *shown, "we warned")
    table = {}
    for name in names:
        for noise in ("sym", "pair"):
            tasks = {s: make_task(name, noise, s, options.rate, options.data) for s in seeds}
            runs = [against_peers(task, seed, options, fixed_C) for seed, task in tasks.items()]
            for method in runs[0]:
                table.setdefault(method, []).append([run[method] for run in runs])
            fits = by_method(runs)
            means = [np.mean(fits[method][:3], axis=1) for method in shown]
            cells = ["{:.1f}, {:.2f}, {:.2f}".format(*mean) for mean in means]
            print_row(f"{name} {noise}", *cells, f"{fits['ours'].warned.mean():.0%}")

    if len(fixed_C) > 1:
        fixed = np.array([table[f"cleanlab, C = {C}"] for C in fixed_C], dtype=float)
        best = Fit.of_all(fixed).error.mean(axis=2).argmin(axis=0)
        table["cleanlab, each setting's best C on the test labels"] = fixed[best, range(len(best))]
    print_header(
        *("method", "error %", "ours ÷ this", "sym", "ours ÷ this", "pair", "ours ÷ this"),
        *("log-loss", "matrix error", "seconds"),
    )
    ours = Fit.of_all(table["ours"])
    for method, results in table.items():
        fit, cells = Fit.of_all(results), []
        for settings in (slice(None), slice(0, None, 2), slice(1, None, 2)):
            errors = fit.error[settings].mean(axis=0)
            ratio = ours.error[settings].mean() / errors.mean()
            cells += [mean_and_error(errors, 1), f"{ratio:.2f}"]
        means = (fit.log_loss.mean(), fit.matrix_error.mean(), fit.seconds.mean())
        print_row(method, *cells, *("" if np.isnan(mean) else f"{mean:.2f}" for mean in means))


def peers(options):
    """The defaults against cleanlab over 24 noisy settings."""
    compare(SETTINGS, range(options.seeds or 8), options, FIXED_C)


def unseen(options):
    """The same over 12 settings on which nothing was tuned."""
    compare(UNSEEN, range(options.seeds or 8), options, [1])


def clean(options):
    """The defaults against plain logistic regression when no label is wrong."""
    print_header(
        *("setting", "logistic, error %", "ours", "difference"),
        *("logistic, log-loss", "ours", "noise reported, %", "we warned"),
    )
    for name in ["G10_50", "iris_30", "digits_50", *SETTINGS]:
        tasks = [make_task(name, "clean", seed) for seed in range(options.seeds or 30)]
        plain, ours = (
            Fit.of_all([measure(model.fit, task) for task in tasks])
            for model in (logistic(), RobustLogisticRegression())
        )
        print_row(
            *(name, f"{plain.error.mean():.1f}", f"{ours.error.mean():.1f}"),
            mean_and_error(ours.error - plain.error, 1),
            *(f"{plain.log_loss.mean():.2f}", f"{ours.log_loss.mean():.2f}"),
            *(f"{ours.noise.mean():.1f}", f"{ours.warned.mean():.0%}"),
        )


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


if __name__ == "__main__":
    run_tables(__doc__, [prior, peers, unseen, clean, wrapper, crowd], needing_data=[unseen, crowd])
