"""Choose the logistic model's regularisation by the likelihood of held-out noisy labels."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from learners.noise_matrix import core
from learners.noise_matrix.checks import Indices
from learners.noise_matrix.folds import Folds, fit_in_batches
from learners.noise_matrix.priors import Prior
from learners.noise_matrix.progress import Progress
from learners.noise_matrix.search import walk_in_strides, walk_uphill
from learners.noise_matrix.solver import Design, Models, Problem
from learners.validation import Floats

# Candidates for C are sqrt(10) apart, from a start that suits most standardised data.
_C_STEPS = range(-5, 11)
# Up to this many logits a fold, the optimiser's overhead outweighs what threads could gain.
_MOST_LOGITS_TO_STACK = 10**4


class Ladder:
    """The candidates for C, by their number of steps from the usual one."""

    def __init__(self, design: Design, size: float) -> None:
        variance = design.variance
        variance = variance[variance > 1e-14 * variance.max()] if variance.any() else np.ones(1)
        self._usual = 1000 / (size * float(variance.sum()))
        # Where a few features dwarf the rest, there can be a second peak at the scale of the rest.
        self._for_the_rest = round(2 * float(np.log10(variance.mean() / np.median(variance))))
        self.steps = range(_C_STEPS.start, _C_STEPS.stop + max(self._for_the_rest, 0))

    def __getitem__(self, step: int) -> float:
        return self._usual * 10 ** (step / 2)

    def first(self, score: Callable[[int], float], usual: int) -> int:
        """Return the step from which to search."""
        return max(usual, self._for_the_rest, key=score) if self._for_the_rest > 2 else usual


class JointTrial(NamedTuple):
    """A value of C, the folds' joint models, and the held-out labels' log-likelihood."""

    C: float
    coef: Floats
    score: float


@dataclass(frozen=True)
class CrossValidation:
    """One sample and its folds, on which settings are tried."""

    whole: Problem
    folds: Folds
    n_jobs: int | None
    progress: Progress

    @property
    def size(self) -> float:
        return float(self.whole.weights.sum())

    @property
    def entry_labels(self) -> Indices:
        return self.whole.y[self.folds.entry_rows]

    def for_folds(self, fit: Callable[[slice], Floats]) -> Floats:
        """Join what ``fit`` gives for slices of the folds. The slices do not depend on n_jobs."""
        stacked = len(self.whole.y) * self.whole.n_classes <= _MOST_LOGITS_TO_STACK
        n_folds = len(self.folds.training)
        return np.concatenate(fit_in_batches(fit, n_folds, stacked=stacked, n_jobs=self.n_jobs))

    def held_out_proba(self, coef: Floats) -> Floats:
        """Return the class probabilities (entries, K) that the folds' coefficients give."""
        return self.folds.at_entries(self.whole.design.proba(coef).mT).T

    def best_joint(self, prior: Prior, *, quickly: bool = False) -> JointTrial:
        """Return the best C for the joint model under this prior."""
        ladder = Ladder(self.whole.design, self.size)

        @cache
        def attempt(step: int) -> JointTrial:
            return self.try_joint(ladder[step], prior)

        def score(step: int) -> float:
            return attempt(step).score

        if quickly:
            return attempt(walk_in_strides(score, ladder.first(score, usual=1), ladder.steps))
        least_gain = min(1e-3 * self.size, 0.5)
        return attempt(walk_uphill(score, ladder.first(score, usual=0), ladder.steps, least_gain))

    def try_joint(self, C: float, prior: Prior) -> JointTrial:
        """Fit the joint model to each fold."""

        def fit(some: slice) -> Floats:
            # No warm start: at a small C the matrix can collapse to uniform, and never recover.
            problem = replace(self.whole, weights=self.folds.training[some])
            models: Models = problem.solve(C, prior, tol=2e-4, max_iter=100)
            return np.concatenate([models.omega, models.coef], axis=-1)

        omega, coef = np.split(self.for_folds(fit), [self.whole.n_classes], axis=-1)
        likelihood = core.label_likelihood(self.whole.design.proba(coef), self.whole.y, omega)
        score = float(self.folds.entry_weights @ np.log(likelihood[self.folds.entries]))
        self.progress(f"joint model, C = {C:.3g}: held-out log-likelihood {score:.1f}")
        return JointTrial(C, coef, score)
