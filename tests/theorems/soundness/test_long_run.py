"""A short form of the long run, and its logs."""

import os
import time
from collections import Counter

import pytest

from tests.theorems.soundness.in_process import in_process
from tests.theorems.soundness.long_run import main, report
from tests.theorems.soundness.resuming import entries, run


@pytest.mark.parametrize(
    ("family", "claims"), [("general", 50), ("classes", 12), ("logarithms", 10)]
)
def test_no_verdict_disagrees_with_the_brute_force(tmp_path, family, claims):
    log = tmp_path / "log"
    has_faults = main([str(log), f"--family={family}", f"--claims={claims}", "--timeout=0.15"])
    assert (has_faults, [entry for entry in entries(log) if "fault" in entry]) == (False, [])
    counts = Counter(entry["verdict"] for entry in entries(log))
    assert counts.total() == claims
    assert min(counts["proved"], counts["refuted"]) >= claims // 10


def test_shards_share_out_the_seeds_and_go_on_after_a_kill(tmp_path, capsys):
    first, second = tmp_path / "1", tmp_path / "2"
    first.write_text('{"seed": 2, "family": "general", "verdict": "unknown"}\n{"seed": 0, "fam')
    for log in (first, second):
        main([str(log), "--family=general", "--claims=5", f"--shard={log.name}/2"])
    assert [[entry["seed"] for entry in entries(log)] for log in (first, second)] == [
        [2, 0, 4],
        [1, 3],
    ]
    capsys.readouterr()
    assert not main([str(first), str(second), "--report"])
    assert "| claims | 5 | 5 |" in capsys.readouterr().out


def test_a_claim_that_hangs_or_crashes_costs_only_itself(tmp_path, monkeypatch, capsys):
    def record(seed, timeout, checker):
        if seed == 1 and checker is in_process:
            time.sleep(60)
        if seed == 2:
            os._exit(1)
        return {"seed": seed}

    monkeypatch.setattr("tests.theorems.soundness.resuming.GRACE", 0.5)
    run(tmp_path / "log", range(4), 0, record)
    done = entries(tmp_path / "log")
    assert [set(entry) - {"seed"} for entry in done] == [set(), {"stalled"}, {"fault"}, set()]
    assert report(done)
    assert '1 faults\n{"seed": 2' in capsys.readouterr().out
