"""What a search looks for: encoded as formulas for the solver, and judged by exact evaluation."""

from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

from theorems.engine.findings import Example
from theorems.engine.refute.layout import Layout
from theorems.kernel.binding import free_variables, instance, replace_parts
from theorems.kernel.definedness import defined
from theorems.kernel.evaluate import Undefined, Value, World
from theorems.kernel.logic import conjuncts, negation
from theorems.kernel.names import symbols
from theorems.kernel.outcomes import Sample
from theorems.kernel.proof import Conjecture
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import ZERO, Apply, BoundVariable, Number, Sort, Term, Variable
from theorems.language.exact import is_rational
from theorems.language.printer import class_name, instance_names, sample_name


class Sought(Enum):
    EXAMPLE_OF_THE_HYPOTHESES = auto()
    COUNTEREXAMPLE = auto()
    UNDEFINED_TERM = auto()


def sought_by(witness: Example) -> Sought:
    return Sought.UNDEFINED_TERM if witness.undefined else Sought.COUNTEREXAMPLE


class _Tying(World):
    """Guesses that two numbers are equal where intervals cannot tell them apart."""

    def sign(self, value: Value) -> int:
        with suppress(Undecided):
            return super().sign(value)
        return 0


def quick_world(example: Example) -> World:
    """The example's world, in intervals if its values are rational, as SymPy is far slower."""
    values = (value for atom in example.values for value in atom.values())
    if all(map(is_rational, (*example.constants.values(), *example.weights, *values))):
        return World(example.constants, example.weights, example.values, example.on_reals)
    return example.world()


@dataclass(frozen=True)
class Target:
    """One kind of find, for one conjecture."""

    conjecture: Conjecture
    sought: Sought

    def formulas(self, layout: Layout) -> list[Term]:
        given = [each for term in self.conjecture.given for each in layout.everywhere(term)]
        formulas: list[Term] = [Apply(">=", weight, ZERO) for weight in layout.weights]
        if self.sought is Sought.UNDEFINED_TERM:
            every = [each for term in self.conjecture.terms for each in layout.everywhere(term)]
            formulas += [Apply("implies", defined(each), each) for each in given]
            formulas.append(Apply("or", *(negation(defined(each)) for each in every)))
        else:
            formulas += [Apply("and", defined(each), each) for each in given]
        if self.sought is Sought.COUNTEREXAMPLE:
            shown = layout.everywhere(self.conjecture.show, up_to_symmetry=True)
            failures = (Apply("and", defined(each), negation(each)) for each in shown)
            formulas.append(Apply("or", *failures))
        return [part for formula in formulas for part in conjuncts(formula)]

    def judge(self, example: Example, *, with_algebra: bool = True) -> Example | None:
        """The example with its place filled in, if exact evaluation shows that it is sought."""
        # Intervals settle nearly everything. Only a tie between irrational numbers needs algebra.
        for world in (quick_world(example), example.world())[: 1 + with_algebra]:
            with suppress(Undecided):
                return self.judge_in(example, world)
        return None

    def judge_past_ties(self, example: Example) -> Example | None:
        """As ``judge``, with slow algebra only if the example is sought once ties count as such."""
        world = quick_world(example)
        if type(world) is World:
            with suppress(Undecided):
                tying = _Tying(world.constants, world.weights, world.values, world.on_reals)
                if not self.judge_in(example, tying):
                    return None
        return self.judge(example, with_algebra=type(world) is World)

    def judge_in(self, example: Example, world: World) -> Example | None:
        """Judge the example in a world that has its values. May raise Undecided."""
        where_defined = self.sought is Sought.UNDEFINED_TERM
        valid = world.is_distribution() and world.satisfies(
            self.conjecture.given, where_defined=where_defined
        )
        return self.judge_valid(example, world) if valid else None

    def judge_valid(self, example: Example, world: World) -> Example | None:
        """Judge an example that is known to meet the hypotheses. May raise Undecided."""
        if self.sought is Sought.EXAMPLE_OF_THE_HYPOTHESES:
            return example
        if self.sought is Sought.UNDEFINED_TERM:
            undefined = world.first_undefined(self.conjecture.terms)
            return self._pointing_at(undefined, example) if undefined else None
        show = self.conjecture.show
        with suppress(Undefined):
            for at in world.placements(show):
                if not world.value(show, at):
                    return replace(example, at=at)
        return None

    def _pointing_at(self, undefined: Undefined, example: Example) -> Example:
        """The example with its undefined term, in which bound variables have been given names."""
        term, at, show = undefined.term, dict(undefined.at), self.conjecture.show
        constants, functions = symbols(self.conjecture.terms)
        taken = [*constants, *functions, *(each.name for each in free_variables(term))]
        outer = {index: BoundVariable(index, sort, count) for index, sort, count in term.dangling}
        drawn = iter(instance_names(term.reach, taken))
        named: dict[int, Term] = {}
        for index in reversed(range(term.reach)):
            value, kind = undefined.bound[-1 - index], outer.get(index, instance(""))
            if isinstance(value, Sample) and index not in outer:
                continue
            if kind.sort is Sort.NUMBER:
                named[index] = Number(value)
                continue
            if kind.sort is Sort.SAMPLE:
                name = sample_name(taken)
            else:
                name = class_name(taken) if kind.count else next(drawn)
            named[index] = Variable(name, kind.sort, kind.count)
            at[name] = value if kind.sort is Sort.SAMPLE else int(value)
            taken.append(name)
        term = replace_parts(term, partial(_named, named))
        place = {each.name: 0 for each in free_variables(show)}
        place |= {each.name: at[each.name] for each in free_variables(term)}
        return replace(example, at=place, undefined=term)


def _named(names: dict[int, Term], part: Term, _: object, depth: int) -> Term | None:
    return names.get(part.index - depth) if isinstance(part, BoundVariable) else None
