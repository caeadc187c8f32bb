"""From pictures to what the decoders read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image
from torch import Tensor, inference_mode
from torch.nn.functional import normalize

from inference.captioner.encoders import Cnn, SiglipImages, to_pixels
from inference.checkpoints import load_checkpoint, save_checkpoint

FILE = "lens.safetensors"


@dataclass(frozen=True)
class Sight:
    grid: Tensor  # (49, 256), from the CNN
    embedding: Tensor  # (768,), in SigLIP's space


@dataclass(frozen=True)
class Lens:
    """Two linear maps of the CNN's output, fitted on the training pictures."""

    cell_mean: Tensor
    cell_axes: Tensor
    to_siglip: Tensor
    siglip_mean: Tensor

    def narrow(self, grids: Tensor) -> Tensor:
        return (grids.float().sqrt() - self.cell_mean) @ self.cell_axes

    def guess_siglip(self, grids: Tensor) -> Tensor:
        return normalize(pooled(grids) @ self.to_siglip + self.siglip_mean, dim=-1)

    def save(self, weights: Path) -> None:
        save_checkpoint(weights / FILE, vars(self), {})

    @classmethod
    def load(cls, weights: Path) -> "Lens":
        return cls(**load_checkpoint(weights / FILE)[0])


def pooled(grids: Tensor) -> Tensor:
    # The root tames the few very large activations that would otherwise decide a linear fit.
    return normalize(grids.mean(-2).float().sqrt(), dim=-1)


class Eyes:
    def __init__(self, weights: Path, light: bool) -> None:
        self.lens = Lens.load(weights)
        self.cnn = Cnn()
        self.siglip = None if light else SiglipImages()

    @inference_mode()
    def see(self, views: Sequence[Image.Image]) -> Sight:
        """`views` is a still, or frames of one clip with the most typical first."""
        pixels = to_pixels(views)
        grids = self.cnn(pixels[:1] if self.siglip else pixels)
        embeddings = self.siglip(pixels) if self.siglip else self.lens.guess_siglip(grids)
        return Sight(self.lens.narrow(grids[0]), normalize(embeddings.mean(0), dim=0))
