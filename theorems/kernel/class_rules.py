"""The rules about classes, sums and rearranged averages. The trust page argues for each."""

from collections.abc import Collection, Sequence

from theorems.kernel.normal_form import normal_form
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import ONE, ZERO, Apply, Sort, Term, is_class, is_whole

CLASS_AXIOMS = frozenset({"count", "range", "whole", "rearrange"})


def class_axiom(
    name: str, arguments: Sequence[Term], counts: Collection[Term], finite_is_enough: bool
) -> Term:
    """A statement that is true wherever the free classes and instances stand."""
    match name, tuple(arguments):
        case "count", (count,) if count in counts:
            return Apply(">=", count, ONE)
        case "range", (chosen,) if chosen.sort is Sort.CLASS and chosen.count:
            return Apply("and", Apply(">=", chosen, ZERO), Apply("<=", chosen + ONE, chosen.count))
        case "whole", (a, b) if all(n in counts or is_whole(n) or is_class(n) for n in (a, b)):
            return Apply("or", Apply("==", a, b), Apply("<=", a + ONE, b), Apply("<=", b + ONE, a))
        case "rearrange", (a, b):
            difference = normal_form(a - b, enter_averages=finite_is_enough)
            require(not difference, "two terms have different normal forms")
            return Apply("==", a, b)
    raise Rejected(f"{name!r} is not an axiom for these arguments")
