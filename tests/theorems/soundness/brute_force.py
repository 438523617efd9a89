"""The meaning of a generated claim on small distributions. Nothing here imports the product.

A tree is a Fraction, a constant's name, or ``(operation, *operands)``; ``("at", f, x)`` is a
function's value. Arithmetic is exact until a root, exp or log gives an irrational number, which is
then carried to 100 digits.
"""

import operator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import isqrt

import mpmath

MP = mpmath.mp.clone()
MP.dps = 100
TIE = MP.mpf(10) ** -80
ZERO, ONE = Fraction(0), Fraction(1)
COMPARE = {"<": operator.lt, "<=": operator.le, "==": operator.eq}
COMPARE |= {">": operator.gt, ">=": operator.ge, "!=": operator.ne}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
ARITHMETIC |= {"min": min, "max": max}
GRID = [Fraction(n) for n in ["-3", "-1", "-1/2", "0", "1/10", "1/4", "1/2", "3/4", "1", "2", "5"]]


class NoValue(Exception):
    pass


class TooClose(Exception):
    """An irrational number is too near a tie, or too large, to be judged."""


def parts(tree):
    yield tree
    if isinstance(tree, tuple) and tree[0] != "at":
        for operand in tree[1:]:
            yield from parts(operand)


def free(tree):
    """The instances outside every average."""
    if not isinstance(tree, tuple) or tree[0] == "E":
        return set()
    return {tree[2]} if tree[0] == "at" else set().union(*map(free, tree[1:]))


def inexact(number):
    return MP.mpf(number.numerator) / number.denominator if type(number) is Fraction else number


def findings(point, given, steps, show):
    """What a point shows about the claim."""
    hypotheses = set()
    for hypothesis in given:
        hypotheses |= point.outcomes(hypothesis)
        if False in hypotheses:
            return set()
    in_steps, shown = set().union(*map(point.outcomes, steps)), point.outcomes(show)
    found = {"undefined"} if None in hypotheses | in_steps | shown else set()
    if None not in hypotheses:
        found.add("example")
        found |= {"counterexample"} if False in shown else set()
        found |= {"false step"} if False in in_steps else set()
    return found


@dataclass
class Point:
    """Constants, weights, and each function's list of values."""

    constants: dict
    weights: list
    functions: dict
    ties_are_equal: bool = False
    averages: dict = field(default_factory=dict, repr=False, compare=False)

    def placements(self, tree):
        names = sorted(free(tree))
        for atoms in product(range(len(self.weights)), repeat=len(names)):
            yield dict(zip(names, atoms, strict=True))

    def compare(self, op, a, b=ZERO):
        if type(a) is Fraction and type(b) is Fraction:
            return COMPARE[op](a, b)
        gap = inexact(a) - inexact(b)
        is_tie = abs(gap) < TIE * max(1, abs(inexact(a)))  # Rounding grows with the numbers.
        if is_tie and not self.ties_are_equal:
            raise TooClose
        return COMPARE[op](0 if is_tie else gap, 0)

    def arithmetic(self, op, a, b):
        if op == "/" and self.compare("==", b):
            raise NoValue
        if type(a) is not type(b):
            a, b = inexact(a), inexact(b)
        return ARITHMETIC[op](a, b)

    def value(self, tree, at):
        """A number, or the truth of a condition."""
        if type(tree) is not tuple:
            return self.constants[tree] if type(tree) is str else tree
        op = tree[0]
        if op == "at":
            return self.functions[tree[1]][at[tree[2]]]
        if op == "E":
            return self.average(tree[1])
        a = self.value(tree[1], at)
        if op in ARITHMETIC:
            return self.arithmetic(op, a, self.value(tree[2], at))
        if op in COMPARE:
            return self.compare(op, a, self.value(tree[2], at))
        if op == "if":
            return self.value(tree[2] if a else tree[3], at)
        if op == "and":
            return a and self.value(tree[2], at)
        if op == "or":
            return a or self.value(tree[2], at)
        if op == "implies":
            return not a or self.value(tree[2], at)
        if op == "iff":
            return a == self.value(tree[2], at)
        if op == "**":
            return self.power(a, self.value(tree[2], at), literal=type(tree[2]) is Fraction)
        return self.unary(op, a)

    def average(self, inside):
        if id(inside) not in self.averages:
            total = ZERO
            for at in self.placements(inside):
                share = self.value(inside, at)
                for atom in at.values():
                    share = self.arithmetic("*", share, self.weights[atom])
                total = self.arithmetic("+", total, share)
            self.averages[id(inside)] = inside, total
        return self.averages[id(inside)][1]

    def power(self, base, exponent, literal):
        if literal and exponent.denominator == 1:
            whole = base ** abs(int(exponent))
            return whole if exponent >= 0 else self.arithmetic("/", ONE, whole)
        if self.compare(">", base):
            return self.unary("exp", self.arithmetic("*", exponent, self.unary("log", base)))
        if self.compare("==", base) and self.compare(">", exponent):
            return ZERO
        raise NoValue

    def unary(self, op, a):
        match op:
            case "not":
                return not a
            case "ind":
                return ONE if a else ZERO
            case "neg":
                return -a
            case "abs":
                return abs(a)
            case "sign":
                return Fraction(self.compare(">", a) - self.compare("<", a))
            case "sigmoid":
                return 1 / (1 + self.unary("exp", -a))
            case "exp":
                if abs(a) > 150:
                    raise TooClose
                return ONE if type(a) is Fraction and a == 0 else MP.exp(inexact(a))
            case "log" if self.compare(">", a):
                return ZERO if type(a) is Fraction and a == 1 else MP.log(inexact(a))
            case "sqrt" if self.compare(">=", a):
                if type(a) is not Fraction:
                    return MP.sqrt(a) if self.compare(">", a) else ZERO
                root = Fraction(isqrt(a.numerator), isqrt(a.denominator))
                return root if root * root == a else MP.sqrt(inexact(a))
        assert op in ("log", "sqrt"), op
        raise NoValue

    def outcomes(self, statement):
        """Which of True, False and None (no value) the statement takes over the instances."""
        found = set()
        for at in self.placements(statement):
            try:
                found.add(self.value(statement, at))
            except NoValue:
                found.add(None)
        return found

    findings = findings


def points(statements, ranges, random, sizes):
    """A point on the grid for each number of atoms in ``sizes``, leaving out repeats.

    ``ranges`` steers most draws to where the hypotheses hold. Weights of zero are included.
    """
    everything = [part for statement in statements for part in parts(statement)]
    constants = sorted({part for part in everything if type(part) is str})
    functions = sorted({part[1] for part in everything if type(part) is tuple and part[0] == "at"})
    likely = {}
    for name in constants + functions:
        low, high = ranges.get(name, (GRID[0], GRID[-1]))
        inside = [i for i, value in enumerate(GRID) if low <= value <= high]
        likely[name] = [*inside, inside[0], inside[-1]] * 8 + list(range(len(GRID)))
    seen = set()
    for size in sizes:
        size = size if functions else 1
        shares = (1,) if size == 1 else tuple(random.choices((0, 1, 1, 1, 2, 9), k=size))
        fixed = tuple(random.choice(likely[name]) for name in constants)
        varying = tuple(tuple(random.choices(likely[name], k=size)) for name in functions)
        if any(shares) and (shares, fixed, varying) not in seen:
            seen.add((shares, fixed, varying))
            yield Point(
                {name: GRID[i] for name, i in zip(constants, fixed, strict=True)},
                [Fraction(share, sum(shares)) for share in shares],
                {
                    name: [GRID[i] for i in row]
                    for name, row in zip(functions, varying, strict=True)
                },
            )
