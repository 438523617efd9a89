"""Proves the goals of a conjecture that has samples, draws or products."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from theorems.engine.prove.arithmetic import Arithmetic
from theorems.engine.prove.facts import Known, moves_in
from theorems.engine.prove.library import standard_lemmas
from theorems.engine.prove.names import Names
from theorems.engine.prove.prover import NO_LEMMAS, Depth, Lemmas, Prover, general_provers
from theorems.engine.samples.clauses import clauses
from theorems.engine.samples.context import Context
from theorems.engine.samples.existence import Existence
from theorems.engine.samples.goals import show
from theorems.engine.samples.ground import by_arithmetic
from theorems.engine.samples.lemmas import applied
from theorems.engine.samples.shown import Book, Shown, block_for, known
from theorems.engine.solvers.smt import Solver
from theorems.kernel.binding import free_variables, substitute
from theorems.kernel.check import Checker, Theorem
from theorems.kernel.citing import cited
from theorems.kernel.names import names_in
from theorems.kernel.proof import SHOW, Block, Citation, Conjecture, Label, Part, Use
from theorems.kernel.rejection import Rejected
from theorems.kernel.substitution import Replacement
from theorems.kernel.terms import Term, TooLarge
from theorems.kernel.writing_out import joined
from theorems.language.shapes import is_guard, needs_sample_rules


def provers_for(
    conjecture: Conjecture, solver: Solver, *, vacuous: bool = False, lemmas: Lemmas = NO_LEMMAS
) -> Iterator["Prover | SampleProver"]:
    """Those that can read it, the likeliest to succeed first."""
    if not needs_sample_rules(conjecture.terms):
        return general_provers(conjecture, solver, vacuous=vacuous, lemmas=lemmas)
    return iter([SampleProver(conjecture, solver, vacuous=vacuous, lemmas=lemmas)])


class _Theorems:
    """Keeps the search on each lemma, so that it goes on where it stopped."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._provers: dict[Conjecture, list[Prover | SampleProver]] = {}

    def __call__(self, lemma: Conjecture, depth: Depth) -> Theorem | None:
        if lemma not in self._provers:
            cited = enumerate((self(use.lemma, Depth.EVERYTHING) for use in lemma.uses), 1)
            lemmas = {number: theorem for number, theorem in cited if theorem}
            self._provers[lemma] = (
                [SampleProver(lemma, self._solver, lemmas=lemmas, theorems=self)]
                if needs_sample_rules(lemma.terms)
                else list(general_provers(lemma, self._solver, lemmas=lemmas))
            )
        for each in (each for each in Depth if each <= depth):
            for prover in self._provers[lemma]:
                if all(prover.prove(goal, each) for goal in prover.open_goals):
                    return prover.theorem()
        return None


class SampleProver:
    """It has the interface of ``Prover``. The kernel hears of a lemma only once a proof uses it."""

    obstacles: list[list[dict[str, Fraction]]] = []

    def __init__(
        self,
        conjecture: Conjecture,
        solver: Solver,
        *,
        vacuous: bool = False,
        lemmas: Lemmas = NO_LEMMAS,
        theorems: _Theorems | None = None,
    ) -> None:
        self._checker = checker = Checker(conjecture, solver.refutes_again, vacuous=vacuous)
        self._solver, self._theorems, self._uses = solver, theorems or _Theorems(solver), lemmas
        statements = [*conjecture.terms, *checker.known.values(), *checker.open_goals.values()]
        cited_terms = (cited(use) for use in conjecture.uses)
        self._book = Book(names_in([*statements, *cited_terms]), checker.counts)
        self._arithmetic = Arithmetic(solver, Names({*self._book.taken}))
        self._pending: dict[Label, tuple[Citation, Theorem, Block | None]] = {}
        self._numbers = iter(range(len(conjecture.uses) + 1, 10**6))
        self._cited: dict[Citation, Shown | None] = {}
        self._existence: Existence | None = None
        self._root: tuple[object, Context] | None = None
        self.refused: dict[int, str] = {}

    @property
    def open_goals(self) -> list[Label]:
        return list(self._checker.open_goals)

    @property
    def known(self) -> Known:
        own = {
            label: each
            for label, each in self._checker.known.items()
            if label.part is not Part.LEMMA
        }
        uses = self._checker.conjecture.uses
        return own | {Label(Part.LEMMA, number): cited(uses[number - 1]) for number in self._uses}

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
            context = replace(self._context(sources), depth=depth)
            if not goal.definedness:
                context = context.knowing(self._conclusions(sources, depth, goal == SHOW))
            return self._block(self._checker.open_goals[goal], lambda each: show(context, each))
        return None

    def shows(self, goal: Label, block: Block | None) -> bool:
        """Has the kernel check the block, if there is one. The goal is then known."""
        if block:
            for label in [move.source for move in moves_in(block) if isinstance(move, Use)]:
                if label in self._pending:
                    citation, theorem, existence = self._pending.pop(label)
                    self._checker.cite(label.number, citation, theorem)
                    self.shows(label.of_definedness, existence)
            with self._solver.trace.running("the kernel's check"):
                self._checker.establish(goal, block)
        return block is not None

    def _block(self, goal: Term, prove: Callable[[Term], Shown | None]) -> Block | None:
        """The goal is shown at variables of the book, as its own are not fresh."""
        own = free_variables(goal)
        ours = self._book.variables(own)
        shown = prove(substitute(goal, dict(zip(own, ours, strict=True))))
        return shown and block_for(shown.at(dict(zip(ours, own, strict=True))))

    def _context(self, sources: Collection[Label]) -> Context:
        """What rests on a hypothesis that has since been shown to be defined is forgotten."""
        book, every = self._book, self._checker.known
        usable = {label: each for label, each in every.items() if label.part is not Part.LEMMA}
        if self._root is None or self._root[0] != usable:
            self._cited.clear()
            counts = [
                book.axiom("count", each) for each in self._checker.counts if names_in([each])
            ]
            self._empty = Context(
                book, self._arithmetic, self, self._exists, Depth.FIRST_LOOK
            ).knowing(counts)
            root = self._knowing(usable)
            assumed = (
                book.renamed(known(*each)) for each in self._checker.assumptions.statements.items()
            )
            self._existence = Existence(
                root, [part for each in assumed for part in clauses(book, each)]
            )
            self._root = usable, root
        if usable.keys() <= set(sources):
            return self._root[1]
        return self._knowing({label: each for label, each in usable.items() if label in sources})

    def _knowing(self, statements: Known) -> Context:
        given = self._checker.conjecture.statements
        useful = {
            label: each
            for label, each in statements.items()
            if not (label.subject in given and is_guard(given[label.subject]))
        }
        context = self._empty
        for label, statement in useful.items():
            parts = clauses(self._book, self._book.renamed(known(label, statement)))
            # That a term is defined under some condition is seldom of use, and often long.
            context = context.knowing(
                e for e in parts if not (label.definedness and e.body.op in ("implies", "or"))
            )
        return context

    def _exists(self, statement: Term) -> Shown | None:
        assert self._existence
        return self._existence(statement)

    def _conclusions(
        self, sources: Collection[Label], depth: Depth, is_last: bool
    ) -> Iterator[Shown]:
        """Of the claim's own lemmas, where their hypotheses can be shown.

        Steps mostly lead up to those, so at first only the last goal has a search for them.
        """
        assert self._root
        root = replace(self._root[1], depth=min(depth, Depth.COMBINATIONS))
        glance = partial(by_arithmetic, with_totals=True, at_a_glance=True)
        for number in self._uses:
            citation = self._checker.conjecture.uses[number - 1]
            if Label(Part.LEMMA, number) in sources:
                try:
                    conclusion = applied(
                        root, citation, partial(show if is_last or depth else glance, root), depth
                    )
                except Rejected as why:
                    self.refused[number] = str(why)
                else:
                    if conclusion:
                        root = root.knowing([conclusion])
                        yield conclusion

    # What the search needs of lemmas.

    def standard(self, name: str) -> Conjecture | None:
        for its_name, lemma in standard_lemmas().items():
            if lemma == self._checker.conjecture:
                break
            if its_name == name:
                return lemma
        return None

    def cited(self, citation: Citation, depth: Depth) -> Shown | None:
        """Its free variables are from a pool of their own, as that its averages exist is a goal."""
        free = [
            v
            for head, body in citation.replacements
            for v in free_variables(body)
            if v not in head.operands
        ]
        own = list(dict.fromkeys(free))
        apart = dict(zip(own, self._book.variables(own, pool="cited"), strict=True))
        replacements = (
            Replacement(
                head, substitute(body, {v: w for v, w in apart.items() if v not in head.operands})
            )
            for head, body in citation.replacements
        )
        general = replace(citation, replacements=tuple(replacements))
        if not self._cited.get(general):
            self._cited[general] = self._cite(general, citation, depth)
        shown = self._cited[general]
        uses = self._checker.conjecture.uses
        back = self._book.variables(own) if citation in uses else own
        return shown and shown.at(dict(zip(apart.values(), back, strict=True)))

    def _cite(self, citation: Citation, as_asked: Citation, depth: Depth) -> Shown | None:
        uses = self._checker.conjecture.uses
        number = uses.index(as_asked) + 1 if as_asked in uses else 0
        existence = None
        if needs := self._checker.assumptions.lacking_for(citation):
            if not (existence := self._block(joined("and", needs), self._exists)):
                if number:
                    self.refused[number] = "a lemma's average is not known to exist"
                return None
        if not (theorem := self._uses[number] if number else self._theorems(citation.lemma, depth)):
            return None
        self.refused.pop(number, None)
        label = Label(Part.LEMMA, number or next(self._numbers))
        if label not in self._checker.known:
            self._pending[label] = citation, theorem, existence
        return known(label, cited(citation))
