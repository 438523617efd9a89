"""Worlds in which a citation is evaluated with nothing replaced, and one with heavy tails."""

from fractions import Fraction
from itertools import product

import mpmath

from theorems.kernel.evaluate import OnReals, World
from theorems.kernel.terms import Average, Binder, BoundVariable, Number, Sort, Unknown, Variable

GRID = [Fraction(n) for n in (-1, 0, 2)]  # It stands for the real numbers.
VALUES = [Fraction(n) for n in (-2, -1, 0, 1, 1, 2, 3)]


class GridWorld(World):
    def value(self, term, at, bound=()):
        if isinstance(term, Binder) and term.ranges_over is Sort.NUMBER:
            truths = [self.value(term.body, at, (*bound, t)) for t in GRID]
            return all(truths) if term.reduction == "all" else any(truths)
        return super().value(term, at, bound)


def finite_world(random):
    def arrays():
        return {f"{name}[{k}]": random.choice(VALUES) for name in "qr" for k in range(3)}

    constants = {name: random.choice(VALUES) for name in "ab"} | arrays()
    constants |= {count: Fraction(random.randint(1, 3)) for count in "Kd"}
    atoms = [{f: random.choice(VALUES) for f in "fg"} | {"h": Fraction(0)} for _ in range(2)]
    u, v = BoundVariable(1, Sort.NUMBER), BoundVariable(0, Sort.NUMBER)
    functions = {"phi": v * v - Number(1), "psi": u - v}
    return GridWorld(constants, [Fraction(1, 2)] * 2, atoms, OnReals(functions))


class Replaced(GridWorld):
    """The world of a lemma: each name has the value that its replacement has in the claim's."""

    def __init__(self, world, replacements, at):
        super().__init__(world.constants, world.weights, world.values, world.on_reals)
        self.world, self.at = world, at
        self.by_name = {head.name: (head, body) for head, body in replacements}

    def value(self, term, at, bound=()):
        is_named = isinstance(term, Variable | Unknown)
        if not (is_named and term.name in self.by_name):
            return super().value(term, at, bound)
        head, body = self.by_name[term.name]
        passed = {
            parameter.name: self.value(operand, at, bound)
            for parameter, operand in zip(head.operands, term.operands, strict=True)
        }
        world = self.world
        inside = GridWorld(world.constants | passed, world.weights, world.values, world.on_reals)
        return inside.value(body, self.at | passed)


class HeavyTails:
    """An instance is a number from 1 up, with P(x > u) = u**-alpha, and ``f(x)`` is x itself.

    An average exists if its integrand grows more slowly than ``x**alpha``. That is read off two
    far points. Values of averages play no part, and are all taken to be 1.
    """

    def __init__(self, alpha, constants):
        self.alpha, self.constants, self.replaced = alpha, constants, {}
        self.outer = self

    def replacing(self, replacements):
        """The same instances, as a cited lemma sees them."""
        world = HeavyTails(self.alpha, self.constants)
        world.replaced, world.outer = {head.name: (head, b) for head, b in replacements}, self
        return world

    def exists(self, average, names, bound=()):
        near, far = (
            abs(self.value(average.body, names, (*bound, *[mpmath.mpf(x)] * average.draws))) + 1
            for x in (1e3, 1e6)
        )
        return far / near < 1000**self.alpha

    def has_averages(self, statements):
        """Whether each exists where it is reached."""
        return all(self._has(each, (), is_reached=True) for each in statements)

    def _has(self, term, bound, is_reached):
        if isinstance(term, Average):
            return not is_reached or self.exists(term, {}, bound)
        if term.binds:
            values = range(int(term.count.value)) if term.count else GRID
            return all(self._has(term.body, (*bound, each), is_reached) for each in values)
        if term.op == "implies":
            premise, rest = term.operands
            goes_on = is_reached and self.value(premise, {}, bound)
            return self._has(premise, bound, is_reached) and self._has(rest, bound, goes_on)
        return all(self._has(operand, bound, is_reached) for operand in term.operands)

    def value(self, term, names, bound=()):
        def operands():
            return [self.value(operand, names, bound) for operand in term.operands]

        if getattr(term, "name", None) in self.replaced:
            head, body = self.replaced[term.name]
            passed = dict(zip((each.name for each in head.operands), operands(), strict=True))
            return self.outer.value(body, passed)
        match term:
            case Number(value):
                return mpmath.mpf(value.numerator) / value.denominator
            case BoundVariable(index):
                return mpmath.mpf(float(bound[-1 - index]))
            case Variable(name):
                return (self.constants | names)[name]
            case Average():
                return 1
        return MEANINGS[getattr(term, "name", term.op)](*operands())


MEANINGS = {
    **{"f": lambda x: x, "g": mpmath.sqrt, "phi": lambda v: v, "psi": lambda u, v: u + v},
    **{"+": lambda a, b: a + b, "-": lambda a, b: a - b, "*": lambda a, b: a * b},
    **{"<": lambda a, b: a < b, ">": lambda a, b: a > b, "==": lambda a, b: a == b},
    **{"exp": mpmath.exp, "ind": int, "if": lambda c, a, b: a if c else b},
    **{"and": lambda *parts: all(parts), "or": lambda *parts: any(parts)},
}
TAILS = [HeavyTails(alpha, {"a": a}) for alpha, a in product((0.25, 0.75, 1.5), (-1, 1))]
