"""Plain claim text as a tree for the brute force, without the product's readers."""

import ast
import re
from fractions import Fraction
from functools import reduce

SIGNS = {"Add": "+", "Sub": "-", "Mult": "*", "Div": "/", "Pow": "**", "USub": "neg", "Not": "not"}
SIGNS |= {"Lt": "<", "LtE": "<=", "Eq": "==", "NotEq": "!=", "GtE": ">=", "Gt": ">"}
SIGNS |= {"And": "and", "Or": "or"}
BUILT_IN = {"abs", "sign", "sqrt", "exp", "log", "sigmoid", "E", "min", "max", "ind"}
BUILT_IN |= {"implies", "iff"}


def tree_of(text):
    as_python = re.sub(r"\blambda\b", "ʹlambda", text.replace("'", "ʹ"))
    return _tree(ast.parse(as_python, mode="eval").body)


def _spelt(name):
    return name.removeprefix("ʹ").replace("ʹ", "'")


def _sign(op):
    return SIGNS[type(op).__name__]


def _joined(op, trees):
    return reduce(lambda left, right: (op, left, right), trees)


def _tree(node):
    match node:
        case ast.Constant(bool(value)):
            return ("==", Fraction(1), Fraction(value))
        case ast.Constant(value):
            return Fraction(value)
        case ast.Name(name):
            return _spelt(name)
        case ast.UnaryOp(op, operand):
            inner = _tree(operand)
            return -inner if type(inner) is Fraction else (_sign(op), inner)
        case ast.BinOp(left, op, right):
            return (_sign(op), _tree(left), _tree(right))
        case ast.BoolOp(op, operands):
            return _joined(_sign(op), map(_tree, operands))
        case ast.IfExp(test, then, otherwise):
            return ("if", _tree(test), _tree(then), _tree(otherwise))
        case ast.Compare(left, ops, rights):
            links = zip(ops, [left, *rights], rights, strict=False)
            return _joined("and", [(_sign(op), _tree(a), _tree(b)) for op, a, b in links])
        case ast.Call(ast.Name(name), operands) if name in BUILT_IN:
            return (name, *map(_tree, operands))
    return ("at", _spelt(node.func.id), _spelt(node.args[0].id))
