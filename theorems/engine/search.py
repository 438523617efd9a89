"""The solver's search for a witness on 1, 2, 3... atoms."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain

from theorems.engine.axioms import Axioms
from theorems.engine.finite import Layout, Point, Quest, widest
from theorems.engine.logic import substitute, unfolded
from theorems.engine.multipliers import Lead
from theorems.engine.sampling import repaired
from theorems.engine.smt import Answer, Solver
from theorems.kernel.terms import Term, instances, num, subterms
from theorems.results import Witness

MOST_PLACEMENTS = 300


def on_grid(variable: Term, denominator: int, *further: int) -> Term:
    """The variable is -1, 2, a fraction from 0 to 1, or one with a further numerator."""
    numerators = dict.fromkeys([*range(denominator + 1), -denominator, 2 * denominator, *further])
    return ("or", *(("==", variable, num(Fraction(n, denominator))) for n in numerators))


class Search:
    def __init__(self, quest: Quest, solver: Solver) -> None:
        self.quest, self.solver = quest, solver
        self.excluded = 0  # There is no witness on this many atoms or fewer.
        self._formulas: dict[int, list[Term]] = {}
        terms = [statement.term for statement in quest.claim.statements]
        inside = [part[1] for term in terms for part in subterms(term) if part[0] == "E"]
        self._widest = widest(quest.claim)
        self.polynomial = not any(t[0] in ("exp", "log") for t in unfolded([*terms, *inside]))
        powers = (part for term in terms for part in subterms(term) if part[0] == "**")
        self._in_exponents = [t for power in powers for t in subterms(power[2]) if t[0] == "const"]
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

    def up_to(self, most: int, persist: bool = True) -> Witness | None:
        """On one atom, or with ``persist``, a hard question is also asked in easier forms."""
        for size in range(self.excluded + 1, (self.enough or most) + 1):
            if size**self._widest > MOST_PLACEMENTS:
                break
            layout = self.layout(size)
            # Free weights raise the degree, so they are tried only while answers keep coming.
            answer = self.ask(layout) if size <= self.excluded + 2 else Answer("unknown")
            if answer.status == "unsat":
                self.excluded = size
                continue
            for tried in chain([answer], self._easier(layout) if persist or size == 1 else ()):
                if witness := self.witness(layout, tried):
                    return witness
        return None

    def _easier(self, layout: Layout) -> Iterator[Answer]:
        pinned: Point = dict.fromkeys(layout.free_weights, Fraction(1, layout.size))
        # An exponent of 1/2 makes a variable power a root, which the solver handles exactly.
        pinned |= dict.fromkeys(self._in_exponents, Fraction(1, 2))
        if pinned:
            yield self.ask(layout, pinned)
        for denominator in (2, 4) if layout.size <= 3 else ():
            grid = [on_grid(v, denominator) for v in layout.variables if v not in pinned]
            yield self.ask(layout, pinned, grid)

    def follow(self, leads: Iterable[Lead]) -> Witness | None:
        """Try atoms that the multiplier loop met, leaving only their weights to be found."""
        for lead in leads:
            layout, pinned = self.pin(self.atoms_of(lead))
            if witness := self.witness(layout, self.ask(layout, pinned)):
                return witness
        return None

    def atoms_of(self, lead: Lead) -> list[dict[str, Fraction]]:
        answers, instance = lead
        functions = self.layout(1).names[1]
        return [{f: at.approximate(("app", f, instance)) for f in functions} for at in answers]

    def pin(self, atoms: Sequence[Mapping[str, Fraction]]) -> tuple[Layout, Point]:
        pinned: Point = {
            ("app", f, str(i)): value for i, atom in enumerate(atoms) for f, value in atom.items()
        }
        return self.layout(len(atoms)), pinned

    def ask(
        self, layout: Layout, pinned: Point | None = None, extra: Sequence[Term] = ()
    ) -> Answer:
        pins: dict[Term, Term] = {v: num(value) for v, value in (pinned or {}).items()}
        formulas = [*extra, *self.formulas(layout)]
        formulas = [substitute(formula, pins) for formula in formulas] if pins else formulas
        formulas += [("==", *pin) for pin in pins.items()]
        return Axioms(formulas).solve(formulas, self.solver.solve, partial(self.witness, layout))[0]

    def witness(self, layout: Layout, answer: Answer) -> Witness | None:
        if answer.status != "sat":
            return None
        point = {variable: answer.exact(variable) for variable in layout.variables}
        witness = self.quest.judge(layout.world(point))
        if witness is None and not self.polynomial:
            return self.quest.judge(layout.world(repaired(layout, point)))
        return witness
