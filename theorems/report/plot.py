"""The graphs of a witness's functions, with the points at which the claim evaluates them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from math import nan
from typing import TYPE_CHECKING

from theorems.kernel.binding import with_values
from theorems.kernel.evaluate import At, Undefined, Value, World
from theorems.kernel.names import subterms
from theorems.kernel.outcomes import atom_of
from theorems.kernel.reals import Interval, Undecided
from theorems.kernel.specialising import specialised
from theorems.kernel.terms import SIGNS, ZERO, Number, Term, Unknown, Variable
from theorems.kernel.writing_out import entry_name
from theorems.language.exact import ExactWorld, just_below
from theorems.language.printer import text
from theorems.language.shapes import has_formula, is_over_reals
from theorems.plain import PlainWitness
from theorems.report.drawn import world_of
from theorems.report.lines import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SAMPLES = 200
MOST_CURVES = 6  # For one function.
LONGEST_LABEL = 60
Arguments = tuple[Fraction, ...]


def can_be_plotted(witness: PlainWitness) -> bool:
    return bool(_graphs(witness))


def _graphs(witness: PlainWitness) -> list[tuple[str, Unknown, Term]]:
    """The functions that take a number. A learner is drawn on the first few samples alone."""
    world = world_of(witness)
    learners = [each for each in world.entries if each.head.numbers] if world else []
    return [*(each for each in witness.keyed_formulas if each[1].numbers), *learners[:MOST_CURVES]]


def plot(witness: PlainWitness, ax: "Axes | None" = None) -> "Axes":
    if not can_be_plotted(witness):
        raise ValueError(
            f"the witness to {witness.problem.name!r} has no function of numbers to plot; "
            "its claim declares none under 'functions', so print it instead"
        )
    ax = ax or new_axes()
    curves = list(_curves(witness))
    low, high = _span([t for curve in curves for t in (*curve.marked, *curve.breaks)])
    handles = []
    for curve in curves:
        (line,) = ax.plot(*curve.graph(low, high))
        marked = [*map(as_float, curve.marked)], [curve.height(t) for t in curve.marked]
        ax.plot(*marked, linestyle="", marker="o", color=line.get_color())
        handles.append(line)
    ax.legend(handles, [short(curve.label) for curve in curves])
    ax.set_xlabel("t   (the claim evaluates the function at the dots)")
    ax.set_title(short(witness.problem.name), parse_math=False)
    ax.grid(color="0.9")
    return ax


def new_axes() -> "Axes":
    from matplotlib import pyplot

    return pyplot.subplots()[1]


class _Curve:
    """A function of its last argument, with any others fixed."""

    def __init__(
        self, formula: Term, fixed: Arguments, marked: Sequence[Fraction], label: str
    ) -> None:
        self._formula, self._fixed, self.marked, self.label = formula, fixed, marked, label
        self._world = World({}, [], [])
        self.breaks = sorted(set(self._breaks()))

    def _at(self, term: Term, t: Fraction) -> Fraction:
        return Interval.around(self._world.value(term, {}, (*self._fixed, t))).low

    def _breaks(self) -> Iterator[Fraction]:
        """Where the formula goes from one case to the next, if a linear test decides that."""
        for part in subterms(self._formula):
            if part.op in (*SIGNS, "min", "max", "abs", "sign"):
                test = part.operands[0] - (part.operands[1:] or [ZERO])[0]
                with suppress(Undefined, Undecided, ZeroDivisionError):
                    at_0, at_1 = (self._at(test, Fraction(t)) for t in (0, 1))
                    if self._at(test, root := at_0 / (at_0 - at_1)) == 0:
                        yield root

    def height(self, t: Fraction) -> float:
        try:
            return as_float(self._at(self._formula, t))
        except (Undefined, Undecided):
            return nan

    def graph(self, low: Fraction, high: Fraction) -> tuple[list[float], list[float]]:
        """Each case is drawn by itself, so that no line bridges a jump."""
        ts, heights = [], []
        step = (high - low) / SAMPLES
        for start, end in pairwise([low, *self.breaks, high]):
            steps, margin = int((end - start) / step) + 1, (end - start) / 10**6
            inside = [start + (end - start) * i / steps for i in range(1, steps)]
            piece = [start + margin, *inside, end - margin]
            ts += [*map(as_float, piece), nan]
            heights += [*map(self.height, piece), nan]
        return ts, heights


def _curves(witness: PlainWitness) -> Iterator[_Curve]:
    evaluated, formulas = _evaluated(witness), witness.on_reals.functions
    for key, head, body in _graphs(witness):
        marked: dict[Arguments, list[Fraction]] = {}
        for *fixed, last in sorted(numbers for name, numbers in evaluated if name == key):
            marked.setdefault(tuple(fixed), []).append(last)
        marked = marked or {(Fraction(0),) * (len(head.numbers) - 1): []}
        for others, points in list(marked.items())[:MOST_CURVES]:
            values = dict(zip(head.numbers, [*map(Number, others), Variable("t")], strict=True))
            label = text(with_values(head, values)) if others else f"{text(head)} = {text(body)}"
            yield _Curve(formulas[key], others, points, label)


class _Recording(ExactWorld):
    """Notes the arguments of each function that it evaluates."""

    def __init__(self, witness: PlainWitness) -> None:
        world = witness.world()
        super().__init__(world.constants, world.weights, world.values, world.on_reals)
        self.evaluated: set[tuple[str, Arguments]] = set()

    def value(self, term: Term, at: At, bound: tuple[Value, ...] = ()) -> Value:
        if has_formula(term) and term.numbers:
            arguments = tuple(just_below(self.value(each, at, bound)) for each in term.numbers)
            places = [atom_of(self.value(each, at, bound)) for each in term.places]
            self.evaluated.add((entry_name(term.name, places), arguments))
        elif is_over_reals(term):
            with suppress(Undecided):
                point = self.on_reals.points.get(specialised(term, self, at, bound))
                if point is not None:
                    self.value(term.body, at, (*bound, point))
        return super().value(term, at, bound)


def _evaluated(witness: PlainWitness) -> set[tuple[str, Arguments]]:
    world = _Recording(witness)
    for statement in witness.problem.statements:
        with suppress(Undefined, Undecided):
            for at in world.placements(statement.term):
                world.value(statement.term, at)
    return world.evaluated


def _span(points: Sequence[Fraction]) -> tuple[Fraction, Fraction]:
    """A range that holds the points, and some of the graph on either side."""
    low, high = min(points, default=Fraction(0)), max(points, default=Fraction(0))
    margin = (high - low) / 3 or Fraction(1)
    return low - margin, high + margin


def as_float(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        return nan


def short(label: str) -> str:
    label = printable(label)
    return label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 3]}..."
