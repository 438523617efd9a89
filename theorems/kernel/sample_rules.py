"""The axioms about samples, draws and products. The trust page argues for each."""

from collections.abc import Sequence
from itertools import combinations

from theorems.kernel.binding import (
    average_at,
    body_at,
    closed,
    exists_at,
    fresh,
    instance,
    is_free_in,
    opened,
    over,
    with_values,
)
from theorems.kernel.draws import is_lawful, summed_out
from theorems.kernel.existence import exists, require_measurable, within
from theorems.kernel.names import names_in
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import ZERO, Apply, Average, Binder, Member, Sort, Term, Variable

SAMPLE_AXIOMS = frozenset({"independent", "members", "sample sum", "exchange", "draws", "product"})


def sample_axiom(name: str, arguments: Sequence[Term]) -> Term:
    """A statement that is true wherever the free classes, instances and samples stand."""
    match name, tuple(arguments):
        case "independent", (Binder("E", Sort.SAMPLE, Binder("prod")) as average,):
            return _independent(average)
        case "members", (Binder("E", Sort.SAMPLE) as average,):
            return _members(average)
        case "sample sum", (Binder("E", Sort.SAMPLE, Binder("sum")) as average,):
            return _sample_sum(average)
        case "exchange", (Binder("E", Sort.SAMPLE, Binder("E", binds=1)) as average, bound):
            return _exchange(average, bound)
        case "draws", (Average() as average,):
            return _draws(average)
        case "product", (Binder("prod") as product, Binder("sum") as total):
            return _product(product, total)
    raise Rejected(f"{name!r} is not an axiom for these arguments")


def as_instances(sample: Variable, members: Sequence[Member], body: Term) -> Binder:
    """The body's average with an independent instance for each member. It sees no more of them."""
    drawn = list(map(instance, fresh(len(members), names_in([body]))))
    body = with_values(body, dict(zip(members, drawn, strict=True)))
    seen = (body, *(each.index for each in members))
    require(not any(is_free_in(sample, each) for each in seen), "a term sees more of its sample")
    return average_at(drawn, body)


def members_of(sample: Variable, body: Term) -> list[Member]:
    """Those at positions that no loop within the body binds."""
    members = (p for p in body.parts if isinstance(p, Member) and not p.reach)
    return list(dict.fromkeys(each for each in members if each.sample == sample))


def termwise(average: Binder) -> tuple[Variable, Binder]:
    """For the average of a sum or a product over the sample: a position, and its term's average."""
    (sample,), loop = opened(average)
    assert isinstance(loop, Binder)
    (position,), term = opened(loop)
    return position, as_instances(sample, [Member(sample, position)], term)


def _exists_and_is(average: Binder, value: Term) -> Term:
    """Both."""
    return Apply("and", exists(average), Apply("==", average, value))


def _independent(average: Binder) -> Term:
    """The average of a product of one factor for each member is the product of their averages."""
    position, factor = termwise(average)
    each_exists = over("all", position, exists(factor))
    return Apply("implies", each_exists, _exists_and_is(average, over("prod", position, factor)))


def _members(average: Binder) -> Term:
    """Members at different positions are independent instances."""
    (sample,), body = opened(average)
    members = members_of(sample, body)
    require(members, "an average is of no member of its sample")
    joint = as_instances(sample, members, body)
    apart = (Apply("!=", a.index, b.index) for a, b in combinations(members, 2))
    return Apply("implies", Apply("and", *apart, exists(joint)), _exists_and_is(average, joint))


def _sample_sum(average: Binder) -> Term:
    """A sum of one function over the members has an average just if that function has."""
    position, term = termwise(average)
    require(not is_free_in(position, term), "the terms of a sum are not one function")
    assert average.count
    both = Apply("and", exists(term), _exists_and_is(average, average.count * term))
    return Apply("implies", Apply("or", exists(average), exists(term)), both)


def _exchange(average: Binder, bound: Term) -> Term:
    """Fubini's theorem: the two averages of a bounded function may be taken in either order."""
    (first,), inner = opened(average, names_in([bound]))
    assert isinstance(inner, Binder)
    (second,), body = opened(inner, {first.name, *names_in([bound])})
    require_measurable(body, [first, second])
    exchanged = average_at([second], average_at([first], body))
    both = Apply("and", exists(exchanged), _exists_and_is(average, exchanged))
    return Apply("implies", within([first, second], body, bound), both)


def _draws(average: Average) -> Term:
    """Given its instance and the earlier draws, a draw has the chances that its law says."""
    (drawn, body), lawful = opened(average), list[Term]()
    for at in drawn:
        body, draws = summed_out(at, body)
        lawful += (closed(is_lawful(each)) for each in draws)
    premise = Apply("and", *dict.fromkeys(lawful), exists(average))
    equal = Apply("==", average, average_at(drawn, body))
    return Apply("implies", premise, Apply("and", exists_at(drawn, body), equal))


def _product(product: Binder, total: Binder) -> Term:
    """A product is monotone where its factors are not negative, and exp turns a sum into one."""
    (k,), factor = opened(product, names_in([total]))
    bound, whole = Apply("exp", body_at(total, k)), Apply("exp", total)

    def within(term: Term, most: Term) -> Term:
        return Apply("and", Apply("<=", ZERO, term), Apply("<=", term, most))

    cases = (
        (over("all", k, within(factor, bound)), within(product, whole)),
        (over("all", k, Apply(">=", factor, bound)), Apply(">=", product, whole)),
        (over("any", k, Apply("==", factor, ZERO)), Apply("==", product, ZERO)),
    )
    return Apply("and", *(Apply("implies", *each) for each in cases))
