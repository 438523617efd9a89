"""Puts the axes of pandas series and frames in one order, by their labels. It needs no pandas."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from theorems.engine.numeric.rows import Count
from theorems.language.errors import quote


class Axis(NamedTuple):
    """One axis of an array that was passed, or anything else that relies on an order."""

    name: str  # Of the argument.
    among: Count
    labels: NDArray[Any] | None = None  # None if it goes by position.
    place: int = 0  # Among the axes of its array.


def axes_of(name: str, passed: Any, array: NDArray[Any], counts: Sequence[Count]) -> list[Axis]:
    """The axes of ``array``, which was read from ``passed``."""
    indexes = passed.axes if hasattr(passed, "iloc") else [None] * array.ndim
    return [
        Axis(name, count, None if index is None else _labels(index, count), place)
        for place, (count, index) in enumerate(zip(counts, indexes, strict=True))
    ]


def _labels(index: Any, count: Count) -> NDArray[Any]:
    labels = np.array(index)
    if count is None:
        return labels
    # A CSV file gives class numbers back as text.
    cells = (int(each) if isinstance(each, str) and each.isdecimal() else each for each in index)
    return np.fromiter(cells, object, len(labels))


def aligned(
    arrays: Mapping[str, NDArray[Any]], axes: Sequence[Axis]
) -> tuple[dict[str, NDArray[Any]], list[Axis]]:
    """The arrays and their axes, with all axes that have the same labels in the same order.

    Class numbers go in increasing order, and other labels as on the first axis that has them.
    Raises ValueError where that leaves the meaning of a position in doubt.
    """
    result, ordered = dict(arrays), []
    for count in dict.fromkeys(axis.among for axis in axes):
        alike = [axis for axis in axes if axis.among == count]
        for axis, order in zip(alike, _orders(alike, arrays), strict=True):
            if order is not None and axis.labels is not None and not _same(order, axis.labels):
                places = {label: place for place, label in enumerate(axis.labels.tolist())}
                taken = [places[label] for label in order.tolist()]
                result[axis.name] = result[axis.name].take(taken, axis.place)
            ordered.append(axis._replace(labels=order))
    return result, ordered


def in_order_of(
    settled: Sequence[Axis], name: str, array: NDArray[Any], axes: Sequence[Axis]
) -> NDArray[Any]:
    """One more array, in the order of the axes that `aligned` has returned."""
    if all(axis.labels is None for axis in axes):
        return array
    leaders = []
    for count in dict.fromkeys(axis.among for axis in axes):
        own = [set(_listed(axis)) for axis in axes if axis.among == count]
        alike = (each for each in settled if each.among == count and each.labels is not None)
        leader = next((each for each in alike if set(_listed(each)) in own), None)
        leaders.append(leader or Axis("the case", count))
    return aligned({name: array}, [*leaders, *axes])[0][name]


def _orders(axes: Sequence[Axis], arrays: Mapping[str, NDArray[Any]]) -> list[NDArray[Any] | None]:
    """The labels that each axis of one count is to have. None is for an axis without labels."""
    orders = [axis.labels for axis in axes]
    labelled = {i: labels for i, labels in enumerate(orders) if labels is not None}
    of_classes = axes[0].among is not None
    if of_classes:
        for i, labels in list(labelled.items()):
            if set(labels) == set(range(len(labels))):
                orders[i] = np.arange(len(labels))
                del labelled[i]
    if all(_same(*pair) for pair in pairwise(labelled.values())):
        return orders
    groups: dict[frozenset[Hashable], list[int]] = {}
    for i, labels in labelled.items():
        groups.setdefault(frozenset(labels.tolist()), []).append(i)
    if of_classes and sum(map(len, groups)) > len(frozenset().union(*groups)):
        names = " and ".join(dict.fromkeys(axes[group[0]].name for group in groups.values()))
        raise ValueError(
            f"the labels of {names} name only some of the same classes, got "
            f"{' and '.join(quote(labelled[group[0]].tolist()) for group in groups.values())}; "
            "use one set of labels, or pass .to_numpy() to go by position"
        )
    for leader, *others in groups.values():
        moved = [i for i in others if not _same(labelled[leader], labelled[i])]
        rest = [axis for i, axis in enumerate(axes) if i not in (leader, *others)]
        in_order = {axes[i].name for i in (leader, *others) if i not in moved and not axes[i].place}
        for i in moved:
            # The sorted rows of a matrix set the order, as scikit-learn's classes are sorted.
            is_led_by_rows = axes[i].name in in_order and _is_sorted(_listed(axes[leader]))
            if doubt := _doubt(axes[leader], axes[i], [] if is_led_by_rows else rest, arrays):
                raise ValueError(_in_doubt(axes[leader], axes[i], doubt))
            orders[i] = labelled[leader]
    return orders


def _doubt(
    leader: Axis, moved: Axis, rest: Sequence[Axis], arrays: Mapping[str, NDArray[Any]]
) -> str | None:
    """Why ``moved`` cannot safely be put in the order of ``leader``, if it cannot."""
    labels, others = _listed(leader), _listed(moved)
    if len(set(labels)) < len(labels):
        return "a label is repeated"
    if list(range(len(labels))) in (labels, others):
        return "0, 1, 2, ... may be mere positions"
    by_position = (axis.name for axis in rest if _varies_along(axis, arrays))
    return next((f"{name} could follow either" for name in by_position), None)


def _varies_along(axis: Axis, arrays: Mapping[str, NDArray[Any]]) -> bool:
    array = arrays.get(axis.name)
    return array is None or bool(np.any(array != array.take([0], axis.place)))


def _same(labels: NDArray[Any], others: NDArray[Any]) -> bool:
    if labels.dtype == object:  # A list compares pandas' NA by identity, and NumPy cannot.
        return bool(labels.tolist() == others.tolist())
    return np.array_equal(labels, others)


def _is_sorted(labels: list[Any]) -> bool:
    return len({*map(type, labels)}) == 1 and labels == sorted(labels)


def _listed(axis: Axis) -> list[Any]:
    return [] if axis.labels is None else axis.labels.tolist()


def _in_doubt(leader: Axis, moved: Axis, doubt: str) -> str:
    first, second = (
        f"the {'columns' if axis.place else 'index'} of {axis.name}" for axis in (leader, moved)
    )
    return (
        f"{first} and {second} have the same labels in two orders, {quote(_listed(leader))} and "
        f"{quote(_listed(moved))}, and {doubt}; put them in one order with .loc, or pass "
        ".to_numpy() to go by position"
    )
