from collections import Counter

from tests.theorems.language.fuzz import outcome


def test_a_fuzzed_text_gets_a_verdict_or_a_clear_error():
    verdicts = {}
    outcomes = Counter(outcome(seed, verdicts) for seed in range(600))
    assert 300 < outcomes["error"] < 580
