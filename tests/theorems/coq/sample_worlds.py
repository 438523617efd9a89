"""Witnesses with random tables, which the search would pass over for simpler ones."""

from fractions import Fraction
from random import Random

from tests.theorems.tolerant import TolerantClaim
from theorems.coq.files import coq_file
from theorems.kernel.certificate import Counterexample
from theorems.kernel.draws import draws_in
from theorems.kernel.evaluate import OnReals, World
from theorems.kernel.reals import Interval
from theorems.kernel.terms import BoundVariable, Number, Sort, Unknown
from theorems.kernel.witness import check_witness, places_of
from theorems.kernel.writing_out import entry_name

DRAWS = {
    "y(x)": "1 if chance(eta(x)) else -1",
    "y_bar(x)": "-y(x) if chance(pos(x) if y(x) == 1 else 0) else y(x)",
    "c(x)": "choice(w[k](x)/sum(w[j](x) for j in range(K)) for k in range(K))",
    "c_bar(x)": "choice(p*ind(k == c(x)) + (1 - p)/K for k in range(K))",
    "logistic(x)": "ind(chance(sigmoid(f(x))))",
    "often(x)": "ind(chance(E(eta(x2)*f(x2))*f(x) if any(f(x3) > 0 for x3 in instances) else 2))",
    "decided(x)": "ind(chance(1/2 if all(u*u > f(x) for u in reals) else 1/3))",
    "too_sure(x)": "ind(chance(1 + f(x)))",
    "unknowable(x)": "ind(chance(1/2 + 1/(p - 1/3)))",
}
CONSTANTS = {"n": 2, "m": 3, "K": 3, "H": 2, "p": Fraction(1, 3), "t": Fraction(1, 2)}
LAST_NUMBER = BoundVariable(0, Sort.NUMBER)
WEIGHTS = (Fraction(1, 3), Fraction(2, 3), Fraction(0))


def claim_of(show, *given):
    """``~`` is a loop over the samples of size n."""
    show, *given = (each.replace("~", "for S in samples(n)") for each in (show, *given))
    return TolerantClaim(show=show, given=given, draw=DRAWS, functions=["fit"] * ("fit(" in show))


def world_for(conjecture, weights=WEIGHTS, **constants):
    """Every number in a table is strictly between 0 and 1."""
    random, functions = Random(0), {}
    constants = {name: Fraction(value) for name, value in (CONSTANTS | constants).items()}
    values, on_reals = [{} for _ in weights], OnReals(functions, {}, {}, draws_in(conjecture.terms))
    world = World(constants, weights, values, on_reals)
    parts = (part for term in conjecture.terms for part in term.parts if isinstance(part, Unknown))
    for part in sorted(dict.fromkeys(parts), key=lambda each: not each.is_tabulated):
        for places in places_of(part, world):
            options = (
                world.classes(part.count) if part.count else [Fraction(k, 7) for k in (1, 2, 6)]
            )
            value = Fraction(random.choice(options))
            if not part.is_tabulated:
                formula = Number(value) - LAST_NUMBER if part.numbers else Number(value)
                functions.setdefault(entry_name(part.name, places), formula)
            elif part.at:
                values[places[-1]].setdefault(entry_name(part.name, places[:-1]), value)
            else:
                constants.setdefault(entry_name(part.name, places), value)
    return World(constants, weights, values, on_reals)  # One that has worked nothing out yet.


def exported(claim, world, at=(), *, ill_defined=False, is_checked=True):
    if is_checked:
        check_witness(claim.conjecture, world, dict(at), ill_defined=ill_defined)
    return coq_file("it", claim.conjecture, Counterexample(world, dict(at), ill_defined), claim)


def with_its_value(text, at=(), **changes):
    """A false claim, that the term has not the kernel's value or one near it; and its world."""
    claim = claim_of(f"not low <= ({text}) <= high")
    world = world_for(claim.conjecture, **changes)
    (between,) = claim.conjecture.show.operands
    low = high = world.value(between.operands[0].operands[1], dict(at))
    if isinstance(low, Interval):
        low, high = (round(low.low, 6) + Fraction(k, 10**5) for k in (-1, 1))
    world.constants |= {"low": low, "high": high}
    return claim, world
