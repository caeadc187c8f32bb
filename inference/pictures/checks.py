"""Refusals that need no decoding."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PIL import Image

from inference import limits
from inference.errors import BadInput

DAMAGED = "That file is damaged or was cut short. Try sending it again."
_DECODER_ERRORS: tuple[type[Exception], ...] = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    LookupError,
    RuntimeError,
    struct.error,
    Image.DecompressionBombError,
)


@contextmanager
def decoding(*more_errors: type[Exception]) -> Iterator[None]:
    """Turns the many ways in which decoders fail on bad bytes into one message."""
    errors = _DECODER_ERRORS + more_errors
    try:
        yield
    except errors as error:
        raise BadInput(DAMAGED) from error


def too_many_pixels() -> BadInput:
    return BadInput(
        f"That picture is too large: the limit is {limits.MAX_PIXELS // 10**6} megapixels."
    )


def require_still_size(size: tuple[int, int]) -> None:
    if size[0] * size[1] > limits.MAX_PIXELS:
        raise too_many_pixels()


def require_clip_size(size: tuple[int, int], frames: int, most_pixels: int) -> None:
    width, height = size
    if width * height > limits.MAX_FRAME_PIXELS:
        raise BadInput(f"That clip is too large at {width}×{height}: the limit is 4K.")
    most_frames = min(limits.MAX_FRAMES, most_pixels // max(1, width * height))
    if frames > most_frames:
        raise BadInput(
            f"That clip has too many frames: at {width}×{height} the limit is {most_frames:,}."
        )


def require_complete(image: Any, data: bytes) -> None:
    """Looks for the end of a JPEG, HEIF or PNG. The WebP and AVIF readers do so by themselves."""
    if image.format in ("JPEG", "MPO"):
        # Opening stops at the pixels, so this is past the thumbnail and its own end marker.
        complete = data.rfind(b"\xff\xd9", image.fp.tell()) >= 0
    elif image.format == "HEIF":
        complete = _boxes_are_whole(data)
    else:
        complete = image.format != "PNG" or data.rfind(b"IEND") >= 0
    if not complete:
        raise BadInput(DAMAGED)


def _boxes_are_whole(data: bytes) -> bool:
    """Steps over a HEIF file's boxes as far as the one with the pixels."""
    at = 0
    for _ in range(1000):
        length, kind = struct.unpack_from(">I4s", data, at)
        at += struct.unpack_from(">Q", data, at + 8)[0] if length == 1 else length
        if kind == b"mdat" or at >= len(data):
            break
    return at <= len(data)


def count_gif_frames(data: bytes) -> int:
    """Unlike Pillow's count, this notices a cut. Like browsers, it needs no trailer."""

    def palette_bytes(flags: int) -> int:
        return 3 * 2 ** ((flags & 7) + 1) if flags & 128 else 0

    frames = 0
    try:
        at = 13 + palette_bytes(data[10])
        while at < len(data) and data[at] in b"!," and frames <= limits.MAX_FRAMES:
            frames += data[at] == ord(",")
            at += 2 if data[at] == ord("!") else 11 + palette_bytes(data[at + 9])
            while length := data[at]:
                at += length + 1
            at += 1
    except IndexError:
        raise BadInput(DAMAGED) from None
    return frames
