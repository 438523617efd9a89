"""A formula, as written or as a term of the kernel, as text in the claim language."""

from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from itertools import chain, count, islice, pairwise
from math import gcd

from theorems.kernel.binding import average_at, body_at, integrand, opened
from theorems.kernel.names import classes_in, names_in, symbols, unknowns
from theorems.kernel.terms import (
    CALLED,
    SIGNS,
    Apply,
    Average,
    Binder,
    Draw,
    Member,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
)
from theorems.language.entry_names import array_of, subscripts_of
from theorems.language.shapes import is_entry, is_quantifier
from theorems.language.syntax import Call, Literal, Loop, Name, Operator, Reduction, Syntax


class Level(IntEnum):
    """How tightly a formula's text binds."""

    IF = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    SUM = 5
    PRODUCT = 6
    NEGATION = 7
    POWER = 8
    ATOM = 9


LEVELS = {
    **{"|": Level.IF, "if": Level.IF, "or": Level.OR, "and": Level.AND, "not": Level.NOT},
    **dict.fromkeys(SIGNS, Level.COMPARISON),
    **{"+": Level.SUM, "-": Level.SUM, "*": Level.PRODUCT, "/": Level.PRODUCT},
    **{"neg": Level.NEGATION, "**": Level.POWER},
}


def instance_names(how_many: int, taken: Collection[str]) -> list[str]:
    """Names for an average's instances: the first of x, x2, x3, ... that are not taken."""
    names = (f"x{i}" if i > 1 else "x" for i in count(1))
    return list(islice((name for name in names if name not in taken), how_many))


def class_name(taken: Collection[str]) -> str:
    names = chain("kjilm", (f"k{i}" for i in count(2)))
    return next(name for name in names if name not in taken)


def sample_name(taken: Collection[str]) -> str:
    names = chain("SV", (f"S{i}" for i in count(2)))
    return next(name for name in names if name not in taken)


def number_name(taken: Collection[str]) -> str:
    names = chain("tuvw", (f"t{i}" for i in count(2)))
    return next(name for name in names if name not in taken)


def free_names(terms: Sequence[Term]) -> set[str]:
    """All but those of instances."""
    constants, functions = symbols(terms)
    return {*constants, *functions, *unknowns(terms), *classes_in(terms)}


def as_written(term: Term, taken: Collection[str] | None = None) -> Syntax:
    """The term as a writer could have written it. Nothing bound gets a ``taken`` name.

    By default, those are the names of the term's own constants and functions.
    """
    if taken is None:
        taken = free_names([term])
    if term.reach > 0:  # It was cut from inside an average.
        term = integrand(Average(term.reach, term), instance_names(term.reach, taken))
    match term:
        case Number(value):
            return Literal(value)
        case Variable(name):
            return named(name)
        case Binder():
            return binder_over(term, taken, lambda body: as_written(body, taken))
        case Unknown() | Apply() | Member() | Draw():
            return node_over(term, tuple([as_written(operand, taken) for operand in term.operands]))
    raise TypeError(f"{term!r} cannot be written in the claim language")


def binder_over(term: Binder, taken: Collection[str], write: Callable[[Term], Syntax]) -> Syntax:
    """The syntax for a binder. ``write`` gives that of its body."""
    in_use = {*taken, *term.instances, *(each.name for each in term.classes)}
    in_use |= names_in([term])
    if is_quantifier(term) or term.sort is Sort.LAW:
        is_number = term.ranges_over is Sort.NUMBER
        name = number_name(in_use) if is_number else instance_names(1, in_use)[0]
        loop = Loop(Name(name), None, over_reals=is_number)
        inside = write(body_at(term, Variable(name, term.ranges_over)))
        return Reduction(term.reduction, inside, (loop,))
    if term.reduction == "exists":
        return Call("exists", (binder_over(average_at(*opened(term)), taken, write),))
    if term.count:
        is_a_sample = term.ranges_over is Sort.SAMPLE
        name = sample_name(in_use) if is_a_sample else class_name(in_use)
        loop = Loop(Name(name), as_written(term.count), over_samples=is_a_sample)
        inside = write(body_at(term, Variable(name, term.ranges_over, term.count)))
        return Reduction(term.reduction, inside, (loop,))
    names = instance_names(term.binds, in_use)
    body = integrand(term, names)
    if body.instances == tuple(names):
        return Call("E", (write(body),))
    return Reduction("E", write(body), tuple(Loop(Name(name), None) for name in names))


def named(name: str, arguments: tuple[Syntax, ...] = ()) -> Syntax:
    """A constant or a function's value. The name may be that of an entry, such as ``T[0,1]``."""
    subscripts = tuple(Literal(Fraction(each)) for each in subscripts_of(name))
    if arguments or subscripts:
        return Call(array_of(name), arguments, subscripts=subscripts)
    return Name(name)


def node_over(term: Term, operands: tuple[Syntax, ...]) -> Syntax:
    """The syntax for the top of the term, over these operands."""
    if isinstance(term, Member) and isinstance(sample := operands[0], Name):
        return Call(sample.name, (), subscripts=operands[1:])
    if isinstance(term, Draw):
        return Call("draw", (Name(term.name), *operands))
    if is_entry(term):
        split = len(term.subscripts)
        return Call(term.name, operands[split:], subscripts=operands[:split])
    if isinstance(term, Unknown):
        return named(term.name, operands)
    if term.op in CALLED:
        return Call(term.op, operands)
    return Operator(term.op, operands)


def chain_links(tree: Syntax) -> list[Operator]:
    """The comparisons of a formula that reads as ``a <= b < c``. Any other has none."""
    if not isinstance(tree, Operator) or tree.op != "and" or len(tree.operands) < 2:
        return []
    links = [link for link in tree.operands if isinstance(link, Operator) and link.op in SIGNS]
    linked = all(left.operands[1] == right.operands[0] for left, right in pairwise(links))
    is_plain = sum(link.op == "!=" for link in links) < 2  # a != b != c would seem to say a != c.
    return links if linked and is_plain and len(links) == len(tree.operands) else []


def level(tree: Syntax) -> Level:
    match tree:
        case Literal(value) if value.denominator != 1:
            return Level.PRODUCT
        case Literal(value) if value < 0:
            return Level.NEGATION
        case Operator("and" | "or", (only,)):
            return level(only)
        case Operator(op, operands) if operands:
            return Level.COMPARISON if chain_links(tree) else LEVELS[op]
    return Level.ATOM


def text(formula: Syntax | Term, least: Level = Level.IF) -> str:
    """The formula's text, in brackets if it binds less tightly than ``least``."""
    tree = as_written(formula) if isinstance(formula, Term) else formula
    return _bare(tree) if level(tree) >= least else f"({_bare(tree)})"


def fraction_text(value: Fraction | int) -> str:
    """Such as ``-3/4``, at any length. ``str`` stops at 4,300 digits."""
    above, below = (f"{Decimal(whole):f}" for whole in value.as_integer_ratio())
    return above if below == "1" else f"{above}/{below}"


def _bare(tree: Syntax) -> str:
    if links := chain_links(tree):
        rest = [f" {link.op} {text(link.operands[1], Level.SUM)}" for link in links]
        return text(links[0].operands[0], Level.SUM) + "".join(rest)
    match tree:
        case Literal(value):
            return fraction_text(value)
        case Name(name):
            return name
        case Call(name, arguments, keywords, _, subscripts):
            if subscripts:
                name += f"[{', '.join(map(text, subscripts))}]"
            inside = [*map(text, arguments), *(f"{key}={text(value)}" for key, value in keywords)]
            return name if subscripts and not inside else f"{name}({', '.join(inside)})"
        case Reduction(name, body, loops):
            return f"{name}({text(body)} {' '.join(map(_loop, loops))})"
        case Operator("|", (value, condition)):
            return f"{text(value)} | {text(condition)}"
        case Operator("and" | "or" as op, ()):
            return "True" if op == "and" else "False"
        case Operator("and" | "or", (only,)):
            return _bare(only)
        case Operator("and" | "or" as op, operands):
            return f" {op} ".join([text(operand, Level.NOT) for operand in operands])
        case Operator("not", (condition,)):
            return f"not {text(condition, Level.NOT)}"
        case Operator("if", (condition, a, b)):
            return f"{text(a, Level.OR)} if {text(condition, Level.OR)} else {text(b)}"
        case Operator("neg", (a,)):
            return f"-{text(a, Level.NEGATION)}"
        case Operator("**", (a, b)):
            return f"{text(a, Level.ATOM)}**{text(b, Level.ATOM)}"
        case Operator("+" | "-" as op, (a, b)):
            return f"{text(a, Level.SUM)} {op} {text(b, Level.PRODUCT)}"
        case Operator("/", (a, Literal(q) as b)) if _ends_in_a_numerator(a, q):
            return f"({text(a)})/{text(b, Level.POWER)}"
        case Operator("*" | "/" as op, (a, b)):
            return f"{text(a, Level.PRODUCT)}{op}{text(b, Level.POWER)}"
        case Operator(op, (a, b)) if op in SIGNS:
            return f"{text(a, Level.SUM)} {op} {text(b, Level.SUM)}"
    raise TypeError(f"{tree!r} has no text")


def looks_like_an_exponent(above: int, below: int) -> bool:
    """Whether ``a**p/q`` may mean a power of p/q. Nobody writes the power 1 as 2/2."""
    return below > 1 and gcd(above, below) == 1


def _ends_in_a_numerator(tree: Syntax, divisor: Fraction) -> bool:
    match tree:
        case Operator("**", (_, Literal(power))) if power.denominator == divisor.denominator == 1:
            return power > 0 and looks_like_an_exponent(int(power), int(divisor))
        case Operator("*" | "/" | "neg", (*_, last)):
            return _ends_in_a_numerator(last, divisor)
    return False


def _loop(loop: Loop) -> str:
    if loop.count:
        over = f"{'samples' if loop.over_samples else 'range'}({text(loop.count)})"
    else:
        over = loop.sample.name if loop.sample else "reals" if loop.over_reals else "instances"
    conditions = "".join(f" if {text(each, Level.OR)}" for each in loop.conditions)
    return f"for {loop.variable.name} in {over}{conditions}"
