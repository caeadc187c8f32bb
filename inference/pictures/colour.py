"""Brings every bit depth, palette, profile and kind of transparency to opaque 8-bit sRGB."""

import io
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image, ImageCms, ImageStat

_SRGB_GAMMA = 1 / 2.2


def eight_bit(image: Image.Image) -> Image.Image:
    """The image as L, RGB, RGBA or CMYK, which can all be resized."""
    if image.mode.startswith("I"):  # Pillow's own conversion clips 16-bit grey to white
        deep = np.asarray(image)
        grey = Image.fromarray((deep >> 8).astype(np.uint8))
        if "transparency" not in image.info:
            return grey
        grey.putalpha(Image.fromarray(deep != image.info["transparency"]))
        return grey.convert("RGBA")
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def backdrop_for(image: Image.Image) -> str:
    """White, unless all that there is to see is white too."""
    if image.mode != "RGBA":
        return "white"
    small = image.resize((64, 64), Image.Resampling.NEAREST)
    visible = ImageStat.Stat(small.convert("L"), small.getchannel("A"))
    return "#303030" if visible.count[0] and visible.mean[0] > 245 else "white"


def opaque_srgb(image: Image.Image, info: Mapping[Any, Any], backdrop: str) -> Image.Image:
    """Takes over an `eight_bit` image. The result has no metadata, so none can get out."""
    alpha = image.getchannel("A") if image.mode == "RGBA" else None
    result = _srgb(image if alpha is None else image.convert("RGB"), info)
    if alpha is not None and alpha.getextrema() != (255, 255):
        flat = Image.new("RGB", image.size, backdrop)
        flat.paste(result, mask=alpha)
        return flat
    result.info = {}
    return result


def _srgb(image: Image.Image, info: Mapping[Any, Any]) -> Image.Image:
    profile = info.get("icc_profile")
    if profile and (transform := _transform(profile, image.mode)):
        return transform.apply(image)
    if image.mode != "RGB":
        image = image.convert("RGB")
    gamma = info.get("gamma")
    if gamma and not profile and "srgb" not in info and abs(gamma - _SRGB_GAMMA) > 0.01:
        curve = [round(255 * (level / 255) ** (_SRGB_GAMMA / gamma)) for level in range(256)]
        return image.point(curve * 3)
    return image


@lru_cache(maxsize=8)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that is sRGB already, or is broken: viewers ignore those too."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if (source.profile.profile_description or "").startswith("sRGB IEC61966"):
            return None
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None
