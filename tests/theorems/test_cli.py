import io
import json
import sys
from dataclasses import replace
from fractions import Fraction

import pytest

from tests.theorems.kernel.writing import against, goal, proof, split
from theorems import Engine, catalogue
from theorems.results import BoundResult, Result
from theorems.statements import not_checked

TRUE = '[[claim]]\nname = "true"\ngiven = "0 <= a <= 1"\nshow = "a*a <= a"\n'
FALSE = '[[claim]]\nname = "false"\ngiven = "0 <= a <= 1"\nshow = "a < 1"\n'
BOUND = '[[bound]]\nname = "top"\ngiven = "0 <= f(x) <= 1/3"\nmaximize = "E(f(x))"\n'


@pytest.fixture
def verdicts_by_name(monkeypatch):
    """Each claim's verdict is its name, which spares waiting for a claim that is too hard."""
    monkeypatch.setattr(Engine, "check", lambda _, claim, **__: Result(claim, claim.name))


def named(*names):
    return "".join(f'[[claim]]\nname = {json.dumps(name)}\nshow = "a <= a"\n' for name in names)


def results(out):
    report = json.loads(out)
    assert report["format"] == 1
    return report["results"]


def test_check_prints_each_verdict_and_a_tally(run):
    assert run("check", "mine.toml", claims=TRUE + BOUND + FALSE) == (
        1,
        "proved   true   (for all distributions; rests on Z3)\n"
        "refuted  false\n"
        "  a = 1   satisfies 0 <= a <= 1\n"
        "  a = 1   is not <   1\n"
        "  'noiseproof when --solve-for a' looks for the values of a for which it holds\n"
        "  expected: proved\n"
        "2 claims: 1 proved, 1 refuted; 1 not as expected\n",
        "",
    )


@pytest.mark.usefixtures("verdicts_by_name")
@pytest.mark.parametrize(
    ("claims", "status"),
    [
        (named("proved"), 0),
        (named("tested") + 'expect = "tested"', 0),
        (named("proved") + 'expect = "refuted"', 1),
        (named("ill-defined"), 1),
        (named("tested", "vacuous", "unknown"), 1),
        (named("proved", "tested", "unknown"), 3),
        (named("tested") + 'expect = "refuted"', 3),
    ],
)
@pytest.mark.parametrize("command", ["check", "explain"])
def test_exit_status(run, command, claims, status):
    assert run(command, "mine.toml", claims=claims)[0] == status


def test_json_is_one_object_in_the_order_of_the_arguments(run):
    status, out, _ = run("--json", "check", "mine.toml", "--seed", "3", "lemma-1", claims=FALSE)
    first, second = results(out)
    assert (status, first["verdict"], first["expected"]) == (1, "refuted", "proved")
    assert first["witness"]["constants"] == {"a": "1"}
    assert (second["name"], second["verdict"], second["certified"]) == ("lemma-1", "proved", False)


def test_a_trace_is_given_only_when_asked_for(run):
    claims = '[[claim]]\nname = "variance"\nshow = "E(f(x))**2 <= E(f(x)**2)"\n'
    (plain,) = results(run("check", "mine.toml", "--json", claims=claims)[1])
    (traced,) = results(run("check", "mine.toml", "--json", "--trace", claims=claims)[1])
    assert "trace" not in plain
    used = {row["rule"]: row["successes"] for row in traced["trace"] if row["successes"]}
    assert used == {"lifting": 1, "arithmetic": 2}
    _, heading, *rows, _ = run("check", "mine.toml", "--trace", claims=claims)[1].splitlines()
    assert heading.split() == ["rule", "goals", "steps", "successes", "seconds"]
    assert len(rows) == len(traced["trace"])
    assert ["lifting", "1", "2", "1"] in [row.split()[:4] for row in rows]


def test_the_options_reach_the_engine(run, monkeypatch):
    seen = []
    monkeypatch.setattr(
        Engine, "check", lambda _, claim, **o: seen.append(o) or Result(claim, "proved")
    )
    run("--seed", "7", "check", "mine.toml", "--timeout", "2.5")
    run("check", "mine.toml")
    assert [(o["seed"], o["timeout"]) for o in seen] == [(7, 2.5), (0, 30)]


def test_what_is_not_checked_is_reported_and_never_counted_as_proved(run, monkeypatch):
    monkeypatch.setattr(Engine, "check", lambda _, claim, **__: Result(claim, "proved"))
    rows = {row["name"]: row for row in results(run("check", "--json")[1])}
    assert list(rows) == [*catalogue, *not_checked]
    for name, entry in not_checked.items():
        assert rows[name]["verdict"] == rows[name]["expected"] == "unknown"
        assert entry.reason in rows[name]["notes"][0]
    tally = run("check")[1].splitlines()[-1]
    assert f": {len(catalogue)} proved;" in tally
    assert tally.endswith(f"{len(not_checked)} more not checked")
    assert run("check", name)[0] == 0
    status, _, err = run("explain", name)
    assert (status, entry.reason in err) == (2, True)


def test_list_shows_every_entry(run):
    out = run("list")[1]
    assert all(claim.title in out for claim in catalogue.values())
    assert all(entry.reason in out for entry in not_checked.values())
    assert [row["name"] for row in results(run("list", "--json")[1])] == [*catalogue, *not_checked]


@pytest.mark.parametrize(
    ("arguments", "claims", "message"),
    [
        ("", TRUE, "name a command"),
        ("chekc", TRUE, "invalid choice"),
        ("check theorem1", TRUE, "did you mean 'theorem-1'?"),
        ("check mine.toml missing.toml", TRUE, "missing.toml: cannot be opened"),
        ("check ./", TRUE, "no file there ends in .claims.toml"),
        ("check mine.toml", TRUE + '[[claim]]\nshow = "2 rho > 0"', "claim 2: show, column 3"),
        ("check mine.toml", "show = \"__import__('os').getcwd()\"", "column"),
        ("check mine.toml", f"```toml\n{TRUE}```", "remove the ``` lines"),
        ("check mine.toml", BOUND, "no claim"),
        ("bound mine.toml", TRUE, "no bound"),
        ("check mine.toml --timeout 0", TRUE, "--timeout: must be a positive number"),
        ("check mine.toml --timeout nan", TRUE, "--timeout: must be a positive number"),
        ("check mine.toml --jobs 0", TRUE, "--jobs: must be a whole number"),
        ("check mine.toml --seed x", TRUE, "--seed"),
        ("check mine.toml --latex", TRUE, "unexpected argument '--latex'"),
        ("list mine.toml", TRUE, "unexpected argument"),
        ("check mine.toml --certificates mine.toml", TRUE, "--certificates: cannot write"),
        ("recheck missing.json", TRUE, "no such file"),
        ("recheck .", TRUE, "no certificate"),
        ("reproduce digitz", TRUE, "digits"),
    ],
)
def test_bad_input_gets_a_short_message_before_anything_is_checked(run, arguments, claims, message):
    status, out, err = run(*arguments.split(), claims=claims)
    assert (status, out) == (2, "")
    assert message in err
    assert len(err.splitlines()) <= 2


def test_a_fault_of_ours_is_never_taken_for_a_verdict(run, monkeypatch):
    monkeypatch.setattr(Engine, "check", lambda *_, **__: 1 / 0)
    status, _, err = run("check", "mine.toml")
    assert (status, "internal error" in err, "Traceback" in err) == (70, True, False)


def test_a_blank_name_is_a_missing_one(run):
    assert results(run("check", "mine.toml", "--json", claims=named(" "))[1])[0]["name"] == "mine-1"


def test_weaken(run):
    claims = 'show = "a*a > 0"\n[given]\npositive = "a > 0"\nsmall = "a < 1"\n'
    status, out, _ = run("weaken", "mine.toml", "--json", claims=claims)
    positive, small = results(out)[0]["hypotheses"]
    assert (status, positive["needed"], small["needed"]) == (0, True, False)
    assert positive["witness"]["constants"] == {"a": "0"}
    status, out, _ = run("weaken", "mine.toml", claims=FALSE)
    assert (status, "no hypothesis is dropped" in out) == (0, True)


def test_bound_skips_claims(run):
    status, out, _ = run("bound", "mine.toml", "--json", claims=FALSE + BOUND)
    assert (status, [(r["lower"], r["upper"]) for r in results(out)]) == (0, [("1/3", "1/3")])


def test_what_stays_undecided_exits_3(run, monkeypatch):
    monkeypatch.setattr(
        Engine, "bound", lambda _, problem, **__: BoundResult(problem, upper=Fraction(1))
    )
    monkeypatch.setattr(
        Engine, "_checked", lambda _, c, *__, **___: Result(c, "proved" if c.given else "tested")
    )
    assert run("bound", "mine.toml", claims=BOUND)[0] == 3
    assert run("weaken", "mine.toml")[0] == 3


def test_explain_puts_all_claims_into_one_document(run):
    out = run("explain", "mine.toml", "--latex", claims=TRUE + FALSE)[1]
    once = [r"\begin{document}", r"\begin{theorem}", r"\textbf{proved}", r"\textbf{refuted}"]
    assert [out.count(each) for each in once] == [1, 1, 1, 1]
    (row,) = results(run("explain", "mine.toml", "--json", "--latex")[1])
    assert "by (a)" in row["explanation"]
    assert row["latex"].startswith(r"\documentclass")


def test_certificates_are_written_and_rechecked(run, tmp_path):
    out = run("check", "mine.toml", "--json", "--certificates", "a/b", claims=TRUE + FALSE)[1]
    assert [row["certified"] for row in results(out)] == [True, True]
    assert {path.name for path in (tmp_path / "a/b").iterdir()} == {"true.json", "false.json"}
    status, out, _ = run("recheck", "a/b")
    assert status == 0
    assert "  given  0 <= a <= 1\n  show   a*a <= a\n" in out
    rows = results(run("recheck", "a/b/true.json", "a/b/false.json", "--json")[1])
    assert [row["verdict"] for row in rows] == ["proved", "refuted"]


def test_a_bad_certificate_is_rejected_and_the_others_go_on(run, tmp_path):
    run("check", "mine.toml", "--certificates", "out")
    good = (tmp_path / "out/true.json").read_bytes()
    altered = json.loads(good)
    altered["claim"]["show"] = "a*a < a"
    for name, content in {"a": json.dumps(altered).encode(), "b": good[:99], "c": b"\xff"}.items():
        (tmp_path / f"out/{name}.json").write_bytes(content)
    status, out, _ = run("recheck", "out")
    assert status == 1
    assert "in 'show'" in out
    assert out.endswith("4 certificates: 1 accepted, 3 rejected\n")


def test_names_stay_inside_the_folder_and_apart(run, tmp_path, monkeypatch):
    names = ["../up", "/abs", "a", "A", "a-2", "a", "..", "NUL", "η" * 300, "x" * 300, "a\0b"]
    certified = Result(None, "proved")
    monkeypatch.setattr(
        Engine, "check", lambda _, c, **__: replace(certified, claim=c, certificate=c.name)
    )
    claims = "".join(named(name).replace("<= a", f"<= a + {i}") for i, name in enumerate(names))
    assert run("check", "mine.toml", "--certificates", "out", claims=claims)[0] == 0
    assert {path.name for path in tmp_path.iterdir()} == {"mine.toml", "out"}
    files = list((tmp_path / "out").iterdir())
    assert sorted(path.read_text(encoding="utf-8") for path in files) == sorted(names)
    assert len({path.name.lower() for path in files} - {"nul.json"}) == len(names)


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_on_a_terminal_there_is_progress_and_markup_stays_text(run, monkeypatch):
    out, err = Terminal(), Terminal()
    with monkeypatch.context() as patch:
        patch.setenv("TERM", "xterm")
        patch.delenv("NO_COLOR", raising=False)
        patch.setattr(sys, "stdout", out)
        patch.setattr(sys, "stderr", err)
        run("check", "mine.toml", claims=named("[red]x[/blue] :smile: \x1b[2J", "b"))
    assert "\x1b[1;32mproved\x1b[0m   [red]x[/blue] :smile: \\x1b[2J" in out.getvalue()
    assert "1/2" in err.getvalue()


def test_a_path_cannot_drive_the_terminal(run):
    assert "\x1b" not in run("check", "\x1b[2J.toml")[2]


def test_a_stdout_that_is_not_utf8(run, monkeypatch):
    out = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", out)
        assert run("check", "mine.toml", claims=named("η"))[0] == 0
    assert rb"proved   \u03b7" in out.buffer.getvalue()


def test_one_job_or_two_give_the_same_results(run):
    claims = TRUE + FALSE + '[[claim]]\nshow = "E(f(x)*f(x)) <= E(f(x))**2"\n'
    claims += '[[claim]]\nshow = "exp(a) <= 1 + a"\n'
    one, two = (
        [row | {"seconds": 0} for row in results(out)]
        for _, out, _ in (
            run("check", "mine.toml", "--json", "--jobs", jobs, claims=claims) for jobs in "12"
        )
    )
    assert [row["verdict"] for row in one] == ["proved", "refuted", "refuted", "refuted"]
    assert one == two


@pytest.mark.parametrize(
    ("arguments", "chosen"),
    [
        (["mine.toml::a square"], ["a square"]),
        (["mine.toml::b::c", "mine.toml::Cube"], ["b::c", "Cube"]),
        (["mine.toml", "-k", "SQUARE"], ["a square", "two squares"]),
        (["-k", "two sq", "mine.toml", "-k", "cube"], ["two squares", "Cube"]),
        (["mine.toml", "-k", "square and not two or cube"], ["a square", "Cube"]),
        (["-k", "lemma-1"], ["lemma-1", "lemma-1-classes", "lemma-1-from-definition-1"]),
    ],
)
def test_claims_are_picked_by_name(run, monkeypatch, arguments, chosen):
    monkeypatch.setattr(Engine, "check", lambda _, claim, **__: Result(claim, "proved"))
    claims = named("a square", "two squares", "Cube", "b::c")
    out = run("check", *arguments, "--json", claims=claims)[1]
    assert [row["name"] for row in results(out)] == chosen


@pytest.mark.parametrize(
    ("command", "name"), [("explain", "true"), ("weaken", "true"), ("bound", "top")]
)
def test_every_solving_command_picks_by_name(run, command, name):
    claims = FALSE + TRUE + BOUND.replace("top", "other") + BOUND
    for arguments in ([f"mine.toml::{name}"], ["mine.toml", "-k", name]):
        out = run(command, *arguments, "--json", claims=claims)[1]
        assert [row["name"] for row in results(out)] == [name]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mine.toml::ture"], "did you mean 'true'?"),
        (["mine.toml", "-k", "ture"], "nearest is 'true'"),
    ],
)
def test_picking_nothing_is_an_error(run, arguments, message):
    status, out, err = run("check", *arguments)
    assert (status, out, message in err) == (2, "", True)


def test_a_picked_claim_keeps_the_name_of_its_certificate(run, tmp_path):
    claims = TRUE.replace("true", "a?") + FALSE.replace("false", "a!")
    run("check", "mine.toml::a!", "--certificates", "out", claims=claims)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["a-2.json"]


def test_a_stale_certificate_is_removed_and_nothing_else(run, tmp_path, monkeypatch):
    run("check", "mine.toml", "--certificates", "out", claims=TRUE + FALSE)
    (tmp_path / "out/notes.json").write_text('{"mine": 1}')
    monkeypatch.setattr(Engine, "check", lambda _, claim, **__: Result(claim, "proved"))
    claims = TRUE.replace("a*a", "a**3") + FALSE + named("notes")
    out = run("check", "mine.toml", "--certificates", "out", claims=claims)[1]
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"false.json", "notes.json"}
    assert out.count("stale certificate") == 1


def test_recheck_gives_up_on_a_slow_certificate_and_goes_on(run, tmp_path):
    run("check", "mine.toml", "--certificates", "out")
    slow = "abs(" * 60 + "a" + ")" * 60
    cases = split("a > 0", against("goal"), against("goal"))
    (tmp_path / "out/slow.json").write_text(proof(f"{slow} >= 0", goal("show", cases)))
    slow, true = results(run("recheck", "out", "--timeout", "1", "--json")[1])
    assert (slow["accepted"], true["accepted"]) == (False, True)
    assert "raise --timeout" in slow["reason"]


def test_recheck_names_an_instance_that_is_not_spelt_as_one(run):
    claims = 'instances = ["v"]\nshow = "cos(v) <= cos(v)"'
    run("check", "mine.toml", "--certificates", "out", claims=claims)
    assert "any instance: v" in run("recheck", "out")[1]
