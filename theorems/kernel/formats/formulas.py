"""The formulas of a certificate: plain Python expressions, which are parsed and never run."""

import ast
import keyword
import re
import unicodedata
from itertools import pairwise

from theorems.kernel.binding import average_over, instance
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import (
    CALLED,
    FALSE,
    TRUE,
    Apply,
    Function,
    Number,
    Sort,
    Term,
    Variable,
    folded,
)

OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.USub: "neg"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">"},
    **{ast.And: "and", ast.Or: "or", ast.Not: "not"},
}
GRAMMAR = frozenset({"and", "or", "not", "if", "else", "True", "False"})
_PLAIN = re.compile(r"(?:[\w ()+\-*/<>=!,]|(?<=[\w'])')+")
_RESERVED = re.compile(rf"\b({'|'.join(sorted(set(keyword.kwlist) - GRAMMAR))})\b")
# Python reserves `lambda` and has no primes. This letter makes both into identifiers.
_MARK = "ʹ"


def read(text: str, sort: Sort = Sort.CONDITION) -> Term:
    """The term that the text stands for. ``E`` binds every instance inside it."""
    term = _term(_parsed(text))
    require(term.sort is sort, "a number and a condition are mixed up")
    return term


def instance_names(text: str) -> set[str]:
    """The names that the text uses for instances, bound ones included."""
    values = (_function_value(node) for node in ast.walk(_parsed(text)))
    return {name for value in values if value for name in value.instances}


def _parsed(text: str) -> ast.expr:
    """Python's tree for the text, provided that Python takes each name as it is spelt."""
    as_spelt = _MARK not in text and unicodedata.is_normalized("NFKC", text)
    require(_PLAIN.fullmatch(text) and as_spelt, f"cannot read {text[:60]!r}")
    source = _RESERVED.sub(rf"{_MARK}\1", text).replace("'", _MARK)
    return ast.parse(source, mode="eval").body


def _spelt(identifier: str) -> str:
    """The name as the text had it."""
    return identifier.removeprefix(_MARK).replace(_MARK, "'")


def _function_value(node: ast.AST) -> Function | None:
    """``f(x)``, for any f that is not built in."""
    match node:
        case ast.Call(ast.Name(name), [ast.Name(at)], []) if name not in CALLED and name != "E":
            return Function(_spelt(name), instance(_spelt(at)))
    return None


def _term(node: ast.expr) -> Term:
    """The term for a node. Whatever is not listed here is refused."""
    match node:
        case ast.Constant(bool(value)):
            return TRUE if value else FALSE
        case ast.Constant(int(value)):
            return Number(value)
        case ast.Name(name):
            return Variable(_spelt(name))
        case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
            return folded(OPERATORS[type(op)], _term(operand))
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            return folded(OPERATORS[type(op)], _term(left), _term(right))
        case ast.BoolOp(op, operands):
            return Apply(OPERATORS[type(op)], *map(_term, operands))
        case ast.IfExp(condition, then, otherwise):
            return Apply("if", _term(condition), _term(then), _term(otherwise))
        case ast.Compare(left, ops, rights):
            pairs = zip(ops, pairwise(map(_term, [left, *rights])), strict=True)
            links = [Apply(OPERATORS[type(op)], *sides) for op, sides in pairs]
            return links[0] if len(links) == 1 else Apply("and", *links)
        case ast.Call(ast.Name("E"), [inside], []):
            body = _term(inside)
            return average_over(body.instances, body)
        case ast.Call(ast.Name(name), operands, []) if name in CALLED:
            return Apply(name, *map(_term, operands))
    if value_of_function := _function_value(node):
        return value_of_function
    raise Rejected(f"{ast.unparse(node)[:60]!r} is outside the claim language")
