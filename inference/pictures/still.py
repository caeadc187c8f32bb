"""A picture of one frame, decoded once and no larger than a meme needs."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property

from PIL import Image

from inference.pictures import checks, colour
from inference.pictures.orientation import exif_turn, turned
from inference.pictures.picture import Frame, Picture, Size, resized, scaled

_LEAST_LONG_SIDE = 512
_MOST_LONG_SIDE = 4096
_MOST_PIXELS = 3_200_000


class Still(Picture):
    animated = False

    def __init__(self, reopen: Callable[[], Image.Image]) -> None:
        self._reopen = reopen

    @property
    def size(self) -> Size:
        return self.image.size

    def frames(self) -> Iterator[Frame]:
        yield Frame(self.image, 0, 1)

    def _samples(self) -> list[Image.Image]:
        return [self.image]

    @cached_property
    def image(self) -> Image.Image:
        with checks.decoding():
            source = self._reopen()
            if (excess := _excess(source.size)) > 1:  # JPEG decodes straight to 1/2, 1/4 or 1/8
                divisor = 2 ** math.ceil(math.log2(excess))
                source.draft(
                    None, (max(1, source.width // divisor), max(1, source.height // divisor))
                )
            source.load()
            turn = exif_turn(source)
            image = colour.eight_bit(source)
            if (excess := _excess(image.size)) > 1:
                image = image.reduce(excess)
            image = colour.opaque_srgb(image, source.info, colour.backdrop_for(image))
            image = turned(image, turn)
        return resized(image, scaled(image.size, max(1, _LEAST_LONG_SIDE / max(image.size))))


def _excess(size: Size) -> int:
    """The whole number by which to divide each side."""
    return math.ceil(max(math.sqrt(size[0] * size[1] / _MOST_PIXELS), max(size) / _MOST_LONG_SIDE))
