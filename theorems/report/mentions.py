"""What a derivation calls each statement and term, and which of them a move draws on."""

from collections.abc import Sequence
from functools import partial

from theorems.derived.equalities import number_named_by
from theorems.derived.existence import is_about_existence
from theorems.kernel.citing import cited
from theorems.kernel.proof import (
    SHOW,
    Axiom,
    Choose,
    Instantiate,
    Label,
    Move,
    Part,
    Proof,
    Support,
    Use,
)
from theorems.kernel.terms import Sort, Term
from theorems.language.claim import PlainClaim
from theorems.language.shapes import has_formula
from theorems.language.syntax import Syntax
from theorems.report.calculations import is_from_the_library, mention, reference
from theorems.report.folding import Folder
from theorems.report.lines import Phrase
from theorems.report.origins import Origin, Origins, citations
from theorems.report.proof_names import ProofNames
from theorems.report.rule_words import AXIOMS, EQUAL_ARGUMENTS, EQUAL_CLASSES
from theorems.report.written import is_property

SUPPOSED = "the supposition"


class Mentions:
    """``added`` says what to cite for a lemma, a generalised statement, or a convex(phi)."""

    def __init__(self, claim: PlainClaim, proof: Proof) -> None:
        self._claim, self._statements = claim, claim.by_label
        self.folder, self.origins = Folder(claim), Origins(claim)
        self.added: dict[Label, list[Origin]] = {}
        self._lemmas = proof.lemmas
        for label, statement in self._statements.items():
            self.origins.come_from(statement.term, self._name(label))
            if is_property(claim, statement.written, statement.term):
                self.added[label] = [Origin(statement.written)]
        for number, (citation, _) in proof.lemmas.items():
            label = Label(Part.LEMMA, number)
            self.added[label] = [Origin(self._name(label))]
            self.origins.come_from(cited(citation), self._name(label))

    def begin(self, goal: Label) -> None:
        """Names that the proof of an earlier goal brought in are free again."""
        self._supposed = self._name(goal)
        self.folder.forget_classes()
        own = self._statements[goal].term.instances
        self.names = ProofNames(self.folder.taken, own, self.folder.instances)

    def fold(self, term: Term) -> Syntax:
        return self.folder.tidied(self.names.renamed(term))

    def by(self, origins: Sequence[Origin]) -> Phrase:
        """Within its own proof, a goal's quantifiers are those of its negation."""
        cited = citations(
            (
                each._replace(source=SUPPOSED) if each.source == self._supposed else each
                for each in origins
            ),
            self.fold,
        )
        return ["by ", *cited] if cited else ["by algebra"]

    def of(self, label: Label) -> str | Syntax:
        """What a written proof would give as its reason."""
        is_standard = is_from_the_library(self._claim, label)
        return self._name(label) if is_standard else mention(self._claim, label)

    def _name(self, label: Label) -> str:
        if is_from_the_library(self._claim, label):
            return f"({self._lemmas[label.number].citation.name})"
        return "the conclusion" if label == SHOW else reference(self._claim, label)

    def sources(self, move: Move) -> list[Origin]:
        """The statements and axioms that the move draws on, at any depth."""
        match move:
            case Use(_, source, at, classes) if source in self.added:
                return [each.placed(at, classes) for each in self.added[source]]
            case Use(_, source):
                return [] if source.definedness else [Origin(self._name(source))]
            case _ if is_about_existence(move):
                return []
            case Axiom(_, "congruence", (first, *_)):
                words = EQUAL_ARGUMENTS if has_formula(first) else EQUAL_CLASSES
                return [] if first.sort is Sort.CONDITION else [Origin(words)]
            case Axiom(_, axiom):
                return [Origin(AXIOMS[axiom])] if AXIOMS[axiom] else []
            case Instantiate(_, binder) if binder.sort is Sort.NUMBER or number_named_by(binder):
                return []
            case Instantiate(_, quantifier, value):
                unnamed = partial(self.fold, quantifier)
                return [self.origins.put_in(quantifier, value, unnamed)]
            case Support():
                self.names.name_slopes(move.slope)
                self.origins.add_lines(move)
                return []
            case Choose():
                return []
        sources = [each for inner in move.proof.moves for each in self.sources(inner)]
        if any(isinstance(inner, Instantiate) for inner in move.proof.moves):
            # Then equal arguments only serve to spell a value as before.
            sources = [each for each in sources if each.source != EQUAL_ARGUMENTS]
        return list(dict.fromkeys(sources))
