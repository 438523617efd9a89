"""The value of a term on a finite distribution."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

from theorems.kernel.outcomes import Drawn, Sample, atom_of
from theorems.kernel.reals import Interval, Undecided
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.specialising import specialised
from theorems.kernel.terms import (
    SIGNS,
    Apply,
    Average,
    Binder,
    BoundVariable,
    Draw,
    Member,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
    is_whole,
    operation,
)
from theorems.kernel.writing_out import entry_name

MOST_PLACEMENTS = 10**6
MOST_BITS = 10**6  # In a power.
At = Mapping[str, Any]  # The atom at which each free instance stands; each free class and sample.
Value = Any  # A Fraction or an Interval, a truth value, the number of an atom, or an outcome.


class Undefined(ArithmeticError):
    """The term has no value at this place, although each operand that it reaches has one."""

    def __init__(self, term: Term, at: At, bound: tuple[Value, ...]) -> None:
        self.term, self.at, self.bound = term, at, bound


@dataclass(frozen=True)
class OnReals:
    """What a world holds beyond finitely many values.

    Attributes
    ----------
    functions
        A formula for each function that is not tabulated, and for each choice of the atoms,
        classes and samples that it takes, under a name such as ``k[0,1]``. The last number that it
        takes is the bound variable 0.
    truths
        Whether each of some statements about the reals holds. No evaluation can tell that.
    points
        For some such statements: a number at which the body fails, holds or has no value.
    draws
        Those that come with each member of a sample, as ``draws_in`` lists them.
    """

    functions: Mapping[str, Term] = field(default_factory=dict)
    truths: Mapping[Term, bool] = field(default_factory=dict)
    points: Mapping[Term, Fraction] = field(default_factory=dict)
    draws: Sequence[Draw] = ()


class World:
    """Constants, and atoms with their weights and function values. Entries are among both."""

    def __init__(
        self,
        constants: Mapping[str, Value],
        weights: Sequence[Value],
        values: Sequence[Mapping[str, Value]],
        on_reals: OnReals | None = None,
    ) -> None:
        self.constants, self.weights, self.values = constants, weights, values
        self.on_reals = on_reals or OnReals()
        self._closed_averages: dict[Term, Value] = {}

    def atom_tuples(self, length: int) -> Iterator[tuple[int, ...]]:
        """Every way to put this many instances on atoms."""
        if len(self.weights) ** length > MOST_PLACEMENTS:
            raise Undecided(f"over {MOST_PLACEMENTS:,} ways to place the instances")
        return product(range(len(self.weights)), repeat=length)

    def placements(self, term: Term) -> Iterator[dict[str, int]]:
        """Every way to put the term's free instances on atoms, and to choose its free classes."""
        ranges = [self.classes(each.count) for each in term.classes]
        if ranges and prod(map(len, ranges)) > MOST_PLACEMENTS:
            raise Undecided(f"over {MOST_PLACEMENTS:,} ways to choose the classes")
        names = (*term.instances, *(each.name for each in term.classes))
        for atoms in self.atom_tuples(len(term.instances)):
            for classes in product(*ranges):
                yield dict(zip(names, atoms + classes, strict=True))

    def classes(self, count: Term | None) -> range:
        """The classes of a count, which must be a whole number from 1 up."""
        size = self.value(count, {}) if count else None
        if not (isinstance(size, Fraction | int) and size.denominator == 1 and size >= 1):
            raise Rejected("a count is not a whole number from 1 up")
        if size > MOST_PLACEMENTS:
            raise Undecided(f"over {MOST_PLACEMENTS:,} classes")
        return range(int(size))

    @cached_property
    def _law(self) -> tuple[dict[Drawn, Value], bool]:
        """The ``members``, and whether the chances of each draw are always a distribution."""
        members = {Drawn(atom, ()): weight for atom, weight in enumerate(self.weights)}
        is_lawful = True
        for draw in self.on_reals.draws:
            outcomes, earlier, members = self.classes(draw.count or Number(2)), members, {}
            if len(earlier) * len(outcomes) > MOST_PLACEMENTS:
                raise Undecided(f"over {MOST_PLACEMENTS:,} outcomes of the draws")
            for member, weight in earlier.items():
                chances = self._chances(draw, member)
                is_lawful &= chances is not None
                for k in outcomes:
                    chance = chances[k] if chances else Fraction(k == 0)
                    members[Drawn(member.atom, (*member.outcomes, k))] = weight * chance
        return members, is_lawful

    @property
    def members(self) -> Mapping[Drawn, Value]:
        """Each atom with each outcome of the draws, and the chance of that."""
        return self._law[0]

    @property
    def is_lawful(self) -> bool:
        """Where the chances of a draw are no distribution, its outcome counts as 0."""
        return self._law[1]

    def _chances(self, draw: Draw, member: Drawn) -> list[Value] | None:
        """Those of the outcomes 0, 1, and so on, if they are a distribution."""
        with suppress(Undefined):
            if draw.count:
                (each,), classes = draw.law.body.operands, self.classes(draw.count)
                chances = [self.value(each, {}, (member, Fraction(k))) for k in classes]
            else:
                chance = self.value(draw.law.body, {}, (member,))
                chances = [Fraction(1) + -chance, chance]
            sum_to_one = not draw.count or self.sign(sum(chances) + -1) == 0
            if sum_to_one and all(self.sign(each) >= 0 for each in chances):
                return chances
        return None

    def samples(self, size: Term | None) -> Iterator[tuple[Sample, Value]]:
        """Each sample of this size with its chance, which may be zero."""
        length, members = len(self.classes(size)), self.members
        if len(members) ** min(length, 64) > MOST_PLACEMENTS:
            raise Undecided(f"over {MOST_PLACEMENTS:,} samples")
        for sample in map(Sample, product(members, repeat=length)):
            yield sample, prod((members[each] for each in sample), start=Fraction(1))

    def value(self, term: Term, at: At, bound: tuple[Value, ...] = ()) -> Value:
        """The term's value. ``bound`` holds those of the bound variables, the innermost last."""
        if isinstance(term, Apply):
            return self._applied(term, at, bound)
        match term:
            case Number():
                return term.value
            case Unknown():
                return self._unknown(term, at, bound)
            case Variable(name, Sort.CLASS):
                return self._as_class(at[name], term.count)
            case Variable(name, sort):
                return self.constants[name] if sort is Sort.NUMBER else at[name]
            case BoundVariable():
                return bound[-1 - term.index]
            case Average():
                return self._average(term, at, bound)
            case Binder(_, Sort.CLASS):
                return self._reduced(term, at, bound)
            case Binder("all" | "any" as reduction, Sort.INSTANCE, body):
                truths = [self.value(body, at, bound + atom) for atom in self.atom_tuples(1)]
                return all(truths) if reduction == "all" else any(truths)
            case Binder(_, Sort.NUMBER):
                return self._over_the_reals(term, at, bound)
            case Binder("E" | "all" | "any", Sort.SAMPLE):
                return self._over_samples(term, at, bound)
            case Member(sample, index):
                return self.value(sample, at, bound)[int(self.value(index, at, bound))]
            case Draw(name, member) if isinstance(drawn := self.value(member, at, bound), Drawn):
                names = [each.name for each in self.on_reals.draws]
                return Fraction(drawn.outcomes[names.index(name)])
        raise Rejected(f"a {type(term).__name__} has no value")

    def _unknown(self, term: Unknown, at: At, bound: tuple[Value, ...]) -> Value:
        """From a table, or else from the formula for its instances and classes."""
        if not term.is_tabulated:
            numbers = tuple([self.value(each, at, bound) for each in term.numbers])
            value = self.value(self.formula(term, at, bound), {}, numbers)
            return self._as_class(value, term.count) if term.count else value
        name, table = term.name, self.constants
        if term.at:
            table = self.values[atom_of(self.value(term.at[0], at, bound))]
        if term.subscripts:
            name = entry_name(name, [self.value(each, at, bound) for each in term.subscripts])
        return self._as_class(table[name], term.count) if term.count else table[name]

    def formula(self, term: Unknown, at: At, bound: tuple[Value, ...]) -> Term:
        """That of a function which is not tabulated, where its instances and classes stand."""
        name = entry_name(term.name, [atom_of(self.value(e, at, bound)) for e in term.places])
        require(name in self.on_reals.functions, f"{name!r} has no formula")
        return self.on_reals.functions[name]

    def _over_the_reals(self, term: Binder, at: At, bound: tuple[Value, ...]) -> bool:
        """A point can show that the body has no value somewhere, and nothing else."""
        statement = specialised(term, self, at, bound)
        if (truth := self.truth_of(statement)) is not None:
            return truth
        if statement in self.on_reals.points:
            self.value(term.body, at, (*bound, self.on_reals.points[statement]))
        raise Undecided("nothing shows whether a statement about all real numbers holds")

    def truth_of(self, statement: Term) -> bool | None:
        """Of a statement about the reals alone, if it is known. A subclass may find it out."""
        return self.on_reals.truths.get(statement)

    def _as_class(self, value: Value, count: Term | None) -> Value:
        """The value, which must be one of the classes."""
        if not (isinstance(value, Fraction | int) and value in self.classes(count)):
            raise Rejected("a class is out of its range")
        return Fraction(value)

    def _reduced(self, term: Binder, at: At, bound: tuple[Value, ...]) -> Value:
        """Every class is looked at, even where the first would settle it."""
        classes = map(Fraction, self.classes(term.count))
        first, *rest = (self.value(term.body, at, (*bound, each)) for each in classes)
        if term.reduction in ("all", "any"):
            return (all if term.reduction == "all" else any)([first, *rest])
        if term.reduction == "sum":
            return sum(rest, first)
        if term.reduction == "prod":
            return prod(rest, start=first)
        for value in rest:
            if self.sign(value + -first) == (1 if term.reduction == "max" else -1):
                first = value
        return first

    def _average(self, average: Average, at: At, bound: tuple[Value, ...]) -> Value:
        """The weighted sum over all tuples of atoms, those of weight zero included."""
        if average in self._closed_averages:
            return self._closed_averages[average]
        total = Fraction(0)
        for atoms in self.atom_tuples(average.draws):
            value = self.value(average.body, at, bound + atoms)
            total = total + prod((self.weights[atom] for atom in atoms), start=value)
        if not average.instances and not average.classes and average.reach == 0:
            self._closed_averages[average] = total
        return total

    def _over_samples(self, term: Binder, at: At, bound: tuple[Value, ...]) -> Value:
        """Every sample is looked at, those of chance zero included."""
        values = [(self.value(term.body, at, (*bound, s)), p) for s, p in self.samples(term.count)]
        if term.reduction == "E":
            return sum((value * chance for value, chance in values), Fraction(0))
        return (all if term.reduction == "all" else any)(value for value, _ in values)

    def _applied(self, term: Apply, at: At, bound: tuple[Value, ...]) -> Value:
        """``and``, ``or``, ``implies`` and ``if`` look only at the operands that they reach."""
        operands = term.operands
        match term.op:
            case "and":
                return all(self.value(operand, at, bound) for operand in operands)
            case "or":
                return any(self.value(operand, at, bound) for operand in operands)
            case "implies":
                return not self.value(operands[0], at, bound) or self.value(operands[1], at, bound)
            case "if":
                condition, then, otherwise = operands
                branch = then if self.value(condition, at, bound) else otherwise
                return self.value(branch, at, bound)
        values = [self.value(operand, at, bound) for operand in operands]
        result = self._computed(term, *values)
        if result is None:
            raise Undefined(term, at, bound)
        return result

    def _computed(self, term: Apply, *values: Value) -> Value | None:
        """The operation on these values; None outside its domain."""
        a, b = values[0], values[-1]  # With one operand, b is not used.
        if term.op in SIGNS:
            return self.sign(a + -b) in SIGNS[term.op]
        match term.op:
            case "*":
                return a * b
            case "+":
                return a + b
            case "-":
                return a + -b
            case "neg":
                return -a
            case "/":
                return a * b**-1 if self.sign(b) != 0 else None
            case "**":
                return self._power(a, b, fixed_and_whole=is_whole(term.operands[1]))
            case "exp":
                return self.exp(a)
            case "log":
                return self.log(a) if self.sign(a) > 0 else None
            case "not":
                return not a
            case "iff":
                return a == b
        template = operation(term.op).template
        if template is None:
            raise Rejected(f"{term.op!r} has no definition")
        try:
            return self.value(template, {}, values)
        except Undefined:
            return None

    def _power(self, base: Value, exponent: Value, fixed_and_whole: bool) -> Value | None:
        """Only a fixed whole exponent allows a negative base. Zero needs a positive one, or 0."""
        if fixed_and_whole:
            return self.raised(base, exponent) if exponent >= 0 or self.sign(base) != 0 else None
        if self.sign(base) > 0:
            return self.raised(base, exponent)
        if self.sign(base) == 0 and self.sign(exponent) > 0:
            return Fraction(0)
        return None

    # The numbers. A subclass can put exact irrational ones in the place of intervals.

    def sign(self, value: Value) -> int:
        """-1, 0 or 1. Raises Undecided for an interval that reaches zero."""
        if isinstance(value, Interval):
            return value.sign()
        if value > 0:
            return 1
        return -1 if value < 0 else 0

    def exp(self, value: Value) -> Value:
        """exp of any number."""
        return _narrowed(Interval.around(value).exp())

    def log(self, value: Value) -> Value:
        """log of a positive number."""
        return _narrowed(Interval.around(value).log())

    def raised(self, base: Value, exponent: Value) -> Value:
        """A whole power of any number, or any power of a positive one."""
        if isinstance(exponent, Fraction) and exponent.denominator == 1:
            end = Interval.around(base).high
            bits = end.numerator.bit_length() + end.denominator.bit_length()
            if abs(exponent) * bits > MOST_BITS:
                raise Undecided("a power with too many digits")
            return base ** int(exponent)
        result = self.exp(exponent * self.log(base))
        if isinstance(result, Interval) and isinstance(exponent, Fraction):
            # A root may be rational, and then it is the simple fraction beside the interval.
            guess = result.low.limit_denominator(10**20)
            p, q = map(Fraction, exponent.as_integer_ratio())
            with suppress(Undecided):
                if self.raised(guess, q) == self.raised(base, p):
                    return guess
        return result

    # Statements.

    def is_distribution(self) -> bool:
        """Whether the weights are non-negative and sum to 1."""
        if any(self.sign(weight) < 0 for weight in self.weights):
            return False
        return self.sign(sum(self.weights) + -1) == 0

    def satisfies(self, given: Iterable[Term], *, where_defined: bool = False) -> bool:
        """Whether each hypothesis holds at all instances, or at all where it has a value."""
        for hypothesis in given:
            for at in self.placements(hypothesis):
                try:
                    if not self.value(hypothesis, at):
                        return False
                except Undefined:
                    if not where_defined:
                        return False
        return True

    def first_undefined(self, statements: Iterable[Term]) -> Undefined | None:
        """The first term without a value that the statements reach, at any instances."""
        try:
            for statement in statements:
                for at in self.placements(statement):
                    self.value(statement, at)
        except Undefined as undefined:
            return undefined
        return None


def _narrowed(interval: Interval) -> Value:
    """The interval, or its only point."""
    return interval.low if interval.low == interval.high else interval
