"""The two linear fits that training needs."""

import torch
from torch import Tensor


def principal_axes(rows: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The `count` directions of most variance as columns, and the variance along each."""
    variances, axes = torch.linalg.eigh(rows.T.cov())
    return axes[:, -count:].flip(1), variances[-count:].flip(0)


def ridge(inputs: Tensor, targets: Tensor, strength: float) -> tuple[Tensor, Tensor]:
    """A matrix and an offset for which `inputs @ matrix + offset` is near `targets`."""
    centred = inputs - inputs.mean(0)
    gram = centred.T @ centred + strength * torch.eye(inputs.shape[1])
    matrix = torch.linalg.solve(gram, centred.T @ (targets - targets.mean(0)))
    return matrix, targets.mean(0) - inputs.mean(0) @ matrix
