"""Decides a mutant, and judges the evidence with an evaluator that shares no code with ours."""

from dataclasses import replace
from fractions import Fraction
from functools import reduce

from tests.theorems.soundness.brute_force import MP, Point
from theorems import check, recheck
from theorems.results import UNDECIDED

# The hypotheses of a mutant are those of a proved entry, so "vacuous" would be a fault.
SETTLED = ("refuted", "ill-defined", "proved")
HINTED = "found in a special case"


def decide(mutant, timeout):
    """A witness in the special case, or else the first verdict that any choice of steps reaches."""
    if fixed := mutant.special_case:
        result = check(mutant.claim(let=fixed), timeout=timeout)
        if result.witness:
            return replace(result, witness=completed(result.witness, fixed), notes=(HINTED,))
    for claim in mutant.claims():
        result = check(claim, timeout=timeout)
        if result.verdict not in UNDECIDED:
            break
    return result


def completed(witness, fixed):
    values = {name: Fraction(value) for name, value in fixed.items()}
    constants = {name: value for name, value in values.items() if not name.endswith("(x)")}
    functions = {name.removesuffix("(x)"): values[name] for name in values.keys() - constants}
    atoms = tuple(replace(atom, values={**atom.values, **functions}) for atom in witness.atoms)
    return replace(witness, constants={**witness.constants, **constants}, atoms=atoms)


def is_certified(claim, timeout):
    """Whether the proof has a certificate. One that the checker rejects raises ValueError."""
    certificate = check(claim, timeout=timeout, certify=True).certificate
    return certificate is not None and recheck(certificate).verdict == "proved"


def witness_stands(mutant, verdict, witness):
    """Whether the witness is a distribution that meets the hypotheses and breaks the mutant."""
    weights = [number(atom.weight) for atom in witness.atoms]
    point = Point(
        {name: number(value) for name, value in witness.constants.items()},
        weights,
        {f: [number(atom.values[f]) for atom in witness.atoms] for f in witness.atoms[0].values},
        ties_are_equal=True,
    )
    total = reduce(lambda a, b: point.arithmetic("+", a, b), weights)
    is_distribution = point.compare("==", total, Fraction(1)) and all(w >= 0 for w in weights)
    given = [tree(hypothesis.term) for hypothesis in mutant.original.given]
    found = point.findings(given, [], tree(mutant.show))
    sought = {"refuted": "counterexample", "ill-defined": "undefined"}[verdict]
    return is_distribution and {"example", sought} <= found


def number(value):
    return value if isinstance(value, Fraction) else MP.mpf(str(value.evalf(MP.dps)))


def tree(term):
    match term:
        case ("num", numerator, denominator):
            return Fraction(numerator, denominator)
        case ("const", name):
            return name
        case ("app", function, instance):
            return ("at", function, instance)
        case ("and" | "or" as op, *parts):
            return reduce(lambda a, b: (op, a, b), map(tree, parts))
    return (term[0], *map(tree, term[1:]))
