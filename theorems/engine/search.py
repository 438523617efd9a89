"""The solver's search for a witness on 1, 2, 3... atoms."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from theorems.engine.axioms import Axioms
from theorems.engine.finite import Layout, Point, Quest
from theorems.engine.logic import unfolded
from theorems.engine.sampling import repaired
from theorems.engine.smt import Answer, Solver
from theorems.kernel.terms import Term, instances, num, subterms
from theorems.results import Witness

MOST_PLACEMENTS = 300


class Search:
    def __init__(self, quest: Quest, solver: Solver) -> None:
        self.quest, self.solver = quest, solver
        self.excluded = 0  # There is no witness on this many atoms or fewer.
        self._formulas: dict[int, list[Term]] = {}
        terms = [statement.term for statement in quest.claim.statements]
        inside = [part[1] for term in terms for part in subterms(term) if part[0] == "E"]
        self._widest = max(len(instances(term)) for term in [*terms, *inside])
        self.polynomial = not any(t[0] in ("exp", "log") for t in unfolded([*terms, *inside]))
        # Without averages, atoms on which no instance stands can be dropped from a witness.
        sought = {"example": [], "counterexample": terms[-1:]}.get(quest.kind, terms)
        self.enough = None if inside else max([1, *(len(instances(term)) for term in sought)])

    @property
    def exhausted(self) -> bool:
        return self.enough is not None and self.excluded >= self.enough

    def layout(self, size: int) -> Layout:
        return Layout(self.quest.claim, size)

    def formulas(self, layout: Layout) -> list[Term]:
        if layout.size not in self._formulas:
            self._formulas[layout.size] = self.quest.formulas(layout)
        return self._formulas[layout.size]

    def up_to(self, most: int) -> Witness | None:
        for size in range(self.excluded + 1, (self.enough or most) + 1):
            if size**self._widest > MOST_PLACEMENTS:
                break
            layout = self.layout(size)
            # Free weights raise the degree, so they are tried only while answers keep coming.
            answer = self.ask(layout) if size <= self.excluded + 2 else Answer("unknown")
            if answer.status == "unsat":
                self.excluded = size
                continue
            if answer.status == "unknown" and layout.free_weights:
                answer = self.ask(layout, dict.fromkeys(layout.free_weights, Fraction(1, size)))
            if witness := self.witness(layout, answer):
                return witness
        return None

    def follow(self, leads: Iterable[tuple[Sequence[Answer], str]]) -> Witness | None:
        """Try atoms that the multiplier loop met, leaving only their weights to be found."""
        for answers, instance in leads:
            layout = self.layout(len(answers))
            pinned = {
                ("app", function, str(i)): answer.approximate(("app", function, instance))
                for i, answer in enumerate(answers)
                for function in layout.names[1]
            }
            if witness := self.witness(layout, self.ask(layout, pinned)):
                return witness
        return None

    def ask(
        self, layout: Layout, pinned: Point | None = None, extra: Sequence[Term] = ()
    ) -> Answer:
        pins = [("==", variable, num(value)) for variable, value in (pinned or {}).items()]
        formulas = [*pins, *extra, *self.formulas(layout)]
        return Axioms(formulas).solve(formulas, self.solver.solve)[0]

    def witness(self, layout: Layout, answer: Answer) -> Witness | None:
        if answer.status != "sat":
            return None
        point = {variable: answer.exact(variable) for variable in layout.variables}
        witness = self.quest.judge(layout.world(point))
        if witness is None and not self.polynomial:
            return self.quest.judge(layout.world(repaired(layout, point)))
        return witness
