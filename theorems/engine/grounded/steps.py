"""What it takes to go through a term at every atom, class and sample, without doing so."""

import math
from collections.abc import Mapping, Sequence

from theorems.engine import limits
from theorems.kernel.terms import Binder, Draw, Number, Sort, Term, Variable

Counts = Mapping[Variable, int]  # The size of each count that is not fixed.


def size_of(count: Term | None, counts: Counts) -> int:
    assert isinstance(count, Number | Variable)
    return int(count.value) if isinstance(count, Number) else counts[count]


class Steps:
    """``by_counts`` if one sample stands for all its reorderings."""

    def __init__(self, counts: Counts, atoms: int, draws: Sequence[Draw], by_counts: bool) -> None:
        self._counts, self._atoms, self._by_counts = counts, atoms, by_counts
        self._members = atoms * math.prod(size_of(e.count or Number(2), counts) for e in draws)
        self._known: dict[Term, float] = {}

    def turns(self, binder: Binder) -> float:
        """How often the binder's body is looked at."""
        if binder.ranges_over is Sort.INSTANCE:
            return float(self._atoms**binder.binds)
        if not binder.count:
            return 1
        size = size_of(binder.count, self._counts)
        if binder.ranges_over is Sort.CLASS:
            return size
        if size * math.log(self._members) > math.log(limits.MOST_STEPS_OF_A_JUDGEMENT):
            return math.inf
        return math.comb(size + self._members - 1, size) if self._by_counts else self._members**size

    def of(self, term: Term) -> float:
        if term not in self._known:
            steps = sum(map(self.of, (term.at,) if isinstance(term, Draw) else term.operands))
            if isinstance(term, Binder):
                is_sampled = term.ranges_over is Sort.SAMPLE
                steps = self.turns(term) * (
                    steps + (size_of(term.count, self._counts) if is_sampled else 1)
                )
            self._known[term] = 1 + steps
        return self._known[term]
