"""When a finite distribution shows that a conjecture fails."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from types import MappingProxyType
from typing import Any

from theorems.kernel.binding import instance
from theorems.kernel.check import check
from theorems.kernel.definedness import defined
from theorems.kernel.draws import draws_in
from theorems.kernel.evaluate import MOST_PLACEMENTS, At, Undefined, World
from theorems.kernel.logic import negation
from theorems.kernel.names import counts_in, subterms
from theorems.kernel.proof import Conjecture, Proof
from theorems.kernel.reals import Undecided
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.terms import ZERO, Apply, Binder, BoundVariable, Number, Sort, Term, Unknown
from theorems.kernel.writing_out import entry_name

_INVALID = "a hypothesis fails, or the weights are not a distribution"


def settling(statement: Term, holds: bool) -> Conjecture:
    """What must be proved for a world to take a statement about the reals as true, or as false."""
    return Conjecture((), (), statement if holds else negation(statement))


def check_witness(
    conjecture: Conjecture,
    world: World,
    at: At,
    *,
    ill_defined: bool,
    proofs: Mapping[Term, Proof] = MappingProxyType({}),
) -> None:
    """Require a distribution on which the hypotheses hold, and the conclusion is false ``at``.

    For ``ill_defined``, no hypothesis may be false, and some statement must have no value.
    Each truth about the reals that the world holds needs one of the ``proofs``.
    """
    try:
        for statement, holds in world.on_reals.truths.items():
            require(statement in proofs, "a statement about all real numbers has no proof")
            require(not proofs[statement].vacuous, "a statement about the reals is not proved")
            check(settling(statement, holds), proofs[statement])
        require([*world.on_reals.draws] == draws_in(conjecture.terms), "the draws are other ones")
        _require_total_functions(conjecture, world)
        require(world.is_distribution(), _INVALID)
        require(ill_defined or world.is_lawful, "the chances of a draw are not a distribution")
        _require_places_in_range(conjecture, world, at)
        require(world.satisfies(conjecture.given, where_defined=ill_defined), _INVALID)
        if ill_defined:
            require(world.first_undefined(conjecture.terms), "every term is defined")
        else:
            require(not world.value(conjecture.show, at), "the conclusion holds")
    except Undefined:
        raise Rejected("in the witness: the conclusion has no value") from None
    except (Rejected, Undecided) as error:
        raise Rejected(f"in the witness: {error}") from None


def _require_total_functions(conjecture: Conjecture, world: World) -> None:
    """Require for each a formula in its numbers alone, which always has a value."""
    parts = (part for term in conjecture.terms for part in term.parts)
    for value in (p for p in parts if isinstance(p, Unknown) and not p.is_tabulated):
        for name in (entry_name(value.name, places) for places in places_of(value, world)):
            require(name in world.on_reals.functions, f"{name!r} has no formula")
            formula = world.on_reals.functions[name]
            if value.count:
                is_a_class = isinstance(formula, Number) and formula.value in world.classes(
                    value.count
                )
                require(is_a_class, "a class is out of its range")
            is_plain = all(isinstance(e, Apply | Number | BoundVariable) for e in formula.parts)
            is_of_them = formula.sort is Sort.NUMBER and formula.reach <= len(value.numbers)
            require(
                is_plain and is_of_them, f"the formula for {name!r} is not one of its arguments"
            )
            condition = totality(formula)
            require(world.value(condition, {}), f"the formula for {name!r} is not always defined")


def places_of(value: Unknown, world: World) -> Iterator[tuple[Any, ...]]:
    """Each choice of the atoms, classes and samples at which this function may be taken."""

    def options(place: Term) -> Sequence[object]:
        if place.sort is Sort.SAMPLE:
            return [sample for sample, _ in world.samples(place.count)]
        if isinstance(place, Number):
            return [int(place.value)]
        return world.classes(place.count) if place.count else range(len(world.weights))

    choices = list(map(options, value.places))
    if prod(map(len, choices)) > MOST_PLACEMENTS:
        raise Undecided(f"over {MOST_PLACEMENTS:,} formulas for one function")
    return product(*choices)


def totality(formula: Term) -> Term:
    """That a function's formula has a value at all arguments."""
    statement: Term = Apply("==", formula, ZERO)
    for _ in range(formula.reach):
        statement = Binder("all", Sort.NUMBER, None, statement)
    return defined(statement)


def _require_places_in_range(conjecture: Conjecture, world: World, at: At) -> None:
    """Require that of every instance, count, class and classifier, even one that is not reached."""
    for place in (at[name] for name in conjecture.show.instances if name in at):
        is_an_atom = type(place) is int and 0 <= place < len(world.weights)
        require(is_an_atom, "the place of an instance is not one of the atoms")
    for count in counts_in(conjecture.terms):
        world.classes(count)
    frees = (each for term in conjecture.terms for each in term.classes)
    require(all(each.sort is Sort.CLASS for each in frees), "a sample is not bound by a loop")
    for free in conjecture.show.classes:
        world.value(free, at)
    for part in {part for term in conjecture.terms for part in subterms(term)}:
        if isinstance(part, Unknown) and part.count and part.is_tabulated:
            require(part.takes == (Sort.INSTANCE,), "a classifier takes more than an instance")
            for atom in range(len(world.weights)):
                world.value(part.with_operands([instance("x")]), {"x": atom})
