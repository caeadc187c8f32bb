"""Breaks text into lines of about equal length. Widths are in ems."""

import unicodedata
from itertools import pairwise
from typing import NamedTuple

import regex

from inference.rendering.direction import starts_right_to_left
from inference.rendering.fonts import Voice
from inference.rendering.shaping import clusters, shape

_MOST_TYPED_LINES = 12  # past this, typed line breaks count as spaces
_WIDEST_WORD = 14  # a wider one may break anywhere
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Emoji_Presentation}]"
_CLINGING = r"[\p{Pe}\p{Pf}\p{Po}ー…ぁぃぅぇぉっゃゅょァィゥェォッャュョ]"  # never starts a line
_UNSEEN = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}\u200B\uFEFF\uFFFC\u00AD]")
_VISIBLE = regex.compile(r"[^\s\p{Default_Ignorable_Code_Point}]")
_TOWER = regex.compile(r"(\p{M}{4})\p{M}+")


class Word(NamedTuple):
    text: str
    width: float
    gap: float  # the space before it, unless it starts a line
    starts_paragraph: bool
    right_to_left: bool  # of its paragraph


def paragraphs_of(text: str) -> list[str]:
    """The typed lines, without what cannot be seen and without towers of accents."""
    text = _TOWER.sub(r"\1", unicodedata.normalize("NFC", text))
    lines = (_UNSEEN.sub("", " ".join(line.split())) for line in text.splitlines())
    paragraphs = [line for line in lines if _VISIBLE.search(line)]
    return paragraphs if len(paragraphs) <= _MOST_TYPED_LINES else [" ".join(paragraphs)]


def words_of(text: str, voice: Voice) -> list[Word]:
    widths: dict[str, float] = {}

    def width(piece: str) -> float:
        if piece not in widths:
            widths[piece] = shape(piece, voice).advance
        return widths[piece]

    words = []
    for paragraph in paragraphs_of(text):
        backwards, first = starts_right_to_left(paragraph), True
        for spaced in paragraph.split():
            gap = width(" ")
            for unit in _unbreakable_units(spaced):
                for piece in clusters(unit) if width(unit) > _WIDEST_WORD else [unit]:
                    words.append(Word(piece, width(piece), gap, first, backwards))
                    gap, first = 0, False
    return words


def _unbreakable_units(spaced: str) -> list[str]:
    """Chinese, Japanese and emoji may break between any two characters."""
    if spaced.isascii():
        return [spaced]
    units: list[str] = []
    previous = ""
    for cluster in clusters(spaced):
        unspaced = regex.match(_UNSPACED, cluster) or regex.match(
            rf"{_UNSPACED}|[、。，！？]", previous
        )
        clings = regex.match(_CLINGING, cluster) or regex.match(r"[\p{Ps}\p{Pi}]", previous)
        if not units or (unspaced and not clings):
            units.append("")
        units[-1] += cluster
        previous = cluster
    return units


def width_of(line: list[Word]) -> float:
    return sum(word.gap + word.width for word in line) - line[0].gap


def text_of(line: list[Word]) -> str:
    return "".join(f" {word.text}" if word.gap else word.text for word in line).lstrip(" ")


def fill(words: list[Word], width: float) -> list[list[Word]]:
    """As few lines as the width allows. A word that is wider gets a line to itself."""
    lines: list[list[Word]] = []
    used = 0.0
    for word in words:
        used += word.gap + word.width
        if word.starts_paragraph or used > width + 1e-6:
            lines.append([])
            used = word.width
        lines[-1].append(word)
    return lines


def balance(lines: list[list[Word]]) -> list[list[Word]]:
    """As many lines in each paragraph as before, but of about equal width."""
    starts = [number for number, line in enumerate(lines) if line[0].starts_paragraph]
    paragraphs = (lines[start:end] for start, end in pairwise([*starts, len(lines)]))
    return [line for paragraph in paragraphs for line in _evened(_narrowest(paragraph))]


def _narrowest(lines: list[list[Word]]) -> list[list[Word]]:
    words = [word for line in lines for word in line]
    too_narrow, enough = 0.0, max(map(width_of, lines))
    while len(lines) > 1 and enough - too_narrow > 0.05:
        middle = (too_narrow + enough) / 2
        if len(attempt := fill(words, middle)) <= len(lines):
            lines, enough = attempt, middle
        else:
            too_narrow = middle
    return lines


def _evened(lines: list[list[Word]]) -> list[list[Word]]:
    """Passes words down, since filling leaves the last line short."""
    moved = True
    while moved:
        moved = False
        for upper, lower in reversed(list(pairwise(lines))):
            while len(upper) > 1 and width_of([upper[-1], *lower]) < width_of(upper) - 1e-6:
                lower.insert(0, upper.pop())
                moved = True
    return lines
