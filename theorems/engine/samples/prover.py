"""Proves the goals of a conjecture that has samples, draws or products."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from theorems.engine.prove.arithmetic import Arithmetic
from theorems.engine.prove.facts import Known
from theorems.engine.prove.names import Names
from theorems.engine.prove.prover import NO_LEMMAS, Depth, Lemmas, Prover, general_provers
from theorems.engine.samples.citing import Citer, Prove
from theorems.engine.samples.clauses import clauses
from theorems.engine.samples.context import Context
from theorems.engine.samples.existence import Existence
from theorems.engine.samples.goals import show
from theorems.engine.samples.ground import by_arithmetic
from theorems.engine.samples.lemmas import applied
from theorems.engine.samples.shown import Book, Shown, block_for, known
from theorems.engine.solvers.smt import Solver
from theorems.kernel.check import Checker, Theorem
from theorems.kernel.citing import cited
from theorems.kernel.names import free_counts, names_in
from theorems.kernel.proof import SHOW, Block, Conjecture, Label, Part
from theorems.kernel.terms import Term, TooLarge
from theorems.language.shapes import is_guard, needs_sample_rules


def provers_for(
    conjecture: Conjecture,
    solver: Solver,
    *,
    vacuous: bool = False,
    lemmas: Lemmas = NO_LEMMAS,
    prove: Prove | None = None,
) -> Iterator["Prover | SampleProver"]:
    """Those that can read it, the likeliest to succeed first."""
    if not needs_sample_rules(conjecture.terms):
        return general_provers(conjecture, solver, vacuous=vacuous, lemmas=lemmas)
    return iter([SampleProver(conjecture, solver, prove or Theorems(solver), vacuous, lemmas)])


class Theorems:
    """Proves lemmas. It keeps the search on each, so that a deeper one goes on where it stopped."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._provers: dict[Conjecture, list[Prover | SampleProver]] = {}

    def __call__(self, lemma: Conjecture, depth: Depth) -> Theorem | None:
        if lemma not in self._provers:
            own = enumerate((self(use.lemma, Depth.EVERYTHING) for use in lemma.uses), 1)
            lemmas = {number: theorem for number, theorem in own if theorem}
            self._provers[lemma] = list(provers_for(lemma, self._solver, lemmas=lemmas, prove=self))
        for each in (each for each in Depth if each <= depth):
            for prover in self._provers[lemma]:
                if all(prover.prove(goal, each) for goal in prover.open_goals):
                    return prover.theorem()
        return None


class SampleProver:
    """It has the interface of ``Prover``, and says nothing of where a proof stopped."""

    def __init__(
        self, conjecture: Conjecture, solver: Solver, prove: Prove, vacuous: bool, lemmas: Lemmas
    ) -> None:
        self._checker = checker = Checker(conjecture, solver.refutes_again, vacuous=vacuous)
        self._solver, self._uses = solver, {n: conjecture.uses[n - 1] for n in lemmas}
        statements = [*conjecture.terms, *checker.known.values(), *checker.open_goals.values()]
        taken = names_in([*statements, *map(cited, self._uses.values())])
        self._book, self._arithmetic = Book(taken, checker.counts), Arithmetic(solver, Names(taken))
        self._citer = Citer(checker, self._book, prove, lemmas)
        self.refused = self._citer.refused
        self.obstacles: list[list[dict[str, Fraction]]] = []
        self._catch_up()

    @property
    def open_goals(self) -> list[Label]:
        return list(self._checker.open_goals)

    @property
    def known(self) -> Known:
        lemmas = {Label(Part.LEMMA, number): cited(use) for number, use in self._uses.items()}
        return {**self._statements, **lemmas}

    def theorem(self) -> Theorem | None:
        return None if self.open_goals else self._checker.theorem()

    def lacking(self, goal: Label) -> tuple[Term, ...]:
        return ()

    def remainder(self, goal: Label, solver: Solver) -> Term | None:
        return None

    def prove(self, goal: Label, depth: Depth) -> bool:
        return self.shows(goal, self.block_from(goal, depth, self.known))

    def block_from(
        self,
        goal: Label,
        depth: Depth,
        sources: Collection[Label],
        for_lemmas: Collection[Label] = (),
    ) -> Block | None:
        """A proof that uses only the ``sources``, except to show the hypotheses of a lemma."""
        with suppress(TooLarge), self._solver.trace.running("the rules for samples"):
            has_all = self._statements.keys() <= {*sources}
            context = replace(self._root if has_all else self._knowing(sources), depth=depth)
            if not goal.definedness:
                context = context.knowing(self._conclusions(sources, depth, goal == SHOW))
            return block_for(self._book, self._checker.open_goals[goal], partial(show, context))
        return None

    def shows(self, goal: Label, block: Block | None) -> bool:
        """Has the kernel check the block, if there is one. The goal is then known."""
        if block:
            with self._solver.trace.running("the kernel's check"):
                self._citer.establish(goal, block)
            self._catch_up()
        return block is not None

    def _catch_up(self) -> None:
        """A hypothesis is restated once it is shown to be defined, so all is derived afresh."""
        book, checker, existence = self._book, self._checker, Existence(self._book)
        self._statements = {k: e for k, e in checker.known.items() if k.part is not Part.LEMMA}
        self._citer.forget()
        empty = Context(book, self._arithmetic, self._citer, existence, Depth.FIRST_LOOK)
        counts = free_counts(checker.conjecture.terms)
        self._bare = empty.knowing(book.axiom("count", each) for each in counts)
        self._root = self._knowing(self._statements)
        assumed = (book.renamed(known(*each)) for each in checker.assumptions.statements.items())
        existence.knows(self._root, (part for each in assumed for part in clauses(book, each)))

    def _knowing(self, sources: Collection[Label]) -> Context:
        """A guard says nothing. That a term is defined under some condition is seldom of use."""
        stated, facts = self._checker.conjecture.statements, list[Shown]()
        for label, statement in self._statements.items():
            if label in sources and not is_guard(stated.get(label.subject, statement)):
                parts = clauses(self._book, self._book.renamed(known(label, statement)))
                facts += (e for e in parts if not (label.definedness and e.body.op == "implies"))
        return self._bare.knowing(facts)

    def _conclusions(
        self, sources: Collection[Label], depth: Depth, is_last: bool
    ) -> Iterator[Shown]:
        """Of the claim's own lemmas, where their hypotheses can be shown.

        Steps mostly lead up to those, so at first only the last goal has a search for them.
        """
        context = replace(self._root, depth=min(depth, Depth.COMBINATIONS))
        glance = partial(by_arithmetic, with_totals=True, at_a_glance=True)
        discharge = show if is_last or depth > Depth.FIRST_LOOK else glance
        for number, citation in self._uses.items():
            is_cited = Label(Part.LEMMA, number) in sources
            if is_cited and (
                shown := applied(context, citation, partial(discharge, context), depth)
            ):
                context = context.knowing([shown])
                yield shown
