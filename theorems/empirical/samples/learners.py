"""A user's function of the sample, called once for each distinct sample."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from theorems.empirical.case_data import PRECISIONS, Array, floats
from theorems.empirical.rounding import Range
from theorems.empirical.samples.calling import Call, Inputs, by_names, fitting
from theorems.empirical.samples.intervals import EVERYTHING
from theorems.empirical.samples.options import Fitted
from theorems.empirical.samples.source import Pool, Source
from theorems.kernel.terms import Sort


class Signature(NamedTuple):
    samples: int  # How many it takes.
    shape: tuple[int, ...]  # Of its value: an axis for each instance, and then for each class.
    classes: int | None  # If it gives a class.


class Learner:
    def __init__(
        self, name: str, code: Any, signature: Signature, source: Source, arrays: Mapping[str, Any]
    ) -> None:
        self._name, self.signature = name, signature
        self._known: dict[bytes, Any] = {}
        self.relative_error = PRECISIONS[8].relative
        self.ends = EVERYTHING
        self._call: Call
        labels = source.law.labels
        if not isinstance(code, Fitted):
            self._call, self._asked = by_names(name, code, signature.samples, labels, arrays)
        elif signature.samples == 1:
            inputs = Inputs(name, code, labels, source.law.size(None))
            self._call, self._asked = fitting(code, inputs, signature.shape), inputs.asked
            self.ends = Range(0, 1) if code.read == "predict_proba" else EVERYTHING
        else:
            raise ValueError(f"{name} takes several samples, and Fitted one; pass a function")
        if name in source.sampling.within:
            self.ends = Range(*map(float, source.sampling.within[name]))

    def table(self, pools: Sequence[Pool], samples: Iterable[Sequence[int]]) -> Array:
        """With a first axis for these tuples of samples, each with one from each pool."""
        chosen, values = list(samples), []
        for places in chosen:
            key = b"".join([pool.keys[i] for pool, i in zip(pools, places, strict=True)])
            if key not in self._known:
                self._known[key] = self._called(pools, places)
            values.append(self._known[key])
        table = np.array(values, np.float64)
        low, high = self.ends
        room = self.relative_error * abs(table)
        is_right = np.isfinite(table) & (low <= table + room) & (table - room <= high)
        if classes := self.signature.classes:
            is_right &= (table % 1 == 0) & (table >= 0) & (table < classes)
        if not is_right.all():
            at = tuple(np.argwhere(~is_right)[0])
            within = f" from {low:g} to {high:g}" * (self.ends != EVERYTHING)
            wanted = f"a class from 0 to {classes - 1}" if classes else f"a finite number{within}"
            raise ValueError(
                f"{self._name} must give {wanted}, got {table[at]:g} on "
                f"{_described(pools, chosen[at[0]])}"
            )
        return table

    def _called(self, pools: Sequence[Pool], places: Sequence[int]) -> Array:
        """It gets copies and its answer is copied, as it may write to either."""
        pairs = list(zip(pools, places, strict=True))
        labels = {name: [pool.label(name)[i].copy() for pool, i in pairs] for name in self._asked}
        values = {name: each[0] if len(each) == 1 else tuple(each) for name, each in labels.items()}
        try:
            answer = self._call([pool.members.atoms[i].copy() for pool, i in pairs], values)
        except Exception as error:
            error.add_note(f"{self._name} was called on {_described(pools, places)}.")
            raise
        found = np.array(answer)
        if found.dtype.kind not in "biuf":
            found = floats(answer, f"what {self._name} returns")
        if found.dtype.kind == "f" and found.itemsize < 8:
            self.relative_error = max(self.relative_error, PRECISIONS[found.itemsize].relative)
        if found.shape != (shape := self.signature.shape):
            wanted = f"shape {shape}, with the axes of atoms first" if shape else "one number"
            raise ValueError(f"{self._name} returns shape {found.shape}; return {wanted}")
        return found


def _described(pools: Sequence[Pool], places: Sequence[int]) -> str:
    return ", and ".join(pool.described(i) for pool, i in zip(pools, places, strict=True))


def axes_of(takes: Sequence[Sort]) -> list[int]:
    """The positions of a learner's operands that are axes of its value, in that order."""
    return [i for sort in (Sort.INSTANCE, Sort.CLASS) for i, e in enumerate(takes) if e is sort]
