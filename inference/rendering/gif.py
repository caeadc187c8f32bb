"""Writes a GIF frame by frame. Pillow's own writer would hold every frame in memory."""

import io
import struct

import numpy as np
from PIL import GifImagePlugin, Image

from inference.pictures import Size
from inference.rendering.palette import UNCHANGED, Quantiser

_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_LEAVE_IN_PLACE = 1
_DELAYS = (20, 655_350)  # milliseconds that a GIF can state and viewers respect


class GifWriter:
    def __init__(self, size: Size) -> None:
        self._size = size
        self._file = io.BytesIO()
        self._quantiser = Quantiser()
        self._first_palette = b""
        self._shown: tuple[np.ndarray, bytes] | None = None

    @property
    def bytes_so_far(self) -> int:
        return self._file.tell()

    def add(self, image: Image.Image, start: float, end: float) -> None:
        indices, palette = self._quantiser.quantise(image)
        if self._shown is None:
            screen = struct.pack("<HHBBB", *self._size, 0xF7, 0, 0)
            self._file.write(b"GIF89a" + screen + palette + _LOOP_FOREVER)
            self._first_palette = palette
        patch, corner, options = indices, (0, 0), {}
        if self._shown and self._shown[1] == palette:
            patch, corner = _changes(self._shown[0], indices)
            options = {"transparency": UNCHANGED}
        self._shown = indices, palette
        frame = Image.fromarray(patch)
        frame.putpalette(palette)
        delay = 10 * (int(end / 10 + 0.5) - int(start / 10 + 0.5))
        chunks = GifImagePlugin.getdata(
            frame,
            corner,
            duration=min(max(delay, _DELAYS[0]), _DELAYS[1]),
            disposal=_LEAVE_IN_PLACE,
            include_color_table=palette != self._first_palette,
            **options,
        )
        self._file.writelines(chunks)
        chunks.clear()  # the list belongs to a class, which only the cycle collector would free

    def finish(self) -> bytes:
        return self._file.getvalue() + b";"

    def close(self) -> None:
        self._file.close()


def _changes(before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, tuple[int, int]]:
    """The smallest patch that turns one frame into the next, and its corner."""
    changed = before != after
    rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
    if not len(rows):
        return after[:1, :1], (0, 0)
    area = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    patch, changed = after[area], changed[area]
    if np.count_nonzero(changed) < changed.size / 2:  # scattered holes would compress worse
        patch = np.where(changed, patch, np.uint8(UNCHANGED))
    return patch, (int(columns[0]), int(rows[0]))
