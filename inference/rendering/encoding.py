"""Encodes a laid-out meme, and shrinks it until its destination will take it."""

import io
import math
from collections.abc import Callable, Iterable, Iterator

from PIL import Image

from inference import limits
from inference.errors import BadInput
from inference.orders import ANIMATION_FORMATS, STILL_FORMATS, Rendered, Target
from inference.pictures import Frame, Picture, Size
from inference.pictures.checks import DAMAGED
from inference.pictures.picture import resized, scaled
from inference.rendering.layout import Layout, padded_size

_QUALITIES = (88, 75, 60)
_LEAST_LONG_SIDE = 64
_QUICKEST_FRAME = 19.5  # milliseconds; a GIF can go no faster than 50 frames a second
_SLOWEST_FRAME = 79.5  # to which a clip is thinned before it is made smaller


Compose = Callable[[Image.Image], Image.Image]


def encode(picture: Picture, layout: Layout, target: Target) -> Rendered:
    formats = ANIMATION_FORMATS if picture.animated else STILL_FORMATS
    extension = target.animation_format if picture.animated else target.still_format
    extension = "jpg" if extension == "jpeg" else extension
    if extension not in formats:
        kind = "An animated" if picture.animated else "A still"
        raise BadInput(f"{kind} meme can be saved as {', '.join(formats)}, not as {extension}.")
    layout = layout.padded(target.max_aspect_ratio, 2 if picture.animated else 1)
    compose = layout.composer(picture.size)
    fit = _fit_animation if picture.animated else _fit_still
    data, size = fit(picture, compose, layout.size, extension, target)
    return Rendered(data, extension, formats[extension], *size, picture.animated)


def _fit_still(
    picture: Picture, compose: Compose, size: Size, extension: str, target: Target
) -> tuple[bytes, Size]:
    meme = compose(next(picture.frames()).image)
    qualities = list(_QUALITIES[:1] if extension == "png" else _QUALITIES)
    while len(data := _saved(resized(meme, size), extension, qualities[0])) > _most_bytes(target):
        if len(qualities) > 1:
            del qualities[0]
        else:
            size = _smaller(size, len(data), target, step=1)
    return data, size


def _saved(image: Image.Image, extension: str, quality: int) -> bytes:
    file = io.BytesIO()
    if extension == "png":
        image.save(file, "PNG", compress_level=2)
    elif extension == "webp":
        from PIL import WebPImagePlugin

        image.save(file, WebPImagePlugin.WebPImageFile.format, quality=quality, method=1)
    else:
        image.save(file, "JPEG", quality=quality)
    return file.getvalue()


def _fit_animation(
    picture: Picture, compose: Compose, size: Size, extension: str, target: Target
) -> tuple[bytes, Size]:
    """An attempt stops as soon as it is too large, and its progress tells by how much."""
    from inference.rendering.writers import open_writer

    quickest = _QUICKEST_FRAME
    while True:
        with open_writer(extension, size) as writer:
            elapsed, count, progress = 0.0, 0, 1.0
            for image, milliseconds, progress in _thinned(picture.frames(), quickest):
                writer.add(resized(compose(image), size), elapsed, elapsed + milliseconds)
                elapsed, count = elapsed + milliseconds, count + 1
                if writer.bytes_so_far > _most_bytes(target) and progress < 1:
                    projected = writer.bytes_so_far / progress
                    break
            else:
                data = writer.finish()
                if len(data) <= _most_bytes(target):
                    return data, size
                projected = len(data)
        # Fewer frames keep the text readable. In H.264 they would save little.
        usual = elapsed / count
        if extension != "mp4" and quickest == _QUICKEST_FRAME and usual < _SLOWEST_FRAME:
            times = max(2, math.ceil(projected / _most_bytes(target)))
            quickest = min(_SLOWEST_FRAME, (times - 0.2) * usual)
            projected /= math.ceil(quickest / usual)
            if projected <= _most_bytes(target):
                continue
        size = _smaller(size, projected, target, step=2)


def _thinned(frames: Iterable[Frame], quickest: float) -> Iterator[Frame]:
    """A frame that is too brief stays up in place of the next, so the clip keeps its length."""
    ready: Frame | None = None
    held: Frame | None = None
    for frame in frames:
        held = _extended(held, frame) if held else frame
        if held.milliseconds >= quickest:
            if ready:
                yield ready
            ready, held = held, None
    last = _extended(ready, held) if ready and held else ready or held
    if last is None:
        raise BadInput(DAMAGED)
    yield last


def _extended(frame: Frame, following: Frame) -> Frame:
    return Frame(frame.image, frame.milliseconds + following.milliseconds, following.progress)


def _most_bytes(target: Target) -> int:
    return target.max_bytes or limits.MAX_OUTPUT_BYTES


def _smaller(size: Size, actual_bytes: float, target: Target, step: int) -> Size:
    factor = 0.95 * math.sqrt(_most_bytes(target) / actual_bytes)
    size = scaled(size, min(0.9, max(0.4, factor)))
    if max(size) < _LEAST_LONG_SIDE:
        raise BadInput(f"I cannot make that meme fit into {_most_bytes(target):,} bytes.")
    return padded_size(size, target.max_aspect_ratio, step)
