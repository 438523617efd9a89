"""Constant folding, and joining parts of which many are the same."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction

from theorems.kernel.arithmetic import plus, times
from theorems.kernel.evaluate import Undefined, World
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import FALSE, ONE, TRUE, ZERO, Apply, Number, Term, rebuilt
from theorems.kernel.writing_out import joined

TRUTHS = (FALSE, TRUE)


def folded(term: Term, operands: Sequence[Term]) -> Term:
    """The node over other operands, with what is known worked out. It has the same domain."""
    match term.op, operands:
        case "and" | "or", _:
            return collected(term.op, operands)
        case "if", (condition, then, otherwise) if condition in TRUTHS:
            return then if condition == TRUE else otherwise
        case "implies", (premise, conclusion) if premise in TRUTHS:
            return conclusion if premise == TRUE else TRUE
        case "*", (_, _) if ONE in operands:
            return times(*operands)
        case "/", (dividend, divisor) if divisor == ONE:
            return dividend
        case "**", (base, Number(value) as exponent) if not isinstance(term.operands[1], Number):
            # A variable exponent allows no negative base, even where it is whole.
            in_domain = applied(">=" if value > 0 else ">", base, ZERO)
            return applied("if", in_domain, applied("**", base, exponent), ONE / ZERO)
    node = rebuilt(term, operands)
    if isinstance(node, Apply) and all(isinstance(e, Number) or e in TRUTHS for e in operands):
        with suppress(Undefined, Undecided):
            value = World({}, [], []).value(node, {})
            if isinstance(value, bool | Fraction):
                return TRUTHS[value] if isinstance(value, bool) else Number(value)
    return node


def applied(op: str, *operands: Term) -> Term:
    return folded(Apply(op, *operands), operands)


def collected(op: str, parts: Iterable[Term]) -> Term:
    """The parts joined by an operation whose order does not matter, each of them written once."""
    counted = Counter(parts)
    if op == "+":
        known = sum(part.value * n for part, n in counted.items() if isinstance(part, Number))
        rest = [times(Number(n), e) for e, n in counted.items() if not isinstance(e, Number)]
        return plus([*rest, Number(known)] if known else rest)
    if op == "*":
        powers = (part if n == 1 else applied("**", part, Number(n)) for part, n in counted.items())
        return joined("*", [each for each in powers if each != ONE] or [ONE])
    kept = list(counted)
    if op in ("and", "or"):
        idle, settling = (TRUE, FALSE) if op == "and" else (FALSE, TRUE)
        kept = kept[: kept.index(settling) + 1] if settling in counted else kept
        kept = [each for each in kept if each != idle]
    return joined(op, kept)


def by_cases(cases: Sequence[tuple[Term, Term]]) -> Term:
    """The value of the first case whose condition holds, or else that of the last."""
    *earlier, (_, result) = cases
    for condition, value in reversed(earlier):
        result = applied("if", condition, value, result)
    return result
