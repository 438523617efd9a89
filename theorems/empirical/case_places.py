"""Where the fixed instances and classes of a claim stand in a case: each at an atom or a class."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

from numpy.typing import NDArray

from theorems.empirical.axis_labels import Axis, aligned
from theorems.kernel.terms import Variable
from theorems.language.errors import quote


def described(point: Variable) -> str:
    return "the number of a class" if point.count else "the position of an atom"


def read_place(point: Variable, passed: Any, size: int | None) -> int:
    """``size`` is how many atoms or classes there are, if that is known."""
    is_whole = isinstance(passed, Integral) and not isinstance(passed, bool)
    if not (is_whole and passed >= 0 and (size is None or passed < size)):
        end = "up" if size is None else f"to {size - 1}"
        raise ValueError(
            f"{point.name} is {described(point)}, got {quote(passed)}; pass an integer from 0 {end}"
        )
    return int(passed)


def aligned_at(
    places: Mapping[Variable, int], arrays: Mapping[str, NDArray[Any]], axes: Sequence[Axis]
) -> tuple[dict[str, NDArray[Any]], list[Axis]]:
    """As `aligned`, where each of the places relies on the order too."""
    result, ordered = aligned(arrays, [*axes, *(Axis(each.name, each.count) for each in places)])
    _refuse_labels(places, ordered)
    return result, ordered


def _refuse_labels(places: Mapping[Variable, int], axes: Sequence[Axis]) -> None:
    """A place is a position, so it must not also be the label of another row or class."""
    for point, place in places.items():
        for axis in axes:
            if axis.among != point.count or axis.labels is None:
                continue
            labels = axis.labels.tolist()
            if any(i != place for i, each in enumerate(labels) if _is_number(each, place)):
                raise ValueError(
                    f"{point.name}={place} reads as a position or as a label of {axis.name}, "
                    f"which has {quote(labels)}; pass .to_numpy() to go by position"
                )


def _is_number(label: object, number: int) -> bool:
    return isinstance(label, Integral) and label == number
