"""A SymPy expression as a syntax tree. Nothing is simplified or evaluated on the way."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from types import MappingProxyType

import sympy
from sympy.core.function import AppliedUndef, UndefinedFunction
from sympy.core.relational import Relational
from sympy.logic import boolalg

from theorems.language.averages import MOMENTS
from theorems.language.decimals import as_typed, exactly
from theorems.language.definitions import Definition
from theorems.language.errors import MAX_NESTING, NOWHERE, TOO_DEEP, Place, quote
from theorems.language.names import canonical_name
from theorems.language.parser import BUILT_IN, Parsed
from theorems.language.slips import is_spelt_as_an_instance
from theorems.language.sorts import Sorts
from theorems.language.sympy_assumptions import Assumptions, compared_with_0, declared_sign
from theorems.language.sympy_binders import NamedAverage, SealingFunction, Sum
from theorems.language.sympy_coins import Chance, Choice, Coins
from theorems.language.sympy_complex import (
    ANGLES,
    KEEP_ABS,
    has_a_real_reading,
    real_reading,
    refuse_widened_logarithms,
)
from theorems.language.sympy_conditions import POINT, Property, Quantifier
from theorems.language.sympy_escapes import Fold, Folds
from theorems.language.sympy_loops import Looping
from theorems.language.sympy_order import in_reading_order
from theorems.language.sympy_scoping import Binder
from theorems.language.sympy_sealing import Sealed, nodes
from theorems.language.syntax import (
    Call,
    Literal,
    Loop,
    Name,
    Operator,
    Reduction,
    Syntax,
    joined,
)
from theorems.language.vocabulary import VOCABULARY

CALLS = {
    **{sympy.Abs: "abs", sympy.Min: "min", sympy.Max: "max", sympy.sign: "sign"},
    **{sympy.exp: "exp", sympy.log: "log", sympy.tanh: "tanh", boolalg.Implies: "implies"},
}
WORDS = frozenset({*BUILT_IN, *VOCABULARY, *MOMENTS})  # They take numbers, and no subscript.
OURS = ("E", "ind", "sigmoid")  # SymPy has none of these, so ``theorems.notation`` names them.
# The names that a let or a parameter makes callable, and how many subscripts each let takes.
Redefined = Mapping[str, int | None]


class Converter:
    """Converts the formulas of one claim, and collects the ``assumptions`` on its symbols."""

    def __init__(self, functions: Collection[str] = (), instances: Collection[str] = ()) -> None:
        """The ``functions`` are declared to take a number, and the ``instances`` to be such."""
        self._functions, self._instances = functions, instances
        self.assumptions = Assumptions(WORDS)
        self._symbols: dict[str, sympy.Symbol] = {}
        self._coins = Coins()
        self._formulas: list[tuple[Syntax, Folds]] = []
        # These belong to the formula at hand.
        self._place = NOWHERE
        self._redefined: Redefined = {}
        self._converted: dict[sympy.Basic, Syntax] = {}
        self._bound: dict[sympy.Symbol, str] = {}  # By the loops around, with their ranges.
        self._folds = Folds(NOWHERE)
        self._met: list[sympy.Basic] = []

    def convert(
        self, expression: sympy.Basic, statement: str, redefined: Redefined = MappingProxyType({})
    ) -> Parsed:
        self._place, self._redefined = Place(statement), redefined
        self._converted, self._bound, self._met = {}, {}, []
        parameters = frozenset(name for name, split in redefined.items() if split is None)
        self._folds = Folds(self._place, parameters)
        try:
            tree = self._convert(expression, 0)
            self._coins.refuse_repeats(tree, self._place)
        except RecursionError:
            raise self._place.error(TOO_DEEP) from None
        refuse_widened_logarithms(self._met, self._place)
        if self._folds.found:
            self._formulas.append((tree, self._folds))
        return Parsed(tree)

    def declare(self, function: sympy.Basic) -> None:
        """Its sign counts even if every formula is text."""
        self.convert(function, "functions")
        if not isinstance(function, UndefinedFunction):
            raise self._place.error(f"{quote(function)} is not a function; pass Function('phi')")

    def refuse_escapes(self, lets: Mapping[str, Definition], sorts: Sorts) -> None:
        """Refuse each formula in which SymPy may have moved a condition out of its binder."""
        for tree, folds in self._formulas:
            folds.refuse_escapes(tree, lets, sorts)

    def _convert(self, node: sympy.Basic, depth: int) -> Syntax:
        # SymPy shares equal parts, so written out an expression can be exponentially larger.
        if node not in self._converted:
            if depth > MAX_NESTING:
                raise self._place.error(TOO_DEEP)
            self._met.append(node)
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
        self._refuse_declared(name)
        return Call(name, operands, place=self._place)

    def _refuse_declared(self, word: str) -> None:
        if word in self._functions:
            raise self._place.error(f"{word} reads two ways; rename your function {word}")

    def _convert_once(self, node: sympy.Basic, depth: int) -> Syntax:
        if isinstance(node, sympy.Rational):
            return exactly(Fraction(node.p, node.q), self._place)
        if isinstance(node, sympy.Float):
            return as_typed(str(node), float(node), self._place)
        if isinstance(node, sympy.Symbol | sympy.Idx):
            return self._symbol(node)
        if isinstance(node, Sealed):
            return self._convert(node.formula, depth)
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
        if isinstance(node, NamedAverage):
            loops, body = self._looped(node, "instances", depth)
            self._refuse_declared(node.word)
            return Reduction(node.word, body, loops, place=self._place)
        if isinstance(node, Looping):
            reduction = self._with_a_range(node, depth)
            return self._coins.add(node, reduction) if isinstance(node, Choice) else reduction
        if isinstance(node, Chance):
            return self._coins.add(
                node, self._built_in("chance", *self._each(node.args[1:], depth))
            )
        if isinstance(node, sympy.Product):
            raise self._place.error(
                "SymPy rewrites its own Product; take Product from theorems.notation, or write "
                "prod(e for k in range(K))"
            )
        if isinstance(node, sympy.KroneckerDelta):
            return self._delta(node, depth)
        if has_a_real_reading(node):
            return real_reading(node, self._convert(node.args[0], depth + 1), self._place)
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
        if isinstance(node, sympy.log) and len(node.args) == 2:  # It has a base.
            logarithms = (self._built_in("log", each) for each in self._each(node.args, depth))
            return self._operator("/", *logarithms)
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
            return self._operator(op, *in_reading_order(self._each(node.args, depth)))
        if isinstance(node, sympy.Contains):
            return self._member(node, depth)
        if isinstance(node, Quantifier):
            return self._quantified(node, depth)
        if isinstance(node, Property):
            word, value, *numbers = node.args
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
        if any(isinstance(part, ANGLES) for part in nodes(node)):
            raise self._place.error(f"{quote(str(node))} holds a complex angle; {KEEP_ABS}")
        raise self._place.error(
            f"SymPy's {type(node).__name__} in {quote(str(node))} is outside the claim language; "
            "use real symbols, arithmetic, comparisons, Piecewise, Abs, Min, Max, exp, log and Sum"
        )

    def _member(self, node: sympy.Contains, depth: int) -> Syntax:
        element, among = node.args
        if not isinstance(among, sympy.FiniteSet):
            raise self._place.error(
                f"Contains takes a FiniteSet, got {quote(str(among))}; write a range as "
                "And(0 <= a, a <= 1)"
            )
        subject, *options = self._each([element, *among.args], depth)
        links = [self._operator("==", subject, option) for option in options]
        return links[0] if len(links) == 1 else self._operator("or", *links)

    def _quantified(self, node: Quantifier, depth: int) -> Reduction:
        loops, body = self._looped(node, node.over, depth)
        if isinstance(body, Reduction) and body.name == node.reduction:
            loops, body = (*loops, *body.loops), body.body
        return Reduction(node.reduction, body, loops, place=self._place)

    def _looped(self, node: Binder, over: str, depth: int) -> tuple[tuple[Loop, ...], Syntax]:
        """SymPy has relied on a variable's sign, so its loop keeps to numbers of that sign."""
        outside = self._bound, self._converted
        self._bound, self._converted = self._bound | dict.fromkeys(node.bound_symbols, over), {}
        loops = []
        for symbol in node.bound_symbols:
            variable = self._symbol(symbol)
            op = declared_sign(symbol, variable.name, self._place, may_be_whole=False)
            if op and over == "instances":
                problem = f"the instance {variable.name} has a sign; use a plain Symbol"
                raise self._place.error(problem)
            narrowed = (compared_with_0(op, variable, self._place),) if op else ()
            loops.append(Loop(variable, None, narrowed, over == "reals", place=self._place))
        body = self._convert(node.body, depth + 1)
        self._bound, self._converted = outside
        return tuple(loops), body

    def _with_a_range(self, node: Looping, depth: int) -> Reduction:
        self._refuse_declared(node.word)
        (symbol,), among = node.bound_symbols, self._convert(node.range, depth + 1)
        if isinstance(among, Name) and isinstance(node.range, sympy.IndexedBase):
            (loop,), body = self._looped(node, "instances", depth)
            return Reduction(node.word, body, (replace(loop, sample=among),), place=self._place)
        outside = self._bound, self._converted
        self._bound, self._converted = {**self._bound, symbol: "classes"}, {}
        variable = (
            self._symbol(symbol) if node.is_over_samples else self._summed(symbol, node.range - 1)
        )
        loop = Loop(variable, among, over_samples=node.is_over_samples, place=self._place)
        body = self._convert(node.body, depth + 1)
        self._bound, self._converted = outside
        return Reduction(node.word, body, (loop,), place=self._place)

    def _passed(self, function: sympy.FunctionClass) -> Name:
        """A function that is named and not called, as in ``convex(phi)``."""
        if function in CALLS:
            return Name(self._built_in(CALLS[function]).name, place=self._place)
        if not isinstance(function, UndefinedFunction):
            raise self._place.error(f"SymPy's {function.__name__} is outside the claim language")
        spelt, name = function.__name__, self._name(function.__name__)
        self._refuse_built_in(name, function)
        value = function(*[POINT] * (min(function.nargs) if function.nargs.is_FiniteSet else 1))
        if self._is_declared(name):
            self._assume(value, Call(name, ()))
        elif declared_sign(value, name, self._place):
            raise self._place.error(
                f"{name} has a declared sign, which cannot be assumed of a name alone; use "
                "real=True, or list it under functions"
            )
        return Name(name, spelt, place=self._place)

    def _is_declared(self, name: str) -> bool:
        return name in self._functions and name not in self._redefined

    def _refuse_built_in(self, name: str, function: sympy.FunctionClass) -> None:
        """A user's function that is named as a built-in, or the other way round."""
        spelt = function.__name__
        if issubclass(function, SealingFunction) or getattr(function, "vocabulary", False):
            self._refuse_declared(name)
        if name in BUILT_IN and spelt not in OURS and name not in self._redefined:
            raise self._place.error(
                f"Function({spelt!r}) reads two ways; use SymPy's own {name}, or rename it"
            )

    def _entry(self, node: sympy.Indexed, depth: int) -> Call:
        spelt, subscripts = str(node.base.label), tuple(self._each(node.indices, depth))
        entry = Call(self._name(spelt), (), (), spelt, subscripts, place=self._place)
        self._assume(node, entry)
        return entry

    def _delta(self, node: sympy.KroneckerDelta, depth: int) -> Call:
        if len(node.args) > 2:
            raise self._place.error(
                f"a KroneckerDelta takes no range, got {node.args[2]}; write KroneckerDelta(j, k)"
            )
        return self._built_in("ind", self._operator("==", *self._each(node.args, depth)))

    def _total(self, node: sympy.Sum, depth: int) -> Reduction:
        if not isinstance(node, Sum):
            self._folds.found.append(Fold(node))
        outside = self._bound, self._converted
        loops = []
        for symbol, first, last in reversed(node.limits):
            if first != 0 or not isinstance(symbol, sympy.Symbol | sympy.Idx):
                raise self._place.error("a Sum runs over all classes; write Sum(e, (k, 0, K - 1))")
            count = self._convert(last + 1, depth + 1)
            self._bound, self._converted = {**self._bound, symbol: "classes"}, {}
            loops.append(Loop(self._summed(symbol, last), count, place=self._place))
        body = self._convert(node.function, depth + 1)
        self._bound, self._converted = outside
        return Reduction("sum", body, tuple(loops), place=self._place)

    def _summed(self, symbol: sympy.Symbol | sympy.Idx, last: sympy.Expr) -> Name:
        """SymPy may have relied on what is declared of the variable, so each class must fit it."""
        variable = self._symbol(symbol)
        if declared_sign(_label(symbol), variable.name, self._place) not in ("", ">="):
            raise self._place.error(
                f"{variable.name} has a declared sign, but its Sum starts at 0; declare only "
                "integer=True"
            )
        if _has_a_range(symbol) and (symbol.lower, symbol.upper) != (0, last):
            raise self._place.error(
                f"{variable.name} is declared from {symbol.lower} to {symbol.upper}, and summed "
                f"from 0 to {last}; write Idx({variable.name!r}, {last + 1})"
            )
        return variable

    def _piecewise(self, node: sympy.Piecewise, depth: int) -> Syntax:
        *pieces, last = node.args
        if last.cond is not sympy.true:
            raise self._place.error("a Piecewise must end with (value, True)")
        result = self._convert(last.expr, depth + 1)
        conditions = []
        for piece in reversed(pieces):
            condition, value = self._each([piece.cond, piece.expr], depth)
            result = self._operator("if", condition, value, result)
            conditions.append(condition)
        self._folds.found.append(Fold(node, conditions))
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

    def _symbol(self, symbol: sympy.Symbol | sympy.Idx) -> Name:
        name = Name(self._name(symbol.name), symbol.name, place=self._place)
        if self._symbols.setdefault(name.name, symbol) != symbol:
            raise self._place.error(f"two different SymPy symbols are named {name.name!r}; use one")
        if symbol not in self._bound:
            self._assume(_label(symbol), name)
            if _has_a_range(symbol):
                count = self._count_of(symbol, name.name)
                self.assumptions.add_range(name.name, count, self._place)
        return name

    def _count_of(self, index: sympy.Idx, name: str) -> str:
        count = index.upper + 1
        if index.lower != 0 or not (count.is_Symbol or count.is_Integer):
            raise self._place.error(
                f"{name} is declared from {index.lower} to {index.upper}, but classes run from 0 "
                f"to a count less 1; write Idx({name!r}, K)"
            )
        return self._name(count.name) if count.is_Symbol else str(count)

    def _function(self, node: AppliedUndef, depth: int) -> Call:
        spelt = node.func.__name__
        name, arguments = self._name(spelt), self._each(node.args, depth)
        self._refuse_built_in(name, node.func)
        keywords: list[tuple[str, Syntax]] = []
        if getattr(node.func, "vocabulary", False):  # SymPy passes every argument by position.
            word = VOCABULARY[name]
            passed = zip(word.parameters, arguments, strict=True)
            keywords = [(key, value) for key, value in passed if key in word.by_keyword]
            arguments = arguments[: len(word.by_position)]
        split = self._subscripts_of(name, node.args)
        subscripts, others = tuple(arguments[:split]), tuple(arguments[split:])
        call = Call(name, others, tuple(keywords), spelt, subscripts, place=self._place)
        self._refuse_unsafe(node, call)
        self._assume(node, call)
        return call

    def _refuse_unsafe(self, node: AppliedUndef, call: Call) -> None:
        if call.name in self._redefined:
            return
        is_of_a_number = len(node.args) == 1 and not self._is_a_place(node.args[0])
        if call.name == "chance" and is_of_a_number and call.name not in self._functions:
            raise self._place.error(
                "SymPy takes two equal calls of a Function('chance') for one coin; take chance "
                "from theorems.notation"
            )
        takes_a_sample = any(isinstance(each, sympy.IndexedBase) for each in node.args)
        if takes_a_sample and declared_sign(node, call.name, self._place):
            raise self._place.error(
                f"{call.name} has a declared sign and takes a sample; use real=True, and state "
                "the sign as a hypothesis with for_all"
            )

    def _subscripts_of(self, name: str, arguments: Sequence[sympy.Basic]) -> int:
        """SymPy cannot call an entry, so ``eta(k, x)`` stands for ``eta[k](x)``."""
        if name in self._redefined:
            return self._redefined[name] or 0
        if name in WORDS or name in self._functions:
            return 0
        places = list(map(self._is_a_place, arguments))
        has_a_sample = any(isinstance(e, sympy.IndexedBase | sympy.Indexed) for e in arguments)
        return places.index(True) if has_a_sample else (len(places) - 1) * (not all(places))

    def _is_a_place(self, node: sympy.Basic) -> bool:
        """An instance, a sample or a member. No unknown function takes an array or its entry."""
        if not isinstance(node, sympy.Symbol | sympy.Idx):
            return isinstance(node, sympy.IndexedBase | sympy.Indexed)
        name = self._name(node.name)
        is_bound = self._bound.get(node) == "instances"
        return is_bound or is_spelt_as_an_instance(name) or name in self._instances

    def _name(self, spelt: str) -> str:
        try:
            name = canonical_name(spelt)
        except ValueError as problem:
            raise self._place.error(str(problem)) from None
        if name in ("True", "False"):
            raise self._place.error(f"{name!r} cannot be a name; rename the symbol")
        return name

    def _assume(self, node: sympy.Basic, written: Name | Call) -> None:
        name = written.name
        if not (op := self.assumptions.sign_of(node, written, self._place)):
            return
        if isinstance(written, Call) and self._is_declared(name):
            self.assumptions.add_everywhere(name, op, self._place)
        elif any(self._bound.get(each) == "reals" for each in node.free_symbols):
            raise self._place.error(
                f"{name} has a declared sign and is given a quantified number; use real=True, "
                "and state the sign as a hypothesis"
            )
        else:
            self.assumptions.add(compared_with_0(op, written, self._place))


def _label(symbol: sympy.Symbol | sympy.Idx) -> sympy.Symbol:
    """The symbol that holds the assumptions."""
    return symbol.label if isinstance(symbol, sympy.Idx) else symbol


def _has_a_range(symbol: sympy.Symbol | sympy.Idx) -> bool:
    return isinstance(symbol, sympy.Idx) and symbol.lower is not None


def _is_reciprocal(node: sympy.Basic) -> bool:
    return isinstance(node, sympy.Pow) and node.exp.is_Rational and bool(node.exp < 0)


def _is_negated(node: sympy.Basic) -> bool:
    first = sympy.Mul.make_args(node)[0]
    return bool(first.is_Number and first.is_finite and first < 0)


def _negate(node: sympy.Basic) -> sympy.Basic:
    first, *rest = sympy.Mul.make_args(node)
    factors = rest if first == -1 and rest else [-first, *rest]
    return sympy.Mul(*factors, evaluate=False)
