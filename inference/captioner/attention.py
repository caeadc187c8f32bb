"""A picture of where the LSTM looked."""

import io

import torch
from PIL import Image, ImageEnhance, ImageOps
from torch import Tensor

from inference.captioner.decoder import GRID_CELLS, Decoder, Memory
from inference.captioner.search import Words
from inference.orders import Rendered

MAP_SIDE = 512
GLOW = (255, 196, 0)


@torch.inference_mode()
def attention_on_grid(decoder: Decoder, memory: Memory, words: Words) -> Tensor:
    """The attention that each cell got over the whole sentence, scaled to peak at 1."""
    tokens = torch.tensor([decoder.vocabulary.encode(words)[:-1]])
    cells = decoder(tokens, memory)[1][0, :, :GRID_CELLS].sum(0)
    cells = cells - cells.min()
    side = int(GRID_CELLS**0.5)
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
