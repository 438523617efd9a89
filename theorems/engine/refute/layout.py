"""A conjecture written out on a given number of atoms."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import product

from theorems.engine.findings import Example
from theorems.engine.polarity import has_quantifier
from theorems.engine.rewriting import rewrite
from theorems.kernel.arithmetic import plus, times
from theorems.kernel.binding import body_at, fresh_variable, instance, integrand, quantified, rename
from theorems.kernel.evaluate import Undefined
from theorems.kernel.logic import conjuncts
from theorems.kernel.names import symbols
from theorems.kernel.proof import Conjecture
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import ONE, Apply, Average, Binder, Number, Sort, Term, Unknown, Variable
from theorems.language.exact import Exact, tidy
from theorems.language.shapes import has_formula, is_function, is_quantifier

Point = dict[Term, Exact]  # A value for each variable of a layout.


def value_at(function: str, atom: int) -> Term:
    """The variable for the function's value at an atom."""
    return Unknown(function, instance(str(atom)))


def all_averages(conjecture: Conjecture) -> list[Average]:
    parts = (part for term in conjecture.terms for part in term.parts)
    return [part for part in parts if isinstance(part, Average)]


def most_instances(conjecture: Conjecture) -> int:
    """The most instances that one statement or one average ranges over."""
    free = (
        len(term.instances) + (has_quantifier(term) and _quantified_instances(term))
        for term in conjecture.terms
    )
    return max([*free, *(average.draws for average in all_averages(conjecture))])


def _quantified_instances(term: Term) -> int:
    """The most that stand one inside the other."""
    is_one = is_quantifier(term) and term.ranges_over is Sort.INSTANCE
    return is_one + max(map(_quantified_instances, set(term.operands)), default=0)


def every_atom_matters(conjecture: Conjecture) -> bool:
    """Otherwise only those do on which a free instance stands."""
    return bool(all_averages(conjecture)) or has_quantifier(*conjecture.terms)


def affordable_atoms(conjecture: Conjecture) -> int:
    """A case costs the number of atoms to the power of the most instances."""
    width = most_instances(conjecture)
    if width == 0 or width > 8:
        return 1
    return {1: 6, 2: 5, 3: 3, 4: 3}.get(width, 2)


@dataclass(frozen=True)
class Layout:
    """The variables of a conjecture on ``size`` atoms. The last weight is what the others leave."""

    conjecture: Conjecture
    size: int

    @cached_property
    def constants(self) -> list[str]:
        return symbols(self.conjecture.terms)[0]

    @cached_property
    def functions(self) -> list[str]:
        return symbols(self.conjecture.terms)[1]

    @cached_property
    def free_weights(self) -> list[Term]:
        """There are none if there is no average, as then the weights do not matter."""
        if not all_averages(self.conjecture):
            return []
        return [Variable(f"weight {i}") for i in range(self.size - 1)]

    @cached_property
    def weights(self) -> list[Term]:
        if not all_averages(self.conjecture):
            return [Number(1, self.size)] * self.size
        return [*self.free_weights, ONE - plus(self.free_weights)]

    @cached_property
    def variables(self) -> list[Term]:
        values = (value_at(f, atom) for f in self.functions for atom in range(self.size))
        return [*self.free_weights, *map(Variable, self.constants), *values]

    def _placements(self, how_many: int) -> Iterator[tuple[str, ...]]:
        return product(map(str, range(self.size)), repeat=how_many)

    def write_out(self, term: Term) -> Term:
        """The term with its averages and its quantifiers over instances taken atom by atom."""

        def weighted_sum(part: Term) -> Term | None:
            if has_formula(part):
                return part.with_operands([self.write_out(each) for each in part.operands])
            if is_quantifier(part):
                return self._quantified(part)
            if not isinstance(part, Average):
                return None
            return plus(
                times(*(self.weights[int(i)] for i in at), self.write_out(integrand(part, at)))
                for at in self._placements(part.draws)
            )

        return rewrite(term, weighted_sum)

    def _quantified(self, binder: Binder) -> Term:
        if binder.ranges_over is Sort.NUMBER:
            number = fresh_variable(binder)
            return quantified(binder.reduction, [number], self.write_out(body_at(binder, number)))
        bodies = (self.write_out(body_at(binder, instance(at))) for (at,) in self._placements(1))
        return Apply("and" if binder.reduction == "all" else "or", *bodies)

    def everywhere(self, statement: Term, *, up_to_symmetry: bool = False) -> list[Term]:
        """The statement, written out, at each way of putting its instances on atoms."""
        written = []
        for at in self._placements(len(statement.instances)):
            uses_atoms_in_order = list(dict.fromkeys(at)) == [str(i) for i in range(len(set(at)))]
            if uses_atoms_in_order or not up_to_symmetry:
                placed = rename(statement, dict(zip(statement.instances, at, strict=True)))
                written.append(self.write_out(placed))
        return written

    @cached_property
    def _at_atoms(self) -> list[dict[str, Term]]:
        return [{f: value_at(f, atom) for f in self.functions} for atom in range(self.size)]

    def example(self, point: Mapping[Term, Exact]) -> Example:
        """The distribution with these values."""
        weights = [point.get(weight, Fraction(1, self.size)) for weight in self.weights[:-1]]
        return Example(
            {name: point[Variable(name)] for name in self.constants},
            [*weights, tidy(1 - sum(weights, Fraction(0)))],
            [{f: point[variable] for f, variable in atom.items()} for atom in self._at_atoms],
        )

    def value(self, term: Term, point: Point) -> Exact:
        """Of a term that is written out."""
        example = self.example(point)
        weights = {f"weight {i}": weight for i, weight in enumerate(example.weights)}
        world = replace(example, constants={**example.constants, **weights}).world()
        return world.value(term, {name: int(name) for name in term.instances})

    def point(self, example: Example, atoms: Sequence[int]) -> Point:
        """The example's constants and these of its atoms. A repeated atom shares its weight."""
        shares = [example.weights[i] / atoms.count(i) for i in atoms]
        whole = sum(shares)
        weights = [tidy(share / whole) if whole else Fraction(1, self.size) for share in shares]
        point: Point = {Variable(name): value for name, value in example.constants.items()}
        point |= dict(zip(self.free_weights, weights, strict=False))
        for position, atom in enumerate(atoms):
            point |= {value_at(f, position): v for f, v in example.values[atom].items()}
        return point

    @cached_property
    def _definitions(self) -> list[tuple[Variable | Unknown, Term]]:
        """The hypotheses of the form ``name == formula``, in either order."""
        found = []
        parts = (part for each in self.conjecture.given for part in conjuncts(each))
        for equation in (part for part in parts if part.op == "=="):
            for name, formula in (equation.operands, equation.operands[::-1]):
                constants, functions = symbols([formula])
                if (
                    isinstance(name, Variable) or is_function(name)
                ) and name.name not in constants + functions:
                    found.append((name, formula))
                    break
        return found

    def repaired(self, point: Point) -> Point:
        """The point with each hypothesis of the form ``name == formula`` made true."""
        point = dict(point)
        for name, formula in self._definitions:
            world = self.example(point).world()
            with suppress(Undefined, Undecided):
                for at in world.placements(name - formula):
                    variable = rename(name, {each: str(atom) for each, atom in at.items()})
                    point[variable] = tidy(world.value(formula, at))
        return point
