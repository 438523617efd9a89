"""Claims and bounds: hypotheses and a conclusion, read once and then never changed."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from theorems.kernel.binding import closed
from theorems.kernel.definedness import defined
from theorems.kernel.names import has_samples
from theorems.kernel.proof import Conjecture, Label, Part
from theorems.kernel.terms import TRUE, Sort, Term
from theorems.language.chains import NO_OUTLINE, Chain, Link, Outline, outline_of
from theorems.language.citations import Cited, Lemmas, Uses, lemma_names, read_uses
from theorems.language.declarations import listed
from theorems.language.definitions import Definition, used_by
from theorems.language.elaborate import Elaborator
from theorems.language.errors import ClaimError, quote, unknown
from theorems.language.learning import learn_sorts
from theorems.language.points import Points
from theorems.language.printer import as_written, text
from theorems.language.proof_reader import ProofReader
from theorems.language.questions import read_in_terms_of, read_solve_for, refuse_samples
from theorems.language.reader import Draft, Formula, Formulas, Names, Reader, Statement
from theorems.language.references import lemma_references, reference
from theorems.language.same_claim import changes_by_steps, require_the_same_claim
from theorems.language.slips import Slip
from theorems.language.sorts import Sorts, fixed_counts
from theorems.language.syntax import Syntax

VERDICTS = ("proved", "refuted", "vacuous", "ill-defined", "tested", "unknown")


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Problem:
    """What claims and bounds have in common."""

    name: str
    given: tuple[Statement, ...]
    let: Mapping[str, Definition]  # With the draws.
    sorts: Sorts

    @property
    def draw(self) -> dict[str, Definition]:
        return {name: each for name, each in self.let.items() if each.is_draw}

    @property
    def own_given(self) -> tuple[Statement, ...]:
        """The hypotheses, without those at the end that only guard the chances of a draw."""
        return tuple(each for each in self.given if not each.of_draw)

    @property
    def statements(self) -> tuple[Statement, ...]:
        return self.given

    @property
    def content(self) -> object:
        """Equal for two problems just if they ask the same."""
        raise NotImplementedError

    @property
    def points(self) -> Points:
        terms = [each.term for each in self.statements]
        given, others = terms[: len(self.given)], terms[len(self.given) :]
        return Points(self.sorts.fix, given, others, is_cited=bool(getattr(self, "chains", ())))

    def heed(self, slips: Sequence[Slip]) -> None:
        """Refuse the problem if it has a slip."""
        if slips:
            raise slips[0].error()

    def expand(self, written: Syntax, sort: Sort | None = None) -> Term:
        """The kernel's term for a part of one of the statements."""
        return Elaborator(self.let, self.sorts).term(written, sort)

    def revised(self, **parts: Any) -> Self:
        """A copy with some attributes replaced."""
        revised = copy.copy(self)
        vars(revised).update(parts)
        return revised

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"


@dataclass(frozen=True, init=False, repr=False, eq=False)
class PlainClaim(Problem):
    """A ``theorems.Claim`` without the catalogue, or the means to display itself."""

    steps: tuple[Statement, ...]
    show: Statement
    expect: str
    title: str
    source: str
    comment: str
    uses: tuple[Cited, ...]
    solve_for: str | None = None
    in_terms_of: tuple[str, ...] = ()
    proof: str = ""
    chains: tuple[Chain, ...] = ()  # The proof, as read. Its parts are the last of the steps.

    def __init__(
        self,
        *,
        show: Formula,
        given: Formulas = (),
        steps: Formulas = (),
        let: Mapping[str, Formula] | None = None,
        name: str = "claim",
        expect: str = "proved",
        title: str = "",
        source: str = "",
        comment: str = "",
        functions: Names = (),
        instances: Names = (),
        fix: Names = (),
        uses: Uses = (),
        solve_for: Names = None,
        in_terms_of: Names = (),
        proof: str = "",
        draw: Mapping[str, Formula] | None = None,
    ) -> None:
        texts = _texts(
            name=name, expect=expect, title=title, source=source, comment=comment, proof=proof
        )
        texts["expect"] = expect.strip().lower()
        if texts["expect"] not in VERDICTS:
            raise ClaimError(f"expect: {unknown('verdict', expect, VERDICTS)}")
        if isinstance(show, list | tuple):
            raise TypeError(f"show must be one statement, got {quote(show)}; join them with 'and'")
        reader = Reader(let, functions, instances, fix, draw)
        given, steps = reader.statements(given, "given"), reader.statements(steps, "steps")
        show, uses = reader.statement(show, "show"), listed(uses)
        shared, others, slips = reader.finish(given, [*steps, show])
        vars(self).update(texts, steps=others[:-1], show=others[-1], uses=(), **shared)
        if proof.strip():
            slips = self._add_proof(
                reader, given, [*steps, show], lemma_names(uses, self.known_lemmas())
            )
        if steps and (self.sorts.counts or self.sorts.of_instances):
            slips += changes_by_steps(reader, given, steps, show, self.sorts)
        self.heed(slips)
        cited = read_uses(uses, self, reader, self.known_lemmas())
        written = [each.written for each in self.statements]
        replacing = [each.body for use in cited for each in use.written]
        vars(self).update(uses=cited, let=used_by(written + replacing, reader.definitions))
        vars(self).update(self._question(solve_for, in_terms_of))

    @staticmethod
    def known_lemmas() -> Lemmas:
        """Those that ``uses`` may name. A subclass has the catalogue."""
        return {}

    def _add_proof(
        self, reader: Reader, given: Sequence[Draft], others: Sequence[Draft], lemmas: Sequence[str]
    ) -> list[Slip]:
        """The claim has been read alone. Now it is read again, with the proof among its steps."""
        alone, own_steps = self.statements, len(self.steps)
        *names, _ = ((self.reference(label), label) for label in self.by_label)
        for number, name in enumerate(lemma_references(lemmas), 1):
            names.append((name, Label(Part.LEMMA, number)))
        proof = ProofReader(reader, names, own_steps)
        chains = proof.chains(self.proof)
        drafts = [*others[:-1], *proof.drafts, others[-1]]
        shared, (*steps, show), slips = reader.finish(given, drafts)
        beside_proof = (*shared["given"][: len(self.given)], *steps[:own_steps], show)
        require_the_same_claim(alone, beside_proof, steps[own_steps:])
        vars(self).update(shared, steps=tuple(steps), show=show, chains=chains)
        return slips

    def revised(self, **parts: Any) -> Self:
        """The chains point at hypotheses and steps by position, so they go if those change."""
        if "given" in parts or "steps" in parts:
            parts = {"proof": "", "chains": (), **parts}
        return super().revised(**parts)

    @property
    def by_label(self) -> dict[Label, Statement]:
        return dict(zip(self._as_stated.statements, self.statements, strict=True))

    def reference(self, label: Label) -> str:
        """How a proof or a report refers to a statement or a lemma."""
        if label.part is Part.LEMMA:
            return lemma_references([use.citation.name for use in self.uses])[label.number - 1]
        return reference(self.given, label, self.by_label[label])

    @property
    def own_steps(self) -> tuple[Statement, ...]:
        """Those that were written as such, and not as a part of the proof."""
        of_proof = sum(len(chain.inner) + 1 for chain in self.chains)
        return self.steps[: len(self.steps) - of_proof]

    @property
    def links(self) -> list[Link]:
        return [link for chain in self.chains for link in chain.links]

    @property
    def outline(self) -> Outline:
        return outline_of(self.chains, self._as_stated, self.points) if self.chains else NO_OUTLINE

    def _question(self, solve_for: Names, in_terms_of: Names) -> dict[str, Any]:
        terms, lets = [each.term for each in (*self.given, self.show)], list(self.let)
        unknown = read_solve_for(solve_for, terms, lets)
        others = read_in_terms_of(in_terms_of, terms, lets, unknown)
        return {"solve_for": unknown, "in_terms_of": others}

    def asking(self, solve_for: Names = None, in_terms_of: Names = None) -> Self:
        """A copy with these two keys replaced, where they are given."""
        if in_terms_of is None:
            unknown = self._question(solve_for, ())["solve_for"]
            in_terms_of = [name for name in self.in_terms_of if name != unknown]
        solve_for = self.solve_for if solve_for is None else solve_for
        return self.revised(**self._question(solve_for, in_terms_of))

    @property
    def statements(self) -> tuple[Statement, ...]:
        return (*self.given, *self.steps, self.show)

    @property
    def content(self) -> object:
        return self.conjecture, self.solve_for, self.in_terms_of

    def without(self, position: int) -> Self:
        """The claim with one hypothesis dropped. Its names keep their sorts.

        If that hypothesis fixed a count or a label, the rest is read again, which may raise
        ClaimError.
        """
        kept = self.given[:position] + self.given[position + 1 :]
        still_fixed = fixed_counts(each.term for each in kept)
        is_same = all(still_fixed.get(name) == size for name, size in self.sorts.fixed.items())
        if is_same and not self.sorts.labels:
            return self.revised(given=kept)
        others = (*self.steps, self.show)
        trees = [(each.written, Sort.CONDITION) for each in (self.given[position], *others)]
        weaker = self.revised(
            sorts=learn_sorts(self.let, [each.written for each in kept], trees, self.sorts.declared)
        )
        given, steps, (show,) = (
            tuple(replace(each, term=weaker.expand(each.written, Sort.CONDITION)) for each in part)
            for part in (kept, self.steps, (self.show,))
        )
        return weaker.revised(given=given, steps=steps, show=show)

    def where_defined(self) -> Self:
        """The claim for just those distributions on which each of its terms has a value."""
        needs = {defined(each.term): each.of_draw for each in (*self.given, self.show)}
        # Only a loop can bind a sample.
        needs = {closed(e) if has_samples([e]) else e: draw for e, draw in needs.items()}
        written = ((need, as_written(need)) for need in needs if need != TRUE)
        added = (Statement(text(tree), tree, need, of_draw=needs[need]) for need, tree in written)
        return self.revised(given=(*added, *self.given), steps=())

    @property
    def _as_stated(self) -> Conjecture:
        given = tuple(statement.term for statement in self.given)
        steps = tuple(step.term for step in self.steps)
        return Conjecture(given, steps, self.show.term, tuple(use.citation for use in self.uses))

    @property
    def conjecture(self) -> Conjecture:
        """The claim as the kernel and the engine see it."""
        stated = self._as_stated
        if not self.sorts.fix:
            return stated
        points = self.points
        given, steps = map(points.hypothesis, stated.given), map(points.goal, stated.steps)
        return Conjecture(tuple(given), tuple(steps), points.goal(stated.show), stated.uses)


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Bound(Problem):
    """The worst case of a number over all distributions that satisfy ``given``.

    Pass exactly one of ``maximize`` and ``minimize``. ``in_terms_of`` names one or two constants,
    and asks for the worst case as a formula in them. The other parameters are as for
    :class:`Claim`.
    """

    direction: str
    objective: Statement
    in_terms_of: tuple[str, ...] = ()

    def __init__(
        self,
        *,
        maximize: Formula = None,
        minimize: Formula = None,
        given: Formulas = (),
        let: Mapping[str, Formula] | None = None,
        name: str = "bound",
        functions: Names = (),
        instances: Names = (),
        fix: Names = (),
        in_terms_of: Names = (),
        draw: Mapping[str, Formula] | None = None,
    ) -> None:
        if (maximize is None) == (minimize is None):
            raise ClaimError("a bound needs exactly one of 'maximize' and 'minimize'")
        direction, formula = ("minimize", minimize) if maximize is None else ("maximize", maximize)
        reader = Reader(let, functions, instances, fix, draw)
        given = reader.statements(given, "given")
        draft = reader.statement(formula, direction, sort=Sort.NUMBER)
        shared, (objective,), slips = reader.finish(given, [draft])
        vars(self).update(_texts(name=name), direction=direction, objective=objective, **shared)
        self.heed(slips)
        terms = [each.term for each in self.statements]
        refuse_samples(terms, "a bound")
        vars(self).update(in_terms_of=read_in_terms_of(in_terms_of, terms, list(self.let)))

    @property
    def statements(self) -> tuple[Statement, ...]:
        return (*self.given, self.objective)

    @property
    def content(self) -> object:
        return self.points.question(self.objective.term), self.direction, self.in_terms_of


def _texts(**arguments: object) -> dict[str, str]:
    for argument, value in arguments.items():
        if not isinstance(value, str):
            raise TypeError(f"{argument} must be text, got {quote(value)}; put it in quotes")
    return {argument: str(value) for argument, value in arguments.items()}
