"""A proof in words: each step and chain, then the conclusion, and last the side conditions."""

from operator import itemgetter

from theorems.derived.liftings import sides
from theorems.kernel.proof import SHOW, SUPPOSITION, Label, Part, Proof
from theorems.language.chains import Chain, Link
from theorems.language.claim import PlainClaim
from theorems.language.syntax import Name
from theorems.plain import PlainResult
from theorems.report.argument import Argument
from theorems.report.breakdowns import has_draws_inside
from theorems.report.calculations import as_cited, by, chain_lines, is_from_the_library, shortfalls
from theorems.report.drawn import as_spelt
from theorems.report.lines import EQUALS, Line, Phrase, indented
from theorems.report.mentions import Mentions
from theorems.report.moves import liftings_in
from theorems.report.sample_argument import SampleArgument
from theorems.report.sample_steps import drawn_on, is_about_samples
from theorems.report.statement import stated
from theorems.report.written import found_in


def derivation_lines(result: PlainResult) -> list[Line]:
    if result.proof is None or result.proof.vacuous:
        return []
    return _Derivation(result.claim, result.proof).lines()


class _Derivation:
    def __init__(self, claim: PlainClaim, proof: Proof) -> None:
        self._claim, self._proof, self._statements = claim, proof, claim.by_label
        self._mentions = Mentions(claim, proof)
        self._argument = Argument(self._mentions)
        self._numbered = 0  # The lines so far, in a proof about samples.
        self._short = [link for link, _ in shortfalls(claim, proof)]

    def lines(self) -> list[Line]:
        claim = self._claim
        lines = [Line(["with every class written out:"], 1)] if self._proof.written_out else []
        lines += self._draws_written_out()
        for number in range(1, len(claim.own_steps) + 1):
            lines += self._found(Label(Part.STEP, number))
        for chain in claim.chains:
            is_alone = self._is_the_conclusion(chain) and chain.is_numbered
            lines += chain_lines(chain, self._why, with_name=not is_alone)
        if not (claim.chains and self._is_the_conclusion(claim.chains[-1])):
            lines += self._found(SHOW)
        return lines + self._side_conditions()

    def _is_the_conclusion(self, chain: Chain) -> bool:
        is_last = chain is self._claim.chains[-1]
        return is_last and self._statements[chain.label].term == self._claim.show.term

    def _found(self, goal: Label) -> list[Line]:
        """The prover's own argument."""
        self._mentions.begin(goal)
        statement, block = self._statements[goal], self._proof.blocks[goal]
        used = drawn_on(self._claim, self._proof, goal)
        results = [chain.label for chain in self._claim.chains if chain.label in used]
        if is_about_samples(self._claim):
            argument = self._about_samples(goal)
            below, self._numbered = argument.lines(), argument.numbered
        elif results and len(results) == len(used) and not any(liftings_in(block)):
            below = [Line(by([self._claim.reference(label) for label in results]))]
        else:
            below = self._argument.proof(statement.written, SUPPOSITION, block)
        return [stated(self._claim, goal, statement), *indented(indented(below))]

    def _about_samples(self, goal: Label) -> SampleArgument:
        return SampleArgument(self._claim, self._proof, goal, self._mentions.folder, self._numbered)

    def _why(self, link: Link) -> Phrase:
        """The writer's reasons if they were enough, and otherwise those that the proof uses."""
        if link.reasons and link not in self._short:
            return as_cited(link)
        if is_about_samples(self._claim):
            return self._about_samples(link.label).reason()
        block, used = self._proof.blocks[link.label], drawn_on(self._claim, self._proof, link.label)
        reason = by([self._mentions.of(label) for label in used])
        match list(liftings_in(block)):
            case [only]:
                self._mentions.begin(link.label)
                premise = self._mentions.fold(sides(only).premise)
                return [*reason, ", averaging ", premise]
        return reason

    def _side_conditions(self) -> list[Line]:
        """That of a guard says that the chances of its draw are a distribution."""
        by_draw: dict[str, list[Label]] = {each: [] for each in (*self._claim.draw, "")}
        for goal in self._proof.blocks:
            if goal.definedness and goal.part is not Part.LEMMA:
                by_draw[self._statements[goal.subject].of_draw].append(goal)
        lines = []
        for draw, goals in filter(itemgetter(1), by_draw.items()):
            used = {label for goal in goals for label in drawn_on(self._claim, self._proof, goal)}
            if is_about_samples(self._claim):
                used = {each for each in used if not is_from_the_library(self._claim, each)}
            in_order = sorted(used, key=lambda label: (label.part.value, label.number))
            reason = by([self._mentions.of(label) for label in in_order])
            lawful: Phrase = ["the chances of ", Name(draw), " are a distribution, "]
            lines.append(Line([*(lawful if draw else ["every term is defined, "]), *reason], 1))
        return lines

    def _draws_written_out(self) -> list[Line]:
        """The reader has put a weighted sum for the draws in each average over instances."""
        claim, lines = self._claim, list[Line]()
        stated = (each.written for each in claim.statements if not each.of_draw)
        averages = {each.term: each for each in found_in(claim, stated) if has_draws_inside(each)}
        for written, term, _ in averages.values():
            spelt, _ = as_spelt(term, {})
            lines.append(Line([written, EQUALS, self._mentions.folder.spelt_out(spelt)], 2))
        return [Line(["by the chances of the draws,"], 1), *lines] if lines else []
