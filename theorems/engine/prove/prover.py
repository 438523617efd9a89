"""Proves the goals of one conjecture, for all distributions."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from fractions import Fraction
from functools import partial
from types import MappingProxyType

from theorems.engine import limits
from theorems.engine.polarity import all_of
from theorems.engine.prove.driver import Driver, Node
from theorems.engine.prove.existence import Existence
from theorems.engine.prove.facts import Known, moves_in
from theorems.engine.prove.goal import Goal
from theorems.engine.prove.lemmas import Discharger
from theorems.engine.prove.library import Library
from theorems.engine.prove.names import Names
from theorems.engine.prove.relevance import near_and_far
from theorems.engine.prove.remainders import remainder
from theorems.engine.prove.rule import Rule
from theorems.engine.prove.table import RULES
from theorems.engine.prove.workspace import Workspace
from theorems.engine.pruning import pruned
from theorems.engine.solvers.smt import OutOfTime, Solver
from theorems.kernel.check import Checker, Theorem
from theorems.kernel.existence import exists
from theorems.kernel.logic import negation
from theorems.kernel.names import free_counts, has_classes, names_in, symbols, unknowns
from theorems.kernel.proof import (
    SUPPOSITION,
    Block,
    Citation,
    Conjecture,
    Fact,
    Label,
    Part,
    SolverSaidSo,
    Use,
    WithProof,
)
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import Average, Term, TooLarge

Lemmas = Mapping[int, Theorem]  # By the number of their citation, from 1.
NO_LEMMAS: Lemmas = MappingProxyType({})


class Depth(IntEnum):
    """How much the prover tries. ``limits.DEPTHS`` has the budget and the work of each."""

    FIRST_LOOK = 0
    COMBINATIONS = 1
    EVERYTHING = 2


class _Stalled(Exception):
    """The solver cannot confirm a consequence that was written down without asking it."""


class Prover:
    """Supposes that a goal is false, and looks for a contradiction that the kernel accepts."""

    def __init__(
        self,
        conjecture: Conjecture,
        solver: Solver,
        *,
        vacuous: bool = False,
        written_out: bool = False,
        lemmas: Lemmas = NO_LEMMAS,
        rules: Sequence[Rule] = RULES,
        cites: bool = True,
    ) -> None:
        checker = Checker(conjecture, solver.refutes, vacuous=vacuous, written_out=written_out)
        self._checker, self._solver, self._known = checker, solver, dict(checker.known)
        self._driver = Driver(rules, solver.trace)
        self._trees: dict[object, Node] = {}
        statements = [*checker.known.values(), *checker.open_goals.values()]
        cited = [body for use in conjecture.uses for _, body in use.replacements]
        lemma_terms = [term for use in conjecture.uses for term in use.lemma.terms]
        self._names = Names(
            names_in([*conjecture.terms, *conjecture.mentioned, *statements, *cited, *lemma_terms])
        )
        claimed = map(
            checker.assumptions.as_proved, conjecture.given if vacuous else conjecture.terms
        )
        self._existence = Existence(checker.assumptions, list(claimed), self._known, self._bound)
        self._discharger = Discharger(self._names)
        library = Library(
            conjecture, self._is_citable, partial(_standard, solver=solver, rules=rules)
        )
        self._library = library if cites and not written_out else None
        self._workspace = Workspace(
            solver, self._names, checker.counts, self._existence, self._library
        )
        self.refused: dict[int, str] = {}  # Why the kernel will not have such a lemma.
        for number, lemma in lemmas.items():
            try:
                self._cite(number, conjecture.uses[number - 1], lemma)
            except Rejected as why:
                self.refused[number] = str(why)

    @property
    def open_goals(self) -> list[Label]:
        return list(self._checker.open_goals)

    @property
    def known(self) -> Known:
        return self._known

    @property
    def obstacles(self) -> list[list[dict[str, Fraction]]]:
        """Sets of atoms that stood in a proof's way. Each may carry a counterexample."""
        return list(self._workspace.obstacles.values())

    def theorem(self) -> Theorem | None:
        return None if self.open_goals else self._checker.theorem()

    def lacking(self, goal: Label) -> tuple[Term, ...]:
        """The goal's averages that a lifting would have needed to exist."""
        parts = self._checker.open_goals[goal].parts if self._existence.lacking else ()
        whole = (each for each in parts if isinstance(each, Average) and not each.reach)
        return tuple(dict.fromkeys(e for e in whole if exists(e) in self._existence.lacking))

    def remainder(self, goal: Label, solver: Solver) -> Term | None:
        """What is left of a goal that has no proof. It only informs the reader."""
        workspace = Workspace(solver, self._names, self._checker.counts, self._existence, None)
        refute = partial(self._searched, workspace, depth=Depth.FIRST_LOOK)
        return remainder(workspace, self._checker, goal, refute)

    def prove(self, goal: Label, depth: Depth) -> bool:
        return self.shows(goal, self.block_from(goal, depth, self._known))

    def block_from(
        self,
        goal: Label,
        depth: Depth,
        sources: Collection[Label],
        for_lemmas: Collection[Label] = (),
    ) -> Block | None:
        """A proof that uses only the ``sources``, except to show the hypotheses of a lemma."""
        supposed = Fact(SUPPOSITION, negation(self._checker.open_goals[goal]))
        known: Known = {label: each for label, each in self._known.items() if label in sources}
        if goal.definedness and depth is Depth.FIRST_LOOK:  # That seldom takes a lemma.
            known = _without_lemmas(known)
        more = {label: each for label, each in self._known.items() if label in for_lemmas}

        def hypothesis(fact: Fact, usable: Known, quickly: bool) -> Block | None:
            how_deep = Depth.FIRST_LOOK if quickly else min(depth, Depth.COMBINATIONS)
            return self._searched(self._workspace, fact, usable, how_deep)

        moves, known = self._discharger.discharged(known, _without_lemmas(more), hypothesis)
        block = self._searched(self._workspace, supposed, known, depth)
        return block and self._confirmed(block.after(*moves))

    def shows(self, goal: Label, block: Block | None) -> bool:
        """Has the kernel check the block, if there is one. The goal is then known."""
        if block:
            if self._library and self._library.citations:
                self._cite_standard_lemmas(self._library, block)
            with self._solver.trace.running("the kernel's check"):
                self._checker.establish(goal, self._existence.with_asides(block))
            self._catch_up()
        return block is not None

    def _searched(
        self, workspace: Workspace, supposed: Fact, known: Known, depth: Depth
    ) -> Block | None:
        effort = workspace.solver.effort
        key = (workspace, supposed, tuple(known.items()), effort)
        if key not in self._trees:
            near, far = near_and_far(supposed.term, known)
            names = self._names.branch(names_in([supposed.term, *known.values()]))
            self._trees[key] = Node(Goal.of(workspace, names, [supposed], near, unconnected=far))
        budget, work = limits.DEPTHS[depth]
        return self._driver.refute(self._trees[key], budget, int(work * effort))

    def _bound(self, statement: Term) -> Block | None:
        """The proof of a bound on an integrand. It lifts nothing, so no average need exist."""
        nothing = Existence(self._checker.assumptions, (), {}, None)
        aside = Workspace(self._solver, self._names, self._checker.counts, nothing, None)
        supposed, known = Fact(SUPPOSITION, negation(statement)), _without_lemmas(self._known)
        block = self._searched(aside, supposed, known, Depth.FIRST_LOOK)
        return block and self._confirmed(block)

    def _confirmed(self, block: Block) -> Block | None:
        """The block without the moves that it does not need, once the solver agrees to the rest."""
        unasked = {
            move.name
            for move in moves_in(block)
            if isinstance(move, WithProof)
            and isinstance(closing := move.proof.closing, SolverSaidSo)
            if not self._solver.has_refuted(fact.term for fact in closing.facts)
        }

        def needed(inner: Block) -> tuple[Fact, ...]:
            assert isinstance(inner.closing, SolverSaidSo)
            facts = inner.closing.facts
            if not self._solver.refutes_again(fact.term for fact in facts):
                raise _Stalled
            if sum(fact.name in unasked for fact in facts) <= limits.FEW_UNASKED:
                return facts
            core = self._solver.core([fact.term for fact in facts])
            return tuple(fact for fact in facts if fact.term in core)

        with suppress(_Stalled), self._solver.trace.running("dropping needless moves"):
            return pruned(block, needed)
        return None

    def _is_citable(self, citation: Citation) -> bool:
        """The kernel takes a citation before the goal's proof, so it can use no name from there."""
        heads, bodies = zip(*citation.replacements, strict=True)
        constants = {*symbols(bodies)[0], *unknowns(bodies)} - names_in(
            argument for head in heads for argument in head.operands
        )
        needs = self._checker.assumptions.lacking_for(citation)
        return constants <= names_in(self._checker.conjecture.terms) and (
            not needs or self._existence.existing.block(SUPPOSITION, all_of(needs)) is not None
        )

    def _cite_standard_lemmas(self, library: Library, block: Block) -> None:
        used = {move.source for move in moves_in(block) if isinstance(move, Use)}
        for label in [each for each in library.citations if each in used]:
            if label not in self._checker.known and (theorem := library.theorem(label)):
                self._cite(label.number, library.citations[label], theorem)

    def _cite(self, number: int, citation: Citation, lemma: Theorem) -> None:
        """Only if its averages are seen to exist, as that would otherwise stay an open goal."""
        block = None
        if needs := self._checker.assumptions.lacking_for(citation):
            with suppress(OutOfTime):
                block = self._existence.existing.block(SUPPOSITION, all_of(needs))
            require(block, "a lemma's average is not known to exist")
        self._checker.cite(number, citation, lemma)
        self.shows(Label(Part.LEMMA, number, definedness=True), block)
        self._catch_up()

    def _catch_up(self) -> None:
        """Takes over what the checker knows. That a lemma's averages exist is of no use here."""
        known = self._checker.known
        is_restated = not self._known.items() <= known.items()
        own = self._library.citations if self._library else {}
        self._known |= {
            label: each
            for label, each in known.items()
            if not (label in own or (label.part is Part.LEMMA and label.definedness))
        }
        self._existence.catch_up(is_restated=is_restated)
        if is_restated:
            self._discharger = Discharger(self._names)
        self._trees.clear()


def general_provers(
    conjecture: Conjecture, solver: Solver, *, vacuous: bool = False, lemmas: Lemmas = NO_LEMMAS
) -> Iterator[Prover]:
    """The prover for every count, and then one that writes the classes out, if all are fixed."""
    yield Prover(conjecture, solver, vacuous=vacuous, lemmas=lemmas)
    if has_classes(conjecture.terms) and not free_counts(conjecture.terms):
        with suppress(TooLarge):
            yield Prover(conjecture, solver, vacuous=vacuous, written_out=True, lemmas=lemmas)


def _standard(lemma: Conjecture, solver: Solver, rules: Sequence[Rule]) -> Theorem | None:
    prover = Prover(lemma, solver, rules=rules, cites=False)
    all(any(prover.prove(goal, depth) for depth in Depth) for goal in prover.open_goals)
    return prover.theorem()


def _without_lemmas(known: Known) -> Known:
    return {label: each for label, each in known.items() if label.part is not Part.LEMMA}
