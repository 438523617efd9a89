"""The moves of a proof: closing by arithmetic, proving a side statement, lifting."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice, product

from theorems.engine.axioms import Axioms, Use
from theorems.engine.logic import averages
from theorems.engine.proofs import Block, Fact, Move, Replay, facts_of
from theorems.engine.smt import Answer
from theorems.kernel.rules import Sum, axiom, lift
from theorems.kernel.terms import SIGNS, Term, fresh, instances, rename, subterms, unfold

MOST_PLACEMENTS = 256


class Deduction:
    """Makes moves from what the checker knows so far."""

    def __init__(self, checker: Replay) -> None:
        self.checker, self.solver = checker, checker.solver
        self._numbers = count(1)
        self.unanswered = 0

    def name(self, kind: str) -> str:
        return f"{kind} {next(self._numbers)}"

    def uses(self, at: Sequence[str]) -> Iterator[Move]:
        """Each known statement, at each way of placing its instances."""
        for label, statement in self.checker.known.items():
            names = instances(statement)
            for placed in islice(product(at, repeat=len(names)), MOST_PLACEMENTS):
                placement = dict(zip(names, placed, strict=True))
                name = f"{label} at {', '.join(placed)}" if placed else label
                yield Move(name, rename(statement, placement), {"use": label, "at": placement})

    def attempt(
        self, context: Sequence[Fact], about: Iterable[Term] | None = None
    ) -> tuple[Answer, Block]:
        """Ask whether the context is contradictory by arithmetic alone.

        With ``about``, facts on any other average are left out, to keep the question small.
        """
        moves = list(self.uses(points(context) or ["y0"]))
        facts = [*context, *(fact for move in moves for fact in move.facts)]
        if about is not None:
            local = (f.term for f in facts[len(context) :] if instances(f.term))
            relevant = {*about, *averages(*local)}
            facts = [fact for fact in facts if relevant.issuperset(averages(fact.term))]
        answer, uses = self._ask(facts)
        for fewer in _plainer(facts, moves) if answer.status == "unknown" else ():
            simpler, its_uses = self._ask(fewer)
            if simpler.status == "unsat":
                answer, uses, facts = simpler, its_uses, fewer
                break
        self.unanswered += answer.status == "unknown"
        for number, (name, of) in enumerate(uses, 1):
            moves.append(Move(f"axiom {number}", axiom(name, *of), {"axiom": name, "of": [*of]}))
            facts += moves[-1].facts
        return answer, Block(tuple(moves), tuple(dict.fromkeys(facts)))

    def _ask(self, facts: Sequence[Fact]) -> tuple[Answer, list[Use]]:
        terms = [fact.term for fact in facts]
        return Axioms(terms).solve(terms, self.solver.decide)

    def close(self, context: Sequence[Fact]) -> Block | None:
        answer, block = self.attempt(context)
        return block if answer.status == "unsat" else None

    def entails(self, context: Sequence[Fact], statement: Term) -> bool:
        return self.close([*context, *facts_of("supposed", ("not", statement))]) is not None

    def fresh(self, context: Sequence[Fact], how_many: int) -> list[str]:
        return fresh(how_many, set(points(context)))

    def try_lifting(
        self, context: Sequence[Fact], sums: Sequence[Sum], strict: bool, rule: str
    ) -> Move | Answer:
        """The lifting move if its pointwise statement holds, or else the solver's answer."""
        terms = (fact.term for fact in context)
        pointwise, averaged = lift(sums, strict, terms, self.checker.averages)
        name = self.name("lift")
        supposed = [*context, *facts_of(name, ("not", pointwise))]
        answer, block = self.attempt(supposed, about=averages(pointwise))
        if answer.status != "unsat":
            return answer
        rows = [
            [
                {"coefficient": c, "factors": [{"average": a, "at": at} for a, at in factors]}
                for c, factors in summands
            ]
            for summands in sums
        ]
        return Move(name, averaged, {"lift": rows, "strict": strict}, block, rule)

    def lifting(
        self, context: Sequence[Fact], sums: Sequence[Sum], strict: bool, rule: str
    ) -> Move | None:
        outcome = self.try_lifting(context, sums, strict, rule)
        return outcome if isinstance(outcome, Move) else None


def _plainer(facts: list[Fact], uses: list[Move]) -> Iterator[list[Fact]]:
    """Ever fewer facts. Once there are steps, tangled earlier ones have often done their work."""
    label = {move.name: move.how["use"] for move in uses}
    tangled = [f for f in facts if f.name in label and instances(f.term) and not _is_plain(f.term)]
    steps = [label[f.name] for f in tangled if label[f.name].startswith("step")]
    sizes = {len(facts)}
    for kept in (steps, steps[-1:], []):
        fewer = [f for f in facts if f not in tangled or label[f.name] in kept]
        if len(fewer) not in sizes:
            sizes.add(len(fewer))
            yield fewer


def _is_plain(condition: Term) -> bool:
    parts = subterms(condition, enter_averages=False)
    return condition[0] in SIGNS and not any(unfold(part)[0] == "if" for part in parts)


def points(context: Iterable[Fact]) -> list[str]:
    return list({name: None for fact in context for name in instances(fact.term)})
