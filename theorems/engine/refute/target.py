"""What is sought on a finite distribution: as formulas for the solver, and judged exactly."""

from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto

from theorems.engine.findings import Example
from theorems.engine.refute.layout import Layout
from theorems.kernel.binding import integrand
from theorems.kernel.definedness import defined
from theorems.kernel.evaluate import Undefined, World
from theorems.kernel.logic import conjuncts, negation
from theorems.kernel.proof import Conjecture
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import ZERO, Apply, Average, Term, symbols
from theorems.language.exact import is_rational
from theorems.language.printer import instance_names


class Sought(Enum):
    EXAMPLE_OF_THE_HYPOTHESES = auto()
    COUNTEREXAMPLE = auto()
    UNDEFINED_TERM = auto()


def quick_world(example: Example) -> World:
    """On rational values, plain intervals are far quicker than SymPy's numbers."""
    values = (value for atom in example.values for value in atom.values())
    if all(map(is_rational, (*example.constants.values(), *example.weights, *values))):
        return World(example.constants, example.weights, example.values)
    return example.world()


@dataclass(frozen=True)
class Target:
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

    def judge(self, example: Example) -> Example | None:
        """The example with its place filled in, if exact evaluation shows that it is sought."""
        where_defined = self.sought is Sought.UNDEFINED_TERM
        # Intervals settle nearly everything. Only a tie between irrational numbers needs algebra.
        for world in (quick_world(example), example.world()):
            with suppress(Undecided):
                valid = world.is_distribution() and world.satisfies(
                    self.conjecture.given, where_defined=where_defined
                )
                return self.judge_valid(example, world) if valid else None
        return None

    def judge_valid(self, example: Example, world: World) -> Example | None:
        """The same, where the hypotheses are known to hold. May raise Undecided."""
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
        """The term may stand inside an average, so its bound instances are given names."""
        term, at = undefined.term, dict(undefined.at)
        if term.reach > 0:
            constants, functions = symbols(self.conjecture.terms)
            names = instance_names(term.reach, [*constants, *functions, *term.instances])
            at |= zip(names, undefined.bound[-term.reach :], strict=True)
            term = integrand(Average(term.reach, term), names)
        place = dict.fromkeys(self.conjecture.show.instances, 0)
        place |= {name: at[name] for name in term.instances}
        return replace(example, at=place, undefined=term)
