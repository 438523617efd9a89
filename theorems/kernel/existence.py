"""That an average exists: what a claim assumes of it, and the rules that conclude it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache

from theorems.kernel.binding import body_at, closed, exists_at, is_free_in, opened, quantified
from theorems.kernel.names import names_in
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import (
    TRUE,
    Apply,
    Binder,
    Number,
    Sort,
    Term,
    Variable,
    folded,
    is_whole,
    operation,
)

EXISTENCE_AXIOMS = frozenset({"exists", "dominated"})
BOUNDED = frozenset({"ind", "sign", "sigmoid"})
# The size of each of these is at most the sum of the sizes of the numbers that it is given.
NO_LARGER = frozenset({"+", "-", "neg", "abs", "min", "max", "if"})


def exists(average: Binder) -> Term:
    """That this average does."""
    return exists_at(*opened(average))


def assumed_by(terms: Iterable[Term]) -> list[Term]:
    """Closed statements, which say that each average exists wherever the terms reach it."""

    @cache
    def reached(term: Term) -> tuple[Term, ...]:
        return tuple(need for need in dict.fromkeys(needs(term)) if need != TRUE)

    def needs(term: Term) -> Iterator[Term]:
        if isinstance(term, Binder):
            if term.reduction == "E":
                yield exists(term)
            variables, body = opened(term)
            for need in reached(body):
                names = names_in([need])
                yield quantified("all", [each for each in variables if each.name in names], need)
            return
        for position, operand in enumerate(term.operands):
            is_guarded = isinstance(term, Apply) and position > 0 and reached(operand)
            guard = operation(term.op).reaches(*term.operands[:position]) if is_guarded else None
            yield from (Apply("implies", guard, n) if guard else n for n in reached(operand))

    return list(dict.fromkeys(closed(need) for term in terms for need in reached(term)))


def existence_axiom(name: str, arguments: Sequence[Term]) -> Term:
    """That the first argument, an ``exists``, follows from some conditions."""
    condition, *rest = arguments or [TRUE]
    if not (isinstance(condition, Binder) and condition.reduction == "exists"):
        raise Rejected(f"{name!r} is not an axiom for these arguments")
    drawn, body = opened(condition, names_in(arguments))
    require_measurable(body, drawn)
    averages = [each for each in rest if isinstance(each, Binder) and each.reduction == "E"]
    require(averages == rest, "a bound is not given as an average")
    given = [body_at(each, *drawn) for each in averages]
    match name, given:
        case "dominated", [bound]:
            premises = [exists_at(drawn, bound), within(drawn, body, bound)]
        case "exists", _ if len(given) % 2 == 0:
            bounded, bounds = given[::2], given[1::2]
            require(not _depends(drawn, *bounds), "a bound depends on the instance")
            premises = [within(drawn, *pair) for pair in zip(bounded, bounds, strict=True)]
            premises += _by_parts(body, drawn, bounded)
        case _:
            raise Rejected(f"{name!r} is not an axiom for these arguments")
    return Apply("implies", Apply("and", *premises), condition)


def within(drawn: Sequence[Variable], term: Term, bound: Term) -> Term:
    """That at all these instances, the size of the term is at most the bound."""
    return quantified(
        "all",
        drawn,
        Apply("and", Apply("<=", folded("neg", bound), term), Apply("<=", term, bound)),
    )


def _depends(drawn: Collection[Variable], *terms: Term) -> bool:
    """Whether some term speaks of one of these instances, or of this sample."""
    return any(is_free_in(each, term) for term in terms for each in drawn)


def require_measurable(body: Term, drawn: Collection[Variable]) -> None:
    """Only a statement about all numbers, instances or samples can leave measurable functions."""
    binders = (p for p in body.parts if isinstance(p, Binder) and p.ranges_over is not Sort.CLASS)
    varying = (p for p in binders if p.sort is Sort.CONDITION and (p.reach or _depends(drawn, p)))
    require(not any(varying), "an integrand holds a quantifier")


def _by_parts(body: Term, drawn: Collection[Variable], bounded: Collection[Term]) -> list[Term]:
    """Conditions on the operands, under which the average of the body exists."""

    @cache
    def is_bounded(term: Term) -> bool:
        if term.sort is not Sort.NUMBER or term in bounded or not _depends(drawn, term):
            return True
        match term:
            case Apply("/", (above, below)):
                return is_bounded(above) and not _depends(drawn, below)
            case Apply("**", (base, Number(n) as exponent)):
                return is_whole(exponent) and n >= 0 and is_bounded(base)
            case Apply(op, operands) if op in NO_LARGER or op == "*":
                return all(map(is_bounded, operands))
        return term.op in BOUNDED

    def of(*terms: Term) -> list[Term]:
        return [exists_at(drawn, each) for each in terms if not is_bounded(each)]

    match body:
        case _ if is_bounded(body):
            return []
        case Apply(op, operands) if op in NO_LARGER:
            return of(*operands)
        case Apply("/", (above, below)) if not _depends(drawn, below):
            return of(above)
        case Apply("*", (a, b)):
            are_independent = not _depends([each for each in drawn if is_free_in(each, a)], b)
            if are_independent or is_bounded(a) or is_bounded(b):
                return of(a, b)
        case Binder("sum" | "max" | "min"):
            classes, term = opened(body, [each.name for each in drawn])
            return [quantified("all", classes, each) for each in of(term)]
    return [exists_at(drawn, body)]
