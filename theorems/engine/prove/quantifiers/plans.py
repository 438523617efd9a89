"""How far to go in drawing consequences."""

from typing import NamedTuple


class Plan(NamedTuple):
    # Of names and values of functions, each brought in by statements about the last.
    generations: int = 1
    compares: bool = False  # Whether arguments may be equal that are not so as polynomials.
    every_slope: bool = False  # Of a convex function, and not only those at a mean.
    guess: int | None = None  # Which of the far-fetched numbers to take, if any.
    borrows: bool = False  # Whether a hypothesis is also taken at numbers read off the goal.
