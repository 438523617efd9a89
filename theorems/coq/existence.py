"""The rules ``exists`` and ``dominated``: an integrand is measurable, and its size is in hand."""

from collections.abc import Iterator, Sequence

from theorems.coq.draws import Averaged, Layout, drawn_in, existing, of_the_draws, random_number
from theorems.coq.measurability import OVER_CLASSES, Measurability
from theorems.coq.printing import call
from theorems.coq.scope import NotExported, Scope, conjunct, function
from theorems.kernel.binding import body_at, exists_at, opened, quantified
from theorems.kernel.existence import within
from theorems.kernel.names import names_in
from theorems.kernel.terms import Apply, Binder, Number, Sort, Term

BOUNDED, DOMINATED = "Bounded", "Dominated"
_ALWAYS_BOUNDED = {"ind": "indicator", "sign": "of_sign", "sigmoid": "of_sigmoid"}
_NO_LARGER = {
    **{"+": "plus", "-": "minus", "neg": "opposite"},
    **{"abs": "absolute", "min": "smaller", "max": "larger"},
}


def existence(name: str, of: Sequence[Term], statement: Term, scope: Scope) -> str:
    """A tactic that proves the axiom."""
    if scope.finite:
        return f"all_exist {scope.finite}"
    condition, *averages = of
    assert isinstance(condition, Binder)
    assumed, premises = scope.fresh("premises"), statement.operands[0].operands
    proofs = {each: conjunct(assumed, i, len(premises)) for i, each in enumerate(premises)}
    drawn, body = opened(condition, names_in(of))
    given = [body_at(each, *drawn) for each in averages if isinstance(each, Binder)]
    at_the_draws, parameter = of_the_draws(drawn, scope)

    def inside(term: Term, bound: Term) -> str:
        return function(parameter, at_the_draws.at(proofs[within(drawn, term, bound)], drawn))

    sizes = _Sizes(drawn, proofs, scope)
    if name == "exists":
        pairs = zip(given[::2], given[1::2], strict=True)
        sizes.between = {term: inside(term, bound) for term, bound in pairs}
    elif not drawn_in(given[0], drawn):
        sizes.between = {body: inside(body, given[0])}
    if name == "dominated" and not sizes.between:
        size = sizes.lemma("within", sizes.dominated(given[0]), inside(body, given[0]))
    else:
        size = sizes.dominated(body)
    measurable = Measurability(scope).inside(drawn).proof(body)
    lemma = call("@Size.suffices X", scope.distribution, random_number(body, drawn, scope))
    return f"exact {function(assumed, call(lemma, measurable, size))}"


class _Sizes:
    """Proves that terms are bounded or dominated, as functions of some instances or a sample."""

    def __init__(self, layout: Layout, premises: dict[Term, str], scope: Scope) -> None:
        self._layout, self._premises, self._scope = layout, premises, scope
        self.between: dict[Term, str] = {}  # Proofs that these lie between constants.

    def lemma(self, name: str, *arguments: str) -> str:
        return call(f"Size.{name}", self._scope.distribution, *arguments)

    def dominated(self, term: Term) -> str:
        if proof := self._proof(term, DOMINATED):
            return proof
        raise NotExported("nothing shows that an average exists")

    def _proof(self, term: Term, size: str) -> str | None:
        return next(filter(None, self._ways(term, size)), None)

    def _from(self, lemma: str, *parts: tuple[Term, str]) -> str | None:
        proofs = [proof for part in parts if (proof := self._proof(*part))]
        return self.lemma(lemma, *proofs) if len(proofs) == len(parts) else None

    def _averaged(self, term: Term) -> Averaged | None:
        proof = term.sort is Sort.NUMBER and self._premises.get(exists_at(self._layout, term))
        return existing(term, self._layout, proof) if proof else None

    def _of_average(self, averaged: Averaged) -> str:
        return self.lemma("of_average", averaged.laid_out(self._layout))

    def _ways(self, term: Term, size: str) -> Iterator[str | None]:
        layout, scope = self._layout, self._scope
        if not drawn_in(term, layout):
            yield self.lemma("constant", size, scope(term))
        if term in self.between:
            yield self.lemma("between", size, self.between[term])
        if size == DOMINATED and (averaged := self._averaged(term)):
            yield self._of_average(averaged)
        if term.sort is Sort.CLASS:
            at_the_draws, parameter = of_the_draws(layout, scope)
            among = function(parameter, at_the_draws.is_among(term, term.count))
            yield self.lemma("of_class", size, scope.is_count(term.count), among)
        match term:
            case Apply(op, (inner,)) if op in _ALWAYS_BOUNDED:
                yield self.lemma(_ALWAYS_BOUNDED[op], size, random_number(inner, layout, scope))
            case Apply(op, operands) if op in _NO_LARGER:
                yield self._from(_NO_LARGER[op], *((each, size) for each in operands))
            case Apply("if", (condition, a, b)):
                if proof := self._from("cases", (a, size), (b, size)):
                    yield call(proof, random_number(condition, layout, scope))
            case Apply("/", (above, below)) if not drawn_in(below, layout):
                if proof := self._proof(above, size):
                    yield self.lemma("over", scope(below), proof)
            case Apply("**", (base, Number(n))) if n.denominator == 1 and n >= 0:
                if proof := self._proof(base, BOUNDED):
                    proof = self.lemma("raised", str(n), proof)
                    yield proof if size == BOUNDED else self.lemma("of_bounded", proof)
            case Apply("*", (a, b)):
                first, second = self._averaged(a), self._averaged(b)
                are_apart = not drawn_in(b, drawn_in(a, layout))
                if size == DOMINATED and first and second and are_apart:
                    yield self._of_average(first.times(second))
                yield self._from("times", (a, BOUNDED), (b, size))
                if size == DOMINATED:
                    yield self._from("times_right", (a, size), (b, BOUNDED))
            case Binder("sum" | "max" | "min") if size == DOMINATED:
                yield self._over_classes(term)

    def _over_classes(self, binder: Binder) -> str | None:
        classes, term = opened(binder, [each.name for each in self._layout])
        inner, parameters = self._scope.taking(classes)
        need, premises = exists_at(self._layout, term), dict(self._premises)
        if proof := premises.get(quantified("all", classes, need)):
            premises[need] = inner.at(proof, classes)
        sizes = _Sizes(self._layout, premises, inner)
        sizes.between = self.between
        if not (each := sizes._proof(term, DOMINATED)):
            return None
        count = self._scope.is_count(binder.count)
        return self.lemma(OVER_CLASSES[binder.reduction], count, function(parameters, each))
