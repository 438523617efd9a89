"""Terms, and the one table of the operations that they are made of.

A term is frozen, and well sorted from the moment that it exists. A bound variable has a position
and no name, so terms that differ only in such names are equal, and nothing can be captured.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any, NamedTuple, NoReturn

from theorems.kernel.rejection import Rejected, require

# Equal parts are shared, so a short text can stand for a huge term. This bounds every walk.
MOST_NODES = 2_000_000


class Sort(Enum):
    """What a term stands for."""

    NUMBER = "number"
    CONDITION = "condition"
    INSTANCE = "instance"
    CLASS = "class"  # A whole number below its count.
    SAMPLE = "sample"  # As many instances as its count, each with its draws.
    LAW = "law"  # The chances of a draw, at each instance.


class TooLarge(Rejected):
    """A term has more than ``MOST_NODES`` nodes."""


class Term:
    """A formula. ``+``, ``-``, ``*``, ``/`` and ``**`` build larger ones, and simplify nothing."""

    sort: Sort
    op: str = ""  # The operation or binder at the top, if there is one.
    operands: tuple["Term", ...] = ()
    size = 1  # Its nodes, each counted wherever it stands.
    instances: tuple[str, ...] = ()  # The free ones, in order of first appearance.
    classes: tuple["Variable", ...] = ()  # The free ones and the free samples: all with a count.
    # For a class, how many there are, and for a sample, its size. Likewise for a binder of one.
    count: "Term | None" = None
    binds = 0  # How many variables it binds in its operands.
    reach = 0  # How far out of it a bound variable points. For a whole term, that is 0.
    _arguments: tuple[Any, ...]
    _hash: int

    def _freeze(self, arguments: tuple[Any, ...], **attributes: Any) -> None:
        """Set the attributes once. Two terms are equal if they were made from equal arguments."""
        attributes["_arguments"], attributes["_hash"] = arguments, hash(arguments)
        self.__dict__.update(attributes)

    def _sum_up(self, operands: tuple["Term", ...], binds: int = 0) -> None:
        """Set what a node knows of its operands, so that no walk is needed to learn it."""
        size, reach = 1, binds
        instances: tuple[str, ...] = ()
        classes: tuple[Variable, ...] = ()
        for operand in operands:
            size += operand.size
            if operand.reach > reach:
                reach = operand.reach
            if operand.instances and operand.instances != instances:
                instances = _merged(instances, operand.instances)
            if operand.classes and operand.classes != classes:
                classes = _merged(classes, operand.classes)
        if size > MOST_NODES:
            raise TooLarge(f"a formula is over the limit of {MOST_NODES:,} nodes")
        own = self.__dict__
        own["operands"], own["size"], own["reach"] = operands, size, reach - binds
        own["binds"], own["instances"], own["classes"] = binds, instances, classes

    def with_operands(self, operands: Sequence["Term"]) -> "Term":
        """The same node over other operands."""
        return self

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a term cannot be changed")

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if type(other) is not type(self) or self._hash != other._hash:
            return False
        return self._arguments == other._arguments

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        return type(self), self._arguments  # A hash is good in one process only.

    def __repr__(self) -> str:
        return self.key

    @cached_property
    def key(self) -> str:
        """A text that only equal terms share, by which they can be put in order."""
        return f"{type(self).__name__}({', '.join(map(repr, self._arguments))})"

    @cached_property
    def parts(self) -> tuple["Term", ...]:
        """The term and its parts, from left to right. One that is shared comes only once."""
        found: dict[int, Term] = {}
        pending = [self]
        while pending:
            if id(part := pending.pop()) not in found:
                found[id(part)] = part
                pending += part.operands[::-1]
        return tuple(found.values())

    @cached_property
    def dangling(self) -> frozenset[tuple[int, Sort, "Term | None"]]:
        """The index, sort and count of each bound variable that points out of the term."""
        inner = (each for operand in self.operands if operand.reach for each in operand.dangling)
        return frozenset([(i - self.binds, sort, n) for i, sort, n in inner if i >= self.binds])

    def __add__(self, other: "Term") -> "Term":
        return Apply("+", self, other)

    def __sub__(self, other: "Term") -> "Term":
        return Apply("-", self, other)

    def __mul__(self, other: "Term") -> "Term":
        return Apply("*", self, other)

    def __truediv__(self, other: "Term") -> "Term":
        return Apply("/", self, other)

    def __pow__(self, other: "Term") -> "Term":
        return Apply("**", self, other)

    def __neg__(self) -> "Term":
        return Apply("neg", self)


class Number(Term):
    """A rational number."""

    __match_args__ = ("value",)
    value: Fraction

    def __init__(self, numerator: Fraction | int, denominator: int = 1) -> None:
        is_ready = type(numerator) is Fraction and denominator == 1
        value = numerator if is_ready else Fraction(numerator, denominator)
        self._freeze(value.as_integer_ratio(), sort=Sort.NUMBER, value=value)


class Variable(Term):
    """A free name. One that stands for a number is a constant of the claim."""

    __match_args__ = ("name", "sort")
    name: str

    def __init__(self, name: str, sort: Sort = Sort.NUMBER, count: Term | None = None) -> None:
        _require_count(count, needed=sort in _COUNTED)
        self._freeze(
            (name, sort, count),
            name=name,
            sort=sort,
            count=count,
            instances=(name,) if sort is Sort.INSTANCE else (),
            classes=(self,) if count else (),
        )


class BoundVariable(Term):
    """A variable of an enclosing binder. Index 0 is the last variable of the nearest one."""

    __match_args__ = ("index",)
    index: int

    def __init__(self, index: int, sort: Sort, count: Term | None = None) -> None:
        require(index >= 0, "a bound variable has a negative index")
        _require_count(count, needed=sort in _COUNTED)
        self._freeze((index, sort, count), index=index, sort=sort, count=count, reach=index + 1)
        self.__dict__["dangling"] = frozenset([(index, sort, count)])


class Unknown(Term):
    """The value of an unknown function, at arguments of any sorts: ``k(x, x2)``, ``T[j, k]``.

    It is a number, or else one of ``count`` classes. What the function ``takes`` is told by the
    operands, unless one of them is a numeral that stands for a class.
    """

    __match_args__ = ("name", "operands")
    name: str
    takes: tuple[Sort, ...]

    def __init__(
        self, name: str, *operands: Term, takes: tuple[Sort, ...] = (), count: Term | None = None
    ) -> None:
        sorts = tuple([operand.sort for operand in operands])
        if takes and takes != sorts:
            fits = len(takes) == len(sorts) and all(map(_is_of_sort, operands, takes))
            require(fits, "an argument is of another sort than its function takes")
        are_values = sorts and _C not in sorts and Sort.LAW not in sorts
        require(are_values, "a function takes numbers, instances and classes")
        _require_count(count, needed=count is not None)
        own = {"name": name, "takes": takes or sorts, "count": count}
        self._freeze((name, takes or sorts, count, *operands), sort=_K if count else _N, **own)
        self._sum_up(operands)

    def with_operands(self, operands: Sequence[Term]) -> "Unknown":
        """The same function at other arguments."""
        return Unknown(self.name, *operands, takes=self.takes, count=self.count)

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        return partial(Unknown, takes=self.takes, count=self.count), (self.name, *self.operands)

    @cached_property
    def is_tabulated(self) -> bool:
        """Whether it takes only classes, and then perhaps one instance. Any other has formulas."""
        return all(sort is _K for sort in self.takes[:-1]) and self.takes[-1] in (_K, _X)

    @cached_property
    def at(self) -> tuple[Term, ...]:
        """The arguments that are instances."""
        return self._taken_as(Sort.INSTANCE)

    @cached_property
    def subscripts(self) -> tuple[Term, ...]:
        """Those that are classes."""
        return self._taken_as(_K)

    @cached_property
    def places(self) -> tuple[Term, ...]:
        """Those that are either, or samples."""
        return self._taken_as(Sort.INSTANCE, _K, Sort.SAMPLE)

    @cached_property
    def numbers(self) -> tuple[Term, ...]:
        """The others."""
        return self._taken_as(_N)

    def _taken_as(self, *sorts: Sort) -> tuple[Term, ...]:
        """The arguments of these sorts, in order."""
        return tuple(e for e, sort in zip(self.operands, self.takes, strict=True) if sort in sorts)


def entry(array: str, *operands: Term) -> Unknown:
    """``T[j, 0]`` or ``eta[k](x)``: each operand but an instance is a class."""
    takes = (each.sort if each.sort is Sort.INSTANCE else _K for each in operands)
    return Unknown(array, *operands, takes=tuple(takes))


class Member(Term):
    """``S[i]``: the instance at one position of a sample."""

    __match_args__ = ("sample", "index")
    sample: Term
    index: Term

    def __init__(self, sample: Term, index: Term) -> None:
        is_in_it = sample.sort is Sort.SAMPLE and is_among(index, sample.count)
        require(is_in_it, "a position is not one of a sample's")
        self._freeze((sample, index), sort=_X, sample=sample, index=index)
        self._sum_up((sample, index))

    def with_operands(self, operands: Sequence[Term]) -> Term:
        """That of another sample, or at another position."""
        return Member(*operands)


class Draw(Term):
    """The outcome of a random draw that comes with the instance ``at``.

    Its law is a ``chance``, and it is 1 or 0; or a ``choice`` of a sum, and it is one of the sum's
    classes, each with its term for a chance. Draws of different names are different coins.
    """

    __match_args__ = ("name", "at", "law")
    name: str
    at: Term
    law: "Binder"

    def __init__(self, name: str, at: Term, law: Term) -> None:
        is_a_law = isinstance(law, Binder) and law.sort is Sort.LAW
        require(at.sort is _X and is_a_law, "a draw needs an instance and a law")
        (chances,), is_a_choice = law.operands, law.op == "choice over"
        require(not is_a_choice or chances.op == "sum over", "a choice is not of a sum")
        count = chances.count if is_a_choice else None
        own = {"name": name, "at": at, "law": law, "count": count}
        self._freeze((name, at, law), sort=_K if count else _N, **own)
        self._sum_up((at, law))

    def with_operands(self, operands: Sequence[Term]) -> "Draw":
        """The draw of this name, at another instance or with another law."""
        return Draw(self.name, *operands)


class Apply(Term):
    """An operation of the table, on operands of the sorts that it takes."""

    __match_args__ = ("op", "operands")

    def __init__(self, op: str, *operands: Term) -> None:
        entry = operation(op)
        sorts = tuple([operand.sort for operand in operands])
        if sorts != entry.takes:
            if op in _TAKE_CLASSES:
                sorts = tuple([_N if sort is Sort.CLASS else sort for sort in sorts])
            if sorts != entry.sorts_of(len(operands)):
                raise Rejected(f"{op!r} has the wrong number of operands, or one of the wrong sort")
        arguments, own = (op, *operands), self.__dict__  # As ``_freeze``, which is slower.
        own["_arguments"], own["_hash"] = arguments, hash(arguments)
        own["op"], own["sort"] = op, entry.gives
        self._sum_up(operands)

    def with_operands(self, operands: Sequence[Term]) -> Term:
        """The same operation on other operands."""
        return Apply(self.op, *operands)

    @cached_property
    def definition(self) -> Term | None:
        """The table's definition of the operation, for these operands."""
        return OPERATIONS[self.op].definition(*self.operands)


class Binder(Term):
    """One of the ``REDUCTIONS`` of ``body``, which binds so many variables of one sort."""

    __match_args__ = ("reduction", "ranges_over", "body")
    reduction: str
    ranges_over: Sort
    body: Term

    def __init__(
        self, reduction: str, ranges_over: Sort, count: Term | None, body: Term, binds: int = 1
    ) -> None:
        entry = REDUCTIONS.get(reduction)
        if entry is None or entry.takes is not body.sort or ranges_over not in entry.ranges_over:
            what = f"a {body.sort.value} over each {ranges_over.value}"
            raise Rejected(f"{reduction!r} cannot be taken of {what}")
        is_joint = entry.is_joint and ranges_over is _X
        require(binds >= 0 if is_joint else binds == 1, "a binder has too many variables")
        _require_count(count, needed=ranges_over in _COUNTED)
        for index, its_sort, its_count in body.dangling:
            is_right = index >= binds or (its_sort is ranges_over and its_count == count)
            require(is_right, "a bound variable is of another sort than its binder")
        self._sum_up((body,), binds)
        own = {"reduction": reduction, "ranges_over": ranges_over, "count": count, "body": body}
        arguments = (reduction, ranges_over, count, body, binds)
        self._freeze(arguments, op=f"{reduction} over", sort=entry.gives, **own)

    def with_operands(self, operands: Sequence[Term]) -> Term:
        """The same reduction of another body."""
        (body,) = operands
        return Binder(self.reduction, self.ranges_over, self.count, body, self.binds)

    @cached_property
    def definition(self) -> Term | None:
        """A condition says that its indicator is positive. To the arithmetic, that is a variable.

        Over classes it is the least indicator for ``all``, and the greatest for ``any``.
        """
        if self.sort is not _C:
            return None
        if self.ranges_over is not _K:
            return Apply(">", Apply("ind", self), ZERO)
        extreme = "min" if self.reduction == "all" else "max"
        return Apply(">", Binder(extreme, _K, self.count, Apply("ind", self.body)), ZERO)


class Average(Binder):
    """The binder ``E``: the mean of ``body`` over ``draws`` independent instances.

    Where that does not exist, it counts as 0.
    """

    __match_args__ = ("draws", "body")  # type: ignore[assignment]
    draws: int

    def __init__(self, draws: int, body: Term) -> None:
        super().__init__("E", Sort.INSTANCE, None, body, draws)
        self._freeze((draws, body), draws=draws)

    def with_operands(self, operands: Sequence[Term]) -> Term:
        """The average of another body."""
        return Average(self.draws, *operands)


def _merged(first: tuple[Any, ...], second: tuple[Any, ...]) -> tuple[Any, ...]:
    """Each once, in order of first appearance."""
    return tuple(dict.fromkeys(first + second)) if first else second


def _require_count(count: Term | None, needed: bool) -> None:
    """A count is a whole number from 1 up, or a constant that stands for any such number."""
    is_constant = isinstance(count, Variable) and count.sort is Sort.NUMBER
    is_fixed = isinstance(count, Number) and is_whole(count) and count.value >= 1
    require(is_constant or is_fixed if needed else count is None, "a class needs a count")


def _is_of_sort(term: Term, sort: Sort) -> bool:
    """A numeral is a number, and may stand for a class."""
    return is_class(term) if sort is _K else term.sort is sort


def is_class(term: Term) -> bool:
    """Whether the term is a class of some count. A number from 0 up is one of a fixed count."""
    if isinstance(term, Number):
        return is_whole(term) and term.value >= 0
    return term.sort is Sort.CLASS


def is_among(term: Term, count: Term | None) -> bool:
    """Whether the term is surely one of this many classes."""
    if isinstance(term, Number) and isinstance(count, Number):
        return is_class(term) and term.value < count.value
    return term.sort is Sort.CLASS and term.count == count


def is_in_range(term: Term, sort: Sort, count: Term | None) -> bool:
    """Whether the term is a whole one, and among those that a variable of this kind ranges over."""
    if sort is _K:
        return term.reach == 0 and is_among(term, count)
    is_of_the_size = sort is not Sort.SAMPLE or term.count == count
    return term.reach == 0 and term.sort is sort and is_of_the_size


def _nothing(*_: Term) -> None:
    """What most entries of the table say to each question."""


@dataclass(frozen=True)
class Operation:
    """An entry of the table. Its functions take the operands, and return a term.

    An entry with a ``definition`` needs no other code: every part of noiseproof goes through it.
    """

    takes: tuple[Sort, ...]
    gives: Sort
    # The same value in more basic operations, wherever it has one. None where it is basic itself.
    definition: Callable[..., Term | None] = _nothing
    # What it needs, beyond defined operands, to have a value. None if that is nothing.
    domain: Callable[..., Term | None] = _nothing
    # Given the operands before one, when that one is looked at. None if it always is.
    reaches: Callable[..., Term | None] = _nothing
    variadic: bool = False

    def sorts_of(self, how_many: int) -> tuple[Sort, ...]:
        """The sorts that its operands must have, when there are this many."""
        return self.takes * how_many if self.variadic else self.takes

    @cached_property
    def template(self) -> Term | None:
        """The definition with its operands as bound variables, the last with index 0."""
        last = len(self.takes) - 1
        return self.definition(*(BoundVariable(last - i, s) for i, s in enumerate(self.takes)))


class Reduction(NamedTuple):
    """An entry of the table of binders."""

    takes: Sort
    gives: Sort
    ranges_over: tuple[Sort, ...]
    is_joint: bool = False  # Whether it binds any number of instances at once.


def operation(name: str) -> Operation:
    """The table's entry. An unknown operation is never given a meaning."""
    if name not in OPERATIONS:
        raise Rejected(f"{name!r} is not an operation")
    return OPERATIONS[name]


def is_whole(term: Term) -> bool:
    """Whether the term is a whole number, as it stands."""
    return isinstance(term, Number) and term.value.denominator == 1


def folded(op: str, *operands: Term) -> Term:
    """As ``Apply``, except that ``-3`` and ``1/2`` are single numbers."""
    match op, operands:
        case "neg", (Number(a),):
            return Number(-a)
        case "/", (Number(a), Number(b)) if b != 0:
            return Number(a / b)
    return Apply(op, *operands)


def rebuilt(term: Term, operands: Sequence[Term]) -> Term:
    """The same node, once numbers have been put into its operands.

    A variable exponent stays one, as ``2 + 0``, since a fixed one would allow a negative base.
    """
    if not isinstance(term, Apply):
        return term.with_operands(operands)
    last, was = operands[-1:], term.operands[-1:]
    if term.op == "**" and isinstance(last[0], Number) and not isinstance(was[0], Number):
        return operands[0] ** (operands[1] + ZERO)
    return folded(term.op, *operands)


def unfold(term: Term) -> Term:
    """The term with the operation at its top replaced by its definition, if it has one."""
    if term.op not in _BASIC and isinstance(term, (Apply, Binder)):
        return term.definition or term
    return term


def _sign(a: Term) -> Term:
    """1, -1 or 0."""
    otherwise = Apply("if", Apply("<", a, ZERO), MINUS_ONE, ZERO)
    return Apply("if", Apply(">", a, ZERO), ONE, otherwise)


def _indicator(condition: Term) -> Term | None:
    """That of a statement about all numbers, instances or samples is basic."""
    is_basic = isinstance(condition, Binder) and condition.ranges_over is not _K
    return None if is_basic else Apply("if", condition, ONE, ZERO)


def _power(base: Term, exponent: Term) -> Term | None:
    """A whole power from 0 up is basic, and so is a root ``a**(1/q)``. The rest reduce to them."""
    if not isinstance(exponent, Number):
        positive = Apply("exp", exponent * Apply("log", base))
        return Apply("if", Apply("==", base, ZERO), ZERO, positive)
    p, q = exponent.value.as_integer_ratio()
    if p < 0:
        return ONE / base ** Number(-p, q)
    if p > 1 and q > 1:
        return (base ** Number(1, q)) ** Number(p)
    return None


def _power_domain(base: Term, exponent: Term) -> Term | None:
    """Only a fixed whole exponent allows a negative base. Zero needs a positive exponent, or 0."""
    if not isinstance(exponent, Number):
        at_zero = Apply("and", Apply("==", base, ZERO), Apply(">", exponent, ZERO))
        return Apply("or", Apply(">", base, ZERO), at_zero)
    if is_whole(exponent):
        return Apply("!=", base, ZERO) if exponent.value < 0 else None
    return Apply(">" if exponent.value < 0 else ">=", base, ZERO)


def _quotient_domain(_: Term, divisor: Term) -> Term | None:
    """The divisor is not zero."""
    if isinstance(divisor, Number) and divisor != ZERO:
        return None
    return Apply("!=", divisor, ZERO)


def _joined(op: str, parts: tuple[Term, ...]) -> Term:
    """One part stands alone, as its text would be read."""
    return parts[0] if len(parts) == 1 else Apply(op, *parts)


def _branch_reached(condition: Term, *then: Term) -> Term:
    """The first branch of an ``if`` is reached where the condition holds, the second elsewhere."""
    return Apply("not", condition) if then else condition


ZERO, ONE, MINUS_ONE = Number(0), Number(1), Number(-1)
# The signs of left - right under which each comparison holds.
SIGNS = MappingProxyType(
    {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
)
# In a polynomial and in a comparison, a class counts as its number.
_TAKE_CLASSES = frozenset({"+", "-", "*", "neg", *SIGNS})
_N, _C, _K, _X = Sort.NUMBER, Sort.CONDITION, Sort.CLASS, Sort.INSTANCE
_COUNTED = (_K, Sort.SAMPLE)
REDUCTIONS = MappingProxyType(
    {
        **dict.fromkeys(("sum", "prod", "max", "min"), Reduction(_N, _N, (_K,))),
        **dict.fromkeys(("all", "any"), Reduction(_C, _C, (_N, _X, _K, Sort.SAMPLE))),
        "E": Reduction(_N, _N, (_X, Sort.SAMPLE), is_joint=True),
        "exists": Reduction(_N, _C, (_X, Sort.SAMPLE), is_joint=True),  # That average does.
        **dict.fromkeys(("chance", "choice"), Reduction(_N, Sort.LAW, (_X,))),
    }
)
OPERATIONS = MappingProxyType(
    {
        "+": Operation((_N, _N), _N),
        "-": Operation((_N, _N), _N),
        "*": Operation((_N, _N), _N),
        "/": Operation((_N, _N), _N, domain=_quotient_domain),
        "**": Operation((_N, _N), _N, _power, _power_domain),
        "neg": Operation((_N,), _N),
        "if": Operation((_C, _N, _N), _N, reaches=_branch_reached),
        "exp": Operation((_N,), _N),
        "log": Operation((_N,), _N, domain=lambda a: Apply(">", a, ZERO)),
        "sqrt": Operation((_N,), _N, lambda a: a ** Number(1, 2), lambda a: Apply(">=", a, ZERO)),
        "sigmoid": Operation((_N,), _N, lambda a: ONE / (ONE + Apply("exp", folded("neg", a)))),
        "abs": Operation((_N,), _N, lambda a: Apply("if", Apply(">=", a, ZERO), a, -a)),
        "sign": Operation((_N,), _N, _sign),
        "min": Operation((_N, _N), _N, lambda a, b: Apply("if", Apply("<=", a, b), a, b)),
        "max": Operation((_N, _N), _N, lambda a, b: Apply("if", Apply(">=", a, b), a, b)),
        "ind": Operation((_C,), _N, _indicator),
        **{comparison: Operation((_N, _N), _C) for comparison in SIGNS},
        "not": Operation((_C,), _C),
        "iff": Operation((_C, _C), _C),
        "and": Operation((_C,), _C, reaches=lambda *before: _joined("and", before), variadic=True),
        "or": Operation(
            (_C,), _C, reaches=lambda *before: Apply("not", _joined("or", before)), variadic=True
        ),
        "implies": Operation(
            (_C, _C), _C, lambda p, q: Apply("or", Apply("not", p), q), reaches=lambda p: p
        ),
    }
)
_BASIC = frozenset(op for op, entry in OPERATIONS.items() if entry.definition is _nothing)
TRUE, FALSE = Apply("and"), Apply("or")
# The operations that are written as calls, as in ``abs(a)``.
CALLED = frozenset(filter(str.isidentifier, OPERATIONS)) - {"neg", "if", "not", "and", "or"}
