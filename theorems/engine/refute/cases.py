"""Counts the distinct valid cases on which a conjecture has been evaluated exactly."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from random import Random

from theorems.engine.findings import Example
from theorems.engine.refute.by_solver import AtomSearch
from theorems.engine.refute.layout import Point, every_atom_matters
from theorems.engine.refute.target import Sought, Target
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import Apply, Number, Term
from theorems.language.exact import Exact, is_rational, just_below

ENOUGH_CASES = 100
MOST_MOVED = 24  # Of one case's values, on the way to general position.
WIDTH_OF_AN_IRRATIONAL = Fraction(1, 10**30)


class Cases:
    def __init__(self, conjecture: Conjecture) -> None:
        self._conjecture = conjecture
        self._seen: set[int] = set()
        self.are_all = False  # Whether there is no other.

    def __len__(self) -> int:
        return len(self._seen)

    def add(self, example: Example) -> None:
        """One that is valid, and is no counterexample."""
        self._seen.add(_key(example))

    def try_out(self, candidates: Iterable[Example], wanted: float) -> Example | None:
        """Add the valid ones until there are as many as wanted, or return a counterexample."""
        valid = Target(self._conjecture, Sought.EXAMPLE_OF_THE_HYPOTHESES)
        failing = Target(self._conjecture, Sought.COUNTEREXAMPLE)
        remaining = iter(candidates)
        while len(self) < wanted and (example := next(remaining, None)):
            if _key(example) not in self._seen and valid.judge(example):
                if witness := failing.judge_past_ties(example):
                    return witness
                self.add(example)
        return None

    def from_solver(self, search: AtomSearch, atoms: int) -> Iterator[Example]:
        """Each model of the hypotheses in turn, for when they leave too little room for chance."""
        layout, others = search.layout(atoms), list[Term]()
        for _ in range(ENOUGH_CASES):
            answer = search.ask(layout, extra=others)
            if not (example := search.witness(layout, answer.model)):
                # With an average, more atoms would make more cases.
                is_last = answer.contradiction and bool(others)
                self.are_all = is_last and not every_atom_matters(self._conjecture)
                return
            yield example
            point = layout.point(example, range(atoms))
            others.append(Apply("or", *(_differs(each, point[each]) for each in layout.variables)))


def in_general_position(search: AtomSearch, start: Example, random: Random) -> Iterator[Example]:
    """Valid cases, as one value of the start after another moves to a number with no pattern.

    A solver's models are special, with equal weights and ties, and a false identity may hold there.
    """
    for size in range(start.size, start.size + 1 + every_atom_matters(search.target.conjecture)):
        layout = search.layout(size)
        point, moved = layout.point(start, [i % start.size for i in range(size)]), Point()
        for variable in layout.variables[:MOST_MOVED]:
            if not search.solver.has_time():
                return
            share = Fraction(random.randint(3, 23), 97)
            near = Fraction(just_below(point[variable])).limit_denominator(100)
            values = (near * (1 - share), near * (1 + share)) if near else (share, -share)
            for value in values:
                # If the hypotheses tie other values to this one, the solver moves those along.
                example = search.target.judge(layout.example(point | {variable: value}))
                if not example:
                    answer = search.ask(layout, moved | {variable: value}, glance=True)
                    example = search.witness(layout, answer.model)
                if example:
                    point, moved[variable] = layout.point(example, range(size)), value
                    yield example
                    break


def _key(example: Example) -> int:
    values = (value for atom in example.values for value in atom.values())
    return hash(repr((*example.constants.values(), *example.weights, *values)))


def _differs(variable: Term, value: Exact) -> Term:
    if is_rational(value):
        return Apply("!=", variable, Number(value))
    low = just_below(value)
    high = low + WIDTH_OF_AN_IRRATIONAL
    return Apply("or", Apply("<", variable, Number(low)), Apply(">", variable, Number(high)))
