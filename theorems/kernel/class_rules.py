"""The rules about classes, sums and rearranged averages. The trust page argues for each."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from theorems.kernel.binding import body_at, total
from theorems.kernel.existence import Existing
from theorems.kernel.normal_form import normal_form
from theorems.kernel.quantifier_rules import require_fresh
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import (
    ONE,
    ZERO,
    Apply,
    Over,
    Sort,
    Term,
    Variable,
    is_class,
    is_whole,
)

CLASS_AXIOMS = frozenset({"count", "range", "whole", "extreme", "equal classes", "rearrange"})


def class_axiom(
    name: str, arguments: Sequence[Term], counts: Collection[Term], averages: Existing
) -> Term:
    """A statement that is true wherever the free classes and instances stand."""
    require(all(each.reach == 0 for each in arguments), "an axiom is about a piece of a binder")
    match name, tuple(arguments):
        case "count", (count,) if count in counts:
            return Apply(">=", count, ONE)
        case "range", (chosen,) if chosen.sort is Sort.CLASS and chosen.count:
            return Apply("and", Apply(">=", chosen, ZERO), Apply("<=", chosen + ONE, chosen.count))
        case "whole", (a, b) if all(n in counts or is_whole(n) or is_class(n) for n in (a, b)):
            return Apply("or", Apply("==", a, b), Apply("<=", a + ONE, b), Apply("<=", b + ONE, a))
        case "extreme", (Over("max" | "min") as reduced, chosen):
            return Apply(
                ">=" if reduced.reduction == "max" else "<=", reduced, body_at(reduced, chosen)
            )
        case "equal classes", (a, b):
            pairs = dict.fromkeys(_differences(a, b))
            equal = Apply("and", *(Apply("==", *pair) for pair in pairs))
            return Apply("implies", equal, Apply("==", a, b))
        case "rearrange", (a, b):
            difference = normal_form(a - b, enter_averages=averages.finite_is_enough)
            require(not difference, "two terms have different normal forms")
            return Apply("==", a, b)
    raise Rejected(f"{name!r} is not an axiom for these arguments")


def _differences(a: Term, b: Term) -> Iterator[tuple[Term, Term]]:
    """The whole classes in which two terms differ. They may differ in nothing else."""
    if a == b:
        return
    if is_class(a) and is_class(b) and a.reach == b.reach == 0:
        yield a, b
        return
    is_same_node = type(a) is type(b) and len(a.operands) == len(b.operands) > 0
    require(
        is_same_node and a.with_operands(b.operands) == b, "two terms differ in more than classes"
    )
    for pair in zip(a.operands, b.operands, strict=True):
        yield from _differences(*pair)


def termwise(
    over: Sequence[Variable], body: Term, op: str, facts: Iterable[Term], averages: Existing
) -> tuple[Term, Term]:
    """A premise about fresh classes and instances, and its consequence for their total.

    If every term has a sign, so has the sum, as there is at least one term; and so has the average.
    The ``facts`` may be used to show the premise, so they must not speak of its variables.
    """
    require(op in ("<", "<=", "==", ">=", ">"), "a total does not keep this comparison")
    require(len(set(over)) == len(over), "a variable is summed over twice")
    require_fresh(over, facts)
    if any(variable.sort is Sort.INSTANCE for variable in over):
        require(averages.finite_is_enough, "an average is not known to exist")
    return Apply(op, body, ZERO), Apply(op, total(over, body), ZERO)


def pick(reduced: Over, chosen: Variable, facts: Iterable[Term]) -> Term:
    """A maximum or minimum over finitely many classes is attained, say at a fresh one."""
    require(reduced.reduction in ("max", "min"), "only a maximum or a minimum is attained")
    require_fresh([chosen], [*facts, reduced])
    return Apply("==", reduced, body_at(reduced, chosen))
