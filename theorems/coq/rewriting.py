"""Proofs that two terms are equal, built from their parts. For conditions, equal is equivalent."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from theorems.coq.printing import TYPES, call
from theorems.coq.scope import Meaning, Scope, function
from theorems.kernel.binding import average_over, over
from theorems.kernel.terms import Binder, Sort, Term, Variable

_UNDER_CLASSES = {
    "sum": "sum_equal",
    "prod": "product_equal",
    "min": "least_equal",
    "max": "greatest_equal",
    "all": "all_classes_equal",
    "any": "any_class_equal",
}


class Rewritten(NamedTuple):
    """A term, and a proof that the one it came from equals it. None if Coq sees that itself."""

    term: Term
    proof: str | None = None

    def then(self, later: "Rewritten") -> "Rewritten":
        """``later`` came from this term."""
        if self.proof and later.proof:
            return Rewritten(later.term, call("eq_trans", self.proof, later.proof))
        return Rewritten(later.term, self.proof or later.proof)

    def equality(self, scope: Scope) -> str:
        return self.proof or call("eq_refl", scope(self.term))


Rule = Callable[[Term, Scope], Rewritten]


def with_operands(term: Term, operands: Sequence[Rewritten], scope: Scope) -> Rewritten:
    """For an operation or an unknown function. A fixed exponent must stay as it is."""
    new = term.with_operands([each.term for each in operands])
    holes: dict[Variable | str, Meaning] = {}
    template, parameters, proofs = [], [], []
    for old, (operand, proof) in zip(term.operands, operands, strict=True):
        if proof:
            name = scope.fresh("part")
            operand = Variable(name, old.sort, old.count if old.sort is Sort.CLASS else None)
            holes[operand] = Meaning(name)
            parameters.append(f"({name} : {TYPES[old.sort]})")
            proofs.append(proof)
        template.append(operand if proof else old)
    if not proofs:
        return Rewritten(new)
    shape = scope.meaning(holes)(term.with_operands(template))
    whole = call("f_equal", function(" ".join(parameters), shape), proofs[0])
    for proof in proofs[1:]:
        whole = call("applied", whole, proof)
    return Rewritten(new, whole)


def under(binder: Binder, rule: Rule, scope: Scope) -> Rewritten:
    """Rewrites the binder's body."""
    inner, parameters, variables, body = scope.entering(binder)
    new_body, proof = rule(body, inner)
    new = rebound(binder, variables, new_body)
    if not proof:
        return Rewritten(new)
    if binder.count:
        needs = [scope.is_count(binder.count)] if binder.reduction in ("min", "max") else []
        lemma = _UNDER_CLASSES[binder.reduction]
        return Rewritten(new, call(lemma, *needs, function(parameters, proof)))
    if binder.sort is Sort.CONDITION and binder.reduction != "exists":
        return Rewritten(new, call(f"{binder.reduction}_equal", function(parameters, proof)))
    for each in reversed(variables):
        proof = call("pointwise", function(f"{inner(each)} : X", proof))
    word = "E_joint" if binder.reduction == "E" else "integrable_joint"
    return Rewritten(new, call("f_equal", call(word, scope.distribution, str(binder.binds)), proof))


def rebound(binder: Binder, variables: Sequence[Variable], body: Term) -> Binder:
    """A binder of the same kind over these free variables of the body, in their order."""
    if binder.reduction not in ("E", "exists"):
        return over(binder.reduction, variables[0], body)
    average = average_over([each.name for each in variables], body)
    if binder.reduction == "E":
        return average
    # Unlike the kernel's ``exists_over``, this keeps every instance in its place.
    return Binder("exists", Sort.INSTANCE, None, average.body, average.binds)


def in_parts(term: Term, rule: Rule, scope: Scope) -> Rewritten:
    """Rewrites each operand of the term, or its body."""
    if isinstance(term, Binder):
        return under(term, rule, scope)
    return with_operands(term, [rule(each, scope) for each in term.operands], scope)
