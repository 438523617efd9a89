"""Terms: how they are read, what the derived operations mean, and where they are defined.

A term is a tuple ``(operation, *operands)``. The leaves are ``("num", numerator, denominator)``,
``("const", name)`` and ``("app", function, instance)``. ``E`` binds every instance inside it.
"""

import ast
import keyword
import re
import unicodedata
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import count, islice
from typing import Any

Term = tuple[Any, ...]

ZERO: Term = ("num", 0, 1)
ONE: Term = ("num", 1, 1)
TRUE: Term = ("and",)
FALSE: Term = ("or",)
# The signs of left - right under which each comparison holds.
SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
CONDITIONS = {*SIGNS, "and", "or", "not", "implies", "iff"}
# The operands of each function: n for a number, c for a condition.
FUNCTIONS = dict.fromkeys(["abs", "sign", "sqrt", "exp", "log", "sigmoid", "E"], "n")
FUNCTIONS |= {"min": "nn", "max": "nn", "ind": "c", "implies": "cc", "iff": "cc"}
OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.USub: "neg"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">"},
    **{ast.And: "and", ast.Or: "or", ast.Not: "not"},
}


class Rejected(ValueError):
    """The certificate does not show what it says."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Rejected(otherwise)


def num(value: Fraction | int) -> Term:
    return ("num", value.numerator, value.denominator)


def build(op: str, *operands: Term) -> Term:
    """Make a term, in which ``-3`` and ``1/2`` are single numbers."""
    if op == "neg" and operands[0][0] == "num":
        return num(-Fraction(*operands[0][1:]))
    if op == "/" and operands[0][0] == operands[1][0] == "num" and operands[1] != ZERO:
        return num(Fraction(*operands[0][1:]) / Fraction(*operands[1][1:]))
    return (op, *operands)


def read(text: str, kind: str) -> Term:
    """Read a number (``kind`` "n") or a condition ("c"). The text is parsed, never run."""
    plain = re.fullmatch(r"(?:[\w ()+\-*/<>=!,]|(?<=[\w'])')+", text) and "ʹ" not in text
    require(plain and unicodedata.is_normalized("NFKC", text), f"cannot read {text[:60]!r}")
    # Python reserves `lambda` and has no primes, so ʹ makes both into identifiers.
    grammar = {"and", "or", "not", "if", "else", "True", "False"}
    reserved = "|".join(word for word in keyword.kwlist if word not in grammar)
    source = re.sub(rf"\b({reserved})\b", r"ʹ\1", text).replace("'", "ʹ")
    return _convert(ast.parse(source, mode="eval").body, kind)


def _convert(node: ast.expr, kind: str) -> Term:
    def apply(op: str, kinds: str, *operands: ast.expr) -> Term:
        return build(op, *(_convert(*pair) for pair in zip(operands, kinds, strict=True)))

    def spelt(name: str) -> str:
        return name.removeprefix("ʹ").replace("ʹ", "'")

    term: Term
    match node:
        case ast.Constant(bool(value)):
            term = TRUE if value else FALSE
        case ast.Constant(int(value)):
            term = num(value)
        case ast.Name(name):
            term = ("const", spelt(name))
        case ast.UnaryOp(op, operand):
            term = apply(OPERATORS[type(op)], "c" if isinstance(op, ast.Not) else "n", operand)
        case ast.BinOp(left, op, right):
            term = apply(OPERATORS[type(op)], "nn", left, right)
        case ast.BoolOp(op, operands):
            term = apply(OPERATORS[type(op)], "c" * len(operands), *operands)
        case ast.IfExp(condition, then, otherwise):
            term = apply("if", "cnn", condition, then, otherwise)
        case ast.Compare(left, ops, rights):
            chain = zip(ops, [left, *rights], rights, strict=False)
            links = [apply(OPERATORS[type(op)], "nn", a, b) for op, a, b in chain]
            term = links[0] if len(links) == 1 else ("and", *links)
        case ast.Call(ast.Name(name), operands, []) if name in FUNCTIONS:
            term = apply(name, FUNCTIONS[name], *operands)
        case ast.Call(ast.Name(name), [ast.Name(instance)], []):
            term = ("app", spelt(name), spelt(instance))
        case _:
            raise Rejected(f"{ast.unparse(node)[:60]!r} is outside the claim language")
    require((term[0] in CONDITIONS) == (kind == "c"), "a number and a condition are mixed up")
    return term


def operands(term: Term) -> tuple[Term, ...]:
    return () if term[0] in ("num", "const", "app") else term[1:]


def subterms(term: Term, *, enter_averages: bool = True) -> Iterator[Term]:
    pending = [term]
    while pending:
        yield (part := pending.pop())
        if enter_averages or part[0] != "E":
            pending += reversed(operands(part))


def instances(term: Term) -> list[str]:
    """The instances outside every average, in order of first appearance."""
    return list({t[2]: None for t in subterms(term, enter_averages=False) if t[0] == "app"})


def fresh(how_many: int, taken: set[str]) -> list[str]:
    return list(islice((f"y{i}" for i in count(1) if f"y{i}" not in taken), how_many))


def rename(term: Term, names: Mapping[str, str]) -> Term:
    """Replace the free instances, all at once."""
    if term[0] == "app":
        return ("app", term[1], names.get(term[2], term[2]))
    if term[0] in ("num", "const", "E"):
        return term
    return (term[0], *(rename(operand, names) for operand in term[1:]))


def integrand(average: Term, at: list[str]) -> Term:
    return rename(average[1], dict(zip(instances(average[1]), at, strict=True)))


def unfold(term: Term) -> Term:
    """Rewrite a derived operation, at the top of the term only, into more basic ones."""
    match term:
        case ("abs", a):
            return ("if", (">=", a, ZERO), a, ("neg", a))
        case ("min" | "max" as op, a, b):
            return ("if", ("<=" if op == "min" else ">=", a, b), a, b)
        case ("sign", a):
            return ("if", (">", a, ZERO), ONE, ("if", ("<", a, ZERO), num(-1), ZERO))
        case ("ind", condition):
            return ("if", condition, ONE, ZERO)
        case ("sqrt", a):
            return ("**", a, ("num", 1, 2))
        case ("sigmoid", a):
            return ("/", ONE, ("+", ONE, ("exp", build("neg", a))))
        case ("**", a, ("num", p, q)) if p < 0:
            return ("/", ONE, ("**", a, ("num", -p, q)))
        case ("**", a, ("num", p, q)) if p > 1 and q > 1:
            return ("**", ("**", a, ("num", 1, q)), num(p))
        case ("**", a, b) if b[0] != "num":
            return ("if", ("==", a, ZERO), ZERO, ("exp", ("*", b, ("log", a))))
        case ("implies", p, q):
            return ("or", ("not", p), q)
    return term


def defined(term: Term, taken: set[str]) -> Term:
    """The condition under which the term has a value; TRUE where that is evident.

    An average is defined if its integrand is at every instance, so the condition gains free
    instances, none of them in ``taken``.
    """
    if term[0] == "E":
        at = fresh(len(instances(term[1])), taken)
        return defined(integrand(term, at), taken | set(at))
    needs = []
    for position, operand in enumerate(operands(term)):
        need, earlier = defined(operand, taken), term[1 : position + 1]
        if need != TRUE and earlier and term[0] in ("and", "implies", "or", "if"):
            reached = ("not", ("or", *earlier)) if term[0] == "or" else ("and", *earlier)
            if term[0] == "if":
                reached = term[1] if position == 1 else ("not", term[1])
            need = ("implies", reached, need)
        needs.append(need)
    match term:
        case ("/", _, b) if b[0] != "num" or b == ZERO:
            needs.append(("!=", b, ZERO))
        case ("sqrt" | "log" as op, a):
            needs.append((">=" if op == "sqrt" else ">", a, ZERO))
        case ("**", a, ("num", p, q)) if p < 0 or q > 1:
            needs.append(("!=" if q == 1 else ">" if p < 0 else ">=", a, ZERO))
        case ("**", a, b) if b[0] != "num":
            needs.append(("or", (">", a, ZERO), ("and", ("==", a, ZERO), (">", b, ZERO))))
    needs = [need for need in dict.fromkeys(needs) if need != TRUE]
    return needs[0] if len(needs) == 1 else ("and", *needs)
