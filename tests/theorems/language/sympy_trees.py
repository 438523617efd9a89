"""Random formulas in which binders and cases nest, each written as text and built in SymPy.

``python -m tests.theorems.language.sympy_trees 5000`` compares that many, and prints the tally.
"""

import operator
import sys
from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random
from typing import NamedTuple

import sympy

from tests.theorems.tolerant import TolerantClaim
from theorems import notation
from theorems.kernel.evaluate import World
from theorems.kernel.names import names_in
from theorems.kernel.terms import Binder, Sort

INSTANCES = ("x", "x2")
CLASSES = ("i", "j", "k")
REALS = ("t", "u")
COUNT = 2
# For each operation: its text, and what builds it in SymPy.
OPERATIONS = {
    "+": ("({} + {})", operator.add),
    "-": ("({} - {})", operator.sub),
    "*": ("({} * {})", operator.mul),
    "abs": ("abs({})", sympy.Abs),
    "sign": ("sign({})", sympy.sign),
    "min": ("min({}, {})", sympy.Min),
    "max": ("max({}, {})", sympy.Max),
    "discord": ("discord({}, {})", notation.discord),
    "if": ("({1} if {0} else {2})", lambda c, a, b: sympy.Piecewise((a, c), (b, True))),
    "ind": ("ind({})", notation.ind),
    "E": ("E({})", notation.E),
    "P": ("P({})", notation.P),
    "Var": ("Var({})", notation.Var),
    "own Var": ("Var({})", sympy.Function("Var")),
    "own P": ("P({})", sympy.Function("P")),
    "delta": ("ind({} == {})", sympy.KroneckerDelta),
    "<": ("({} < {})", sympy.Lt),
    ">=": ("({} >= {})", sympy.Ge),
    "==": ("({} == {})", sympy.Eq),
    "and": ("({} and {})", sympy.And),
    "or": ("({} or {})", sympy.Or),
    "not": ("(not {})", sympy.Not),
    "implies": ("implies({}, {})", sympy.Implies),
    "ite": ("({1} if {0} else {2})", sympy.ITE),
}
SUMS = {"sum": notation.Sum, "own sum": sympy.Sum}
AVERAGES = {"E over": notation.E, "P over": notation.P}
QUANTIFIERS = {"all": notation.for_all, "any": notation.exists}


class Drawer:
    """A tree is a whole number, a name, or a tuple that starts with its operation."""

    def __init__(self, seed):
        self.random = Random(seed)

    def pick(self, **weights):
        return self.random.choices(list(weights), list(weights.values()))[0]

    def of_an_instance(self, bound, instance=None):
        instances = [name for name in bound if name in INSTANCES] or INSTANCES
        classes = [name for name in bound if name in CLASSES]
        instance = instance or self.random.choice(instances)
        if classes and self.random.random() < 0.7:
            return ("at", "eta", self.random.choice(classes), instance)
        return ("at", self.random.choice("fg"), instance)

    def leaf(self, bound):
        """Mostly one that a binder around it binds."""
        free = self.random.choices(["a", "b", "x", "k", 1, -2], [6, 6, 6, 1, 2, 2])[0]
        name = self.random.choice([*bound, *bound, free, free])
        classes = [each for each in bound if each in CLASSES] or ["k"]
        if name in INSTANCES:
            return self.of_an_instance(bound, name)
        if name not in CLASSES:
            return name
        other = self.random.choice([each for each in classes if each != name] or classes)
        entries = [("entry", "p", name), ("entry", "T", name, other), ("delta", name, other)]
        return self.random.choices(entries, [4, 4, 1])[0]

    def number(self, depth, bound=()):
        if depth <= 0:
            return self.leaf(bound)
        kind = self.pick(cases=6, sum=4, E=4, P=1, named=3, ind=1, one=2, two=4, leaf=1)
        instance, depth = self.random.choice(INSTANCES), depth - 1
        inside = (*bound, instance)
        match kind:
            case "cases":
                branches = [self.number(depth - 1, bound), self.leaf(bound)]
                return ("if", self.condition(depth, bound), *self.random.sample(branches, 2))
            case "sum":
                variable = self.random.choice(CLASSES)
                word = self.random.choice(["sum", "own sum", "own sum"])
                return (word, variable, self.number(depth, (*bound, variable)))
            case "E":
                word = self.random.choices(["E", "Var", "own Var"], [12, 3, 1])[0]
                return (word, ("*", self.of_an_instance(inside), self.number(depth, inside)))
            case "named":
                own = self.random.choice([(instance,), (instance,), INSTANCES])
                inside = (*bound, *own)
                word, op = self.random.choice([("E over", "*"), ("P over", "<")])
                mine = self.of_an_instance(inside, instance)
                return (word, own, (op, mine, self.number(depth, inside)))
            case "P":
                event = ("<", self.of_an_instance(inside), self.number(depth, inside))
                return (self.random.choice(["P", "P", "own P"]), event)
            case "ind":
                return ("ind", self.condition(depth, bound))
            case "one":
                return (self.random.choice(["abs", "abs", "sign"]), self.number(depth, bound))
            case "two":
                op = self.random.choice(["+", "-", "*", "min", "max", "discord"])
                return (op, self.number(depth, bound), self.number(depth - 1, bound))
        return self.leaf(bound)

    def condition(self, depth, bound=()):
        kind = self.pick(compare=6, quantifier=3, logic=1) if depth > 0 else "compare"
        if kind == "quantifier":
            variable = self.random.choice([*INSTANCES, *REALS])
            inside = (*bound, variable)
            mine = variable if variable in REALS else self.of_an_instance(inside, variable)
            body = (self.random.choice(["<", ">="]), mine, self.number(depth, inside))
            return (self.random.choice(list(QUANTIFIERS)), variable, body)
        if kind == "logic":
            op = self.random.choice(["and", "or", "implies", "not", "ite"])
            arity = {"not": 1, "ite": 3}.get(op, 2)
            return (op, *(self.condition(depth - 1, bound) for _ in range(arity)))
        left = self.number(depth, bound)
        # Between two bare names, == might compare classes.
        return (self.random.choice(["<", "<", ">=", "=="]), left, ("-", self.leaf(bound), 1))


def as_text(tree):
    match tree:
        case ("at", name, *classes, instance):
            return f"{name}{''.join(f'[{each}]' for each in classes)}({instance})"
        case ("entry", name, *classes):
            return f"{name}[{', '.join(classes)}]"
        case (word, variable, body) if word in SUMS:
            return f"sum({as_text(body)} for {variable} in range(K))"
        case (word, variable, body) if word in QUANTIFIERS:
            return f"{word}({as_text(body)} for {variable} in {_range_of(variable)})"
        case (word, variables, body) if word in AVERAGES:
            loops = " ".join(f"for {each} in instances" for each in variables)
            return f"{word[0]}({as_text(body)} {loops})"
        case (op, *operands):
            return OPERATIONS[op][0].format(*map(as_text, operands))
    return f"({tree})"


def in_sympy(tree, count):
    def built(part):
        return in_sympy(part, count)

    match tree:
        case ("at", name, *arguments):
            return sympy.Function(name)(*map(built, arguments))
        case ("entry", name, *classes):
            return sympy.IndexedBase(name)[tuple(map(built, classes))]
        case (word, variable, body) if word in SUMS:
            return SUMS[word](built(body), (built(variable), 0, count - 1))
        case (word, variable, body) if word in QUANTIFIERS:
            return QUANTIFIERS[word](built(variable), built(body), over=_range_of(variable))
        case (word, variables, body) if word in AVERAGES:
            return AVERAGES[word](built(body), over=[built(each) for each in variables])
        case (op, *operands):
            return OPERATIONS[op][1](*map(built, operands))
        case str():
            return sympy.Symbol(tree, integer=True) if tree in CLASSES else sympy.Symbol(tree)
    return sympy.Integer(tree)


def _range_of(variable):
    return "reals" if variable in REALS else "instances"


class GridWorld(World):
    """A world whose quantifiers over the reals run over three numbers, so that they have values."""

    def value(self, term, at, bound=()):
        match term:
            case Binder(reduction, Sort.NUMBER, body):
                truths = [self.value(body, at, (*bound, Fraction(t))) for t in (-1, 0, 2)]
                return all(truths) if reduction == "all" else any(truths)
        return super().value(term, at, bound)


def random_world(random):
    def values(*names):
        return {name: Fraction(random.randint(-4, 4), 2) for name in names}

    classes = range(COUNT)
    arrays = [*(f"p[{j}]" for j in classes), *(f"T[{j},{k}]" for j, k in product(classes, classes))]
    atoms = [values("f", "g", *(f"eta[{k}]" for k in classes)) for _ in range(2)]
    constants = values("a", "b", *arrays) | {"K": Fraction(COUNT)}
    return GridWorld(constants, [Fraction(1, 3), Fraction(2, 3)], atoms)


class Comparison(NamedTuple):
    outcome: str
    detail: str = ""


def compare(seed):
    """What becomes of one random tree in SymPy, held against its text. No slip is refused."""
    drawer = Drawer(seed)
    tree = drawer.number(drawer.random.choice([3, 3, 4]))
    written = as_text(tree)
    # This makes k a class, also where SymPy cancels each of its subscripts.
    expected = TolerantClaim(given="p[k] <= p[k]", show=f"{written} <= z").show.term.operands[0]
    # Where SymPy knows that a sum is not empty, it decides more comparisons.
    count = sympy.Symbol("K", positive=True) if seed % 2 else sympy.Symbol("K")
    try:
        built = sympy.Le(in_sympy(tree, count), sympy.Symbol("z"), evaluate=False)
    except (TypeError, ValueError, AttributeError, RuntimeError, KeyError) as error:
        return Comparison("not built by SymPy", f"{written}: {error!r}")
    try:
        found = TolerantClaim(given="p[k] <= p[k]", show=built).show.term.operands[0]
    except ValueError as error:
        return Comparison("refused", f"{written}: {error}")
    detail = f"{written} became {built.lhs}"
    if not names_in([found]) <= names_in([expected]):
        return Comparison("misread", detail)
    for _ in range(4):
        world = random_world(drawer.random)
        for at in world.placements(expected):
            if world.value(found, at) != world.value(expected, at):
                return Comparison("misread", detail)
    # SymPy cancels a name on which the value does not depend, as in a - a.
    return Comparison("same" if names_in([found]) == names_in([expected]) else "same, fewer names")


if __name__ == "__main__":
    tally = Counter()
    for seed in range(int(sys.argv[1])):
        outcome, detail = compare(seed)
        tally[outcome] += 1
        if detail:
            print(seed, outcome, detail, flush=True)
    print(dict(tally))
