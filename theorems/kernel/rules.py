"""The rules about averages, roots, ``exp`` and ``log``: all the analysis that is trusted."""

from collections.abc import Iterable, Sequence

from theorems.kernel.binding import integrand
from theorems.kernel.existence import Existing
from theorems.kernel.proof import Sum
from theorems.kernel.reals import Interval
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import ONE, TRUE, ZERO, Apply, Number, Term


def axiom(name: str, *arguments: Term) -> Term:
    """A statement that is true whatever real numbers the arguments are."""
    match name, arguments:
        case "root", (a, Number(q)) if q.denominator == 1 and q > 1:
            root = a ** Number(1 / q)
            facts = Apply("and", Apply(">=", root, ZERO), Apply("==", root ** Number(q), a))
            return Apply("implies", Apply(">=", a, ZERO), facts)
        case "log", (a,):
            return Apply("implies", Apply(">", a, ZERO), Apply("==", _exp(Apply("log", a)), a))
        case "exp positive", (a,):
            return Apply(">", _exp(a), ZERO)
        case "exp value", (Number(value) as a,):
            bounds = Interval(value, value).exp(digits=12)
            low, high = Number(bounds.low), Number(bounds.high)
            return Apply("and", Apply("<=", low, _exp(a)), Apply("<=", _exp(a), high))
        case "exp increasing", (a, b):
            return Apply("iff", Apply("<", a, b), Apply("<", _exp(a), _exp(b)))
        case "exp tangent", (a, b):
            tangent = _exp(b) * (ONE + (a - b))
            return Apply("or", Apply("==", a, b), Apply(">", _exp(a), tangent))
        case "exp trapezoid", (a, b):  # The area under a convex curve is less than under its chord.
            under_curve = Number(2) * (_exp(b) - _exp(a))
            under_chord = (b - a) * (_exp(a) + _exp(b))
            return Apply("or", Apply(">=", a, b), Apply("<", under_curve, under_chord))
        case "exp sum", (a, b, c):
            below = Apply("iff", Apply("<", a + b, c), Apply("<", _exp(a) * _exp(b), _exp(c)))
            above = Apply("iff", Apply(">", a + b, c), Apply(">", _exp(a) * _exp(b), _exp(c)))
            return Apply("and", below, above)
    raise Rejected(f"{name!r} is not an axiom for these arguments")


def _exp(a: Term) -> Term:
    """``exp(a)``."""
    return Apply("exp", a)


def lift(
    sums: Sequence[Sum], strict: bool, facts: Iterable[Term], averages: Existing
) -> tuple[Term, Term]:
    """The lifting rule: a premise about fresh instances, and its consequence for averages.

    If a sum is >= 0 (or > 0) at all instances, so is its average. With several sums, the first
    that is not zero must be positive: a non-negative sum with average zero is zero almost surely.

    The ``facts`` may be used to show the premise, so they must not speak of its instances. Nor may
    a coefficient, or an integrand. Only the ``averages`` are known to exist, some of them under a
    condition, which joins the premise.
    """
    summands = [summand for one_sum in sums for summand in one_sum]
    constant_parts = [*facts, *(summand.coefficient for summand in summands)]
    fixed = {name for term in constant_parts for name in term.instances}
    needs: dict[Term, None] = {}
    for summand in summands:
        drawn = [name for factor in summand.factors for name in factor.at]
        require(len(set(drawn)) == len(drawn), "the factors of a product share an instance")
        require(fixed.isdisjoint(drawn), "an instance that is averaged over is not fresh")
        for factor in summand.factors:
            if (need := averages.condition_for(factor.average)) is None:
                raise Rejected("an average is not one of the claim's")
            needs[need] = None
            require(not factor.average.instances, "an average depends on a free instance")
    premise = unlifted(sums, strict)
    if conditions := [need for need in needs if need != TRUE]:
        premise = Apply("and", *conditions, premise)
    return premise, lifted(sums, strict)


def unlifted(sums: Sequence[Sum], strict: bool) -> Term:
    """What the lifting rule needs of the integrands."""
    return _first_is_positive([pointwise(one_sum) for one_sum in sums], strict)


def lifted(sums: Sequence[Sum], strict: bool) -> Term:
    """What the lifting rule concludes."""
    return _first_is_positive([_averaged(one_sum) for one_sum in sums], strict)


def pointwise(summands: Sum) -> Term:
    """The sum, with each average replaced by its integrand."""
    total: Term = ZERO
    for term, factors in summands:
        for average, at in factors:
            term = term * integrand(average, at)
        total = total + term
    return total


def _averaged(summands: Sum) -> Term:
    """The sum of the products of averages."""
    total: Term = ZERO
    for term, factors in summands:
        for average, _ in factors:
            term = term * average
        total = total + term
    return total


def _first_is_positive(numbers: Sequence[Term], strict: bool) -> Term:
    """The first number that is not zero is positive. Unless ``strict``, all may be zero."""
    require(numbers, "a lifting has no sum")
    statement = Apply(">" if strict else ">=", numbers[-1], ZERO)
    for earlier in reversed(numbers[:-1]):
        passed_over = Apply("and", Apply("==", earlier, ZERO), statement)
        statement = Apply("or", Apply(">", earlier, ZERO), passed_over)
    return statement
