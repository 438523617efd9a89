"""Herbrand's method: Skolemise, instantiate at the places that occur, and ask the arithmetic.

Every average, sum and value of a function is a variable there.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import islice, product

from theorems.engine import limits
from theorems.engine.prove.facts import facts_of
from theorems.engine.pruning import pruned
from theorems.engine.samples.context import Context
from theorems.engine.samples.shown import Shown
from theorems.kernel.binding import can_stand_for
from theorems.kernel.proof import Block, Choose, Fact, Instantiate, Move, SolverSaidSo
from theorems.kernel.quantifier_rules import choose, instantiate
from theorems.kernel.terms import Apply, Binder, Draw, Sort, Term, Unknown, Variable

PLACES = (Sort.CLASS, Sort.INSTANCE, Sort.SAMPLE)


def outer_parts(terms: Iterable[Term]) -> list[Term]:
    """Those outside every binder."""
    found: dict[Term, None] = {}
    pending = list(terms)[::-1]
    while pending:
        if (part := pending.pop()) not in found:
            found[part] = None
            pending += reversed(part.operands) if isinstance(part, Apply | Unknown) else ()
    return list(found)


def has_totals(term: Term) -> bool:
    """Whether it has any binder, other than in the law of a draw."""
    return any(isinstance(part, Binder) for part in outer_parts([term]))


def atoms_in(terms: Iterable[Term]) -> set[Term]:
    """The variables of the arithmetic."""
    parts = (each for each in outer_parts(terms) if each.sort not in PLACES)
    return {each for each in parts if isinstance(each, Variable | Unknown | Binder | Draw)}


def places_in(terms: Iterable[Term]) -> list[Term]:
    """The classes, instances and samples that depend on no binder around them."""
    parts = (part for term in terms for part in term.parts)
    return list(dict.fromkeys(p for p in parts if p.sort in PLACES and not p.reach))


def instances_at(context: Context, fact: Shown, places: Sequence[Term]) -> Iterator[Shown]:
    """A variable for which there is no place takes one of the book's."""
    options = [
        [each for each in places if can_stand_for(each, variable)]
        or [context.book.variable(variable, places)]
        for variable in fact.variables
    ]
    for values in islice(product(*options), limits.MOST_GROUND_INSTANCES):
        yield fact.at(dict(zip(fact.variables, values, strict=True)))


def by_arithmetic(
    context: Context,
    goal: Term,
    *premises: Shown,
    with_totals: bool = False,
    at_a_glance: bool = False,
) -> Shown | None:
    """From the premises as they stand, and from the context's facts that bear on them.

    Of those, the ones about sums and averages are taken only ``with_totals``. A look
    ``at_a_glance`` is for a goal that may well be false: it leaves out the search on ``exp``.
    """
    stated = [goal, *(each.body for each in premises)]
    facts = [e for e in context.facts if with_totals or not has_totals(e.body)]
    quantifiers = _Quantifiers(context, stated)
    chosen: dict[Term, Shown] = {}
    for _ in range(limits.ROUNDS_OF_INSTANCES):
        quantifiers.skolemise([*stated, *chosen])
        places = places_in([*stated, *quantifiers.terms, *quantifiers.chosen, *context.rigid])
        quantifiers.instantiate(places)
        every = (each for fact in facts for each in instances_at(context, fact, places))
        chosen = _relevant({each.body: each for each in every}, [*stated, *quantifiers.terms])
        if not quantifiers.has_more([*stated, *chosen]):
            break

    def refute(denial: Fact, given: Sequence[Fact]) -> Block | None:
        whole = (denial, *given, *quantifiers.facts)
        parts = [part for fact in whole for part in facts_of(*fact)]
        arithmetic = context.arithmetic
        with arithmetic.solver.hurrying() if at_a_glance else nullcontext():
            block = (arithmetic.by_basic_axioms if at_a_glance else arithmetic.decide)(parts).block
        return block and _trimmed(context, block)

    return context.book.refuting(goal, [*premises, *chosen.values()], refute, quantifiers.moves)


def _trimmed(context: Context, block: Block) -> Block | None:
    solver, has_stalled = context.arithmetic.solver, False

    def core(inner: Block) -> tuple[Fact, ...]:
        nonlocal has_stalled
        assert isinstance(inner.closing, SolverSaidSo)
        facts = inner.closing.facts
        has_stalled |= not solver.refutes_again(fact.term for fact in facts)
        kept = solver.core([fact.term for fact in facts])
        return tuple(fact for fact in facts if fact.term in kept)

    shorter = pruned(block, core)
    return None if has_stalled else shorter


def _relevant(facts: dict[Term, Shown], terms: Sequence[Term]) -> dict[Term, Shown]:
    """A fact about the value of a function or a total needs one of those in common, or a bound."""
    reached, kept = atoms_in(terms), dict[Term, Shown]()
    atoms = {body: atoms_in([body]) for body in facts}

    def bears(own: set[Term]) -> bool:
        totals = {each for each in own if isinstance(each, Binder)}
        return not reached or not (totals or own).isdisjoint(reached)

    while more := [body for body in facts if body not in kept and bears(atoms[body])]:
        kept |= {body: facts[body] for body in more}
        reached = reached.union(*(atoms[body] for body in more))
    return kept


class _Quantifiers:
    """The moves for each ``all``, ``any``, ``max`` and ``min`` that is inside no other binder."""

    def __init__(self, context: Context, stated: Sequence[Term]) -> None:
        self._context, self._stated = context, stated
        self._binders: list[Binder] = []
        self._done: set[tuple[Binder, Term]] = set()
        self.chosen: list[Term] = []
        self.moves: list[Move] = []
        self.facts: list[Fact] = []

    @property
    def terms(self) -> list[Term]:
        return [fact.term for fact in self.facts]

    def _new(self, terms: Sequence[Term]) -> list[Binder]:
        binders = (p for p in outer_parts([*terms, *self.terms]) if isinstance(p, Binder))
        return [
            each
            for each in binders
            if each.reduction in ("all", "any", "max", "min")
            and each.ranges_over is not Sort.NUMBER
            and each not in self._binders
        ][: max(0, limits.MOST_GROUND_QUANTIFIERS - len(self._binders))]

    def has_more(self, terms: Sequence[Term]) -> bool:
        return bool(self._new(terms))

    def skolemise(self, terms: Sequence[Term]) -> None:
        """Each name is from a pool of its own, as no premise may speak of it before its move."""
        book = self._context.book
        for binder in self._new(terms):
            self._binders.append(binder)
            name = book.variable(binder, [*self._stated, *self.chosen], pool="chosen")
            self.chosen.append(name)
            self._add(Choose(book.move("chosen"), binder, name), choose(binder, name, ()))

    def instantiate(self, places: Sequence[Term]) -> None:
        for binder, place in product(self._binders, places):
            fits = (place.sort, place.count) == (binder.ranges_over, binder.count)
            if fits and (binder, place) not in self._done:
                self._done.add((binder, place))
                self._add(self._context.book.instance_of(binder, place), instantiate(binder, place))

    def _add(self, move: Choose | Instantiate, fact: Term) -> None:
        self.moves.append(move)
        self.facts.append(Fact(move.name, fact))
