"""The formulas of a certificate: plain Python expressions, which are parsed and never run."""

import ast
import keyword
import re
import unicodedata
from collections.abc import Collection, Mapping
from itertools import pairwise

from theorems.kernel.binding import average_over, instance, over, quantified
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import (
    CALLED,
    FALSE,
    REDUCTIONS,
    TRUE,
    Apply,
    Classifier,
    Entry,
    Function,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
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
# The count of each name that is a free class or a classifier. None if there may be no classes.
Classes = Mapping[str, Term] | None
# The names of the unknown functions of numbers. None if there may be none, and no quantifier.
Functions = Collection[str] | None
_RANGES = {"reals": Sort.NUMBER, "instances": Sort.INSTANCE}


def read(
    text: str,
    sort: Sort | None = Sort.CONDITION,
    classes: Classes = None,
    functions: Functions = None,
) -> Term:
    """The term that the text stands for. ``E`` binds every instance inside it, or those listed."""
    term = _term(_parsed(text), classes, functions)
    require(sort in (None, term.sort), "a number and a condition are mixed up")
    return term


def instance_names(text: str, functions: Collection[str] = ()) -> set[str]:
    """The names that the text uses for instances, bound ones included."""
    nodes = list(ast.walk(_parsed(text)))
    ranges = [node.iter for node in nodes if isinstance(node, ast.comprehension)]
    calls = (node for node in nodes if node not in ranges and _callee(node) not in functions)
    return set(filter(None, map(_instance_in, calls))) | looping_over("instances", text)


def looping_over(word: str, text: str) -> set[str]:
    """The variables of the text's loops over ``reals``, or over ``instances``."""
    found = set()
    for node in ast.walk(_parsed(text)):
        match node:
            case ast.comprehension(ast.Name(name), ast.Name(over)) if over == word:
                found.add(_spelt(name))
    return found


def _callee(node: ast.AST) -> str:
    """The f of ``f(...)``."""
    match node:
        case ast.Call(ast.Name(name)):
            return _spelt(name)
    return ""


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


def _instance_in(node: ast.AST) -> str | None:
    """The x of ``f(x)``, for any f that is not built in, or of ``f[k](x)``."""
    match node:
        case ast.Call(ast.Name(name), [ast.Name(at)], []):
            return None if name in CALLED or name == "E" else _spelt(at)
        case ast.Call(ast.Subscript(), [ast.Name(at)], []):
            return _spelt(at)
    return None


def _term(node: ast.expr, classes: Classes, functions: Functions = None) -> Term:
    """The term for a node. Whatever is not listed here is refused."""

    def each(*nodes: ast.expr) -> list[Term]:
        return [_term(inner, classes, functions) for inner in nodes]

    if functions is not None and (on_reals := _with_functions(node, classes or {}, functions)):
        return on_reals
    if classes is not None and (with_classes := _with_classes(node, classes, functions)):
        return with_classes
    match node:
        case ast.Constant(bool(value)):
            return TRUE if value else FALSE
        case ast.Constant(int(value)):
            return Number(value)
        case ast.Name(name):
            return Variable(_spelt(name))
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
        case ast.Call(ast.Name("E"), [inside], []):
            body = _term(inside, classes, functions)
            return average_over(body.instances, body)
        case ast.Call(ast.Name(name), operands, []) if name in CALLED:
            return Apply(name, *each(*operands))
        case ast.Call(ast.Name(name), [ast.Name(at)], []):
            return Function(_spelt(name), instance(_spelt(at)))
    raise Rejected(f"{ast.unparse(node)[:60]!r} is outside the claim language")


def _with_functions(
    node: ast.expr, classes: Mapping[str, Term], functions: Collection[str]
) -> Term | None:
    """The term for a quantifier, or for the value of an unknown function of numbers."""
    match node:
        case ast.Call(ast.Name("all" | "any" as word), [ast.GeneratorExp(body, [loop])], []):
            match loop:
                case ast.comprehension(ast.Name(name), ast.Name(over), [], 0) if over in _RANGES:
                    outer = {each: n for each, n in classes.items() if each != _spelt(name)}
                    variable = Variable(_spelt(name), _RANGES[over])
                    return quantified(word, [variable], _term(body, outer, functions))
        case ast.Call(ast.Name(name), operands, []) if _spelt(name) in functions:
            require(name not in CALLED and name != "E", f"{name!r} cannot be an unknown function")
            return Unknown(_spelt(name), *(_term(each, classes, functions) for each in operands))
    return None


def _with_classes(node: ast.expr, classes: Mapping[str, Term], functions: Functions) -> Term | None:
    """The term for a node that format 1 does not have, or reads as a number."""
    match node:
        case ast.Name(name) if _spelt(name) in classes:
            return Variable(_spelt(name), Sort.CLASS, classes[_spelt(name)])
        case ast.Call(ast.Name(name), [ast.Name(at)], []) if _spelt(name) in classes:
            require(name not in CALLED and name != "E", f"{name!r} cannot be a classifier")
            return Classifier(_spelt(name), classes[_spelt(name)], instance(_spelt(at)))
        case ast.Subscript(ast.Name(name), inside):
            return Entry(_spelt(name), *_subscripts(inside, classes))
        case ast.Call(ast.Subscript(ast.Name(name), inside), [ast.Name(at)], []):
            return Entry(_spelt(name), *_subscripts(inside, classes), instance(_spelt(at)))
        case ast.Call(ast.Name("E"), [ast.GeneratorExp(body, loops)], []):
            return average_over(list(map(_drawn, loops)), _term(body, classes, functions))
        case ast.Call(ast.Name(name), [ast.GeneratorExp(body, [loop])], []) if name in REDUCTIONS:
            bound, count = _counted(loop, classes)
            inside_loop = _term(body, {**classes, bound: count}, functions)
            return over(name, Variable(bound, Sort.CLASS, count), inside_loop)
    return None


def _subscripts(inside: ast.expr, classes: Mapping[str, Term]) -> list[Term]:
    """What stands between square brackets."""
    nodes = inside.elts if isinstance(inside, ast.Tuple) else [inside]
    return [_term(node, classes) for node in nodes]


def _drawn(loop: ast.comprehension) -> str:
    """The x of ``for x in instances``."""
    match loop:
        case ast.comprehension(ast.Name(name), ast.Name("instances"), [], 0):
            return _spelt(name)
    raise Rejected("an average is not over the instances")


def _counted(loop: ast.comprehension, classes: Mapping[str, Term]) -> tuple[str, Term]:
    """The k and the K of ``for k in range(K)``."""
    match loop:
        case ast.comprehension(ast.Name(name), ast.Call(ast.Name("range"), [count], []), [], 0):
            return _spelt(name), _term(count, classes)
    raise Rejected("a reduction is not over a range")
