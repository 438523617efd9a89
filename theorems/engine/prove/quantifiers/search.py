"""The order in which things are tried on a goal with quantifiers, unknown functions or lemmas."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from itertools import product

from theorems.engine.polarity import (
    all_of,
    alternatives,
    asserted_parts,
    has_quantifier,
    occurrences,
)
from theorems.engine.prove.facts import facts_of, instances_in
from theorems.engine.prove.quantifiers.arguments import Arguments
from theorems.engine.prove.quantifiers.candidates import Universal
from theorems.engine.prove.quantifiers.grounding import Grounding
from theorems.engine.prove.quantifiers.ledger import Entry, Ledger, Names, used
from theorems.engine.prove.quantifiers.places import Generic
from theorems.engine.prove.quantifiers.plans import Plan
from theorems.engine.prove.quantifiers.supporting_line import through_the_averages
from theorems.engine.prove.standpoint import Standpoint, View
from theorems.engine.prove.subgoal import Tactic
from theorems.engine.prove.tactician import Depth, Tactician
from theorems.engine.prove.tactics.sums import by_summed_hypotheses
from theorems.engine.pruning import pruned
from theorems.engine.rewriting import averages
from theorems.engine.solvers.smt import Solver
from theorems.kernel.algebra import TooLargeToExpand
from theorems.kernel.binding import free_variables
from theorems.kernel.logic import conjuncts, negation
from theorems.kernel.proof import (
    Block,
    Conjecture,
    Fact,
    Generalise,
    Have,
    Label,
    Part,
    SolverSaidSo,
    Support,
)
from theorems.kernel.quantifier_rules import convexity
from theorems.kernel.terms import (
    TRUE,
    ZERO,
    Apply,
    Over,
    Quantified,
    Term,
    Unknown,
    Variable,
    names_in,
    unknowns,
)

FEW_GUESSES, MOST_GUESSES = 8, 24
MOST_CASES, MOST_PARTS = 8, 8
FEW_FACTS = 4
PLAIN, FURTHER = Plan(), Plan(generations=2)
COMPARING, SLOPES = Plan(compares=True), Plan(compares=True, every_slope=True)
GUESSING = [Plan(guess=i) for i in range(MOST_GUESSES)]
# For each depth: the plans, each with how deep the tactics go on what it gives.
ATTEMPTS = {
    Depth.FIRST_LOOK: [(plan, Depth.FIRST_LOOK) for plan in (PLAIN, FURTHER)],
    Depth.COMBINATIONS: [
        (PLAIN, Depth.COMBINATIONS),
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
    def __init__(self, standpoint: Standpoint, solver: Solver) -> None:
        self._standpoint, self._solver = standpoint, solver

    def refute(self, name: str, supposed: Term, depth: Depth) -> Block | None:
        """A block for the fact with this name."""
        known = self._standpoint.known
        names = Names(names_in([*self._standpoint.conjecture.terms, *known.values(), supposed]))
        with suppress(TooLargeToExpand, _DoesNotFollow):
            ledger = self._with_lemmas_applied(names, min(depth, Depth.COMBINATIONS))
            self._recognise_convexity(ledger)
            if block := self._refute(names, ledger.known, name, supposed, depth):
                return pruned(block.after(*ledger.moves), self._core)
        return None

    def _with_lemmas_applied(self, names: Names, depth: Depth) -> Ledger:
        """Each hypothesis of a lemma is a goal of its own. Those that are proved are dropped."""
        known = self._standpoint.known
        lemmas = {label: each for label, each in known.items() if label.part is Part.LEMMA}
        ledger = Ledger(names, {label: s for label, s in known.items() if label not in lemmas})
        generic = Generic(names)
        for label, statement in lemmas.items():
            lemma = used(label, statement, generic.renaming(statement))
            is_implication = lemma.statement.op == "implies"
            premise, conclusion = lemma.statement.operands if is_implication else (TRUE, TRUE)
            parts = dict.fromkeys(asserted_parts(premise))
            shown = {part: self._shown(ledger, part, depth) for part in parts}
            if left := [part for part, entry in shown.items() if not entry]:
                conclusion = Apply("implies", all_of(left), conclusion)
            if len(left) == len(parts):
                ledger.known[label] = statement
                continue
            premises = [lemma, *filter(None, shown.values())]
            ledger.derive(conclusion, premises, is_general=True, from_the_goal=False)
        return ledger

    def _recognise_convexity(self, ledger: Ledger) -> None:
        """A writer may have spelt it out in another way than the kernel does."""
        found = (
            each for s in ledger.known.values() for each in occurrences(s) if each.is_universal
        )
        for universal in [Universal(each, Arguments()) for each in found if each.is_over_reals]:
            if len(universal.numbers) != 3 or universal.as_convexity():
                continue
            point = Variable("#point")
            values = [
                Unknown(name, point) for name, n in unknowns([universal.body]).items() if n == 1
            ]
            intervals = dict.fromkeys(universal.limits(each, point) for each in universal.numbers)
            for limits, value, is_convex in product(
                sorted(intervals, key=len), values, (True, False)
            ):
                statement = convexity(value, point, is_convex, limits)
                if entry := self._shown(ledger, statement, Depth.FIRST_LOOK):
                    ledger.derive(statement, [entry], is_general=True, from_the_goal=False)
                    break

    def _shown(self, ledger: Ledger, statement: Term, depth: Depth) -> Entry | None:
        label = Label(Part.GENERAL, ledger.names.number())
        proof = self._refute(ledger.names, ledger.known, str(label), negation(statement), depth)
        if proof is None:
            return None
        # It is not made known, as it would only repeat what the hypotheses say.
        ledger.moves.append(Generalise(label.number, statement, proof))
        return used(label, statement, {each: each for each in free_variables(statement)})

    def _refute(
        self, names: Names, known: Mapping[Label, Term], name: str, supposed: Term, depth: Depth
    ) -> Block | None:
        parts = list(asserted_parts(supposed))
        for part in filter(has_quantifier, parts):
            if 1 < len(cases := alternatives(part)) <= MOST_CASES and len(parts) <= MOST_PARTS:
                others = [each for each in parts if each != part]
                return self._by_cases(
                    names,
                    known,
                    facts_of(name, supposed),
                    [all_of([*others, each]) for each in cases],
                    depth,
                )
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
            view, facts = self._for_the_tactics(grounding.ledger)
            said = frozenset([*view.known.values(), *(fact.term for fact in facts)])
            if (said, how_deep) in tried:
                continue
            tried.add((said, how_deep))
            if block := self._by_tactics(view, facts, grounding.numbers.slopes, how_deep):
                names.take_over(own_names)
                return block.after(*grounding.ledger.moves)
        return None

    def _by_tactics(
        self, view: View, facts: list[Fact], slopes: Mapping[str, Support], depth: Depth
    ) -> Block | None:
        tactician = Tactician(view, self._solver)
        first: list[Tactic] = [partial(through_the_averages, slopes)] if slopes else []
        if block := tactician.refute_with(facts, first) or tactician.refute(facts, depth):
            return block
        # What holds at each instance and speaks of an average is there to be averaged.
        is_begging = any(each.instances and averages(each) for each in view.known.values())
        if is_begging and depth is Depth.FIRST_LOOK:
            return tactician.refute_with(facts, [by_summed_hypotheses])
        return None

    def _for_the_tactics(self, ledger: Ledger) -> tuple[View, list[Fact]]:
        """Without what only says that a quantified statement holds, unless more hangs on that."""
        facts = list(dict.fromkeys(fact for entry in ledger.local for fact in entry.facts))
        parts = {label: conjuncts(statement) for label, statement in ledger.known.items()}
        every = [*(fact.term for fact in facts), *(p for each in parts.values() for p in each)]
        is_needed = any(has_quantifier(each) and not _is_bare(each) for each in every)
        known = dict(ledger.known)
        if not is_needed:
            plain = [fact for fact in facts if not _is_bare(fact.term)]
            # A lifting must keep clear of the goal's instances, so they must stay in sight.
            facts = plain if instances_in(plain) == instances_in(facts) else facts
            known = {label: s for label, s in known.items() if not all(map(_is_bare, parts[label]))}
        whole, show = self._standpoint, negation(all_of([fact.term for fact in facts]))
        # The other statements are there so that their names count as taken.
        others = (
            *whole.conjecture.terms,
            *ledger.known.values(),
            *(each.statement for each in ledger.local),
        )
        conjecture = Conjecture(tuple(known.values()), others, show)
        return View(conjecture, known, {}, whole.averages, whole.counts), facts

    def _core(self, block: Block) -> tuple[Fact, ...]:
        assert isinstance(block.closing, SolverSaidSo)
        facts = block.closing.facts
        if not self._solver.refutes(fact.term for fact in facts):
            raise _DoesNotFollow
        if len(facts) <= FEW_FACTS:
            return facts
        needed = self._solver.core([fact.term for fact in facts])
        return tuple(fact for fact in facts if fact.term in needed)


def _is_bare(conjunct: Term) -> bool:
    """Whether it only says that a quantified statement holds, or that it fails."""
    match conjunct:
        case Apply(
            ">" | "<=", (Apply("ind", (Quantified(),)) | Over("min" | "max", _, Apply("ind")), zero)
        ):
            return zero == ZERO and has_quantifier(conjunct)
    return False
