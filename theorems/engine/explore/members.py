"""The distributions of a family."""

from collections.abc import Mapping
from itertools import product

from theorems.engine.findings import Example
from theorems.kernel.families import Family
from theorems.kernel.terms import ZERO, Term
from theorems.kernel.writing_out import entry_name
from theorems.language.exact import Exact, ExactWorld, tidy


def member(family: Family, constants: Mapping[str, Exact]) -> Example:
    """The distribution at these values. Named classes are the first ones. May raise Undefined."""
    world = ExactWorld(constants, [], [])
    named = {c.name: i for group in family.named_classes for i, c in enumerate(group)}

    def evaluated(formulas: Mapping[str, Term]) -> dict[str, Exact]:
        found = {}
        for name, formula in formulas.items():
            subscripts = family.subscripts.get(name, ())
            counts = (world.classes(each.count) for each in subscripts)
            for chosen in product(*counts):
                at = named | {each.name: i for each, i in zip(subscripts, chosen, strict=True)}
                key = entry_name(name, chosen) if subscripts else name
                found[key] = tidy(world.value(formula, at))
        return found

    weights = [tidy(world.value(weight, {})) for weight in family.weights]
    values = [evaluated(atom) for atom in family.values]
    return Example({**constants, **evaluated(family.constants)}, weights, values, family.at)


def with_fewer_atoms(family: Family) -> Family:
    """Without those of weight zero on which no instance stands."""
    kept = [
        i for i, weight in enumerate(family.weights) if weight != ZERO or i in family.at.values()
    ]
    return Family(
        family.constants,
        tuple(family.weights[i] for i in kept),
        tuple(family.values[i] for i in kept),
        {name: kept.index(atom) for name, atom in family.at.items()},
    )
