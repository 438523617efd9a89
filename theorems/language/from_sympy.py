"""A SymPy expression as a written term. Nothing is simplified or evaluated on the way."""

from fractions import Fraction

import sympy
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.logic import boolalg

from theorems.kernel.terms import SIGNS, Term, num
from theorems.language.definitions import Definition, names_in, written_parts
from theorems.language.errors import (
    MAX_DIGITS,
    MAX_NESTING,
    TOO_LONG,
    Place,
    located,
    quote,
)
from theorems.language.parser import TOO_DEEP, chain
from theorems.language.tokens import canonical_name
from theorems.language.vocabulary import VOCABULARY

CALLS = {
    **{sympy.Abs: "abs", sympy.Min: "min", sympy.Max: "max", sympy.sign: "sign"},
    **{sympy.exp: "exp", sympy.log: "log", boolalg.Implies: "implies"},
}
SIGN_NAMES = {-1: "negative", 0: "zero", 1: "positive"}
# What SymPy knows of a symbol that may be any real number, or any of one sign.
OF_ANY_REAL: dict[str, bool | None] = {"real": True, "finite": True, "commutative": True}
OF_ANY_REAL |= dict.fromkeys(["integer", "even", "odd", "rational", "irrational"])
OF_ANY_REAL |= dict.fromkeys(["algebraic", "transcendental"])
LARGEST = 10**MAX_DIGITS


class Converter:
    """Converts the statements of one claim and collects the assumptions on its symbols."""

    def __init__(self) -> None:
        # SymPy has already used these to simplify, so they must become hypotheses.
        self.assumed: dict[Term, None] = {}
        self._signs: dict[tuple[str, str], set[int]] = {}
        self._symbols: dict[str, sympy.Symbol] = {}

    def convert(self, expression: sympy.Basic, statement: str) -> Term:
        self._place = Place(statement)
        self._converted: dict[sympy.Basic, Term] = {}
        try:
            return self._convert(expression, 0)
        except RecursionError:
            raise self._place.error(TOO_DEEP) from None

    def refuse_assumptions(self, definition: Definition) -> None:
        """A parameter stands for any argument, so a sign that SymPy has relied on may not hold."""
        used = set(definition.parameters) & set(names_in(definition.body))
        for name in sorted(used & {written[1] for _, written, _ in self.assumed}):
            raise self._place.error(f"the parameter {name} has a declared sign; use real=True")

    def _convert(self, node: sympy.Basic, depth: int) -> Term:
        # SymPy shares equal parts, so written out an expression can be exponentially larger.
        if node not in self._converted:
            self._converted[node] = self._convert_once(node, depth)
        return self._converted[node]

    def _convert_once(self, node: sympy.Basic, depth: int) -> Term:
        place = self._place
        if depth > MAX_NESTING:
            raise place.error(TOO_DEEP)

        def make(op: str, *parts: object) -> Term:
            return (located(op, place), *parts)

        def each(nodes: "list[sympy.Basic]") -> list[Term]:
            return [self._convert(child, depth + 1) for child in nodes]

        def call(name: str, *nodes: sympy.Basic) -> Term:
            return make("call", name, tuple(each(list(nodes))), ())

        if isinstance(node, sympy.Rational | sympy.Float):
            return make(*num(self._number(node)))
        if isinstance(node, sympy.Symbol):
            return self._assume(node, make("const", self._symbol(node)))
        if isinstance(node, AppliedUndef):
            name, arguments = self._name(node.func.__name__), each(node.args)
            known = VOCABULARY.get(name) if getattr(node.func, "vocabulary", False) else None
            keys = [p for p in known.parameters if p in known.by_keyword] if known else []
            split = len(arguments) - len(keys)
            named = tuple(zip(keys, arguments[split:], strict=True))
            return self._assume(node, make("call", name, tuple(arguments[:split]), named))
        if node is sympy.E:
            return call("exp", sympy.S.One)
        if isinstance(node, boolalg.BooleanAtom):
            return make("and" if node else "or")
        if isinstance(node, sympy.Add):
            terms = sorted(node.as_ordered_terms(), key=_is_negated)
            signed = [("-", _negate(t)) if _is_negated(t) else ("+", t) for t in terms]
            return chain([(sign, self._convert(term, depth + 1)) for sign, term in signed], place)
        if isinstance(node, sympy.Mul) or _is_reciprocal(node):
            return self._product(node, depth)
        if isinstance(node, sympy.Pow):
            half = node.exp == sympy.S.Half
            return call("sqrt", node.base) if half else make("**", *each(node.args))
        if isinstance(node, Relational):
            return make(node.rel_op, *each(node.args))
        if isinstance(node, boolalg.And | boolalg.Or):
            parts = _in_reading_order(each(node.args))
            return make("and" if isinstance(node, boolalg.And) else "or", *parts)
        if isinstance(node, boolalg.Not):
            return make("not", *each(node.args))
        if isinstance(node, boolalg.ITE):
            return make("if", *each(node.args))
        if isinstance(node, boolalg.Equivalent):
            links = [call("iff", *pair) for pair in zip(node.args, node.args[1:], strict=False)]
            return links[0] if len(links) == 1 else make("and", *links)
        if isinstance(node, sympy.Piecewise):
            if node.args[-1].cond is not sympy.true:
                raise place.error("a Piecewise must end with (value, True)")
            (result,) = each([node.args[-1].expr])
            for piece in reversed(node.args[:-1]):
                result = make("if", *each([piece.cond, piece.expr]), result)
            return result
        if type(node) in CALLS:
            return call(CALLS[type(node)], *node.args)
        raise place.error(
            f"SymPy's {type(node).__name__} in {quote(str(node))} is outside the claim language; "
            "use real symbols, arithmetic, comparisons, Piecewise, Abs, Min, Max, exp and log"
        )

    def _product(self, node: sympy.Basic, depth: int) -> Term:
        place = self._place
        if _is_negated(node):
            return (located("neg", place), self._convert(_negate(node), depth + 1))
        above, below = [], []
        for factor in sympy.Mul.make_args(node):
            if factor.is_Rational:
                above += [sympy.Integer(factor.p)] * (factor.p != 1)
                below += [sympy.Integer(factor.q)] * (factor.q != 1)
            elif _is_reciprocal(factor):
                power = sympy.Pow(factor.base, -factor.exp, evaluate=False)
                below.append(factor.base if factor.exp == -1 else power)
            else:
                above.append(factor)
        top, *bottom = (
            chain([("*", self._convert(factor, depth + 1)) for factor in factors], place)
            for factors in (above or [sympy.S.One], below)
            if factors
        )
        return (located("/", place), top, *bottom) if bottom else top

    def _number(self, node: sympy.Number) -> Fraction:
        if node.is_Rational:
            if max(abs(node.p), node.q) >= LARGEST:
                raise self._place.error(TOO_LONG)
            return Fraction(node.p, node.q)
        if not node.is_zero and not sympy.Rational(1, LARGEST) < abs(node) < LARGEST:
            raise self._place.error(TOO_LONG)
        # The float 0.1 is 1/10, as in text. One that SymPy rounds in print would change its value.
        if float(printed := str(node)) != float(node):
            raise self._place.error(
                f"the float {float(node)!r} is not a short decimal; write it exactly, "
                "as in Rational(1, 3) or Rational('0.1')"
            )
        return Fraction(printed)

    def _symbol(self, symbol: sympy.Symbol) -> str:
        name = self._name(symbol.name)
        if self._symbols.setdefault(name, symbol) != symbol:
            raise self._place.error(f"two different SymPy symbols are named {name!r}; use one")
        return name

    def _name(self, spelt: str) -> str:
        try:
            name = canonical_name(spelt)
        except ValueError as problem:
            raise self._place.error(str(problem)) from None
        if name in ("True", "False"):
            raise self._place.error(f"{name!r} cannot be a name; rename the symbol")
        return name

    def _assume(self, node: sympy.Basic, written: Term) -> Term:
        place, (kind, name) = self._place, written[:2]
        for fact, usual in OF_ANY_REAL.items():
            if (declared := getattr(node, f"is_{fact}")) not in (None, usual) and not node.is_zero:
                problem = f"{name} has {fact}={declared}, but claims range over the real numbers"
                raise place.error(f"{problem}; declare only real=True or a sign")
        signs = {s for s, word in SIGN_NAMES.items() if getattr(node, f"is_{word}") is not False}
        if self._signs.setdefault((kind, name), signs) != signs:
            raise place.error(f"two different SymPy functions are named {name!r}; use one")
        for op in (op for op in SIGNS if SIGNS[op] == signs):
            self.assumed[(located(op, place), written, ("num", 0, 1))] = None
        return written


def _is_reciprocal(node: sympy.Basic) -> bool:
    return isinstance(node, sympy.Pow) and node.exp.is_Rational and bool(node.exp < 0)


def _is_negated(node: sympy.Basic) -> bool:
    first = sympy.Mul.make_args(node)[0]
    return bool(first.is_Number and first.is_finite and first < 0)


def _negate(node: sympy.Basic) -> sympy.Basic:
    first, *rest = sympy.Mul.make_args(node)
    return sympy.Mul(*([] if first == -1 and rest else [-first]), *rest, evaluate=False)


def _in_reading_order(parts: list[Term]) -> list[Term]:
    """SymPy sorts the parts of And and Or. Put those that can guard first, and re-join chains."""

    def may_be_undefined(part: Term) -> bool:
        return any(
            (t[0] == "/" and t[2][0] != "num")
            or (t[0] == "call" and t[1] in ("sqrt", "log"))
            or (t[0] == "**" and not (t[2][0] == "num" and t[2][1] >= 0 and t[2][2] == 1))
            for t in written_parts(part)
        )

    def links_before(part: Term) -> int:
        links, side = 0, part[1:2]
        while links < len(parts) and (earlier := [p for p in parts if side and p[2:] == side]):
            links, side = links + 1, earlier[0][1:2]
        return links

    return sorted(parts, key=lambda part: (may_be_undefined(part), links_before(part)))
