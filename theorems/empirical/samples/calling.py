"""Calls a user's learner or noise sampler on drawn rows."""

from collections.abc import Callable, Collection, Mapping, Sequence
from inspect import Parameter, signature
from typing import Any

import numpy as np

from theorems.empirical.case_data import Array
from theorems.empirical.samples.options import Fitted, Noisy
from theorems.language.errors import quote

ROWS_SHOWN = 12
# The rows of each sample, and the values of the draws that were asked for.
Call = Callable[[Sequence[Array], Mapping[str, Any]], Any]


def by_names(
    name: str, function: Any, samples: int, drawn: Collection[str], arrays: Mapping[str, Any]
) -> tuple[Call, list[str]]:
    """Also those of the ``drawn`` that it asks for. Its parameters after the rows say so."""
    parameters = list(signature(function).parameters.values())
    by_position = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
    taken = [each for each in parameters if each.kind in by_position][:samples]
    kinds = {each.kind for each in parameters}
    if len(taken) < samples and Parameter.VAR_POSITIONAL not in kinds:
        raise ValueError(
            f"{name} must take the rows of {samples} sample(s) first, got a function of "
            f"{signature(function)}; write def {name}({', '.join(['rows'] * samples)}, ...)"
        )
    variadic = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
    rest = [each for each in parameters[len(taken) :] if each.kind not in variadic]
    needed = [each.name for each in rest if each.default is each.empty and each.name not in drawn]
    for missing in (each for each in needed if each not in arrays):
        raise ValueError(_not_offered(name, missing, [*drawn, *arrays]))
    named = {each.name for each in rest}
    asked = [each for each in drawn if each in named or Parameter.VAR_KEYWORD in kinds]
    fixed = {each: arrays[each] for each in needed}
    return lambda rows, values: function(*rows, **values, **fixed), asked


def _not_offered(name: str, asked: str, offered: Collection[str]) -> str:
    return (
        f"{name} asks for {quote(asked)}, and can have {', '.join(offered) or 'only the rows'}; "
        "for labels that the claim does not draw, pass Sampling(draw=...)"
    )


class Inputs:
    """The features and labels of a `Fitted` or a `Noisy`, at drawn rows."""

    def __init__(self, name: str, code: Fitted | Noisy, drawn: Collection[str], atoms: int) -> None:
        self.asked = [code.y] if isinstance(code.y, str) else []
        if self.asked and code.y not in drawn:
            raise ValueError(_not_offered(name, code.y, drawn))
        self._y = None if self.asked else np.asarray(code.y)
        X = code.X.tocsr() if hasattr(code.X, "tocsr") else code.X
        self.X = X if X is None or hasattr(X, "shape") else np.asarray(X)
        for what, table in (("X", self.X), ("y", self._y)):
            if table is not None and table.shape[:1] != (atoms,):
                raise ValueError(
                    f"the {what} of {name} has shape {table.shape}; pass one row for each of the "
                    f"{atoms} atoms"
                )

    def at(self, rows: Array, values: Mapping[str, Any]) -> tuple[Any, Array]:
        y = values[self.asked[0]] if self._y is None else self._y[rows]
        return None if self.X is None else getattr(self.X, "iloc", self.X)[rows], y


def fitting(fitted: Fitted, inputs: Inputs, shape: tuple[int, ...]) -> Call:
    from sklearn.base import clone

    def call(rows: Sequence[Array], values: Mapping[str, Any]) -> Any:
        model = clone(fitted.estimator)
        model.fit(*inputs.at(rows[0], values))
        if callable(fitted.read):
            return fitted.read(model, inputs.X)
        found = getattr(model, fitted.read)(inputs.X)
        if fitted.read != "predict_proba":
            return found
        # A class that the sample lacks has no column.
        wanted = np.arange(shape[1]) if len(shape) > 1 else np.array(1)
        return found @ np.equal.outer(model.classes_, wanted).astype(found.dtype)

    return call


def corrupting(noisy: Noisy, inputs: Inputs, atoms: int) -> Call:
    def call(rows: Sequence[Array], values: Mapping[str, Any]) -> Any:
        # Rates that are arrays go by position. One row more makes the model refuse them.
        padding = int(len(rows[0]) == atoms)
        own = {name: np.pad(values[name], (0, padding), "edge") for name in inputs.asked}
        X, y = inputs.at(np.pad(rows[0], (0, padding), "edge"), own)
        labels = np.union1d(values["labels"], np.unique(y))
        classes = labels if len(labels) > 1 else None
        return noisy.noise.corrupt(X, y, values["rng"], classes=classes)[: len(rows[0])]

    return call


def shown(values: Array) -> str:
    first = ", ".join(f"{each:g}" if each % 1 else str(int(each)) for each in values[:ROWS_SHOWN])
    return f"[{first}{', ...' * (len(values) > ROWS_SHOWN)}]"
