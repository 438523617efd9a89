"""Proofs that a term is measurable, from hypotheses that its unknown functions are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from theorems.coq.draws import Layout, draws_taken, random_number
from theorems.coq.printing import call
from theorems.coq.reifying import RELATIONS
from theorems.coq.scope import (
    Meaning,
    NotExported,
    Scope,
    function,
    key_of,
    key_of_values,
    subscripts_in,
)
from theorems.kernel.binding import instance, opened, with_values
from theorems.kernel.terms import (
    ONE,
    ZERO,
    Apply,
    Binder,
    Draw,
    Member,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
    unfold,
)

_OPERATIONS = {
    **{"+": "plus", "-": "minus", "*": "times", "/": "over", "neg": "opposite"},
    **{"exp": "exponential", "log": "logarithm", "if": "cases"},
}
_CONNECTIVES = {"and": "and", "or": "or", "iff": "iff", "implies": "(fun p q : Prop => p -> q)"}
OVER_CLASSES = {
    **{"sum": "total", "prod": "multiplied", "min": "minimum", "max": "maximum"},
    **{"all": "every", "any": "some"},
}
_UNVARYING = {Sort.CONDITION: "settled", Sort.INSTANCE: "fixed", Sort.SAMPLE: "fixed_sample"}
_LATER = {Sort.INSTANCE: "later_instance", Sort.SAMPLE: "later_sample"}


class NeedsFinite(NotExported):
    """The step can be written only for finite distributions."""


class Random(NamedTuple):
    """A function of the draws, and a proof that it ``is_random``."""

    function: str
    proof: str


@dataclass(frozen=True)
class Measurability:
    """For terms in which some variables are random."""

    scope: Scope
    random: Mapping[Variable, Random] = field(default_factory=dict)

    def proof(self, term: Term) -> str:
        """Of a number, an instance, a sample or a condition, as a function of the draws."""
        if isinstance(term, Variable) and term in self.random:
            return self.random[term].proof
        if not self._varies(term):
            return self._lemma(_UNVARYING.get(term.sort, "constant"), self.scope(term))
        match term:
            case Member(sample, index):  # ``_value`` sees to an index that varies.
                return call(self.proof(sample), self.scope(index))
            case Unknown() | Draw():
                return self._value(term)
            case Binder():
                return self._binder(term)
        return self._operation(term)

    def inside(self, layout: Layout) -> Self:
        """For an average that takes the first draws. What was random moves to the later ones."""
        draws, taken = self.scope.fresh("s"), draws_taken(layout, self.scope)
        random = {
            each: Random(
                function(draws, call(its.function, call("later", taken, draws))),
                self._lemma(_LATER.get(each.sort, "later_number"), taken, its.proof),
            )
            for each, its in self.random.items()
        }
        for place, each in enumerate(layout):
            lemma, which = (
                ("sampled", self.scope(each.count)) if each.count else ("draw", str(place))
            )
            proof = call(f"@Measurability.{lemma} X", self.scope.distribution, which)
            random[each] = Random(random_number(each, layout, self.scope), proof)
        return replace(self, random=random)

    def hypothesis(self, value: Unknown | Draw) -> str:
        """Asks the theorem to assume that this function or draw is ``Measurable``."""
        measurable = self.scope.measurable
        return measurable.setdefault(key_of_values(value), self.scope.fresh("measurable"))

    def _lemma(self, name: str, *arguments: str) -> str:
        return call(f"Measurability.{name}", self.scope.distribution, *arguments)

    def _varies(self, term: Term) -> bool:
        return any(part in self.random for part in term.parts)

    def _at_the_draws(self) -> tuple[Scope, str]:
        """The scope inside a function of the draws, and its parameter."""
        draws = self.scope.fresh("s")
        at = {each: Meaning(call(its.function, draws)) for each, its in self.random.items()}
        return self.scope.meaning(at), f"({draws} : Draws X)"

    def _value(self, value: Unknown | Draw) -> str:
        scope, operands = self.scope, [value.at] if isinstance(value, Draw) else value.operands
        proofs = []
        if isinstance(value, Unknown):
            if key_of(value) not in scope.meanings:
                return self._lemma("constant", scope(value))
            if not scope.meanings[key_of(value)].is_declared:
                why = "nothing shows that the slopes of a convex function are measurable"
                raise NeedsFinite(why)
            proofs = [self._lemma("constant", each) for each in subscripts_in(value)]
        for operand in operands:
            if isinstance(operand, Member) and self._varies(operand.index):
                return self._at_a_random_position(value, operand)
        proofs += map(self.proof, operands)
        return call(self.hypothesis(value), *(word for each in proofs for word in ("_", each)))

    def _at_a_random_position(self, value: Term, member: Member) -> str:
        chosen, random = instance(self.scope.fresh("x")), self.scope.fresh("random")
        value, (inner, draws) = with_values(value, {member: chosen}), self._at_the_draws()
        inner, parameter = inner.taking([chosen])
        name = inner(chosen)
        at_any = replace(self, random={**self.random, chosen: Random(name, random)}).proof(value)
        return self._lemma(
            "chosen_member",
            function(f"{draws} {parameter}", inner(value)),
            *map(self.proof, member.operands),
            function(f"{name} {random}", at_any),
        )

    def _binder(self, binder: Binder) -> str:
        scope = self.scope
        if binder.ranges_over is Sort.CLASS:
            within, parameters, _, body = self._hiding().entering(binder)
            each = function(parameters, replace(self, scope=within).proof(body))
            return self._lemma(OVER_CLASSES[binder.reduction], scope.is_count(binder.count), each)
        if binder.reduction != "E":
            raise NeedsFinite("nothing shows that an integrand is measurable")
        inner, draws = self._at_the_draws()
        integrand = function(draws, inner.body_of(binder))
        layout, body = opened(binder, [each.name for each in self.random])
        inside = self.inside(layout).proof(body)
        if binder.count:
            count = scope.is_count(binder.count)
            return self._lemma("averaged_over_samples", integrand, count, inside)
        return self._lemma("averaged", str(binder.binds), integrand, inside)

    def _hiding(self) -> Scope:
        """The scope, in which the names of the random variables are taken."""
        return self.scope.meaning({each: Meaning("_") for each in self.random})

    def _operation(self, term: Term) -> str:
        op, operands = term.op, term.operands
        if op in _OPERATIONS:
            return self._lemma(_OPERATIONS[op], *map(self.proof, operands))
        if op in RELATIONS:
            return self._lemma("comparison", RELATIONS[op], *map(self.proof, operands))
        if op in _CONNECTIVES:
            return self._joined(_CONNECTIVES[op], operands)
        match term:
            case Apply("not", (inner,)):
                return self._joined("(fun p _ : Prop => ~ p)", [inner, Apply("and")])
            case Apply("ind", (inner,)):
                return self.proof(Apply("if", inner, ONE, ZERO))
            case Apply("**", (base, Number(n))) if unfold(term) is term:
                if n.denominator == 1:
                    return self._lemma("raised", str(n), self.proof(base))
                return self._lemma("rooted", str(n.denominator), self.proof(base))
        return self.proof(unfold(term))

    def _joined(self, connective: str, parts: Sequence[Term]) -> str:
        *earlier, whole = map(self.proof, parts)
        for part in reversed(earlier):
            whole = self._lemma("connective", connective, part, whole)
        return whole


def measurable_function(
    parameters: Sequence[Variable], body: Term, scope: Scope, size: Term | None = None
) -> str:
    """A proof of ``Measurable`` for the function of these parameters.

    With a ``size``, that is under the distribution whose instances are the samples of that size.
    """
    if scope.finite:
        proof = call("Measurability.to_number", scope.finite)
        for each in reversed(parameters):
            step = (
                "Measurability.from_instance"
                if each.instances
                else f"Measurability.from_number {scope.finite}"
            )
            proof = call(step, proof)
        return call("Measurability.is_measurable", proof, "_")
    names, random = [], {}
    for each in parameters:
        name, proof = scope.fresh("a"), scope.fresh("random")
        names += [name, proof]
        if size:
            draws, word = scope.fresh("s"), "instance" if each.sort is Sort.SAMPLE else "number"
            name = function(draws, call(name, call("@Blocks.blocks X", scope(size), draws)))
            proof = call(f"Blocks.{word}", scope.is_count(size), scope.distribution, proof)
        random[each] = Random(name, proof)
    return function(" ".join(names), Measurability(scope, random).proof(body))
