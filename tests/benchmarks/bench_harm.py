"""Measure RobustLogisticRegression's defaults where a model of the noise can do harm.

Errors are on clean test labels. Times are single-thread CPU seconds. The defaults were chosen on
seeds from 1000 up, and these tables use seeds from 0 up.
"""

from functools import partial

import numpy as np
from noise_matrix_methods import (
    Fit,
    by_method,
    cleanlab,
    logistic,
    measure,
    our_fits,
    run_tables,
    tuned_logistic,
)
from noise_matrix_settings import (
    TABLES,
    Task,
    embeddings,
    make_task,
    mean_and_error,
    noise_model,
    print_header,
    print_row,
    with_copies,
)

from learners import RobustLogisticRegression


def text(options):
    """News items as TF-IDF. The defaults were tuned on the first two sets, and not on the rest."""
    peers = {f"cleanlab, C = {C}": C for C in (0.05, 1, 3)}
    print_header(
        *("setting", "ours, error %", "logistic", *peers, "ours ÷ best cleanlab"),
        *("our log-loss", "cleanlab's, C = 1", "noise %", "we report"),
    )
    for name in ("text_4000", "text_10000", "lasttext_1000", "lasttext_2000", "lasttext_6000"):
        for noise in ("sym", "pair", "crowd"):
            runs = []
            for seed in range(1 if noise == "crowd" else options.seeds or 2):
                task = make_task(name, noise, seed, options.rate, options.data)
                models = {"ours": RobustLogisticRegression(), "logistic": logistic()}
                models |= {method: cleanlab(logistic(C), seed) for method, C in peers.items()}
                runs.append({method: measure(model.fit, task) for method, model in models.items()})
            fits = by_method(runs)
            errors = {method: fit.error.mean() for method, fit in fits.items()}
            print_row(
                f"{name} {noise}",
                *(f"{error:.1f}" for error in errors.values()),
                f"{errors['ours'] / min(errors[method] for method in peers):.2f}",
                *(f"{fits[method].log_loss.mean():.2f}" for method in ("ours", "cleanlab, C = 1")),
                f"{100 * (1 - task.omega.diagonal().mean()):.1f}",
                f"{fits['ours'].noise.mean():.1f}",
            )


def tables(options):
    """Raetsch's tables with their own labels."""
    shown = ["ours", *(["before"] if options.before else []), "tuned logistic"]
    print_header("log-loss, error %", *shown, "noise reported, %", "we warned")
    means = {}
    for name in TABLES:
        seeds = range(options.seeds or 4)
        tasks = [make_task(f"{name}_80%", "clean", seed, data=options.data) for seed in seeds]
        fits = by_method(
            [our_fits(t, options) | {"tuned logistic": measure(tuned_logistic, t)} for t in tasks]
        )
        means[name] = [(fits[m].log_loss.mean(), fits[m].error.mean()) for m in shown]
        cells = ["{:.3f}, {:.1f}".format(*mean) for mean in means[name]]
        ours = fits["ours"]
        print_row(name, *cells, f"{ours.noise.mean():.1f}", f"{ours.warned.mean():.0%}")
    mean = np.mean(list(means.values()), axis=0)
    print_row("mean", *("{:.3f}, {:.1f}".format(*pair) for pair in mean), "", "")
    print_row("÷ tuned logistic", *("{:.2f}, {:.2f}".format(*p) for p in mean / mean[-1]), "", "")


def scarce(options):
    """How often few rows with symmetric noise give a model of one class."""
    print_header("setting", "method", "seeds", "one class", "error %", "warned")
    for name, count in [("G2_50", 200), ("G2_30", 50), ("twonorm_50", 50), ("waveform_50", 50)]:
        seeds = range(options.seeds or count)
        tasks = (make_task(name, "sym", seed, options.rate, options.data) for seed in seeds)
        for method, fit in by_method([our_fits(task, options) for task in tasks]).items():
            cells = int(fit.one_class.sum()), mean_and_error(fit.error, 1)
            print_row(name, method, len(seeds), *cells, f"{fit.warned.mean():.0%}")


def copies(options):
    """Each row four times, with jitter and the same noisy label."""
    print_header(
        *("setting", "rows alone, error %", "copies with groups", "cost"),
        *("copies without groups", "warned without", "warned with"),
    )
    for name, noise in [
        *(("digits_300", "sym"), ("digits_300", "pair")),
        *(("usps_200", "sym"), ("waveform_200", "sym"), ("splice_300", "pair")),
    ]:
        runs, fit = [], RobustLogisticRegression().fit
        for seed in range(options.seeds or 8):
            task = make_task(name, noise, seed, options.rate, options.data)
            X, given, groups = with_copies(task, seed)
            copied = task._replace(X=X, given=given)
            grouped = measure(partial(fit, groups=groups), copied)
            runs.append([measure(fit, task), grouped, measure(fit, copied)])
        alone, grouped, plain = map(Fit.of_all, np.swapaxes(runs, 0, 1))
        print_row(
            *(f"{name} {noise}", f"{alone.error.mean():.1f}", f"{grouped.error.mean():.1f}"),
            *(mean_and_error(grouped.error - alone.error, 1), f"{plain.error.mean():.1f}"),
            *(f"{plain.warned.mean():.0%}", f"{grouped.warned.mean():.0%}"),
        )


def speed(options):
    """Gaussian classes around random means, beside cleanlab at C = 1."""
    print_header(
        *("classes", "rows × features", "distance", "noise", "ours, seconds", "cleanlab", "ratio"),
        *("ours, error %", "cleanlab", "noise reported, %"),
    )
    for n_classes, n_rows, n_features, distance, noise in [
        *((100, 2000, 384, distance, "clean") for distance in (4.5, 6, 7)),
        *((100, 2000, 384, 7, noise) for noise in ("sym", "pair")),
        *((10, 100_000, 50, 5, noise) for noise in ("clean", "sym", "pair")),
        *((n_classes, 100_000, 50, 3, "pair") for n_classes in (2, 5)),
    ]:
        runs, model = [], noise_model(noise, n_classes, options.rate)
        for seed in range(options.seeds or 1):
            rng = np.random.default_rng(seed)
            X, y, X_test, y_test = embeddings(n_classes, n_rows, n_features, rng, distance)
            task = Task(X, model.corrupt(None, y, rng), X_test, y_test, model.matrix, y)
            models = RobustLogisticRegression(), cleanlab(logistic(), seed)
            runs.append([measure(each.fit, task) for each in models])
        ours, peer = map(Fit._make, np.mean(runs, axis=0))
        figures = ours.seconds, peer.seconds, ours.seconds / peer.seconds, ours.error, peer.error
        print_row(
            *(n_classes, f"{n_rows:,} × {n_features}", distance, noise),
            *(f"{figure:.1f}" for figure in (*figures, ours.noise)),
        )


if __name__ == "__main__":
    run_tables(__doc__, [text, tables, scarce, copies, speed], [text, tables, scarce, copies])
