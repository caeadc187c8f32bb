import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.errors import BadInput, Unavailable
from inference.rendering import fonts, lettering
from inference.rendering.fonts import Voice
from inference.rendering.shaping import shape
from inference.rendering.typesetting import Text

SCRIPTS = [
    "Ärger",
    "Tiếng",
    "Привіт",
    "Γειά",
    "مرحبا",
    "שלום",
    "क्षत्रिय",
    "汉字かな",
    "안녕",
    "สวัสดี",
]
EMOJI = ["😂", "👍🏽", "👨‍👩‍👧", "🇺🇦", "1️⃣", "❤️", "❤", "🏳️‍🌈"]


def names(text, right_to_left=False):
    glyphs = shape(text, Voice.PLAIN, right_to_left).glyphs
    return [glyph.font.outlines.glyph_to_string(glyph.code) for glyph in glyphs]


@pytest.mark.parametrize("voice", Voice)
def test_every_script_has_real_glyphs_on_one_line(voice):
    glyphs = shape(" ".join([*SCRIPTS, *EMOJI, "𝐛𝐨𝐥𝐝 ★ ¯\\_(ツ)_/¯"]), voice).glyphs
    assert all(glyph.code for glyph in glyphs)


@pytest.mark.parametrize("voice", Voice)
def test_the_first_typeface_has_all_of_ascii(voice):
    assert fonts.load(voice.value[0]).covers("".join(map(chr, range(32, 127))))


@pytest.mark.parametrize("emoji", EMOJI)
def test_an_emoji_sequence_is_one_glyph_in_colour(emoji):
    assert shape(emoji, Voice.PLAIN).advance < 1.6
    pixels = np.asarray(lettering.draw(Text(emoji, Voice.SHOUT).fit(200, 200, 80)), int)
    assert (np.ptp(pixels[..., :3], axis=2) > 60).mean() > 0.05


def test_arabic_letters_join():
    assert len(set(names("ههه")) - set(names("ه"))) == 3


def test_a_devanagari_vowel_moves_before_its_consonant():
    assert names("कि")[1] == names("क")[0]


def test_mixed_directions_are_ordered_as_they_are_read():
    def spelled(visual):
        return [names(character)[0] for character in visual]

    assert names("ab אב גד cd") == spelled("ab דג בא cd")
    assert names("אב (12) ab cd!", right_to_left=True) == spelled("!ab cd (12) בא")


def test_lines_are_balanced():
    block = Text("meme " * 6, Voice.PLAIN).fit(680, 400, 40, 40)
    assert block.lines == ["meme meme meme"] * 2


def test_many_lines_do_not_taper():
    lengths = [len(line) for line in Text("W" * 205, Voice.PLAIN).fit(800, 90, 20, 20).lines]
    assert max(lengths) - min(lengths) <= 3


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n\n \n", "\u2028"])
def test_typed_line_breaks_are_kept(newline):
    assert Text(f"a{newline}b c", Voice.SHOUT).fit(800, 400, 40).lines == ["a", "b c"]


def test_japanese_breaks_between_characters_but_not_before_a_stop():
    lines = Text("猫だ。" * 7, Voice.PLAIN).fit(200, 900, 40, 40).lines
    assert len(lines) > 3
    assert not any(line.startswith("。") for line in lines)


def test_a_script_with_no_font_says_what_to_install():
    with pytest.raises(Unavailable, match=r"Tamil.*pip install fontpkg-noto-sans-tamil"):
        Text("வணக்கம்", Voice.SHOUT)
    with pytest.raises(BadInput, match=r"U\+10FFFD"):
        Text("\U0010fffd", Voice.SHOUT)


def test_a_missing_font_package_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "fontpkg_heebo", None)
    fonts.load.cache_clear()
    with pytest.raises(Unavailable, match="pip install fontpkg-heebo"):
        Text("שלום", Voice.SHOUT)


PIECES = [*SCRIPTS, *EMOJI, *"WWWj.(1 \n\t\u0301\u200d\u202e\u2066\0", "W" * 60, " ", " "]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map(lambda pieces: "a" + "".join(pieces)),
    st.sampled_from(Voice),
    st.integers(280, 1500),
    st.integers(150, 600),
)
def test_text_fits_its_box_and_no_ink_is_cut(text, voice, width, height):
    block = Text(text, voice).fit(width, height, 120)
    assert block.width <= width + 1
    assert block.height <= height + 1
    ink = np.asarray(lettering.draw(block).getchannel("A"))
    assert ink.any()
    assert max(edge.max() for edge in (ink[0], ink[-1], ink[:, 0], ink[:, -1])) == 0
    assert unicodedata.normalize("NFD", "".join(block.lines)).count("W") == text.count("W")
