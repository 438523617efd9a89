"""Small rearrangements of terms. They guide the search."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction

from theorems.kernel.arithmetic import fully_unfold, is_opaque, plus, times
from theorems.kernel.evaluate import Undefined, World
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import (
    MINUS_ONE,
    ONE,
    ZERO,
    Apply,
    Average,
    Number,
    Term,
    unfold,
)


def outer_operands(term: Term) -> tuple[Term, ...]:
    """The operands of an operation. A binder and a function's value are not looked into."""
    return term.operands if isinstance(term, Apply) else ()


def averages(*terms: Term) -> list[Average]:
    """The averages that stand outside every other average, from left to right."""
    found: dict[Average, None] = {}
    pending = list(reversed(terms))
    while pending:
        part = pending.pop()
        if isinstance(part, Apply):
            pending += reversed(part.operands)
        elif isinstance(part, Average):
            found[part] = None
    return list(found)


def has_variable_exponent(term: Term) -> bool:
    return term.op == "**" and not isinstance(term.operands[1], Number)


def basic_parts(terms: Iterable[Term]) -> Iterator[Term]:
    """Each distinct part outside the averages, with derived operations unfolded."""
    pending, seen = list(terms)[::-1], set()
    while pending:
        part = pending.pop()
        if part in seen:
            continue
        seen.add(part)
        if (definition := unfold(part)) is not part:
            pending.append(definition)
        else:
            yield part
            pending += reversed(outer_operands(part))


def is_curved(*terms: Term) -> bool:
    """Whether an ``exp`` or a ``log`` stands outside the binders."""
    return any(part.op in ("exp", "log") for part in basic_parts(terms))


def rewrite(term: Term, rule: Callable[[Term], Term | None]) -> Term:
    """Replace the outermost parts for which the rule returns a term; averages are not entered."""
    return _rewritten(term, rule, {})


def _rewritten(term: Term, rule: Callable[[Term], Term | None], done: dict[Term, Term]) -> Term:
    if (result := done.get(term) or rule(term)) is None:
        operands = tuple([_rewritten(operand, rule, done) for operand in outer_operands(term)])
        result = term if operands == outer_operands(term) else term.with_operands(operands)
    done[term] = result
    return result


def substitute(term: Term, numbers: Mapping[Term, Term]) -> Term:
    """Put numbers in for variables. An exponent that is then known becomes one number."""

    def rule(part: Term) -> Term | None:
        if not has_variable_exponent(part):
            return numbers.get(part)
        base, exponent = (rewrite(operand, rule) for operand in part.operands)
        is_known = not any(map(is_opaque, basic_parts([exponent])))
        value = estimate(exponent, lambda _: Fraction(0)) if is_known else None
        return base ** (exponent if value is None else Number(value))

    return rewrite(term, rule)


def estimate(term: Term, value_of: Callable[[Term], Fraction]) -> Fraction | None:
    """The term's value when its variables have these values; None where it is undefined."""

    def assign(part: Term) -> Term | None:
        basic = fully_unfold(part)
        if is_opaque(basic):
            return Number(value_of(basic))
        return None if basic is part else rewrite(basic, assign)

    try:
        return World({}, [], []).value(rewrite(term, assign), {})
    except (Undefined, Undecided):
        return None


def derivative(term: Term, variable: Term) -> Term:
    """The slope in one variable, such as an average. An ``if`` is taken branch by branch."""
    term = fully_unfold(term)
    if term == variable:
        return ONE
    if not isinstance(term, Apply):
        return ZERO
    if term.op == "if":
        condition, *branches = term.operands
        then, otherwise = (derivative(branch, variable) for branch in branches)
        return then if then == otherwise else Apply("if", condition, then, otherwise)
    inner = [derivative(operand, variable) for operand in term.operands]
    chain = zip(_slopes(term), inner, strict=True)
    return plus(times(outer, slope) for outer, slope in chain if slope != ZERO)


def _slopes(term: Term) -> list[Term]:
    """The partial derivatives of a basic operation, one for each operand."""
    match term:
        case Apply("+"):
            return [ONE, ONE]
        case Apply("-"):
            return [ONE, MINUS_ONE]
        case Apply("neg"):
            return [MINUS_ONE]
        case Apply("*", (a, b)):
            return [b, a]
        case Apply("/", (a, b)):
            return [ONE / b, -a / (b * b)]
        case Apply("**", (a, Number(n))) if n == 2:
            return [times(Number(2), a), ZERO]
        case Apply("**", (a, Number(n))):
            lower = a ** Number(n - 1) if n.denominator == 1 and n != 0 else term / a
            return [times(Number(n), lower), ZERO]
        case Apply("log", (a,)):
            return [ONE / a]
        case Apply("exp"):
            return [term]
    raise ValueError(f"{term.op!r} has no derivative")
