"""Makes picture files of every kind."""

import io
from functools import cache

import av
import numpy as np
import pillow_heif
from PIL import Image
from skimage import data

RED, GREEN, BLUE, YELLOW = (220, 30, 30), (30, 200, 60), (30, 60, 220), (230, 220, 40)
_QUICK = {
    "PNG": {"compress_level": 1},
    "WEBP": {"method": 0},
    "AVIF": {"speed": 10},
    "HEIF": {"enc_params": {"preset": "ultrafast"}},
}


@cache
def photo(size=None, name="coffee"):
    image = Image.fromarray(getattr(data, name)())
    return image.resize(size, Image.Resampling.BICUBIC) if size else image


def quadrants(size=(600, 400)):
    """Red, green, blue and yellow, in reading order."""
    corners = Image.fromarray(np.array([[RED, GREEN], [BLUE, YELLOW]], np.uint8))
    return corners.resize(size, Image.Resampling.NEAREST)


def corner_colours(image):
    small = image.convert("RGB").resize((8, 8), Image.Resampling.BOX)
    return np.array([small.getpixel(at) for at in ((1, 1), (6, 1), (1, 6), (6, 6))])


def noise(size, seed=0):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (*size[::-1], 3), np.uint8))


def pan(size, count):
    """A camera moving to and fro over a photo, so that every pixel changes."""
    width, height = size
    wide = photo((width + 200, height + 100))
    for index in range(count):
        step = abs(index % 100 - 50)
        yield wide.crop((4 * step, 2 * step, 4 * step + width, 2 * step + height))


def saved(image, kind="PNG", **options):
    pillow_heif.register_heif_opener()
    file = io.BytesIO()
    image.save(file, kind, **(_QUICK.get(kind, {}) | options))
    return file.getvalue()


def animation(frames, kind="GIF", duration=40, **options):
    first, *rest = frames
    return saved(first, kind, save_all=True, append_images=rest, duration=duration, **options)


def video(frames, kind="mp4", rate=25, prepare=lambda stream: None, pixel_format="yuv420p"):
    file = io.BytesIO()
    codec, options = {
        "mp4": ("libx264", {"preset": "superfast"}),
        "webm": ("libvpx-vp9", {"deadline": "realtime", "cpu-used": "8", "crf": "30"}),
    }[kind]
    with av.open(file, "w", kind) as container:
        container.metadata["location"] = "+48.8577+002.2950/"
        stream = container.add_stream(codec, rate, options)
        for index, image in enumerate(frames):
            if index == 0:
                stream.width, stream.height = image.size
                stream.pix_fmt = pixel_format
                prepare(stream)
            frame = av.VideoFrame.from_ndarray(np.asarray(image.convert("RGBA")), "rgba")
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return file.getvalue()
