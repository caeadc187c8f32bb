"""Fits text into a box: chooses its size and line breaks, and measures what will be drawn."""

import math
from dataclasses import dataclass

from inference.rendering.fonts import Voice
from inference.rendering.shaping import Glyph, shape
from inference.rendering.wrapping import Word, balance, fill, text_of, width_of, words_of

_CAPITAL_HEIGHT = 0.72
_LEAST_LINE_GAP = 0.1
_LINE_COUNT_MERIT = (1, 0.72, 0.62, 0.57)  # each further line must earn its place in size
OUTLINE = 0.062  # of shouted text, in ems


@dataclass(frozen=True)
class Block:
    """Glyphs placed in ems from the top left corner of their ink, so below y = 0."""

    glyphs: list[Glyph]
    lines: list[str]
    em: float  # in pixels
    outline: int  # in pixels
    width: int
    height: int

    @property
    def border(self) -> int:
        return self.outline + 1


class Text:
    """Measures its words once, and can then be fitted to any number of boxes."""

    def __init__(self, text: str, voice: Voice, flush: bool = False) -> None:
        self._words = words_of(text, voice)
        self._voice = voice
        self._flush = flush  # to the side where reading starts; otherwise centred
        self._leading = 0.9 if voice is Voice.SHOUT else 1.28
        self._outline = OUTLINE if voice is Voice.SHOUT else 0

    def __bool__(self) -> bool:
        return bool(self._words)

    @property
    def right_to_left(self) -> bool:
        return bool(self._words) and self._words[0].right_to_left

    def fit(self, width: float, height: float, largest: float, smallest: float = 0) -> Block:
        """Never wider than the box, and taller only where `smallest` would not fit."""
        lines = balance(self._best_lines(width, height, largest, smallest))
        glyphs, ink_width, ink_height = self._place(lines)
        em = min(
            largest,
            (width - 4) / (ink_width + 2 * self._outline or 1),
            max(smallest, (height - 4) / (ink_height + 2 * self._outline or 1)),
        )
        em = max(em, 1)
        outline = max(1, round(em * self._outline)) if self._outline else 0
        size = (math.floor(side * em) + 2 * outline + 3 for side in (ink_width, ink_height))
        return Block(glyphs, [text_of(line) for line in lines], em, outline, *size)

    def _best_lines(
        self, width: float, height: float, largest: float, smallest: float
    ) -> list[list[Word]]:
        """Tries ever smaller letters, and keeps the breaks that serve best."""
        best, best_merit = fill(self._words, math.inf), 0.0
        em = largest = max(largest, smallest)
        while em > max(best_merit, 1):
            lines = fill(self._words, (width - 4) / em - 2 * self._outline)
            tall = (len(lines) - 1) * self._leading + _CAPITAL_HEIGHT + 2 * self._outline
            wide = max(map(width_of, lines), default=0) + 2 * self._outline
            reached = min(largest, width / (wide or 1), max(smallest, height / tall))
            merit = reached * _LINE_COUNT_MERIT[min(len(lines), len(_LINE_COUNT_MERIT)) - 1]
            if merit >= best_merit:  # at a tie, the wider lines
                best, best_merit = lines, merit
            if em <= smallest:
                break
            em = max(smallest, em * 0.95)
        return best

    def _place(self, lines: list[list[Word]]) -> tuple[list[Glyph], float, float]:
        shaped = [shape(text_of(line), self._voice, line[0].right_to_left) for line in lines]
        width = max((line.ink.right - line.ink.left for line in shaped), default=0)
        glyphs: list[Glyph] = []
        baseline = floor = 0.0
        for number, (words, line) in enumerate(zip(lines, shaped, strict=True)):
            top = max(line.ink.top, _CAPITAL_HEIGHT)
            baseline = (
                min(baseline - self._leading, floor - _LEAST_LINE_GAP - top) if number else -top
            )
            floor = baseline + min(line.ink.bottom, 0)
            share = float(words[0].right_to_left) if self._flush else 0.5
            left = share * (width - (line.ink.right - line.ink.left)) - line.ink.left
            glyphs += [
                Glyph(font, code, x + left, y + baseline) for font, code, x, y in line.glyphs
            ]
        return glyphs, width, -floor
