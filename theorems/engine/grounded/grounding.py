"""One kind of find at one extent, as a conjecture in constants alone, and its finds read back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import product

from theorems.engine.findings import Example
from theorems.engine.grounded.choosing import steering
from theorems.engine.grounded.extents import Extent, Extents
from theorems.engine.grounded.folding import applied, collected
from theorems.engine.grounded.writer import Place, Writer
from theorems.engine.refute.target import Sought
from theorems.kernel.binding import closed
from theorems.kernel.definedness import defined
from theorems.kernel.evaluate import OnReals
from theorems.kernel.names import symbols
from theorems.kernel.outcomes import Sample
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Apply,
    Number,
    Sort,
    Term,
    Unknown,
)
from theorems.kernel.writing_out import entry_name
from theorems.language.exact import Exact, is_rational, tidy
from theorems.language.shapes import is_guard


def statements_for(sought: Sought, conjecture: Conjecture) -> Sequence[Term]:
    """Those that judge a find. An example has no values for the others, which may be vast."""
    return conjecture.given if sought is Sought.EXAMPLE_OF_THE_HYPOTHESES else conjecture.terms


class Grounding:
    """Holds no more of the original than the find needs. The original judges each."""

    def __init__(
        self, original: Conjecture, extents: Extents, extent: Extent, sought: Sought
    ) -> None:
        self._terms = statements_for(sought, original)
        self._draws, self._sizes = extents.draws, extents.sizes(extent)
        self._is_wary = sought is Sought.UNDEFINED_TERM
        by_counts = extents.is_by_counts(extent)
        self._writer = writer = Writer(
            self._sizes, extent.atoms, self._draws, by_counts=by_counts, wary=self._is_wary
        )
        given = [part for each in original.given for part in self._hypotheses(each)]
        steps = tuple(writer.written(closed(each)) for each in original.steps if self._is_wary)
        is_shown = sought is not Sought.EXAMPLE_OF_THE_HYPOTHESES
        show = writer.written(closed(original.show)) if is_shown else TRUE
        ranges = [applied(">=", weight, ZERO) for weight in writer.weights if weight != ONE]
        ranges += [
            collected("or", (Apply("==", constant, Number(k)) for k in range(count)))
            for constant, count in writer.classes.items()
        ]
        self.conjecture = Conjecture(tuple(dict.fromkeys([*ranges, *given])), steps, show)
        # Whether the original has no find at this extent if the grounding has none.
        self.is_complete = not (by_counts and writer.learnt)

    def _hypotheses(self, hypothesis: Term) -> Iterator[Term]:
        if is_guard(hypothesis) and not self._is_wary:
            hypothesis = hypothesis.operands[0].operands[1].operands[0]  # What it needs.
        written = self._writer.written(closed(hypothesis))
        is_split = not self._is_wary or defined(written) == TRUE
        return _parts(written) if is_split else iter([written])

    @property
    def is_hopeless(self) -> bool:
        """Whether it is plain that nothing can be found."""
        if self._is_wary:
            return all(defined(each) == TRUE for each in self.conjecture.terms)
        return FALSE in self.conjecture.given

    @cached_property
    def steered(self) -> Conjecture:
        """The conjecture for the search in floating point."""
        given = self.conjecture.given
        more = steering(given, self._writer)
        return replace(self.conjecture, given=tuple(dict.fromkeys([*given, *more])))

    def restored(self, found: Example) -> Example | None:
        """The find with whole tables, in which a value that was not sought is 0.

        There is none if a value that must be a formula is irrational.
        """
        terms, known = self._terms, found.constants
        counts = {count.name: Fraction(size) for count, size in self._sizes.items()}
        weights = [found.world().value(each, {}) for each in self._writer.weights]
        tables: dict[str, dict[tuple[Place, ...], Exact]] = {}
        formulas: dict[str, Term] = {}
        uses = (part for term in terms for part in term.parts if isinstance(part, Unknown))
        for use in dict.fromkeys(uses):
            for places in self._places(use):
                name = self._writer.names.get(self._writer.cell(use.name, places), "")
                value = known.get(name, Fraction(0))
                if use.is_tabulated:
                    tables.setdefault(use.name, {})[places] = value
                elif is_rational(value):
                    formula = found.on_reals.functions.get(name, Number(value))
                    formulas[entry_name(use.name, places)] = formula
                else:
                    return None
        constant_names, function_names = symbols(terms)
        constants: dict[str, Exact] = {e: n for e, n in counts.items() if e not in constant_names}
        for name in constant_names:
            table = tables.get(name) or {(): counts.get(name, known.get(name, Fraction(0)))}
            constants |= {entry_name(name, places): table[places] for places in sorted(table)}
        values: list[dict[str, Exact]] = [{} for _ in weights]
        for name in function_names:
            for *classes, atom in sorted(tables[name]):
                values[atom][entry_name(name, classes)] = tables[name][(*classes, atom)]
        on_reals = OnReals(formulas, draws=self._draws)
        return Example(constants, list(map(tidy, weights)), values, on_reals=on_reals)

    def _places(self, use: Unknown) -> Iterator[tuple[Place, ...]]:
        writer = self._writer

        def options(place: Term) -> Sequence[Place]:
            if isinstance(place, Number):
                return range(int(place.value) + 1)
            if place.sort is Sort.SAMPLE:
                return list(map(Sample, product(writer.members, repeat=writer.size(place.count))))
            return range(writer.size(place.count) if place.count else len(writer.weights))

        return product(*map(options, use.places))


def _parts(condition: Term) -> Iterator[Term]:
    """Small conditions that all hold exactly where this one does."""
    if condition.op == "and":
        for operand in condition.operands:
            yield from _parts(operand)
    elif condition.op == "implies":
        premise, conclusion = condition.operands
        yield from (Apply("implies", premise, part) for part in _parts(conclusion))
    else:
        yield condition
