"""The field's vocabulary, defined in the claim language itself.

An entry with two or more arguments cannot clash with a user's function of the instance.
``e`` is a class probability, ``y`` a label (1 or -1) and ``v`` a score.
"""

from types import MappingProxyType

from theorems.language.definitions import Definition, read_head
from theorems.language.parser import parse

_TEXT = {
    "ln(a)": "log(a)",
    "log2(a)": "log(a)/log(2)",
    "tanh(a)": "2*sigmoid(2*a) - 1",
    "softplus(a)": "log(1 + exp(a))",
    "noisy(e, neg, pos)": "(1 - pos)*e + neg*(1 - e)",
    "discord(d, v)": "ind(d*v < 0) + ind(v == 0)/2",
    "zero_one_loss(y, v)": "discord(y, v)",
    "ramp_loss(y, v)": "min(1, max(0, (1 - y*v)/2))",
    "unhinged_loss(y, v)": "1 - y*v",
    "hinge_loss(y, v)": "max(0, 1 - y*v)",
    "square_loss(y, v)": "(1 - y*v)**2",
    "logistic_loss(y, v)": "log(1 + exp(-y*v))",
    "exponential_loss(y, v)": "exp(-y*v)",
    "conditional_risk(e, neg, pos)": "e*pos + (1 - e)*neg",
    **{
        f"{loss}_risk(e, v)": f"conditional_risk(e, neg={loss}_loss(-1, v), pos={loss}_loss(1, v))"
        for loss in ("zero_one", "ramp", "unhinged", "hinge", "square", "logistic", "exponential")
    },
    "zero_one_regret(e, v)": "zero_one_risk(e, v) - min(e, 1 - e)",
    "ramp_regret(e, v)": "ramp_risk(e, v) - min(e, 1 - e)",
    "hinge_regret(e, v)": "hinge_risk(e, v) - 2*min(e, 1 - e)",
    "square_regret(e, v)": "square_risk(e, v) - 4*e*(1 - e)",
    "xlogy(a, b)": "0 if a == 0 else a*log(b)",
    "kl(p, q)": "xlogy(p, p/q) + xlogy(1 - p, (1 - p)/(1 - q))",
    "logistic_regret(e, v)": "logistic_risk(e, v) + xlogy(e, e) + xlogy(1 - e, 1 - e)",
    "exponential_regret(e, v)": "exponential_risk(e, v) - 2*sqrt(e*(1 - e))",
    "symmetric_risk(e, loss, total)": "conditional_risk(e, neg=total - loss, pos=loss)",
    "symmetric_regret(e, loss, lo, hi, total)": (
        "symmetric_risk(e, loss, total=total)"
        " - min(symmetric_risk(e, lo, total=total), symmetric_risk(e, hi, total=total))"
    ),
    "pair_risk(e, e2, gap)": "e*(1 - e2)*zero_one_loss(1, gap)",
    "pair_regret(e, e2, gap)": "abs(e - e2)*discord(e - e2, gap)/2",
}
_BY_KEYWORD = frozenset({"neg", "pos", "lo", "hi", "total"})
_WORDS = [
    Definition(read_head(head), parse(body, head), _BY_KEYWORD) for head, body in _TEXT.items()
]

VOCABULARY = MappingProxyType({word.name: word for word in _WORDS})
OF_ONE_NUMBER = frozenset(word.name for word in _WORDS if len(word.parameters) == 1)
LOSSES = frozenset(word.name for word in _WORDS if "y" in word.parameters)

# Conditions on a function ``f`` of one number. Each is special only where a condition belongs.
_CHORD = "f(t*a + (1 - t)*b) {} t*f(a) + (1 - t)*f(b) for a in reals for b in reals for t in reals"
_PAIRS = "for a in reals for b in reals"
_PROPERTIES = {
    "convex(f)": f"all({_CHORD.format('<=')} if 0 <= t <= 1)",
    "concave(f)": f"all({_CHORD.format('>=')} if 0 <= t <= 1)",
    "increasing(f)": f"all(f(a) <= f(b) {_PAIRS} if a <= b)",
    "decreasing(f)": f"all(f(a) >= f(b) {_PAIRS} if a <= b)",
    "lipschitz(f, L)": f"all(abs(f(a) - f(b)) <= L*abs(a - b) {_PAIRS})",
}
_CONDITIONS = [Definition(read_head(head), parse(body, head)) for head, body in _PROPERTIES.items()]

PROPERTIES = MappingProxyType({word.name: word for word in _CONDITIONS})
