from tests.theorems.language.fuzz import texts
from tests.theorems.soundness.long_run import entries


def test_a_fuzzed_text_gets_a_verdict_or_a_clear_error(tmp_path):
    assert texts(tmp_path / "log", 300) is None
    assert 150 < sum(entry["outcome"] == "error" for entry in entries(tmp_path / "log")) < 290
