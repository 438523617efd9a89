"""The order in which things are tried on a goal with quantifiers, unknown functions or lemmas."""

from collections.abc import Mapping
from contextlib import suppress

from theorems.engine.polarity import all_of, asserted_parts
from theorems.engine.prove.quantifiers.grounding import Grounding, Plan
from theorems.engine.prove.quantifiers.ledger import Entry, Ledger, Names, used
from theorems.engine.prove.quantifiers.places import Generic
from theorems.engine.prove.standpoint import Standpoint, View
from theorems.engine.prove.tactician import Depth, Tactician
from theorems.engine.pruning import pruned
from theorems.engine.solvers.smt import Solver
from theorems.kernel.algebra import TooLargeToExpand
from theorems.kernel.binding import free_variables
from theorems.kernel.logic import negation
from theorems.kernel.proof import Block, Conjecture, Fact, Generalise, Label, Part, SolverSaidSo
from theorems.kernel.terms import TRUE, Apply, Term, names_in

MOST_GUESSES = 24
FEW_FACTS = 4
PLAIN, FURTHER = Plan(), Plan(generations=2)
COMPARING, SLOPES = Plan(compares=True), Plan(compares=True, every_slope=True)
GUESSING = [Plan(guess=i) for i in range(MOST_GUESSES)]
# For each depth: the plans, each with how deep the tactics go on what it gives.
ATTEMPTS = {
    Depth.FIRST_LOOK: [(plan, Depth.FIRST_LOOK) for plan in (PLAIN, FURTHER)],
    Depth.COMBINATIONS: [
        (PLAIN, Depth.COMBINATIONS),
        *((plan, Depth.FIRST_LOOK) for plan in (COMPARING, SLOPES, *GUESSING)),
        (FURTHER, Depth.COMBINATIONS),
    ],
    Depth.EVERYTHING: [
        (PLAIN, Depth.EVERYTHING),
        (COMPARING, Depth.COMBINATIONS),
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
        tried: set[object] = set()
        for plan, how_deep in ATTEMPTS[depth]:
            own_names = names.copy()  # So that two plans with one outcome are seen to have it.
            ledger = Grounding(own_names, known, self._solver, plan).run(name, supposed)
            facts = [fact for entry in ledger.local for fact in entry.facts]
            said = frozenset([*ledger.known.values(), *(fact.term for fact in facts)])
            if (said, how_deep) in tried:
                continue
            tried.add((said, how_deep))
            tactician = Tactician(self._view(ledger, facts), self._solver)
            if block := tactician.refute(list(dict.fromkeys(facts)), how_deep):
                names.take_over(own_names)
                return block.after(*ledger.moves)
        return None

    def _view(self, ledger: Ledger, facts: list[Fact]) -> View:
        whole = self._standpoint
        supposed = all_of([fact.term for fact in facts])
        # The claim's own statements are there so that their names count as taken.
        conjecture = Conjecture(
            tuple(ledger.known.values()), whole.conjecture.terms, negation(supposed)
        )
        return View(conjecture, ledger.known, {}, whole.averages, whole.counts)

    def _core(self, block: Block) -> tuple[Fact, ...]:
        assert isinstance(block.closing, SolverSaidSo)
        facts = block.closing.facts
        if not self._solver.refutes(fact.term for fact in facts):
            raise _DoesNotFollow
        if len(facts) <= FEW_FACTS:
            return facts
        needed = self._solver.core([fact.term for fact in facts])
        return tuple(fact for fact in facts if fact.term in needed)
