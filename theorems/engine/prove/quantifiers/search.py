"""The order in which things are tried on a goal with quantifiers, unknown functions or lemmas."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from types import MappingProxyType

from theorems.engine.polarity import (
    all_of,
    alternatives,
    asserted_parts,
    has_quantifier,
    speaks_of_reals,
)
from theorems.engine.prove.facts import facts_of
from theorems.engine.prove.quantifiers.grounding import Grounding
from theorems.engine.prove.quantifiers.groundwork import Groundwork
from theorems.engine.prove.quantifiers.handover import for_the_tactics
from theorems.engine.prove.quantifiers.ledger import Entry, Ledger, Names
from theorems.engine.prove.quantifiers.lifting import with_new_names
from theorems.engine.prove.quantifiers.plans import Plan
from theorems.engine.prove.quantifiers.supporting_line import through_the_averages
from theorems.engine.prove.standpoint import Standpoint
from theorems.engine.prove.subgoal import Tactic
from theorems.engine.prove.tactician import Depth, Tactician
from theorems.engine.prove.tactics.sums import by_summed_hypotheses
from theorems.engine.pruning import pruned
from theorems.engine.rewriting import averages
from theorems.engine.solvers.smt import Solver
from theorems.kernel.algebra import TooLargeToExpand
from theorems.kernel.logic import negation
from theorems.kernel.names import names_in
from theorems.kernel.proof import (
    SUPPOSITION,
    Block,
    Fact,
    Have,
    Label,
    Part,
    SolverSaidSo,
    Support,
)
from theorems.kernel.terms import Term

FEW_GUESSES, MOST_GUESSES = 8, 24
MOST_CASES, MOST_PARTS = 8, 8
FEW_FACTS = 4
PLAIN, FURTHER = Plan(), Plan(generations=2)
COMPARING, SLOPES = Plan(compares=True), Plan(compares=True, every_slope=True)
BORROWING = Plan(borrows=True)
GUESSING = [Plan(guess=i) for i in range(MOST_GUESSES)]
# For each depth: the plans, each with how deep the tactics go on what it gives.
ATTEMPTS = {
    Depth.FIRST_LOOK: [(plan, Depth.FIRST_LOOK) for plan in (PLAIN, FURTHER)],
    Depth.COMBINATIONS: [
        (PLAIN, Depth.COMBINATIONS),
        (BORROWING, Depth.COMBINATIONS),
        *((plan, Depth.FIRST_LOOK) for plan in (COMPARING, SLOPES, *GUESSING[:FEW_GUESSES])),
        (FURTHER, Depth.COMBINATIONS),
    ],
    Depth.EVERYTHING: [
        (PLAIN, Depth.EVERYTHING),
        (COMPARING, Depth.COMBINATIONS),
        *((plan, Depth.FIRST_LOOK) for plan in GUESSING[FEW_GUESSES:]),
        (Plan(2, compares=True, every_slope=True), Depth.FIRST_LOOK),
        (FURTHER, Depth.EVERYTHING),
        (SLOPES, Depth.EVERYTHING),
    ],
}


class _DoesNotFollow(Exception):
    """The solver has stalled on a consequence that was written down without asking it."""


class QuantifierSearch:
    """What is ``for_lemmas`` may show their hypotheses, beside what is known."""

    def __init__(
        self,
        standpoint: Standpoint,
        solver: Solver,
        for_lemmas: Mapping[Label, Term] = MappingProxyType({}),
    ) -> None:
        self._standpoint, self._solver, self._for_lemmas = standpoint, solver, for_lemmas
        terms = standpoint.conjecture.terms
        self._is_plain = not (has_quantifier(*terms) or speaks_of_reals(*terms))
        self._groundwork: Groundwork | None = None
        self._laid_with: object = None

    def refute(self, goal: Label, depth: Depth) -> Block | None:
        """A block for the supposition that the goal is false."""
        known, supposed = self._standpoint.known, negation(self._standpoint.open_goals[goal])
        with suppress(TooLargeToExpand, _DoesNotFollow):
            if goal.definedness and depth is Depth.FIRST_LOOK:  # That seldom takes a lemma.
                ledger = Ledger(self._new_names(), {})
            else:
                ledger = self._laid(min(depth, Depth.COMBINATIONS)).ledger
            at_hand = {label: s for label, s in known.items() if label.part is not Part.LEMMA}
            names = ledger.names.copy()
            if block := self._refute(names, at_hand | ledger.known, SUPPOSITION, supposed, depth):
                return pruned(block.after(*ledger.moves), self._core)
        return None

    def _new_names(self) -> Names:
        whole = self._standpoint
        return Names(
            names_in([*whole.conjecture.terms, *whole.known.values(), *whole.open_goals.values()])
        )

    def _laid(self, depth: Depth) -> Groundwork:
        """It is done again only if more may come of it, or what it rests on has been restated."""
        known, done = dict(self._standpoint.known), self._groundwork
        means = (depth, self._solver.effort, len(known))
        stands = done and done.rests_on.items() <= known.items()
        if not (done and stands and (done.is_complete or means == self._laid_with)):
            done = Groundwork(self._new_names(), known, self._refute, depth, self._for_lemmas)
            self._groundwork, self._laid_with = done, means
        return done

    def _refute(
        self, names: Names, known: Mapping[Label, Term], name: str, supposed: Term, depth: Depth
    ) -> Block | None:
        statements = [supposed, *known.values()]
        if not (has_quantifier(*statements) or speaks_of_reals(*statements)):
            ledger = Ledger(names, known)
            ledger.local.append(Entry(supposed, False, True, (), tuple(facts_of(name, supposed))))
            view, facts = for_the_tactics(ledger, self._standpoint)
            return Tactician(view, self._solver).refute(facts, depth)
        parts = list(asserted_parts(supposed))
        for part in filter(has_quantifier, parts):
            if 1 < len(cases := alternatives(part)) <= MOST_CASES and len(parts) <= MOST_PARTS:
                others = [each for each in parts if each != part]
                cases = [all_of([*others, each]) for each in cases]
                return self._by_cases(names, known, facts_of(name, supposed), cases, depth)
        return self._by_plans(names, known, name, supposed, depth)

    def _by_cases(
        self,
        names: Names,
        known: Mapping[Label, Term],
        facts: list[Fact],
        cases: list[Term],
        depth: Depth,
    ) -> Block | None:
        """The parts of a conclusion are proved one by one."""
        moves = []
        for case in cases:
            name, statement = names.move("part"), negation(case)
            if not (proof := self._refute(names, known, name, negation(statement), depth)):
                return None
            moves.append(Have(name, statement, proof))
        excluded = (fact for move in moves for fact in facts_of(move.name, move.statement))
        return Block(tuple(moves), SolverSaidSo((*facts, *excluded)))

    def _by_plans(
        self, names: Names, known: Mapping[Label, Term], name: str, supposed: Term, depth: Depth
    ) -> Block | None:
        tried: set[object] = set()
        for plan, how_deep in ATTEMPTS[depth]:
            own_names = names.copy()  # So that two plans with one outcome are seen to have it.
            grounding = Grounding(own_names, known, self._solver, plan)
            grounding.run(name, supposed)
            view, facts = for_the_tactics(grounding.ledger, self._standpoint)
            said = frozenset([*view.known.values(), *(fact.term for fact in facts)])
            if (said, how_deep) in tried:
                continue
            tried.add((said, how_deep))
            block = self._by_tactics(view, facts, grounding.numbers.slopes, how_deep)
            if not block and grounding.needs_fresh_places and how_deep is Depth.COMBINATIONS:
                inside = partial(self._refute, own_names, known, depth=Depth.FIRST_LOOK)
                tactic = partial(with_new_names, inside)
                block = Tactician(view, self._solver).refute_with(facts, [tactic])
            if block:
                names.take_over(own_names)
                return block.after(*grounding.ledger.moves)
        return None

    def _by_tactics(
        self, view: Standpoint, facts: list[Fact], slopes: Mapping[str, Support], depth: Depth
    ) -> Block | None:
        tactician = Tactician(view, self._solver)
        first: list[Tactic] = [partial(through_the_averages, slopes)] if slopes else []
        if block := tactician.refute_with(facts, first) or tactician.refute(facts, depth):
            return block
        # What holds at each instance and speaks of an average is there to be averaged.
        has_such = any(each.instances and averages(each) for each in view.known.values())
        if has_such and depth is Depth.FIRST_LOOK:
            return tactician.refute_with(facts, [by_summed_hypotheses])
        return None

    def _core(self, block: Block) -> tuple[Fact, ...]:
        assert isinstance(block.closing, SolverSaidSo)
        facts = block.closing.facts
        if not self._solver.refutes(fact.term for fact in facts):
            raise _DoesNotFollow
        if len(facts) <= FEW_FACTS or self._is_plain:
            return facts
        needed = self._solver.core([fact.term for fact in facts])
        return tuple(fact for fact in facts if fact.term in needed)
