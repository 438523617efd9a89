"""Few samples in Fractions, by the kernel's evaluator."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from math import prod
from typing import Any

from theorems.empirical.case_data import as_typed
from theorems.empirical.samples.learners import axes_of
from theorems.empirical.samples.rows import SampledRows
from theorems.engine.numeric.rows import axes_in
from theorems.kernel.draws import ANYWHERE
from theorems.kernel.evaluate import OnReals
from theorems.kernel.terms import Binder, Number, Sort, Term, Unknown
from theorems.language.shapes import is_over_reals, is_over_samples

MOST_WORK = 1_000_000  # In operations, for one statement.


def is_affordable(term: Term, rows: SampledRows) -> bool:
    source, law = rows.source, rows.source.law

    @cache
    def work(part: Term) -> int:
        """A binder that depends on nothing around it is worked out once, and counted apart."""
        inside = 1 + sum(work(e) for e in part.operands if e.reach or not isinstance(e, Binder))
        if not isinstance(part, Binder) or is_over_reals(part) or part.sort is Sort.LAW:
            return inside
        size = law.size(part.count)
        return inside * int(source.kinds**size if is_over_samples(part) else size**part.binds)

    apart = {term, *(each for each in term.parts if isinstance(each, Binder) and not each.reach)}
    places = prod(map(law.size, axes_in(term, rows.places).values()))
    has_closed_laws = not any(each.law.instances or each.law.classes for each in law.coins)
    return has_closed_laws and places * sum(map(work, apart)) <= MOST_WORK


def with_samples(plain: OnReals, rows: SampledRows, uses: Mapping[str, Unknown]) -> OnReals:
    """``uses`` has one for each learner."""
    draws = [coin.with_operands([ANYWHERE, coin.law]) for coin in rows.source.law.coins]
    formulas: Any = ChainMap(_Learnt(rows, uses), plain.functions)  # type: ignore[arg-type]
    return replace(plain, functions=formulas, draws=draws)


class _Learnt(Mapping[str, Term]):
    """The values of learners, under names such as ``s[0:1 2:0,3]``. Each is read when needed."""

    def __init__(self, rows: SampledRows, uses: Mapping[str, Unknown]) -> None:
        self._rows, self._uses = rows, uses
        self._known: dict[str, Term] = {}

    def __getitem__(self, key: str) -> Term:
        if key not in self._known:
            name, _, inside = key.removesuffix("]").partition("[")
            takes, places = self._uses[name].takes, inside.split(",")
            samples = [
                e.split() for e, sort in zip(places, takes, strict=True) if sort is Sort.SAMPLE
            ]
            pools = [self._rows.source.every(len(each)) for each in samples]
            (table,) = self._rows.learners[name].table(pools, [list(map(self._place, samples))])
            cell = table[tuple(int(places[i]) for i in axes_of(takes))]
            self._known[key] = Number(as_typed(cell, name).item())
        return self._known[key]

    def _place(self, members: list[str]) -> int:
        law = self._rows.source.law
        digits = [int(digit) for each in members for digit in each.split(":")]
        sizes = [law.size(None), *law.sides(law.coins)] * len(members)
        place = 0
        for digit, size in zip(digits, sizes, strict=True):
            place = place * size + digit
        return place

    def __iter__(self) -> Iterator[str]:
        return iter(self._known)

    def __len__(self) -> int:
        return len(self._known)
