"""A witness worked out in exact numbers, so that a reader can check it with a pencil."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import prod

from theorems.kernel.binding import body_at, free_variables
from theorems.kernel.evaluate import At, Undefined
from theorems.kernel.names import names_in, subterms, symbols
from theorems.kernel.reals import Undecided
from theorems.kernel.specialising import specialised
from theorems.kernel.terms import SIGNS, Average, Binder, Number, Sort, Term, Variable
from theorems.kernel.writing_out import entry_name
from theorems.language.claim import Bound, PlainClaim, Problem
from theorems.language.entry_names import array_of
from theorems.language.exact import Exact, tidy
from theorems.language.printer import Level, as_written, level, text
from theorems.language.reader import Statement
from theorems.language.shapes import is_loop, is_over_classes, is_over_reals, is_quantifier
from theorems.language.sorts import Member, Position
from theorems.language.syntax import Call, Literal, Name, Operator, Reduction, Syntax
from theorems.plain import PlainWitness
from theorems.report.folding import Folder
from theorems.report.lines import EQUALS, Line, Phrase, Piece, Sign, joined
from theorems.report.terminal import phrase_text
from theorems.report.values import assigned, number, size_of, with_decimals
from theorems.report.written import Named, is_property, meaning, named_parts, opened, spelt_out

MOST_SUMMANDS = 6
MOST_NAMED = 12
LONGEST_LIST = 70  # In characters. Hypotheses that take more are only counted.
NamedParts = Sequence[tuple[Named, Term]]


def mentioned(statement: Statement) -> Piece:
    return statement.name if statement.named else statement.written


def working(witness: PlainWitness) -> list[Line]:
    """The distribution, the hypotheses that it satisfies, and what goes wrong on it."""
    return [Line(phrase) for phrase in _Working(witness).phrases() if phrase]


class _Working:
    def __init__(self, witness: PlainWitness) -> None:
        self._witness, self._problem, self._world = witness, witness.problem, witness.world()
        self._sides: list[Syntax] = []  # The formulas whose values the outcome shows.

    def phrases(self) -> Iterator[Phrase]:
        yield from self._distribution()
        if self._witness.undefined:
            yield self._undefined_at_a_number()
            yield from self._undefined(self._witness.undefined)
            return
        if isinstance(self._problem, Bound):
            outcome = [self._valued(self._problem.objective.written)]
        else:
            assert isinstance(self._problem, PlainClaim)
            outcome = list(self._why(self._problem.show.written))
        if self._problem.sorts.fix or not isinstance(self._problem, Bound):
            yield self._placement(self._witness.at, self._problem.statements[-1].term)
        yield from self._behind_the_sides()
        yield from outcome

    def _behind_the_sides(self) -> Iterator[Phrase]:
        named = named_parts(self._problem, self._sides)
        parts = [(written, term) for written, term in named if self._has_a_value(term)]
        yield from self._functions(parts)
        yield from self._arrays(parts)
        yield from self._averages(parts)

    def _has_a_value(self, term: Term) -> bool:
        """Taken out of its loop, a quantified number would pass for a constant."""
        known = {array_of(name) for name in self._witness.constants}
        return term.sort is Sort.NUMBER and known.issuperset(symbols([term])[0])

    def _distribution(self) -> list[Phrase]:
        constants = assigned(self._witness.constants)
        atoms: list[Phrase] = [
            [
                f"atom {i}, weight ",
                *with_decimals(atom.weight),
                *([":  ", *assigned(atom.values)] if atom.values else []),
            ]
            for i, atom in enumerate(self._witness.atoms, 1)
            if atom.values or any(head.at for head, _ in self._witness.formulas)
        ]
        # Where a term is undefined, so may be a hypothesis, which then is not satisfied.
        held = [s for s in self._problem.given if not self._witness.undefined or self._holds(s)]
        satisfies = self._satisfies(held)
        formulas: list[Phrase] = [
            [as_written(head), EQUALS, as_written(body)] for head, body in self._witness.formulas
        ]
        if any(_speaks_of_all_reals(hypothesis.term) for hypothesis in held):
            what = "values" if not formulas else "formulas" if formulas[1:] else "formula"
            these = "this" if what == "formula" else "these"
            satisfies.append(f"   (over the reals: proved for {these} {what}, not sampled)")
        if atoms or formulas or not constants or not satisfies:
            return [constants, *formulas, *atoms, satisfies]
        return [[*constants, "   ", *satisfies]]

    def _satisfies(self, held: Sequence[Statement]) -> Phrase:
        names = joined(([mentioned(each)] for each in held), "; ")
        if len(held) == len(self._problem.given) and len(phrase_text(names)) > LONGEST_LIST:
            counts = {1: "the hypothesis", 2: "both hypotheses"}
            return ["satisfies " + counts.get(len(held), f"all {len(held)} hypotheses")]
        return ["satisfies ", *names] if held else []

    def _placements(self, term: Term) -> Iterator[dict[str, int]]:
        return self._problem.points.placements(self._world, term, self._witness.at)

    def _holds(self, hypothesis: Statement) -> bool:
        try:
            term = hypothesis.term
            return all(self._world.value(term, at) for at in self._placements(term))
        except (Undecided, Undefined):
            return False

    def _undefined_at_a_number(self) -> Phrase:
        """The undefined term has a quantified number put in, so its statement has to be named."""
        for statement in self._problem.statements:
            with suppress(Undecided):
                failure = self._world.first_undefined([statement.term])
                if failure and not (failure.bound and _speaks_of_all_reals(statement.term)):
                    break
                if failure:
                    written = statement.written
                    where: Phrase = ["in ", mentioned(statement)]
                    if isinstance(written, Reduction) and written.loops[0].over_reals:
                        point: Phrase = [
                            written.loops[0].variable,
                            EQUALS,
                            number(failure.bound[0]),
                        ]
                        return [*where, ", with ", *point, ":"]
                    return [*where, ":"]
        return []

    def _undefined(self, term: Term) -> Iterator[Phrase]:
        fold = Folder(self._problem).named
        at = self._where_undefined(term)
        if at is None:
            yield [fold(term), "   is undefined"]
            return
        operands = term.operands[1:] if term.op == "/" else term.operands
        values = joined(
            [fold(operand), EQUALS, number(self._world.value(operand, at))]
            for operand in operands
            if not isinstance(operand, Number)
        )
        yield self._placement(at, term)
        yield [fold(term), "   is undefined", ", as " if values else "", *values]

    def _where_undefined(self, term: Term) -> At | None:
        for at in self._placements(term):
            try:
                self._world.value(term, at)
            except Undefined as failure:
                if failure.term == term:
                    return at
            except Undecided:
                return None
        return None

    def _placement(self, at: At, term: Term) -> Phrase:
        classes = {each.name for each in term.classes}
        classes |= self._problem.sorts.fix & self._problem.sorts.counts.keys()
        placed = joined(
            [Name(name), EQUALS, number(Fraction(value))]
            if name in classes
            else [Name(name), f" at atom {value + 1}"]
            for name, value in at.items()
        )
        return ["with ", *placed] if placed else []

    def _value(self, written: Syntax, sort: Sort | None = None) -> Exact:
        return self._world.value(self._problem.expand(written, sort), self._witness.at)

    def _holds_here(self, written: Syntax) -> bool:
        return bool(self._value(written, Sort.CONDITION))

    def _why(self, written: Syntax, is_claimed: bool = True) -> Iterator[Phrase]:
        """The comparisons that give the condition its truth value. A test is not claimed."""
        if body := opened(self._problem, written, Sort.CONDITION):
            yield from self._why(body, is_claimed)
            return
        term = self._problem.expand(written, Sort.CONDITION)
        holds = bool(self._world.value(term, self._witness.at))
        match written:
            case Call() if is_property(self._problem, written, term):
                taken = {*Folder(self._problem).taken, *self._witness.constants, *self._witness.at}
                yield from self._quantified(written, spelt_out(written, taken), holds, is_claimed)
            case Reduction() if any(is_quantifier(part) for part in subterms(term)):
                yield from self._quantified(written, written, holds, is_claimed)
            case Operator(op, (left, right)) if op in SIGNS:
                verb = "   is " if holds else "   is not "
                a, b = tidy(self._value(left)), tidy(self._value(right))
                yield [*self._valued(left, b), verb, Sign(op), "   ", *self._valued(right, a)]
                if is_claimed and not holds and (gap := size_of(tidy(a - b))):
                    yield ["it fails by ", gap]
            case Operator(op, (_, *_) as parts) | Call("implies" | "iff" as op, parts, ()) if (
                op not in self._problem.let
            ):
                for part in self._deciding(op, parts, holds):
                    is_a_test = op not in ("and", "or") and (part is parts[0] or op == "iff")
                    yield from self._why(part, is_claimed and not is_a_test)
            case Reduction("all" | "any" as op) if holds == (op == "any"):
                yield [
                    written,
                    " is true" if holds else " is false",
                    *self._at_which(written, holds),
                ]
            case _:
                yield [written, " is true" if holds else " is false"]

    def _quantified(
        self, written: Syntax, loops: Reduction, holds: bool, is_claimed: bool
    ) -> Iterator[Phrase]:
        """The values that settle an ``all`` or an ``any``, and then its body at those."""
        heading: Phrase = [written, " is true" if holds else " is false"]
        term = self._problem.expand(written, Sort.CONDITION)
        if holds != (loops.name == "any"):
            yield [*heading, *self._everywhere(loops, term)]
            return
        inner, places = self, []
        for loop in loops.loops:
            assert is_loop(term)
            name, value = loop.variable.name, inner._settling(term, holds)
            if value is None:
                break
            sort = term.ranges_over if is_quantifier(term) else Sort.CLASS
            is_atom = sort is Sort.INSTANCE
            places.append(
                [
                    loop.variable,
                    *([f" at atom {value + 1}"] if is_atom else [EQUALS, number(value)]),
                ]
            )
            if name in names_in([term]):
                break
            variable = Variable(name, sort, term.count)
            inner, term = inner._with(variable, value), body_at(term, variable)
            for _ in loop.conditions:  # They hold wherever the quantifier is settled.
                term = term.operands[1]
        yield [*heading, " with " if places else "", *joined(places)]
        # Outside its loop a name may mean something else, such as a let.
        if meaning(inner._problem, loops.body, Sort.CONDITION) == term:
            with suppress(Undecided):
                outcome = list(inner._why(loops.body, is_claimed))
                yield from inner._behind_the_sides()
                yield from outcome

    def _everywhere(self, loops: Reduction, term: Term) -> Phrase:
        """For a true ``all`` or a false ``any``, which no single value settles."""
        if _speaks_of_all_reals(term):
            return ["   (proved for these values, not sampled)"]
        return [] if loops.loops[0].count else ["   (at every atom)"]

    def _settling(self, quantifier: Binder, holds: bool) -> Exact | None:
        """A number, an atom or a class at which the body has this truth value, if one is known."""
        at = self._witness.at
        values: Sequence[Exact]
        with suppress(Undecided):
            if is_over_classes(quantifier):
                values = [Fraction(each) for each in self._world.classes(quantifier.count)]
            elif quantifier.ranges_over is Sort.INSTANCE:
                values = range(len(self._world.weights))
            else:
                return self._world.on_reals.points.get(specialised(quantifier, self._world, at, ()))
            return next(v for v in values if self._world.value(quantifier.body, at, (v,)) == holds)
        return None

    def _with(self, variable: Variable, value: Exact) -> "_Working":
        """The same witness, in which a loop's variable has become a name with this value."""
        witness, name, sorts = self._witness, variable.name, self._problem.sorts
        if variable.count:
            sorts = replace(sorts, counts={**sorts.counts, name: variable.count})
            witness = replace(witness, problem=self._problem.revised(sorts=sorts))
        if variable.sort is Sort.NUMBER:
            return _Working(replace(witness, constants={**witness.constants, name: value}))
        return _Working(replace(witness, at={**witness.at, name: int(value)}))

    def _at_which(self, written: Reduction, holds: bool) -> Phrase:
        """The first class that settles an ``all`` or an ``any``."""
        term = self._problem.expand(written, Sort.CONDITION)
        settling = (
            each
            for each in map(Fraction, self._world.classes(term.count))
            if self._world.value(term.operands[0], self._witness.at, (each,)) == holds
        )
        return [" at ", written.loops[0].variable, EQUALS, number(next(settling))]

    def _deciding(self, op: str, parts: Sequence[Syntax], holds: bool) -> Sequence[Syntax]:
        if op == "if":
            return [parts[0], parts[1] if self._holds_here(parts[0]) else parts[2]]
        if op == "implies" and holds:
            return parts[1:] if self._holds_here(parts[0]) else parts[:1]
        if op == ("or" if holds else "and"):
            return [next(part for part in parts if self._holds_here(part) == holds)]
        return parts

    def _valued(self, written: Syntax, beside: Exact = 0) -> Phrase:
        self._sides.append(written)
        value, *digits = with_decimals(self._value(written), beside=beside)
        side: Phrase = [written] if level(written) >= Level.SUM else ["(", written, ")"]
        is_its_own_value = isinstance(value, Syntax) and text(value) == text(written)
        if is_its_own_value:  # A decimal that was typed needs no digits after it.
            return side if isinstance(value, Literal) else [*side, *digits]
        return [*side, EQUALS, value, *digits]

    def _functions(self, parts: NamedParts) -> Iterator[Phrase]:
        """The value at each atom of the lets behind the sides, such as ``eta_bar(x)``."""
        shown: dict[str, tuple[Named, Term]] = {}
        for written, term in parts:
            is_a_let = written.name in self._problem.let and written not in self._sides
            is_of_one_instance = written.children == tuple(map(Name, term.instances))
            if is_a_let and is_of_one_instance and len(term.instances) == 1:
                shown.setdefault(written.name, (written, term))
        for written, term in list(shown.values())[:MOST_NAMED]:
            with suppress(Undefined, Undecided):  # It may stand in a branch that is not reached.
                values = [self._world.value(term, at) for at in self._world.placements(term)]
                at_atoms = ([*with_decimals(v), f" at atom {i}"] for i, v in enumerate(values, 1))
                yield [written, EQUALS, *joined(at_atoms)]

    def _arrays(self, parts: NamedParts) -> Iterator[Phrase]:
        """The same for the lets with subscripts, such as ``noisy[k](x)``."""
        for name in dict.fromkeys(written.name for written, _ in parts):
            if name in self._problem.let and (entries := _entries_of(self._problem, name)):
                with suppress(Undefined, Undecided):
                    yield self._array(name, *entries)

    def _array(self, name: str, term: Term, classes: Sequence[Variable]) -> Phrase:
        by_atom: dict[tuple[int, ...], dict[str, Exact]] = {}
        for at in self._world.placements(term):
            entry = entry_name(name, [at[each.name] for each in classes])
            atoms = tuple(at[each] for each in term.instances)
            by_atom.setdefault(atoms, {})[entry] = self._world.value(term, at)
        return joined(
            [*assigned(entries), *(f" at atom {atom + 1}" for atom in atoms)]
            for atoms, entries in by_atom.items()
        )

    def _averages(self, parts: NamedParts) -> Iterator[Phrase]:
        """Each average behind the sides, as the weighted sum that it is."""
        names: dict[Term, Syntax] = {}
        for written, term in parts:
            is_named = isinstance(term, Average) or written.name in self._problem.let
            if is_named and not free_variables(term) and _averages_in(term) > 0:
                names.setdefault(term, written)
        # The plain averages come first, as the rest are made of them.
        for term in sorted(list(names)[:MOST_NAMED], key=_nesting):
            with suppress(Undefined, Undecided):  # It may stand in a branch that is not reached.
                value = with_decimals(self._world.value(term, {}))
                if spelt_out := self._weighted_sum(term):
                    yield joined([[names[term]], spelt_out, value], EQUALS)
                elif names[term] not in self._sides:
                    yield [names[term], EQUALS, *value]

    def _weighted_sum(self, term: Term) -> Phrase:
        if not isinstance(term, Average) or len(self._world.weights) == 1:
            return []
        summands = []
        for atoms in self._world.atom_tuples(term.draws):
            weights = [self._world.weights[atom] for atom in atoms]
            factors = [*weights, self._world.value(term.body, {}, atoms)]
            if term.draws == 1 or prod(factors) != 0:
                summands.append(joined(map(_factor, factors), Sign(" * ")))
        return joined(summands, Sign(" + ")) if len(summands) <= MOST_SUMMANDS else []


def _entries_of(problem: Problem, name: str) -> tuple[Term, list[Variable]] | None:
    """The term for any entry of a let that takes subscripts and at most an instance."""
    head = problem.let[name].left
    positions = [Position(name, i) for i in range(head.subscripts)]
    if not positions or len(head.parameters) > len(positions) + 1:
        return None
    known = problem.sorts.counts
    counts: dict[Member, Term] = {
        f"#{i}": known[each] for i, each in enumerate(positions) if each in known
    }
    classes = [Variable(str(each), Sort.CLASS, count) for each, count in counts.items()]
    sorts = replace(problem.sorts, counts={**known, **counts})
    subscripts = tuple(Name(each.name) for each in classes)
    entry = Call(name, head.parameters[len(positions) :], subscripts=subscripts)
    term = meaning(problem.revised(sorts=sorts), entry, Sort.NUMBER)
    return (term, classes) if term and set(term.classes) == set(classes) else None


def _speaks_of_all_reals(term: Term) -> bool:
    return any(is_over_reals(part) for part in subterms(term))


def _averages_in(term: Term) -> int:
    return sum(isinstance(part, Average) for part in subterms(term))


def _nesting(term: Term) -> int:
    return _averages_in(term) + (0 if isinstance(term, Average) else 1)


def _factor(value: Exact) -> Phrase:
    is_plain = isinstance(value, Fraction) and value >= 0
    return [number(value)] if is_plain else ["(", number(value), ")"]
