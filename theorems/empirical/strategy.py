"""The Hypothesis strategy for a claim's cases."""

import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import islice, product
from numbers import Integral
from random import Random
from typing import Any, NamedTuple

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st

from theorems.api import Engine
from theorems.claims import Claim
from theorems.empirical.arithmetic import by_entry
from theorems.empirical.case_data import (
    Array,
    as_typed,
    formula,
    formula_text,
    read_counts,
    read_formulas,
    require_known,
    subscript_sizes,
)
from theorems.empirical.cases import TRUTHS, Case, case_with
from theorems.engine.formulas.approximating import approximated
from theorems.engine.refute.building import Builder
from theorems.engine.refute.layout import Layout, affordable_atoms, most_instances
from theorems.engine.refute.sizes import Sized, small_sizes
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import Number, Term, Variable, free_counts, symbols, unknowns
from theorems.kernel.writing_out import entry_name
from theorems.language.errors import quote
from theorems.language.printer import text

MOST_CLASSES = 4
TRIES_FOR_A_FIRST_CASE = 6
MOST_FORMULAS_TRIED = 400
MOST_FORMULAS_KEPT = 6
LARGEST_WISH = 89  # Hypothesis would mix numbers from the source of other modules into more.
WEIGHTS = (1, 2, 3, 4, 5, 7, 10, 100, 1000)
# Tried for an unknown function of numbers. The argument is that of a margin loss.
FORMULAS = (
    "{t}",
    "0",
    "1 - {t}",
    "max(0, 1 - {t})",
    "min(1, max(0, (1 - {t})/2))",
    "{t}**2",
    "1/4",
    "abs({t})",
    "min(1, max(0, (1 + {t})/2))",
    "min(1, {t})",
    "ind({t} < 0) + ind({t} == 0)/2",
    "max(0, 1 - abs({t}))/4",
)


def cases(claim: Claim, /, *, max_atoms: int = 4, **fixed: Any) -> st.SearchStrategy[Case]:
    """A Hypothesis strategy for exact cases that meet the claim's hypotheses.

    A case shrinks to few atoms and classes, equal weights and simple numbers. A count that is not
    fixed goes up to 4.

    Parameters
    ----------
    claim
    max_atoms
        Fewer are drawn if the claim ranges over three instances or more at once.
    **fixed
        Values that are not drawn: a number or an array for a constant or a count, or a formula for
        an unknown function of numbers. A float counts as the decimal that it prints as.

    Raises
    ------
    ValueError
        If a name is not the claim's. Also, once the test runs, if no case can be built.
    """
    require_known(claim, fixed)
    if not isinstance(max_atoms, Integral) or max_atoms < 1:
        raise ValueError(f"max_atoms must be a whole number from 1 up, got {quote(max_atoms)}")
    drawer = _Drawer(claim, int(max_atoms), fixed)
    # Finding the sizes that have a case takes a while, so it waits until a test needs it.
    return st.deferred(lambda: drawer.strategy())


class _Wishes(NamedTuple):
    """As ``Builder`` takes them."""

    weights: Sequence[int]
    constants: Mapping[str, int]
    atoms: Sequence[Mapping[str, int]]


class _Setting:
    """A size for each count and a formula for each unknown function."""

    def __init__(
        self, conjecture: Conjecture, counts: Mapping[str, int], formulas: Mapping[str, Term]
    ) -> None:
        self.counts, self.formulas = counts, formulas
        sizes: dict[Term, Term] = {Variable(name): Number(size) for name, size in counts.items()}
        # Hypotheses on all reals are met at a few numbers here. A Case then has them proved.
        finite = approximated(conjecture, formulas, ())
        self._conjecture = Sized(finite, sizes).written_out
        self.constants, self.functions = symbols(self._conjecture.terms)
        self._builders: dict[int, Builder] = {}

    def builder(self, atoms: int) -> Builder:
        if atoms not in self._builders:
            self._builders[atoms] = Builder(Layout(self._conjecture, atoms))
        return self._builders[atoms]


class _Drawer:
    def __init__(self, claim: Claim, max_atoms: int, fixed: Mapping[str, Any]) -> None:
        self._claim = claim
        self._conjecture = Conjecture(claim.conjecture.given, (), claim.show.term)
        self._constants, self._functions = symbols(self._conjecture.terms)
        self._formulas = read_formulas(claim, fixed)
        self._fixed = {n: as_typed(each, n) for n, each in fixed.items() if n not in self._formulas}
        self._counts = read_counts(claim, self._fixed)
        for name, array in self._fixed.items():
            if name not in self._constants:
                raise ValueError(
                    f"{name} is not a constant of {claim.name}, so it cannot be fixed; state it in "
                    "a hypothesis, or pass it to Case with the arrays of a drawn case"
                )
            if array.shape != (sizes := subscript_sizes(claim, name, self._counts)):
                raise ValueError(f"{name} has shape {array.shape}; pass one of shape {sizes}")
        is_cheap = 1 <= most_instances(self._conjecture) <= 2
        self._max_atoms = min(
            max_atoms, max_atoms if is_cheap else affordable_atoms(self._conjecture)
        )
        self._truths: dict[Term, bool | None] = {}

    def strategy(self) -> st.SearchStrategy[Case]:
        found = list(self._settings())
        if not found:
            raise ValueError(
                f"no case of {self._claim.name} could be built on up to {self._max_atoms} atoms; "
                "see whether check finds its hypotheses vacuous, or else fix a count, a constant "
                'or a formula, as in cases(claim, K=5, phi="t*t")'
            )
        wish = st.integers(0, LARGEST_WISH)

        @st.composite
        def case(draw: st.DrawFn) -> Case:
            setting, fewest = draw(st.sampled_from(found))
            constants = {name: draw(wish) for name in setting.constants}
            atom = st.tuples(st.sampled_from(WEIGHTS), *[wish] * len(setting.functions))
            atoms = draw(st.lists(atom, min_size=fewest, max_size=self._max_atoms))
            values = [dict(zip(setting.functions, each[1:], strict=True)) for each in atoms]
            wishes = _Wishes([each[0] for each in atoms], constants, values)
            return self._case(setting, wishes) or reject()

        return case()

    def _settings(self) -> Iterator[tuple[_Setting, int]]:
        """Those that have a case, each with the fewest atoms on which one was found."""
        free = [each.name for each in free_counts(self._conjecture.terms)]
        free = [name for name in free if name not in self._counts]
        for sizes in small_sizes(len(free), MOST_CLASSES):
            counts = self._counts | dict(zip(free, sizes, strict=True))
            settings = (
                _Setting(self._conjecture, counts, each) for each in self._formula_choices()
            )
            possible = ((each, fewest) for each in settings if (fewest := self._fewest_atoms(each)))
            yield from islice(possible, MOST_FORMULAS_KEPT)

    def _formula_choices(self) -> Iterator[dict[str, Term]]:
        """The plainest first. With no function left to choose there is one."""
        arities = unknowns(self._conjecture.terms)
        free = {
            name: _formulas(name, n) for name, n in arities.items() if name not in self._formulas
        }
        places = (ranks for top in range(len(FORMULAS)) for ranks in _up_to(top, len(free)))
        for ranks in islice(places, MOST_FORMULAS_TRIED):
            chosen = zip(free.items(), ranks, strict=True)
            yield self._formulas | {name: formulas[rank] for (name, formulas), rank in chosen}

    def _fewest_atoms(self, setting: _Setting) -> int | None:
        random = Random(0)

        def some(names: Sequence[str], most: int) -> dict[str, int]:
            return {name: random.randint(0, most) for name in names}

        for size, attempt in product(range(1, self._max_atoms + 1), range(TRIES_FOR_A_FIRST_CASE)):
            most = min(attempt**3, LARGEST_WISH)
            atoms = [some(setting.functions, most) for _ in range(size)]
            weights = random.choices(WEIGHTS[: most + 1], k=size)
            if self._case(setting, _Wishes(weights, some(setting.constants, most), atoms)):
                return size
        return None

    def _case(self, setting: _Setting, wishes: _Wishes) -> Case | None:
        fixed = by_entry(self._fixed) | {name: Fraction(n) for name, n in setting.counts.items()}
        example = setting.builder(len(wishes.atoms)).build(*wishes, fixed)
        if example is None:
            return None
        constants = {**example.constants, **fixed}
        named: dict[str, Any] = {
            name: self._array(name, setting, constants) for name in self._constants
        }
        for name in self._functions:
            named[name] = [self._array(name, setting, atom).tolist() for atom in example.values]
        for name, term in setting.formulas.items():
            named[name] = formula_text(self._claim, name, term)
        with suppress(ValueError):  # The case has the last word on the hypotheses.
            return case_with(self._truth, self._claim, wishes.weights, named)
        return None

    def _array(self, name: str, setting: _Setting, values: Mapping[str, Fraction]) -> Array:
        """With 0 for an entry that the claim never reaches."""
        array = np.empty(subscript_sizes(self._claim, name, setting.counts), dtype=object)
        for at in np.ndindex(array.shape):
            array[at] = values.get(entry_name(name, at) if at else name, Fraction(0))
        return array

    def _truth(self, statement: Term) -> bool | None:
        if statement not in self._truths:
            result = self._engine.check(Claim(show=text(statement)))
            self._truths[statement] = TRUTHS.get(result.verdict)
        return self._truths[statement]

    @cached_property
    def _engine(self) -> Engine:
        """Its solver ends when the strategy and its cases are gone, or else at exit."""
        engine = Engine()
        weakref.finalize(self, engine.__exit__)
        return engine


def _formulas(name: str, arity: int) -> list[Term]:
    """With several arguments, of their product, as a loss is of the label times the score."""
    letter = "u" if name.startswith("t") else "t"
    factors = "*".join(f"{letter}{i + 1}" for i in range(arity))
    argument = letter if arity == 1 else f"({factors})"
    return [formula(name, arity, each.format(t=argument)) for each in FORMULAS]


def _up_to(top: int, length: int) -> Iterator[tuple[int, ...]]:
    """The tuples whose largest number is ``top``."""
    return (each for each in product(range(top + 1), repeat=length) if max(each, default=0) == top)
