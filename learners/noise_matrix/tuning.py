"""Choose the logistic model's regularisation by the likelihood of held-out noisy labels."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from learners.noise_matrix import core
from learners.noise_matrix.calibration import Calibration, calibrate, walk_uphill
from learners.noise_matrix.priors import InferredPrior, Prior, mostly_right_prior, rows_are_scarce
from learners.noise_matrix.rows import held_out_weights
from learners.noise_matrix.solver import Problem
from learners.validation import Floats

_FOLDS = 5
# Candidates for C are sqrt(10) apart, from a start that suits most standardised data.
_C_STEPS = range(-5, 11)
# The held-out log-likelihood is noisy, so the usual prior keeps its place unless it loses by this.
_BENEFIT_OF_THE_DOUBT = 3.0


@dataclass(frozen=True)
class Trial:
    """A setting, its held-out class probabilities, and the given labels' log-likelihood."""

    C: float
    prior: Prior
    proba: Floats
    score: float
    calibration: Calibration | None = None


class CrossValidation:
    """The folds of one sample, on which settings are tried."""

    def __init__(self, whole: Problem) -> None:
        held_out = held_out_weights(whole.weights[0], _FOLDS)
        self._folds = replace(whole, weights=whole.weights - held_out)
        self._size = float(whole.weights.sum())
        # One entry for each row in each fold that holds some of it out.
        self._fold, self._row = np.nonzero(held_out)
        self._y, self._weight = whole.y[self._row], held_out[self._fold, self._row]

    def best(self, C: float | None, prior: Prior | None) -> Trial:
        """Return the best setting, choosing whichever of ``C`` and ``prior`` is None."""
        if prior is not None:
            return self._best_under(prior, C)
        usual = self._best_under(InferredPrior(), C)
        n_classes = self._folds.n_classes
        if not rows_are_scarce(self._size, n_classes):
            return usual
        weak = self._best_under(InferredPrior(strength=self._size / (4 * n_classes**2)), C)
        return weak if weak.score > usual.score + _BENEFIT_OF_THE_DOUBT else usual

    def calibrate(self, trial: Trial) -> Trial:
        """Refit the logits' scale and the noise matrix to held-out scores, if that fits better."""
        prior = mostly_right_prior(self._folds.n_classes)
        fit = calibrate(trial.proba, self._y, self._weight, prior)
        if fit.score <= trial.score:
            return trial
        return replace(trial, proba=fit.proba, score=fit.score, calibration=fit)

    def wrong_label_probability(self, trial: Trial, omega: Floats) -> Floats:
        """Return each row's probability of a wrong label, by the folds that held it out."""
        wrong = core.wrong_label_probability(trial.proba, self._y, omega)
        return np.bincount(self._row, self._weight * wrong) / np.bincount(self._row, self._weight)

    def _best_under(self, prior: Prior, C: float | None) -> Trial:
        if C is not None:
            return self._try(C, prior)
        variance = self._folds.design.variance
        variance = variance[variance > 1e-14 * variance.max()] if variance.any() else np.ones(1)
        usual = 1000 / (self._size * float(variance.sum()))

        @cache
        def attempt(step: int) -> Trial:
            return self._try(usual * 10 ** (step / 2), prior)

        def score(step: int) -> float:
            return attempt(step).score

        # Where a few features dwarf the rest, there can be a second peak at the scale of the rest.
        for_the_rest = round(2 * float(np.log10(variance.mean() / np.median(variance))))
        start = max(0, for_the_rest, key=score) if for_the_rest > 2 else 0
        steps = range(_C_STEPS.start, _C_STEPS.stop + max(for_the_rest, 0))
        return attempt(walk_uphill(score, start, steps, least_gain=min(1e-3 * self._size, 0.5)))

    def _try(self, C: float, prior: Prior) -> Trial:
        # No warm start: at a small C the matrix can collapse to uniform, and never recover.
        models = self._folds.solve(C, prior, tol=2e-4, max_iter=100)
        proba = self._folds.design.proba(models.coef)
        likelihood = core.label_likelihood(proba, self._folds.y, models.omega)
        score = self._weight @ np.log(likelihood[self._fold, self._row])
        return Trial(C, prior, proba[self._fold, self._row], float(score))
