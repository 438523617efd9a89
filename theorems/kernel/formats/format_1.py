"""Format 1: JSON, with each term as a formula. The manual describes its keys."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

from theorems.kernel.evaluate import World
from theorems.kernel.formats import formulas
from theorems.kernel.formats.contents import Contents, Counterexample
from theorems.kernel.formats.roles import unambiguous
from theorems.kernel.proof import (
    Axiom,
    Block,
    ByIdentity,
    Cases,
    Conjecture,
    Contradicts,
    Factor,
    Have,
    Identity,
    Label,
    Lift,
    Move,
    Part,
    Product,
    Proof,
    SolverSaidSo,
    Split,
    Summand,
    Use,
)
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import ONE, Average, Sort, Term

Json = Any
_LABEL = re.compile(r"(given|step|show|contradiction)(?: ([1-9][0-9]*))?( is defined)?")


def read(file: Json) -> tuple[Contents, list[str]]:
    """What the file holds, and the text of each of the claim's statements. Nothing is checked."""
    claim, verdict = file["claim"], file["verdict"]
    texts = [*claim["given"], *claim["steps"], claim["show"]]
    terms = tuple(map(formulas.read, texts))
    hypotheses = len(claim["given"])
    conjecture = Conjecture(terms[:hypotheses], terms[hypotheses:-1], terms[-1])
    evidence: Proof | Counterexample
    if verdict in ("proved", "vacuous"):
        evidence = _ProofReader().proof(file, vacuous=verdict == "vacuous")
    elif verdict in ("refuted", "ill-defined"):
        evidence = _counterexample(file["witness"], ill_defined=verdict == "ill-defined")
    else:
        raise Rejected(f"{verdict!r} is not a verdict with evidence")
    return Contents(str(file["name"]), conjecture, evidence), unambiguous(texts, terms)


def _counterexample(witness: Json, ill_defined: bool) -> Counterexample:
    """A distribution with rational values."""
    world = World(
        {name: _fraction(text) for name, text in witness["constants"].items()},
        [_fraction(atom["weight"]) for atom in witness["atoms"]],
        [{f: _fraction(text) for f, text in atom["values"].items()} for atom in witness["atoms"]],
    )
    return Counterexample(world, witness.get("at", {}), ill_defined)


def _fraction(text: str) -> Fraction:
    """A whole number, or a quotient of two."""
    require(re.fullmatch(r"-?\d+(/\d+)?", text), f"in the witness: {text!r} is not a fraction")
    return Fraction(text)


def _label(text: str) -> Label:
    """Such as ``given 2 is defined``."""
    if not (match := _LABEL.fullmatch(text)):
        raise Rejected(f"{text[:60]!r} names no statement")
    part, number, definedness = match.groups()
    return Label(Part(part), int(number or 0), bool(definedness))


class _ProofReader:
    """Has a method for each type of ``theorems.kernel.proof``."""

    def __init__(self) -> None:
        self._read = cache(formulas.read)  # The same comparison is split on again and again.

    def _number(self, text: str) -> Term:
        """A formula that stands for a number."""
        return self._read(text, Sort.NUMBER)

    def proof(self, file: Json, vacuous: bool) -> Proof:
        """The blocks under ``proof``, and the ``identities``."""
        blocks = {_label(block["goal"]): self._block(block) for block in file["proof"]}
        require(len(blocks) == len(file["proof"]), "a goal is proved twice")
        identities = {name: self._identity(each) for name, each in file["identities"].items()}
        return Proof(blocks, identities, vacuous)

    def _block(self, block: Json) -> Block:
        """``moves`` and ``cases``."""
        return Block(tuple(map(self._move, block["moves"])), self._cases(block["cases"]))

    def _move(self, move: Json) -> Move:
        """One of ``use``, ``axiom``, ``have`` and ``lift``."""
        name = str(move["name"])
        if "use" in move:
            at = {old: str(new) for old, new in move["at"].items()}
            return Use(name, _label(move["use"]), at)
        if "axiom" in move:
            return Axiom(name, move["axiom"], tuple(map(self._number, move["of"])))
        if "have" in move:
            return Have(name, self._read(move["have"]), self._block(move["proof"]))
        sums = tuple(tuple(map(self._summand, one_sum)) for one_sum in move["lift"])
        return Lift(name, sums, bool(move["strict"]), self._block(move["proof"]))

    def _summand(self, summand: Json) -> Summand:
        """A ``coefficient`` and ``factors``."""
        factors = []
        for factor in summand["factors"]:
            average = self._number(factor["average"])
            if not isinstance(average, Average):
                raise Rejected("a factor is not an average")
            factors.append(Factor(average, tuple(map(str, factor["at"]))))
        return Summand(self._number(summand["coefficient"]), tuple(factors))

    def _cases(self, tree: Json) -> Cases:
        """One of ``split``, ``identity`` and ``contradicts``."""
        if "split" in tree:
            true, false = self._cases(tree["true"]), self._cases(tree["false"])
            return Split(self._read(tree["split"]), true, false)
        if "identity" in tree:
            return ByIdentity(str(tree["identity"]))
        return Contradicts(str(tree["contradicts"]))

    def _identity(self, identity: Json) -> Identity:
        """``facts``, and a ``sum`` of products."""
        products = (
            Product(
                self._number(each["weight"]),
                tuple(each["facts"]),
                self._number(each.get("square", "1")),
            )
            for each in identity["sum"]
        )
        return Identity(tuple(map(self._read, identity["facts"])), tuple(products))


def write(contents: Contents, spell: Callable[[Term], str]) -> Json:
    """The file for these contents. Neither this nor ``spell`` is trusted: a file is read back."""
    conjecture, evidence = contents.conjecture, contents.evidence
    file = {
        "format": 1,
        "name": contents.name,
        "verdict": contents.verdict,
        "claim": {
            "given": list(map(spell, conjecture.given)),
            "steps": list(map(spell, conjecture.steps)),
            "show": spell(conjecture.show),
        },
    }
    if isinstance(evidence, Counterexample):
        return file | {"witness": _written_witness(evidence)}
    return file | {
        "proof": [
            {"goal": str(goal), **_written(block, spell)} for goal, block in evidence.blocks.items()
        ],
        "identities": {name: _written(each, spell) for name, each in evidence.identities.items()},
    }


def _written_witness(counterexample: Counterexample) -> Json:
    """The keys that ``_counterexample`` reads."""
    world = counterexample.world
    witness = {
        "constants": {name: str(value) for name, value in world.constants.items()},
        "atoms": [
            {"weight": str(weight), "values": {f: str(value) for f, value in values.items()}}
            for weight, values in zip(world.weights, world.values, strict=True)
        ],
    }
    return witness | {"at": dict(counterexample.at)} if counterexample.at else witness


def _written(part: object, spell: Callable[[Term], str]) -> Json:
    """The keys that ``_ProofReader`` reads, for any part of a proof."""

    def each(parts: tuple[object, ...]) -> list[Json]:
        return [_written(inner, spell) for inner in parts]

    match part:
        case Term():
            return spell(part)
        case Block(moves, closing):
            return {"moves": each(moves), "cases": _written(closing, spell)}
        case Use(name, source, at):
            return {"name": name, "use": str(source), "at": dict(at)}
        case Axiom(name, axiom, of):
            return {"name": name, "axiom": axiom, "of": each(of)}
        case Have(name, statement, proof):
            return {"name": name, "have": spell(statement), "proof": _written(proof, spell)}
        case Lift(name, sums, strict, proof):
            lift = [each(one_sum) for one_sum in sums]
            return {"name": name, "lift": lift, "strict": strict, "proof": _written(proof, spell)}
        case Summand(coefficient, factors):
            return {"coefficient": spell(coefficient), "factors": each(factors)}
        case Factor(average, at):
            return {"average": spell(average), "at": list(at)}
        case Split(comparison, true, false):
            sides = {"true": _written(true, spell), "false": _written(false, spell)}
            return {"split": spell(comparison), **sides}
        case Contradicts(fact):
            return {"contradicts": fact}
        case ByIdentity(identity):
            return {"identity": identity}
        case Identity(facts, products):
            return {"facts": each(facts), "sum": each(products)}
        case Product(weight, facts, square):
            keys = {"weight": spell(weight), "facts": list(facts)}
            return keys if square == ONE else keys | {"square": spell(square)}
        case SolverSaidSo():
            raise Rejected("a certificate cannot rest on a solver's word")
    raise TypeError(f"a {type(part).__name__} is no part of a proof")
