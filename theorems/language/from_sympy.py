"""A SymPy expression as a written term. Nothing is simplified or evaluated on the way."""

from fractions import Fraction

import sympy
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.logic import boolalg

from theorems.kernel.terms import Term
from theorems.language.definitions import written_parts
from theorems.language.errors import MAX_DIGITS, MAX_NESTING, Place, located, quote
from theorems.language.parser import TOO_DEEP, chain
from theorems.language.tokens import canonical_name
from theorems.language.vocabulary import VOCABULARY

CALLS = {
    **{sympy.Abs: "abs", sympy.Min: "min", sympy.Max: "max", sympy.sign: "sign"},
    **{sympy.exp: "exp", sympy.log: "log", boolalg.Implies: "implies"},
}
SIGN_ASSUMPTIONS = {
    **{"zero": "==", "positive": ">", "negative": "<"},
    **{"nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="},
}


class Converter:
    """Converts the statements of one claim and collects the assumptions on its symbols."""

    def __init__(self) -> None:
        # SymPy has already used these to simplify, so they must become hypotheses.
        self.assumed: dict[Term, None] = {}
        self._named: dict[str, object] = {}

    def convert(self, expression: sympy.Basic, statement: str) -> Term:
        self._place = Place(statement)
        return self._convert(expression, 0)

    def _convert(self, node: sympy.Basic, depth: int) -> Term:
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
            if not 1 / sympy.Integer(10) ** MAX_DIGITS < abs(node or 1) < 10**MAX_DIGITS:
                raise place.error(f"a number is over the limit of {MAX_DIGITS:,} digits")
            value = Fraction(str(node))  # So the float 0.1 is 1/10, as in text.
            return make("num", value.numerator, value.denominator)
        if isinstance(node, sympy.Symbol):
            return self._assume(node, make("const", self._name(node.name, node)))
        if isinstance(node, AppliedUndef):
            name, arguments = self._name(node.func.__name__, node.func), each(node.args)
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

    def _name(self, spelt: str, owner: object) -> str:
        try:
            name = canonical_name(spelt)
        except ValueError as problem:
            raise self._place.error(str(problem)) from None
        if name in ("True", "False"):
            raise self._place.error(f"{name!r} cannot be a name; rename the symbol")
        if isinstance(owner, sympy.Symbol) and self._named.setdefault(name, owner) != owner:
            raise self._place.error(f"two different SymPy symbols are named {name!r}; use one")
        return name

    def _assume(self, node: sympy.Basic, written: Term) -> Term:
        for refused in ("integer", "rational", "irrational", "noninteger", "imaginary", "infinite"):
            if getattr(node, f"is_{refused}") and not node.is_zero:
                problem = f"{node} is declared {refused}, but claims range over the real numbers"
                raise self._place.error(f"{problem}; use real=True")
        for assumption, op in SIGN_ASSUMPTIONS.items():
            if getattr(node, f"is_{assumption}") or getattr(node, f"is_extended_{assumption}", 0):
                self.assumed[(located(op, self._place), written, ("num", 0, 1))] = None
                break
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
            (t[0] == "/" and t[2][0] != "num") or (t[0] == "call" and t[1] in ("sqrt", "log"))
            for t in written_parts(part)
        )

    def links_before(part: Term) -> int:
        links, side = 0, part[1:2]
        while links < len(parts) and (earlier := [p for p in parts if side and p[2:] == side]):
            links, side = links + 1, earlier[0][1:2]
        return links

    return sorted(parts, key=lambda part: (may_be_undefined(part), links_before(part)))
