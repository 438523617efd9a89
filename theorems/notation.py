"""The claim language's own functions and the field's vocabulary, for use in SymPy expressions.

``E(eta(x))``, ``ind(a < b)`` and ``noisy(e, neg=m, pos=p)`` mean what they mean in text. They stay
unevaluated, so SymPy cannot simplify through them. ``Sum`` is SymPy's, except that SymPy cannot
move the condition of a ``Piecewise`` out of it.
"""

from collections.abc import Callable, Sequence
from inspect import Parameter, Signature
from typing import TypeAlias

import sympy
from sympy.logic.boolalg import Boolean

from theorems.language.printer import text
from theorems.language.sympy_binders import Cov, E, P, Sum, Var, ind
from theorems.language.sympy_coins import chance, choice
from theorems.language.sympy_conditions import property_of, quantifier
from theorems.language.sympy_loops import Product, Samples, mean, samples
from theorems.language.sympy_sealing import sealed
from theorems.language.vocabulary import VOCABULARY

Variables: TypeAlias = sympy.Symbol | Samples | Sequence[sympy.Symbol | Samples]

sigmoid = sympy.Function("sigmoid")
softplus = sympy.Function("softplus", nargs=1, vocabulary=True)


def for_all(
    variables: Variables, condition: Boolean, *, over: str | sympy.IndexedBase = "reals"
) -> Boolean:
    """``all(condition for t in reals)``, or the same ``over="instances"`` or a sample.

    The variable ``samples(S, n)`` ranges over all samples of that size.
    A variable with a declared sign ranges over the numbers of that sign.
    """
    return quantifier("all", variables, condition, over)


def exists(
    variables: Variables, condition: Boolean, *, over: str | sympy.IndexedBase = "reals"
) -> Boolean:
    """``any(condition for t in reals)``. The parameters are as for `for_all`."""
    return quantifier("any", variables, condition, over)


def convex(f: sympy.FunctionClass) -> Boolean:
    """That ``f`` is convex on the whole line. It is a declared ``Function``, or names a let."""
    return property_of("convex", f)


def concave(f: sympy.FunctionClass) -> Boolean:
    """That ``-f`` is convex."""
    return property_of("concave", f)


def increasing(f: sympy.FunctionClass) -> Boolean:
    """That ``f(a) <= f(b)`` wherever ``a <= b``."""
    return property_of("increasing", f)


def decreasing(f: sympy.FunctionClass) -> Boolean:
    """That ``f(a) >= f(b)`` wherever ``a <= b``."""
    return property_of("decreasing", f)


def lipschitz(f: sympy.FunctionClass, L: sympy.Expr | int) -> Boolean:
    """That ``abs(f(a) - f(b)) <= L*abs(a - b)`` for all numbers."""
    return property_of("lipschitz", f, L)


def _word(name: str) -> Callable[..., sympy.Expr]:
    definition = VOCABULARY[name]
    kinds = {True: Parameter.KEYWORD_ONLY, False: Parameter.POSITIONAL_OR_KEYWORD}
    signature = Signature(
        [Parameter(p, kinds[p in definition.by_keyword]) for p in definition.parameters]
    )
    function = sympy.Function(name, vocabulary=True)

    def apply(*positional: object, **named: object) -> sympy.Expr:
        arguments = signature.bind(*positional, **named).arguments.values()
        # Strict, because SymPy would otherwise run a string as code.
        return function(*(sealed(sympy.sympify(each, strict=True)) for each in arguments))

    apply.__name__ = apply.__qualname__ = name
    apply.__doc__ = f"``{text(definition.body)}``"
    apply.__signature__ = signature  # type: ignore[attr-defined]
    return apply


noisy = _word("noisy")
discord = _word("discord")
zero_one_loss = _word("zero_one_loss")
ramp_loss = _word("ramp_loss")
unhinged_loss = _word("unhinged_loss")
hinge_loss = _word("hinge_loss")
square_loss = _word("square_loss")
logistic_loss = _word("logistic_loss")
exponential_loss = _word("exponential_loss")
conditional_risk = _word("conditional_risk")
zero_one_risk = _word("zero_one_risk")
ramp_risk = _word("ramp_risk")
unhinged_risk = _word("unhinged_risk")
hinge_risk = _word("hinge_risk")
square_risk = _word("square_risk")
logistic_risk = _word("logistic_risk")
exponential_risk = _word("exponential_risk")
zero_one_regret = _word("zero_one_regret")
ramp_regret = _word("ramp_regret")
hinge_regret = _word("hinge_regret")
square_regret = _word("square_regret")
xlogy = _word("xlogy")
kl = _word("kl")
logistic_regret = _word("logistic_regret")
exponential_regret = _word("exponential_regret")
symmetric_risk = _word("symmetric_risk")
symmetric_regret = _word("symmetric_regret")
pair_risk = _word("pair_risk")
pair_regret = _word("pair_regret")

__all__ = [
    "Cov",
    "E",
    "P",
    "Product",
    "Sum",
    "Var",
    "chance",
    "choice",
    "concave",
    "conditional_risk",
    "convex",
    "decreasing",
    "discord",
    "exists",
    "exponential_loss",
    "exponential_regret",
    "exponential_risk",
    "for_all",
    "hinge_loss",
    "hinge_regret",
    "hinge_risk",
    "increasing",
    "ind",
    "kl",
    "lipschitz",
    "logistic_loss",
    "logistic_regret",
    "logistic_risk",
    "mean",
    "noisy",
    "pair_regret",
    "pair_risk",
    "ramp_loss",
    "ramp_regret",
    "ramp_risk",
    "samples",
    "sigmoid",
    "softplus",
    "square_loss",
    "square_regret",
    "square_risk",
    "symmetric_regret",
    "symmetric_risk",
    "unhinged_loss",
    "unhinged_risk",
    "xlogy",
    "zero_one_loss",
    "zero_one_regret",
    "zero_one_risk",
]
