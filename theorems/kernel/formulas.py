"""The formulas of a certificate: plain Python expressions, which are parsed and never run."""

import ast
import keyword
import re
import unicodedata
from collections.abc import Mapping
from itertools import pairwise
from types import MappingProxyType
from typing import Any

from theorems.kernel.binding import average_over, instance, over
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import (
    CALLED,
    FALSE,
    TRUE,
    Apply,
    Binder,
    BoundVariable,
    Draw,
    Member,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
    entry,
    folded,
)

OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.USub: "neg"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">"},
    **{ast.And: "and", ast.Or: "or", ast.Not: "not"},
}
GRAMMAR = frozenset({"and", "or", "not", "if", "else", "True", "False"})
_PLAIN = re.compile(r"(?:[\w ()\[\]+\-*/<>=!,]|(?<=[\w'])')+")
_TOO_LONG = re.compile(r"\b\d{4301}")  # Python reads no more, unless its caller has allowed it.
_RESERVED = re.compile(rf"\b({'|'.join(sorted(set(keyword.kwlist) - GRAMMAR))})\b")
# Python reserves `lambda` and has no primes. This letter makes both into identifiers.
_MARK = "ʹ"
_LOOP = re.compile(rf" {_MARK}for (\w+) {_MARK}in ")
_RANGES = {"reals": Sort.NUMBER, "instances": Sort.INSTANCE}
_COUNTED = {"range": Sort.CLASS, "samples": Sort.SAMPLE}
# The count of each name that is a free class or a classifier. For a free sample, one of its size.
Classes = Mapping[str, Term]
# What each function takes, unless it is tabulated. With no sort listed, it takes any numbers.
Functions = Mapping[str, tuple[Sort, ...]]
NONE: Mapping[str, Any] = MappingProxyType({})


def read(
    text: str,
    sort: Sort | None = Sort.CONDITION,
    classes: Classes = NONE,
    functions: Functions = NONE,
) -> Term:
    """The term that the text stands for. ``E`` binds every instance inside it, or those listed."""
    term = _term(_parsed(text), classes, functions)
    require(sort in (None, term.sort), "a number and a condition are mixed up")
    return term


def declared(text: str) -> Term:
    """An entry of the table ``classes``: a count, or ``samples(n)``."""
    if match := re.fullmatch(r"samples\((.+)\)", text):
        return BoundVariable(0, Sort.SAMPLE, read(match[1], Sort.NUMBER))
    return read(text, Sort.NUMBER)


def variable(name: str, classes: Classes, otherwise: Sort) -> Variable:
    """A class or a sample, if the table says so."""
    if (like := classes.get(name)) is None:
        return Variable(name, otherwise)
    if like.sort is Sort.SAMPLE:
        return Variable(name, Sort.SAMPLE, like.count)
    return Variable(name, Sort.CLASS, like)


def read_instance(text: str, classes: Classes = NONE, functions: Functions = NONE) -> Term:
    """A name, or a member of a sample."""
    return _instance(_parsed(text), classes, functions)


def instance_names(text: str, functions: Functions = NONE) -> set[str]:
    """The names that the text uses for instances, bound ones included."""
    nodes = list(ast.walk(_parsed(text)))
    ranges = [node.iter for node in nodes if isinstance(node, ast.comprehension)]
    calls = (node for node in nodes if isinstance(node, ast.Call) and node not in ranges)
    found = {_spelt(each.id) for call in calls for each in _instances_of(call, functions)}
    return found | looping_over("instances", text)


def looping_over(word: str, text: str) -> set[str]:
    """The variables of the text's loops over ``reals``, or over ``instances``."""
    found = set()
    for node in ast.walk(_parsed(text)):
        match node:
            case ast.comprehension(ast.Name(name), ast.Name(over)) if over == word:
                found.add(_spelt(name))
    return found


def _parsed(text: str) -> ast.expr:
    """Python's tree for the text, provided that Python takes each name as it is spelt."""
    as_spelt = _MARK not in text and unicodedata.is_normalized("NFKC", text)
    require(_PLAIN.fullmatch(text) and as_spelt, f"cannot read {text[:60]!r}")
    require(not _TOO_LONG.search(text), "a number in a formula has over 4,300 digits")
    source = _RESERVED.sub(rf"{_MARK}\1", text).replace("'", _MARK)
    return ast.parse(_LOOP.sub(r" for \1 in ", source), mode="eval").body


def _spelt(identifier: str) -> str:
    """The name as the text had it."""
    return identifier.removeprefix(_MARK).replace(_MARK, "'")


def _instances_of(call: ast.Call, functions: Functions) -> list[ast.Name]:
    """The arguments that are instances: the x of ``f(x)``, ``f[k](x)`` or ``s(t, x)``."""
    name = _spelt(call.func.id) if isinstance(call.func, ast.Name) else ""
    if name in CALLED or name == "E" or (name not in functions and len(call.args) > 1):
        return []
    takes = zip(call.args, functions.get(name, (Sort.INSTANCE,)), strict=False)
    return [each for each, sort in takes if sort is Sort.INSTANCE and isinstance(each, ast.Name)]


def _term(node: ast.expr, classes: Classes, functions: Functions) -> Term:
    """The term for a node. Whatever is not listed here is refused."""

    def each(*nodes: ast.expr) -> list[Term]:
        return [_term(inner, classes, functions) for inner in nodes]

    def place(at: ast.expr) -> Term:
        return _instance(at, classes, functions)

    match node:
        case ast.Constant(bool(value)):
            return TRUE if value else FALSE
        case ast.Constant(int(value)):
            return Number(value)
        case ast.Name(name):
            return variable(_spelt(name), classes, Sort.NUMBER)
        case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
            return folded(OPERATORS[type(op)], *each(operand))
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            return folded(OPERATORS[type(op)], *each(left, right))
        case ast.BoolOp(op, operands):
            return Apply(OPERATORS[type(op)], *each(*operands))
        case ast.IfExp(condition, then, otherwise):
            return Apply("if", *each(condition, then, otherwise))
        case ast.Compare(left, ops, rights):
            pairs = zip(ops, pairwise(each(left, *rights)), strict=True)
            links = [Apply(OPERATORS[type(op)], *sides) for op, sides in pairs]
            return links[0] if len(links) == 1 else Apply("and", *links)
        case ast.Call(ast.Name(name), [ast.GeneratorExp(body, loops)], []):
            return _binder(name, body, loops, classes, functions)
        case ast.Call(ast.Name(name), operands, []) if name in CALLED or name == "E":
            require(name not in {*classes, *functions}, f"{name!r} cannot be an unknown function")
            if name != "E":
                return Apply(name, *each(*operands))
            if len(operands) == 1:
                (inside,) = each(*operands)
                return average_over(inside.instances, inside)
        case ast.Call(ast.Name(name), operands, []) if _spelt(name) in functions:
            takes = functions[_spelt(name)] or (Sort.NUMBER,) * len(operands)
            require(len(takes) == len(operands), f"{name!r} has the wrong number of arguments")
            arguments = (
                place(operand) if sort is Sort.INSTANCE else _term(operand, classes, functions)
                for operand, sort in zip(operands, takes, strict=True)
            )
            called = Unknown(_spelt(name), *arguments, takes=takes, count=classes.get(_spelt(name)))
            require(not called.is_tabulated, f"{name!r} is an array, or a function of the instance")
            return called
        case ast.Call(ast.Name("exists"), [ast.Call() as inside], []):
            if isinstance(of := _term(inside, classes, functions), Binder) and of.reduction == "E":
                return Binder("exists", of.ranges_over, of.count, of.body, of.binds)
        case ast.Call(ast.Name("draw"), [ast.Name(name), at, law], []):
            return Draw(_spelt(name), place(at), *each(law))
        case ast.Call(ast.Name(name), [ast.Name() | ast.Subscript() as at], []):
            return Unknown(_spelt(name), place(at), count=classes.get(_spelt(name)))
        case ast.Subscript(ast.Name(name), inside):
            return entry(_spelt(name), *each(*_subscripts(inside)))
        case ast.Call(ast.Subscript(ast.Name(name), inside), [at], []):
            return entry(_spelt(name), *each(*_subscripts(inside)), place(at))
    raise Rejected(f"{ast.unparse(node)[:60]!r} is outside the claim language")


def _binder(
    word: str,
    body: ast.expr,
    loops: list[ast.comprehension],
    classes: Classes,
    functions: Functions,
) -> Term:
    """Only an average over instances has several loops."""
    if word == "E" and not any(isinstance(each.iter, ast.Call) for each in loops):
        return average_over(list(map(_drawn, loops)), _term(body, classes, functions))
    match loops:
        case [ast.comprehension(ast.Name(name), ast.Name(over_all), [], 0)] if over_all in _RANGES:
            bound = Variable(_spelt(name), _RANGES[over_all])
            inner = {other: count for other, count in classes.items() if other != bound.name}
        case [ast.comprehension(ast.Name(name), ast.Call(ast.Name(of), [size], []), [], 0)] if (
            of in _COUNTED
        ):
            count = _term(size, classes, functions)
            bound = Variable(_spelt(name), _COUNTED[of], count)
            inner = {**classes, bound.name: count if of == "range" else bound}
        case _:
            raise Rejected("a reduction is not over a range")
    require(word != "exists", "'exists' takes an average")
    return over(word, bound, _term(body, inner, functions))


def _instance(node: ast.expr, classes: Classes, functions: Functions) -> Term:
    """A plain name, or ``S[i]``."""
    match node:
        case ast.Name(name):
            is_a_sample = variable(_spelt(name), classes, Sort.NUMBER).sort is Sort.SAMPLE
            require(not is_a_sample, f"the sample {name!r} stands where an instance belongs")
            return instance(_spelt(name))
        case ast.Subscript(ast.Name() as sample, index):
            return Member(*(_term(each, classes, functions) for each in (sample, index)))
    raise Rejected(f"{ast.unparse(node)[:60]!r} is not an instance")


def _subscripts(inside: ast.expr) -> list[ast.expr]:
    """What stands between square brackets."""
    return inside.elts if isinstance(inside, ast.Tuple) else [inside]


def _drawn(loop: ast.comprehension) -> str:
    """The x of ``for x in instances``."""
    match loop:
        case ast.comprehension(ast.Name(name), ast.Name("instances"), [], 0):
            return _spelt(name)
    raise Rejected("an average is not over the instances")
