"""Notes on claims whose one reading may not be the writer's. They go with any verdict."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from theorems.kernel.binding import free_variables
from theorems.kernel.terms import SIGNS, Quantified, Sort, Term, Unknown, subterms, symbols
from theorems.language.definitions import Definition
from theorems.language.elaborate import Elaborator
from theorems.language.errors import nearest, quote
from theorems.language.parser import BUILT_IN
from theorems.language.printer import chain_links, text
from theorems.language.remedies import FOR_WORD
from theorems.language.scope import Role
from theorems.language.syntax import Call, Name, Operator, Reduction, Syntax, names_in, parts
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
    mentions = Counter(name for term in (*given, *others) for name in symbols([term])[0])
    for number, hypothesis in enumerate(given, 1):
        if note := next(_meant_at_some_instances(hypothesis, usual), None):
            yield f"hypothesis {number} {note}"
        for name in (name for name in _passed_constants(hypothesis) if mentions[name] == 1):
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
    for term in others:
        yield from _chosen_anew(term)


def _chosen_anew(conclusion: Term) -> Iterator[str]:
    """ "Some t bounds every f(x)" is far more than "every f(x) has some bound t"."""
    for part in subterms(conclusion):
        if isinstance(part, Quantified) and (part.reduction, part.ranges_over) == (
            "any",
            Sort.NUMBER,
        ):
            for free in free_variables(part)[:1]:
                over = f"range({text(free.count)})" if free.count else "instances"
                yield (
                    f"any(... in reals) may choose another number for each {quote(free.name)}; for "
                    f"one number throughout, put all(... for {free.name} in {over}) inside it"
                )


def _passed_constants(term: Term) -> list[str]:
    """Those that stand in an argument of an unknown function."""
    if isinstance(term, Unknown):
        return symbols([term])[0]
    return list(dict.fromkeys(name for each in term.operands for name in _passed_constants(each)))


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
        yield from _on_implications(tree)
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
    for name in elaborator.averages.lets_that_draw_more:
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


def _on_implications(tree: Syntax) -> Iterator[str]:
    for part in parts(tree):
        match part:
            case Reduction("any", Call("implies"), loops) if not loops[-1].count:
                yield (
                    f"{part.place.statement}: any(implies(p, q) for ...) holds as soon as p fails "
                    "somewhere; for a q where p holds, write any(q for ... if p)"
                )


def _on_shared_instances(level: Syntax, instances: Collection[str]) -> Iterator[str]:
    """An average over a pair, one of which is also named outside it, looks like a conditional."""
    outside, averages = _one_level(level, instances)
    for average in averages:
        inside, _ = _one_level(average.arguments[0], instances)
        if inside & outside and inside - outside:
            name = min(inside & outside)
            yield (
                f"{average.place.statement}: {average.name} also averages over its own "
                f"{quote(name)}, which is not the one outside it; an average at a fixed instance "
                "cannot be stated"
            )
        yield from _on_shared_instances(average.arguments[0], instances)


def _is_an_average(call: Call) -> bool:
    if not call.arguments or call.subscripts:
        return False
    return call.name == "E" or (call.name == "P" and isinstance(call.arguments[0], Operator))


def _one_level(tree: Syntax, instances: Collection[str]) -> tuple[set[str], list[Call]]:
    """The instances that are named outside every E, and the outermost Es."""
    names, averages, pending = set(), [], [tree]
    while pending:
        part = pending.pop()
        if isinstance(part, Call) and _is_an_average(part):
            averages.append(part)
        elif isinstance(part, Name) and part.name in instances:
            names.add(part.name)
        else:
            pending += part.children
    return names, averages
