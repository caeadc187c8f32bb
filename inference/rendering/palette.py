"""Reduces a clip's frames to 255 colours, keeping one palette for as long as it serves."""

import numpy as np
from PIL import Image

UNCHANGED = 255  # the index that no colour gets, so that it can stand for transparency
_GREYS = np.array([[level] * 3 for level in (0, 85, 170, 255)])  # lettering always has its own
_SAMPLES = 12_000
_CELLS = 2**18  # six bits of each channel


class Quantiser:
    def __init__(self) -> None:
        self._colours = np.zeros((0, 3), np.float32)
        self._index_of_cell = np.full(_CELLS, UNCHANGED, np.uint8)
        self._tolerated_error = -1.0

    def quantise(self, image: Image.Image) -> tuple[np.ndarray, bytes]:
        """The frame's indices, and their palette of 256 RGB triples."""
        pixels = np.frombuffer(image.tobytes("raw", "RGBX"), "<u4")
        # An odd stride does not keep to the same few columns, since widths are even.
        sample = pixels[:: len(pixels) // _SAMPLES | 1].copy()
        if not len(self._colours) or self._error(sample) > self._tolerated_error:
            self._colours = _palette_for(sample)
            self._index_of_cell[:] = UNCHANGED
            self._index_of_cell[[0, _CELLS - 1]] = 0, len(_GREYS) - 1
            self._tolerated_error = 1.5 * self._error(sample) + 3
        palette = self._colours.astype(np.uint8).tobytes().ljust(768, b"\0")
        return self._indices(pixels).reshape(image.height, image.width), palette

    def _indices(self, pixels: np.ndarray) -> np.ndarray:
        """Looks each pixel up by its cell, and searches the palette only for new cells."""
        cells = _cells(pixels)
        indices = self._index_of_cell.take(cells)
        unknown = np.flatnonzero(indices == UNCHANGED)
        if len(unknown):
            new_cells, first = np.unique(cells[unknown], return_index=True)
            self._index_of_cell[new_cells] = _nearest(_rgb(pixels[unknown[first]]), self._colours)
            indices[unknown] = self._index_of_cell[cells[unknown]]
        return indices

    def _error(self, sample: np.ndarray) -> float:
        return float(np.square(self._colours.take(self._indices(sample), 0) - _rgb(sample)).mean())


def _palette_for(sample: np.ndarray) -> np.ndarray:
    """Starts from colours that are both common and far apart, then refines them by k-means."""
    _, members, counts = np.unique(_cells(sample), return_inverse=True, return_counts=True)
    points = _means(_rgb(sample), members, np.ones(len(sample)), len(counts))
    colours = list(_GREYS.astype(np.float32))
    channels = np.ascontiguousarray(points.T)
    distances = np.square(points[:, None] - colours).sum(axis=2).min(axis=1)
    while len(colours) < UNCHANGED and distances.any():
        colours.append(points[np.argmax(distances * counts)])
        np.minimum(distances, np.square(channels - colours[-1][:, None]).sum(axis=0), out=distances)
    palette = np.array(colours)
    for _ in range(2):
        nearest = _nearest(points, palette)
        used = np.unique(nearest[nearest >= len(_GREYS)])
        palette[used] = _means(points, nearest, counts, len(palette))[used]
    return palette.round()


def _means(points: np.ndarray, groups: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    sums = [np.bincount(groups, weights * channel, count) for channel in points.T]
    totals = np.maximum(np.bincount(groups, weights, count), 1)
    return (np.stack(sums, axis=1) / totals[:, None]).astype(np.float32)


def _nearest(points: np.ndarray, colours: np.ndarray) -> np.ndarray:
    half_lengths = np.square(colours).sum(axis=1) / 2
    batches = (points[start : start + 512] for start in range(0, len(points), 512))
    return np.concatenate([(half_lengths - batch @ colours.T).argmin(axis=1) for batch in batches])


def _cells(pixels: np.ndarray) -> np.ndarray:
    return (pixels >> 2 & 0x3F) | (pixels >> 4 & 0xFC0) | (pixels >> 6 & 0x3F000)


def _rgb(pixels: np.ndarray) -> np.ndarray:
    return pixels.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)
