"""A proof about samples in words: the facts that a person would state, each with its reasons."""

from theorems.derived.liftings import sides
from theorems.kernel.binding import free_variables
from theorems.kernel.names import names_in
from theorems.kernel.proof import Label, Lemma, Proof
from theorems.kernel.rejection import Rejected
from theorems.kernel.substitution import instantiated
from theorems.kernel.terms import Sort, Term
from theorems.language.claim import PlainClaim
from theorems.language.syntax import Operator, Syntax
from theorems.report.calculations import reference
from theorems.report.folding import Folder
from theorems.report.lines import Line, Phrase, Piece, joined
from theorems.report.moves import liftings_in
from theorems.report.plainer import plainer
from theorems.report.rule_words import SAMPLE_AXIOMS, lemma_in_words
from theorems.report.sample_steps import Step, steps_of
from theorems.report.sample_wording import Wording
from theorems.report.terminal import phrase_text

OVER_SAMPLES = "averaging over the samples"
# These lemmas only carry what holds on each sample, or for each class, over to the total.
CARRIERS = (OVER_SAMPLES, "summing over the classes", "union-bound")
Reason = str | int | tuple[Syntax]  # Words, the number of a line, or what is averaged.


class SampleArgument:
    """For one goal. Its lines are numbered on from ``numbered``."""

    def __init__(
        self, claim: PlainClaim, proof: Proof, goal: Label, folder: Folder, numbered: int = 0
    ) -> None:
        self._claim, self._proof, self._folder, self.numbered = claim, proof, folder, numbered
        self._last = steps_of(claim, proof, goal)
        self._lines: list[Line] = []
        self._reasons: dict[tuple[Step, bool], list[Reason]] = {}
        self._said: dict[str, Reason] = {}  # By their text, which may be the same for two terms.
        self._on_a_sample: set[Reason] = set()
        self._wording = Wording(claim, goal, proof.blocks[goal], folder)
        self._as_said = self._wording.as_said
        self._goal = phrase_text(self._wording.stated(self._as_said(claim.by_label[goal].term)))
        self._hypotheses = {plainer(each.term, folder.known) for each in claim.statements[:-1]}

    def lines(self) -> list[Line]:
        reason = _by(self._grounds(self._last))
        lines = [*map(Line, self._wording.choices()), *self._lines]
        return [*lines, Line(["so it holds " if lines else "", *reason])]

    def reason(self) -> Phrase:
        """In one phrase, with no statement on the way."""
        return _by(self._grounds(self._last, is_absorbed=True))

    # Which steps get a line.

    def _cited(self, premise: Step | Label, is_absorbed: bool) -> list[Reason]:
        if isinstance(premise, Label):
            is_a_guard = self._claim.by_label[premise].of_draw
            return [] if is_a_guard else [self._claim.reference(premise)]
        if (key := (premise, is_absorbed)) not in self._reasons:
            self._reasons[key] = self._line_or_grounds(premise, is_absorbed)
        return self._reasons[key]

    def _line_or_grounds(self, step: Step, is_absorbed: bool) -> list[Reason]:
        assert step.statement
        is_a_rewriting = _rewrites_draws(step)
        is_hidden = step.is_glue and not is_a_rewriting
        if is_absorbed or is_hidden or step.is_about_existence or self._only_carries(step):
            return self._grounds(step, is_absorbed)
        statement = self._as_said(step.statement)
        stated = self._wording.stated(statement)
        if (said := phrase_text(stated)) in self._said:
            return [self._said[said]]
        grounds = self._grounds(step, is_a_rewriting)
        is_on_a_sample = any(each.sort is Sort.SAMPLE for each in statement.classes)
        is_a_restatement = len(grounds) == 1 and (
            (grounds[0] in self._on_a_sample) == is_on_a_sample
            if isinstance(grounds[0], int)
            else statement in self._hypotheses
        )
        if is_a_restatement or said == self._goal or _is_plain(statement, stated[-1]):
            return grounds
        self.numbered += 1
        self._said[said] = self.numbered
        self._on_a_sample |= {self.numbered} if is_on_a_sample else set()
        self._lines.append(Line([f"[{self.numbered}]  ", *stated, "   ", *_by(grounds)]))
        return [self.numbered]

    def _only_carries(self, step: Step) -> bool:
        lemma = step.lemma and step.lemma.number > len(self._claim.uses) and self._lemma(step)
        return bool(lemma and lemma.citation.name in CARRIERS)

    def _lemma(self, step: Step) -> Lemma:
        assert step.lemma
        return self._proof.lemmas[step.lemma.number]

    # Reasons.

    def _grounds(self, step: Step, is_absorbed: bool = False) -> list[Reason]:
        own: list[Reason] = [SAMPLE_AXIOMS[e] for e in step.axioms if e in SAMPLE_AXIOMS]
        if step.is_about_existence:
            return own
        if step.lemma and step.lemma.number <= len(self._claim.uses):
            own.append(reference(self._claim, step.lemma))
        elif step.lemma:
            own += self._ideas(self._lemma(step))
        cited = (reason for each in step.premises for reason in self._cited(each, is_absorbed))
        return list(dict.fromkeys([*own, *cited]))

    def _ideas(self, lemma: Lemma) -> list[Reason]:
        """Its name if that is a reason, and otherwise the ideas of its own proof."""
        citation, proof = lemma
        if words := lemma_in_words(citation.name):
            return [words]
        inner = (lemma_in_words(each.citation.name) for each in proof.lemmas.values())
        ideas: list[Reason] = [*filter(None, inner)]
        blocks = (block for goal, block in proof.blocks.items() if not goal.definedness)
        # One that only finds the range of an average is seldom what the proof turns on.
        liftings = [each for block in blocks for each in liftings_in(block)]
        liftings = [each for each in liftings if each.idea != "range"] or liftings
        ideas += ("a tangent at the averages" for each in liftings if each.idea == "tangent")
        premises = [sides(each).premise for each in liftings]
        if not premises:
            return ideas
        if citation.size:
            return [*ideas, OVER_SAMPLES]
        is_plain = len(liftings) == 1 and liftings[0].idea != "tangent"
        shown = self._in_our_names(premises[0], lemma) if is_plain else None
        return [*ideas, (shown,) if shown else "averaging over the instances"]

    def _in_our_names(self, premise: Term, lemma: Lemma) -> Syntax | None:
        """None if it speaks of nothing, or of what only the lemma's proof has a name for."""
        own = names_in(lemma.citation.lemma.terms) | {v.name for v in free_variables(premise)}
        try:
            term = instantiated(premise, lemma.citation.replacements)
        except Rejected:
            return None
        said = self._as_said(term)
        return (
            self._folder.tidied(said) if names_in([said]) and names_in([premise]) <= own else None
        )


def _rewrites_draws(step: Step) -> bool:
    """Whether it only puts the draws back into what was shown with them summed out."""
    equations = (each for each in step.premises if isinstance(each, Step))
    return "congruence" in step.axioms and any("draws" in each.axioms for each in equations)


def _is_plain(statement: Term, written: Piece) -> bool:
    """Whether it is a side condition with no total and no sample in it, or says nothing."""
    operands = written.operands if isinstance(written, Operator) else ()
    sides_are_alike = len(operands) == 2 and operands[0] == operands[1]
    return sides_are_alike or not any(
        part.op in ("E over", "sum over", "prod over") or part.sort is Sort.SAMPLE
        for part in statement.parts
    )


def _by(reasons: list[Reason]) -> Phrase:
    """Ideas come first, then the hypotheses, then the lines, and last how they are added up."""

    def rank(reason: Reason) -> tuple[int, str, int]:
        if isinstance(reason, int):
            return 2, "", reason
        if isinstance(reason, tuple) or reason.startswith(("averaging", "summing")):
            return 3, "", 0
        return (1, reason, 0) if reason.startswith("(") else (0, "", 0)

    def said(reason: Reason) -> Phrase:
        if isinstance(reason, tuple):
            return ["averaging  ", *reason]
        return [f"[{reason}]" if isinstance(reason, int) else reason]

    return ["by ", *(joined(map(said, sorted(reasons, key=rank))) or ["algebra"])]
