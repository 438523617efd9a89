"""The values of a sample and of its members, on a finite distribution."""

from typing import Any, NamedTuple


class Drawn(NamedTuple):
    """An atom, with an outcome for each draw. That of a coin is 1 if it comes up."""

    atom: int
    outcomes: tuple[int, ...]

    def __str__(self) -> str:
        return ":".join(map(str, (self.atom, *self.outcomes)))


class Sample(tuple[Drawn, ...]):
    """Its text, such as ``0:1 2:0``, is its place in the table of a function."""

    __slots__ = ()

    def __str__(self) -> str:
        return " ".join(map(str, self))


def atom_of(place: Any) -> Any:
    """A function sees only the atom of a member, and all of any other place."""
    return place.atom if isinstance(place, Drawn) else place
