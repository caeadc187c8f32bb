import struct
import zlib
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from inference import limits
from inference.errors import BadInput
from inference.pictures import open_picture
from tests.pictures.samples import animation, pan, photo, saved, video

KINDS = ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "APNG", "AWEBP", "mp4", "webm"]


@cache
def sample(kind):
    if kind in ("mp4", "webm"):
        return video(pan((96, 64), 40), kind)
    if kind in ("GIF", "APNG", "AWEBP"):
        return animation(pan((96, 64), 6), kind.removeprefix("A"))
    return saved(photo((300, 200)), kind)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("share", [0.02, 0.5, 0.8])
def test_a_cut_file_is_refused_when_it_is_opened(kind, share):
    data = sample(kind)
    with pytest.raises(BadInput, match="cut short"):
        open_picture(data[: int(share * len(data))])


@pytest.mark.parametrize("data", [b"<html>404</html>", b"%PDF-1.7", b"#EXTM3U\n", b"\x1f\x8b\x08"])
def test_other_files_are_refused(data):
    with pytest.raises(BadInput, match="not a picture"):
        open_picture(data)


def test_an_empty_file_and_a_huge_one():
    with pytest.raises(BadInput, match="empty"):
        open_picture(b"")
    with pytest.raises(BadInput, match="100 MiB"):
        open_picture(bytes(limits.MAX_BYTES + 1))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", [9_000, 12_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    png = sample("PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    with pytest.raises(BadInput, match="80 megapixels"):
        open_picture(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


def dots(side, count):
    """A GIF whose every frame is one pixel."""
    frame = b",\0\0\0\0\1\0\1\0\0\2\2\x44\1\0"
    return b"GIF89a" + struct.pack("<HH", side, side) + b"\x80" + bytes(8) + frame * count + b";"


@pytest.mark.parametrize(
    ("side", "count", "message"),
    [(10, 3601, "limit is 3,600"), (2000, 501, "limit is 500"), (5000, 2, "limit is 4K")],
)
def test_animations_past_a_limit(side, count, message):
    with pytest.raises(BadInput, match=message):
        open_picture(dots(side, count))


def test_the_limit_on_a_videos_length():
    frame = Image.new("RGB", (32, 32))
    assert open_picture(video([frame] * 60, rate=1)).animated
    with pytest.raises(BadInput, match="60 seconds"):
        open_picture(video([frame] * 62, rate=1))


def test_a_damaged_still_is_refused_every_time():
    png = sample("PNG")
    picture = open_picture(png[:2000] + b"\xff" * 3000 + png[5000:])
    for _ in range(2):
        with pytest.raises(BadInput, match="damaged"):
            picture.views()


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.sampled_from(KINDS),
    st.lists(st.tuples(st.integers(-900, 900), st.integers(0, 255)), min_size=1, max_size=6),
)
def test_damage_gives_frames_or_a_refusal(kind, edits):
    data = bytearray(sample(kind))
    for position, value in edits:
        data[position] = value
    with suppress(BadInput):
        picture = open_picture(bytes(data))
        assert picture.views()
        assert {frame.image.size for frame in picture.frames()} == {picture.size}
