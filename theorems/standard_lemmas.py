"""The entries of the catalogue that the prover cites by itself, as the arguments of their claims.

It matches the sums and averages of a conclusion with those of its goal. They are plain text, so
that a worker can read them without SymPy.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

Made = TypeVar("Made")

STANDARD_LEMMAS: tuple[dict[str, Any], ...] = (
    {
        "name": "jensen",
        "title": "A convex function of an average is at most the average of the function",
        "source": "after Jensen, 1906; our statement",
        "functions": ("phi",),
        "given": {"convex": "convex(phi)"},
        "show": "phi(E(f(x))) <= E(phi(f(x)))",
    },
    {
        "name": "markov",
        "title": "A non-negative function is seldom much larger than its average",
        "source": "after Markov, 1884; our statement",
        "given": {"not negative": "f(x) >= 0"},
        "show": "t*P(f(x) >= t) <= E(f(x))",
    },
    {
        "name": "cauchy-schwarz",
        "title": "The squared average of a product is at most the product of the mean squares",
        "source": "after Cauchy, 1821, and Schwarz, 1885; our statement",
        "show": "E(f(x)*g(x))**2 <= E(f(x)**2)*E(g(x)**2)",
    },
    {
        "name": "cauchy-schwarz-classes",
        "title": "The squared sum of products is at most the product of the sums of squares",
        "source": "after Cauchy, 1821; our statement",
        "let": {"dot(u, v)": "sum(u[k]*v[k] for k in range(K))"},
        "show": "dot(a, b)**2 <= sum(a[k]**2 for k in range(K))*sum(b[k]**2 for k in range(K))",
    },
    {
        "name": "union-bound",
        "title": "The chance of some event is at most the sum of their chances",
        "source": "after Boole, 1847; our statement",
        "show": "P(any(f[k](x) > g[k](x) for k in range(K)))"
        " <= sum(P(f[k](x) > g[k](x)) for k in range(K))",
    },
    {
        "name": "quadratic-mean",
        "title": "The mean of K numbers is at most their root mean square",
        "source": "after Cauchy, 1821; our statement",
        "show": "sum(a[k] for k in range(K))**2 <= K*sum(a[k]**2 for k in range(K))",
    },
    {
        "name": "power-mean",
        "title": "For an exponent up to 1, the mean of the powers is at most the power of the mean",
        "source": "after Rogers, 1888; our statement",
        "let": {"m": "sum(a[k] for k in range(K))/K", "tangent(v)": "m**q*(1 - q + q*v/m)"},
        "given": {"not negative": "a[k] >= 0", "not all zero": "m > 0", "exponent": "0 < q <= 1"},
        "steps": {
            "below its tangent": "a[k]**q <= tangent(a[k])",
            "summed": "sum(a[k]**q for k in range(K)) <= sum(tangent(a[k]) for k in range(K))",
        },
        "show": "sum(a[k]**q for k in range(K)) <= K*m**q",
    },
    {
        "name": "hoeffding-lemma",
        "title": "A bounded function has the exponential moments of a normal one, at most",
        "source": "after Hoeffding, 1963; our statement",
        "let": {
            "m": "E(f(x))",
            "p": "(m - a)/(b - a)",
            "h": "s*(b - a)",
            "coin": "1 - p + p*exp(h)",
            "chord(v)": "(b - v)*exp(s*a) + (v - a)*exp(s*b)",
            "normal": "exp(s*m + s**2*(b - a)**2/8)",
        },
        "given": {"bounded": "P(a <= f(x) <= b) == 1"},
        "steps": {
            "so is the mean": "a <= m <= b",
            "a constant": "implies(a == b, E(exp(s*f(x))) <= normal)",
            "exp is convex": "(b - a)*E(exp(s*f(x))) <= chord(m)",
            "the chord": "implies(a < b, chord(m) == (b - a)*exp(s*a)*coin)",
            "the bound": "implies(a < b, normal == exp(s*a)*exp(p*h + h**2/8))",
            "two values": "implies(a < b, coin <= exp(p*h + h**2/8))",
        },
        "show": "E(exp(s*f(x))) <= normal",
    },
    {
        "name": "gibbs",
        "title": "Cross entropy is least at the true class probabilities",
        "source": "after Gibbs, 1902; our statement",
        "let": {"cross(a, b)": "-sum(xlogy(a[k], b[k]) for k in range(K))"},
        "given": {
            "distributions": "simplex(p) and simplex(q)",
            "no class is ruled out": "q[k] > 0",
        },
        "steps": {
            "log lies below its tangent": "xlogy(p[k], q[k]) - xlogy(p[k], p[k]) <= q[k] - p[k]"
        },
        "show": "cross(p, p) <= cross(p, q)",
    },
    {
        "name": "donsker-varadhan",
        "title": "A change of measure raises an average by at most a divergence and a log moment",
        "source": "after Donsker and Varadhan, 1975; our statement",
        "let": {"Z": "E(exp(f(x)))", "entropy(v)": "xlogy(v, v)"},
        "given": {"a density": "w(x) >= 0 and E(w(x)) == 1"},
        "steps": {
            "positive": "Z > 0",
            "log lies below its tangent": "w(x)*(f(x) - log(Z))"
            " <= entropy(w(x)) + exp(f(x))/Z - w(x)",
        },
        "show": "E(w(x)*f(x)) <= E(entropy(w(x))) + log(Z)",
    },
)

_MEAN = {"m": "E(f(x))", "mean_of(S)": "mean(f(x) for x in S)"}
# The search on samples cites these by name, and puts its own terms for f, n, t, a and b.
SAMPLE_LEMMAS: tuple[dict[str, Any], ...] = (
    {
        "name": "markov-for-a-mean",
        "title": "A mean of non-negative terms is seldom much larger than their average",
        "source": "after Markov, 1884; our statement",
        "let": _MEAN,
        "given": {"not negative": "f(x) >= 0", "level": "t > 0"},
        "steps": {
            "the mean is unbiased": "E(mean_of(S) for S in samples(n)) == m",
            "nor is the mean": "all(mean_of(S) >= 0 for S in samples(n))",
            "Markov": "t*P(mean_of(S) >= t for S in samples(n))"
            " <= E(mean_of(S) for S in samples(n))",
        },
        "show": "P(mean_of(S) >= t for S in samples(n)) <= m/t",
    },
    {
        "name": "chebyshev",
        "title": "A sample's mean is seldom many standard errors from the average",
        "source": "after Chebyshev, 1867; our statement",
        "let": _MEAN
        | {
            "strays": "P(abs(mean_of(S) - m) >= t for S in samples(n))",
            "spread": "E((mean_of(S) - m)**2 for S in samples(n))",
        },
        "given": {"distance": "t > 0"},
        "steps": {
            "the variance of a mean": "spread == Var(f(x))/n",
            "Markov": "t**2*strays <= spread",
        },
        "show": "strays <= Var(f(x))/(n*t**2)",
    },
    {
        "name": "chernoff",
        "title": "An exponential moment of one instance bounds the tail of a sample's mean",
        "source": "after Chernoff, 1952; our statement",
        "let": {
            "reaches": "P(mean(f(x) for x in S) >= u for S in samples(n))",
            "moment": "E(exp(s*sum(f(x) for x in S)) for S in samples(n))",
        },
        "given": {"slope": "s >= 0", "one instance": "E(exp(s*f(x))) <= exp(c)"},
        "steps": {
            "the members are independent": "moment <= exp(n*c)",
            "Markov": "exp(n*s*u)*reaches <= moment",
        },
        "show": "reaches <= exp(n*(c - s*u))",
    },
    {
        "name": "hoeffding",
        "title": "The mean of a bounded function on a sample has the tail of a normal one, at most",
        "source": "after Hoeffding, 1963; our statement",
        "let": _MEAN | {"s": "4*t/(b - a)**2"},
        "given": {"bounded": "a <= f(x) <= b", "range": "a < b", "distance": "t >= 0"},
        "uses": (
            {"claim": "hoeffding-lemma"},
            {"claim": "chernoff", "c": "s*m + s**2*(b - a)**2/8", "u": "m + t"},
        ),
        "show": "P(mean_of(S) - m >= t for S in samples(n)) <= exp(-2*n*t**2/(b - a)**2)",
    },
    {
        "name": "chernoff-lower-tail",
        "title": "A count seldom falls short of its average by a given share",
        "source": "after Angluin and Valiant, 1979; our statement",
        "let": _MEAN | {"drop": "t - t**2/2"},
        "given": {"bounded": "0 <= f(x) <= 1", "average": "0 <= mu <= m", "share": "0 <= t <= 1"},
        "uses": (
            {"claim": "chernoff", "f(x)": "-f(x)", "s": "t", "c": "-mu*drop", "u": "-(1 - t)*mu"},
        ),
        "steps": {
            "one instance": "exp(t*(-f(x))) <= 1 - drop*f(x)",
            "on average": "E(exp(t*(-f(x)))) <= 1 - drop*m",
            "an exponential": "E(exp(t*(-f(x)))) <= exp(-mu*drop)",
        },
        "show": "P(mean_of(S) <= (1 - t)*mu for S in samples(n)) <= exp(-n*mu*t**2/2)",
    },
    {
        "name": "chernoff-upper-tail",
        "title": "A count seldom exceeds its average by a given share",
        "source": "after Angluin and Valiant, 1979; our statement",
        "let": _MEAN | {"s": "log(1 + t)"},
        "given": {"bounded": "0 <= f(x) <= 1", "average": "m <= mu", "share": "t >= 0"},
        "uses": ({"claim": "chernoff", "c": "mu*t", "u": "(1 + t)*mu"},),
        "steps": {
            "exp is convex": "exp(s*f(x)) <= 1 + t*f(x)",
            "on average": "0 <= m and E(exp(s*f(x))) <= 1 + t*m",
            "an exponential": "E(exp(s*f(x))) <= exp(mu*t)",
            "the exponent": "t - s*(1 + t) <= -t**2/(2 + t)",
        },
        "show": "P(mean_of(S) >= (1 + t)*mu for S in samples(n)) <= exp(-n*mu*t**2/(2 + t))",
    },
    {
        "name": "bernstein-moment",
        "title": "The exponential moment of a bounded function is nearly that of its variance",
        "source": "after Bernstein, 1924; our statement",
        "given": {
            "bounded": "abs(f(x)) <= b",
            "centred": "E(f(x)) == 0 and E(f(x)**2) <= v",
            "slope": "s >= 0 and s*b < 3",
            "gain": "g*(2 - 2*s*b/3) == s**2",
        },
        "steps": {
            "the gain": "g >= 0",
            "the exponent": "s*f(x) <= s*b",
            "the remainder": "(s*f(x))**2/(2 - 2*s*f(x)/3) <= g*f(x)**2",
            "a series": "exp(s*f(x)) <= 1 + s*f(x) + (s*f(x))**2/(2 - 2*s*f(x)/3)",
            "together": "exp(s*f(x)) <= 1 + s*f(x) + g*f(x)**2",
            "on average": "E(exp(s*f(x))) <= 1 + s*E(f(x)) + g*E(f(x)**2)",
        },
        "show": "E(exp(s*f(x))) <= exp(g*v)",
    },
    {
        "name": "bernstein",
        "title": "The tail of a sample's mean is that of its variance, until its bound takes over",
        "source": "after Bernstein, 1924; our statement",
        "let": _MEAN | {"s": "t/(v + b*t/3)", "g": "s*t/(2*v)", "d(x)": "f(x) - m"},
        "given": {
            "bounded": "abs(d(x)) <= b",
            "variance": "Var(f(x)) <= v and v > 0",
            "distance": "t >= 0",
        },
        "uses": (
            {"claim": "bernstein-moment", "f(x)": "d(x)"},
            {"claim": "chernoff", "f(x)": "d(x)", "c": "g*v", "u": "t"},
        ),
        "show": "P(mean_of(S) - m >= t for S in samples(n)) <= exp(-n*t**2/(2*v + 2*b*t/3))",
    },
)


def linked(
    lemmas: Sequence[Mapping[str, Any]], earlier: Mapping[str, Made], make: Callable[..., Made]
) -> dict[str, Made]:
    """The earlier ones and then these, by name. Each may use those before it, which it names."""
    made = dict(earlier)
    for each in lemmas:
        uses = [use | {"claim": made[use["claim"]]} for use in each.get("uses", ())]
        made[each["name"]] = make(**{**each, "uses": uses})
    return made
