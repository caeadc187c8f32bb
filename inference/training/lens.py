"""Fit the linear maps that narrow the CNN's grid and stand in for SigLIP in the light setting."""

import torch
from torch import Tensor

from inference.captioner.decoder import GRID_SIZE
from inference.captioner.eyes import Lens, pooled
from inference.training.linear import principal_axes, ridge

RIDGE = 0.3
CELL_SAMPLE = 40_000


def fit_lens(grids: Tensor, embeddings: Tensor) -> Lens:
    cells = grids.flatten(0, 1)
    cells = cells[:: max(1, len(cells) // CELL_SAMPLE) | 1].float().sqrt()
    axes, variances = principal_axes(cells, GRID_SIZE)
    to_siglip, offset = ridge(pooled(grids), embeddings, RIDGE)
    return Lens(cells.mean(0), axes / variances.mean().sqrt(), to_siglip, offset)


def narrow_all(lens: Lens, grids: Tensor) -> Tensor:
    return torch.cat([lens.narrow(part).half() for part in grids.split(128)])
