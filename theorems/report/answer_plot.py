"""A formula against its constant, and the region in which a condition holds."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import nan
from typing import TYPE_CHECKING

from theorems.kernel.evaluate import Undefined, World
from theorems.kernel.names import free_counts
from theorems.kernel.reals import Interval, Undecided
from theorems.kernel.terms import Term
from theorems.language.claim import Problem
from theorems.language.printer import text
from theorems.plain import PlainBoundResult, PlainWhenResult, Solution
from theorems.report.plot import as_float, new_axes, short

if TYPE_CHECKING:
    from matplotlib.axes import Axes

POINTS, POINTS_A_SIDE = 400, 150
CURVES = 5
MOST_CLASSES = 12
STEEP = 4  # Near a pole, the axis ends at so many times the typical spread.


def plot_formula(result: PlainBoundResult, ax: "Axes | None" = None) -> "Axes":
    """With two constants, there is a curve for each of a few values of the second."""
    problem, solution = result.bound, result.solution
    if result.formula is None or solution.guess is None:
        raise ValueError(
            f"{problem.name!r} has no formula to plot; set in_terms_of, and see its notes"
        )
    ax = ax or new_axes()
    first, *others = sorted(problem.in_terms_of, key=lambda name: _is_count(problem, name))
    along = _values(problem, solution, first, POINTS)
    marker = "o" if _is_count(problem, first) else ""
    every = []
    for fixed in product(*(_values(problem, solution, name, CURVES)[:CURVES] for name in others)):
        pins = dict(zip(others, fixed, strict=True))
        heights = [_value(solution.guess, solution, pins | {first: t}) for t in along]
        label = ", ".join(f"{name} = {float(value):.3g}" for name, value in pins.items())
        ax.plot([*map(as_float, along)], heights, marker=marker, label=short(label))
        every += [height for height in heights if height == height]
    _cut_off_poles(ax, sorted(every))
    if others:
        ax.legend()
    extreme = "greatest" if problem.direction == "maximize" else "least"
    ax.set_xlabel(short(first), parse_math=False)
    ax.set_ylabel(short(f"{extreme} {problem.objective}"), parse_math=False)
    return _titled(ax, problem, result.formula)


def plot_condition(result: PlainWhenResult, ax: "Axes | None" = None) -> "Axes":
    """Against the first constant of ``in_terms_of``. A second is held at its middle."""
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    claim, solution = result.claim, result.solution
    if result.condition is None or solution.guess is None or claim.solve_for is None:
        raise ValueError(f"{claim.name!r} has no condition to plot; see its notes")
    ax = ax or new_axes()
    names = [claim.solve_for, *claim.in_terms_of[:1]]
    pins = {name: _values(claim, solution, name, 3)[1] for name in claim.in_terms_of[1:]}
    axes = [
        _values(claim, solution, name, POINTS_A_SIDE if names[1:] else POINTS) for name in names
    ]
    across, up = axes[0], axes[1] if names[1:] else [Fraction(0), Fraction(1)]
    holds = [
        [
            _value(solution.guess, solution, pins | dict(zip(names, (t, u), strict=False)))
            for t in across
        ]
        for u in up
    ]
    colours = {"it fails" if result.exact else "not decided": "#f0b8a8", "it holds": "#4c86b8"}
    palette = ListedColormap(list(colours.values()))
    ax.pcolormesh(
        [*map(as_float, across)], [*map(as_float, up)], holds, cmap=palette, vmin=0, vmax=1
    )
    ax.legend(handles=[Patch(color=colour, label=label) for label, colour in colours.items()])
    ax.set_xlabel(short(names[0]), parse_math=False)
    if names[1:]:
        ax.set_ylabel(short(names[1]), parse_math=False)
    else:
        ax.set_yticks([])
    held = "".join(f", at {name} = {float(value):.3g}" for name, value in pins.items())
    return _titled(ax, claim, text(solution.guess) + held)


def _titled(ax: "Axes", problem: Problem, answer: str) -> "Axes":
    ax.set_title(f"{short(problem.name)}\n{short(answer)}", parse_math=False)
    return ax


def _is_count(problem: Problem, name: str) -> bool:
    return any(c.name == name for c in free_counts([each.term for each in problem.statements]))


def _values(problem: Problem, solution: Solution, name: str, how_many: int) -> list[Fraction]:
    low, high = solution.spans[name]
    if _is_count(problem, name):
        return [Fraction(i) for i in range(int(low), min(int(high), int(low) + MOST_CLASSES) + 1)]
    return [low + (high - low) * Fraction(2 * i + 1, 2 * how_many) for i in range(how_many)]


def _value(term: Term, solution: Solution, constants: Mapping[str, Fraction]) -> float:
    """NaN where the hypotheses do not allow the constants."""
    world = World(constants, [], [])
    with suppress(Undefined, Undecided):
        if world.value(solution.allowed, {}):
            value = world.value(term, {})
            return float(value) if isinstance(value, bool) else as_float(Interval.around(value).low)
    return nan


def _cut_off_poles(ax: "Axes", heights: Sequence[float]) -> None:
    if heights:
        low, high = heights[len(heights) // 10], heights[len(heights) * 9 // 10]
        margin = (high - low) / 2
        if heights[-1] > high + STEEP * (high - low) > high:
            ax.set_ylim(min(heights[0], low) - margin / 10, high + margin)
        elif heights[0] < low - STEEP * (high - low) < low:
            ax.set_ylim(low - margin, heights[-1] + margin / 10)
