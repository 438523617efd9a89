"""Reads the evidence in a certificate of the newest format. The manual describes its keys."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache

from theorems.kernel import formulas
from theorems.kernel.binding import instance, quantified
from theorems.kernel.certificate import Counterexample, Json, claim_in, tables_in
from theorems.kernel.draws import draws_in
from theorems.kernel.evaluate import OnReals, World
from theorems.kernel.proof import (
    Axiom,
    Block,
    ByIdentity,
    BySigns,
    Cases,
    Choose,
    Citation,
    Conjecture,
    Contradicts,
    Generalise,
    Have,
    Identity,
    Instantiate,
    Label,
    Lemma,
    Lift,
    MeanValue,
    Move,
    Part,
    Product,
    Proof,
    Split,
    Support,
    Use,
)
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.substitution import Replacement
from theorems.kernel.terms import ZERO, Apply, Binder, Sort, Term, Variable
from theorems.kernel.writing_out import write_out

FORMAT = 5
_LABEL = re.compile(rf"({'|'.join(each.value for each in Part)})(?: ([1-9][0-9]*))?( is defined)?")
_HEAD = re.compile(r"([^()]+)(?:\(([^()]+)\))?")


class Reader:
    """For a certificate, or for one of its ``lemmas``. Each can cite only those before it."""

    def __init__(self, part: Json, lemmas: Sequence["Reader"]) -> None:
        self.part, self._lemmas = part, lemmas
        self._classes, self._functions = tables_in(part)
        self._is_written_out = bool(part["written_out"])
        self._read = cache(self._read_anew)  # The same comparison is split on again and again.
        self.conjecture = self._conjecture()
        self.evidence = self._evidence()

    def _conjecture(self) -> Conjecture:
        return claim_in(self.part)

    def _evidence(self) -> Proof | Counterexample:
        verdict = self.part["verdict"]
        if verdict in ("proved", "vacuous"):
            return self._proof(self.part, vacuous=verdict == "vacuous")
        if verdict in ("refuted", "ill-defined"):
            return self._counterexample(self.part["witness"], ill_defined=verdict == "ill-defined")
        raise Rejected(f"{verdict!r} is not a verdict with evidence")

    # Terms.

    def _read_anew(self, text: str, sort: Sort | None = Sort.CONDITION) -> Term:
        """Written out, ``T[0,1]`` is a constant, and a classifier is a real function."""
        if self._is_written_out:
            return write_out(formulas.read(text, sort, {}, self._functions))
        return formulas.read(text, sort, self._classes, self._functions)

    def _number(self, text: str) -> Term:
        return self._read(text, Sort.NUMBER)

    def _new_number(self, text: str) -> Variable:
        if not isinstance(name := self._number(text), Variable):
            raise Rejected("a new number is not a name")
        return name

    def _variable(self, name: str) -> Variable:
        """A class or a sample if the file's table has it, and otherwise an instance."""
        return formulas.variable(str(name), self._classes, Sort.INSTANCE)

    def _binder(self, text: str) -> Binder:
        if not isinstance(binder := self._read(text, None), Binder):
            raise Rejected("a term is no quantified statement, maximum or minimum")
        return binder

    def _value(self, sort: Sort, text: str) -> Term:
        """An instance's name does not show that it is one."""
        if sort is not Sort.INSTANCE:
            return self._read(text, None)
        if "[" not in text:
            return instance(str(text))
        return formulas.read_instance(text, self._classes, self._functions)

    # Proofs.

    def _proof(self, keys: Json, vacuous: bool) -> Proof:
        lemmas = {int(use["number"]): self._lemma(use) for use in keys.get("uses", ())}
        blocks = {_label(block["goal"]): self._block(block) for block in keys["proof"]}
        require(len(blocks) == len(keys["proof"]), "a goal is proved twice")
        identities = {name: self._identity(each) for name, each in keys["identities"].items()}
        return Proof(blocks, identities, vacuous, self._is_written_out, lemmas)

    def _lemma(self, use: Json) -> Lemma:
        require(0 <= use["lemma"] < len(self._lemmas), "a lemma is cited before it is proved")
        lemma = self._lemmas[use["lemma"]]
        if not isinstance(lemma.evidence, Proof):
            raise Rejected("a lemma is not proved")
        replacements = tuple(
            Replacement(
                formulas.read(each["replace"], None, *tables_in(each)),
                formulas.read(each["by"], None, self._classes, self._functions),
            )
            for each in use["with"]
        )
        size = self._number(use["samples"]) if "samples" in use else None
        citation = Citation(str(lemma.part["name"]), lemma.conjecture, replacements, size)
        return Lemma(citation, lemma.evidence)

    def _block(self, block: Json) -> Block:
        moves = tuple(move for keys in block["moves"] for move in self._moves(keys))
        if "signs" in block:
            return Block(moves, BySigns(tuple(map(str, block["signs"]))))
        return Block(moves, self._cases(block["cases"]))

    def _moves(self, keys: Json) -> Sequence[Move]:
        """One, unless an older format has a rule that is now made of several."""
        return [self._move(keys)]

    def _move(self, keys: Json) -> Move:
        if "general" in keys:
            statement = self._read(keys["statement"])
            return Generalise(int(keys["general"]), statement, self._block(keys["proof"]))
        name = str(keys["name"])
        if "use" in keys:
            at = {old: str(new) for old, new in keys["at"].items()}
            placed = ((self._variable(old), new) for old, new in keys.get("classes", {}).items())
            classes = {old: self._value(old.sort, new) for old, new in placed}
            return Use(name, _label(keys["use"]), at, classes)
        if "axiom" in keys:
            return Axiom(name, keys["axiom"], tuple(self._read(each, None) for each in keys["of"]))
        if "have" in keys:
            return Have(name, self._read(keys["have"]), self._block(keys["proof"]))
        if "instantiate" in keys:
            binder = self._binder(keys["instantiate"])
            return Instantiate(name, binder, self._value(binder.ranges_over, keys["at"]))
        if "choose" in keys:
            binder = self._binder(keys["of"])
            if not isinstance(chosen := self._value(binder.ranges_over, keys["choose"]), Variable):
                raise Rejected("a chosen value is not a name")
            return Choose(name, binder, chosen)
        if "support" in keys:
            function, point = self._number(keys["support"]), self._new_number(keys["point"])
            limits = tuple(map(self._read, keys["limits"]))
            return Support(name, function, point, str(keys["slope"]), bool(keys["convex"]), limits)
        if "mean value" in keys:
            function, start, end = (self._number(keys[k]) for k in ("mean value", "from", "to"))
            point = self._new_number(keys["point"])
            return MeanValue(name, function, point, start, end, self._block(keys["proof"]))
        places = (None if at is None else tuple(map(self._variable, at)) for at in keys["at"])
        sums = tuple(map(self._number, keys["lift"]))
        return Lift(name, sums, keys["is"], tuple(places), self._block(keys["proof"]))

    def _cases(self, tree: Json) -> Cases:
        if "split" in tree:
            true, false = self._cases(tree["true"]), self._cases(tree["false"])
            return Split(self._read(tree["split"]), true, false)
        if "identity" in tree:
            return ByIdentity(str(tree["identity"]))
        return Contradicts(str(tree["contradicts"]))

    def _identity(self, identity: Json) -> Identity:
        products = (
            Product(
                self._number(each["weight"]),
                tuple(each["facts"]),
                self._number(each.get("square", "1")),
            )
            for each in identity["sum"]
        )
        return Identity(tuple(map(self._read, identity["facts"])), tuple(products))

    # Witnesses.

    def _counterexample(self, witness: Json, ill_defined: bool) -> Counterexample:
        truths, proofs, points = {}, {}, {}
        for each in witness.get("reals", ()):
            statement = self._read(each["statement"])
            if "point" in each:
                points[statement] = _fraction(each["point"])
            if "holds" in each:
                truths[statement] = bool(each["holds"])
                proofs[statement] = self._proof(each, vacuous=False)
        functions = dict(_formula(*each) for each in witness.get("functions", {}).items())
        world = World(
            _fractions(witness["constants"]),
            [_fraction(atom["weight"]) for atom in witness["atoms"]],
            [_fractions(atom["values"]) for atom in witness["atoms"]],
            OnReals(functions, truths, points, draws_in(self.conjecture.terms)),
        )
        return Counterexample(world, witness.get("at", {}), ill_defined, proofs)


def _label(text: str) -> Label:
    """Such as ``given 2 is defined``."""
    if not (match := _LABEL.fullmatch(text)):
        raise Rejected(f"{text[:60]!r} names no statement")
    part, number, definedness = match.groups()
    return Label(Part(part), int(number or 0), bool(definedness))


def _fraction(text: str) -> Fraction:
    require(re.fullmatch(r"-?\d+(/\d+)?", text), f"in the witness: {text!r} is not a fraction")
    above, _, below = text.partition("/")
    return Fraction(int(Decimal(above)), int(Decimal(below or 1)))  # Of any length.


def _fractions(texts: Json) -> dict[str, Fraction]:
    return {name: _fraction(text) for name, text in texts.items()}


def _formula(head: str, body: str) -> tuple[str, Term]:
    """From ``phi(t)`` or ``s[0](t)`` and a formula in t: the name, and that in bound variables."""
    match = _HEAD.fullmatch(head)
    names = [each.strip() for each in match[2].split(",")] if match and match[2] else []
    if not match or len(set(names)) != len(names) or not all(map(str.isidentifier, names)):
        raise Rejected(f"in the witness: {head[:60]!r} is not a function at distinct names")
    equation = Apply("==", formulas.read(body, Sort.NUMBER), ZERO)
    bound = quantified("all", list(map(Variable, names)), equation)
    for _ in names:
        (bound,) = bound.operands
    return match[1], bound.operands[0]
