"""Turns one line of text into placed glyphs. All lengths are in ems, and y points up."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import regex
import uharfbuzz as hb

from inference.rendering.direction import embedding_levels, visual_order
from inference.rendering.fonts import EMOJI, Font, Voice, font_for, load, no_font_error

_EMOJI = r"(?![©®™]$)\p{Extended_Pictographic}|\p{Emoji_Presentation}|[#*0-9]\uFE0F?\u20E3"
_EMOJI_SCRIPT = "Zsye"


class Glyph(NamedTuple):
    font: Font
    code: int  # its number in the font
    x: float
    y: float


class Ink(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


@dataclass(frozen=True)
class Line:
    glyphs: list[Glyph]
    advance: float
    ink: Ink


def clusters(text: str) -> list[str]:
    """What a reader takes for single characters."""
    return list(text) if text.isascii() else regex.findall(r"\X", text)


def shape(text: str, voice: Voice, right_to_left: bool = False) -> Line:
    runs = list(_runs(text, voice, right_to_left))
    glyphs, pen = [], 0.0
    for position in visual_order([level for _, _, level in runs]):
        run, font, level = runs[position]
        buffer = hb.Buffer()
        buffer.add_str(run)
        buffer.direction = "rtl" if level % 2 else "ltr"
        buffer.guess_segment_properties()
        hb.shape(font.outlines, buffer)
        across, up = font.scale
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            x, y = pen + place.x_offset * across, place.y_offset * up
            glyphs.append(Glyph(font, info.codepoint, x, y))
            if place.x_advance:
                pen += place.x_advance * across + font.typeface.tracking
    inks = [ink for ink in map(ink_of, glyphs) if ink.right > ink.left] or [Ink(0, 0, 0, 0)]
    lefts, bottoms, rights, tops = zip(*inks, strict=True)
    return Line(glyphs, pen, Ink(min(lefts), min(bottoms), max(rights), max(tops)))


def ink_of(glyph: Glyph) -> Ink:
    left, bottom, right, top = _ink_at_origin(glyph.font, glyph.code)
    return Ink(glyph.x + left, glyph.y + bottom, glyph.x + right, glyph.y + top)


@lru_cache(maxsize=4096)
def _ink_at_origin(font: Font, code: int) -> Ink:
    left, top, width, height = font.outlines.get_glyph_extents(code) or (0, 0, 0, 0)
    across, up = font.scale
    spare = 1 if width else 0  # the extents of a variable font are rounded
    left, bottom, right, top = left - spare, top + height - spare, left + width + spare, top + spare
    return Ink(left * across, bottom * up, right * across, top * up)


def _runs(text: str, voice: Voice, right_to_left: bool) -> Iterator[tuple[str, Font, int]]:
    """Stretches of one script, font and direction, in reading order."""
    if text.isascii() and not right_to_left:
        yield text, load(voice.value[0]), 0
        return
    pieces = clusters(text)
    levels = embedding_levels([piece[0] for piece in pieces], right_to_left)
    pairs = zip(pieces, levels, strict=True)
    for (script, level), group in groupby(pairs, lambda pair: (_script(pair[0]), pair[1])):
        run = "".join(piece for piece, _ in group)
        if script != _EMOJI_SCRIPT and (font := font_for(run, voice)):
            yield run, font, level
        else:
            for cluster in clusters(run):
                yield *_drawable(cluster, voice, script == _EMOJI_SCRIPT), level


def _drawable(cluster: str, voice: Voice, emoji: bool) -> tuple[str, Font]:
    if emoji and load(EMOJI).covers(cluster[0]):
        return "".join(filter(load(EMOJI).covers, cluster)).replace("\ufe0e", ""), load(EMOJI)
    # The second form reads decorative alphabets, such as 𝐛𝐨𝐥𝐝, as the letters they stand for.
    # The third drops a stray mark from another script.
    for form in (cluster, unicodedata.normalize("NFKC", cluster), cluster[0]):
        if font := font_for(form, voice):
            return form, font
    raise no_font_error(cluster)


@lru_cache(maxsize=4096)
def _script(cluster: str) -> str | None:
    if regex.match(_EMOJI, cluster):
        return _EMOJI_SCRIPT
    buffer = hb.Buffer()
    buffer.add_str(cluster)
    buffer.guess_segment_properties()
    return buffer.script
