"""Format 4: format 3 with unknown functions, quantifiers and lemmas. The manual has its keys."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from theorems.kernel.binding import instance, quantified
from theorems.kernel.evaluate import OnReals, World
from theorems.kernel.formats import formulas
from theorems.kernel.formats.contents import Contents, Counterexample
from theorems.kernel.formats.format_1 import Json, contents_of, fraction, statement_texts
from theorems.kernel.formats.format_3 import AnalysisReader
from theorems.kernel.formats.roles import require_one_role
from theorems.kernel.proof import (
    Choose,
    Citation,
    Generalise,
    Instantiate,
    Lemma,
    Move,
    Proof,
    Replacement,
    Support,
)
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import ZERO, Apply, Over, Quantified, Sort, Term, Unknown, Variable


def read(file: Json) -> tuple[Contents, list[str]]:
    """What the file holds, and the text of each of the claim's statements. Nothing is checked."""
    lemmas: list[Contents] = []
    for lemma in file["lemmas"]:  # Each can cite only those before it.
        lemmas.append(_contents(lemma, lemmas))
    return _contents(file, lemmas), statement_texts(file)


def _contents(part: Json, lemmas: Sequence[Contents]) -> Contents:
    """Of the file, or of one of its lemmas."""
    texts = statement_texts(part)
    terms = tuple(_term(text, part, Sort.CONDITION) for text in texts)
    require_one_role(texts, terms)
    return contents_of(part, terms, _Reader(part, lemmas))


def _classes(tables: Json) -> dict[str, Term]:
    """The count of each name under ``classes``."""
    return {name: formulas.read(count, Sort.NUMBER) for name, count in tables["classes"].items()}


def _term(text: str, tables: Json, sort: Sort | None = None) -> Term:
    """With the names that ``classes`` and ``functions`` declare."""
    return formulas.read(text, sort, _classes(tables), frozenset(tables["functions"]))


class _Reader(AnalysisReader):
    """Reads the further moves, the citations, and what a witness says about the reals."""

    def __init__(self, part: Json, lemmas: Sequence[Contents]) -> None:
        super().__init__(_classes(part), bool(part["written_out"]), frozenset(part["functions"]))
        self._tables, self._lemmas = part, lemmas

    def proof(self, file: Json, vacuous: bool) -> Proof:
        """Also the lemmas that it ``uses``."""
        lemmas = {int(use["number"]): self._lemma(use) for use in file.get("uses", ())}
        return replace(super().proof(file, vacuous), lemmas=lemmas)

    def _lemma(self, use: Json) -> Lemma:
        """The position of a ``lemma``, and its replacements."""
        require(0 <= use["lemma"] < len(self._lemmas), "a lemma is cited before it is proved")
        lemma = self._lemmas[use["lemma"]]
        if not isinstance(lemma.evidence, Proof):
            raise Rejected("a lemma is not proved")
        replacements = tuple(
            Replacement(_term(each["replace"], each), _term(each["by"], self._tables))
            for each in use["with"]
        )
        return Lemma(Citation(lemma.name, lemma.conjecture, replacements), lemma.evidence)

    def _move(self, move: Json) -> Move:
        """Also ``instantiate``, ``choose``, ``support`` and ``general``."""
        if "general" in move:
            statement = self._read(move["statement"])
            return Generalise(int(move["general"]), statement, self._block(move["proof"]))
        name = str(move["name"])
        if "support" in move:
            function, point = self._number(move["support"]), self._new_number(move["point"])
            limits = tuple(map(self._read, move["limits"]))
            return Support(name, function, point, str(move["slope"]), bool(move["convex"]), limits)
        if "instantiate" in move:
            binder = self._binder(move["instantiate"])
            return Instantiate(name, binder, self._value(binder, move["at"]))
        if "choose" not in move:
            return super()._move(move)
        binder = self._binder(move["of"])
        if not isinstance(chosen := self._value(binder, move["choose"]), Variable):
            raise Rejected("a chosen value is not a name")
        return Choose(name, binder, chosen)

    def _binder(self, text: str) -> Quantified | Over:
        """``all(...)`` or ``any(...)``."""
        if not isinstance(binder := self._read(text), Quantified | Over):
            raise Rejected("a term is not a quantified statement")
        return binder

    def _value(self, binder: Term, text: str) -> Term:
        """An instance's name does not show that it is one."""
        is_instance = isinstance(binder, Quantified) and binder.ranges_over is Sort.INSTANCE
        return instance(str(text)) if is_instance else self._read(text, None)

    def counterexample(self, witness: Json, ill_defined: bool) -> Counterexample:
        """Also its ``functions``, and its statements about the ``reals``."""
        functions = dict(_formula(*each) for each in witness.get("functions", {}).items())
        truths, proofs, points = {}, {}, {}
        for each in witness.get("reals", ()):
            statement = self._read(each["statement"])
            if "point" in each:
                points[statement] = fraction(each["point"])
            if "holds" in each:
                truths[statement] = bool(each["holds"])
                proofs[statement] = self.proof(each, vacuous=False)
        plain = super().counterexample(witness, ill_defined)
        constants, weights, values = plain.world.constants, plain.world.weights, plain.world.values
        world = World(constants, weights, values, OnReals(functions, truths, points))
        return replace(plain, world=world, proofs=proofs)


def _formula(head: str, body: str) -> tuple[str, Term]:
    """From ``phi(t)`` and a formula in t: the name, and the formula in bound variables."""
    tables: Mapping[str, object] = {"classes": {}, "functions": [head.partition("(")[0]]}
    applied = _term(head, tables)
    parameters = [each for each in applied.operands if isinstance(each, Variable)]
    if not isinstance(applied, Unknown) or len(set(parameters)) != len(applied.operands):
        raise Rejected(f"in the witness: {head[:60]!r} is not a function at distinct names")
    bound = quantified("all", parameters, Apply("==", formulas.read(body, Sort.NUMBER), ZERO))
    for _ in parameters:
        (bound,) = bound.operands
    return applied.name, bound.operands[0]
