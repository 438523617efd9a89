"""Statements with a family of distributions put in, so that they speak of its constants alone.

The verdicts "attained" and "exact" rest on a proof of what comes out.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, product

from theorems.kernel.arithmetic import plus, times
from theorems.kernel.binding import (
    body_at,
    fresh_variable,
    instance,
    integrand,
    over,
    rename,
    substitute,
)
from theorems.kernel.conditions import every, implying, worked_out
from theorems.kernel.definedness import defined
from theorems.kernel.families import Family, FamilyCase
from theorems.kernel.logic import negation
from theorems.kernel.names import free_counts
from theorems.kernel.rejection import Rejected
from theorems.kernel.specialising import reduced
from theorems.kernel.substitution import with_counts
from theorems.kernel.terms import (
    ONE,
    TRUE,
    ZERO,
    Apply,
    Average,
    Binder,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
    rebuilt,
)


def are_witnesses(cases: Sequence[FamilyCase], given: Sequence[Term], statement: Term) -> Term:
    """``is_witness`` of the first case that applies. The last is taken wherever no other does."""
    parts, earlier = [], list[Term]()
    for number, (condition, family) in enumerate(cases, 1):
        applies = every(*map(negation, earlier), TRUE if number == len(cases) else condition)
        parts.append(implying(applies, is_witness(family, given, statement)))
        earlier.append(condition)
    return every(*parts)


def is_witness(family: Family, given: Sequence[Term], statement: Term) -> Term:
    """That the family is a distribution which meets the hypotheses, and then the statement."""
    counts = free_counts([*given, statement])
    sizes: dict[Term, Term] = {
        c: family.constants[c.name] for c in counts if c.name in family.constants
    }
    put_in = _PuttingIn(family)
    formulas = [*family.constants.values(), *(v for atom in family.values for v in atom.values())]
    parts = [defined(each) for each in (*formulas, *family.weights)]
    parts += [Apply(">=", weight, ZERO) for weight in family.weights]
    parts.append(Apply("==", plus(family.weights), ONE))
    for hypothesis in (with_counts(each, sizes) for each in given):
        for atoms in product(
            map(str, range(len(family.weights))), repeat=len(hypothesis.instances)
        ):
            parts.append(
                put_in(rename(hypothesis, dict(zip(hypothesis.instances, atoms, strict=True))))
            )
    statement = with_counts(statement, sizes)
    statement = substitute(
        statement, {each: family.constants[each.name] for each in statement.classes}
    )
    parts.append(
        put_in(rename(statement, {name: str(family.at[name]) for name in statement.instances}))
    )
    apart = (Apply("!=", a, b) for group in family.named_classes for a, b in combinations(group, 2))
    exist = (Apply(">=", g[0].count, Number(len(g))) for g in family.named_classes if g[0].count)
    return every(*exist, implying(every(*apart), worked_out(every(*parts))))


class _PuttingIn:
    """For a term whose free instances are the numbers of atoms."""

    def __init__(self, family: Family) -> None:
        self._family = family
        self._atoms = [str(i) for i in range(len(family.weights))]
        self._put_in = cache(self._anew)

    def __call__(self, term: Term) -> Term:
        return self._put_in(term)

    def _anew(self, term: Term) -> Term:
        family = self._family
        match term:
            case Variable(name, Sort.NUMBER):
                return family.constants.get(name, term)
            case Unknown(name) if term.is_tabulated:
                table = family.values[int(term.at[0].instances[0])] if term.at else family.constants
                subscripts = family.subscripts.get(name, ())
                chosen = map(self, term.subscripts)
                return substitute(table[name], dict(zip(subscripts, chosen, strict=True)))
            case Average(draws):
                return plus(
                    times(*(family.weights[int(i)] for i in at), self(integrand(term, at)))
                    for at in product(self._atoms, repeat=draws)
                )
            case Binder(reduction, Sort.CLASS):
                variable = fresh_variable(term, [c.name for g in family.named_classes for c in g])
                return over(reduction, variable, self(body_at(term, variable)))
            case Binder("all" | "any" as reduction, Sort.INSTANCE):
                bodies = [self(body_at(term, instance(atom))) for atom in self._atoms]
                return reduced(reduction, bodies)
            case Apply():
                return rebuilt(term, [self(each) for each in term.operands])
            case Number() | Variable(_, Sort.CLASS):
                return term
        raise Rejected("a family has no formula for an unknown function, and no number for a loop")
