"""The seeded statistical tests leave at least four standard errors between the mean that other
seeds give and the threshold, so a fresh seed would fail each about once in 10,000 runs."""

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import StackingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

from learners import NoisyLabelClassifier
from tests.benchmarks.noise_matrix_settings import make_task

TASK = make_task("G3_90", "pair", 0)


@pytest.mark.parametrize("estimator", [LogisticRegression(), KNeighborsClassifier()], ids=repr)
def test_wrapping_lowers_the_error_with_and_without_sample_weights(estimator):
    task = make_task("G5_2000", "pair", 0)
    alone = clone(estimator).fit(task.X, task.given)
    model = NoisyLabelClassifier(estimator).fit(task.X, task.given)
    assert task.error(model) < task.error(alone) - 0.04
    assert task.matrix_error(model.noise_matrix_) < 0.6 * task.matrix_error(np.eye(5))
    assert roc_auc_score(task.given != task.true, model.wrong_label_proba_) > 0.85


def test_a_classifier_that_memorises_is_judged_on_rows_it_did_not_see():
    task = make_task("G2_1000", "sym", 0)
    # On its own rows this classifier gives every label probability 1.
    memoriser = KNeighborsClassifier(25, weights="distance")
    model = NoisyLabelClassifier(memoriser).fit(task.X, task.given)
    assert_allclose(model.noise_matrix_, task.omega, atol=0.2)


def test_few_clean_rows_are_not_read_as_mostly_wrong():
    task = make_task("G10_50", "clean", 0)
    auto = NoisyLabelClassifier(LogisticRegression()).fit(task.X, task.given)
    inferred = clone(auto).set_params(prior="inferred").fit(task.X, task.given)
    assert inferred.noise_matrix_.diagonal().mean() < 0.65 < auto.noise_matrix_.diagonal().mean()


def test_the_seed_decides_the_result_and_the_number_of_jobs_does_not():
    def fit(**setting):
        model = NoisyLabelClassifier(KNeighborsClassifier(), **setting)
        return model.fit(TASK.X, TASK.given).wrong_label_proba_

    with parallel_config(backend="threading"):
        assert_array_equal(fit(n_jobs=2), fit())
    assert not np.array_equal(fit(random_state=1), fit())


def test_a_table_with_text_and_gaps_reaches_a_pipeline_unchanged():
    y = np.arange(40) % 2
    table = pd.DataFrame({"island": np.array(["a", "b"])[y], "mass": 1.0}, index=range(90, 50, -1))
    table.loc[60, "mass"] = np.nan
    prepare = make_column_transformer((OneHotEncoder(), ["island"]), (SimpleImputer(), ["mass"]))
    model = NoisyLabelClassifier(make_pipeline(prepare, LogisticRegression())).fit(table, y)
    assert_array_equal(model.predict(table), y)
    assert model.feature_names_in_.tolist() == ["island", "mass"]


def test_documents_reach_a_pipeline_and_the_wrong_label_is_the_most_suspect():
    documents, y = ["red wine", "green tea"] * 15, ["wine", "tea"] * 14 + ["wine", "wine"]
    model = NoisyLabelClassifier(make_pipeline(CountVectorizer(), MultinomialNB()))
    assert model.fit(documents, y).predict(["green tea"]).tolist() == ["tea"]
    assert model.wrong_label_proba_.argmax() == 29


def test_the_estimator_sees_the_labels_that_came_in():
    estimator = LogisticRegression(class_weight={"a": 1, "b": 2, "c": 1})
    model = NoisyLabelClassifier(estimator).fit(TASK.X, np.array(["a", "b", "c"])[TASK.given])
    assert model.estimator_.classes_.tolist() == ["a", "b", "c"]
    assert not hasattr(estimator, "classes_")


def test_a_class_that_is_judged_to_be_all_noise_keeps_its_column():
    y = np.append(TASK.true[:-1] + 1, 0)
    model = NoisyLabelClassifier(KNeighborsClassifier()).fit(TASK.X, y)
    assert model.estimator_.classes_.tolist() == [1, 2, 3]
    assert_array_equal(model.predict_proba(TASK.X)[:, 1:], model.estimator_.predict_proba(TASK.X))


def test_the_labels_stand_when_every_row_is_judged_to_be_of_one_class():
    y = np.arange(90) == 0
    model = NoisyLabelClassifier(make_pipeline(DummyClassifier())).fit(TASK.X, y)
    assert_allclose(model.predict_proba(TASK.X[:1]), [[89 / 90, 1 / 90]])


@pytest.mark.parametrize(
    "estimator",
    [LogisticRegression(class_weight="balanced"), GaussianNB(priors=[0.5, 0.5])],
    ids=repr,
)
def test_a_classifiers_own_class_weights_are_not_read_as_noise(estimator, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.random(3000) < 0.09
    X, given = rng.normal(size=(3000, 2)) + 2 * y[:, None], y ^ (rng.random(3000) < 0.05)
    model = NoisyLabelClassifier(estimator).fit(X, given)
    assert model.noise_matrix_[1, 0] < 0.25
    assert model.score(X, y) > clone(estimator).fit(X, given).score(X, y) - 0.02
    assert model.class_weight_[1] > 4 * model.class_weight_[0]
    assert model.predict_noisy_proba(X)[:, 1].mean() == pytest.approx(given.mean(), abs=0.025)


class NeedsEveryClass(GaussianNB):
    """As XGBoost does, it refuses class numbers with a gap."""

    def fit(self, X, y):
        if len(set(y)) <= max(y):
            raise ValueError("a class is missing")
        return super().fit(X, y)


@pytest.mark.filterwarnings("ignore:hardly any held-out row")
@pytest.mark.parametrize(
    ("estimator", "rare"),
    [(NeedsEveryClass(), 1), (NeedsEveryClass(), 3), (QuadraticDiscriminantAnalysis(), 12)],
    ids=repr,
)
def test_a_classifier_that_fits_the_labels_also_fits_when_a_rare_class_dwindles(estimator, rare):
    task = make_task("G3_300", "clean", 0)
    y = np.where(np.arange(300) < rare, 0, task.true + 1)
    model = NoisyLabelClassifier(estimator).fit(task.X, y)
    assert model.score(task.X_test, task.y_test + 1) > 0.9


def test_a_stack_has_probabilities_only_once_it_is_fitted():
    stack = StackingClassifier([("bayes", GaussianNB())], cv=2)
    model = NoisyLabelClassifier(stack, n_rounds=1, n_folds=2).fit(TASK.X, TASK.true)
    assert TASK.error(model) < 0.15


@pytest.mark.filterwarnings("error:Since .* sample_weight")
def test_weights_are_not_handed_to_a_classifier_that_would_drop_them():
    calibrated = CalibratedClassifierCV(KNeighborsClassifier(), cv=2, ensemble=False)
    model = NoisyLabelClassifier(calibrated, n_rounds=1, n_folds=2).fit(TASK.X, TASK.given)
    (inner,) = model.estimator_.calibrated_classifiers_
    assert inner.estimator.n_samples_fit_ == len(TASK.X)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_an_estimator_that_gives_nan_is_named():
    with pytest.raises(ValueError, match=r"GaussianNB\(\) gave NaN"):
        NoisyLabelClassifier(GaussianNB()).fit(np.zeros((90, 1)), TASK.given)


@pytest.mark.parametrize(
    ("setting", "error", "message"),
    [
        ({"estimator": LinearSVC()}, TypeError, "CalibratedClassifierCV"),
        ({"estimator": KNeighborsClassifier(metric="precomputed")}, ValueError, "precomputed"),
        ({"n_folds": 1}, ValueError, "n_folds"),
        ({"n_rounds": 0}, ValueError, "n_rounds"),
        ({"prior": "flat"}, ValueError, "prior"),
    ],
)
def test_bad_parameters_are_named(setting, error, message):
    with pytest.raises(error, match=message):
        NoisyLabelClassifier(**{"estimator": GaussianNB()} | setting).fit(TASK.X, TASK.given)
