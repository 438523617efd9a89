"""Random programs of lets, and an interpreter for them that shares no code with the product.

python -m tests.theorems.language.let_programs [PROGRAMS]

A formula is an int, a name, ``("+" | "-" | "*", a, b)``, ``("E", a)`` or ``("call", name, *args)``,
or ``("reals" | "instances", variable, a)`` for a quantifier. Parameters and the variables of loops
are named like the claim's own constants, instances, functions and lets, on purpose. Many a
program therefore has a slip, and each is read as if slips were not refused.

A truth value would hide most captures. So both sides read ``ind(any(a > 0 for ...))`` as a weighted
sum of ``a`` over two values of the variable, which keeps all that there is to know of its binding.
"""

import json
import sys
import tempfile
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod
from operator import add, mul, sub
from pathlib import Path
from random import Random
from typing import NamedTuple

from tests.theorems.tolerant import TolerantClaim
from theorems.kernel.evaluate import World
from theorems.kernel.terms import Apply, Binder, Sort
from theorems.language.files import read_file

NUMBER, INSTANCE, FUNCTION = "number", "instance", "function"
GLOBALS = {"a": NUMBER, "b": NUMBER, "x": INSTANCE, "y": INSTANCE, "f": FUNCTION, "g": FUNCTION}
LETS = ["k", "m", "n", "w"]
ARITHMETIC = {"+": add, "-": sub, "*": mul}
WEIGHTS = [Fraction(1, 3), Fraction(2, 3)]
VALUES = {"a": Fraction(7, 5), "b": Fraction(-11, 3), "f": [2, 17], "g": [-5, 31]}

RANGES = {"reals": {Fraction(13, 7): 5, Fraction(-19, 2): 11}, "instances": {0: 3, 1: 23}}


class Drawing(Random):
    """Odd seeds also draw quantifiers."""

    def __init__(self, seed):
        super().__init__(seed)
        self.loops = list(RANGES) if seed % 2 else []


def draw(seed):
    """The lets, as name -> (parameters, body), and a formula that uses them."""
    random, lets, roles = Drawing(seed), {}, dict(GLOBALS)
    for name in LETS[: random.randint(2, 4)]:
        names = random.sample([*GLOBALS, *lets, "t"], random.choice([0, 1, 1, 1, 2]))
        parameters = {each: random.choice([NUMBER, INSTANCE, FUNCTION]) for each in names}
        lets[name] = (names, _formula(random, roles | parameters, 3))
        roles[name] = tuple(parameters.values()) or NUMBER
    return lets, ("+", _call(random, roles, name, 2), _formula(random, roles, 2))


def _formula(random, roles, depth):
    kinds = ["leaf", "leaf", "op", "op", "op", "E", "let", *random.loops]
    kind = random.choice(kinds if depth else ["leaf"])
    if kind in RANGES:
        variable = random.choice([*roles, "t"] if kind == "reals" else "xy")
        inside = roles | {variable: NUMBER if kind == "reals" else INSTANCE}
        body = ("*", _leaf(random, inside, 0.7), _formula(random, inside, depth - 1))
        return (kind, variable, body)
    if kind == "op":
        return (random.choice("+-*"), *(_formula(random, roles, depth - 1) for _ in "ab"))
    if kind == "E":
        return ("E", ("*", _leaf(random, roles, 1), _formula(random, roles, depth - 1)))
    if kind == "let" and (lets := [name for name in roles if isinstance(roles[name], tuple)]):
        return _call(random, roles, random.choice(lets), depth)
    return _leaf(random, roles, 0.7)


def _named(roles, role):
    """A let of one instance is a function too."""
    wanted = (role, (INSTANCE,)) if role == FUNCTION else (role,)
    return [name for name in roles if roles[name] in wanted]


def _leaf(random, roles, chance_of_a_function):
    functions, instances = _named(roles, FUNCTION), _named(roles, INSTANCE)
    if functions and instances and random.random() < chance_of_a_function:
        return ("call", random.choice(functions), random.choice(instances))
    return random.choice([*_named(roles, NUMBER), 3])


def _call(random, roles, name, depth):
    if roles[name] == NUMBER:
        return name
    if not all(role == NUMBER or _named(roles, role) for role in roles[name]):
        return 3
    arguments = [
        _formula(random, roles, depth - 1) if role == NUMBER else random.choice(_named(roles, role))
        for role in roles[name]
    ]
    return ("call", name, *arguments)


class Refused(Exception):
    """The manual says that this program is an error."""


class Value:
    """A number that depends on where some instances stand. Each is a name and the E it is in."""

    def __init__(self, at, instances=()):
        self.at, self.instances = at, frozenset(instances)


class Word:
    """A name that was passed on. It remembers where it was written."""

    def __init__(self, name, place, crossed=False):
        self.name, self.place, self.crossed = name, place, crossed


class Place(NamedTuple):
    """What a let inherits from the place that names it."""

    average: object = None
    owners: tuple = ()  # The instances that a quantifier inside that E names, the innermost last.
    hidden: frozenset = frozenset()  # The variables of the loops over numbers.

    def instance(self, name):
        return name, dict(self.owners).get(name, self.average)


OUTSIDE = Place()


def interpret(formula, lets, passed=None, place=OUTSIDE):
    passed = passed or {}
    match formula:
        case int():
            return Value(lambda _: formula)
        case str() if isinstance(passed.get(formula), Value):
            return passed[formula]
        case str() if formula not in passed and formula in place.hidden:
            raise Refused
        case str() if formula not in passed and formula in lets:
            return interpret(lets[formula][1], lets, {}, place)
        case str():
            return Value(lambda _: VALUES[passed[formula].name if formula in passed else formula])
        case ("E", inside):
            crossed = {
                name: Word(each.name, each.place, True) if isinstance(each, Word) else each
                for name, each in passed.items()
            }
            return _mean(interpret(inside, lets, crossed, Place(object(), (), place.hidden)))
        case ("reals", name, body):
            key = object()
            inner = place._replace(hidden=place.hidden | {name})
            inside = interpret(body, lets, passed | {name: Value(lambda at: at[key])}, inner)
            return _weighted(inside, key, RANGES["reals"])
        case ("instances", name, body):
            inner = Place(place.average, (*place.owners, (name, object())), place.hidden - {name})
            others = {other: each for other, each in passed.items() if other != name}
            inside = interpret(body, lets, others, inner)
            return _weighted(inside, inner.instance(name), RANGES["instances"])
        case ("call", name, *arguments):
            callee = passed.get(name) or Word(name, place)
            given = [_argument(each, lets, passed, place) for each in arguments]
            if callee.name in lets:
                parameters, body = lets[callee.name]
                return interpret(
                    body, lets, dict(zip(parameters, given, strict=True)), callee.place
                )
            if given[0].crossed:
                raise Refused
            instance = given[0].place.instance(given[0].name)
            return Value(lambda at: VALUES[callee.name][at[instance]], [instance])
    a, b = (interpret(each, lets, passed, place) for each in formula[1:])
    return Value(lambda at: ARITHMETIC[formula[0]](a.at(at), b.at(at)), a.instances | b.instances)


def _weighted(value, variable, weights):
    return Value(
        lambda at: sum(weight * value.at(at | {variable: v}) for v, weight in weights.items()),
        value.instances - {variable},
    )


def _argument(formula, lets, passed, place):
    if isinstance(formula, str) and formula in passed:
        return passed[formula]
    if isinstance(formula, str) and formula in place.hidden:
        raise Refused
    if isinstance(formula, str) and (formula not in lets or lets[formula][0]):
        return Word(formula, place)
    return interpret(formula, lets, passed, place)


def _placements(instances):
    return [dict(zip(instances, at, strict=True)) for at in product((0, 1), repeat=len(instances))]


def _mean(value):
    if not value.instances:
        raise Refused
    places = _placements(value.instances)
    return Value(
        lambda outer: sum(
            prod(WEIGHTS[atom] for atom in at.values()) * value.at(outer | at) for at in places
        )
    )


def spell(formula):
    match formula:
        case ("call", name, *arguments):
            return f"{name}({', '.join(map(spell, arguments))})"
        case ("E", inside):
            return f"E({spell(inside)})"
        case ("reals" | "instances" as over, name, body):
            return f"ind(any({spell(body)} > 0 for {name} in {over}))"
        case (op, a, b):
            return f"({spell(a)} {op} {spell(b)})"
    return str(formula)


def table(lets):
    return {
        spell(("call", name, *names) if names else name): spell(body)
        for name, (names, body) in lets.items()
    }


def renamed(formula, names):
    if isinstance(formula, tuple):
        return (formula[0], *(renamed(each, names) for each in formula[1:]))
    return names.get(formula, formula)


def words(formula):
    return set().union(*map(words, formula[1:])) if isinstance(formula, tuple) else {formula}


def looping(formula):
    """The variables of its loops."""
    if not isinstance(formula, tuple):
        return set()
    return set(formula[1:2] if formula[0] in RANGES else ()).union(*map(looping, formula[1:]))


class Weighing(World):
    def value(self, term, at, bound=()):
        match term:
            case Apply("ind", (Binder(_, sort, Apply(">", (inside, _))),)):
                weights = RANGES["reals" if sort is Sort.NUMBER else "instances"]
                return sum(w * self.value(inside, at, (*bound, v)) for v, w in weights.items())
        return super().value(term, at, bound)


def read(lets, formula):
    return TolerantClaim(let=table(lets), show=f"{spell(formula)} > 0").show.term.operands[0]


def values(term, names=None):
    """The product's value of the term, at each placement of x and y. ``names`` renames them all."""
    new = {name: (names or {}).get(name, name) for name in GLOBALS}
    atoms = [{new[f]: Fraction(VALUES[f][atom]) for f in "fg"} for atom in (0, 1)]
    world = Weighing({new[c]: VALUES[c] for c in "ab"}, WEIGHTS, atoms)
    return [world.value(term, at) for at in _placements([new["x"], new["y"]])]


def examine(seed, folder):
    """Assert each property for one program. Returns "read" or "refused"."""
    lets, formula = draw(seed)
    random, context = Random(seed), (seed, table(lets), spell(formula))
    try:
        expected = interpret(formula, lets)
    except Refused:
        try:
            read(lets, formula)
        except ValueError:
            return "refused"
        raise AssertionError(context) from None
    term = read(lets, formula)
    places = _placements([("x", None), ("y", None)])
    assert values(term) == [expected.at(at) for at in places], context

    for name, (parameters, body) in lets.items():
        for parameter in sorted(set(parameters) - looping(body)):
            new = random.choice(sorted({*GLOBALS, *LETS, "t", "u"} - words(body) - {*parameters}))
            change = {parameter: new}
            let = [change.get(each, each) for each in parameters], renamed(body, change)
            assert read(lets | {name: let}, formula) == term, (context, name, change)

    every = [*GLOBALS, *LETS, "t"]
    names = dict(zip(every, random.sample([*every, "u", "z"], len(every)), strict=True))
    throughout = {
        names[name]: ([names[each] for each in parameters], renamed(body, names))
        for name, (parameters, body) in lets.items()
    }
    assert values(read(throughout, renamed(formula, names)), names) == values(term), context

    lines = [f"{json.dumps(head)} = {json.dumps(body)}\n" for head, body in table(lets).items()]
    random.shuffle(lines)
    cut = random.randint(0, len(lines))
    tables = [
        "[let]\n" + "".join(lines[:cut]),
        f'[[claim]]\nshow = "{spell(formula)} > 0"\n[claim.let]\n' + "".join(lines[cut:]),
        '[[claim]]\nlet = { k = "1", t = "2" }\nshow = "k > t"\n',
    ]
    random.shuffle(tables)
    path = Path(folder, "program.toml")
    path.write_text("".join(tables))
    assert term in [claim.show.term.operands[0] for claim in read_file(path, TolerantClaim)], (
        context
    )
    return "read"


def run(programs):
    with tempfile.TemporaryDirectory() as folder:
        return Counter(examine(seed, folder) for seed in range(programs))


if __name__ == "__main__":
    print(dict(run(int(sys.argv[1]) if sys.argv[1:] else 20_000)))
