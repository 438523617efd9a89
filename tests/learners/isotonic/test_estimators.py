"""Isotron and SLIsotron as scikit-learn classifiers, on tidy and untidy input."""

import pickle

import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import expit
from sklearn.datasets import load_iris, make_blobs
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from learners import Isotron, SLIsotron, estimate_noise_rates

both = pytest.mark.parametrize("learner", [Isotron, SLIsotron])
both_solvers = pytest.mark.parametrize("solver", ["auto", "textbook"])


def problem(n=120, d=4):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 200, size=(n, d)).astype(float)
    return X, (rng.random(n) < expit((X[:, 0] - X[:, 1]) / 20)).astype(int)


@pytest.mark.filterwarnings("ignore:X says too little")
@parametrize_with_checks(
    [
        Isotron(),
        SLIsotron(),
        Isotron(solver="textbook", max_iter=10),
        SLIsotron(solver="textbook", max_iter=10),
        SLIsotron(noise_rates="estimate"),
    ]
)
def test_scikit_learn_checks(estimator, check):
    if sklearn.__version__.startswith("1.6.") and "weight_equivalence" in check.func.__name__:
        pytest.skip("this release's check gives its two fits different binary labels")
    check(estimator)


@both
def test_in_a_pipeline_in_a_grid_search_through_pickle(learner):
    X, y = problem()
    name = learner.__name__.lower()
    grid = {f"{name}__solver": ["auto", "textbook"], f"{name}__max_iter": [1, 20]}
    pipeline = make_pipeline(StandardScaler(), learner())
    search = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=3, error_score="raise").fit(X, y)
    assert search.best_score_ > 0.9
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict_proba(X), search.predict_proba(X))


@both
def test_one_against_the_rest(learner):
    X, y = make_blobs(300, centers=[[0, 5], [5, 0], [-4, -4]], random_state=0)
    model = OneVsRestClassifier(learner()).fit(X, y)
    assert model.score(X, y) > 0.98
    assert_allclose(model.predict_proba(X).sum(axis=1), 1)


@both
@both_solvers
def test_the_attributes_give_the_predictions(learner, solver):
    X, y = problem()
    model = learner(solver=solver).fit(X, y)
    unseen = np.random.default_rng(1).uniform(-300, 500, size=(500, 4))
    index = unseen @ model.coef_[0] + model.intercept_[0]
    decision = model.decision_function(unseen)
    assert_allclose(model.predict_proba(unseen)[:, 1], model.link_(index))
    assert_array_equal(model.predict(unseen), index > 0)
    assert_array_equal(model.predict(unseen), decision > 0)
    # Strictly, even where the link is flat.
    assert np.diff(decision[np.argsort(index)]).min() > 0
    assert np.diff(model.link_.values).min() >= 0


@both
def test_a_link_below_one_half_still_ranks(learner):
    X = np.repeat([0.0, 1.0], 100)[:, None]
    y = np.concatenate([np.arange(100) < 5, np.arange(100) < 40])
    decision = learner().fit(X, y).decision_function([[-50], [0], [1], [50]])
    assert decision.max() < 0
    assert np.diff(decision).min() > 0


@both_solvers
@pytest.mark.parametrize("lipschitz", [0.05, 0.2])
def test_a_given_bound_on_the_slope_is_reached_and_kept(solver, lipschitz):
    model = SLIsotron(lipschitz=lipschitz, solver=solver).fit(*problem())
    slopes = np.diff(model.link_.values) / np.diff(model.link_.knots)
    assert slopes.max() == pytest.approx(lipschitz) == model.lipschitz_


@both
@pytest.mark.parametrize(
    ("labels", "dtype"),
    [
        ([-1, 1], "int8"),
        ([0.0, 1.0], "float64"),
        ([False, True], "bool"),
        ([False, True], "boolean"),
        ([3, 7], "Int64"),
        (["ham", "spam"], "object"),
        (["ham", "spam"], "string"),
        (["ham", "spam"], "category"),
    ],
)
def test_labels_come_back_as_they_went_in(learner, labels, dtype):
    X, y = problem()
    series = pytest.importorskip("pandas").Series([labels[k] for k in y], dtype=dtype)
    predicted = learner().fit(X, series).predict(X).tolist()
    assert predicted == [labels[k] for k in learner().fit(X, y).predict(X)]
    assert type(predicted[0]) is type(labels[0])


@both
@both_solvers
@pytest.mark.parametrize("shape", [(120, 4), (30, 50)])
@pytest.mark.parametrize("form", ["list", "frame", "float32", "uint8", "csr", "csc", "coo"])
def test_every_form_of_x_gives_the_same_model(learner, solver, shape, form):
    X, y = problem(*shape)
    other = {
        "list": X.tolist,
        "frame": lambda: pytest.importorskip("pandas").DataFrame(X),
        "float32": lambda: X.astype(np.float32),
        "uint8": lambda: X.astype(np.uint8),
        "csr": lambda: sparse.csr_matrix(X.astype(np.uint8)),
        "csc": lambda: sparse.csc_array(X),
        "coo": lambda: sparse.coo_array(X),
    }[form]()
    model = learner(solver=solver, max_iter=5)
    expected = model.fit(X, y).predict_proba(X)
    assert_allclose(model.fit(other, y).predict_proba(other), expected, atol=1e-7)


@both
@both_solvers
def test_weights_are_counts_and_row_order_does_not_matter(learner, solver):
    X, y = problem()
    rng = np.random.default_rng(1)
    counts = rng.integers(0, 4, len(y))
    repeated = rng.permutation(np.repeat(np.arange(len(y)), counts))
    model = learner(solver=solver, max_iter=10)
    expected = model.fit(X[repeated], y[repeated]).predict_proba(X)
    wild = np.where(counts[:, None] == 0, 1e9, X)
    assert_allclose(model.fit(wild, y, counts).predict_proba(X), expected, atol=1e-8)


@both
def test_weights_that_sum_to_one_are_read_as_equal_rows(learner):
    X, y = problem()
    weighted = learner().fit(X, y, np.full(len(y), 1 / len(y)))
    assert_allclose(weighted.predict_proba(X), learner().fit(X, y).predict_proba(X), atol=1e-8)


@both
@both_solvers
@pytest.mark.parametrize("scale", [1e-200, 1e8, 1e200])
def test_the_unit_of_x_does_not_matter(learner, solver, scale):
    X, y = problem()
    model = learner(solver=solver, max_iter=10)
    expected = model.fit(X, y).predict_proba(X)
    assert_allclose(model.fit(scale * X, y).predict_proba(scale * X), expected, atol=1e-7)


@both
@both_solvers
@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
@pytest.mark.parametrize("case", ["constant", "duplicated", "wide", "separable", "two rows"])
def test_awkward_data_gives_a_finite_useful_model(learner, solver, container, case):
    X, y = problem()
    X, y = {
        "constant": (np.column_stack([X, np.full(len(y), 0.1), np.zeros(len(y))]), y),
        "duplicated": (np.hstack([X, X]), y),
        "wide": (np.tile(X[:40], 30), y[:40]),
        "separable": (X, X[:, 0] > 100),
        "two rows": (np.array([[0.0], [1.0]]), [0, 1]),
    }[case]
    model = learner(solver=solver).fit(container(X), y)
    assert np.isfinite(model.coef_).all()
    assert model.score(container(X), y) > 0.8
    extreme = model.predict_proba(np.vstack([1e12 * model.coef_, -1e12 * model.coef_]) * 1e6)
    assert_allclose(extreme[:, 1], model.link_.values[[-1, 0]])


@both
@both_solvers
@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
@pytest.mark.parametrize("column", [[0.0] * 12, [0.1] * 12, [1.0, 1, 1, 2, 2, 2] * 2])
def test_features_that_say_nothing_give_the_base_rate(learner, solver, container, column):
    X = container(np.array(column)[:, None])
    model = learner(solver=solver).fit(X, [0, 0, 1] * 4)
    assert_allclose(model.predict_proba(X)[:, 1], 1 / 3)
    assert model.decision_function(X).max() < 0


@both
def test_a_column_in_huge_units_does_not_drown_the_others(learner):
    X, y = problem()
    X[:, 3] *= 1e8
    assert learner().fit(X, y).score(X, y) > 0.85


@both
@both_solvers
def test_inputs_are_not_modified(learner, solver):
    X, y = problem(6, 2)
    weight = np.array([2.0, 0, 1, 1, 1, 1])
    # Unsorted columns, and one cell stored twice.
    untidy = sparse.csr_array((X.ravel(), [1, 0] * 5 + [1, 1], np.arange(0, 13, 2)), shape=(6, 2))
    y[:] = [0, 1] * 3
    before = pickle.dumps((X, y, weight, untidy.data, untidy.indices))
    learner(solver=solver).fit(X, y, weight).predict(X)
    learner(solver=solver).fit(untidy, y).predict(untidy)
    assert pickle.dumps((X, y, weight, untidy.data, untidy.indices)) == before


@pytest.mark.parametrize("fit", [Isotron().fit, SLIsotron().fit, estimate_noise_rates])
@pytest.mark.parametrize(
    ("X", "y", "weight", "message"),
    [
        ([[0], [np.nan]], [0, 1], None, "X contains NaN"),
        ([[0], [np.inf]], [0, 1], None, "X contains infinity"),
        (np.empty((0, 1)), [], None, "0 sample"),
        ([[0], [1]], [0, 1, 1], None, "X has 2 rows but y has 3"),
        ([[0], [1]], [0, np.nan], None, "y contains NaN.* at row 1"),
        ([[0], [1]], ["a", None], None, "missing label.* at row 1"),
        ([[0], [1]], [0.2, 0.7], None, "y is continuous"),
        ([[0], [1]], [1, 1], None, "one class"),
        ([[0], [1]], [0, 1], [0, 1], "one class"),
        ([[0], [1]], [0, 1], [1, -1], "sample_weight is negative"),
        (*load_iris(return_X_y=True), None, "y has 3 classes.*OneVsRestClassifier"),
    ],
)
def test_bad_data_is_named(fit, X, y, weight, message):
    with pytest.raises(ValueError, match=message):
        fit(X, y, sample_weight=weight)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"solver": "lbfgs"}, "solver must be 'auto' or 'textbook', got 'lbfgs'"),
        ({"max_iter": 0}, "max_iter must be"),
        ({"max_iter": 2.5}, "max_iter must be"),
        ({"lipschitz": -1}, "lipschitz must be 0 or more, got -1"),
        ({"noise_rates": (0.4, 0.2)}, "named rates"),
        ({"noise_rates": "auto"}, "'estimate'"),
        ({"noise_rates": {"neg": 0.4}}, "named rates"),
        ({"noise_rates": {"neg": np.nan, "pos": 0.2}}, r"neg in noise_rates .* \[0, 1\], got nan"),
        ({"noise_rates": {"neg": 0.2, "pos": -0.1}}, "pos in noise_rates"),
        ({"noise_rates": {"neg": 0.6, "pos": 0.4}}, r"must stay below 1.* got 0.6 \+ 0.4"),
    ],
)
def test_bad_parameters_are_named(parameters, message):
    with pytest.raises(ValueError, match=message):
        SLIsotron(**parameters).fit(*problem())
