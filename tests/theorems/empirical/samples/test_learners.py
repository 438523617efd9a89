"""A user's code in the place of a function of the sample."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor

from tests.theorems.empirical.samples import claims
from theorems import Case, Claim, Fitted, Noisy, Sampling

H = np.array([[1, 1, -1], [1, -1, -1], [-1, 1, 1]])
FLIPS = {"h": H, "star": 1, "rho": 0.25, "eps": 0.3}
LABELS = Sampling(repeats=100, draw={"y(x)": "1 if chance(eta(x)) else -1"})


@pytest.mark.parametrize("n", [2, 50])
def test_a_learner_gets_the_rows_and_the_labels_that_the_claim_sees(n):
    Case(claims.FLIPS, [1, 1, 1], n=n, best=claims.fewest_misses, **FLIPS).assert_holds()

    def deaf(rows, y_bar, h):
        return claims.fewest_misses(rows, y_bar[::-1], h)

    told = r"fails .* on the sample with rows \[.*\] and y_bar = \[.*\], where best gives"
    with pytest.raises(ValueError, match=told):
        Case(claims.FLIPS, [1, 1, 1], n=n, best=deaf, **FLIPS)


def test_a_failure_names_the_sample_and_the_two_sides():
    told = r"'minimises' fails on the sample with rows \[1, 1\], where best gives 0, as 1 <= 0 is"
    with pytest.raises(ValueError, match=told):
        Case(claims.FINITE_CLASS, [1, 1], loss=1 - np.eye(2), t=1, n=2, best=lambda rows: 0)


@pytest.mark.parametrize(("n", "repeats"), [(3, 2000), (7, 100)])
def test_a_learner_is_called_once_for_each_sample(n, repeats):
    seen = []

    def best(rows, loss):
        seen.append(tuple(rows))
        choice = claims.minimiser(rows, loss)
        rows[:] = 0
        return choice

    sampling, loss = Sampling(repeats=repeats), 1 - np.eye(2)
    case = Case(claims.FINITE_CLASS, [1, 1], sampling, loss=loss, t=1, n=n, best=best)
    case.assert_holds()
    case.sides()
    assert 8 <= len(seen) == len(set(seen)) < repeats


def test_a_learner_gets_a_class_that_an_if_chooses():
    claim = Claim(
        draw={"y(x)": "h(x) if chance(1/4) else choice(w[k] for k in range(K))"},
        show="all(m(S) == sum(p[y(x)] for x in S) for S in samples(n))",
    )
    named = {"h": [0, 1], "w": [0, 0, 1], "p": [0, 1, 2], "n": 3}
    case = Case(claim, [1, 1], m=lambda rows, y: y.sum(), **named)
    case.assert_holds()
    assert case.value("E(m(S) for S in samples(n))") == pytest.approx(3 * (0.5 / 4 + 2 * 3 / 4))


def test_an_estimator_stands_for_a_let():
    named = {"f": [0.0, 1.0], "n": 30, "t": 0.25}
    Case(claims.HOEFFDING, [1, 1], avg=lambda rows, f: f[rows].mean(), **named).assert_holds()
    with pytest.raises(AssertionError):
        Case(
            claims.HOEFFDING, [1, 1], avg=lambda rows, f: f[rows[:3]].mean(), **named
        ).assert_holds()


@pytest.mark.parametrize("n", [2, 20])
def test_a_learner_of_two_samples_gets_both(n):
    claim = Claim(
        draw={"y(x)": "ind(chance(1/2))"},
        show="all(d(S, V) == sum(y(x) for x in S) - sum(y(x) + f(x) for x in V) "
        "for S in samples(n) for V in samples(3))",
    )

    def d(_, validation, y):
        return y[0].sum() - y[1].sum() - validation.sum()

    Case(claim, [1, 1], f=[0, 1], n=n, d=d).assert_holds()
    with pytest.raises(AssertionError, match=r"on the sample .*, and on the sample"):
        Case(claim, [1, 1], f=[1, 0], n=n, d=d).assert_holds()


@pytest.mark.parametrize("X", [np.zeros((2, 1)), pd.DataFrame({"a": [0, 0]}, index=[7, 3])])
def test_a_fitted_classifier_gives_the_chance_of_the_label_1(X):
    claim = Claim(given="0 <= eta(x) <= 1", show="E(E(s(S, x)) for S in samples(n)) == E(eta(x))")
    s = Fitted(DummyClassifier(), X, "y", read="predict_proba")
    case = Case(claim, [1, 3], LABELS, eta=[0.2, 0.4], n=2, s=s)
    assert case.sides() == pytest.approx((0.35, 0.35))


def test_a_class_that_the_sample_lacks_has_chance_0():
    claim = Claim(
        draw={"y(x)": "choice(eta[k](x) for k in range(K))"},
        show="all(p[k](S, x) == mean(ind(y(x2) == k) for x2 in S) for S in samples(n))",
    )
    p = Fitted(DummyClassifier(), [[0], [0]], "y", read="predict_proba")
    Case(claim, [1, 1], eta=np.ones((2, 3)) / 3, n=2, p=p).assert_holds()


def test_an_estimator_is_fitted_on_an_array_and_read_by_a_function():
    avg = Fitted(DummyRegressor(), [[0], [0]], [0, 1], read=lambda model, _: model.constant_.item())
    Case(claims.VARIANCE, [1, 2], f=[0, 1], n=3, avg=avg).assert_holds()


def test_an_error_in_a_learner_names_its_sample():
    with pytest.raises(ZeroDivisionError) as error:
        Case(claims.FLIPS, [1, 1, 1], n=1, best=lambda rows: 1 // 0, **FLIPS)
    assert error.value.__notes__ == ["best was called on the sample with rows [0] and y_bar = [1]."]


@pytest.mark.parametrize(
    ("named", "message"),
    [
        ({}, "needs best, a function of a sample"),
        ({"best": 0}, "best is a function of a sample, got 0"),
        ({"best": lambda: 0}, r"best must take the rows .* write def best\(rows, ...\)"),
        ({"best": lambda rows, y: 0}, "best asks for 'y', and can have y_bar, n, h"),
        ({"best": lambda rows: 3}, "best must give a class from 0 to 2, got 3 on the sample"),
        ({"best": lambda rows: 0.5}, "best must give a class"),
        ({"best": lambda rows: None}, "what best returns must hold finite numbers"),
        ({"best": lambda rows: rows}, r"best returns shape \(2,\); return one number"),
        ({"best": Fitted(DummyClassifier(), [[0]], "y_bar")}, "the X of best has shape"),
        ({"best": claims.fewest_misses, "y_bar": [1, 1, 1]}, "y_bar is drawn at random"),
        ({"best": claims.fewest_misses, "error": lambda rows: 0}, "the let error would have no"),
        ({"best": claims.fewest_misses, "n": 2.5}, "n is the size of a sample, got"),
    ],
)
def test_a_wrong_learner_is_refused_with_the_remedy(named, message):
    with pytest.raises(ValueError, match=message):
        Case(claims.FLIPS, [1, 1, 1], **{"n": 2, **FLIPS} | named)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Sampling(repeats=0), "repeats must be a whole number from 1 up, got 0"),
        (lambda: Sampling(seed=None), "seed must be a whole number"),
        (lambda: Sampling(false_alarm=5), "false_alarm must be from"),
        (lambda: Sampling(within={"s": (1, 0)}), "within must be a table"),
        (lambda: Fitted(DummyClassifier, [], "y"), "estimator must be an object"),
        (lambda: Fitted(DummyClassifier(), [], "y", read="proba"), "read must name a method"),
        (lambda: Noisy(0.2, None, "y"), "noise must be an object with a corrupt method"),
        (lambda: Case(claims.VARIANCE, [1], sampling=Sampling()), "goes by position"),
        (lambda: Case(claims.VARIANCE, [1], {"n": 1}), "sampling must be a Sampling"),
        (lambda: Case(claims.SCORER, [1], Sampling(within={"z": (0, 1)})), "within: unknown"),
        (lambda: Case(claims.SCORER, [1], Sampling(draw={"eta(x)": "1"})), "already has the name"),
        (lambda: Case(claims.VARIANCE, [1], f=[0]).assert_holds(), "needs n"),
    ],
)
def test_a_wrong_option_is_refused(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()
