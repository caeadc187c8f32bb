"""The interface of the animation encoders, which take one frame at a time."""

from contextlib import closing
from typing import Protocol

from PIL import Image

from inference.pictures import Size


class Writer(Protocol):
    @property
    def bytes_so_far(self) -> int: ...

    def add(self, image: Image.Image, start: float, end: float) -> None:
        """Times are in milliseconds from the beginning, so rounding errors do not add up."""

    def finish(self) -> bytes: ...

    def close(self) -> None: ...


def open_writer(extension: str, size: Size) -> closing[Writer]:
    if extension == "gif":
        from inference.rendering.gif import GifWriter

        return closing(GifWriter(size))
    from inference.rendering.video import VideoWriter

    return closing(VideoWriter(extension, size))
