import io

import av
import numpy as np
import pytest
from PIL import Image

from inference.pictures import open_picture
from tests.pictures.samples import (
    BLUE,
    RED,
    animation,
    corner_colours,
    pan,
    photo,
    quadrants,
    saved,
    video,
)

SIZE = (320, 240)


def delays(data):
    return [frame.milliseconds for frame in open_picture(data).frames()]


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "AVIF"])
def test_each_frame_keeps_its_delay(kind):
    assert delays(animation(pan(SIZE, 3), kind, [30, 500, 70])) == [30, 500, 70]


def test_delays_of_0_and_10_ms_play_as_browsers_play_them():
    assert delays(animation(pan(SIZE, 3), "GIF", [0, 10, 20])) == [100, 100, 20]


@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_a_video_keeps_its_frames_and_timing(kind):
    assert delays(video(pan(SIZE, 10), kind)) == [40] * 10


def test_the_stand_in_of_an_apng_is_not_played():
    frames = [Image.new("RGB", SIZE, colour) for colour in ("black", RED, BLUE)]
    picture = open_picture(
        saved(frames[0], save_all=True, append_images=frames[1:], default_image=True)
    )
    assert [frame.image.getpixel((0, 0)) for frame in picture.frames()] == [RED, BLUE]


@pytest.mark.parametrize("quarter_turns", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_phone_video_comes_out_upright(quarter_turns, mirrored):
    pixels = np.asarray(quadrants(SIZE))
    stored = Image.fromarray(np.rot90(np.fliplr(pixels) if mirrored else pixels, -quarter_turns))
    data = video(
        [stored] * 2,
        prepare=lambda stream: stream.set_display_rotation(90 * quarter_turns, mirrored),
    )
    picture = open_picture(data)
    image = next(picture.frames()).image
    assert picture.size == image.size == SIZE
    assert np.abs(corner_colours(image) - corner_colours(quadrants())).max() <= 8


def test_pixels_that_are_not_square():
    def anamorphic(stream):
        stream.codec_context.sample_aspect_ratio = 2

    assert open_picture(video(pan((240, 240), 2), prepare=anamorphic)).size == (480, 240)


def test_a_video_sticker_keeps_its_transparency():
    sticker = Image.new("RGBA", SIZE, (0, 0, 0, 0))
    sticker.paste((*RED, 255), (100, 100, 200, 200))
    image = open_picture(video([sticker] * 3, "webm", pixel_format="yuva420p")).views()[0]
    assert min(image.getpixel((5, 5))) > 250
    assert image.getpixel((150, 150)) == pytest.approx(RED, abs=8)


def test_hdr_video_is_mapped_to_ordinary_colours():
    file = io.BytesIO()
    with av.open(file, "w", "mp4") as container:
        stream = container.add_stream("libx264", 25, width=320, height=240, pix_fmt="yuv420p10le")
        codec = stream.codec_context
        codec.color_trc, codec.color_primaries, codec.colorspace = 18, 9, 9  # HLG in BT.2020
        # The standard HLG signal for the green of an ordinary screen's colour bars.
        frame = av.VideoFrame.from_image(Image.new("RGB", SIZE, (137, 183, 85)))
        frame = frame.reformat(format="yuv420p10le", dst_colorspace=9)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    red, green, blue = open_picture(file.getvalue()).views()[0].getpixel((5, 5))
    assert green > 170
    assert max(red, blue) < 0.45 * green


@pytest.mark.parametrize("make", [animation, video, lambda frames: video(frames, "webm")])
def test_views_show_the_clip_and_not_its_opening_fade(make):
    dark = [Image.new("RGB", SIZE, (level,) * 3) for level in range(6)]
    views = open_picture(make([*dark, *pan(SIZE, 12)])).views()
    assert [np.mean(view) > 50 for view in views] == [True, True, False]


def test_views_of_a_long_video_are_found_past_its_keyframes():
    def often(stream):
        stream.codec_context.gop_size = 7

    frames = (Image.new("RGB", (64, 64), (4 * index,) * 3) for index in range(60))
    levels = sorted(np.mean(view) for view in open_picture(video(frames, prepare=often)).views())
    assert levels == pytest.approx([40, 120, 200], abs=3)


def test_a_gif_with_no_trailer_or_with_junk_after_it():
    data = animation([photo(SIZE), quadrants(SIZE)])
    assert delays(data[:-1]) == delays(data + b"junk, more junk!") == [40, 40]
