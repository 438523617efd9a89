"""Turns a contradiction that Z3 has found into the case splits and identities of a certificate."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import sympy

from theorems.engine import identities
from theorems.engine.identities import Literal, Summand, degree, variables
from theorems.engine.logic import plus, times
from theorems.engine.proofs import Fact
from theorems.engine.smt import Solver, minimal
from theorems.kernel.cases import Algebra, Case, Key, Open, Polynomial, normalise, product, scale
from theorems.kernel.terms import SIGNS, ZERO, Term, num
from theorems.language.printer import text

ANY = frozenset({-1, 0, 1})
OPS = {frozenset(signs): op for op, signs in SIGNS.items()}
MOST_EXTRA_SPLITS = 8
Closed = tuple[Any, set[Key]]  # A tree of cases, and the polynomials whose signs it relies on.


class NoCertificate(Exception):
    pass


class Splitter:
    """Serves a whole certificate, so that an identity is reused wherever its facts recur."""

    def __init__(self, solver: Solver) -> None:
        self.solver, self.algebra = solver, Algebra()
        self.identities: dict[str, Any] = {}
        self._needs: dict[str, Case] = {}
        self._failed: set[frozenset[object]] = set()

    def cases(self, facts: Sequence[Fact]) -> Any:
        return self._close(facts, {}, 0)[0]

    def _close(self, facts: Sequence[Fact], case: Case, extra: int) -> Closed:
        self.solver.seconds_left()
        questions = []
        for fact in facts:
            answer = self._truth(fact.term, case)
            if answer is False:
                return {"contradicts": fact.name}, self._relied_on(fact.term, case)
            if answer is not True:
                questions.append((fact, *answer))
        for name, needs in self._needs.items():
            if all(case.get(key, ANY) <= signs for key, signs in needs.items()):
                return {"identity": name}, set(needs)
        facts = [fact for fact, _, _ in questions]
        for fact, key, signs in questions:  # A split with one side closed at once costs nothing.
            possible = case.get(key, ANY)
            for side in (possible & signs, possible - signs):
                if self._truth(fact.term, {**case, key: set(side)}) is False:
                    return self._split(facts, case, extra, key, possible - side)
        if self._contradictory(case):
            keys = minimal(sorted(case, key=_complexity), lambda ks: self._contradictory(case, ks))
            core = {key: case[key] for key in keys}
            if found := self._identity(core, case):
                return {"identity": found}, set(self._needs[found])
            for key, signs in self._extra_splits(core, case) if extra < MOST_EXTRA_SPLITS else ():
                return self._split(facts, case, extra + 1, key, signs)
        if not questions:
            raise NoCertificate
        return self._split(facts, case, extra, *questions[0][1:])

    def _split(self, facts: Sequence[Fact], case: Case, extra: int, key: Key, signs: Any) -> Closed:
        possible, tree, relied = case.get(key, ANY), {}, set()
        for label, side in (("true", possible & signs), ("false", possible - signs)):
            tree[label], keys = self._close(facts, {**case, key: set(side)}, extra)
            if key not in keys:  # This side closes for reasons that hold on both.
                return tree[label], keys
            relied |= keys
        split = text(self._comparison(key, signs))
        return {"split": split, **tree}, relied if key in case else relied - {key}

    def _truth(self, condition: Term, case: Case) -> "bool | tuple[Key, set[int]]":
        try:
            return self.algebra.truth(condition, case)
        except Open as question:
            return question.args[0]

    def _relied_on(self, condition: Term, case: Case) -> set[Key]:
        def still_false(keys: list[Key]) -> bool:
            return self._truth(condition, {key: case[key] for key in keys}) is False

        return set(minimal(list(case)[::-1], still_false))

    def _term(self, polynomial: Polynomial) -> Term:
        named = list(self.algebra.variables)
        ordered = sorted(polynomial.items(), key=lambda item: item[1] < 0)
        return plus(times(num(c), *(named[v] for v in monomial)) for monomial, c in ordered)

    def _comparison(self, key: Key, signs: Any) -> Term:
        return (OPS[frozenset(signs)], self._term(dict(key)), ZERO)

    def _contradictory(self, case: Case, keys: Sequence[Key] | None = None) -> bool:
        chosen = case if keys is None else keys
        return self.solver.refutes(self._comparison(key, case[key]) for key in chosen)

    def _identity(self, core: Case, case: Case) -> str | None:
        for keys, summands in self._attempts(core, case):
            if summands:
                used = sorted({index for summand in summands for index in summand.literals})
                name = str(len(self.identities) + 1)
                self._needs[name] = {keys[index]: case[keys[index]] for index in used}
                literals = (_literal(key, signs) for key, signs in self._needs[name].items())
                self.identities[name] = {
                    "facts": [text((op, self._term(p), ZERO)) for p, op in literals],
                    "sum": [self._summand(summand, used) for summand in summands],
                }
                return name
        return None

    def _summand(self, summand: Summand, used: list[int]) -> dict[str, Any]:
        square = (
            {}
            if summand.square == identities.UNIT
            else {"square": text(self._term(summand.square))}
        )
        facts = [used.index(index) for index in summand.literals]
        return {"weight": text(self._term(summand.weight)), "facts": facts, **square}

    def _attempts(self, core: Case, case: Case) -> Iterator[tuple[list[Key], list[Summand] | None]]:
        usable = [key for key in case if case[key] != {-1, 1}]
        own = [key for key in usable if key in core]
        for key in own:
            yield self._by_factors(key, case)
        names = {v for key in core for v in variables(dict(key))}
        nearby = [key for key in usable if names.issuperset(variables(dict(key)))]
        lowest = max(degree(dict(key)) for key in core)
        for keys, more, squares in (
            (own, 0, False),
            (own, 1, False),
            (usable, 0, False),
            (nearby, 1, True),
            (own, 2, True),
            (usable, 1, False),
            (own, 3, True),
        ):
            tried = frozenset(
                [*((key, frozenset(case[key])) for key in keys), (more + lowest, squares)]
            )
            if tried not in self._failed:
                literals = [_literal(key, case[key]) for key in keys]
                seconds = min(2.0, self.solver.seconds_left())
                yield keys, identities.find(literals, lowest + more, squares, seconds)
                self._failed.add(tried)

    def _by_factors(self, key: Key, case: Case) -> tuple[list[Key], list[Summand] | None]:
        """The identity that says a polynomial is the product of its factors."""
        pieces = _factors(key)
        if len(pieces) < 2:
            return [], None
        keys = [
            key,
            *{piece: None for piece in pieces if case.get(piece, ANY) not in (ANY, {-1, 1})},
        ]
        literals = [_literal(k, case[k]) for k in keys]
        columns = [(Summand((0,)), literals[0].polynomial)]
        known = [keys.index(piece) for piece in pieces if piece in keys]
        unknown = [piece for piece in pieces if piece not in keys]
        if zero := next((i for i in known if literals[i].op == "=="), None):
            rest = list(pieces)
            rest.remove(keys[zero])
            summand = Summand((zero,), weight=product(map(dict, rest)))
            columns.append((summand, product([summand.weight, literals[zero].polynomial])))
        elif unknown[::2] == unknown[1::2]:
            summand = Summand(tuple(known), square=product(map(dict, unknown[::2])))
            whole = product([summand.square] * 2 + [literals[i].polynomial for i in known])
            columns.append((summand, whole))
        return keys, identities.combine(literals, columns, self.solver.seconds_left())

    def _extra_splits(self, core: Case, case: Case) -> Iterator[tuple[Key, set[int]]]:
        """Splits that the facts do not call for, but that make an identity easier to find."""
        yield from ((key, {1}) for key in core if case[key] == {-1, 1})
        for key in core:
            for piece in _factors(key):
                if piece != key and len(signs := case.get(piece, ANY)) > 1:
                    yield piece, {max(signs)}
        yield from ((key, {0}) for key in core if len(case[key]) > 1)


def _literal(key: Key, signs: set[int]) -> Literal:
    op = "==" if signs == {0} else ">=" if 0 in signs else ">"
    return Literal(scale(dict(key), -1 if -1 in signs else 1), op)


def _complexity(key: Key) -> tuple[int, int]:
    return -degree(dict(key)), -len(key)


def _factors(key: Key) -> list[Key]:
    """The irreducible factors, each as often as it divides."""
    names = variables(dict(key))
    if degree(dict(key)) < 2:
        return [key]
    ring, *_ = sympy.ring([f"v{v}" for v in names], sympy.ZZ)
    polynomial = ring({tuple(monomial.count(v) for v in names): c for monomial, c in key})
    pieces = []
    for factor, multiplicity in polynomial.factor_list()[1]:
        terms: Polynomial = {
            tuple(
                v for v, power in zip(names, powers, strict=True) for _ in range(power)
            ): Fraction(int(c))
            for powers, c in factor.terms()
        }
        pieces += [normalise(terms)[0]] * multiplicity
    return pieces
