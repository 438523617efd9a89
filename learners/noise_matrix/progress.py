"""Lines on the standard error that say how far a fit has come."""

import sys
import time
from numbers import Integral
from typing import Any

import numpy as np


class Progress:
    """Call it with a message. It is silent unless the estimator's ``verbose`` is set."""

    def __init__(self, estimator: Any) -> None:
        if not isinstance(estimator.verbose, Integral | np.bool_):
            raise TypeError(f"verbose must be True or False, got {estimator.verbose!r}")
        self._name, self._verbose = type(estimator).__name__, bool(estimator.verbose)
        self._start = time.perf_counter()

    def __call__(self, message: str) -> None:
        if self._verbose:
            seconds = time.perf_counter() - self._start
            print(f"[{self._name} {seconds:.1f} s] {message}", file=sys.stderr, flush=True)
