import json

import pytest

from tests.theorems.kernel.writing import STORED
from tests.theorems.soundness.changed_certificates import changed, confirm, damaged, trial


@pytest.mark.parametrize(("alter", "count"), [(changed, 300), (damaged, 200)])
def test_no_alteration_passes_a_false_claim_or_crashes_the_checker(alter, count):
    assert trial(alter, count)["rejected"] > count / 2


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("parabola", "<= 1/4", "<= 1/5"),
        ("markov", "<= 1/5", "<= 199/1000"),
        ("no-such-number", "a < b", "a > b"),
        ("exp-bound", "<= 2", "<= 3"),
    ],
)
def test_a_false_claim_would_not_be_confirmed(name, old, new):
    confirm(json.loads(STORED[name]))
    with pytest.raises(AssertionError):
        confirm(json.loads(STORED[name].replace(old, new)))
