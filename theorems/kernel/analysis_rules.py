"""The algebra of quotients, ``exp`` and ``log``. The trust page argues for each axiom."""

from collections.abc import Sequence
from functools import reduce
from operator import add, mul

from theorems.kernel.boxes import box
from theorems.kernel.quotients import Quotients, divisors
from theorems.kernel.reals import Interval
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import ONE, ZERO, Apply, Number, Sort, Term, is_whole

ANALYSIS_AXIOMS = frozenset(
    {
        "branches",
        "same quotient",
        "log of product",
        "log of power",
        "log of exp",
        "exp of log",
        "exp of sum",
        "log increasing",
        "log tangent",
        "log value",
        "box",
    }
)
DIGITS_OF_A_VALUE = 12


def analysis_axiom(name: str, arguments: Sequence[Term]) -> Term:
    """A statement that is true whatever real numbers the arguments are."""
    match name, tuple(arguments):
        case "branches", (Apply("if", (condition, then, otherwise)) as cases,):
            taken = Apply("implies", condition, _equal(cases, then))
            return Apply("and", taken, Apply("or", condition, _equal(cases, otherwise)))
        case "same quotient", (a, b):
            require(not Quotients().quotient(a - b).above, "two quotients differ")
            defined = Apply("and", *(Apply("!=", each, ZERO) for each in divisors(a - b)))
            return Apply("implies", defined, _equal(a, b))
        case "log of product", (whole, *rest):
            powers = _whole_multiples(rest)
            positive = (Apply(">", base, ZERO) for base, _ in powers)
            premise = Apply("and", *positive, _equal(whole, product_of(powers)))
            logs = sum_of([(Apply("log", base), n) for base, n in powers])
            return Apply("implies", premise, _equal(Apply("log", whole), logs))
        case "exp of sum", (whole, *rest):
            multiples = _whole_multiples(rest)
            powers = [(Apply("exp", part), n) for part, n in multiples]
            conclusion = _equal(Apply("exp", whole), product_of(powers))
            return Apply("implies", _equal(whole, sum_of(multiples)), conclusion)
        case "log of power", (a, Number() as n):
            conclusion = _equal(Apply("log", a**n), n * Apply("log", a))
            return Apply("implies", Apply(">", a, ZERO), conclusion)
        case "exp of log", (a, Number() as n):
            power = Apply("exp", sum_of([(Apply("log", a), n)]))
            return Apply("implies", Apply(">", a, ZERO), _equal(power, product_of([(a, n)])))
        case "log of exp", (a,):
            return _equal(Apply("log", Apply("exp", a)), a)
        case "log increasing", (a, b):
            premise = Apply("and", Apply(">", a, ZERO), Apply(">", b, ZERO))
            images = Apply("log", a), Apply("log", b)
            same_order = (Apply("iff", Apply(op, a, b), Apply(op, *images)) for op in "<>")
            return Apply("implies", premise, Apply("and", *same_order))
        case "log tangent", (a,):
            below = Apply("<=", Apply("log", a), a - ONE)
            strictly = Apply("or", _equal(a, ONE), Apply("<", *below.operands))
            return Apply("implies", Apply(">", a, ZERO), Apply("and", below, strictly))
        case "log value", (Number(value) as a,) if value > 0:
            bounds, log = Interval(value, value).log(DIGITS_OF_A_VALUE), Apply("log", a)
            low, high = Number(bounds.low), Number(bounds.high)
            return Apply("and", Apply("<=", low, log), Apply("<=", log, high))
        case "box", (function, *ranges):
            return box(function, ranges)
    raise Rejected(f"{name!r} is not an axiom for these arguments")


def _equal(a: Term, b: Term) -> Term:
    """``a == b``."""
    return Apply("==", a, b)


def _whole_multiples(terms: Sequence[Term]) -> list[tuple[Term, Term]]:
    """The first with the second, the third with the fourth, and so on. Each second is whole."""
    is_paired = len(terms) % 2 == 0 and all(each.sort is Sort.NUMBER for each in terms)
    require(is_paired, "an axiom's numbers do not come in pairs")
    require(all(map(is_whole, terms[1::2])), "a multiple is not a whole number")
    return list(zip(terms[::2], terms[1::2], strict=True))


def product_of(powers: Sequence[tuple[Term, Term]]) -> Term:
    """Of each base to its power."""
    factors = [base if n == ONE else base**n for base, n in powers]
    return reduce(mul, factors) if factors else ONE


def sum_of(multiples: Sequence[tuple[Term, Term]]) -> Term:
    """Of each term times its number."""
    summands = [term if n == ONE else n * term for term, n in multiples]
    return reduce(add, summands) if summands else ZERO
