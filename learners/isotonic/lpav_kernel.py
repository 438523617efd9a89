"""The compiled dynamic programme behind ``lpav``. Only this module imports Numba.

Let ``F_i(u)`` be the least cost of the first ``i`` points when the last is fitted by ``u``. Its
derivative is piecewise linear and increasing, so it is a sequence of segments, each with a
*length* along ``u`` and a *rise*. Taking in a point inserts a flat segment at the root, adds the
point's weight to every slope, and walks to the new root.

A walk can cross most segments at every point, so they sit in the leaves of a B-tree whose
branches hold their children's totals. The path to the root of the derivative stays open between
points: a short walk touches one leaf, and no walk costs more than ``O(log n)``.

Slopes are raised lazily, by sums of positive terms only. Subtracting running totals of weight
would lose a light point that follows heavy ones.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

WIDTH = 32
HALF = WIDTH // 2


def _compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    # Reassociation lets the sums over a block use vector instructions.
    jit = {"nogil": True, "fastmath": {"reassoc"}, "error_model": "numpy"}
    try:
        return numba.njit(cache=True, **jit)(function)
    except RuntimeError:  # Nowhere to write the cache: compile in each process.
        return numba.njit(**jit)(function)


def solve_chain(y: Floats, weight: Floats, gap: Floats) -> Floats:
    """Minimise ``sum(weight * (u - y)**2)`` subject to ``0 <= diff(u) <= gap``.

    ``y`` and ``gap`` must lie in [0, 1] and ``weight`` in (0, 1].
    """
    # Each point adds two segments, and a block that has been split stays nearly half full.
    blocks = [2 * len(y) // (HALF - 1) + 2]
    while blocks[-1] >= WIDTH - 2:
        blocks.append(blocks[-1] // (HALF - 1) + 2)
    branches = sum(blocks[1:]) + 1
    # Branches are numbered before leaves, so leaves need no row in `owed` or `child`.
    length, rise = np.zeros((2, branches + blocks[0], WIDTH))
    owed = np.zeros((branches, WIDTH))
    child = np.zeros((branches, WIDTH), dtype=np.int64)
    return _sweep(y, weight, gap, length, rise, owed, child, len(blocks))


@_compiled
def _sweep(
    y: Floats,
    weight: Floats,
    gap: Floats,
    length: Floats,
    rise: Floats,
    owed: Floats,
    child: NDArray[np.int64],
    height: int,
) -> Floats:
    """Find each prefix's best last value, then clip backwards.

    Row ``b`` of ``length`` and ``rise`` is a block, zero beyond its ``count[b]`` entries.
    ``owed[b, k]`` is slope not yet passed down to ``child[b, k]``. At each level of the open path
    (0 is the leaf), ``path`` is the block, ``place`` the entry, and ``pending`` the slope that
    the block has not yet been given.
    """
    count = np.ones(len(length), dtype=np.int64)
    path = np.arange(-1, height)
    path[0] = len(owed)
    place = np.zeros(height + 1, dtype=np.int64)
    pending = np.zeros(height + 2)
    for level in range(1, height + 1):
        child[path[level], 0] = path[level - 1]
    next_branch, next_leaf = height, path[0] + 1

    # One segment, centred on the first root and long enough that no walk leaves it.
    block, k = path[0], 0
    length[block, 0], rise[block, 0] = 4.0, 4.0 * weight[0]
    left_share = right_share = 0.5
    root = y[0]
    fitted = np.empty(len(y))
    fitted[0] = root

    for i in range(1, len(y)):
        # Cut the segment that holds the root, and put the flat one between the two parts.
        for j in range(count[block] - 1, k, -1):
            length[block, j + 2], rise[block, j + 2] = length[block, j], rise[block, j]
        cut_length, cut_rise = length[block, k], rise[block, k]
        length[block, k], rise[block, k] = left_share * cut_length, left_share * cut_rise
        length[block, k + 1], rise[block, k + 1] = gap[i - 1], 0.0
        length[block, k + 2], rise[block, k + 2] = right_share * cut_length, right_share * cut_rise
        count[block] += 2
        place[0] = k + 1
        added = weight[i]
        for j in range(WIDTH):
            rise[block, j] += added * length[block, j]
        pending[1] += added

        level = 0
        while count[path[level]] > WIDTH - 2:
            if level == 0:
                sibling, next_leaf = next_leaf, next_leaf + 1
            else:
                sibling, next_branch = next_branch, next_branch + 1
            _split(length, rise, owed, child, count, path, place, pending, level, sibling)
            level += 1

        # Walk towards y[i] until the segments crossed have risen by `remaining`.
        step = 1 if y[i] >= root else -1
        remaining = added * abs(y[i] - root)
        travelled = 0.0
        level, block = 0, path[0]
        k = place[0] if step > 0 else place[0] - 1
        while True:
            end = count[block] if step > 0 else -1
            while k != end and rise[block, k] < remaining:
                remaining -= rise[block, k]
                travelled += length[block, k]
                k += step
            if k != end:
                break
            level += 1
            below, block, k = block, path[level], place[level]
            added = pending[level]
            pending[level] = 0.0
            pending[level + 1] += added
            total_length = total_rise = 0.0
            for j in range(WIDTH):
                rise[block, j] += added * length[block, j]
                owed[block, j] += added
                total_length += length[below, j]
                total_rise += rise[below, j]
            length[block, k], rise[block, k], owed[block, k] = total_length, total_rise, 0.0
            k += step
        while level > 0:
            place[level] = k
            added, block = owed[block, k], child[block, k]
            level -= 1
            path[level] = block
            for j in range(WIDTH):
                rise[block, j] += added * length[block, j]
            if level > 0:
                for j in range(WIDTH):
                    owed[block, j] += added
            # Stop at the last entry at the latest: rounding may leave a little over.
            k, last = (0, count[block] - 1) if step > 0 else (count[block] - 1, 0)
            while k != last and rise[block, k] < remaining:
                remaining -= rise[block, k]
                travelled += length[block, k]
                k += step

        share = remaining / rise[block, k] if remaining < rise[block, k] else 1.0
        root += step * (travelled + share * length[block, k])
        left_share, right_share = (share, 1 - share) if step > 0 else (1 - share, share)
        fitted[i] = root

    for i in range(len(y) - 2, -1, -1):
        fitted[i] = min(max(fitted[i], fitted[i + 1] - gap[i]), fitted[i + 1])
    return fitted


@_compiled
def _split(
    length: Floats,
    rise: Floats,
    owed: Floats,
    child: NDArray[np.int64],
    count: NDArray[np.int64],
    path: NDArray[np.int64],
    place: NDArray[np.int64],
    pending: Floats,
    level: int,
    sibling: int,
) -> None:
    """Move the right half of the open block at ``level`` into the empty block ``sibling``."""
    block, parent, k = path[level], path[level + 1], place[level + 1]
    for j in range(HALF, count[block]):
        length[sibling, j - HALF], rise[sibling, j - HALF] = length[block, j], rise[block, j]
        length[block, j] = rise[block, j] = 0.0
        if level > 0:
            owed[sibling, j - HALF], child[sibling, j - HALF] = owed[block, j], child[block, j]
    count[sibling], count[block] = count[block] - HALF, HALF

    added = pending[level + 1]
    pending[level + 1] = 0.0
    pending[level + 2] += added
    for j in range(count[parent]):
        rise[parent, j] += added * length[parent, j]
        owed[parent, j] += added
    for j in range(count[parent] - 1, k, -1):
        length[parent, j + 1], rise[parent, j + 1] = length[parent, j], rise[parent, j]
        owed[parent, j + 1], child[parent, j + 1] = owed[parent, j], child[parent, j]
    count[parent] += 1
    for entry, half in ((k, block), (k + 1, sibling)):
        total_length = total_rise = 0.0
        for j in range(WIDTH):
            total_length += length[half, j]
            total_rise += rise[half, j]
        length[parent, entry], rise[parent, entry] = total_length, total_rise
        owed[parent, entry], child[parent, entry] = 0.0, half
    if place[level] >= HALF:
        path[level] = sibling
        place[level] -= HALF
        place[level + 1] += 1
