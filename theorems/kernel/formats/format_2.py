"""Format 2: format 1 with classes, and with the moves for sums. The manual describes its keys."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from theorems.kernel.binding import instance
from theorems.kernel.formats import formulas
from theorems.kernel.formats.contents import Contents
from theorems.kernel.formats.format_1 import Json, ProofReader, contents_of, statement_texts
from theorems.kernel.formats.roles import require_one_role
from theorems.kernel.proof import Axiom, Move, Pick, Proof, Termwise, Use
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import Classifier, Number, Over, Sort, Term, Variable, subterms
from theorems.kernel.writing_out import write_out


def read(file: Json, reader: "type[ClassReader] | None" = None) -> tuple[Contents, list[str]]:
    """What the file holds, and the text of each of the claim's statements. Nothing is checked."""
    classes = {name: formulas.read(count, Sort.NUMBER) for name, count in file["classes"].items()}
    texts = statement_texts(file)
    terms = tuple(formulas.read(text, classes=classes) for text in texts)
    require_one_role(texts, terms)
    proofs = (reader or ClassReader)(classes, bool(file["written_out"]))
    return contents_of(file, terms, proofs), texts


def classes_in(terms: Sequence[Term]) -> dict[str, str]:
    """The count of each free class and classifier, which a statement's text does not show."""
    found = {}
    for part in (part for term in terms for part in subterms(term)):
        match part, part.count:
            case Variable(name) | Classifier(name), Variable(count) | Number(count):
                found[name] = str(count)
    return found


def _written_out(
    text: str, sort: Sort | None = Sort.CONDITION, functions: formulas.Functions = None
) -> Term:
    """In such a proof, ``T[0,1]`` is a constant, and a classifier is a real function."""
    return write_out(formulas.read(text, sort, {}, functions))


class ClassReader(ProofReader):
    """Reads the further moves."""

    def __init__(
        self, classes: Mapping[str, Term], written_out: bool, functions: formulas.Functions = None
    ) -> None:
        with_classes = partial(formulas.read, classes=classes, functions=functions)
        super().__init__(
            partial(_written_out, functions=functions) if written_out else with_classes
        )
        self._classes, self._is_written_out = classes, written_out

    def proof(self, file: Json, vacuous: bool) -> Proof:
        """As in format 1, and whether it is ``written_out``."""
        return replace(super().proof(file, vacuous), written_out=self._is_written_out)

    def _variable(self, name: str) -> Variable:
        """A class if the file's table has it, and otherwise an instance."""
        if name in self._classes:
            return Variable(name, Sort.CLASS, self._classes[name])
        return instance(str(name))

    def _move(self, move: Json) -> Move:
        """Also ``termwise`` and ``pick``, and ``classes`` in a ``use``."""
        name = str(move["name"])
        if "termwise" in move:
            over, body = tuple(map(self._variable, move["over"])), self._number(move["termwise"])
            return Termwise(name, over, body, move["is"], self._block(move["proof"]))
        if "pick" in move:
            if not isinstance(extreme := self._number(move["of"]), Over):
                raise Rejected("only a maximum or a minimum is attained")
            return Pick(name, extreme, self._variable(move["pick"]))
        if "axiom" in move:
            return Axiom(name, move["axiom"], tuple(self._read(each, None) for each in move["of"]))
        read = super()._move(move)
        if not isinstance(read, Use):
            return read
        placed = move.get("classes", {}).items()
        return replace(read, classes={self._variable(k): self._read(c, None) for k, c in placed})
