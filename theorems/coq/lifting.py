"""The lifting rule: first over all the instances at once, and then over one class after another.

That gives each total as sums around one joint average. Fubini's theorem takes it to its own shape.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from theorems.coq.draws import Averaged, Layout, constant, drawn_in, existing, of_the_draws
from theorems.coq.printing import call
from theorems.coq.reifying import RELATIONS
from theorems.coq.rewriting import Rewritten, with_operands
from theorems.coq.scope import Scope, function
from theorems.kernel.binding import average_at, body_at, exists_at, quantified, total
from theorems.kernel.lifting import totals_in
from theorems.kernel.proof import Lift
from theorems.kernel.terms import Binder, Sort, Term, Variable

_LINEAR = {"+": "Lift.plus", "-": "Lift.minus", "neg": "Lift.opposite"}
Exists = Callable[[Term, Scope], str]  # Proves one of the kernel's needs.


class _Part(NamedTuple):
    """A polynomial in totals. One that is opened ``at`` some variables has no ``operands``."""

    term: Term
    body: Term  # With each total opened.
    operands: tuple["_Part", ...] = ()
    at: tuple[Variable, ...] = ()

    @property
    def variables(self) -> list[Variable]:
        return [*self.at, *(each for part in self.operands for each in part.variables)]

    @property
    def instances(self) -> list[Variable]:
        return [each for each in self.variables if each.sort is Sort.INSTANCE]

    def summed(self, classes: Sequence[Variable]) -> Term:
        """With each total averaged over its instances, and summed over its own of these classes."""
        if self.operands:
            return self.term.with_operands([each.summed(classes) for each in self.operands])
        drawn = drawn_in(self.body, self.instances)
        average = average_at(drawn, self.body) if drawn else self.body
        return total([each for each in classes if each in self.at], average)


def _opened(term: Term, places: Iterator[tuple[Variable, ...] | None]) -> _Part:
    totals = list(totals_in(term))
    if totals and totals != [term]:
        operands = tuple(_opened(each, places) for each in term.operands)
        return _Part(term, term.with_operands([each.body for each in operands]), operands)
    at = next(places) if totals else None
    return _Part(term, term) if at is None else _Part(term, _nesting(term, at)[-1][2], at=at)


def _nesting(term: Term, at: Sequence[Variable]) -> list[tuple[Binder, Sequence[Variable], Term]]:
    """From the outside in: each total, its variables, and its body at them."""
    assert isinstance(term, Binder)
    own, rest = at[: term.binds], at[term.binds :]
    body = body_at(term, *own)
    return [(term, own, body), *(_nesting(body, rest) if rest else [])]


class Lifting:
    """Proves the conclusion of one move from its premise, which holds at all its ``variables``."""

    def __init__(self, move: Lift, exists: Exists) -> None:
        places = iter(move.at)
        self._rows = [_opened(each, places) for each in move.sums]
        self._op, self._exists = move.op, exists
        self.variables = list(dict.fromkeys(v for row in self._rows for v in row.variables))
        self._classes = [each for each in self.variables if each.count]
        self._instances = [each for each in self.variables if not each.count]

    def conclusion(self, premise: str, scope: Scope, opened: int = 0) -> str:
        """Inside the sums over the first ``opened`` classes, which the scope has."""
        if opened < len(self._classes):
            this, *inner = self._classes[opened:]
            kind = call("summing", scope.is_count(this.count))
            rows = [self._summed(row, this, inner, kind, scope) for row in self._rows]
            within, parameters = scope.taking([this])
            termwise = function(parameters, self.conclusion(premise, within, opened + 1))
        else:
            kind = call("averaging", scope.distribution)
            rows = [self._averaged(row, self._instances, scope) for row in self._rows]
            within, parameter = of_the_draws(self._instances, scope)
            always = function(parameter, within.at(premise, self.variables))
            termwise = call("@surely X", scope.distribution, "_", always)
        if opened == 0:
            shapes = (self._in_its_own_shape(row, scope).proof for row in self._rows)
            pairs = zip(rows, shapes, strict=True)
            rows = [call("Lift.rewritten", kind, row, same) if same else row for row, same in pairs]
        *earlier, last = rows
        proof = call("Lift.last", kind, RELATIONS[self._op], "ltac:(discriminate)", last)
        for row in reversed(earlier):
            proof = call("Lift.earlier", kind, row, proof)
        return call(proof, termwise)

    def _summed(
        self, part: _Part, this: Variable, inner: Sequence[Variable], kind: str, scope: Scope
    ) -> str:
        """Proves what the part comes to, once it is summed over this class as well."""
        if not part.operands:
            within, _ = scope.taking([this])
            term = function(f"{within(this)} : class", within(part.summed(inner)))
            return call("summed", scope.is_count(this.count), term)
        if part.term.op in _LINEAR:
            proofs = (self._summed(each, this, inner, kind, scope) for each in part.operands)
            return call(_LINEAR[part.term.op], kind, *proofs)
        left, right = part.operands
        lemma, factor, rest = (
            ("scaled", left, right) if this in right.variables else ("scaled_right", right, left)
        )
        proof = self._summed(rest, this, inner, kind, scope)
        return call(f"Lift.{lemma}", kind, scope(factor.summed(inner)), proof)

    def _averaged(self, part: _Part, layout: Layout, scope: Scope) -> str:
        """Proves that the part's body averages to ``part.summed([])``."""
        kind, drawn = call("averaging", scope.distribution), drawn_in(part.body, part.instances)
        if not drawn:
            return constant(part.body, scope).proof
        if not part.operands:
            need = exists_at(part.instances, part.body)
            classes = [each for each in part.at if each in need.classes]
            proof = scope.at(self._exists(quantified("all", classes, need), scope), classes)
            return existing(part.body, drawn, proof).laid_out(layout)
        if part.term.op in _LINEAR:
            proofs = (self._averaged(each, layout, scope) for each in part.operands)
            return call(_LINEAR[part.term.op], kind, *proofs)
        left, right = part.operands
        for lemma, factor, rest in (("scaled", left, right), ("scaled_right", right, left)):
            if not drawn_in(factor.body, factor.instances):
                proof = self._averaged(rest, layout, scope)
                return call(f"Lift.{lemma}", kind, scope(factor.body), proof)
        own = [drawn_in(each.body, each.instances) for each in part.operands]
        first, second = (
            Averaged(self._averaged(each, its, scope), its)
            for each, its in zip(part.operands, own, strict=True)
        )
        return first.times(second).laid_out(layout)

    def _in_its_own_shape(self, part: _Part, scope: Scope) -> Rewritten:
        """From ``part.summed`` over all the classes to the part as the move has it."""
        lifted = part.summed(self._classes)
        if lifted == part.term:
            return Rewritten(lifted)
        if part.operands:
            operands = [self._in_its_own_shape(each, scope) for each in part.operands]
            return with_operands(lifted, operands, scope)
        own = [each for each in part.at if each.count]
        shared = [each for each in self._classes if each in own]
        result = Rewritten(part.summed(own), _reordered(shared, own, part.summed([]), scope))
        if result.term == part.term:
            return result
        in_turn = self._in_turn(part, _nesting(part.term, part.at), [], scope)
        same = call("@constant_averages_to X", scope.distribution, scope(part.term), "_", in_turn)
        return result.then(Rewritten(part.term, call("eq_sym", same)))

    def _in_turn(
        self,
        part: _Part,
        nesting: Sequence[tuple[Binder, Sequence[Variable], Term]],
        layout: Layout,
        scope: Scope,
    ) -> str:
        """Proves that the outermost of the totals averages to sums of the joint average."""
        if not nesting:
            return self._averaged(part, layout, scope)
        (binder, own, _), *rest = nesting
        if binder.count:
            within, parameters = scope.taking(own)
            each = function(parameters, self._in_turn(part, rest, layout, within))
            return call("averages_sum", scope(binder.count), each)
        inner = self._in_turn(part, rest, [*own, *layout], scope)
        return call("in_turn", str(len(own)), inner)


def _reordered(
    old: Sequence[Variable], new: Sequence[Variable], body: Term, scope: Scope
) -> str | None:
    """Proves that the sums of the body in these two orders are equal, by swapping neighbours."""
    place = next((i for i in range(len(old) - 1) if new.index(old[i]) > new.index(old[i + 1])), -1)
    if place < 0:
        return None
    outer, (first, second, *inner) = old[:place], old[place:]
    within, opening = scope, ""
    for each in outer:
        within, parameters = within.taking([each])
        opening += f"(sum_equal (fun {parameters} => "
    within, _ = within.taking([first, second])
    term = function(f"{within(first)} {within(second)} : class", within(total(inner, body)))
    assert first.count and second.count
    swap = call("sum_swapped", scope(first.count), scope(second.count), term)
    step = opening + swap + "))" * len(outer)
    rest = _reordered([*outer, second, first, *inner], new, body, scope)
    return call("eq_trans", step, rest) if rest else step
