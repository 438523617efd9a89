import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from learners.noise_matrix import LinearPenalty, update_noise_matrix
from tests.benchmarks.noise_matrix_settings import make_task

torch = pytest.importorskip("torch")
NoiseMatrixLoss = pytest.importorskip("learners.torch").NoiseMatrixLoss

PROBA = torch.tensor([[0.8, 0.2], [0.6, 0.4], [0.1, 0.9]], dtype=torch.float64)
LOGITS, Y = PROBA.log(), torch.tensor([0, 1, 1])
OMEGA = [[0.9, 0.1], [0.4, 0.6]]
ONE_STEP = [[297 / 431, 134 / 431], [1309 / 4001, 2692 / 4001]]


@pytest.fixture
def loss():
    return NoiseMatrixLoss(2, noise_matrix=OMEGA)


def test_importing_learners_does_not_load_torch():
    code = "import sys, learners; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_the_loss_and_one_update_match_exact_arithmetic(loss):
    assert loss(LOGITS, Y).item() == pytest.approx(-np.log([0.8, 0.3, 0.55]).mean())
    assert_allclose(loss.wrong_label_proba(LOGITS, Y), [8 / 80, 6 / 30, 1 / 55])
    loss.update()
    assert_allclose(loss.noise_matrix, ONE_STEP, rtol=1e-13)


@pytest.mark.parametrize("prior", ["none", "inferred", "dirichlet", LinearPenalty(9 * np.eye(2))])
def test_epochs_of_batches_are_updates_on_all_rows(prior):
    loss, omega = NoiseMatrixLoss(2, prior=prior, noise_matrix=OMEGA), OMEGA
    for _ in range(3):
        loss(LOGITS[:1], Y[:1])
        loss(LOGITS[1:], Y[1:])
        loss.update()
        omega = update_noise_matrix(PROBA.numpy(), Y.numpy(), omega, prior)
    assert_allclose(loss.noise_matrix, omega)


def test_in_eval_mode_only_gathered_rows_count(loss):
    loss.eval()(LOGITS, 1 - Y)
    with pytest.raises(ValueError, match="no rows were gathered"):
        loss.update()
    loss.gather(LOGITS, Y)
    loss.update()
    assert_allclose(loss.noise_matrix, ONE_STEP)


def test_a_checkpoint_in_mid_epoch_resumes(loss):
    loss(LOGITS[:2], Y[:2])
    resumed = NoiseMatrixLoss(2)
    resumed.load_state_dict(loss.state_dict())
    resumed(LOGITS[2:], Y[2:])
    resumed.update()
    assert_allclose(resumed.noise_matrix, ONE_STEP)


def test_with_the_identity_it_is_cross_entropy():
    value = NoiseMatrixLoss(2, noise_matrix=np.eye(2))(LOGITS, Y)
    assert value.item() == pytest.approx(torch.nn.functional.cross_entropy(LOGITS, Y).item())


def test_gradients_match_finite_differences(loss):
    assert torch.autograd.gradcheck(lambda z: loss(z, Y), LOGITS.clone().requires_grad_())


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_extreme_logits_give_the_limiting_loss_and_a_finite_gradient(loss, dtype):
    logits = torch.tensor([[1e4, -1e4]], dtype=dtype, requires_grad=True)
    value = loss(logits, torch.tensor([1]))
    value.backward()
    assert value.item() == pytest.approx(-np.log(0.1))
    assert logits.grad.isfinite().all()


def test_the_callers_matrices_are_not_modified():
    start = np.array(OMEGA)
    loss = NoiseMatrixLoss(2, noise_matrix=start)
    kept = loss.noise_matrix
    loss(LOGITS, Y.bool())
    loss.update()
    assert start.tolist() == kept.tolist() == OMEGA
    assert_allclose(loss.noise_matrix, ONE_STEP)


@pytest.mark.parametrize("method", ["forward", "gather", "wrong_label_proba"])
@pytest.mark.parametrize(
    ("logits", "y", "error", "message"),
    [
        (LOGITS, torch.tensor([0, 1, 2]), ValueError, "got 2 at row 2"),
        (LOGITS, torch.tensor([-1, 1, 1]), ValueError, "got -1 at row 0"),
        (LOGITS, Y[:2], ValueError, "for 3 rows"),
        (LOGITS[:0], Y[:0], ValueError, "at least one row"),
        (LOGITS[:, :1], Y, ValueError, "each of the 2 classes"),
        (LOGITS * torch.tensor([[1], [torch.nan], [1]]), Y, ValueError, "NaN.*row 1"),
        (LOGITS.long(), Y, TypeError, "floating"),
        (LOGITS, [0, 1, 1], TypeError, "y is a list"),
    ],
)
def test_a_bad_batch_is_named_and_leaves_no_trace(loss, method, logits, y, error, message):
    with pytest.raises(error, match=message):
        getattr(loss, method)(logits, y)
    assert not loss.gathered.any()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"n_classes": 1}, "n_classes"),
        ({"noise_matrix": np.transpose(OMEGA)}, "transpose"),
        ({"noise_matrix": np.eye(3)}, "n_classes is 2"),
        ({"prior": "flat"}, "prior"),
    ],
)
def test_bad_settings_are_named(setting, message):
    with pytest.raises(ValueError, match=message):
        NoiseMatrixLoss(**{"n_classes": 2} | setting)


def test_the_example_network_learns_through_pair_noise():
    # Both thresholds are over four deviations from other seeds' means: about 1 in 10,000 fail.
    example = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "examples" / "cnn.py"))
    task = make_task("digits_898", "pair", 0)
    images, test = (torch.tensor(X).float().reshape(-1, 1, 8, 8) for X in (task.X, task.X_test))
    loss = NoiseMatrixLoss(10)
    *_, network = example["train"](images, torch.tensor(task.given), loss, epochs=15, seed=0)
    assert example["error"](network, test, torch.tensor(task.y_test)) < 0.11
    assert task.matrix_error(loss.noise_matrix.numpy()) < 0.5 * task.matrix_error(np.eye(10))
