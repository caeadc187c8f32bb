import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from inference.pictures import open_picture
from tests.pictures.samples import RED, corner_colours, photo, quadrants, saved

# How a camera stores an upright scene, for each EXIF orientation.
STORED = {
    1: lambda pixels: pixels,
    2: np.fliplr,
    3: lambda pixels: np.rot90(pixels, 2),
    4: np.flipud,
    5: lambda pixels: pixels.swapaxes(0, 1),
    6: np.rot90,
    7: lambda pixels: np.rot90(pixels, 2).swapaxes(0, 1),
    8: lambda pixels: np.rot90(pixels, -1),
}


def decoded(data):
    (frame,) = open_picture(data).frames()
    return frame.image


def assert_upright(image):
    assert (image.mode, image.size, image.info) == ("RGB", (600, 400), {})
    assert np.abs(corner_colours(image) - corner_colours(quadrants())).max() <= 8


def with_chunk(png, kind, content):
    chunk = struct.pack(">I", len(content)) + kind + content
    return png[:33] + chunk + struct.pack(">I", zlib.crc32(kind + content)) + png[33:]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_out_upright(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = Image.fromarray(STORED[orientation](np.asarray(quadrants())))
    assert_upright(decoded(saved(stored, kind, exif=exif.tobytes())))


@pytest.mark.parametrize(("kind", "mode"), [("JPEG", "CMYK"), ("PNG", "P"), ("GIF", "P")])
def test_other_colour_modes(kind, mode):
    image = quadrants().quantize() if mode == "P" else quadrants().convert(mode)
    assert_upright(decoded(saved(image, kind)))


@pytest.mark.parametrize("kind", ["MPO", "HEIF"])
def test_a_photo_with_extra_images_is_a_still(kind):
    data = saved(quadrants(), kind, save_all=True, append_images=[photo()])
    assert not open_picture(data).animated
    assert_upright(decoded(data))


def test_broken_exif_and_a_broken_profile_are_ignored():
    assert_upright(decoded(saved(quadrants(), "JPEG", icc_profile=b"nonsense")))
    assert_upright(decoded(with_chunk(saved(quadrants()), b"eXIf", b"nonsense")))


def test_sixteen_bit_grey_is_scaled_and_not_clipped():
    data = saved(Image.fromarray(np.full((8, 8), 0x4040, np.uint16)))
    assert decoded(data).getpixel((0, 0)) == (64, 64, 64)


def test_a_png_in_linear_light_is_brightened():
    data = with_chunk(saved(Image.new("L", (8, 8), 55)), b"gAMA", struct.pack(">I", 100_000))
    assert decoded(data).getpixel((0, 0)) == (127, 127, 127)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
def test_an_embedded_profile_is_applied(kind):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_and_blue_swapped = profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ")
    red_and_blue_swapped = red_and_blue_swapped.replace(b"?XYZ", b"bXYZ")
    stored = Image.merge("RGB", quadrants().split()[::-1])
    assert_upright(decoded(saved(stored, kind, icc_profile=red_and_blue_swapped)))


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "AVIF", "GIF"])
@pytest.mark.parametrize(("ink", "backdrop"), [(RED, 255), ((255, 255, 255), 48)])
def test_transparency_shows_a_backdrop_that_keeps_the_drawing_visible(kind, ink, backdrop):
    sticker = Image.new("RGBA", (600, 600), (0, 255, 0, 0))
    sticker.paste((*ink, 255), (200, 200, 400, 400))
    image = decoded(saved(sticker, kind))
    assert image.getpixel((5, 5)) == (backdrop,) * 3
    assert image.getpixel((300, 300)) == pytest.approx(ink, abs=8)


@pytest.mark.parametrize(
    ("stored", "shown"),
    [((1, 1), (512, 512)), ((1280, 960), (1280, 960)), ((8160, 6120), (2040, 1530))],
)
def test_sizes_suit_a_meme_and_views_suit_the_models(stored, shown):
    picture = open_picture(saved(Image.new("L", stored), "JPEG"))
    assert picture.size == shown
    (view,) = picture.views()
    assert view.mode == "RGB"
    assert 256 <= min(view.size) < 512
