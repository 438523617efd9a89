"""Proofs by hand about samples and draws, with a case for each branch of their export."""

import re

from tests.theorems.coq.by_hand import by_logic, given
from theorems.kernel import formulas
from theorems.kernel.certificate import tables_in
from theorems.kernel.check import goals
from theorems.kernel.proof import (
    SHOW,
    Axiom,
    Choose,
    Citation,
    Conjecture,
    Instantiate,
    Label,
    Lemma,
    Lift,
    Part,
    Proof,
    Use,
)
from theorems.kernel.substitution import Replacement
from theorems.kernel.terms import Unknown

_TAKES = {
    **{"best": ["sample"], "score": ["sample"], "s": ["sample", "instance"]},
    **{"w": ["class", "sample"], "near": ["instance", "instance"]},
}
_CLASSES = {"i": "n", "i2": "n", "pick": "n", "j": "K", "k": "K", "best": "K", "h": "K"}
_SAMPLES = {"S": "samples(n)", "V": "samples(n)", "W": "samples(2)", "S1_2": "samples(2)"}
_TABLES = {
    "classes": _CLASSES | _SAMPLES,
    "functions": ["phi", *_TAKES],
    "takes": _TAKES,
}
# A coin, a coin that depends on it, a class, and a class that depends on that.
_LAWS = {
    "Y": "chance(eta(u) for u in instances)",
    "F": "chance(a if Y<u> == 1 else 1/3 for u in instances)",
    "C": "choice(sum(post[c](u) for c in range(K)) for u in instances)",
    "D": "choice(sum(T[C<u>, d] for d in range(K)) for u in instances)",
    "B": "chance(1/2 for u in instances)",
}
NAMES = (
    "f(x) + g(x) + L[k](x) + near(x, x2) + s(S, x) + score(S) + score(W) + w(k, S) + p[best(S)]"
    " + phi(b) + g(S[pick(x)]) + q[h(x)] >= a"
)
DRAWS = "F<x> + L[D<x>](x) + B<x> > 0"


def term(text):
    """``Y<x>`` is the draw Y at x, and ``@`` is a loop over the samples of size n."""
    text = text.replace("@", "for S in samples(n)").replace("#", "for i in range(n)")
    while found := re.search(r"([YFCDB])<([^<> ]+)>", text):
        name, at = found.groups()
        text = text.replace(found[0], f"draw({name}, {at}, {_LAWS[name]})")
    return formulas.read(text, None, *tables_in(_TABLES))


def claim(show, *hypotheses):
    return Conjecture(tuple(map(term, hypotheses)), (), term(show))


def axiom(name, *arguments):
    return Axiom(f"{name} of {arguments}", name, tuple(map(term, arguments)))


def idle(*moves, more=(), lemmas=()):
    """The first hypothesis is absurd. Coq must still accept each move, and each citation."""
    conjecture, absurd = claim("exp(b) > 0", "0 > 1", NAMES, *more), by_logic(given(1), also=())
    blocks = {Label(Part.LEMMA, i, definedness=True): absurd for i in range(1, len(lemmas) + 1)}
    blocks |= dict.fromkeys(goals(conjecture), absurd)
    blocks[SHOW] = by_logic(*moves, given(1))
    return conjecture, Proof(blocks, lemmas=dict(enumerate(lemmas, 1)))


AXIOMS = """
independent: E(prod(r[i](S[i])*f(y) #) @)
independent: E(prod(a + i #) @)
independent: E(prod(ind(F<S[i]> == 1) + s(V, S[i]) #) @)
independent: E(prod(f(W[i]) for i in range(2)) for W in samples(2))
members: E(f(S[i]) @)
members: E(near(S[i], S[i2])*L[C<S[pick(y)]>](S[i])*g(V[i]) @)
members: E(E(near(W[1], x))*g(W[0]) for W in samples(2))
sample sum: E(sum(f(S[i])*Y<S[i]> #) @)
sample sum: E(sum(a #) @)
exchange: E(E(s(S, x)*Y<x>*E(near(x, x2) for x2 in instances) for x in instances) @); 1
exchange: E(E(score(S)*score(W) for W in samples(2)) @); a*f(y)
exchange: E(E(s(V, S[i])*p[best(S)] for V in samples(n)) @); -a
exchange: E(E(a for x in instances) @); a
draws: E(-F<x>/2 + a**Y<x>*sigmoid(Y<x>))
draws: E(L[D<x>](x)*F<x2>*s(S, x)*near(x, x2)*Y<x> for x2 in instances for x in instances)
draws: E(B<x>*Y<y> for x in instances for x2 in instances)
draws: E(E(near(x, x2)*Y<x2>*F<x> for x2 in instances) for x in instances)
draws: E(f(x) + s(S, S[pick(x)]))
draws: E(a for x in instances)
product: prod(f(S[i]) #); sum(i*a #)
exists: exists(E(ind(sum(f(S[i])*F<S[i]> #)/n > E(f(x))) @))
exists: exists(E(ind(E(L[best(S)](x)) > max(w(k, S) for k in range(K))) @))
exists: exists(E(sigmoid(E(phi(s(S, x))*score(V) for x in instances)) @))
exists: exists(E(sign(E(E(s(V, x)*s(S, x) for x in instances)*score(S) for V in samples(n))) @))
exists: exists(E(ind(E(near(S[i], x)*score(W) for W in samples(2)) > 0) for x in instances))
exists: exists(E(ind(L[C<S[pick(x)]>](S[pick(x)]) > prod(g(S[i]) #)) for x in instances))
exists: exists(E(sum(f(S[i]) #) @))
exists: exists(E(ind(score(S) > 0)*score(S)*(best(S) + C<S[i]>) @))
exists: exists(E(score(S)**2*f(S[i]) @)); E(score(S) @); E(a @)
dominated: exists(E(prod(f(S[i]) #) @)); E(exp(score(S)) @)
dominated: exists(E(score(S) @)); E(a @)
range: C<S[i]>
whole: best(S); D<y>
indicator: ind(all(score(S) > 0 @))
congruence: f(S[i])*Y<S[i]>; f(S[i2])*Y<S[i2]>; i; i2
congruence: E(phi(a)*score(S) @); E(phi(b)*score(S) @); a; b
rearrange: sum(ind(i == i2)*f(S[i])*F<S[i]> #); f(S[i2])*F<S[i2]>
rearrange: sum(ind(k == C<S[i]>)*L[k](S[i]) for k in range(K)); L[C<S[i]>](S[i])
rearrange: sum(ind(k == best(S))*w(k, S) for k in range(K)); w(best(S), S)
rearrange: sum(sum(ind(k == D<S[i]>)*p[k] for k in range(K)) #); sum(p[D<S[i]>] #)
rearrange: ind(i == i2)*E(f(S[i])*g(S[i2]) @); ind(i2 == i)*E(f(S[i2])*g(S[i]) @)
"""


def with_sample_axioms():
    lines = [line.partition(": ") for line in AXIOMS.strip().splitlines()]
    for more in ([DRAWS], []):
        kept = (each for each in lines if more or "<" not in each[2])
        yield idle(*(axiom(name, *of.split("; ")) for name, _, of in kept), more=more)


def with_sample_moves():
    sample, member = term("V"), term("f(S[i])").operands[0]
    for word in ("all", "any"):
        over_samples = term(f"{word}(score(S) > f(S[i]) @)")
        over_instances = term(f"{word}(Y<x> > f(x) for x in instances)")
        yield idle(
            Choose("c", over_samples, sample),
            Instantiate("i", over_samples, sample),
            Instantiate("unnamed", over_samples, term("S")),
            Instantiate("at a member", over_instances, member),
            Use("h", Label(Part.GIVEN, 2), {}, {term("S"): sample, term("k"): term("C<S[i]>")}),
            more=[DRAWS],
        )
    total = term("sum(E(near(S[i], x)) #) - sum(E(f(S[i]) @) #)")
    at = ((term("i2"), term("f(y)").operands[0]), (term("i2"),))
    exists = "E(near(S[i], x)) > 0"
    yield idle(Lift("h", (total,), ">", at, by_logic(given(1), also=())), more=[exists])


def lemma_about(number, loop, *more):
    """It needs an average to exist, and each function and draw of the number to be measurable."""
    conjecture = claim(f"E(exp({number}) {loop}) > 0", "0 > 1", *more)
    blocks = dict.fromkeys(goals(conjecture), by_logic(given(1), also=()))
    blocks[SHOW] = by_logic(axiom("exists", f"exists(E(ind({number} > 0) {loop}))"), given(1))
    return conjecture, Proof(blocks)


def cited(lemma, *pairs, size=None):
    conjecture, proof = lemma
    heads = (term(head) if isinstance(head, str) else head for head, _ in pairs)
    replacements = tuple(map(Replacement, heads, (term(body) for _, body in pairs)))
    return Lemma(Citation("lemma", conjecture, replacements, size and term(size)), proof)


def with_sample_lemmas():
    k, first, second = map(term, "kSV")
    nested = "L[h(x)](x) + phi(f(x)) - b*E(near(x, x2) for x2 in instances)"
    plain = lemma_about(nested, "for x in instances", "any(f(x) > 0 for x in instances)")
    of_samples = [
        (Unknown("L", k, first), "E(L[k](x)*s(S, x)) - sum(L[k](S[i])*Y<S[i]> #)/n"),
        (Unknown("h", first, count=k.count), "best(S)"),
        (Unknown("near", first, second), "E(s(S, x)*s(V, x))"),
        ("phi(t)", "E(phi(t*score(S)) @)"),
        ("b", "-1"),
    ]
    sampling = lemma_about("f(S[i])*r[i](S[i])*score(S)", "@")
    drawing = lemma_about("f(S[i])*F<S[i]>*s(S, S[i]) + q[h(S[i])]", "@", DRAWS, "a > 0")
    yield idle(
        more=[DRAWS],
        lemmas=[
            cited(plain, *of_samples, (Unknown("f", first), "f(S[i])"), size="n"),
            cited(plain, size="2"),
            cited(plain, ("f(x)", "s(S, x)*F<x>"), ("h(x)", "D<x>")),
            cited(sampling, ("f(x)", "Y<x>"), ("r[i](x)", "near(V[i], x)*C<V[i]>")),
            cited(sampling, ("n", "2")),
            cited(drawing, ("f(x)", "near(x, V[i])*Y<V[i]>"), ("s(S, x)", "g(x)*B<S[i]>")),
        ],
    )
