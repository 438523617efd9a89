"""Random claims with exp and log on the edge of truth, held against the brute force.

python -m tests.theorems.analysis.random_claims LOG [CLAIMS [FIRST_SEED [TIMEOUT]]]

Each compares a random function with the best constant on a coarse grid, moved a little either way.
The function may have a pole, a kink or a jump.
"""

import sys
import time
from contextlib import suppress
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

from tests.theorems.soundness.brute_force import NoValue, Point, TooClose, inexact
from tests.theorems.soundness.judge import assess
from tests.theorems.soundness.long_run import entries, report, run
from tests.theorems.soundness.random_claims import HALF, ONE, TWO, ZERO, Drawn
from theorems import Claim

RANGES = [(ZERO, ONE), (-ONE, ONE), (HALF, TWO), (Fraction(1, 10), Fraction(3)), (-TWO, HALF)]
FAMILIES = ("level", "slope", "curvature", "anchored", "identity")


def function(random, depth):
    """Of a tree."""
    if depth == 0:
        scale, shift = random.choice([ONE, ONE, -ONE, TWO, HALF]), random.choice([ZERO, ONE, TWO])
        return random.choice([lambda a: a, lambda a: ("+", shift, ("*", scale, a))])
    f, g = function(random, depth - 1), function(random, random.randrange(depth))
    op = random.choice(["exp", "log", "log", "sigmoid", "sqrt", "*", "*", "+", "-", "/", "odd"])
    if op == "odd":
        op = random.choice(["abs", "sign", "max", "**"])
    if op == "log" and random.random() < 0.7:
        inside = random.choice([lambda u: ("exp", u), lambda u: ("**", u, TWO)])
        return lambda a: ("log", ("+", ONE, inside(f(a))))
    if op in ("*", "+", "-", "/", "max", "**"):
        return lambda a: (op, f(a), g(a))
    return lambda a: (op, f(a))


def grid(low, high, steps):
    return [low + (high - low) * Fraction(i, steps) for i in range(steps + 1)]


def identity(random, f, g):
    """True wherever f and g are positive. Whether they are is left to chance."""
    u, v = f("a"), g("b")
    return random.choice(
        [
            ("==", ("log", ("*", u, v)), ("+", ("log", ("abs", u)), ("log", ("abs", v)))),
            ("==", ("log", ("**", u, TWO)), ("*", TWO, ("log", u))),
            ("==", ("sqrt", ("**", u, TWO)), u),
            ("==", ("exp", ("-", u, ("log", ("abs", v)))), ("/", ("exp", u), v)),
            ("==", ("**", ("**", u, TWO), ("/", v, TWO)), ("**", u, v)),
        ]
    )


def draw(seed):
    random, family = Random(seed), FAMILIES[seed % len(FAMILIES)]
    (low, high), f = random.choice(RANGES), function(random, random.choice([1, 2, 2]))
    given = {"a": ("and", (random.choice(["<", "<="]), low, "a"), ("<=", "a", high))}
    if family not in ("level", "anchored"):
        given["b"] = ("and", ("<=", "a", "b"), ("<=", "b", high))
    ranges = dict.fromkeys("ab", (low, high))
    if family == "identity":
        return Drawn(family, given, [], identity(random, f, function(random, 1)), ranges)
    middle = f(("/", ("+", "a", "b"), TWO))
    left, unit = {
        "level": (f("a"), ONE),
        "slope": (("-", f("b"), f("a")), ("-", "b", "a")),
        "curvature": (
            ("-", ("+", f("a"), f("b")), ("*", TWO, middle)),
            ("**", ("-", "b", "a"), TWO),
        ),
        "anchored": (("-", f("a"), f(high)), ("-", high, "a")),
    }[family]
    ratios = []
    for a, b in product(grid(low, high, 4), repeat=2):
        with suppress(NoValue, TooClose):
            ratios += [inexact(Point({"a": a, "b": b}, [ONE], {}).value(("/", left, unit), {}))] * (
                a <= b
            )
    best = Fraction(int(16 * min(ratios, default=0)) - random.choice([0, 1, 1, 2, 8]), 16)
    show = (random.choice([">=", ">=", ">=", ">"]), left, ("*", best, unit))
    return Drawn(family, given, [], show, ranges)


def fault_on_a_fine_grid(drawn):
    places = grid(*drawn.ranges["a"], 24 if "b" in drawn.given else 240)
    for a, b in product(places, places if "b" in drawn.given else [ZERO]):
        point = Point({"a": a, "b": b}, [ONE], {}, ties_are_equal=True)
        with suppress(TooClose):
            if point.findings(drawn.given.values(), [], drawn.show) - {"example"}:
                return f"false or undefined at {point}"
    return None


def record(seed, timeout, checker):
    drawn, started, certify = draw(seed), time.process_time(), seed % 3 == 0
    result = checker(Claim(**drawn.texts()), timeout=timeout, seed=seed, certify=certify)
    fault, found = assess(drawn, result)
    if result.verdict == "proved":
        fault = fault or fault_on_a_fine_grid(drawn)
        fault = fault or next((note for note in result.notes if "cannot follow" in note), None)
    entry = {"seed": seed, "verdict": result.verdict, "averages": False, "family": drawn.family}
    entry |= {"example": "example" in found, "mean value": "MeanValue" in repr(result.proof)}
    entry |= {"certified": result.certified} if certify else {}
    entry |= {"fault": fault, "claim": drawn.texts()} if fault else {}
    return entry | {"seconds": round(time.process_time() - started, 3)}


def main(log, claims=2000, first=0, timeout=2):
    run(Path(log), range(int(first), int(first) + int(claims)), float(timeout), record)
    done = entries(Path(log))
    print(f"{sum(entry['mean value'] for entry in done):,} proofs by the mean-value rule")
    return report(done)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
