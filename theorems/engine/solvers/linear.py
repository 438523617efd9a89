"""The linear programs, in floating point. Their answers are guesses, to be made exact."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csc_array

LARGEST_MULTIPLIER = 1e5
PRICE_OF_A_MULTIPLIER = 1e-5


class Margin(NamedTuple):
    multipliers: list[float]
    # If no multipliers leave any margin: the positions of the points that prevent it.
    obstacles: list[int] | None


def widest_margin(points: Sequence[Sequence[Fraction]]) -> Margin | None:
    """Multipliers m >= 0 that keep ``p[0] + m . p[1:]`` furthest below zero on all the points."""
    matrix = np.array(points, dtype=float)
    size = matrix.shape[1] - 1
    program = linprog(
        c=[PRICE_OF_A_MULTIPLIER] * size + [-1],
        A_ub=np.column_stack([matrix[:, 1:], np.ones(len(points))]),
        b_ub=-matrix[:, 0],
        bounds=[(0, LARGEST_MULTIPLIER)] * size + [(None, 1)],
    )
    if not program.success:
        return None
    *multipliers, margin = program.x.tolist()
    binding = [i for i, dual in enumerate(program.ineqlin.marginals) if dual < -1e-12]
    return Margin(multipliers, binding if margin < 1e-9 else None)


def columns_for_first_unit_vector(
    columns: Sequence[Mapping[int, Fraction]], height: int, free: Sequence[bool], seconds: float
) -> list[int] | None:
    """Which sparse columns sum to (1, 0, 0, ...), heaviest first. Only free ones may weigh < 0."""
    cells = [(float(c), i, j) for j, column in enumerate(columns) for i, c in column.items()]
    data, *indices = zip(*cells, strict=True)
    program = linprog(
        c=[0 if is_free else 1 for is_free in free],
        A_eq=csc_array((data, tuple(indices)), shape=(height, len(columns))),
        b_eq=np.eye(1, height)[0],
        bounds=[(None if is_free else 0, None) for is_free in free],
        method="highs-ds",
        options={"time_limit": seconds},
    )
    if not program.success:
        return None
    return [int(j) for j in np.argsort(-abs(program.x)) if abs(program.x[j]) > 1e-13]
