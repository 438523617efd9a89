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
    Average,
    Binder,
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
Classes = Mapping[str, Term]  # The count of each name that is a free class or a classifier.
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
    if name in CALLED or name == "E":
        return []
    takes = zip(call.args, functions.get(name, (Sort.INSTANCE,)), strict=False)
    return [each for each, sort in takes if sort is Sort.INSTANCE and isinstance(each, ast.Name)]


def _term(node: ast.expr, classes: Classes, functions: Functions) -> Term:
    """The term for a node. Whatever is not listed here is refused."""

    def each(*nodes: ast.expr) -> list[Term]:
        return [_term(inner, classes, functions) for inner in nodes]

    match node:
        case ast.Constant(bool(value)):
            return TRUE if value else FALSE
        case ast.Constant(int(value)):
            return Number(value)
        case ast.Name(name):
            count = classes.get(_spelt(name))
            return Variable(_spelt(name), Sort.CLASS if count else Sort.NUMBER, count)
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
                _instance(operand) if sort is Sort.INSTANCE else _term(operand, classes, functions)
                for operand, sort in zip(operands, takes, strict=True)
            )
            called = Unknown(_spelt(name), *arguments, takes=takes, count=classes.get(_spelt(name)))
            require(not called.is_tabulated, f"{name!r} is an array, or a function of the instance")
            return called
        case ast.Call(ast.Name("exists"), [ast.Call() as inside], []):
            if isinstance(average := _term(inside, classes, functions), Average):
                return Binder("exists", Sort.INSTANCE, None, average.body, average.draws)
        case ast.Call(ast.Name(name), [ast.Name() as at], []):
            return Unknown(_spelt(name), _instance(at), count=classes.get(_spelt(name)))
        case ast.Subscript(ast.Name(name), inside):
            return entry(_spelt(name), *each(*_subscripts(inside)))
        case ast.Call(ast.Subscript(ast.Name(name), inside), [at], []):
            return entry(_spelt(name), *each(*_subscripts(inside)), _instance(at))
    raise Rejected(f"{ast.unparse(node)[:60]!r} is outside the claim language")


def _binder(
    word: str,
    body: ast.expr,
    loops: list[ast.comprehension],
    classes: Classes,
    functions: Functions,
) -> Term:
    """Only an average has several loops."""
    if word == "E":
        return average_over(list(map(_drawn, loops)), _term(body, classes, functions))
    match loops:
        case [ast.comprehension(ast.Name(name), ast.Name(over_all), [], 0)] if over_all in _RANGES:
            variable = Variable(_spelt(name), _RANGES[over_all])
            inner = {other: count for other, count in classes.items() if other != variable.name}
        case [ast.comprehension(ast.Name(name), ast.Call(ast.Name("range"), [size], []), [], 0)]:
            count = _term(size, classes, functions)
            variable = Variable(_spelt(name), Sort.CLASS, count)
            inner = {**classes, variable.name: count}
        case _:
            raise Rejected("a reduction is not over a range")
    require(word != "exists", "'exists' takes an average")
    return over(word, variable, _term(body, inner, functions))


def _instance(node: ast.expr) -> Variable:
    """A plain name."""
    if not isinstance(node, ast.Name):
        raise Rejected(f"{ast.unparse(node)[:60]!r} is not an instance")
    return instance(_spelt(node.id))


def _subscripts(inside: ast.expr) -> list[ast.expr]:
    """What stands between square brackets."""
    return inside.elts if isinstance(inside, ast.Tuple) else [inside]


def _drawn(loop: ast.comprehension) -> str:
    """The x of ``for x in instances``."""
    match loop:
        case ast.comprehension(ast.Name(name), ast.Name("instances"), [], 0):
            return _spelt(name)
    raise Rejected("an average is not over the instances")
