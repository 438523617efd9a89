"""Stochastic hill climbing: draws points that meet some conditions, and climbs towards one more."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

import numpy as np

from theorems.engine import limits
from theorems.engine.numeric.cloud import LARGEST, Array, Cloud, coordinates, exactly
from theorems.engine.numeric.equations import solved
from theorems.kernel.terms import Apply, Number, Term

SIMPLE = np.array([0, 1, 1 / 2, 1 / 4, 3 / 4, 2, 3, -1])


class Region:
    """Where some conditions in normal form hold. A point is a column, a free unknown a row.

    Values are drawn up to about ``10**reach``, and as near as ``10**(-2*reach)`` to a bound.
    """

    def __init__(
        self,
        conditions: Sequence[Term],
        more: Iterable[Term],
        random: np.random.Generator,
        reach: float,
    ) -> None:
        self._whole, self._random, self._reach = Apply("and", *conditions), random, reach
        self._every = list(dict.fromkeys([*more, *coordinates(conditions)]))
        self._bounds = _bounds(conditions)
        self._solve(conditions)

    def _solve(self, conditions: Sequence[Term]) -> None:
        """Solve the equations, though not for an unknown that cancels, as that gives no value."""
        kept: list[Term] = []
        while True:
            self.formulas = solved(conditions, kept)
            self.free = [each for each in self._every if each not in self.formulas]
            if not self.formulas:
                return
            cloud = self.cloud(self._fresh(limits.TRIAL_POINTS))
            useless = [each for each in self.formulas if np.isnan(cloud.signs(each)).all()]
            if not useless:
                return
            kept.append(useless[0])

    def cloud(self, points: Array) -> Cloud:
        cloud = Cloud(dict(zip(self.free, map(exactly, points), strict=True)), points.shape[1])
        for unknown, formula in self.formulas.items():
            cloud = cloud.with_column(unknown, cloud.number(formula))
        return cloud

    def gap(self, points: Array) -> Array:
        return self.cloud(points).gap(self._whole)

    def sample(
        self,
        size: int,
        start: Callable[[Term], Fraction] | None = None,
        steps: int = limits.STEPS_TO_GET_IN,
    ) -> Array:
        """Up to this many points inside, and none if it finds none. ``start`` may give one."""
        points = self._fresh(size)
        if start:
            points[:, 0] = [float(x) if abs(x) < LARGEST else 0 for x in map(start, self.free)]
        gaps = self.gap(points)
        if (gaps == 0).sum() >= size // 4 or not self.free:
            return points[:, gaps == 0]
        for _ in range(steps):
            if (gaps == 0).sum() >= size // 16:
                break
            worst, best = np.argsort(gaps)[-size // 8 :], np.argsort(gaps)[: size // 8]
            points[:, worst], gaps[worst] = points[:, best], gaps[best]
            points, gaps = self._step(points, gaps)
        inside = np.flatnonzero(gaps == 0)
        if not len(inside):
            return points[:, inside]
        points, gaps = points[:, np.resize(inside, size)], np.zeros(size)
        for _ in range(limits.STEPS_TO_MIX + len(self.free)):
            points, gaps = self._step(points, gaps)
        return points

    def _step(self, points: Array, gaps: Array) -> tuple[Array, Array]:
        moved = self._moved(points)
        new_gaps = self.gap(moved)
        return np.where(new_gaps <= gaps, moved, points), np.minimum(new_gaps, gaps)

    def climb(self, points: Array, goal: Term, steps: int, *, selecting: bool = False) -> Array:
        """The points that reach the goal, as each walks towards it and stays inside.

        With ``selecting``, those that lag start again now and then from where the leaders are.
        """

        def gap_to_goal(candidates: Array) -> Array:
            cloud = self.cloud(candidates)
            gaps = cloud.gap(goal)
            gaps[::2] = cloud.gap(goal, relative=True)[::2]  # Neither measure suits every claim.
            return np.where(cloud.gap(self._whole) == 0, gaps, np.nan)

        gaps = gap_to_goal(points)
        for step in range(1, steps + 1) if self.free else ():
            if (gaps == 0).sum() >= len(gaps) // 16 + 1:
                break
            if selecting and step % limits.STEPS_TO_A_SELECTION == 0:
                ranked = 2 * np.argsort(
                    gaps[::2]
                )  # By the relative gap, which no plateau flatters.
                best, worst = ranked[: len(ranked) // 4], ranked[len(ranked) - len(ranked) // 4 :]
                points[:, worst], gaps[worst] = points[:, best], gaps[best]
            moved = self._moved(points)
            new_gaps = gap_to_goal(moved)
            is_nearer = (new_gaps <= gaps) & (gaps > 0)
            points, gaps = np.where(is_nearer, moved, points), np.where(is_nearer, new_gaps, gaps)
        # A tie is a single point, which a walk only comes near.
        points = np.hstack([points, *(np.round(points * d) / d for d in (2, 4))])
        return np.unique(points[:, gap_to_goal(points) == 0], axis=1)[:, : len(gaps)]

    def _fresh(self, size: int) -> Array:
        rows = [self._draw(*self._bounds.get(each, (-np.inf, np.inf)), size) for each in self.free]
        return np.array(rows).reshape(len(rows), size)

    def _draw(self, low: float, high: float, size: int) -> Array:
        """Values of one unknown: some even, some near its bounds, and some simple."""
        kind, even, other = self._random.random((3, size))
        simple = SIMPLE[(other * len(SIMPLE)).astype(int)]
        if np.isfinite(low) and np.isfinite(high):
            tiny = 10 ** (-2 * self._reach * even)
            share = np.where(kind < 0.75, even, np.where(other < 0.5, tiny, 1 - tiny))
            return low + (high - low) * np.where(
                (kind < 0.1) & (abs(simple) <= 1), abs(simple), share
            )
        wide = 10 ** (self._reach * (2 * even - 1))
        distance = np.select(
            [kind < 0.1, kind < 0.45, kind < 0.7], [abs(simple), even, 4 * even], wide
        )
        if np.isfinite(low) or np.isfinite(high):
            return low + distance if np.isfinite(low) else high - distance
        return np.where(self._random.random(size) < 0.4, -distance, distance)

    def _moved(self, points: Array) -> Array:
        """The points with one value of each changed, and now and then several."""
        rows, size = points.shape
        random = self._random
        kind = random.random(size)
        noise = random.standard_normal((rows, size)) * 10 ** random.uniform(-3, 0, size)
        of_another = points[random.integers(rows, size=(rows, size)), np.arange(size)]
        with np.errstate(all="ignore"):
            changed = np.select(
                [kind < 0.2, kind < 0.55, kind < 0.75, kind < 0.82, kind < 0.9, kind < 0.95],
                [
                    self._fresh(size),
                    points + noise,
                    points * np.exp(2 * noise),
                    of_another,
                    of_another + noise / 4,
                    points * abs(points) ** (self._reach / 3),
                ],
                1 - (1 - points) * np.exp(2 * noise),
            )
        is_chosen = np.arange(rows)[:, None] == random.integers(rows, size=size)
        is_chosen |= random.random((rows, size)) < random.random(size) ** 4
        return np.where(is_chosen & np.isfinite(changed), changed, points)


def _bounds(conditions: Sequence[Term]) -> dict[Term, tuple[float, float]]:
    """What the comparisons of an unknown with a number say."""
    bounds: dict[Term, tuple[float, float]] = {}
    for condition in (each for each in conditions if each.op in ("<", "<=", ">=", ">")):
        smaller, larger = condition.operands[:: 1 if "<" in condition.op else -1]
        for unknown, limit in ((smaller, larger), (larger, smaller)):
            if isinstance(limit, Number) and abs(limit.value) < LARGEST:
                low, high = bounds.get(unknown, (-np.inf, np.inf))
                end = float(limit.value)
                bounds[unknown] = (
                    (low, min(high, end)) if limit is larger else (max(low, end), high)
                )
    return bounds
