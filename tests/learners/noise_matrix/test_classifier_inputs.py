"""What both classifiers owe to scikit-learn's conventions, and to untidy input."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from learners import NoisyLabelClassifier, RobustLogisticRegression
from tests.benchmarks.noise_matrix_settings import make_task

TASK = make_task("G2_60", "pair", 0)
# Small whole numbers, which every container and type holds exactly.
X, Y = np.clip(np.rint(2 * TASK.X[:, :4]), 0, None), TASK.given
WRAPPED = NoisyLabelClassifier(LogisticRegression(tol=1e-8), n_rounds=2, n_folds=2)


@parametrize_with_checks(
    [
        RobustLogisticRegression(),
        NoisyLabelClassifier(LogisticRegression(), n_rounds=2, n_folds=2),
        NoisyLabelClassifier(KNeighborsClassifier(3), n_rounds=2, n_folds=2),
    ]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.fixture(
    scope="module", params=[RobustLogisticRegression(), WRAPPED], ids=["logistic", "wrapper"]
)
def fitted(request):
    return clone(request.param).fit(X, Y)


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        (2 * Y - 1, "i"),
        (Y.astype(np.uint8), "u"),
        (Y.astype(float), "f"),
        (Y.astype(bool), "b"),
        (np.array(["no", "yes"])[Y].tolist(), "U"),
        (pd.Series(np.array(["no", "yes"])[Y], dtype="category"), "O"),
        (pd.Series(np.array(["no", "yes"])[Y], dtype="string"), "O"),
        (pd.Series(Y, dtype="Int64"), "i"),
        (pd.Series(Y, dtype="boolean"), "b"),
    ],
)
def test_labels_come_back_in_the_type_that_came_in(fitted, labels, kind):
    model = clone(fitted).fit(X, labels)
    assert model.predict(X).dtype.kind == kind
    assert model.predict(X).tolist() == np.array(sorted(set(labels)))[fitted.predict(X)].tolist()
    assert_allclose(model.wrong_label_proba(X, labels), fitted.wrong_label_proba(X, Y))


@pytest.mark.parametrize(
    "rows",
    [
        X.tolist(),
        pd.DataFrame(X, columns=list("abcd")),
        X.astype(np.float32),
        X.astype(np.uint8),
        sparse.csr_matrix(X),
        sparse.coo_array(X),
    ],
    ids=["list", "frame", "float32", "uint8", "csr", "coo"],
)
def test_every_container_gives_the_same_answer(fitted, rows):
    model = clone(fitted).fit(rows, Y)
    assert_allclose(model.predict_proba(rows), fitted.predict_proba(X), atol=2e-3)
    assert_allclose(model.noise_matrix_, fitted.noise_matrix_, atol=2e-3)


@pytest.mark.parametrize(
    ("rows", "labels", "message"),
    [
        (np.where(X == 1, np.nan, X), Y, "NaN"),
        (np.where(X == 1, np.inf, X), Y, "infinity"),
        (X, np.r_[Y[:-1], np.nan], "NaN.*row 59"),
        (X, [*Y[:-1], None], "missing.*row 59"),
        (X, pd.Series([*Y[:-1], pd.NA], dtype="Int64"), "missing.*row 59"),
        (X, pd.Series(["a", "b"] * 29 + ["a", pd.NA], dtype="string"), "missing.*row 59"),
        (X[:0], Y[:0], "0 sample|no rows"),
        (X, Y[:-1], "60 rows but y has 59"),
        (X, np.ones(60), "one class"),
        (X, Y + 0.5, "continuous"),
    ],
)
def test_bad_input_is_named(fitted, rows, labels, message):
    with pytest.raises(ValueError, match=message):
        clone(fitted).fit(rows, labels)


def test_a_label_that_was_never_seen_is_named(fitted):
    with pytest.raises(ValueError, match="label 5 at row 1"):
        fitted.wrong_label_proba(X[:2], [0, 5])


@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        (np.column_stack([X, X, np.full(60, 0.1)]), Y),
        (np.full((60, 2), 0.1), Y),
        (np.random.default_rng(0).normal(size=(8, 50)), Y[:8]),
        (1e8 * X, Y),
        (X, X[:, 0] > 2),
        (X, np.r_[Y[:-1], 2]),
        ([[0], [1]], [0, 1]),
    ],
    ids=["duplicated", "constant", "wide", "huge", "separable", "class of one row", "two rows"],
)
def test_awkward_data_gives_a_finite_model(fitted, rows, labels):
    model = clone(fitted).fit(rows, labels)
    assert_allclose(model.predict_proba(rows).sum(axis=1), 1)
    assert_allclose(model.noise_matrix_.sum(axis=1), 1)
    assert ((model.wrong_label_proba_ >= 0) & (model.wrong_label_proba_ <= 1)).all()


def test_inputs_are_not_modified(fitted):
    rows, labels = X.copy(), Y.copy()
    clone(fitted).fit(rows, labels).wrong_label_proba(rows, labels)
    assert_array_equal(rows, X)
    assert_array_equal(labels, Y)


def test_a_known_matrix_in_a_frame_is_read_by_the_names_of_its_classes(fitted):
    words, matrix = np.array(["no", "yes"]), np.array([[0.95, 0.05], [0.25, 0.75]])
    frame = pd.DataFrame(matrix, index=words, columns=words).iloc[::-1, ::-1]
    model = clone(fitted).set_params(noise_matrix=frame).fit(X, words[Y])
    assert_allclose(model.noise_matrix_, matrix)
