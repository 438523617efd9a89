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

from learners.validation import Floats

WIDTH = 64
HALF = WIDTH // 2


def _compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    # One signature for every input, read-only ones included, so that it is compiled only once.
    given = numba.types.Array(numba.float64, 1, "C", readonly=True, aligned=False)
    work = numba.float64[::1]
    signature = (given, given, given, numba.float64, work, work, work, numba.int64[::1], numba.intp)
    # Reassociation lets the sums over a block use vector instructions.
    options = {"nogil": True, "fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
    try:
        return numba.njit(signature, cache=True, **options)(function)
    except RuntimeError:  # Nowhere to write the cache: compile in each process.
        return numba.njit(signature, **options)(function)


def solve_chain(scores: Floats, y: Floats, weight: Floats, lipschitz: float) -> Floats:
    """Minimise ``sum(weight * (u - y)**2)`` with ``0 <= diff(u) <= lipschitz * diff(scores)``.

    The arrays must be contiguous, ``y`` in [0, 1], and ``weight`` and ``lipschitz`` positive.
    """
    # Each point adds two segments, and a block that has been split stays nearly half full.
    blocks = [2 * len(y) // (HALF - 1) + 2]
    while blocks[-1] >= WIDTH - 2:
        blocks.append(blocks[-1] // (HALF - 1) + 2)
    # Branches are numbered before leaves, so leaves need no room in `owed` or `child`.
    branch_cells = (sum(blocks[1:]) + 1) * WIDTH
    cells = branch_cells + blocks[0] * WIDTH
    owed, child = np.zeros(branch_cells), np.zeros(branch_cells, dtype=np.int64)
    length, rise = np.empty(cells), np.empty(cells)
    return _sweep(scores, y, weight, lipschitz, length, rise, owed, child, len(blocks))


@_compiled
def _sweep(
    scores: Floats,
    y: Floats,
    weight: Floats,
    lipschitz: float,
    length: Floats,
    rise: Floats,
    owed: Floats,
    child: NDArray[np.int64],
    height: int,
) -> Floats:
    """Find each prefix's best last value, then clip backwards.

    A block is ``WIDTH`` cells of ``length`` and ``rise``, zero beyond its ``count`` entries. In a
    branch, ``owed`` is slope not yet passed down to ``child``. At each level of the open path
    (0 is the leaf), ``path`` is the block, ``place`` the entry, and ``pending`` the slope that
    the block has not yet been given. The helpers are closures because Numba inlines those.
    """
    first_leaf = len(owed) // WIDTH
    count = np.ones(len(length) // WIDTH, dtype=np.int64)
    path = np.arange(-1, height)
    path[0] = first_leaf
    place = np.zeros(height + 1, dtype=np.int64)
    pending = np.zeros(height + 2)

    def gap(i: int) -> float:
        return min(lipschitz * (scores[i + 1] - scores[i]), 1.0)

    def at(block: int, entry: int) -> np.uint64:
        # Unsigned, or each access would test for a negative index.
        return np.uint64(block * WIDTH + entry)

    def put(cell: np.uint64, new_length: float, new_rise: float) -> None:
        length[cell], rise[cell] = new_length, new_rise

    def move(source: np.uint64, target: np.uint64, is_branch: bool) -> None:
        put(target, length[source], rise[source])
        if is_branch:
            owed[target], child[target] = owed[source], child[source]

    def steepen(block: int, slope: float, is_branch: bool) -> None:
        for j in range(WIDTH):
            rise[at(block, j)] += slope * length[at(block, j)]
        if is_branch:
            for j in range(WIDTH):
                owed[at(block, j)] += slope

    def settle(level: int) -> None:
        steepen(path[level], pending[level], True)
        pending[level + 1] += pending[level]
        pending[level] = 0.0

    def summarise(cell: np.uint64, block: int) -> None:
        total_length = total_rise = 0.0
        for j in range(WIDTH):
            total_length += length[at(block, j)]
            total_rise += rise[at(block, j)]
        put(cell, total_length, total_rise)
        owed[cell], child[cell] = 0.0, block

    def split(level: int, sibling: int) -> None:
        block, parent, entry = path[level], path[level + 1], place[level + 1]
        for j in range(HALF):
            move(at(block, HALF + j), at(sibling, j), level > 0)
        for j in range(HALF, WIDTH):
            put(at(block, j), 0.0, 0.0)
            put(at(sibling, j), 0.0, 0.0)
        count[sibling], count[block] = count[block] - HALF, HALF
        settle(level + 1)
        for j in range(count[parent] - 1, entry, -1):
            move(at(parent, j), at(parent, j + 1), True)
        count[parent] += 1
        summarise(at(parent, entry), block)
        summarise(at(parent, entry + 1), sibling)
        if place[level] >= HALF:
            path[level] = sibling
            place[level] -= HALF
            place[level + 1] += 1

    def walk(
        block: int, entry: int, end: int, step: int, remaining: float, travelled: float
    ) -> tuple[int, float, float]:
        while entry != end and rise[at(block, entry)] < remaining:
            remaining -= rise[at(block, entry)]
            travelled += length[at(block, entry)]
            entry += step
        return entry, remaining, travelled

    length[: len(owed) + WIDTH] = rise[: len(owed) + WIDTH] = 0.0
    for level in range(1, height + 1):
        child[at(path[level], 0)] = path[level - 1]
    next_branch, next_leaf = height, first_leaf + 1
    # One segment, centred on the first root and long enough that no walk leaves it.
    block, k = first_leaf, 0
    put(at(block, k), 4.0, 4.0 * weight[0])
    left_share = right_share = 0.5
    fitted = np.empty(len(y))
    root = fitted[0] = y[0]

    for i in range(1, len(y)):
        steepen(block, weight[i], False)
        pending[1] += weight[i]
        # Cut the segment that holds the root, and put the new one between the two parts.
        for j in range(count[block] - 1, k, -1):
            move(at(block, j), at(block, j + 2), False)
        cut_length, cut_rise = length[at(block, k)], rise[at(block, k)]
        new_length = gap(i - 1)
        put(at(block, k), left_share * cut_length, left_share * cut_rise)
        put(at(block, k + 1), new_length, new_length * weight[i])
        put(at(block, k + 2), right_share * cut_length, right_share * cut_rise)
        count[block] += 2
        place[0], level = k + 1, 0
        while count[path[level]] > WIDTH - 2:
            split(level, next_branch if level else next_leaf)
            next_branch, next_leaf = next_branch + (level > 0), next_leaf + (level == 0)
            level += 1

        # Walk towards y[i] until the segments crossed have risen by `remaining`.
        step = 1 if y[i] >= root else -1
        remaining, travelled = weight[i] * abs(y[i] - root), 0.0
        level, block, k = 0, path[0], place[0] - (step < 0)
        while True:
            end = count[block] if step > 0 else -1
            k, remaining, travelled = walk(block, k, end, step, remaining, travelled)
            if k != end:
                break
            level += 1
            settle(level)
            summarise(at(path[level], place[level]), block)
            block, k = path[level], place[level] + step
        while level > 0:
            place[level] = k
            slope, block = owed[at(block, k)], child[at(block, k)]
            level -= 1
            path[level] = block
            steepen(block, slope, level > 0)
            # Stop at the last entry at the latest: rounding may leave a little over.
            k, last = (0, count[block] - 1) if step > 0 else (count[block] - 1, 0)
            k, remaining, travelled = walk(block, k, last, step, remaining, travelled)

        share = remaining / rise[at(block, k)] if remaining < rise[at(block, k)] else 1.0
        left_share, right_share = (share, 1 - share) if step > 0 else (1 - share, share)
        root += step * (travelled + share * length[at(block, k)])
        fitted[i] = root

    root = fitted[-1] = min(max(root, 0.0), 1.0)
    for i in range(len(y) - 2, -1, -1):
        root = fitted[i] = min(max(fitted[i], root - gap(i), 0.0), root)
    return fitted
