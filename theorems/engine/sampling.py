"""The Hypothesis search that a claim generates.

Cases are built, not filtered: each example is a walk that changes one value at a time and never
takes a step that breaks more hypotheses than before. Every valid point on the way is a case.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from random import Random

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from theorems.engine.finite import Layout, Point, Quest, widest
from theorems.engine.logic import conjuncts
from theorems.engine.smt import Solver
from theorems.kernel.reals import Undecided
from theorems.kernel.terms import Term
from theorems.kernel.worlds import Undefined, World
from theorems.language.claim import Claim, symbols
from theorems.language.exact import tidy, world_of
from theorems.results import Witness

Step = tuple[int, str, Fraction]  # Which variable, how it changes, and by what.
NUMBERS = st.one_of(
    st.integers(0, 12).map(lambda k: Fraction(k, 12)),
    st.integers(0, 1000).map(lambda k: Fraction(k, 1000)),
    st.integers(-24, 24).map(lambda k: Fraction(k, 4)),
    st.builds(lambda k, power: k * Fraction(10) ** power, st.integers(-9, 9), st.integers(-4, 2)),
)
STEPS = st.tuples(
    st.integers(0, 199), st.sampled_from(["set", "set", "add", "scale", "copy"]), NUMBERS
)


def walks(most_atoms: int) -> st.SearchStrategy[tuple[int, list[Step]]]:
    return st.tuples(st.integers(1, most_atoms), st.lists(STEPS, min_size=30, max_size=30))


class Sampler:
    def __init__(self, claim: Claim, seed: int) -> None:
        self.claim, self.random = claim, Random(seed)
        self.valid: World | None = None  # Where the next walk starts.
        self._seen: set[int] = set()
        self._hypotheses = [part for statement in claim.given for part in _parts(statement.term)]

    @property
    def cases(self) -> int:
        return len(self._seen)

    def start_from(self, example: Witness) -> None:
        self.valid = world_of(example)

    def run(self, quests: Sequence[Quest], examples: int, solver: Solver) -> Witness | None:
        """The first witness for any of the quests."""
        width = widest(self.claim)
        most_atoms = {0: 1, 1: 6, 2: 5}.get(width, 3 if width < 5 else 2 if width < 9 else 1)
        found: list[Witness] = []

        def finds_witness(walk: tuple[int, list[Step]]) -> bool:
            for world, valid in () if found or not solver.has_time() else self._walk(*walk):
                for quest in quests:
                    with suppress(Undefined, Undecided):
                        judge = quest.judge_valid if valid else quest.judge
                        if (valid or quest.kind == "undefined") and (witness := judge(world)):
                            found.append(witness)
                            return True
            return bool(found)

        options = settings(
            max_examples=examples,
            database=None,
            deadline=None,
            derandomize=False,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        with suppress(NoSuchExample):
            find(walks(most_atoms), finds_witness, settings=options, random=self.random)
        return found[0] if found else None

    def _walk(self, size: int, steps: list[Step]) -> Iterator[tuple[World, bool]]:
        start = self.valid
        layout = Layout(self.claim, size)
        point: Point = dict.fromkeys(layout.variables, Fraction(1, size + 1))
        if start:
            point = layout.point(start, [i % len(start.weights) for i in range(size)])
        fewest = len(self._hypotheses) + 1
        for step in [None, *steps] if point else [None]:
            moved = repaired(layout, _moved(layout, point, step) if step else point)
            world = _quick(layout.world(moved))
            broken = self._broken(world, fewest)
            yield world, broken == 0
            if broken == 0:
                self._seen.add(hash(tuple(moved.values())))
                self.valid = self.valid or world
            if broken <= fewest:
                point, fewest = moved, broken

    def _broken(self, world: World, allowed: int) -> int:
        broken = 0
        for hypothesis in [("and",), *self._hypotheses]:
            try:
                broken += not world.satisfies([hypothesis])
            except Undecided:
                broken += 1
            if broken > allowed:
                break
        return broken


def _quick(world: World) -> World:
    """On rational values, plain intervals are far quicker than SymPy's numbers."""
    numbers = [*world.constants.values(), *(v for atom in world.values for v in atom.values())]
    rational = all(isinstance(number, Fraction) for number in [*numbers, *world.weights])
    return World(world.constants, world.weights, world.values) if rational else world


def _parts(condition: Term) -> tuple[Term, ...]:
    return condition[1:] if condition[0] == "and" else (condition,)


def _moved(layout: Layout, point: Point, step: Step) -> Point:
    index, how, number = step
    variable = layout.variables[index % len(point)]
    old, other = point[variable], point[layout.variables[(index + number.numerator) % len(point)]]
    new = {"set": number, "add": old + number / 8, "scale": old * number, "copy": other}[how]
    if variable in layout.free_weights:
        room = 1 - sum(point[weight] for weight in layout.free_weights) + old
        new = room * (abs(number) % 1)
    return point | {variable: tidy(new)}


def repaired(layout: Layout, point: Point) -> Point:
    """The point with each hypothesis of the form ``name == formula`` made true."""
    equalities = [p for s in layout.claim.given for p in conjuncts(s.term) if p[0] == "=="]
    point = dict(point)
    for _, *sides in equalities:
        for target, formula in (sides, sides[::-1]):
            if target[0] in ("const", "app") and target[1] not in chain(*symbols([formula])):
                world = layout.world(point)
                with suppress(Undefined, Undecided):
                    for at in world.placements(("==", target, formula)):
                        key = target if target[0] == "const" else (*target[:2], str(at[target[2]]))
                        point[key] = tidy(world.value(formula, at))
                break
    return point
