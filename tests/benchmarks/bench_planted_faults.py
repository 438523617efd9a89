"""Plants one fault at a time in the learners or the samplers, and shows which tests turn red.

Each fault is patched into a process of its own, so no file changes. The exit status is 1 if a
test is red with no fault, or if a fault fails no assertion in a test that is named after a theorem.
"""

import argparse
import io
import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import Phase, settings
from scipy.optimize import isotonic_regression
from scipy.special import expit

from learners import Isotron, SLIsotron
from learners.isotonic import estimators, lpav_kernel
from learners.isotonic.link import Link
from learners.isotonic.solvers import Fit
from samplers import BCN, LIN, PIN

FOLDER = Path(__file__).parents[1] / "theorems" / "empirical"
FILES = ["test_isotron_obeys_claims.py", "test_samplers_obey_claims.py", "test_theorem_3.py"]
NAMED_AFTER_A_RESULT = re.compile(r"test_(theorem|proposition|lemma)_\d")


def logistic_link(rows, w):
    """The clean link of one of the tests' models, and so the hardest fixed link to notice."""
    z = np.linspace(-4, 4, 201)
    return Link(z * (rows.spread(rows.scores(w)) or 1), expit(4 * z))


def fit_does_nothing():
    """The model keeps a random index. It still predicts, so that no test fails for a crash."""

    def untrained(rows, lipschitz, max_iter):
        w = np.random.default_rng(0).normal(size=rows.X.shape[1])
        return Fit(w, logistic_link(rows, w), np.inf, rows.scores(w), 0)

    estimators.textbook = estimators.gauss_newton = untrained


def link_is_left_unfitted():
    def with_a_fixed_link(solve):
        def solver(rows, lipschitz, max_iter):
            fit = solve(rows, lipschitz, max_iter)
            return replace(fit, link=logistic_link(rows, fit.w))

        return solver

    estimators.textbook = with_a_fixed_link(estimators.textbook)
    estimators.gauss_newton = with_a_fixed_link(estimators.gauss_newton)


def scores_are_reversed():
    scores = Isotron.decision_function
    Isotron.decision_function = SLIsotron.decision_function = lambda self, X: -scores(self, X)


def lpav_ignores_its_constant():
    lpav_kernel.solve_chain = lambda _, y, weight, __: isotonic_regression(y, weights=weight).x


def pin_flips_at_half_its_rate():
    """It still states the whole rate, so only its labels give it away."""

    def corrupt(self, X, *rest, **named):
        half = self.rates(X).pos / 2
        return LIN(neg=half, pos=half).corrupt(X, *rest, **named)

    PIN.corrupt = corrupt


def bcn_swaps_its_two_functions():
    build = BCN.__init__
    BCN.__init__ = lambda self, score, *, neg, pos: build(self, score, neg=pos, pos=neg)


FAULTS = {
    plant.__name__: plant
    for plant in (
        fit_does_nothing,
        link_is_left_unfitted,
        scores_are_reversed,
        lpav_ignores_its_constant,
        pin_flips_at_half_its_rate,
        bcn_swaps_its_two_functions,
    )
}


@dataclass(eq=False)
class Tally:
    """A pytest plugin that counts each test's cases by how they end."""

    is_seeded: bool
    ran: Counter = field(default_factory=Counter)
    failed: Counter = field(default_factory=Counter)  # In an assertion.
    crashed: Counter = field(default_factory=Counter)

    def pytest_configure(self):
        # Shrinking a failure takes minutes, and changes no colour.
        settings.register_profile(
            "planted", settings.default, phases=[Phase.generate], derandomize=self.is_seeded
        )
        settings.load_profile("planted")

    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if NAMED_AFTER_A_RESULT.match(item.name)]

    def pytest_runtest_makereport(self, item, call):
        if call.when == "call":
            self.ran[item.originalname] += 1
        if call.excinfo:
            counts = self.failed if call.excinfo.errisinstance(AssertionError) else self.crashed
            counts[item.originalname] += 1


def tally_with(fault, is_seeded):
    if fault:
        FAULTS[fault]()
    tally, output = Tally(is_seeded), io.StringIO()
    options = ["-q", "--tb=line", "-p", "no:cacheprovider", "-W", "ignore::pytest.PytestWarning"]
    with redirect_stdout(output):
        status = pytest.main([*options, *(str(FOLDER / name) for name in FILES)], plugins=[tally])
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise RuntimeError(f"pytest did not run the tests:\n{output.getvalue()}")
    return tally


def report(fault, is_seeded=True):
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as process:
        tally = process.submit(tally_with, fault, is_seeded).result()
    red = tally.failed + tally.crashed
    print(f"{fault or 'no fault'}: {red.total()} of {tally.ran.total()} red", flush=True)
    for test in sorted(red):
        crashes = f" ({tally.crashed[test]} by an error)" if tally.crashed[test] else ""
        print(f"  {test}: {red[test]} of {tally.ran[test]}{crashes}", flush=True)
    return tally


def is_green(tally):
    return not (tally.failed or tally.crashed)


def is_caught(tally):
    return any(test.startswith("test_theorem_") for test in tally.failed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fault", choices=FAULTS, action="append", help="plant just this one")
    parser.add_argument("--unseeded", action="store_true", help="draw new cases")
    options = parser.parse_args()
    is_seeded = not options.unseeded
    outcomes = [is_green(report(None, is_seeded))]
    outcomes += [is_caught(report(fault, is_seeded)) for fault in options.fault or FAULTS]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
