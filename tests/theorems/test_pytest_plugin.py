import sys
from importlib.metadata import entry_points

import pytest

from _noiseproof.workers import Workers

pytest_plugins = ["pytester"]

TRUE = '[[claim]]\nname = "true"\nshow = "a <= a"\n'
FALSE = '[[claim]]\nname = "false"\ngiven = "0 <= a <= 1"\nshow = "a < 1"\n'


@pytest.fixture
def run(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def session(claims, *arguments):
        (pytester.path / "mine.claims.toml").write_text(claims, encoding="utf-8")
        return pytester.runpytest_inprocess("-p", "_noiseproof.pytest_plugin", *arguments)

    return session


def test_the_plugin_is_registered():
    assert entry_points(group="pytest11")["noiseproof"].value == "_noiseproof.pytest_plugin"


def test_each_claim_is_a_test_and_a_failure_shows_the_witness(run, pytester):
    (pytester.path / "other.toml").write_text(FALSE)
    outcome = run(TRUE + FALSE + FALSE + 'expect = "refuted"\n[[bound]]\nmaximize = "a"\n')
    outcome.assert_outcomes(passed=2, failed=1)
    outcome.stdout.fnmatch_lines(["refuted  false", "  a = 1   is not <   1", "  expected: proved"])
    assert "pytest_plugin.py" not in outcome.stdout.str()


def test_a_failure_shows_the_samples_that_matter(run):
    show = "P(y(S[0]) + y(S[1]) == 1 for S in samples(2)) <= 1/4"
    outcome = run(f'draw."y(x)" = "ind(chance(1/2))"\nshow = "{show}"\n')
    outcome.assert_outcomes(failed=1)
    row = "S = (atom 1 with y = 0; atom 1 with y = 1) in any of 2 orders, chance 1/2"
    assert row in outcome.stdout.str()


def test_names_are_distinct_and_each_can_be_selected(run):
    names = ["a", "a", "a-2", "b::c", r"\u001b[2J", "d[e]"]
    claims = "".join(TRUE.replace("true", name) for name in names)
    ids = [line for line in run(claims, "--collect-only", "-q").outlines if "::" in line]
    assert len(set(ids)) == len(names)
    assert "\x1b" not in "".join(ids)
    run(claims, *ids).assert_outcomes(passed=len(names))


def test_an_unreadable_file_is_a_clean_collection_error(run):
    outcome = run('show = "2 rho > 0"')
    outcome.assert_outcomes(errors=1)
    assert "show, column 3" in outcome.stdout.str()
    assert "files.py" not in outcome.stdout.str()


def test_the_options_reach_the_engine_and_an_undecided_claim_fails(run, monkeypatch):
    seen, real = [], Workers.run

    def spy(self, task, *arguments, seconds):
        seen.append((*arguments[-2:], seconds))
        return real(self, task, *arguments, seconds=seconds)

    monkeypatch.setattr(Workers, "run", spy)
    false_step = TRUE + 'steps = "a > 0"\n'
    outcome = run(false_step, "--claim-timeout", "25.5", "--claim-seed", "7")
    outcome.assert_outcomes(failed=1)
    outcome.stdout.fnmatch_lines(["tested   true"])
    assert seen[-1] == (25.5, 7, 25.5)
    assert run(TRUE, "--claim-timeout", "0").ret == pytest.ExitCode.USAGE_ERROR


def test_an_unrelated_run_loads_no_solver(pytester):
    pytester.makepyfile(
        """
        import sys

        def test_modules():
            assert "_noiseproof.pytest_plugin" in sys.modules
            assert not {"sympy", "z3", "theorems", "samplers", "learners"} & set(sys.modules)
        """
    )
    assert pytester.run(sys.executable, "-m", "pytest").ret == 0


@pytest.mark.parametrize("name", ["E[f] is small", "a[", "plain"])
def test_last_failed_reruns_one_claim_whatever_its_name(run, name):
    claims = TRUE + FALSE.replace("false", name)
    run(claims).assert_outcomes(passed=1, failed=1)
    run(claims, "--lf").assert_outcomes(failed=1)


def test_a_likely_misreading_is_an_error(run):
    outcome = run('[[claim]]\nshow = "sgn(v) <= sgn(v)"\n' + TRUE)
    outcome.assert_outcomes(errors=1)
    outcome.stdout.fnmatch_lines(["*v is not spelt as an instance*write 'sign'*"])


def test_a_likely_typo_is_a_warning_even_on_the_expected_verdict(run):
    typo = '[[claim]]\nname = "small"\ngiven = "rho_max < 1"\nshow = "rho_mx < 1"\n'
    outcome = run(typo + 'expect = "refuted"\n' + TRUE)
    outcome.assert_outcomes(passed=2, warnings=1)
    outcome.stdout.fnmatch_lines(["*ClaimWarning: small: no hypothesis mentions 'rho_mx'*"])
