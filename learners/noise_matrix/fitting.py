"""Fit the logistic model to checked rows: jointly with a prior, or as held-out labels choose."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from learners.noise_matrix import core
from learners.noise_matrix.checks import Indices
from learners.noise_matrix.families import KnownNoise, SymmetricNoise
from learners.noise_matrix.folds import Folds
from learners.noise_matrix.head import Head, HeldOut, best_head, clusters, fit_head
from learners.noise_matrix.neighbours import shared_mistakes
from learners.noise_matrix.priors import InferredPrior, Prior
from learners.noise_matrix.progress import Progress
from learners.noise_matrix.selection import Candidate, Selection
from learners.noise_matrix.soft_labels import fit_soft
from learners.noise_matrix.solver import Problem
from learners.noise_matrix.tuning import CrossValidation
from learners.validation import Floats

# A sample with four times as many rows as both of these is searched on a part of that size.
_ROWS_TO_SEARCH = 4000
_ROWS_A_COEFFICIENT = 10
# The part is made larger until it holds this many rows of the rarest label.
_FEWEST_ROWS_A_LABEL = 20


class Fitted(NamedTuple):
    """A model on the original features, and each row's held-out class probabilities, if any."""

    slopes: Floats
    intercepts: Floats
    omega: Floats
    noise_model: str
    C: float
    prior: Prior
    n_iter: int
    held_out: Floats | None
    shared_mistakes: float = 0.0


@dataclass(frozen=True)
class Fitter:
    """Rows of positive weight, their folds, and the estimator's settings."""

    whole: Problem
    folds: Folds
    tol: float
    max_iter: int
    n_jobs: int | None
    progress: Progress

    def joint(self, C: float | None, prior: Prior) -> Fitted:
        """Maximise the objective, at a cross-validated ``C`` if that is None."""
        held_out = None
        if C is None:
            validation = CrossValidation(self.whole, self.folds, self.n_jobs, self.progress)
            trial = validation.best_joint(prior)
            C, held_out = trial.C, self.folds.row_means(validation.held_out_proba(trial.coef))
        self.progress(f"fitting all rows at C = {C:.3g}")
        model = self.whole.solve(C, prior, tol=self.tol, max_iter=self.max_iter)
        slopes, intercepts = self.whole.design.in_original_features(model.coef[0])
        noise = "free" if self.whole.known is None else "known"
        return Fitted(slopes, intercepts, model.omega[0], noise, C, prior, model.n_iter, held_out)

    def selected(self, C: float | None) -> Fitted:
        """Refit the candidate that is best on held-out rows, and predict through its head."""
        n_coefficients = len(self.whole.design.mean) * self.whole.n_classes
        stride = len(self.whole.y) // max(_ROWS_TO_SEARCH, _ROWS_A_COEFFICIENT * n_coefficients)
        stride = min(stride, np.bincount(self.whole.y).min() // _FEWEST_ROWS_A_LABEL)
        if stride >= 4:
            return self._selected_on_part(C, _every(stride, self.whole.y))
        validation = CrossValidation(self.whole, self.folds, self.n_jobs, self.progress)
        best = Selection(validation, C).best()
        targets = best.targets
        if targets is not None and targets.ndim == 3:
            # A fold's target for a row that it held out is one round ahead, but just as sound.
            targets = targets.mean(axis=0)
        coef, n_iter = self._refit(best, targets, best.coef.mean(axis=0, keepdims=True))
        share = self._shared_mistakes(best.head, best.logits)
        head = best.head.tempered(
            best.logits, validation.entry_labels, self.folds.entry_weights, share
        )
        held_out = self.folds.row_means(head.proba(best.logits))
        return self._through(head, coef, best.C, n_iter, held_out, share)

    def _selected_on_part(self, C: float | None, part: Indices) -> Fitted:
        """Search on some rows. Rows so far outnumber coefficients that none can be memorised."""
        self.progress(f"searching on {len(part)} of the {len(self.whole.y)} rows")
        whole, folds = self.whole, self.folds.of_rows(part).counting_labels(self.whole.y[part])
        weight = whole.weights[0]
        some = replace(
            whole, design=whole.design.of_rows(part), y=whole.y[part], weights=weight[None, part]
        )
        best = Selection(CrossValidation(some, folds, self.n_jobs, self.progress), C).best()
        logits = self.folds.at_entries(whole.design.scores(best.coef))
        share = self._shared_mistakes(best.head, logits)
        held_out = self.folds.row_means(best.head.proba(logits))
        targets = core.responsibilities(held_out, whole.y, best.head.omega).T
        coef, n_iter = self._refit(best, None if best.targets is None else targets, None)
        scores = whole.design.scores(coef)
        rows = HeldOut(whole.y, weight, clusters(scores, weight))
        if best.head.family.name in ("free", "known"):
            head = fit_head(scores, rows, best.head.family)
        else:  # All the rows may show noise that the part could not.
            symmetric = fit_head(scores, rows, SymmetricNoise(whole.n_classes))
            head = best_head(scores, rows, symmetric)
        head = head.tempered(scores, whole.y, weight, share)
        return self._through(head, coef, best.C, n_iter, held_out, share)

    def _shared_mistakes(self, head: Head, logits: Floats) -> float:
        if isinstance(head.family, KnownNoise):
            return 0.0
        held_out = self.folds.row_means(head.proba(logits))
        return shared_mistakes(
            self.whole.design.rows, self.whole.y, self.folds, held_out, head.omega
        )

    def _refit(
        self, best: Candidate, targets: Floats | None, start: Floats | None
    ) -> tuple[Floats, int]:
        self.progress(f"fitting all rows at C = {best.C:.3g}, for {best.head.family.name} noise")
        whole = self.whole
        if targets is None:
            model = whole.solve(best.C, InferredPrior(), tol=self.tol, max_iter=self.max_iter)
            return model.coef[0], model.n_iter
        coef, n_iter = fit_soft(
            whole.design,
            targets,
            whole.weights,
            best.C,
            max_iter=self.max_iter,
            least_gain=self.tol * whole.weights.sum(),
            start=start,
        )
        return coef[0], n_iter

    def _through(
        self, head: Head, coef: Floats, C: float, n_iter: int, held_out: Floats, share: float
    ) -> Fitted:
        headed = np.column_stack([head.scale * coef[:, :-1], head.offsets])
        slopes, intercepts = self.whole.design.in_original_features(headed)
        name, prior = head.family.name, head.family.prior(head.omega)
        return Fitted(slopes, intercepts, head.omega, name, C, prior, n_iter, held_out, share)


def _every(stride: int, y: Indices) -> Indices:
    """Return one in ``stride`` of each label's rows, rounded up, and drawn by a fixed order."""
    shuffled = np.random.default_rng(0).permutation(len(y))
    return np.sort(np.concatenate([shuffled[y[shuffled] == k][::stride] for k in np.unique(y)]))
