"""A SymPy expression as a syntax tree. Nothing is simplified or evaluated on the way."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import pairwise
from types import MappingProxyType

import sympy
from sympy.core.function import AppliedUndef, UndefinedFunction
from sympy.core.relational import Relational
from sympy.logic import boolalg

from theorems.kernel.terms import SIGNS
from theorems.language.decimals import as_typed, exactly
from theorems.language.definitions import Definition
from theorems.language.errors import MAX_NESTING, NOWHERE, TOO_DEEP, Place, quote
from theorems.language.names import canonical_name
from theorems.language.parser import BUILT_IN, Parsed
from theorems.language.printer import number_name, text
from theorems.language.sorts import Sorts
from theorems.language.sympy_conditions import POINT, Property, Quantifier
from theorems.language.syntax import (
    Call,
    Literal,
    Loop,
    Name,
    Operator,
    Reduction,
    Syntax,
    joined,
    names_in,
    parts,
)
from theorems.language.vocabulary import VOCABULARY

CALLS = {
    **{sympy.Abs: "abs", sympy.Min: "min", sympy.Max: "max", sympy.sign: "sign"},
    **{sympy.exp: "exp", sympy.log: "log", boolalg.Implies: "implies"},
}
OURS = ("E", "ind", "sigmoid")  # SymPy has none of these, so ``theorems.notation`` names them.
SIGN_NAMES = {-1: "negative", 0: "zero", 1: "positive"}
# What SymPy knows of a symbol that may be any real number, or any of one sign.
OF_ANY_REAL: dict[str, bool | None] = {
    **dict.fromkeys(["real", "finite", "commutative"], True),
    **dict.fromkeys(["integer", "even", "odd", "rational", "irrational"]),
    **dict.fromkeys(["algebraic", "transcendental"]),
}
OF_ANY_WHOLE = {"even": None, "odd": None, "prime": None, "composite": None}
# The names that a let or a parameter makes callable, and how many subscripts each let takes.
Redefined = Mapping[str, int | None]


class Converter:
    """Converts the formulas of one claim, and collects the assumptions on its symbols."""

    def __init__(self, functions: frozenset[str] = frozenset()) -> None:
        """The ``functions`` are declared to take numbers."""
        self._functions = functions
        # SymPy has already used these to simplify, so they must become hypotheses.
        self._assumed: dict[Operator, None] = {}
        self._signed_functions: dict[str, str] = {}  # How each of their values compares with 0.
        self._signs: dict[tuple[type, str], str] = {}
        self._symbols: dict[str, sympy.Symbol] = {}
        self._whole: dict[str, Place] = {}  # The names that are declared to be whole numbers.
        # These belong to the formula at hand.
        self._place = NOWHERE
        self._redefined: Redefined = {}
        self._converted: dict[sympy.Basic, Syntax] = {}
        self._notes: list[str] = []
        self._bound: dict[sympy.Symbol, str] = {}  # By the quantifiers around, with their ranges.

    def convert(
        self, expression: sympy.Basic, statement: str, redefined: Redefined = MappingProxyType({})
    ) -> Parsed:
        self._place, self._redefined = Place(statement), redefined
        self._converted, self._notes, self._bound = {}, [], {}
        try:
            return Parsed(self._convert(expression, 0), tuple(self._notes))
        except RecursionError:
            raise self._place.error(TOO_DEEP) from None

    def declare(self, function: sympy.Basic) -> None:
        """Its sign counts even if every formula is text."""
        self.convert(function, "functions")
        if not isinstance(function, UndefinedFunction):
            raise self._place.error(f"{quote(function)} is not a function; pass Function('phi')")

    def hypotheses(self, arities: Mapping[str, int]) -> list[Syntax]:
        """The declared signs. That of a function of numbers holds at all of them."""
        found: list[Syntax] = [*self._assumed]
        for name, op in self._signed_functions.items():
            variables: list[str] = []
            while len(variables) < arities.get(name, 0):
                variables.append(number_name([name, *variables]))
            loops = tuple(Loop(Name(each), None, over_reals=True) for each in variables)
            value = Call(name, tuple(map(Name, variables)))
            if loops:
                found.append(Reduction("all", self._compared_with_0(op, value), loops))
        return found

    @property
    def signed_names(self) -> set[str]:
        return {*(names_in(each)[0] for each in self._assumed), *self._signed_functions}

    def refuse_assumptions(self, definition: Definition) -> None:
        """A parameter stands for any argument, so a sign that SymPy has relied on may not hold."""
        if names := self.signed_names.intersection(
            definition.parameters, names_in(definition.body)
        ):
            raise self._place.error(
                f"the parameter {min(names)} has a declared sign; use real=True"
            )

    def require_whole_numbers(self, sorts: Sorts) -> None:
        """SymPy may have relied on a symbol's being whole, which only a class or a count is."""
        counts = {text(count) for count in (*sorts.counts.values(), *sorts.fixed)}
        for name, place in self._whole.items():
            if name not in sorts.counts and name not in counts:
                problem = f"{name} has integer=True, but claims range over the real numbers"
                raise place.error(f"{problem}; declare only real=True or a sign")

    def _convert(self, node: sympy.Basic, depth: int) -> Syntax:
        # SymPy shares equal parts, so written out an expression can be exponentially larger.
        if node not in self._converted:
            if depth > MAX_NESTING:
                raise self._place.error(TOO_DEEP)
            self._converted[node] = self._convert_once(node, depth)
        return self._converted[node]

    def _each(self, nodes: Iterable[sympy.Basic], depth: int) -> list[Syntax]:
        return [self._convert(node, depth + 1) for node in nodes]

    def _operator(self, op: str, *operands: Syntax) -> Operator:
        return Operator(op, operands, place=self._place)

    def _built_in(self, name: str, *operands: Syntax) -> Call:
        if name in self._redefined:
            problem = f"SymPy's {name} would be read as the let or parameter {name}; rename that"
            raise self._place.error(problem)
        return Call(name, operands, place=self._place)

    def _convert_once(self, node: sympy.Basic, depth: int) -> Syntax:
        if isinstance(node, sympy.Rational):
            return exactly(Fraction(node.p, node.q), self._place)
        if isinstance(node, sympy.Float):
            number = as_typed(str(node), float(node), self._place)
            self._notes += number.notes
            return number.tree
        if isinstance(node, sympy.Symbol):
            return self._symbol(node)
        if isinstance(node, AppliedUndef):
            return self._function(node, depth)
        if isinstance(node, sympy.FunctionClass):
            return self._passed(node)
        if isinstance(node, sympy.IndexedBase):  # An array that is passed, as to simplex.
            return Name(self._name(str(node.label)), str(node.label), place=self._place)
        if isinstance(node, sympy.Indexed):
            return self._entry(node, depth)
        if isinstance(node, sympy.Sum):
            return self._total(node, depth)
        if isinstance(node, sympy.KroneckerDelta):
            return self._built_in("ind", self._operator("==", *self._each(node.args[:2], depth)))
        if node is sympy.E:
            return self._built_in("exp", Literal(Fraction(1)))
        if isinstance(node, sympy.Add):
            return self._sum(node, depth)
        if isinstance(node, sympy.Mul) or _is_reciprocal(node):
            return self._product(node, depth)
        if isinstance(node, sympy.Pow) and node.exp == sympy.S.Half:
            return self._built_in("sqrt", *self._each([node.base], depth))
        if isinstance(node, sympy.Pow):
            return self._operator("**", *self._each(node.args, depth))
        if isinstance(node, sympy.Piecewise):
            return self._piecewise(node, depth)
        if type(node) in CALLS:
            return self._built_in(CALLS[type(node)], *self._each(node.args, depth))
        return self._condition(node, depth)

    def _condition(self, node: sympy.Basic, depth: int) -> Syntax:
        if isinstance(node, boolalg.BooleanAtom):
            return self._operator("and" if node else "or")
        if isinstance(node, Relational):
            return self._operator(node.rel_op, *self._each(node.args, depth))
        if isinstance(node, boolalg.And | boolalg.Or):
            op = "and" if isinstance(node, boolalg.And) else "or"
            return self._operator(op, *_in_reading_order(self._each(node.args, depth)))
        if isinstance(node, Quantifier):
            return self._quantified(node, depth)
        if isinstance(node, Property):
            word, value, *numbers = node.args
            if word.name in self._functions:
                raise self._place.error(f"{word} reads two ways; rename your function {word}")
            return self._built_in(word.name, self._passed(value.func), *self._each(numbers, depth))
        if isinstance(node, boolalg.Not):
            return self._operator("not", *self._each(node.args, depth))
        if isinstance(node, boolalg.ITE):
            return self._operator("if", *self._each(node.args, depth))
        if isinstance(node, boolalg.Equivalent):
            links = [
                self._built_in("iff", *pair) for pair in pairwise(self._each(node.args, depth))
            ]
            return links[0] if len(links) == 1 else self._operator("and", *links)
        raise self._place.error(
            f"SymPy's {type(node).__name__} in {quote(str(node))} is outside the claim language; "
            "use real symbols, arithmetic, comparisons, Piecewise, Abs, Min, Max, exp, log and Sum"
        )

    def _quantified(self, node: Quantifier, depth: int) -> Reduction:
        """SymPy has relied on the variable's sign, so the loop keeps to numbers of that sign."""
        reduction, over, symbol, condition = node.args
        outside = self._bound, self._converted
        self._bound, self._converted = {**self._bound, symbol: over.name}, {}
        variable = self._symbol(symbol)
        op = self._sign_of(symbol, variable.name, may_be_whole=False)
        if op and over.name == "instances":
            raise self._place.error(f"the instance {variable.name} has a sign; use a plain Symbol")
        narrowed = (self._compared_with_0(op, variable),) if op else ()
        loop = Loop(variable, None, narrowed, over.name == "reals", place=self._place)
        body = self._convert(condition, depth + 1)
        self._bound, self._converted = outside
        if isinstance(body, Reduction) and body.name == reduction.name:
            return Reduction(body.name, body.body, (loop, *body.loops), place=self._place)
        return Reduction(reduction.name, body, (loop,), place=self._place)

    def _passed(self, function: sympy.FunctionClass) -> Name:
        """A function that is named and not called, as in ``convex(phi)``."""
        if function in CALLS:
            return Name(self._built_in(CALLS[function]).name, place=self._place)
        if not isinstance(function, UndefinedFunction):
            raise self._place.error(f"SymPy's {function.__name__} is outside the claim language")
        spelt, name = function.__name__, self._name(function.__name__)
        self._refuse_built_in(name, spelt)
        value = function(*[POINT] * (min(function.nargs) if function.nargs.is_FiniteSet else 1))
        if self._is_declared(name):
            self._assume(value, Call(name, ()))
        elif self._sign_of(value, name):
            raise self._place.error(
                f"{name} has a declared sign, which cannot be assumed of a name alone; use "
                "real=True, or list it under functions"
            )
        return Name(name, spelt, place=self._place)

    def _is_declared(self, name: str) -> bool:
        return name in self._functions and name not in self._redefined

    def _refuse_built_in(self, name: str, spelt: str) -> None:
        if name in BUILT_IN and spelt not in OURS and name not in self._redefined:
            raise self._place.error(
                f"Function({spelt!r}) reads two ways; use SymPy's own {name}, or rename it"
            )

    def _entry(self, node: sympy.Indexed, depth: int) -> Call:
        spelt, subscripts = str(node.base.label), tuple(self._each(node.indices, depth))
        entry = Call(self._name(spelt), (), (), spelt, subscripts, place=self._place)
        self._assume(node, entry)
        return entry

    def _total(self, node: sympy.Sum, depth: int) -> Reduction:
        loops = []
        whole_before = set(self._whole)
        for symbol, first, last in reversed(node.limits):
            variable = self._convert(symbol, depth + 1)
            if first != 0 or not isinstance(variable, Name):
                raise self._place.error("a Sum runs over all classes; write Sum(e, (k, 0, K - 1))")
            loops.append(Loop(variable, self._convert(last + 1, depth + 1), place=self._place))
        body = self._convert(node.function, depth + 1)
        for name in {loop.variable.name for loop in loops} - whole_before:
            self._whole.pop(name, None)
        self._converted = {}  # So that the same symbol is noted again where it is free.
        return Reduction("sum", body, tuple(loops), place=self._place)

    def _piecewise(self, node: sympy.Piecewise, depth: int) -> Syntax:
        *pieces, last = node.args
        if last.cond is not sympy.true:
            raise self._place.error("a Piecewise must end with (value, True)")
        result = self._convert(last.expr, depth + 1)
        for piece in reversed(pieces):
            result = self._operator("if", *self._each([piece.cond, piece.expr], depth), result)
        return result

    def _sum(self, node: sympy.Add, depth: int) -> Syntax:
        terms = []
        for term in sorted(node.as_ordered_terms(), key=_is_negated):
            sign, size = ("-", _negate(term)) if _is_negated(term) else ("+", term)
            terms.append((sign, self._convert(size, depth + 1)))
        return joined(terms, self._place)

    def _product(self, node: sympy.Basic, depth: int) -> Syntax:
        if _is_negated(node):
            return self._operator("neg", self._convert(_negate(node), depth + 1))
        above, below = [], []
        for factor in sympy.Mul.make_args(node):
            if factor.is_Rational:
                if factor.p != 1:
                    above.append(sympy.Integer(factor.p))
                if factor.q != 1:
                    below.append(sympy.Integer(factor.q))
            elif not _is_reciprocal(factor):
                above.append(factor)
            elif factor.exp == -1:
                below.append(factor.base)
            else:
                below.append(sympy.Pow(factor.base, -factor.exp, evaluate=False))
        top = self._multiplied(above or [sympy.S.One], depth)
        return self._operator("/", top, self._multiplied(below, depth)) if below else top

    def _multiplied(self, factors: list[sympy.Basic], depth: int) -> Syntax:
        return joined([("*", factor) for factor in self._each(factors, depth)], self._place)

    def _symbol(self, symbol: sympy.Symbol) -> Name:
        name = Name(self._name(symbol.name), symbol.name, place=self._place)
        if self._symbols.setdefault(name.name, symbol) != symbol:
            raise self._place.error(f"two different SymPy symbols are named {name.name!r}; use one")
        if symbol not in self._bound:
            self._assume(symbol, name)
        return name

    def _function(self, node: AppliedUndef, depth: int) -> Call:
        spelt = node.func.__name__
        name, arguments = self._name(spelt), self._each(node.args, depth)
        self._refuse_built_in(name, spelt)
        keywords: list[tuple[str, Syntax]] = []
        if getattr(node.func, "vocabulary", False):  # SymPy passes every argument by position.
            word = VOCABULARY[name]
            passed = zip(word.parameters, arguments, strict=True)
            keywords = [(key, value) for key, value in passed if key in word.by_keyword]
            arguments = arguments[: len(word.by_position)]
        split = self._subscripts_of(name, arguments)
        subscripts, others = tuple(arguments[:split]), tuple(arguments[split:])
        call = Call(name, others, tuple(keywords), spelt, subscripts, place=self._place)
        self._assume(node, call)
        return call

    def _subscripts_of(self, name: str, arguments: list[Syntax]) -> int:
        """SymPy cannot call an entry, so ``eta(k, x)`` stands for ``eta[k](x)``."""
        if name in self._redefined:
            return self._redefined[name] or 0
        takes_numbers = name in BUILT_IN or name in VOCABULARY or name in self._functions
        return 0 if takes_numbers else max(0, len(arguments) - 1)

    def _name(self, spelt: str) -> str:
        try:
            name = canonical_name(spelt)
        except ValueError as problem:
            raise self._place.error(str(problem)) from None
        if name in ("True", "False"):
            raise self._place.error(f"{name!r} cannot be a name; rename the symbol")
        return name

    def _assume(self, node: sympy.Basic, written: Name | Call) -> None:
        """Record a declared sign, and refuse any other assumption."""
        name = written.name
        op = self._sign_of(node, name)
        if self._signs.setdefault((type(written), name), op) != op:
            raise self._place.error(f"two different SymPy functions are named {name!r}; use one")
        if not op:
            return
        if isinstance(written, Call) and self._is_declared(name):
            self._signed_functions[name] = op
        elif any(self._bound.get(each) == "reals" for each in node.free_symbols):
            raise self._place.error(
                f"{name} has a declared sign and is given a quantified number; use real=True, "
                "and state the sign as a hypothesis"
            )
        else:
            self._assumed[self._compared_with_0(op, written)] = None

    def _sign_of(self, node: sympy.Basic, name: str, *, may_be_whole: bool = True) -> str:
        """How it is declared to compare with 0, if at all."""
        is_symbol = may_be_whole and isinstance(node, sympy.Symbol)
        if is_whole := is_symbol and node.is_integer and not node.is_zero:
            self._whole.setdefault(name, self._place)
        for fact, usual in (OF_ANY_WHOLE if is_whole else OF_ANY_REAL).items():
            declared = getattr(node, f"is_{fact}")
            if declared not in (None, usual) and not node.is_zero:
                problem = f"{name} has {fact}={declared}, but claims range over the real numbers"
                raise self._place.error(f"{problem}; declare only real=True or a sign")
        signs = {s for s, word in SIGN_NAMES.items() if getattr(node, f"is_{word}") is not False}
        return next((op for op in SIGNS if SIGNS[op] == signs), "")

    def _compared_with_0(self, op: str, value: Syntax) -> Operator:
        return self._operator(op, value, Literal(Fraction(0)))


def _is_reciprocal(node: sympy.Basic) -> bool:
    return isinstance(node, sympy.Pow) and node.exp.is_Rational and bool(node.exp < 0)


def _is_negated(node: sympy.Basic) -> bool:
    first = sympy.Mul.make_args(node)[0]
    return bool(first.is_Number and first.is_finite and first < 0)


def _negate(node: sympy.Basic) -> sympy.Basic:
    first, *rest = sympy.Mul.make_args(node)
    factors = rest if first == -1 and rest else [-first, *rest]
    return sympy.Mul(*factors, evaluate=False)


def _in_reading_order(conditions: list[Syntax]) -> list[Syntax]:
    """SymPy sorts the parts of And and Or. Put those that can guard first, and re-join chains."""
    sides = [
        each.operands for each in conditions if isinstance(each, Operator) and each.op in SIGNS
    ]

    def links_before(condition: Syntax) -> int:
        links, start = 0, condition.children[:1]
        while links < len(conditions):
            earlier = [left for left, right in sides if (right,) == start]
            if not earlier:
                break
            links, start = links + 1, (earlier[0],)
        return links

    def order(condition: Syntax) -> tuple[bool, int]:
        may_be_undefined = any(map(_has_a_domain, parts(condition)))
        return may_be_undefined, links_before(condition) if isinstance(condition, Operator) else 0

    return sorted(conditions, key=order)


def _has_a_domain(part: Syntax) -> bool:
    match part:
        case Operator("/", (_, divisor)):
            return not isinstance(divisor, Literal)
        case Operator("**", (_, Literal(power))):
            return power < 0 or power.denominator != 1
        case Operator("**") | Call("sqrt" | "log"):
            return True
    return False
