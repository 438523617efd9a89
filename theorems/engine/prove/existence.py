"""Which averages the prover may lift with, and the search for bounds that make one exist."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice, permutations

from theorems.derived.existence import (
    FIRST_ASIDE,
    JUSTIFIED,
    Existing,
    Reason,
    by_logic,
    under_guard,
)
from theorems.engine import limits
from theorems.engine.prove.facts import moves_in
from theorems.engine.prove.intervals import ends_of
from theorems.kernel.arithmetic import plus
from theorems.kernel.assumptions import Assumptions
from theorems.kernel.binding import (
    average_over,
    body_at,
    closed,
    free_variables,
    is_free_in,
    opened,
)
from theorems.kernel.existence import BOUNDED, NO_LARGER, within
from theorems.kernel.names import names_in
from theorems.kernel.proof import (
    SUPPOSITION,
    Block,
    Fact,
    Generalise,
    Have,
    Label,
    Lift,
    Move,
    Part,
    Use,
)
from theorems.kernel.terms import (
    ONE,
    TRUE,
    Apply,
    Binder,
    Number,
    Sort,
    Term,
    Variable,
)

LARGE = Number(10**6)  # Any bound will do, so a generous one is tried.
# A block that refutes the statement's negation, from the hypotheses and the goals shown so far.
ProveBound = Callable[[Term], Block | None]


class Existence:
    """``lacking`` holds the statements that an average exists for which no reason was found."""

    def __init__(
        self,
        assumptions: Assumptions,
        statements: Sequence[Term],
        known: Mapping[Label, Term],
        refute: ProveBound | None,
    ) -> None:
        """With no way to ``refute``, nothing is lifted."""
        self._assumptions, self._known, self._refute = assumptions, known, refute
        self.finite_is_enough = assumptions.finite_is_enough
        self.lacking: dict[Term, None] = {}
        self._names = names_in(statements)
        self._asides: dict[Label, Generalise] = {}
        self.catch_up(is_restated=False)

    def catch_up(self, *, is_restated: bool) -> None:
        """More is known. If a statement ``is_restated``, the proofs that use it no longer hold."""
        if is_restated:
            self._asides.clear()
        self._use_of = cache(self._proved)
        self.existing = Existing(self._assumptions, self._guesses, self._use_of)

    def reason_for(self, move: Lift, facts: Sequence[Term]) -> Reason | None:
        """The moves that show the averages of a lifting to exist, if it may be made."""
        if not self._refute:
            return None
        at_hand = () if self.finite_is_enough else _variables_in(facts)
        unmet = [e for e in self.existing.needs(move) if not self.existing.reason(e, at_hand)]
        self.lacking |= dict.fromkeys(unmet)
        return None if unmet else self.existing.before(move, at_hand)

    def with_asides(self, block: Block) -> Block:
        """After the general statements that it uses to bound an integrand."""
        used = dict.fromkeys(m.source for m in moves_in(block) if isinstance(m, Use))
        return block.after(*(self._asides[label] for label in used if label in self._asides))

    def _proved(self, statement: Term) -> Use | None:
        """Its proof stands in front of the goal's, so it can have no name that is chosen there."""
        is_general = names_in([statement]) <= self._names
        if not (is_general and self._refute and (block := self._refute(statement))):
            return None
        label = Label(Part.GENERAL, FIRST_ASIDE + len(self._asides))
        proof = by_logic(str(label), [Have(SUPPOSITION, statement, block)])
        self._asides[label] = Generalise(label.number, statement, proof)
        return Use(str(label), label, {})

    def _guesses(self, condition: Binder) -> Iterator[tuple[str, tuple[Term, ...]]]:
        """By a higher moment, by its shape, by bounds on its parts, and last by other averages."""
        drawn, body = opened(condition)
        names = [each.name for each in drawn]
        assumed = self._assumed_integrands(drawn)

        def dominated_by(integrands: Sequence[Term]) -> tuple[str, tuple[Term, ...]]:
            sizes = (Apply("abs", each) for each in integrands)
            return "dominated", (condition, average_over(names, LARGE * plus([ONE, *sizes])))

        yield from (dominated_by([each]) for each in assumed if _is_a_power_of(each, body))
        yield "exists", (condition,)
        bounded = [
            average_over(names, each)
            for part in dict.fromkeys(factors_in(body, drawn))
            if (bound := self._bound(part, drawn))
            for each in (part, bound)
        ]
        if bounded:
            yield "exists", (condition, *bounded)
        for start in range(0, min(len(assumed), limits.MOST_DOMINATING**2), limits.MOST_DOMINATING):
            yield dominated_by(assumed[start : start + limits.MOST_DOMINATING])

    def _bound(self, part: Term, drawn: Sequence[Variable]) -> Term | None:
        """One for its size: often its value where each function is at an end of its range."""
        sizes = [Apply("abs", each) for each in ends_of(part, self._known)]
        bounds = dict.fromkeys([ONE, plus([LARGE, *sizes])])
        return next(
            (each for each in bounds if self._use_of(closed(within(drawn, part, each)))), None
        )

    def _assumed_integrands(self, drawn: Sequence[Variable]) -> list[Term]:
        """Those whose averages are assumed outright, at these instances."""
        assumed = (each for each in self._assumptions.parts if each.op == "exists over")
        return [
            body_at(each, *at)
            for each in assumed
            if isinstance(each, Binder)
            for at in islice(permutations(drawn, each.binds), 2)
        ]


def justified(move: Lift, conclusion: Term, reason: Reason) -> tuple[Move, Fact]:
    """The lifting with what it needs, and its fact. That holds where its averages exist."""
    if not reason.moves:
        return move, Fact(move.name, conclusion)
    name = f"{JUSTIFIED} {move.name}"
    fact = conclusion if reason.guard == TRUE else Apply("implies", reason.guard, conclusion)
    return Have(name, fact, by_logic(name, [*under_guard(reason, name), move])), Fact(name, fact)


def _is_a_power_of(term: Term, base: Term) -> bool:
    match term:
        case Apply("**", (its_base, Number(n))):
            return n > 1 and its_base in (base, Apply("abs", base))
    return False


def factors_in(term: Term, drawn: Sequence[Variable]) -> Iterator[Term]:
    """What an integrand is a polynomial in, apart from what is plainly bounded."""

    def varies(part: Term) -> bool:
        return any(is_free_in(each, part) for each in drawn)

    if term.sort is not Sort.NUMBER or not varies(term) or term.op in BOUNDED:
        return
    match term:
        case Apply(op, operands) if op in NO_LARGER or op == "*":
            for operand in operands:
                yield from factors_in(operand, drawn)
        case Apply("**", (base, Number(n))) if n.denominator == 1 and n >= 0:
            yield from factors_in(base, drawn)
        case Apply("/", (above, below)) if not varies(below):
            yield from factors_in(above, drawn)
        case _:
            yield term


def _variables_in(facts: Sequence[Term]) -> tuple[Variable, ...]:
    return tuple(dict.fromkeys(each for fact in facts for each in free_variables(fact)))
