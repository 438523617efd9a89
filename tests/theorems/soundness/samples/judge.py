"""Holds a verdict on a claim with draws and samples against the brute force."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from tests.theorems.soundness.brute_force import MP, ONE, NoValue, TooClose
from tests.theorems.soundness.samples.entries import Entries
from tests.theorems.soundness.samples.meaning import Instance, TooMuchWork, World
from tests.theorems.soundness.samples.reading import INSTANCE
from tests.theorems.soundness.samples.values import compare
from tests.theorems.soundness.samples.worlds import SIZES, WORK, search
from tests.theorems.tolerant import TolerantClaim

WORK_FOR_A_WITNESS = 10**6


def _number(value):
    return Fraction(value) if isinstance(value, int | Fraction) else MP.mpf(str(value.n(110)))


def as_world(drawn, witness, conjecture):
    """A value that the witness leaves out is 0, or 1 for a count: it must not matter."""
    entries = Entries(drawn, conjecture)
    formulas = {key: formula.value for key, formula in witness.on_reals.functions.items()}
    tables = {**witness.constants, **formulas}

    def look_up(_, name, *arguments):
        value = tables.get(entries.key(name, *arguments))
        if value is None and arguments and arguments[-1] in range(len(witness.atoms)):
            values = witness.atoms[int(arguments[-1])].values
            value = values.get(entries.key(name, *arguments[:-1]))
        value = int(name in SIZES) if value is None else value
        return int(value) if name in drawn.counts else _number(value)

    weights = [_number(atom.weight) for atom in witness.atoms]
    return World(drawn, weights, look_up, WORK_FOR_A_WITNESS)


def witness_fault(drawn, result):
    world = as_world(drawn, result.witness, result.claim.conjecture)
    is_negative = any(world.compare("<", weight) for weight in world.weights)
    if is_negative or world.compare("!=", world.total(world.weights), ONE):
        return f"the weights are not a distribution: {world}"
    wanted = "counterexample" if result.verdict == "refuted" else "undefined"
    if world.findings().isdisjoint([wanted, f"perhaps {wanted}"]):
        return f"invalid witness: {world}"
    at = {n: Instance(p) if INSTANCE.fullmatch(n) else p for n, p in result.witness.at.items()}
    with suppress(NoValue):
        if wanted == "undefined" or not world.of(drawn.show, **at):
            return None
    return f"the conclusion does not fail at {at}: {world}"


def _first(found, *barred):
    return next((f"{kind} at {found[kind]}" for kind in barred if kind in found), None)


def _of_a_witness(drawn, result):
    try:
        fault = witness_fault(drawn, result)
    except (TooClose, TooMuchWork):
        return None, False
    # "refuted" with no note says that every term is defined, as "ill-defined" ranks higher.
    if not fault and result.verdict == "refuted" and "undefined" not in "".join(result.notes):
        fault = _first(search(drawn, work=WORK / 10), "undefined")
    return fault, True


def _of_a_proof(drawn, work=WORK):
    found = search(drawn, work=work, enough=("counterexample", "undefined"))
    return _first(found, "counterexample", "undefined"), "example" in found


def _of_some_counts(drawn, result):
    """An undecided claim may still be said to be proved for some sizes of its counts."""
    for sizes in result.proved_for:
        given = [*(f"{count} == {size}" for count, size in sizes.items()), *drawn.given]
        if fault := _of_a_proof(replace(drawn, given=given), WORK / 10)[0]:
            return fault
    return None


def assess(drawn, result):
    """What is wrong with the result (or None), and whether the brute force had a say.

    It has one if it could evaluate the witness, or met the hypotheses of a proof.
    """
    if difference := compare(drawn, TolerantClaim(**drawn.texts()))[0]:
        return difference, True
    if result.verdict in ("refuted", "ill-defined"):
        return _of_a_witness(drawn, result)
    if result.verdict == "vacuous":
        named = [drawn.texts()["given"][name] for name in result.hypotheses]
        return _first(search(drawn, named, enough=["example"]), "example"), True
    if result.verdict != "proved":
        return _of_some_counts(drawn, result), False
    if drawn.shape == "late":
        return "it is false for a large sample", True
    return _of_a_proof(drawn)
