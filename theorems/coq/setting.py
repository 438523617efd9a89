"""What a statement quantifies over, and what it assumes before the claim's own hypotheses."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from theorems.coq.claimed import Claimed
from theorems.coq.printing import Printer
from theorems.coq.scope import key_of_values
from theorems.coq.unknowns import Symbol, side_condition, symbols_in, type_of
from theorems.kernel.draws import draws_in
from theorems.kernel.names import free_counts, has_samples
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import Binder, Draw, Sort, Term, Unknown, Variable

Typed = list[tuple[str, str]]  # Names, each with its type.


class Setting(NamedTuple):
    symbols: Sequence[Symbol]
    counts: Sequence[Term]
    has_instances: bool
    has_averages: bool
    has_samples: bool = False  # Or draws.
    draws: Sequence[Draw] = ()
    measurable: Collection[str] = ()
    is_finite: bool = False

    @property
    def has_distribution(self) -> bool:
        return self.has_averages or self.is_finite or bool(self.measurable or self.draws)

    @property
    def label_counts(self) -> list[Symbol]:
        """The type of the instances depends on these, so they come before the distribution."""
        return [each for each in self.symbols if any(each == draw.count for draw in self.draws)]

    @property
    def other_symbols(self) -> list[Symbol]:
        return [each for each in self.symbols if each not in self.label_counts]

    @property
    def measured(self) -> list[Unknown | Draw]:
        """What is assumed to be measurable."""
        values = (each for each in (*self.symbols, *self.draws) if not isinstance(each, Variable))
        return [each for each in values if key_of_values(each) in self.measurable]

    def declared(self, printer: Printer) -> tuple[Typed, Typed, Typed]:
        """What makes up the instances; their distribution, if it is spoken of; and the rest."""
        counts, others = (
            [(printer.name_of(each), type_of(each, printer)) for each in symbols]
            for symbols in (self.label_counts, self.other_symbols)
        )
        space = [(printer.plain_instances, "Type")] * (self.has_instances or self.has_distribution)
        distribution = [("P", f"Distribution {printer.instances}")] * self.has_distribution
        return space + counts, distribution, others

    def variables(self, printer: Printer) -> list[str]:
        """Those of the statement, in order."""
        return [name for part in self.declared(printer) for name, _ in part]

    def assumed(self, printer: Printer) -> Typed:
        """Each with a name for it."""
        found = []
        if self.has_instances and not self.has_distribution:
            found.append(("some instance", "inhabited X"))
        for symbol in self.symbols:
            if condition := side_condition(symbol, self.counts, printer):
                role = "is a count" if symbol in self.counts else "gives classes"
                found.append((f"{symbol.name} {role}", condition))
        found += [(f"law of {each.name}", printer.has_chances(each)) for each in self.draws]
        for each in self.measured:
            found.append(
                (f"{each.name} is measurable", f"Measurable P {printer.as_function(each)}")
            )
        return found + [("finitely many instances", "finite P")] * self.is_finite


def setting_of(conjecture: Conjecture, claimed: Claimed) -> Setting:
    counts, draws = free_counts(conjecture.terms), draws_in(conjecture.terms)
    terms = [*claimed.terms, *draws]
    binders = [part for term in terms for part in term.parts if isinstance(part, Binder)]
    symbols = symbols_in([*counts, *terms])
    kinds = list(map(_kind, symbols))
    return Setting(
        sorted(symbols, key=lambda each: kinds.index(_kind(each))),
        counts,
        has_instances=any(each.ranges_over in (Sort.INSTANCE, Sort.SAMPLE) for each in binders),
        has_averages=any(each.reduction in ("E", "exists") for each in binders),
        has_samples=has_samples(terms),
        draws=draws,
    )


def _kind(symbol: Symbol) -> tuple[Sort, ...]:
    """Those of one kind are declared together."""
    return (*symbol.takes, symbol.sort) if isinstance(symbol, Unknown) else ()
