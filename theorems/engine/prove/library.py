"""The standard lemmas, and first-order matching of their conclusions with a goal's totals."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice, permutations
from typing import TYPE_CHECKING, Any

from theorems.engine import limits
from theorems.engine.prove.facts import Known
from theorems.engine.prove.intervals import ends_of, stated_bounds
from theorems.engine.rewriting import factors_of, has_variable_exponent
from theorems.kernel.arithmetic import times
from theorems.kernel.binding import body_at, is_free_in
from theorems.kernel.check import Theorem
from theorems.kernel.citing import cited
from theorems.kernel.names import counts_in, names_in, symbols
from theorems.kernel.proof import Citation, Conjecture, Label, Part
from theorems.kernel.rejection import Rejected
from theorems.kernel.substitution import Replacement, instantiated
from theorems.kernel.terms import Binder, Number, Sort, Term, Unknown, Variable
from theorems.language.shapes import has_formula
from theorems.standard_lemmas import SAMPLE_LEMMAS, STANDARD_LEMMAS, linked

if TYPE_CHECKING:
    from theorems.language.claim import PlainClaim

Bindings = Mapping[Term, Term]  # For each constant, and each function at the opened variables.


class Library:
    """``citations`` has each that a rule has made. The kernel sees only those of the proof."""

    def __init__(
        self,
        claim: Conjecture,
        is_citable: Callable[[Citation], bool],
        prove: Callable[[Conjecture], Theorem | None],
    ) -> None:
        self._claim, self._is_citable, self._prove = claim, is_citable, cache(prove)
        self.citations: dict[Label, Citation] = {}

    def theorem(self, label: Label) -> Theorem | None:
        """The lemma, which is proved only once it is known to be of use."""
        return self._prove(self.citations[label].lemma)

    def instances(self, totals: Sequence[Term], known: Known) -> Iterator[tuple[Label, Term]]:
        """What each lemma says of some of the totals, under a label by which to use it."""
        for name, claim in _general_lemmas().items():
            lemma = claim.conjecture
            matched = (
                _closest(_totals(lemma.show), totals) if lemma.show != self._claim.show else ()
            )
            found = (e for each in matched for e in _with_bounds(lemma, each, known))
            for bindings in islice(found, limits.MOST_MATCHES):
                citation = _citation(name, lemma, bindings)
                with suppress(Rejected):
                    if self._is_citable(citation):
                        label = Label(Part.LEMMA, len(self._claim.uses) + len(self.citations) + 1)
                        self.citations[label] = citation
                        yield label, cited(citation)


@cache
def _general_lemmas() -> dict[str, "PlainClaim"]:
    return _read(STANDARD_LEMMAS, {})


@cache
def standard_lemmas() -> dict[str, Conjecture]:
    """With those about samples, each after those that its proof may cite."""
    return {name: each.conjecture for name, each in _read(SAMPLE_LEMMAS, _general_lemmas()).items()}


def _read(
    lemmas: Sequence[Mapping[str, Any]], earlier: Mapping[str, "PlainClaim"]
) -> dict[str, "PlainClaim"]:
    from theorems.language.claim import PlainClaim  # The reader is slow to load.

    return linked(lemmas, earlier, PlainClaim)


def _totals(term: Term) -> list[Term]:
    """Those outside every binder, and the values that unknown functions take at them."""
    found = (p for p in term.parts if not p.reach and (p.binds or has_formula(p)))
    return sorted(dict.fromkeys(found), key=lambda each: -each.size)


def _replacements(bindings: Bindings) -> tuple[Replacement, ...]:
    return tuple(map(Replacement, bindings, bindings.values()))


def _citation(name: str, lemma: Conjecture, bindings: Bindings) -> Citation:
    """A fixed exponent means a root, which citing cannot make. So the lemma is restated for it."""
    powers = (part for term in lemma.terms for part in term.parts if has_variable_exponent(part))
    exponents = {each.operands[1] for each in powers}
    fixed = {
        e: value for e, value in bindings.items() if e in exponents and isinstance(value, Number)
    }

    def restated(term: Term) -> Term:
        return fixed.get(term) or term.with_operands([*map(restated, term.operands)])

    if fixed:
        given, steps = (tuple(map(restated, each)) for each in (lemma.given, lemma.steps))
        lemma = Conjecture(given, steps, restated(lemma.show))
    return Citation(
        name, lemma, _replacements({e: v for e, v in bindings.items() if e not in fixed})
    )


def _closest(patterns: Sequence[Term], totals: Sequence[Term]) -> list[Bindings]:
    """The matches of all the patterns, or else of all but one. Of two, the larger must match."""
    left_out = patterns if len(patterns) > 2 else patterns[1:]
    fewer = ([p for p in patterns if p != each] for each in left_out)
    complete = (each for each in fewer if names_in(each) == names_in(patterns))
    found = list(_matches(patterns, totals, {}))
    found = found or [bindings for each in complete for bindings in _matches(each, totals, {})]
    # A lemma may be symmetric, and one function in two roles says nothing.
    distinct = {frozenset(each.values()): each for each in reversed(found)}
    return [each for values, each in distinct.items() if len(values) == len(each)][::-1]


def _matches(
    patterns: Sequence[Term], totals: Sequence[Term], so_far: Bindings
) -> Iterator[Bindings]:
    if not patterns:
        yield so_far
    for whole in totals if patterns else ():
        for more in _match(patterns[0], whole, (), so_far):
            yield from _matches(patterns[1:], totals, more)


def _match(
    pattern: Term, term: Term, opened: Sequence[Variable], so_far: Bindings
) -> Iterator[Bindings]:
    """Up to the order of factors. A constant factor takes all those that do not vary."""

    def varies(part: Term, own: Sequence[Term] = ()) -> bool:
        return any(is_free_in(each, part) for each in opened if each not in own)

    def bound(head: Term, value: Term) -> list[Bindings]:
        return [{**so_far, head: value}] if so_far.get(head, value) == value else []

    match pattern:
        case Variable() | Unknown() if not has_formula(pattern):
            if term.sort is Sort.NUMBER and not varies(term, pattern.operands):
                yield from bound(pattern, term)
        case Unknown(name, (argument,)):
            if has_formula(term) and term.takes == pattern.takes:
                point = Variable("v")
                for more in bound(Unknown(name, point), Unknown(term.name, point)):
                    yield from _match(argument, term.operands[0], opened, more)
        case Binder():
            if isinstance(term, Binder) and (term.op, term.binds) == (pattern.op, pattern.binds):
                name = f"k{len(opened)}" if term.count else f"x{len(opened) + 1}"
                at = Variable(name, term.ranges_over, term.count)
                counted = zip(counts_in([pattern]), counts_in([term]), strict=False)
                for more in (
                    _match_all(list(counted), (), so_far) if name not in names_in([term]) else ()
                ):
                    sizes = [Replacement(c, more[c]) for c in counts_in([pattern]) if c in more]
                    own = instantiated(pattern, sizes)
                    assert isinstance(own, Binder)
                    yield from _match(body_at(own, at), body_at(term, at), [*opened, at], more)
        case _:
            ways = [term.operands] if term.op == pattern.op and term.operands else []
            if pattern.op == "*":
                factors = factors_of(term)
                if isinstance(pattern.operands[0], Variable):
                    ways = [
                        (
                            times(*(f for f in factors if not varies(f))),
                            times(*filter(varies, factors)),
                        )
                    ]
                else:
                    ways += [each[::-1] for each in ways]
            if not pattern.operands and pattern == term:
                yield so_far
            for operands in ways:
                yield from _match_all(
                    list(zip(pattern.operands, operands, strict=False)), opened, so_far
                )


def _match_all(
    pairs: Sequence[tuple[Term, Term]], opened: Sequence[Variable], so_far: Bindings
) -> Iterator[Bindings]:
    if not pairs:
        yield so_far
    for more in _match(*pairs[0], opened, so_far) if pairs else ():
        yield from _match_all(pairs[1:], opened, more)


def _with_bounds(lemma: Conjecture, found: Bindings, known: Known) -> Iterator[Bindings]:
    """A constant that only bounds a function takes the ends of that function's range."""
    open_ends = [c for c in map(Variable, symbols(lemma.terms)[0]) if c.name not in names_in(found)]
    if not open_ends:
        yield found
        return
    function = next(side for side, end in stated_bounds(lemma.given) if end == open_ends[0])
    bounded = instantiated(function, _replacements(found))
    for ends in permutations(ends_of(bounded, known), len(open_ends)):
        yield {**found, **dict(zip(open_ends, ends, strict=True))}
