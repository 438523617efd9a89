"""The axioms about samples, draws and products."""

from collections.abc import Sequence
from itertools import combinations

from theorems.coq.draws import (
    Averaged,
    Layout,
    constant,
    drawn_in,
    draws_taken,
    existing,
    random_number,
)
from theorems.coq.measurability import Measurability
from theorems.coq.printing import call, listed
from theorems.coq.scope import Meaning, Scope, conjunct, conjunction, function
from theorems.kernel.binding import (
    average_at,
    body_at,
    closed,
    exists_at,
    fresh_variable,
    opened,
    over,
    with_values,
)
from theorems.kernel.draws import chances_of, draws_at, is_lawful
from theorems.kernel.existence import exists
from theorems.kernel.names import names_in
from theorems.kernel.sample_rules import as_instances, members_of, termwise
from theorems.kernel.terms import ONE, TRUE, Apply, Binder, Draw, Term, Variable

AXIOMS = frozenset({"independent", "members", "sample sum", "exchange", "draws", "product"})
# The two outcomes of a coin. As numerals, the kernel would work out the arithmetic on them.
_HEADS, _TAILS = Variable("#heads"), Variable("#tails")


def axiom(name: str, of: Sequence[Term], statement: Term, scope: Scope) -> str:
    """A tactic that proves the statement, which is what the kernel gives for these arguments."""
    average, assumed = of[0], scope.fresh("premise")
    assert isinstance(average, Binder)
    if name == "product":
        loops = (scope.body_of(each) for each in of if isinstance(each, Binder))
        return f"exact {call('product_bounds _', *loops)}"
    if name == "draws":
        return _draws(average, statement.operands[0], assumed, scope)
    rules = {"independent": _independent, "members": _members}
    rules |= {"sample sum": _total, "exchange": _exchange}
    return f"exact {function(assumed, rules[name](average, assumed, scope))}"


def _averaged(average: Binder, proof: str, scope: Scope) -> str:
    """That its body ``averages_to`` it, from a proof of the kernel's ``exists(average)``."""
    layout, body = opened(average)
    known = existing(body, layout, proof) if drawn_in(body, layout) else constant(body, scope)
    integrand = call("drawn", str(len(layout)), scope.body_of(average))
    has_one = call("proj1", known.laid_out(layout))
    return call("@its_average X", scope.distribution, integrand, has_one)


def _exists(average: Binder, proof: str) -> str:
    """The kernel's, for an average of one instance or sample that is proved to exist."""
    return "I" if exists(average) == TRUE else proof


def _exists_and_is(average: Binder, proof: str) -> str:
    """From a proof that its body ``averages_to`` something."""
    return conjunction([_exists(average, call("proj1", proof)), call("proj2", proof)])


def _independent(average: Binder, assumed: str, scope: Scope) -> str:
    assert average.count
    position, factor = termwise(average)
    inner, parameters = scope.taking([position])
    factors = function(f"{inner(position)} : class", inner.body_of(factor))
    each = function(
        parameters, call("proj1", _averaged(factor, inner.at(assumed, [position]), inner))
    )
    proof = call("Samples.independent", scope.distribution, scope(average.count), factors, each)
    return _exists_and_is(average, proof)


def _members(average: Binder, assumed: str, scope: Scope) -> str:
    assert average.count
    (sample,), body = opened(average)
    members = members_of(sample, body)
    joint, pairs = as_instances(sample, members, body), list(combinations(members, 2))
    *differ, it_exists = (conjunct(assumed, i, len(pairs) + 1) for i in range(len(pairs) + 1))
    apart = []
    for member in members:
        others = [proof for proof, pair in zip(differ, pairs, strict=True) if pair[0] == member]
        apart += [scope.is_among(member.index, average.count), conjunction([*others, "I"])]
    proof = call(
        "Samples.members",
        *(scope.distribution, scope(average.count)),
        listed([scope(each.index) for each in members]),
        scope.body_of(joint),
        conjunction([*apart, "I"]),
        _averaged(joint, it_exists, scope),
    )
    return _exists_and_is(average, proof)


def _total(average: Binder, assumed: str, scope: Scope) -> str:
    _, term = termwise(average)
    if exists(term) == TRUE:
        assumed = call("or_intror", call("proj1", _averaged(term, "I", scope)))
    lemma = call("Samples.total", scope.distribution, scope.body_of(term))
    both = call(lemma, scope.is_count(average.count), assumed)
    whole = _exists_and_is(average, call("proj2", both))
    return conjunction([_exists(term, call("proj1", both)), whole])


def _exchange(average: Binder, assumed: str, scope: Scope) -> str:
    (first,), inner = opened(average)
    assert isinstance(inner, Binder)
    (second,), body = opened(inner, [first.name])
    if scope.finite:
        either = call("or_introl", scope.finite)
    else:
        either = call(
            "or_intror", Measurability(scope).inside([second]).inside([first]).proof(body)
        )
    within, parameters = scope.taking([first, second])
    both = call(
        "Samples.exchange",
        scope.distribution,
        *(draws_taken([each], scope) for each in (first, second)),
        *(random_number(each, [each], scope) for each in (first, second)),
        *(_looks_no_further(each, scope) for each in (first, second)),
        *(function(parameters, within(body)), either, assumed),
    )
    exchanged = average_at([second], average_at([first], body))
    whole = _exists_and_is(average, call("proj2", both))
    return conjunction([_exists(exchanged, call("proj1", both)), whole])


def _looks_no_further(drawn: Variable, scope: Scope) -> str:
    """A proof that an instance or a sample depends only on the draws that it takes."""
    if drawn.count:
        return function("s t", call("Samples.first_joined s t", scope.is_count(drawn.count)))
    return function("_ _", "eq_refl")


def _draws(average: Binder, premise: Term, assumed: str, scope: Scope) -> str:
    """One label after another is summed out, with its instance as the first draw."""
    parts = premise.operands
    proofs = {each: conjunct(assumed, i, len(parts)) for i, each in enumerate(parts)}
    scope = scope.meaning({_HEADS: Meaning("1"), _TAILS: Meaning("0")})
    layout, body = opened(average)
    averaged = Averaged(_averaged(average, proofs[exists(average)], scope), layout)
    for at in layout:
        while draws := draws_at(at, body):
            order, draw = [at, *(each for each in layout if each != at)], draws[-1]
            lawful, label = proofs[closed(is_lawful(draw))], scope.label_of(draw)
            law = scope.chances[label]
            if not draw.count:
                law = call("Labels.tossed", str(label), law, "eq_refl")
            valid = lawful if at.name in is_lawful(draw).instances else function("_ : X", lawful)
            seen = _as_seen(draw, order, body, scope)
            averaged = Averaged(call(law, valid, seen, "_", averaged.laid_out(order)), order)
            body = _summed_out(draw, body)
    has_one = call("proj1", averaged.laid_out(drawn_in(body, layout)))
    is_it = call("eq_sym", call("proj2", averaged.laid_out(layout)))
    it_exists = exists_at(layout, body)
    proof = function(assumed, conjunction(["I" if it_exists == TRUE else has_one, is_it]))
    equal = Apply("==", average, average_at(layout, body))
    return f"fit ({proof} : {scope(Apply('implies', premise, Apply('and', it_exists, equal)))})"


def _as_seen(draw: Draw, layout: Layout, body: Term, scope: Scope) -> str:
    """The body as the ``G`` of ``has_chances``. It sees the first instance only through these."""
    plain, earlier, rest, outcome = map(scope.fresh, ("x", "earlier", "s", "k"))
    meanings = {each: Meaning(f"({rest} {i}%nat)") for i, each in enumerate(layout[1:])}
    meanings[layout[0]] = Meaning(call("Labels.like someone", plain))
    holes: dict[Term, Term] = {}
    for each in draws_at(layout[0], body):
        holes[each] = hole = Variable(scope.fresh("label"), each.sort, each.count)
        before = call("nth", str(scope.label_of(each)), earlier, "0")
        meanings[hole] = Meaning(outcome if each == draw else before)
    inner = scope.meaning(meanings)
    return function(f"{plain} {earlier} {rest} {outcome}", inner(with_values(body, holes)))


def _summed_out(draw: Draw, body: Term) -> Term:
    """As one round of the kernel's ``summed_out``, in a form that Coq takes for its own."""
    chances = chances_of(draw)
    if draw.count and isinstance(chances, Binder):
        outcome = fresh_variable(chances, names_in([body]))
        return over("sum", outcome, body_at(chances, outcome) * with_values(body, {draw: outcome}))
    heads, tails = (with_values(body, {draw: each}) for each in (_HEADS, _TAILS))
    return chances * heads + (ONE - chances) * tails
