"""What a user passes to a case about samples, beside numbers and plain functions."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral, Real
from typing import Any

from theorems.language.errors import quote


@dataclass(frozen=True, kw_only=True)
class Sampling:
    """How a `Case` goes through samples.

    Parameters
    ----------
    repeats
        If there are at most this many samples, it goes through all of them, and has no sampling
        error. Otherwise it draws this many.
    false_alarm
        The most that the chance can be, over the seed, that sampling error makes a case fail. It
        covers the hypotheses, the noise samplers and the conclusion together.
    seed
    within
        The least and the greatest value of a learner on any sample, as in ``{"s": (0, 1)}``. An
        average that is no probability has a confidence interval only if it is known to be bounded.
    draw
        Labels for the learners, where the claim has no ``draw`` for them. It is a table as in
        `Claim`.
    """

    repeats: int = 2000
    false_alarm: float = 1e-6
    seed: int = 0
    within: Mapping[str, tuple[float, float]] = field(default_factory=dict, hash=False)
    draw: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        for name, least in (("repeats", 1), ("seed", 0)):
            if not isinstance(value := getattr(self, name), Integral) or int(value) < least:
                problem = f"must be a whole number from {least} up, got {quote(value)}"
                raise ValueError(f"{name} {problem}")
        if not (isinstance(self.false_alarm, Real) and 1e-100 <= self.false_alarm < 1):
            raise ValueError(
                f"false_alarm must be from 1e-100 to under 1, got {quote(self.false_alarm)}"
            )
        if not (isinstance(self.within, Mapping) and all(map(_is_a_range, self.within.values()))):
            raise ValueError(
                f'within must be a table such as {{"s": (0, 1)}}, got {quote(self.within)}'
            )
        if not isinstance(self.draw, Mapping):
            example = '{"y(x)": "1 if chance(eta(x)) else -1"}'
            raise TypeError(f"draw must be a table such as {example}, got {quote(self.draw)}")
        vars(self).update(within=dict(self.within), draw=dict(self.draw))


def _is_a_range(ends: Any) -> bool:
    is_a_pair = isinstance(ends, tuple | list) and len(ends) == 2
    return is_a_pair and all(isinstance(each, Real) for each in ends) and ends[0] <= ends[1]


@dataclass(frozen=True, eq=False, repr=False)
class Fitted:
    """A scikit-learn estimator as a function of the sample. A clone is fitted on each sample.

    Parameters
    ----------
    estimator
    X
        The features, with one row an atom.
    y
        The name of the draw that it is fitted on, or an array with one target an atom.
    read
        A method that is called on all of ``X``, or a function of the fitted estimator and ``X``.
        ``"predict_proba"`` gives the chance of the label 1, or of each class for ``s[k](S, x)``.
    """

    estimator: Any
    X: Any
    y: Any
    _: KW_ONLY
    read: str | Callable[[Any, Any], Any] = "predict"

    def __post_init__(self) -> None:
        if not hasattr(self.estimator, "fit") or isinstance(self.estimator, type):
            raise TypeError(
                f"estimator must be an object with a fit method, got {quote(self.estimator)}; "
                "pass one such as LogisticRegression()"
            )
        is_a_method = isinstance(self.read, str) and hasattr(self.estimator, self.read)
        if not (is_a_method or callable(self.read)):
            raise ValueError(
                f"read must name a method of {type(self.estimator).__name__}, got "
                f"{quote(self.read)}; or pass a function of the fitted estimator and X"
            )

    def __repr__(self) -> str:
        return f"<Fitted {type(self.estimator).__name__}>"


@dataclass(frozen=True, eq=False, repr=False)
class Noisy:
    """A noise model of `samplers` as the source of a draw's labels.

    Parameters
    ----------
    noise
        Such as ``LIN(neg=..., pos=...)``. Its rates must be numbers or functions of the features,
        as it gets the drawn rows of ``X``.
    X
        The features, with one row an atom. None for a model that needs none.
    y
        The name of the draw that it corrupts, or an array with one clean label an atom.
    """

    noise: Any
    X: Any
    y: Any

    def __post_init__(self) -> None:
        if not hasattr(self.noise, "corrupt") or isinstance(self.noise, type):
            raise TypeError(
                f"noise must be an object with a corrupt method, got {quote(self.noise)}; pass one "
                "such as PIN(0.2)"
            )

    def __repr__(self) -> str:
        return f"<Noisy {type(self.noise).__name__}>"


@dataclass(frozen=True)
class MadeUp:
    """A learner that `cases` supplies. It picks plain values that meet the hypotheses."""

    seed: int


def is_code(passed: object) -> bool:
    return callable(passed) or isinstance(passed, Fitted | Noisy | MadeUp)
