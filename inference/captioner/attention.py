"""A picture of where the CNN sees a scene."""

import io
import math

import torch
from PIL import Image, ImageEnhance, ImageOps
from torch import Tensor

from inference.captioner.eyes import Lens, Sight
from inference.orders import Rendered

MAP_SIDE = 512
GLOW = (255, 196, 0)


def scene_evidence(lens: Lens, sight: Sight, scene: Tensor) -> Tensor:
    """How much each cell of the grid speaks for a scene, from 0 at the median to 1.

    The LSTM's own attention is no use here: it rests on the scenes, and is nearly flat on the grid.
    """
    cells = sight.grid @ (lens.cell_axes.T @ (lens.to_siglip @ scene))
    cells = (cells - cells.median()).clamp(min=0)
    side = math.isqrt(len(cells))
    return (cells / cells.max().clamp(min=1e-12)).view(side, side)


def draw_spotlight(image: Image.Image, attention: Tensor) -> Rendered:
    image = ImageOps.contain(image, (MAP_SIDE, MAP_SIDE))
    levels = Image.fromarray((attention.sqrt() * 255).to(torch.uint8).numpy())
    dimmed = ImageEnhance.Brightness(image.convert("L")).enhance(0.35).convert("RGB")
    lit = Image.blend(image, Image.new("RGB", image.size, GLOW), 0.2)
    jpeg = io.BytesIO()
    mask = levels.resize(image.size, Image.Resampling.BICUBIC)
    Image.composite(lit, dimmed, mask).save(jpeg, "JPEG", quality=88)
    return Rendered(jpeg.getvalue(), "jpg", "image/jpeg", *image.size, animated=False)
