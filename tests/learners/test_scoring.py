import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from learners import Isotron, RobustLogisticRegression, noisy_log_likelihood
from tests.benchmarks.noise_matrix_settings import make_task

TASK = make_task("G2_600", "pair", 0)
X, Y = TASK.X, np.array(["no", "yes"])[TASK.given]
ROBUST = RobustLogisticRegression(1.0, prior="inferred")


def test_it_is_minus_the_log_loss_of_the_noisy_probabilities():
    weight = np.arange(len(Y)) % 3
    pipeline = make_pipeline(StandardScaler(), "passthrough", ROBUST).fit(5 * X, Y)
    noisy = pipeline.predict_proba(5 * X) @ pipeline[-1].noise_matrix_
    expected = -log_loss(Y, noisy, sample_weight=weight)
    assert noisy_log_likelihood(pipeline, 5 * X, Y, weight) == pytest.approx(expected)


def test_a_correction_for_known_rates_is_undone():
    plain = Isotron().fit(X, Y)
    corrected = Isotron(noise_rates={"neg": 0.3, "pos": 0.1}).fit(X, Y)
    expected = -log_loss(Y, plain.predict_proba(X))
    assert noisy_log_likelihood(corrected, X, Y) == pytest.approx(expected)


def test_a_search_prefers_the_model_of_the_noise_where_log_loss_does_not():
    def search(scoring):
        grid = {"model": [LogisticRegression(), ROBUST]}
        return GridSearchCV(Pipeline([("model", ROBUST)]), grid, scoring=scoring, cv=3).fit(X, Y)

    ours = search(noisy_log_likelihood)
    assert (ours.best_index_, search("neg_log_loss").best_index_) == (1, 0)
    assert noisy_log_likelihood(ours, X, Y) == noisy_log_likelihood(ours.best_estimator_[0], X, Y)


def test_a_class_that_the_fit_lacked_costs_every_model_the_same():
    model = LogisticRegression().fit(X, Y)
    expected = (np.log(model.predict_proba(X[:1])[0, 0]) - 52 * np.log(2)) / 2
    assert noisy_log_likelihood(model, X[:2], ["no", "maybe"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("estimator", "labels", "message"),
    [
        (LinearSVC(), Y, "no predict_proba.*CalibratedClassifierCV"),
        (LogisticRegression(), TASK.given, r"none was seen in fit; use \['no', 'yes'\]"),
        (LogisticRegression(), Y[1:], "600 rows but y has 599"),
    ],
)
def test_bad_input_is_named(estimator, labels, message):
    with pytest.raises((TypeError, ValueError), match=message):
        noisy_log_likelihood(estimator.fit(X, Y), X, labels)
