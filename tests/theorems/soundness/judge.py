"""Holds the product's verdict on a random claim against the brute force."""

from contextlib import suppress
from fractions import Fraction
from random import Random

from tests.theorems.soundness.brute_force import MP, NoValue, Point, TooClose, points

SIZES = [1] * 40 + [2] * 45 + [3] * 13 + [4] * 2


def search(drawn, given=None, sizes=SIZES):
    """For each kind of finding, the first point that shows it."""
    given, found = list(drawn.given.values()) if given is None else given, {}
    for point in points(drawn.statements, drawn.ranges, Random(0), sizes):
        with suppress(TooClose):
            for finding in point.findings(given, drawn.steps, drawn.show):
                found.setdefault(finding, point)
    return found


def as_point(witness):
    def number(value):
        return Fraction(value) if isinstance(value, int | Fraction) else MP.mpf(str(value.n(110)))

    return Point(
        {name: number(value) for name, value in witness.constants.items()},
        [number(atom.weight) for atom in witness.atoms],
        {f: [number(atom.values[f]) for atom in witness.atoms] for f in witness.atoms[0].values},
        ties_are_equal=True,
    )


def witness_fault(drawn, result):
    point, total = as_point(result.witness), Fraction(0)
    for weight in point.weights:
        total = point.arithmetic("+", total, weight)
    if point.compare("!=", total, Fraction(1)) or any(point.compare("<", w) for w in point.weights):
        return f"the weights are not a distribution: {point}"
    wanted = "counterexample" if result.verdict == "refuted" else "undefined"
    if wanted not in point.findings(drawn.given.values(), drawn.steps, drawn.show):
        return f"invalid witness: {point}"
    with suppress(NoValue):
        if wanted == "undefined" or not point.value(drawn.show, result.witness.at):
            return None
    return f"the conclusion does not fail at {result.witness.at}: {point}"


def assess(drawn, result):
    """What is wrong with the result (or None), and what the brute force found."""
    if errors := [note for note in result.notes if note.startswith("internal error")]:
        return errors[0], {}
    if result.verdict in ("refuted", "ill-defined"):
        try:
            fault = witness_fault(drawn, result)
        except TooClose:
            fault = "the witness is too large to be judged"
        # "refuted" with no note says that every term is defined, as "ill-defined" ranks higher.
        says_defined = result.verdict == "refuted" and "undefined" not in "".join(result.notes)
        if fault or not (says_defined and drawn.uses("/", "sqrt", "log", "**")):
            return fault, {}
        found, barred = search(drawn, sizes=SIZES[::4]), ["undefined"]
    elif result.verdict == "vacuous":
        found = search(drawn, [drawn.given[name] for name in result.hypotheses])
        barred = ["example"]
    elif result.verdict == "proved":
        found, barred = search(drawn), ["counterexample", "undefined", "false step"]
    else:
        found = search(drawn, sizes=[size for size in SIZES if size <= result.atoms])
        barred = ["counterexample"]
    faults = (f"{kind} at {found[kind]}" for kind in barred if kind in found)
    return next(faults, None), found
