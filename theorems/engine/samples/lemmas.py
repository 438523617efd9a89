"""Hands a goal to the general prover, as a lemma in made-up names, and cites that."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

from theorems.engine import limits
from theorems.engine.prove.prover import Depth
from theorems.engine.samples.abstraction import Abstraction, Foreign
from theorems.engine.samples.clauses import instance_for
from theorems.engine.samples.context import Context
from theorems.engine.samples.ground import PLACES, by_arithmetic, has_totals
from theorems.engine.samples.shown import Shown
from theorems.kernel.arithmetic import root_order
from theorems.kernel.binding import body_at, can_stand_for, closed, free_variables, substitute
from theorems.kernel.names import has_samples, names_in
from theorems.kernel.proof import Citation, Conjecture
from theorems.kernel.terms import Apply, Binder, Number, Sort, Term, Unknown, Variable

# Shows one hypothesis of a lemma, at variables of the book.
Discharge = Callable[[Term], Shown | None]


def applied(
    context: Context, citation: Citation, discharge: Discharge, depth: Depth
) -> Shown | None:
    """A lemma's conclusion, at variables of the book, once its hypotheses are shown."""
    book, lemma = context.book, citation.lemma
    if not (cited := context.lemmas.cited(citation, depth, context.exists)):
        return None
    premise, conclusion = cited.body.operands if lemma.given else (None, cited.body)
    hypotheses = [] if premise is None else premise.operands if lemma.given[1:] else [premise]
    around, shown = [cited.body, *context.assumed], []
    for hypothesis, own in zip(hypotheses, lemma.given, strict=True):
        variables, body = list[Variable](), hypothesis
        for _ in free_variables(own):
            assert isinstance(body, Binder)
            variables.append(book.variable(body, [*around, *variables]))
            body = body_at(body, variables[-1])
        if not (inside := discharge(body)):
            return None
        shown.append(book.closing(hypothesis, variables, inside))
    moves = []
    for _ in free_variables(lemma.show):
        assert isinstance(conclusion, Binder)
        around.append(at := book.variable(conclusion, around))
        moves.append(book.instance_of(conclusion, at))
        conclusion = body_at(conclusion, at)
    return book.by_logic(conclusion, [cited, *shown], *moves, is_glue=False)


class View(NamedTuple):
    """How a goal is put to the general prover."""

    purpose: str  # The lemma's name.
    size: Term | None = None  # That of the samples which become its instances.
    fixes_classes: bool = True  # Whether the goal's free classes are hidden in names too.
    is_atom: Callable[[Term], bool] = lambda _: False


def by_lemma(
    context: Context,
    goal: Term,
    view: View,
    *premises: Shown,
    steps: Sequence[Term] = (),
    depth: Depth | None = None,
) -> Shown | None:
    """From the premises, and from the facts of the context that share a name with those."""
    depth = context.depth if depth is None else depth
    if hidden := _shared_formulas(goal, [each.body for each in (*premises, *context.facts)]):
        general = view._replace(is_atom=lambda term: term in hidden or view.is_atom(term))
        if shown := _by_lemma(
            context, goal, general, premises, steps, max(depth, Depth.COMBINATIONS)
        ):
            return shown
        if depth < Depth.COMBINATIONS:
            return None
    return _by_lemma(context, goal, view, premises, steps, depth)


def _shared_formulas(goal: Term, facts: Sequence[Term]) -> set[Term]:
    """The longest formulas in constants, with a log or a root, that a fact on totals has too.

    A bound such as a rate of convergence is mostly only passed on, and as a name it costs nothing.
    """
    elsewhere = {p for each in facts if has_totals(each) for p in each.parts}
    found, pending = set[Term](), [goal]
    while pending:
        part = pending.pop()
        is_plain = all(isinstance(p, Apply | Number | Variable) and not p.count for p in part.parts)
        if is_plain and part.sort is Sort.NUMBER and part in elsewhere:
            found |= (
                {part} if any(p.op == "log" or root_order(p) > 2 for p in part.parts) else set()
            )
        else:
            pending += part.operands
    return found


def _by_lemma(
    context: Context,
    goal: Term,
    view: View,
    premises: Sequence[Shown],
    steps: Sequence[Term],
    depth: Depth,
) -> Shown | None:
    fixed = [each for each in free_variables(goal) if _is_fixed(each, view)]
    abstract = Abstraction(context.book, {*fixed, *context.rigid}, view.size, view.is_atom)
    try:
        *own_steps, show = map(abstract, (*steps, goal))
    except Foreign:
        return None
    given = _Premises(context, abstract, [*fixed, *context.rigid])
    chosen = given.relevant([*steps, goal], [*own_steps, show], premises)
    lemma = Conjecture(tuple(chosen), tuple(own_steps), show)
    citation = Citation(view.purpose, lemma, abstract.replacements(lemma.terms), view.size)
    shown = list(chosen.values())
    conclusion = applied(context, citation, lambda body: instance_for(body, shown), depth)
    return conclusion and instance_for(goal, [conclusion])


def by_either(context: Context, goal: Term, purpose: str, *facts: Shown) -> Shown | None:
    """By arithmetic, or else by a lemma if it or a fact about its functions has a binder."""
    is_total = has_totals(goal)
    if shown := by_arithmetic(context, goal, *facts, with_totals=is_total, at_a_glance=is_total):
        return shown
    functions = {part.name for part in goal.parts if isinstance(part, Unknown)}
    bound = (e.body for e in context.facts if not has_samples([e.body]) and has_totals(e.body))
    if not (is_total or functions & names_in(bound)):
        return None
    depth = max(context.depth, Depth.COMBINATIONS)
    attempts = (by_lemma(context, goal, e, *facts, depth=depth) for e in views(goal, purpose))
    return next(filter(None, attempts), None)


def views(goal: Term, purpose: str, size: Term | None = None) -> list[View]:
    """With its free classes hidden it may have none, which is quicker. Sums need them to show."""
    has_free_classes = any(each.sort is Sort.CLASS for each in goal.classes)
    return [View(purpose, size, fixes) for fixes in (True, False)[: 1 + has_free_classes]]


def averaged(
    context: Context, goal: Term, sample: Variable, pointwise: Shown, atoms: Collection[Term]
) -> Shown | None:
    """A goal about averages over samples, from what holds on each. The ``atoms`` stay shut."""

    def is_atom(term: Term) -> bool:
        drawn = (e for e in term.classes if can_stand_for(sample, e) and e not in goal.classes)
        at_the_sample = substitute(term, dict.fromkeys(drawn, sample))
        return at_the_sample in atoms and not isinstance(term, Number)

    view = View("averaging over the samples", sample.count, is_atom=is_atom)
    return by_lemma(context.with_facts(()), goal, view, pointwise, depth=Depth.EVERYTHING)


def _is_fixed(variable: Variable, view: View) -> bool:
    if variable.sort is Sort.CLASS:
        return view.fixes_classes
    return variable.sort is Sort.SAMPLE or bool(view.size)


class _Premises:
    """Takes each fact as it is, and at the places that the abstraction hides."""

    def __init__(self, context: Context, abstract: Abstraction, fixed: Sequence[Variable]) -> None:
        self._context, self._abstract, self._fixed = context, abstract, fixed

    def relevant(
        self, goals: Sequence[Term], abstracted: Sequence[Term], premises: Sequence[Shown]
    ) -> dict[Term, Shown]:
        places = list(dict.fromkeys(self._hidden_places([*goals, *(e.body for e in premises)])))
        chosen = self._abstracted(premises)
        offered = self._abstracted(
            [each for fact in self._context.facts for each in self._instances(fact, places)]
        )
        reached = names_in([*abstracted, *chosen])
        self._has_functions = any(isinstance(p, Unknown) for each in abstracted for p in each.parts)
        for _ in range(limits.ROUNDS_OF_RELEVANCE):
            chosen |= {t: each for t, each in offered.items() if self._bears(t, reached)}
            reached |= names_in(chosen)
        return dict(
            {closed(term): (term, each) for term, each in reversed(chosen.items())}.values()
        )

    def _bears(self, term: Term, reached: set[str]) -> bool:
        """One about made-up names or totals needs a function in common, and any other a name."""
        made_up = names_in([term]) & self._abstract.names
        functions = {part.name for part in term.parts if isinstance(part, Unknown)}
        constants = {
            p.name for p in term.parts if isinstance(p, Variable) and p.sort is Sort.NUMBER
        }
        if made_up:
            return not made_up.isdisjoint(reached)
        is_total = has_totals(term)
        own = functions if functions and is_total and self._has_functions else functions | constants
        return not reached or not own or not own.isdisjoint(reached)

    def _abstracted(self, facts: Sequence[Shown]) -> dict[Term, Shown]:
        found: dict[Term, Shown] = {}
        for fact in facts:
            with suppress(Foreign):
                found.setdefault(self._abstract(fact.body), fact)
        return found

    def _hidden_places(self, terms: Sequence[Term]) -> Iterator[Term]:
        """The fixed variables, and what is made of samples, with each binder opened."""
        yield from self._fixed
        pending, seen = list(terms), set()
        while pending:
            if (part := pending.pop()) in seen or part.sort is Sort.LAW:
                continue
            seen.add(part)
            if isinstance(part, Binder):
                if part.ranges_over is not Sort.NUMBER and has_samples([part]):
                    pending.append(self._context.book.opened(part, self._fixed)[1])
                continue
            if part.sort in PLACES and not isinstance(part, Variable) and has_samples([part]):
                yield part
            pending += part.operands

    def _instances(self, fact: Shown, places: Sequence[Term]) -> Iterator[Shown]:
        fact = self._context.book.renamed(fact, [*self._fixed, *places])
        options = []
        for variable in fact.variables:
            at = [each for each in places if can_stand_for(each, variable)]
            is_lost = variable.sort is Sort.SAMPLE and variable.count != self._abstract.size
            is_lost |= variable.sort is Sort.INSTANCE and bool(self._abstract.size)
            options.append(at if is_lost else [variable, *at])
        for values in islice(product(*options), limits.MOST_GROUND_INSTANCES):
            yield fact.at(dict(zip(fact.variables, values, strict=True)))
