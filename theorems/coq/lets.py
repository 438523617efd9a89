"""Finds a claim's lets again in its expanded terms, by matching.

A match is only a way to print a term. Coq unfolds each definition, and compares.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from theorems.coq.scope import key_of
from theorems.kernel.binding import body_at, free_variables, opened
from theorems.kernel.names import names_in
from theorems.kernel.terms import Apply, Binder, Draw, Member, Number, Sort, Term, Unknown, Variable
from theorems.language import syntax
from theorems.language.claim import Problem
from theorems.language.definitions import Definition
from theorems.language.elaborate import Elaborator
from theorems.language.errors import ClaimError
from theorems.language.learning import learn_sorts
from theorems.language.printer import as_written
from theorems.language.slips import is_spelt_as_an_instance
from theorems.language.vocabulary import PROPERTIES, VOCABULARY

PLACEHOLDER = "§"  # No claim has it in a name.
MOST_GUESSES = 64  # Past those, a let is printed in full.
Argument = Term | str  # A function is passed by its name.
Bindings = Mapping[str, Argument]


class Let(NamedTuple):
    """Each parameter is a variable of the body, or one value of a function in it."""

    name: str
    parameters: tuple[Variable | Unknown, ...]
    body: Term
    uses: tuple[str, ...]  # The names in its text.

    @property
    def key(self) -> str:
        """No constant has it. A let of samples has a definition for each of their sizes."""
        sizes = [str(each.count) for each in self.parameters if each.sort is Sort.SAMPLE]
        return f"{self.name}({', '.join(sizes)})"


class Lets:
    """Those of one claim, and the words of the vocabulary."""

    def __init__(self, problem: Problem | None) -> None:
        self._problem = problem
        self._definitions = {**VOCABULARY, **PROPERTIES, **problem.let} if problem else {}
        self._lets: dict[str, list[Let]] = {}
        parts = (p for each in problem.statements for p in each.term.parts) if problem else ()
        sizes = (part.count for part in parts if part.sort is Sort.SAMPLE and part.count)
        self._sizes = list(dict.fromkeys(sizes))

    def named(self, names: Collection[str]) -> list[Let]:
        """Those among the names that have a pattern, the largest first."""
        for name in names:
            if name in self._definitions and name not in self._lets:
                self._lets[name] = self._patterns(self._definitions[name])
        found = [let for name in names for let in self._lets.get(name, ())]
        return sorted(found, key=lambda let: -let.body.size)

    def behind(self, names: Collection[str]) -> list[str]:
        """The names, and all that their definitions reach."""
        reached = list(names)
        for name in reached:  # The list grows as it is read.
            uses = self._definitions[name].uses if name in self._definitions else ()
            reached += [each for each in uses if each not in reached]
        return reached

    def _patterns(self, definition: Definition) -> list[Let]:
        """Nothing says which parameters are samples, so each is tried as one of each size."""
        if let := self._pattern(definition, {}):
            return [let]
        names = definition.parameters
        choices = islice(product([None, *self._sizes], repeat=len(names)), 1, MOST_GUESSES)
        guesses = (
            {n: size for n, size in zip(names, each, strict=True) if size} for each in choices
        )
        found = (self._pattern(definition, samples) for samples in guesses)
        return list({let.key: let for let in found if let}.values())

    def _pattern(self, definition: Definition, samples: Mapping[str, Term]) -> Let | None:
        """From a call with a placeholder for each argument. None if that cannot be read."""
        holes = [PLACEHOLDER + each for each in definition.parameters]
        call = _call(definition, dict(zip(definition.parameters, holes, strict=True)))
        if samples:
            body = self._in_samples(call, holes, definition, samples)
        else:
            body = self._expanded(call, holes, definition)
        if body is None or (isinstance(body, Variable) and body.name in holes):
            return None
        symbols = {p.name: p for p in reversed(body.parts) if isinstance(p, Variable | Unknown)}
        symbols |= {p.count.name: p.count for p in body.parts if isinstance(p.count, Variable)}
        unnamed = [each for each in free_variables(body) if each.name not in holes]
        parameters = (*(symbols[each] for each in holes if each in symbols), *unnamed)
        return Let(definition.name, parameters, body, tuple(definition.uses))

    def _in_samples(
        self, call: syntax.Syntax, holes: list[str], let: Definition, samples: Mapping[str, Term]
    ) -> Term | None:
        """Only a loop makes a sample, so the call is read inside one, as a condition or not."""
        variables = [Variable(PLACEHOLDER + n, Sort.SAMPLE, size) for n, size in samples.items()]
        loops = tuple(
            syntax.Loop(syntax.Name(each.name), as_written(size), over_samples=True)
            for each, size in zip(variables, samples.values(), strict=True)
        )
        for condition in (syntax.Operator("==", (call, call)), call):
            if term := self._expanded(syntax.Reduction("all", condition, loops), holes, let):
                for variable in variables:
                    assert isinstance(term, Binder)
                    term = body_at(term, variable)
                return term if condition is call else term.operands[0]
        return None

    def _expanded(self, call: syntax.Syntax, holes: list[str], let: Definition) -> Term | None:
        """A parameter may be a function of numbers, which must then be declared."""
        assert self._problem
        lets, declared = self._problem.let, self._problem.sorts.declared
        called = {part.name for part in syntax.parts(let.body) if isinstance(part, syntax.Call)}
        of_numbers = [PLACEHOLDER + each for each in let.parameters if each in called]
        instances = {PLACEHOLDER + each for each in let.parameters if is_spelt_as_an_instance(each)}
        given = [each.written for each in self._problem.given]
        sort = Sort.CONDITION if let.name in PROPERTIES.keys() - lets.keys() else None
        others = [(self._problem.statements[-1].written, None), (call, sort)]
        guesses = [[], of_numbers, *([each] for each in holes)] if holes else [[]]
        for functions in guesses:
            known = replace(
                declared,
                functions=declared.functions.union(functions),
                instances=declared.instances | instances,
            )
            try:
                sorts = learn_sorts(lets, given, others, known) if holes else self._problem.sorts
                elaborator = Elaborator(lets, replace(sorts, labels=sorts.labels.union(holes)))
                term = elaborator.term(call, sort)
            except ClaimError:
                continue
            if instances.union(declared.instances).issuperset(set(term.instances) & set(holes)):
                return term
        return None


def _call(definition: Definition, holes: Mapping[str, str]) -> syntax.Syntax:
    if not holes:
        return syntax.Name(definition.name)
    names = [syntax.Name(holes[each]) for each in definition.by_position]
    keywords = [(k, syntax.Name(v)) for k, v in holes.items() if k in definition.by_keyword]
    split = definition.left.subscripts
    return syntax.Call(
        definition.name, tuple(names[split:]), tuple(keywords), subscripts=tuple(names[:split])
    )


def arguments_for(let: Let, term: Term, passable: Collection[Let]) -> list[Argument] | None:
    """Those at which the let is this term. A function is unknown, or one of the ``passable``."""
    found = next(_Matcher(let, passable).matches(let.body, term, {}, frozenset()), None)
    return None if found is None else [found[each.name] for each in let.parameters]


class _Matcher:
    def __init__(self, let: Let, passable: Collection[Let]) -> None:
        self._holes = {each.name for each in let.parameters}
        self._passable = [
            each for each in passable if all(isinstance(p, Variable) for p in each.parameters)
        ]

    def matches(
        self, pattern: Term, term: Term, found: Bindings, local: frozenset[str]
    ) -> Iterator[Bindings]:
        """``local`` has the variables of the binders that have been entered."""
        match pattern, term:
            case Variable(name), _ if name in self._holes:
                fits = _kind(pattern) == _kind(term)
                if fits and found.get(name, term) == term and local.isdisjoint(names_in([term])):
                    yield {**found, name: term}
            case Unknown(name, operands), _ if name in self._holes:
                for function, arguments in self._as_a_value(term):
                    if found.get(name, function) == function and len(arguments) == len(operands):
                        pairs = list(zip(operands, arguments, strict=True))
                        yield from self._all(pairs, {**found, name: function}, local)
            case Apply("neg", (inner,)), Number(value):
                yield from self.matches(inner, Number(-value), found, local)
            case Binder(), Binder() if _head(pattern) == _head(term):
                variables, body = opened(term, {*local, *names_in([pattern, *_terms(found)])})
                own = [Variable(each.name, each.sort, pattern.count) for each in variables]
                counts = [(pattern.count, term.count)] if pattern.count and term.count else []
                inner_names = local.union(each.name for each in variables)
                yield from self._all([*counts, (body_at(pattern, *own), body)], found, inner_names)
            case _ if not isinstance(pattern, Binder) and _head(pattern) == _head(term):
                yield from self._all(
                    [*zip(pattern.operands, term.operands, strict=True)], found, local
                )

    def _all(
        self, pairs: list[tuple[Term, Term]], found: Bindings, local: frozenset[str]
    ) -> Iterator[Bindings]:
        if not pairs:
            yield found
            return
        for more in self.matches(*pairs[0], found, local):
            yield from self._all(pairs[1:], more, local)

    def _as_a_value(self, term: Term) -> Iterator[tuple[str, list[Term]]]:
        """Each function of which the term is a value, with its arguments."""
        for let in self._passable:
            if arguments := arguments_for(let, term, ()):
                yield let.key, _terms(dict(enumerate(arguments)))
        if isinstance(term, Unknown):
            yield str(key_of(term)), list(term.operands)


def _terms(found: Mapping[str, Argument] | Mapping[int, Argument]) -> list[Term]:
    return [each for each in found.values() if isinstance(each, Term)]


def _kind(term: Term) -> object:
    """To Coq, a class is a number, and samples of other sizes are of other types."""
    if term.sort is Sort.SAMPLE:
        return term.count
    return Sort.NUMBER if term.sort is Sort.CLASS else term.sort


def _head(term: Term) -> object:
    """What two terms share if they differ only in their operands and counts."""
    match term:
        case Binder():
            return term.reduction, term.ranges_over, term.binds
        case Variable(name) | Unknown(name) | Draw(name):
            return name, len(term.operands)
        case Member():
            return Member
        case Apply("**", (_, Number() as exponent)):
            return "**", exponent
        case Apply(op, operands):
            return op, len(operands)
    return term
