"""Contradictions by logic and the rule of signs. Nothing is multiplied out.

Each comparison speaks of the sign of one term, as it is written. A case records which signs some
terms may have, and the sign of a sum, a product or a power is limited by those of its operands.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from functools import cache
from itertools import product

from theorems.kernel.cases import ANY_SIGN
from theorems.kernel.logic import conjuncts
from theorems.kernel.rejection import require
from theorems.kernel.terms import SIGNS, ZERO, Apply, Number, Term

MOST_CASES = 5_000
Case = Mapping[Term, Set[int]]
Question = tuple[Term, Set[int]]  # Whether the term has one of these signs.


def check_signs(facts: Sequence[Term]) -> None:
    """Require that no way to give the compared terms their signs satisfies all the facts."""
    conditions = [part for fact in facts for part in conjuncts(fact)]
    question = cache(_question)  # So that a term is made once, and is then quick to look up.
    first: dict[Term, Set[int]] = {}
    for term, signs in (question(each) for each in conditions if each.op in SIGNS):
        first[term] = first.get(term, ANY_SIGN) & signs
    whole = Apply("and", *conditions)
    cases: list[Case] = [first]
    for case in cases:  # The list grows as it is read.
        require(len(cases) <= MOST_CASES, "the rule of signs needs too many cases")
        answer = _Signs(case, question).truth(whole)
        require(answer is not True, "the rule of signs finds no contradiction")
        if isinstance(answer, tuple):
            term, signs = answer
            possible = case.get(term, ANY_SIGN)
            cases += [{**case, term: possible & signs}, {**case, term: possible - signs}]


def _question(comparison: Term) -> Question:
    """The term whose sign it speaks of, and the signs at which it holds."""
    left, right = comparison.operands
    signs = SIGNS[comparison.op]
    if left == ZERO:
        return right, {-sign for sign in signs}
    return left if right == ZERO else left - right, signs


class _Signs:
    """What follows within one case."""

    def __init__(self, case: Case, question: Callable[[Term], Question]) -> None:
        self._case, self._question = case, question
        self._possible: dict[Term, Set[int]] = {}

    def truth(self, condition: Term) -> bool | Question:
        """Of a condition in normal form: its value throughout the case, or what to ask next."""
        if condition.op in SIGNS:
            term, signs = self._question(condition)
            possible = self.possible(term)
            if possible.isdisjoint(signs):  # So too where the case is impossible.
                return False
            return possible <= signs or (term, signs)
        deciding, questions = condition.op == "or", []
        for answer in map(self.truth, condition.operands):
            if answer is deciding:
                return deciding
            if isinstance(answer, tuple):
                questions.append(answer)
        return questions[0] if questions else not deciding

    def possible(self, term: Term) -> Set[int]:
        """Holds the term's sign at every point of the case."""
        if term not in self._possible:
            self._possible[term] = self._by_operands(term) & self._case.get(term, ANY_SIGN)
        return self._possible[term]

    def _by_operands(self, term: Term) -> Set[int]:
        """As everywhere in a proof, a quotient by zero counts as 0."""
        match term:
            case Number(value):
                return {(value > 0) - (value < 0)}
            case Apply("exp"):
                return {1}
            case Apply("neg", (a,)):
                return {-sign for sign in self.possible(a)}
            case Apply("*" | "/", (a, b)):
                return {s * t for s, t in product(self.possible(a), self.possible(b))}
            case Apply("**", (a, Number(n))) if n.denominator == 1 and n > 0:
                return {sign if n % 2 else abs(sign) for sign in self.possible(a)}
            case Apply("+", (a, b)):
                return _of_a_sum(self.possible(a), self.possible(b))
            case Apply("-", (a, b)) if a == b:
                return {0}
            case Apply("-", (a, b)):
                return _of_a_sum(self.possible(a), {-sign for sign in self.possible(b)})
        return ANY_SIGN


def _of_a_sum(first: Set[int], second: Set[int]) -> Set[int]:
    """Numbers of opposite signs may sum to anything."""
    pairs = list(product(first, second))
    return ANY_SIGN if any(s * t < 0 for s, t in pairs) else {s or t for s, t in pairs}
