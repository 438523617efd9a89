"""A claim's draws as terms: the value of each at one row, and the coins behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from theorems.claims import Claim
from theorems.empirical.samples.options import Sampling
from theorems.kernel.binding import instance, over, rename
from theorems.kernel.draws import in_order
from theorems.kernel.terms import Apply, Draw, Sort, Term, Variable
from theorems.language.chances import guards
from theorems.language.definitions import Definition, refuse_cycles, used_by
from theorems.language.draws import draw_of
from theorems.language.elaborate import Elaborator
from theorems.language.learning import learn_sorts
from theorems.language.printer import as_written
from theorems.language.reader import Reader, Statement
from theorems.language.scope import Role
from theorems.language.shapes import is_guard
from theorems.language.syntax import Call, Name, Operator, Syntax

ROW = instance("drawn row")  # No claim can have a name with a space.


class Label(NamedTuple):
    value: Term  # At ``ROW``.
    coins: Sequence[Draw]  # Its own, each after those that it depends on.
    earlier: Sequence[str]  # The draws that its formula reaches.


@lru_cache(maxsize=32)
def labels_of(claim: Claim) -> Mapping[str, Label]:
    """Each after those that it uses. One that differs with a free class is left out."""
    found, elaborator = {}, Elaborator(claim.let, claim.sorts)
    for name, draw in claim.draw.items():
        value = elaborator.term(_at_a_row(draw))
        if value.count and not isinstance(value, Draw):
            value = _number_of_its_class(claim, draw, value.count)
        value = rename(value, {e: ROW.name for e in value.instances if e not in claim.sorts.fix})
        coins = {p.with_operands([ROW, p.law]) for p in value.parts if isinstance(p, Draw)}
        earlier = [each for each in used_by([draw.body], claim.let) if each in claim.draw]
        if all(each.name in claim.sorts.fix for each in value.classes):
            found[name] = Label(value, in_order(c for c in coins if draw_of(c) == name), earlier)
    return dict(sorted(found.items(), key=lambda item: len(item[1].earlier)))


def _number_of_its_class(claim: Claim, draw: Definition, count: Term) -> Term:
    """An ``if`` between classes is a term only once something is said of it."""
    each = Variable("any class", Sort.CLASS, count)
    elaborator = Elaborator(claim.let, replace(claim.sorts, looped={each.name: each}))
    is_it = elaborator.term(Operator("==", (_at_a_row(draw), Name(each.name))))
    return over("sum", each, each * Apply("ind", is_it))


def _at_a_row(draw: Definition) -> Syntax:
    return Call(draw.name, (Name(ROW.name),))


def condition_of(guard: Term) -> Term:
    """That the chances of its draw are a distribution."""
    return guard.operands[0].operands[1].operands[0] if is_guard(guard) else guard


def guards_of(claim: Claim) -> list[Statement]:
    """Made anew, for a claim whose lets have changed."""
    elaborator = Elaborator(claim.let, claim.sorts)
    for draw in claim.draw.values():
        elaborator.term(_at_a_row(draw))
    taken = {name for name, each in elaborator.roles.items() if each.role is not Role.INSTANCE}
    return [
        Statement(f"the chances of {name}", as_written(term), term, of_draw=name)
        for name, term in guards(elaborator.draws.coins, {*taken, *claim.let, *claim.sorts.fix})
    ]


def with_draws(claim: Claim, sampling: Sampling) -> Claim:
    """The claim with the further draws that the learners are to see."""
    return _with_draws(claim, tuple(sampling.draw.items())) if sampling.draw else claim


@lru_cache(maxsize=32)
def _with_draws(claim: Claim, table: tuple[tuple[str, Any], ...]) -> Claim:
    more = Reader(None, draw=dict(table)).definitions
    others = [(each.written, Sort.CONDITION) for each in (*claim.steps, claim.show)]
    given = [each.written for each in claim.own_given]
    elaborator = Elaborator(claim.let, claim.sorts)
    for statement in (*claim.own_given, claim.show):
        elaborator.term(statement.written)
    for name in sorted(more.keys() & {*claim.let, *elaborator.roles}):
        raise ValueError(f"draw: {claim.name} already has the name {name}; choose another")
    lets = {**claim.let, **more}
    refuse_cycles(lets)
    labels = [(_at_a_row(each), None) for each in more.values()]
    sorts = learn_sorts(lets, given, [*others, *labels], claim.sorts.declared)
    wider = claim.revised(let=lets, sorts=sorts)
    return wider.revised(given=(*claim.own_given, *guards_of(wider)))
