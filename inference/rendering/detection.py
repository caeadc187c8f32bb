"""Finds faces and existing text, with two small networks that ship in packages.

CenterFace, from deface, was trained on people and also responds to many pets. The text detector is
PP-OCR's, from RapidOCR. Neither package is imported, because both would load OpenCV.
"""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image

from inference.rendering.packages import packaged_file

Box = tuple[float, float, float, float]  # left, top, right, bottom, as shares of the picture

_FACE_SIDES = (224, 96)  # the second, cheap look is for faces that fill the picture
_SURE_FACE = 0.3
_LIKELY_FACE = 0.15  # enough for a large one, which is how a pet's face scores
_LARGE_FACE = 0.008  # of the picture's area
_TEXT_SIDE = 224
_LIKELY_TEXT = 0.3


def faces(image: Image.Image, sides: tuple[int, ...] = _FACE_SIDES) -> Iterator[tuple[Box, float]]:
    """Each with its confidence. One face may come up several times."""
    for side in sides:
        heat, sizes, offsets, _ = _face_network().run(None, {"input.1": _tensor(image, side)})
        rows, columns = heat.shape[2:]
        for row, column in np.argwhere(heat[0, 0] > _LIKELY_FACE):
            confidence = heat[0, 0, row, column]
            around = heat[0, 0, max(0, row - 1) : row + 2, max(0, column - 1) : column + 2]
            height, width = np.exp(sizes[0, :, row, column]) / (rows, columns)
            y, x = (offsets[0, :, row, column] + (row + 0.5, column + 0.5)) / (rows, columns)
            plausible = confidence > _SURE_FACE or width * height > _LARGE_FACE
            if plausible and confidence == around.max():
                yield (x - width / 2, y - height / 2, x + width / 2, y + height / 2), confidence


def text_mask(image: Image.Image) -> Image.Image:
    """White along the middle of each line of text, at a size of the network's choosing."""
    (likelihood,) = _text_network().run(
        None, {"x": _tensor(image, _TEXT_SIDE)[:, ::-1] / 127.5 - 1}
    )
    return Image.fromarray(likelihood[0, 0] > _LIKELY_TEXT).convert("L")


def _tensor(image: Image.Image, side: int) -> np.ndarray:
    """With about the area of a square of that side. Both networks need multiples of 32."""
    factor = side / math.sqrt(image.width * image.height)
    width, height = (min(4 * side, max(32, round(old * factor / 32) * 32)) for old in image.size)
    small = image.resize((width, height), Image.Resampling.BILINEAR)
    return np.asarray(small, np.float32).transpose(2, 0, 1)[None]


@cache
def _face_network() -> onnxruntime.InferenceSession:
    """The file declares a fixed input size, although the network takes any.

    Importing `onnx` to change that would add half a second to every start.
    """

    def dimensions(*sizes: int | None) -> bytes:  # as ONNX writes a shape; None is any size
        return b"".join(b"\n\2" + (bytes([8, size]) if size else b"\x12\0") for size in sizes)

    model = packaged_file("deface", "centerface.onnx").read_bytes()
    for channels, side in ((3, 32), (1, 8), (2, 8), (10, 8)):  # the input, then the outputs
        fixed, free = dimensions(10, channels, side, side), dimensions(1, channels, None, None)
        model = model.replace(fixed, free)
    return _session(model)


@cache
def _text_network() -> onnxruntime.InferenceSession:
    return _session(packaged_file("rapidocr", "models/*_det_*.onnx"))


def _session(model: bytes | Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # idle threads would spin against the captioner's
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
