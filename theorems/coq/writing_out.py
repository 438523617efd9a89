"""Between a statement about a fixed number of classes, and the same with each class in turn."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product

from theorems.coq.draws import drawn_in, swaps
from theorems.coq.measurability import OVER_CLASSES
from theorems.coq.printing import call
from theorems.coq.rewriting import Rewritten, in_parts, under
from theorems.coq.scope import Meaning, Scope, by, conjunct, conjunction, function
from theorems.kernel.binding import body_at, exists_at, opened, quantified, substitute
from theorems.kernel.terms import (
    FALSE,
    SIGNS,
    TRUE,
    Apply,
    Binder,
    Number,
    Sort,
    Term,
    Unknown,
    Variable,
)
from theorems.kernel.writing_out import JOINED_BY, joined, write_out

Choice = Mapping[Variable, Term]  # A numeral for each free class.


def to_written(statement: Term, proof_in: Callable[[Scope], str], scope: Scope) -> str:
    """Proves ``write_out(statement)``, from the statement in a scope with any classes."""
    proofs = {}
    for choice in _choices(statement):
        chosen = {k: Meaning(scope(n), scope.is_among(n, k.count)) for k, n in choice.items()}
        term, same = _written(substitute(statement, choice), scope)
        proof = proof_in(scope.meaning(chosen))
        proofs[term] = call("transport", proof, same) if same else proof
    return conjunction(list(proofs.values()))


def from_written(statement: Term, proof: str, scope: Scope) -> str:
    """Proves the statement at the scope's classes, from a proof of ``write_out(statement)``."""
    each = [_written(substitute(statement, choice), scope) for choice in _choices(statement)]
    parts = list(dict.fromkeys(term for term, _ in each))
    proofs = []
    for term, same in each:
        part = conjunct(proof, parts.index(term), len(parts))
        proofs.append(call("transport_back", same, part) if same else part)
    classes = statement.classes
    return scope.at(_at_all(quantified("all", classes, statement), classes, proofs, scope), classes)


def _at_all(term: Term, classes: Sequence[Variable], proofs: Sequence[str], scope: Scope) -> str:
    """Proves ``all`` over these classes, from a proof for each choice of them."""
    if not classes:
        return proofs[0]
    assert isinstance(term, Binder)
    numerals = _numerals(term.count)
    share = len(proofs) // len(numerals)
    parts = [
        _at_all(body_at(term, each), classes[1:], proofs[i * share : (i + 1) * share], scope)
        for i, each in enumerate(numerals)
    ]
    return call("transport_back", _in_turn(term, scope), conjunction(parts))


def _numerals(count: Term | None) -> list[Term]:
    assert isinstance(count, Number)
    return [Number(i) for i in range(int(count.value))]


def _choices(statement: Term) -> list[Choice]:
    every = product(*(_numerals(each.count) for each in statement.classes))
    return [dict(zip(statement.classes, each, strict=True)) for each in every]


def _in_turn(binder: Binder, scope: Scope) -> str:
    """Proves that a reduction equals its terms, joined as the kernel joins them."""
    numerals = _numerals(binder.count)
    if binder.sort is Sort.CONDITION:
        *earlier, shape = numerals
        for each in reversed(earlier):
            shape = each + shape
    else:
        shape = joined("+", numerals)
    lemma = f"WriteOut.{OVER_CLASSES[binder.reduction]}"
    return call(lemma, str(len(numerals)), _grouping(shape), "eq_refl", scope.body_of(binder))


def _grouping(shape: Term) -> str:
    if isinstance(shape, Number):
        return call("One", str(shape.value))
    return call("Two", *map(_grouping, shape.operands))


def _written(term: Term, scope: Scope) -> Rewritten:
    """To what the kernel makes of a term with no free class."""
    step = _step(term, scope)
    if step:
        return step.then(_written(step.term, scope))
    if isinstance(term, Unknown) and term.is_tabulated:
        return Rewritten(write_out(term))
    if isinstance(term, Binder):
        inside = under(term, _written, scope)
        return inside.then(_in_order(inside.term, scope)) if term.op == "exists over" else inside
    parts = in_parts(term, _written, scope)
    return parts.then(_decided(parts.term, scope))


def _step(term: Term, scope: Scope) -> Rewritten | None:
    """Takes away the class, or the settled condition, at the top of the term."""
    match term:
        case Binder(reduction, Sort.CLASS):
            bodies = [body_at(term, each) for each in _numerals(term.count)]
            return Rewritten(joined(JOINED_BY[reduction], bodies), _in_turn(term, scope))
        case Unknown() if term.count:
            return _by_class(term, lambda chosen: chosen, scope)
        case Unknown(_, operands):
            for chooser in (each for each in term.subscripts if isinstance(each, Unknown)):

                def entry(chosen: Term, chooser: Term = chooser) -> Term:
                    return term.with_operands([chosen if e == chooser else e for e in operands])

                return _by_class(chooser, entry, scope)
        case Apply("if", (condition, a, b)) if (truth := write_out(condition)) in (TRUE, FALSE):
            lemma = "WriteOut.taken" if truth == TRUE else "WriteOut.passed"
            same = _written(condition, scope).equality(scope)
            return Rewritten(a if truth == TRUE else b, call(lemma, scope(a), scope(b), same))
    return None


def _by_class(chooser: Unknown, value_at: Callable[[Term], Term], scope: Scope) -> Rewritten:
    *earlier, last = numerals = _numerals(chooser.count)
    as_a_number, cases = (
        Unknown(chooser.name, *chooser.operands, takes=chooser.takes),
        value_at(last),
    )
    for each in reversed(earlier):
        cases = Apply("if", Apply("==", as_a_number, each), value_at(each), cases)
    chosen = Variable(scope.fresh("chosen"), Sort.CLASS, chooser.count)
    value = scope.meaning({chosen: Meaning(chosen.name)})(value_at(chosen))
    arguments = function(f"{chosen.name} : class", value), str(len(numerals))
    among = scope.is_among(chooser, chooser.count)
    return Rewritten(cases, call("WriteOut.chosen_class", *arguments, among))


def _decided(term: Term, scope: Scope) -> Rewritten:
    """A comparison of numerals, or the indicator of a truth value."""
    match term:
        case Apply(op, (Number(), Number())) if op in SIGNS:
            truth = write_out(term)
            lemma, holding = ("true", term) if truth == TRUE else ("false", Apply("not", term))
            return Rewritten(truth, call(f"WriteOut.is_{lemma}", by("lra", scope(holding))))
        case Apply("ind", (truth,)) if truth in (TRUE, FALSE):
            lemma = "WriteOut.taken" if truth == TRUE else "WriteOut.passed"
            return Rewritten(write_out(term), call(lemma, "1", "0", "eq_refl"))
    return Rewritten(term)


def _in_order(term: Term, scope: Scope) -> Rewritten:
    """The kernel's ``exists`` has just the instances that its integrand has, in their order."""
    assert isinstance(term, Binder)
    variables, body = opened(term)
    ordered, drawn = exists_at(variables, body), drawn_in(body, variables)
    if ordered == term:
        return Rewritten(term)
    if not isinstance(ordered, Binder):
        exists = call("proj1", call("@averages_constant X", scope.distribution, scope(body)))
        return Rewritten(ordered, call("WriteOut.is_true", exists))
    integrand = call("drawn", str(len(drawn)), scope.body_of(ordered))
    lemma = call("@has_average_permuted X", scope.distribution, swaps(drawn, variables), integrand)
    return Rewritten(ordered, lemma)
