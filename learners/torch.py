"""A loss that learns the labels' noise matrix, for any PyTorch network that outputs logits."""

from numbers import Integral
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from learners.noise_matrix import core
from learners.noise_matrix.checks import check_noise_matrix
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
    network then models the *true* class. The matrix takes no gradient steps: in training mode each
    call adds its batch to S, and `update` spends S on one multiplicative update.

    Logits have shape (n, K) or (n, K, d1, d2, ...), and labels the same shape without K. The loss
    is computed on the logits' device, in at least single precision. The matrix and S stay in double
    precision however the module is cast, and are saved in its ``state_dict``.

    Parameters
    ----------
    n_classes : int
    prior : {"inferred", "dirichlet", "none"} or a prior object, default="inferred"
        With fewer than ``4 * n_classes**2`` rows between updates, prefer "dirichlet".
    noise_matrix : array-like of shape (K, K), optional
        Where to start; near the identity by default. Without `update` it stays fixed.
    ignore_index : int, default=-100
        A label that adds nothing to the loss, its gradient or the matrix.
    reduction : {"mean", "sum", "none"}, default="mean"
        The mean is over the labels that are not ignored.
    """

    prior: Prior
    ignore_index: int
    reduction: str

    def __init__(
        self,
        n_classes: int,
        *,
        prior: Prior | str = "inferred",
        noise_matrix: ArrayLike | None = None,
        ignore_index: int = -100,
        reduction: Literal["mean", "sum", "none"] = "mean",
    ) -> None:
        super().__init__()
        if check_count("n_classes", n_classes) < 2:
            raise ValueError(f"n_classes must be at least 2, got {n_classes}")
        if noise_matrix is None:
            noise_matrix = core.initial_matrix(n_classes)
        omega = check_noise_matrix(noise_matrix, "noise_matrix", n_classes)
        if not isinstance(ignore_index, Integral):
            raise TypeError(f"ignore_index must be a whole number, got {ignore_index!r}")
        if reduction not in ("mean", "sum", "none"):
            raise ValueError(f"reduction must be 'mean', 'sum' or 'none', got {reduction!r}")
        self.prior = as_prior(prior)
        self.ignore_index, self.reduction = int(ignore_index), reduction
        self._keep(omega.copy(), np.zeros_like(omega))

    def _keep(self, omega: Floats, S: Floats) -> None:
        # Buffers would be rounded by a cast, refused by MPS, and overwritten with the first
        # process's by DistributedDataParallel.
        self._arrays = {"noise_matrix": omega, "gathered": S}
        self.register_state_dict_post_hook(_save_arrays)
        self.register_load_state_dict_pre_hook(_load_arrays)
        # These follow the module's device, and have the same dtype once it has been cast.
        self.register_buffer("_single", torch.empty(0, dtype=torch.float32), persistent=False)
        self.register_buffer("_half", torch.empty(0, dtype=torch.float16), persistent=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({"ignore_index": -100, "reduction": "mean"} | state)
        if "_arrays" not in state:  # A module that was pickled with its state in buffers.
            buffers = dict(self.named_buffers(recurse=False))
            for name in buffers:
                delattr(self, name)
            self._keep(_to_numpy(buffers["noise_matrix"]), _to_numpy(buffers["gathered"]))
            self.to(buffers["noise_matrix"])

    @property
    def noise_matrix(self) -> torch.Tensor:
        """``[j, k] = P(given k | true j)``, on the module's device and in its dtype."""
        return self._as_tensor("noise_matrix")

    @noise_matrix.setter
    def noise_matrix(self, value: torch.Tensor) -> None:
        self._arrays["noise_matrix"] = _to_numpy(value)

    @property
    def gathered(self) -> torch.Tensor:
        """S, summed over this process's rows since the last `update`."""
        return self._as_tensor("gathered")

    def forward(self, logits: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        """Return ``-log Q[n, y[n]]``, reduced, for logits and class numbers.

        Logits that overflowed give a loss that is not finite, so that ``GradScaler`` can skip the
        step. Their rows are not gathered.
        """
        log_joint, labels, counted = self._read(logits, y)
        if self.training:
            self._add(log_joint, labels)
        losses = -log_joint.logsumexp(dim=1)
        if self.reduction == "none":
            return _spread(losses, counted)
        return losses.mean() if self.reduction == "mean" else losses.sum()

    def gather(self, logits: torch.Tensor, y: torch.Tensor) -> None:
        """Add a batch to S in any mode. To use held-out rows only, keep this loss in eval mode."""
        log_joint, labels, _ = self._read(logits, y)
        self._add(log_joint, labels)

    def update(self, *, across_processes: bool = True) -> None:
        """Take one multiplicative update with the rows gathered since the last, and forget them.

        Under ``torch.distributed`` it sums the rows of all processes, so each must call it.
        With ``across_processes=False`` it uses this process's rows alone.
        """
        omega, S = self._arrays["noise_matrix"], self._arrays["gathered"]
        if across_processes:
            S = _sum_over_processes(S)
        if not S.any():
            raise ValueError(
                "no rows were gathered since the last update; call the loss in training mode, "
                "or gather(logits, y), on finite logits first"
            )
        # New arrays, so that a matrix the caller kept from an earlier epoch stays as it was.
        self._arrays = {"noise_matrix": core.step(omega, S, self.prior), "gathered": 0 * omega}

    def wrong_label_proba(self, logits: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        """Return the probability that each label is wrong, in the shape of y, with no gradient.

        It is 0 for an ignored label.
        """
        log_joint, labels, counted = self._read(logits, y)
        # Summing the other classes keeps small probabilities distinct, which 1 - p would not.
        others = log_joint.detach().softmax(dim=1).scatter(1, labels[:, None], 0)
        wrong = _spread(others.sum(dim=1).clamp(max=1), counted)
        if wrong.isnan().any():
            raise ValueError(
                f"logits have NaN or infinity at row {wrong.isnan().nonzero()[0, 0]}; "
                "check the inputs, or lower the learning rate"
            )
        return wrong.to(logits.dtype)

    def _as_tensor(self, name: str) -> torch.Tensor:
        single, half = self._single, self._half
        dtype = single.dtype if single.dtype == half.dtype else _widest_dtype(single.device)
        return torch.from_numpy(self._arrays[name]).to(dtype).to(single.device)

    def _floored_matrix(self) -> Floats:
        return np.maximum(self._arrays["noise_matrix"], core.TINY)

    def _add(self, log_joint: torch.Tensor, labels: torch.Tensor) -> None:
        # Each row's posterior is at most 1, where its share of S could overflow.
        posterior = log_joint.detach().softmax(dim=1).nan_to_num(0)
        posterior = posterior.to(_widest_dtype(posterior.device))
        omega = self._floored_matrix()
        counts = posterior.new_zeros(omega.shape).index_add(0, labels, posterior)
        self._arrays["gathered"] = self._arrays["gathered"] + _to_numpy(counts).T / omega

    def _read(
        self, logits: torch.Tensor, y: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Return ``log(P[n, j] * omega[j, y[n]])`` and y where y counts, and where that is."""
        omega = self._floored_matrix()
        _check_shapes(logits, y, len(omega))
        y = y.to(logits.device)
        labels = y.long()
        counted = labels != self.ignore_index
        unknown = (labels != y) | (counted & ((labels < 0) | (labels >= len(omega))))
        if unknown.any():
            raise ValueError(
                f"y must hold class numbers from 0 to {len(omega) - 1}, got {y[unknown][0].item()} "
                f"at row {unknown.nonzero()[0, 0]}; to skip a label, pass it as ignore_index"
            )
        # Half precision cannot hold the logarithms of small entries.
        dtype = torch.promote_types(logits.dtype, torch.float32)
        rows, labels = logits.movedim(1, -1)[counted].to(dtype), labels[counted]
        log_emission = rows.new_tensor(np.log(omega)).T[labels]
        return rows.log_softmax(dim=1) + log_emission, labels, counted


def _check_shapes(logits: torch.Tensor, y: torch.Tensor, n_classes: int) -> None:
    for name, value in (("logits", logits), ("y", y)):
        if not isinstance(value, torch.Tensor):
            raise TypeError(f"{name} is a {type(value).__name__}; pass a torch.Tensor")
    if not logits.is_floating_point():
        raise TypeError(f"logits have type {logits.dtype}; pass floating-point numbers")
    if logits.ndim < 2 or logits.shape[1] != n_classes or not len(logits):
        raise ValueError(
            f"logits have shape {tuple(logits.shape)}; pass at least one row, "
            f"and each of the {n_classes} classes along the second axis"
        )
    expected = (len(logits), *logits.shape[2:])
    if y.shape != expected:
        raise ValueError(
            f"y has shape {tuple(y.shape)} for {len(logits)} rows of logits; "
            f"give class numbers of shape {expected}"
        )


def _spread(values: torch.Tensor, counted: torch.Tensor) -> torch.Tensor:
    """Return the values in their labels' places, and 0 for the ignored labels."""
    return values.new_zeros(counted.shape).masked_scatter(counted, values)


def _widest_dtype(device: torch.device) -> torch.dtype:
    return torch.float32 if device.type == "mps" else torch.float64


def _to_numpy(tensor: torch.Tensor) -> Floats:
    return tensor.detach().cpu().double().numpy().copy()


def _sum_over_processes(S: Floats) -> Floats:
    if not (torch.distributed.is_available() and torch.distributed.is_initialized()):
        return S
    # As objects, since each backend takes tensors on other devices.
    parts = [S] * torch.distributed.get_world_size()
    torch.distributed.all_gather_object(parts, S)
    return np.sum(parts, axis=0)


def _save_arrays(loss: NoiseMatrixLoss, state: dict[str, Any], prefix: str, _: Any) -> None:
    for name, array in loss._arrays.items():
        state[prefix + name] = torch.from_numpy(array)


def _load_arrays(
    loss: NoiseMatrixLoss,
    state: dict[str, Any],
    prefix: str,
    _metadata: Any,
    _strict: bool,
    missing: list[str],
    _unexpected: list[str],
    errors: list[str],
) -> None:
    for name, array in loss._arrays.items():
        saved = state.pop(prefix + name, None)
        if saved is None:
            missing.append(prefix + name)
        elif saved.shape != array.shape:
            errors.append(
                f"{prefix + name} was saved with shape {tuple(saved.shape)} but n_classes is "
                f"{len(array)}; load it into a loss with as many classes"
            )
        else:
            loss._arrays[name] = _to_numpy(saved)
