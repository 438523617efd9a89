"""The facts of one block in reduced form, with the rules put at its classes and instances."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product

from theorems.engine.prove.deduction import Deduction
from theorems.engine.prove.facts import closed_with, facts_of
from theorems.engine.prove.sums.congruence import about_counts, about_equal_classes
from theorems.engine.prove.sums.forms import Forms
from theorems.engine.prove.sums.matching import Values
from theorems.engine.prove.sums.reducing import Reducer, equation
from theorems.engine.prove.sums.relevance import relevant
from theorems.engine.prove.sums.rules import (
    Rule,
    bound_by,
    is_universal,
    quantified,
    rules_of,
    said_at,
)
from theorems.engine.prove.sums.writer import Lemma, Writer, at_hand
from theorems.engine.solvers.axioms import solve_with_axioms
from theorems.engine.solvers.smt import Answer
from theorems.kernel.binding import body_at, can_stand_for, instance, integrand, is_free_in
from theorems.kernel.names import subterms
from theorems.kernel.normal_form import Group
from theorems.kernel.proof import Block, Fact, Move
from theorems.kernel.terms import Average, Binder, Number, Sort, Term, Variable
from theorems.language.shapes import is_entry, is_over_classes

ROUNDS = 3  # Of putting the rules at what the last round has brought in.
MOST_PICKS = 8
MOST_PLACEMENTS = 125
STAND_IN_DEPTH = -2  # For a variable of a rule that no fact has a value for.


class OutOfQuestions(Exception):
    pass


class Allowance:
    """How many more questions a search may put to the solver. Unlike time, that is repeatable."""

    def __init__(self, questions: int) -> None:
        self._left = questions

    def spend(self) -> None:
        self._left -= 1
        if self._left < 0:
            raise OutOfQuestions


class Scope:
    """Starts from what the checker knows. ``inner`` gives the scope of a block within it."""

    def __init__(self, deduction: Deduction, writer: Writer) -> None:
        self.writer, self._deduction = writer, deduction
        self.forms = Forms(deduction.checker.averages.finite_is_enough)
        self.reducer = Reducer(writer, self.forms, [])
        self.allowance = Allowance(0)
        self.depth = 0
        self.rules: list[Rule] = []
        self.picked: dict[Binder, tuple[Variable, Lemma]] = {}
        self.answer = Answer()  # The last.
        self._facts: dict[Fact, None] = {}
        self._as_given: tuple[Fact, ...] = ()
        self.moves: list[Move] = []
        self._names: set[str] = set()  # Of the moves here and in the blocks around.
        for label, statement in deduction.checker.known.items():
            for fact in facts_of(str(label), statement):
                # Guards with extremes would bring in more classes than such a fact is worth.
                is_guarded = label.definedness and fact.term.op == "or"
                if not (is_guarded and self.forms.extremes(fact.term)):
                    self._add_rules(rules_of(writer, fact, label))

    def inner(self, *, without_totals: bool = False) -> "Scope":
        inner = copy.copy(self)
        inner.depth += 1
        inner.rules, inner.picked = list(self.rules), dict(self.picked)
        inner.moves, inner._names = [], set(self._names)
        kept = (f for f in self._facts if not (without_totals and self.forms.totals(f.term)))
        inner._facts = dict.fromkeys(kept)
        return inner

    @property
    def terms(self) -> list[Term]:
        return [fact.term for fact in self._facts]

    @property
    def assumed(self) -> list[Term]:
        """What the goal's negation and the cases say, as it was given."""
        return [fact.term for fact in self._as_given]

    def opened(self, kinds: Iterable[Term | None]) -> list[Variable]:
        """Classes of these counts, and for None an instance, of which no fact here speaks."""
        return self.writer.opened(kinds, self.depth)

    def as_written(self, whole: Term) -> Group:
        """A total with its body as its one factor, at fresh variables."""
        if is_over_classes(whole):
            variables = self.opened([whole.count])
            return Group(tuple(variables), (body_at(whole, variables[0]),))
        assert isinstance(whole, Average)
        variables = self.opened([None] * whole.draws)
        return Group(tuple(variables), (integrand(whole, [each.name for each in variables]),))

    def written_totals(self) -> list[Term]:
        """Those that were assumed, or stand inside a factor, and that reducing has taken apart."""
        given = (fact.term for fact in self._as_given if self._is_in_use(fact))
        totals = self.forms.totals(*given, *self.terms)
        return [whole for whole in totals if len(self.forms.of(whole)) > 1]

    def _is_in_use(self, fact: Fact) -> bool:
        return not quantified(fact.term) and self.reducer.fact(fact).facts[0] in self._facts

    # Adding facts.

    def assume(self, facts: Sequence[Fact]) -> list[Term]:
        """Returns what they say, with a name for each class that is said to exist."""
        self._as_given = (*self._as_given, *facts)
        return self._take(facts)

    def _take(self, facts: Sequence[Fact]) -> list[Term]:
        said = []
        for fact in sorted(facts, key=lambda each: not is_universal(each.term)):
            if is_universal(fact.term):
                self._add_rules(rules_of(self.writer, fact))
            elif found := quantified(fact.term):
                chosen, attained = self.writer.pick(found[0])
                self._make(attained.moves)
                there = self.writer.have(said_at(*found, chosen), at_hand(fact, *attained.facts))
                self._make(there.moves)
                said += self.assume(there.facts)
            else:
                self._keep(self.reducer.fact(fact))
                said.append(fact.term)
        return said

    def add(self, lemma: Lemma) -> None:
        self._make(lemma.moves)
        self._take(lemma.facts)

    def pick(self, extreme: Binder) -> Variable:
        """A class at which it is attained."""
        if extreme not in self.picked:
            self.picked[extreme] = self.writer.pick(extreme)
            self.rules.append(bound_by(self.writer, extreme))
        chosen, attained = self.picked[extreme]
        self.add(attained)
        return chosen

    def forget(self, hint: Term) -> None:
        """Once a fact is split into cases, its other cases would only bring in more classes."""
        for fact in (each for each in self._as_given if each.term == hint):
            for reduced in self.reducer.fact(fact).facts:
                self._facts.pop(reduced, None)

    def _make(self, moves: Iterable[Move]) -> None:
        for move in moves:
            if move.name not in self._names:
                self._names.add(move.name)
                self.moves.append(move)

    def _keep(self, reduced: Lemma) -> None:
        new = [fact for fact in reduced.facts if fact not in self._facts]
        self._make(reduced.moves)
        self._facts |= dict.fromkeys(new)
        for inner in self.forms.totals(*(fact.term for fact in new)):
            if inner not in self.reducer.final:
                self._keep(self.reducer.value(inner))

    def _add_rules(self, rules: Iterable[Rule]) -> None:
        for rule in rules:
            found = equation(rule, self.forms)
            # If an earlier equation gives the same total, this one says something else.
            if found and all(found.group != each.group for each in self.reducer.equations):
                self.reducer = self.reducer.with_more([found])
                if found.group.bound:
                    continue
            self.rules.append(rule)

    # Putting the rules to use.

    def places(self) -> list[Term]:
        """The classes and instances that the facts speak of."""
        found: dict[Term, None] = {}
        for variable in self.forms.variables(*self.terms):
            found |= dict.fromkeys(map(instance, variable.instances))
            for part in subterms(variable):
                if part.sort is Sort.CLASS and part.reach == 0:
                    found[part] = None
                elif is_entry(part):
                    found |= dict.fromkeys(s for s in part.subscripts if isinstance(s, Number))
        return [place for place in found if not self._is_stand_in(place)]

    def _is_stand_in(self, place: Term) -> bool:
        stand_ins = self.writer.opened([place.count, None], STAND_IN_DEPTH)
        return any(is_free_in(each, place) for each in stand_ins)

    def placements(self, variables: Sequence[Variable], places: Sequence[Term]) -> Iterator[Values]:
        choices = [
            [place for place in places if can_stand_for(place, variable)]
            or self.writer.opened([variable.count], STAND_IN_DEPTH)
            for variable in variables
        ]
        for values in islice(product(*choices), MOST_PLACEMENTS):
            yield dict(zip(variables, values, strict=True))

    def ground(self) -> None:
        """Name where each extreme is attained, and add what the rules say of the terms here."""
        for _ in range(ROUNDS):
            size = len(self._facts)
            for extreme in self.forms.extremes(*self.terms):
                if extreme in self.picked or len(self.picked) < MOST_PICKS:
                    self.pick(extreme)
            places = self.places()
            present = [each for each in self.forms.variables(*self.terms) if each.operands]
            for rule in list(self.rules):
                placed = list(map(rule.at, self.placements(rule.variables, places)))
                for lemma in relevant(rule, placed, present, self.reducer):
                    self.add(lemma)
            if len(self._facts) == size:
                break

    # Asking the solver.

    def close_after(self, lemmas: Sequence[Lemma]) -> Block | None:
        """As ``close``. The lemmas are first held against what was assumed, just as it stands."""
        facts = (*self._as_given, *(fact for each in lemmas for fact in each.facts))
        if self._deduction.solver.solve(fact.term for fact in facts).contradiction:
            self._make(move for each in lemmas for move in each.moves)
            return closed_with(facts, ()).after(*self.moves)
        for lemma in lemmas:
            self.add(lemma)
        return self.close()

    def close(self) -> Block | None:
        """The whole block, if the facts now contradict each other by arithmetic."""
        self.allowance.spend()
        self.ground()
        solver, counts = self._deduction.solver, self._deduction.checker.counts
        terms = self.terms
        axioms = [
            *about_counts(self.writer, counts, terms),
            *about_equal_classes(self.writer, terms),
        ]
        facts = list(dict.fromkeys([*self._facts, *(f for each in axioms for f in each.facts)]))
        if settled := self._deduction.by_analysis(facts):
            self.answer, block = settled
        else:
            self.answer, chosen = solve_with_axioms([fact.term for fact in facts], solver.solve)
            block = closed_with(facts, chosen)
        if not self.answer.contradiction:
            self._deduction.unanswered += self.answer.is_unknown
            return None
        self._make(move for each in axioms for move in each.moves)
        return block.after(*self.moves)
