import io
import subprocess
import sys

import av
import numpy as np
import pytest
from PIL import GifImagePlugin, Image, ImageSequence

from inference.orders import Caption, Style, Target
from inference.pictures import open_picture
from inference.rendering import render
from tests.pictures.samples import (
    BLUE,
    RED,
    animation,
    corner_colours,
    noise,
    pan,
    photo,
    quadrants,
    video,
)

SIZE = (320, 240)
FORMATS = ["gif", "mp4", "webp"]


def meme_of(data, extension="gif", style=Style.CLASSIC, **limits):
    target = Target(animation_format=extension, **limits)
    return render(open_picture(data), Caption("Top text"), style, target)


def played(meme):
    """Each frame's pixels and milliseconds, read without the code under test."""
    if meme.extension == "mp4":
        with av.open(io.BytesIO(meme.data)) as file:
            return [
                (frame.to_ndarray(format="rgb24"), round(frame.duration * frame.time_base * 1000))
                for frame in file.decode(video=0)
            ]
    frames = ImageSequence.Iterator(Image.open(io.BytesIO(meme.data)))
    return [(np.asarray(frame.convert("RGB")), frame.info["duration"]) for frame in frames]


def patched_gif(size, patches):
    """A red screen, then each patch laid over what is there. Index 2 is transparent."""
    palette = [*RED, *BLUE, 0, 255, 0]
    first = Image.new("P", size)
    first.putpalette(palette)
    chunks = GifImagePlugin.getheader(first, info={"loop": 0})[0]
    for image, corner in [(first, (0, 0)), *patches]:
        chunks += GifImagePlugin.getdata(image, corner, duration=40, disposal=1, transparency=2)
    return b"".join(chunks) + b";"


@pytest.mark.parametrize("extension", FORMATS)
def test_timing_is_kept(extension):
    meme = meme_of(animation(pan(SIZE, 6), duration=[0, 10, 20, 70, 1500, 330]), extension)
    assert meme.animated
    assert [delay for _, delay in played(meme)] == [100, 100, 20, 70, 1500, 330]


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("rate", [30, 60])
def test_a_video_keeps_its_length(extension, rate):
    delays = [delay for _, delay in played(meme_of(video(pan(SIZE, rate), rate=rate), extension))]
    assert (len(delays), sum(delays)) == (30, 1000)


@pytest.mark.parametrize("extension", FORMATS)
def test_colours_are_kept_across_a_cut(extension):
    scenes = [quadrants(SIZE), photo(SIZE, "rocket"), photo(SIZE)]
    frames = played(meme_of(animation(scenes, "PNG"), extension))
    for scene, (pixels, _) in zip(scenes, frames, strict=True):
        assert np.abs(corner_colours(Image.fromarray(pixels)) - corner_colours(scene))[2:].max() < 5
        assert np.abs(pixels[100:] - np.asarray(scene, int)[100:]).mean() < 5


def test_an_mp4_plays_anywhere_and_has_no_location():
    source = video(pan((322, 242), 5))
    assert b"loci" in source
    meme = meme_of(source, "mp4", Style.DEMOTIVATOR)
    assert b"loci" not in meme.data
    assert meme.data.index(b"moov") < meme.data.index(b"mdat")
    (stream,) = av.open(io.BytesIO(meme.data)).streams
    assert (stream.name, stream.pix_fmt) == ("h264", "yuv420p")
    assert (stream.width, stream.height) == (meme.width, meme.height)


@pytest.mark.parametrize("extension", ["gif", "webp"])
def test_the_result_loops(extension):
    meme = meme_of(video(pan(SIZE, 3)), extension)
    assert Image.open(io.BytesIO(meme.data)).info["loop"] == 0


def test_lettering_is_white_and_black_on_a_gif_that_has_neither():
    for pixels, _ in played(meme_of(animation(Image.new("RGB", SIZE, c) for c in (RED, BLUE)))):
        assert (pixels == 255).all(axis=2).sum() > 1000
        assert (pixels == 0).all(axis=2).sum() > 1000


def test_an_optimised_gif_of_small_transparent_patches():
    patch = Image.new("P", (20, 20), 2)
    patch.paste(1, (0, 0, 10, 20))
    frames = played(meme_of(patched_gif(SIZE, [(patch, (20 * n, 200)) for n in range(4)])))
    assert len(frames) == 5
    for count, (pixels, _) in enumerate(frames):
        expected = [BLUE, RED] * count + [RED, RED] * (4 - count)
        assert [tuple(pixel) for pixel in pixels[210, 5:80:10]] == expected


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("extension", ["gif", "mp4"])
def test_memory_does_not_grow_with_the_frames_of_a_huge_flat_gif(extension):
    code = f"""
import sys
from inference.orders import Caption, Style, Target
from inference.pictures import open_picture
from inference.rendering import render
picture = open_picture(sys.stdin.buffer.read())
render(picture, Caption("Hi"), Style.CLASSIC, Target("jpg", "{extension}"))
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""

    def peak_megabytes(frames):
        data = patched_gif((2000, 2000), [(Image.new("P", (4, 4), 1), (0, 0))] * (frames - 1))
        return int(subprocess.check_output([sys.executable, "-c", code], input=data)) / 1024

    assert peak_megabytes(300) < peak_megabytes(30) + 25


def test_noise_that_would_pass_10_mib():
    data = video((noise((640, 480), seed) for seed in range(40)), rate=10)
    meme = meme_of(data, max_bytes=10 * 2**20)
    assert 5 * 2**20 < len(meme.data) <= 10 * 2**20
    assert meme.width < 640
    assert [delay for _, delay in played(meme)] == [100] * 40


@pytest.mark.parametrize("extension", FORMATS)
def test_a_clip_shrinks_and_pads_to_suit_its_destination(extension):
    data = video(noise((480, 60), seed) for seed in range(25))
    meme = meme_of(data, extension, max_bytes=80_000, max_aspect_ratio=3)
    frames = played(meme)
    assert len(meme.data) <= 80_000
    assert frames[0][0].shape[:2] == (meme.height, meme.width)
    assert meme.width <= 3 * meme.height
    assert sum(delay for _, delay in frames) == 1000


def test_a_gif_loses_frames_before_it_loses_size():
    data = video(pan(SIZE, 30), rate=30)
    meme = meme_of(data, max_bytes=int(0.7 * len(meme_of(data).data)))
    assert ((meme.width, meme.height), len(played(meme))) == (SIZE, 15)
