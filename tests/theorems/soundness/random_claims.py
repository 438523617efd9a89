"""Random claims from the grammar, as trees and as text. Nothing here imports the product.

Claims drawn blindly are nearly all false at the first point tried, so most are built to lie on or
near the edge of truth:

derived
    An inequality grown by valid rules, now and then by a careless one, and then perhaps spoilt.
fitted
    A random expression against its largest value at a few points.
exchanged
    An average against the same expression with the average taken further in. The two agree on
    one atom, so only a proper distribution can tell them apart.
contrary
    The hypotheses deny a derived inequality, so they are contradictory or nearly so.
blind
    Any condition.
"""

import ast
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from tests.theorems.soundness.brute_force import (
    COMPARE,
    ONE,
    ZERO,
    NoValue,
    TooClose,
    free,
    parts,
    points,
)

TWO, HALF = Fraction(2), Fraction(1, 2)
NUMBERS = [ZERO, ONE, ONE, TWO, HALF, -ONE, Fraction(1, 4), Fraction(3)]
RANGES = [(ZERO, ONE), (ZERO, ONE), (-ONE, ONE), (HALF, TWO), (ZERO, HALF), (ONE, TWO)]
INFIX = {"+", "-", "*", "/", "**", "<", "<=", "==", "!=", ">=", ">", "and", "or"}


@dataclass(frozen=True)
class Drawn:
    family: str
    given: dict
    steps: list
    show: tuple
    ranges: dict

    @property
    def statements(self):
        return [*self.given.values(), *self.steps, self.show]

    def texts(self):
        """The arguments of ``Claim``."""
        given = {name: spell(tree) for name, tree in self.given.items()}
        return {"given": given, "steps": list(map(spell, self.steps)), "show": spell(self.show)}

    def uses(self, *operations):
        trees = (part for tree in self.statements for part in parts(tree))
        return any(type(part) is tuple and part[0] in operations for part in trees)


def spell(tree):
    """The tree's text, with only the brackets that Python needs."""
    return ast.unparse(ast.parse(_bracketed(tree)))


def _bracketed(tree):
    if not isinstance(tree, tuple):
        return f"({tree})"
    op, *texts = tree[0], *map(_bracketed, tree[1:])
    if op in INFIX:
        return f"({texts[0]} {op} {texts[1]})"
    forms = {"at": "{}{}", "neg": "(-{})", "not": "(not {})", "if": "({1} if {0} else {2})"}
    return forms[op].format(*texts) if op in forms else f"{op}({', '.join(texts)})"


def draw(seed):
    return Generator(seed).claim()


def averaged(tree):
    return ("E", tree) if free(tree) else tree


def square(tree):
    return ("**", tree, TWO)


def moved(tree):
    """The same tree with its two instances exchanged."""
    if not isinstance(tree, tuple):
        return tree
    if tree[0] == "at":
        return ("at", tree[1], "y" if tree[2] == "x" else "x")
    return (tree[0], *map(moved, tree[1:]))


class Generator:
    def __init__(self, seed):
        self.random = Random(seed)
        self.pick = self.random.choice
        self.with_averages = self.chance(0.7)
        self.with_instances = self.with_averages or self.chance(0.4)
        self.with_curves = self.chance(0.15)
        self.given, self.steps, self.ranges = [], [], {}

    def chance(self, probability):
        return self.random.random() < probability

    def symbol(self):
        if self.with_instances and self.chance(0.75):
            return ("at", self.pick("ffg"), self.pick("xxxxxy"))
        return self.pick("aab")

    def number(self, depth):
        if depth <= 0:
            return self.symbol() if self.chance(0.85) else self.pick(NUMBERS)
        kinds = ["+", "-", "*", "*", "square", "abs", "min", "max", "leaf", "leaf", "rare"]
        kind = self.pick(kinds + ["E"] * 3 * self.with_averages + ["curve"] * 4 * self.with_curves)
        a, b = self.number(depth - 1), self.number(self.random.randrange(depth))
        match kind:
            case "leaf":
                return self.symbol()
            case "square":
                return square(a)
            case "E":
                return averaged(a)
            case "abs":
                return ("abs", a)
            case "curve":
                roots = [("sqrt", self.positive(a)), ("**", self.positive(a), Fraction(3, 2))]
                logs = [("log", self.positive(a)), ("**", self.positive(a), self.symbol())]
                return self.pick([("exp", a), ("sigmoid", a), *roots, *logs])
            case "rare":
                test = self.condition(0)
                quotients = [("/", b, self.positive(a)), ("**", self.positive(a), -ONE)]
                guarded = ("if", (self.pick(["!=", ">", ">="]), a, ZERO), ("/", b, a), ZERO)
                others = [("sign", a), ("neg", a), ("ind", test), ("if", test, a, b)]
                return self.pick([*quotients, guarded, *others])
        return (kind, a, b)

    def positive(self, a):
        """A number that is positive, or else one that only looks it."""
        return self.pick([("+", ONE, square(a)), ("+", HALF, ("abs", a)), ("max", a, ONE), a])

    def condition(self, depth):
        if depth <= 0:
            op = self.pick(["<", "<=", "<=", ">=", ">", "==", "!="])
            return (op, self.symbol(), self.pick([self.symbol(), *NUMBERS[:5]]))
        op = self.pick(["and", "or", "implies", "iff", "not", "<", "<=", ">=", "==", "!="])
        if op == "not":
            return (op, self.condition(depth - 1))
        operand = self.condition if op.isalpha() else self.number
        return (op, operand(depth - 1), operand(depth - 1))

    def assume(self, op, a, b):
        self.given.append((op, a, b))
        return a, b

    def first_pair(self):
        """Two numbers of which the first is at most the second."""
        a, b = self.number(self.pick([0, 0, 1])), self.number(self.pick([0, 0, 1]))
        if self.chance(0.3):
            op = self.pick(["<=", "<=", "<", "=="])
            on_average = self.with_averages and self.chance(0.4)
            return self.assume(op, *map(averaged, (a, b))) if on_average else self.assume(op, a, b)
        pairs = [
            (("*", TWO, ("*", a, b)), ("+", square(a), square(b))),
            (("abs", ("+", a, b)), ("+", ("abs", a), ("abs", b))),
            (("min", a, b), ("/", ("+", a, b), TWO)),
            (("*", a, ("-", ONE, a)), Fraction(1, 4)),
            (("*", b, ("ind", (">=", a, b))), ("max", a, ZERO)),
            (("*", a, ("sign", b)), ("abs", a)),
            (("/", a, ("+", ONE, square(a))), HALF),
            (square(a), a),
        ]
        if self.with_averages:
            mean, size = averaged(a), averaged(("abs", a))
            pairs += [
                (square(mean), averaged(square(a))),
                (("abs", mean), size),
                (averaged(("min", a, b)), ("min", mean, averaged(b))),
                (averaged(("*", a, moved(a))), averaged(square(a))),
                (averaged(square(("-", a, mean))), averaged(square(("-", a, b)))),
                (averaged(("abs", ("-", a, moved(a)))), ("*", TWO, size)),
                (averaged(("ind", (">=", a, ONE))), size),
                (averaged(("ind", ("<", a, moved(a)))), HALF),
                self.pick([(a, mean), (("*", mean, averaged(b)), averaged(("*", a, b)))]),
            ]
        if self.with_curves:
            c = self.positive(a)
            pairs = [(("+", ONE, a), ("exp", a)), (("log", c), ("-", c, ONE))]
            pairs += [(("*", TWO, ("sqrt", c)), ("+", ONE, c)), (("sigmoid", a), ONE)]
            pairs += [(("exp", averaged(a)), averaged(("exp", a)))] * self.with_averages
        return self.pick(pairs)

    def next_pair(self, low, high):
        c = self.number(self.pick([0, 0, 1]))
        if self.with_averages and free(("+", low, high)) and self.chance(0.6):
            return averaged(low), averaged(high)
        careless = self.chance(0.15)
        factor = c if careless else self.pick([square(c), ("abs", c), ("ind", self.condition(0))])
        divisor, join = self.positive(c), self.pick(["+", "min", "max"])
        pairs = [
            ((join, low, c), (join, c, high)),
            (("-", c, high), ("-", c, low)),
            (("*", factor, low), ("*", high, factor)),
            (("/", low, divisor), ("/", high, divisor)),
            (("sign", low), ("sign", high)),
            (("ind", (">", low, c)), ("ind", (">", high, c))),
            (("if", self.condition(0), low, high), high),
        ]
        pairs += [(square(low), square(high)), (low, moved(high))] * 2 * careless
        pairs += [(("exp", low), ("exp", high))] * self.with_curves
        return self.pick(pairs)

    def derived(self):
        low, high = self.first_pair()
        for _ in range(self.pick([0, 1, 1, 1, 2])):
            if self.chance(0.2):
                self.steps.append(("<=", low, high))
            low, high = self.next_pair(low, high)
        show, c = ("<=", low, high), self.pick(NUMBERS)
        if self.chance(0.25):
            barely = ("<=", ("+", low, Fraction(1, 100)), high)
            show = self.pick([("<", low, high), ("!=", low, high), ("==", low, high), barely])
        elif self.chance(0.2):
            show = self.pick(
                [
                    ("implies", (">", low, c), (">", high, c)),
                    ("or", ("<=", low, c), (">=", high, c)),
                    ("iff", ("<", low, high), ("!=", low, high)),
                    ("implies", (">", averaged(low), c), (">", high, c)),
                ]
            )
        if self.given and self.chance(0.1):
            return ("implies", self.given.pop(), show)
        return show

    def confine(self, probability, *trees):
        """Give some of the symbols a range."""
        found = [part for tree in (*trees, *self.given) for part in parts(tree)]
        constants = {part: part for part in found if type(part) is str}
        applied = {t[1]: ("at", t[1], "x") for t in found if type(t) is tuple and t[0] == "at"}
        for name, symbol in (constants | applied).items():
            if self.chance(probability):
                low, high = self.ranges[name] = self.pick(RANGES)
                above = (self.pick(["<=", "<=", "<=", "<"]), low, symbol)
                self.given.append(("and", above, ("<=", symbol, high)))

    def fitted(self):
        subject = self.number(2)
        if self.with_averages:
            subject = self.pick([averaged(subject), ("-", averaged(subject), self.number(1))])
            if self.chance(0.5):
                self.assume(self.pick(["<=", ">=", "=="]), averaged(self.number(1)), HALF)
        self.confine(0.95, subject)
        values, sizes = [], self.pick([[1], [1, 2]]) * 10
        for point in points([subject, *self.given], self.ranges, self.random, sizes):
            with suppress(NoValue, TooClose):
                if point.findings(self.given, [], ("==", ONE, ONE)) == {"example"}:
                    values += [float(point.value(subject, at)) for at in point.placements(subject)]
        most = Fraction(min(max(values, default=0), 10**6)).limit_denominator(100)
        return (self.pick(["<=", "<=", "<=", "<"]), subject, most)

    def averaged_inside(self, tree):
        if not isinstance(tree, tuple) or tree[0] == "E":
            return tree
        is_number = tree[0] not in (*COMPARE, "and", "or", "not", "implies", "iff")
        if tree[0] == "at" or (is_number and self.chance(0.3)):
            return self.pick([averaged(tree)] * 4 + [tree, moved(tree)])
        return (tree[0], *map(self.averaged_inside, tree[1:]))

    def exchanged(self):
        inside = self.number(2)
        while not free(inside) or inside[0] == "at":
            inside = self.number(2)
        other = (inside[0], *map(self.averaged_inside, inside[1:]))
        sides = [("E", inside), self.pick([other, averaged(other), averaged(other)])]
        self.random.shuffle(sides)
        low, high, c = *sides, self.pick(NUMBERS)
        if self.chance(0.25):
            self.given.append((self.pick(["<=", "==", "<"]), low, c))
            return (self.pick(["<=", "<", "=="]), high, c)
        slack = self.pick([HALF, Fraction(1, 4), Fraction(1, 20)])
        return ("<=", low, ("+", high, slack) if self.chance(0.3) else high)

    def claim(self):
        families = ["derived"] * 10 + ["fitted"] * 5 + ["contrary"] + ["blind"] * 2
        family = self.pick(families + ["exchanged"] * 9 * self.with_averages)
        if family == "fitted":
            show = self.fitted()
        elif family == "exchanged":
            self.confine(0.7, show := self.exchanged())
        else:
            show = self.condition(3) if family == "blind" else self.derived()
            if family == "contrary":
                self.given.append(("not", show))
                show = self.condition(0)
            if self.chance(0.5 if family == "blind" else 0.1):
                self.given.append(self.condition(2))
            self.confine(0.4, show)
        self.random.shuffle(self.given)
        given = {f"h{i}": tree for i, tree in enumerate(self.given, 1)}
        return Drawn(family, given, self.steps, show, self.ranges)
