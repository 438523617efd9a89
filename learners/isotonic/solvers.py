"""Two ways to fit an index and its link."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from learners.isotonic.link import Link, fit_link
from learners.isotonic.ridge import fit_ridge
from learners.isotonic.rows import Rows
from learners.isotonic.validation import Floats


@dataclass(frozen=True)
class Fit:
    w: Floats
    link: Link
    lipschitz: float
    held_out: Floats
    iterations: int


def textbook(rows: Rows, lipschitz: float, max_iter: int) -> Fit:
    origin = rows.offset - rows.centre / rows.unit
    squares = (
        rows.X.power(2).sum(axis=1)
        if sparse.issparse(rows.X)
        else np.einsum("ij,ij->i", rows.X, rows.X)
    )
    radius_squared = np.max(squares - 2 * (rows.X @ origin) + origin @ origin) or 1.0
    w = np.zeros(rows.X.shape[1])
    scores = np.zeros(len(rows.y))
    link = fit_link(scores, rows.y, rows.weight, lipschitz)
    for _ in range(max_iter):
        w += rows.correlate(rows.weight * (rows.y - link(scores))) / radius_squared
        scores = rows.scores(w)
        link = fit_link(scores, rows.y, rows.weight, lipschitz)
    return Fit(w, link, lipschitz, scores, max_iter)


def preconditioned(rows: Rows, lipschitz: float | None, max_iter: int) -> Fit:
    y, weight = rows.y, rows.weight
    ridge = fit_ridge(rows)
    spread = float(np.sqrt(weight @ rows.scores(ridge.w) ** 2))
    w = ridge.w / spread
    L = 5 * spread if lipschitz is None else lipschitz

    def evaluate(w: Floats) -> tuple[float, Floats, Floats, float, Link]:
        z = rows.scores(w)
        link = fit_link(z, y, weight, L)
        u = link(z)
        s = float(weight @ (u * z))
        return float(weight @ (y - u) ** 2 + s * s * (ridge.penalty @ w**2)), z, u, s, link

    loss, z, u, s, link = evaluate(w)
    step, it = 1.0, 0
    while it < max_iter and step > 0.1:
        it += 1
        D = ridge.solve(rows.correlate(weight * (y - u)) / s - ridge.penalty * w)
        Sw = rows.correlate(weight * z)
        P = ridge.solve(Sw)
        D -= P * (Sw @ D) / (Sw @ P)
        v = w + step * D
        v /= np.sqrt(weight @ rows.scores(v) ** 2)
        trial = evaluate(v)
        if trial[0] < loss * (1 - 1e-7):
            w = v
            loss, z, u, s, link = trial
        else:
            step /= 2
    return Fit(w, link, L, z, it)
