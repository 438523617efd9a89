"""Small rearrangements of terms."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import reduce

from theorems.kernel.reals import Undecided
from theorems.kernel.terms import ONE, SIGNS, ZERO, Term, num, operands, subterms, unfold
from theorems.kernel.worlds import Undefined, World

OPPOSITE = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}


def normal(condition: Term, holds: bool = True) -> Term:
    """The condition (or its negation) in terms of ``and``, ``or`` and comparisons alone."""
    op, *parts = unfold(condition)
    if op in SIGNS:
        return (op if holds else OPPOSITE[op], *parts)
    if op == "not":
        return normal(parts[0], not holds)
    if op == "iff":
        p, q = parts
        return ("or", *(("and", normal(p, b), normal(q, b == holds)) for b in (True, False)))
    op = op if holds else "or" if op == "and" else "and"
    flat: list[Term] = []
    for part in (normal(part, holds) for part in parts):
        flat += part[1:] if part[0] == op else [part]
    return flat[0] if len(flat) == 1 else (op, *flat)


def conjuncts(condition: Term) -> tuple[Term, ...]:
    condition = normal(condition)
    return condition[1:] if condition[0] == "and" else (condition,)


def averages(*terms: Term) -> list[Term]:
    """The averages that stand outside every other average."""
    parts = (part for term in terms for part in subterms(term, enter_averages=False))
    return list({part: None for part in parts if part[0] == "E"})


def is_opaque(term: Term) -> bool:
    """Whether an unfolded term is a variable of the arithmetic."""
    return term[0] in ("const", "app", "E", "exp", "log") or (term[0] == "**" and term[2][2] > 1)


def unfolded(terms: Iterable[Term]) -> Iterator[Term]:
    """Each distinct part outside the averages, with derived operations unfolded."""
    pending, seen = list(terms)[::-1], set()
    while pending:
        if (part := unfold(pending.pop())) not in seen:
            seen.add(part)
            yield part
            pending += () if part[0] == "E" else operands(part)[::-1]


def rewrite(term: Term, rule: Callable[[Term], Term | None]) -> Term:
    """Replace the outermost parts for which the rule returns a term; averages are not entered."""
    if (replacement := rule(term)) is not None:
        return replacement
    if term[0] in ("num", "const", "app", "E"):
        return term
    return (term[0], *[rewrite(operand, rule) for operand in term[1:]])


def substitute(term: Term, numbers: Mapping[Term, Term]) -> Term:
    """Put numbers in for variables. An exponent that is then known becomes one number."""

    def rule(part: Term) -> Term | None:
        if part[0] == "**" and part[2][0] != "num":
            base, power = rewrite(part[1], rule), rewrite(part[2], rule)
            known = not any(map(is_opaque, unfolded([power])))
            value = estimate(power, lambda _: Fraction(0)) if known else None
            return ("**", base, power if value is None else num(value))
        return numbers.get(part)

    return rewrite(term, rule)


def plus(terms: Iterable[Term]) -> Term:
    """The sum, grouped so that it stays shallow."""
    terms = list(terms)
    if len(terms) > 16:
        return ("+", plus(terms[: len(terms) // 2]), plus(terms[len(terms) // 2 :]))
    return reduce(_add, terms) if terms else ZERO


def _add(a: Term, b: Term) -> Term:
    return ("+", a, b) if (negated := _negated(b)) is None else ("-", a, negated)


def _negated(term: Term) -> Term | None:
    """Minus the term, if its text would start with a minus sign."""
    if term[0] == "num":
        return ("num", -term[1], term[2]) if term[1] < 0 else None
    if term[0] == "*" and (first := _negated(term[1])):
        return times(first, term[2])
    return term[1] if term[0] == "neg" else None


def times(*factors: Term) -> Term:
    kept = [factor for factor in factors if factor != ONE]
    if len(kept) > 1 and kept[0] == num(-1):
        kept[:2] = [("neg", kept[1])]
    return reduce(lambda a, b: ("*", a, b), kept) if kept else ONE


def estimate(term: Term, value_of: Callable[[Term], Fraction]) -> Fraction | None:
    """The term's value when its variables have these values; None where it is undefined."""

    def assign(part: Term) -> Term | None:
        if part[0] not in ("sqrt", "sigmoid", "**"):
            return num(value_of(part)) if is_opaque(part) else None
        basic = unfold(part)
        if is_opaque(basic):
            return num(value_of(basic))
        return None if basic == part else rewrite(basic, assign)

    try:
        return World({}, [], []).value(rewrite(term, assign), {})
    except (Undefined, Undecided):
        return None
