"""What a proof must show, and the rules about instances, averages, roots, exp and log."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from theorems.kernel.cases import Algebra, Open
from theorems.kernel.reals import Interval
from theorems.kernel.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Rejected,
    Term,
    defined,
    instances,
    integrand,
    num,
    read,
    rename,
    require,
    subterms,
)

# A sum of summands: a coefficient times some averages, each with the instances it is taken at.
Sum = Sequence[tuple[Term, Sequence[tuple[Term, list[str]]]]]


def axiom(name: str, *arguments: Term) -> Term:
    """A true statement about the given numbers."""
    match name, arguments:
        case "root", (a, ("num", q, 1)) if q > 1:
            root = ("**", a, ("num", 1, q))
            facts = ("and", (">=", root, ZERO), ("==", ("**", root, num(q)), a))
            return ("implies", (">=", a, ZERO), facts)
        case "log", (a,):
            return ("implies", (">", a, ZERO), ("==", ("exp", ("log", a)), a))
        case "exp positive", (a,):
            return (">", ("exp", a), ZERO)
        case "exp value", (("num", n, d) as a,):
            value = Interval(Fraction(n, d), Fraction(n, d)).exp(digits=12)
            return ("and", ("<=", num(value.low), ("exp", a)), ("<=", ("exp", a), num(value.high)))
        case "exp increasing", (a, b):
            return ("iff", ("<", a, b), ("<", ("exp", a), ("exp", b)))
        case "exp tangent", (a, b):
            above = (">", ("exp", a), ("*", ("exp", b), ("+", ONE, ("-", a, b))))
            return ("or", ("==", a, b), above)
        case "exp trapezoid", (a, b):  # The area under a convex curve is less than under its chord.
            twice = ("*", ("-", b, a), ("+", ("exp", a), ("exp", b)))
            return ("or", (">=", a, b), ("<", ("*", num(2), ("-", ("exp", b), ("exp", a))), twice))
        case "exp sum", (a, b, c):
            both, whole = ("*", ("exp", a), ("exp", b)), ("exp", c)
            return ("and", *(("iff", (op, ("+", a, b), c), (op, both, whole)) for op in "<>"))
    raise Rejected(f"{name!r} is not an axiom for these arguments")


def lift(
    sums: Sequence[Sum], strict: bool, facts: Iterable[Term], averages: set[Term]
) -> tuple[Term, Term]:
    """The lifting rule: a statement about fresh instances, and its consequence for averages.

    If a sum is >= 0 (or > 0) at all instances, so is its average. With several sums, the first
    that is not zero must be positive: a non-negative sum with average zero is zero almost surely.
    The ``facts`` may be used for the first statement, so they must not speak of its instances.
    """
    summands = [summand for one_sum in sums for summand in one_sum]
    fixed = {name for term in [*facts, *(c for c, _ in summands)] for name in instances(term)}
    for _, factors in summands:
        drawn = [name for _, at in factors for name in at]
        require(len(set(drawn)) == len(drawn), "the factors of a product share an instance")
        require(not fixed & set(drawn), "an instance that is averaged over is not fresh")
        require(all(a in averages for a, _ in factors), "an average is not one of the claim's")

    def statement(pointwise: bool) -> Term:
        *leading, last = (total(one_sum, pointwise) for one_sum in sums)
        result: Term = (">" if strict else ">=", last, ZERO)
        for earlier in reversed(leading):
            result = ("or", (">", earlier, ZERO), ("and", ("==", earlier, ZERO), result))
        return result

    return statement(pointwise=True), statement(pointwise=False)


def total(summands: Sum, pointwise: bool) -> Term:
    result: Term = ZERO
    for term, factors in summands:
        for average, at in factors:
            term = ("*", term, integrand(average, at) if pointwise else average)
        result = ("+", result, term)
    return result


class Checker:
    """Follows a proof of one claim. ``known`` statements hold at all instances."""

    def __init__(self, given: Sequence[Term], steps: Sequence[Term], show: Term) -> None:
        self.given = {f"given {i}": term for i, term in enumerate(given, 1)}
        stated = {**{f"step {i}": term for i, term in enumerate(steps, 1)}, "show": show}
        self.statements = self.given | stated
        self.averages = {t for s in self.statements.values() for t in subterms(s) if t[0] == "E"}
        self.algebra = Algebra()
        self.identities: Any = {}
        self.known: dict[str, Term] = {}
        self.goals: dict[str, Term] = {}
        for label, statement in self.statements.items():
            condition = defined(statement, set(instances(statement)))
            if condition != TRUE:
                self.goals[f"{label} is defined"] = condition
            if label in stated:
                self.goals[label] = statement
            elif condition == TRUE:
                self.known[label] = statement
            elif set(instances(condition)) <= set(instances(statement)):
                # Until it is shown to be defined, a hypothesis only rules out being false.
                self.known[label] = ("implies", condition, statement)

    def expect_contradiction(self) -> None:
        self.known, self.goals = dict(self.given), {"contradiction": FALSE}

    def establish(self, goal: str, block: Any) -> None:
        try:
            self._refute({"goal": ("not", self.goals[goal])}, block)
        except Open:
            raise Rejected(f"in {goal!r}: a case is left open") from None
        except Rejected as error:
            raise Rejected(f"in {goal!r}: {error}") from None
        self.known[goal] = self.goals.pop(goal)
        if (hypothesis := goal.removesuffix(" is defined")) in self.given:
            self.known[hypothesis] = self.given[hypothesis]

    def _refute(self, assumed: Mapping[str, Term], block: Any) -> None:
        """Require that the assumed facts, about fixed instances, lead to a contradiction."""
        facts = dict(assumed)
        for move in block["moves"]:
            if "use" in move:
                fact = rename(self.known[move["use"]], move["at"])
            elif "axiom" in move:
                fact = axiom(move["axiom"], *(self.term(text, "n") for text in move["of"]))
            else:
                if "have" in move:
                    fact = to_prove = self.term(move["have"], "c")
                else:
                    sums = [[self._summand(s) for s in one_sum] for one_sum in move["lift"]]
                    to_prove, fact = lift(sums, move["strict"], facts.values(), self.averages)
                self._refute({**facts, move["name"]: ("not", to_prove)}, move["proof"])
            facts[move["name"]] = fact
        self.close(facts, block["cases"])

    def _summand(self, summand: Any) -> tuple[Term, list[tuple[Term, list[str]]]]:
        factors = [(self.term(f["average"], "n"), list(f["at"])) for f in summand["factors"]]
        return self.term(summand["coefficient"], "n"), factors

    def term(self, text: Any, kind: str) -> Term:
        return read(text, kind)

    def close(self, facts: Mapping[str, Term], cases: Any) -> None:
        self.algebra.check_cases(cases, facts, self.identities, {})

    def follow(self, proof: Any, identities: Any) -> None:
        for name, identity in identities.items():
            try:
                self.algebra.check_identity(identity)
            except Rejected as error:
                raise Rejected(f"in identity {name!r}: {error}") from None
        self.identities = identities
        for block in proof:
            self.establish(block["goal"], block)
        require(not self.goals, f"nothing shows {', '.join(map(repr, self.goals))}")
