"""The rules about quantifiers and unknown functions. The trust page argues for each."""

from collections.abc import Iterable, Sequence

from theorems.kernel.binding import body_at, is_free_in, quantified, with_values
from theorems.kernel.names import counts_in, names_in, subterms
from theorems.kernel.proof import Support
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import ONE, ZERO, Apply, Binder, Sort, Term, Unknown, Variable

_STRICT = {"<": "<", "<=": "<", ">=": ">", ">": ">"}


def indicator(arguments: Sequence[Term]) -> Term:
    """It is 0 or 1. That is news for a quantified statement, whose indicator is a variable."""
    match arguments:
        case (Apply("ind") as value,):
            return Apply("or", Apply("==", value, ZERO), Apply("==", value, ONE))
    raise Rejected("'indicator' is not an axiom for these arguments")


def instantiate(binder: Binder, at: Term) -> Term:
    """What the extreme of all values has to do with this one. For conditions, false is least."""
    match isinstance(binder, Binder) and binder.reduction:
        case "all":
            return Apply("implies", binder, body_at(binder, at))
        case "any":
            return Apply("implies", body_at(binder, at), binder)
        case "max" | "min" as extreme:
            return Apply(">=" if extreme == "max" else "<=", binder, body_at(binder, at))
    raise Rejected("a term is no quantified statement, maximum or minimum")


def choose(binder: Binder, chosen: Variable, facts: Iterable[Term]) -> Term:
    """The extreme is attained, say here. The caller requires that a number's name is new."""
    require_fresh([chosen], [*facts, binder])
    bound = instantiate(binder, chosen)
    if bound.op == "implies":
        return Apply("implies", *reversed(bound.operands))
    return Apply("==", *bound.operands)


def require_fresh(variables: Sequence[Variable], terms: Iterable[Term]) -> None:
    """Require that these are plain classes and instances, of which none of the terms speaks."""
    require(all(isinstance(each, Variable) for each in variables), "a variable is not a name")
    for term in terms:
        require(not any(is_free_in(each, term) for each in variables), "a variable is not fresh")


def convexity(function: Term, point: Variable, convex: bool, limits: Sequence[Term] = ()) -> Term:
    """That the function of the point is convex where the limits hold, or else concave."""
    a, b, t = _new_numbers("abt", [function, *limits])

    def at(value: Term, term: Term = function) -> Term:
        return with_values(term, {point: value})

    inside = (at(end, limit) for end in (a, b) for limit in limits)
    is_between = Apply("and", Apply("<=", ZERO, t), Apply("<=", t, ONE), *inside)
    chord = t * at(a) + (ONE - t) * at(b)
    lies_below = Apply("<=" if convex else ">=", at(t * a + (ONE - t) * b), chord)
    return quantified("all", [a, b, t], Apply("implies", is_between, lies_below))


def support(move: Support, others: Iterable[Term]) -> Term:
    """A convex function lies above a line through its graph, at each point inside its interval.

    The ``others`` are the facts and the claim. The name of the slopes must be new to them.
    """
    function, point, limits = move.function, move.point, move.limits
    terms = [function, *limits]
    is_number = isinstance(point, Variable) and point.sort is Sort.NUMBER
    require(is_number and point not in counts_in(terms), "a function's point is not a number")
    require(all(each.reach == 0 for each in terms), "a function is a piece of a binder")
    require(move.slope not in names_in([*terms, *others]), "the name of the slopes is not fresh")
    for limit in limits:
        is_of_the_point = limit.op in _STRICT and limit.operands[0] == point
        require(is_of_the_point and point not in subterms(limit.operands[1]), "a limit is no bound")
    a, v = _new_numbers("av", terms)
    line = with_values(function, {point: a}) + Unknown(move.slope, a) * (v - a)
    above: Term = Apply(">=" if move.convex else "<=", with_values(function, {point: v}), line)
    if limits:  # At an end of the interval, the graph may jump or be vertical.
        inside = (Apply(_STRICT[each.op], a, each.operands[1]) for each in limits)
        within = (Apply(each.op, v, each.operands[1]) for each in limits)
        above = Apply("implies", Apply("and", *inside, *within), above)
    lines = quantified("all", [a, v], above)
    return Apply("implies", convexity(function, point, move.convex, limits), lines)


def _new_numbers(letters: str, terms: Sequence[Term]) -> list[Variable]:
    """They are bound at once, so all that matters is that the terms do not speak of them."""
    longest = max(map(len, names_in(terms)), default=0)
    return [Variable(letter * (longest + 1)) for letter in letters]
