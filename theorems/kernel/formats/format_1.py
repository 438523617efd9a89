"""Format 1: JSON, with each term as a formula. The manual describes its keys."""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

from theorems.kernel.evaluate import World
from theorems.kernel.exponents import with_fixed_exponents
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
    Split,
    Summand,
    Use,
)
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import Average, Sort, Term

Json = Any
_LABEL = re.compile(
    r"(given|step|show|contradiction|lemma|general)(?: ([1-9][0-9]*))?( is defined)?"
)


def read(file: Json) -> tuple[Contents, list[str]]:
    """What the file holds, and the text of each of the claim's statements. Nothing is checked."""
    texts = statement_texts(file)
    terms = tuple(map(formulas.read, texts))
    return contents_of(file, terms, ProofReader(formulas.read)), unambiguous(texts, terms)


def statement_texts(file: Json) -> list[str]:
    """The hypotheses, the steps and the conclusion."""
    claim = file["claim"]
    return [*claim["given"], *claim["steps"], claim["show"]]


def contents_of(file: Json, terms: tuple[Term, ...], reader: "ProofReader") -> Contents:
    """The claim with these statements, and the file's evidence."""
    verdict, hypotheses = file["verdict"], len(file["claim"]["given"])
    # Elsewhere a**(2 + 0) has a variable exponent, and so fewer values than the text seems to say.
    # That only makes a proof or a counterexample show more, but these two verdicts less.
    if verdict in ("vacuous", "ill-defined"):
        terms = tuple(map(with_fixed_exponents, terms))
    conjecture = Conjecture(terms[:hypotheses], terms[hypotheses:-1], terms[-1])
    evidence: Proof | Counterexample
    if verdict in ("proved", "vacuous"):
        evidence = reader.proof(file, vacuous=verdict == "vacuous")
    elif verdict in ("refuted", "ill-defined"):
        evidence = reader.counterexample(file["witness"], ill_defined=verdict == "ill-defined")
    else:
        raise Rejected(f"{verdict!r} is not a verdict with evidence")
    return Contents(str(file["name"]), conjecture, evidence)


def fraction(text: str) -> Fraction:
    """A whole number, or a quotient of two."""
    require(re.fullmatch(r"-?\d+(/\d+)?", text), f"in the witness: {text!r} is not a fraction")
    above, _, below = text.partition("/")
    return Fraction(int(Decimal(above)), int(Decimal(below or 1)))  # Of any length.


def _label(text: str) -> Label:
    """Such as ``given 2 is defined``."""
    if not (match := _LABEL.fullmatch(text)):
        raise Rejected(f"{text[:60]!r} names no statement")
    part, number, definedness = match.groups()
    return Label(Part(part), int(number or 0), bool(definedness))


class ProofReader:
    """Has a method for each type of ``theorems.kernel.proof``."""

    def __init__(self, read: Callable[..., Term]) -> None:
        self._read = cache(read)  # The same comparison is split on again and again.

    def _number(self, text: str) -> Term:
        """A formula that stands for a number."""
        return self._read(text, Sort.NUMBER)

    def proof(self, file: Json, vacuous: bool) -> Proof:
        """The blocks under ``proof``, and the ``identities``."""
        blocks = {_label(block["goal"]): self._block(block) for block in file["proof"]}
        require(len(blocks) == len(file["proof"]), "a goal is proved twice")
        identities = {name: self._identity(each) for name, each in file["identities"].items()}
        return Proof(blocks, identities, vacuous)

    def counterexample(self, witness: Json, ill_defined: bool) -> Counterexample:
        """A distribution with rational values."""
        world = World(
            {name: fraction(text) for name, text in witness["constants"].items()},
            [fraction(atom["weight"]) for atom in witness["atoms"]],
            [
                {f: fraction(text) for f, text in atom["values"].items()}
                for atom in witness["atoms"]
            ],
        )
        return Counterexample(world, witness.get("at", {}), ill_defined)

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
