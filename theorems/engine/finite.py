"""A claim written out on a given number of atoms, and the points that are sought there."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product

from theorems.engine.logic import averages, conjuncts, plus, rewrite, times
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import (
    ONE,
    ZERO,
    Term,
    defined,
    instances,
    integrand,
    num,
    rename,
    subterms,
)
from theorems.kernel.worlds import Undefined, World
from theorems.language.claim import Claim, symbols
from theorems.language.exact import ExactWorld, Number, tidy
from theorems.results import Atom, Witness

Point = dict[Term, Number]  # A value for each variable of a layout.


@dataclass(frozen=True)
class Layout:
    """The variables of a claim on ``size`` atoms. The last weight is what the others leave."""

    claim: Claim
    size: int

    @cached_property
    def names(self) -> tuple[list[str], list[str]]:
        return symbols(statement.term for statement in self.claim.statements)

    @cached_property
    def weighted(self) -> bool:
        return bool(averages(*(statement.term for statement in self.claim.statements)))

    @cached_property
    def weights(self) -> list[Term]:
        if not self.weighted:
            return [num(Fraction(1, self.size))] * self.size
        free: list[Term] = [("const", f"weight {i}") for i in range(self.size - 1)]
        return [*free, ("-", ONE, plus(free))]

    @cached_property
    def free_weights(self) -> list[Term]:
        return [weight for weight in self.weights if weight[0] == "const"]

    @cached_property
    def variables(self) -> list[Term]:
        constants, functions = self.names
        values = (("app", f, str(i)) for f in functions for i in range(self.size))
        return [*self.free_weights, *(("const", name) for name in constants), *values]

    def placements(self, term: Term) -> Iterator[tuple[str, ...]]:
        return product(map(str, range(self.size)), repeat=len(instances(term)))

    def write_out(self, term: Term) -> Term:
        def average(part: Term) -> Term | None:
            if part[0] != "E":
                return None
            return plus(
                times(*(self.weights[int(i)] for i in at), self.write_out(integrand(part, [*at])))
                for at in self.placements(part[1])
            )

        return rewrite(term, average)

    def everywhere(self, statement: Term, up_to_symmetry: bool = False) -> list[Term]:
        """The statement at each way of putting its instances on atoms."""
        names, written = instances(statement), []
        for at in self.placements(statement):
            in_order = list(dict.fromkeys(at)) == [str(i) for i in range(len(set(at)))]
            if in_order or not up_to_symmetry:
                written.append(self.write_out(rename(statement, dict(zip(names, at, strict=True)))))
        return written

    def world(self, point: Mapping[Term, Number]) -> ExactWorld:
        constants, functions = self.names
        weights = [point.get(w, Fraction(1, self.size)) for w in self.weights[:-1]]
        return ExactWorld(
            {name: point["const", name] for name in constants},
            [*weights, tidy(1 - sum(weights, Fraction(0)))],
            [{f: point["app", f, str(i)] for f in functions} for i in range(self.size)],
        )

    def point(self, world: World, atoms: Sequence[int]) -> Point:
        """The world's constants and these of its atoms. A repeated atom shares its weight."""
        shares = [world.weights[i] / atoms.count(i) for i in atoms]
        whole = sum(shares)
        shares = [tidy(share / whole) if whole else Fraction(1, self.size) for share in shares]
        point: Point = {("const", name): value for name, value in world.constants.items()}
        point |= dict(zip(self.free_weights, shares, strict=False))
        for position, atom in enumerate(atoms):
            point |= {("app", f, str(position)): v for f, v in world.values[atom].items()}
        return point


@dataclass(frozen=True)
class Quest:
    """What is sought: an "example" of the hypotheses, a "counterexample" or an "undefined" term."""

    claim: Claim
    kind: str

    def formulas(self, layout: Layout) -> list[Term]:
        given = [t for statement in self.claim.given for t in layout.everywhere(statement.term)]
        formulas: list[Term] = [(">=", weight, ZERO) for weight in layout.weights]
        if self.kind == "undefined":
            written = [t for s in self.claim.statements for t in layout.everywhere(s.term)]
            formulas += [("implies", defined(t, set()), t) for t in given]
            formulas.append(("or", *(("not", defined(t, set())) for t in written)))
        else:
            formulas += [("and", defined(t, set()), t) for t in given]
        if self.kind == "counterexample":
            shown = layout.everywhere(self.claim.show.term, up_to_symmetry=True)
            formulas.append(("or", *(("and", defined(t, set()), ("not", t)) for t in shown)))
        return [part for formula in formulas for part in conjuncts(formula)]

    def judge(self, world: World) -> Witness | None:
        """The world as a witness, if exact evaluation shows that it is one."""
        claim = self.claim
        try:
            given = (statement.term for statement in claim.given)
            if not world.satisfies(given, where_defined=self.kind == "undefined"):
                return None
            return self.judge_valid(world)
        except (Undecided, Undefined):
            return None

    def judge_valid(self, world: World) -> Witness | None:
        """The same, for a world that is known to satisfy the hypotheses."""
        claim, show = self.claim, self.claim.show.term
        atoms = tuple(map(Atom, world.weights, world.values))
        if self.kind == "example":
            return Witness(world.constants, atoms, {}, claim)
        if self.kind == "undefined":
            if not (reached := world.first_undefined(s.term for s in claim.statements)):
                return None
            term, at = reached.args
            at = dict.fromkeys(instances(show), 0) | {name: at[name] for name in instances(term)}
            return Witness(world.constants, atoms, at, claim, term)
        at = next((at for at in world.placements(show) if not world.truth(show, at)), None)
        return None if at is None else Witness(world.constants, atoms, at, claim)


def widest(claim: Claim) -> int:
    """The most instances that one statement or one average ranges over."""
    terms = [statement.term for statement in claim.statements]
    inside = [part[1] for term in terms for part in subterms(term) if part[0] == "E"]
    return max(len(instances(term)) for term in [*terms, *inside])
