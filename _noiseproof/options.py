"""What the command's options and the pytest plugin's have in common."""

import math
from argparse import ArgumentTypeError

DEFAULT_SECONDS = 30.0
SUFFIX = ".claims.toml"  # Of the claim files that are found without being named.


def seconds(text: str) -> float:
    problem = ArgumentTypeError(f"must be a positive number of seconds, got {text[:60]!r}")
    try:
        value = float(text)
    except ValueError:
        raise problem from None
    if not 0 < value < math.inf:
        raise problem
    return value
