"""The names of a claim that a case takes values for, and the terms of formulas in them."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from theorems.claims import Claim
from theorems.kernel.algebra import TooLargeToExpand
from theorems.kernel.binding import free_variables
from theorems.kernel.names import free_counts, symbols, unknowns
from theorems.kernel.normal_form import normal_form
from theorems.kernel.terms import Sort, Term, Unknown, Variable
from theorems.language.definitions import Definition, used_by
from theorems.language.elaborate import Elaborator
from theorems.language.errors import ClaimError, quote, unknown
from theorems.language.learning import learn_sorts
from theorems.language.printer import text
from theorems.language.shapes import is_classifier, is_learner, is_over_samples
from theorems.language.syntax import Call, Name, Syntax, names_in
from theorems.language.written_rules import slips_in_writing

_Read = Variable | Unknown  # What is looked up in the data.


class Names(NamedTuple):
    data: Sequence[str]  # The constants, counts, functions and arrays of the statements.
    written: frozenset[str]  # Also built-ins, instances, parameters and the like.
    counts: Sequence[str]
    classifiers: Mapping[str, Term | None]  # The count of each.
    arities: Mapping[str, int]  # Of the unknown functions of numbers.
    tables: Mapping[str, tuple[Sort, ...]]  # What each other function with formulas takes.
    points: Mapping[str, Variable]  # The fixed instances and classes.
    learners: Sequence[str]  # The functions of a sample.
    sizes: Sequence[str]  # The counts that are sizes of samples.


@lru_cache(maxsize=32)  # A test makes many cases of one claim.
def names_of(claim: Claim) -> Names:
    terms = [each.term for each in claim.statements]
    (constants, functions), takes = symbols(terms), unknowns(terms)
    arities = {name: len(sorts) for name, sorts in takes.items() if {*sorts} == {Sort.NUMBER}}
    written = [each.written for each in claim.statements]
    written += [tree for let in claim.let.values() for tree in (let.head, let.body)]
    parts = [part for term in terms for part in term.parts]
    learners = [name for name, sorts in takes.items() if Sort.SAMPLE in sorts]
    sizes = {part.count for part in parts if is_over_samples(part)}
    return Names(
        [*constants, *functions, *takes],
        frozenset(name for tree in written for name in names_in(tree)),
        [each.name for each in free_counts(terms)],
        {part.name: part.count for part in parts if is_classifier(part) and not is_learner(part)},
        arities,
        {name: sorts for name, sorts in takes.items() if name not in (*arities, *learners)},
        {
            name: point
            for name in sorted(claim.sorts.fix)
            if (point := _point(claim, name, constants))
        },
        learners,
        [each.name for each in free_counts(terms) if each in sizes],
    )


def _point(claim: Claim, name: str, constants: Collection[str]) -> Variable | None:
    """The instance or class of a name under ``fix``. That may also list a constant."""
    if among := claim.sorts.counts.get(name):
        return Variable(name, Sort.CLASS, among)
    return None if name in constants else Variable(name, Sort.INSTANCE)


def points_in(claim: Claim, terms: Sequence[Term]) -> list[Variable]:
    """The fixed instances and classes that the terms speak of."""
    free = {each.name for term in terms for each in free_variables(term)}
    return [point for name, point in names_of(claim).points.items() if name in free]


def require_a_claim(claim: object) -> None:
    if not isinstance(claim, Claim):
        raise TypeError(
            f"claim must be a Claim, got {quote(claim)}; pass Claim(given=..., show=...) or "
            'catalogue["name"]'
        )


def require_effective(claim: Claim, passed: Collection[str]) -> None:
    """Raise ValueError for a name whose value would be ignored."""
    names = names_of(claim)
    for name in passed:
        if name in claim.let:
            _require_replaceable(claim, name, passed)
        elif name not in (*names.data, *names.points) and name not in _data_of_lets(claim):
            if name not in names.written:
                known = [*names.data, *names.points, *claim.let]
                guess = unknown("name", name, known or names.written)
                raise ValueError(f"{claim.name}: {guess}")
            raise ValueError(
                f"{claim.name}: a value for {name} would have no effect, as it is not a constant, "
                "a function or a let of the claim; leave it out, or give a formula a let and "
                "pass your value for that"
            )


@lru_cache(maxsize=32)
def _data_of_lets(claim: Claim) -> frozenset[str]:
    """The data that the lets read. One that only a lemma uses may read more than the statements."""
    terms = []
    for let in claim.let.values():
        with suppress(ClaimError):  # One that takes a function of numbers has no term by itself.
            terms.append(term_of(claim, _with_fresh_parameters(let)))
    return frozenset().union(*symbols(terms))


def _require_replaceable(claim: Claim, name: str, passed: Collection[str]) -> None:
    if not _is_a_table(claim, name):
        raise ValueError(
            f"{claim.name}: no array can stand for the let {text(claim.let[name].head)}, which is "
            "not a number for each instance and class; leave it out, or give one use of it a "
            "let and pass your value for that"
        )
    kept = {other: let for other, let in claim.let.items() if other == name or other not in passed}
    if name not in used_by((each.written for each in (*claim.given, claim.show)), kept):
        raise ValueError(
            f"{claim.name}: a value for the let {name} would have no effect, as the hypotheses "
            "and the conclusion reach it through another let that you pass, or not at all; leave "
            "it out, and compare your value with assert_agrees"
        )


@lru_cache(maxsize=256)
def _is_a_table(claim: Claim, name: str) -> bool:
    """Whether the let is a number, and its parameters are classes and at most one instance."""
    head = _with_fresh_parameters(claim.let[name])
    with suppress(ClaimError):
        formula, passed = term_of(claim, head), term_of(without_lets(claim, [name]), head)
        constants, functions = symbols([formula])
        takes_data = not {*names_in(head)}.isdisjoint([*constants, *functions])
        return isinstance(passed, _Read) and not takes_data and formula.sort is not Sort.CONDITION
    return False


def _with_fresh_parameters(let: Definition) -> Syntax:
    """The let's left side, with parameters that no claim can name."""
    names = tuple(Name(f"parameter {number}") for number in range(len(let.parameters)))
    split = let.left.subscripts
    return Call(let.name, names[split:], subscripts=names[:split]) if names else let.head


def without_lets(claim: Claim, names: Collection[str]) -> Claim:
    """The claim in which each of these lets is a name like any other, and takes data."""
    return claim.revised(let={name: let for name, let in claim.let.items() if name not in names})


def term_of(claim: Claim, formula: Syntax) -> Term:
    """The term of a formula in the claim's names, which may bring instances and classes too."""
    return _elaborator(claim, formula).term(formula)


def unambiguous_term_of(claim: Claim, formula: Syntax) -> Term:
    """As `term_of`, but a formula that reads two ways is refused, as it is in a claim."""
    elaborator = _elaborator(claim, formula)
    term = elaborator.term(formula)
    claim.heed([*elaborator.slips, *slips_in_writing(formula, elaborator.averages.drawn)])
    return term


def _elaborator(claim: Claim, formula: Syntax) -> Elaborator:
    others = [(each.written, Sort.CONDITION) for each in (*claim.steps, claim.show)]
    given = [each.written for each in claim.given]
    sorts = learn_sorts(claim.let, given, [*others, (formula, None)], claim.sorts.declared)
    return Elaborator(claim.let, sorts)


def merely_read(term: Term, names: Collection[str]) -> str | None:
    """The one of these names whose entries the term gives back unchanged, if there is one."""
    if term.sort is Sort.CONDITION:
        return None
    for part in term.parts:
        if not (isinstance(part, _Read) and part.name in names) or part.reach:
            continue
        is_chosen_by_a_classifier = any(is_classifier(each) for each in part.operands)
        with suppress(TooLargeToExpand):
            if not (is_chosen_by_a_classifier or normal_form(term - part, enter_averages=True)):
                return part.name
    return None
