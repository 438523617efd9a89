"""A witness worked out in exact numbers, so that a reader can check it with a pencil."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from theorems.kernel import terms
from theorems.kernel.binding import body_at, free_variables, instance, with_values
from theorems.kernel.evaluate import At, Undefined
from theorems.kernel.names import names_in, subterms
from theorems.kernel.reals import Undecided
from theorems.kernel.specialising import specialised
from theorems.kernel.terms import SIGNS, Binder, Number, Sort, Term, Variable
from theorems.language.claim import Bound, PlainClaim
from theorems.language.exact import Exact, tidy
from theorems.language.printer import Level, as_written, level, text
from theorems.language.reader import Statement
from theorems.language.shapes import (
    is_loop,
    is_over_classes,
    is_over_reals,
    is_over_samples,
    is_quantifier,
)
from theorems.language.syntax import Call, Literal, Name, Operator, Reduction, Syntax
from theorems.plain import PlainWitness
from theorems.report.bad_chances import bad_chances
from theorems.report.behind import behind
from theorems.report.breakdowns import undefined_at_an_outcome
from theorems.report.drawn import as_spelt, world_of
from theorems.report.drawn_lines import DrawnLines, bad_chance_lines
from theorems.report.folding import Folder
from theorems.report.lines import EQUALS, Line, Phrase, Piece, Said, Sign, as_lines, joined
from theorems.report.statement import defined_as
from theorems.report.terminal import phrase_text
from theorems.report.values import assigned, number, size_of, with_decimals
from theorems.report.written import (
    is_property,
    meaning,
    opened,
    spelt_out,
    valued,
    with_name,
)

LONGEST_LIST = 70  # In characters. Hypotheses that take more are only counted.


def mentioned(statement: Statement) -> Piece:
    return statement.name if statement.named else statement.written


def working(witness: PlainWitness) -> list[Line]:
    """The distribution, the hypotheses that it satisfies, and what goes wrong on it."""
    return as_lines(_Working(witness).phrases())


class _Working:
    def __init__(self, witness: PlainWitness) -> None:
        self._witness, self._problem, self._drawn = witness, witness.problem, world_of(witness)
        self._world = self._drawn or witness.world()
        self._sides: list[Syntax] = []  # The formulas whose values the outcome shows.

    def phrases(self) -> Iterator[Said]:
        yield from self._distribution()
        if self._witness.undefined:
            yield from self._what_is_undefined(self._witness.undefined)
            return
        if isinstance(self._problem, Bound):
            outcome: list[Said] = [self._valued(self._problem.objective.written)]
        else:
            assert isinstance(self._problem, PlainClaim)
            outcome = list(self._why(self._problem.show.written))
        if self._problem.sorts.fix or not isinstance(self._problem, Bound):
            yield self._placement(self._witness.at, self._problem.statements[-1].term)
        yield from behind(self._witness, self._world, self._sides)
        yield from outcome

    def _distribution(self) -> list[Said]:
        constants, drawn = assigned(self._witness.constants), self._drawn
        atoms: list[Said] = []
        for i, atom in enumerate(self._witness.atoms):
            values = [":  ", *assigned(atom.values)] if atom.values else []
            if values or drawn or any(head.at for head, _ in self._witness.formulas):
                atoms.append([f"atom {i + 1}, weight ", *with_decimals(atom.weight), *values])
                atoms += DrawnLines(drawn).outcomes_at(i) if drawn else []
        # Where a term is undefined, so may be a hypothesis, which then is not satisfied.
        own = self._problem.own_given
        held = [each for each in own if not self._witness.undefined or self._holds(each)]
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
        if len(held) == len(self._problem.own_given) and len(phrase_text(names)) > LONGEST_LIST:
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

    def _what_is_undefined(self, term: Term) -> Iterator[Said]:
        if bad := bad_chances(self._witness):
            yield from bad_chance_lines(bad, defined_as(self._problem.let[bad.draw]))
            return
        yield self._undefined_at_a_number()
        if self._drawn and (failure := undefined_at_an_outcome(self._drawn, self._witness.at)):
            yield from self._undefined(
                failure.term, {v.name: failure.at[v.name] for v in free_variables(failure.term)}
            )
        else:
            yield from self._undefined(term, self._where_undefined(term))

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

    def _undefined(self, term: Term, at: At | None) -> Iterator[Phrase]:
        fold = Folder(self._problem).named
        if at is None:
            yield [fold(term), "   is undefined"]
            return
        term, at = as_spelt(term, at)
        operands = term.operands[1:] if term.op == "/" else term.operands
        values = joined(
            [fold(operand), EQUALS, number(self._world.value(operand, at))]
            for operand in operands
            if not isinstance(operand, Number)
        )
        yield self._placement(at, term)
        yield [fold(term), "   is undefined", ", as " if values else "", *values]

    def _where_undefined(self, term: Term) -> At | None:
        # The search says on which sample, as no report should go through them again.
        on_a_sample = any(each.sort is Sort.SAMPLE for each in term.classes)
        named = {each.name: self._witness.at.get(each.name) for each in free_variables(term)}
        for at in [named] if on_a_sample else self._placements(term):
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
        placed: list[Phrase] = [
            [Name(name), EQUALS, number(Fraction(value))]
            if name in classes
            else [Name(name), f" at atom {value + 1}"]
            for name, value in at.items()
            if not isinstance(value, tuple)
        ]
        if self._drawn and (random := DrawnLines(self._drawn).placed(at)):
            placed.insert(0, random)
        return ["with ", *joined(placed)] if placed else []

    def _value(self, written: Syntax, sort: Sort | None = None) -> Exact:
        return self._world.value(valued(self._problem, written, sort), self._witness.at)

    def _holds_here(self, written: Syntax) -> bool:
        return bool(self._value(written, Sort.CONDITION))

    def _why(self, written: Syntax, is_claimed: bool = True) -> Iterator[Said]:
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
            case Reduction() if self._drawn or any(map(is_quantifier, subterms(term))):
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
    ) -> Iterator[Said]:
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
            variable = Variable(name, term.ranges_over, term.count)
            if loop.sample:
                position = Variable(f"{name}#", Sort.CLASS, term.count)
                variable, sample = instance(name), inner._problem.expand(loop.sample)
                member = terms.Member(sample, position)
                value = inner._world.value(member, {**inner._witness.at, position.name: value})
                body = with_values(body_at(term, position), {member: variable})
            else:
                body = body_at(term, variable)
            places.append(inner._set_to(variable, value))
            if name in names_in([term]):
                break
            inner, term = inner._with(variable, value), body
            for _ in loop.conditions:  # They hold wherever the quantifier is settled.
                term = term.operands[1]
        yield [*heading, " with " if places else "", *joined(places)]
        # Outside its loop a name may mean something else, such as a let.
        if meaning(inner._problem, loops.body, Sort.CONDITION) == term:
            with suppress(Undecided):
                outcome = list(inner._why(loops.body, is_claimed))
                yield from behind(inner._witness, inner._world, inner._sides)
                yield from outcome

    def _set_to(self, variable: Variable, value: Exact) -> Phrase:
        if self._drawn and isinstance(value, tuple):
            return DrawnLines(self._drawn).placed({variable.name: value})
        if variable.sort is Sort.INSTANCE:
            return [Name(variable.name), f" at atom {value + 1}"]
        return [Name(variable.name), EQUALS, number(value)]

    def _everywhere(self, loops: Reduction, term: Term) -> Phrase:
        """For a true ``all`` or a false ``any``, which no single value settles."""
        if _speaks_of_all_reals(term):
            return ["   (proved for these values, not sampled)"]
        if loops.loops[0].over_samples:
            return ["   (on every sample)"]
        return [] if loops.loops[0].is_finite else ["   (at every atom)"]

    def _settling(self, quantifier: Binder, holds: bool) -> Exact | None:
        """A number, an atom or a class at which the body has this truth value, if one is known."""
        at = self._witness.at
        values: Sequence[Exact]
        with suppress(Undecided):
            if is_over_classes(quantifier):
                values = [Fraction(each) for each in self._world.classes(quantifier.count)]
            elif is_over_samples(quantifier):  # One that can occur makes the better example.
                samples = sorted(self._world.samples(quantifier.count), key=lambda s: s[1] == 0)
                values = [sample for sample, _ in samples]
            elif quantifier.ranges_over is Sort.INSTANCE:
                values = range(len(self._world.weights))
            else:
                return self._world.on_reals.points.get(specialised(quantifier, self._world, at, ()))
            return next(v for v in values if self._world.value(quantifier.body, at, (v,)) == holds)
        return None

    def _with(self, variable: Variable, value: Exact) -> "_Working":
        """The same witness, in which a loop's variable has become a name with this value."""
        witness, name, sorts = self._witness, variable.name, self._problem.sorts
        if isinstance(value, tuple):  # A sample, or one of its members.
            problem = with_name(self._problem, name, variable)
            return _Working(replace(witness, problem=problem, at={**witness.at, name: value}))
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


def _speaks_of_all_reals(term: Term) -> bool:
    return any(is_over_reals(part) for part in subterms(term))
