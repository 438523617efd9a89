"""What the first release fitted or wrote still opens, and gives the numbers that it gave then."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone

from theorems import recheck

KEPT = Path(__file__).with_name("format-1")
RECORDED = json.loads((KEPT / "fitted/recorded.json").read_text(encoding="utf-8"))
X = np.array(RECORDED["X"])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("name", RECORDED["estimators"])
def test_a_pickled_estimator_predicts_as_it_did(name):
    model = pickle.loads((KEPT / f"fitted/{name}.pickle").read_bytes())
    recorded = RECORDED["estimators"][name]
    assert model.predict(X).tolist() == recorded["predict"]
    np.testing.assert_allclose(model.predict_proba(X), recorded["predict_proba"], atol=1e-9)
    for attribute, value in recorded["attributes"].items():
        np.testing.assert_array_equal(getattr(model, attribute), value)
    assert all(hasattr(model, attribute) for attribute in recorded["fitted"])
    # A parameter that is added later must have a value in an old pickle too.
    assert set(clone(model).get_params()) >= set(recorded["parameters"])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("name", RECORDED["estimators"])
def test_a_pickled_estimator_has_the_later_methods_and_can_be_fitted_again(name):
    model = pickle.loads((KEPT / f"fitted/{name}.pickle").read_bytes())
    recorded = RECORDED["estimators"][name]
    assert repr(model) == repr(clone(model))
    if hasattr(model, "noise_matrix_"):
        expected = np.array(recorded["predict_proba"]) @ model.noise_matrix_
        np.testing.assert_allclose(model.predict_noisy_proba(X), expected, atol=1e-9)
    fresh = clone(model).fit(X, recorded["predict"])
    np.testing.assert_array_equal(
        model.fit(X, recorded["predict"]).predict_proba(X), fresh.predict_proba(X)
    )


def test_a_saved_state_of_the_torch_loss_goes_on_as_it_did():
    torch = pytest.importorskip("torch")
    from learners.torch import NoiseMatrixLoss

    loss, recorded = NoiseMatrixLoss(3).eval(), RECORDED["loss"]
    loss.load_state_dict(torch.load(KEPT / "fitted/NoiseMatrixLoss.pt", weights_only=True))
    np.testing.assert_array_equal(loss.noise_matrix, recorded["noise_matrix"])
    value = loss(torch.tensor(X), torch.tensor(recorded["labels"]))
    assert float(value) == pytest.approx(recorded["value"], abs=1e-9)
    loss.update()  # With the rows that were gathered before it was saved.
    np.testing.assert_allclose(loss.noise_matrix, recorded["after_update"], atol=1e-9)


def test_a_torch_loss_that_was_pickled_whole_goes_on_as_it_did():
    torch = pytest.importorskip("torch")
    loss = torch.load(KEPT / "fitted/NoiseMatrixLoss-module.pt", weights_only=False).eval()
    recorded = RECORDED["loss"]
    np.testing.assert_array_equal(loss.state_dict()["noise_matrix"], recorded["noise_matrix"])
    value = loss(torch.tensor(X), torch.tensor(recorded["labels"]))
    assert float(value) == pytest.approx(recorded["value"], abs=1e-9)
    loss.update()
    np.testing.assert_allclose(loss.noise_matrix, recorded["after_update"], atol=1e-9)


def test_a_certificate_whose_average_binds_a_constants_name_still_rechecks():
    found = recheck((KEPT / "constant-x.json").read_bytes())
    assert (found.verdict, found.given, found.show) == ("proved", ("f(i) <= x",), "E(f(x2)) <= x")
