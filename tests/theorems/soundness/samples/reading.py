"""The text of a claim with draws and samples as trees, without the product's readers.

The text writes ``E((f) | (c))`` with brackets, as Python's ``|`` binds tightly. A let takes all
that varies as a parameter. A tree is one of the plain brute force's, or one of these:

- ``("apply", name, *arguments)``: a constant, variable, entry, function, let, draw or ``S[i]``;
- ``("loop", word, clauses, body)``, with clauses ``(variable, domain, size or sample, guard)``;
- ``("chance", number, p)`` and ``("choice", number, variable, count, weight)``.
"""

import ast
import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from typing import NamedTuple

from tests.theorems.soundness.brute_force import ONE, ZERO
from tests.theorems.soundness.reading import BUILT_IN, SIGNS

INSTANCE, FREE_CLASS = re.compile(r"x\d*"), re.compile(r"[ijk]\d*")
TRUE = ("==", ONE, ONE)
# The count of each free or fixed class, and of each function that gives a class.
COUNTS = {"i": "n", "i2": "n", "j": "K", "label": "K", "k": "H", "star": "H", "best": "H"}


@dataclass
class Drawn:
    """``minimised`` is a term in ``k`` and ``S``, which a learner had better make least."""

    show: str
    given: list = field(default_factory=list)
    draw: dict = field(default_factory=dict)
    let: dict = field(default_factory=dict)
    fix: list = field(default_factory=list)
    counts: dict = field(default_factory=COUNTS.copy)
    minimised: str | None = None
    shape: str = ""

    def texts(self):
        given = {f"h{number}": text for number, text in enumerate(self.given)}
        tables = {"given": given, "draw": self.draw, "let": self.let, "fix": self.fix}
        return {key: table for key, table in tables.items() if table} | {"show": self.show}

    @property
    def patience(self):
        """What the time-out is multiplied by. A proof of an exponential bound is a long one."""
        return 3 if re.search(r"(exp|log)\(", self.text) else 1

    @cached_property
    def text(self):
        return "; ".join([self.show, *self.given, *self.draw.values(), *self.let.values()])

    @cached_property
    def reading(self):
        return Reading(self)


class Site(NamedTuple):
    draw: str
    count: object  # That of a choice's classes, as a tree. A coin has None.


def free_names(tree):
    match tree:
        case ("apply", name, *arguments):
            return {name}.union(*map(free_names, arguments))
        case ("loop", _, clauses, body):
            found = free_names(body)
            for variable, _, size, guard in reversed(clauses):
                found = (found | free_names(guard)) - {variable} | free_names(size)
            return found
        case ("choice", _, variable, count, weight):
            return free_names(weight) - {variable} | free_names(count)
        case (_, *operands):
            return set().union(*map(free_names, operands))
    return set()


def _joined(op, trees):
    return reduce(lambda left, right: (op, left, right), trees)


def _sign(op):
    return SIGNS[type(op).__name__]


class Reading:
    """``sites`` has each ``chance`` and ``choice``, in the order in which Python meets them."""

    def __init__(self, drawn):
        self.drawn, self.sites, self._trees, self._free = drawn, [], {}, {}
        self.draws = dict(map(self._definition, drawn.draw.items()))
        self.lets = dict(map(self._definition, drawn.let.items()))
        self.random = set(self.draws)  # And the lets that mention one.
        for _ in self.lets:
            self.random |= {n for n, (_, body) in self.lets.items() if self.is_random(body)}

    def _definition(self, entry):
        self._defined, *parameters = re.findall(r"\w+", entry[0])
        return self._defined, (parameters, self._read(entry[1]))

    def tree_of(self, text):
        if text not in self._trees:
            self._trees[text] = self._read(text)
        return self._trees[text]

    def free(self, tree):
        if id(tree) not in self._free:
            self._free[id(tree)] = tree, sorted(free_names(tree))
        return self._free[id(tree)][1]

    def is_random(self, tree):
        return not self.random.isdisjoint(self.free(tree))

    def _read(self, text):
        return self._tree(ast.parse(f"({text})", mode="eval").body)

    def _clause(self, loop):
        guard = _joined("and", [self._tree(each) for each in loop.ifs] or [TRUE])
        match loop.iter:
            case ast.Call(ast.Name(domain), [size]):
                return (loop.target.id, domain, self._tree(size), guard)
            case ast.Name("instances"):
                return (loop.target.id, "instances", ZERO, guard)
        return (loop.target.id, "members", self._tree(loop.iter), guard)

    def _loop(self, word, inside):
        is_bare = not isinstance(inside, ast.GeneratorExp)
        body, condition = inside if is_bare else inside.elt, TRUE
        if isinstance(body, ast.BinOp) and isinstance(body.op, ast.BitOr):
            body, condition = body.left, self._tree(body.right)
        body = self._tree(body)
        if is_bare:
            names = sorted(free_names(("and", body, condition)) - set(self.drawn.fix))
            clauses = [(x, "instances", ZERO, TRUE) for x in names if INSTANCE.fullmatch(x)]
        else:
            clauses = [self._clause(each) for each in inside.generators]
        if condition is not TRUE:
            clauses[-1] = (*clauses[-1][:3], ("and", clauses[-1][3], condition))
        word, body = ("E", ("ind", body)) if word == "P" else (word, body)
        return ("loop", word, tuple(clauses), body)

    def _simplex(self, array):
        """Its last subscript runs over ``K``."""
        subscripts, instance = re.search(rf"\b{array}\[(.*?)\](\(?)", self.drawn.text).groups()
        entry = f"{array}[{'_j, ' * (',' in subscripts)}_k]{'(x)' * bool(instance)}"
        row = f"all({entry} >= 0 for _k in range(K)) and sum({entry} for _k in range(K)) == 1"
        return self._read(f"all({row} for _j in range(K))")

    def _call(self, word, operands):
        match word, operands:
            case "chance", [p]:
                p = self._tree(p)
                self.sites.append(Site(self._defined, None))
                return ("chance", len(self.sites) - 1, p)
            case "choice", [ast.GeneratorExp(weight, [loop])]:
                weight, (variable, _, count, _) = self._tree(weight), self._clause(loop)
                self.sites.append(Site(self._defined, count))
                return ("choice", len(self.sites) - 1, variable, count, weight)
            case ("E" | "P", [inside]) | (_, [ast.GeneratorExp() as inside]):
                return self._loop(word, inside)
            case "Var" | "Cov", _:
                a, b = ast.unparse(operands[0]), ast.unparse(operands[-1])
                return self._read(f"E(({a})*({b})) - E({a})*E({b})")
            case "simplex" | "stochastic", [ast.Name(array)]:
                return self._simplex(array)
        head = (word,) if word in BUILT_IN else ("apply", word)
        return (*head, *map(self._tree, operands))

    def _tree(self, node):
        match node:
            case ast.Constant(value):
                return Fraction(str(value))
            case ast.Name(name):
                return ("apply", name)
            case ast.UnaryOp(op, operand):
                inner = self._tree(operand)
                return -inner if type(inner) is Fraction else (_sign(op), inner)
            case ast.BinOp(left, op, right):
                return (_sign(op), self._tree(left), self._tree(right))
            case ast.BoolOp(op, operands):
                return _joined(_sign(op), map(self._tree, operands))
            case ast.IfExp(test, then, otherwise):
                return ("if", self._tree(test), self._tree(then), self._tree(otherwise))
            case ast.Compare(left, [ast.In()], [ast.Set(members)]):
                return _joined("or", [("==", self._tree(left), self._tree(m)) for m in members])
            case ast.Compare(left, ops, rights):
                sides = [self._tree(each) for each in [left, *rights]]
                return _joined("and", zip(map(_sign, ops), sides, sides[1:], strict=False))
            case ast.Subscript(ast.Name(name), subscripts):
                subscripts = getattr(subscripts, "elts", [subscripts])
                return ("apply", name, *map(self._tree, subscripts))
            case ast.Call(ast.Subscript() as entry, operands):
                return (*self._tree(entry), *map(self._tree, operands))
            case ast.Call(ast.Name(word), operands):
                return self._call(word, operands)
        raise ValueError(f"cannot read {ast.unparse(node)}")
