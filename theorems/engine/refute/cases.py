"""Counts the distinct valid cases on which a conjecture has been evaluated exactly."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from theorems.engine.findings import Example
from theorems.engine.refute.by_solver import AtomSearch
from theorems.engine.refute.layout import every_atom_matters
from theorems.engine.refute.target import Sought, Target
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import Apply, Number, Term
from theorems.language.exact import Exact, is_rational, just_below

ENOUGH_CASES = 100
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

    def try_out(self, candidates: Iterable[Example], wanted: int) -> Example | None:
        """Add the valid ones until there are as many as wanted, or return a counterexample."""
        valid = Target(self._conjecture, Sought.EXAMPLE_OF_THE_HYPOTHESES)
        failing = Target(self._conjecture, Sought.COUNTEREXAMPLE)
        remaining = iter(candidates)
        while len(self) < wanted and (example := next(remaining, None)):
            if _key(example) not in self._seen and valid.judge(example):
                if witness := failing.judge(example, with_algebra=False):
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


def _key(example: Example) -> int:
    values = (value for atom in example.values for value in atom.values())
    return hash(repr((*example.constants.values(), *example.weights, *values)))


def _differs(variable: Term, value: Exact) -> Term:
    if is_rational(value):
        return Apply("!=", variable, Number(value))
    low = just_below(value)
    high = low + WIDTH_OF_AN_IRRATIONAL
    return Apply("or", Apply("<", variable, Number(low)), Apply(">", variable, Number(high)))
