"""Makes valid cases of a claim: it chooses sizes and formulas, and has the numbers built."""

import atexit
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product
from math import prod
from random import Random
from typing import Any, NamedTuple

import numpy as np

from theorems.api import Engine
from theorems.claims import Claim
from theorems.empirical.arithmetic import by_entry
from theorems.empirical.case_code import Passed
from theorems.empirical.case_data import (
    Array,
    as_typed,
    formula,
    formula_text,
    numbers_in,
    read_axes,
    read_counts,
    read_formulas,
    read_places,
    size_of,
    subscript_sizes,
    table_shape,
)
from theorems.empirical.case_learning import Learning
from theorems.empirical.case_marks import at_marks, is_a_mark, mark_values
from theorems.empirical.case_names import names_of, points_in
from theorems.empirical.case_places import aligned_at
from theorems.empirical.cases import Case, PrintedClaim, truth_by
from theorems.empirical.samples.labels import labels_of
from theorems.empirical.samples.options import Sampling
from theorems.engine.findings import Example
from theorems.engine.formulas.approximating import approximated
from theorems.engine.formulas.templates import Template
from theorems.engine.refute.building import Builder
from theorems.engine.refute.layout import Layout, affordable_atoms, most_instances, value_at
from theorems.engine.refute.sizes import Sized, small_sizes
from theorems.kernel.binding import applied
from theorems.kernel.conditions import worked_out
from theorems.kernel.names import free_counts, names_in, symbols, unknowns
from theorems.kernel.proof import Conjecture
from theorems.kernel.terms import ZERO, Number, Term, Unknown, Variable
from theorems.kernel.writing_out import entry_name
from theorems.language.exact import is_rational
from theorems.language.formulas import named_formula
from theorems.language.printer import as_written, text

MOST_CLASSES = 4
LARGEST_SAMPLE = 3
MOST_SAMPLES = 100
TRIES_FOR_A_START = 4  # On each number of atoms.
MOST_FORMULAS_TRIED = 27
MOST_FORMULAS_KEPT = 6
GROUPS = 3  # Of atoms, which the later instances of a function tell apart.
LARGEST_WISH = 89  # From 100 up, Hypothesis mixes in numbers from the source of loaded modules.
WEIGHTS = (1, 2, 3, 4, 5, 7, 10, 100, 1000)
# Tried for an unknown function of numbers. Most are margin losses.
FORMULAS = (
    "{t}",
    "0",
    "1/4",
    "1 - {t}",
    "max(0, 1 - {t})",
    "min(1, max(0, (1 - {t})/2))",
    "{t}**2",
    "abs({t})",
    "min(1, max(0, (1 + {t})/2))",
    "min(1, {t})",
    "ind({t} < 0) + ind({t} == 0)/2",
)


class Wishes(NamedTuple):
    """The first three are as ``Builder`` takes them."""

    weights: Sequence[int | Fraction]
    constants: Mapping[str, int]
    atoms: Sequence[Mapping[str, int]]
    # For each fixed instance and class, modulo how many there are; and the seed of each learner.
    places: Mapping[str, int]


class Setting:
    """The claim at one size for each count, and with one formula for each unknown function."""

    def __init__(
        self, conjecture: Conjecture, counts: Mapping[str, int], formulas: Mapping[str, Term]
    ) -> None:
        self.counts, self.formulas = counts, formulas
        tables = {f: takes for f, takes in unknowns(conjecture.terms).items() if f not in formulas}
        self.template = Template(tables, lambda _: [], GROUPS)  # Its factors are drawn.
        sizes: dict[Term, Term] = {Variable(name): Number(size) for name, size in counts.items()}
        # Hypotheses on all reals are met at a few numbers here. A Case then has them proved.
        plain = approximated(conjecture, self._value, ())
        self._conjecture = Sized(plain, sizes).written_out
        self.constants, self.functions = _own_symbols(self._conjecture.terms)
        self._builders: dict[int, Builder] = {}

    def _value(self, unknown: Unknown) -> Term:
        formula = self.formulas.get(unknown.name)
        return applied(formula, unknown.operands) if formula else self.template.value(unknown)

    def builder(self, atoms: int) -> Builder:
        if atoms not in self._builders:
            self._builders[atoms] = Builder(Layout(self._conjecture, atoms))
        return self._builders[atoms]

    def constrained(self, example: Example) -> dict[Term, Fraction]:
        """Those of its values that a hypothesis speaks of."""
        constants, functions = _own_symbols(self._conjecture.given)
        values = {Variable(c): example.constants[c] for c in constants if c in example.constants}
        return values | {
            value_at(name, position): atom[name]
            for position, atom in enumerate(example.values)
            for name in functions
            if name in atom
        }


class Start(NamedTuple):
    setting: Setting
    example: Example  # A valid one, with the fewest atoms that were found to do.
    places: Mapping[str, int]


class Fixed(NamedTuple):
    """The values that are not drawn. It is hashable, and equal for equal values."""

    counts: tuple[tuple[str, int], ...]
    entries: tuple[tuple[str, Fraction], ...]
    formulas: tuple[tuple[str, Term], ...]
    classes: tuple[tuple[str, int], ...]
    sampling: Sampling
    code: tuple[tuple[str, Any], ...]


def read_fixed(passed: Passed) -> Fixed:
    """Raises ValueError unless each is a constant, a count, a class or a function of numbers."""
    claim, sampling, fixed, code = passed
    constants, _ = symbols([each.term for each in (*claim.given, claim.show)])
    for name, point in names_of(claim).points.items():
        if name in fixed and not point.count:
            raise ValueError(
                f"{name} is an instance, and the atoms are drawn, so it cannot be fixed; leave it "
                f"out, and read case.arrays[{name!r}]"
            )
    for name in filter(names_of(claim).tables.__contains__, fixed):
        raise ValueError(f"{name} is drawn for each atom and class; leave it out, or use Case")
    formulas = read_formulas(claim, fixed)
    arrays = {name: as_typed(each, name) for name, each in numbers_in(claim, fixed).items()}
    counts = read_counts(claim, arrays)
    for name, array in arrays.items():
        if name not in constants:
            raise ValueError(
                f"{name} is not a constant of {claim.name}, so it cannot be fixed; state it in "
                "a hypothesis, or pass it to Case with the arrays of a drawn case"
            )
        if array.shape != (sizes := subscript_sizes(claim, name, counts)):
            raise ValueError(f"{name} has shape {array.shape}; pass one of shape {sizes}")
    classes = read_places(claim, fixed, counts, atoms=0)
    at = {names_of(claim).points[name]: place for name, place in classes.items()}
    arrays, _ = aligned_at(at, arrays, read_axes(claim, fixed, arrays))
    entries = tuple(by_entry(arrays).items())
    plain = (tuple(counts.items()), entries, tuple(formulas.items()), tuple(classes.items()))
    return Fixed(*plain, sampling, tuple(code.items()))


class CaseMaker:
    def __init__(self, claim: Claim, max_atoms: int, fixed: Fixed) -> None:
        self._learning = Learning(claim, fixed.sampling, dict(fixed.code))
        self.made_up, claim = self._learning.made_up, self._learning.whole
        self._claim, self.points = claim, names_of(claim).points
        *given, show = (at_marks(term, self.points.values()) for term in self._learning.plain)
        self._conjecture = Conjecture(tuple(given), (), show)
        self._constants, self._functions = _own_symbols(self._conjecture.terms)
        self._counts, self._fixed = dict(fixed.counts), dict(fixed.entries)
        self._formulas, self._classes = dict(fixed.formulas), dict(fixed.classes)
        self.max_atoms, self._tables = max_atoms, names_of(claim).tables
        if most_instances(self._conjecture) not in (1, 2):
            self.max_atoms = min(max_atoms, affordable_atoms(self._conjecture))
        self._truths: dict[Term, bool | None] = {}

    def starts(self) -> list[Start]:
        """The settings that have a case, the simplest first. Raises ValueError if none has."""
        free = self._free_counts()
        found: list[Start] = []
        for sizes in small_sizes(len(free), MOST_CLASSES):
            pairs = zip(free, sizes, strict=True)
            counts = self._counts | {name: self._largest_class(name) + n for name, n in pairs}
            if not self._has_few_samples(counts, atoms=1) and max(sizes) > 1:
                continue
            settings = (Setting(self._conjecture, counts, each) for each in self._formula_choices())
            found += islice(filter(None, map(self._start_in, settings)), MOST_FORMULAS_KEPT)
        return found or [self._start_from_the_solver()]

    def most_atoms(self, start: Start) -> int:
        allowed = range(start.example.size, self.max_atoms + 1)
        few = (atoms for atoms in allowed if self._has_few_samples(start.setting.counts, atoms))
        return max(few, default=start.example.size)

    def _has_few_samples(self, counts: Mapping[str, int], atoms: int) -> bool:
        """Of the sizes that are drawn."""
        sizes = [counts[name] for name in names_of(self._claim).sizes if name not in self._counts]
        coins = (coin for label in labels_of(self._claim).values() for coin in label.coins)
        kinds = atoms * prod(size_of(coin.count, counts) or 2 for coin in coins) if sizes else 1
        return max(sizes, default=1) <= LARGEST_SAMPLE and kinds ** sum(sizes) <= MOST_SAMPLES

    def case(self, start: Start, wishes: Wishes) -> Case | None:
        """Where the wishes lead nowhere: the start with more atoms, and failing that alone."""
        setting, example, places = start
        if made := self._made(setting, wishes, {}):
            return made[1]
        kept, wishes = setting.constrained(example), wishes._replace(places=places)
        alone = wishes._replace(weights=example.weights, atoms=wishes.atoms[: example.size])
        made = self._made(setting, wishes, kept) or self._made(setting, alone, kept)
        return made[1] if made else None

    def _free_counts(self) -> list[str]:
        names = (each.name for each in free_counts(self._learning.terms))
        return [name for name in names if name not in self._counts]

    def _largest_class(self, count: str) -> int:
        """Among those of this count that the user has chosen."""
        chosen = self._classes.items()
        return max((k for j, k in chosen if self.points[j].count == Variable(count)), default=0)

    def _formula_choices(self) -> Iterator[dict[str, Term]]:
        """The plainest first. With no function left to choose there is one."""
        arities = names_of(self._claim).arities
        needed = (
            f for f in unknowns(self._conjecture.terms) if f in arities.keys() - self._formulas
        )
        free = {name: _formulas(name, arities[name]) for name in needed}
        every = (ranks for top in range(len(FORMULAS)) for ranks in _up_to(top, len(free)))
        for ranks in islice(every, MOST_FORMULAS_TRIED):
            chosen = zip(free.items(), ranks, strict=True)
            yield self._formulas | {name: formulas[rank] for (name, formulas), rank in chosen}

    def _start_in(self, setting: Setting) -> Start | None:
        random = Random(0)

        def some(names: Sequence[str], most: int) -> dict[str, int]:
            return {name: random.randint(0, most) for name in names}

        for size, attempt in product(range(1, self.max_atoms + 1), range(TRIES_FOR_A_START)):
            most = attempt**4
            atoms = [some(setting.functions, most) for _ in range(size)]
            weights = random.choices(WEIGHTS[: most + 1], k=size)
            constants = some(setting.constants, most)
            places = some([*self.points, *self.made_up], most)
            if attempt == 1:  # Hypotheses often need the points to differ.
                places |= {name: number for number, name in enumerate(self.points)}
            if made := self._made(setting, Wishes(weights, constants, atoms, places), {}):
                return made[0]
        return None

    def _start_from_the_solver(self) -> Start:
        """A counterexample to a false conclusion is an example of the hypotheses."""
        arities, learning = names_of(self._claim).arities, self._learning
        # A class has a number only once its count is fixed.
        of_chosen = (self.points[name].count for name in self._classes)
        needed = [each.name for each in of_chosen if isinstance(each, Variable)]
        guessed = {K: self._largest_class(K) + 2 for K in needed if K not in self._counts}
        given = learning.plain[:-1]
        points = [each.name for each in points_in(self._claim, given)]
        chosen = {name: place for name, place in self._classes.items() if name in points}
        fixed = {**self._fixed, **self._counts, **guessed, **chosen}
        lets = (named_formula(name, arities[name], each) for name, each in self._formulas.items())
        question = PrintedClaim(
            given=[
                *(text(as_written(each, names_in(given))) for each in given),
                *(f"{c} == {v}" for c, v in fixed.items()),
            ],
            show="0 > 1",
            let={text(head): text(body) for head, body in lets},
            functions=[f for f in unknowns(self._conjecture.given) if f not in self._formulas],
            fix=points,
        )
        result, name = _engine().check(question), self._claim.name
        if result.verdict == "vacuous" and not guessed:
            raise ValueError(
                f"{name} has no case, as these contradict each other: "
                f"{'; '.join(result.hypotheses)}"
            )
        if result.verdict == "refuted" and (witness := result.witness) and not self._tables:
            weights = [atom.weight for atom in witness.atoms]
            example = Example(witness.constants, weights, [atom.values for atom in witness.atoms])
            if example.size > self.max_atoms:
                raise ValueError(
                    f"the smallest case of {name} that was found has {example.size} atoms; raise "
                    f"max_atoms from {self.max_atoms}"
                )
            counts = {each: int(witness.constants.get(each, 2)) for each in self._free_counts()}
            formulas = next(self._formula_choices()) | dict(witness.on_reals.functions)
            setting = Setting(self._conjecture, self._counts | counts, formulas)
            if all(map(is_rational, [*weights, *setting.constrained(example).values()])):
                places = dict.fromkeys([*self.points, *self.made_up], 0) | dict(witness.at)
                start = Start(setting, example, places)
                atoms: list[dict[str, int]] = [{}] * example.size
                if not learning.has_samples or self.case(start, Wishes(weights, {}, atoms, places)):
                    return start
        raise ValueError(
            f"no case of {name} with rational numbers was found; fix a count, a constant or a "
            'formula, as in cases(claim, K=5, phi="t*t"), or pass your own numbers to Case'
            + f". The last try was refused: {learning.last_refusal}"
            * learning.has_samples
        )

    def _made(
        self, setting: Setting, wishes: Wishes, kept: Mapping[Term, Fraction]
    ) -> tuple[Start, Case] | None:
        fixed = self._fixed | {name: Fraction(size) for name, size in setting.counts.items()}
        values = dict(kept)
        values.update((Variable(name), value) for name, value in fixed.items())
        places = {}
        for name, point in self.points.items():
            size = (size_of(point.count, setting.counts) or 1) if point.count else len(wishes.atoms)
            places[name] = self._classes.get(name, wishes.places[name] % size)
            values |= mark_values(point, places[name], size)
        builder = setting.builder(len(wishes.atoms))
        example = builder.build(wishes.weights, wishes.constants, wishes.atoms, values)
        if example is None:
            return None
        constants = {**example.constants, **fixed}
        named: dict[str, Any] = {c: self._array(c, setting, constants) for c in self._constants}
        for name in self._functions:
            named[name] = [self._array(name, setting, atom).tolist() for atom in example.values]
        for name, term in setting.formulas.items():
            named[name] = formula_text(self._claim, name, term)
        named |= self._drawn_tables(setting, replace(example, constants=constants))
        places |= {name: wishes.places[name] for name in self.made_up}
        # The case has the last word on the hypotheses.
        case = self._learning.case(self._truth, wishes.weights, named | places, fixed)
        return (Start(setting, example, places), case) if case else None

    def _drawn_tables(self, setting: Setting, example: Example) -> dict[str, Array]:
        """As text, with 0 at a place that the claim never reaches."""
        tables, drawn = {}, setting.template.formulas(self._conjecture.terms, example.world())
        for name in self._tables:
            table = np.empty(table_shape(self._claim, name, setting.counts, example.size), object)
            for at in np.ndindex(table.shape):
                formula = worked_out(drawn.get(entry_name(name, at), ZERO))
                table[at] = formula_text(self._claim, name, formula)
            tables[name] = table
        return tables

    def _array(self, name: str, setting: Setting, values: Mapping[str, Fraction]) -> Array:
        """With 0 for an entry that the claim never reaches."""
        array = np.empty(subscript_sizes(self._claim, name, setting.counts), dtype=object)
        for at in np.ndindex(array.shape):
            array[at] = values.get(entry_name(name, at) if at else name, Fraction(0))
        return array

    def _truth(self, statement: Term) -> bool | None:
        if statement not in self._truths:
            self._truths[statement] = None  # If it is undecided, it is not asked again.
            self._truths[statement] = truth_by(_engine().check, statement)
        return self._truths[statement]


def _own_symbols(terms: Sequence[Term]) -> tuple[list[str], list[str]]:
    constants, functions = ([n for n in names if not is_a_mark(n)] for names in symbols(terms))
    return constants, functions


@lru_cache(maxsize=1)
def _engine() -> Engine:
    """One solver for all strategies. They are cached, and each would keep a process alive."""
    engine = Engine()
    atexit.register(engine.__exit__)
    return engine


def _formulas(name: str, arity: int) -> list[Term]:
    """With several arguments, of their product, as a loss is of the label times the score."""
    head, _ = named_formula(name, arity, ZERO)
    argument = f"({'*'.join(map(text, head.operands))})"
    return [formula(name, arity, each.format(t=argument)) for each in FORMULAS]


def _up_to(top: int, length: int) -> Iterator[tuple[int, ...]]:
    """The tuples whose largest number is ``top``."""
    return (each for each in product(range(top + 1), repeat=length) if max(each, default=0) == top)
