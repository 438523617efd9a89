"""Shows that averages exist, over instances and over samples. Nothing is assumed for that."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from theorems.engine import limits
from theorems.engine.prove.existence import LARGE, factors_in
from theorems.engine.samples.algebra import linear
from theorems.engine.samples.bounding import size_bound, within_bounds
from theorems.engine.samples.clauses import guards_of, instance_for, matched
from theorems.engine.samples.context import Context
from theorems.engine.samples.events import over_members
from theorems.engine.samples.ground import by_arithmetic, instances_at, places_in
from theorems.engine.samples.independence import as_a_pair, as_products
from theorems.engine.samples.monomials import monomials, polynomial
from theorems.engine.samples.shown import Book, Shown
from theorems.kernel.arithmetic import plus
from theorems.kernel.binding import average_at, body_at, is_free_in, over, substitute
from theorems.kernel.check import any_axiom
from theorems.kernel.existence import exists
from theorems.kernel.rejection import Rejected
from theorems.kernel.terms import ONE, TRUE, Apply, Binder, Sort, Term, Unknown, Variable
from theorems.language.shapes import is_over_samples


class Existence:
    """``knows`` must be told the hypotheses and the assumed averages before it is asked."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._shown: dict[Term, Shown | None] = {}
        self._assumed: list[Shown] = []

    def knows(self, context: Context, assumed: Iterable[Shown]) -> None:
        self._context, self._assumed = context, list(assumed)

    def learn(self, shown: Shown) -> None:
        self._assumed.append(shown)
        self._shown[shown.body] = shown

    def __call__(self, statement: Term) -> Shown | None:
        if statement not in self._shown:
            earlier = len(self._shown)
            self._shown[statement] = None  # It cannot rest on itself.
            if shown := next(filter(None, self._ways(statement)), None):
                # What has failed meanwhile may have lacked only this.
                for each in [e for e in list(self._shown)[earlier:] if not self._shown[e]]:
                    del self._shown[each]
                self._shown[statement] = shown
        return self._shown[statement]

    def _ways(self, statement: Term) -> Iterator[Shown | None]:
        book = self._book
        match statement:
            case Apply("and", parts):
                yield book.all_of(statement, map(self, parts))
            case Binder("all", over_what) if over_what is not Sort.NUMBER:
                variables, body = book.opened(statement)
                yield (inside := self(body)) and book.closing(statement, variables, inside)
            case Binder("exists"):
                yield from self._of_one(statement)
            case Apply("implies", (_, then)) if _is_about_existence(then):
                yield instance_for(statement, self._assumed)
                yield (inside := self(then)) and book.by_logic(statement, [inside])
            case _:
                yield within_bounds(self._context, statement)

    def _of_one(self, condition: Binder) -> Iterator[Shown | None]:
        yield instance_for(condition, self._assumed)
        yield self._by_axiom(condition, "exists", condition)
        drawn, body = self._book.opened(condition)
        average = average_at(drawn, body)
        if condition.ranges_over is Sort.SAMPLE:
            for axiom in ("sample sum", "independent", "members"):
                yield self._by_axiom(condition, axiom, average)
            yield self._by_equal_positions(condition, drawn[0], body)
        for parts in dict.fromkeys([tuple(dict.fromkeys(factors_in(body, drawn))), (body,)]):
            bounds = {part: size_bound(self._context, part, drawn) for part in parts}
            pairs = [
                average_at(drawn, e) for part, size in bounds.items() if size for e in (part, size)
            ]
            yield self._by_axiom(condition, "exists", condition, *pairs) if pairs else None
        for other, facts in self._equal_forms(drawn[0], body) if len(drawn) == 1 else ():
            yield self._like(condition, drawn[0], other, facts)
        yield from self._by_guard(condition)
        if condition.ranges_over is Sort.INSTANCE and len(drawn) == 1:
            yield from self._by_a_sample_sum(condition, drawn[0], body)
        for other in islice(self._integrands(condition, drawn), limits.MOST_DOMINATING):
            bound = LARGE * (ONE + Apply("abs", other))
            yield self._dominated(condition, average_at(drawn, bound))
        if len(others := list(self._integrands(condition, drawn))) > 1:
            sizes = (Apply("abs", each) for each in others[: limits.MOST_DOMINATING])
            yield self._dominated(condition, average_at(drawn, LARGE * plus([ONE, *sizes])))

    def _dominated(self, condition: Term, bound: Term) -> Shown | None:
        return self._by_axiom(condition, "dominated", condition, bound)

    def _by_axiom(self, condition: Term, name: str, *of: Term) -> Shown | None:
        """One whose premises can be shown. Where it has a choice of them, it is not the goal."""
        with suppress(Rejected):
            premise = any_axiom(name, of).operands[0]
            if premise.op == "or":
                (premise,) = (each for each in premise.operands if each != condition)
            if shown := self(premise):
                return self._book.by_axiom(name, of, condition, shown)
        return None

    def _by_guard(self, condition: Binder) -> Iterator[Shown | None]:
        """The claim assumes it under a condition that the hypotheses imply."""
        for each in self._assumed:
            guards, then = guards_of(each.body)
            if guards and (values := matched(then, condition, each.variables)) is not None:
                placed = each.at(values)
                holds = self(placed.body.operands[0])
                yield holds and self._book.by_logic(condition, [placed, holds])

    def _equal_forms(self, sample: Variable, body: Term) -> Iterator[tuple[Term, list[Shown]]]:
        """A product of sums is a sum of products, and ``exp`` makes a sum a product."""
        terms = monomials(self._book, body, sample) if body.op in ("*", "**") else []
        if any(len(each.factors) > 1 for each in terms) and (terms[1:] or terms[0].bound):
            expanded = polynomial(terms, lambda each: each)
            with suppress(Rejected):
                yield expanded, [self._book.axiom("rearrange", body, expanded)]
        if body.op == "exp" and sample.count:
            yield from (each[1:] for each in as_products(self._context, sample, body))

    def _like(
        self, condition: Term, sample: Variable, other: Term, facts: Sequence[Shown]
    ) -> Shown | None:
        """The ``facts`` show that its integrand equals another."""
        of = condition, average_at([sample], Apply("abs", other))
        its_own, is_within = any_axiom("dominated", of).operands[0].operands
        assert isinstance(is_within, Binder)
        if not (shown := self(its_own)):
            return None
        inside = by_arithmetic(self._context, body_at(is_within, sample), *facts)
        bounded = inside and self._book.closing(is_within, [sample], inside)
        return bounded and self._book.by_axiom("dominated", of, condition, shown, bounded)

    def _by_equal_positions(self, condition: Term, sample: Variable, body: Term) -> Shown | None:
        """For two members, which may be one."""
        if not (pair := as_a_pair(sample, body)):
            return None
        if not ((of_one := self(exists(pair.same))) and (of_two := self(exists(pair.joint)))):
            return None
        apart = self._book.axiom("members", over("E", sample, body))
        same = self._book.axiom("congruence", condition, of_one.body, pair.second, pair.first)
        return by_arithmetic(self._context.with_facts(()), condition, of_one, of_two, apart, same)

    def _by_a_sample_sum(self, condition: Term, at: Variable, body: Term) -> Iterator[Shown | None]:
        """The claim assumes the average of a multiple of the body's sum over a sample."""
        for each in self._assumed:
            if not (is_over_samples(whole := each.body) and whole.reduction == "exists"):
                continue
            (sample,), integrand = self._book.opened(whole, [body])
            own = over_members(self._book, "sum", body, sample, at)
            parts = linear(integrand, partial(is_free_in, sample))
            for total, factor in parts.coefficients.items() if len(parts.coefficients) == 1 else ():
                if (values := matched(total, own, each.variables)) is not None:
                    above, rest, below = (Apply("abs", e) for e in (integrand, parts.rest, factor))
                    bound = over("E", sample, substitute((above + rest) / below, values))
                    if shown := self._dominated(exists(average := over("E", sample, own)), bound):
                        yield self._book.by_axiom("sample sum", [average], condition, shown)

    def _integrands(self, condition: Binder, drawn: Sequence[Variable]) -> Iterator[Term]:
        """Those whose averages are assumed outright, the most alike in their functions first."""
        places, own = places_in([condition]), _functions_in(condition)
        kind = (condition.ranges_over, condition.count, condition.binds)
        assumed = (e for fact in self._assumed for e in instances_at(self._context, fact, places))
        found = [
            body_at(whole, *drawn)
            for whole in dict.fromkeys(each.body for each in assumed)
            if isinstance(whole, Binder) and (whole.ranges_over, whole.count, whole.binds) == kind
            if whole != condition and whole.body.op != "ind" and own & _functions_in(whole)
        ]
        return iter(sorted(found, key=lambda each: len(own ^ _functions_in(each))))


def _functions_in(term: Term) -> set[str]:
    return {part.name for part in term.parts if isinstance(part, Unknown)}


def _is_about_existence(statement: Term) -> bool:
    return statement == TRUE or any(part.op == "exists over" for part in statement.parts)
