"""Refusals that need no decoding."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PIL import Image

from inference import limits
from inference.errors import BadInput

DAMAGED = "That file is damaged or was cut short. Try sending it again."


@contextmanager
def decoding(*more_errors: type[Exception]) -> Iterator[None]:
    """Turns the many ways in which decoders fail on bad bytes into one message."""
    try:
        yield
    except (
        *(OSError, ValueError, SyntaxError, EOFError, LookupError, RuntimeError, struct.error),
        Image.DecompressionBombError,
        *more_errors,
    ) as error:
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
    """Looks for the file's end. The WebP, AVIF and HEIF readers do so by themselves."""
    if image.format in ("JPEG", "MPO"):
        # Opening stops at the pixels, so this is past the thumbnail and its own end marker.
        complete = data.find(b"\xff\xd9", image.fp.tell()) >= 0
    elif image.format == "PNG":
        complete = data.rfind(b"IEND") >= 0
    else:
        complete = image.format != "GIF" or _gif_is_complete(data)
    if not complete:
        raise BadInput(DAMAGED)


def _gif_is_complete(data: bytes) -> bool:
    """Steps over the blocks. Like browsers, it allows a missing trailer or junk after it."""

    def palette_bytes(flags: int) -> int:
        return 3 * 2 ** ((flags & 7) + 1) if flags & 128 else 0

    try:
        at = 13 + palette_bytes(data[10])
        while at < len(data) and data[at] in b"!,":
            at += 2 if data[at] == ord("!") else 11 + palette_bytes(data[at + 9])
            while length := data[at]:
                at += length + 1
            at += 1
    except IndexError:
        return False
    return True
