"""What clean_score takes, what it refuses, and what it prints."""

import dataclasses
import pickle

import numpy as np
import pandas as pd
import pytest

from learners import clean_difference, clean_score

RNG = np.random.default_rng(0)
TRUE = RNG.integers(2, size=400)
MATRIX = np.array([[0.95, 0.05], [0.25, 0.75]])
GIVEN = (RNG.random(400) < MATRIX[TRUE, 1]).astype(int)
SCORES = 2 * TRUE - 1 + RNG.normal(size=400)
PREDICTED = (SCORES > 0).astype(int)
WORDS = np.array(["no", "yes"])


def ends(result):
    return result.low, result.estimate, result.high


@pytest.mark.parametrize(
    "convert",
    [
        lambda y: WORDS[y],
        lambda y: WORDS[y].tolist(),
        lambda y: WORDS[y].astype("S"),
        lambda y: y.astype(bool),
        lambda y: y.astype(np.uint8)[:, None],
        lambda y: 2.0 * y - 1,
        lambda y: 10**15 * y + 1,
        lambda y: pd.Series(WORDS[y], index=np.arange(len(y))[::-1]),
        lambda y: pd.Categorical(WORDS[y], categories=["yes", "spare", "no"]),
        lambda y: pd.array(y, dtype="Int64"),
        lambda y: pd.array(y.astype(bool), dtype="boolean"),
        lambda y: pd.DataFrame({"y": WORDS[y]}),
    ],
)
def test_any_type_of_label_gives_the_same_interval(convert):
    def results(to):
        for stated in {"noise_matrix": MATRIX}, {"trusted": (range(99), to(TRUE[:99]))}:
            yield ends(clean_score(to(GIVEN), to(PREDICTED), **stated))
            yield ends(clean_score(to(GIVEN), SCORES, metric="roc_auc", **stated))

    assert list(results(convert)) == list(results(lambda y: y))


def test_labels_gives_the_order_of_the_matrix_and_the_positive_class():
    options = {"noise_matrix": MATRIX[::-1, ::-1], "labels": ["yes", "no"]}
    expected = clean_score(GIVEN, PREDICTED, noise_matrix=MATRIX)
    assert ends(clean_score(WORDS[GIVEN], WORDS[PREDICTED], **options)) == pytest.approx(
        ends(expected)
    )
    expected = clean_score(GIVEN, SCORES, metric="roc_auc", noise_matrix=MATRIX)
    found = clean_score(WORDS[GIVEN], -SCORES, metric="roc_auc", **options)
    assert ends(found) == pytest.approx(ends(expected), abs=1e-4)


def test_trusted_rows_may_be_a_mask_or_in_any_order():
    mask = np.arange(400) % 3 == 0
    backwards = np.flatnonzero(mask)[::-1]
    assert clean_score(GIVEN, PREDICTED, trusted=(mask, TRUE[mask])) == clean_score(
        GIVEN, PREDICTED, trusted=(backwards, TRUE[backwards])
    )


@pytest.mark.parametrize("metric", ["accuracy", "balanced_accuracy", "roc_auc"])
def test_the_inputs_are_left_as_they_were(metric):
    given, predicted, matrix, rows = frozen = [
        each.copy() for each in (GIVEN, PREDICTED, MATRIX, np.arange(100))
    ]
    for each in frozen:
        each.setflags(write=False)
    for stated in {"noise_matrix": matrix}, {"max_rate": 0.25}, {"trusted": (rows, TRUE[rows])}:
        assert clean_score(given, predicted, metric=metric, **stated).low > 0.5


@pytest.mark.parametrize(
    ("stated", "words"),
    [
        ({"noise_matrix": MATRIX}, "class-conditional"),
        ({"max_rate": 0.25}, "with a chance above 25%"),
        ({"mean_rate": 0.125}, "at most 12.5% of labels wrong"),
        ({"trusted": (range(99), TRUE[:99])}, "99 trusted rows were picked from them at random"),
    ],
)
def test_the_sentence_has_the_interval_and_what_was_assumed(stated, words):
    result = clean_score(GIVEN, PREDICTED, confidence=0.9, **stated)
    low, high = np.floor(1000 * result.low) / 1000, np.ceil(1000 * result.high) / 1000
    for part in words, "90% confidence", f"{low:.3f} and {high:.3f}", "400 rows are independent":
        assert part in str(result)
    assert result.statement in str(result)
    assert "less that of the other" in str(clean_difference(GIVEN, PREDICTED, TRUE, **stated))


def test_the_result_is_frozen_and_can_be_stored():
    result = clean_score(GIVEN, PREDICTED, max_rate=0.25)
    assert pickle.loads(pickle.dumps(result)) == result
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.low = 1


THREE = np.arange(400) % 3
SUSPECTS = np.flatnonzero(GIVEN != PREDICTED)
MISSING = pd.array([*WORDS[GIVEN[1:]], None], dtype="string")
NONE = {"max_rate": None}


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        (NONE, ValueError, "exactly one assumption.*got none"),
        ({"mean_rate": 0}, ValueError, "got max_rate and mean_rate"),
        ({"max_rate": 20}, ValueError, "max_rate must be.*got 20; write 20% as 0.2"),
        ({"max_rate": np.nan}, ValueError, "max_rate must be"),
        ({"max_rate": "0.2"}, TypeError, "max_rate must be a number"),
        ({"confidence": 95}, ValueError, "confidence must be.*got 95"),
        ({"confidence": 0.05}, ValueError, "confidence must be.*got 0.05"),
        ({"confidence": None}, TypeError, "confidence must be a number"),
        ({"metric": "f1"}, ValueError, "metric must be one of.*got 'f1'"),
        ({"y_noisy": []}, ValueError, "y_noisy is empty"),
        ({"y_noisy": np.eye(2)[GIVEN]}, ValueError, r"y_noisy has shape \(400, 2\)"),
        ({"y_noisy": MISSING}, ValueError, "y_noisy has no label at row 399"),
        ({"y_noisy": [np.nan, *WORDS[GIVEN[1:]]]}, ValueError, "y_noisy has no label at row 0"),
        ({"y_noisy": WORDS[GIVEN]}, TypeError, "y_noisy has 'yes' and predicted has 1; convert"),
        ({"y_noisy": [{}] * 400}, TypeError, "y_noisy must hold one label a row"),
        ({"y_noisy": GIVEN * 1j}, TypeError, "y_noisy has the label"),
        ({"predicted": PREDICTED[1:]}, ValueError, "predicted has length 399 for 400 rows"),
        ({"predicted": SCORES}, ValueError, "predicted has .* which is no class label"),
        ({"labels": [0, 2]}, ValueError, "y_noisy has 1, which is not in labels"),
        ({"labels": [0, 1, 1]}, ValueError, "labels repeats a class"),
        ({"metric": "roc_auc", "predicted": np.eye(2)[PREDICTED]}, ValueError, r"\[:, 1\]"),
        ({"metric": "roc_auc", "predicted": SCORES * np.nan}, ValueError, "predicted has NaN"),
        ({"metric": "roc_auc", "y_noisy": THREE}, ValueError, "needs two classes, got 3"),
        ({"metric": "roc_auc", "y_noisy": 0 * GIVEN}, ValueError, "only the class 0"),
        (
            {"metric": "balanced_accuracy", "y_noisy": THREE},
            ValueError,
            "no theorem.*3 classes from max_rate; pass noise_matrix= or trusted=",
        ),
        (NONE | {"noise_matrix": [[0.3, 0.7]] * 2}, ValueError, "cannot be inverted"),
        (NONE | {"noise_matrix": MATRIX.T}, ValueError, "transpose it"),
        (NONE | {"noise_matrix": np.eye(3)}, ValueError, "3 rows for the 2 classes.*labels="),
        (
            NONE | {"noise_matrix": [[0.6, 0.4], [0.4, 0.6]]},
            ValueError,
            "contradict noise_matrix.*predicted as 0, a share of -.* would truly be 1",
        ),
        (
            NONE | {"noise_matrix": MATRIX[::-1, ::-1], "metric": "roc_auc", "predicted": GIVEN},
            ValueError,
            "contradict noise_matrix.*fifth 1 of the scores",
        ),
        (NONE | {"trusted": TRUE}, TypeError, r"trusted must be a pair \(rows, labels\)"),
        (NONE | {"trusted": ([], [])}, ValueError, "trusted has no rows"),
        (NONE | {"trusted": ([0.5], [1])}, TypeError, r"trusted\[0\] holds float64"),
        (NONE | {"trusted": ([True], [1])}, TypeError, "a mask of length 400"),
        (NONE | {"trusted": ([400], [1])}, ValueError, "the row 400; pass positions from 0 to 399"),
        (NONE | {"trusted": ([-1], [1])}, ValueError, "the row -1"),
        (NONE | {"trusted": ([3, 3], [1, 1])}, ValueError, "repeats the row 3"),
        (NONE | {"trusted": ([3, 4], [1])}, ValueError, r"trusted\[1\] has length 1 for 2 rows"),
        (
            NONE | {"trusted": (SUSPECTS, TRUE[SUSPECTS])},
            ValueError,
            "contradict trusted: y_noisy agrees with the model in 0.0% of the trusted rows",
        ),
        (
            NONE | {"trusted": (GIVEN == 1, TRUE[GIVEN == 1])},
            ValueError,
            "contradict trusted: y_noisy is [01] in",
        ),
    ],
)
def test_bad_input_gets_a_clear_error(changes, error, message):
    with pytest.raises(error, match=message):
        clean_score(**{"y_noisy": GIVEN, "predicted": PREDICTED, "max_rate": 0.2} | changes)


@pytest.mark.parametrize("metric", ["balanced_accuracy", "roc_auc"])
def test_a_difference_with_no_theorem_is_refused(metric):
    with pytest.raises(ValueError, match=r"a difference in .* from mean_rate; pass noise_matrix="):
        clean_difference(GIVEN, PREDICTED, TRUE, metric=metric, mean_rate=0.1)


def test_a_true_matrix_is_not_refused_for_one_rare_flip():
    y = np.arange(200) % 2
    matrix = [[1 - 1e-5, 1e-5], [1e-5, 1 - 1e-5]]
    assert clean_score(y ^ (np.arange(200) == 0), y, noise_matrix=matrix).low > 0.95


@pytest.mark.parametrize("columns", [["no", "yes"], ["yes", "no"]])
def test_a_frame_is_read_by_the_names_of_its_classes(columns):
    frame = pd.DataFrame(MATRIX, index=WORDS, columns=WORDS).loc[["yes", "no"], columns]
    by_name = clean_score(WORDS[GIVEN], WORDS[PREDICTED], noise_matrix=frame)
    assert ends(by_name) == pytest.approx(ends(clean_score(GIVEN, PREDICTED, noise_matrix=MATRIX)))


def test_a_frame_that_is_merely_numbered_follows_labels():
    frame = pd.DataFrame(MATRIX[::-1, ::-1])
    numbered = clean_score(GIVEN, PREDICTED, noise_matrix=frame, labels=[1, 0])
    assert ends(numbered) == pytest.approx(ends(clean_score(GIVEN, PREDICTED, noise_matrix=MATRIX)))
