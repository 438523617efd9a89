"""Finds the polynomial identity that closes a case: by linear programming, then made exact."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, islice
from typing import NamedTuple

import numpy as np
import sympy
from scipy.optimize import linprog
from scipy.sparse import csc_array
from sympy.polys.matrices import DomainMatrix

from theorems.kernel.cases import Polynomial, add, multiply, scale

MOST_SUMMANDS = 6000
UNIT: Polynomial = {(): 1}


class Literal(NamedTuple):
    polynomial: Polynomial
    op: str  # Against zero: ">", ">=" or "==".


class Summand(NamedTuple):
    """``weight * square**2`` times the literals with these indices."""

    literals: tuple[int, ...]
    weight: Polynomial = UNIT
    square: Polynomial = UNIT


def degree(polynomial: Polynomial) -> int:
    return max(map(len, polynomial), default=0)


def variables(*polynomials: Polynomial) -> list[int]:
    return sorted({v for polynomial in polynomials for monomial in polynomial for v in monomial})


def find(
    literals: Sequence[Literal], most_degree: int, with_squares: bool, seconds: float
) -> list[Summand] | None:
    candidates = _candidates(literals, most_degree, with_squares)
    columns = list(islice(candidates, MOST_SUMMANDS + 1))
    return combine(literals, columns, seconds) if len(columns) <= MOST_SUMMANDS else None


def _candidates(
    literals: Sequence[Literal], most_degree: int, with_squares: bool
) -> Iterator[tuple[Summand, Polynomial]]:
    products: list[tuple[tuple[int, ...], Polynomial]] = [((), UNIT)]
    for chosen, polynomial in products:  # The list grows as it is read.
        yield Summand(chosen), polynomial
        room = most_degree - degree(polynomial)
        for index in range(chosen[-1] if chosen else 0, len(literals)):
            factor, op = literals[index]
            if op != "==" and degree(factor) <= room and len(products) <= MOST_SUMMANDS:
                products.append(((*chosen, index), multiply(polynomial, factor)))
    names = variables(*(literal.polynomial for literal in literals))
    for index, (polynomial, op) in enumerate(literals):
        for size in range(most_degree - degree(polynomial) + 1 if op == "==" else 0):
            for monomial in combinations_with_replacement(names, size):
                yield Summand((index,), {monomial: 1}), multiply(polynomial, {monomial: 1})
    for root in _square_roots(literals, names) if with_squares else ():
        square = multiply(root, root)
        for chosen, polynomial in products:
            if degree(polynomial) + degree(square) <= most_degree:
                yield Summand(chosen, square=root), multiply(polynomial, square)


def _square_roots(literals: Sequence[Literal], names: list[int]) -> Iterator[Polynomial]:
    for v in names:
        yield {(v,): 1}
    for first, second in combinations([(), *((v,) for v in names)], 2):
        for sign in (1, -1):
            yield {first: 1, second: sign}
    for polynomial, _ in literals:
        # Completing the square, one variable after another.
        for v in variables(polynomial) if degree(polynomial) == 2 else ():
            if leading := polynomial.get((v, v)):
                slope = add(
                    *({_without(m, v): c * m.count(v)} for m, c in polynomial.items() if v in m)
                )
                yield slope
                polynomial = add(
                    polynomial, scale(multiply(slope, slope), Fraction(-1, 4) / leading)
                )


def _without(monomial: tuple[int, ...], variable: int) -> tuple[int, ...]:
    position = monomial.index(variable)
    return monomial[:position] + monomial[position + 1 :]


def combine(
    literals: Sequence[Literal], columns: Sequence[tuple[Summand, Polynomial]], seconds: float
) -> list[Summand] | None:
    """Weights under which the columns sum to zero, the strictly positive ones weighing 1."""
    ops = [{literals[i].op for i in summand.literals} for summand, _ in columns]
    rows: dict[object, int] = {"positive": 0}
    entries: list[dict[int, Fraction]] = []
    sizes = [max(abs(Fraction(c)) for c in polynomial.values()) for _, polynomial in columns]
    for (summand, polynomial), used, size in zip(columns, ops, sizes, strict=True):
        column = {rows.setdefault(m, len(rows)): Fraction(c) / size for m, c in polynomial.items()}
        positive = used <= {">"} and summand.square == UNIT
        entries.append(column | {0: Fraction(1)} if positive else column)
    free = ["==" in used for used in ops]
    weights = _solve(entries, len(rows), free, seconds)
    if weights is None:
        return None
    return [
        columns[j][0]._replace(weight=scale(columns[j][0].weight, weight / sizes[j]))
        for j, weight in weights.items()
    ]


def _solve(
    columns: Sequence[dict[int, Fraction]], height: int, free: Sequence[bool], seconds: float
) -> dict[int, Fraction] | None:
    cells = [(float(c), i, j) for j, column in enumerate(columns) for i, c in column.items()]
    data, *indices = zip(*cells, strict=True)
    program = linprog(
        c=[0 if is_free else 1 for is_free in free],
        A_eq=csc_array((data, tuple(indices)), shape=(height, len(columns))),
        b_eq=np.eye(1, height)[0],
        bounds=[(None if is_free else 0, None) for is_free in free],
        method="highs-ds",
        options={"time_limit": seconds},
    )
    if not program.success:
        return None
    # Floating point has chosen the columns; their weights are now found exactly.
    support = [int(j) for j in np.argsort(-abs(program.x)) if abs(program.x[j]) > 1e-13]
    matrix = {0: {len(support): sympy.QQ(1)}}
    for position, j in enumerate(support):
        for row, c in columns[j].items():
            matrix.setdefault(row, {})[position] = sympy.QQ(c.numerator, c.denominator)
    reduced, pivots = DomainMatrix(matrix, (height, len(support) + 1), sympy.QQ).rref()
    if len(support) in pivots:
        return None
    solution = reduced[:, len(support)].to_Matrix()
    weights = {support[p]: Fraction(solution[r].p, solution[r].q) for r, p in enumerate(pivots)}
    if any(weight < 0 and not free[j] for j, weight in weights.items()):
        return None
    return {j: weight for j, weight in weights.items() if weight}
