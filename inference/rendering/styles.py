"""The four looks. Each turns a picture's size and a caption into a layout."""

import math
import unicodedata

import regex

from inference.orders import Caption
from inference.pictures import Size
from inference.rendering.fonts import Voice
from inference.rendering.layout import Label, Layout
from inference.rendering.typesetting import Block, Text

_LEAST_WIDTH = 320  # of the room for text; a narrower picture is mounted on a wider canvas
_LONGEST_SHAPE = 4  # past this, text that kept to the picture's scale would be too small to read
_SMALLEST_EM = 16
_GREEK_STRESS = regex.compile(r"(?<=\p{Greek}\p{M}*)\u0301")


class Classic:
    """White capitals in black outline, at the top and bottom of the picture."""

    def __init__(self, size: Size, caption: Caption) -> None:
        self._size = size
        self.top, self.bottom = (
            Text(_capitals(text), Voice.SHOUT) for text in (caption.top, caption.bottom)
        )

    def layout(self, zoom: float = 1) -> Layout:
        """`zoom` makes the letters smaller."""
        (width, unit), height = _width_and_unit(self._size), self._size[1]
        margin = round(0.022 * unit)
        room = (
            max(height, width / _LONGEST_SHAPE) * (0.24 if self.top and self.bottom else 0.3) * zoom
        )
        texts = self.top, self.bottom

        def fit(text: Text, largest: float) -> Block:
            return text.fit(width - 2 * margin, room, max(largest, smallest), smallest)

        smallest = _smallest_em(unit)
        blocks = {edge: fit(text, 0.15 * unit * zoom) for edge, text in enumerate(texts) if text}
        # Halves of very different sizes look like a mistake.
        alike = 1.35 * min((block.em for block in blocks.values()), default=0)
        for edge, block in blocks.items():
            if block.em > alike:
                blocks[edge] = fit(texts[edge], alike)
        # Text that would bury the picture moves out beside it instead.
        outside = sum(block.height for block in blocks.values()) > 0.62 * height
        above, below = (
            blocks[edge].height + 2 * margin if outside and edge in blocks else 0 for edge in (0, 1)
        )
        height += above + below
        labels = [
            _centred(block, width, height - margin - block.height if edge else margin)
            for edge, block in blocks.items()
        ]
        return Layout((width, height), "black", ((width - self._size[0]) // 2, above), labels)


def classic(size: Size, caption: Caption) -> Layout:
    return Classic(size, caption).layout()


def bar(size: Size, caption: Caption) -> Layout:
    """Black text on a white bar above the picture."""
    width, unit = _width_and_unit(size)
    margin = round(0.04 * unit)
    text = Text(f"{caption.top}\n{caption.bottom}", Voice.PLAIN, flush=True)
    block = text.fit(width - 2 * margin, 0.3 * unit, 0.068 * unit, _smallest_em(unit))
    x = width - margin - block.width if text.right_to_left else margin
    above = block.height + 2 * margin
    picture_at = (width - size[0]) // 2, above
    return Layout((width, above + size[1]), "white", picture_at, [Label(block, x, margin, "black")])


def demotivator(size: Size, caption: Caption) -> Layout:
    """The picture framed on black, over a grand title and a smaller line."""
    inner, unit = _width_and_unit(size)
    margin, gap, smallest = round(0.09 * unit), round(0.04 * unit), _smallest_em(unit)
    width, y = inner + 2 * margin, round(0.8 * margin) + size[1] + gap // 2
    labels = []
    largest = 0.125 * unit
    for words in (_capitals(caption.top), caption.bottom):
        if text := Text(words, Voice.SERIF):
            block = text.fit(inner + margin, 0.2 * unit, max(largest, smallest), smallest)
            labels.append(_centred(block, width, y + gap))
            y += gap + block.height
            largest = min(0.056 * unit, 0.75 * block.em)
    size_with_text = width, y + round(0.7 * margin)
    picture_at = (width - size[0]) // 2, round(0.8 * margin)
    return Layout(size_with_text, "black", picture_at, labels, max(1, round(unit / 300)))


def cartoon(size: Size, caption: Caption) -> Layout:
    """An italic line under the picture, as in a magazine."""
    width, unit = _width_and_unit(size)
    margin = round(0.045 * unit)
    text = Text(f"{caption.top}\n{caption.bottom}", Voice.ITALIC)
    block = text.fit(width - 2 * margin, 0.25 * unit, 0.056 * unit, _smallest_em(unit))
    label = _centred(block, width, size[1] + margin, "black")
    return Layout((width, label.box[3] + margin), "white", ((width - size[0]) // 2, 0), [label])


def _capitals(text: str) -> str:
    """Greek drops its stress marks when it is set in capitals."""
    return _GREEK_STRESS.sub("", unicodedata.normalize("NFD", text.upper()))


def unit_of(size: Size) -> float:
    """The length that letters and margins are shares of: a square picture's side."""
    width, height = size
    return min(1.1 * width, max(math.sqrt(width * height), 0.5 * width))


def _width_and_unit(size: Size) -> tuple[int, float]:
    width = max(size[0], _LEAST_WIDTH, size[1] // _LONGEST_SHAPE)
    return width, unit_of((width, size[1]))


def _smallest_em(unit: float) -> float:
    return min(max(_SMALLEST_EM, 0.036 * unit), 0.056 * unit)


def _centred(block: Block, width: int, y: int, colour: str = "white") -> Label:
    return Label(block, (width - block.width) // 2, y, colour)
