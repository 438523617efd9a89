"""What to tell a writer who uses a symbol or a word that the language does not have."""

from theorems.language.errors import NO_LATEX

_FOR_ALL = (
    "leave it out: a statement holds for all its constants, free instances and classes; "
    "inside one, write all(c for t in reals)"
)
_EXISTS = "write any(c for t in reals), or any(c for x in instances)"
_MEMBER = "write a range as a chain, as in 0 <= a <= 1, or list the values, as in y in {0, 1}"
_DERIVATIVE = "a derivative cannot be stated; write it out as a formula"
NO_DERIVATIVE = (
    f"{_DERIVATIVE}, or declare a function such as slope and assume how the two are tied, as in "
    "all(phi(v) >= phi(a) + slope(a)*(v - a) for a in reals for v in reals)"
)
_LIMIT = "a limit or an infinite value cannot be stated"
_SUM = "write sum(p[k] for k in range(K)) over classes, or E(...) over instances"
_PRODUCT = "write prod(p[k] for k in range(K))"
ALL_OF_THEM = (
    "a loop runs over all the classes, numbers or instances; write for k in range(K), for t in "
    "reals, for x in instances, for S in samples(n) or, within that, for x in S; narrow it "
    "with 'if'"
)
BARS = "write abs(...) for an absolute value, 'or', or P(a | c) for a conditional"
_INTEGRAL = "write an average over the instances as E(...); no other integral can be stated"
_EXTREME = "the best value cannot be stated; compare with an arbitrary one, or use a [[bound]]"
_ORDER = "'about' and 'much less' cannot be stated; bound the difference, as in abs(a - b) <= 0.01"
_MARK = "a mark cannot be part of a name; write rho_pos, rho_neg or R_star"

FOR_SYMBOL = {
    **dict.fromkeys(("<=>", "<->", "⇔", "↔", "⟺"), "write iff(p, q)"),
    **dict.fromkeys(("=>", "->", "⇒", "→", "⟹"), "write implies(p, q), or >= for 'at least'"),
    **dict.fromkeys(("⇐", "←", "⟸"), "write implies(q, p)"),
    **dict.fromkeys(("\\frac", "//", "∕"), "write a fraction as 1/2 or (a)/(b)"),
    **dict.fromkeys("\"'“”‘’", "a claim has no strings; remove the quotes"),
    **dict.fromkeys("{}", "group with ( and )"),
    **dict.fromkeys(("=<", "≦", "≯"), "write <="),
    **dict.fromkeys("≧≮", "write >="),
    **dict.fromkeys(("<>", "~=", "=/=", "≢"), "write !="),
    **dict.fromkeys((":=", "≡", "≔", "≜"), "write ==, or define the name in a let"),
    **dict.fromkeys(("<<", ">>", *"≈≃≅∼~≪≫≲≳∝"), _ORDER),
    **dict.fromkeys("∈∉∊", _MEMBER),
    **dict.fromkeys("∃∄", _EXISTS),
    **dict.fromkeys("∂∇", _DERIVATIVE),
    "∑": _SUM,
    "∏": _PRODUCT,
    **dict.fromkeys("⁺⁻₊₋⋆★†", _MARK),
    **dict.fromkeys("±∓", "state the two signs separately, or use abs(...)"),
    **dict.fromkeys("‐‑‒—", "write a minus sign as -"),
    **dict.fromkeys("∙•", "write a product with *"),
    "‖": BARS,
    **dict.fromkeys("⟦⟧", "write ind(p) for an indicator"),
    **dict.fromkeys("⌊⌋⌈⌉", "rounding cannot be stated"),
    "∀": _FOR_ALL,
    "∞": _LIMIT,
    "∫": _INTEGRAL,
    "||": "write 'or', or abs(...) for an absolute value",
    "&": "write 'and'",
    ";": "join statements with 'and', or put them in a list",
    "!": "write 'not', or != for 'differs from'",
    "√": "write sqrt(...)",
    "%": "write 5% as 0.05",
    "\\": NO_LATEX,
    ".": "a claim has no attributes; write a product with *",
}

# Functions of a number whose names nobody would give to anything else, in lower case.
FOR_FUNCTION = {
    "log10": "write log(a)/log(10)",
    **dict.fromkeys(
        ("sin", "cos", "tan", "asin", "acos", "atan", "arcsin", "arccos", "arctan", "erf", "erfc"),
        "this function cannot be stated",
    ),
    **dict.fromkeys(("floor", "ceil", "round", "factorial"), "whole numbers cannot be stated"),
    **dict.fromkeys(("atanh", "arctanh", "artanh"), "write log((1 + a)/(1 - a))/2"),
    "sgn": "write 'sign'",
    "expit": "write 'sigmoid'",
    "cbrt": "write a**(1/3)",
    "expm1": "write exp(a) - 1",
    "log1p": "write log(1 + a)",
    "sinh": "write (exp(a) - exp(-a))/2",
    "cosh": "write (exp(a) + exp(-a))/2",
    "logsigmoid": "write log(sigmoid(a))",
    "relu": "write max(0, a)",
    "heaviside": "write ind(a > 0)",
}
# By the word in lower case.
FOR_WORD = {
    **FOR_FUNCTION,
    **dict.fromkeys(("forall", "for_all"), _FOR_ALL),
    "for": f"{_FOR_ALL}, with a 'for' to each variable",
    **dict.fromkeys(("exists", "exist"), _EXISTS),
    "all": f"write all(p[k] >= 0 for k in range(K)), or {_FOR_ALL}",
    "any": f"{_EXISTS}, or any(p[k] > 0 for k in range(K))",
    **dict.fromkeys(("diff", "derivative", "grad", "gradient"), _DERIVATIVE),
    **dict.fromkeys(("lim", "limit"), _LIMIT),
    "sum": _SUM,
    **dict.fromkeys(("prod", "product"), _PRODUCT),
    **dict.fromkeys(("integral", "integrate"), _INTEGRAL),
    **dict.fromkeys(("sup", "inf"), _EXTREME),
    **dict.fromkeys(
        ("argmin", "argmax"),
        f"name a classifier h, and assume p[k](x) <= p[h(x)](x); beyond classes, {_EXTREME}",
    ),
    **dict.fromkeys(("var", "variance"), "write Var(f(x))"),
    **dict.fromkeys(("cov", "covariance"), "write Cov(f(x), g(x))"),
    **dict.fromkeys(("std", "sd"), "write sqrt(Var(f(x)))"),
    **dict.fromkeys(("pr", "prob", "probability"), "write P(p)"),
    **dict.fromkeys(("mean", "avg", "expectation"), "write 'E', or mean(f(x) for x in S)"),
    "len": "write the n of samples(n)",
    **dict.fromkeys(("bernoulli", "bern", "coin"), "write chance(p), in a draw"),
    **dict.fromkeys(("indicator", "indic"), "write 'ind'"),
    "lg": "write log2(a), or log(a)/log(10)",
    "in": _MEMBER,
    "implies": "write implies(p, q)",
    "iff": "write iff(p, q)",
    **dict.fromkeys(("sigma", "sig", "logistic"), "write 'sigmoid'"),
    **dict.fromkeys(("det", "tr", "trace", "norm"), "write it out in the entries, such as T[j, k]"),
    "pow": "write a**b",
    "square": "write a**2",
    "exp2": "write 2**a",
    "logit": "write log(a/(1 - a))",
    "entropy": "write -a*log(a) - (1 - a)*log(1 - a)",
    **dict.fromkeys(("clip", "clamp"), "write min(high, max(low, a))"),
}
