import copy
import json
import os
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


def test_a_checkpoint_of_another_size_or_without_the_matrix_is_refused(loss):
    with pytest.raises(RuntimeError, match=r"shape \(2, 2\) but n_classes is 3"):
        NoiseMatrixLoss(3).load_state_dict(loss.state_dict())
    with pytest.raises(RuntimeError, match=r"Missing.*noise_matrix"):
        loss.load_state_dict({})


def test_a_copy_of_a_model_that_holds_the_loss_loads_into_itself(loss):
    model = torch.nn.ModuleDict({"loss": loss})
    twin = copy.deepcopy(model)
    with torch.inference_mode():
        loss(LOGITS, Y)
        loss.update()
    before = copy.deepcopy(twin.state_dict())
    twin.load_state_dict(model.state_dict())
    model.load_state_dict(before)
    assert_allclose(twin["loss"].noise_matrix, ONE_STEP)
    assert loss.noise_matrix.tolist() == OMEGA


@pytest.mark.parametrize("reduction", ["mean", "sum", "none"])
@pytest.mark.parametrize(("shape", "ignored"), [((9,), -100), ((2, 4), 0), ((2, 3, 4), 255)])
def test_with_the_identity_it_is_cross_entropy(shape, ignored, reduction):
    rng = np.random.default_rng(0)
    logits = torch.tensor(rng.normal(size=(shape[0], 3, *shape[1:])), requires_grad=True)
    y = torch.tensor(rng.choice([0, 1, 2, ignored], shape))
    options = {"ignore_index": ignored, "reduction": reduction}
    ours = NoiseMatrixLoss(3, noise_matrix=np.eye(3), **options)(logits, y)
    theirs = torch.nn.functional.cross_entropy(logits, y, **options)
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(v.sum(), logits) for v in (ours, theirs)))


def test_each_pixel_is_a_row_and_an_ignored_one_is_none():
    loss = NoiseMatrixLoss(2, noise_matrix=OMEGA, ignore_index=255)
    image = torch.cat([LOGITS, torch.full((1, 2), torch.nan)]).T.reshape(1, 2, 2, 2)
    mask = torch.tensor([[[0, 1], [1, 255]]], dtype=torch.uint8)
    assert loss(image, mask).item() == pytest.approx(-np.log([0.8, 0.3, 0.55]).mean())
    assert_allclose(loss.wrong_label_proba(image, mask), [[[8 / 80, 6 / 30], [1 / 55, 0]]])
    loss.update()
    assert_allclose(loss.noise_matrix, ONE_STEP)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_a_cast_loses_nothing_over_many_batches(loss, dtype):
    logits, y = LOGITS.to(dtype).repeat(200, 1), Y.repeat(200)
    loss.to(dtype)
    for _ in range(300):
        loss(logits, y)
    loss.update()
    proba = logits[:3].double().softmax(dim=1)
    expected = update_noise_matrix(proba, Y, OMEGA, sample_weight=[60_000] * 3)
    assert loss.noise_matrix.dtype == dtype
    assert_allclose(loss.state_dict()["noise_matrix"], expected, atol=1e-6)


def test_the_matrix_follows_the_module_and_no_double_precision_buffer_has_to(loss):
    assert torch.float64 not in {buffer.dtype for buffer in loss.buffers()}
    assert loss.to("meta").noise_matrix.is_meta
    assert loss.state_dict()["noise_matrix"].tolist() == OMEGA


@pytest.mark.parametrize("overflow", [torch.inf, torch.nan])
def test_overflowed_logits_let_the_scaler_skip_the_step_and_are_not_gathered(loss, overflow):
    scale = torch.ones(1, requires_grad=True)
    optimiser, scaler = torch.optim.SGD([scale], lr=1), torch.amp.GradScaler("cpu")
    logits, y = torch.cat([LOGITS, torch.tensor([[overflow, 0]])]), torch.tensor([0, 1, 1, 0])
    scaler.scale(loss(scale * logits, y)).backward()
    scaler.step(optimiser)
    assert scale.item() == 1
    with pytest.raises(ValueError, match=r"NaN or infinity at row 3"):
        loss.wrong_label_proba(logits, y)
    loss.update()
    assert_allclose(loss.noise_matrix, ONE_STEP)


# Forked from one fresh interpreter, so that torch is imported once.
TWO_PROCESSES = """
import json, multiprocessing, sys, torch
from learners.torch import NoiseMatrixLoss

store, (logits, y, omega, cases) = sys.argv[1], json.loads(sys.argv[2])
logits, y = torch.tensor(logits), torch.tensor(y)

def train(rank):
    torch.distributed.init_process_group("gloo", init_method=store, rank=rank, world_size=2)
    matrices = []
    for rows, shared in cases:
        loss = NoiseMatrixLoss(2, noise_matrix=omega)
        if rows[rank]:
            loss(logits[rows[rank]], y[rows[rank]])
        loss.update(across_processes=shared)
        matrices.append(loss.noise_matrix.tolist())
    torch.distributed.destroy_process_group()
    return matrices

with multiprocessing.get_context("fork").Pool(2) as pool:
    print(json.dumps(pool.map_async(train, [0, 1], chunksize=1).get(timeout=60)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="forks, and names the loopback interface")
def test_two_processes_update_as_one_with_all_their_rows(tmp_path):
    cases = [([[0], [1, 2]], True), ([[], [0, 1, 2]], True), ([[0, 1, 2], [0]], False)]
    inputs = json.dumps([LOGITS.tolist(), Y.tolist(), OMEGA, cases])
    command = [sys.executable, "-c", TWO_PROCESSES, (tmp_path / "store").as_uri(), inputs]
    output = subprocess.check_output(command, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"})
    first, second = json.loads(output.splitlines()[-1])
    assert_allclose(first, [ONE_STEP] * 3, atol=1e-6)
    assert second[:2] == first[:2]
    assert_allclose(second[2], update_noise_matrix(PROBA[:1], Y[:1], OMEGA), atol=1e-6)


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
        (LOGITS, torch.tensor([0, 0.5, 1]), ValueError, "got 0.5 at row 1"),
        (LOGITS[..., None], Y, ValueError, r"of shape \(3, 1\)"),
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
        ({"reduction": "average"}, "reduction.*'average'"),
        ({"ignore_index": None}, "ignore_index.*None"),
    ],
)
def test_bad_settings_are_named(setting, message):
    with pytest.raises((TypeError, ValueError), match=message):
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
