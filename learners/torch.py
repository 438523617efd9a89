"""A loss that learns the labels' noise matrix, for any PyTorch network that outputs logits."""

import numpy as np
from numpy.typing import ArrayLike

from learners.noise_matrix import core
from learners.noise_matrix.checks import Indices, check_columns, check_noise_matrix
from learners.noise_matrix.priors import Prior, as_prior
from learners.validation import Floats, check_count

try:
    import torch
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "learners.torch needs PyTorch; install noiseproof with its torch extra", name=error.name
    ) from error

__all__ = ["NoiseMatrixLoss"]


class NoiseMatrixLoss(torch.nn.Module):
    """Cross-entropy of the given labels, after a noise matrix that is learned alongside.

    Use it in place of ``torch.nn.CrossEntropyLoss`` and call `update` after each epoch. The
    network then models the *true* class. The matrix is a buffer and takes no gradient steps: in
    training mode each call adds its batch to S, and `update` spends S on one multiplicative update.

    Parameters
    ----------
    n_classes : int
    prior : {"inferred", "dirichlet", "none"} or a prior object, default="inferred"
        With fewer than ``4 * n_classes**2`` rows between updates, prefer "dirichlet".
    noise_matrix : array-like of shape (K, K), optional
        Where to start; near the identity by default. Without `update` it stays fixed.

    Attributes
    ----------
    noise_matrix : Tensor of shape (K, K)
        ``[j, k] = P(given k | true j)``. Rows sum to 1.
    """

    noise_matrix: torch.Tensor
    gathered: torch.Tensor

    def __init__(
        self,
        n_classes: int,
        *,
        prior: Prior | str = "inferred",
        noise_matrix: ArrayLike | None = None,
    ) -> None:
        super().__init__()
        if check_count("n_classes", n_classes) < 2:
            raise ValueError(f"n_classes must be at least 2, got {n_classes}")
        if noise_matrix is None:
            noise_matrix = core.initial_matrix(n_classes)
        omega = check_noise_matrix(noise_matrix, "noise_matrix")
        if len(omega) != n_classes:
            raise ValueError(
                f"noise_matrix has shape {omega.shape} but n_classes is {n_classes}; "
                "give one row and one column for each class"
            )
        self.prior = as_prior(prior)
        self.register_buffer("noise_matrix", torch.tensor(omega.copy()))
        self.register_buffer("gathered", torch.zeros_like(self.noise_matrix))

    def forward(self, logits: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        """Return the mean of ``-log Q[n, y[n]]``, for logits (n, K) and class numbers (n,)."""
        proba, columns = self._read(logits, y)
        if self.training:
            self._add(proba, columns)
        # Half precision cannot hold the logarithms of small entries.
        logits = logits.to(torch.promote_types(logits.dtype, torch.float32))
        log_emission = np.log(np.maximum(_to_numpy(self.noise_matrix), core.TINY)).T[columns]
        log_joint = logits.log_softmax(dim=1) + logits.new_tensor(log_emission)
        return -log_joint.logsumexp(dim=1).mean()

    def gather(self, logits: torch.Tensor, y: torch.Tensor) -> None:
        """Add a batch to S in any mode. To use held-out rows only, keep this loss in eval mode."""
        self._add(*self._read(logits, y))

    def update(self) -> None:
        """Take one multiplicative update with the rows gathered since the last, and forget them."""
        if not self.gathered.any():
            raise ValueError(
                "no rows were gathered since the last update; "
                "call the loss in training mode, or gather(logits, y), first"
            )
        omega = core.step(_to_numpy(self.noise_matrix), _to_numpy(self.gathered), self.prior)
        # A new tensor, so that a matrix the caller kept from an earlier epoch stays as it was.
        self.noise_matrix = self.noise_matrix.new_tensor(omega)
        self.gathered.zero_()

    def wrong_label_proba(self, logits: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        """Return the probability that each label is wrong, of shape (n,), with no gradient."""
        wrong = core.wrong_label_probability(*self._read(logits, y), _to_numpy(self.noise_matrix))
        return logits.new_tensor(wrong)

    def _add(self, proba: Floats, y: Indices) -> None:
        S = core.gradient(proba, y, _to_numpy(self.noise_matrix), np.ones(len(y)))
        self.gathered += self.gathered.new_tensor(S)

    def _read(self, logits: torch.Tensor, y: torch.Tensor) -> tuple[Floats, Indices]:
        for name, value in (("logits", logits), ("y", y)):
            if not isinstance(value, torch.Tensor):
                raise TypeError(f"{name} is a {type(value).__name__}; pass a torch.Tensor")
        if not logits.is_floating_point():
            raise TypeError(f"logits have type {logits.dtype}; pass floating-point numbers")
        n_classes = len(self.noise_matrix)
        if logits.ndim != 2 or logits.shape[1] != n_classes or not len(logits):
            raise ValueError(
                f"logits have shape {tuple(logits.shape)}; "
                f"pass at least one row, and a column for each of the {n_classes} classes"
            )
        proba = logits.detach().cpu().double().softmax(dim=1).numpy()
        if not (finite := np.isfinite(proba).all(axis=1)).all():
            raise ValueError(
                f"logits have NaN or infinity at row {finite.argmin()}; "
                "check the inputs, or lower the learning rate"
            )
        return proba, check_columns(y.detach().cpu().numpy(), len(proba), n_classes)


def _to_numpy(buffer: torch.Tensor) -> Floats:
    return buffer.cpu().double().numpy()
