"""Draws a fitted block of text once, as an RGBA image that any number of frames can share."""

import math

import numpy as np
import uharfbuzz as hb
from PIL import Image, ImageChops

from inference.rendering.fonts import EMOJI
from inference.rendering.shaping import Glyph, ink_of
from inference.rendering.typesetting import Block


def draw(block: Block, colour: str = "white") -> Image.Image:
    """Outlined blocks are always white in black."""
    size = block.width, block.height
    pen = hb.RasterDraw()
    emoji = []
    for glyph in block.glyphs:
        if glyph.font.typeface == EMOJI:
            emoji.append(glyph)
        else:
            pen.transform = _transform(glyph, block)
            pen.draw_glyph(glyph.font.outlines, glyph.code)
    pen.extents = hb.RasterExtents(0, -block.height, *size, 0)
    letters = _image(pen.render(), "L", "L")
    colours = _paint(emoji, block) if emoji else None
    if block.outline:
        outline = _grown(letters, block.outline)
        if colours:  # emoji have a thin outline already
            outline = ImageChops.lighter(
                outline, _grown(colours.getchannel("A"), block.outline // 3)
            )
        result = Image.merge("RGBA", (letters, letters, letters, outline))
    else:
        result = Image.new("RGBA", size, colour)
        result.putalpha(letters)
    if colours:
        result.alpha_composite(colours)
    return result


def _transform(glyph: Glyph, block: Block) -> tuple[float, ...]:
    across, up = glyph.font.scale
    x, y = glyph.x * block.em + block.border, glyph.y * block.em - block.border
    return across * block.em, 0, 0, up * block.em, x, y


def _paint(emoji: list[Glyph], block: Block) -> Image.Image:
    layer = Image.new("RGBA", (block.width, block.height))
    brush = hb.RasterPaint()
    for glyph in emoji:
        left, bottom, right, top = (side * block.em for side in ink_of(glyph))
        x, y = math.floor(left) + block.border, math.floor(bottom) - block.border
        width, height = math.ceil(right - left) + 1, math.ceil(top - bottom) + 1
        brush.transform = _transform(glyph, block)
        brush.extents = hb.RasterExtents(x, y, width, height, 0)
        brush.paint_glyph(glyph.font.outlines, glyph.code)
        if painted := brush.render():
            layer.alpha_composite(_image(painted, "RGBA", "BGRa"), (x, -y - height))
    return layer


def _image(raster: hb.RasterImage, mode: str, layout: str) -> Image.Image:
    extents = raster.extents
    size = extents.width, extents.height
    return Image.frombytes(mode, size, raster.buffer, "raw", layout, extents.stride, -1)


def _grown(mask: Image.Image, radius: int) -> Image.Image:
    """Dilates by a disc, which keeps edges smooth and corners round.

    The rows are treated as one long row: the mask's empty border keeps them apart.
    """
    source = np.asarray(mask).ravel()
    widened, reach = source.copy(), 0
    result = source.copy()
    for rows in range(radius, -1, -1):
        while reach < int(math.sqrt((radius + 0.4) ** 2 - rows**2)):
            reach += 1
            _spread(widened, source, reach)
        _spread(result, widened, rows * mask.width)
    return Image.fromarray(result.reshape(mask.height, mask.width))


def _spread(target: np.ndarray, source: np.ndarray, shift: int) -> None:
    length = len(source) - shift
    np.maximum(target[shift:], source[:length], out=target[shift:])
    np.maximum(target[:length], source[shift:], out=target[:length])
