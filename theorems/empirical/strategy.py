"""The Hypothesis strategy for a claim's cases."""

from collections.abc import Sequence
from functools import lru_cache
from numbers import Integral
from typing import Any

from hypothesis import reject
from hypothesis import strategies as st

from theorems.claims import Claim
from theorems.empirical.case_code import read_passed
from theorems.empirical.case_maker import (
    LARGEST_WISH,
    WEIGHTS,
    CaseMaker,
    Fixed,
    Start,
    Wishes,
    read_fixed,
)
from theorems.empirical.case_names import require_effective
from theorems.empirical.cases import Case
from theorems.empirical.samples.options import Sampling
from theorems.language.errors import quote


def cases(
    claim: Claim, sampling: Sampling | None = None, /, *, max_atoms: int = 4, **fixed: Any
) -> st.SearchStrategy[Case]:
    """A Hypothesis strategy for exact cases that meet the claim's hypotheses.

    A case shrinks to few atoms and classes, equal weights and simple numbers. A count that is not
    fixed goes up to 4, and an unknown function that is not fixed is one of a few plain formulas.
    Where each instance and class under ``fix`` stands is drawn too, and is in ``case.arrays``.
    A function of a sample that is not passed is made up to meet the hypotheses.
    Calls with the same claim object and equal values share their set-up.

    Parameters
    ----------
    claim
    sampling
        As for `Case`.
    max_atoms
        Fewer are drawn if the claim ranges over no instance, or over three or more at once. So
        they are where a sample's size is drawn too, which goes up to 3, to keep the samples few.
    **fixed
        Values that are not drawn: a number or an array for a constant or a count, a formula for
        an unknown function of numbers, or the number of a class under ``fix``. A float is read as
        it was typed: 0.1 is 1/10. Learners and noise samplers are as for `Case`.

    Raises
    ------
    ValueError
        If a name is not the claim's. Also, once the test runs, if no case can be found,
        or if a learner or a sampler that was passed breaks what the claim says of it everywhere.
    """
    passed = read_passed(claim, sampling, fixed)
    require_effective(passed.claim, passed.numbers)
    if not isinstance(max_atoms, Integral) or max_atoms < 1:
        raise ValueError(f"max_atoms must be a whole number from 1 up, got {quote(max_atoms)}")
    return _strategy(claim, int(max_atoms), read_fixed(passed))


@lru_cache(maxsize=64)  # A test may ask again for each example, as in data.draw(cases(claim)).
def _strategy(claim: Claim, max_atoms: int, fixed: Fixed) -> st.SearchStrategy[Case]:
    maker = CaseMaker(claim, max_atoms, fixed)
    # Finding the sizes that have a case takes a while, so it waits until a test needs it.
    # Hypothesis counts the draws of its first example against no health check and no deadline.
    return st.deferred(lambda: _drawn(maker, maker.starts()))


@st.composite
def _drawn(draw: st.DrawFn, maker: CaseMaker, starts: Sequence[Start]) -> Case:
    start, wish = draw(st.sampled_from(starts)), st.integers(0, LARGEST_WISH)
    constants = {name: draw(wish) for name in start.setting.constants}
    functions, fewest = start.setting.functions, start.example.size
    atom = st.tuples(st.sampled_from(WEIGHTS), *[wish] * len(functions))
    atoms = draw(st.lists(atom, min_size=fewest, max_size=maker.most_atoms(start)))
    values = [dict(zip(functions, each[1:], strict=True)) for each in atoms]
    places = {name: draw(wish) for name in (*maker.points, *maker.made_up)}
    wishes = Wishes([each[0] for each in atoms], constants, values, places)
    return maker.case(start, wishes) or reject()
