"""The short forms of two long runs. Each module says what it asserts of every case."""

import pytest

from tests.theorems.language import let_programs, spellings
from theorems import Claim


def test_lets_mean_what_an_interpreter_says_under_any_renaming_and_order():
    fates = let_programs.run(200)
    assert fates["read"] > 130 and fates["refused"] > 5


def test_every_spelling_reads_back_as_its_tree_or_is_refused():
    assert spellings.run(1500)["read as the tree"] > 1000


@pytest.mark.parametrize("slip", spellings.TWO_READINGS)
def test_a_spelling_with_two_readings_is_refused_for_that_reason(slip):
    with pytest.raises(ValueError, match=r"reads two ways|would be one name"):
        Claim(given="e > 0", show=f"{slip.replace('N', 'R')} > 0")
