"""What stills, animations and videos have in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from PIL import Image, ImageChops, ImageStat

Size = tuple[int, int]

VIEW_SIDE = 256
VIEW_MOMENTS = (1 / 6, 1 / 2, 5 / 6)
_CLIP_SIDES = (320, 640)  # the least and the most for a clip's long side
_CLIP_PIXELS = 640 * 480


class Frame(NamedTuple):
    image: Image.Image  # RGB; a still hands out the same one each time, so copy before drawing
    milliseconds: float
    progress: float  # the share of the picture that has been read, with this frame


class Picture(ABC):
    """Upright, opaque and in sRGB, at a size that suits a meme."""

    animated: bool

    @property
    @abstractmethod
    def size(self) -> Size: ...

    @abstractmethod
    def frames(self) -> Iterator[Frame]:
        """Decodes one frame at a time, from the start at every call."""

    @abstractmethod
    def _samples(self) -> list[Image.Image]:
        """A still itself, or a clip's frames at `VIEW_MOMENTS`."""

    def views(self) -> list[Image.Image]:
        """Small images for the models: up to three of a clip, the most representative first."""
        return list(self._views)

    @cached_property
    def _views(self) -> list[Image.Image]:
        views = [image.reduce(max(1, min(image.size) // VIEW_SIDE)) for image in self._samples()]
        return _by_typicality(views) if len(views) > 1 else views


def _by_typicality(views: list[Image.Image]) -> list[Image.Image]:
    """The view most like the others comes first, and blank ones, as in a fade, last."""
    thumbnails = [view.resize((16, 16), Image.Resampling.BOX) for view in views]

    def rank(index: int) -> tuple[bool, float]:
        own = thumbnails[index]
        differences = (ImageStat.Stat(ImageChops.difference(own, other)) for other in thumbnails)
        return max(ImageStat.Stat(own).stddev) < 4, sum(sum(each.mean) for each in differences)

    return [views[index] for index in sorted(range(len(views)), key=rank)]


def scaled(size: tuple[float, float], factor: float, step: int = 1) -> Size:
    width, height = (max(1, round(side * factor / step)) * step for side in size)
    return width, height


def clip_size(size: tuple[float, float]) -> Size:
    """Both sides are even, as H.264 needs."""
    least, most = _CLIP_SIDES
    # A long, thin clip may pass the usual long side, so that its short side stays of use.
    shrink = max(most / max(size), min(least / 2 / min(size), 3 * most / max(size)))
    shrink = min(1, shrink, math.sqrt(_CLIP_PIXELS / (size[0] * size[1])))
    return scaled(size, max(least / max(size), shrink), step=2)


def resized(image: Image.Image, size: Size) -> Image.Image:
    if image.size == size:
        return image
    return image.resize(size, Image.Resampling.BICUBIC, reducing_gap=1.0)
