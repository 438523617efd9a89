"""Notes on claims whose one reading may not be the writer's. They go with any verdict."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from theorems.kernel.terms import SIGNS, Term, Unknown, subterms, symbols
from theorems.language.definitions import Definition
from theorems.language.elaborate import Elaborator
from theorems.language.errors import nearest, quote
from theorems.language.parser import BUILT_IN
from theorems.language.printer import chain_links, text
from theorems.language.remedies import FOR_WORD
from theorems.language.scope import Role
from theorems.language.syntax import Call, Name, Syntax, names_in, parts
from theorems.language.vocabulary import VOCABULARY

# The endings of names that papers give to one particular instance.
_ONE_POINT = re.compile(r".*(0|star|anchor|hat|tilde|bar|best|opt|max|min|pos|neg|plus|minus)'*")
_ANY_CLASS = re.compile(r"[i-n][1-9]?'*")


def on_terms(
    given: Sequence[Term], others: Sequence[Term], averaged_names: Sequence[str] = ()
) -> Iterator[str]:
    """The notes that an expanded claim calls for. ``averaged_names`` are its bound instances."""
    _, functions = symbols([*given, *others])
    for name in functions:
        if remedy := _remedy_if_known(name):
            yield (
                f"{quote(name)} is read as an arbitrary function of an instance; "
                f"if the usual function is meant, {remedy}"
            )
    free = [name for term in (*given, *others) for name in term.instances]
    usual = _usual_instance([*averaged_names, *free])
    for number, hypothesis in enumerate(given, 1):
        if note := next(_meant_at_some_instances(hypothesis, usual), None):
            yield f"hypothesis {number} {note}"
        for name in _only_here(hypothesis, [*given[: number - 1], *given[number:], *others]):
            yield (
                f"hypothesis {number} is assumed at one number {quote(name)}, not at all; for "
                f"all, write all(... for {name} in reals)"
            )
        for each in hypothesis.classes:
            if not _ANY_CLASS.fullmatch(each.name):
                yield (
                    f"hypothesis {number} is assumed at every class {quote(each.name)}, not at "
                    "one; for one class, write implies(hypothesis, conclusion) in show"
                )


def _only_here(hypothesis: Term, others: Sequence[Term]) -> list[str]:
    """The constants that it passes to an unknown function, and that the rest never mentions."""
    calls = [part for part in subterms(hypothesis) if isinstance(part, Unknown)]
    passed, _ = symbols(calls)
    return [name for name in passed if name not in symbols(others)[0]]


def _remedy_if_known(function: str) -> str | None:
    if function in VOCABULARY:
        return f"write {text(VOCABULARY[function].head)}"
    if remedy := FOR_WORD.get(function.lower().replace("_", "")):
        return remedy
    if len(function) > 2 and (guess := nearest(function, BUILT_IN, cutoff=0.8)):
        return f"write {guess!r}"
    return None


def _usual_instance(names: Sequence[str]) -> str | None:
    """The name that the claim uses for "any instance"."""
    if "x" in names:
        return "x"
    plain = (name for name in names if name.isalpha() and not _ONE_POINT.fullmatch(name))
    return next(plain, None)


def _meant_at_some_instances(hypothesis: Term, usual: str | None) -> Iterator[str]:
    for part in _joined_by_and(hypothesis):
        for name in part.instances:
            if _ONE_POINT.fullmatch(name) or (part.instances == (name,) and name != usual):
                yield (
                    f"is assumed at every instance {quote(name)}, not at one; for one point, "
                    "write implies(hypothesis, conclusion) in show"
                )
        if part.op in SIGNS:
            left, right = (side.instances for side in part.operands)
            if left and right and set(left).isdisjoint(right):
                yield (
                    f"is assumed for every pair {quote(left[0])}, {quote(right[0])}, in both "
                    "orders; for one pair, write implies(hypothesis, conclusion) in show"
                )


def _joined_by_and(condition: Term) -> list[Term]:
    if condition.op != "and":
        return [condition]
    return [part for operand in condition.operands for part in _joined_by_and(operand)]


def on_writing(
    trees: Iterable[Syntax], lets: Collection[Definition], elaborator: Elaborator
) -> Iterator[str]:
    """The notes that only the claim as written calls for, once it has been elaborated."""
    instances = {name for name, first in elaborator.roles.items() if first.role is Role.INSTANCE}
    for tree in (*trees, *(let.body for let in lets)):
        yield from _on_chains(tree)
        yield from _on_shared_instances(tree, instances)
    for let in lets:
        yield from let.notes
        used = set(names_in(let.body))
        for name in let.parameters:
            # With one letter, as in rho(x) = r, that is surely meant.
            if len(name) > 1 and name not in used:
                yield (
                    f"let {quote(let.name)} has this value at every argument, as {quote(name)} is "
                    "a parameter that it does not use"
                )
    for loop in elaborator.loops.idle:
        yield (
            f"{loop.place.statement}: the loop does not use {quote(loop.variable.name)}; "
            "an E inside it binds its own instances"
        )
    for name in elaborator.lets_that_draw_more:
        yield (
            f"the E in let {quote(name)} also averages over an instance that an argument brings, "
            "drawn independently of its own; to share one, pass a function whose only instance "
            "is its parameter, as in risk(eta)"
        )
    for unseen in elaborator.unseen_parameters:
        if not (unseen.in_other_average and unseen.name in instances):
            yield (
                f"{quote(unseen.name)} in let {quote(unseen.let)} is not the parameter of "
                f"{quote(unseen.user)}, which uses that let; if it should be, pass it on"
            )


def _on_chains(tree: Syntax) -> Iterator[str]:
    for part in parts(tree):
        if sum(link.op == "!=" and link.place == part.place for link in chain_links(part)) > 1:
            yield f"{part.place.statement}: a != b != c allows a == c; add a != c if it should not"


def _on_shared_instances(level: Syntax, instances: Collection[str]) -> Iterator[str]:
    """An average over a pair, one of which is also named outside it, looks like a conditional."""
    outside, averages = _one_level(level, instances)
    for average in averages:
        inside, _ = _one_level(average.arguments[0], instances)
        if inside & outside and inside - outside:
            name = min(inside & outside)
            yield (
                f"{average.place.statement}: E also averages over its own {quote(name)}, which is "
                "not the one outside it; an average at a fixed instance cannot be stated"
            )
        yield from _on_shared_instances(average.arguments[0], instances)


def _one_level(tree: Syntax, instances: Collection[str]) -> tuple[set[str], list[Call]]:
    """The instances that are named outside every E, and the outermost Es."""
    names, averages, pending = set(), [], [tree]
    while pending:
        part = pending.pop()
        if isinstance(part, Call) and part.name == "E" and part.arguments:
            averages.append(part)
        elif isinstance(part, Name) and part.name in instances:
            names.add(part.name)
        else:
            pending += part.children
    return names, averages
