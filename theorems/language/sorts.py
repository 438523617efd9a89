"""Which names of a claim are classes, and of which count.

Whatever stands in one subscript position, or is compared by ``==`` or ``!=``, is of one kind. A
kind that holds a position or a loop's variable is a kind of class.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from theorems.kernel.logic import conjuncts
from theorems.kernel.terms import Apply, Number, Sort, Term, Variable, is_whole
from theorems.language.errors import NOWHERE, Place
from theorems.language.printer import text


class Position(NamedTuple):
    """One of the subscripts of an array or a let."""

    array: str
    number: int


@dataclass(frozen=True)
class Argument:
    """One of the arguments of a declared function. It is a number unless something says more."""

    function: str
    number: int


class Shape(NamedTuple):
    subscripts: int
    takes_instance: bool


Member = str | Position | Argument | Term  # A term stands for the loops over that count.


@dataclass(frozen=True)
class Sorts:
    counts: Mapping[Member, Term] = field(default_factory=dict)  # Of all that are classes.
    shapes: Mapping[str, Shape] = field(default_factory=dict)
    fixed: Mapping[Term, Term] = field(default_factory=dict)  # By a hypothesis such as K == 3.
    any_instance: str = "x"  # A name that is free for an instance.
    functions: frozenset[str] = frozenset()  # Those that are declared to take a number.
    instances: frozenset[str] = frozenset()  # Those that are declared to be any instance.
    fix: frozenset[str] = frozenset()  # Those that are declared to be one thing throughout.
    labels: frozenset[str] = frozenset()  # Those that a hypothesis makes 1 or -1.
    of_instances: frozenset[Argument] = frozenset()  # The arguments that are instances.
    doubtful: frozenset[str] = frozenset()  # Names that might be meant as instances there.
    # For a part that is read outside the loops around it: what each of their names stands for.
    looped: Mapping[str, Variable] = field(default_factory=dict)

    @property
    def declared(self) -> "Sorts":
        """What is known before any statement has been read."""
        return Sorts(functions=self.functions, instances=self.instances, fix=self.fix)


class Kinds:
    """Collects what is of one kind with what."""

    def __init__(self) -> None:
        self._kind_of: dict[Member, list[Member]] = {}
        self._links: list[tuple[Member, Member, Place]] = []

    def join(self, a: Member, b: Member, place: Place = NOWHERE) -> None:
        first, second = (self._kind_of.setdefault(each, [each]) for each in (a, b))
        if first is not second:
            self._links.append((a, b, place))
            first += second
            self._kind_of.update(dict.fromkeys(second, first))

    def kind_of(self, member: Member) -> Sequence[Member]:
        return self._kind_of.get(member, ())

    def counts(
        self, fixed: Mapping[Term, Term], usual: Callable[[], Term], sizes: Collection[Term] = ()
    ) -> dict[Member, Term]:
        """A kind with no loop takes the claim's only count, and failing that the ``usual`` one.

        The ``sizes`` of samples are not taken for that.
        """
        self._refuse_mixed_counts(fixed)
        every = {fixed.get(each, each) for each in self._kind_of if isinstance(each, Term)}
        every -= {fixed.get(each, each) for each in sizes}
        counts: dict[Member, Term] = {}
        for member, kind in self._kind_of.items():
            if member in counts or all(isinstance(each, str | Argument) for each in kind):
                continue
            own = {each for each in kind if isinstance(each, Term)}
            count = next(iter(own or every)) if own or len(every) == 1 else usual()
            counts |= dict.fromkeys(kind, fixed.get(count, count))
        return counts

    def _refuse_mixed_counts(self, fixed: Mapping[Term, Term]) -> None:
        """Make the links again in order, to blame the one that mixes two counts."""
        again = Kinds()
        for a, b, place in self._links:
            again.join(a, b)
            counts = {fixed.get(each, each) for each in again._kind_of[a] if isinstance(each, Term)}
            if len(counts) > 1:
                first, second = sorted(map(text, counts))
                raise place.error(
                    f"this mixes classes of range({first}) and of range({second}); use one count "
                    "for each subscript, or another name for one of the classes"
                )


def fixed_counts(given: Iterable[Term]) -> dict[Term, Term]:
    """The constants that a hypothesis such as ``K == 3`` makes whole numbers from 1 up."""
    fixed: dict[Term, Term] = {}
    for hypothesis in given:
        for part in conjuncts(hypothesis):
            match part:
                case Apply("==", (Variable(_, Sort.NUMBER) as name, Number() as size)) | Apply(
                    "==", (Number() as size, Variable(_, Sort.NUMBER) as name)
                ) if is_whole(size) and size.value >= 1:
                    fixed.setdefault(name, size)
    return fixed
