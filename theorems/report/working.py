"""A witness worked out in exact numbers, so that a reader can check it with a pencil."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import log10, prod

from theorems.kernel.reals import Undecided
from theorems.kernel.terms import CONDITIONS, SIGNS, Term, instances, num, subterms
from theorems.kernel.worlds import At, Undefined
from theorems.language.claim import Claim, Statement
from theorems.language.exact import Number, number_text, tidy, world_of
from theorems.language.parser import parse
from theorems.language.printer import SUM, level, text
from theorems.report.folding import Folder
from theorems.report.lines import EQUALS, Line, Phrase, Piece, Sign, joined
from theorems.report.written import as_operation, named_parts, opened
from theorems.results import Witness

MOST_DIGITS = 4_000  # Python refuses to print many more.
MOST_SUMMANDS = 6
MOST_NAMED = 12


def number(value: Number) -> Piece:
    if isinstance(value := tidy(value), Fraction | int):
        digits = int(log10(max(abs(value.numerator), value.denominator))) + 1
        return num(value) if digits <= MOST_DIGITS else f"(a number of over {MOST_DIGITS:,} digits)"
    try:
        return parse(number_text(value), "a value")
    except ValueError:  # A root of a polynomial has no formula in the claim language.
        return number_text(value)


def mentioned(statement: Statement) -> Piece:
    return statement.name if statement.named else statement.written


def working(witness: Witness) -> list[Line]:
    """The distribution, the hypotheses that it satisfies, and what goes wrong on it."""
    return [Line(phrase) for phrase in _Working(witness).phrases() if phrase]


class _Working:
    def __init__(self, witness: Witness) -> None:
        self.witness, self.problem = witness, witness.problem
        self.world, self.at = world_of(witness), witness.at
        self.sides: list[Term] = []

    def phrases(self) -> Iterator[Phrase]:
        yield from self._distribution()
        if self.witness.undefined:
            yield from self._undefined(self.witness.undefined)
            return
        if isinstance(self.problem, Claim):
            outcome = list(self._why(self.problem.show.written))
            yield self._placement(self.at)
        else:
            outcome = [self._valued(self.problem.objective.written)]
        parts = list(named_parts(self.problem, self.sides))
        yield from self._functions(parts)
        yield from self._averages(parts)
        yield from outcome

    def _distribution(self) -> list[Phrase]:
        def assigned(values: dict[str, Number]) -> Phrase:
            return joined([("const", name), EQUALS, number(v)] for name, v in values.items())

        constants = assigned(dict(self.witness.constants))
        atoms: list[Phrase] = [
            [f"atom {i}, weight ", number(atom.weight), ":  ", *assigned(dict(atom.values))]
            for i, atom in enumerate(self.witness.atoms, 1)
            if atom.values
        ]
        # Where a term is undefined, so may be a hypothesis, which then is not satisfied.
        held = [s for s in self.problem.given if not self.witness.undefined or self._holds(s)]
        satisfies = ["satisfies ", *joined(([mentioned(s)] for s in held), "; ")] if held else []
        if atoms or not constants or not satisfies:
            return [constants, *atoms, satisfies]
        return [[*constants, "   ", *satisfies]]

    def _holds(self, hypothesis: Statement) -> bool:
        try:
            return self.world.satisfies([hypothesis.term])
        except Undecided:
            return False

    def _placement(self, at: At) -> Phrase:
        placed = joined([("const", name), f" at atom {atom + 1}"] for name, atom in at.items())
        return ["with ", *placed] if placed else []

    def _undefined(self, term: Term) -> Iterator[Phrase]:
        claim = self.problem
        statements = claim.statements if isinstance(claim, Claim) else claim.given
        fold = Folder(claim, [s.written for s in statements]).named
        for at in self.world.placements(term):
            try:
                self.world.value(term, at)
            except Undefined as failure:
                if failure.args[0] == term:
                    culprits = [t for t in term[2 if term[0] == "/" else 1 :] if t[0] != "num"]
                    values = joined(
                        [fold(t), EQUALS, number(self.world.value(t, at))] for t in culprits
                    )
                    yield self._placement(at)
                    yield [fold(term), "   is undefined", *[", as "] * bool(values), *values]
                    return
            except Undecided:
                break
        yield [fold(term), "   is undefined"]

    def _truth(self, written: Term) -> bool:
        return self.world.truth(self.problem.expand(written), self.at)

    def _why(self, written: Term) -> Iterator[Phrase]:
        """The comparisons that give the condition its truth value."""
        if body := opened(self.problem, written):
            yield from self._why(body)
            return
        op, *parts = as_operation(written)
        holds = self._truth(written)
        if op in SIGNS:
            left, right = (self._valued(side) for side in parts)
            yield [*left, "   is " if holds else "   is not ", Sign(op), "   ", *right]
        elif op in ("const", "call") or not parts:
            yield [written, " is true" if holds else " is false"]
        else:
            for part in self._deciding(op, parts, holds):
                yield from self._why(part)

    def _deciding(self, op: str, parts: Sequence[Term], holds: bool) -> Sequence[Term]:
        if op == "if":
            return [parts[0], parts[1] if self._truth(parts[0]) else parts[2]]
        if op == "implies" and holds:
            return parts[1:] if self._truth(parts[0]) else parts[:1]
        if op == ("or" if holds else "and"):
            return [next(part for part in parts if self._truth(part) == holds)]
        return parts

    def _valued(self, written: Term) -> Phrase:
        self.sides.append(written)
        value = number(self.world.value(self.problem.expand(written), self.at))
        is_a_number = isinstance(value, tuple) and text(value) == text(written)
        side: Phrase = [written] if level(written) >= SUM else ["(", written, ")"]
        return side if is_a_number else [*side, EQUALS, value]

    def _functions(self, parts: list[tuple[Term, Term]]) -> Iterator[Phrase]:
        """The value at each atom of the lets behind the sides, such as ``eta_bar(x)``."""
        shown: dict[str, tuple[Term, Term]] = {}
        for written, term in parts:
            if (
                written[0] == "call"
                and written[1] in self.problem.let
                and written not in self.sides
            ):
                of_the_instance = written[2] == tuple(("const", x) for x in instances(term))
                if of_the_instance and len(written[2]) == 1 and term[0] not in CONDITIONS:
                    shown.setdefault(written[1], (written, term))
        for written, term in list(shown.values())[:MOST_NAMED]:
            with suppress(Undefined, Undecided):  # It may stand in a branch that is not reached.
                values = [self.world.value(term, at) for at in self.world.placements(term)]
                at_atoms = ([number(v), f" at atom {i}"] for i, v in enumerate(values, 1))
                yield [written, EQUALS, *joined(at_atoms)]

    def _averages(self, parts: list[tuple[Term, Term]]) -> Iterator[Phrase]:
        """Each average behind the sides, as the weighted sum that it is."""
        names: dict[Term, Term] = {}
        for written, term in parts:
            named = term[0] == "E" or written[1] in self.problem.let
            is_a_number = term[0] not in CONDITIONS and not instances(term)
            if named and is_a_number and any(part[0] == "E" for part in subterms(term)):
                names.setdefault(term, written)
        # The plain averages come first, as the rest are made of them.
        for term in sorted(list(names)[:MOST_NAMED], key=_nesting):
            written = names[term]
            try:
                spelt_out, value = self._weighted_sum(term), self.world.value(term, {})
            except (Undefined, Undecided):  # It stands in a branch that is not reached.
                continue
            if spelt_out or written not in self.sides:
                yield joined(filter(None, [[written], spelt_out, [number(value)]]), EQUALS)

    def _weighted_sum(self, term: Term) -> Phrase:
        if term[0] != "E" or len(self.world.weights) == 1:
            return []
        summands = []
        for at in self.world.placements(term[1]):
            factors = [*(self.world.weights[i] for i in at.values()), self.world.value(term[1], at)]
            if len(at) == 1 or prod(factors) != 0:
                summands.append(joined(map(_factor, factors), Sign(" * ")))
        return joined(summands, Sign(" + ")) if len(summands) <= MOST_SUMMANDS else []


def _nesting(term: Term) -> int:
    return sum(part[0] == "E" for part in subterms(term)) + (term[0] != "E")


def _factor(value: Number) -> Phrase:
    plain = isinstance(value, Fraction) and value >= 0
    return [number(value)] if plain else ["(", number(value), ")"]
