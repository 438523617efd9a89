"""Grounding over classes: a conjecture at one size for each count, and its finds read back."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product

from theorems.engine import limits
from theorems.engine.findings import Example
from theorems.engine.refute.target import Sought, Target
from theorems.kernel.binding import instance
from theorems.kernel.logic import joined_by_and
from theorems.kernel.names import counts_in, free_counts, subterms, symbols
from theorems.kernel.proof import Conjecture
from theorems.kernel.substitution import with_counts
from theorems.kernel.terms import Apply, Number, Term, TooLarge, Unknown
from theorems.kernel.writing_out import entry_name, write_out
from theorems.language.shapes import is_classifier, is_entry

Sizes = tuple[int, ...]  # One for each count that is not fixed.


def has_many_classes(conjecture: Conjecture) -> bool:
    """Whether a fixed count is so large that writing it out is a last resort."""
    return any(
        isinstance(n, Number) and n.value > limits.FEW_CLASSES for n in counts_in(conjecture.terms)
    )


def small_sizes(counts: int, most: int) -> list[Sizes]:
    """Each way to size the counts up to ``most``, the fewest classes first."""
    return sorted(product(range(1, most + 1), repeat=counts), key=lambda sizes: (sum(sizes), sizes))


def scales_in(conjecture: Conjecture) -> list[int]:
    """A claim that mentions 40 or 1/40 may change its truth where a count is near 40."""
    numbers = {p.value for t in conjecture.terms for p in subterms(t) if isinstance(p, Number)}
    scales = {math.floor(max(abs(value), 1 / abs(value))) for value in numbers if value}
    return sorted({scale + step for scale in scales for step in (0, 1, 2)})


def suggested_sizes(conjecture: Conjecture, above: int) -> list[Sizes]:
    counts = len(free_counts(conjecture.terms))
    return [
        tuple(size if i == large else 2 for i in range(counts))
        for size in scales_in(conjecture)
        for large in range(counts)
        if above < size <= limits.LARGEST_COUNT
    ]


@dataclass(frozen=True)
class Sized:
    """A conjecture with a number for each count."""

    original: Conjecture
    sizes: Mapping[Term, Term]

    @cached_property
    def fixed(self) -> Conjecture:
        """The conjecture at these sizes, still with its sums and subscripts."""
        *others, show = (with_counts(term, self.sizes) for term in self.original.terms)
        pinned = (Apply("==", count, size) for count, size in self.sizes.items())
        hypotheses = len(self.original.given)
        return Conjecture((*pinned, *others[:hypotheses]), tuple(others[hypotheses:]), show)

    @cached_property
    def written_out(self) -> Conjecture:
        """The conjecture with no classes. What is found for it is judged by the original."""
        given = [part for each in self.fixed.given for part in joined_by_and(write_out(each))]
        for name, count in self._classifiers.items():
            value = Unknown(name, instance("x"))
            given.append(Apply("or", *(Apply("==", value, Number(i)) for i in range(count))))
        return Conjecture(
            tuple(given), tuple(map(write_out, self.fixed.steps)), write_out(self.fixed.show)
        )

    @cached_property
    def _parts(self) -> list[Term]:
        return [part for term in self.fixed.terms for part in term.parts]

    @cached_property
    def _classifiers(self) -> dict[str, int]:
        return {part.name: size_of(part) for part in self._parts if is_classifier(part)}

    def restored(self, example: Example, sought: Sought) -> Example | None:
        """A find for ``written_out``, as one for the original. An undefined term comes first."""
        filled = self.filled(example)
        kinds = [Sought.UNDEFINED_TERM, sought] if sought is Sought.COUNTEREXAMPLE else [sought]
        return next(
            filter(None, (Target(self.original, kind).judge(filled) for kind in kinds)), None
        )

    def filled(self, example: Example, like: Callable[[Sizes], Sequence[int]] = tuple) -> Example:
        """The example with whole arrays. An entry is the one that it is ``like``, or else 0."""

        def table(names: list[str], values: Mapping[str, Fraction]) -> dict[str, Fraction]:
            return {
                entry_name(name, at): values.get(entry_name(name, like(at)), Fraction(0))
                for name in names
                for at in product(*map(range, self._shape(name)))
            }

        constants, functions = symbols(self.original.terms)
        values = [table(functions, each) for each in example.values]
        return Example(table(constants, example.constants), example.weights, values)

    def _shape(self, name: str) -> list[int]:
        uses = [part.subscripts for part in self._parts if is_entry(part) and part.name == name]
        shape = [max(map(size_of, position)) for position in zip(*uses, strict=True)]
        if math.prod(shape) > limits.MOST_ENTRIES:
            raise TooLarge(f"an array has over {limits.MOST_ENTRIES:,} entries")
        return shape


def size_of(chosen: Term) -> int:
    """The fixed count of a class or binder. For a numeral, the least count that has it."""
    if isinstance(chosen, Number):
        return int(chosen.value) + 1
    assert isinstance(chosen.count, Number)
    return int(chosen.count.value)
