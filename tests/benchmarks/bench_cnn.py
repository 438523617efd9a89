"""The example's network on 2,000 MNIST images with 30% pair noise, with and without the loss.

Both runs of a seed share their sample, labels, initial weights and batches. The error is on
2,000 other images. MNIST is by LeCun, Cortes and Burges.
"""

import argparse
import runpy
import time
from pathlib import Path

import numpy as np
import torch
from noise_matrix_settings import mean_and_error, noise_model, print_header, print_row

from learners.torch import NoiseMatrixLoss

EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "examples" / "cnn.py"))


def run(images, y, seed, loss, epochs):
    """Return the test error after each epoch, and the CPU time of training alone."""
    rng = np.random.default_rng(seed)
    training, test = rng.permutation(len(y))[:4000].reshape(2, 2000)
    given = torch.tensor(noise_model("pair", 10).corrupt(None, y[training], rng))
    errors, seconds, start = [], 0.0, time.process_time()
    for network in EXAMPLE["train"](images[training], given, loss, epochs=epochs, seed=seed):
        seconds += time.process_time() - start
        errors.append(100 * EXAMPLE["error"](network, images[test], torch.tensor(y[test])))
        start = time.process_time()
    return errors, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds mnist_test_10k.npz")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5))
    parser.add_argument("--epochs", type=int, default=12)
    options = parser.parse_args()
    torch.set_num_threads(1)
    data = np.load(options.data / "mnist_test_10k.npz")
    images = torch.tensor(data["X"] / 255, dtype=torch.float32).reshape(-1, 1, 28, 28)
    y = data["y"].astype(np.int64)

    print_header(
        "loss", "error %, last epoch", "by seed", "best epoch on the test labels", "seconds"
    )
    losses = {
        "cross-entropy": torch.nn.CrossEntropyLoss,
        "noise matrix": lambda: NoiseMatrixLoss(10),
    }
    for name, make_loss in losses.items():
        runs = [run(images, y, seed, make_loss(), options.epochs) for seed in options.seeds]
        errors, seconds = map(np.array, zip(*runs, strict=True))
        print_row(
            *(name, mean_and_error(errors[:, -1], 1), ", ".join(f"{e:.1f}" for e in errors[:, -1])),
            *(mean_and_error(errors.min(axis=1), 1), f"{seconds.mean():.1f}"),
        )


if __name__ == "__main__":
    main()
