"""The basic axioms about roots, ``exp`` and ``log``."""

from theorems.kernel.reals import Interval
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import ONE, ZERO, Apply, Number, Term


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
