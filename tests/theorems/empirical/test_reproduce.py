"""The command: its files, its resuming, its data and its bad input."""

import json
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from urllib.error import URLError

import numpy as np
import pytest
from matplotlib.image import imread
from scipy.stats import sem

from theorems.empirical import reproduce
from theorems.empirical.experiments import benchmarks, command, consistency, data, methods, runner


def run(*words, seed=0, jobs=1, as_json=False):
    parser = ArgumentParser()
    reproduce.add_arguments(parser)
    parser.set_defaults(seed=seed, jobs=jobs, json=as_json)
    return reproduce.run(parser.parse_args([str(word) for word in words]))


def raw_rows(path):
    rows = json.loads(path.read_text())["rows"]
    return [{key: value for key, value in row.items() if key != "cpu_seconds"} for row in rows]


def table(seed=0, rows=60, columns=2):
    y = np.arange(rows) % 2
    return np.random.default_rng(seed).normal(size=(rows, columns)) + y[:, None], y


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    monkeypatch.setattr(data, "fetch_openml", lambda **_: pytest.fail("OpenML was asked"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fits(monkeypatch):
    """Swap every learner for ridge regression, which is quick, and list the fits."""
    made, fit = [], methods.fit

    def counted(method, design, y):
        made.append(method)
        return fit(methods.RIDGE, design, y)

    monkeypatch.setattr(methods, "fit", counted)
    return made


def test_declaring_the_arguments_loads_no_library():
    code = "import sys, theorems.empirical.reproduce; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not {b"numpy", b"rich", b"sympy", b"joblib"} & set(loaded.split())


def with_two_repeats(name, cells, **rest):
    """The fewest that give a standard error."""
    return runner.run_cells(name, [each for each in cells if each.labels["repeat"] < 2], **rest)


@pytest.mark.parametrize("name", reproduce.NAMES)
def test_each_experiment_writes_a_table_raw_results_and_a_figure(name, capsys, monkeypatch):
    monkeypatch.setattr(methods, "_STRONGEST_FIRST", np.array([0.1]))
    monkeypatch.setattr(command, "run_cells", with_two_repeats)
    assert run(name, "--quick", as_json=True) == 0
    output = capsys.readouterr()
    document = json.loads(output.out)
    [result] = document["results"]
    assert (document["format"], result["name"], result["quick"]) == (1, name, True)
    assert name in output.err
    assert result["findings"]
    files = {kind: Path(path) for kind, path in result["files"].items()}
    assert {path.parent for path in files.values()} == {Path("results")}
    text = files["table"].read_text("utf-8")
    assert "±" in text and "Quick run" in text and "nan" not in text.split()
    assert imread(files["figure"]).std() > 0
    assert raw_rows(files["raw"])


def test_the_table_holds_the_mean_and_standard_error_of_the_raw_results(fits, capsys):
    run("benchmarks:sklearn_cancer", "--quick")
    rows = raw_rows(Path("results/benchmarks-quick.json"))
    ridge = [row["accuracy"] for row in rows if row["method"] == "ridge"]
    expected = f"| sklearn_cancer | {np.mean(ridge):.2f} ± {sem(ridge):.2f} |"
    assert expected in Path("results/benchmarks-quick.md").read_text("utf-8")
    assert f"{np.mean(ridge):.2f}" in capsys.readouterr().out


def test_an_interrupted_run_resumes_and_ends_the_same(fits, monkeypatch):
    words = ["benchmarks:sklearn_cancer", "--quick", "--out"]
    run(*words, "whole")
    total, counted = len(fits), methods.fit
    fits.clear()

    def interrupted(*arguments):
        if len(fits) == 4:
            raise KeyboardInterrupt
        return counted(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(methods, "fit", interrupted)
        run(*words, "parts")
    assert [path.name for path in Path("parts").iterdir()] == ["finished.sqlite"]
    run(*words, "parts")
    assert len(fits) == total
    assert raw_rows(Path("parts/benchmarks-quick.json")) == raw_rows(
        Path("whole/benchmarks-quick.json")
    )


def test_a_stored_cell_is_reused_only_when_nothing_has_changed(tmp_path, monkeypatch):
    package = tmp_path / "a_learner_under_test"
    package.mkdir()
    (package / "__init__.py").write_text("steps = 1")
    monkeypatch.syspath_prepend(tmp_path)

    def is_measured(name="one", quick=False, seed=0, data_seed=0, repeat=0):
        calls = []
        measure = lambda: [{"value": calls.append(1)}]  # noqa: E731
        with runner.open_store(tmp_path) as store:
            runner.run_cells(
                name,
                [runner.Cell({"set": "a", "repeat": repeat}, measure, (), package.name)],
                settings=runner.Settings(quick=quick, seed=seed),
                data={"a": data.Dataset(*table(data_seed), "test")},
                store=store,
                jobs=1,
                advance=lambda _: None,
            )
        return bool(calls)

    assert is_measured() and not is_measured()
    for change in [{"name": "two"}, {"quick": True}, {"seed": 1}, {"data_seed": 1}, {"repeat": 1}]:
        assert is_measured(**change) and not is_measured(**change)
    (package / "__init__.py").write_text("steps = 2")
    assert is_measured()
    monkeypatch.setattr(runner, "version", lambda _: "0")
    assert is_measured()


def test_results_depend_on_the_seed_but_not_on_the_jobs(tmp_path):
    def rows(seed, jobs):
        settings = runner.Settings(quick=True, seed=seed)
        cells = list(consistency.cells(settings, {}))[:6]
        with runner.open_store(tmp_path / f"{seed}-{jobs}") as store:
            found = runner.run_cells(
                "one", cells, settings=settings, data={}, store=store, jobs=jobs, advance=int
            )
        return [row["ranking"] for row in found]

    assert rows(0, 1) == rows(0, 2) != rows(1, 1)


def test_a_learners_warning_is_kept_and_counted(monkeypatch, capsys):
    def overflowing(*_):
        return [{"accuracy": float(np.isinf(np.exp(1000.0)))}]

    monkeypatch.setattr(benchmarks, "_measure", overflowing)
    run("benchmarks:sklearn_cancer", "--quick")
    assert "15 of 15 raw results carry a warning" in capsys.readouterr().out
    assert "overflow" in raw_rows(Path("results/benchmarks-quick.json"))[0]["warnings"][0]


def test_a_full_run_reads_the_folder_and_leaves_it_alone(fits):
    X, y = table()
    np.savez("raetsch_heart.npz", X=X.astype(np.float32), y=np.where(y, "yes", "no"))
    before = Path("raetsch_heart.npz").read_bytes()
    run("benchmarks:heart", "benchmarks:heart", "--data", ".")
    raw = json.loads(Path("results/benchmarks.json").read_text())
    assert raw["data"] == {"heart": "raetsch_heart.npz"}
    assert len(raw["rows"]) == len(fits) == 25 * 5
    assert Path("raetsch_heart.npz").read_bytes() == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["consistency", "digit"], "unknown experiment 'digit'; did you mean 'digits'"),
        (["digits:MNST"], "did you mean 'mnist'"),
        (["digits:mnist", "--quick"], "unknown --quick data set 'mnist'"),
        (["mixture:x"], "no data sets to choose from"),
        (["--quick", "--data", "."], "drop one"),
        ([], "OpenML has usps, breast_cancer, .* only in another preparation"),
        (["consistency", "--data", "nowhere"], "'nowhere' is not a folder"),
        (["consistency", "digits", "--data", "."], "lacks usps_0_9.npz, mnist_6_7.npz"),
    ],
)
def test_bad_input_is_one_line_before_any_work(words, message, tmp_path):
    with pytest.raises(ValueError, match=message) as caught:
        run(*words)
    assert "\n" not in str(caught.value)
    assert not list(tmp_path.iterdir())


def test_an_unusable_output_folder_is_an_error():
    Path("taken").touch()
    with pytest.raises(ValueError, match="--out 'taken' cannot be made"):
        run("consistency", "--out", "taken")
    Path("finished.sqlite").write_text("not a database, but long enough to be read as one")
    with pytest.raises(ValueError, match="delete it"):
        run("consistency", "--out", ".")


def test_a_file_that_cannot_be_written_leaves_nothing_partial(fits):
    Path("results/benchmarks-quick.md").mkdir(parents=True)
    with pytest.raises(ValueError, match="cannot be written"):
        run("benchmarks:sklearn_cancer", "--quick")
    left = {path.name for path in Path("results").iterdir()}
    assert left == {"benchmarks-quick.md", "finished.sqlite"}


PIXELS, DIGIT = np.arange(240).reshape(60, 4), 9 * (np.arange(60) % 2)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"X": PIXELS}, "cannot be read"),
        ({"X": PIXELS.astype(object), "y": DIGIT}, "cannot be read"),
        ({"X": PIXELS[:0], "y": DIGIT[:0]}, "shape"),
        ({"X": PIXELS, "y": DIGIT[1:]}, r"got \(60, 4\) and \(59,\)"),
        ({"X": PIXELS.astype(str), "y": DIGIT}, "numbers in X"),
        ({"X": np.where(PIXELS == 13, np.inf, PIXELS), "y": DIGIT}, "at row 3"),
        ({"X": PIXELS, "y": np.where(DIGIT, np.nan, 0)}, "at row 1"),
        ({"X": 0 * PIXELS, "y": DIGIT}, "a feature that varies"),
        ({"X": PIXELS, "y": 0 * DIGIT}, "two classes, got 1"),
        ({"X": PIXELS, "y": np.arange(60) % 10}, "two classes, got 10"),
        ({"X": PIXELS[:10], "y": DIGIT[:10]}, "rows of each class, got 5"),
        ({"X": PIXELS, "y": DIGIT // 9}, r"digits \(0, 9\) in y"),
        ({"X": PIXELS / 255, "y": DIGIT}, "pixels from 0 to 255"),
    ],
)
def test_a_wrong_file_is_named(arrays, message):
    np.savez("usps_0_9.npz", **arrays)
    with pytest.raises(ValueError, match=f"usps_0_9.npz .*{message}"):
        run("digits:usps", "--data", ".")


@pytest.mark.parametrize("kept_bytes", [0, 3, 500])
def test_a_file_cut_short_is_named(kept_bytes):
    path = Path("usps_0_9.npz")
    np.savez(path, X=PIXELS, y=DIGIT)
    path.write_bytes(path.read_bytes()[:kept_bytes])
    with pytest.raises(ValueError, match="cannot be read"):
        run("digits:usps", "--data", ".")


def test_openml_and_the_folder_give_the_same_digits(monkeypatch):
    digit = np.arange(70_000) % 1000
    X = np.broadcast_to((digit % 256).astype(float)[:, None], (70_000, 784))

    def fetch(*, data_id, **_):
        assert data_id == 554
        return X, digit.astype(str).astype(object)

    monkeypatch.setattr(data, "fetch_openml", fetch)
    wanted = (digit == 6) | (digit == 7)
    np.savez("mnist_6_7.npz", X=X[wanted].astype(np.uint8), y=digit[wanted])
    fetched, read = (data.load(["mnist"], folder)["mnist"] for folder in (None, Path()))
    assert fetched.digest() == read.digest()
    assert np.array_equal(255 * fetched.X[:, 0], 6 + fetched.y)


def test_a_table_says_when_its_data_came_from_openml(monkeypatch, fits):
    X, y = table(rows=270, columns=13)
    labels = np.array(["absent", "present"], dtype=object)[y]
    monkeypatch.setattr(data, "fetch_openml", lambda **_: (X, labels))
    run("benchmarks:heart")
    assert "heart is OpenML 53" in Path("results/benchmarks.md").read_text("utf-8")
    with pytest.raises(ValueError, match=r"OpenML 1460 has shape \(270, 13\), not \(5300, 2\)"):
        run("benchmarks:banana")


def test_openml_out_of_reach_is_a_message(monkeypatch):
    def unreachable(**_):
        raise URLError("no route")

    monkeypatch.setattr(data, "fetch_openml", unreachable)
    with pytest.raises(ValueError, match=r"no route.*pass --data DIR with mnist_6_7\.npz"):
        run("consistency", "digits:mnist")
    assert not Path("results").exists()
