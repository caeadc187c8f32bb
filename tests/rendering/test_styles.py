import io
import subprocess
import sys
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from inference import limits
from inference.errors import BadInput
from inference.orders import Caption, Style, Target
from inference.pictures import open_picture
from inference.rendering import render
from inference.rendering.meme import lay_out
from tests.pictures.samples import noise, photo, saved

CAPTION = Caption("When you finally fix the bug", "and find three more behind it")
ASTRONAUTS_FACE = (178, 70, 270, 175)


@cache
def plain(size):
    return open_picture(saved(Image.new("RGB", size, "teal")))


def overlap(one, other):
    return all(max(one[i], other[i]) < min(one[i + 2], other[i + 2]) for i in (0, 1))


def covers(layout, box):
    shifted = np.add(box, layout.picture_at * 2)
    return any(overlap(label.box, shifted) for label in layout.labels)


def assert_readable(layout):
    for label in layout.labels:
        left, top, right, bottom = label.box
        assert 0 <= left < right <= layout.size[0]
        assert 0 <= top < bottom <= layout.size[1]
        assert label.block.em >= 8
    assert not any(overlap(one.box, other.box) for one, other in combinations(layout.labels, 2))


def test_classic_is_large_white_capitals_in_black_outline():
    picture = plain((800, 600))
    top, bottom = lay_out(picture, Caption("much wow", "καλημέρα"), Style.CLASSIC).labels
    assert (top.block.lines, bottom.block.lines) == (["MUCH WOW"], ["ΚΑΛΗΜΕΡΑ"])
    assert top.block.height > 70
    meme = render(picture, Caption("I"), Style.CLASSIC, Target("png"))
    row = np.asarray(Image.open(io.BytesIO(meme.data)))[55]
    white, black = (np.flatnonzero((row == level).all(axis=1)) for level in (255, 0))
    assert black[0] + 5 <= white[0] < white[-1] <= black[-1] - 5


@pytest.mark.parametrize("style", [Style.BAR, Style.DEMOTIVATOR, Style.CARTOON])
def test_the_other_styles_leave_the_picture_whole(style):
    picture = open_picture(saved(photo()))
    layout = lay_out(picture, CAPTION, style)
    left, top = layout.picture_at
    meme = Image.open(io.BytesIO(render(picture, CAPTION, style, Target("png")).data))
    assert meme.crop((left, top, left + 600, top + 400)).tobytes() == photo().tobytes()
    assert all((label.y < top) == (style is Style.BAR) for label in layout.labels)
    assert all(np.std(meme.crop(label.box)) > 30 for label in layout.labels)


@pytest.mark.parametrize("style", Style)
@pytest.mark.parametrize("size", [(2100, 100), (100, 2100), (1, 1), (5000, 1), (640, 480)])
@pytest.mark.parametrize(
    "text", ["Hi | there", "W" * 1000, "a\n" * 400, "word " * 60 + "| end"], ids=len
)
def test_awkward_pictures_and_captions(style, size, text):
    caption = Caption.parse(text)
    layout = lay_out(plain(size), caption, style)
    assert_readable(layout)
    drawn = "".join(line for label in layout.labels for line in label.block.lines)
    assert "".join(drawn.upper().split()) == "".join(caption.text.upper().split())


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    st.tuples(st.integers(1, 1500), st.integers(1, 1500)),
    st.builds(Caption, *[st.text("Wij é,Ж😂猫ש\n", max_size=150)] * 2),
    st.sampled_from([style for style in Style if style is not Style.AUTO]),
    st.floats(1, 20),
)
def test_any_layout_keeps_its_text_on_the_canvas(size, caption, style, ratio):
    layout = lay_out(plain(size), caption, style).padded(ratio, 2)
    assert_readable(layout)
    assert max(layout.size) <= ratio * min(layout.size)


def test_an_endless_word_fills_the_width():
    (label,) = lay_out(plain((640, 480)), Caption("W" * 1000), Style.CLASSIC).labels
    assert label.block.width > 560


def test_the_limit_on_a_captions_length():
    with pytest.raises(BadInput, match="1,000 characters"):
        render(plain((9, 9)), Caption("a" * limits.MAX_CAPTION_CHARS, "b"))


def test_auto_is_classic_when_nothing_is_in_the_way():
    picture = open_picture(saved(photo()))
    assert render(picture, CAPTION) == render(picture, CAPTION, Style.CLASSIC)


@pytest.mark.parametrize("crop", [(0, 40, 512, 512), (0, 0, 512, 200), (165, 60, 285, 185)])
def test_auto_keeps_off_a_face(crop):
    image = photo(name="astronaut").crop(crop)
    picture = open_picture(saved(image))
    face = np.subtract(ASTRONAUTS_FACE, crop[:2] * 2) * picture.size[0] / image.width
    assert covers(lay_out(picture, CAPTION, Style.CLASSIC), face)
    assert not covers(lay_out(picture, CAPTION, Style.AUTO), face)


@pytest.mark.parametrize("y", [15, 345])
def test_auto_keeps_off_existing_text(y):
    image, font = photo().copy(), ImageFont.load_default(26)
    ImageDraw.Draw(image).text((150, y), "Best coffee in town", "white", font)
    box = ImageDraw.Draw(image).textbbox((150, y), "Best coffee in town", font)
    picture = open_picture(saved(image))
    assert covers(lay_out(picture, CAPTION, Style.CLASSIC), box)
    assert not covers(lay_out(picture, CAPTION, Style.AUTO), box)


@pytest.mark.parametrize("extension", ["jpg", "png", "webp"])
@pytest.mark.parametrize("caption", [CAPTION, Caption("")])
def test_no_metadata_gets_out(extension, caption):
    exif = Image.Exif()
    exif.get_ifd(0x8825)[27] = b"secret place"
    data = saved(
        photo(), "JPEG", exif=exif, comment=b"secret", xmp=b"secret", icc_profile=b"secret"
    )
    assert data.count(b"secret") == 4
    meme = render(open_picture(data), caption, Style.CLASSIC, Target(extension))
    assert b"secret" not in meme.data
    image = Image.open(io.BytesIO(meme.data))
    assert not image.getexif()
    assert (image.get_format_mimetype(), image.size) == (meme.mime_type, (meme.width, meme.height))


@pytest.mark.parametrize("extension", ["jpg", "png", "webp"])
def test_a_still_shrinks_and_pads_to_suit_its_destination(extension):
    picture = open_picture(saved(noise((2100, 100))))
    meme = render(picture, CAPTION, Style.BAR, Target(extension, "gif", 60_000, 4))
    assert 20_000 < len(meme.data) <= 60_000
    assert Image.open(io.BytesIO(meme.data)).size == (meme.width, meme.height)
    assert meme.width <= 4 * meme.height


def test_impossible_destinations():
    with pytest.raises(BadInput, match="fit into 100 bytes"):
        render(plain((9, 9)), CAPTION, Style.BAR, Target(max_bytes=100))
    with pytest.raises(BadInput, match="jpg, png, webp, not as bmp"):
        render(plain((9, 9)), CAPTION, Style.BAR, Target("bmp"))


def test_a_picture_can_be_rendered_again():
    picture = open_picture(saved(photo()))
    first = render(picture, CAPTION, Style.CLASSIC)
    render(picture, Caption("something else"), Style.CLASSIC)
    assert render(picture, CAPTION, Style.CLASSIC) == first


def test_no_heavy_library_is_imported_before_it_is_needed():
    code = "import sys, inference.rendering; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "av", "onnxruntime", "cv2", "pillow_heif"} & set(loaded)
