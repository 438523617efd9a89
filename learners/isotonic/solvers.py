"""Two ways to fit an index and its link."""

from dataclasses import dataclass

import numpy as np
from sklearn.utils.extmath import row_norms

from learners.isotonic.bins import Bins, Grid
from learners.isotonic.link import Link, fit_link
from learners.isotonic.ridge import Ridge, fit_ridge
from learners.isotonic.rows import Rows
from learners.validation import Floats

# Half the window over which the link's slope is averaged, in standard deviations of the index.
_WINDOW = 0.15
_CONJUGATE_STEPS = 4
_CONVERGED = 1e-14
_HALVINGS = 3
# With fewer observations, none can be spared to hold out.
_FEWEST_TO_HOLD_OUT = 10


@dataclass(frozen=True)
class Fit:
    """An index on the centred rows, and its link."""

    w: Floats
    link: Link
    lipschitz: float
    link_scores: Floats  # the scores that the link was fitted to
    iterations: int


def textbook(rows: Rows, lipschitz: float, max_iter: int) -> Fit:
    """From w = 0, alternate ``u = lpav(X w, y)`` and ``w += mean((y - u) x)`` in the unit ball.

    Centring the rows changes nothing: the residuals of an isotonic fit sum to zero.
    """
    radius_squared = row_norms(rows.X, squared=True).max() or 1.0
    w, scores = np.zeros(rows.X.shape[1]), np.zeros(len(rows.y))
    link, fitted = fit_link(scores, rows.y, rows.weight, lipschitz)
    for _ in range(max_iter):
        w += rows.correlate(rows.weight * (rows.y - fitted)) / radius_squared
        scores = rows.scores(w)
        link, fitted = fit_link(scores, rows.y, rows.weight, lipschitz)
    return Fit(w, link, lipschitz, scores, max_iter)


def gauss_newton(rows: Rows, lipschitz: float | None, max_iter: int) -> Fit:
    """Start from ridge regression, refine it, and keep what is more than chance.

    The index has variance 1. If ``lipschitz`` is None, the bound is chosen from the data.
    """
    ridge = fit_ridge(rows)
    slope = 0.0 if ridge is None else rows.spread(rows.scores(ridge.w))
    if ridge is None or slope < 1e-12:
        flat = Link(np.zeros(1), np.array([rows.weight @ rows.y]))
        return Fit(np.zeros_like(rows.mean), flat, lipschitz or 0.0, np.zeros_like(rows.y), 1)
    w = ridge.w / slope
    scores = rows.scores(w)
    grid = Grid(rows, scores)
    # How far each row's own label has pulled its score. Taking it off gives the link the scores
    # of unseen rows, which are less well separated than those trained on.
    pull = scores - ridge.held_out / slope if rows.count >= _FEWEST_TO_HOLD_OUT else 0.0

    def bound_for(bins: Bins) -> float:
        if lipschitz is not None:
            return lipschitz
        return bins.best_bound(slope * np.geomspace(1, 200 / grid.bulk**2, 14), rows.count)

    descent = _Descent(rows, ridge, grid, bound_for(grid.pool(scores - pull)))
    refined, gain, iterations = descent.run(w, scores, max_iter)
    # James-Stein shrinkage: fitting noise alone lowers the loss by about `chance`.
    chance = ridge.error * ridge.freedom / rows.count
    if gain > chance:
        w = refined + (w - refined) * chance / gain
        w /= rows.spread(rows.scores(w))
    scores = rows.scores(w) - pull
    bins = grid.pool(scores)
    bound = bound_for(bins)
    return Fit(w, bins.link(bound), bound, scores, iterations)


@dataclass(frozen=True)
class _Point:
    """An index of variance 1, with the best link for it."""

    w: Floats
    scores: Floats
    bins: Bins
    link: Link
    slope: float  # of the link's linear part; `slope * w` is on the scale of the ridge solution
    loss: float


@dataclass(frozen=True)
class _Descent:
    """Minimise ``mean((y - u(X w))**2) + slope**2 * sum(penalty * w**2)`` over w and u."""

    rows: Rows
    ridge: Ridge
    grid: Grid
    lipschitz: float

    def run(self, w: Floats, scores: Floats, max_iter: int) -> tuple[Floats, float, int]:
        """Return the last index, the fall in loss, and the number of directions tried."""
        point = self._at(w, scores)
        first_loss = point.loss
        # A twentieth of what one fitted coefficient gains by chance.
        negligible = 0.05 * self.ridge.error / self.rows.count
        step, iterations = 1.0, 0
        while iterations < max_iter and step > 0.5**_HALVINGS and point.slope > 1e-12:
            iterations += 1
            direction = self._direction(point)
            change = self.rows.scores(direction)
            while step > 0.5**_HALVINGS:
                trial = self._at(point.w + step * direction, point.scores + step * change)
                if trial.loss < point.loss - negligible:
                    point = trial
                    break
                step /= 2
        return point.w, first_loss - point.loss, max(iterations, 1)

    def _at(self, w: Floats, scores: Floats) -> _Point:
        spread = self.rows.spread(scores)
        w, scores = w / spread, scores / spread
        bins = self.grid.pool(scores)
        link = bins.link(self.lipschitz)
        slope = float(bins.weight @ (link.values * link.knots))
        loss = bins.error(link) + slope**2 * float(self.ridge.penalty @ np.square(w))
        return _Point(w, scores, bins, link, slope, loss)

    def _direction(self, point: _Point) -> Floats:
        """Return a Gauss-Newton step that keeps the variance of the index, to first order."""
        rows, ridge, link, of_row = self.rows, self.ridge, point.link, point.bins.of_row
        window = _WINDOW * self.grid.bulk
        steepness = (link(link.knots + window) - link(link.knots - window)) / (2 * window)
        steepness = (steepness / point.slope)[of_row]
        curvature = rows.weight * steepness
        residual = rows.correlate(curvature * (rows.y - link.values[of_row])) / point.slope
        residual -= ridge.penalty * point.w
        curvature *= steepness
        total_curvature = curvature.sum() or 1.0

        # Conjugate gradients, kept at right angles to the direction that only rescales the index.
        rescale = rows.correlate(rows.weight * point.scores)
        along = ridge.precondition(rescale)
        direction, search, previous = np.zeros_like(point.w), np.zeros_like(point.w), np.inf
        for _ in range(_CONJUGATE_STEPS):
            # Projecting the residual, not the step, keeps rounding out of that direction.
            residual -= rescale * (along @ residual) / (along @ rescale)
            descent = ridge.precondition(residual)
            size = float(residual @ descent)
            if size < _CONVERGED:
                break
            search, previous = descent + search * (size / previous), size
            change = rows.scores(search)
            change -= curvature @ change / total_curvature  # The link absorbs any shift.
            change *= curvature
            response = rows.correlate(change) + ridge.penalty * search
            length = size / (search @ response)
            direction += length * search
            residual -= length * response
        return direction
