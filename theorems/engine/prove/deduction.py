"""The kernel's moves, each made only once the solver has agreed to it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import count, islice, product, takewhile
from typing import NamedTuple

from theorems.derived.liftings import Sum, of_sums
from theorems.engine.prove.facts import closed_with, facts_of, instances_in
from theorems.engine.prove.pieces import cuts
from theorems.engine.prove.standpoint import Standpoint
from theorems.engine.rewriting import averages, is_curved
from theorems.engine.solvers.axioms import Chosen, basic_axioms, solve_with_axioms
from theorems.engine.solvers.smt import Answer, Model, Solver
from theorems.kernel.arithmetic import fully_unfold
from theorems.kernel.binding import fresh, instance, rename
from theorems.kernel.lifting import lift
from theorems.kernel.logic import negation
from theorems.kernel.names import names_in, subterms, unknowns
from theorems.kernel.proof import Block, Fact, Have, Label, Lift, Move, Part, SolverSaidSo, Use
from theorems.kernel.terms import SIGNS, Term, Variable
from theorems.language.printer import text

MOST_PLACEMENTS = 256
MOST_GUARDS = 12
STEPS_OF_ANALYSIS = 60  # For each unit of effort.


class Derived(NamedTuple):
    """A move, and the facts that it adds."""

    move: Move
    facts: list[Fact]


class Deduction:
    """Makes the moves of one proof, from what the checker knows so far."""

    def __init__(self, checker: Standpoint, solver: Solver) -> None:
        self.checker, self.solver = checker, solver
        self.unanswered = 0  # How many questions about the goal at hand were too hard.
        # For each anchor of the multipliers: atoms that together stood in the proof's way.
        self.obstacles: dict[int, list[dict[str, Fraction]]] = {}
        self._numbers = count(1)
        self._use, self._is_curved = cache(_use), cache(is_curved)
        self._analysed: dict[object, tuple[Answer, Block] | None] = {}

    def name(self, kind: str) -> str:
        return f"{kind} {next(self._numbers)}"

    def fresh(self, facts: Sequence[Fact], how_many: int) -> list[str]:
        return fresh(how_many, instances_in(facts))

    def uses(self, at: Sequence[str]) -> list[Derived]:
        """Each known statement, at each way of placing its instances on these."""
        return [
            self._use(label, statement, placed)
            for label, statement in self.checker.known.items()
            for placed in islice(product(at, repeat=len(statement.instances)), MOST_PLACEMENTS)
        ]

    def attempt(
        self, facts: Sequence[Fact], about: Iterable[Term] | None = None, *, for_model: bool = False
    ) -> tuple[Answer, Block]:
        """Ask whether the facts, with what is known, are contradictory by arithmetic alone.

        With ``about``, facts on any other average are left out, to keep the question small.
        With ``for_model``, a point at which they hold is worth more work.
        """
        uses = self.uses(instances_in(facts) or ["y0"])
        known = [fact for use in uses for fact in use.facts]
        asked = [*facts, *known]
        if about is not None:
            relevant = {*about, *averages(*(fact.term for fact in known if fact.term.instances))}
            asked = [fact for fact in asked if relevant.issuperset(averages(fact.term))]
        if (settled := self.by_analysis(asked)) and (settled[0].contradiction or not for_model):
            return settled[0], settled[1].after(*(use.move for use in uses))
        answer, axioms = self._ask(asked)
        if answer.is_unknown:
            for fewer in _ever_plainer(asked, uses):
                simpler, its_axioms = self._ask(fewer)
                if simpler.contradiction:
                    answer, axioms, asked = simpler, its_axioms, fewer
                    break
            else:
                if block := self._in_pieces(asked) or self._guards_first(asked):
                    return Answer(contradiction=True), block.after(*(use.move for use in uses))
                self.unanswered += 1
        return answer, closed_with(asked, axioms).after(*(use.move for use in uses))

    def by_analysis(self, facts: Sequence[Fact]) -> tuple[Answer, Block] | None:
        """The answer for facts with ``exp`` or ``log``, if they are refuted or are seen to hold."""
        if not any(self._is_curved(fact.term) for fact in facts):
            return None
        question = (tuple(facts), self.solver.effort)
        if question not in self._analysed:
            self._analysed[question] = self._analysed_anew(facts)
        return self._analysed[question]

    def _analysed_anew(self, facts: Sequence[Fact]) -> tuple[Answer, Block] | None:
        from theorems.engine.prove.analysis.search import Satisfiable, Work, refute

        block = closed_with(facts, basic_axioms([fact.term for fact in facts]))
        assert isinstance(block.closing, SolverSaidSo)
        answer = self.solver.solve(fact.term for fact in block.closing.facts)
        if answer.contradiction:
            return answer, block
        taken = names_in(self.checker.conjecture.terms)
        steps = STEPS_OF_ANALYSIS * self.solver.effort
        try:
            found = refute(Work(self.solver, self.name, taken, steps), facts)
        except Satisfiable:
            return answer, block
        return (Answer(contradiction=True), found) if found else None

    def _in_pieces(self, facts: Sequence[Fact]) -> Block | None:
        for cut in cuts(facts):
            others = [fact for fact in facts if fact != cut.fact]
            tries = (self._lemma(others, piece) for piece in cut.pieces)
            pieces = list(filter(None, takewhile(bool, tries)))
            if len(pieces) < len(cut.pieces):
                continue
            shown = [*pieces, *filter(None, [self._lemma([], cut.identity)])]
            # With any further fact, the solver would stall on this sum again.
            whole = self._lemma([f for each in shown for f in each.facts], negation(cut.comparison))
            if whole and (block := self._closed([*facts, *whole.facts])):
                return block.after(*(each.move for each in (*shown, whole)))
        return None

    def _guards_first(self, facts: Sequence[Fact]) -> Block | None:
        """What is said of unknown functions often hangs on comparisons that need none of them."""
        plain = [fact for fact in facts if not unknowns([fact.term])]
        others = [fact for fact in facts if fact not in plain]
        cases = (case for fact in others if fact.term.op == "or" for case in fact.term.operands)
        guards = [e for e in dict.fromkeys(cases) if e.op in SIGNS and not unknowns([e])]
        tries = (self._lemma(plain, negation(each)) for each in guards[:MOST_GUARDS])
        if not (shown := list(filter(None, tries))):
            return None
        block = self._closed([*others, *(fact for each in shown for fact in each.facts)])
        return block and block.after(*(each.move for each in shown))

    def _lemma(self, facts: Sequence[Fact], statement: Term) -> Derived | None:
        name = self.name("lemma")
        proof = self._closed([*facts, *facts_of(name, negation(statement))])
        return Derived(Have(name, statement, proof), facts_of(name, statement)) if proof else None

    def _closed(self, facts: Sequence[Fact]) -> Block | None:
        answer, axioms = self._ask(facts)
        return closed_with(facts, axioms) if answer.contradiction else None

    def _ask(self, facts: Sequence[Fact]) -> tuple[Answer, list[Chosen]]:
        return solve_with_axioms([fact.term for fact in facts], self.solver.decide)

    def close(self, facts: Sequence[Fact], *more: Derived) -> Block | None:
        """The block that makes these moves, and then finds a contradiction by arithmetic."""
        answer, block = self.attempt([*facts, *(fact for each in more for fact in each.facts)])
        return block.after(*(each.move for each in more)) if answer.contradiction else None

    def entails(self, facts: Sequence[Fact], statement: Term) -> bool:
        return self.close([*facts, *facts_of("supposed", negation(statement))]) is not None

    def try_lifting(
        self,
        facts: Sequence[Fact],
        sums: Sequence[Sum],
        strict: bool,
        idea: str,
        *,
        for_model: bool = True,
    ) -> Derived | Model | None:
        """The lifting move if its premise holds, or else any point where that is seen to fail."""
        move, terms = of_sums(self.name("lift"), sums, strict), [fact.term for fact in facts]
        if not self.checker.averages.allow(move, terms):
            return None
        premise = lift(move.sums, move.op, move.at, terms).premise
        supposed = [*facts, *facts_of(move.name, negation(premise))]
        answer, block = self.attempt(supposed, about=averages(premise), for_model=for_model)
        if not answer.contradiction:
            return answer.model
        return self.justified(replace(move, proof=block, idea=idea), terms)

    def justified(self, move: Lift, facts: Sequence[Term]) -> Derived:
        whole, fact = self.checker.averages.justified(move, facts)
        return Derived(whole, facts_of(whole.name, fact))

    def lifting(
        self, facts: Sequence[Fact], sums: Sequence[Sum], strict: bool, idea: str
    ) -> Derived | None:
        outcome = self.try_lifting(facts, sums, strict, idea, for_model=False)
        return outcome if isinstance(outcome, Derived) else None


def _use(label: Label, statement: Term, placed: tuple[str, ...]) -> Derived:
    placement = dict(zip(statement.instances, placed, strict=True))
    use = use_of(label, {instance(old): instance(new) for old, new in placement.items()})
    return Derived(use, facts_of(use.name, rename(statement, placement)))


def use_of(label: Label, values: Mapping[Variable, Term]) -> Use:
    at = {old.name: new.instances[0] for old, new in values.items() if not old.count}
    classes = {old: new for old, new in values.items() if old.count}
    places = ", ".join(map(text, values.values()))
    return Use(f"{label} at {places}" if places else str(label), label, at, classes)


def _ever_plainer(facts: list[Fact], uses: Sequence[Derived]) -> Iterator[list[Fact]]:
    """Ever fewer facts. Once there are steps, tangled earlier ones have often done their work."""
    source: dict[str, Label] = {m.name: m.source for m, _ in uses if isinstance(m, Use)}
    tangled = [fact for fact in facts if fact.name in source and _is_tangled(fact.term)]
    steps = [source[fact.name] for fact in tangled if source[fact.name].part is Part.STEP]
    sizes = {len(facts)}
    for kept in (steps, steps[-1:], []):
        fewer = [fact for fact in facts if fact not in tangled or source[fact.name] in kept]
        if len(fewer) not in sizes:
            sizes.add(len(fewer))
            yield fewer


def _is_tangled(condition: Term) -> bool:
    """Whether it speaks of an instance, and has cases."""
    if not condition.instances:
        return False
    parts = subterms(condition, enter_averages=False)
    return condition.op not in SIGNS or any(fully_unfold(part).op == "if" for part in parts)
