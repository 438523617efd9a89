"""Natural deduction over the kernel's blocks: statements that are shown, and what each rests on.

Each is one ``Generalise`` at the top of a goal's block, so it has none of the goal's variables.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count, takewhile

from theorems.derived.existence import FIRST_ASIDE, by_logic
from theorems.engine.polarity import all_of
from theorems.engine.prove.facts import moves_in
from theorems.kernel.binding import body_at, free_variables, substitute
from theorems.kernel.check import any_axiom
from theorems.kernel.logic import negation
from theorems.kernel.proof import (
    SUPPOSITION,
    Axiom,
    Block,
    Choose,
    Fact,
    Generalise,
    Have,
    Instantiate,
    Label,
    Move,
    Part,
    Use,
)
from theorems.kernel.terms import Apply, Binder, Sort, Term, Variable

Values = Mapping[Variable, Term]
STEMS = {Sort.CLASS: "kjil", Sort.INSTANCE: "x", Sort.SAMPLE: "SV", Sort.NUMBER: "v"}


@dataclass(frozen=True, eq=False)
class Source:
    """What a ``Use`` names. It has no ``move`` if the kernel knows it already."""

    label: Label
    body: Term
    assumed: tuple[Term, ...] = ()
    move: Generalise | None = None
    needs: tuple["Source", ...] = ()


@dataclass(frozen=True, eq=False)
class Shown:
    """Where the ``assumed`` conditions hold, so does the ``body``.

    A variable of those conditions is *rigid*. Any other may be replaced.
    """

    source: Source
    values: Values = field(default_factory=dict)

    @cached_property
    def body(self) -> Term:
        return substitute(self.source.body, self.values)

    @property
    def assumed(self) -> tuple[Term, ...]:
        return self.source.assumed

    @cached_property
    def variables(self) -> list[Variable]:
        """Those that may be replaced."""
        rigid = variables_in(self.assumed)
        return [each for each in free_variables(self.body) if each not in rigid]

    def at(self, values: Values) -> "Shown":
        wanted = {old: new for old, new in values.items() if old in self.variables}
        own = free_variables(self.source.body)
        return Shown(self.source, {v: substitute(self.values.get(v, v), wanted) for v in own})

    def use(self, name: str) -> Use:
        changed = {old: new for old, new in self.values.items() if old != new}
        return Use(name, self.source.label, {}, changed)


def variables_in(terms: Iterable[Term]) -> list[Variable]:
    return list(dict.fromkeys(each for term in terms for each in free_variables(term)))


def known(label: Label, statement: Term) -> Shown:
    return Shown(Source(label, statement))


# From the denial of a statement and the facts of its premises, a block that refutes them.
Refute = Callable[[Fact, Sequence[Fact]], Block | None]


class Book:
    """Supplies the names of one proof, and writes its steps."""

    def __init__(self, taken: Iterable[str], counts: Sequence[Term]) -> None:
        self.taken, self.counts = set(taken), counts
        self._pools: dict[object, list[Variable]] = {}
        self._moves, self._steps, self._asides = count(1), count(1), count(FIRST_ASIDE)

    def move(self, kind: str) -> str:
        return f"{kind} {next(self._moves)}"

    def name(self, stems: str) -> str:
        numbered = (f"{stems[0]}{i}" for i in count(2))
        name = next(each for each in chain(stems, numbered) if each not in self.taken)
        self.taken.add(name)
        return name

    def variable(self, like: Term, avoiding: Iterable[Term] = (), pool: str = "") -> Variable:
        """One of the kind that ``like`` is or binds, and free in none of the terms."""
        sort = like.ranges_over if isinstance(like, Binder) else like.sort
        made, avoiding = self._pools.setdefault((pool, sort, like.count), []), list(avoiding)
        in_use = {*avoiding, *variables_in(avoiding)}
        if all(each in in_use for each in made):
            made.append(Variable(self.name(STEMS[sort]), sort, like.count))
        return next(each for each in made if each not in in_use)

    def variables(
        self, like: Iterable[Term], avoiding: Iterable[Term] = (), pool: str = ""
    ) -> list[Variable]:
        found, avoiding = list[Variable](), list(avoiding)
        for each in like:
            found.append(self.variable(each, [*avoiding, *found], pool))
        return found

    def renamed(self, shown: Shown, avoiding: Iterable[Term] = ()) -> Shown:
        """At variables of this book that are free in none of the terms."""
        fresh = self.variables(shown.variables, [*avoiding, *shown.assumed])
        return shown.at(dict(zip(shown.variables, fresh, strict=True)))

    def opened(self, binder: Binder, avoiding: Iterable[Term] = ()) -> tuple[list[Variable], Term]:
        variables = self.variables([binder] * binder.binds, [binder, *avoiding])
        return variables, body_at(binder, *variables)

    def refuting(
        self, body: Term, premises: Sequence[Shown], refute: Refute, first: Sequence[Move] = ()
    ) -> Shown | None:
        """The body, from those of the ``first`` moves and the premises that the block speaks of."""
        named = {self.move("premise"): each for each in premises}
        denial = Fact(self.move("claim"), negation(body))
        block = refute(denial, [Fact(name, each.body) for name, each in named.items()])
        if block is None:
            return None
        needed = set(_facts_used(block))
        used = {name: each for name, each in named.items() if name in needed}
        assumed = tuple(dict.fromkeys(each for shown in used.values() for each in shown.assumed))
        label, moves = self._label(is_glue=False), [each for each in first if each.name in needed]
        moves += [self._premise(name, each, str(label)) for name, each in used.items()]
        moves.append(Have(denial.name, body, block))
        return _step(label, body, assumed, list(used.values()), moves)

    def by_logic(
        self,
        body: Term,
        premises: Sequence[Shown],
        *moves: Move,
        assumed: Sequence[Term] | None = None,
        is_glue: bool = True,
    ) -> Shown:
        """It is not checked here. By default, it assumes what the premises do."""
        if assumed is None:
            assumed = [each for shown in premises for each in shown.assumed]
        uses = [each.use(self.move("premise")) for each in premises]
        return _step(self._label(is_glue), body, assumed, premises, [*moves, *uses])

    def by_axiom(
        self, name: str, of: Sequence[Term], body: Term, *premises: Shown, is_glue: bool = True
    ) -> Shown:
        """The body follows by logic from the axiom and the premises."""
        axiom = Axiom(self.move("axiom"), name, tuple(of))
        return self.by_logic(body, premises, axiom, is_glue=is_glue)

    def axiom(self, name: str, *of: Term) -> Shown:
        """As it stands."""
        return self.by_axiom(name, of, any_axiom(name, of, self.counts))

    def assuming(self, condition: Term) -> Shown:
        return self.by_logic(condition, (), assumed=[condition])

    def all_of(self, statement: Term, parts: Iterable[Shown | None]) -> Shown | None:
        """A conjunction. No part is sought after the first that is missing."""
        shown = list(filter(None, takewhile(bool, parts)))
        return self.by_logic(statement, shown) if len(shown) == len(statement.operands) else None

    def closing(self, statement: Term, chosen: Sequence[Variable], inside: Shown) -> Shown:
        """``all`` over some variables, from its body at those. They must not be rigid."""
        moves, body = [], statement
        for variable in chosen:
            assert isinstance(body, Binder)
            moves.append(Choose(self.move("chosen"), body, variable))
            body = body_at(body, variable)
        return self.by_logic(statement, [inside], *moves) if moves else inside

    def instance_of(self, binder: Binder, at: Term) -> Instantiate:
        return Instantiate(self.move("instance"), binder, at)

    def _label(self, is_glue: bool) -> Label:
        """A report leaves the glue out."""
        return Label(Part.GENERAL, next(self._asides if is_glue else self._steps))

    def _premise(self, name: str, shown: Shown, denial: str) -> Move:
        """Its body. What it assumes is a part of the fact that denies the step."""
        if not shown.assumed:
            return shown.use(name)
        return Have(name, shown.body, by_logic(name, [shown.use(self.move("premise"))], denial))


def _step(
    label: Label,
    body: Term,
    assumed: Sequence[Term],
    premises: Sequence[Shown],
    moves: Sequence[Move],
) -> Shown:
    assumed = tuple(dict.fromkeys(assumed))
    statement = Apply("implies", all_of(assumed), body) if assumed else body
    move = Generalise(label.number, statement, by_logic(str(label), moves))
    return Shown(Source(label, body, assumed, move, tuple(each.source for each in premises)))


def _facts_used(block: Block) -> Iterator[str]:
    for inner in (block, *(getattr(each, "proof", block) for each in moves_in(block))):
        for fact in getattr(inner.closing, "facts", ()):
            yield fact.name if isinstance(fact, Fact) else fact


def block_for(book: Book, goal: Term, show: Callable[[Term], Shown | None]) -> Block | None:
    """It refutes the goal's negation, as the goal is shown at fresh variables of the book."""
    own = free_variables(goal)
    ours = book.variables(own)
    if not (shown := show(substitute(goal, dict(zip(own, ours, strict=True))))):
        return None
    steps: dict[Source, Generalise | None] = {}

    def visit(source: Source) -> None:
        if source not in steps:
            for each in source.needs:
                visit(each)
            steps[source] = source.move

    visit(shown.source)
    conclusion = shown.at(dict(zip(ours, own, strict=True))).use("conclusion")
    return by_logic(SUPPOSITION, [conclusion]).after(*filter(None, steps.values()))
