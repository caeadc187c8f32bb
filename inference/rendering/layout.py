"""Where the picture and its text go, and how each frame is put together."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from PIL import Image, ImageDraw

from inference.pictures import Size
from inference.rendering import lettering
from inference.rendering.typesetting import Block


class Label(NamedTuple):
    block: Block
    x: int
    y: int
    colour: str = "white"

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.x, self.y, self.x + self.block.width, self.y + self.block.height


@dataclass(frozen=True)
class Layout:
    size: Size
    background: str
    picture_at: tuple[int, int]
    labels: list[Label]
    keyline: int = 0  # the width of a white line around the picture

    def padded(self, max_aspect_ratio: float | None, step: int) -> "Layout":
        """With no side too long for the other, and each a multiple of `step`."""
        width, height = size = padded_size(self.size, max_aspect_ratio, step)
        across, down = (width - self.size[0]) // 2, (height - self.size[1]) // 2
        labels = [label._replace(x=label.x + across, y=label.y + down) for label in self.labels]
        picture_at = self.picture_at[0] + across, self.picture_at[1] + down
        return Layout(size, self.background, picture_at, labels, self.keyline)

    def composer(self, picture_size: Size) -> Callable[[Image.Image], Image.Image]:
        """Draws the text, and returns what turns a frame of the picture into one of the meme."""
        drawn = [(lettering.draw(block, colour), (x, y)) for block, x, y, colour in self.labels]
        mount = None if self.size == picture_size else self._mount(picture_size)

        def compose(frame: Image.Image) -> Image.Image:
            canvas = (mount or frame).copy()
            if mount:
                canvas.paste(frame, self.picture_at)
            for text, corner in drawn:
                canvas.paste(text, corner, text)
            return canvas

        return compose

    def _mount(self, picture_size: Size) -> Image.Image:
        mount = Image.new("RGB", self.size, self.background)
        if self.keyline:
            (left, top), (width, height), out = self.picture_at, picture_size, 3 * self.keyline
            box = left - out, top - out, left + width + out - 1, top + height + out - 1
            ImageDraw.Draw(mount).rectangle(box, outline="white", width=self.keyline)
        return mount


def padded_size(size: Size, max_aspect_ratio: float | None, step: int) -> Size:
    longest = math.ceil(max(size) / step) * step
    least = longest / max_aspect_ratio if max_aspect_ratio else 0
    width, height = (math.ceil(max(side, least) / step) * step for side in size)
    return width, height
