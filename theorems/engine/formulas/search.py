"""CEGIS for unknown functions: fit a template at a few numbers, and verify it at all."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, islice, product

from theorems.engine import limits
from theorems.engine.counts import tabular_search
from theorems.engine.findings import Caveat, Example
from theorems.engine.formulas.approximating import approximated, with_closed_guards
from theorems.engine.formulas.settling import Judgement, Settler
from theorems.engine.formulas.templates import Template, templates
from theorems.engine.polarity import all_of
from theorems.engine.prove.prover import Depth, Prover
from theorems.engine.prove.quantifiers.candidates import Choice
from theorems.engine.refute.by_solver import Atoms
from theorems.engine.refute.layout import Layout, most_instances
from theorems.engine.refute.search import (
    Effort,
    Search,
    Sources,
    Witness,
    first_fruitful,
)
from theorems.engine.refute.target import Sought, Target, sought_by
from theorems.engine.solvers.smt import Solver
from theorems.kernel.evaluate import OnReals
from theorems.kernel.names import has_classes, symbols
from theorems.kernel.proof import SHOW, Conjecture
from theorems.kernel.terms import ZERO, Apply
from theorems.language.entry_names import array_of
from theorems.language.exact import is_rational


class _Attempt:
    """One template, and the search on the conjecture as it is approximated so far."""

    def __init__(
        self, conjecture: Conjecture, template: Template, solver: Solver, seed: int
    ) -> None:
        self.template, self._arguments = template, (conjecture, solver, seed)
        self._learnt: dict[Choice, None] = {}
        self._search: Search | None = None
        self._refinements = 0

    @property
    def search(self) -> Search:
        if self._search is None:
            conjecture, solver, seed = self._arguments
            finite = approximated(conjecture, self.template.value, self._learnt)
            self._search = tabular_search(finite, solver, seed)
        return self._search

    @property
    def has_hope(self) -> bool:
        """Whether to refine again. A template may approach a hypothesis and never meet it."""
        _, solver, _ = self._arguments
        return self._refinements <= min(limits.REFINEMENTS * solver.effort, limits.MOST_REFINEMENTS)

    def learn(self, points: Iterable[Choice]) -> bool:
        """Add numbers at which a find has failed, and say whether any of them is new."""
        if new := [each for each in points if each not in self._learnt]:
            self._learnt |= dict.fromkeys(new)
            self._search, self._refinements = None, self._refinements + 1
        return bool(new)


class FormulaSearch(Search):
    """Tries one template after another, each with the search for tables on its factors."""

    most_misses = limits.MOST_MISSES_WITH_FORMULAS  # Judging a case takes proofs.

    def __init__(self, conjecture: Conjecture, solver: Solver, seed: int) -> None:
        super().__init__(conjecture, solver, seed)
        self._settler = Settler(solver)
        self._latest_case: tuple[_Attempt, Example]  # As its template's search has it.
        shapes = templates(conjecture.terms)
        self._attempts = [_Attempt(conjecture, each, solver, seed) for each in shapes]
        if (closed := with_closed_guards(conjecture)).given != conjecture.given:
            self._attempts += [
                _Attempt(closed, each, solver, seed) for each in shapes[: limits.TEMPLATES_AT_FIRST]
            ]

    def _in_turn(self, effort: Effort) -> list[_Attempt]:
        return self._attempts if effort.persist else self._attempts[: limits.TEMPLATES_AT_FIRST]

    def example(self, effort: Effort) -> Example | None:
        effort, valid = (
            effort._replace(atoms=min(effort.atoms, limits.MOST_ATOMS_WITH_FORMULAS)),
            None,
        )
        for attempt in self._in_turn(effort):
            while not valid and attempt.has_hope and (found := attempt.search.example(effort)):
                valid, exceptions = self._judged(found, attempt, Sought.EXAMPLE_OF_THE_HYPOTHESES)
                if not attempt.learn(exceptions):
                    break
        return valid

    def witnesses(
        self, sought: Sequence[Sought], effort: Effort, obstacles: Iterable[Atoms] = ()
    ) -> Iterator[Witness]:
        return first_fruitful(self._with_each_template(sought, effort))

    def _with_each_template(
        self, sought: Sequence[Sought], effort: Effort
    ) -> Iterator[Iterator[Witness]]:
        """On the fewest atoms first, and then with the simplest formulas."""
        most = (
            min(effort.atoms, limits.MOST_ATOMS_WITH_FORMULAS)
            if most_instances(self._conjecture)
            else 1
        )
        for size, kind, attempt in product(range(1, most + 1), sought, self._in_turn(effort)):
            steps = effort.steps if size == most else 0
            yield self._refined(attempt, kind, Effort(size, 0, steps, effort.persist))
            if not effort.persist and attempt.search.has_stalled:
                return  # With more factors it would stall again.

    def _refined(self, attempt: _Attempt, sought: Sought, effort: Effort) -> Iterator[Witness]:
        """The loop of CEGIS. A find that fails at some number adds that number to the few."""
        while attempt.has_hope:
            finds = attempt.search.witnesses([sought], effort)
            if not (first := next(finds, None)):
                return
            example, exceptions = self._judged(first.example, attempt, sought_by(first.example))
            if example:
                yield from self._ever_simpler(_as_witness(example, first), finds, attempt)
            if not attempt.learn(exceptions):
                return

    def _ever_simpler(
        self, witness: Witness, simpler: Iterable[Witness], attempt: _Attempt
    ) -> Iterator[Witness]:
        """The witness, and then the last of the ``simpler`` finds that stands."""
        yield witness
        for each in reversed(list(simpler)):
            if example := self._judged(each.example, attempt, sought_by(each.example))[0]:
                yield (witness := _as_witness(example, each))
                break
        if self._needs_its_atoms(witness.example):
            yield witness.without(Caveat.FEWER_ATOMS_MAY_DO)

    def _needs_its_atoms(self, witness: Example) -> bool:
        """Whether the claim is proved on one atom fewer, for all functions."""
        if witness.size == 1:
            return True
        if witness.undefined or has_classes(self._conjecture.terms):
            return False
        layout = Layout(self._conjecture, witness.size - 1)
        given = [each for term in self._conjecture.given for each in layout.everywhere(term)]
        premise = Apply("and", *given, *(Apply(">=", weight, ZERO) for weight in layout.weights))
        show = Apply("implies", premise, all_of(layout.everywhere(self._conjecture.show)))
        prover = Prover(Conjecture((), (), show), self._solver)
        return prover.prove(SHOW, Depth.FIRST_LOOK) or prover.prove(SHOW, Depth.COMBINATIONS)

    def candidates(self) -> Iterator[Sources]:
        for attempt in self._attempts:
            sources = chain(*islice(attempt.search.candidates(), limits.KINDS_OF_CASE))
            yield [self._from_source(attempt, source) for source in sources]

    def _from_source(self, attempt: _Attempt, source: Iterator[Example]) -> Iterator[Example]:
        for found in source:
            if example := self._restored(found, attempt):
                self._latest_case = attempt, found
                yield example

    def simplified(self, found: Example) -> Iterator[Witness]:
        attempt, factors = self._latest_case
        first = Witness(found, (Caveat.FEWER_ATOMS_MAY_DO,))
        return self._ever_simpler(first, attempt.search.simplified(factors), attempt)

    def _try_case(self, candidate: Example) -> Example | None:
        return self._settler.try_out(self._conjecture, self._cases, candidate)

    def _restored(self, found: Example, attempt: _Attempt) -> Example | None:
        """The find with formulas in the place of their factors, if those are rational."""
        values = (pair for table in (found.constants, *found.values) for pair in table.items())
        if not all(is_rational(value) for name, value in values if attempt.template.has(name)):
            return None
        constants, functions = symbols(self._conjecture.terms)
        formulas = attempt.template.formulas(self._conjecture.terms, found.world())
        atoms = [_only(functions, each) for each in found.values]
        return Example(
            _only(constants, found.constants), found.weights, atoms, on_reals=OnReals(formulas)
        )

    def _judged(self, found: Example, attempt: _Attempt, sought: Sought) -> Judgement:
        example = self._restored(found, attempt)
        if not example:
            return None, []
        return self._settler.judge(Target(self._conjecture, sought), example)


def _as_witness(example: Example, find: Witness) -> Witness:
    """Another template may need fewer atoms than this find's."""
    others = find.without(Caveat.FEWER_ATOMS_MAY_DO).caveats
    return Witness(example, (Caveat.FEWER_ATOMS_MAY_DO, *others))


def _only(names: Sequence[str], values: Mapping[str, Fraction]) -> dict[str, Fraction]:
    """The values under these names, and the entries of such arrays."""
    return {name: value for name, value in values.items() if array_of(name) in names}
