"""Draws consequences without quantifiers from what is known and supposed.

What is said to exist gets a name. What is said of all instances or classes becomes a general
statement, and what is said of all numbers is taken at those that the claim speaks of.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, islice, product
from typing import NamedTuple

from theorems.engine.polarity import (
    Occurrence,
    asserted_parts,
    has_quantifier,
    occurrences,
    with_body,
)
from theorems.engine.prove.deduction import Derived
from theorems.engine.prove.facts import facts_of
from theorems.engine.prove.quantifiers.arguments import Arguments
from theorems.engine.prove.quantifiers.candidates import Universal, Values
from theorems.engine.prove.quantifiers.ledger import Entry, Ledger, Names, added, used
from theorems.engine.prove.quantifiers.places import Generic, placements
from theorems.engine.rewriting import averages, rewrite
from theorems.engine.solvers.smt import Solver
from theorems.kernel.binding import body_at, free_variables, instance, substitute, with_values
from theorems.kernel.logic import conjuncts, negation
from theorems.kernel.proof import Axiom, Choose, Instantiate, Label, Support, Use
from theorems.kernel.quantifier_rules import choose, instantiate, quantifier_axiom, support
from theorems.kernel.terms import (
    SIGNS,
    TRUE,
    Apply,
    Average,
    Function,
    Number,
    Over,
    Quantified,
    Sort,
    Term,
    Unknown,
    Variable,
    names_in,
    subterms,
    unfold,
)

MOST_STATEMENTS = 90
MOST_NAMED = 12
MOST_COMPARED = 40
MOST_GUESSES = 6
PASSES = 4  # Each takes the quantifiers that the last has laid bare.
WIDEST = 2


class Plan(NamedTuple):
    """How far to go."""

    generations: int = 1  # Of values of functions, each brought in by statements about the last.
    compares: bool = False  # Whether arguments may be equal that are not so as polynomials.
    every_slope: bool = False
    guess: int | None = None  # Which of the far-fetched numbers to take, if any.


class Grounding:
    def __init__(
        self, names: Names, known: Mapping[Label, Term], solver: Solver, plan: Plan
    ) -> None:
        self.ledger, self._solver, self._plan = Ledger(names, known), solver, plan
        self._generic, self._arguments = Generic(names), Arguments()
        self._seen: set[tuple[Term, bool]] = set()
        self._true: dict[Term, Entry] = {}  # The parts that have no free variable, or the goal's.
        self._universals: list[tuple[Entry, Universal]] = []
        self._unplaced: list[tuple[Entry, Occurrence]] = []  # They wait for instances or classes.
        self._slopes: dict[Universal, tuple[Entry, Occurrence]] = {}
        self._taken: set[tuple[object, ...]] = set()
        self._named: list[Variable] = []
        self._present: dict[Term, int] = {}  # Values of functions, and totals, by generation.
        self._generation = 0

    def run(self, name: str, supposed: Term) -> Ledger:
        goal = Entry(supposed, False, True, (), tuple(facts_of(name, supposed)))
        self.ledger.local.append(goal)
        known = [used(*each, self._generic.renaming(each[1])) for each in self.ledger.known.items()]
        for entry in (goal, *known):
            self._add(entry)
        for _ in range(PASSES + self._plan.generations):
            self._solver.seconds_left()
            size = len(self._seen)
            for entry, occurrence in list(self._unplaced):
                self._place(entry, occurrence)
            present = self._at_hand()
            for entry, universal in list(self._universals):
                self._take_at_numbers(entry, universal, present)
            if size == len(self._seen):
                break
        self._relate_values()
        return self.ledger

    # What a new statement calls for.

    def _add(self, entry: Entry) -> None:
        parts = [entry.part(part) for part in asserted_parts(entry.statement)]
        parts = [
            each._replace(is_general=each.is_general and bool(free_variables(each.statement)))
            for each in parts
        ]
        self._true |= {each.statement: each for each in parts if not each.is_general}
        for part in parts:
            if self._is_new(part.statement, part.is_general):
                self._note_values(part.statement)
                self._open(part)
                self._explain_indicators(part)

    def _is_new(self, statement: Term, is_general: bool) -> bool:
        key = (self._generic.standard(statement) if is_general else statement, is_general)
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _follow(
        self, statement: Term, source: Entry, *steps: Entry | Derived, is_general: bool
    ) -> None:
        """Add what follows from the source by these steps, in the spelling that is at hand."""
        premises = [source, *steps]
        statement = self._without_true_guards(self._respelt(statement, premises), premises)
        key = self._generic.standard(statement) if is_general else statement
        is_general = is_general and bool(free_variables(statement))
        if (key, is_general) not in self._seen and len(self._seen) < MOST_STATEMENTS:
            self._add(
                self.ledger.derive(
                    statement, premises, is_general=is_general, from_the_goal=source.from_the_goal
                )
            )
            self._seen.add((key, is_general))

    def _respelt(self, statement: Term, premises: list[Entry | Derived]) -> Term:
        def rule(part: Term) -> Term | None:
            if not isinstance(part, Unknown):
                return None
            inside = Unknown(part.name, *(rewrite(each, rule) for each in part.operands))
            if (first := self._arguments.first_spelling(inside)) != part:
                premises.append(self._axiom("equal arguments", part, first))
            return first

        return rewrite(statement, rule)

    def _without_true_guards(self, statement: Term, premises: list[Entry | Derived]) -> Term:
        """The tactics for averages work best on a plain comparison."""
        if statement.op != "implies":
            return statement
        guard, rest = statement.operands
        if guard in self._true:
            premises.append(self._true[guard])
            return self._without_true_guards(rest, premises)
        if not averages(rest) or has_quantifier(guard):
            return statement
        plain = [
            each
            for each in self._true.values()
            if each.statement.op in SIGNS and not averages(each.statement)
        ]
        if not self._solver.refutes([*(each.statement for each in plain), negation(guard)]):
            return statement
        premises += plain
        return self._without_true_guards(rest, premises)

    def _axiom(self, name: str, *of: Term) -> Derived:
        return added(Axiom(self.ledger.names.move("fact"), name, of), quantifier_axiom(name, of))

    def _open(self, entry: Entry) -> None:
        """One quantifier at a time. Names are given first, so that the rest can speak of them."""
        found = sorted(
            occurrences(entry.statement), key=lambda each: (each.is_universal, each.is_over_reals)
        )
        if not found:
            return
        if entry.is_general and not found[0].is_universal:
            found = [each for each in found if each.is_universal] or found
        first = found[0]
        if not first.is_universal and not entry.is_general:
            self._name(entry, first)
        elif first.is_universal and first.is_over_reals:
            self._universals.append((entry, Universal(first, self._arguments)))
        elif first.is_universal and (entry.is_general or not free_variables(entry.statement)):
            variable = self._generic.beside(first.binder, free_variables(entry.statement))
            self._take(entry, first, [variable], is_general=True)
        else:
            self._unplaced.append((entry, first))
            if first.is_universal:
                self._in_general(entry, first)

    def _in_general(self, entry: Entry, occurrence: Occurrence) -> None:
        """It is about the goal's variables, so for a lifting it is restated as a law of logic."""
        binder = self._generic.standard(occurrence.binder)
        assert isinstance(binder, Quantified | Over)
        variable = self._generic.beside(binder, free_variables(binder))
        if not has_quantifier(body := body_at(binder, variable)):
            said = Apply(
                "implies", *[unfold(binder), body][:: 1 if binder.reduction == "all" else -1]
            )
            self._follow(said, _NOTHING, self._instance(binder, variable), is_general=True)

    def _explain_indicators(self, entry: Entry) -> None:
        """A quantifier inside a number counts both ways."""
        shown = {each.binder for each in occurrences(entry.statement)}
        for binder in self._generic.opened_parts(entry.statement, Quantified):
            is_inside = not any(binder == each or has_quantifier(each.body) for each in shown)
            if is_inside and ("indicator", self._generic.standard(binder)) not in self._taken:
                self._taken.add(("indicator", binder := self._generic.standard(binder)))
                is_so = unfold(binder)
                axiom = self._axiom("indicator", is_so.operands[0])
                both = Apply("implies", is_so, binder), Apply("implies", binder, is_so)
                said = Apply("and", *both, *(fact.term for fact in axiom.facts))
                self._follow(said, _NOTHING, axiom, is_general=True)

    # Instances, classes and names.

    def _name(self, entry: Entry, occurrence: Occurrence) -> None:
        if len(self._named) >= MOST_NAMED:
            return
        names, steps = self.ledger.names, []
        body: Term = occurrence.binder
        while isinstance(body, Quantified | Over) and body.reduction == occurrence.binder.reduction:
            self._named.append(chosen := names.for_binder(body))
            move = Choose(names.move("choice"), body, chosen)
            steps.append(self.ledger.make(move, choose(body, chosen, ()), entry))
            body = body_at(body, chosen)
        said = with_body(entry.statement, occurrence, body)
        self._follow(said, entry, *steps, is_general=False)

    @property
    def _places(self) -> list[Term]:
        """The instances and classes that the goal is about."""
        statements = [each.statement for each in self.ledger.local]
        parts = (part for each in statements for part in subterms(each) if part.reach == 0)
        found = (part for part in parts if part.sort in (Sort.INSTANCE, Sort.CLASS))
        return list(dict.fromkeys(found))

    def _place(self, entry: Entry, occurrence: Occurrence) -> None:
        if not entry.is_general:
            variable = self._generic.beside(occurrence.binder, ())
            stand_in = Apply("==", variable, variable) if variable.count else Function("", variable)
            for at in placements(stand_in, self._places):
                self._take(entry, occurrence, [at[variable]], is_general=False)
            return
        (use,) = entry.moves
        assert isinstance(use, Use)
        whole = self.ledger.known[use.source]
        renamed = {**{instance(old): instance(new) for old, new in use.at.items()}, **use.classes}
        for at in placements(entry.statement, self._places):
            placed = {old: substitute(new, at) for old, new in renamed.items()}
            self._add(
                used(use.source, whole, placed)._replace(
                    statement=substitute(entry.statement, at),
                    is_general=False,
                    from_the_goal=entry.from_the_goal,
                )
            )

    def _instance(self, binder: Quantified | Over, value: Term) -> Derived:
        move = Instantiate(self.ledger.names.move("instance"), binder, value)
        return added(move, instantiate(binder, value))

    def _take(
        self, entry: Entry, occurrence: Occurrence, values: Sequence[Term], *, is_general: bool
    ) -> None:
        """The statement with these values for a run of its quantifiers."""
        if (key := (entry.statement, entry.is_general, *values)) in self._taken:
            return
        self._taken.add(key)
        body: Term = occurrence.binder
        steps = []
        for value in values:
            assert isinstance(body, Quantified | Over)
            steps.append(self._instance(body, value))
            body = body_at(body, value)
        self._follow(
            with_body(entry.statement, occurrence, body), entry, *steps, is_general=is_general
        )

    # Numbers.

    def _note_values(self, statement: Term) -> None:
        for part in self._generic.opened_parts(statement, (Unknown, Average, Over)):
            if part.sort is Sort.NUMBER:
                self._present.setdefault(part, self._generation)
            if isinstance(part, Unknown):
                for each in (part, *self._generic.spread(part, lambda _: WIDEST)):
                    assert isinstance(each, Unknown)
                    self._arguments.first_spelling(each)

    def _at_hand(self) -> dict[Term, int]:
        """The terms of the first generations, at as many variables of a kind as the goal has."""
        terms = {term: n for term, n in self._present.items() if n < self._plan.generations}
        wide = [each.statement for each in self.ledger.local]
        places = {variable for each in wide for variable in free_variables(each)}
        draws = [
            part.draws for each in wide for part in subterms(each) if isinstance(part, Average)
        ]

        def width(variable: Term) -> int:
            alike = sum(each.count == variable.count for each in places)
            alike += max(draws, default=0) if not variable.count else self._plan.compares
            return min(WIDEST, max(1, alike + (self._plan.compares and self._plan.every_slope)))

        spread: dict[Term, int] = {}
        for term, n in terms.items():
            for each in self._generic.spread(term, width):
                spread.setdefault(each, n)
        return spread

    def _take_at_numbers(
        self, entry: Entry, universal: Universal, present: Mapping[Term, int]
    ) -> None:
        is_fixed = not entry.is_general and bool(free_variables(entry.statement))
        if is_fixed:
            present = {
                substitute(term, at): n
                for term, n in present.items()
                for at in placements(term, self._places)
            }
        for generation in sorted({0, *present.values()}):
            terms = [term for term, n in present.items() if n <= generation]
            for values in self._choices(entry, universal, terms):
                self._generation = generation + 1 if universal.has_patterns else generation
                is_about_the_goal = any(
                    v in self._places for each in values for v in free_variables(each)
                )
                self._take(
                    entry,
                    universal.occurrence,
                    values,
                    is_general=not (is_fixed or is_about_the_goal),
                )
                self._generation = 0

    def _choices(
        self, entry: Entry, universal: Universal, present: Sequence[Term]
    ) -> Iterable[Values]:
        if names_in([universal.occurrence.binder]) and (convex := universal.as_convexity()):
            points = universal.solutions(universal.numbers[0], present)
            self._support(entry, universal, *convex, points)
            return universal.chords(points)
        found = universal.matched(present)
        if not names_in([universal.occurrence.binder]) and (
            at := universal.exception(self._solver)
        ):
            found.append(at)
        elif universal.has_patterns:
            found.append(tuple(Number(i) for i in range(len(universal.numbers))))
        else:
            found += universal.guessed(
                present, [each for each in self._named if each.sort is Sort.NUMBER][:MOST_GUESSES]
            )
        if self._plan.guess is not None and (entry.from_the_goal or not universal.has_patterns):
            found += universal.far_fetched(self._numbers_compared())[self._plan.guess :][:1]
        return found

    def _numbers_compared(self) -> list[Term]:
        """The sides of the comparisons at hand, and the constants."""
        general = [part for each in self.ledger.known.values() for part in conjuncts(each)]
        local = [fact.term for each in self.ledger.local for fact in each.facts]
        sides = [side for each in (*local, *general) if each.op in SIGNS for side in each.operands]
        sides += [
            part
            for each in (*local, *general)
            for part in subterms(each)
            if isinstance(part, Variable | Average)
        ]
        places = set(self._places)
        usable = (
            s
            for s in sides
            if s.sort is Sort.NUMBER and not s.reach and places.issuperset(free_variables(s))
        )
        plain = (each for each in dict.fromkeys(usable) if not has_quantifier(each))
        return sorted(plain, key=lambda each: isinstance(each, Number))[:MOST_GUESSES]

    def _support(
        self,
        entry: Entry,
        universal: Universal,
        function: Term,
        is_convex: bool,
        points: Sequence[Term],
    ) -> None:
        """A line through the graph at an average or a sum gives Jensen's inequality."""

        def is_a_mean(point: Term) -> bool:
            return any(isinstance(part, Average | Over) for part in subterms(point))

        anchors = [point for point in points if self._plan.every_slope or is_a_mean(point)]
        if not anchors or free_variables(entry.statement):
            return
        if universal not in self._slopes:
            names = self.ledger.names
            point, slope = Variable(names.unused("w")), names.unused("slope")
            function = with_values(function, {universal.numbers[0]: point})
            move = Support(names.move("support"), function, point, slope, is_convex)
            lines = support(function, point, slope, is_convex, ())
            made = self.ledger.make(move, lines, entry)
            said = with_body(entry.statement, universal.occurrence, lines.operands[1])
            source = self.ledger.derive(said, [entry, made], is_general=False, from_the_goal=False)
            assert isinstance(lines.operands[1], Quantified)
            self._slopes[universal] = source, Occurrence(lines.operands[1], True)
        source, occurrence = self._slopes[universal]
        generation, self._generation = self._generation, self._plan.generations
        for pair in product(anchors, points):
            if pair[0] != pair[1]:
                self._take(source, occurrence, pair, is_general=True)
        self._generation = generation

    def _relate_values(self) -> None:
        """Equal arguments give equal values."""
        self._generation = self._plan.generations
        own = [term for term, n in self._present.items() if n == 0]
        for value in map(self._generic.standard, own):
            if isinstance(value, Unknown):
                premises: list[Entry | Derived] = []
                if (first := self._respelt(value, premises)) != value:
                    self._derive(Apply("==", value, first), premises)
        if not self._plan.compares and self._universals:
            return
        self._plan = self._plan._replace(generations=self._plan.generations + 1)
        values = dict.fromkeys(
            self._arguments.first_spelling(v) for v in self._at_hand() if isinstance(v, Unknown)
        )
        pairs = (
            (a, b)
            for a, b in combinations(values, 2)
            if a.name == b.name
            and not any(map(self._arguments.differ_by_a_number, a.operands, b.operands))
        )
        for pair in islice(pairs, MOST_COMPARED):
            axiom = self._axiom("equal arguments", *pair)
            self._derive(quantifier_axiom("equal arguments", pair), [axiom])

    def _derive(self, statement: Term, premises: Sequence[Entry | Derived]) -> None:
        if self._is_new(statement, True):
            self.ledger.derive(statement, premises, is_general=True, from_the_goal=False)


_NOTHING = Entry(TRUE, False, False)
