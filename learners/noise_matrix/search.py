"""Find a peak of a costly score on a range of whole numbers."""

from collections.abc import Callable

import numpy as np


def walk_uphill(
    score: Callable[[int], float],
    start: int,
    steps: range,
    least_gain: float,
    *,
    stride: int = 1,
    deepest_dip: float = np.inf,
) -> int:
    """Return a local maximum near ``start``. Upwards it looks one stride past a shallow dip."""
    best = start
    for direction, reach in ((stride, 2 * stride), (-stride, stride)):
        candidate = best + direction
        while candidate in steps and abs(candidate - best) <= reach:
            if score(candidate) > score(best) + least_gain:
                best = candidate
            elif score(candidate) < score(best) - deepest_dip:
                break
            candidate += direction
        if best != start:
            break
    return best


def walk_in_strides(score: Callable[[int], float], start: int, steps: range) -> int:
    """Walk uphill two steps at a time, then try the step towards the better neighbour."""
    best = walk_uphill(score, start, steps, 0, stride=2, deepest_dip=3)
    if best - 2 not in steps or best + 2 not in steps:
        return best
    return max(best, (best + max(best - 2, best + 2, key=score)) // 2, key=score)
