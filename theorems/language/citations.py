"""``uses``: which claim is meant, and what is to stand for its names."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap
from typing import Any, Protocol, runtime_checkable

from theorems.kernel.binding import body_at, fresh_variable
from theorems.kernel.citing import cited, require_same_draws, require_whole_counts
from theorems.kernel.draws import draws_in
from theorems.kernel.names import counts_in, names_in, subterms
from theorems.kernel.proof import Citation, Conjecture
from theorems.kernel.rejection import Rejected, require
from theorems.kernel.substitution import Replacement
from theorems.kernel.terms import Average, Sort, Term, TooLarge, Unknown, Variable
from theorems.language.declarations import is_from_sympy, listed
from theorems.language.definitions import Definition, Head, used_by
from theorems.language.elaborate import Elaborator
from theorems.language.errors import MAX_LEMMAS, TOO_LARGE, ClaimError, Place, quote, unknown
from theorems.language.learning import learn_sorts
from theorems.language.printer import as_written, instance_names, node_over, text
from theorems.language.reader import Reader, Statement
from theorems.language.shapes import is_classifier, is_entry, is_learner, is_loop
from theorems.language.sorts import Argument, Position, Sorts
from theorems.language.syntax import Call, Loop, Name, Operator, Reduction, Syntax, parts
from theorems.language.syntax import names_in as written_names

Uses = Any  # One or several of: a claim, a name in the catalogue, a table with the key "claim".
# What to do about each of the kernel's objections, by a word in it.
REMEDIES = {
    "draw": "a lemma with draws needs the same in this claim, and any other takes those of samples",
    "average": "inside an E, what stands for a name may have no instance but its own parameter",
    "count": 'give each count of the lemma one of this claim or a whole number, as in K = "3"',
    "sort": "a number stands for a number, and a class for a class",
}
EXAMPLE = '{ claim = "name", p = "eta(x)" }'


@runtime_checkable
class Citable(Protocol):
    """What is needed of a claim here."""

    @property
    def name(self) -> str: ...

    @property
    def given(self) -> tuple[Statement, ...]: ...

    @property
    def let(self) -> Mapping[str, Definition]: ...

    @property
    def sorts(self) -> Sorts: ...

    @property
    def statements(self) -> tuple[Statement, ...]: ...

    @property
    def conjecture(self) -> Conjecture: ...

    @property
    def uses(self) -> tuple["Cited", ...]: ...


Lemmas = Mapping[str, Citable]  # Those that a name alone may stand for.


@dataclass(frozen=True)
class Cited:
    """A lemma, with its replacements as they were written and as the kernel takes them."""

    claim: Any
    written: tuple[Definition, ...]
    citation: Citation
    unmatched: tuple[str, ...]  # Its names that are neither replaced nor in the citing claim.


def read_uses(uses: Uses, claim: Citable, reader: Reader, lemmas: Lemmas) -> tuple[Cited, ...]:
    entries = listed(uses)
    too_many = f"uses: with their own lemmas, they are over the limit of {MAX_LEMMAS}; cite fewer"
    if len(entries) > MAX_LEMMAS:
        raise ClaimError(too_many)
    cited = tuple(
        _read_use(use, claim, reader, f"uses {i}", lemmas) for i, use in enumerate(entries, 1)
    )
    reached = list(dict.fromkeys(use.claim for use in cited))
    for lemma in reached:  # The list grows as it is read.
        reached += {use.claim for use in lemma.uses}.difference(reached)
        if len(reached) > MAX_LEMMAS:
            raise ClaimError(too_many)
    return cited


def lemma_names(uses: Sequence[Any], lemmas: Lemmas) -> list[str]:
    return [_lemma_and_table(use, f"uses {i}", lemmas)[0].name for i, use in enumerate(uses, 1)]


def _lemma_and_table(use: Any, where: str, lemmas: Lemmas) -> tuple[Citable, dict[Any, Any]]:
    table = dict(use) if isinstance(use, Mapping) else {"claim": use}
    if "claim" not in table or not all(isinstance(key, str) or is_from_sympy(key) for key in table):
        raise ClaimError(f"{where}: {quote(use)} names no claim; write {EXAMPLE}")
    return _lemma(table.pop("claim"), where, lemmas), table


def _read_use(use: Any, claim: Citable, reader: Reader, where: str, lemmas: Lemmas) -> Cited:
    lemma, table = _lemma_and_table(use, where, lemmas)
    names, own = _names(lemma.conjecture), _names(claim.conjecture)
    written: dict[str, Definition] = {}
    for spelt, body in table.items():
        place = Place(f"{where}, {quote(spelt)}")
        definition = reader.replacement(spelt, body, place, lemma.sorts.functions)
        _require_replaceable(definition.name, names, lemma, place)
        if written.setdefault(definition.name, definition) is not definition:
            raise place.error(f"{definition.name} is replaced twice; keep one")
    # Any other name means what it means in the claim, which may be a let or a fixed count.
    meant = {*reader.definitions, *names_in(claim.sorts.fixed)}
    same = {
        name: Definition(
            Head(Name(name), ()), Name(name, place=Place(f"{where}, the lemma's {quote(name)}"))
        )
        for name in names
        if name in meant
    }
    replaced = same | written
    replacer = _Replacer(lemma, claim, reader, Place(where))
    replacements = replacer.replacements({names[name]: each for name, each in replaced.items()})
    citation = Citation(lemma.name, lemma.conjecture, replacements)
    kept = {name: part for name, part in names.items() if name not in replaced}
    _require_usable(citation, kept, own, claim, Place(where))
    unmatched = tuple(name for name in kept if name not in own)
    return Cited(lemma, tuple(written.values()), citation, unmatched)


def _lemma(named: Any, where: str, lemmas: Lemmas) -> Citable:
    if isinstance(named, Citable):
        return named
    if not isinstance(named, str):
        raise TypeError(f"{where} must be a claim or its name, got {quote(named)}; write {EXAMPLE}")
    try:
        return lemmas[named]
    except KeyError as error:
        raise ClaimError(f"{where}: {error}") from None


def _names(conjecture: Conjecture) -> dict[str, Term]:
    """The first appearance of each constant, count, function and array."""
    every = [part for term in conjecture.terms for part in subterms(term)]
    found: dict[str, Term] = {}
    for part in (*every, *counts_in(conjecture.terms)):
        match part:
            case Variable(name, Sort.NUMBER) | Unknown(name):
                found.setdefault(name, part)
    return found


def _require_replaceable(
    name: str, names: Mapping[str, Term], lemma: Citable, place: Place
) -> None:
    if name in names:
        return
    if name in lemma.let:
        raise place.error(f"{name} is a let of the lemma; replace the names that it is made of")
    if any(name in written_names(each.written) for each in lemma.statements):
        raise place.error(f"{name} is no constant or function of the lemma, so leave it out")
    known = f"in the lemma, {unknown('name', name, names)}" if names else "the lemma has no names"
    raise place.error(known)


def _require_usable(
    citation: Citation,
    kept: Mapping[str, Term],
    own: Mapping[str, Term],
    claim: Citable,
    place: Place,
) -> None:
    in_the_claim = names_in(claim.conjecture.terms)
    for name, part in kept.items():
        if name in in_the_claim and _role(own.get(name)) != _role(part):
            raise place.error(
                f"{name} plays one role in the lemma and another here; say what stands for it"
            )
    try:
        require_whole_counts(citation, counts_in(claim.conjecture.terms))
        draws = draws_in(claim.conjecture.terms)
        require_same_draws(citation, draws)
        is_known = {*draws_in([cited(citation)])} <= {*draws}
        require(is_known, "a replacement has a draw that no sample of the claim has")
        averages = (part for part in cited(citation).parts if isinstance(part, Average))
        lands_inside = any(each.instances for each in averages)  # It would read as averaged over.
        require(not lands_inside, "a replacement's free instance lands inside an average")
    except TooLarge:
        raise place.error(TOO_LARGE) from None
    except Rejected as why:
        remedies = (f"; {remedy}" for word, remedy in REMEDIES.items() if word in str(why))
        raise place.error(f"{why}{next(remedies, '')}") from None


def _role(part: Term | None) -> object:
    return part and (part.sort, part.takes if isinstance(part, Unknown) else ())


class _Replacer:
    """Reads each replacement in the claim's names, inside one loop for each of its parameters."""

    def __init__(self, lemma: Citable, claim: Citable, reader: Reader, place: Place) -> None:
        self._lemma, self._claim, self._reader, self._place = lemma, claim, reader, place
        self._taken = names_in([*lemma.conjecture.terms, *claim.conjecture.terms])
        self._counts: dict[Term, Term] = {}  # What the lemma's come to in the claim.

    def replacements(self, replaced: Mapping[Term, Definition]) -> tuple[Replacement, ...]:
        """Each key is an appearance of a name in the lemma. The loops need the counts first."""
        counts = counts_in(self._lemma.conjecture.terms)
        for count, size in self._read({c: replaced[c] for c in counts if c in replaced}):
            self._counts[count] = self._claim.sorts.fixed.get(size, size)
        others = self._read({part: each for part, each in replaced.items() if part not in counts})
        return (*starmap(Replacement, self._counts.items()), *others)

    def _read(self, replaced: Mapping[Term, Definition]) -> list[Replacement]:
        if not replaced:
            return []
        terms = self._elaborated(list(starmap(self._as_statement, replaced.items())))
        return list(map(self._replacement, replaced, terms))

    def _as_statement(self, part: Term, definition: Definition) -> Syntax:
        parameters, body = _with_parameters(part, definition)
        free = {*written_names(body)} - {each.name for each in parameters}
        samples = (loop for name, loop in self._sample_loops.items() if name in free)
        loops = (*samples, *self._loops(part, parameters))
        equation = Operator("==", (body, body), place=body.place)
        return Reduction("all", equation, loops, place=body.place) if loops else equation

    @cached_property
    def _sample_loops(self) -> dict[str, Loop]:
        """A replacement may name a sample as the claim does. The lemma then applies at each."""
        trees = [each.written for each in self._claim.statements]
        trees += [let.body for let in used_by(trees, self._reader.definitions).values()]
        loops = (p for tree in trees for p in parts(tree) if isinstance(p, Loop) and p.over_samples)
        return {loop.variable.name: replace(loop, conditions=()) for loop in loops}

    def _loops(self, part: Term, parameters: Iterable[Name]) -> Iterator[Loop]:
        takes = part.takes if isinstance(part, Unknown) else ()
        for number, (sort, name) in enumerate(zip(takes, parameters, strict=True)):
            if isinstance(part, Unknown) and sort is Sort.CLASS:
                place = Argument if part.name in self._lemma.sorts.functions else Position
                count = self._lemma.sorts.counts[place(part.name, number)]
                yield Loop(name, as_written(self._counts.get(count, count)), place=name.place)
            elif sort is Sort.SAMPLE and (size := part.operands[number].count):
                size = self._counts.get(size, size)
                yield Loop(name, as_written(size), over_samples=True, place=name.place)
            else:
                yield Loop(name, None, over_reals=sort is Sort.NUMBER, place=name.place)

    def _elaborated(self, statements: Sequence[Syntax]) -> list[Term]:
        """The claim is read again beside them, so that each name keeps its role."""
        lets, hypotheses = self._reader.definitions, len(self._claim.given)
        trees = [*(each.written for each in self._claim.statements), *statements]
        others = [(tree, Sort.CONDITION) for tree in trees[hypotheses:]]
        declared = replace(self._reader.declared, of_instances=self._claim.sorts.of_instances)
        sorts = learn_sorts(lets, trees[:hypotheses], others, declared)
        for name in sorted(names_in(self._claim.conjecture.terms)):
            if sorts.counts.get(name) != self._claim.sorts.counts.get(name):
                raise self._place.error(
                    f"{name} is of another kind here than in the claim, which a lemma cannot "
                    "change; use it as the claim does"
                )
        elaborator = Elaborator(lets, sorts)
        return [elaborator.term(tree, Sort.CONDITION) for tree in trees][-len(statements) :]

    def _replacement(self, part: Term, statement: Term) -> Replacement:
        variables: list[Variable] = []
        while is_loop(statement):
            variables.append(fresh_variable(statement, {*self._taken, *names_in(variables)}))
            statement = body_at(statement, variables[-1])
        value, variables = statement.operands[0], variables[len(variables) - len(part.operands) :]
        if is_classifier(part) and part.count:
            count = self._counts.get(part.count, part.count)
            return Replacement(Unknown(part.name, *variables, count=count), value)
        return Replacement(part.with_operands(variables), value)


def _as_head(part: Term) -> str:
    """Such as ``T[j, k](x)``."""
    takes = part.takes if isinstance(part, Unknown) else ()
    letters = {Sort.NUMBER: "v", Sort.CLASS: "k", Sort.SAMPLE: "S"}
    instances = iter(instance_names(len(takes), ()))
    names = [
        Name(f"{letters[sort]}{i}" if sort in letters else next(instances))
        for i, sort in enumerate(takes, 1)
    ]
    return text(node_over(part, tuple(names))) if names else text(part)


def _with_parameters(part: Term, definition: Definition) -> tuple[tuple[Name, ...], Syntax]:
    """A bare name may stand for a function or an array, as in ``f = "g"``."""
    head, body = definition.left, definition.body
    is_subscripted = is_entry(part) or (is_learner(part) and not part.numbers)
    subscripts = len(part.subscripts) if is_subscripted and isinstance(part, Unknown) else 0
    if (len(head.parameters), head.subscripts) == (len(part.operands), subscripts):
        return head.parameters, body
    if head.parameters or not isinstance(body, Name):
        raise body.place.error(
            f"in the lemma, {definition.name} stands as {_as_head(part)}; replace it in that form"
        )
    names = tuple(Name(f"#{i + 1}", place=body.place) for i in range(len(part.operands)))
    call = Call(body.name, names[subscripts:], subscripts=names[:subscripts], place=body.place)
    return names, call
