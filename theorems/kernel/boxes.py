"""Shows that a function is positive on a box, by interval arithmetic on ever smaller ones."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache

from theorems.kernel.calculus import derivative
from theorems.kernel.reals import Interval, Undecided
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import ZERO, Apply, Number, Sort, Term, Variable, unfold

MOST_BOXES = 4_000
HIGHEST_POWER = 100
DIGITS = 16
Box = Mapping[Term, Interval]


def box(function: Term, ranges: Sequence[Term]) -> Term:
    """``ranges`` lists each variable, followed by the numbers between which it lies."""
    require(len(ranges) % 3 == 0, "a range is not a variable and two numbers")
    whole, inside = {}, []
    for variable, low, high in zip(ranges[::3], ranges[1::3], ranges[2::3], strict=True):
        if not (isinstance(low, Number) and isinstance(high, Number) and low.value <= high.value):
            raise Rejected("a range is not a variable and two numbers")
        whole[variable] = Interval(low.value, high.value)
        inside += [Apply(">=", variable, low), Apply("<=", variable, high)]
    _require_positive(function, whole)
    return Apply("implies", Apply("and", *inside), Apply(">", function, ZERO))


def _require_positive(function: Term, whole: Box) -> None:
    """Halve the box until the function is seen to be positive on each piece."""
    names: dict[Term, Variable] = {each: Variable(f"#{i}") for i, each in enumerate(whole)}
    named = _with_names(function, names)
    slopes: dict[Term, Term] = {name: derivative(named, name).slope for name in names.values()}
    pending: list[Box] = [{names[each]: whole[each] for each in whole}]
    for _ in range(MOST_BOXES):
        piece = pending.pop()
        if not _is_positive(named, slopes, piece):
            require(piece, "a number is not seen to be positive")
            widest = max(piece, key=lambda name: piece[name].high - piece[name].low)
            low, middle, high = piece[widest].low, _middle(piece[widest]), piece[widest].high
            pending += [
                {**piece, widest: Interval(*ends)} for ends in ((low, middle), (middle, high))
            ]
        if not pending:
            return
    raise Rejected(f"{MOST_BOXES:,} boxes do not show that a function is positive")


def _with_names(function: Term, names: Mapping[Term, Term]) -> Term:
    """The function in basic operations on the named variables. It may depend on no other."""

    @cache
    def named(part: Term) -> Term:
        if isinstance(part, Number):
            return part
        if part in names:
            return names[part]
        is_smooth = isinstance(part, Apply) and part.sort is Sort.NUMBER and part.op != "if"
        require(is_smooth, "a function on a box has cases, or a variable with no range")
        if (definition := unfold(part)) is not part:
            return named(definition)
        return part.with_operands([named(operand) for operand in part.operands])

    return named(function)


def _middle(interval: Interval) -> Fraction:
    """Halfway between its ends."""
    return (interval.low + interval.high) / 2


def _is_positive(function: Term, slopes: Mapping[Term, Term], piece: Box) -> bool:
    """By its range, or else by its value in the middle and the ranges of its slopes.

    Every divisor, and the argument of every log and root, is kept from zero. So a function that
    has a range here is smooth on the whole piece.
    """
    known = dict(piece)
    with suppress(Undecided):
        if _range(function, known).low > 0:
            return True
        middle = {name: Interval.around(_middle(each)) for name, each in piece.items()}
        value = _range(function, dict(middle))
        require(value.high > 0, "a function is not positive on its box")
        for name, slope in slopes.items():
            value += _range(slope, known) * (piece[name] + -middle[name])
        return value.low > 0
    return False


def _range(term: Term, known: dict[Term, Interval]) -> Interval:
    """Holds the term's value wherever the variables lie in the ranges that are ``known``."""
    if isinstance(term, Number):
        return Interval.around(term.value)
    if term not in known:
        known[term] = _applied(term, [_range(each, known) for each in term.operands])
    return known[term]


def _applied(term: Term, operands: Sequence[Interval]) -> Interval:
    """Of a basic operation."""
    a, b = operands[0], operands[-1]
    if term.op == "log" or (term.op == "**" and b.low.denominator > 1):
        if a.low <= 0:
            raise Undecided("interval arithmetic cannot keep an argument from zero")
        return a.log(DIGITS) if term.op == "log" else (a.log(DIGITS) * b).exp(DIGITS)
    match term.op:
        case "+":
            return a + b
        case "-":
            return a + -b
        case "neg":
            return -a
        case "*":
            return a * b
        case "/":
            return a * b**-1
        case "exp":
            return a.exp(DIGITS)
        case "**" if b.low <= HIGHEST_POWER:
            return a ** int(b.low)
    raise Rejected("a power on a box is too high")
