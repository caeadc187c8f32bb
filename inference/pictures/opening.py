"""Recognises a file by its content and checks it against the limits, from headers alone."""

import io
import warnings
from importlib import import_module

from PIL import Image, UnidentifiedImageError

from inference import limits
from inference.errors import BadInput
from inference.pictures import checks
from inference.pictures.animation import Animation
from inference.pictures.picture import Picture
from inference.pictures.still import Still

_HEIF_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"}


def open_picture(data: bytes) -> Picture:
    """Raises `BadInput` for a file that is no picture, is cut short or is past a limit."""
    if len(data) > limits.MAX_BYTES:
        raise BadInput(f"That file is too large: the limit is {limits.MAX_BYTES // 2**20} MiB.")
    kind = _format_of(data)
    with checks.decoding():
        if kind in ("mp4", "webm"):
            from inference.pictures.video import Video

            return Video(data, kind)
        return _open_image(data, kind)


def _format_of(data: bytes) -> str:
    """Only the decoders named here ever see a stranger's bytes."""
    if data.startswith(b"\xff\xd8\xff"):
        return "JPEG"
    if data.startswith(b"\x89PNG"):
        return "PNG"
    if data.startswith((b"GIF87a", b"GIF89a")):
        return "GIF"
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return "WEBP"
    if data.startswith(b"\x1a\x45\xdf\xa3"):
        return "webm"
    if data[4:8] == b"ftyp":
        end = min(int.from_bytes(data[:4]), 256)
        brands = {data[at : at + 4] for at in range(8, end, 4)}
        if brands & {b"avif", b"avis"}:
            return "AVIF"
        return "HEIF" if brands & _HEIF_BRANDS else "mp4"
    if not data:
        raise BadInput("That file is empty.")
    raise BadInput(
        "That file is not a picture that I can read. "
        "Send a JPEG, PNG, WebP, AVIF, HEIC, GIF, MP4 or WebM."
    )


def _open_image(data: bytes, kind: str) -> Picture:
    if kind == "HEIF":
        import_module("pillow_heif").register_heif_opener(thumbnails=False)
    else:  # or else Pillow would import all of its plug-ins to find this one
        import_module(f"PIL.{'WebP' if kind == 'WEBP' else kind.title()}ImagePlugin")

    def reopen() -> Image.Image:
        return Image.open(io.BytesIO(data), formats=[kind])

    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = reopen()
    except Image.DecompressionBombError:
        raise checks.too_many_pixels() from None
    except UnidentifiedImageError:
        raise BadInput(checks.DAMAGED) from None
    checks.require_still_size(image.size)
    checks.require_complete(image, data)
    if kind == "GIF":
        frames = checks.count_gif_frames(data)
    else:  # the further frames of a JPEG or HEIF are extras, such as a depth map
        frames = 1 if kind in ("JPEG", "HEIF") else getattr(image, "n_frames", 1)
    if frames <= 1:
        return Still(reopen)
    checks.require_clip_size(image.size, frames, limits.MAX_ANIMATION_PIXELS)
    return Animation(reopen, frames)
