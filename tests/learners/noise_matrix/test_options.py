"""Groups, folds, a known matrix, class weights, progress and warnings, for both classifiers.

The statistical tests are seeded. On 30 other seeds, that of the unclear class raised 4 false
alarms for the logistic model, and the others none.
"""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, KFold, ShuffleSplit
from sklearn.naive_bayes import GaussianNB

from learners import NoisyLabelClassifier, RobustLogisticRegression
from samplers.multiclass import MatrixNoise
from tests.benchmarks.noise_matrix_settings import make_task, with_copies

pytestmark = pytest.mark.filterwarnings("error")
both = pytest.mark.parametrize(
    "make",
    [RobustLogisticRegression, partial(NoisyLabelClassifier, GaussianNB())],
    ids=["logistic", "wrapper"],
)
TASK = make_task("G2_100", "pair", 1000)
ROWS = np.arange(100)


@both
@pytest.mark.parametrize("jitter", [0, 0.01])
def test_copies_across_folds_are_reported(make, jitter):
    X, given, _ = with_copies(TASK, 0, jitter=jitter)
    with pytest.warns(
        UserWarning, match=r"(9.|100)% of the rows have copies.*pass groups"
    ) as caught:
        make().fit(X, given)
    assert caught[0].filename == __file__


@both
def test_equal_rows_with_labels_of_their_own_are_no_copies(make, seed=0):
    X, true = TASK.X[:30].repeat(10, axis=0), TASK.true[:30].repeat(10)
    model = make().fit(X, MatrixNoise.symmetric(0.2, 2).corrupt(None, true, seed))
    assert model.score(X, true) > 0.75


def test_with_groups_exact_copies_give_the_model_of_the_rows_alone():
    task = make_task("G3_90", "sym", 0)
    X, given, groups = with_copies(task, 0, jitter=0)
    alone = RobustLogisticRegression().fit(task.X, task.given, groups=groups[:90])
    copied = RobustLogisticRegression().fit(X, given, groups=groups.astype(float))
    assert_allclose(copied.noise_matrix_, alone.noise_matrix_, atol=1e-3)
    assert_allclose(copied.wrong_label_proba_[:90], alone.wrong_label_proba_, atol=0.01)


@pytest.mark.parametrize("cv", [None, 3, GroupKFold(3)], ids=repr)
def test_the_wrapper_never_predicts_a_group_that_it_trained_on(cv):
    overlaps = []

    class Recorder(GaussianNB):
        def fit(self, X, y):
            self.groups_ = X[:, 0]
            return super().fit(X[:, 1:], y)

        def predict_proba(self, X):
            overlaps.append(np.isin(X[:, 0], self.groups_).any())
            return super().predict_proba(X[:, 1:])

    X, given, groups = with_copies(TASK, 0)
    model = NoisyLabelClassifier(Recorder(), n_rounds=2, cv=cv)
    model.fit(np.column_stack([groups, X]), given, groups=groups.astype(str))
    assert overlaps == [False] * (10 if cv is None else 6) + [True]


@both
def test_a_splitter_and_its_list_of_splits_give_the_same_folds(make):
    def fit(cv):
        return make(cv=cv).fit(TASK.X, TASK.given).wrong_label_proba_

    by_splitter = fit(KFold(3))
    assert_array_equal(by_splitter, fit(list(KFold(3).split(TASK.X))))
    assert not np.allclose(by_splitter, fit(3))


@both
@pytest.mark.parametrize("matrix", [[[0.7, 0.3], [0.1, 0.9]], [[0.2, 0.8], [0.9, 0.1]]])
def test_a_known_matrix_is_kept_and_used_even_if_most_labels_are_wrong(make, matrix, seed=0):
    task = make_task("G2_600", "clean", seed)
    given = np.random.default_rng(seed + 1).random(600) < np.array(matrix)[task.true, 1]
    model = make(noise_matrix=matrix).fit(task.X, given)
    assert model.noise_matrix_.tolist() == matrix
    assert model.score(task.X_test, task.y_test) > 0.9


def test_a_known_matrix_with_a_prior_maximises_the_likelihood_through_it():
    model = RobustLogisticRegression(0.5, prior="none", tol=0, noise_matrix=TASK.omega)
    coef = model.fit(TASK.X, TASK.given).coef_

    def objective(trial):
        positive = 1 / (1 + np.exp(-TASK.X @ trial[0] - model.intercept_))
        noisy = 0.3 + 0.7 * positive
        return np.log(np.where(TASK.given, noisy, 1 - noisy)).sum() - (trial**2).sum()

    nudges = 1e-4 * np.eye(10)
    assert max(objective(coef + nudge) for nudge in [*nudges, *-nudges]) < objective(coef)


@both
def test_class_weights_multiply_the_odds_and_leave_the_noise_alone(make):
    labels, X = np.array(["a", "b"])[TASK.given], TASK.X_test[:200]
    plain, weighted = (make(class_weight=w).fit(TASK.X, labels) for w in (None, {"b": 3}))
    odds = plain.predict_proba(X) * [1, 3]
    assert_allclose(weighted.predict_proba(X), odds / odds.sum(axis=1)[:, None], atol=2e-3)
    assert_array_equal(weighted.noise_matrix_, plain.noise_matrix_)
    assert_array_equal(weighted.wrong_label_proba_, plain.wrong_label_proba_)
    expected = plain.predict_proba(X) @ plain.noise_matrix_
    assert_allclose(weighted.predict_noisy_proba(X), expected, atol=2e-3)


@both
def test_balanced_weights_go_by_the_true_classes_and_not_the_labels(make):
    model = make(class_weight="balanced").fit(TASK.X, TASK.given)
    positives = np.abs(TASK.given - model.wrong_label_proba_).sum()
    assert positives < TASK.given.sum() - 2
    assert_allclose(model.class_weight_, [50 / (100 - positives), 50 / positives])


@both
def test_progress_is_reported_only_on_request(make, capsys):
    make().fit(TASK.X, TASK.given)
    assert capsys.readouterr() == ("", "")
    make(verbose=True).fit(TASK.X, TASK.given)
    lines = capsys.readouterr().err.splitlines()
    assert any("round 1" in line for line in lines) and "fitting all rows" in lines[-1]


@both
def test_features_that_say_nothing_give_two_warnings_with_remedies(make):
    X, y = np.tile([[0.0], [1.0]], (50, 1)), np.where(ROWS < 20, "rare", "common")
    with pytest.warns(UserWarning) as caught:
        make().fit(X, y)
    one_class, unidentified = (str(warning.message) for warning in caught)
    assert "'common' for every training row" in one_class and "class_weight" in one_class
    assert "says very little" in unidentified and "known" in unidentified


@both
def test_heavy_overlap_is_reported_and_heavy_noise_between_clear_classes_is_not(make):
    rng, y = np.random.default_rng(0), np.arange(3000) % 2
    X = rng.normal(size=(3000, 1))
    make().fit(X + 4 * y[:, None], y ^ (rng.random(3000) < 0.25))
    with pytest.warns(UserWarning, match="noise cannot be told from overlap"):
        make().fit(X + 0.7 * y[:, None], y ^ (rng.random(3000) < 0.2))


@pytest.mark.parametrize(
    "model", [RobustLogisticRegression(), NoisyLabelClassifier(LogisticRegression())], ids=repr
)
def test_a_class_that_no_row_is_clearly_of_is_reported(model, seed=0):
    task = make_task("G2_600", "sym", seed, rate=0.1)
    with pytest.warns(UserWarning, match="hardly any held-out row is clearly of the class 2"):
        model.fit(task.X, np.where(np.arange(600) < 30, 2, task.given))


@both
@pytest.mark.parametrize(
    ("setting", "groups", "message"),
    [
        ({}, ROWS[:-1], r"groups has shape \(99,\) for 100 rows"),
        ({}, np.r_[ROWS[:-1], np.nan], "groups has nan at row 99"),
        ({}, ["a"] * 100, "groups is 'a' in every row"),
        ({}, np.array(["a", 1] * 50, dtype=object), "groups mixes"),
        ({"cv": 1}, None, "cv must be.*got 1"),
        ({"cv": "5"}, None, "cv must be.*got '5'"),
        ({"cv": ShuffleSplit(1, test_size=0.01, random_state=0)}, None, "cv holds row 0 out 0"),
        ({"cv": [(ROWS, ROWS)]}, None, "cv trains on rows that it holds out"),
        ({"cv": [(ROWS[:0], ROWS)]}, None, "cv has no rows on one side"),
        ({"cv": [([100], [0])]}, None, "cv must give numbers of the 100 rows"),
        ({"cv": list(KFold(2).split(ROWS))}, ROWS % 9, "one group on both sides.*GroupKFold"),
        ({"noise_matrix": np.eye(3)}, None, r"noise_matrix has shape \(3, 3\)"),
        ({"noise_matrix": [[0.9, 0.3], [0.1, 0.7]]}, None, "transpose"),
        ({"noise_matrix": [[1, 0], [1, 0]]}, None, "gives the label 1 no chance"),
        ({"class_weight": "auto"}, None, "class_weight must be.*'auto'"),
        ({"class_weight": {"1": 2}}, None, "class_weight has the key '1'"),
        ({"class_weight": {1: -2}}, None, r"class_weight\[1\] must be.*-2"),
        ({"n_jobs": 0}, None, "n_jobs must be"),
        ({"verbose": "yes"}, None, "verbose must be"),
    ],
)
def test_a_bad_option_is_named_and_leaves_no_model(make, setting, groups, message):
    model = make(**setting)
    with pytest.raises((TypeError, ValueError), match=message):
        model.fit(TASK.X, TASK.given, groups=groups)
    assert not hasattr(model, "classes_")
