"""A random walk through finite distributions."""

from fractions import Fraction
from typing import Literal, NamedTuple


class Step(NamedTuple):
    variable: int  # Counted round the layout's variables.
    change: Literal["set", "add", "scale", "copy"]
    number: Fraction


class Walk(NamedTuple):
    atoms: int
    steps: list[Step]
